//! Lines that a save knows by their wording, and that a patch has since given an id.

use std::any::Any;
use std::cell::OnceCell;
use std::collections::HashSet;

use crate::cue::erased::AnyTicket;
use crate::cue::ticket::Ticket;
use crate::dialogue::line::Line;
use crate::journal::identity::{Identity, StepName};
use crate::journal::transcript::{Entry, Transcript};

/// The labels of one journal, which are gathered only if a line needs them.
pub(super) struct Naming<'a> {
    journal: Option<&'a Transcript>,
    labels: OnceCell<HashSet<&'a str>>,
}

impl<'a> Naming<'a> {
    pub(super) fn new(journal: Option<&'a Transcript>) -> Self {
        Self { journal, labels: OnceCell::new() }
    }

    /// Whether `cue` is the line that was `saved`, now with an id. A line gives the scene nothing,
    /// so the same patch may reword it; but with the words of another saved line, it has moved.
    pub(super) fn is_same_line(&self, name: &StepName, cue: &dyn AnyTicket, saved: &str) -> bool {
        let Some(Ticket::<Line> { cue: line, .. }) = (cue as &dyn Any).downcast_ref() else {
            return false;
        };
        let wording = Line { id: None, ..line.unfilled().into_owned() };
        let unnamed = StepName::new(name.kind, Identity::content(&wording));
        name.names(saved) && (unnamed.matches(saved) || !self.labels().contains(&*unnamed.label()))
    }

    fn labels(&self) -> &HashSet<&'a str> {
        let entries = self.journal.into_iter().flat_map(|journal| journal.entries_from(0));
        self.labels.get_or_init(|| entries.filter_map(Entry::label).collect())
    }
}
