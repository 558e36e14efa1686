//! Which replies to an action a story can tell apart.

use std::cmp::Ordering;

use foldhash::HashMap;
use stagecue_story::{ActionUse, Type, Value};

use crate::catalog::{Kind, Pure, Role};
use crate::document::graph::Graph;
use crate::document::value::compare;
use crate::document::{Block, Cell};
use crate::program::{Action, Library, Program};

const MOST_RESULTS: usize = 64;

/// What the graphs do with the variables of one name.
#[derive(Default)]
struct Uses<'a> {
    compared_with: Vec<&'a Value>,
    /// Whether its value is computed with or handed on.
    goes_further: bool,
}

pub(super) struct Readings<'a>(HashMap<&'a str, Uses<'a>>);

impl<'a> Readings<'a> {
    pub(super) fn of(library: &'a Library) -> Self {
        let mut readings = Self(HashMap::default());
        for Program { graph, .. } in &library.programs {
            graph.script.blocks.iter().for_each(|block| readings.note(graph, block));
        }
        readings
    }

    fn note(&mut self, graph: &'a Graph, block: &'a Block) {
        let source = |cell: &Cell| cell.pulls().map(|output| &graph.script[output.block]);
        let variable = |cell: &Cell| {
            source(cell).filter(|it| matches!(it.kind(), Kind::Pure(Pure::Get)))?.get("var").word()
        };
        let constant = |cell: &'a Cell| {
            cell.value().or_else(|| {
                graph.variable(variable(cell)?).filter(|it| it.1.constant)?.1.first.as_ref()
            })
        };
        for (index, (field, cell)) in block.fields().enumerate() {
            // Text counts where it is used.
            let holes = source(cell).filter(|it| matches!(it.kind(), Kind::Pure(Pure::Text)));
            for name in holes.into_iter().flat_map(|text| &text.cells).filter_map(variable) {
                self.0.entry(name).or_default().goes_further |=
                    !matches!(field.role, Role::Text(_));
            }
            let Some(uses) = variable(cell).map(|name| self.0.entry(name).or_default()) else {
                continue;
            };
            match block.kind() {
                Kind::Say | Kind::Action | Kind::Pure(Pure::Text) => {}
                Kind::Match => {
                    uses.compared_with.extend(block.rows().filter_map(|row| row.get("is").value()))
                }
                Kind::Pure(Pure::Function(function))
                    if ["==", "!=", "<", "<=", ">", ">="].contains(&function.written) =>
                {
                    let mark = constant(&block.cells[1 - index]);
                    let orders_text = !function.written.ends_with('=')
                        || function.written.starts_with(['<', '>']);
                    uses.goes_further |=
                        mark.is_none_or(|mark| orders_text && mark.as_str().is_some());
                    uses.compared_with.extend(mark);
                }
                _ => uses.goes_further = true,
            }
        }
    }

    pub(super) fn add_results(&self, program: &Program, action: &Action, to: &mut ActionUse) {
        for address in &action.result {
            // Anything else is a link to the output, whose type is open.
            let Some(variable) = program.graph.script.variables.get(address.0) else {
                to.has_other_results = true;
                continue;
            };
            let Some(uses) = self.0.get(&*variable.name) else { continue };
            to.results = samples(variable.ty(), uses);
            to.has_other_results |= to.results.len() > MOST_RESULTS
                || (uses.goes_further && variable.ty() != Type::Bool);
            to.results.truncate(MOST_RESULTS);
        }
    }
}

/// Each value that it is compared with, and one on every side of those.
fn samples(ty: Type, uses: &Uses<'_>) -> Vec<Value> {
    let mut marks: Vec<f64> = uses.compared_with.iter().filter_map(|mark| mark.get()).collect();
    marks.extend(uses.goes_further.then_some([1.0, 100.0]).into_iter().flatten());
    marks.sort_by(f64::total_cmp);
    let mut samples: Vec<Value> = match ty {
        Type::Bool => vec![false.into(), true.into()],
        Type::Int => {
            let whole = |mark: &&Value| mark.get::<i64>().or(mark.get::<f64>().map(|it| it as i64));
            let marks = uses
                .compared_with
                .iter()
                .filter_map(whole)
                .chain(marks.iter().map(|it| *it as i64));
            marks.flat_map(|mark| [-1, 0, 1].map(|step| mark.saturating_add(step).into())).collect()
        }
        Type::Float => {
            let between = marks.windows(2).map(|pair| pair[0].midpoint(pair[1]));
            let beyond =
                marks.first().map(|it| it - 1.0).into_iter().chain(marks.last().map(|it| it + 1.0));
            marks.iter().copied().chain(between).chain(beyond).map(Value::from).collect()
        }
        _ => {
            let marks = || uses.compared_with.iter().filter_map(|mark| mark.as_str());
            let other = format!("{}?", marks().max_by_key(|mark| mark.len()).unwrap_or_default());
            marks().chain([&*other]).map(Value::from).collect()
        }
    };
    samples.sort_by(|a, b| compare(a, b).unwrap_or(Ordering::Equal));
    samples.dedup();
    samples
}
