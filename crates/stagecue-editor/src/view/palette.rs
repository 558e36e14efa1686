//! The list of kinds of node, to search and to pick from.

use egui::{
    Align, Area, Frame, Id, Key, Modifiers, Order, Pos2, RichText, ScrollArea, TextEdit, Ui,
};
use stagecue_graph::Format;
use stagecue_graph::editing::{BlockKind, Role};

use super::fonts;
use super::intent::Desk;
use super::theme::Colours;
use super::widgets;
use crate::model::board::style::style;
use crate::model::graph::kinds::title;
use crate::model::{Edit, Port};

#[derive(Debug)]
pub(super) struct Palette {
    /// Where the node is to go on the board.
    at: Pos2,
    on_screen: Pos2,
    port: Option<Port>,
    query: String,
    chosen: usize,
    is_new: bool,
}

impl Palette {
    pub(super) fn new(at: Pos2, on_screen: Pos2, port: Option<Port>) -> Self {
        Self { at, on_screen, port, query: String::new(), chosen: 0, is_new: true }
    }

    /// Tells whether it stays open.
    pub(super) fn show(&mut self, ui: &Ui, desk: &mut Desk<'_>) -> bool {
        let Some(sheet) = desk.editor.document().map(|it| it.sheet()) else { return false };
        let mut kinds = desk.editor.kinds().search(sheet.format, &self.query);
        kinds.retain(|kind| {
            self.port.is_none_or(|port| fits(kind, sheet.format, sheet.role(port), port))
        });
        let pressed = |key| ui.input_mut(|it| it.count_and_consume_key(Modifiers::NONE, key));
        let (down, up) = (pressed(Key::ArrowDown), pressed(Key::ArrowUp));
        let (is_entered, is_escaped) = (pressed(Key::Enter) > 0, pressed(Key::Escape) > 0);
        self.chosen = (self.chosen + down).saturating_sub(up).min(kinds.len().saturating_sub(1));
        let mut picked = is_entered.then_some(self.chosen);

        let area = Area::new(Id::unique("palette"))
            .order(Order::Foreground)
            .fixed_pos(self.on_screen)
            .fade_in(false);
        let shown = area.default_size([470.0, 340.0]).show(ui.ctx(), |ui| {
            Frame::menu(ui.style()).inner_margin(8).show(ui, |ui| {
                ui.set_width(450.0);
                let search = TextEdit::singleline(&mut self.query)
                    .hint_text("Search for a kind of node")
                    .margin(6);
                let search = ui
                    .add(search.desired_width(f32::INFINITY))
                    .accessible_name("Search the palette");
                search.request_focus();
                self.chosen = if search.changed() { 0 } else { self.chosen };
                ui.horizontal_top(|ui| {
                    ui.set_height(280.0);
                    ui.vertical(|ui| {
                        ui.set_width(180.0);
                        ScrollArea::vertical().auto_shrink(false).max_height(280.0).show(
                            ui,
                            |ui| {
                                picked = picked.or(self.list(ui, &kinds, down + up > 0));
                            },
                        );
                    });
                    ui.vertical(|ui| match kinds.get(self.chosen) {
                        Some(kind) => drop(
                            ScrollArea::vertical()
                                .id_salt("about")
                                .max_height(280.0)
                                .show(ui, |ui| describe(ui, kind)),
                        ),
                        None => widgets::note(ui, "No kind of node has those words."),
                    });
                });
            });
        });
        let picked = picked.and_then(|at| kinds.get(at));
        if let Some(kind) = picked {
            desk.edit(Edit::Add { kind: kind.name.clone(), at: self.at, beside: self.port });
        }
        let pressed_at =
            ui.input(|it| it.pointer.interact_pos().filter(|_| it.pointer.any_pressed()));
        let is_left = !std::mem::take(&mut self.is_new)
            && pressed_at.is_some_and(|at| !shown.response.rect.contains(at));
        picked.is_none() && !is_escaped && !is_left
    }

    fn list(
        &mut self,
        ui: &mut Ui,
        kinds: &[std::sync::Arc<BlockKind>],
        has_moved: bool,
    ) -> Option<usize> {
        ui.spacing_mut().item_spacing.y = 0.0;
        let mut picked = None;
        for (index, kind) in kinds.iter().enumerate() {
            let (tone, icon) = style(kind);
            let icon = fonts::icon(fonts::icon_named(icon)).color(Colours::of(ui).tone(tone));
            let row = widgets::row(
                ui,
                index == self.chosen,
                (icon, title(kind)),
                &format!("Add {}", title(kind)),
            );
            if row.hovered() && ui.input(|it| it.pointer.is_moving()) {
                self.chosen = index;
            } else if index == self.chosen && has_moved {
                row.scroll_to_me(None::<Align>);
            }
            picked = picked.or(row.clicked().then_some(index));
        }
        picked
    }
}

/// Whether a kind has a port for the other end of a wire.
fn fits(kind: &BlockKind, format: Format, role: Option<Role>, port: Port) -> bool {
    let has = |is_it: &dyn Fn(Role) -> bool| kind.fields.iter().any(|field| is_it(field.role));
    let go_together = |given, wanted: stagecue_graph::Type| wanted.accepts(given);
    match role {
        Some(Role::Exit) if port.slot.is_some() => kind.receives_event || format == Format::Json,
        Some(Role::Exit) => has(&|it| it == Role::Exit),
        Some(Role::Output(given)) => has(&|it| {
            matches!(it, Role::Text(_))
                || matches!(it, Role::Input(wanted) if go_together(given, wanted))
        }),
        Some(Role::Input(wanted)) => {
            has(&|it| matches!(it, Role::Output(given) if go_together(given, wanted)))
        }
        _ => has(&|it| matches!(it, Role::Output(_))),
    }
}

fn describe(ui: &mut Ui, kind: &BlockKind) {
    let colours = Colours::of(ui);
    ui.add_space(3.0);
    ui.label(
        RichText::new(title(kind)).font(fonts::strong(14.0)).color(colours.tone(style(kind).0)),
    );
    widgets::say(ui, &kind.doc);
    let rows = kind.rows.iter().flat_map(|rows| &rows.fields);
    ui.spacing_mut().interact_size.y = 16.0;
    for field in kind
        .fields
        .iter()
        .chain(rows)
        .filter(|it| it.name != "next" && (!it.doc.is_empty() || kind.rows.is_none()))
    {
        ui.horizontal_wrapped(|ui| {
            if let Some(icon) = &field.icon {
                ui.label(fonts::icon(fonts::icon_named(icon)).color(colours.weak));
            }
            ui.label(RichText::new(&field.name).monospace());
            let carries = match field.role {
                Role::Input(ty) => format!("takes {ty}."),
                Role::Output(ty) => format!("gives {ty}."),
                Role::Exit => "leads on.".to_owned(),
                _ => String::new(),
            };
            ui.label(
                RichText::new(format!("{carries} {}", field.doc.replace('`', "")).trim())
                    .small()
                    .weak(),
            );
        });
    }
}
