//! `strings`, `check --lang` and `play --lang`, run as a translator runs them.

use std::fs;
use std::path::Path;

use tempfile::TempDir;

use crate::support::{LIGHTHOUSE, command, run};

const GATE: &str = r#"{ "vars": { "n": 2 }, "nodes": [
    { "id": "halt", "type": "say", "text": "{n} coins" },
    { "id": "ask", "type": "choice", "options": [{ "id": "in", "text": "In" }, { "text": "Out" }] }
] }"#;

fn gate(french: impl AsRef<[u8]>) -> TempDir {
    let folder = TempDir::new().unwrap();
    fs::create_dir(folder.path().join("lang")).unwrap();
    fs::write(folder.path().join("gate.json"), GATE).unwrap();
    fs::write(folder.path().join("lang/fr.ftl"), french).unwrap();
    folder
}

#[test]
fn the_example_translation_lacks_nothing() {
    assert_eq!(run(LIGHTHOUSE, "check main.json --lang fr", 0), "Nothing to mend.\n");
    assert!(run(LIGHTHOUSE, "play main.json --lang fr", 0).contains("Prends ces 5 pièces."));
}

#[test]
fn extracted_text_is_a_whole_translation_that_plays_as_the_source_does() {
    let folder = TempDir::new().unwrap();
    fs::write(folder.path().join("en.ftl"), run(LIGHTHOUSE, "strings main.json", 0)).unwrap();
    let story = Path::new(LIGHTHOUSE).join("main.json");
    let with = |arguments: &str| command(&folder, arguments).arg(&story).output().unwrap();
    assert_eq!(with("check --lang=en.ftl").stderr, b"Nothing to mend.\n");
    let play = "play --jsonl --choices=1,3,1,1,1,3,1";
    assert_eq!(with(&format!("{play} --lang=en.ftl")), with(play));
}

#[test]
fn a_save_made_in_one_language_loads_in_another() {
    let folder = gate("gate-json-halt = { $n } sous\ngate-json-ask =\n .in = Entrer");
    let french = run(&folder, "play gate.json --lang FR --save s", 0);
    assert!(french.contains("2 sous") && french.contains("1. Entrer"), "{french}");
    let english = run(&folder, "play gate.json --load s --save s", 0);
    assert!(english.contains("2 coins") && english.contains("1. In"), "{english}");
    assert_eq!(run(&folder, "play gate.json --load s --lang fr", 0), french);
}

#[test]
fn a_trace_plays_in_the_language_too() {
    let played =
        run(gate("gate-json-ask =\n .in = Entrer"), "play gate.json --lang fr --trace 1", 0);
    assert!(played.contains("1. Entrer\n  2. Out\n> Entrer\n"), "{played}");
}

#[test]
fn check_warns_of_a_gap_and_fails_on_a_fault() {
    let gap = run(gate("gate-json-halt = sous"), "check gate.json --lang fr", 0);
    assert!(gap.contains("`gate-json-ask.in` is missing; it is at gate.json:3"), "{gap}");
    let fault = run(gate("\ngate-json-halt = { $m }"), "check gate.json --lang fr", 1);
    assert!(fault.contains("fr.ftl:2") && fault.contains("$m"), "{fault}");
}

#[test]
fn a_translation_that_cannot_be_used_is_refused_by_name_and_cause() {
    for (french, lang, says) in [
        (&b""[..], "de", "its translations: fr"),
        (b"", "absent.ftl", "cannot read absent.ftl"),
        (b"", "fr", "it is empty"),
        (b"a = b\nc = {", "fr", "fr.ftl:2"),
        (b"a = b\nc = pi\xe8ce", "fr", "as UTF-8 [file]\n --> lang/fr.ftl:2:7"),
    ] {
        let message = run(gate(french), &format!("play gate.json --lang {lang}"), 1);
        assert!(message.contains(says), "{message}");
    }
}

#[test]
fn a_translation_saved_as_utf16_is_read() {
    let units = "\u{feff}gate-json-halt = pièces\r\n".encode_utf16();
    let folder = gate(Vec::from_iter(units.flat_map(u16::to_le_bytes)));
    assert!(run(folder, "play gate.json --lang fr", 0).starts_with("pièces\n"));
}
