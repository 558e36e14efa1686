//! No command loses what a user has: progress, an earlier save, or a file of another kind.

use std::fs;
use std::io::{BufRead, BufReader};
use std::path::Path;
use std::process::{Command, Stdio};

use serde_json::Value;
use tempfile::TempDir;

use crate::support::{command, run};

const ROOMS: &str = r#"{ "vars": { "n": 0 }, "nodes": [
    { "id": "hall", "type": "choice", "options": [{ "text": "In" }] },
    { "id": "stairs", "type": "choice", "options": [{ "text": "Up" }] },
    { "type": "end", "value": "1 / n" }
] }"#;

fn rooms() -> TempDir {
    let folder = TempDir::new().unwrap();
    fs::write(folder.path().join("g.json"), ROOMS).unwrap();
    folder
}

#[track_caller]
fn assert_saved_at(folder: &TempDir, save: &str, option: &str) {
    let shown = run(folder, &format!("play g.json --load {save}"), 0);
    assert!(shown.contains(&format!("1. {option}")), "{shown}");
}

#[test]
fn a_bad_pick_and_a_failed_run_keep_the_progress() {
    for (picks, status) in [("1,7", 2), ("1,1", 1)] {
        let folder = rooms();
        run(&folder, &format!("play g.json --choices {picks} --save s"), status);
        assert_saved_at(&folder, "s", "Up");
    }
}

#[test]
fn a_closed_pipe_keeps_the_progress() {
    let (folder, (reader, writer)) = (rooms(), std::io::pipe().unwrap());
    drop(reader);
    let status = command(&folder, "play g.json --choices 1,1 --save s").stdout(writer).status();
    assert!(status.unwrap().success());
    assert_saved_at(&folder, "s", "In");
}

#[cfg(unix)]
#[test]
fn a_signal_keeps_the_progress() {
    for signal in ["-HUP", "-INT", "-TERM"] {
        let folder = rooms();
        let mut command = command(&folder, "play g.json --choices 1 --save s");
        let mut player = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        let _input = player.stdin.take();
        let mut lines = BufReader::new(player.stdout.take().unwrap()).lines();
        assert!(lines.any(|line| line.unwrap().contains("Up")));
        Command::new("sh")
            .args(["-c", &format!("kill {signal} {}", player.id())])
            .status()
            .unwrap();
        assert_eq!(player.wait().unwrap().code(), None, "it dies of {signal} as it would have");
        assert_saved_at(&folder, "s", "Up");
    }
}

#[test]
fn a_save_that_was_not_loaded_is_kept_as_a_backup() {
    let folder = rooms();
    run(&folder, "play g.json --save s", 0);
    run(&folder, "play g.json --load ./s --save s --choices 1", 0);
    assert!(!folder.path().join("s.bak").exists());
    run(&folder, "play g.json --save s", 0);
    run(&folder, "play g.json --save s --seed 1", 0);
    assert_saved_at(&folder, "s.bak", "Up");
    assert_saved_at(&folder, "s.bak2", "In");
    assert_eq!(fs::read_dir(&folder).unwrap().count(), 4);
}

#[test]
fn no_command_overwrites_a_file_of_another_kind_or_a_read_only_one() {
    let folder = rooms();
    for (name, arguments) in [
        ("notes.txt", "play g.json --save"),
        ("package.json", "convert g.json"),
        ("art.svg", "draw g.json -o"),
        ("plan.mmd", "draw g.json -o"),
    ] {
        fs::write(folder.path().join(name), "mine").unwrap();
        assert!(run(&folder, &format!("{arguments} {name}"), 2).contains("not be overwritten"));
        assert_eq!(fs::read_to_string(folder.path().join(name)).unwrap(), "mine");
    }
    run(&folder, "play g.json --save g.json", 2);
    for picture in ["g.svg", "g.svg", "g.mmd", "g.mmd"] {
        run(&folder, &format!("draw g.json -o {picture}"), 0);
    }
    let mut permissions = fs::metadata(folder.path().join("g.svg")).unwrap().permissions();
    permissions.set_readonly(true);
    fs::set_permissions(folder.path().join("g.svg"), permissions).unwrap();
    assert!(run(&folder, "draw g.json -o g.svg", 1).contains("read-only"));
}

#[test]
fn converting_onto_a_graph_keeps_that_as_a_backup() {
    let folder = rooms();
    run(&folder, "convert g.json g.c11r", 0);
    assert_eq!(run(&folder, "convert g.json g.c11r", 0), "");
    assert!(run(&folder, "convert g.c11r g.json", 0).contains("g.json.bak"));
    assert_eq!(fs::read_to_string(folder.path().join("g.json.bak")).unwrap(), ROOMS);
}

#[test]
fn drawing_into_markdown_changes_only_that_storys_chart() {
    let (folder, notes) = (rooms(), "# Notes\r\n\r\n```mermaid\r\nflowchart TD\r\n```\r\n");
    let page = || fs::read_to_string(folder.path().join("n.md")).unwrap();
    fs::write(folder.path().join("n.md"), notes).unwrap();
    fs::write(folder.path().join("h.json"), ROOMS.replace("hall", "porch")).unwrap();
    run(&folder, "draw g.json -o n.md", 0);
    run(&folder, "draw h.json -o n.md", 0);
    let before = page();
    assert!(before.starts_with(notes) && before.contains("hall") && before.contains("porch"));
    fs::write(folder.path().join("g.json"), ROOMS.replace("hall", "lobby")).unwrap();
    run(&folder, "draw g.json -o n.md", 0);
    assert_eq!(page(), before.replace("hall", "lobby"));
}

/// `moments.jsonl` has a save at each cue of `fair.json`, and what the first release played from it.
#[test]
fn saves_of_the_first_release_play_on_as_they_did() {
    let (story, folder) = (Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/released"), rooms());
    let moments = fs::read_to_string(story.join("moments.jsonl")).unwrap();
    assert_eq!(moments.lines().count(), 15);
    for moment in moments.lines().map(|line| serde_json::from_str::<Value>(line).unwrap()) {
        let save = folder.path().join("s");
        fs::write(&save, moment["save"].to_string()).unwrap();
        let arguments = format!(
            "play fair.json --jsonl --choices={} --load",
            moment["choices"].as_str().unwrap()
        );
        let played = command(&story, &arguments).arg(save).output().unwrap();
        let events = serde_json::Deserializer::from_slice(&played.stdout).into_iter::<Value>();
        let mut events: Vec<_> = events.map(Result::unwrap).collect();
        events.iter_mut().for_each(|event| drop(event.as_object_mut().unwrap().remove("id")));
        assert_eq!(Value::from(events), moment["events"], "{played:?}");
    }
}
