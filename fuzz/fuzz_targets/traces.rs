//! Reads any text as a trace, and plays a sound one in a story that has every kind of decision.

#![no_main]

use libfuzzer_sys::fuzz_target;
use stagecue_graph::{Blocks, Files, Story};
use stagecue_test::{Harness, Trace};

const STORY: &str = r#"{ "nodes": [
    { "id": "ask", "type": "choice", "timeout": 5, "default": "go", "options": [
        { "text": "Roll", "next": "roll" },
        { "text": "Both", "next": "both" },
        { "text": "Rest", "once": true, "next": "rest" },
        { "id": "go", "text": "Go", "next": "over" }
    ] },
    { "id": "roll", "type": "random", "branches": [{ "next": "ask" }, { "weight": 3, "next": "rest" }] },
    { "id": "rest", "type": "wait", "until": "now() + 60" },
    { "type": "say", "text": "{visits('ask')}", "next": "ask" },
    { "id": "both", "type": "parallel", "branches": ["left", "right"], "next": "ask" },
    { "id": "left", "type": "choice", "options": [{ "text": "Up" }, { "text": "Down" }] },
    { "id": "over", "type": "end" },
    { "id": "right", "type": "wait", "seconds": 3 },
    { "type": "choice", "options": [{ "text": "In" }, { "text": "Out" }] },
    { "type": "end" },
    { "id": "knock", "type": "event", "next": "roll" }
] }"#;

/// The transcript, and why it stopped short if it did.
fn play(trace: &Trace) -> (String, Option<String>) {
    let story = Story::load(Files::embedded([("a.json", STORY)]), &["a.json"], Blocks::new());
    let harness = Harness::story((), Box::new(story.expect("it is sound")), None).tick_limit(2_000);
    match harness.play_to(trace, &[]) {
        Ok(stopover) => (stopover.transcript.to_string(), None),
        Err(fault) => (fault.transcript().to_string(), Some(fault.message().to_owned())),
    }
}

fuzz_target!(|text: &str| {
    let trace = match text.parse::<Trace>() {
        Ok(trace) => trace,
        Err(fault) => {
            let number = fault.message().split(' ').nth(1).and_then(|it| it.parse().ok());
            return assert!(
                (1..=text.split(',').count()).contains(&number.unwrap_or(0)),
                "{fault}"
            );
        }
    };
    let written = trace.to_string();
    let again: Trace = written.parse().expect("a written trace can be read");
    assert_eq!(again.to_string(), written);
    assert_eq!(play(&trace), play(&again));
});
