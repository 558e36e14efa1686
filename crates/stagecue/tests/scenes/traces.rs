//! Seeing what runs: scopes, and the hook on each step.

use std::cell::RefCell;
use std::rc::Rc;

use stagecue::{Result, StepPhase, join, race, secs};

use crate::rig::{Cx, FRAME, Rig, assert_mentions, note};

async fn walk(cx: Cx) {
    let _winner = race(cx.wait(FRAME * 4), cx.named("eyes").until(|_| false)).await;
}

async fn patrol(cx: Cx) -> Result {
    note(&cx, "out");
    join(walk(cx.named("guard")), cx.named("dog").wait(secs(1)).id("sniff")).await;
    Ok(())
}

#[test]
fn inspect_shows_each_wait_s_scope_and_progress_after_a_load_too() {
    let (mut old, _) = Rig::playing(patrol);
    old.frames(1);
    let report = Rig::with(patrol).loading(&old.save()).director.inspect();
    let rows =
        ["dog: wait #sniff for", "guard: wait for 0.1s, 0.3s left, 25% done", "guard/eyes: until"];
    assert_mentions(&report, &rows);
}

#[test]
fn the_hook_hears_each_step_begin_and_end_and_nothing_of_a_replay() {
    let (mut rig, heard) = (Rig::with(patrol), Rc::new(RefCell::new(Vec::new())));
    let log = heard.clone();
    rig.director.on_step(move |step| {
        assert!(step.source.file().ends_with(".rs") && step.scene == "scene");
        log.borrow_mut().push((step.phase, format!("{} {}", step.scope.unwrap_or("-"), step.what)));
    });
    rig.play::<()>();
    rig.save();
    rig.frames(4);
    let expected = [
        (StepPhase::Began, "- apply"),
        (StepPhase::Began, "dog wait #sniff"),
        (StepPhase::Began, "guard wait"),
        (StepPhase::Began, "guard/eyes until"),
        (StepPhase::Ended, "guard wait"),
        (StepPhase::Withdrawn, "guard/eyes until"),
    ];
    assert_eq!(*heard.borrow(), expected.map(|(phase, what)| (phase, what.to_owned())));
}
