//! The entries of a script that name blocks by their numbers, and the sheet that follows from them.

use std::ops::Range;

use emath::Pos2;
use foldhash::{HashMap, HashSet};
use stagecue_graph::editing::{Difference, Element};

use super::read::{self, Side};
use crate::model::graph::kinds::Kinds;
use crate::model::graph::renewal::{Written, renew, starting_in};
use crate::model::graph::sheet::{Comment, Node, Port, Sheet, Wire};

/// Each is kept as it was read, as an edit changes few of them.
#[derive(Clone, Debug, Default)]
pub(super) struct Index {
    pub links: Vec<Entry<Link>>,
    notes: Vec<Entry<Note>>,
    /// The position of the first block of each number.
    by_number: HashMap<u64, usize>,
}

#[derive(Clone, Debug)]
pub(super) struct Entry<T> {
    pub range: Range<usize>,
    pub says: T,
}

#[derive(Clone, Debug)]
pub(super) struct Link {
    /// The numbers of the block and of the port, on each of [`SIDES`].
    ends: [[Option<u64>; 2]; 2],
    /// What it joins, unless it names something that is absent.
    pub wire: Option<Wire>,
}

#[derive(Clone, Debug)]
struct Note {
    block: Option<u64>,
    content: Noted,
}

#[derive(Clone, Debug)]
enum Noted {
    Place(Option<Pos2>),
    Doc(String),
    Comment(Comment),
    Other,
}

const SIDES: [Side; 2] = [Side::Output, Side::Input];

impl<T> Written for Entry<T> {
    fn range(&self) -> &Range<usize> {
        &self.range
    }

    fn range_mut(&mut self) -> &mut Range<usize> {
        &mut self.range
    }
}

impl Index {
    /// Brings itself and a sheet up to their file, in which these stretches have been read again.
    pub(super) fn refresh(
        &mut self,
        sheet: &mut Sheet,
        stretches: &[Difference],
        root: &Element,
        kinds: &Kinds,
    ) {
        let (mut has_new_blocks, mut has_new_notes) = (false, false);
        for stretch in stretches {
            let entries = |section: &'static str| {
                let sections = root.children.iter().filter(move |it| it.name == section);
                sections.map(|section| &section.children).flat_map(|entries| {
                    &entries[starting_in(entries, &stretch.new, |entry| entry.range.start)]
                })
            };
            let blocks = entries("blocks").filter(|it| it.name == "block");
            has_new_blocks |=
                renew(&mut sheet.nodes, stretch, blocks.map(|it| read::node(it, kinds)));
            has_new_notes |= renew(&mut self.notes, stretch, entries("metadata").map(note));
            renew(
                &mut self.links,
                stretch,
                entries("connections").filter(|it| it.name == "link").map(link),
            );
        }
        if has_new_blocks {
            let numbered = sheet.nodes.iter().enumerate().rev();
            self.by_number.clear();
            self.by_number.extend(numbered.filter_map(|(at, it)| Some((it.number?, at))));
        }
        if has_new_blocks || has_new_notes {
            self.apply_notes(sheet);
        }
        let links = self.links.iter_mut().map(|link| &mut link.says);
        for link in links.filter(|link| has_new_blocks || link.wire.is_none()) {
            link.wire = link.join(&sheet.nodes, &self.by_number);
        }
        self.list_wires(sheet);
        sheet.variables = read::entries(root, "vars", "item").map(read::variable).collect();
    }

    fn apply_notes(&self, Sheet { nodes, comments, .. }: &mut Sheet) {
        nodes.iter_mut().for_each(|node| (node.position, node.doc) = (None, None));
        comments.clear();
        for Note { block, content } in self.notes.iter().map(|note| &note.says) {
            match (content, block.and_then(|number| self.by_number.get(&number))) {
                (Noted::Comment(comment), _) => comments.push(comment.clone()),
                (Noted::Place(at), Some(&node)) => nodes[node].position = *at,
                (Noted::Doc(text), Some(&node)) => {
                    nodes[node].doc.get_or_insert_with(|| text.clone());
                }
                _ => {}
            }
        }
    }

    /// It sorts their places, which are quicker to move than they are.
    fn list_wires(&self, sheet: &mut Sheet) {
        let wires = self.links.iter().filter_map(|link| link.says.wire.as_ref());
        let mut sorted = Vec::from_iter(wires.map(|wire| (wire.from.node, wire)));
        sorted.sort_by_key(|(from, _)| *from);
        sheet.wires.clear();
        sheet.wires.extend(sorted.into_iter().map(|(_, wire)| *wire));
    }

    /// The links, places and docs of these blocks.
    pub(super) fn about(&self, blocks: &HashSet<u64>) -> impl Iterator<Item = &Range<usize>> {
        let is_one = |block: Option<u64>| block.is_some_and(|number| blocks.contains(&number));
        let links =
            self.links.iter().filter(move |it| it.says.ends.iter().any(|end| is_one(end[0])));
        let notes = self.notes.iter().filter(move |Entry { says, .. }| {
            matches!(says.content, Noted::Place(_) | Noted::Doc(_)) && is_one(says.block)
        });
        links.map(|link| &link.range).chain(notes.map(|note| &note.range))
    }

    /// The numbers above that of every block, and of every entry that names one that is absent.
    pub(super) fn unused_numbers(&self) -> impl Iterator<Item = u64> + use<> {
        let linked = self.links.iter().flat_map(|link| link.says.ends.map(|[block, _]| block));
        let named = linked.chain(self.notes.iter().map(|note| note.says.block)).flatten();
        let (mut highest, mut huge) = (0, HashSet::default());
        self.by_number.keys().copied().chain(named).for_each(|number| {
            match number < u64::MAX / 2 {
                true => highest = number.max(highest),
                false => _ = huge.insert(number),
            }
        });
        (highest + 1..).filter(move |number| !huge.contains(number))
    }
}

impl Link {
    fn join(&self, nodes: &[Node], by_number: &HashMap<u64, usize>) -> Option<Wire> {
        let end = |at: usize| {
            let [block, port] = self.ends[at];
            let node = *by_number.get(&block?)?;
            Some(Port { node, slot: SIDES[at].ports(&nodes[node]).nth(port?.try_into().ok()?)? })
        };
        Some(Wire { from: end(0)?, to: end(1)?, is_implied: false })
    }
}

fn link(element: &Element) -> Entry<Link> {
    let ends = SIDES.map(|side| <[_; 2]>::from(side.attributes()).map(|it| element.decimal(it)));
    Entry { range: element.range.clone(), says: Link { ends, wire: None } }
}

fn note(element: &Element) -> Entry<Note> {
    let (text, position) = (element.text.clone(), read::place(element));
    let content = match &*element.name {
        "gui" => Noted::Place(position),
        "doc" => Noted::Doc(text),
        "comment" => Noted::Comment(Comment { text, position }),
        _ => Noted::Other,
    };
    Entry { range: element.range.clone(), says: Note { block: element.decimal("id"), content } }
}
