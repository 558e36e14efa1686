//! External functions that the story waits for.

use stagecue::{Error, ErrorKind, Line, Scene, secs};
use stagecue_ink::{Functions, Story, Value};

use crate::player::Player;
use crate::{CHANCE, Game, assert_says, harness, load, top};

fn with_pan<F>(pan: impl Fn(Scene<Game>, Vec<Value>) -> F + 'static) -> Story<Game>
where
    F: Future<Output = stagecue::Result<Option<Value>>> + 'static,
{
    let mut functions = Functions::new();
    functions.add_async("pan", pan);
    Story::load("story", CHANCE, functions).unwrap()
}

fn panning() -> Story<Game> {
    with_pan(async |cx: Scene<Game>, args| {
        assert_eq!(args, ["tower".into()]);
        cx.apply(|game| game.rings += 1);
        cx.wait(secs(2)).await;
        Ok(Some(20.into()))
    })
}

#[test]
fn the_story_waits_in_the_middle_of_a_line_and_takes_the_result() {
    harness(&panning(), top().knot("camera")).run(async |t| {
        t.peek::<Line>().await;
        assert_eq!(t.game().rings, 0);
        t.line("Look.").await;
        assert_eq!(t.peek::<Line>().await.tags, ["far"]);
        assert!(t.director_mut().time() >= secs(2));
        t.line("The tower is 120 steps away.").await;
        assert_eq!(t.game().rings, 1);
    });
}

#[test]
fn the_wait_can_be_saved_skipped_and_cancelled() {
    let harness = harness(&panning(), top().knot("camera"));
    harness.check_saving().unwrap();
    harness.check_skipping().unwrap();
    harness.check_cancelling(|_| true).unwrap();
}

#[test]
fn its_error_fails_the_run_at_its_place() {
    let story = with_pan(async |_, _| Err(Error::failed("no camera")));
    let shown = Player::start(&story, top().knot("camera")).take(2);
    assert_says(&shown[1], &["failed", "`camera`", "`pan`", "no camera"]);
}

#[test]
fn a_save_in_a_function_that_no_longer_awaits_is_refused_by_name() {
    let mut player = Player::start(&panning(), top().knot("camera"));
    player.take(2);
    let error = Player::load(&load(CHANCE), &player.save()).err().unwrap();
    assert!(matches!(error.kind(), ErrorKind::Mismatch { .. }), "{error}");
    assert_says(&error.to_string(), &["`pan`"]);
}
