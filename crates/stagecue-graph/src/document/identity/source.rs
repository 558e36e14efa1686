//! Telling whether a node, or a whole graph, has been edited.

use super::Fingerprint;
use crate::catalog::{Kind, Pure, Role};
use crate::document::graph::Graph;
use crate::document::value::spelled;
use crate::document::{Block, BlockId, Content};

#[derive(Debug)]
pub(super) struct Sources {
    of_block: Vec<Fingerprint>,
    of_graph: Fingerprint,
}

impl Graph {
    /// A hash of all that a node shows or does, down to the constants in its expressions. Its name,
    /// its notes and where it leads are left out.
    pub(crate) fn source_of(&self, node: BlockId) -> Fingerprint {
        self.sources().of_block[node.index()]
    }

    /// A hash of its nodes and the names of its variables, which holds when its file is moved,
    /// reformatted or converted.
    pub(crate) fn content_print(&self) -> Fingerprint {
        self.sources().of_graph
    }

    fn sources(&self) -> &Sources {
        self.identities.sources.get_or_init(|| {
            let mut of_block = vec![Fingerprint::default(); self.script.blocks.len()];
            for &id in &self.order {
                of_block[id.index()] = self.hash_source(&self.script[id], &of_block);
            }
            let names = self.variable_names().fold(Fingerprint::default(), Fingerprint::with_text);
            let of_graph = self.script.nodes().fold(names, |hash, (id, block)| {
                hash.with_text(block.name.as_deref().unwrap_or_default()).with(of_block[id.index()])
            });
            Sources { of_block, of_graph }
        })
    }

    fn hash_source(&self, block: &Block, known: &[Fingerprint]) -> Fingerprint {
        let mut hash = Fingerprint::default().with_text(&block.shape.name);
        let is_call = matches!(block.kind(), Kind::Call | Kind::Schedule);
        for (field, cell) in block.fields().filter(|(field, _)| field.role != Role::Exit) {
            // Moving a file changes the paths by which it calls others.
            if cell.is_empty() || (is_call && matches!(&*field.name, "graph" | "scene")) {
                continue;
            }
            hash = hash.with_text(&field.name);
            hash = match &cell.content {
                Content::Literal(value) => {
                    hash.with_word(value.as_str().is_some().into()).with_text(&spelled(value))
                }
                Content::Pull(output) => {
                    hash.with(known[output.block.index()]).with_word(output.cell as u64)
                }
                _ => hash,
            };
        }
        let read = matches!(block.kind(), Kind::Pure(Pure::Get)).then(|| block.get("var").word());
        let constant =
            read.flatten().and_then(|name| self.variable(name)).filter(|it| it.1.constant);
        constant
            .and_then(|it| it.1.first.as_ref())
            .map_or(hash, |value| hash.with_text(&spelled(value)))
    }
}
