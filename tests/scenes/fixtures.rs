//! Saves from earlier releases, which every later one must open.
//!
//! Never change a file in `fixtures/`, nor a step of the scenes here. For a new format, add a file:
//! `STAGECUE_WRITE_FIXTURE=tests/fixtures/NAME.json cargo test --test scenes fixtures`.

use serde::{Deserialize, Serialize};
use stagecue::{
    Backlog, Choice, Error, Lap, Line, Listener, Play, Priority, Request, Result, Save, Skip,
    State, Timestamp, secs,
};

use crate::rig::{Cx, Fade, Game, Music, Rig, drain, lock_input, note};

#[derive(Default, Serialize, Deserialize)]
struct Visits(u32);

impl State for Visits {
    const NAME: &str = "visits";
}

/// At the save, it has one open step of every kind.
async fn everything(cx: Cx, name: String) -> Result {
    let _lock = lock_input(&cx);
    let _pose = cx.hold(|game| &mut game.pose, "arms up".into(), Priority(2));
    let _extra = cx.borrow_stage("extra").await?;
    cx.tell(Music("storm".into()));
    cx.say(name, "Hello").await?;
    cx.ask(Line::new("With an id").id("second").variant("calm").tag("slow")).await?;
    let picked = cx.choose([("left", "Left"), ("a|b", "Odd key")]).await?;
    let odd = cx.with(|_| (f64::INFINITY, Some(()), u128::MAX, Some(None::<u8>))).await;
    let failed = cx.part(async |_| Err::<(), _>(Error::failed("locked"))).await.unwrap_err();
    let (roll, visits) = (cx.random(0..1000).await, cx.state(|it: &mut Visits| it.0).await);
    note(&cx, "before the save");

    let timed = cx.choose(Choice::from([("duck", "Duck")]).time_limit(secs(2), "duck"));
    let tween = cx.tween(secs(1), |game, along| game.x = along);
    let (all, sleep) = (cx.ask_all(Fade), cx.sleep_until(Timestamp::from_unix_secs(50)));
    let call = cx.call(Play::named("count", 3).returning::<u32>());
    let asset = cx.foreign(|game| {
        let ready = !game.log.is_empty() && game.x > 0.0;
        async move {
            if !ready {
                std::future::pending().await
            }
        }
    });
    let ended = futures::join!(timed, tween, all, sleep, call, asset);
    note(&cx, format!("{} {odd:?} {:?} {roll} {visits}", picked.key(), failed.kind()));
    note(&cx, format!("{ended:?} {}", cx.random(0..1000).await));
    Ok(())
}

async fn count(cx: Cx, from: u32) -> Result<u32> {
    let lap = async |cx: Cx, left: u32| {
        cx.wait(secs(0.3)).await;
        Ok(if left == 0 { Lap::Done(left) } else { Lap::Again(left - 1) })
    };
    cx.laps(from, lap).await
}

async fn aside(cx: Cx, text: String) -> Result {
    cx.say("Aside", &text).await?;
    note(&cx, text);
    Ok(())
}

fn rig() -> Result<(Rig, [Listener<Request<Fade>>; 2])> {
    let mut rig = Rig::new();
    rig.director.register_state::<Visits>()?;
    rig.director.register("everything", everything)?;
    rig.director.register("count", count)?;
    rig.director.register("aside", aside)?;
    let fades = [rig.director.participate("voice")?, rig.director.participate("face")?];
    Ok((rig, fades))
}

fn play_to_the_save() -> Result<(Save, Game)> {
    let (mut rig, [voice, _face]) = rig()?;
    rig.director.states_mut().get_mut::<Visits>()?.0 = 4;
    rig.director.play(Play::named("everything", "Mara"))?;
    rig.settle();
    rig.advance();
    rig.advance();
    rig.pick("a|b");
    voice.try_next().unwrap().respond(1);

    let aside = |text: &str| Play::named("aside", text).on(text);
    let paused = rig.director.play(aside("paused"))?;
    rig.director.play(aside("answered"))?;
    rig.director.play(aside("extra").queued().priority(3))?;
    rig.director.play(aside("scheduled").at(Timestamp::from_unix_secs(40)))?;
    rig.frames(1);
    paused.pause();
    rig.advance();
    rig.frames(3);
    rig.line().respond(());
    rig.director.play(aside("skipped"))?.skip(Skip::All);
    rig.director.play(aside("cancelled"))?.cancel();
    Ok(rig.save())
}

fn check_the_rest(saved: &(Save, Game)) -> Result {
    let (rig, [voice, face]) = rig()?;
    let mut rig = rig.loading(saved);
    assert_eq!(rig.director.observe::<Music>()?.try_next().unwrap().0, "storm");
    assert_eq!(rig.director.states().get::<Backlog>()?.entries().len(), 5);
    let choice = rig.choice();
    assert_eq!(choice.time_left(), Some(secs(1.6)));
    assert!(voice.try_next().is_none());
    face.try_next().unwrap().respond(2);

    rig.frames(1);
    rig.game.pose.resolve();
    assert_eq!((rig.game.x, rig.game.pose.value()), (0.5, Some(&"arms up".into())));
    rig.director.runs().iter().for_each(|run| run.resume());
    rig.director.set_calendar(Timestamp::from_unix_secs(60));
    for _ in 0..20 {
        rig.frames(1);
        drain(&rig.lines).into_iter().for_each(|line| line.respond(()));
    }
    let expected = [
        "before the save",
        "answered",
        "skipped",
        "paused",
        "scheduled",
        "a|b (inf, Some(()), 340282366920938463463374607431768211455, Some(None)) \
         Failed { message: \"locked\" } 623 4",
        "(Ok(Picked { key: \"duck\", timed_out: true }), (), Ok([1, 2]), (), Ok(0), ()) 862",
        "extra",
    ];
    assert_eq!(rig.game.log, expected);
    assert!(!rig.game.locked && rig.director.runs().is_empty());
    Ok(())
}

#[test]
fn a_save_of_this_release_plays_on() -> Result {
    let saved = play_to_the_save()?;
    if let Some(path) = std::env::var_os("STAGECUE_WRITE_FIXTURE") {
        let path = std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join("..").join(path);
        std::fs::write(path, serde_json::to_string_pretty(&saved).unwrap() + "\n").unwrap();
    }
    check_the_rest(&saved)
}

#[test]
fn a_save_of_format_1_plays_on() -> Result {
    check_the_rest(&serde_json::from_str(include_str!("../fixtures/format-1.json")).unwrap())
}
