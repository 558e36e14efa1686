//! The cue contract.

use futures::{FutureExt, StreamExt};
use serde::{Deserialize, Serialize};
use stagecue::{
    Cue, Director, ErrorKind, Line, Notice, Outcome, Play, Request, Result, Scene, Subscription,
    join, secs,
};

use crate::rig::{Cx, Fade, Music, Rig, assert_mentions, drain, failure};

async fn fade(cx: Cx) -> Result<u32> {
    cx.ask(Fade).await
}

#[test]
fn a_handler_answers_and_an_observer_holds_nothing_up() -> Result {
    let mut rig = Rig::with(fade);
    let (handler, observer) = (rig.director.listen::<Fade>()?, rig.director.observe::<Fade>()?);
    let run = rig.play::<u32>();
    handler.try_next().unwrap().respond(7);
    rig.settle();
    assert_eq!(run.outcome(), Some(Outcome::Finished(7)));
    assert!(!observer.try_next().unwrap().is_open());
    Ok(())
}

#[test]
fn a_second_handler_is_refused_until_the_first_is_dropped() -> Result {
    let mut rig = Rig::new();
    assert_mentions(&rig.director.listen::<Line>().unwrap_err(), &["`line`", "`text box`"]);
    drop(rig.lines);
    rig.director.listen::<Line>().map(drop)
}

#[test]
fn two_cue_types_cannot_share_a_name() -> Result {
    #[derive(Debug, Serialize, Deserialize)]
    struct Impostor;
    impl Cue for Impostor {
        const NAME: &str = "line";
        type Reply = ();
    }
    let (mut rig, run) = Rig::playing(|cx: Cx| cx.ask(Impostor));
    assert_mentions(&failure(&run), &["two cue types", "`line`"]);
    assert_mentions(&rig.director.observe::<Impostor>().unwrap_err(), &["two cue types"]);
    Ok(())
}

#[test]
fn one_listener_gets_several_cue_types_in_the_order_sent() -> Result {
    let mut rig = Rig::with(async |cx: Cx| {
        cx.tell(Music("a".into()));
        cx.tell(Fade);
        cx.tell(Music("b".into()));
        Ok(())
    });
    let both = Subscription::new("log").observe(|music: Notice<Music>| music.0.clone());
    let log = rig.director.connect(both.observe(|_: Notice<Fade>| "fade".to_owned()))?;
    rig.play::<()>();
    assert_eq!(drain(&log), ["a", "fade", "b"]);
    Ok(())
}

#[test]
fn a_stage_s_own_handler_comes_before_the_general_one() -> Result {
    let mut rig = Rig::with(async |cx: Cx| cx.say("A", cx.stage().name()).await);
    let bubbles = Subscription::new("bubbles").on("street").handle(|line: Request<Line>| line);
    let bubbles = rig.director.connect(bubbles)?;
    rig.director.play(Play::named("scene", ()).on("street"))?;
    rig.play::<()>();
    let texts = |lines: Vec<Request<Line>>| Vec::from_iter(lines.iter().map(|it| it.text.clone()));
    assert_eq!(texts(drain(&bubbles)), ["street"]);
    assert_eq!(texts(drain(&rig.lines)), ["main"]);
    Ok(())
}

#[test]
fn no_listener_is_an_error_that_names_the_cue_the_scene_and_the_step() {
    let (_rig, run) = Rig::playing(fade);
    let error = failure(&run);
    assert!(matches!(error.kind(), ErrorKind::NoListener { cue, .. } if cue == "fade"));
    assert_eq!((error.scene(), error.step()), (Some("scene"), Some(1)));
    assert_mentions(&error, &["ask fade at", "cues.rs:", "Director::listen"]);
}

#[test]
fn a_dropped_request_or_listener_fails_the_open_cue() -> Result {
    for read_first in [true, false] {
        let mut rig = Rig::with(fade);
        let handler = rig.director.listen::<Fade>()?;
        let run = rig.play::<u32>();
        if read_first {
            drop(handler.try_next())
        } else {
            drop(handler)
        }
        rig.settle();
        let (cue, listener) = ("fade".to_owned(), "fade handler".to_owned());
        assert_eq!(*failure(&run).kind(), ErrorKind::Unanswered { cue, listener });
    }
    Ok(())
}

#[test]
fn a_listener_can_fail_the_open_cue_with_its_own_error() -> Result {
    let mut rig = Rig::with(fade);
    let handler = rig.director.listen::<Fade>()?;
    let run = rig.play::<u32>();
    handler.try_next().unwrap().fail(stagecue::Error::failed("no screen"));
    rig.settle();
    assert_mentions(&failure(&run), &["ask fade at", "no screen"]);
    Ok(())
}

