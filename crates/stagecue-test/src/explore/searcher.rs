//! The breadth-first search over saves, and the random walks past its bound.

use std::collections::{BTreeSet, VecDeque};

use serde::Serialize;
use stagecue::{ErrorKind, Outcome};
use stagecue_story::PlaceId;

use super::Search;
use super::chart::Chart;
use super::draws::Combinations;
use super::listing::Listing;
use super::report::{Finding, FindingKind, Gap, Report};
use super::states::{Fingerprint, StateId, States};
use super::trouble::{Trouble, contain, reenact};
use super::visits::{Visit, Visits};
use crate::harness::plan::Plan;
use crate::harness::transcript::Entry;
use crate::world::moves::Croupier;
use crate::world::trace::{Item, Move};
use crate::world::{Checkpoint, Recording, World, random};

/// Loading costs as much as the journal is long, so a loop that is not in `laps` is cut here.
const LONGEST_JOURNAL: usize = 1_000;

const TURNS_PER_SAMPLE: u64 = 100;

/// Scouting stops after this many new states in a row, or it would run deep into an endless story.
const NEW_IN_A_ROW: usize = 16;

/// A known state, and the items that have been played since.
type Way<'a> = (StateId, &'a [Item]);

pub(super) struct Searcher<G> {
    search: Search,
    world: World<G>,
    chart: Option<Chart>,
    dice: Croupier,
    states: States,
    visits: Visits<G>,
    unexplored: VecDeque<(StateId, Fingerprint)>,
    listing: Listing,
    gaps: BTreeSet<Gap>,
    unseen_lines: BTreeSet<String>,
}

