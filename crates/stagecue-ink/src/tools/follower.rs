//! Telling a probe where a run goes.

use std::collections::VecDeque;

use stagecue::RunId;
use stagecue_story::{Breakpoint, PlaceId, Probe, Purpose};

use super::Chart;
use crate::export::Pc;
use crate::machine::{Horizons, Watcher};

/// It lasts for one stride.
pub(crate) struct Follower<'a> {
    chart: &'a Chart,
    probe: Probe,
    run: RunId,
    latest: Option<PlaceId>,
    /// The places come to since the machine last confirmed them.
    unconfirmed: Vec<PlaceId>,
    /// How many of those the latest arrival added.
    newest: usize,
    breakpoints: &'a mut VecDeque<Breakpoint>,
    /// Whether the run has just stopped for the places at its next instruction.
    has_stopped: bool,
}

impl<'a> Follower<'a> {
    pub(crate) fn new(
        chart: &'a Chart,
        probe: Probe,
        run: RunId,
        breakpoints: &'a mut VecDeque<Breakpoint>,
        has_stopped: bool,
    ) -> Self {
        let (latest, unconfirmed, newest) = Default::default();
        Self { chart, probe, run, latest, unconfirmed, newest, breakpoints, has_stopped }
    }

    pub(crate) fn horizons(&self) -> Option<&'a Horizons> {
        matches!(self.probe.purpose(), Purpose::Search { .. }).then_some(&self.chart.horizons)
    }
}

impl Watcher for Follower<'_> {
    fn arrive(&mut self, pc: Pc) {
        let (place, known) = (self.chart.place_at(pc), self.unconfirmed.len());
        let entered = self.chart.ancestry(place).take_while(|(_, spot)| spot.start == pc);
        self.unconfirmed.extend(entered.map(|(place, _)| place));
        self.unconfirmed[known..].reverse();
        if !std::mem::take(&mut self.has_stopped) {
            let entered = self.unconfirmed[known..].iter();
            self.breakpoints.extend(entered.filter_map(|place| self.probe.breakpoint(*place)));
        }
        if self.latest.replace(place) != Some(place) && self.unconfirmed.len() == known {
            self.unconfirmed.push(place);
        }
        self.newest = self.unconfirmed.len() - known;
    }

    fn confirm(&mut self) -> bool {
        let pauses = !self.breakpoints.is_empty();
        // A run that stops has not yet entered.
        self.unconfirmed.truncate(self.unconfirmed.len() - if pauses { self.newest } else { 0 });
        self.unconfirmed.drain(..).for_each(|place| self.probe.touch(self.run, place));
        pauses
    }

    fn retract(&mut self) {
        (self.latest, self.newest) = (None, 0);
        self.unconfirmed.clear();
        self.breakpoints.clear();
    }
}
