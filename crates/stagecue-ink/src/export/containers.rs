//! The tree of an export's containers, and the paths into it.

use std::fmt::Write;

use super::Program;
use super::ids::{ContainerId, CounterId, Pc};
use super::instruction::{Op, Text};

const COUNTS_AT_START_ONLY: u8 = 4;

/// Its instructions lie together: `enter`, the content, `last`, and then its named children.
#[derive(Debug, Default)]
pub(crate) struct Container {
    pub parent: Option<ContainerId>,
    /// The root stands for all that comes before the first knot.
    pub knot: ContainerId,
    /// What its parent knows it by. It may be empty.
    pub name: Text,
    /// The `#n` in its ending.
    pub(super) own_name: Option<Text>,
    /// Whether it is a part of its parent's content, and not entered only by name.
    pub is_inline: bool,
    pub(super) flags: u8,
    pub counter: Option<CounterId>,
    /// Whether the turn of its last visit can be read.
    pub is_timed: bool,
    pub enter: Pc,
    pub last: Pc,
    pub end: Pc,
    pub(super) elements: Run,
    /// Those that have a name, by [`Program::sort_key`].
    pub(super) children: Run,
}

impl Container {
    pub(crate) fn holds(&self, pc: Pc) -> bool {
        self.enter < pc && pc < self.end
    }

    /// If so, a divert into its middle is no visit, and one from inside it to its start is.
    pub(crate) fn counts_at_start_only(&self) -> bool {
        self.flags & COUNTS_AT_START_ONLY != 0
    }
}

/// A container's share of a table that all of them use.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Run(u32, u32);

impl Run {
    pub(super) fn extend<T>(table: &mut Vec<T>, entries: impl Iterator<Item = T>) -> Self {
        let start = table.len();
        table.extend(entries);
        Self(start as u32, table.len() as u32)
    }

    fn of<T>(self, table: &[T]) -> &[T] {
        &table[self.0 as usize..self.1 as usize]
    }
}

/// What a path ends at.
#[derive(Clone, Copy)]
pub(crate) enum Found {
    Named(ContainerId),
    Element(Pc),
}

impl Program {
    /// The container whose array has this instruction. For a container's start, that is its parent.
    pub(crate) fn owner(&self, pc: Pc) -> ContainerId {
        self.sites[pc].owner
    }

    pub(crate) fn knot_at(&self, pc: Pc) -> ContainerId {
        let container = self.container_at(Found::Element(pc));
        self.containers[container.unwrap_or(self.owner(pc))].knot
    }

    pub(crate) fn name_of(&self, container: ContainerId) -> &str {
        self.text(self.containers[container].name)
    }

    /// The start of each element of its content.
    pub(crate) fn elements(&self, container: ContainerId) -> &[Pc] {
        self.containers[container].elements.of(&self.elements)
    }

    pub(crate) fn children(&self, container: ContainerId) -> &[ContainerId] {
        self.containers[container].children.of(&self.children)
    }

    /// Puts `c-9` before `c-10`.
    pub(super) fn sort_key(&self, container: ContainerId) -> (usize, &str) {
        let name = self.name_of(container);
        (name.len(), name)
    }

    /// Of several with the name, the last.
    pub(crate) fn child(&self, parent: ContainerId, name: &str) -> Option<ContainerId> {
        let children = self.children(parent);
        let after = children.partition_point(|it| self.sort_key(*it) <= (name.len(), name));
        children[..after].last().copied().filter(|it| self.name_of(*it) == name)
    }

    /// A container, and then each that it is in.
    pub(crate) fn ancestry(&self, container: ContainerId) -> impl Iterator<Item = ContainerId> {
        std::iter::successors(Some(container), |it| self.containers[*it].parent)
    }

    /// What `path` names, as written in an instruction of the container `from`.
    pub(crate) fn find(&self, from: ContainerId, path: &str) -> Option<Found> {
        let relative = path.strip_prefix(".^").map(|keys| (from, keys));
        let (start, keys) = relative.unwrap_or((ContainerId::ROOT, path));
        keys.split('.').filter(|key| !key.is_empty()).try_fold(Found::Named(start), |found, key| {
            let container = self.container_at(found)?;
            match key.parse::<usize>() {
                Ok(index) => self.elements(container).get(index).copied().map(Found::Element),
                Err(_) if key == "^" => self.containers[container].parent.map(Found::Named),
                Err(_) => self.child(container, key).map(Found::Named),
            }
        })
    }

