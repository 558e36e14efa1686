//! The `explore` command.

use std::io::{self, ErrorKind, Write};
use std::time::{Duration, Instant};

use serde_json::{Value, json};
use stagecue::Outcome;
use stagecue_test::{Ending, Entry, Finding, FindingKind, Harness, Report, Search};

use crate::args::ExploreOptions;
use crate::failure::{Failure, warn};
use crate::graph_file;
use crate::ink_file::InkFile;
use crate::output::printable;

const PROGRESS_EVERY: Duration = Duration::from_secs(2);

/// The default bounds. As many states of an ink story as of a graph would take gigabytes.
const GRAPH_STATES: usize = 250_000;
const INK_STATES: usize = 20_000;

pub(crate) fn explore(options: &ExploreOptions) -> Result<(), Failure> {
    let ink = InkFile::open(&options.file)?;
    let bound = options.max_states.unwrap_or(if ink.is_some() { INK_STATES } else { GRAPH_STATES });
    let mut last_told = Instant::now();
    // The player runs no Rust code that could read a variable.
    let search = Search::new().max_states(bound).ignore_unread_variables();
    let search = search.on_progress(move |states| {
        if last_told.elapsed() >= PROGRESS_EVERY {
            last_told = Instant::now();
            warn(format_args!("exploring: {states} states so far, of at most {bound}"));
        }
    });
    let entry = options.entry.as_deref();
    let report = if let Some(ink) = ink {
        ink.harness(entry).0.seed(options.seed).explore_with(search)
    } else {
        let (story, _, start) = graph_file::open(&options.file, options.root.as_deref(), entry)?;
        Harness::graph((), story, start).seed(options.seed).explore_with(search)
    };

    let text =
        if options.json { format!("{}\n", json(&report)) } else { printable(&report.to_string()) };
    // The status must tell of a fault even to a reader that has stopped reading.
    match io::stdout().write_all(text.as_bytes()) {
        Err(error) if error.kind() != ErrorKind::BrokenPipe => Err(error.into()),
        _ if report.has_faults() => Err(Failure::Story(format!(
            "{} has faults; to watch one, give its trace to `stagecue play` with `--trace`",
            options.file.display()
        ))),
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
        FindingKind::Unreached => "unreached",
        _ => "error",
    };
    let picks = finding.transcript().entries().iter().filter_map(|entry| match entry {
        Entry::Picked { number, .. } => Some(json!(number)),
        Entry::TimedOut => Some(json!("t")),
        _ => None,
    });
    let is_reached = finding.kind() != FindingKind::Unreached;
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
