//! What the core offers to an engine's binding.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use stagecue::{
    Director, Error, ErrorKind, Line, Outcome, Play, Result, Scene, Skip, refuse_handle, secs,
};

#[test]
fn a_tween_that_may_fail_keeps_its_start_across_a_load_and_gives_its_error() {
    async fn slide(cx: Scene<f32>) -> Result {
        let frame = |at: &mut f32, from: &f32, along| {
            *at = from + 4.0 * along;
            if *at > 12.5 { Err(Error::failed("a wall")) } else { Ok(()) }
        };
        cx.try_tween(secs(4), |at| Ok(*at), frame).await
    }
    let (mut director, mut at) = (Director::new(), 10.0);
    let slide = director.register("slide", slide).unwrap();
    director.play(slide).unwrap();
    director.settle(&mut at);
    director.tick(secs(1), &mut at);
    let save = director.save().unwrap();
    let run = director.load(&save).unwrap().remove(0);
    director.tick(secs(1), &mut at);
    assert_eq!((at, run.has_ended()), (12.0, false));
    director.tick(secs(1), &mut at);
    let Some(Outcome::Failed(error)) = run.outcome() else { panic!("it went on") };
    assert_eq!(error.kind(), Error::failed("a wall").kind());
}

#[test]
fn skip_refreshes_the_game_at_a_line_and_at_a_wait_also_after_a_load() {
    async fn look(cx: Scene<(u32, u32)>) -> Result<[u32; 2]> {
        cx.apply(|(local, _)| *local = 1);
        cx.say("A", "One.").await?;
        let first = cx.with(|(_, derived)| *derived).await;
        cx.apply(|(local, _)| *local = 2);
        cx.wait(secs(86_400)).await;
        Ok([first, cx.with(|(_, derived)| *derived).await])
    }
    let mut director = Director::new();
    director.on_skip_step(|(local, derived)| *derived = *local);
    director.reset(0).unwrap();
    let _lines = director.listen::<Line>().unwrap();
    let look = director.register("look", look).unwrap();
    let run = director.play(look).unwrap();
    run.skip(Skip::All);
    director.settle(&mut (0, 0));
    assert_eq!(run.outcome(), Some(Outcome::Finished([1, 2])));
}

#[test]
fn a_refused_handle_is_found_wherever_it_is_in_a_value() {
    #[derive(Serialize, Deserialize, PartialEq, Eq, PartialOrd, Ord)]
    #[serde(transparent)]
    struct Handle(u64);
    #[derive(Serialize)]
    #[serde(transparent)]
    struct HandleCount(u64);
    #[derive(Serialize)]
    struct Target(Handle);
    #[derive(Serialize)]
    enum Order {
        Chase { who: Handle },
    }
    fn is_refused(args: impl Serialize) -> bool {
        let error = Director::<()>::new().play(Play::named("any", args)).unwrap_err();
        matches!(error.kind(), ErrorKind::BadValue { reason } if reason.ends_with("use a name"))
    }

    refuse_handle::<Handle>("use a name");
    assert!(is_refused(Handle(1)) && is_refused(Some(Box::new(Handle(1)))));
    assert!(is_refused(vec![Handle(1)]) && is_refused(BTreeMap::from([(Handle(1), 2)])));
    assert!(is_refused(Target(Handle(1))) && is_refused(Order::Chase { who: Handle(1) }));
    assert!(!is_refused((1_u64, HandleCount(1), None::<Handle>)));
}
