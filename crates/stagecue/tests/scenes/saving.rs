use std::cell::{Cell, RefCell};
use std::rc::Rc;

use serde::{Deserialize, Serialize};
use stagecue::{
    Error, ErrorKind, Event, Lap, Line, Notice, Outcome, Play, Result, Save, State, Subscription,
    Warning, race, secs,
};
use stagecue_executor::oneshot;

use crate::rig::{Cx, Fade, Game, Music, Rig, assert_mentions, drain, lock_input, note};

async fn toll(cx: Cx) -> Result<String> {
    let _lock = lock_input(&cx);
    cx.say("Mara", "one").await?;
    note(&cx, "charged");
    let picked = cx.choose([("pay", "Pay"), ("swim", "Swim")]).await?;
    cx.say("Mara", "two").await?;
    Ok(picked.key().to_owned())
}

#[test]
fn a_save_at_any_line_or_choice_loads_to_that_same_one_and_effects_happen_once() {
    let reload = |mut rig: Rig| Rig::with(toll).loading(&rig.save());
    let mut rig = reload(Rig::playing(toll).0);
    assert_eq!(rig.advance(), "one");
    let mut rig = reload(rig);
    rig.pick("swim");
    let mut rig = reload(rig);
    let run = rig.director.runs()[0].returning::<String>();
    assert!(rig.game.locked);
    assert_eq!(rig.advance(), "two");
    assert_eq!(run.outcome(), Some(Outcome::Finished("swim".into())));
    assert_eq!((rig.game.log, rig.game.locked), (vec!["charged".into()], false));
}

#[test]
fn the_values_of_a_line_come_back_in_the_backlog_as_they_were() {
    async fn talk(cx: Cx) -> Result {
        let odd = serde_json::json!({ "$some": null, "$float": "inf", "\n": [-0.5, u64::MAX] });
        cx.ask(Line::new("{price}").arg("price", 0.1_f32).arg("odd", odd)).await?;
        cx.say("Mara", "two").await
    }
    let (mut rig, _) = Rig::playing(talk);
    assert_eq!(rig.advance(), "0.1");
    let save = rig.director.save().unwrap();
    let sorted = serde_json::from_str::<serde_json::Value>(&save.to_json()).unwrap();
    for text in [save.to_json(), format!("{sorted:#}")] {
        assert_eq!(Save::from_json(&text).unwrap(), save);
    }
}

#[test]
fn a_reply_sent_just_before_the_save_is_kept_and_its_cue_is_not_sent_again() {
    let (mut rig, _) = Rig::playing(toll);
    rig.line().respond(());
    let mut loaded = Rig::with(toll).loading(&rig.save());
    loaded.settle();
    assert!(loaded.lines.try_next().is_none());
    assert_eq!(loaded.game.log, ["charged"]);
}

#[test]
fn a_load_into_a_running_game_withdraws_old_cues_and_runs_no_old_cleanup() {
    let (mut rig, old) = Rig::playing(toll);
    let (stale, saved) = (rig.line(), rig.save());
    let mut rig = rig.loading(&saved);
    assert_eq!((stale.is_withdrawn(), old.outcome()), (true, Some(Outcome::Cancelled)));
    stale.respond(());
    old.cancel();
    rig.frames(2);
    assert_eq!((rig.game.locked, rig.game.log.len()), (true, 0));
    assert_eq!(rig.advance(), "one");
}

#[test]
fn lasting_cues_come_back_after_a_load_and_one_shot_cues_do_not() -> Result {
    async fn storm(cx: Cx) -> Result {
        cx.tell(Music("calm".into()));
        cx.tell(Fade);
        cx.tell(Music("storm".into()));
        cx.say("A", "Hold on!").await
    }
    let mut loaded = Rig::with(storm);
    let log = Subscription::new("log")
        .observe(|event: Notice<Event>| event.to_string())
        .observe(|music: Notice<Music>| music.0.clone())
        .observe(|_: Notice<Fade>| "fade".to_owned())
        .observe(|line: Notice<stagecue::Line>| line.text.clone());
    let log = loaded.director.connect(log)?;
    let mut loaded = loaded.loading(&Rig::playing(storm).0.save());
    loaded.frames(1);
    assert_eq!(drain(&log), ["loaded", "storm", "Hold on!"]);
    Ok(())
}

