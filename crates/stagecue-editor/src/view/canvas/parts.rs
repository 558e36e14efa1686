//! What is on a card.

use egui::text::TextWrapping;
use egui::{Align2, Id, Rect, Sense, Stroke, StrokeKind, Ui, UiBuilder, Vec2, vec2};
use lucide_icons::Icon;

use super::lettering::Lettering;
use super::{Scene, keys};
use crate::model::board::{Content, LINE, Part};
use crate::model::{Edit, Editor, Look, Node, Sheet};
use crate::view::field::{self, Field};
use crate::view::fonts;
use crate::view::intent::{Desk, Intent};
use crate::view::widgets::{self, small_button};

pub(super) fn draw(
    ui: &mut Ui,
    scene: &Scene<'_>,
    index: usize,
    lettering: &mut Lettering<'_>,
    desk: &mut Desk<'_>,
) {
    let (card, colours, zoom) = (&scene.board.cards[index], scene.colours, scene.camera.zoom);
    let on_screen = scene.camera.rect_on_screen(scene.rect(index));
    let pointer = ui.ctx().pointer_hover_pos().filter(|_| ui.rect_contains_pointer(on_screen));
    let focused = ui.memory(|memory| memory.focused());
    let is_in_use = |part: &Part| {
        field_id(desk.editor, part)
            .is_some_and(|id| focused == Some(id) || desk.typing.concerns(id))
    };
    let is_in_use = Vec::from_iter(card.parts.iter().map(is_in_use));
    // A field costs far more than its text, so it is one only where the caret could get into it.
    let has_fields = pointer.is_some() || is_in_use.contains(&true);
    let mut hovered_row = None;
    for (part, is_in_use) in card.parts.iter().zip(is_in_use) {
        let rect = scene.part_on_screen(index, part.rect);
        // A run may be far longer than the window.
        if !scene.camera.view.intersects(rect) && !is_in_use {
            continue;
        }
        let aside = || fonts::font(Look::Aside, 1.0);
        match (&part.content, scene.sheet) {
            (Content::Label(text, look), _) => words(scene, lettering, part.rect, text, *look),
            (Content::Outlet(name), _) => {
                lettering.line(part.rect, Align2::RIGHT_CENTER, name, aside(), colours.weak);
            }
            (Content::Icon(name), _) => {
                let (icon, font) = (fonts::icon_named(name), fonts::icon_font(12.0));
                lettering.line(part.rect, Align2::LEFT_CENTER, icon, font, colours.weak);
            }
            (Content::Line(node), _) if card.nodes.first() != Some(node) => {
                let (across, stroke) =
                    (rect.x_range().shrink(12.0 * zoom), Stroke::new(1.0, colours.well));
                ui.painter().hline(across, rect.top() - 2.0 * zoom, stroke);
            }
            (&Content::Row { node, row }, _) => {
                ui.painter().rect_filled(rect, 6.0 * zoom, colours.well);
                let is_hovered =
                    pointer.is_some_and(|it| rect.expand2(vec2(0.0, 6.0 * zoom)).contains(it));
                hovered_row = hovered_row.or(is_hovered.then_some((node, row, rect)));
            }
            (&Content::AddRow { node, noun }, _) => {
                let id = ui.scope_id().with((card.key, "add"));
                let response = widgets::area(ui, rect, id, Sense::CLICK, &format!("Add {noun}"));
                let colour = if response.hovered() { colours.accent } else { colours.weak };
                lettering.line(
                    part.rect,
                    Align2::LEFT_CENTER,
                    format_args!("+ {noun}"),
                    aside(),
                    colour,
                );
                desk.intents.extend(response.clicked().then_some(Intent::AddRow(node)));
            }
            (_, Some(sheet)) => match field_of(desk.editor, sheet, part) {
                Some(field) if has_fields => {
                    edit(ui, scene, index, part, Field { zoom: Some(zoom), ..field }, desk)
                }
                Some(Field { value: "", look: Look::Aside, .. }) | None => {}
                Some(Field { value: "", hint, look, .. }) => {
                    lettering.line(
                        part.rect,
                        Align2::LEFT_CENTER,
                        hint,
                        fonts::hint_font(look, 1.0),
                        colours.faint,
                    );
                }
                Some(Field { value, look, .. }) => words(scene, lettering, part.rect, value, look),
            },
            _ => {}
        }
    }
    if let Some(((node, row, rect), sheet)) = hovered_row.zip(scene.sheet) {
        row_tools(ui, scene, &sheet.nodes[node], (node, row), rect, desk);
    }
}

fn words(scene: &Scene<'_>, lettering: &mut Lettering<'_>, room: Rect, text: &str, look: Look) {
    lettering.put(room, Align2::LEFT_TOP, |zoom| {
        let mut job = fonts::job(text, look, zoom, scene.colours);
        let max_rows = (room.height() / LINE).round() as usize;
        job.wrap = TextWrapping {
            max_width: room.width() * zoom,
            max_rows,
            break_anywhere: max_rows == 1,
            ..job.wrap
        };
        job
    });
}

fn field_id(editor: &Editor, part: &Part) -> Option<Id> {
    match part.content {
        Content::Field { node, slot, .. } => Some(field::id_of(editor, node, slot)),
        Content::Comment(comment) => Some(comment_id(editor, comment)),
        _ => None,
    }
}

fn field_of<'a>(editor: &Editor, sheet: &'a Sheet, part: &Part) -> Option<Field<'a>> {
    let (name, value, look, hint) = match part.content {
        Content::Field { node, slot, look, hint } => {
            let own = &sheet.nodes[node];
            (&*own.field(slot)?.name, own.text(slot).unwrap_or_default(), look, hint)
        }
        Content::Comment(at) => {
            ("Comment", &*sheet.comments[at].text, Look::Prose, "A note to yourself")
        }
        _ => return None,
    };
    Some(Field { hint, ..Field::new(field_id(editor, part)?, name, value, look) })
}

fn edit(
    ui: &mut Ui,
    scene: &Scene<'_>,
    card: usize,
    part: &Part,
    field: Field<'_>,
    desk: &mut Desk<'_>,
) {
    let (rect, id, colours, zoom) =
        (scene.part_on_screen(card, part.rect), field.id, scene.colours, scene.camera.zoom);
    let has_focus = ui.memory(|memory| memory.has_focus(id));
    if has_focus || ui.rect_contains_pointer(rect) {
        let colour = if has_focus { colours.accent.gamma_multiply(0.7) } else { colours.border };
        let frame = rect.expand2(vec2(3.0 * zoom, 0.0));
        ui.painter().rect_stroke(frame, 4.0 * zoom, Stroke::new(1.0, colour), StrokeKind::Outside);
    }
    let ui = &mut ui.new_child(UiBuilder::new().max_rect(rect));
    // A field is as high as its text, and no higher.
    ui.spacing_mut().interact_size = Vec2::ZERO;
    match (&part.content, scene.sheet) {
        (&Content::Field { node, slot, .. }, Some(sheet)) => {
            let typed = field::of_node(ui, desk, node, slot, field);
            keys::react(sheet, &scene.board.cards[card], node, slot, &typed, desk);
        }
        (&Content::Comment(comment), _) => {
            let typed = field.show(ui, desk.typing);
            typed.leave_on_enter();
            desk.intents
                .extend(typed.changed.map(|text| Intent::Type(id, Edit::Reword { comment, text })));
        }
        _ => {}
    }
}

pub(in crate::view) fn comment_id(editor: &Editor, comment: usize) -> Id {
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