impl<G: Clone + Serialize + 'static> Searcher<G> {
    pub(super) fn search(plan: &Plan<G>, game: &G, search: Search) -> Report {
        let (mut searcher, start) = match Self::new(plan, game, search) {
            Ok(both) => both,
            Err(error) => return Report::of_failed_setup(&error),
        };

        searcher.explore_states(&start);
        searcher.find_stuck();
        searcher.sample();

        let Self { search, chart, states, listing, gaps, unseen_lines, .. } = searcher;
        let Listing { troubles, endings, unlisted, .. } = listing;
        let played = troubles
            .into_iter()
            .map(|(trouble, trace)| reenact(plan, game, chart.as_ref(), trouble, trace));
        let mut findings: Vec<_> = played.collect();
        let nodes = chart.as_ref().map(Chart::unreached).unwrap_or_default();
        // What a partial search did not reach may be reachable all the same.
        if gaps.is_empty() {
            let lines = search.lines.iter().filter(|line| unseen_lines.contains(*line));
            findings.extend(lines.map(|line| Finding::unreached_line(line)));
            findings.extend(nodes.into_iter().map(Finding::unreached_node));
        }
        Report { states: states.count(), gaps: Vec::from_iter(gaps), findings, endings, unlisted }
    }

    fn new(plan: &Plan<G>, game: &G, search: Search) -> stagecue::Result<(Self, Visit<G>)> {
        let mut world = World::new(plan.clone(), game.clone())?;
        world.recording = Recording::WithoutChoices;
        // No fingerprint has the backlog or the read lines, and copying them would be most of the work.
        let limits = world.director.limits_mut();
        (limits.backlog, limits.read_lines, limits.journal_steps) = (0, 0, LONGEST_JOURNAL);
        let checkpoint = world.checkpoint()?;
        let start =
            Visit { checkpoint, place: 0, moves: vec![None], unscripted: None, leads: vec![] };
        let searcher = Self {
            chart: plan.story.as_ref().map(|it| Chart::new(it, !search.ignore_unread_variables)),
            unseen_lines: search.lines.iter().cloned().collect(),
            search,
            dice: Croupier::of(&mut world.director),
            world,
            states: States::new(),
            visits: Visits::new(),
            unexplored: VecDeque::new(),
            listing: Listing::default(),
            gaps: BTreeSet::new(),
        };
        Ok((searcher, start))
    }

    fn explore_states(&mut self, start: &Visit<G>) {
        self.expand(StateId::START, start);
        while self.states.count() <= self.search.max_states
            && let Some((id, fingerprint)) = self.unexplored.pop_front()
            && let Some(visit) = self.visits.take(fingerprint)
        {
            self.expand(id, &visit);
            self.show_progress();
        }
        for (id, _) in &self.unexplored {
            self.states.allow_way_out(*id);
            self.gaps.insert(Gap::States(self.search.max_states));
        }
    }

    fn show_progress(&mut self) {
        let scouted = self.visits.ever().min(self.search.max_states);
        (self.search.progress)(self.states.count().max(scouted));
    }

    /// Takes every turn that there is from one state.
    fn expand(&mut self, id: StateId, visit: &Visit<G>) {
        if let Some(cue) = visit.unscripted {
            self.leave_open(id, Gap::Replies(cue));
        }
        for (index, &first) in visit.moves.iter().enumerate() {
            if let (Some(first), Some(&Some(lead))) = (first, visit.leads.get(index)) {
                self.arrive((id, &[Item::Move(first)]), lead);
            } else if self.try_every_draw(id, visit, first).is_none() {
                return;
            }
        }
    }

    /// Gives `None` if the state cannot be loaded.
    fn try_every_draw(&mut self, id: StateId, visit: &Visit<G>, first: Option<Move>) -> Option<()> {
        let mut combinations = Combinations::new(self.world.plan.seed);
        loop {
            if self.return_to(id, &visit.checkpoint)? != visit.moves {
                self.unsaveable((id, &[]), "it goes on differently once it is loaded");
                return None;
            }
            self.dice.begin_turn(combinations.decider());
            let mut turn = Vec::new();
            let goes_on = self.take_turn(id, first, &mut turn);
            let draws = self.dice.draws();
            if goes_on {
                self.remember((id, &turn));
            }
            if !combinations.advance(&draws) {
                break;
            }
        }
        if combinations.sampled {
            self.leave_open(id, Gap::Draws);
        }
        Some(())
    }

    /// Loads a state, and gives the first move of each turn from there.
    fn return_to(&mut self, id: StateId, checkpoint: &Checkpoint<G>) -> Option<Vec<Option<Move>>> {
        let restored = self.world.restore(checkpoint).map_err(|error| error.to_string());
        if id == StateId::START && restored.is_ok() {
            return Some(vec![None]);
        }
        let settled = restored.and_then(|()| contain(|| self.world.settle()).map_err(|it| it.1));
        if let Err(why) = settled {
            self.unsaveable((id, &[]), why);
            return None;
        }
        Some(self.moves())
    }

    fn moves(&mut self) -> Vec<Option<Move>> {
        self.world.moves().into_iter().map(Some).collect()
    }

    /// Adds the turn's items to `played`, and tells whether the story goes on.
    fn take_turn(&mut self, from: StateId, first: Option<Move>, played: &mut Vec<Item>) -> bool {
        let had_ended = self.world.outcome.is_some();
        let taken = contain(|| self.world.take_turn(first, &self.dice));
        played.extend(first.map(Item::Move));
        played.extend(self.dice.draws().iter().map(|draw| Item::Draw(draw.outcome)));
        self.cross_off_lines();

        let failure = self.world.failure.as_ref().map(|error| match error.kind() {
            ErrorKind::Panicked { .. } => (FindingKind::Panic, error.kind().to_string()),
            kind => (FindingKind::Error, kind.to_string()),
        });
        if let Some(trouble) = failure.or(taken.err()) {
            self.states.allow_way_out(from);
            // A node fails in one way, whatever values the message shows.
            let place = self.position().ok_or(trouble.1.clone());
            self.list((from, played), trouble, place);
            return false;
        }
        if let Some(outcome) = self.world.outcome.clone() {
            self.states.allow_way_out(from);
            if !had_ended {
                self.list_ending((from, played), outcome);
            }
            return !self.world.director.runs().is_empty();
        }
        true
    }

    fn remember(&mut self, way: Way<'_>) {
        if self.world.has_long_journal {
            return self.leave_open(way.0, Gap::LongJournal);
        }
        match self.visit() {
            Ok(here) => {
                self.arrive(way, here);
                self.scout(here);
            }
            Err(error) => self.unsaveable(way, error.kind()),
        }
    }

    /// Saves the world as it stands, and keeps that if it is a new state.
    fn visit(&mut self) -> stagecue::Result<Fingerprint> {
        let checkpoint = self.world.checkpoint()?;
        let Checkpoint { save, game, calendar, outcome, .. } = &checkpoint;
        let here = Fingerprint(save.fingerprint(&(game, calendar, outcome.is_some()))?);
        if self.visits.get(here).is_none() && !self.states.has(here) {
            let (place, moves) = (self.place(), self.moves());
            let unscripted =
                self.world.open.iter().find(|it| it.role.is_manual() && it.replies() == 0);
            let unscripted = unscripted.map(|open| open.role.cue);
            self.visits.add(here, Visit { checkpoint, place, moves, unscripted, leads: vec![] });
        } else {
            self.visits.note_repeat();
        }
        Ok(here)
    }

    fn arrive(&mut self, way: Way<'_>, at: Fingerprint) {
        let place = || self.visits.get(at).map_or(0, |visit| visit.place);
        let Some(id) = self.states.arrive(way, at, place) else { return };
        if self.visits.get(at).is_some_and(|visit| visit.checkpoint.outcome.is_some()) {
            self.states.allow_way_out(id);
        }
        self.unexplored.push_back((id, at));
    }

    /// Plays on from where the world stands, for as long as there is a plain turn to try.
    fn scout(&mut self, mut here: Fingerprint) {
        let mut new_in_a_row = 0;
        while new_in_a_row < NEW_IN_A_ROW
            && self.visits.ever() < self.search.max_states
            && self.visits.is_scouting_worthwhile(self.states.count())
            && let Some(first) = self.visits.untried(here)
        {
            let before = self.visits.ever();
            let lead = self.take_plain_turn(first);
            self.visits.note_lead(here, lead);
            let Some(lead) = lead else { return };
            new_in_a_row = if self.visits.ever() > before { new_in_a_row + 1 } else { 0 };
            here = lead;
            self.show_progress();
        }
    }

    /// Gives where it leads, unless it draws, ends or goes wrong. The search plays those itself.
    fn take_plain_turn(&mut self, first: Move) -> Option<Fingerprint> {
        self.world.moves().contains(&first).then_some(())?;
        self.dice.begin_turn(|_, draw| draw.outcome);
        let taken = contain(|| self.world.take_turn(Some(first), &self.dice));
        self.cross_off_lines();
        let World { outcome, failure, has_long_journal, .. } = &self.world;
        let is_eventful = outcome.is_some() || failure.is_some() || *has_long_journal;
        (taken.is_ok() && !is_eventful && !self.dice.has_drawn()).then(|| self.visit().ok())?
    }

    fn find_stuck(&mut self) {
        for (id, place) in self.states.points_of_no_return() {
            self.list_stuck((id, &[]), place);
        }
    }

    fn sample(&mut self) {
        let starts =
            self.unexplored.drain(..).filter_map(|(id, at)| Some((id, self.visits.take(at)?)));
        let starts: Vec<_> = starts.collect();
        for sample in (0..self.search.samples).take_while(|_| !starts.is_empty()) {
            let seed = (self.world.plan.seed, sample);
            let (id, Visit { checkpoint, .. }) = &starts[random::index(starts.len(), seed)];
            let Some(mut moves) = self.return_to(*id, checkpoint) else { continue };
            let mut played = Vec::new();
            for turn in 0..TURNS_PER_SAMPLE {
                if moves.is_empty() {
                    break;
                }
                let first = moves[random::index(moves.len(), (seed, turn))];
                self.dice.begin_turn(move |at, draw| random::up_to(draw.last, (seed, turn, at)));
                if !self.take_turn(*id, first, &mut played) {
                    break;
                }
                moves = self.moves();
                // A walk can prove nothing of a loop, but a dead end is certain.
                let unscripted = self.world.open.iter().any(|open| open.role.is_manual());
                if moves.is_empty() && !unscripted && self.world.outcome.is_none() {
                    self.list_stuck((*id, &played), self.place());
                }
            }
        }
    }

    fn position(&self) -> Option<PlaceId> {
        self.chart.as_ref()?.position()
    }

    /// Where the story stands: one of its places, or the lines of code that wait.
    fn place(&self) -> u64 {
        if let Some(position) = self.position() {
            return position.index() as u64;
        }
        let waits = self.world.director.inspect().runs.into_iter().flat_map(|run| run.waits);
        random::hash(Vec::from_iter(waits.map(|wait| wait.source.unwrap_or(wait.what))))
    }

    fn cross_off_lines(&mut self) {
        for entry in self.world.transcript.entries() {
            if let Entry::Line(line) = entry {
                line.id.iter().chain([&line.text]).for_each(|it| drop(self.unseen_lines.take(it)));
            }
        }
        self.world.transcript.clear();
    }

    /// Something from `id` was not tried, so it may have a way out.
    fn leave_open(&mut self, id: StateId, gap: Gap) {
        self.states.allow_way_out(id);
        self.gaps.insert(gap);
    }

    fn unsaveable(&mut self, way: Way<'_>, why: impl std::fmt::Display) {
        self.leave_open(way.0, Gap::Unsaveable);
        self.list(way, (FindingKind::Unsaveable, why.to_string()), why.to_string());
    }

    fn list_stuck(&mut self, way: Way<'_>, place: u64) {
        let message = "from here the run can neither end nor fail".to_owned();
        self.list(way, (FindingKind::Stuck, message), place);
    }

    fn list(&mut self, (id, played): Way<'_>, trouble: Trouble, place: impl std::hash::Hash) {
        self.listing.add_trouble(trouble, place, || self.states.trace(id, played));
    }

    fn list_ending(&mut self, (id, played): Way<'_>, outcome: Outcome) {
        let (position, chart) = (self.position(), &self.chart);
        self.listing.add_ending(outcome, position, || {
            (chart.as_ref().and_then(|chart| chart.node(position?)), self.states.trace(id, played))
        });
    }
}
