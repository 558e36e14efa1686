//! The breadth-first search over saves, and the random walks past its bound.

use std::collections::{BTreeSet, HashSet, VecDeque};
use std::panic::{AssertUnwindSafe, catch_unwind};

use serde::Serialize;
use stagecue::{ErrorKind, Outcome};
use stagecue_executor::TaskError;

use super::Search;
use super::draws::Combinations;
use super::report::{Ending, Finding, FindingKind, Gap, MOST_LISTED, Report};
use super::states::{StateId, States};
use crate::moves::Croupier;
use crate::plan::Plan;
use crate::random;
use crate::trace::{Item, Move, Trace};
use crate::transcript::Entry;
use crate::world::{Checkpoint, Halt, World};

/// Loading costs as much as the journal is long, so a loop that is not in `laps` is cut here.
const LONGEST_JOURNAL: usize = 1_000;

const TURNS_PER_SAMPLE: u64 = 100;

/// A fault, before it has been played again for its transcript.
type Trouble = (FindingKind, String);

/// A known state, and the items that have been played since.
type Way<'a> = (StateId, &'a [Item]);

pub(super) struct Searcher<G> {
    search: Search,
    world: World<G>,
    dice: Croupier,
    states: States,
    unexplored: VecDeque<(StateId, Checkpoint<G>)>,
    troubles: Vec<(Trouble, Trace)>,
    endings: Vec<Ending>,
    /// Hashes of the troubles and endings that are listed, so that each is there once.
    listed: HashSet<u64>,
    gaps: BTreeSet<Gap>,
    unseen_lines: BTreeSet<String>,
    unlisted: bool,
}

impl<G: Clone + Serialize + 'static> Searcher<G> {
    pub(super) fn search(plan: &Plan<G>, game: &G, search: Search) -> Report {
        let mut searcher = match Self::new(plan, game, search) {
            Ok(searcher) => searcher,
            Err(error) => return Report::of_failed_setup(&error),
        };
        plan.chart
            .iter()
            .for_each(|chart| chart.begin_search(searcher.search.ignore_unread_variables));
        searcher.explore_states();
        searcher.find_stuck();
        searcher.sample();

        let Self { search, states, troubles, endings, gaps, unseen_lines, unlisted, .. } = searcher;
        let played =
            troubles.into_iter().map(|(trouble, trace)| reenact(plan, game, trouble, trace));
        let mut findings: Vec<_> = played.collect();
        let nodes = plan.chart.as_ref().map(|chart| chart.end_search()).unwrap_or_default();
        // What a partial search did not reach may be reachable all the same.
        if gaps.is_empty() {
            let lines = search.lines.iter().filter(|line| unseen_lines.contains(*line));
            findings.extend(lines.map(|line| Finding::unreached_line(line)));
            findings.extend(nodes.into_iter().map(Finding::unreached_node));
        }
        Report { states: states.count(), gaps: Vec::from_iter(gaps), findings, endings, unlisted }
    }

    fn new(plan: &Plan<G>, game: &G, search: Search) -> stagecue::Result<Self> {
        let mut world = World::new(plan.clone(), game.clone())?;
        // No fingerprint has the backlog or the read lines, and copying them would be most of the work.
        let limits = world.director.limits_mut();
        (limits.backlog, limits.read_lines, limits.journal_steps) = (0, 0, LONGEST_JOURNAL);
        let start = (StateId::START, world.checkpoint()?);
        Ok(Self {
            unseen_lines: search.lines.iter().cloned().collect(),
            search,
            dice: Croupier::of(&mut world.director),
            world,
            states: States::new(),
            unexplored: VecDeque::from([start]),
            troubles: Vec::new(),
            endings: Vec::new(),
            listed: HashSet::new(),
            gaps: BTreeSet::new(),
            unlisted: false,
        })
    }

    fn explore_states(&mut self) {
        while self.states.count() <= self.search.max_states
            && let Some((id, checkpoint)) = self.unexplored.pop_front()
        {
            self.expand(id, &checkpoint);
            (self.search.progress)(self.states.count());
        }
        for (id, _) in &self.unexplored {
            self.states.allow_way_out(*id);
            self.gaps.insert(Gap::States(self.search.max_states));
        }
    }

    /// Takes every turn that there is from one state.
    fn expand(&mut self, id: StateId, checkpoint: &Checkpoint<G>) {
        let Some(moves) = self.return_to(id, checkpoint) else { return };
        let mut is_there = true;
        for &first in &moves {
            let mut combinations = Combinations::new(self.world.plan.seed);
            loop {
                if !std::mem::take(&mut is_there) {
                    match self.return_to(id, checkpoint) {
                        Some(again) if again == moves => {}
                        Some(_) => return self.unsaveable((id, &[]), "two loads of it differ"),
                        None => return,
                    }
                }
                self.dice.begin_turn(combinations.decider());
                let mut turn = Vec::new();
                if self.take_turn(id, first, &mut turn) {
                    self.remember((id, &turn));
                }
                if !combinations.advance(&self.dice.draws()) {
                    break;
                }
            }
            if combinations.sampled {
                self.leave_open(id, Gap::Draws);
            }
        }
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
        let unscripted = self.world.open.iter().find(|it| it.role.is_manual() && it.replies() == 0);
        if let Some(open) = unscripted {
            self.leave_open(id, Gap::Replies(open.role.cue));
        }
        Some(self.world.moves().into_iter().map(Some).collect())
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
        let fingerprinted = self.world.checkpoint().and_then(|it| {
            Ok((it.save.fingerprint(&(&it.game, it.calendar, it.outcome.is_some()))?, it))
        });
        let (fingerprint, checkpoint) = match fingerprinted {
            Ok(both) => both,
            Err(error) => return self.unsaveable(way, error.kind()),
        };
        let Some(id) = self.states.arrive(way, fingerprint, || place(&self.world)) else { return };
        if checkpoint.outcome.is_some() {
            self.states.allow_way_out(id);
        }
        self.unexplored.push_back((id, checkpoint));
    }

    fn find_stuck(&mut self) {
        for (id, place) in self.states.points_of_no_return() {
            self.list_stuck((id, &[]), place);
        }
    }

    fn sample(&mut self) {
        let starts = std::mem::take(&mut self.unexplored);
        for sample in (0..self.search.samples).take_while(|_| !starts.is_empty()) {
            let seed = (self.world.plan.seed, sample);
            let (id, checkpoint) = &starts[random::index(starts.len(), seed)];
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
                moves = self.world.moves().into_iter().map(Some).collect();
                // A walk can prove nothing of a loop, but a dead end is certain.
                let unscripted = self.world.open.iter().any(|open| open.role.is_manual());
                if moves.is_empty() && !unscripted && self.world.outcome.is_none() {
                    self.list_stuck((*id, &played), place(&self.world));
                }
            }
        }
    }

    fn position(&self) -> Option<usize> {
        self.world.plan.chart.as_ref()?.position()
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

    /// The first of each kind at each place has the shortest trace.
    fn list(&mut self, (id, played): Way<'_>, trouble: Trouble, place: impl std::hash::Hash) {
        let alike = self.troubles.iter().filter(|((kind, _), _)| *kind == trouble.0).count();
        if self.is_new((trouble.0, place), alike) {
            self.troubles.push((trouble, self.states.trace(id, played)));
        }
    }

    fn list_ending(&mut self, (id, played): Way<'_>, outcome: Outcome) {
        let position = self.position();
        let value = if let Outcome::Finished(value) = &outcome { Some(value) } else { None };
        if self.is_new((value, position), self.endings.len()) {
            let node = self.world.plan.chart.as_ref().and_then(|chart| chart.node(position?));
            self.endings.push(Ending { outcome, node, trace: self.states.trace(id, played) });
        }
    }

    fn is_new(&mut self, key: impl std::hash::Hash, listed_alike: usize) -> bool {
        let key = random::hash(key);
        if listed_alike >= MOST_LISTED {
            self.unlisted |= !self.listed.contains(&key);
            return false;
        }
        self.listed.insert(key)
    }
}

