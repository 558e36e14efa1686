//! Each edit, in terms of what either format can write.

use std::collections::{BTreeMap, HashMap, HashSet};

use emath::Pos2;
use stagecue_graph::editing::{Role, is_variable_name};

use super::edit::{Done, Edit};
use super::ids::{self, NewIds};
use super::pen::{Anchor, NewNode, Pen};
use super::sheet::{Comment, Port, Sheet};
use super::{fresh, rename, speech};
use crate::model::refusal::Refusal;

pub(super) fn apply(pen: &mut dyn Pen, edit: &Edit) -> Done {
    if !is_about(pen.sheet(), edit) {
        return Err(Refusal::Gone);
    }
    ids::give(pen, changed_node(edit))?;
    let kinds = pen.kinds().clone();
    let new_node = |pen: &dyn Pen, kind: &str| {
        let found = kinds.find(pen.sheet().format, kind);
        let kind = found.ok_or_else(|| Refusal::UnknownKind(kind.to_owned()))?;
        Done::Ok(fresh::node(kind, pen))
    };
    match edit {
        Edit::Set { node, slot, text } => pen.set(vec![(*node, *slot, text.clone())]),
        Edit::Document { node, text } => pen.document(*node, text),
        Edit::Add { kind, at, beside } => {
            let node = NewNode { position: Some(*at), ..new_node(pen, kind)? };
            add(pen, &[node], *beside)
        }
        Edit::AddLine { after } => {
            let (mut line, above) = (new_node(pen, "Say")?, &pen.sheet().nodes[*after]);
            line.head.splice(..0, above.get(None, "speaker").map(|it| ("speaker", it.to_owned())));
            let exit = above.next().map(|next| Port::at(*after, next));
            add(pen, &[line], exit)
        }
        Edit::WriteLines { node, script } => write_lines(pen, *node, script),
        Edit::AddRow { node } => {
            let owner = pen.sheet().nodes[*node].clone();
            let fields = fresh::row(&owner, pen.sheet(), pen.text());
            pen.add_row(*node, &fields)
        }
        Edit::RemoveRow { node, row } => pen.remove_row(*node, *row),
        Edit::SwapRows { node, upper } => pen.swap_rows(*node, *upper),
        Edit::Remove { nodes, comments } => {
            pen.comment(&Vec::from_iter(comments.iter().map(|&comment| (comment, None))))?;
            remove(pen, nodes)
        }
        Edit::Move { nodes, comments } => {
            let moved = |&(index, at): &(usize, Pos2)| {
                (index, Some(Comment { position: Some(at), ..pen.sheet().comments[index].clone() }))
            };
            pen.comment(&Vec::from_iter(comments.iter().map(moved)))?;
            pen.place(nodes)
        }
        Edit::Connect { from, to, keeps_others } => pen.connect(*from, *to, *keeps_others),
        Edit::Disconnect(port) => pen.disconnect(*port),
        Edit::StartAt(node) => pen.start_at(*node),
        Edit::RenameNode { node, to } => rename::node(pen, *node, to),
        Edit::Inherit { node, was } => rename::inherit(pen, *node, was),
        Edit::RenameOption { node, row, to } => rename::option(pen, *node, *row, to),
        Edit::Declare(variable) => {
            let (name, known) = (&variable.name, &pen.sheet().variables);
            match known.iter().any(|it| it.name == *name) {
                false if !is_variable_name(name) => Err(Refusal::BadVariableName(name.clone())),
                false if known.iter().any(|it| it.was.contains(name)) => {
                    Err(Refusal::NameTaken(name.clone()))
                }
                _ => pen.declare(variable),
            }
        }
        Edit::Undeclare(variable) => pen.undeclare(*variable),
        Edit::RenameVariable { variable, to } => rename::variable(pen, *variable, to),
        Edit::AddComment(comment) => {
            pen.comment(&[(pen.sheet().comments.len(), Some(comment.clone()))])
        }
        Edit::Reword { comment, text } => {
            let position = pen.sheet().comments[*comment].position;
            pen.comment(&[(*comment, Some(Comment { text: text.clone(), position }))])
        }
        Edit::Paste { text, at } => pen.import(text, *at),
    }
}

