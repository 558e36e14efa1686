//! Choosing a file or a folder.

use std::path::{Path, PathBuf};

use egui::{RichText, ScrollArea, Ui};
use lucide_icons::Icon;

use super::dialogs::{Answer, buttons, line};
use super::theme::Colours;
use super::{fonts, widgets};
use crate::model::files::kind::FileKind;

/// What a path is chosen for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Errand {
    OpenProject,
    SaveGame,
    LoadGame,
}

/// A path as it is typed, and what its folder holds.
#[derive(Debug)]
pub(super) struct Browser {
    errand: Errand,
    typed: String,
    folder: PathBuf,
    /// Each name, and whether it is a folder's.
    entries: Vec<(String, bool)>,
}

impl Browser {
    pub(super) fn at(path: &Path, errand: Errand) -> Self {
        let folder = path.parent().filter(|_| !path.is_dir()).unwrap_or(path);
        let listed = folder.read_dir().into_iter().flatten().flatten();
        let listed =
            listed.filter_map(|it| Some((it.file_name().into_string().ok()?, it.path().is_dir())));
        let is_wanted = |name: &str| errand != Errand::OpenProject || FileKind::of(name).is_some();
        let mut entries =
            Vec::from_iter(listed.filter(|(name, is_folder)| {
                !name.starts_with('.') && (*is_folder || is_wanted(name))
            }));
        entries.sort_by_key(|(name, is_folder)| (!is_folder, name.to_lowercase()));
        entries.splice(..0, folder.parent().map(|_| ("..".to_owned(), true)));
        Self { errand, typed: path.display().to_string(), folder: folder.to_owned(), entries }
    }

    pub(super) fn title(&self) -> &'static str {
        match self.errand {
            Errand::OpenProject => "Open a folder or a file",
            Errand::SaveGame => "Save the game",
            Errand::LoadGame => "Load a game",
        }
    }

    pub(super) fn show(&mut self, ui: &mut Ui) -> Option<Answer> {
        let (before, errand) = (self.typed.clone(), self.errand);
        let is_entered = line(ui, &mut self.typed, "Path");
        let path = PathBuf::from(&self.typed);
        if self.typed != before {
            *self = Self::at(&path, errand);
        }
        let clicked = ScrollArea::vertical().auto_shrink(false).max_height(260.0).show(ui, |ui| {
            ui.spacing_mut().item_spacing.y = 0.0;
            let is_clicked = |(name, is_folder): &&(String, bool)| {
                let icon = fonts::icon(if *is_folder { Icon::Folder } else { Icon::FileText });
                let content = (icon.color(Colours::of(ui).weak), RichText::new(name));
                widgets::row(ui, path.ends_with(name), content, name).clicked()
            };
            self.entries.iter().filter(is_clicked).last().cloned()
        });
        match clicked.inner.map(|(name, is_folder)| (self.folder.join(name), is_folder)) {
            Some((folder, true)) => {
                let mut next = folder.canonicalize().unwrap_or(folder);
                next.extend(
                    path.file_name().filter(|_| errand == Errand::SaveGame && !path.is_dir()),
                );
                *self = Self::at(&next, errand);
            }
            Some((file, false)) if errand == Errand::SaveGame => *self = Self::at(&file, errand),
            Some((file, false)) => return Some(Answer::Browsed(errand, file)),
            None => {}
        }
        let (icon, label) = match errand {
            Errand::OpenProject => (Icon::FolderOpen, "Open this"),
            Errand::SaveGame => (Icon::Save, "Save here"),
            Errand::LoadGame => (Icon::Play, "Load this"),
        };
        buttons(ui, |ui| {
            (widgets::primary(ui, icon, label).clicked() || is_entered)
                .then_some(Answer::Browsed(errand, path))
        })
    }
}
