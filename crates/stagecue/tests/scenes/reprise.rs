//! What a load sends again, in which order and to whom.

use futures::{FutureExt, StreamExt};
use serde::{Deserialize, Serialize};
use stagecue::{Event, Line, Notice, Play, Request, Result, Subscription, secs};

use crate::rig::{Cx, Fade, Music, Rig, assert_mentions, drain, failure};

#[derive(Debug, Serialize, Deserialize)]
struct Medal(u32);
stagecue::cue!(Medal = "medal");

#[derive(Debug, Serialize, Deserialize)]
struct Hat(u32);
stagecue::cue!(Hat = "hat", slot = |hat| hat.0.to_string());

fn show<C: std::fmt::Debug + 'static>(cue: Request<C>) -> (String, Box<dyn std::any::Any>) {
    (format!("{cue:?}"), Box::new(cue))
}

async fn parade(cx: Cx) -> Result {
    let _fading = cx.ask(Music("calm".into()));
    cx.tell(Hat(1));
    let _open = cx.ask(Hat(2));
    cx.tell(Medal(3));
    cx.tell(Music("march".into()));
    cx.wait(secs(9)).await;
    Ok(())
}

#[test]
fn open_lasting_and_unread_cues_come_once_each_in_their_first_order() -> Result {
    let all =
        || Subscription::new("all").handle(show::<Music>).handle(show::<Hat>).handle(show::<Medal>);
    let mut old = Rig::with(parade);
    let _unread = old.director.connect(all())?;
    old.play::<()>();
    let saved = old.save();

    for connects_after_the_load in [false, true] {
        let mut rig = Rig::with(parade);
        let early = (!connects_after_the_load).then(|| rig.director.connect(all()));
        let mut rig = rig.loading(&saved);
        let listener = early.unwrap_or_else(|| rig.director.connect(all()))?;
        let heard = drain(&listener);
        rig.settle();
        let names: Vec<_> = heard.iter().map(|(name, _)| name).collect();
        assert_eq!(
            names,
            [r#"Music("calm")"#, "Hat(1)", "Hat(2)", "Medal(3)", r#"Music("march")"#]
        );
        assert!(listener.try_next().is_none() && rig.director.runs().len() == 1);
    }
    Ok(())
}

async fn ceremony(cx: Cx) -> Result {
    (1..=2).for_each(|medal| cx.tell(Medal(medal)));
    Ok(())
}

#[test]
fn a_told_cue_comes_again_to_just_those_who_had_not_read_it() -> Result {
    let mut rig = Rig::with(ceremony);
    let (handler, observer) = (rig.director.listen::<Medal>()?, rig.director.observe::<Medal>()?);
    let (quick, slow) =
        (rig.director.participate::<Medal>("quick")?, rig.director.participate("slow")?);
    rig.play::<()>();
    assert_eq!((handler.try_next().unwrap().0, drain(&quick).len()), (1, 2));

    // The second load is of a save from before the first tick of the first.
    for _ in 0..2 {
        let saved = rig.save();
        rig = rig.loading(&saved);
    }
    rig.settle();
    let medals = |requests: Vec<Request<Medal>>| Vec::from_iter(requests.iter().map(|it| it.0));
    assert_eq!(
        [drain(&handler), drain(&quick), drain(&slow)].map(medals),
        [vec![2], vec![], vec![1, 2]]
    );
    assert!(observer.try_next().is_none());

    let saved = rig.save();
    rig.loading(&saved).settle();
    assert!(slow.try_next().is_none(), "they have been read now");
    Ok(())
}

#[test]
fn what_was_told_outlasts_the_director_and_is_withdrawn_only_then() -> Result {
    let mut rig = Rig::with(ceremony);
    let medals = rig.director.listen::<Medal>()?;
    rig.play::<()>();
    let first = medals.try_next().unwrap();
    let mut withdrawn = Box::pin(first.withdrawn());
    assert!(!first.is_withdrawn() && (&mut withdrawn).now_or_never().is_none());
    drop(rig);
    assert!(first.is_withdrawn() && withdrawn.now_or_never().is_some());
    assert_eq!(medals.map(|medal| medal.0).collect().now_or_never(), Some(vec![2]));
    Ok(())
}

fn bubble(rig: &mut Rig) -> Result<stagecue::Listener<Request<Line>>> {
    rig.director.connect(Subscription::new("bubble").on("main").handle(|line| line))
}

#[test]
fn until_the_first_tick_an_open_cue_follows_its_handler() -> Result {
    let hello = |cx: Cx| cx.say("A", "Hello");
    let saved = Rig::playing(hello).0.save();

    let mut rig = Rig::with(hello).loading(&saved);
    let (in_the_box, first) = (rig.line(), bubble(&mut rig)?);
    assert!(in_the_box.is_withdrawn());
    drop((first.try_next().unwrap(), first, in_the_box));
    let second = bubble(&mut rig)?;
    rig.settle();
    second.try_next().unwrap().respond(());
    rig.settle();
    assert!(rig.director.runs().is_empty() && rig.lines.try_next().is_none());

    let mut rig = Rig::with(hello).loading(&saved);
    drop(bubble(&mut rig)?);
    rig.settle();
    assert_eq!((rig.advance(), rig.lines.try_next().is_none()), ("Hello".into(), true));
    Ok(())
}

#[test]
fn a_restored_request_that_is_dropped_and_goes_to_nobody_else_fails_its_step() -> Result {
    let fade = |cx: Cx| cx.ask(Fade);
    let mut rig = Rig::with(fade);
    let fades = rig.director.listen::<Fade>()?;
    rig.play::<u32>();
    let (save, _) = rig.save();
    let run = rig.director.load(&save)?.remove(0);
    drop(fades.try_next().unwrap());
    rig.settle();
    assert_mentions(&failure(&run), &["dropped the cue `fade`"]);
    Ok(())
}

#[test]
fn a_listener_that_falls_behind_keeps_the_load_and_the_latest_of_each_slot() -> Result {
    let mut rig = Rig::with(async |cx: Cx| -> Result {
        cx.tell(Hat(7));
        loop {
            cx.next_frame().await;
            (0..3000).for_each(|medal| cx.tell(Medal(medal)));
        }
    });
    let kept = Subscription::new("kept").observe(|_: Notice<Hat>| Some("hat"));
    let kept = kept.observe(|_: Notice<Medal>| None);
    let kept = rig
        .director
        .connect(kept.observe(|it: Notice<Event>| (*it == Event::Loaded).then_some("loaded")))?;
    rig.play::<()>();
    let saved = rig.save();
    let mut rig = rig.loading(&saved);
    rig.frames(4);
    assert_eq!(Vec::from_iter(drain(&kept).into_iter().flatten()), ["loaded", "hat"]);
    assert!(kept.missed() > 0);
    Ok(())
}

#[test]
fn a_slot_that_is_cleared_is_in_no_save_and_goes_to_no_listener() -> Result {
    let (mut rig, _) = Rig::playing(async |cx: Cx| {
        (1..=3).for_each(|hat| cx.tell(Hat(hat)));
        cx.clear_slot::<Hat>("1");
        Ok(())
    });
    rig.save();
    rig.director.clear_slot::<Hat>("3");
    for mut rig in [Rig::new().loading(&rig.save()), rig] {
        let hats = drain(&rig.director.observe::<Hat>()?);
        assert_eq!(Vec::from_iter(hats.iter().map(|hat| hat.0)), [2]);
    }
    Ok(())
}

#[test]
fn a_large_join_loads_with_its_members_connecting_afterwards() -> Result {
    let muster = |cx: Cx| cx.ask_all(Fade);
    let connect = |rig: &mut Rig| {
        Vec::from_iter((0..2000).map(|n| rig.director.participate::<Fade>(&n.to_string()).unwrap()))
    };
    let mut old = Rig::with(muster);
    let members = connect(&mut old);
    old.director.play(Play::named("scene", ()))?;
    old.settle();
    members[0].try_next().unwrap().respond(5);

    let mut rig = Rig::with(muster).loading(&old.save());
    let (members, run) = (connect(&mut rig), rig.director.runs()[0].returning::<Vec<u32>>());
    members.iter().flat_map(drain).for_each(|request| request.respond(1));
    rig.settle();
    let Some(stagecue::Outcome::Finished(replies)) = run.outcome() else { panic!("{run:?}") };
    assert_eq!((replies.len(), replies.iter().sum::<u32>()), (2000, 2004));
    Ok(())
}
