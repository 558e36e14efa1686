//! The breadth-first search over saves.

use std::collections::{BTreeSet, VecDeque};

use serde::Serialize;
use stagecue::{Choice, Outcome};
use stagecue_story::PlaceId;

use super::budget::Budget;
use super::chart::Chart;
use super::draws::Combinations;
use super::listing::Listing;
use super::progress::{Phase, Progress};
use super::report::{Finding, FindingKind, Gap, Report};
use super::states::{Fingerprint, Loss, Standing, StateId, States};
use super::trouble::{Trouble, contain, of_failure, reenact, stuck};
use super::visits::{Visit, Visits};
use super::{Search, way};
use crate::harness::games::GameCopier;
use crate::harness::plan::Plan;
use crate::harness::transcript::Entry;
use crate::world::moves::Croupier;
use crate::world::pace::Timing;
use crate::world::trace::{Item, Move, Trace};
use crate::world::{Checkpoint, Searching, World, random};

/// Loading costs as much as the journal is long, so a loop that is not in `laps` is cut here.
const LONGEST_JOURNAL: usize = 1_000;

/// How often a search is made again, as it finds more of the story's timing.
const PASSES: usize = 4;

/// Scouting stops after this many new states in a row, or it would run deep into an endless story.
const NEW_IN_A_ROW: usize = 16;

/// A known state, and the items that have been played since.
type Way<'a> = (StateId, &'a [Item]);

pub(super) struct Searcher<'s, G, K: GameCopier<G>> {
    games: &'s K,
    pub(super) search: &'s mut Search,
    pub(super) world: World<G>,
    chart: Option<&'s Chart>,
    pub(super) dice: Croupier,
    pub(super) budget: Budget,
    states: States,
    pub(super) visits: Visits<K::Copy>,
    pub(super) unexplored: VecDeque<(StateId, Fingerprint)>,
    /// The states at which the player may answer now or later.
    timed: Vec<StateId>,
    listing: Listing,
    gaps: BTreeSet<Gap>,
    unseen_lines: BTreeSet<String>,
    goals: &'s [PlaceId],
    way: Option<Trace>,
}

/// With `goals`, it stops at the first way to one of them.
pub(super) fn search<G: 'static, K: GameCopier<G, Copy: Serialize>>(
    plan: &Plan<G>,
    games: &K,
    search: &mut Search,
    goals: &[PlaceId],
) -> (Report, way::Way) {
    let chart = plan.story.as_ref().map(|it| Chart::new(it, !search.ignore_unread_variables));
    let (mut timing, mut passes) = (Timing::default(), 0);
    loop {
        let pace = timing.pace();
        let (mut searcher, start) =
            match Searcher::new(plan, games, search, chart.as_ref(), goals, timing) {
                Ok(both) => both,
                Err(error) => {
                    let way = way::Way { gaps: vec![Gap::Setup], ..Default::default() };
                    return (Report::of_failed_setup(&error), way);
                }
            };
        let has_stopped = searcher.explore_states(&start);
        (timing, passes) = (searcher.searching().timing.clone(), passes + 1);
        let is_settled = timing.pace() == pace;
        if is_settled || has_stopped || passes == PASSES {
            searcher.gaps.extend(
                (!is_settled || pace.is_some_and(|it| it.is_coarse)).then_some(Gap::Timing),
            );
            return searcher.finish();
        }
    }
}

