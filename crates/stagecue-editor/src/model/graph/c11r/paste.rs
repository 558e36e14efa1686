//! Copying blocks out of a script, and into one.

use std::collections::HashMap;

use emath::Pos2;

use super::{C11rPen, splice};
use crate::model::files::lines::lifted;
use crate::model::graph::edit::Done;
use crate::model::graph::ids::Copies;
use crate::model::graph::pen::Pen;
use crate::model::refusal::Refusal;

/// The entries that belong to blocks, by section, with their attributes that name one.
const PARTS: [(&str, &str, &[&str]); 4] = [
    ("blocks", "block", &["id"]),
    ("connections", "link", &["left_id", "right_id"]),
    ("metadata", "gui", &["id"]),
    ("metadata", "doc", &["id"]),
];

impl C11rPen {
    fn lifted(&self, section: &str) -> Vec<String> {
        let parts = PARTS.iter().filter(|part| part.0 == section);
        let entries = parts.flat_map(|part| self.entries(part.0, part.1));
        let owned = entries.filter(|it| it.name != "doc" || it.get("id").is_some());
        owned.map(|entry| lifted(&self.text, &entry.range)).collect()
    }

    pub(super) fn blocks_alone(&self) -> String {
        let section = |name| splice::element(name, &[], &splice::lines(&self.lifted(name)));
        splice::element(
            "c11r",
            &[],
            &splice::lines(&["blocks", "connections", "metadata"].map(section)),
        )
    }

    pub(super) fn paste(&mut self, text: &str, at: Pos2) -> Done {
        let mut copy =
            Self::new(text.into(), self.kinds.clone()).map_err(|_| Refusal::NothingToPaste)?;
        let nodes = copy.sheet().nodes.clone();
        if nodes.is_empty() {
            return Err(Refusal::NothingToPaste);
        }
        let corner = nodes.iter().filter_map(|node| node.position).reduce(Pos2::min).unwrap_or(at);
        let placed = nodes
            .iter()
            .enumerate()
            .filter_map(|(index, it)| Some((index, at + (it.position? - corner))));
        copy.place(&Vec::from_iter(placed))?;

        let numbers = nodes.iter().filter_map(|node| node.number).zip(self.index.unused_numbers());
        let numbers = HashMap::<u64, u64>::from_iter(numbers);
        let mut splices = Vec::new();
        for (section, entry, attributes) in PARTS {
            for (element, name) in copy
                .entries(section, entry)
                .flat_map(|it| attributes.iter().map(move |name| (it, name)))
            {
                let number = element.decimal(name).and_then(|old| numbers.get(&old));
                splices.extend(
                    number.and_then(|it| {
                        splice::set(&copy.text, element, name, Some(&it.to_string()))
                    }),
                );
            }
        }
        let mut copies = Copies::new(self, copy.sheet());
        for (node, block) in nodes.iter().zip(copy.entries("blocks", "block")) {
            let key = super::name_attribute(&node.kind);
            // A block that goes by its number would get another.
            if node.name.is_some() && (block.get(key).is_none() || copies.is_taken(node)) {
                splices.extend(splice::set(&copy.text, block, key, Some(&copies.rename(node))));
                splices.extend(splice::set(&copy.text, block, "was", None));
            }
        }
        copy.commit(splices)?;
        copies.change_uses(&mut copy)?;
        ["blocks", "connections", "metadata"]
            .into_iter()
            .try_for_each(|it| self.append(it, &copy.lifted(it)))
    }
}
