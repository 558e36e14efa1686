//! Loading a save after the scenes have changed.

use stagecue::{Choice, Error, ErrorKind, Line, OnMismatch, Play, Result, Save, SceneFn, secs};

use crate::rig::{Cx, Game, Rig, assert_mentions, lock_input, note};

#[derive(Clone, Copy, PartialEq)]
enum Edit {
    None,
    RewordLineWithId,
    RewordLineWithoutId,
    NameAndRewordLine,
    InsertNamedLine,
    NameChoice,
    ReorderAndAddOptions,
    RemovePickedOption,
    RetimeWaitWithId,
    InsertLine,
    InsertLineForVersion2,
    InsertEffect,
    RemoveLine,
    ChangeType,
    RewriteFinishedPart,
    EndEarly,
    Panic,
    RewordTheFuture,
}

async fn ferry(cx: Cx, edit: Edit) -> Result {
    let either = |when, new, old| if edit == when { new } else { old };
    let _lock = lock_input(&cx);
    cx.ask(Line::new(either(Edit::RewordLineWithId, "Hi", "Hello")).id("hello")).await?;
    match edit {
        Edit::InsertLine => cx.say("Mara", "New").await?,
        Edit::InsertLineForVersion2 if cx.version() >= 2 => cx.say("Mara", "New").await?,
        Edit::InsertNamedLine => cx.say("Mara", "New").id("new").await?,
        Edit::InsertEffect => note(&cx, "new"),
        Edit::EndEarly => return Ok(()),
        Edit::Panic => panic!("torn page"),
        _ => {}
    }
    if edit == Edit::NameAndRewordLine {
        cx.say("Mara", "Tickets").id("fares").await?;
    } else if edit != Edit::RemoveLine {
        cx.say("Mara", either(Edit::RewordLineWithoutId, "Tickets", "Fares")).await?;
    }
    let picked = cx.choose(match edit {
        Edit::ReorderAndAddOptions => [("fly", "Fly"), ("swim", "Dive"), ("pay", "Pay")].into(),
        Edit::RemovePickedOption => [("swim", "Swim")].into(),
        Edit::NameChoice => Choice::from([("pay", "Pay"), ("swim", "Swim")]).id("fare"),
        _ => Choice::from([("pay", "Pay"), ("swim", "Swim")]),
    });
    let picked = picked.await?;
    cx.wait(secs(if edit == Edit::RetimeWaitWithId { 9 } else { 0 })).id("pause").await;
    match edit {
        Edit::ChangeType => drop(cx.with(|_| String::new()).await),
        _ => drop(cx.with(|_| 1).await),
    }
    cx.part(async move |cx| {
        if edit == Edit::RewriteFinishedPart {
            cx.next_frame().await;
        }
        Ok(())
    })
    .await?;
    cx.say("Mara", format!("You {}", picked.key())).await?;
    cx.say("Mara", either(Edit::RewordTheFuture, "Farewell", "Bye")).await
}

fn scene(edit: Edit) -> impl Fn(Cx) -> futures::future::LocalBoxFuture<'static, Result> {
    move |cx| Box::pin(ferry(cx, edit))
}

fn patched(edit: Edit) -> Rig {
    let mut rig = Rig::new();
    rig.director.register_versioned("scene", 2, scene(edit)).unwrap();
    rig
}

fn old_save() -> (Save, Game) {
    let (mut rig, _) = Rig::playing(scene(Edit::None));
    rig.advance();
    rig.advance();
    rig.pick("pay");
    rig.frames(1);
    rig.save()
}

#[test]
fn harmless_edits_keep_old_saves_and_what_the_player_picked() {
    for edit in [
        Edit::RewordLineWithId,
        Edit::NameAndRewordLine,
        Edit::ReorderAndAddOptions,
        Edit::RetimeWaitWithId,
        Edit::InsertLineForVersion2,
        Edit::RewriteFinishedPart,
        Edit::RewordTheFuture,
    ] {
        let mut once = patched(edit).loading(&old_save());
        assert_eq!(patched(edit).loading(&once.save()).advance(), "You pay");
    }
}

#[test]
fn an_open_line_that_gains_an_id_comes_back_in_its_new_words() {
    let (mut rig, _) = Rig::playing(scene(Edit::None));
    rig.advance();
    assert_eq!(patched(Edit::NameAndRewordLine).loading(&rig.save()).advance(), "Tickets");
}

#[test]
fn lines_that_gain_ids_load_only_if_they_have_not_moved() {
    let talk = |lines: &'static [&str], are_named: bool| {
        move |cx: Cx| async move {
            for text in lines {
                let line = Line::new("{text}").speaker(*text).arg("text", *text);
                cx.ask(if are_named { line.id(*text) } else { line }).await?;
            }
            Result::Ok(())
        }
    };
    let (mut rig, _) = Rig::playing(talk(&["one", "two", "three"], false));
    rig.advance();
    let saved = rig.save();
    assert_eq!(Rig::with(talk(&["one", "two", "three"], true)).loading(&saved).advance(), "two");
    for moved in [&["two", "three"][..], &["new", "one", "two", "three"], &["two", "one"]] {
        let error = Rig::with(talk(moved, true)).director.load(&saved.0).unwrap_err();
        assert!(matches!(error.kind(), ErrorKind::Mismatch { .. }), "{moved:?}: {error}");
    }
}

