//! The copy that a call keeps of each variable in its `args`.

use stagecue_graph::Start;

use crate::stage::*;
use crate::support::*;

#[track_caller]
fn assert_plays(nodes: &str, expected: &[&str]) {
    for scope in ["run", "graph", "global"] {
        let text = graph(&format!(r#""who": {{ "value": "nobody", "scope": "{scope}" }}"#), nodes);
        assert_eq!(play(&text, ""), expected, "{scope}");
        assert_eq!(play_with_reloads(&text, ""), expected, "{scope}");
    }
}

#[test]
fn calls_side_by_side_keep_their_own_and_so_does_all_that_runs_inside_them() {
    let nodes = r#"{ "type": "parallel", "branches": ["a", "b"] }, { "type": "end" },
        { "id": "a", "type": "call", "entry": "greet", "args": { "who": "'Ann'" } }, { "type": "end" },
        { "id": "b", "type": "call", "entry": "greet", "args": { "who": "'Bob'" } }, { "type": "end" },
        { "id": "greet", "type": "parallel", "branches": ["shout", "later"] }, { "type": "end" },
        { "id": "shout", "type": "set", "var": "who", "value": "upper(who)" }, { "type": "end" },
        { "id": "later", "type": "wait", "seconds": 1 }, { "type": "call", "entry": "say" }, { "type": "end" },
        { "id": "say", "type": "say", "text": "{who}" }"#;
    assert_plays(nodes, &["ANN", "BOB", "= none"]);
}

#[test]
fn a_write_reaches_the_shared_variable_too() {
    let nodes = r#"{ "type": "call", "entry": "f", "args": { "who": "'Ann'" } }, { "type": "end", "value": "who" },
        { "id": "f", "type": "say", "text": "{who}" }, { "type": "set", "var": "who", "value": "who + '!'" }"#;
    assert_plays(nodes, &["Ann", "= Ann!"]);
}

#[test]
fn a_graph_that_calls_itself_gets_its_argument_back() {
    let nodes = r#"{ "type": "call", "entry": "f", "args": { "who": "'a'" } }, { "type": "end" },
        { "id": "f", "type": "if", "branches": [{ "if": "len(who) == 3", "next": "say" }] },
        { "type": "call", "entry": "f", "args": { "who": "who + 'a'" } },
        { "id": "say", "type": "say", "text": "{who}" }"#;
    assert_plays(nodes, &["aaa", "aa", "a", "= none"]);
}

#[test]
fn scheduled_runs_keep_their_own() {
    let nodes = r#"{ "type": "schedule", "entry": "f", "stage": "a", "args": { "who": "'Ann'" } },
        { "type": "schedule", "entry": "f", "stage": "b", "args": { "who": "'Bob'" } },
        { "type": "wait", "seconds": 2 }, { "type": "end" },
        { "id": "f", "type": "wait", "seconds": 1 }, { "type": "say", "text": "{who}" }"#;
    assert_plays(nodes, &["Ann", "Bob", "= none"]);
}

#[test]
fn what_the_game_sets_reaches_the_copies_even_straight_after_a_load() {
    let say = r#"{ "type": "say", "text": "{price}" }"#;
    let mut stage = Stage::playing(&graph(r#""price": 0"#, &[say; 3].join(",")));
    stage.run.cancel();
    stage.start(Start::graph("g.json").arg("price", 1));
    assert_eq!(stage.cues(1), ["1"]);
    stage.variables().set("price", 2).unwrap();
    assert_eq!(stage.cues(1), ["2"]);
    let save = stage.save();
    stage.load(&save).unwrap();
    stage.variables().set("price", 3).unwrap();
    assert_eq!(stage.go(""), ["2", "3", "= none"]);
}
