//! A model as stops, and the moves between them.
//!
//! A move is all that happens from one decision or meeting of ways to the next, as conditions on the
//! state that it starts from and new values in terms of that state.

use std::collections::{BTreeMap, HashMap};
use std::ops::Range;

use stagecue_story::PlaceId;
use stagecue_story::model::{
    BlockId, Branch, Effect, Exit, Model, Nature, ObstacleId, TermId, Var, VarId,
};

/// A move ends after this many, so that no way through a long story is written out again and again.
const MOST_BLOCKS: usize = 256;
const MOST_CONDITIONS: usize = 32;
const MOST_MOVES: usize = 500_000;

/// A position in [`Map::stops`].
pub(super) type StopId = usize;
/// A position in [`Map::moves`].
pub(super) type MoveId = usize;

pub(super) const START: StopId = 0;
pub(super) const ENDED: StopId = 1;
pub(super) const FAILED: StopId = 2;
pub(super) const ARRIVED: StopId = 3;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Kind {
    /// The game picks a way in.
    Start,
    /// The game may pick one again.
    Ended,
    /// The run has failed, or has come to the place that was asked for.
    Final,
    /// The state decides.
    Junction,
    /// If it `lapses`, its last offer is to let the time run out.
    Ask {
        place: PlaceId,
        lapses: bool,
    },
    Draw,
    Blocked(ObstacleId),
}

pub(super) struct Stop {
    pub kind: Kind,
    /// For each branch, whether it can be taken.
    pub offers: Vec<TermId>,
    pub moves: Range<MoveId>,
}

#[derive(Clone, Copy)]
pub(super) struct Change {
    pub term: TermId,
    /// Where it is made.
    pub place: Option<PlaceId>,
}

#[derive(Clone, Default)]
pub(super) struct Move {
    pub from: StopId,
    pub to: StopId,
    /// Which of the offers it takes.
    pub branch: usize,
    /// Each is worked out only if those before it hold.
    pub conditions: Vec<TermId>,
    pub changes: BTreeMap<VarId, Change>,
    pub places: Vec<PlaceId>,
    /// Where it waits for something that can go only one way.
    pub waits: Vec<PlaceId>,
    /// At most how many steps the interpreter takes for it.
    pub steps: u64,
}

pub(super) struct Map {
    pub stops: Vec<Stop>,
    pub moves: Vec<Move>,
    /// The index of the place that was touched last, or -1.
    pub latest: VarId,
    /// What the run ended with, or NaN.
    pub result: VarId,
}

/// A move that is being followed.
#[derive(Clone)]
struct Path {
    so_far: Move,
    block: BlockId,
    /// Whether only the block's exit is left.
    is_at_exit: bool,
    blocks: usize,
    /// Whether other ways lead here too.
    is_shared: bool,
}

struct Mapper<'a> {
    model: &'a mut Model,
    map: Map,
    goals: &'a [PlaceId],
    /// The stop at each block's exit, and the reverse.
    stop_at: HashMap<BlockId, StopId>,
    blocks: Vec<Option<BlockId>>,
    ways_in: Vec<u32>,
    paths: Vec<Path>,
}

fn onward(exit: &Exit) -> Vec<BlockId> {
    let branching = |branches: &[Branch]| Vec::from_iter(branches.iter().map(|it| it.to));
    match exit {
        Exit::Go(to) => vec![*to],
        Exit::If(_, yes, no) => vec![*yes, *no],
        Exit::Ask { place: _, branches, timeout } => {
            [branching(branches), Vec::from_iter(*timeout)].concat()
        }
        Exit::Draw(branches) => branching(branches),
        Exit::End(_) | Exit::Fail | Exit::Blocked(_) => Vec::new(),
    }
}

