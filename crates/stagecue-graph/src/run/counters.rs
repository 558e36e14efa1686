//! Which counts can change what a story does, and up to what value.

use std::collections::HashMap;

use stagecue_story::Value;

use crate::catalog::{Kind, Pure};
use crate::document::{BlockId, Cell};
use crate::program::{Detail, Formula, Home, Library, Op, Operand, Program, Task};

/// A step of up to this cannot make a small counter overflow in any lifetime.
const LARGEST_STEP: u64 = 1_000;

fn formula<'a>(program: &'a Program, operand: &Operand) -> Option<&'a Formula> {
    let Operand::Pull(block) = operand else { return None };
    formula_at(program, *block)
}

fn formula_at(program: &Program, block: BlockId) -> Option<&Formula> {
    if let Op::Formula(formula) = &program.ops[block.index()] { Some(formula) } else { None }
}

/// The source of every link that carries a value.
fn pulled(program: &Program) -> impl Iterator<Item = BlockId> {
    let cells = program.graph.script.blocks.iter().flat_map(|block| &block.cells);
    cells.filter_map(Cell::pulls).map(|output| output.block)
}

fn visited_node(formula: &Formula) -> Option<BlockId> {
    if let Detail::Node(node) = formula.detail { Some(node) } else { None }
}

/// For each block, the number of visits past which no expression can tell the difference.
pub(super) fn visit_ceilings(program: &Program) -> Vec<u64> {
    let mut ceilings = vec![0; program.ops.len()];
    let mut other_reads = vec![0_usize; program.ops.len()];
    for node in pulled(program).filter_map(|block| visited_node(formula_at(program, block)?)) {
        other_reads[node.index()] += 1;
    }
    for op in &program.ops {
        if let Op::Formula(Formula { pure: Pure::Function(function), inputs, .. }) = op
            && let "==" | "!=" | "<" | "<=" | ">" | ">=" = function.written
            && let [count, Operand::Literal(Value::Int(mark))]
            | [Operand::Literal(Value::Int(mark)), count] = &inputs[..]
            && let Some(node) = formula(program, count).and_then(visited_node)
        {
            other_reads[node.index()] -= 1;
            ceilings[node.index()] = ceilings[node.index()].max(mark.unsigned_abs() + 1);
        }
    }
    let ceiling = |(ceiling, other_reads)| if other_reads > 0 { u64::MAX } else { ceiling };
    ceilings.into_iter().zip(other_reads).map(ceiling).collect()
}

/// The variable, if this is a node like `n = n + 1`.
fn counter<'a>(program: &'a Program, op: &Op) -> Option<&'a str> {
    let Op::Node { task: Task::Set(address, value), .. } = op else { return None };
    let Formula { pure: Pure::Function(function), inputs, shared: false, .. } =
        formula(program, value)?
    else {
        return None;
    };
    let [Operand::Heap(own), Operand::Literal(Value::Int(step))] = &inputs[..] else { return None };
    let counts = matches!(function.written, "+" | "-") && step.unsigned_abs() <= LARGEST_STEP;
    let is_kept_here = !matches!(program.heap[address.0].home, Home::Game(_));
    (counts && own.0 == address.0 && is_kept_here)
        .then(|| program.graph.script.variables[address.0].name.as_str())
}

/// For each block of each graph, whether it counts in a variable that is read for nothing else.
pub(super) fn unread_counters(library: &Library) -> Vec<Vec<bool>> {
    // By name, so a variable counts as read if its namesake in another graph is.
    let mut reads = HashMap::<&str, isize>::new();
    for program in &library.programs {
        let sources = pulled(program).map(|block| &program.graph.script[block]);
        let gets = sources.filter(|block| matches!(block.kind(), Kind::Pure(Pure::Get)));
        gets.filter_map(|get| get.get("var").word())
            .for_each(|name| *reads.entry(name).or_default() += 1);
    }
    let counters = library.programs.iter().flat_map(|it| it.ops.iter().map(|op| counter(it, op)));
    counters.flatten().for_each(|name| *reads.entry(name).or_default() -= 1);
    let is_unread = |program, op| counter(program, op).is_some_and(|name| reads[name] == 0);
    library.programs.iter().map(|it| it.ops.iter().map(|op| is_unread(it, op)).collect()).collect()
}