#[test]
fn a_cancel_that_was_asked_for_is_saved() {
    let (mut rig, run) = Rig::playing(toll);
    run.cancel();
    let mut loaded = Rig::with(toll).loading(&rig.save());
    loaded.settle();
    assert_eq!((loaded.director.runs().len(), loaded.game.locked), (0, false));
}

#[test]
fn the_live_scene_sees_what_a_replay_will() {
    #[derive(Debug, Serialize, Deserialize)]
    struct Lossy(f64, Option<()>, #[serde(skip)] u8);
    async fn scene(cx: Cx) -> Result {
        let Lossy(float, option, skipped) = cx.with(|_| Lossy(f64::NAN, Some(()), 9)).await;
        cx.say("A", format!("{float} {option:?} {skipped}")).await
    }
    let (mut rig, _) = Rig::playing(scene);
    assert_eq!(Rig::with(scene).loading(&rig.save()).line().text, "NaN Some(()) 0");
    assert_eq!(rig.line().text, "NaN Some(()) 0");
}

#[test]
fn saves_of_laps_and_of_per_frame_work_do_not_grow() {
    let (mut rig, _) = Rig::playing(async |cx: Cx| {
        let _drift = cx.each_frame(|_, _| false);
        let lap = async |cx: Cx, count: u32| {
            note(&cx, cx.random(0..1).await);
            cx.next_frame().await;
            Ok(Lap::Again(count + 1))
        };
        cx.laps(0, lap).await
    });
    let mut size_after = |frames| {
        rig.frames(frames);
        rig.save().0.to_json().replace(|c: char| c.is_ascii_hexdigit(), "").len()
    };
    assert_eq!(size_after(10), size_after(5000), "only its numbers get longer");
}

#[test]
fn a_save_goes_inside_a_game_s_own_save_in_a_text_or_a_binary_format() {
    #[derive(Debug, PartialEq, Serialize, Deserialize)]
    struct Slot {
        cutscenes: Save,
        game: Game,
    }
    let (cutscenes, game) = Rig::playing(toll).0.save();
    let slot = Slot { cutscenes, game };
    let text = serde_json::to_string_pretty(&slot).unwrap();
    assert_eq!(serde_json::from_str::<Slot>(&text).unwrap(), slot);
    let bytes = postcard::to_extend(&slot, Vec::new()).unwrap();
    assert_eq!(postcard::from_bytes::<Slot>(&bytes).unwrap(), slot);
}

#[test]
fn a_bad_save_is_refused_with_its_cause() {
    let text = Rig::playing(toll).0.save().0.to_json();
    for (bad, cause) in [
        (text[..text.len() / 2].to_owned(), "cut off"),
        (String::new(), "cut off"),
        ("hello".to_owned(), "not JSON"),
        ("[".repeat(1000), "not JSON"),
        ("{}".to_owned(), "not a stagecue save"),
        (r#"{"format":1,"nodes":[]}"#.to_owned(), "not a stagecue save"),
        (text.replace("\"main\"", "\"mein\""), "checksum"),
        (text.replace("\"format\":2", "\"format\":3"), "format 3"),
    ] {
        assert_mentions(&Save::from_json(&bad).unwrap_err(), &[cause]);
    }
    assert_eq!(Save::from_json(&format!("\u{feff}{text}\r\n")).unwrap().to_json(), text);
}

#[derive(Default, Serialize, Deserialize)]
struct Visits(u32);

impl State for Visits {
    const NAME: &str = "visits";
}

#[test]
fn a_state_slot_outlives_its_run_and_survives_a_build_that_does_not_know_it() -> Result {
    let mut rig = Rig::with(async |cx: Cx| {
        cx.state(|it: &mut Visits| it.0 += 1).await;
        Ok(())
    });
    rig.director.register_state::<Visits>()?;
    rig.play::<()>();
    rig.play::<()>();
    let mut loaded = Rig::new().loading(&Rig::new().loading(&rig.save()).save());
    loaded.director.register_state::<Visits>()?;
    assert_eq!(loaded.director.states().get::<Visits>()?.0, 2);
    Ok(())
}

#[test]
fn a_state_slot_that_does_not_fit_or_that_objects_refuses_the_load() -> Result {
    #[derive(Default, Serialize, Deserialize)]
    struct Renamed(String);
    impl State for Renamed {
        const NAME: &str = "visits";
    }
    #[derive(Default, Serialize, Deserialize)]
    struct Fussy;
    impl State for Fussy {
        const NAME: &str = "fussy";

        fn loaded(&mut self, _: &Self) -> Result {
            Err(Error::failed("not today"))
        }
    }
    let (mut old, mut renamed, mut fussy) = (Rig::new(), Rig::new(), Rig::new());
    old.director.register_state::<Visits>()?;
    renamed.director.register_state::<Renamed>()?;
    fussy.director.register_state::<Fussy>()?;
    let (save, _) = old.save();
    assert_mentions(&renamed.director.load(&save).unwrap_err(), &["`visits`", "expected a string"]);
    assert_mentions(&fussy.director.load(&save).unwrap_err(), &["not today"]);
    assert_mentions(&old.director.register_state::<Renamed>().unwrap_err(), &["another type"]);
    Ok(())
}

#[test]
fn a_wrapped_foreign_future_starts_again_if_open_and_never_once_it_has_ended() {
    let (responders, starts) = (Rc::new(RefCell::new(Vec::new())), Rc::new(Cell::new(0)));
    let shared = (responders.clone(), starts.clone());
    let scene = move |cx: Cx| {
        let (responders, starts) = shared.clone();
        let asset = cx.foreign(move |_| {
            let (responder, reply) = oneshot::<u32>();
            responders.borrow_mut().push(responder);
            starts.set(starts.get() + 1);
            async { reply.await.ok() }
        });
        async move { cx.say("A", format!("{:?}", asset.await)).await }
    };
    let mut loaded = Rig::with(scene.clone()).loading(&Rig::playing(scene.clone()).0.save());
    loaded.settle();
    responders.borrow_mut().pop().unwrap().respond(7);

    let mut again = Rig::with(scene).loading(&loaded.save());
    again.settle();
    assert_eq!((again.advance(), starts.get()), ("Some(7)".into(), 2));
}

#[test]
fn a_bare_foreign_await_works_but_is_reported_and_refuses_the_save() -> Result {
    for beside_a_step in [false, true] {
        let (responder, reply) = oneshot::<()>();
        let reply = RefCell::new(Some(reply));
        let (mut rig, _) = Rig::playing(move |cx: Cx| {
            let reply = reply.take().unwrap();
            async move {
                match beside_a_step {
                    true => drop(race(reply, cx.wait(secs(9))).await),
                    false => drop(reply.await),
                }
                cx.say("A", "Loaded").await
            }
        });
        rig.director.limits_mut().check_replay = false;
        assert_eq!(rig.director.save().is_ok(), beside_a_step);
        responder.respond(());
        rig.settle();
        let error = rig.director.save().unwrap_err();
        assert_eq!((error.kind(), error.scene()), (&ErrorKind::ForeignAwait, Some("scene")));
        assert_eq!(rig.director.inspect().runs[0].warnings, [Warning::ForeignAwait]);
        assert_eq!(rig.advance(), "Loaded");
    }
    Ok(())
}

#[test]
fn the_deepest_calls_save_and_load() {
    async fn descend(cx: Cx, depth: u32) -> Result {
        match depth {
            0 => cx.say("A", "The bottom").await,
            _ => cx.call(Play::named("descend", depth - 1).returning()).await,
        }
    }
    let rig = || {
        let mut rig = Rig::with(|cx: Cx| descend(cx, 256));
        rig.director.register("descend", descend).unwrap();
        rig
    };
    let mut deep = rig();
    deep.play::<()>();
    let mut loaded = rig().loading(&deep.save());
    assert_eq!(loaded.advance(), "The bottom");
    assert!(loaded.director.runs().is_empty());
}
