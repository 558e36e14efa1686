//! Orders blocks along their links, and reports the cycles that prevent it.

use stagecue_story::{Fault, Faults};

use crate::document::{BlockId, Cell, Script};

/// How many blocks of one cycle a message lists.
const LISTED: usize = 100;

#[derive(Clone, Copy)]
enum Mark {
    Unseen,
    OnPath { depth: usize },
    Done,
}

/// Every block, after all that are linked into it.
pub(super) fn order(script: &Script, faults: &mut Faults) -> Vec<BlockId> {
    let points_ahead = |id: BlockId, cell: &Cell| {
        cell.pulls().is_none_or(|from| from.block < id) && cell.pushes().iter().all(|to| id < *to)
    };
    // So it is with every JSON file.
    if script.iter().all(|(id, block)| block.cells.iter().all(|cell| points_ahead(id, cell))) {
        return script.iter().map(|(id, _)| id).collect();
    }

    // Pairs of receiver and emitter, so that each block's emitters lie together.
    let mut links = Vec::new();
    for (id, block) in script.iter() {
        for cell in &block.cells {
            links.extend(cell.pulls().map(|output| (id, output.block)));
            links.extend(cell.pushes().iter().map(|&to| (to, id)));
        }
    }
    links.sort();
    links.dedup();
    let first_link = |block| links.partition_point(|link| link.0 < block);

    let mut marks = vec![Mark::Unseen; script.blocks.len()];
    let mut order = Vec::with_capacity(marks.len());
    let mut path: Vec<(BlockId, usize)> = Vec::new();
    for (root, _) in script.iter() {
        let mut reached = Some(root);
        while let Some(block) = reached.take() {
            match marks[block.index()] {
                Mark::Unseen => {
                    marks[block.index()] = Mark::OnPath { depth: path.len() };
                    path.push((block, first_link(block)));
                }
                Mark::OnPath { .. } if faults.is_full() => {
                    faults.error(script[block].span, "a cycle")
                }
                Mark::OnPath { depth } => faults.add(cycle(script, &path[depth..])),
                Mark::Done => {}
            }
            while let Some((block, link)) = path.last_mut() {
                if let Some(&(_, emitter)) = links.get(*link).filter(|it| it.0 == *block) {
                    (*link, reached) = (*link + 1, Some(emitter));
                    break;
                }
                marks[block.index()] = Mark::Done;
                order.push(*block);
                path.pop();
            }
        }
    }
    order
}

/// `path` runs against the links.
fn cycle(script: &Script, path: &[(BlockId, usize)]) -> Fault {
    let first = &script[path[0].0];
    let mut labels = vec![first.label()];
    labels.extend(path.iter().rev().take(LISTED).map(|&(id, _)| script[id].label()));
    if path.len() > LISTED {
        labels.push(format!("{} more", path.len() - LISTED));
    }
    Fault::error(first.span, format!("these links form a cycle: {}", labels.join(" → ")))
        .help("to loop, link to a `Jump` block whose `to` names where to go")
}
