//! Finds the nodes that no run can get to.

use stagecue_story::{Code, Fault, Faults};

use crate::catalog::Kind;
use crate::document::BlockId;
use crate::document::graph::Graph;

/// `entries` are the nodes that calls start at. Events are entries too.
pub(crate) fn warn_unreachable(graph: &Graph, entries: Vec<BlockId>, faults: &mut Faults) {
    let script = &graph.script;
    // Where such a block leads is not known, so any warning might be false.
    if script.blocks.iter().any(|block| matches!(block.kind(), Kind::Unknown)) {
        return;
    }
    let mut pending = entries;
    pending.extend(
        script.nodes().filter(|(_, it)| matches!(it.kind(), Kind::Event)).map(|(id, _)| id),
    );
    if pending.is_empty() {
        return;
    }
    let mut reached = vec![false; script.blocks.len()];
    while let Some(id) = pending.pop() {
        if !std::mem::replace(&mut reached[id.index()], true) {
            let exits = &script[id].cells[usize::from(!script[id].can_fall_through())..];
            pending
                .extend(exits.iter().flat_map(|it| it.pushes()).map(|&to| graph.through_jump(to)));
        }
    }
    for (_, block) in script.nodes().filter(|(id, _)| !reached[id.index()]) {
        let fault = Fault::warning(block.span, format!("{} is unreachable", block.label()))
            .code(Code::UNREACHABLE);
        block
            .warn(fault.help("lead to it from another node, or make it follow an `event`"), faults);
    }
}
