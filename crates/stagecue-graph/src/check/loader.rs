//! Reads a set of graphs with all that they call, and checks them against each other.

use std::collections::HashMap;

use stagecue_story::wording::{nearest, quoted};
use stagecue_story::{Code, Fault, Faults, FileError, Files, NamedBy, Reader, Report, Span, Type};

use crate::catalog::{Catalog, Kind};
use crate::check::{Callee, check_call, warn_unreachable};
use crate::document::graph::Graph;
use crate::document::limits::Room;
use crate::document::{BlockId, Scope, Variable};
use crate::format::reading;

/// A variable whose value the game holds.
pub(crate) struct Bound {
    pub name: String,
    pub ty: Type,
}

/// Checks the graphs at `paths`, and every graph that they call. It finds all faults in one pass.
///
/// ```
/// use stagecue_graph::{Catalog, Files, check};
///
/// let graph = r#"{ "vars": { "gold": 3 }, "nodes": [{ "type": "say", "text": "{glod}" }] }"#;
/// let report = check(&Files::embedded([("inn.json", graph)]), &["inn.json"], &Catalog::new());
/// assert_eq!(report.diagnostics()[0].message(), "unknown variable `glod`");
/// assert_eq!(report.diagnostics()[0].suggestion(), Some("did you mean `gold`?"));
/// ```
pub fn check(files: &Files, paths: &[impl AsRef<str>], catalog: &Catalog) -> Report {
    load(files, paths, catalog, &[]).1
}

/// The graphs may be played only if the report has no errors.
pub(crate) fn load(
    files: &Files,
    paths: &[impl AsRef<str>],
    catalog: &Catalog,
    bound: &[Bound],
) -> (Vec<Graph>, Report) {
    let mut loader = Loader {
        reader: files.reader(),
        room: Room::WHOLE,
        catalog,
        graphs: Vec::new(),
        faults: Vec::new(),
        by_path: HashMap::new(),
        report: Report::default(),
    };
    for path in paths {
        let path = path.as_ref();
        let opened = Files::resolve("", path).and_then(|path| loader.open(path, NamedBy::Host));
        if let Err(error) = opened {
            loader.report.append(error.into_report(files, path));
        }
    }
    let entries = loader.follow_calls();
    let Loader { graphs, mut faults, mut report, .. } = loader;
    check_sharing(&graphs, bound, &mut faults);
    super::renames::check_paths(&graphs, &mut faults);
    super::doubts::check(&graphs, bound, &mut faults);
    // A file that could not be read may be the one that declares it.
    if !report.has_errors() {
        check_bindings(&graphs, bound, &mut faults);
    }
    for ((graph, mut faults), entries) in graphs.iter().zip(faults).zip(entries) {
        warn_unreachable(graph, entries, &mut faults);
        report.add(&graph.source, faults);
    }
    (graphs, report)
}

struct Loader<'a> {
    reader: Reader<'a>,
    room: Room,
    catalog: &'a Catalog,
    graphs: Vec<Graph>,
    faults: Vec<Faults>,
    /// Each file that exists, and its graph unless it could not be read as one.
    by_path: HashMap<String, Option<usize>>,
    report: Report,
}

