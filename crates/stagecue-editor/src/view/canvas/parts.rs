//! What is on a card, and how the keyboard goes from field to field.

use egui::{Align2, Id, Rect, Sense, Stroke, StrokeKind, Ui, UiBuilder, Vec2, vec2};
use lucide_icons::Icon;

use super::Scene;
use super::card::small_button;
use crate::model::board::{Content, LINE};
use crate::model::graph::speech::split_speaker;
use crate::model::{Card, Edit, Look, Node, Sheet, Slot};
use crate::view::field::{self, Field, Typed, Way};
use crate::view::intent::{Desk, Intent};
use crate::view::{theme, widgets};

pub(super) fn draw(
    ui: &mut Ui,
    scene: &Scene<'_>,
    card: &Card,
    on_screen: Rect,
    desk: &mut Desk<'_>,
) {
    let (colours, zoom, painter) = (scene.colours, scene.camera.zoom, ui.painter().clone());
    let pointer = ui.ctx().pointer_hover_pos().filter(|_| ui.rect_contains_pointer(on_screen));
    // A field is as high as its text, and no higher.
    ui.spacing_mut().interact_size = Vec2::ZERO;
    let (focused, mut hovered_row) = (ui.memory(|memory| memory.focused()), None);
    for part in &card.parts {
        let rect = (part.rect * zoom).translate(on_screen.min.to_vec2());
        let is_needed = |node, slot| {
            let id = Some(field::id_of(desk.editor, node, slot));
            focused == id || desk.typing.wanted == id
        };
        // A run may be far longer than the window.
        if !scene.camera.view.intersects(rect)
            && !matches!(part.content, Content::Field { node, slot, .. } if is_needed(node, slot))
        {
            continue;
        }
        match (&part.content, scene.sheet) {
            (Content::Label(text, look), _) => {
                let mut job = theme::job(text, *look, zoom, colours);
                job.wrap.max_width = rect.width();
                job.wrap.max_rows = (part.rect.height() / LINE).round() as usize;
                painter.galley(rect.min, painter.layout_job(job), colours.text);
            }
            (Content::Outlet(name), _) => {
                let font = theme::font(Look::Aside, zoom);
                painter.text(rect.right_center(), Align2::RIGHT_CENTER, name, font, colours.weak);
            }
            (Content::Icon(name), _) => {
                painter.text(
                    rect.left_center(),
                    Align2::LEFT_CENTER,
                    theme::icon_named(name),
                    theme::icon_font(12.0 * zoom),
                    colours.weak,
                );
            }
            (Content::Line(node), _) if card.nodes.first() != Some(node) => {
                painter.hline(
                    rect.x_range().shrink(12.0 * zoom),
                    rect.top() - 2.0 * zoom,
                    Stroke::new(1.0, colours.well),
                );
            }
            (&Content::Row { node, row }, _) => {
                painter.rect_filled(rect, 6.0 * zoom, colours.well);
                hovered_row = hovered_row.or(pointer
                    .filter(|it| rect.expand2(vec2(0.0, 6.0 * zoom)).contains(*it))
                    .map(|_| (node, row, rect)));
            }
            (&Content::AddRow { node, noun }, _) => {
                let response = widgets::area(
                    ui,
                    rect,
                    ui.scope_id().with((card.key, "add")),
                    Sense::CLICK,
                    &format!("Add {noun}"),
                );
                let colour = if response.hovered() { colours.accent } else { colours.weak };
                painter.text(
                    rect.left_center(),
                    Align2::LEFT_CENTER,
                    format!("+ {noun}"),
                    theme::font(Look::Aside, zoom),
                    colour,
                );
                desk.intents.extend(response.clicked().then_some(Intent::AddRow(node)));
            }
            (&Content::Comment(comment), Some(sheet)) => {
                let id = comment_id(desk.editor, comment);
                let field = Field {
                    hint: "A note to yourself",
                    zoom: Some(zoom),
                    ..Field::new(id, "Comment", &sheet.comments[comment].text, Look::Prose)
                };
                let typed =
                    field.show(&mut ui.new_child(UiBuilder::new().max_rect(rect)), desk.typing);
                desk.intents.extend(
                    typed.changed.map(|text| Intent::Type(id, Edit::Reword { comment, text })),
                );
                if typed.is_entered {
                    typed.response.surrender_focus();
                }
            }
            (&Content::Field { node, slot, look, hint }, Some(sheet)) => {
                let (own, id) = (&sheet.nodes[node], field::id_of(desk.editor, node, slot));
                let (name, value) =
                    (own.field(slot).map_or("", |it| &it.name), own.text(slot).unwrap_or_default());
                let is_hovered = pointer.is_some_and(|at| rect.contains(at));
                if focused == Some(id) || is_hovered {
                    let colour = if focused == Some(id) {
                        colours.accent.gamma_multiply(0.7)
                    } else {
                        colours.border
                    };
                    painter.rect_stroke(
                        rect.expand2(vec2(3.0 * zoom, 0.0)),
                        4.0 * zoom,
                        Stroke::new(1.0, colour),
                        StrokeKind::Outside,
                    );
                }
                let hint = if look == Look::Aside && pointer.is_none() && focused != Some(id) {
                    ""
                } else {
                    hint
                };
                let field = Field { hint, zoom: Some(zoom), ..Field::new(id, name, value, look) };
                let typed = field::of_node(
                    &mut ui.new_child(UiBuilder::new().max_rect(rect)),
                    desk,
                    node,
                    slot,
                    field,
                );
                react(sheet, card, node, slot, &typed, desk);
            }
            _ => {}
        }
    }
    if let Some(((node, row, rect), sheet)) = hovered_row.zip(scene.sheet) {
        row_tools(ui, scene, &sheet.nodes[node], (node, row), rect, desk);
    }
}

