//! Warnings of what is legal, and almost never meant.

mod matches;
mod running_on;

use std::cell::LazyCell;

use foldhash::{HashMap, HashSet};
use stagecue_story::wording::quoted;
use stagecue_story::{Code, Fault, Faults};

use super::Callee;
use super::assignments::Assignments;
use super::loader::Bound;
use crate::catalog::Kind;
use crate::document::Scope;
use crate::document::graph::Graph;
use crate::document::value::are_comparable;

pub(super) fn check(graphs: &[Graph], bound: &[Bound], faults: &mut [Faults]) {
    // What is at fault already would only be warned of wrongly.
    if faults.iter().any(Faults::has_errors) {
        return;
    }
    private_twins(graphs, bound, faults);
    let assignments = LazyCell::new(|| Assignments::of(graphs));
    let mut matches = matches::Matches::new(bound);
    for (at, (graph, faults)) in graphs.iter().zip(faults).enumerate() {
        running_on::check(graph, faults);
        for (_, block) in graph.script.iter().filter(|(_, it)| matches!(it.kind(), Kind::Match)) {
            matches.check(&assignments, (at, graph), block, faults);
        }
    }
}

fn private_twins(graphs: &[Graph], bound: &[Bound], faults: &mut [Faults]) {
    let mut shared = HashMap::default();
    for graph in graphs.iter().rev().take_while(|_| graphs.len() > 1) {
        let variables = graph.script.variables.iter().filter(|it| it.scope != Scope::Graph);
        shared.extend(variables.map(|it| (it.name.as_str(), (graph, it))));
    }
    shared.retain(|name, _| !bound.iter().any(|it| it.name == *name));
    let parameters = LazyCell::new(|| parameters(graphs));
    for (graph, faults) in graphs.iter().zip(faults).take_while(|_| !shared.is_empty()) {
        for variable in graph.script.variables.iter().filter(|it| it.scope == Scope::Graph) {
            let (name, code) = (variable.name.as_str(), Code::PRIVATE_TWIN);
            let twin =
                shared.get(name).filter(|(_, twin)| are_comparable(twin.ty(), variable.ty()));
            let Some((home, twin)) = twin else { continue };
            let is_allowed = || {
                let mut own = graph
                    .script
                    .notes
                    .comments
                    .iter()
                    .filter_map(|it| it.text.strip_prefix(name)?.strip_prefix(':'));
                own.any(|comment| code.is_allowed_by(comment))
            };
            if !parameters.contains(&(graph.path.clone(), name)) && !is_allowed() {
                let message = format!(
                    "{} is this file's own, and not the one that {} shares",
                    quoted(name),
                    quoted(&home.path)
                );
                let help = format!(
                    "give it `\"scope\": \"{}\"` here too, or rename it",
                    twin.scope.name()
                );
                faults.add(Fault::warning(variable.span, message).code(code).help(help));
            }
        }
    }
}

/// The variables that a call sets, each with the path of its graph.
fn parameters(graphs: &[Graph]) -> HashSet<(String, &str)> {
    let mut parameters = HashSet::default();
    for graph in graphs {
        for call in
            graph.script.blocks.iter().filter(|it| matches!(it.kind(), Kind::Call | Kind::Schedule))
        {
            if let Ok(Callee::Graph(path, _)) = Callee::of(graph, call) {
                parameters.extend(
                    call.rows().filter_map(|row| Some((path.clone(), row.get("name").word()?))),
                );
            }
        }
    }
    parameters
}
