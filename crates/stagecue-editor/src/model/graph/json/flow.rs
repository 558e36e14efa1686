//! Where JSON nodes lead. One without a `next` runs on into the node below, so whatever is added or
//! removed must leave its neighbours leading where the canvas shows them to.

use std::collections::BTreeSet;

use stagecue_graph::Format;

use super::JsonPen;
use super::splice::{amend, rearrange, string};
use crate::model::graph::edit::Done;
use crate::model::graph::ids::{self, NewIds};
use crate::model::graph::pen::{Anchor, Pen};
use crate::model::graph::sheet::{Port, Wire};
use crate::model::refusal::Refusal;

const STOP: &str = r#"{ "type": "end" }"#;

/// An exit and where it is to lead, both to be found again after other changes.
struct Way {
    from: Anchor,
    port: Port,
    to: Option<Anchor>,
}

impl JsonPen {
    fn way(&self, port: Port, to: Option<usize>) -> Way {
        Way { from: Anchor::of(self, port.node), port, to: to.map(|to| Anchor::of(self, to)) }
    }

    fn follow(&mut self, ways: Vec<Way>) -> Done {
        let found = |way: Way| {
            let port = Port { node: way.from.find(self).ok()?, ..way.port };
            Some((port, way.to.and_then(|to| to.find(self).ok())))
        };
        let exits = Vec::from_iter(ways.into_iter().filter_map(found));
        self.lead_exits(&exits)
    }

    fn is_stopped(&self, node: usize) -> bool {
        self.sheet().nodes.get(node + 1).is_some_and(|below| below.is_stop)
    }

    /// A node's `next`, if a run can leave by it for whatever stands below.
    fn runs_on(&self, node: usize) -> Option<Port> {
        let own = &self.sheet().nodes[node];
        let next = own.next().filter(|&next| own.text(next).is_none());
        next.filter(|_| own.uses_next(Format::Json)).map(|next| Port::at(node, next))
    }

    /// Makes a change to some nodes' fields. If that opens or closes a node's `next`, it gets or loses
    /// its stop, so that no wire appears by itself and no stop is left out of reach.
    pub(super) fn keeping_ways(
        &mut self,
        nodes: &[usize],
        change: impl FnOnce(&mut Self) -> Done,
    ) -> Done {
        let nodes = BTreeSet::from_iter(nodes.iter().copied()).into_iter();
        let before = Vec::from_iter(
            nodes.map(|it| (Anchor::of(self, it), self.sheet().nodes[it].uses_next(Format::Json))),
        );
        change(self)?;
        let (mut removed, mut added) = (Vec::new(), Vec::new());
        for (anchor, used_next) in before {
            let Ok(node) = anchor.find(self) else { continue };
            let has_below = node + 1 < self.sheet().nodes.len();
            match (self.runs_on(node).is_some(), self.is_stopped(node)) {
                (true, false) if !used_next && has_below => added.push((node + 1, STOP.to_owned())),
                (false, true) if used_next => removed.push(node + 1),
                _ => {}
            }
        }
        self.commit(rearrange(self.text(), self.list(), &removed, added))
    }

    pub(super) fn lead_exits(&mut self, exits: &[(Port, Option<usize>)]) -> Done {
        let is_own = |port: Port| port.slot == self.sheet().nodes[port.node].next();
        let is_below = |node: usize, to: usize| to == node + 1 + usize::from(self.is_stopped(node));
        let (own, branches): (Vec<_>, Vec<_>) = exits.iter().partition(|(port, _)| is_own(*port));
        let far = exits
            .iter()
            .filter_map(|&(port, to)| to.filter(|&to| !is_own(port) || !is_below(port.node, to)));
        let far = Vec::from_iter(far.filter(|&it| self.sheet().nodes[it].name.is_none()));
        let [own, branches] = [own, branches]
            .map(|it| Vec::from_iter(it.into_iter().map(|&(port, to)| self.way(port, to))));
        self.give_ids(far)?;

        let mut fields = Vec::new();
        for Way { from, port, to } in branches {
            let name = to
                .map(|to| to.find(self))
                .transpose()?
                .and_then(|to| self.sheet().nodes[to].name.clone());
            fields.push((
                from.find(self)?,
                port.slot.ok_or(Refusal::NoInput)?,
                name.unwrap_or_default(),
            ));
        }
        self.set(fields)?;

        let (mut splices, mut removed, mut added) = (Vec::new(), Vec::new(), Vec::new());
        for Way { from, to, .. } in own {
            let (node, to) = (from.find(self)?, to.map(|to| to.find(self)).transpose()?);
            let (nodes, is_stopped) = (&self.sheet().nodes, self.is_stopped(node));
            let below = node + 1 + usize::from(is_stopped);
            let name = to.filter(|&to| to != below).and_then(|to| nodes[to].name.as_deref());
            splices.extend(amend(self.text(), self.object(node)?, &[("next", name.map(string))]));
            let is_bare_end =
                |it: usize| nodes[it].is("End") && self.list().children()[it].children().len() == 1;
            let could_run_on =
                below < nodes.len() && nodes[node].uses_next(Format::Json) && !is_bare_end(below);
            match to {
                Some(_) if is_stopped => removed.push(node + 1),
                None if !is_stopped && could_run_on => added.push((below, STOP.to_owned())),
                _ => {}
            }
        }
        splices.extend(rearrange(self.text(), self.list(), &removed, added));
        self.commit(splices)
    }

