//! The harness, the checks and the explorer, used as a game team would use them.

#[cfg(feature = "graph")]
mod agreement;
mod checks;
mod explorer;
mod games;
#[cfg(feature = "graph")]
mod graphs;
mod listeners;
#[cfg(feature = "graph")]
mod oracle;
mod planted;
mod playing;
#[cfg(feature = "graph")]
mod proofs;
mod signals;
#[cfg(feature = "graph")]
mod verdicts;

use std::panic::{AssertUnwindSafe, catch_unwind};

use serde::{Deserialize, Serialize};
use stagecue::{Arbiter, Cue, Result, Scene};
use stagecue_test::{Finding, FindingKind, Report};

#[derive(Clone, Debug, Default, PartialEq, Serialize)]
struct Game {
    gold: i32,
    locked: bool,
    x: f32,
    arrived: Vec<String>,
    #[serde(serialize_with = "shown_pose")]
    pose: Arbiter<u8>,
}

fn shown_pose<S: serde::Serializer>(pose: &Arbiter<u8>, to: S) -> Result<S::Ok, S::Error> {
    pose.value().serialize(to)
}

type Cx = Scene<Game>;

#[derive(Serialize, Deserialize)]
struct Fade;

impl Cue for Fade {
    const NAME: &str = "fade";
    type Reply = ();
}

#[derive(Serialize, Deserialize)]
struct Haggle {
    asking: i32,
}

impl Cue for Haggle {
    const NAME: &str = "haggle";
    type Reply = i32;
}

/// The message with which `test` panics.
#[track_caller]
fn failure_of(test: impl FnOnce()) -> String {
    *catch_unwind(AssertUnwindSafe(test)).expect_err("it should fail").downcast().unwrap()
}

#[track_caller]
fn assert_says(text: impl ToString, parts: &[&str]) {
    let text = text.to_string();
    for part in parts {
        assert!(text.contains(part), "{part:?} is not in:\n{text}");
    }
}

#[track_caller]
fn only_finding(report: &Report, kind: FindingKind) -> &Finding {
    match report.findings() {
        [finding] if finding.kind() == kind => finding,
        _ => panic!("expected one finding, of the kind `{kind}`:\n{report}"),
    }
}
