//! The proof, and the search that plays each state, agree on thousands of small random stories.
//!
//! `STAGECUE_SEEDS=5000..90000` picks the seeds. Without it there are few, to keep `cargo test` quick.

mod graphs;
mod yarn;

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use fastrand::Rng;
use serde_json::Value as Json;
use stagecue_story::{AnyStory, PlaceId};
use stagecue_test::{Entry, Finding, FindingKind, Harness, Obstacle, Report, Search, Trace};

/// So that a loop that never waits fails soon.
const STEP_LIMIT: u64 = 5_000;
const MOST_STATES: usize = 150;

type Loaded = Result<Box<dyn AnyStory>, stagecue_story::Report>;

struct Sample {
    text: String,
    load: Box<dyn Fn() -> Loaded>,
}

/// How often each thing has come about.
type Counts = BTreeMap<String, usize>;

fn one_of<T: Clone>(dice: &mut Rng, items: &[T]) -> T {
    items[dice.usize(..items.len())].clone()
}

/// A finding or an ending, by its kind, its place and what else tells it from others.
type Key = (String, Option<PlaceId>, String);

fn listed(report: &Report) -> BTreeMap<Key, Option<&Trace>> {
    let findings = report.findings().iter().map(|it| {
        let (kind, is_warning) = (format!("{:?}", it.kind()), it.kind().is_warning());
        let words = if is_warning { it.message() } else { "" };
        ((kind, it.place(), words.to_owned()), (!is_warning).then(|| it.trace()))
    });
    let endings = report.endings().iter();
    let endings = endings.map(|it| {
        (("Ending".to_owned(), it.place(), format!("{:?}", it.outcome())), Some(it.trace()))
    });
    findings.chain(endings).collect()
}

fn assert_is_no_fault(obstacle: Option<&Obstacle>) {
    assert!(
        obstacle.is_none_or(|it| !it.construct.contains("a fault in stagecue")),
        "{obstacle:?}"
    );
}

struct Trial {
    sample: Sample,
    plays: u32,
}

impl Trial {
    fn harness(&self) -> Harness<(), Json> {
        Harness::story((), (self.sample.load)().unwrap(), None)
    }

    fn search(&self) -> Search {
        Search::new().ignore_unread_variables().plays(self.plays).max_states(MOST_STATES).samples(0)
    }

    /// Plays a trace as a user would, and counts the answers that could have been others.
    fn decisions(&self, trace: &Trace, fails: bool) -> usize {
        let played = self.harness().replay(trace);
        assert_eq!(played.is_err(), fails, "the trace \"{trace}\" gives {played:?}");
        let entries = played.as_ref().unwrap_or_else(|fault| fault.transcript()).entries();
        let actions = (self.sample.load)().unwrap().outline().actions;
        let is_decision = |entry: &&Entry| match entry {
            Entry::Choice(choice) => {
                choice.pickable().count() > 1 || stagecue::Cue::time_limit(choice).is_some()
            }
            Entry::Cue { name, .. } => {
                actions.iter().any(|it| it.name == *name && !it.results.is_empty())
            }
            _ => false,
        };
        let answered = entries.iter().rev().skip(1).filter(is_decision).count();
        answered + trace.to_string().matches('a').count()
    }

    /// Whether a search of its own, from where the trace leads, sees the run end or fail.
    fn can_end_after(&self, trace: &Trace) -> Option<bool> {
        let save = self.harness().play_to(trace, &[]).unwrap().save;
        let report = self.harness().resuming(save).explore_with(self.search());
        let fails = report.findings().iter().any(|it| it.kind() == FindingKind::Error);
        let ends = fails || !report.endings().is_empty();
        (ends || report.is_exhaustive()).then_some(ends)
    }

    fn check_soft_lock(&self, finding: &Finding, counts: &mut Counts) {
        assert_ne!(self.can_end_after(finding.trace()), Some(true), "{finding}");
        if let Some(pick) = finding.last_pick() {
            assert_ne!(self.can_end_after(pick.trace()), Some(false), "{finding}");
            *counts.entry("last pick".to_owned()).or_default() += 1;
        }
    }

