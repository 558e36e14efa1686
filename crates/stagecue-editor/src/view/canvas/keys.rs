//! What keys do in the fields of a card, besides writing in them.

use crate::model::board::Content;
use crate::model::graph::speech::split_speaker;
use crate::model::{Card, Edit, Look, Sheet, Slot};
use crate::view::field::{Typed, Way};
use crate::view::intent::{Desk, Intent};

/// Enter makes the next line or option, and Backspace in an empty line takes that away.
pub(super) fn react(
    sheet: &Sheet,
    card: &Card,
    node: usize,
    slot: Slot,
    typed: &Typed,
    desk: &mut Desk<'_>,
) {
    let own = &sheet.nodes[node];
    let enter = |node: usize, row| {
        sheet.nodes[node].slot(row, "text").map(|slot| Intent::Enter(node, slot))
    };
    let is_text = Some(slot) == own.slot(slot.row, "text");
    if typed.response.gained_focus() {
        desk.ask(Intent::SelectNode(node));
    }
    let speaker = own.slot(None, "speaker").filter(|_| is_text);
    if let (Some(speaker), Some(old), Some(new)) = (speaker, &typed.before, &typed.changed) {
        if typed.is_pasted && new.contains('\n') && !old.contains('\n') {
            desk.ask(Intent::Amend(Edit::WriteLines { node, script: new.to_owned() }));
        } else if let Some((name, text)) = spoken(old, new) {
            desk.edit(Edit::Set { node, slot: speaker, text: name.to_owned() });
            desk.ask(Intent::Amend(Edit::Set { node, slot, text: text.to_owned() }));
        }
    }
    if let Some((node, slot)) = typed.left_by.and_then(|way| neighbour(card, (node, slot), way)) {
        desk.ask(Intent::Enter(node, slot));
    }
    if typed.is_entered {
        let next_row = slot.row.map_or(0, |row| row + 1);
        match &*own.kind.name {
            "Say" if is_text => desk.edit(Edit::AddLine { after: node }),
            "Say" => desk.intents.extend(enter(node, None)),
            "Choice" if next_row < own.rows.len() => {
                desk.intents.extend(enter(node, Some(next_row)))
            }
            "Choice" if is_text && own.text(slot) != Some("") => desk.ask(Intent::AddRow(node)),
            _ => match neighbour(card, (node, slot), Way::Down) {
                Some((node, slot)) => desk.ask(Intent::Enter(node, slot)),
                None => typed.response.surrender_focus(),
            },
        }
    } else if typed.is_erased && is_text {
        match (slot.row, card.nodes.iter().position(|it| *it == node)) {
            (Some(row @ 1..), _) => {
                desk.intents.extend(enter(node, Some(row - 1)));
                desk.edit(Edit::RemoveRow { node, row });
            }
            (None, Some(line)) if card.nodes.len() > 1 => {
                desk.intents.extend(enter(card.nodes[line.checked_sub(1).unwrap_or(1)], None));
                desk.edit(Edit::Remove { nodes: vec![node], comments: Vec::new() });
            }
            _ => {}
        }
    }
}

/// The speaker and the rest, if a line has just been begun with `Name: `.
fn spoken<'a>(old: &str, new: &'a str) -> Option<(&'a str, &'a str)> {
    split_speaker(new).filter(|(_, rest)| new[..new.len() - rest.len()].trim_end().starts_with(old))
}

/// The field above or below one, leaving out speakers and variants.
fn neighbour(card: &Card, field: (usize, Slot), way: Way) -> Option<(usize, Slot)> {
    let mut fields = Vec::from_iter(card.parts.iter().filter_map(|part| match part.content {
        Content::Field { node, slot, look, .. } => Some(((node, slot), look)),
        _ => None,
    }));
    if let Way::Up = way {
        fields.reverse();
    }
    let mut beyond = fields.into_iter().skip_while(|(it, _)| *it != field).skip(1);
    beyond.find(|(_, look)| matches!(look, Look::Prose | Look::Code)).map(|(it, _)| it)
}
