//! Watching which nodes a story reaches, for tools that play it many times.

mod counters;

use std::cell::{Cell, OnceCell};
use std::fmt;
use std::rc::Rc;

pub(crate) use counters::reads_calendar;

use crate::model::BlockId;
use crate::program::{GraphId, Library};
use crate::source::Cursor;

/// Notes the nodes that any run of a [`Story`](crate::Story) reaches, until it is dropped. Get it
/// from [`Story::survey`](crate::Story::survey).
///
/// Meanwhile, visits are counted only as far as an expression can tell: not at all if none reads
/// them, and up to 4 if all that reads them is `visits('hub') > 3`. So a hub comes to save alike
/// each time round, and a search can tell that it has been there.
pub struct Survey(pub(crate) Rc<Marks>);

/// A node, as a [`Survey`] names it. It prints as what it is and where in its file.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SurveyedNode {
    id: Option<String>,
    description: String,
}

pub(crate) struct Marks {
    library: Rc<Library>,
    /// For each graph, the position of its first block among those of the whole story.
    starts: Vec<usize>,
    reached: Vec<Cell<bool>>,
    ceilings: Vec<u64>,
    frozen: OnceCell<Vec<bool>>,
    latest: Cell<Option<usize>>,
}

impl Marks {
    pub(crate) fn new(library: Rc<Library>) -> Self {
        let (mut starts, mut reached) = (Vec::new(), Vec::new());
        for program in &library.programs {
            starts.push(reached.len());
            reached.resize(reached.len() + program.ops.len(), Cell::new(false));
        }
        let ceilings = library.programs.iter().flat_map(counters::visit_ceilings).collect();
        Self {
            library,
            starts,
            reached,
            ceilings,
            frozen: OnceCell::new(),
            latest: Cell::new(None),
        }
    }

    /// Whether it was begun on these graphs, which a reload may have replaced since.
    pub(crate) fn is_of(&self, library: &Rc<Library>) -> bool {
        Rc::ptr_eq(&self.library, library)
    }

    fn position(&self, graph: GraphId, node: BlockId) -> usize {
        self.starts[graph.0] + node.index()
    }

    pub(crate) fn ceiling(&self, graph: GraphId, node: BlockId) -> u64 {
        self.ceilings[self.position(graph, node)]
    }

    pub(crate) fn is_frozen(&self, graph: GraphId, node: BlockId) -> bool {
        self.frozen.get().is_some_and(|frozen| frozen[self.position(graph, node)])
    }

    pub(crate) fn touch(&self, graph: GraphId, node: BlockId) {
        let position = self.position(graph, node);
        self.reached[position].set(true);
        self.latest.set(Some(position));
    }
}

impl Survey {
    /// Also passes over each node like `n = n + 1` whose variable no graph reads for anything else.
    /// This is right only if no Rust code reads it either.
    pub fn freeze_unread_counters(&self) {
        self.0.frozen.get_or_init(|| counters::unread_counters(&self.0.library));
    }

    /// A number for the node that a run last entered or left, to compare or to pass to
    /// [`node`](Self::node).
    pub fn position(&self) -> Option<usize> {
        self.0.latest.get()
    }

    /// The node at a [`position`](Self::position).
    pub fn node(&self, position: usize) -> Option<SurveyedNode> {
        let Marks { library, starts, reached, .. } = &*self.0;
        reached.get(position)?;
        let graph = starts.partition_point(|start| *start <= position) - 1;
        let (program, node) = (&library.programs[graph], BlockId::new(position - starts[graph]));
        let id = program.graph.script[node].name.as_deref().map(str::to_owned);
        Some(SurveyedNode { id, description: program.describe(node) })
    }

    /// The nodes that no run has entered, in the order of their files.
    pub fn unreached(&self) -> Vec<SurveyedNode> {
        let Marks { library, starts, reached, .. } = &*self.0;
        let mut unreached = Vec::new();
        for (program, start) in library.programs.iter().zip(starts) {
            let (script, source) = (&program.graph.script, &program.graph.source);
            let nodes = script.nodes().filter(|(id, _)| !reached[start + id.index()].get());
            let mut blocks: Vec<_> = nodes.map(|(_, block)| block).collect();
            // One pass over the text, however many there are.
            blocks.sort_by_key(|block| block.span.range().start);
            let mut at = Cursor::START;
            for block in blocks {
                at = at.advance(&source.text, block.span.range().start);
                let description =
                    format!("{} at {}:{}:{}", block.label(), source.name, at.line, at.column);
                let id = block.name.as_deref().map(str::to_owned);
                unreached.push(SurveyedNode { id, description });
            }
        }
        unreached
    }
}

impl fmt::Debug for Survey {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Survey").field("position", &self.position()).finish_non_exhaustive()
    }
}

impl SurveyedNode {
    /// Its id, if it has one.
    pub fn id(&self) -> Option<&str> {
        self.id.as_deref()
    }
}

impl fmt::Display for SurveyedNode {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.description)
    }
}