    fn check_way(&self, place: PlaceId) {
        let proved = self.harness().way_to(&[place], self.search());
        let played = self.harness().way_to(&[place], self.search().state_by_state());
        assert_is_no_fault(proved.obstacle());
        assert_eq!(proved.is_impossible(), played.is_impossible(), "to {place:?}");
        for trace in [proved.trace(), played.trace()].into_iter().flatten() {
            let arrived = self.harness().play_to(trace, &[place]);
            assert!(arrived.is_ok(), "\"{trace}\" to {place:?}: {arrived:?}");
        }
    }

    fn compare(&self, dice: &mut Rng, counts: &mut Counts) -> &'static str {
        let proved = self.harness().explore_with(self.search());
        assert_is_no_fault(proved.obstacle());
        if proved.obstacle().is_some() {
            return "not proved";
        }
        let played = self.harness().explore_with(self.search().state_by_state());
        let (ours, theirs) = (listed(&proved), listed(&played));
        let both = format!("in sets:\n{proved}\nstate by state:\n{played}");
        assert!(proved.is_exhaustive() && proved.has_shortest_traces(), "{both}");
        if !played.is_exhaustive() {
            // It may have come upon a soft-lock only some way past the point of no return.
            let has =
                |key: &Key| ours.keys().any(|it| it == key || [&it.0, &key.0] == ["Stuck"; 2]);
            assert!(theirs.keys().all(has), "{both}");
            return "too large to play";
        }
        assert_eq!(BTreeSet::from_iter(ours.keys()), BTreeSet::from_iter(theirs.keys()), "{both}");
        for (key, (ours, theirs)) in ours.keys().zip(ours.values().zip(theirs.values())) {
            *counts.entry(key.0.clone()).or_default() += 1;
            if let (Some(ours), Some(theirs)) = (ours, theirs) {
                let fails = key.0 == "Error";
                let decisions = self.decisions(ours, fails);
                assert!(
                    ours == theirs || decisions <= self.decisions(theirs, fails),
                    "{key:?}\n{both}"
                );
            }
        }
        let soft_lock = proved.findings().iter().rfind(|it| it.kind() == FindingKind::Stuck);
        soft_lock
            .filter(|_| self.plays == 1)
            .into_iter()
            .for_each(|it| self.check_soft_lock(it, counts));
        self.check_way(PlaceId::new(dice.usize(..proved.covered().places)));
        "compared"
    }
}

/// Prints the story if a check fails.
struct Witness<'a>(u64, &'a Trial);

impl Drop for Witness<'_> {
    fn drop(&mut self) {
        if std::thread::panicking() {
            eprintln!("seed {}, played {} times:\n{}", self.0, self.1.plays, self.1.sample.text);
        }
    }
}

fn seeds() -> Range<u64> {
    let chosen = std::env::var("STAGECUE_SEEDS").unwrap_or_else(|_| "0..200".to_owned());
    let (first, end) = chosen.split_once("..").expect("seeds are like 0..1000");
    first.parse().unwrap()..end.parse().unwrap()
}

fn agree_on(sample: fn(&mut Rng) -> Sample, kinds: &[&str]) {
    let (mut counts, stories) = (Counts::new(), seeds().count());
    for seed in seeds() {
        let mut dice = Rng::with_seed(seed);
        let trial =
            Trial { sample: sample(&mut dice), plays: one_of(&mut dice, &[1, 1, 1, 1, 2, 3]) };
        let _witness = Witness(seed, &trial);
        let outcome = match (trial.sample.load)() {
            Ok(_) => trial.compare(&mut dice, &mut counts),
            Err(_) => "refused by the check",
        };
        *counts.entry(outcome.to_owned()).or_default() += 1;
    }
    println!("{counts:?}");
    let count = |what: &str| counts.get(what).copied().unwrap_or(0);
    assert!(count("compared") >= stories * 7 / 10, "{counts:?}");
    assert!(kinds.iter().all(|kind| count(kind) >= stories / 50), "{counts:?}");
}

#[test]
fn the_two_searches_agree_on_graphs() {
    agree_on(graphs::sample, &["Stuck", "last pick", "Error", "Unreached", "Unpicked", "Ending"]);
}

#[test]
fn the_two_searches_agree_on_yarn() {
    agree_on(yarn::sample, &["Stuck", "last pick", "Error", "Unreached", "Ending"]);
}
