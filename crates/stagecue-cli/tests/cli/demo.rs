//! The binary playing its demo, as a user or a script runs it.

use std::io::Write;
use std::path::Path;
use std::process::{Command, Stdio};

use serde_json::Value;

use crate::support::{BINARY, Ran, attempt, command};

fn piped(input: &str) -> Ran {
    let mut command = command(here(), "");
    command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
    let mut child = command.spawn().unwrap();
    let _unread = child.stdin.take().unwrap().write_all(input.as_bytes());
    child.wait_with_output().unwrap().into()
}

/// The events that a load does not add or change.
#[track_caller]
fn events(folder: &Path, args: &str) -> Vec<Value> {
    let ran = attempt(folder, &format!("play --jsonl {args}"));
    assert_eq!(ran.err, "");
    let kept = ran.events().into_iter().filter(|event| event["event"] != "lasting");
    kept.map(|mut event| {
        event.as_object_mut().unwrap().remove("follows");
        event
    })
    .collect()
}

fn here() -> &'static Path {
    Path::new(".")
}

fn count(events: &[Value], kind: &str) -> usize {
    events.iter().filter(|event| event["event"] == kind).count()
}

#[test]
fn every_way_through_has_at_least_fifteen_cues_and_an_ending() {
    let ways = ["1,1,1,1,1", "2,1,1", "1,t,2", "2,2,3", "2,t,1"];
    let plays = ways.map(|picks| events(here(), &format!("--choices {picks}")));
    for play in &plays {
        assert!(play.len() > 15 && play.last().unwrap()["value"].is_string(), "{play:?}");
        assert_eq!(play.iter().filter(|event| event["name"] == "lanterns").count(), 3);
    }
    assert_ne!(plays[0], plays[1]);
}

#[test]
fn the_seed_fixes_the_random_draws() {
    let play = |seed: u32| events(here(), &format!("--choices 1,1,1 --seed {seed}"));
    assert_eq!(play(1), play(1));
    assert!((2..8).any(|seed| play(seed) != play(1)));
}

#[test]
fn stopping_after_any_event_and_loading_in_a_second_process_plays_the_rest() {
    let folder = tempfile::tempdir().unwrap();
    let picks = ["2", "t", "3"];
    let whole = events(folder.path(), &format!("--seed 5 --choices {}", picks.join(",")));
    for cut in 1..whole.len() {
        let args = format!("--seed 5 --choices {} --stop-after {cut} --save s", picks.join(","));
        let before = events(folder.path(), &args);
        assert_eq!((&before[..cut], &before[cut]["event"]), (&whole[..cut], &"stopped".into()));

        let left = picks[count(&whole[..cut - 1], "choice")..].join(",");
        let after = events(folder.path(), &format!("--load s --choices={left}"));
        assert_eq!(after, whole[cut - 1..], "stopped after {cut}");
    }
}

#[test]
fn skip_leaves_out_the_lines_and_nothing_else() {
    let mut watched = events(here(), "--choices 1,t,3");
    watched.retain(|event| event["event"] != "line");
    assert_eq!(events(here(), "--choices 1,t,3 --skip"), watched);
}

#[test]
fn a_save_made_while_skipping_shows_its_lines_when_loaded_without() {
    let folder = tempfile::tempdir().unwrap();
    events(folder.path(), "--skip --choices 1,1 --stop-after 4 --save s");
    assert!(count(&events(folder.path(), "--load s"), "line") >= 3);
}

#[test]
fn through_a_pipe_it_reads_picks_and_ends_quietly_with_its_input() {
    let whole = piped("1\n\n1\r\n1\n");
    assert!(whole.out.ends_with(
        "The end: the new keeper\n\nTo write a story of your own: stagecue new my-story\n"
    ));
    let cut_short = piped("1\n");
    assert!(cut_short.status == 0 && cut_short.err.is_empty());
    assert!(cut_short.out.ends_with("Stopped.\n"));
}

#[test]
fn a_closed_pipe_ends_it_quietly() {
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    let output = Command::new(BINARY).args(["play", "--jsonl"]).stdout(writer).output().unwrap();
    assert!(output.status.success() && output.stderr.is_empty(), "{output:?}");
}

#[test]
fn a_pick_that_does_not_fit_is_bad_usage() {
    for (picks, says) in
        [("3", "1 to 2, not 3"), ("t", "no time limit"), ("0", "`0`"), ("1,x", "`x`")]
    {
        attempt(here(), &format!("play --jsonl --choices {picks}")).assert(2, &[says]);
    }
}

#[test]
fn a_bad_save_is_refused_by_name_and_cause() {
    let folder = tempfile::tempdir().unwrap();
    events(folder.path(), "--save good");
    let good = std::fs::read_to_string(folder.path().join("good")).unwrap();
    for (text, cause) in [
        (good[..40].to_owned(), "cut off"),
        (good.replace("\"format\":2", "\"format\":9"), "format 9"),
        (good.replace("skerry", "scary"), "checksum"),
        (good.replace("\"has_coat\":true", "\"has_coat\":false"), "checksum"),
        (stagecue::Director::<()>::new().save().unwrap().to_json(), "holds no game"),
    ] {
        std::fs::write(folder.path().join("bad.save"), text).unwrap();
        attempt(folder.path(), "play --load bad.save").assert(1, &["bad.save", cause]);
    }
    std::fs::write(folder.path().join("other.json"), r#"{ "nodes": [] }"#).unwrap();
    attempt(folder.path(), "play other.json --load good").assert(1, &["another story"]);
    attempt(folder.path(), "play --load absent").assert(1, &["absent"]);
}

/// A limit on file size stands in for a full disk if its signal is ignored, and else for a kill.
#[cfg(unix)]
#[test]
fn a_full_disk_or_a_kill_during_the_write_leaves_the_earlier_save_whole() {
    let folder = tempfile::tempdir().unwrap();
    events(folder.path(), "--save s");
    let earlier = std::fs::read(folder.path().join("s")).unwrap();
    for (trap, status) in [("trap '' XFSZ;", Some(1)), ("", None)] {
        let script = format!(
            "{trap} ulimit -c 0; ulimit -f 1; exec \"$0\" play --jsonl --choices 1 --save s"
        );
        let shell = Command::new("sh").args(["-c", &script, BINARY]).current_dir(&folder).output();
        assert_eq!(shell.unwrap().status.code(), status);
        assert_eq!(std::fs::read(folder.path().join("s")).unwrap(), earlier);
    }
}
