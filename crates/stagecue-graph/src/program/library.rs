//! All the graphs of a story, and the variables that they share.

use std::cell::OnceCell;

use foldhash::HashMap;
use stagecue_story::{Files, NamedBy, PlaceId, Report, Value};

use super::compile::compile;
use super::manifest::{self, stem};
use super::names::OwnNames;
use super::{Home, Place, Program};
use crate::catalog::Catalog;
use crate::check::loader::{self, Bound};
use crate::document::graph::Graph;
use crate::document::identity::Fingerprint;
use crate::document::problem::Problem;
use crate::document::renames::Named;
use crate::document::{BlockId, Scope, Variable};
use crate::run::variables::only;

/// A graph's position in its library.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct GraphId(pub usize);

#[derive(Debug, Default)]
pub(crate) struct Library {
    pub programs: Vec<Program>,
    /// How many of the first were named by the game.
    pub roots: usize,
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
    by_former_path: HashMap<String, GraphId>,
    shared_by_name: HashMap<String, usize>,
    files: Option<Files>,
    manifest: OnceCell<String>,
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
        let mut library = Self { by_path, files: Some(files.clone()), ..Self::default() };
        library.roots = paths
            .iter()
            .filter_map(|path| library.find(path).ok())
            .map(|id| id.0 + 1)
            .max()
            .unwrap_or(0);
        for id in ids() {
            let former = graphs[id.0].script.renames.of(Named::File).iter();
            library
                .by_former_path
                .extend(former.filter_map(|it| Some((Files::resolve("", &it.text).ok()?, id))));
        }
        let compiled: Vec<_> = {
            let own_names = OwnNames::new(&graphs);
            ids().map(|id| compile(&graphs, &own_names, id, &library.by_path)).collect()
        };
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

    pub(crate) fn ids(&self) -> impl Iterator<Item = GraphId> + use<> {
        (0..self.programs.len()).map(GraphId)
    }

    pub(crate) fn manifest(&self) -> &str {
        self.manifest.get_or_init(|| manifest::write(self))
    }

    /// Whether there is such a file, in the story or not.
    pub(crate) fn has_file(&self, path: &str) -> bool {
        self.files.as_ref().is_some_and(|files| files.reader().read(path, NamedBy::Story).is_ok())
    }

    pub(crate) fn find_exactly(&self, path: &str) -> Option<GraphId> {
        self.by_path.get(path).copied()
    }

    /// The only graph with this content, or among several the only one with the file name of `path`.
    pub(crate) fn find_by_content(&self, content: Fingerprint, path: &str) -> Option<GraphId> {
        let alike = || self.ids().filter(|&id| self[id].graph.content_print() == content);
        only(alike())
            .or_else(|| only(alike().filter(|&id| stem(&self[id].graph.path) == stem(path))))
    }

    /// The graph that has, or had, this path.
    pub(crate) fn find(&self, path: &str) -> Result<GraphId, Problem> {
        let tidied = || {
            let path = Files::resolve("", path).ok()?;
            self.by_path.get(&path).or(self.by_former_path.get(&path))
        };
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