/// Where the story stands: a graph's node, or the lines of code that wait.
fn place<G: 'static>(world: &World<G>) -> u64 {
    if let Some(position) = world.plan.chart.as_ref().and_then(|chart| chart.position()) {
        return position as u64;
    }
    let waits = world.director.inspect().runs.into_iter().flat_map(|run| run.waits);
    random::hash(Vec::from_iter(waits.map(|wait| wait.source.unwrap_or(wait.what))))
}

/// Turns a halt, or a panic in a script, a system or an invariant, into a trouble.
fn contain(play: impl FnOnce() -> Result<(), Halt>) -> Result<(), Trouble> {
    match catch_unwind(AssertUnwindSafe(play)) {
        Ok(Ok(())) => Ok(()),
        Ok(Err(halt @ Halt::Broken { .. })) => Err((FindingKind::Invariant, halt.to_string())),
        Ok(Err(halt)) => Err((FindingKind::Error, halt.to_string())),
        Err(payload) => Err((FindingKind::Panic, TaskError::from_panic(&*payload).to_string())),
    }
}

/// Plays a trace from the start, for the transcript and the place of its finding.
fn reenact<G: Clone + 'static>(
    plan: &Plan<G>,
    game: &G,
    trouble: Trouble,
    trace: Trace,
) -> Finding {
    let mut finding = Finding::new(trouble.0, trouble.1, trace);
    let Ok(mut world) = World::new(plan.clone(), game.clone()) else { return finding };
    // It ends as it did in the search, which has already said how.
    let _ = catch_unwind(AssertUnwindSafe(|| world.follow(&finding.trace).is_ok()));
    finding.node = plan.chart.as_ref().and_then(|chart| chart.node(chart.position()?));
    match (&world.failure, &finding.node) {
        (Some(error), None) => finding.message = error.to_string(),
        (None, None) if matches!(finding.kind, FindingKind::Stuck | FindingKind::Unsaveable) => {
            finding.message += &format!("\n{}", world.director.inspect().to_string().trim_end());
        }
        _ => {}
    }
    finding.transcript = world.transcript;
    if finding.kind == FindingKind::Stuck {
        // A turn goes round such a loop many times before it ends.
        finding.transcript.cut_final_loop();
    }
    finding
}