pub(in crate::view) fn comment_id(editor: &crate::model::Editor, comment: usize) -> Id {
    Id::unique((editor.current(), "comment", comment))
}

fn row_tools(
    ui: &Ui,
    scene: &Scene<'_>,
    own: &Node,
    (node, row): (usize, usize),
    rect: Rect,
    desk: &mut Desk<'_>,
) {
    let condition = own.slot(Some(row), "if").filter(|&slot| own.text(slot).is_none());
    let tools = [
        Some((Icon::X, "Remove", Intent::Edit(Edit::RemoveRow { node, row }))),
        row.checked_sub(1)
            .map(|upper| (Icon::ArrowUp, "Move up", Intent::Edit(Edit::SwapRows { node, upper }))),
        condition.map(|slot| (Icon::Split, "Add a condition", Intent::Enter(node, slot))),
    ];
    let size = 18.0 * scene.camera.zoom;
    for (turn, (icon, name, intent)) in tools.into_iter().flatten().enumerate() {
        let at = Rect::from_center_size(
            rect.right_top() + vec2(-size * (turn as f32 * 1.1 + 0.9), size * 0.15),
            Vec2::splat(size),
        );
        ui.painter().rect(
            at,
            size / 4.0,
            scene.colours.card,
            Stroke::new(1.0, scene.colours.border),
            StrokeKind::Outside,
        );
        if small_button(ui, at, ui.scope_id().with(("row", turn)), icon, name, scene.colours.weak)
            .clicked()
        {
            desk.ask(intent);
        }
    }
}

/// Enter makes the next line or option, and Backspace in an empty line takes that away.
fn react(sheet: &Sheet, card: &Card, node: usize, slot: Slot, typed: &Typed, desk: &mut Desk<'_>) {
    let own = &sheet.nodes[node];
    let enter = |node: usize, row| {
        sheet.nodes[node].slot(row, "text").map(|slot| Intent::Enter(node, slot))
    };
    let is_text = Some(slot) == own.slot(slot.row, "text");
    if typed.response.gained_focus() {
        desk.ask(Intent::SelectNode(node));
    }
    let speaker = own.slot(None, "speaker").filter(|_| is_text);
    if let Some((speaker, new)) = speaker.zip(typed.changed.as_deref()) {
        let old = own.text(slot).unwrap_or_default();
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
