//! Where each part of the window goes.

use egui::{
    Align, Align2, Area, Button, CentralPanel, Frame, Id, Layout, Margin, Order, Panel, RichText,
    ScrollArea, Stroke, Ui, vec2,
};
use lucide_icons::Icon;

use super::canvas::{Canvas, Marked, Subject};
use super::commands::{self, Command, MENUS};
use super::fonts;
use super::intent::{Desk, Intent};
use super::panels::{faults, inspector, preview, project, variables};
use super::theme::Colours;
use super::{Mode, Page, widgets};
use crate::model::files::kind::FileKind;
use crate::model::{CardKey, Map, Marks};

pub(super) struct Window<'a> {
    pub page: &'a mut Page,
    pub query: &'a mut String,
    pub atlas: &'a mut Canvas,
    /// The card of the map that is selected.
    pub place: Option<usize>,
    pub map: Option<&'a Map>,
    /// Whether no field, dialog or palette wants the keys.
    pub are_keys_free: bool,
}

impl Window<'_> {
    pub(super) fn show(mut self, ui: &mut Ui, desk: &mut Desk<'_>) {
        let frame = Frame::NONE.fill(Colours::of(ui).panel).inner_margin(Margin::symmetric(10, 8));
        Panel::top("menus")
            .frame(frame.inner_margin(Margin::symmetric(8, 5)))
            .show(ui, |ui| menus(ui, desk));
        Panel::left("project")
            .frame(frame)
            .default_size(250.0)
            .size_range(200.0..=480.0)
            .show(ui, |ui| self.sidebar(ui, desk));
        let panel =
            Panel::right("preview").frame(frame).default_size(320.0).size_range(270.0..=640.0);
        panel.show(ui, |ui| preview::show(ui, self.are_keys_free, desk));
        let panel = Panel::bottom("faults")
            .frame(frame.inner_margin(Margin::symmetric(10, 6)))
            .resizable(true);
        panel.default_size(112.0).size_range(38.0..=480.0).show(ui, |ui| faults::show(ui, desk));
        if desk.editor.current().is_none() {
            return drop(
                CentralPanel::default()
                    .frame(frame.fill(Colours::of(ui).canvas))
                    .show(ui, |ui| welcome(ui, desk)),
            );
        }
        Panel::top("file")
            .frame(frame.inner_margin(Margin::symmetric(10, 5)))
            .show(ui, |ui| self.file_bar(ui, desk));
        CentralPanel::no_frame().show(ui, |ui| self.middle(ui, desk));
    }

    fn sidebar(&mut self, ui: &mut Ui, desk: &mut Desk<'_>) {
        if let Some(document) = desk.editor.document().filter(|_| self.page.mode == Mode::Graph) {
            let height = ui.available_height();
            section(ui, "variables", height * 0.3, |ui| {
                variables::show(ui, document.sheet(), desk)
            });
            if let Some(node) = document.subject() {
                section(ui, "inspector", height * 0.42, |ui| {
                    inspector::show(ui, document, node, desk)
                });
            }
        }
        project::show(ui, self.query, desk);
    }

    fn file_bar(&mut self, ui: &mut Ui, desk: &mut Desk<'_>) {
        let editor = desk.editor;
        ui.horizontal(|ui| {
            ui.spacing_mut().item_spacing.x = 2.0;
            if matches!(editor.file_kind(), FileKind::Graph(_)) {
                let tabs = [
                    (Mode::Graph, "Graph", Command::ShowGraph),
                    (Mode::Text, "Source", Command::ShowInText),
                    (Mode::Map, "Map", Command::ShowMap),
                ];
                for (mode, name, command) in tabs {
                    let tab = ui.add_enabled(
                        command.is_possible(editor),
                        Button::selectable(self.page.mode == mode, name),
                    );
                    desk.intents.extend(tab.clicked().then_some(Intent::Command(command)));
                }
                ui.add_space(10.0);
            }
            ui.label(
                RichText::new(editor.current().map_or("", |path| path)).font(fonts::strong(13.0)),
            );
            if editor.buffer().is_some_and(|it| it.is_unsaved()) {
                ui.label(RichText::new("  edited").small().color(Colours::of(ui).amber));
            }
            ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                if self.page.mode == Mode::Graph || self.map.is_some() {
                    commands::tool(ui, Icon::Scan, Command::Fit, desk);
                }
                if self.page.mode == Mode::Graph {
                    commands::tool(ui, Icon::Network, Command::Tidy, desk);
                    commands::tool(ui, Icon::StickyNote, Command::AddComment, desk);
                    desk.intents.extend(
                        widgets::button(ui, Icon::Plus, "Node")
                            .clicked()
                            .then_some(Intent::Command(Command::AddNode)),
                    );
                } else if self.map.is_some() && editor.story().is_some_and(|it| !it.is_sound) {
                    ui.weak("The map is of the story before its errors");
                }
            });
        });
    }

    fn middle(&mut self, ui: &mut Ui, desk: &mut Desk<'_>) {
        let (editor, marks) = (desk.editor, desk.editor.marks());
        match (self.page.mode, editor.document()) {
            (Mode::Graph, Some(document)) => {
                let (board, sheet) = (document.board(), document.sheet());
                let marks = marks.iter().filter(|it| Some(&it.0) == editor.current()).filter_map(
                    |&(_, offset, mark)| {
                        let node = sheet.node_at(offset)?;
                        Some(Marked { card: board.card_of_node[node]?, node: Some(node), mark })
                    },
                );
                let is_selected =
                    board.cards.iter().map(|card| document.selection.contains(&card.key)).collect();
                self.page.graph.show(
                    ui,
                    Subject { board, sheet: Some(sheet), is_selected, marks: marks.collect() },
                    desk,
                );
                if board.cards.len() <= 1 {
                    let hint = "Type a line, and press Enter for the next. Click the dot below it to add a choice.";
                    let at = ui.max_rect().center_bottom() - vec2(0.0, 30.0);
                    ui.painter().text(
                        at,
                        Align2::CENTER_BOTTOM,
                        hint,
                        egui::FontId::proportional(13.0),
                        Colours::of(ui).weak,
                    );
                }
            }
            (Mode::Map, _) => self.map(ui, &marks, desk),
            _ => {
                if self.map.is_some() {
                    let width = ui.available_width();
                    let panel = Panel::right("map")
                        .frame(Frame::NONE)
                        .default_size(width * 0.46)
                        .size_range(60.0..=(width - 120.0).max(60.0));
                    panel.show(ui, |ui| self.map(ui, &marks, desk));
                }
                self.page.source.show(ui, &marks, desk);
            }
        }
    }

    fn map(&mut self, ui: &mut Ui, marks: &Marks, desk: &mut Desk<'_>) {
        let Some(map) = self.map else {
            ui.painter().rect_filled(ui.max_rect(), 0, Colours::of(ui).canvas);
            return drop(ui.centered_and_justified(|ui| {
                ui.weak("There is a map once the story has no errors.")
            }));
        };
        let marks = marks.iter().filter_map(|(path, offset, mark)| {
            Some(Marked { card: map.card_at(path, *offset)?, node: None, mark: *mark })
        });
        let is_selected = map
            .board
            .cards
            .iter()
            .map(|card| Some(card.key) == self.place.map(CardKey::Place))
            .collect();
        self.atlas.show(
            ui,
            Subject { board: &map.board, sheet: None, is_selected, marks: marks.collect() },
            desk,
        );
        ui.take_available_space();
    }
}

