//! Telling, before a patch ships, which saves it would refuse or damage.
//!
//! It asks of each place, variable and mark what a load would ask, so it needs no play.

use std::collections::{BTreeMap, BTreeSet};

use foldhash::HashMap;
use stagecue_story::wording::quoted;
use stagecue_story::{Code, Fault, Faults, Report, Span};

use super::files::find_moves;
use super::{options, visits};
use crate::catalog::{Kind, Role};
use crate::document::problem::Cause;
use crate::document::{BlockId, Scope, Variable};
use crate::program::{GraphId, Home, Invocation, Library, Program, Task};
use crate::run::variables::Tally;
use crate::run::variables::saved::{Saved, SavedGraph};

struct Forecast<'a> {
    old: &'a Library,
    new: &'a Library,
    /// For each old graph, the one that takes up its memory.
    heirs: Vec<Option<GraphId>>,
    /// For each old graph.
    faults: Vec<Faults>,
}

fn refused(span: Span, message: String) -> Fault {
    Fault::error(span, message).code(Code::SAVE_REFUSED)
}

fn damaged(span: Span, message: String) -> Fault {
    Fault::error(span, message).code(Code::SAVE_DAMAGED)
}

/// The faults are shown in the old files.
pub(crate) fn forecast(old: &Library, new: &Library) -> Report {
    let memories =
        old.programs.iter().map(|it| (it.graph.path.clone(), SavedGraph::of_everything(it)));
    let mut saved =
        Saved { story: old.manifest().to_owned(), graphs: memories.collect(), ..Saved::default() };
    let mut faults = Vec::from_iter(old.ids().map(|_| Faults::default()));
    let moves = find_moves(&saved, new).unwrap_or_else(|why| {
        faults.iter_mut().take(1).for_each(|it| {
            it.add(refused(Span::default(), format!("a save would be refused: {why}")))
        });
        Default::default()
    });
    let moved = HashMap::from_iter(moves.iter().map(|(graph, path)| (path.as_str(), *graph)));
    let heir = |Program { graph, .. }: &Program| {
        new.find_exactly(&graph.path).or(moved.get(&*graph.path).copied())
    };
    let mut forecast =
        Forecast { old, new, heirs: old.programs.iter().map(heir).collect(), faults };
    forecast.variables();
    forecast.scheduled_runs();
    for id in old.ids() {
        forecast.places(id);
        let memory = saved.graphs.remove(&old[id].graph.path).unwrap_or_default();
        if let Some(heir) = forecast.heirs[id.0] {
            forecast.visits(id, heir, &memory);
            forecast.spent_options(id, heir, memory);
        }
    }
    let mut report = Report::default();
    old.programs
        .iter()
        .zip(forecast.faults)
        .for_each(|(program, faults)| report.add(&program.graph.source, faults));
    report
}