impl Map {
    /// The story is played up to `plays` times, and ends at any of `goals`, which are in order. It gives
    /// nothing if there are too many moves.
    pub(super) fn of(model: &mut Model, plays: u32, goals: &[PlaceId]) -> Option<Self> {
        let mut variable = |label: &str, first| {
            model.variables.push(Var { label: label.to_owned(), first });
            VarId(model.variables.len() - 1)
        };
        let latest = variable("the story's last place", (-1).into());
        let result = variable("the story's result", f64::NAN.into());
        let plays_left = variable("the count of plays", plays.saturating_sub(1).into());
        let mut ways_in = vec![0; model.blocks.len()];
        let targets = model.blocks.iter().flat_map(|block| onward(&block.exit));
        targets.chain(model.starts.iter().copied()).for_each(|to| ways_in[to.0] += 1);

        let map = Self { stops: Vec::new(), moves: Vec::new(), latest, result };
        let (stop_at, blocks, paths) = Default::default();
        let mut mapper = Mapper { model, map, goals, stop_at, blocks, ways_in, paths };
        for kind in [Kind::Start, Kind::Ended, Kind::Final, Kind::Final] {
            mapper.add_stop(kind, None);
        }
        let mut stop = 0;
        while stop < mapper.map.stops.len() {
            let first = mapper.map.moves.len();
            match stop {
                START => mapper.set_out_to_start(stop, None),
                ENDED if plays > 1 => mapper.set_out_to_start(stop, Some(plays_left)),
                _ => mapper.set_out(stop),
            }
            mapper.paths.reverse();
            while let Some(path) = mapper.paths.pop() {
                mapper.follow(path);
                (mapper.map.moves.len() <= MOST_MOVES).then_some(())?;
            }
            mapper.map.stops[stop].moves = first..mapper.map.moves.len();
            stop += 1;
        }
        Some(mapper.map)
    }
}

