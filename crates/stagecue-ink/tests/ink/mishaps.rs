//! Stories that go wrong as they run.

use crate::{MISHAPS, assert_says, failure, harness, load, top};

#[test]
fn a_loop_with_no_output_fails_at_its_knot_and_the_story_plays_on() {
    let mut story = load(MISHAPS);
    story.set_step_limit(5_000);
    assert_says(&failure(&story, top().knot("silent_loop")), &["`silent_loop`", "5000 steps"]);
    harness(&story, top().knot("trap")).run(async |t| t.choice(&["Enter", "Leave"]).await);
}

#[test]
fn what_would_crash_the_runtime_fails_the_run_with_its_cause_and_place() {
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