#[test]
fn a_new_run_gets_the_steps_of_the_new_version() {
    let mut rig = patched(Edit::InsertLineForVersion2);
    rig.play::<()>();
    assert_eq!([rig.advance(), rig.advance()], ["Hello", "New"]);
}

#[test]
fn any_other_edit_is_refused_by_scene_and_step_and_the_running_game_is_untouched() -> Result {
    for (edit, step, says) in [
        (Edit::RewordLineWithoutId, 4, "Tickets"),
        (Edit::InsertLine, 4, "New"),
        (Edit::InsertNamedLine, 5, "Fares"),
        (Edit::NameChoice, 5, "register_versioned"),
        (Edit::InsertEffect, 4, "the save has `ask line` here, and the scene now has `apply`"),
        (Edit::RemoveLine, 4, "choice"),
        (Edit::RemovePickedOption, 5, "pay|swim"),
        (
            Edit::ChangeType,
            7,
            "`with` giving `i32` here, and the scene now has `with` giving `text`",
        ),
        (Edit::EndEarly, 3, "ends before"),
        (Edit::Panic, 3, "torn page"),
    ] {
        let mut rig = patched(edit);
        let run = rig.play::<()>();
        let (line, before) = (rig.line(), rig.director.save()?);
        let error = rig.director.load(&old_save().0).unwrap_err();
        assert!(matches!(error.kind(), ErrorKind::Mismatch { .. }), "{error}");
        assert_eq!((error.scene(), error.step()), (Some("scene"), Some(step)), "{error}");
        assert_mentions(&error, &[says]);

        assert_eq!(rig.director.save()?, before);
        rig.settle();
        assert!(rig.game.locked && !line.is_withdrawn() && !run.has_ended());
        assert!(rig.lines.try_next().is_none());
    }
    Ok(())
}

fn refusal<Shape>(save: &Save, scene: impl SceneFn<Game, (), (), Shape>) -> Error {
    Rig::with(scene).director.load(save).unwrap_err()
}

#[test]
fn a_save_from_a_later_version_of_a_scene_or_of_a_missing_one_is_refused() {
    let mut newer = patched(Edit::None);
    newer.play::<()>();
    assert_mentions(&refusal(&newer.save().0, scene(Edit::None)), &["`scene`", "version 2"]);
    let missing = Rig::new().director.load(&old_save().0).unwrap_err();
    assert_mentions(&missing, &["`scene`", "not registered"]);
}

#[test]
fn a_change_to_which_steps_are_open_is_refused() {
    let scene = |keep: bool| {
        move |cx: Cx| async move {
            let _timer = Some(cx.wait(secs(9))).filter(|_| keep);
            cx.say("A", "Hello").await
        }
    };
    let save = |keep| Rig::playing(scene(keep)).0.save().0;
    assert_mentions(&refusal(&save(true), scene(false)), &["step 1", "no longer waits"]);
    assert_mentions(&refusal(&save(false), scene(true)), &["step 1", "now waits"]);
}

#[test]
fn a_pick_that_the_scene_never_saw_is_asked_again_if_its_option_is_gone() {
    let scene = |keys: &'static [&'static str]| {
        move |cx: Cx| cx.choose(Choice::from_iter(keys.iter().map(|key| (*key, *key))).id("way"))
    };
    let (mut rig, _) = Rig::playing(scene(&["left", "right"]));
    rig.choice().pick("left").unwrap();
    let mut loaded = Rig::with(scene(&["right"])).loading(&rig.save());
    loaded.frames(1);
    loaded.pick("right");
    assert!(loaded.director.runs().is_empty());
}

#[test]
fn the_host_may_restart_or_drop_just_the_runs_that_do_not_fit() -> Result {
    let chatter = |cx: Cx| cx.say("B", "Chatter");
    let mut old = Rig::with(scene(Edit::None));
    old.director.register("chatter", chatter)?;
    old.director.register("gone", chatter)?;
    let misfit = old.play::<()>().id();
    old.advance();
    old.director.play(Play::named("chatter", ()).on("street"))?;
    old.director.play(Play::named("gone", ()).on("alley"))?;
    old.settle();
    let saved = old.save();

    for (policy, lines) in [(OnMismatch::Restart, "Chatter Hello"), (OnMismatch::Drop, "Chatter")] {
        let mut rig = patched(Edit::InsertLine);
        rig.director.register("chatter", chatter)?;
        let misfits = rig.director.load_with(&saved.0, policy)?;
        let told: Vec<_> = misfits.iter().map(|it| (it.scene.as_str(), it.restarted)).collect();
        assert_eq!(told, [("scene", policy == OnMismatch::Restart), ("gone", false)]);
        assert_eq!(misfits[0].run, misfit);

        rig.game = saved.1.clone();
        rig.settle();
        let shown: Vec<_> =
            crate::rig::drain(&rig.lines).iter().map(|it| it.text.clone()).collect();
        assert_eq!(
            (shown.join(" "), rig.game.locked),
            (lines.to_owned(), policy == OnMismatch::Restart)
        );
    }
    Ok(())
}
