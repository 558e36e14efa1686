//! The part of a load that comes after the swap.

use std::mem;

use super::Engine;
use super::jobs::{Job, Opening};
use crate::arena::{StepKey, StrandKey};

/// What a load leaves for its first tick, because it needs the game or a listener.
pub(super) enum Revival<G> {
    Resend(StepKey),
    StartForeign(StepKey),
    Open(Box<Opening<G>>),
    Resume(StrandKey),
}

impl<G: 'static> Engine<G> {
    /// Straight after a load, so that listeners can answer before the next tick, as they could
    /// have without it. A cue whose listener has yet to connect waits for that tick.
    pub(super) fn resend_to_those_present(&mut self) {
        for revival in self.take_revivals() {
            match revival {
                Revival::Resend(key) if self.absent_members(key).is_empty() => self.resend(key),
                later => self.revivals.push(later),
            }
        }
    }

    /// With cues in the order in which they were first sent.
    fn take_revivals(&mut self) -> Vec<Revival<G>> {
        let mut revivals = mem::take(&mut self.revivals);
        revivals.sort_by_key(|revival| match revival {
            Revival::Resend(key) => self.steps.get(*key).map(|step| step.serial),
            _ => None,
        });
        revivals
    }

    pub(super) fn revive(&mut self, game: &mut G) {
        while !self.revivals.is_empty() {
            for revival in self.take_revivals() {
                match revival {
                    Revival::Resend(key) => self.resend(key),
                    Revival::StartForeign(key) => self.start_foreign(key, game),
                    Revival::Open(opening) => self.jobs.push(Job::Open(*opening)),
                    Revival::Resume(key) => {
                        self.jobs.push(Job::DropDormant(key));
                        self.resume(key, game);
                    }
                }
                self.do_jobs(game);
            }
        }
    }

    pub(super) fn drop_dormant(&mut self, key: StrandKey) {
        let Some(strand) = self.strands.get_mut(key) else { return };
        strand.waking = false;
        let is_dormant =
            |key: &&StepKey| self.steps.get(**key).is_some_and(|step| step.port.is_none());
        self.jobs.extend(strand.open.iter().filter(is_dormant).copied().map(Job::Close));
    }
}
