//! Ids for what is new, for copies, and for what has none yet.

use std::hash::{BuildHasher, Hash};

use foldhash::quality::FixedState;
use foldhash::{HashMap, HashSet};
use stagecue_graph::editing::{Mentioned, Role, missing_ids};

use super::edit::Done;
use super::pen::Pen;
use super::rename;
use super::sheet::{Node, Sheet};
use crate::model::files::patch::Splice;

/// Makes ids such as `say_k3f9`. They come from the whole file, not from a count, so that one is
/// neither that of a node that was removed, whose translations it would take, nor one from a
/// colleague's branch.
pub(super) struct NewIds {
    seed: u64,
    /// The hashes of those that are in use.
    taken: HashSet<u64>,
}

/// The ids of nodes that are being pasted. One that was cut keeps its own, and with that its saves
/// and translations.
pub(super) struct Copies {
    new: NewIds,
    in_target: HashSet<u64>,
    renamed: HashMap<String, String>,
}

pub(crate) fn hash(it: impl Hash) -> u64 {
    FixedState::default().hash_one(it)
}

impl NewIds {
    pub(super) fn besides<'a>(taken: impl Iterator<Item = &'a String>, file: &str) -> Self {
        Self { seed: hash(file), taken: taken.map(hash).collect() }
    }

    pub(super) fn of_nodes(pen: &dyn Pen) -> Self {
        Self::besides(pen.sheet().ids(), pen.text())
    }

    pub(super) fn make(&mut self, kind: &str) -> String {
        const LETTERS: &[u8; 32] = b"0123456789abcdefghjkmnpqrstvwxyz";
        let stem = kind.rsplit('.').next().unwrap_or(kind).trim_end_matches('?').to_lowercase();
        // The ids get longer before the short ones can run out.
        let length = if self.taken.len() < 1 << 18 { 4 } else { 8 };
        loop {
            self.seed = hash((self.seed, self.taken.len()));
            let letter = |place: u32| char::from(LETTERS[(self.seed >> (5 * place)) as usize % 32]);
            let id = format!("{stem}_{}", String::from_iter((0..length).map(letter)));
            if self.taken.insert(hash(&id)) {
                return id;
            }
        }
    }
}

impl Copies {
    pub(super) fn new(target: &dyn Pen, pasted: &Sheet) -> Self {
        let new = NewIds::besides(target.sheet().ids().chain(pasted.ids()), target.text());
        Self {
            new,
            in_target: target.sheet().ids().map(hash).collect(),
            renamed: HashMap::default(),
        }
    }

    pub(super) fn is_taken(&self, node: &Node) -> bool {
        node.ids().any(|id| self.in_target.contains(&hash(id)))
    }

    pub(super) fn rename(&mut self, node: &Node) -> String {
        let id = self.new.make(&node.kind.name);
        self.renamed.extend(node.name.clone().map(|old| (old, id.clone())));
        id
    }

    pub(super) fn change_uses(&self, pasted: &mut dyn Pen) -> Done {
        let new_name = |name: &str| self.renamed.get(name).cloned();
        pasted.set(rename::uses(pasted.sheet(), Mentioned::Node, &new_name))
    }
}

/// Gives these nodes and their options the ids that `stagecue ids` would, where they lack one. Saves
/// and translations know them by their words until then, so this comes before any change to those.
pub(super) fn give(pen: &mut dyn Pen, nodes: impl IntoIterator<Item = usize>) -> Done {
    let sheet = pen.sheet();
    let lacks_id = |node: &&Node| {
        let is_bare = |row| node.slot(Some(row), "id").is_some_and(|id| node.text(id).is_none());
        let is_nameless = node.name.is_none() && sheet.takes_id(&node.kind) && !node.is_stop;
        is_nameless || (0..node.rows.len()).any(is_bare)
    };
    // Nodes that read alike are told apart by their order, so they get their ids together.
    let words = |node: &Node| {
        let fields = node.slots().filter(|(_, field)| field.role != Role::Exit);
        hash((&node.kind.name, Vec::from_iter(fields.map(|(slot, _)| node.text(slot)))))
    };
    let wanted = nodes.into_iter().map(|node| &sheet.nodes[node]).filter(lacks_id);
    let wanted = HashSet::from_iter(wanted.map(words));
    if wanted.is_empty() {
        return Ok(());
    }
    let is_wanted =
        HashSet::from_iter((0..sheet.nodes.len()).filter(|&at| {
            lacks_id(&&sheet.nodes[at]) && wanted.contains(&words(&sheet.nodes[at]))
        }));
    let ids = missing_ids(pen.text(), sheet.format, &pen.kinds().catalog).into_iter();
    let owner = |offset| sheet.nodes.partition_point(|node| node.range.end <= offset);
    let ids = ids.filter(|id| is_wanted.contains(&owner(id.span.range().start)));
    pen.commit(ids.map(|id| Splice::replace(id.span.range(), id.text)).collect())
}