    /// Where one branch runs on into the start of another, a `next` tells the checker that it is meant.
    pub(super) fn name_join(&mut self, join: usize) -> Done {
        let sheet = self.sheet();
        let runs_on = |&node: &usize| self.runs_on(node).is_some() && !self.is_stopped(node);
        let above = (0..join).rev().take_while(runs_on).last().unwrap_or(join)..join;
        let is_branch =
            |wire: &&Wire| !wire.is_implied && wire.from.slot.is_some_and(|it| it.row.is_some());
        let forks = sheet.wires.iter().filter(is_branch).filter(|wire| wire.to.node == join);
        let is_joined = forks.map(|wire| wire.from.node).any(|fork| {
            let mut starts = sheet.wires_from(fork).iter().filter(is_branch).map(|it| it.to.node);
            !sheet.nodes[fork].is("Parallel")
                && starts.any(|start| above.contains(&start) && !(start..=join).contains(&fork))
        });
        let Some(name) = sheet.nodes[join].name.as_deref().filter(|_| is_joined) else {
            return Ok(());
        };
        self.commit(amend(self.text(), self.object(join - 1)?, &[("next", Some(string(name)))]))
    }

    fn give_ids(&mut self, mut nodes: Vec<usize>) -> Done {
        ids::give(self, nodes.iter().copied())?;
        // That leaves out events, and nodes that are too faulty to read.
        nodes.retain(|&node| self.sheet().nodes[node].name.is_none());
        if nodes.is_empty() {
            return Ok(());
        }
        let (mut splices, mut new) = (Vec::new(), NewIds::of_nodes(self));
        for node in BTreeSet::from_iter(nodes) {
            let id = new.make(&self.sheet().nodes[node].kind.name);
            splices.extend(amend(self.text(), self.object(node)?, &[("id", Some(string(&id)))]));
        }
        self.commit(splices)
    }

    /// Puts nodes in below `after`, or last. Nothing leads to them, and the last leads nowhere. It
    /// gives the position of the first.
    pub(super) fn insert(&mut self, nodes: Vec<String>, after: Option<usize>) -> Done<usize> {
        let count = self.sheet().nodes.len();
        let at = after.map_or(count, |node| node + 1 + usize::from(self.is_stopped(node)));
        let above = at.checked_sub(1).and_then(|above| self.runs_on(above));
        let mut ways =
            Vec::from_iter(above.map(|port| self.way(port, self.sheet().after(port.node))));
        let last = at + nodes.len() - 1;
        let added = nodes.into_iter().map(|node| (at, node)).collect();
        self.commit(rearrange(self.text(), self.list(), &[], added))?;
        ways.extend(self.runs_on(last).map(|port| self.way(port, None)));
        let first = Anchor::of(self, at);
        self.follow(ways)?;
        first.find(self)
    }

    pub(super) fn remove_nodes(&mut self, nodes: &[usize]) -> Done {
        let stops = nodes.iter().filter(|&&node| self.is_stopped(node)).map(|node| node + 1);
        let gone = BTreeSet::from_iter(nodes.iter().copied().chain(stops));
        let is_cut = |wire: &&Wire| {
            !wire.is_implied && gone.contains(&wire.to.node) && !gone.contains(&wire.from.node)
        };
        let cut = self.sheet().wires.iter().filter(is_cut);
        let ways = Vec::from_iter(cut.map(|wire| self.way(wire.from, None)));
        self.commit(rearrange(self.text(), self.list(), &Vec::from_iter(gone), Vec::new()))?;
        self.follow(ways)
    }

    /// The first node is the start, so an `event` goes there unless the writer has one already.
    pub(super) fn lead_start_to(&mut self, node: usize) -> Done {
        if node == 0 {
            return Ok(());
        }
        let (target, first) = (Anchor::of(self, node), &self.sheet().nodes[0]);
        if !first.is("Event") || !first.name.as_deref().is_some_and(|id| id.starts_with("start")) {
            let id = if self.sheet().ids().any(|id| id == "start") {
                NewIds::of_nodes(self).make("start")
            } else {
                "start".into()
            };
            let event = format!(r#"{{ "id": {}, "type": "event" }}"#, string(&id));
            self.commit(rearrange(self.text(), self.list(), &[], vec![(0, event)]))?;
        }
        let next = self.sheet().nodes[0].next().ok_or(Refusal::Malformed)?;
        self.lead_exits(&[(Port::at(0, next), Some(target.find(self)?))])
    }
}
