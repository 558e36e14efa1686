//! From save format 1 to format 2.

use std::time::Duration;

use super::format::{
    Address, Progress, SavedCue, SavedDirector, SavedRun, SavedStep, SavedStrand, Turn,
};
use super::format_1 as old;
use crate::base::error::{Error, Result};
use crate::base::hash::{QuickMap, QuickSet};
use crate::base::ids::RunId;
use crate::base::shared::Shared;
use crate::base::time::{Mark, Nanos};
use crate::codec::{Encoded, Node, Tape, decode};
use crate::cue::lasting::LastingCue;
use crate::dialogue::backlog::Backlog;
use crate::dialogue::read::ReadLines;
use crate::journal::identity::verb;
use crate::journal::transcript::{Number, Transcript, write_result};
use crate::state::slots::State;

pub(super) fn from_format_1(mut old: old::Director) -> Result<SavedDirector> {
    let mut migration = Migration { now: old.time.into(), serials_made: old.serials_made };
    let runs = old.runs.into_iter().map(|run| migration.run(run).map(Shared::new));
    let runs = runs.collect::<Result<_>>()?;
    // After every step, so that the latest of a slot is sent later than one that is still open.
    let lasting = old.lasting.into_iter().map(|old::Lasting { cue, slot, stage, content }| {
        LastingCue { serial: migration.next_serial(), cue, slot, stage, content }
    });
    let (backlog, read) = (old.states.remove(Backlog::NAME), old.states.remove(ReadLines::NAME));
    let backlog = backlog.as_ref().map(decode).transpose();
    Ok(SavedDirector {
        lasting: Shared::new(lasting.collect()),
        time: migration.now,
        calendar: old.calendar,
        dice: old.dice.state,
        runs_made: old.runs_made,
        serials_made: migration.serials_made,
        runs,
        unread: Vec::new(),
        signals: Vec::new(),
        backlog: backlog.map_err(|error| error.about("the backlog"))?.unwrap_or_default(),
        read: read.as_ref().map(decode).transpose()?.unwrap_or_default(),
        states: old.states,
    })
}

struct Migration {
    now: Nanos,
    serials_made: u64,
}

impl Migration {
    fn next_serial(&mut self) -> u64 {
        self.serials_made = self.serials_made.saturating_add(1);
        self.serials_made
    }

    fn run(&mut self, old: old::Run) -> Result<SavedRun> {
        let mut laps = QuickSet::default();
        let strands = old.strands.into_iter().map(|strand| self.strand(old.id, strand, &mut laps));
        let strands = strands.collect::<Result<_>>()?;
        Ok(SavedRun {
            id: old.id,
            scene: old.scene,
            stage: old.stage,
            dice: old.dice.state,
            phase: old.phase,
            args: old.args,
            priority: old.priority,
            parent: None,
            wishes: old.wishes,
            paused: false,
            skipped: false,
            strands: join_laps(strands, &laps)?,
        })
    }

    /// Adds to `laps` the serial of each step that awaits `cx.laps`.
    fn strand(
        &mut self,
        run: RunId,
        old: old::Strand,
        laps: &mut QuickSet<u64>,
    ) -> Result<SavedStrand> {
        let (labels, journal, state) = match old.memory {
            old::Memory::Snapshot(state) => (Vec::new(), None, state),
            old::Memory::Journal { steps, results } => {
                let (mut journal, mut tape) = (Transcript::default(), Tape::default());
                tape.put(Node::Null);
                steps.iter().for_each(|label| tape.put(Node::Text(label)));
                results.iter().for_each(|(step, result)| write_result(&mut tape, *step, result));
                journal.extend(tape);
                (steps, Some(journal), Encoded::Null)
            }
        };
        let mut open = Vec::new();
        for old::Step { serial, address, since, progress } in old.open {
            let label = match &address {
                Address::Number(number) => labels.get(number.index()).map_or("", String::as_str),
                Address::Label(label) => label,
            };
            if label == "snapshot laps" || label.starts_with("snapshot laps #") {
                laps.insert(serial);
            }
            let progress = self.progress(run, progress, verb(label), since.into())?;
            open.push(SavedStep(serial, address, since.into(), progress));
        }
        // Format 1 does not say which are in force. Replay drops those whose guards are gone.
        for (number, _) in (0..).zip(&labels).filter(|(_, label)| *label == "defer") {
            let address = Address::Number(Number(number));
            open.push(SavedStep(self.next_serial(), address, self.now, Progress::Armed));
        }
        Ok(SavedStrand {
            parent: old.parent,
            version: old.version,
            journal,
            state,
            begins: None,
            open,
        })
    }