#[test]
fn a_timeout_withdraws_the_cue_and_a_late_reply_does_nothing() {
    let (mut rig, run) = Rig::playing(async |cx: Cx| {
        let late = cx.timeout(secs(0.1), cx.say("A", "one")).await.is_err();
        cx.say("A", "two").await.map(|()| late)
    });
    let first = rig.line();
    let mut withdrawn = Box::pin(first.withdrawn());
    assert_eq!((first.is_withdrawn(), (&mut withdrawn).now_or_never()), (false, None));
    rig.frames(1);
    assert_eq!((first.is_withdrawn(), withdrawn.now_or_never()), (true, Some(())));

    first.respond(());
    rig.frames(1);
    assert_eq!(run.outcome(), None);
    assert_eq!(rig.advance(), "two");
    assert_eq!(run.outcome(), Some(Outcome::Finished(true)));
}

#[test]
fn steps_begin_when_they_are_made_and_a_dropped_one_is_never_sent() {
    let (rig, _) = Rig::playing(async |cx: Cx| {
        let (first, second) = (cx.say("A", "first"), cx.say("A", "second"));
        drop(cx.say("A", "dropped"));
        join(second, first).await.0
    });
    let texts: Vec<_> = drain(&rig.lines).iter().map(|line| line.text.clone()).collect();
    assert_eq!(texts, ["first", "second"]);
}

#[test]
fn a_listener_answers_from_another_thread_as_a_stream_that_ends_with_the_director() -> Result {
    let mut director = Director::new();
    let count = director.register("count", async |cx: Scene| {
        let mut sum = 0;
        for _ in 0..500 {
            sum += cx.ask(Fade).await?;
        }
        Ok(sum)
    })?;
    let requests = director.listen::<Fade>()?;
    let audio_thread = std::thread::spawn(|| {
        let mut executor = stagecue_executor::Executor::new();
        let task = executor.spawn(requests.for_each(async |request| request.respond(2)));
        while !task.has_ended() {
            executor.settle();
            std::thread::yield_now();
        }
    });
    let run = director.play(count)?;
    while !run.has_ended() {
        director.settle(&mut ());
        std::thread::yield_now();
    }
    assert_eq!(run.outcome(), Some(Outcome::Finished(1000)));
    drop(director);
    audio_thread.join().unwrap();
    Ok(())
}

#[test]
fn a_reply_that_the_cue_does_not_accept_reaches_the_scene_as_an_error() -> Result {
    #[derive(Serialize, Deserialize)]
    struct Bid;
    impl Cue for Bid {
        const NAME: &str = "bid";
        type Reply = u32;

        fn accepts(&self, bid: &u32) -> bool {
            *bid >= 10
        }
    }
    let mut rig = Rig::with(|cx: Cx| cx.ask(Bid));
    let bids = rig.director.listen::<Bid>()?;
    let run = rig.play::<u32>();
    bids.try_next().unwrap().try_respond(3).unwrap_err().0.respond(4);
    rig.settle();
    assert_mentions(&failure(&run), &["`bid`", "does not accept"]);
    Ok(())
}

#[test]
fn a_listener_that_connects_later_gets_the_lasting_cue() -> Result {
    let (mut rig, _) = Rig::playing(async |cx: Cx| {
        cx.tell(Music("calm".into()));
        cx.tell(Music("storm".into()));
        Ok(())
    });
    let heard = drain(&rig.director.observe::<Music>()?);
    assert!(matches!(&heard[..], [music] if music.0 == "storm" && music.is_restored()));
    Ok(())
}

#[test]
fn an_observer_read_every_tick_misses_nothing_and_an_unread_one_is_bounded() -> Result {
    let mut rig = Rig::with(async |cx: Cx| {
        for _ in 0..4 {
            (0..5000).for_each(|_| cx.tell(Fade));
            cx.next_frame().await;
        }
        Ok(())
    });
    let (keen, idle) = (rig.director.observe::<Fade>()?, rig.director.observe::<Fade>()?);
    rig.play::<()>();
    for _ in 0..4 {
        assert_eq!(drain(&keen).len(), 5000);
        rig.frames(1);
    }
    assert_eq!((keen.missed(), drain(&idle).len(), idle.missed()), (0, 9096, 10_904));
    Ok(())
}

#[test]
fn a_cue_gets_its_memo_back_after_a_load() -> Result {
    #[derive(Serialize, Deserialize)]
    struct Stamp(Option<f64>);
    impl Cue for Stamp {
        const NAME: &str = "stamp";
        type Reply = ();
        fn on_send(&mut self, context: &mut stagecue::CueContext<'_>) -> Result {
            self.0 = context.memo()?;
            context.set_memo(&f64::INFINITY)
        }
    }
    let rig = || Rig::with(|cx: Cx| cx.ask(Stamp(None)));
    let (mut first, mut second) = (rig(), rig());
    let (before, after) = (first.director.listen::<Stamp>()?, second.director.listen::<Stamp>()?);
    first.play::<()>();
    let _loaded = second.loading(&first.save());
    let memos = [before, after].map(|stamps| stamps.try_next().unwrap().cue().0);
    assert_eq!(memos, [None, Some(f64::INFINITY)]);
    Ok(())
}
