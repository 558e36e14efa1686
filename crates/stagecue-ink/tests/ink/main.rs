//! Ink stories, played as a game would play them.

mod awaiting;
mod chance;
mod damage;
mod editing;
mod language;
mod mishaps;
mod player;
mod playing;
mod released;
mod saving;
mod tools;
mod variables;

use stagecue::{Director, Error, Outcome};
use stagecue_ink::{Functions, Start, Story, Value};
use stagecue_test::Harness;

const CHANCE: &str = include_str!("chance.ink.json");
const FERRY: &str = include_str!("ferry.ink.json");
const MISHAPS: &str = include_str!("mishaps.ink.json");

#[derive(Clone, Debug, Default, PartialEq, serde::Serialize)]
struct Game {
    rings: i32,
}

fn load(export: &str) -> Story<Game> {
    let mut functions = Functions::<Game>::new();
    functions.add("ring_bell", |game, args| match args {
        [Value::Int(times)] => {
            game.rings += times;
            Ok(None)
        }
        _ => Err(Error::failed("it takes an int")),
    });
    functions.add("pan", |_, _| Ok(Some(0.into())));
    Story::load("story", export, functions).unwrap()
}

fn top() -> Start {
    Start::story("story")
}

fn harness(story: &Story<Game>, start: Start) -> Harness<Game> {
    let story = story.clone();
    Harness::with_setup(Game::default(), move |director| {
        story.register(director).map(|()| start.clone())
    })
}

fn director(story: &Story<Game>) -> Director<Game> {
    let mut director = Director::new();
    story.register(&mut director).unwrap();
    director
}

/// The error of a run that fails before its first line.
fn failure(story: &Story<Game>, start: Start) -> String {
    match harness(story, start).run(async |t| t.outcome().await) {
        Outcome::Failed(error) => error.to_string(),
        other => panic!("the run did not fail: {other:?}"),
    }
}

#[track_caller]
fn assert_says(message: &str, words: &[&str]) {
    assert!(words.iter().all(|word| message.contains(word)), "{words:?} is not in: {message}");
}