impl Forecast<'_> {
    fn places(&mut self, id: GraphId) {
        let (program, faults) = (&self.old[id], &mut self.faults[id.0]);
        let (graph, stands) = (&program.graph, places_to_stand(program));
        let found = self
            .new
            .find(&graph.path)
            .ok()
            .or_else(|| self.new.find_by_content(graph.content_print(), &graph.path));
        for node in stands {
            let block = &graph.script[node];
            let why = match found
                .map(|it| (&self.new[it], self.new[it].graph.find(&graph.refer_to(node))))
            {
                None => format!("the story no longer has {}", quoted(&graph.path)),
                Some((_, Err(why))) => why.to_string(),
                Some((new, Ok(now))) => match (program.node(node).0, new.node(now).0) {
                    (Task::Call(..), Task::Call(..)) | (Task::Parallel(..), Task::Parallel(..)) => {
                        continue;
                    }
                    (Task::Call(what, _), _) if matches!(**what, Invocation::Scene { .. }) => {
                        continue;
                    }
                    (Task::Call(..), _) => {
                        Cause::NoLonger { node: new.describe(now), kind: "call" }.to_string()
                    }
                    (Task::Parallel(..), _) => {
                        Cause::NoLonger { node: new.describe(now), kind: "parallel" }.to_string()
                    }
                    _ => continue,
                },
            };
            let help = match (found, &block.name) {
                (None, _) => {
                    format!("if the file was renamed, give it `\"was\": [{:?}]`", graph.path)
                }
                (_, Some(id)) => {
                    format!("give the node at which such a save should go on `\"was\": [{id:?}]`")
                }
                (_, None) => "undo the edit, run `stagecue ids`, and make it again".to_owned(),
            };
            faults.add(
                refused(block.span, format!("a save at {} would be refused: {why}", block.label()))
                    .help(help),
            );
        }
    }

    /// A run that waits for its time knows its graph and its entry only by name.
    fn scheduled_runs(&mut self) {
        for (id, program) in self.old.ids().map(|id| (id, &self.old[id])) {
            for (node, block) in program.graph.script.nodes() {
                let (Task::Schedule(schedule), _) = program.node(node) else { continue };
                let Invocation::Graph { graph, entry, .. } = schedule.what else { continue };
                let target = &self.old[graph].graph;
                let entry = target.script[entry].name.as_deref().filter(|_| entry != target.start);
                let why = match self.heirs[graph.0].map(|heir| self.new[heir].graph.entry(entry)) {
                    None => format!("the story no longer has {}", quoted(&target.path)),
                    Some(Err(why)) => why.to_string(),
                    Some(Ok(_)) => continue,
                };
                let fault = damaged(
                    block.span,
                    format!("a run that {} has scheduled could not start: {why}", block.label()),
                );
                self.faults[id.0].add(fault.help("give what has taken its place a `was`"));
            }
        }
    }

    fn variables(&mut self) {
        let mut heirs = BTreeMap::<Home, Vec<_>>::new();
        let mut order = Vec::new();
        for (id, program) in self.old.ids().map(|id| (id, &self.old[id])) {
            for (variable, place) in program.graph.script.variables.iter().zip(&program.heap) {
                if !variable.constant && !matches!(place.home, Home::Game(_)) {
                    let declarations = heirs.entry(place.home).or_default();
                    order.extend(declarations.is_empty().then_some(place.home));
                    declarations.push((
                        id,
                        variable,
                        heir_of(self.new, self.heirs[id.0], variable),
                    ));
                }
            }
        }
        let mut taken = BTreeSet::new();
        for declarations in order.iter().map(|home| &heirs[home]) {
            let (id, old, _) = declarations[0];
            let (name, span) = (quoted(&old.name), old.span);
            let fault = match declarations.iter().find_map(|it| it.2) {
                None => damaged(
                    span,
                    format!("a save would lose the value of {name}, which the story no longer has"),
                )
                .help(format!(
                    "keep the variable, or give the one that has taken its place `\"was\": [{:?}]`",
                    old.name
                )),
                Some((_, new)) if new.constant => damaged(
                    span,
                    format!("a save would lose the value of {name}, which is now a constant"),
                ),
                Some((_, new)) if !new.ty().accepts(old.ty()) => {
                    let why =
                        Cause::Retyped { name: old.name.clone(), was: old.ty(), is: new.ty() };
                    refused(span, format!("a save would be refused: {why}"))
                        .help("keep it as it was, and add a new variable")
                }
                Some((home @ Home::Kept(_), new)) if !taken.insert(home) => refused(
                    span,
                    format!("a save may be refused: {}", Cause::Merged(new.name.clone())),
                ),
                Some(_) => continue,
            };
            self.faults[id.0].add(fault);
        }
    }

    fn visits(&mut self, id: GraphId, heir: GraphId, memory: &SavedGraph) {
        let (old, new) = (&self.old[id].graph, &self.new[heir].graph);
        if let Err(why) = visits::count(memory, new, &mut Tally::default()) {
            let gone = old.counted_nodes().find(|it| new.node_since(it).is_none());
            let span = gone.and_then(|it| old.node(it)).map(|node| old.script[node].span);
            self.faults[id.0]
                .add(refused(span.unwrap_or_default(), format!("a save would be refused: {why}")));
        }
    }

    fn spent_options(&mut self, id: GraphId, heir: GraphId, mut memory: SavedGraph) {
        let (old, new, faults) = (&self.old[id], &self.new[heir], &mut self.faults[id.0]);
        let span_of = |(node, index): (BlockId, usize)| {
            old.graph.script[node]
                .rows()
                .nth(index)
                .map_or(Span::default(), |row| row.get("text").span)
        };
        let marks =
            std::mem::take(&mut memory.once).into_iter().zip(std::mem::take(&mut memory.traces));
        let (mut kept, mut dropped) = (BTreeSet::new(), Vec::new());
        for ((mark, trace), (option, _)) in marks.zip(old.once_options().all()) {
            (memory.once, memory.traces) = (vec![mark.clone()], vec![trace.clone()]);
            match options::spent(&memory, new) {
                Err(why) => {
                    faults.add(refused(span_of(option), format!("a save would be refused: {why}")))
                }
                Ok(spent) if spent.is_empty() => dropped.push((option, mark, trace)),
                Ok(spent) => kept.extend(spent),
            }
        }
        // An option that is simply gone takes nothing with it.
        let fresh =
            Vec::from_iter(new.once_options().all().filter(|(option, _)| !kept.contains(option)));
        for (option, (_, key), trace) in dropped {
            if let Some((_, twin)) = fresh.iter().find(|(_, it)| it.resembles(&trace)) {
                let (spent, twin) = (quoted(trace.text()), quoted(twin.text()));
                let fault = damaged(
                    span_of(option),
                    format!(
                        "a player who has used up the option {spent} could pick it again, as {twin}"
                    ),
                );
                faults.add(
                    fault.help(format!(
                        "if they are the same, give the new one `\"was\": [{key:?}]`"
                    )),
                );
            }
        }
    }
}

/// The variable that takes up the value of one that the graph `heir` used to declare.
fn heir_of<'a>(
    new: &'a Library,
    heir: Option<GraphId>,
    old: &Variable,
) -> Option<(Home, &'a Variable)> {
    let declared = |id: GraphId| {
        let index = new[id].graph.variable_since(&old.name)?;
        Some((new[id].heap[index].home, &new[id].graph.script.variables[index]))
    };
    let is_alike = |(_, it): &(Home, &Variable)| {
        it.scope != Scope::Graph && (it.scope == Scope::Run) == (old.scope == Scope::Run)
    };
    let anywhere =
        || new.ids().filter(|_| old.scope != Scope::Graph).filter_map(declared).find(is_alike);
    heir.and_then(declared).or_else(anywhere)
}

/// The nodes that a save can name as where a run is, or will go next.
fn places_to_stand(Program { graph, .. }: &Program) -> BTreeSet<BlockId> {
    let mut places = BTreeSet::new();
    for (node, block) in graph.script.nodes() {
        let waits = matches!(
            block.kind(),
            Kind::Say
                | Kind::Choice
                | Kind::Action
                | Kind::Wait
                | Kind::Call
                | Kind::Parallel
                | Kind::Custom(_)
        );
        places.extend(waits.then_some(node));
        let exits = block.fields().filter(|(field, _)| field.role == Role::Exit);
        places.extend(
            exits
                .flat_map(|(_, exit)| exit.pushes().iter().skip(1))
                .map(|to| graph.through_jump(*to)),
        );
    }
    places
}
