//! Arcs between the same two nodes as one relation, so that a layer of the search takes all the topics
//! of a hub in one operation.

use std::collections::{BTreeMap, BTreeSet};

use stagecue_story::model::VarId;

use super::net::{Arc, Net, NodeId, Part};
use super::sets::{Set, Step};
use super::space::Space;

/// Two relations stay apart if together they would have more nodes than this.
const LARGEST: usize = 20_000;

pub(super) struct Bundle {
    pub from: NodeId,
    pub to: NodeId,
    part: Part,
    pairs: Set,
    changes: BTreeSet<VarId>,
}

impl Bundle {
    pub(super) fn of(space: &mut Space<'_>, &Arc { from, step, to, part }: &Arc) -> Step<Self> {
        let changes = space.map.moves[step].changes.keys().copied().collect();
        Ok(Self { from, to, part, pairs: space.relation(step)?.pairs, changes })
    }

    pub(super) fn each(space: &mut Space<'_>, net: &Net) -> Step<Vec<Self>> {
        net.arcs.iter().map(|arc| Self::of(space, arc)).collect()
    }

    pub(super) fn merged(space: &mut Space<'_>, net: &Net) -> Step<Vec<Self>> {
        let (mut alike, mut done) = (BTreeMap::<_, Vec<_>>::new(), Vec::new());
        for one in Self::each(space, net)? {
            alike.entry((one.from, one.to, one.part)).or_default().push(one);
        }
        for mut round in alike.into_values() {
            while round.len() > 1 {
                let mut rest = std::mem::take(&mut round).into_iter();
                while let Some(first) = rest.next() {
                    let Some(second) = rest.next() else {
                        round.push(first);
                        break;
                    };
                    match first.with(space, &second)? {
                        both if both.pairs.size() <= LARGEST => round.push(both),
                        _ => done.extend([first, second]),
                    }
                }
            }
            done.append(&mut round);
        }
        Ok(done)
    }

    fn with(&self, space: &Space<'_>, other: &Self) -> Step<Self> {
        let widened = |own: &Self, other: &Self| {
            space
                .sets
                .and(&own.pairs, &space.unchanged(other.changes.difference(&own.changes).copied()))
        };
        let pairs = space.sets.or(&widened(self, other)?, &widened(other, self)?)?;
        Ok(Self { pairs, changes: &self.changes | &other.changes, ..*self })
    }

    pub(super) fn after(&self, space: &Space<'_>, net: &Net, states: &Set) -> Step<Set> {
        let states = net.part(space, (self.from, self.part), states)?;
        space.after(&states, &self.pairs, net.nodes[self.to].stop, |it| self.changes.contains(&it))
    }

    pub(super) fn before(&self, space: &Space<'_>, net: &Net, states: &Set) -> Step<Set> {
        let states = space.before(states, &self.pairs, |it| self.changes.contains(&it))?;
        net.part(space, (self.from, self.part), &states)
    }
}
