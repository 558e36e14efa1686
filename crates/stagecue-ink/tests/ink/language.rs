//! The rules of the language, against what inkjs shows.

use serde_json::json;
use stagecue_ink::Variables;

use crate::player::Player;
use crate::{CHANCE, assert_says, load, top};

const LANGUAGE: &str = include_str!("language.ink.json");

fn expected() -> impl Iterator<Item = (&'static str, Vec<&'static str>)> {
    include_str!("language.txt").split("== ").skip(1).map(|section| {
        let mut lines = section.lines();
        (lines.next().unwrap(), lines.chain(["end"]).collect())
    })
}

#[test]
fn each_knot_plays_as_in_inkjs_with_and_without_a_load_at_every_cue() {
    let story = load(LANGUAGE);
    assert_eq!(expected().count(), 15);
    for (knot, lines) in expected() {
        assert_eq!(Player::start(&story, top().knot(knot)).take(lines.len()), lines, "{knot}");
        let mut player = Player::start(&story, top().knot(knot));
        for line in lines {
            assert_eq!(player.next(), line, "{knot}");
            if line != "end" && !line.starts_with(" #") {
                player = Player::load(&story, &player.save()).unwrap();
                assert_eq!(player.next(), line, "{knot}, after a load");
            }
        }
    }
}

#[test]
fn numbers_have_32_bits_and_round_towards_zero() {
    let mut player = Player::start(&load(CHANCE), top().knot("numbers"));
    assert_eq!(player.next(), "-3 -3 0.3 0.6666667");
}

#[test]
fn nothing_after_a_line_has_happened_while_it_is_shown() {
    let story = load(LANGUAGE);
    let mut player = Player::start(&story, top().knot("what_follows_a_line_happens_once"));
    assert_eq!(player.next(), "First.");
    let variables = player.director.states_mut().get_mut::<Variables>().unwrap();
    assert_eq!(variables.get(&story, "laps"), Some(0.into()));
    variables.set(&story, "laps", 10).unwrap();
    assert_eq!(player.next(), "a 11. Glued 12.");
}

#[test]
fn the_last_line_is_shown_before_a_fault() {
    for fault in [json!(["nop", null]), json!(["ev", 1, 0, "/", "/ev", "end", null])] {
        let export = json!({ "inkVersion": 21, "root": ["^Last.", "\n", fault, null] });
        let mut player = Player::start(&load(&export.to_string()), top());
        assert_eq!(player.next(), "Last.");
        assert_says(&player.next(), &["failed", "the story's opening"]);
    }
}

#[test]
fn the_tags_of_older_exports_go_with_their_line() {
    let root = json!([{ "#": "above" }, "^Hello. ", { "#": "beside" }, "\n", "^Bye.", "end", null]);
    let export = json!({ "inkVersion": 19, "root": root }).to_string();
    assert_eq!(Player::start(&load(&export), top()).take(2), ["Hello. #above #beside", "Bye."]);
}

#[test]
fn a_weave_may_nest_to_any_depth() {
    let depth = 50_000;
    let root =
        format!(r#"{}"^Deep.","\n","end",null{}]"#, "[".repeat(depth), "],null".repeat(depth - 1));
    let story = load(&format!(r#"{{"inkVersion":21,"root":{root}}}"#));
    let mut player = Player::start(&story, top());
    assert_eq!(player.next(), "Deep.");
    assert_eq!(Player::load(&story, &player.save()).unwrap().take(2), ["Deep.", "end"]);
}
