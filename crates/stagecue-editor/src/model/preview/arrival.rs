//! Getting to the middle of a story as a player would, so that its variables are right there.

use std::collections::VecDeque;
use std::sync::Arc;

use stagecue_story::PlaceId;
use stagecue_test::{Harness, Stopover, Trace};

use super::log::Past;
use super::take::{Moment, Take, Unplayable, place_from};
use crate::model::files::snapshot::{Snapshot, Spot};
use crate::model::work::analysis::StorySource;
use crate::model::work::explorer::Way;
use crate::model::work::job::Job;

/// How many of a trace's last decisions can be rewound. Each costs a replay.
const TRACE_DEPTH: usize = 24;

/// A story that has been played along a way.
pub(super) struct Arrival {
    pub take: Take,
    pub log: Vec<Past>,
    /// Those before its last decisions.
    pub moments: VecDeque<Moment>,
    /// How the way ends, if it fails.
    pub failure: Option<String>,
}

/// A shortest way to the first place at or after a spot, if the explorer finds one.
pub(super) fn way_to(
    spot: &Spot,
    source: &StorySource,
    snapshot: &Snapshot,
    job: &Arc<Job>,
) -> Result<Option<Way>, Unplayable> {
    let story = source.load(&snapshot.files())?;
    let goal = place_from(&story.outline(), spot).ok_or(Unplayable::NoStart)?;
    let found = Harness::story((), story, None).way_to(&[goal], job.search(snapshot));
    Ok(found.trace().map(|trace| Way {
        trace: trace.clone(),
        goal: Some(goal),
        told: None,
        end: None,
        source: source.clone(),
        snapshot: snapshot.clone(),
    }))
}

impl Arrival {
    pub(super) fn by(way: &Way) -> Result<Self, Unplayable> {
        let play = |trace: &Trace, goal: Option<PlaceId>| -> Result<Stopover, Unplayable> {
            let story = way.source.load(&way.snapshot.files())?;
            Ok(Harness::story((), story, None).play_to(trace, goal.as_slice())?)
        };
        let mut take = Take::new(way.source.clone(), way.snapshot.clone(), None, 0)?;
        let mut moments = VecDeque::new();
        for stopover in before_decisions(&way.trace).filter_map(|trace| play(&trace, None).ok()) {
            let log = take_over(&mut take, &stopover, None)?;
            moments.push_back(take.moment(log.len())?);
        }
        let (log, failure) = match play(&way.trace, way.goal) {
            Ok(stopover) => (take_over(&mut take, &stopover, way.told)?, None),
            Err(Unplayable::Stray(fault)) => {
                (Past::of_transcript(fault.transcript().entries()), Some(fault.message().into()))
            }
            Err(other) => return Err(other),
        };
        Ok(Self { take, log, moments, failure })
    }
}

/// Gives what has happened on the way, without the cue that the load sends again.
fn take_over(
    take: &mut Take,
    stopover: &Stopover,
    most: Option<usize>,
) -> Result<Vec<Past>, Unplayable> {
    take.session.take_over(&stopover.save, stopover.run, stopover.calendar)?;
    let entries = stopover.transcript.entries();
    let closed = entries.len() - usize::from(stopover.ends_with_open_cue);
    Ok(Past::of_transcript(&entries[..most.map_or(closed, |most| most.min(closed))]))
}

/// The trace as far as each of its last decisions.
fn before_decisions(trace: &Trace) -> impl Iterator<Item = Trace> {
    let written = trace.to_string();
    let items = Vec::from_iter(written.split_terminator(','));
    // Neither a draw nor a way in is the player's decision.
    let decisions = (0..items.len()).filter(|&at| !items[at].starts_with(['r', 'e']));
    let last = decisions.rev().take(TRACE_DEPTH);
    Vec::from_iter(last.filter_map(|at| items[..at].join(",").parse().ok())).into_iter().rev()
}