    fn progress(
        &self,
        run: RunId,
        old: old::Progress,
        verb: &str,
        since: Nanos,
    ) -> Result<Progress> {
        let deadline = |left: Duration| Mark::At(self.now + left.into());
        Ok(match old {
            old::Progress::Settled { result, turn } => {
                let turn = match turn {
                    old::Turn::Ready(place) => Turn::Ready(place),
                    old::Turn::Held(place) => Turn::Held(run, place),
                    old::Turn::AfterReplies => Turn::AfterReplies,
                };
                Progress::Settled(result, turn)
            }
            old::Progress::Timer { left } => Progress::Timer(deadline(left)),
            old::Progress::Calendar(time) => Progress::Calendar(time),
            old::Progress::Frames(elapsed) if verb == "tween" => {
                Progress::Tween(decode::<Duration>(&elapsed)?.into(), Encoded::Null)
            }
            old::Progress::Frames(state) => Progress::Frames(state),
            old::Progress::Cue { members, left, memo } => {
                let (began, deadline) = (Mark::At(since), left.map(deadline));
                Progress::Cue(Box::new(SavedCue { members, began, deadline, memo }))
            }
            // One that had been resolved and had not won would have ended.
            old::Progress::Foreign if verb == "command" => Progress::Command { playing: true },
            old::Progress::Foreign => Progress::Foreign,
            old::Progress::Strand => Progress::Child,
            old::Progress::Loan(stage) => Progress::Loan(stage),
        })
    }
}

/// In format 1, `laps` was a snapshot scene with a part for each lap. Now it is one strand.
fn join_laps(strands: Vec<SavedStrand>, laps: &QuickSet<u64>) -> Result<Vec<SavedStrand>> {
    let (mut joined, mut awaiting, mut ended) =
        (Vec::new(), QuickMap::default(), QuickMap::default());
    for mut strand in strands {
        if let Some(whole) = strand.parent.and_then(|part| awaiting.remove(&part)) {
            (strand.parent, strand.state) = whole;
        }
        let whole = strand.parent.filter(|step| laps.contains(step) && strand.journal.is_none());
        match (whole, &strand.open[..]) {
            (Some(_), [SavedStep(part, _, _, Progress::Child)]) => {
                awaiting.insert(*part, (strand.parent, strand.state));
            }
            (Some(whole), [SavedStep(.., Progress::Settled(lap, turn))]) => {
                let state = |variant| lap.as_ref().ok()?.node().field(variant).map(Encoded::from);
                if let Some(state) = state("again") {
                    let (journal, begins) = (Some(Transcript::default()), Some(*turn));
                    joined.push(SavedStrand { journal, state, begins, open: Vec::new(), ..strand });
                } else {
                    let last = state("done").ok_or_else(|| Error::corrupt("a lap has no ending"));
                    let result = if lap.is_ok() { Ok(last?) } else { lap.clone() };
                    ended.insert(whole, Progress::Settled(result, *turn));
                }
            }
            _ => joined.push(strand),
        }
    }
    for SavedStep(serial, .., progress) in joined.iter_mut().flat_map(|strand| &mut strand.open) {
        if let Some(settled) = ended.remove(serial) {
            *progress = settled;
        }
    }
    Ok(joined)
}
