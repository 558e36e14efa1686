//! The questions that must be answered before anything else.

use std::path::PathBuf;

use egui::{Context, Frame, Id, Key, Modal, TextEdit, Ui};
use lucide_icons::Icon;

use super::browser::{Browser, Errand};
use super::widgets;

use crate::model::{Keep, Workspace};

#[derive(Debug)]
pub(super) enum Dialog {
    NewFile(String),
    Browse(Browser),
    /// Unsaved work stands in the way of opening this, or else of quitting.
    Leave(Option<PathBuf>),
    Help,
}

#[derive(Debug)]
pub(super) enum Answer {
    Cancel,
    Create(String),
    Browsed(Errand, PathBuf),
    Leave { saves: bool, to: Option<PathBuf> },
}

const GESTURES: [(&str, &str); 14] = [
    ("Double-click the canvas", "Add a node"),
    ("Drag from a port to a node", "Lead there"),
    ("Drag from a port to nothing, or click it", "Add a node there"),
    ("Right-click a port", "Cut its wire"),
    ("Drag the canvas", "Select several nodes"),
    ("Wheel, middle or right drag, Space and drag", "Move about"),
    ("Ctrl and wheel, or pinch", "Zoom"),
    ("Enter in a line or an option", "Write the next"),
    ("Shift+Enter", "Break the line"),
    ("Begin a line with Name: and a space", "Give it that speaker"),
    ("Paste a script into a line", "Make a line of each of its own"),
    ("{gold} in a line", "Show a variable"),
    ("Tab", "Take a completion"),
    ("Enter, or 1 to 9", "Go on, or pick, in the preview"),
];

fn modal<T>(
    ctx: &Context,
    title: &str,
    content: impl FnOnce(&mut Ui) -> T,
) -> egui::ModalResponse<T> {
    Modal::new(Id::unique(title)).frame(Frame::window(&ctx.global_style()).inner_margin(20)).show(
        ctx,
        |ui| {
            ui.set_width(450.0);
            ui.spacing_mut().item_spacing = egui::vec2(8.0, 10.0);
            ui.heading(title);
            content(ui)
        },
    )
}

pub(super) fn conflict(ctx: &Context, path: &str) -> Option<Keep> {
    let shown = modal(ctx, "This file has changed on disk", |ui| {
        widgets::note(
            ui,
            &format!(
                "Another program has written `{path}`, and you have unsaved changes to it here."
            ),
        );
        widgets::note(
            ui,
            "If you take the disk's, Undo brings yours back. If you keep yours, the next save replaces the disk's.",
        );
        let choose = |ui: &mut Ui| {
            let theirs = widgets::button(ui, Icon::HardDriveDownload, "Take the disk's")
                .clicked()
                .then_some(Keep::Theirs);
            theirs
                .or(widgets::button(ui, Icon::PenLine, "Keep mine").clicked().then_some(Keep::Mine))
        };
        ui.horizontal(choose).inner
    });
    shown.inner
}

impl Dialog {
    pub(super) fn show(&mut self, ctx: &Context, workspace: &Workspace) -> Option<Answer> {
        let shown = match self {
            Self::NewFile(name) => modal(ctx, "New file", |ui| {
                widgets::note(
                    ui,
                    "End its name with `.json` for a graph, `.c11r` for a script of blocks, or `.yarn`.",
                );
                let is_entered = line(ui, name, "File name");
                let name = if name.contains('.') {
                    name.trim().to_owned()
                } else {
                    format!("{}.json", name.trim())
                };
                buttons(ui, |ui| {
                    (widgets::primary(ui, Icon::FilePlus, "Create").clicked() || is_entered)
                        .then_some(Answer::Create(name))
                })
            }),
            Self::Browse(browser) => modal(ctx, browser.title(), |ui| browser.show(ui)),
            Self::Leave(to) => modal(ctx, "Save your changes?", |ui| {
                let unsaved = Vec::from_iter(workspace.unsaved().map(|path| format!("`{path}`")));
                widgets::note(ui, &format!("There is unsaved work in {}.", unsaved.join(", ")));
                buttons(ui, |ui| {
                    let saves = widgets::primary(ui, Icon::Save, "Save all").clicked();
                    (saves || ui.button("Discard").clicked())
                        .then(|| Answer::Leave { saves, to: to.clone() })
                })
            }),
            Self::Help => modal(ctx, "Mouse and keys", |ui| {
                egui::Grid::new("gestures").spacing([20.0, 0.0]).show(ui, |ui| {
                    for (gesture, effect) in GESTURES {
                        ui.weak(gesture);
                        ui.label(effect);
                        ui.end_row();
                    }
                });
                widgets::note(ui, "The menus show the other keys.");
                ui.button("Close").clicked().then_some(Answer::Cancel)
            }),
        };
        let is_dismissed = shown.should_close();
        shown.inner.or(is_dismissed.then_some(Answer::Cancel))
    }
}

/// Tells whether Enter was pressed.
pub(super) fn line(ui: &mut Ui, text: &mut String, name: &str) -> bool {
    ui.add(TextEdit::singleline(text).hint_text(name).margin(6).desired_width(f32::INFINITY))
        .accessible_name(name)
        .request_focus();
    ui.input(|it| it.key_pressed(Key::Enter))
}

pub(super) fn buttons(
    ui: &mut Ui,
    first: impl FnOnce(&mut Ui) -> Option<Answer>,
) -> Option<Answer> {
    ui.horizontal(|ui| first(ui).or(ui.button("Cancel").clicked().then_some(Answer::Cancel))).inner
}