/// The node whose words or names an edit changes.
fn changed_node(edit: &Edit) -> Option<usize> {
    match *edit {
        Edit::Set { node, .. }
        | Edit::WriteLines { node, .. }
        | Edit::AddRow { node }
        | Edit::RemoveRow { node, .. }
        | Edit::SwapRows { node, .. }
        | Edit::RenameNode { node, .. }
        | Edit::Inherit { node, .. }
        | Edit::RenameOption { node, .. } => Some(node),
        _ => None,
    }
}

/// Whether all that an edit names is in the sheet.
fn is_about(sheet: &Sheet, edit: &Edit) -> bool {
    let has = |node: &usize| sheet.nodes.get(*node).is_some_and(|node| !node.is_stop);
    let has_row = |node: &usize, row: usize| has(node) && row < sheet.nodes[*node].rows.len();
    let has_port = |port: &Port| has(&port.node) && sheet.role(*port).is_some();
    let has_comment = |comment: &usize| *comment < sheet.comments.len();
    match edit {
        Edit::Set { node, slot, .. } => has_port(&Port::at(*node, *slot)),
        Edit::Add { beside, .. } => beside.iter().all(has_port),
        Edit::AddRow { node } => has(node) && sheet.nodes[*node].kind.rows.is_some(),
        Edit::Document { node, .. }
        | Edit::AddLine { after: node }
        | Edit::WriteLines { node, .. }
        | Edit::StartAt(node)
        | Edit::Inherit { node, .. }
        | Edit::RenameNode { node, .. } => has(node),
        Edit::RemoveRow { node, row } | Edit::RenameOption { node, row, .. } => has_row(node, *row),
        Edit::SwapRows { node, upper } => has_row(node, upper.saturating_add(1)),
        Edit::Remove { nodes, comments } => {
            nodes.iter().all(has) && comments.iter().all(has_comment)
        }
        Edit::Move { nodes, comments } => {
            nodes.iter().all(|it| has(&it.0)) && comments.iter().all(|it| has_comment(&it.0))
        }
        Edit::Connect { from, to, .. } => has_port(from) && has_port(to),
        Edit::Disconnect(port) => has_port(port),
        Edit::Undeclare(variable) | Edit::RenameVariable { variable, .. } => {
            *variable < sheet.variables.len()
        }
        Edit::Reword { comment, .. } => has_comment(comment),
        Edit::Declare(_) | Edit::AddComment(_) | Edit::Paste { .. } => true,
    }
}

fn write_lines(pen: &mut dyn Pen, node: usize, script: &str) -> Done {
    let own = pen.sheet().nodes[node].clone();
    let [Some(speaker), Some(text), Some(next)] =
        ["speaker", "text", "next"].map(|name| own.slot(None, name))
    else {
        return Err(Refusal::Gone);
    };
    let mut lines = speech::lines(script, own.text(speaker).unwrap_or_default()).into_iter();
    let Some((name, words)) = lines.next() else {
        return pen.set(vec![(node, text, String::new())]);
    };
    pen.set(vec![(node, speaker, name.to_owned()), (node, text, words.to_owned())])?;
    let mut ids = NewIds::of_nodes(pen);
    let line = |(name, words): (&str, &str)| {
        let speaker = (!name.is_empty()).then(|| ("speaker", name.to_owned()));
        let head = speaker.into_iter().chain([("text", words.to_owned())]).collect();
        NewNode {
            kind: &own.kind,
            name: Some(ids.make(&own.kind.name)),
            head,
            rows: Vec::new(),
            position: None,
        }
    };
    let others = Vec::from_iter(lines.map(line));
    if others.is_empty() { Ok(()) } else { add(pen, &others, Some(Port::at(node, next))) }
}

