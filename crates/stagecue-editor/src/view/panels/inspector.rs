//! Every field of the node that is selected, also those that its card leaves out.

use egui::{Align, Id, Layout, RichText, Ui, vec2};
use lucide_icons::Icon;
use stagecue_graph::Format;
use stagecue_graph::editing::{self, Role, Setting};

use crate::model::board::style::style;
use crate::model::graph::kinds::title;
use crate::model::graph::words;
use crate::model::{Document, Edit, Editor, Look, Slot};
use crate::view::field::{self, Field};
use crate::view::fonts;
use crate::view::intent::{Desk, Intent};
use crate::view::theme::Colours;
use crate::view::widgets;

pub(in crate::view) fn name_id(editor: &Editor, node: usize) -> Id {
    Id::unique((editor.current(), editor.document().map(|it| it.key(node)), "id"))
}

pub(in crate::view) fn show(ui: &mut Ui, document: &Document, node: usize, desk: &mut Desk<'_>) {
    let (own, colours, id) =
        (&document.sheet().nodes[node], Colours::of(ui), name_id(desk.editor, node));
    let (tone, icon) = style(&own.kind);
    ui.spacing_mut().item_spacing.y = 3.0;
    ui.horizontal(|ui| {
        ui.label(fonts::icon(fonts::icon_named(icon)).color(colours.tone(tone)));
        ui.label(
            RichText::new(title(&own.kind)).font(fonts::strong(13.0)).color(colours.tone(tone)),
        );
    });
    widgets::note(ui, &own.kind.doc);
    ui.add_space(3.0);
    if document.sheet().takes_id(&own.kind) {
        labelled(ui, "id", "What saves, translations and other nodes know it by.", |ui| {
            let field = Field::new(
                id,
                "Id of the node",
                own.name.as_deref().unwrap_or_default(),
                Look::Code,
            );
            field
                .finished(ui, desk.typing)
                .into_iter()
                .for_each(|to| desk.edit(Edit::RenameNode { node, to }));
        });
        labelled(
            ui,
            "was",
            "Its earlier ids, with commas between. A save at one of those goes on here.",
            |ui| {
                let was = own.was.join(", ");
                let field = Field::new(id.with("was"), "Earlier ids", &was, Look::Code);
                if let Some(typed) = field.finished(ui, desk.typing) {
                    desk.edit(Edit::Inherit {
                        node,
                        was: words(&typed).map(str::to_owned).collect(),
                    });
                }
            },
        );
    }
    own.slots_of(None).for_each(|(slot, kind)| entry(ui, document, node, slot, kind, desk));
    labelled(ui, "note", "For you and your team. No player sees it.", |ui| {
        let typed =
            Field::new(id.with("doc"), "Note", own.doc.as_deref().unwrap_or_default(), Look::Prose)
                .show(ui, desk.typing);
        desk.intents.extend(
            typed.changed.map(|text| Intent::Type(id.with("doc"), Edit::Document { node, text })),
        );
    });
    let Some(rows) = &own.kind.rows else { return };
    for row in 0..own.rows.len() {
        ui.add_space(4.0);
        ui.horizontal(|ui| {
            widgets::heading(ui, &format!("{} {}", rows.singular, row + 1));
            ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                if widgets::icon_button(
                    ui,
                    Icon::X,
                    &format!("Remove {} {}", rows.singular, row + 1),
                )
                .clicked()
                {
                    desk.edit(Edit::RemoveRow { node, row });
                }
                if row > 0
                    && widgets::icon_button(
                        ui,
                        Icon::ArrowUp,
                        &format!("Move {} {} up", rows.singular, row + 1),
                    )
                    .clicked()
                {
                    desk.edit(Edit::SwapRows { node, upper: row - 1 });
                }
            });
        });
        own.slots_of(Some(row))
            .for_each(|(slot, kind)| entry(ui, document, node, slot, kind, desk));
    }
    ui.add_space(4.0);
    if widgets::button(ui, Icon::Plus, &format!("New {}", rows.singular)).clicked() {
        desk.edit(Edit::AddRow { node });
    }
}

fn entry(
    ui: &mut Ui,
    document: &Document,
    node: usize,
    slot: Slot,
    kind: &editing::Field,
    desk: &mut Desk<'_>,
) {
    let own = &document.sheet().nodes[node];
    let (id, value) = (
        field::id_of(desk.editor, node, slot).with("inspector"),
        own.text(slot).unwrap_or_default(),
    );
    let name = slot
        .row
        .map_or(format!("Field {}", kind.name), |row| format!("Field {} {}", kind.name, row + 1));
    let is_computed = own.kind.is_pure
        && document.sheet().format != Format::Json
        && matches!(kind.role, Role::Output(_));
    if kind.role == Role::Exit || is_computed {
        return;
    }
    labelled(ui, &kind.name, &kind.doc, |ui| match (kind.role, slot.row) {
        (Role::Setting(Setting::Flag), _) => {
            let mut is_on = own.is_on(slot.row, &kind.name);
            if ui.checkbox(&mut is_on, "").accessible_name(&name).changed() {
                desk.edit(Edit::Set {
                    node,
                    slot,
                    text: if is_on { "true" } else { "" }.to_owned(),
                });
            }
        }
        (_, Some(row)) if kind.name == "id" => {
            let renamed = Field::new(id, &name, value, Look::Code).finished(ui, desk.typing);
            renamed.into_iter().for_each(|to| desk.edit(Edit::RenameOption { node, row, to }));
        }
        (role, _) => {
            let hint = kind.default.as_ref().map(ToString::to_string).unwrap_or_default();
            let look = if matches!(role, Role::Text(_)) { Look::Prose } else { Look::Code };
            let typed = field::of_node(
                ui,
                desk,
                node,
                slot,
                Field { hint: &hint, ..Field::new(id, &name, value, look) },
            );
            typed.leave_on_enter();
        }
    });
}

fn labelled(ui: &mut Ui, label: &str, doc: &str, content: impl FnOnce(&mut Ui)) {
    ui.horizontal_top(|ui| {
        ui.allocate_ui_with_layout(vec2(56.0, 24.0), Layout::left_to_right(Align::Center), |ui| {
            ui.set_min_width(56.0);
            let shown = ui.add(egui::Label::new(RichText::new(label).weak()).truncate());
            if !doc.is_empty() {
                shown.on_hover_ui(|ui| widgets::note(ui, doc));
            }
        });
        ui.vertical(content);
    });
}