impl Mapper<'_> {
    fn add_stop(&mut self, kind: Kind, block: Option<BlockId>) -> StopId {
        self.map.stops.push(Stop { kind, offers: Vec::new(), moves: 0..0 });
        self.blocks.push(block);
        self.stop_at.extend(block.map(|block| (block, self.blocks.len() - 1)));
        self.blocks.len() - 1
    }

    fn note_latest(&mut self, of: &mut Move, place: Option<PlaceId>) {
        let term = self.model.terms.constant(place.map_or(-1, |it| it.index() as i64));
        of.changes.insert(self.map.latest, Change { term, place });
    }

    fn offer(&mut self, from: StopId, Branch { when, to }: Branch, mut so_far: Move) {
        let offers = &mut self.map.stops[from].offers;
        (so_far.from, so_far.branch, so_far.conditions) = (from, offers.len(), vec![when]);
        offers.push(when);
        if self.model.terms.truth(when) != Some(false) {
            self.paths.push(Path {
                so_far,
                block: to,
                is_at_exit: false,
                blocks: 0,
                is_shared: false,
            });
        }
    }

    fn set_out_to_start(&mut self, from: StopId, plays_left: Option<VarId>) {
        let (mut so_far, terms) = (Move::default(), &mut self.model.terms);
        let mut when = terms.constant(true);
        if let Some(variable) = plays_left {
            let any = terms
                .function("plays left", Nature::Total, |it| Some((it[0].get::<i64>()? > 0).into()));
            let less = terms.function("a play less", Nature::Total, |it| {
                Some((it[0].get::<i64>()? - 1).max(0).into())
            });
            let left = [terms.variable(variable)];
            when = terms.apply(any, &left);
            so_far.changes.insert(variable, Change { term: terms.apply(less, &left), place: None });
        }
        self.note_latest(&mut so_far, None);
        for to in self.model.starts.clone() {
            self.offer(from, Branch { when, to }, so_far.clone());
        }
    }

    fn set_out(&mut self, from: StopId) {
        let (Some(block), mut so_far) = (self.blocks[from], Move { from, ..Move::default() })
        else {
            return;
        };
        match self.model.blocks[block.0].exit.clone() {
            Exit::Ask { place, mut branches, timeout } => {
                self.note_latest(&mut so_far, Some(place));
                branches
                    .extend(timeout.map(|to| Branch { when: self.model.terms.constant(true), to }));
                branches.into_iter().for_each(|branch| self.offer(from, branch, so_far.clone()));
            }
            Exit::Draw(branches) => {
                branches.into_iter().for_each(|branch| self.offer(from, branch, so_far.clone()));
            }
            Exit::Go(_) | Exit::If(..) => {
                self.paths.push(Path {
                    so_far,
                    block,
                    is_at_exit: true,
                    blocks: 0,
                    is_shared: false,
                });
            }
            Exit::End(_) | Exit::Fail | Exit::Blocked(_) => {}
        }
    }

    /// The term in terms of the state that the move starts from.
    fn now(&mut self, of: &Move, term: TermId) -> TermId {
        self.model.terms.substitute(term, |variable| Some(of.changes.get(&variable)?.term))
    }

    fn finish(&mut self, of: Move, to: StopId) {
        self.map.moves.push(Move { to, ..of });
    }

    /// Gives the rest of the move, unless it always fails.
    fn fail_if(&mut self, mut of: Move, fails: TermId) -> Option<Move> {
        match self.model.terms.truth(fails) {
            Some(false) => {}
            Some(true) => {
                self.finish(of, FAILED);
                return None;
            }
            None => {
                let conditions = [&of.conditions[..], &[fails]].concat();
                self.finish(Move { conditions, ..of.clone() }, FAILED);
                of.conditions.push(self.model.terms.not(fails));
            }
        }
        Some(of)
    }

    /// Gives the rest of the move, unless the effect ends it.
    fn take_effect(&mut self, mut of: Move, effect: Effect) -> Option<Move> {
        match effect {
            Effect::Touch(place) if self.goals.binary_search(&place).is_ok() => {
                self.finish(of, ARRIVED);
                return None;
            }
            Effect::Touch(place) => {
                of.places.push(place);
                self.note_latest(&mut of, Some(place));
            }
            Effect::ComeBy(place) => self.note_latest(&mut of, Some(place)),
            Effect::Spend(steps) => of.steps += steps,
            Effect::Wait(place) => of.waits.push(place),
            Effect::FailIf(term) => {
                let fails = self.now(&of, term);
                return self.fail_if(of, fails);
            }
            Effect::Set(variable, written) => {
                let term = self.now(&of, written);
                if self.model.terms.may_fail(written) {
                    let fails = self.model.terms.fails(term);
                    of = self.fail_if(of, fails)?;
                }
                let place = of.places.last().copied();
                of.changes.insert(variable, Change { term, place });
            }
        }
        Some(of)
    }

    fn stop(&mut self, path: Path, kind: Kind) {
        let known = self.stop_at.get(&path.block).copied();
        let stop = known.unwrap_or_else(|| self.add_stop(kind, Some(path.block)));
        self.finish(path.so_far, stop);
    }

    /// Takes a path through one block.
    fn follow(&mut self, mut path: Path) {
        if !path.is_at_exit {
            (path.blocks, path.is_shared) =
                (path.blocks + 1, path.is_shared || self.ways_in[path.block.0] > 1);
            for index in 0..self.model.blocks[path.block.0].effects.len() {
                let effect = self.model.blocks[path.block.0].effects[index];
                let Some(rest) = self.take_effect(path.so_far, effect) else { return };
                path.so_far = rest;
            }
        }
        let is_long = path.blocks > MOST_BLOCKS;
        let is_known = !path.is_at_exit && self.stop_at.contains_key(&path.block);
        let to = |block, path: Path| Path { block, is_at_exit: false, ..path };
        match self.model.blocks[path.block.0].exit {
            Exit::Go(_) if is_long || is_known => self.stop(path, Kind::Junction),
            Exit::Go(block) => self.paths.push(to(block, path)),
            Exit::If(condition, yes, no) => {
                let condition = self.now(&path.so_far, condition);
                let is_crowded = path.is_shared || path.so_far.conditions.len() >= MOST_CONDITIONS;
                match self.model.terms.truth(condition) {
                    _ if is_long => self.stop(path, Kind::Junction),
                    Some(holds) => self.paths.push(to(if holds { yes } else { no }, path)),
                    None if is_known || is_crowded => self.stop(path, Kind::Junction),
                    None => {
                        let mut other = path.clone();
                        other.so_far.conditions.push(self.model.terms.not(condition));
                        path.so_far.conditions.push(condition);
                        self.paths.extend([to(no, other), to(yes, path)]);
                    }
                }
            }
            Exit::Ask { place, branches: _, timeout } => {
                self.stop(path, Kind::Ask { place, lapses: timeout.is_some() });
            }
            Exit::Draw(_) => self.stop(path, Kind::Draw),
            Exit::Blocked(obstacle) => self.stop(path, Kind::Blocked(obstacle)),
            Exit::Fail => self.finish(path.so_far, FAILED),
            Exit::End(value) => {
                let value = value.unwrap_or_else(|| self.model.terms.constant(f64::NAN));
                let ended = self.take_effect(path.so_far, Effect::Set(self.map.result, value));
                ended.into_iter().for_each(|it| self.finish(it, ENDED));
            }
        }
    }
}
