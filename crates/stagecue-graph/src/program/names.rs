//! Telling the speakers that a story puts into a variable from a name that a player typed.

use std::cell::{OnceCell, RefCell};
use std::collections::BTreeSet;
use std::sync::Arc;

use foldhash::HashMap;

use super::GraphId;
use crate::check::assignments::{Assignments, Holder};
use crate::document::Cell;
use crate::document::graph::Graph;

type Names = Arc<[Arc<str>]>;

/// Most stories have no such speaker, and pay nothing.
pub(super) struct OwnNames<'a> {
    graphs: &'a [Graph],
    assignments: OnceCell<Assignments<'a>>,
    known: RefCell<HashMap<Holder<'a>, Names>>,
    none: Names,
}

impl<'a> OwnNames<'a> {
    pub(super) fn new(graphs: &'a [Graph]) -> Self {
        let (assignments, known, none) = Default::default();
        Self { graphs, assignments, known, none }
    }

    /// Sorted.
    pub(super) fn of(&self, id: GraphId, graph: &Graph, speaker: &Cell) -> Names {
        let assignments = || self.assignments.get_or_init(|| Assignments::of(self.graphs));
        let Some(holder) =
            graph.variable_in(speaker).and_then(|name| assignments().holder(id.0, name))
        else {
            return self.none.clone();
        };
        let names = || {
            let literals = assignments().held_by(holder).literals;
            let names = BTreeSet::from_iter(literals.iter().filter_map(|it| it.value.as_str()));
            names.into_iter().filter(|name| !name.is_empty()).map(Arc::from).collect()
        };
        self.known.borrow_mut().entry(holder).or_insert_with(names).clone()
    }
}
