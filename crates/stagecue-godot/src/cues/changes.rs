//! What an action has changed so far.
//!
//! GDScript's `await` cannot be saved, so a load calls the action again. A save leaves its changes
//! out, and then they happen once.

use std::collections::BTreeMap;

use godot::prelude::*;

use crate::engine::differences::{Difference, Place};

#[derive(Clone, Copy, Debug)]
pub(crate) enum Cause {
    Code,
    /// Only a moment of it is seen, which tells what it moves but not how far.
    Tween,
}

#[derive(Debug, Default)]
pub(crate) struct Changes {
    /// The game's data as the action found it.
    start: Option<Variant>,
    /// What each stretch of its code did to that data, oldest first.
    stretches: Vec<Vec<Difference>>,
    tweened: Vec<Place>,
    /// The frame in which its tween last finished a step, and the game's data just then.
    latest_step: Option<(u64, Variant)>,
    variables: BTreeMap<String, Vec<Difference>>,
    /// How far it has moved the calendar.
    pub calendar_millis: i64,
}

impl Changes {
    pub(crate) fn note(&mut self, cause: Cause, before: &Variant, after: &Variant) {
        self.start.get_or_insert_with(|| before.clone());
        let found = Difference::all_between(before, after);
        match cause {
            Cause::Code => self.note_stretch(found),
            Cause::Tween => {
                let places = found.into_iter().map(|it| it.place);
                let new = Vec::from_iter(places.filter(|it| !self.tweened.contains(it)));
                self.tweened.extend(new);
            }
        }
    }

    fn note_stretch(&mut self, found: Vec<Difference>) {
        // A loop that awaits each frame must not make the list grow.
        let repeated = self.stretches.last_mut().filter(|last| {
            last.len() == found.len()
                && found.iter().zip(&**last).all(|(it, old)| it.continues(old))
        });
        match repeated {
            Some(last) => last.iter_mut().zip(found).for_each(|(old, it)| old.after = it.after),
            None if found.is_empty() => {}
            None => self.stretches.push(found),
        }
    }

    /// A step that takes no time is a callback, and nothing else has run since the step before it.
    pub(crate) fn note_step(&mut self, frame: u64, game: Variant) {
        if let Some((_, before)) = self.latest_step.take().filter(|(then, _)| *then == frame) {
            self.note(Cause::Code, &before, &game);
        }
        self.latest_step = Some((frame, game));
    }

    pub(crate) fn note_variable(&mut self, name: String, before: Variant, after: Variant) {
        let new = Difference { place: Place::default(), before: Some(before), after: Some(after) };
        let earlier = self.variables.entry(name).or_default();
        match earlier.last_mut().filter(|last| new.continues(last)) {
            Some(last) => last.after = new.after,
            None => earlier.push(new),
        }
    }

    pub(crate) fn take_back(&self, game: &Variant) {
        self.stretches.iter().flatten().rev().for_each(|it| it.take_back(game));
        for place in &self.tweened {
            if let Some(first) = self.start.as_ref().and_then(|start| place.read(start)) {
                place.write(game, Some(first));
            }
        }
    }

    /// Puts into `values` what its variables would be without it. `present` reads one.
    pub(crate) fn take_back_variables(
        &self,
        values: &mut BTreeMap<String, Variant>,
        present: impl Fn(&str) -> Option<Variant>,
    ) {
        for (name, differences) in &self.variables {
            let now = values.remove(name).or_else(|| present(name));
            let earlier = differences.iter().rfold(now, |now, it| it.taken_from(now));
            values.extend(earlier.map(|value| (name.clone(), value)));
        }
    }
}