/// A part of the sidebar, above those that came before.
fn section(ui: &mut Ui, name: &'static str, height: f32, content: impl FnOnce(&mut Ui)) {
    let frame = Frame::NONE.inner_margin(Margin { top: 10, bottom: 4, ..Margin::ZERO });
    let panel = Panel::bottom(name).frame(frame).resizable(true).default_size(height);
    panel.size_range(60.0..=(ui.available_height() - 80.0).max(60.0)).show(ui, |ui| {
        ScrollArea::vertical().id_salt(name).auto_shrink(false).show(ui, content);
    });
}

fn menus(ui: &mut Ui, desk: &mut Desk<'_>) {
    egui::MenuBar::new().ui(ui, |ui| {
        ui.spacing_mut().button_padding.x = 8.0;
        ui.spacing_mut().item_spacing.x = 2.0;
        for (name, groups) in MENUS {
            ui.menu_button(name, |ui| commands::menu(ui, groups, desk));
        }
        ui.separator();
        let tools = [
            (Icon::FilePlus, Command::NewFile),
            (Icon::Save, Command::Save),
            (Icon::Undo2, Command::Undo),
            (Icon::Redo2, Command::Redo),
        ];
        tools.into_iter().for_each(|(icon, command)| commands::tool(ui, icon, command, desk));
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            commands::tool(
                ui,
                if ui.visuals().dark_mode { Icon::Sun } else { Icon::Moon },
                Command::SwitchTheme,
                desk,
            );
        });
    });
}

fn welcome(ui: &mut Ui, desk: &mut Desk<'_>) {
    ui.vertical_centered(|ui| {
        ui.add_space(ui.available_height() * 0.35);
        ui.heading("There is no story in this folder yet");
        ui.weak(desk.editor.workspace().root().display().to_string());
        ui.add_space(10.0);
        desk.intents.extend(
            widgets::primary(ui, Icon::FilePlus, "Begin a scene")
                .clicked()
                .then_some(Intent::Command(Command::NewFile)),
        );
        desk.intents.extend(
            widgets::button(ui, Icon::FolderOpen, "Open another")
                .clicked()
                .then_some(Intent::Command(Command::OpenProject)),
        );
    });
}

/// A message that fades by itself.
pub(super) fn toast(ui: &Ui, text: &str) {
    let colours = Colours::of(ui);
    let area = Area::new(Id::unique(text))
        .order(Order::Tooltip)
        .anchor(Align2::CENTER_TOP, [0.0, 84.0])
        .interactable(false);
    area.show(ui.ctx(), |ui| {
        Frame::menu(ui.style())
            .stroke(Stroke::new(1.0, colours.amber))
            .inner_margin(Margin::symmetric(14, 9))
            .show(ui, |ui| {
                ui.set_max_width(560.0);
                widgets::say(ui, text);
            });
    });
}