impl<'s, G: 'static, K: GameCopier<G, Copy: Serialize>> Searcher<'s, G, K> {
    fn new(
        plan: &Plan<G>,
        games: &'s K,
        search: &'s mut Search,
        chart: Option<&'s Chart>,
        goals: &'s [PlaceId],
        timing: Timing,
    ) -> stagecue::Result<(Self, Visit<K::Copy>)> {
        let mut world = World::new(plan.clone(), games.new_game())?;
        world.searching = Some(Searching { pace: timing.pace(), timing, ..Searching::default() });
        // No fingerprint has the backlog or the read lines, and copying them would be most of the work.
        let limits = world.director.limits_mut();
        (limits.backlog, limits.read_lines, limits.journal_steps) = (0, 0, LONGEST_JOURNAL);
        let start = Visit {
            checkpoint: world.checkpoint(games)?,
            place: 0,
            standing: Standing::Other,
            bytes: 0,
            moves: starts(&world),
            unscripted: None,
            leads: vec![],
        };
        let searcher = Self {
            unseen_lines: search.lines.iter().cloned().collect(),
            budget: Budget::new(search),
            games,
            search,
            chart,
            dice: Croupier::of(&mut world.director),
            world,
            states: States::new(),
            visits: Visits::new(),
            unexplored: VecDeque::new(),
            timed: Vec::new(),
            listing: Listing::default(),
            gaps: BTreeSet::new(),
            goals,
            way: None,
        };
        Ok((searcher, start))
    }

    fn finish(mut self) -> (Report, way::Way) {
        // A way out may lie at a moment that was not tried.
        if self.gaps.contains(&Gap::Timing) {
            self.timed.iter().for_each(|&id| self.states.allow_way_out(id));
        }
        for Loss { from, turn, place, could_end } in self.states.points_of_no_return() {
            self.list_stuck((from, &turn), place, could_end);
        }
        let is_shortest = self.way.is_some();
        self.sample();
        let (picked, covered) = (std::mem::take(&mut self.searching().picked), self.progress());
        let Self { games, search, world, chart, listing, gaps, unseen_lines, goals, way, .. } =
            self;
        let gaps = Vec::from_iter(gaps);
        if !goals.is_empty() {
            let gaps = if way.is_some() { Vec::new() } else { gaps };
            return (Report::default(), way::Way { trace: way, is_shortest, gaps, obstacle: None });
        }
        let Listing { troubles, endings, unlisted, .. } = listing;
        let played = troubles
            .into_iter()
            .map(|(trouble, way)| reenact(&world.plan, games.new_game(), chart, trouble, way));
        let mut findings: Vec<_> = played.collect();
        // What a partial search did not reach may be reachable all the same.
        if gaps.is_empty() {
            let lines = search.lines.iter().filter(|line| unseen_lines.contains(*line));
            findings.extend(lines.map(|line| Finding::unreached_line(line)));
            findings.extend(chart.into_iter().flat_map(|chart| chart.warnings(&picked)));
        }
        let report = Report { covered, gaps, findings, endings, unlisted, ..Report::default() };
        (report, way::Way::default())
    }

    fn searching(&mut self) -> &mut Searching {
        self.world.searching.get_or_insert_default()
    }

    fn bound(&self) -> Option<Gap> {
        let most = self.search.max_states;
        self.budget
            .exceeded(self.visits.bytes())
            .or((self.states.count() > most).then_some(Gap::States(most)))
    }

    /// Tells whether it stopped at a bound.
    fn explore_states(&mut self, start: &Visit<K::Copy>) -> bool {
        self.expand(StateId::START, start);
        while self.bound().is_none()
            && let Some((id, fingerprint)) = self.unexplored.pop_front()
            && let Some(visit) = self.visits.take(fingerprint)
        {
            self.expand(id, &visit);
            self.show_progress();
        }
        self.unexplored.iter().for_each(|(id, _)| self.states.allow_way_out(*id));
        let bound = self.bound().filter(|_| !self.unexplored.is_empty());
        self.gaps.extend(bound);
        bound.is_some() || self.way.is_some()
    }

    fn progress(&self) -> Progress {
        let (places_reached, places) = self.chart.map(Chart::coverage).unwrap_or_default();
        let states = self.states.count() as f64;
        Progress { phase: Phase::Playing, states, places_reached, places }
    }

    pub(super) fn show_progress(&mut self) {
        let scouted = self.visits.ever().min(self.search.max_states);
        let states = self.states.count().max(scouted) as f64;
        let progress = Progress { states, ..self.progress() };
        if (self.search.progress)(progress).is_break() {
            self.budget.stop();
        }
    }

    /// Takes every turn that there is from one state.
    fn expand(&mut self, id: StateId, visit: &Visit<K::Copy>) {
        if let Some(gap) = visit.unscripted {
            self.leave_open(id, gap);
        }
        for (index, &first) in visit.moves.iter().enumerate() {
            if let Some(gap) = self.budget.exceeded(self.visits.bytes()) {
                return self.leave_open(id, gap);
            }
            if let (Some(first), Some(&Some(lead))) = (first, visit.leads.get(index)) {
                self.arrive((id, &[Item::Move(first)]), lead);
            } else if self.try_every_draw(id, visit, first).is_none() {
                return;
            }
        }
    }

    /// Gives `None` if the state cannot be loaded.
    fn try_every_draw(
        &mut self,
        id: StateId,
        visit: &Visit<K::Copy>,
        first: Option<Move>,
    ) -> Option<()> {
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
    pub(super) fn return_to(
        &mut self,
        id: StateId,
        checkpoint: &Checkpoint<K::Copy>,
    ) -> Option<Vec<Option<Move>>> {
        let restored =
            self.world.restore(self.games, checkpoint).map_err(|error| error.to_string());
        if id == StateId::START && restored.is_ok() {
            return Some(starts(&self.world));
        }
        let settled = restored.and_then(|()| contain(|| self.world.settle()).map_err(|it| it.1));
        if let Err(why) = settled {
            self.unsaveable((id, &[]), why);
            return None;
        }
        Some(self.moves())
    }

    pub(super) fn moves(&mut self) -> Vec<Option<Move>> {
        let again = (0..self.world.ways_in()).filter(|_| self.may_play_again()).map(Move::Again);
        let again: Vec<_> = again.collect();
        self.world.moves().into_iter().chain(again).map(Some).collect()
    }

    fn may_play_again(&self) -> bool {
        self.world.plays < self.search.plays && self.world.ways_in() > 0 && self.world.is_over()
    }

    /// Plays one turn, and also gives the gap if it was only one of many that it might have been.
    fn play_turn(&mut self, first: Option<Move>) -> (Result<(), Trouble>, Option<Gap>) {
        let readings = self.chart.map(Chart::calendar_readings);
        self.budget.spend();
        (self.searching().has_run_ended, self.searching().unsampled_signal) = (false, None);
        let taken = contain(|| self.world.take_turn(first, &self.dice));
        self.cross_off_lines();
        let sampled = std::mem::take(&mut self.searching().has_sampled).then_some(Gap::Results);
        let sampled = sampled.or(self.searching().unsampled_signal.take().map(Gap::Signals));
        (taken, sampled.or((readings != self.chart.map(Chart::calendar_readings)).then_some(Gap::Calendar)))
    }

    /// Adds the turn's items to `played`, and tells whether the story goes on.
    pub(super) fn take_turn(
        &mut self,
        from: StateId,
        first: Option<Move>,
        played: &mut Vec<Item>,
    ) -> bool {
        let had_ended = self.world.outcome.is_some() && !matches!(first, Some(Move::Again(_)));
        let (taken, gap) = self.play_turn(first);
        gap.into_iter().for_each(|gap| self.leave_open(from, gap));
        played.extend(first.map(Item::Move));
        played.extend(self.dice.draws().iter().map(|draw| Item::Draw(draw.outcome)));
        if self.way.is_none() && self.chart.is_some_and(|chart| chart.has_reached_any(self.goals)) {
            self.way = Some(self.states.trace(from, played));
            self.budget.stop();
        }

        if let Some(trouble) = self.world.failure.as_ref().map(of_failure).or(taken.err()) {
            self.states.note_end(from);
            // A node fails in one way, whatever values the message shows.
            let place = self.position().ok_or(trouble.1.clone());
            self.list((from, played), trouble, place);
            return false;
        }
        if let Some(outcome) = self.world.outcome.clone() {
            // After the run under test, any run that ends shows that the story is not going round.
            if self.searching().has_run_ended {
                self.states.note_end(from);
            }
            if !had_ended {
                self.list_ending((from, played), outcome);
            }
            return !self.world.is_over() || self.may_play_again();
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
        let checkpoint = self.world.checkpoint(self.games)?;
        let Checkpoint { save, game, calendar, outcome, plays, .. } = &checkpoint;
        let here = Fingerprint(save.fingerprint(&(game, calendar, outcome.is_some(), plays))?);
        if self.visits.get(here).is_none() && !self.states.has(here) {
            let (place, moves) = (self.place(), self.moves());
            let unscripted =
                self.world.open.iter().find(|it| it.role.is_manual() && it.replies() == 0);
            let unscripted = unscripted.map(|open| Gap::Replies(open.role.cue));
            let unscripted =
                unscripted.or(self.searching().unsampled_signal.take().map(Gap::Signals));
            let standing = match &self.world.open[..] {
                open if open.iter().any(|it| it.request.of::<Choice>().is_some()) => {
                    Standing::Asked
                }
                [] if outcome.is_some() => Standing::Idle,
                _ => Standing::Other,
            };
            let bytes = self.budget.weigh(save, moves.len());
            self.visits.add(
                here,
                Visit { checkpoint, place, standing, bytes, moves, unscripted, leads: vec![] },
            );
        } else {
            self.visits.note_repeat();
        }
        Ok(here)
    }

    fn arrive(&mut self, way: Way<'_>, at: Fingerprint) {
        let visit = self.visits.get(at);
        let facts = visit.map_or((0, Standing::Other), |visit| (visit.place, visit.standing));
        let Some(id) = self.states.arrive(way, at, facts) else { return };
        if visit.is_some_and(|visit| matches!(visit.moves[..], [Some(Move::Again(_)), ..])) {
            self.states.allow_way_out(id);
        }
        if visit
            .is_some_and(|visit| visit.moves.len() > 1 && visit.moves.contains(&Some(Move::Wait)))
        {
            self.timed.push(id);
        }
        self.unexplored.push_back((id, at));
    }

    /// Plays on from where the world stands, for as long as there is a plain turn to try.
    fn scout(&mut self, mut here: Fingerprint) {
        let mut new_in_a_row = 0;
        // A scout would come to a goal by a way that is not written down.
        while self.goals.is_empty()
            && new_in_a_row < NEW_IN_A_ROW
            && self.visits.ever() < self.search.max_states
            && self.budget.exceeded(2 * self.visits.bytes()).is_none()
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
        let (taken, gap) = self.play_turn(Some(first));
        let World { outcome, failure, has_long_journal, .. } = &self.world;
        let is_eventful =
            outcome.is_some() || failure.is_some() || *has_long_journal || gap.is_some();
        (taken.is_ok() && !is_eventful && !self.dice.has_drawn()).then(|| self.visit().ok())?
    }

    fn position(&self) -> Option<PlaceId> {
        self.chart?.position()
    }

    /// Where the story stands: one of its places, or the lines of code that wait.
    pub(super) fn place(&self) -> u64 {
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

    pub(super) fn list_stuck(&mut self, way: Way<'_>, place: u64, could_end: bool) {
        let trace = || (self.states.trace(way.0, way.1), could_end);
        self.listing.add_trouble(stuck(), place, trace);
    }

    fn list(&mut self, (id, played): Way<'_>, trouble: Trouble, place: impl std::hash::Hash) {
        self.listing.add_trouble(trouble, place, || (self.states.trace(id, played), false));
    }

    fn list_ending(&mut self, (id, played): Way<'_>, outcome: Outcome) {
        let (position, chart) = (self.position(), self.chart);
        self.listing.add_ending(outcome, position, || {
            (chart.and_then(|chart| chart.node(position?)), self.states.trace(id, played))
        });
    }
}

/// The first turns. That of the start under test has no move.
fn starts<G: 'static>(world: &World<G>) -> Vec<Option<Move>> {
    [None].into_iter().chain((1..world.ways_in()).map(|way| Some(Move::Enter(way)))).collect()
}
