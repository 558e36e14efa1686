//! What the search for traces goes through: the stops, and the turns in which a player is lost.
//!
//! A soft-lock is reported where the turn that leads into it ends, as in the other search. So after a
//! fatal pick or draw, copies of the stops count that turn's forced moves until it is over.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use stagecue_story::PlaceId;

use super::map::{Kind, MoveId, START, StopId};
use super::reach::Reach;
use super::sets::{Set, Step};
use super::space::Space;
use crate::world::moves::FORCED_MOVES;

/// A position in [`Net::nodes`]. The first are the stops themselves.
pub(super) type NodeId = usize;

pub(super) struct Node {
    pub stop: StopId,
    /// The only states that come into it.
    pub within: Set,
}

/// Which of a node's states take an arc.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Part {
    All,
    /// Those with one offer.
    Forced,
    Unforced,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Arc {
    pub from: NodeId,
    pub step: MoveId,
    pub to: NodeId,
    pub part: Part,
}

/// Some states, at some nodes.
pub(super) type Target = Vec<(NodeId, Set)>;

pub(super) struct Net {
    pub nodes: Vec<Node>,
    pub arcs: BTreeSet<Arc>,
    /// For each stop, its states with one offer.
    forced: Vec<Set>,
}

/// How far the turn has come in which the player was lost.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Turn {
    /// After this many forced moves.
    Forced(usize),
    /// It ends at the next wait.
    Drawn,
    Over(PlaceId),
}

impl Turn {
    fn at_wait(self, place: PlaceId) -> Self {
        match self {
            Self::Forced(made) if made < FORCED_MOVES => Self::Forced(made + 1),
            Self::Forced(_) | Self::Drawn => Self::Over(place),
            Self::Over(_) => self,
        }
    }
}

/// The copies so far, and the states that have come into each.
#[derive(Default)]
struct Copies {
    ids: HashMap<(StopId, Turn), NodeId>,
    states: BTreeMap<NodeId, (Turn, Set)>,
    grown: BTreeSet<NodeId>,
}

impl Net {
    pub(super) fn new(space: &mut Space<'_>, reach: &Reach) -> Step<Self> {
        let (map, sets) = (space.map, space.sets);
        let forced = map.stops.iter().enumerate().map(|(id, stop)| match stop.kind {
            Kind::Ask { .. } | Kind::Draw => reach.forced(space, id),
            _ => Ok(sets.nothing()),
        });
        let arc = |step: MoveId| Arc {
            from: map.moves[step].from,
            step,
            to: map.moves[step].to,
            part: Part::All,
        };
        Ok(Self {
            forced: forced.collect::<Step<_>>()?,
            nodes: (0..map.stops.len())
                .map(|stop| Node { stop, within: sets.everything() })
                .collect(),
            arcs: reach.taken().map(arc).collect(),
        })
    }

    pub(super) fn part(
        &self,
        space: &Space<'_>,
        (node, part): (NodeId, Part),
        states: &Set,
    ) -> Step<Set> {
        let forced = &self.forced[self.nodes[node].stop];
        match part {
            Part::All => Ok(states.clone()),
            Part::Forced => space.sets.and(states, forced),
            Part::Unforced => space.sets.without(states, forced),
        }
    }

    /// The states that go on with no decision of the player's, and the others.
    pub(super) fn split(&self, space: &Space<'_>, node: NodeId, states: &Set) -> Step<[Set; 2]> {
        Ok(match space.map.stops[self.nodes[node].stop].kind {
            Kind::Ask { .. } => [
                self.part(space, (node, Part::Forced), states)?,
                self.part(space, (node, Part::Unforced), states)?,
            ],
            Kind::Ended => [space.sets.nothing(), states.clone()],
            _ => [states.clone(), space.sets.nothing()],
        })
    }

