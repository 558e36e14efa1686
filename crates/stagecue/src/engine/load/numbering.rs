//! Checking what the engine's indexes rely on, before any scene is asked.

use crate::base::error::{Error, Result};
use crate::base::hash::QuickSet;
use crate::save::format::{Address, Progress, SavedDirector, SavedRun, SavedStep};

/// Counters beyond this are damage, and could overflow.
const LARGEST_COUNTER: u64 = 1 << 53;

fn require(holds: bool, fault: &str) -> Result {
    holds.then_some(()).ok_or_else(|| Error::corrupt(fault))
}

/// Ids and serials are unique, in range and in order, and each stage has one running scene.
pub(super) fn check(saved: &SavedDirector) -> Result {
    require(saved.runs_made.max(saved.serials_made) < LARGEST_COUNTER, "a counter is too large")?;
    let ids = || saved.runs.iter().map(|run| run.id.0);
    require(
        ids().is_sorted_by(|a, b| a < b) && ids().all(|id| id <= saved.runs_made),
        "a run's id is repeated, out of order or unissued",
    )?;
    let (mut serials, mut taken) = (Vec::new(), QuickSet::default());
    taken.reserve(saved.runs.len());
    for run in &saved.runs {
        let arrival = run.phase.serial();
        require(arrival.is_some() == run.strands.is_empty(), "a run's phase and journal disagree")?;
        require(arrival.is_some() || taken.insert(&run.stage), "two runs hold one stage")?;
        require(run.parent.is_none_or(|it| it.id() < run.id), "a run is older than its parent")?;
        check_strands(run)?;
        serials.extend(arrival);
        serials.extend(run.strands.iter().flat_map(|strand| &strand.open).map(SavedStep::serial));
    }
    serials.sort_unstable();
    let lasting = Vec::from_iter(saved.lasting.iter().map(|cue| cue.serial));
    let is_sound = |serials: &[u64]| {
        serials.is_sorted_by(|a, b| a < b)
            && serials.last().is_none_or(|it| *it <= saved.serials_made)
    };
    require(is_sound(&serials) && is_sound(&lasting), "a step's serial is repeated or unissued")
}

fn check_strands(run: &SavedRun) -> Result {
    for strand in &run.strands {
        let is_in_place = |SavedStep(_, address, ..): &SavedStep| {
            matches!(address, Address::Number(_)) == strand.journal.is_some()
        };
        require(strand.open.iter().all(is_in_place), "an open step is not in its journal")?;
        require(strand.open.is_sorted_by_key(SavedStep::serial), "open steps are out of order")?;
        require(strand.begins.is_none() || strand.open.is_empty(), "a lap has steps too early")?;
    }
    let steps = run.strands.iter().flat_map(|strand| &strand.open);
    let children = steps.filter(|step| matches!(step.3, Progress::Child)).count();
    require(
        children == run.strands.len().saturating_sub(1),
        "a step awaits a part or call that is not there",
    )
}
