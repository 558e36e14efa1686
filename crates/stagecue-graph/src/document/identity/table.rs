//! A hash for each block of a graph, and finding a node again by it.

use std::cell::OnceCell;

use super::{Fingerprint, Unnamed};
use crate::catalog::{Kind, Role};
use crate::document::graph::Graph;
use crate::document::value::spelled;
use crate::document::{Block, BlockId, Cell, Content, Record, Script};

/// Which blocks go by their name. All others go by their content.
pub(super) type IsNamed = fn(&Block) -> bool;

#[derive(Debug)]
pub(super) struct Table {
    is_named: IsNamed,
    of_block: Vec<Fingerprint>,
    pub(super) nodes: Vec<BlockId>,
    /// The positions in `nodes` of those without a name, by content. Only saves need them.
    unnamed: OnceCell<Vec<(Fingerprint, usize)>>,
}

impl Table {
    pub(super) fn new(graph: &Graph, is_named: IsNamed) -> Self {
        let script = &graph.script;
        let of_block = vec![Fingerprint::default(); script.blocks.len()];
        let nodes = script.nodes().map(|(id, _)| id).collect();
        let mut all = Self { is_named, of_block, nodes, unnamed: OnceCell::new() };
        for &id in &graph.order {
            all.of_block[id.index()] = all.block(&script[id]);
        }
        all
    }

    #[inline]
    pub(super) fn of(&self, block: BlockId) -> Fingerprint {
        self.of_block[block.index()]
    }

    fn goes_by_name(&self, block: &Block) -> bool {
        block.name.is_some() && (self.is_named)(block)
    }

    /// The nodes without a name that have this content.
    pub(super) fn twins(&self, script: &Script, content: Fingerprint) -> &[(Fingerprint, usize)] {
        let unnamed = self.unnamed.get_or_init(|| {
            let nodes =
                self.nodes.iter().enumerate().filter(|(_, id)| !self.goes_by_name(&script[**id]));
            let mut unnamed: Vec<_> =
                nodes.map(|(at, id)| (self.of_block[id.index()], at)).collect();
            unnamed.sort_unstable();
            unnamed
        });
        let from = &unnamed[unnamed.partition_point(|it| it.0 < content)..];
        &from[..from.partition_point(|it| it.0 == content)]
    }

    fn block(&self, block: &Block) -> Fingerprint {
        if let Some(name) = block.name.as_ref().filter(|_| self.goes_by_name(block)) {
            return Fingerprint::default().with_text(name);
        }
        let mut rows: Vec<_> = block.rows().map(|row| self.record(row)).collect();
        if matches!(block.kind(), Kind::Choice) {
            rows.sort_unstable();
        }
        rows.into_iter()
            .fold(self.record(block.head()).with_text(&block.shape.name), Fingerprint::with)
    }

    /// Where exits lead is no part of the content: inserting a node changes that.
    fn record(&self, record: Record<'_>) -> Fingerprint {
        let content =
            record.iter().filter(|(field, cell)| field.role != Role::Exit && !cell.is_empty());
        content.fold(Fingerprint::default(), |hash, (field, cell)| {
            self.cell(hash.with_text(&field.name), cell)
        })
    }

    pub(super) fn cell(&self, hash: Fingerprint, cell: &Cell) -> Fingerprint {
        match &cell.content {
            Content::Literal(value) => match value.as_str() {
                Some(text) => hash.with_text("'").with_text(text),
                None => hash.with_text(&spelled(value)),
            },
            Content::Pull(output) => hash.with(self.of_block[output.block.index()]),
            _ => hash,
        }
    }

    pub(super) fn neighbours(&self, position: usize) -> [Option<Fingerprint>; 2] {
        [position.checked_sub(1), Some(position + 1)]
            .map(|at| Some(self.of_block[self.nodes.get(at?)?.index()]))
    }

    /// Gives up rather than guess between twins.
    pub(super) fn find(&self, script: &Script, saved: &Unnamed) -> Option<BlockId> {
        let twins = self.twins(script, saved.content);
        let matching = |&&(_, position): &&(Fingerprint, usize)| {
            self.neighbours(position).iter().zip(&saved.neighbours).filter(|(a, b)| a == b).count()
        };
        let (ordinal, count) = saved.twin;
        // In a row of twins, nothing shows which one was added or taken away.
        if count != twins.len() && saved.neighbours.contains(&Some(saved.content)) {
            return None;
        }
        let in_place = twins.get(ordinal).filter(|_| count == twins.len());
        let only = |least| {
            let mut found = twins.iter().filter(|it| matching(it) >= least);
            found.next().filter(|_| found.next().is_none())
        };
        let (_, position) = (in_place.filter(|it| count == 1 || matching(it) == 2))
            .or_else(|| only(2))
            .or_else(|| in_place.filter(|&it| Some(it) == only(1)))
            .or_else(|| only(1).filter(|_| count == 1))?;
        Some(self.nodes[*position])
    }
}