    /// Adds the turns in which a player is lost, and gives the places at which they end.
    pub(super) fn add_losses(
        &mut self,
        space: &mut Space<'_>,
        reach: &Reach,
        can_end: &[Set],
    ) -> Step<BTreeMap<PlaceId, Target>> {
        let (map, sets, mut copies) = (space.map, space.sets, Copies::default());
        let lost =
            reach.states.iter().zip(can_end).map(|(all, can_end)| sets.without(all, can_end));
        let lost = lost.collect::<Step<Vec<_>>>()?;
        for stop in (START + 1..map.stops.len()).filter(|stop| !lost[*stop].is_empty()) {
            self.nodes[stop].within = can_end[stop].clone();
        }
        for id in reach.taken().filter(|id| !lost[map.moves[*id].to].is_empty()) {
            let from = map.moves[id].from;
            let (turn, states) = match map.stops[from].kind {
                Kind::Start => (Turn::Forced(0), &reach.states[from]),
                Kind::Ask { .. } | Kind::Ended => (Turn::Forced(0), &can_end[from]),
                Kind::Draw => (Turn::Drawn, &can_end[from]),
                Kind::Junction | Kind::Final | Kind::Blocked(_) => continue,
            };
            self.add_arc(space, (&mut copies, &lost), (from, id, Part::All), (turn, states))?;
        }
        while let Some(node) = copies.grown.pop_first() {
            let ((turn, states), stop) =
                (copies.states[&node].clone(), &map.stops[self.nodes[node].stop]);
            let parts = match (turn, stop.kind) {
                (Turn::Over(_), _) => vec![],
                (_, Kind::Ask { place, .. }) => vec![(Part::Forced, turn.at_wait(place))],
                (_, Kind::Draw) => vec![(Part::Forced, turn), (Part::Unforced, Turn::Drawn)],
                _ => vec![(Part::All, turn)],
            };
            for (part, turn) in parts {
                let states = self.part(space, (node, part), &states)?;
                for id in stop.moves.clone().filter(|id| reach.is_taken[*id]) {
                    self.add_arc(space, (&mut copies, &lost), (node, id, part), (turn, &states))?;
                }
            }
        }
        let mut targets = BTreeMap::<_, Target>::new();
        for (node, (turn, states)) in copies.states {
            let (place, states) = match (turn, map.stops[self.nodes[node].stop].kind) {
                (Turn::Over(place), _) => (place, states),
                (_, Kind::Ask { place, .. }) => {
                    (place, self.part(space, (node, Part::Unforced), &states)?)
                }
                _ => continue,
            };
            if !states.is_empty() {
                targets.entry(place).or_default().push((node, states));
            }
        }
        Ok(targets)
    }

    /// Adds an arc to a copy, if the move leaves any of `states` lost.
    fn add_arc(
        &mut self,
        space: &mut Space<'_>,
        (copies, lost): (&mut Copies, &[Set]),
        (from, id, part): (NodeId, MoveId, Part),
        (turn, states): (Turn, &Set),
    ) -> Step {
        let (step, sets) = (&space.map.moves[id], space.sets);
        let after = sets.and(&space.after_move(id, states)?, &lost[step.to])?;
        if after.is_empty() {
            return Ok(());
        }
        let mut turn = step.waits.iter().fold(turn, |turn, place| turn.at_wait(*place));
        if let Kind::Ask { place, .. } = space.map.stops[step.to].kind
            && let over @ Turn::Over(_) = turn.at_wait(place)
        {
            turn = over;
        }
        let to = *copies.ids.entry((step.to, turn)).or_insert_with(|| {
            self.nodes.push(Node { stop: step.to, within: lost[step.to].clone() });
            self.nodes.len() - 1
        });
        self.arcs.insert(Arc { from, step: id, to, part });
        let (_, known) = copies.states.entry(to).or_insert((turn, sets.nothing()));
        let all = sets.or(known, &after)?;
        if !all.is_laid_out_like(known) {
            *known = all;
            copies.grown.insert(to);
        }
        Ok(())
    }
}