/// On an exit, each of the nodes leads to the next.
fn add(pen: &mut dyn Pen, nodes: &[NewNode<'_>], beside: Option<Port>) -> Done {
    let Some(port) = beside else { return pen.add(nodes, None).map(drop) };
    let sheet = pen.sheet();
    let (role, source) = (sheet.role(port), Anchor::of(pen, port.node));
    let onward = sheet.wire_from(port).filter(|wire| !wire.is_implied);
    let onward = onward.map(|wire| Anchor::of(pen, wire.to.node));
    let is_own_way = port.slot.is_some() && port.slot == sheet.nodes[port.node].next();
    let new = pen.add(nodes, is_own_way.then_some(port.node))?;
    let port = Port { node: source.find(pen)?, ..port };
    let ports = Vec::from_iter(pen.sheet().nodes[new].slots().map(|(slot, it)| (slot, it.role)));
    let ports = ports.into_iter().map(|(slot, role)| (Port::at(new, slot), role));
    let mut refusal = Refusal::NoInput;
    if let (Some(Role::Exit), Some(_)) = (role, port.slot) {
        let (end, onward) = (new + nodes.len(), onward.map(|it| it.find(pen)).transpose()?);
        let inner = (new..end).filter_map(|node| {
            let to = if node + 1 < end { Some(node + 1) } else { onward };
            Some((Port::at(node, pen.sheet().nodes[node].next()?), to))
        });
        let exits = Vec::from_iter([(port, Some(new))].into_iter().chain(inner));
        return pen.lead(&exits);
    }
    // The wire goes to the first port that takes it.
    for (own, own_role) in ports {
        let (from, to) = match (role, own_role) {
            (Some(Role::Output(_)), Role::Input(_) | Role::Text(_)) => (port, own),
            (Some(Role::Input(_) | Role::Text(_)), Role::Output(_)) => (own, port),
            (Some(Role::Exit), Role::Exit) => (own, port),
            _ => continue,
        };
        match pen.connect(from, to, false) {
            Ok(()) => return Ok(()),
            Err(why) => refusal = why,
        }
    }
    Err(refusal)
}

fn remove(pen: &mut dyn Pen, nodes: &[usize]) -> Done {
    let (sheet, gone) = (pen.sheet(), HashSet::<usize>::from_iter(nodes.iter().copied()));
    // Where a run that came to a node would now go on. Passing nodes are noted, as a run may be long.
    let mut heirs = HashMap::new();
    let mut heir = |first: usize| {
        let (mut passed, mut at) = (Vec::new(), Some(first));
        while let Some(node) = at.filter(|node| gone.contains(node)) {
            if let Some(&known) = heirs.get(&node) {
                at = known;
                break;
            }
            heirs.insert(node, None);
            passed.push(node);
            at = sheet.after(node).filter(|_| sheet.nodes[node].exits().count() == 1);
        }
        heirs.extend(passed.into_iter().map(|node| (node, at)));
        at
    };
    let is_alone =
        |from: Port| sheet.wires_from(from.node).iter().filter(|it| it.from == from).count() == 1;
    let cut = sheet.wires.iter().filter(|wire| {
        let is_cut = gone.contains(&wire.to.node) && !gone.contains(&wire.from.node);
        is_cut && wire.to.slot.is_none() && !wire.is_implied && is_alone(wire.from)
    });
    let bridges =
        Vec::from_iter(cut.filter_map(|wire| Some((wire.from, Some(heir(wire.to.node)?)))));
    // The second line of a run stands where the first did.
    let is_line = |node: usize| sheet.nodes[node].is("Say");
    let places = Vec::from_iter(nodes.iter().filter_map(|&node| {
        let next = heir(node).filter(|&it| is_line(node) && is_line(it))?;
        sheet.nodes[node]
            .position
            .filter(|_| sheet.nodes[next].position.is_none())
            .map(|at| (next, at))
    }));
    let places = Vec::from_iter(BTreeMap::from_iter(places));
    let start = sheet.start().filter(|it| gone.contains(it) && !sheet.nodes[*it].is("Event"));
    let start = start.and_then(&mut heir).map(|node| Anchor::of(pen, node));
    let anchors = Vec::from_iter(nodes.iter().map(|&node| Anchor::of(pen, node)));

    pen.place(&places)?;
    pen.lead(&bridges)?;
    let nodes = Vec::from_iter(anchors.into_iter().filter_map(|anchor| anchor.find(pen).ok()));
    pen.remove(&nodes)?;
    start.and_then(|it| it.find(pen).ok()).map_or(Ok(()), |node| pen.start_at(node))
}
