//! Stories that go wrong as they run.

use serde_json::json;

use crate::{MISHAPS, assert_says, failure, harness, load, top};

#[test]
fn a_loop_with_no_output_fails_at_its_knot_and_the_story_plays_on() {
    let mut story = load(MISHAPS);
    story.set_step_limit(5_000);
    assert_says(&failure(&story, top().knot("silent_loop")), &["`silent_loop`", "5000 steps"]);
    harness(&story, top().knot("trap")).run(async |t| t.choice(&["Enter", "Leave"]).await);
}

#[test]
fn what_cannot_be_computed_fails_the_run_with_its_cause_and_place() {
    let story = load(MISHAPS);
    for (knot, words) in [
        ("division", ["`division`", "division by zero"]),
        ("infinity", ["`infinity`", "infinite"]),
        ("doubling", ["`doubling`", "1 MiB"]),
        ("endless_tunnel", ["`endless_tunnel`", "2 MiB"]),
        ("nothing_added", ["`nothing_added`", "returned nothing"]),
        ("own_reference", ["`counter`", "`count` refers to itself"]),
    ] {
        assert_says(&failure(&story, top().knot(knot)), &words);
    }
}

#[test]
fn ints_wrap_round_in_every_kind_of_build() {
    harness(&load(MISHAPS), top().knot("wrapping"))
        .run(async |t| t.line("-2147483648 -2 -2147483648 3 1 a1").await);
}

#[test]
fn running_out_of_options_is_a_failure_and_not_an_ending() {
    let report = harness(&load(MISHAPS), top().knot("dry_hub")).explore();
    assert_says(report.findings()[0].message(), &["`dry_hub`", "runs out of content"]);
    assert!(report.endings().is_empty());
}

#[test]
fn every_way_to_go_on_without_end_meets_a_limit() {
    let long = format!("^{}", "x".repeat(400_000));
    for (body, limit) in [
        (json!(["^ ", "<>", null]), "steps"),
        (json!(["ev", long, "du", "+", "pop", "/ev", null]), "steps"),
        (json!(["<>", "#", "/#", "^a", null]), "2 MiB"),
        (json!([{ "f()": "loop" }, null]), "2 MiB"),
        (json!(["thread", { "->": "loop" }, null]), "2 MiB"),
        (json!(["ev", 1, "/ev", null]), "2 MiB"),
        (json!(["str", null]), "1 MiB"),
    ] {
        let root = json!(["done", { "loop": [body, { "->": "loop" }, null] }]);
        let story = load(&json!({ "inkVersion": 21, "root": root }).to_string());
        assert_says(&failure(&story, top().knot("loop")), &["`loop`", limit]);
    }
}
