//! The `explore` command.

use std::io::{self, ErrorKind, Write};
use std::time::{Duration, Instant};

use serde_json::{Value, json};
use stagecue::Outcome;
use stagecue_host::Formats;
use stagecue_test::{Ending, Entry, Finding, FindingKind, Harness, Report, Search};

use super::open;
use crate::commands::args::ExploreOptions;
use crate::commands::failure::{Failure, warn};
use crate::play::output::{json_line, printable};

const PROGRESS_EVERY: Duration = Duration::from_secs(2);

pub(super) fn explore(formats: &Formats, options: &ExploreOptions) -> Result<(), Failure> {
    let (_, story) = open(formats, &options.file, options.root.as_deref())?;
    let bound = options.max_states;
    let mut last_told = Instant::now();
    // The player runs no Rust code that could read a variable.
    let search = Search::new().max_states(bound).plays(options.plays).ignore_unread_variables();
    let search = search.on_progress(move |states| {
        if last_told.elapsed() >= PROGRESS_EVERY {
            last_told = Instant::now();
            warn(format_args!("exploring: {states} states so far, of at most {bound}"));
        }
    });
    let harness = Harness::story((), story, options.entry.as_deref());
    let report = harness.seed(options.seed).explore_with(search);

    let text = if options.json {
        json_line(&json(&report)) + "\n"
    } else {
        printable(&report.to_string())
    };
    // The status must tell of a fault even to a reader that has stopped reading.
    match io::stdout().write_all(text.as_bytes()) {
        Err(error) if error.kind() != ErrorKind::BrokenPipe => Err(error.into()),
        _ if report.has_faults() => Err(Failure::Story(format!(
            "{} has faults; to watch one, give its trace to `stagecue play` with `--trace`",
            options.file.display()
        ))),
        _ if !report.is_exhaustive() => Err(Failure::NoVerdict),
        _ => Ok(()),
    }
}

fn json(report: &Report) -> Value {
    json!({
        "exhaustive": report.is_exhaustive(),
        "gaps": Vec::from_iter(report.gaps().iter().map(ToString::to_string)),
        "states": report.states(),
        "findings": Vec::from_iter(report.findings().iter().map(finding)),
        "endings": Vec::from_iter(report.endings().iter().map(ending)),
    })
}

fn finding(finding: &Finding) -> Value {
    let kind = match finding.kind() {
        FindingKind::Stuck => "stuck",
        kind if kind.is_warning() => "unreached",
        _ => "error",
    };
    let picks = finding.transcript().entries().iter().filter_map(|entry| match entry {
        Entry::Picked { number, .. } => Some(json!(number)),
        Entry::TimedOut => Some(json!("t")),
        _ => None,
    });
    let is_reached = !finding.kind().is_warning();
    json!({
        "kind": kind,
        "node": finding.node(),
        "message": finding.message(),
        "choices": Vec::from_iter(picks),
        "trace": is_reached.then(|| finding.trace().to_string()),
    })
}

fn ending(ending: &Ending) -> Value {
    let value = if let Outcome::Finished(value) = ending.outcome() { value } else { &Value::Null };
    json!({ "value": value, "node": ending.node(), "trace": ending.trace().to_string() })
}
