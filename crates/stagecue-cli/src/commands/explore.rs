//! The `explore` command.

use std::ops::ControlFlow;
use std::time::{Duration, Instant};

use serde_json::{Value, json};
use stagecue::Outcome;
use stagecue_host::{Formats, ProjectFile};
use stagecue_story::wording::{hint, quoted};
use stagecue_story::{Outline, PlaceId};
use stagecue_test::{
    Ending, Entry, Finding, FindingKind, Gap, Harness, Obstacle, Report, Search, Trace, Way,
};

use crate::console::args::{ExploreOptions, MAX_STATES};
use crate::console::failure::Failure;
use crate::console::outside::Signals;
use crate::console::{json_line, print_verdict, printable, warn};
use crate::play::open;

const PROGRESS_EVERY: Duration = Duration::from_secs(2);

pub(super) fn explore(formats: &Formats, options: &ExploreOptions) -> Result<(), Failure> {
    let (project, story) = open(formats, &options.file, options.root.as_deref())?;
    let goal =
        options.to.as_deref().map(|to| Ok::<_, Failure>((to, places(&story.outline(), to)?)));
    let goal = goal.transpose()?;
    let (signals, limit) = (Signals::catch()?, options.max_seconds.map(Duration::from_secs));
    let search =
        search(move |taken| signals.caught().is_some() || limit.is_some_and(|it| taken >= it))
            .max_states(options.max_states)
            .max_memory(options.max_memory.saturating_mul(1 << 20))
            .plays(options.plays.unwrap_or(ProjectFile::read(&project.files())?.plays()));
    let search = if options.state_by_state { search.state_by_state() } else { search };
    let harness = Harness::story((), story, options.entry.as_deref()).seed(options.seed);
    if let Some((name, places)) = goal {
        let way = harness.way_to(&places, search);
        let text =
            if options.json { json_line(&way_json(&way)) + "\n" } else { way_text(&way, name) };
        return print_verdict(&text).and_then(|()| trace_of(&way, name).map(drop));
    }
    let report = harness.explore_with(search);
    print_verdict(&if options.json {
        json_line(&json(&report)) + "\n"
    } else {
        printable(&report.to_string())
    })?;
    if report.has_faults() {
        return Err(Failure::Story(format!(
            "{} has faults; to watch one, give its trace to `stagecue play` with `--trace`",
            options.file.display()
        )));
    }
    report.is_exhaustive().then_some(()).ok_or(Failure::NoVerdict("no fault was found".to_owned()))
}

/// One that tells of its progress, and asks whether to stop after the time that it has taken.
pub(super) fn search(is_to_stop: impl Fn(Duration) -> bool + 'static) -> Search {
    let (began, mut next_news) = (Instant::now(), PROGRESS_EVERY);
    // The player runs no Rust code that could read a variable.
    let search = Search::new().max_states(MAX_STATES).ignore_unread_variables();
    search.on_progress(move |progress| {
        let elapsed = began.elapsed();
        if elapsed >= next_news {
            next_news = elapsed + PROGRESS_EVERY;
            warn(progress);
        }
        if is_to_stop(elapsed) { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    })
}

pub(super) fn places(outline: &Outline, name: &str) -> Result<Vec<PlaceId>, Failure> {
    Some(outline.find(name)).filter(|places| !places.is_empty()).ok_or_else(|| {
        let hint = hint(name, outline.places.iter().filter_map(|place| place.name.as_deref()));
        Failure::Usage(format!(
            "the story has no place {}{hint}\n--to takes a node's name, FILE#NAME, or FILE:LINE for \
             what starts on that line",
            quoted(name)
        ))
    })
}

pub(super) fn trace_of(way: &Way, place: &str) -> Result<Trace, Failure> {
    way.trace().cloned().ok_or_else(|| match way.is_impossible() {
        true => Failure::Story(format!("no player can get to {}", quoted(place))),
        false => Failure::NoVerdict(format!("no way to {} was found", quoted(place))),
    })
}

fn way_text(way: &Way, place: &str) -> String {
    let obstacle = way.obstacle().map(|it| format!("searched state by state, because of {it}\n"));
    let gaps = way.gaps().iter().map(|gap| format!("not exhaustive: {gap}\n"));
    let found = way.trace().map(|trace| {
        let a_way = if way.is_shortest() { "a shortest way" } else { "a way" };
        format!(
            "{a_way} to {} has the trace \"{trace}\"\nto go on from there, give `stagecue play` that \
             --trace and the same --to\n",
            quoted(place)
        )
    });
    printable(&String::from_iter(obstacle.into_iter().chain(gaps).chain(found)))
}

fn way_json(way: &Way) -> Value {
    json!({
        "trace": way.trace().map(ToString::to_string),
        "shortest": way.is_shortest(),
        "exhaustive": way.gaps().is_empty(),
        "gaps": gaps(way.gaps()),
        "obstacle": way.obstacle().map(obstacle),
    })
}

fn json(report: &Report) -> Value {
    let covered = report.covered();
    let is_whole = covered.states < u64::MAX as f64;
    json!({
        "exhaustive": report.is_exhaustive(),
        "gaps": gaps(report.gaps()),
        "obstacle": report.obstacle().map(obstacle),
        "states": if is_whole { json!(covered.states as u64) } else { json!(covered.states) },
        "shortest": report.has_shortest_traces(),
        "places": covered.places,
        "places_reached": covered.places_reached,
        "findings": Vec::from_iter(report.findings().iter().map(finding)),
        "endings": Vec::from_iter(report.endings().iter().map(ending)),
    })
}

fn gaps(gaps: &[Gap]) -> Vec<String> {
    gaps.iter().map(ToString::to_string).collect()
}

fn obstacle(Obstacle { construct, location, .. }: &Obstacle) -> Value {
    let (file, line) = location.as_ref().map(|it| (&*it.file, it.line)).unzip();
    json!({ "construct": construct, "file": file, "line": line })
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
        "last_pick": finding.last_pick().map(|pick| json!({
            "node": pick.node(),
            "option": pick.option(),
            "message": pick.to_string(),
            "trace": pick.trace().to_string(),
        })),
    })
}

fn ending(ending: &Ending) -> Value {
    let value = if let Outcome::Finished(value) = ending.outcome() { value } else { &Value::Null };
    json!({ "value": value, "node": ending.node(), "trace": ending.trace().to_string() })
}
