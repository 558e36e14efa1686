//! All the graphs of a story, and the variables that they share.

use foldhash::HashMap;
use stagecue_story::{Files, PlaceId, Report, Value};

use super::compile::compile;
use super::{Home, Place, Program};
use crate::catalog::Catalog;
use crate::check::loader::{self, Bound};
use crate::document::graph::Graph;
use crate::document::problem::Problem;
use crate::document::{BlockId, Scope, Variable};

/// A graph's position in its library.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct GraphId(pub usize);

#[derive(Debug, Default)]
pub(crate) struct Library {
    pub programs: Vec<Program>,
    /// The variables that outlive a run.
    pub kept: Vec<Slot>,
    /// The positions in `kept`, in the order of the names, as a save has them.
    pub kept_in_order: Vec<usize>,
    /// The variables of scope `run`.
    pub per_run: Vec<Slot>,
    /// For each name, the positions in `kept` of the variables that have it.
    pub kept_by_name: HashMap<String, Vec<usize>>,
    pub per_run_by_name: HashMap<String, usize>,
    /// For each graph, how many nodes those before it have.
    first_places: Vec<usize>,
    by_path: HashMap<String, GraphId>,
    shared_by_name: HashMap<String, usize>,
}

/// One variable, however many graphs declare it.
#[derive(Debug)]
pub(crate) struct Slot {
    pub name: String,
    pub first: Value,
    pub scope: Scope,
    /// The first graph to declare it.
    pub graph: GraphId,
    /// Whether no graph may change it. It is then not saved, so that an edit to it takes effect.
    pub constant: bool,
}

impl Library {
    /// Also returns the warnings.
    pub(crate) fn load(
        files: &Files,
        paths: &[String],
        catalog: &Catalog,
        bound: &[Bound],
    ) -> Result<(Self, Report), Report> {
        let (graphs, report) = loader::load(files, paths, catalog, bound);
        if report.has_errors() {
            return Err(report);
        }
        let ids = || (0..graphs.len()).map(GraphId);
        let by_path = ids().map(|id| (graphs[id.0].path.clone(), id)).collect();
        let mut library = Self { by_path, ..Self::default() };
        let compiled: Vec<_> = ids().map(|id| compile(&graphs, id, &library.by_path)).collect();
        let mut places = 0;
        for (index, (graph, compiled)) in graphs.into_iter().zip(compiled).enumerate() {
            library.first_places.push(places);
            places += graph.node_list().len();
            let heap = library.heap(&graph, GraphId(index), bound);
            library.programs.push(compiled.into_program(graph, heap));
        }
        library.kept_in_order = (0..library.kept.len()).collect();
        library.kept_in_order.sort_by_key(|&index| &library.kept[index].name);
        Ok((library, report))
    }

    fn heap(&mut self, graph: &Graph, id: GraphId, bound: &[Bound]) -> Vec<Place> {
        let place = |variable: &Variable| {
            let game = bound.iter().position(|it| it.name == variable.name).map(Home::Game);
            Place { home: game.unwrap_or_else(|| self.declare(variable, id)), ty: variable.ty() }
        };
        graph.script.variables.iter().map(place).collect()
    }

    fn declare(&mut self, variable: &Variable, graph: GraphId) -> Home {
        let Variable { name, scope, constant, first, .. } = variable.clone();
        let (slots, shared) = match scope {
            Scope::Run => (&mut self.per_run, Some(&mut self.per_run_by_name)),
            Scope::Graph => (&mut self.kept, None),
            Scope::Level | Scope::Global => (&mut self.kept, Some(&mut self.shared_by_name)),
        };
        let index = shared.map_or(slots.len(), |it| *it.entry(name.clone()).or_insert(slots.len()));
        if index == slots.len() {
            if scope != Scope::Run {
                self.kept_by_name.entry(name.clone()).or_default().push(index);
            }
            let first = first.unwrap_or(Value::Bool(false));
            slots.push(Slot { name, first, scope, graph, constant });
        }
        slots[index].constant &= constant;
        if scope == Scope::Run { Home::Run(index) } else { Home::Kept(index) }
    }

    pub(crate) fn find(&self, path: &str) -> Result<GraphId, Problem> {
        let tidied = || self.by_path.get(&Files::resolve("", path).ok()?);
        let known = self.by_path.keys().map(String::as_str);
        let found = self.by_path.get(path).or_else(tidied).copied();
        found.ok_or_else(|| Problem::unknown("the story", "graph", path, known))
    }

    /// A node's id in the story's outline.
    pub(crate) fn place(&self, graph: GraphId, node: BlockId) -> PlaceId {
        PlaceId::new(self.first_places[graph.0] + self[graph].graph.position(node))
    }

    pub(crate) fn node_at(&self, place: PlaceId) -> Option<(&Graph, BlockId)> {
        let index =
            self.first_places.partition_point(|first| *first <= place.index()).checked_sub(1)?;
        let graph = &self.programs[index].graph;
        Some((graph, *graph.node_list().get(place.index() - self.first_places[index])?))
    }

    /// The `level` or `global` variable of this name.
    pub(crate) fn shared(&self, name: &str) -> Option<usize> {
        self.shared_by_name.get(name).copied()
    }
}

impl std::ops::Index<GraphId> for Library {
    type Output = Program;

    fn index(&self, id: GraphId) -> &Program {
        &self.programs[id.0]
    }
}
