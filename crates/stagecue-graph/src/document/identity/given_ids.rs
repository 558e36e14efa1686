//! Finding a node that had no id when it was saved, and has been given one since.
//!
//! An id that `stagecue ids` makes ends in the start of the hash that the node went by, as in
//! `halt-3fa2c1`, and then in `-2` for its second twin. So it is found even if it was edited too.

use foldhash::HashMap;

use super::table::Table;
use super::{Fingerprint, Unnamed};
use crate::document::BlockId;
use crate::document::graph::Graph;

const DIGITS: usize = 6;

/// The nodes whose ids end in each mark, each with which twin it was.
pub(super) type Marked = HashMap<String, Vec<(usize, BlockId)>>;

impl Fingerprint {
    pub(crate) fn mark(self) -> String {
        self.brief()[..DIGITS].to_owned()
    }

    /// The id for the twin, from 0, of what has this hash.
    pub(crate) fn marked_id(self, words: &str, twin: usize) -> String {
        let number = if twin == 0 { String::new() } else { format!("-{}", twin + 1) };
        format!("{words}-{}{number}", self.mark())
    }
}

/// The mark and the twin that an id ends in.
pub(crate) fn mark_in(id: &str) -> Option<(&str, usize)> {
    let is_mark =
        |part: &&str| part.len() == DIGITS && part.bytes().all(|it| it.is_ascii_hexdigit());
    let (rest, last) = id.rsplit_once('-')?;
    if is_mark(&last) {
        return Some((last, 0));
    }
    Some((rest.rsplit('-').next().filter(is_mark)?, last.parse::<usize>().ok()?.checked_sub(1)?))
}

impl Graph {
    fn anonymous(&self) -> &Table {
        self.identities.anonymous.get_or_init(|| Table::new(self, |_| false))
    }

    fn marked(&self, content: Fingerprint) -> &[(usize, BlockId)] {
        let marked = self.identities.marked.get_or_init(|| {
            let ids = self.nodes.iter().map(|(id, node)| (&**id, *node));
            let mut marked = Marked::default();
            for (id, node) in ids.chain(self.former_nodes.iter().map(|(id, node)| (&**id, *node))) {
                if let Some((mark, twin)) = mark_in(id) {
                    marked.entry(mark.to_owned()).or_default().push((twin, node));
                }
            }
            marked
        });
        if marked.is_empty() { &[] } else { marked.get(&content.mark()).map_or(&[], Vec::as_slice) }
    }

    /// How many of a node's two neighbours are those that were saved, with ids or without.
    fn old_neighbours(&self, node: BlockId, saved: &Unnamed) -> usize {
        let position = self.position(node);
        let now = [position.checked_sub(1), Some(position + 1)]
            .map(|at| self.node_list().get(at?).copied());
        let is_same = |pair: &(Option<BlockId>, Option<Fingerprint>)| match *pair {
            (Some(now), Some(was)) => {
                let mark = self.script[now].name.as_deref().and_then(mark_in);
                self.identity(now) == was
                    || mark.is_some_and(|it| it.0 == was.mark())
                    || self.anonymous().of(now) == was
            }
            (now, was) => now.is_none() && was.is_none(),
        };
        now.into_iter().zip(saved.neighbours).filter(is_same).count()
    }

    /// `unnamed` is what has the saved content and still no id, which may be a new twin.
    pub(super) fn find_marked(&self, saved: &Unnamed, unnamed: Option<BlockId>) -> Option<BlockId> {
        let (marked, (ordinal, count)) = (self.marked(saved.content), saved.twin);
        let found = match marked.len() {
            length if length <= count => {
                marked.iter().find(|(twin, _)| *twin == ordinal).map(|it| it.1)
            }
            _ => self.best_placed(marked.iter().map(|it| it.1), saved),
        };
        match (unnamed, found) {
            (Some(unnamed), Some(found)) => self.best_placed([unnamed, found], saved),
            _ => unnamed.or(found),
        }
    }

    /// A node that was given its id by hand, and is otherwise as it was.
    pub(super) fn find_named_since(&self, saved: &Unnamed) -> Option<BlockId> {
        let twins = self
            .anonymous()
            .twins(&self.script, saved.content)
            .iter()
            .map(|it| self.node_list()[it.1]);
        let is_newly_named = |node: &BlockId| {
            let has_own_id =
                self.script[*node].name.as_deref().is_some_and(|id| mark_in(id).is_none());
            has_own_id && !saved.neighbours.contains(&Some(self.identity(*node)))
        };
        let least = if saved.twin.1 == 1 { 1 } else { 2 };
        let placed =
            twins.filter(is_newly_named).filter(|node| self.old_neighbours(*node, saved) >= least);
        self.best_placed(placed, saved)
    }

    /// The one node that has kept more of the saved neighbours than any other.
    fn best_placed(
        &self,
        nodes: impl IntoIterator<Item = BlockId>,
        saved: &Unnamed,
    ) -> Option<BlockId> {
        let mut ranked =
            Vec::from_iter(nodes.into_iter().map(|node| (self.old_neighbours(node, saved), node)));
        ranked.sort_unstable();
        let (kept, best) = ranked.pop()?;
        ranked.last().is_none_or(|(second, _)| *second < kept).then_some(best)
    }
}
