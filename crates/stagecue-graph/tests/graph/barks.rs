//! Lines that vary: a `random` with an `order`, a `say` with an `if`, variants and tags.

use stagecue::{Choice, Director, Line};
use stagecue_graph::{Blocks, Format, Start, Story};

use crate::stage::{play, play_with_reloads};
use crate::support::{converted, files_of, graph, name_of};

/// Thirty draws among `a`, `b` and `c`.
fn barks(order: &str, condition_of_b: &str) -> String {
    let nodes = format!(
        r#"{{ "id": "draw", "type": "random", "order": "{order}", "branches": [
             {{ "next": "a", "weight": 50 }}, {{ "next": "b", "if": "{condition_of_b}" }}, {{ "next": "c" }}] }},
           {{ "id": "a", "type": "say", "text": "a", "next": "again" }},
           {{ "id": "b", "type": "say", "text": "b", "next": "again" }},
           {{ "id": "c", "type": "say", "text": "c" }},
           {{ "id": "again", "type": "if", "branches": [{{ "if": "visits('draw') < 30", "next": "draw" }}] }}"#
    );
    graph("", &nodes)
}

#[test]
fn a_shuffle_plays_each_branch_once_a_round_and_none_twice_running() {
    let said = play(&barks("shuffle", "true"), "");
    for round in said[..30].chunks(3) {
        let mut round = round.to_vec();
        round.sort();
        assert_eq!(round, ["a", "b", "c"], "{said:?}");
    }
    assert!(said.windows(2).all(|pair| pair[0] != pair[1]), "{said:?}");
    assert_eq!(play_with_reloads(&barks("shuffle", "true"), ""), said);
    assert_eq!(play(&barks("shuffle", "false"), "")[..30].concat(), "ac".repeat(15));
}

#[test]
fn a_cycle_goes_in_turn_past_what_cannot_be_drawn() {
    let said = play_with_reloads(&barks("cycle", "visits('draw') > 3"), "");
    assert_eq!(said[..8].concat(), "acabcabc");
}

#[test]
fn the_newer_keys_play_alike_in_both_formats_and_mark_the_file() {
    let text = graph(
        r#""mood": "weary", "luck": 0.1"#,
        r#"{ "type": "say", "text": "Left out.", "if": "luck > 1" },
           { "type": "say", "text": "{luck + 0.2}", "variant": "{mood}", "if": "luck < 1" },
           { "type": "choice", "options": [{ "text": "In", "tags": ["persuade", "a \"b\""] }] }"#,
    );
    let xml = converted(&text, Format::C11r).unwrap();
    let back = converted(&xml, Format::Json).unwrap();
    assert!(xml.contains(r#"format="2""#) && back.contains(r#""format": 2"#), "{xml}{back}");
    for text in [&text, &xml, &back] {
        let mut director = Director::new();
        let story = Story::load(files_of(text), &[name_of(text)], Blocks::new()).unwrap();
        story.register(&mut director).unwrap();
        let (lines, choices) =
            (director.listen::<Line>().unwrap(), director.listen::<Choice>().unwrap());
        director.play(Start::graph(name_of(text))).unwrap();
        director.settle(&mut ());
        let line = lines.try_next().unwrap();
        assert_eq!((&*line.text, line.variant.as_deref()), ("0.3", Some("weary")));
        line.respond(());
        director.settle(&mut ());
        assert_eq!(choices.try_next().unwrap().options[0].tags, ["persuade", "a \"b\""]);
    }
}
