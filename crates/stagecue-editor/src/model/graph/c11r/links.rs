//! The links of a script: which may be made, and keeping their port numbers right.

use std::collections::{BTreeMap, HashSet};

use stagecue_graph::editing::Role;
use stagecue_graph::{Files, Severity, check};

use super::read::Side;
use super::{C11rPen, splice};
use crate::model::files::patch::Splice;
use crate::model::graph::edit::Done;
use crate::model::graph::pen::{Pen, attempt};
use crate::model::graph::sheet::{Node, Port, Slot, Wire};
use crate::model::refusal::Refusal;

impl C11rPen {
    /// What takes away the links of the wires that `is_cut` picks.
    pub(super) fn cut(&self, is_cut: impl Fn(&Wire) -> bool) -> Vec<Splice> {
        let cut = self.index.links.iter().filter(|it| it.says.wire.as_ref().is_some_and(&is_cut));
        cut.map(|link| splice::remove(&self.text, &link.range)).collect()
    }

    /// Gives each exit another first link, or takes that away. Its further links stay, in their order.
    pub(super) fn relink(&mut self, exits: &[(Port, Option<usize>)]) -> Done {
        let linked = exits.iter().filter_map(|&(from, to)| Some((from, Port::entrance(to?))));
        let linked = linked.map(|(from, to)| Ok((from, self.link(from, to)?)));
        let (mut new, mut splices) = (linked.collect::<Done<BTreeMap<_, _>>>()?, Vec::new());
        for link in &self.index.links {
            let text = link.says.wire.and_then(|wire| new.remove(&wire.from));
            splices.extend(text.map(|text| Splice::replace(link.range.clone(), text)));
        }
        splices.extend(self.appending("connections", &Vec::from_iter(new.into_values())));
        self.commit(splices)?;
        let ended = exits.iter().filter(|(_, to)| to.is_none());
        let ended = ended.filter_map(|(from, _)| Some((*from, self.sheet.wire_from(*from)?)));
        let ended = BTreeMap::from_iter(ended);
        self.commit(self.cut(|wire| ended.get(&wire.from) == Some(&wire)))
    }

    pub(super) fn link(&self, from: Port, to: Port) -> Done<String> {
        let mut attributes = Vec::new();
        for (side, port) in [(Side::Output, from), (Side::Input, to)] {
            let (node, (id, number)) = (&self.sheet().nodes[port.node], side.attributes());
            let found =
                side.ports(node).position(|slot| slot == port.slot).ok_or(Refusal::NoInput)?;
            attributes.push((id, node.number.ok_or(Refusal::Malformed)?.to_string()));
            attributes.push((number, found.to_string()));
        }
        Ok(splice::element("link", &attributes, ""))
    }

    /// It leaves the pen as it was if the link is refused.
    pub(super) fn join(&mut self, from: Port, to: Port, keeps_others: bool) -> Done {
        let is_event = |port| self.sheet().role(port) == Some(Role::Exit);
        if is_event(from) != is_event(to) {
            return Err(Refusal::EventAndValue);
        }
        let (link, is_event) = (self.link(from, to)?, is_event(from));
        if self.leads(to.node, from.node) {
            return Err(Refusal::Cycle);
        }
        // The checker knows what each block gives for the inputs that it has.
        let known = (!is_event).then(|| HashSet::<String>::from_iter(self.errors()));
        attempt(self, |pen| {
            pen.commit(pen.cut(|wire| match is_event {
                true => wire.from == from && (!keeps_others || wire.to == to),
                false => wire.to == to,
            }))?;
            pen.append("connections", &[link])?;
            let new =
                known.and_then(|known| pen.errors().into_iter().find(|it| !known.contains(it)));
            new.map_or(Ok(()), |error| Err(Refusal::WrongType(error)))
        })
    }

    fn errors(&self) -> Vec<String> {
        let files = Files::embedded([("script.c11r", &*self.text)]);
        let report = check(&files, &["script.c11r"], &self.kinds.catalog);
        let errors = report.diagnostics().iter().filter(|it| it.severity() == Severity::Error);
        errors.map(|error| error.message().to_owned()).collect()
    }

    /// Whether links of either kind lead from one block to the other.
    fn leads(&self, from: usize, to: usize) -> bool {
        let (mut seen, mut pending) = (HashSet::from([from]), vec![from]);
        while let Some(node) = pending.pop() {
            let onward = self.sheet().wires_from(node).iter().map(|wire| wire.to.node);
            pending.extend(onward.filter(|&next| seen.insert(next)));
        }
        seen.contains(&to)
    }

    /// What keeps each link on its row, once every row is where `moved` says, or gone.
    pub(super) fn renumber(
        &self,
        node: usize,
        moved: impl Fn(usize) -> Option<usize>,
    ) -> Vec<Splice> {
        let own: &Node = &self.sheet().nodes[node];
        let mut splices = Vec::new();
        let wires = self.index.links.iter().map(|link| link.says.wire);
        for (link, wire) in self.entries("connections", "link").zip(wires) {
            let ends =
                wire.iter().flat_map(|wire| [(Side::Output, wire.from), (Side::Input, wire.to)]);
            for (side, port) in ends.filter(|(_, port)| port.node == node) {
                let Some(Slot { row: Some(row), field }) = port.slot else { continue };
                let slot = moved(row).map(|row| Slot { row: Some(row), field });
                match slot.and_then(|slot| side.ports(own).position(|it| it == Some(slot))) {
                    Some(number) => {
                        let number = number.to_string();
                        splices.extend(splice::set(
                            &self.text,
                            link,
                            side.attributes().1,
                            Some(&number),
                        ));
                    }
                    None => splices.push(splice::remove(&self.text, &link.range)),
                }
            }
        }
        splices
    }
}
