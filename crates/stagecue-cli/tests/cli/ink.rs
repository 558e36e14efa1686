//! The commands that take an ink story, run as a user runs them.

use std::path::Path;

use serde_json::Value;

use crate::support::{Folder, Ran};

const STORIES: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../stagecue-ink/tests/ink");

fn story(name: &str) -> String {
    std::fs::read_to_string(Path::new(STORIES).join(name)).unwrap()
}

fn folder_with(name: &str, content: impl AsRef<[u8]>) -> Folder {
    let folder = Folder::with(&[]);
    folder.write(name, content);
    folder
}

#[test]
fn an_export_is_known_by_its_content_in_any_encoding() {
    let marked = format!("\u{feff}{}", story("ferry.ink.json"));
    let utf16 = Vec::from_iter(marked.encode_utf16().flat_map(u16::to_le_bytes));
    for bytes in [story("ferry.ink.json").into_bytes(), marked.into_bytes(), utf16] {
        let folder = folder_with("tale.txt", bytes);
        let out = folder.out("play tale.txt --jsonl --choices 2");
        assert!(out.contains(r#""text":"Welcome aboard, Zoë, and mind the [wet] deck.""#), "{out}");
        let err = folder.attempt("check tale.txt").exited(0).err;
        assert!(err.contains("warning") && err.contains("`ring_bell`"), "{err}");
    }
}

#[test]
fn a_graph_that_mentions_ink_is_still_a_graph() {
    let graph =
        r#"{ "vars": { "inkVersion": 2 }, "nodes": [{ "type": "say", "text": "{inkVersion}" }] }"#;
    let out = folder_with("graph.json", graph).out("play graph.json");
    assert!(out.starts_with("2\n"), "{out}");
}

#[test]
fn a_save_goes_on_at_the_same_line() {
    let folder = folder_with("ferry.json", story("ferry.ink.json"));
    let before = folder.out("play ferry.json --jsonl --choices 3 --stop-after 3 --save s");
    let after = folder.out("play ferry.json --jsonl --load s");
    assert!(after.lines().next().unwrap().contains("Sold."));
    assert_eq!(after.lines().next(), before.lines().nth(2));
}

#[test]
fn source_and_old_exports_are_told_how_to_export() {
    let old = story("ferry.ink.json").replace(":21,", ":12,");
    for (name, text) in [("a.ink", "Hello.".into()), ("a.txt", story("ferry.ink")), ("a.json", old)]
    {
        for command in ["play", "check", "explore"] {
            let err = folder_with(name, &text).attempt(&format!("{command} {name}")).exited(1).err;
            assert!(err.contains(name) && err.contains("Export to JSON"), "{err}");
        }
    }
}

#[test]
fn a_finding_s_trace_plays_to_the_same_failure() {
    let folder = folder_with("a.json", story("mishaps.ink.json"));
    let out = folder.attempt("explore a.json --entry dry_hub --json").exited(1).out;
    let report: Value = serde_json::from_str(&out).unwrap();
    let trace = report["findings"][0]["trace"].as_str().unwrap();
    let err = folder.attempt(&format!("play a.json --entry dry_hub --trace={trace}")).exited(1).err;
    assert!(err.contains("runs out of content"), "{err}");
}

#[test]
fn tags_with_no_line_are_printed() {
    let folder = folder_with("a.json", story("ferry.ink.json"));
    let out = folder.out("play a.json --jsonl --entry drift.landing");
    assert!(out.contains(r#"{"event":"tags","tags":["fade out"]}"#), "{out}");
}

#[test]
fn a_list_and_a_string_are_set_as_a_writer_spells_them() {
    let folder = folder_with("a.json", story("ferry.ink.json"));
    let out = folder.out("play a.json --set bag=rope,bread --choices 3");
    assert!(out.contains("You lack rope, lantern."), "{out}");
    let out = folder.out("play a.json --set name=Al --choices 2");
    assert!(out.contains("Welcome aboard, Al,"), "{out}");
}

#[test]
fn strings_says_how_many_texts_it_cannot_give() {
    let folder = folder_with("a.json", story("ferry.ink.json"));
    let Ran { out, err, .. } = folder.attempt("strings a.json").exited(0);
    assert!(out.contains("= The ferry is in.\n") && out.contains("= Walk home\n"), "{out}");
    assert!(err.contains("5 texts put together"), "{err}");
}
