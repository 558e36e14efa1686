//! The line or choice that waits for the player.

use std::time::Duration;

use stagecue::reveal::Typewriter;
use stagecue::{Choice, Line, Request};
use stagecue_host::Language;

use super::keys::Command;
use crate::play::shown::MASH_GUARD;

pub(super) const PER_LETTER: Duration = Duration::from_millis(20);

/// Each holds its request, and the cue as it reads in the language on show.
pub(super) enum Open {
    Line { request: Request<Line>, line: Line, typewriter: Typewriter },
    Choice { request: Request<Choice>, choice: Choice, marked: usize, guard: Duration },
}

impl Open {
    pub(super) fn line(request: Request<Line>, language: &Language) -> Self {
        let line = language.line(&request).into_owned();
        let mut typewriter = Typewriter::new(&line.text, PER_LETTER);
        // It was on screen before the load, and its events have had their turn.
        if request.is_restored() {
            typewriter.hurry();
            while typewriter.next_event().is_some() {}
        }
        Self::Line { request, line, typewriter }
    }

    pub(super) fn choice(request: Request<Choice>, language: &Language) -> Self {
        let choice = language.choice(&request).into_owned();
        Self::Choice { request, choice, marked: 0, guard: MASH_GUARD }
    }

    pub(super) fn translate(&mut self, language: &Language) {
        match self {
            Self::Line { request, line, typewriter } => {
                *line = language.line(request).into_owned();
                typewriter.reword(&line.text);
            }
            Self::Choice { request, choice, .. } => *choice = language.choice(request).into_owned(),
        }
    }

    pub(super) fn is_withdrawn(&self) -> bool {
        match self {
            Self::Line { request, .. } => request.is_withdrawn(),
            Self::Choice { request, .. } => request.is_withdrawn(),
        }
    }

    pub(super) fn is_typing(&self) -> bool {
        matches!(self, Self::Line { typewriter, .. } if !typewriter.is_done())
    }

    pub(super) fn tick(&mut self, dt: Duration) {
        match self {
            Self::Line { typewriter, .. } => typewriter.tick(dt),
            Self::Choice { guard, .. } => *guard = guard.saturating_sub(dt),
        }
    }

    /// Gives itself back unless the key has answered it.
    pub(super) fn obey(mut self, command: Command) -> Option<Self> {
        match (&mut self, command) {
            (Self::Line { typewriter, .. }, Command::Confirm) if !typewriter.is_done() => {
                typewriter.hurry();
            }
            (Self::Line { .. }, Command::Confirm) => return self.answer(0),
            (Self::Choice { choice, marked, guard, .. }, Command::Move(by)) => {
                let count = choice.pickable().count() as isize;
                *marked = (*marked as isize + by).checked_rem_euclid(count).unwrap_or(0) as usize;
                *guard = Duration::ZERO;
            }
            // The guard lasts for as long as the mashing does.
            (Self::Choice { guard, .. }, Command::Confirm) if !guard.is_zero() => {
                *guard = MASH_GUARD
            }
            (&mut Self::Choice { marked, .. }, Command::Confirm) => return self.answer(marked),
            (Self::Choice { guard, .. }, Command::Pick(index)) if guard.is_zero() => {
                return self.answer(index);
            }
            _ => {}
        }
        Some(self)
    }

    fn answer(self, index: usize) -> Option<Self> {
        match self {
            Self::Line { request, .. } => {
                request.respond(());
                None
            }
            Self::Choice { request, choice, marked, guard } => {
                let request = match choice.pickable().nth(index) {
                    Some(option) => request.pick(&option.key).err()?.0,
                    None => request,
                };
                Some(Self::Choice { request, choice, marked, guard })
            }
        }
    }
}
