//! What a `call` or a `schedule` asks of the graph that it plays.

use stagecue_story::{Code, Fault, Faults, Files, Span};

use super::cells::check_write;
use crate::document::graph::Graph;
use crate::document::{Block, BlockId};
use crate::format::Format;

/// What a `call` or a `schedule` plays.
pub(crate) enum Callee<'a> {
    Scene(&'a str),
    /// A path from the root, and where the file wrote it.
    Graph(String, Span),
}

impl<'a> Callee<'a> {
    pub(crate) fn of(graph: &Graph, block: &'a Block) -> Result<Self, Fault> {
        let (scene, entry) = (block.get("scene"), block.get("entry"));
        let path = match (block.get("graph"), scene.word()) {
            (path, Some(_)) if !path.is_empty() => {
                return Err(Fault::error(scene.span, "give either `graph` or `scene`, not both"));
            }
            // A graph is a scene too, under its path.
            (_, Some(name)) if Format::from_path(name).is_some() => scene,
            (_, Some(_)) if !entry.is_empty() => {
                return Err(Fault::error(
                    entry.span,
                    "only a graph has an `entry`; a scene does not",
                ));
            }
            (_, Some(name)) => return Ok(Self::Scene(name)),
            (path, None) => path,
        };
        let Some(written) = path.word() else {
            return Ok(Self::Graph(graph.path.clone(), block.span));
        };
        match Files::resolve(&graph.path, written) {
            Ok(resolved) => Ok(Self::Graph(resolved, path.span)),
            Err(problem) => Err(Fault::error(path.span, problem.to_string())
                .code(Code::FILE)
                .help("a path starts at the calling file's folder")),
        }
    }
}

/// Returns the node of `callee` that the call names as its entry.
pub(crate) fn check_call(
    caller: &Graph,
    call: &Block,
    callee: &Graph,
    faults: &mut Faults,
) -> Option<BlockId> {
    for (name, value) in call.rows().map(|row| (row.get("name"), row.get("value"))) {
        if name.is_empty() {
            let fault = Fault::error(value.span, "a graph takes its `args` by name");
            faults.add(fault.help(r#"write them like { "price": "3" }"#));
        }
        check_write(callee, name, (caller.type_of(value), value.span), faults);
    }
    let entry = call.get("entry");
    let id = entry.word()?;
    callee.node(id).or_else(|| {
        faults.unknown(entry.span, "entry node", id, callee.node_ids());
        None
    })
}