impl Loader<'_> {
    /// Fails only if there are no bytes to be had. A file's own faults are reported with that file.
    fn open(&mut self, path: String, named_by: NamedBy) -> Result<Option<usize>, FileError> {
        if let Some(&known) = self.by_path.get(&path) {
            return Ok(known);
        }
        let mut faults = Faults::default();
        let read = match self.reader.read(&path, named_by) {
            Ok(source) => reading::read(source, self.catalog, &mut faults, &mut self.room),
            Err(FileError::NotText(report)) => Err(report),
            Err(error) => return Err(error),
        };
        let index = match read {
            Ok(graph) => {
                self.graphs.push(graph);
                self.faults.push(faults);
                Some(self.graphs.len() - 1)
            }
            Err(report) => {
                self.report.append(report);
                None
            }
        };
        self.by_path.insert(path, index);
        Ok(index)
    }

    /// Opens and checks every callee. Returns, for each graph, the nodes that calls start at.
    fn follow_calls(&mut self) -> Vec<Vec<BlockId>> {
        let mut entries = Vec::new();
        let mut caller = 0;
        while let Some(graph) = self.graphs.get(caller) {
            let calls = graph
                .script
                .iter()
                .filter(|(_, it)| matches!(it.kind(), Kind::Call | Kind::Schedule));
            for call in calls.map(|(id, _)| id).collect::<Vec<_>>() {
                match self.callee(caller, call) {
                    Ok(Some(callee)) => {
                        let (from, to) = (&self.graphs[caller], &self.graphs[callee]);
                        let entry =
                            check_call(from, &from.script[call], to, &mut self.faults[caller]);
                        entries.extend(entry.map(|entry| (callee, entry)));
                    }
                    Ok(None) => {}
                    Err(fault) => self.faults[caller].add(fault),
                }
            }
            caller += 1;
        }
        let mut by_graph = vec![Vec::new(); self.graphs.len()];
        entries.into_iter().for_each(|(graph, entry)| by_graph[graph].push(entry));
        by_graph
    }

    fn callee(&mut self, caller: usize, call: BlockId) -> Result<Option<usize>, Fault> {
        let graph = &self.graphs[caller];
        let Callee::Graph(path, span) = Callee::of(graph, &graph.script[call])? else {
            return Ok(None);
        };
        self.open(path, NamedBy::Story).map_err(|error| {
            let fault = Fault::error(span, error.to_string()).code(Code::FILE);
            match error {
                FileError::Missing { .. } => {
                    fault.help("a path starts at the calling file's folder")
                }
                _ => fault,
            }
        })
    }
}

/// A binding that misses its variable would leave the graph playing with a private copy.
fn check_bindings(graphs: &[Graph], bound: &[Bound], faults: &mut [Faults]) {
    let is_free = |name: &&str| !bound.iter().any(|it| it.name == *name);
    for Bound { name, .. } in bound {
        if graphs.iter().any(|graph| graph.variable(name).is_some()) {
            continue;
        }
        let message = format!("the game binds {}, but no graph declares it", quoted(name));
        let misspelt = graphs.iter().enumerate().find_map(|(index, graph)| {
            Some((index, graph.variable(nearest(name, graph.variable_names().filter(is_free))?)?.1))
        });
        match (misspelt, &mut *faults) {
            (Some((index, near)), faults) => faults[index].add(
                Fault::error(near.span, message)
                    .code(Code::UNKNOWN_VARIABLE)
                    .help("spell the two alike, or declare both"),
            ),
            (None, [first, ..]) => {
                first.add(Fault::warning(Span::default(), message).code(Code::UNKNOWN_VARIABLE))
            }
            (None, []) => {}
        }
    }
}

/// Checks that all who share a variable agree about it.
fn check_sharing(graphs: &[Graph], bound: &[Bound], faults: &mut [Faults]) {
    let mut declared: HashMap<_, (&Graph, &Variable)> = HashMap::new();
    for (graph, faults) in graphs.iter().zip(faults) {
        for variable in graph.script.variables.iter().filter(|it| it.first.is_some()) {
            let (name, ty, span) = (quoted(&variable.name), variable.ty(), variable.span);
            if let Some(bound) = bound.iter().find(|it| it.name == variable.name) {
                if bound.ty != ty {
                    faults.add(
                        Fault::error(
                            span,
                            format!(
                                "type mismatch: {name} is {ty} here, but {} in the game",
                                bound.ty
                            ),
                        )
                        .code(Code::TYPE),
                    );
                }
                continue;
            }
            if variable.scope == Scope::Graph {
                continue;
            }
            let key = (&variable.name, variable.scope == Scope::Run);
            let (home, first) = *declared.entry(key).or_insert((graph, variable));
            let there = quoted(&home.path);
            if (first.ty(), first.scope) != (ty, variable.scope) {
                let (scope, their_scope) = (variable.scope.name(), first.scope.name());
                let message = format!(
                    "{name} is {ty} of scope `{scope}` here, but {} of scope `{their_scope}` in {there}",
                    first.ty()
                );
                faults.add(
                    Fault::error(span, message)
                        .code(Code::TYPE)
                        .help("declare it alike in both, or rename one"),
                );
            } else if first.first != variable.first && variable.scope != Scope::Run {
                let message =
                    format!("{name} has another first value in {there}, and that one counts");
                faults.add(
                    Fault::warning(span, message)
                        .code(Code::FIRST_VALUE)
                        .help("give it the same first value in both"),
                );
            }
        }
    }
}