    pub(crate) fn find_container(&self, path: &str) -> Option<ContainerId> {
        self.container_at(self.find(ContainerId::ROOT, path)?)
    }

    pub(crate) fn container_at(&self, found: Found) -> Option<ContainerId> {
        match (found, self.ops[self.pc_of(found)]) {
            (_, Op::Enter(container)) => Some(container),
            _ => None,
        }
    }

    pub(crate) fn pc_of(&self, found: Found) -> Pc {
        match found {
            Found::Named(container) => self.containers[container].enter,
            Found::Element(pc) => pc,
        }
    }

    /// Where a divert to a container lands. That is past its start, as the divert does the counting.
    pub(crate) fn start_of(&self, container: ContainerId) -> Pc {
        let Container { enter, last, .. } = self.containers[container];
        if enter.next() == last { enter } else { enter.next() }
    }

    /// The temporaries that it opens by declaring.
    pub(crate) fn parameters(&self, container: ContainerId) -> usize {
        let declares = |pc: &&Pc| matches!(self.ops[**pc], Op::DeclareTemporary(_));
        self.elements(container).iter().take_while(declares).count()
    }

    /// The position of an instruction in its [owner](Self::owner). The ending comes last.
    pub(crate) fn index_of(&self, pc: Pc) -> usize {
        self.elements(self.owner(pc)).partition_point(|element| *element < pc)
    }

    /// As ink writes it: by name where there is one, and otherwise by position.
    pub(crate) fn path(&self, container: ContainerId) -> String {
        let mut path = String::new();
        for id in Vec::from_iter(self.ancestry(container)).into_iter().rev() {
            let Container { parent: Some(parent), enter, is_inline, .. } = self.containers[id]
            else {
                continue;
            };
            path += if parent == ContainerId::ROOT { "" } else { "." };
            let name = self.name_of(id);
            let is_key = !name.contains(['.', '^']) && name.parse::<usize>().is_err();
            if !is_inline || (is_key && self.child(parent, name) == Some(id)) {
                path += name;
            } else {
                let _ = write!(path, "{}", self.index_of(enter));
            }
        }
        path
    }

    pub(crate) fn path_to(&self, pc: Pc) -> String {
        match (self.ops[pc], self.owner(pc)) {
            (Op::Enter(container), _) => self.path(container),
            (_, ContainerId::ROOT) => self.index_of(pc).to_string(),
            (_, owner) => format!("{}.{}", self.path(owner), self.index_of(pc)),
        }
    }

    /// Whether the writer named it, as a knot, a stitch or a label, and not the compiler.
    pub(crate) fn has_writers_name(&self, container: ContainerId) -> bool {
        let name = self.name_of(container);
        let stem = name.trim_end_matches(|it: char| it.is_ascii_digit());
        self.is_section(container)
            || !(name == "b" || matches!(stem, "" | "c-" | "g-" | "s" | "$r"))
    }

    /// Whether it is a knot or a stitch.
    pub(crate) fn is_section(&self, id: ContainerId) -> bool {
        let Container { parent, knot, is_inline, .. } = self.containers[id];
        // The compiler's own names begin a level further down, where a knot's weave is.
        parent.is_some() && !is_inline && (knot == id || parent == Some(knot))
    }

    /// The stitch that an instruction is in, or else its knot.
    pub(crate) fn section_at(&self, pc: Pc) -> ContainerId {
        let mut ancestry = self.ancestry(self.owner(pc));
        ancestry.find(|it| self.is_section(*it)).unwrap_or(ContainerId::ROOT)
    }

    /// Every instruction in a container, in an order that does not depend on that of JSON's keys.
    /// Its ending comes after its named children, and the root's leaves out the knots.
    pub(crate) fn walk(&self, container: ContainerId) -> impl Iterator<Item = Pc> {
        let mut open = vec![(container, 0)];
        std::iter::once(self.containers[container].enter).chain(std::iter::from_fn(move || {
            loop {
                let (id, done) = open.last_mut()?;
                let (id, index) = (*id, std::mem::replace(done, *done + 1));
                let children = if id == ContainerId::ROOT { &[] } else { self.children(id) };
                let pc = match self.elements(id).get(index) {
                    Some(pc) => *pc,
                    None => match children.get(index - self.elements(id).len()) {
                        Some(child) if self.containers[*child].is_inline => continue,
                        Some(child) => self.containers[*child].enter,
                        None => return open.pop().map(|_| self.containers[id].last),
                    },
                };
                if let Op::Enter(inner) = self.ops[pc] {
                    open.push((inner, 0));
                }
                return Some(pc);
            }
        }))
    }
}
