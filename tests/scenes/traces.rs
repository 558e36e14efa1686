//! Seeing what runs: scopes, the hook on each step, and spans.

use std::cell::RefCell;
use std::rc::Rc;
use std::sync::{Arc, Mutex};

use stagecue::{Result, StepPhase, join, race, secs};
use tracing::span::{Attributes, Id, Record};
use tracing::{Event, Metadata, Subscriber};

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

/// A span's name, parent and number of handles.
type Span = (&'static str, Option<u64>, usize);

#[derive(Clone, Default)]
struct Spans(Arc<Mutex<Vec<Span>>>);

impl Subscriber for Spans {
    fn enabled(&self, _: &Metadata<'_>) -> bool {
        true
    }

    fn new_span(&self, span: &Attributes<'_>) -> Id {
        let mut spans = self.0.lock().unwrap();
        spans.push((span.metadata().name(), span.parent().map(Id::into_u64), 1));
        Id::from_u64(spans.len() as u64)
    }

    fn clone_span(&self, id: &Id) -> Id {
        self.0.lock().unwrap()[id.into_u64() as usize - 1].2 += 1;
        id.clone()
    }

    fn try_close(&self, id: Id) -> bool {
        self.0.lock().unwrap()[id.into_u64() as usize - 1].2 -= 1;
        false
    }

    fn record(&self, _: &Id, _: &Record<'_>) {}
    fn record_follows_from(&self, _: &Id, _: &Id) {}
    fn event(&self, _: &Event<'_>) {}
    fn enter(&self, _: &Id) {}
    fn exit(&self, _: &Id) {}
}

#[test]
fn a_run_has_a_span_and_each_step_one_within_it_for_as_long_as_they_last() {
    let spans = Spans::default();
    tracing::subscriber::with_default(spans.clone(), || {
        let (mut rig, _) = Rig::playing(patrol);
        rig.frames(4);
        let step = |handles| ("step", Some(1), handles);
        assert_eq!(
            *spans.0.lock().unwrap(),
            [("run", None, 1), step(0), step(1), step(0), step(0)]
        );
        rig.frames(6);
        assert!(spans.0.lock().unwrap().iter().all(|(.., handles)| *handles == 0));
    });
}
