//! A whole story as an outline: its places, and what it says, does and calls there.

use std::cell::LazyCell;
use std::ops::Deref;

use stagecue_story::{ActionUse, Link, LinkKind, Outline, Type};

use super::chart;
use super::results::Readings;
use super::texts::Gatherer;
use crate::catalog::Pure;

use crate::program::{GraphId, Invocation, Library, Op, Task};

/// The lines, choices and speakers of the graphs at `paths`, and of every graph that they call. It
/// needs the `fluent` feature.
///
/// ```
/// use stagecue_graph::{Catalog, Files, strings};
///
/// let inn = r#"{ "vars": { "gold": 3 }, "nodes": [{ "id": "a", "type": "say", "text": "{gold}!" }] }"#;
/// let strings = strings(&Files::embedded([("inn.json", inn)]), &["inn.json"], &Catalog::new())?;
/// assert!(strings.to_fluent().ends_with("inn-json-a = { $gold }!\n"));
/// # Ok::<(), stagecue_graph::Report>(())
/// ```
///
/// # Errors
///
/// Gives every fault, unless all of them are warnings.
#[cfg(feature = "fluent")]
pub fn strings(
    files: &crate::Files,
    paths: &[impl AsRef<str>],
    catalog: &crate::Catalog,
) -> Result<stagecue::translation::Strings, crate::Report> {
    let paths: Vec<_> = paths.iter().map(|path| path.as_ref().to_owned()).collect();
    let (library, _warnings) = Library::load(files, &paths, catalog, &[])?;
    let mut strings = Default::default();
    of(&library).gather(&mut strings);
    Ok(strings)
}

pub(crate) fn of(library: &Library) -> Outline {
    let (mut outline, readings) = (Outline::default(), LazyCell::new(|| Readings::of(library)));
    let mut texts = Gatherer::new(library);
    for (index, program) in library.programs.iter().enumerate() {
        chart::add(&program.graph, &mut outline);
        add_contents(library, GraphId(index), &readings, &mut texts, &mut outline);

        outline.reads_calendar |= program.ops.iter().any(reads_calendar);
    }
    outline.notes_picks = true;
    texts.add_variables(&mut outline);
    outline
}

fn add_contents<'a>(
    library: &Library,
    id: GraphId,
    readings: &impl Deref<Target = Readings<'a>>,
    texts: &mut Gatherer<'a>,
    outline: &mut Outline,
) {
    let (program, graph) = (&library[id], &library[id].graph);
    let mut nodes: Vec<_> = graph.script.nodes().collect();
    nodes.sort_by_key(|(_, block)| block.span);
    for (node, block) in nodes {
        let place = library.place(id, node);

        let call = |what: &Invocation| match *what {
            Invocation::Graph { graph, entry, .. } => {
                Some(Link::new(LinkKind::Call, place, library.place(graph, entry)))
            }
            Invocation::Scene { .. } => None,
        };
        match program.node(node).0 {
            Task::Action(action) => {
                let args = block.rows().map(|row| graph.type_of(row.get("value"))).collect();
                let location = graph.source.locate(block.get("name").span);
                let mut used = ActionUse::new(&*action.name, args, place, location);
                if !action.result.is_empty() {
                    readings.add_results(program, action, &mut used);
                    let kept = block.get("result").word().and_then(|name| graph.variable(name));
                    used.kept_as = Some(kept.map_or(Type::Any, |(_, variable)| variable.ty()));
                }
                outline.actions.push(used);
            }
            Task::Call(what, _) => outline.links.extend(call(what)),
            Task::Schedule(schedule) => outline.links.extend(call(&schedule.what)),
            _ => texts.add(id, node, outline),
        }
    }
}

fn reads_calendar(op: &Op) -> bool {
    match op {
        Op::Formula(formula) => matches!(formula.pure, Pure::Now),
        Op::Node { task: Task::Schedule(schedule), .. } => schedule.at.is_some(),
        Op::Node { task, .. } => matches!(task, Task::WaitUntil(_)),
        Op::Inlined => false,
    }
}
