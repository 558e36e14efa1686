//! The commands that wait for the director.

use std::collections::VecDeque;

use bevy_ecs::world::World;

type Order = Box<dyn FnOnce(&mut World)>;

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Kind {
    /// It waits until every system has seen the cues that were told.
    Save,
    /// A play or a signal. It goes ahead of a save that has had to wait, as it may be the game's answer
    /// to an event or a cue that the save counts as dealt with.
    Stimulus,
    Other,
}

#[derive(Default)]
pub(crate) struct Orders(VecDeque<(Kind, Order)>);

impl Orders {
    pub(super) fn push(&mut self, kind: Kind, order: Order) {
        let passes = |(other, _): &&(Kind, Order)| kind == Kind::Stimulus && *other == Kind::Save;
        let place = self.0.len() - self.0.iter().rev().take_while(passes).count();
        self.0.insert(place, (kind, order));
    }

    pub(crate) fn next_kind(&self) -> Option<Kind> {
        self.0.front().map(|(kind, _)| *kind)
    }

    pub(super) fn pop(&mut self) -> Option<Order> {
        self.0.pop_front().map(|(_, order)| order)
    }
}
