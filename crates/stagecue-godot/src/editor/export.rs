//! Putting stories into exported games.

use std::collections::BTreeSet;

use godot::classes::{EditorExportPlugin, FileAccess, IEditorExportPlugin};
use godot::prelude::*;
use stagecue_host::ProjectFile;

use crate::engine::error::show_error;
use crate::engine::files::{Folder, file_name};
use crate::project::blocks::{list_path, project_file};
use crate::project::kinds::{has_extension, is_story, may_be_story};
use crate::project::root::all_roots;

/// Godot cannot tell which files a story names, nor which a script plays by their paths.
#[derive(Debug, GodotClass)]
#[class(init, tool, internal, base = EditorExportPlugin)]
pub(super) struct StagecueExport {
    added: BTreeSet<String>,
    has_files: bool,
    has_library: bool,
    base: Base<EditorExportPlugin>,
}

#[godot_api]
impl IEditorExportPlugin for StagecueExport {
    fn get_name(&self) -> GString {
        "stagecue".into()
    }

    fn export_begin(&mut self, _: PackedStringArray, _: bool, _: GString, _: u32) {
        (self.added, self.has_files, self.has_library) = (needed(), false, false);
        for file in self.added.clone() {
            self.base_mut().add_file(&file, &FileAccess::get_file_as_bytes(&file), false);
        }
    }

    fn export_file(&mut self, path: GString, _: GString, _: PackedStringArray) {
        let path = path.to_string();
        self.has_files = true;
        self.has_library |= has_extension(&path, &["gdextension"]);
        // A table may be one of Godot's own translations as well.
        let is_added = self.added.contains(&path) && !has_extension(&path, &["csv"]);
        // Godot puts the library beside the game, and does not look there if the pack has it too.
        if is_added || path.starts_with("res://addons/stagecue/bin/") {
            self.base_mut().skip();
        }
    }

    fn export_end(&mut self) {
        if self.has_files && !self.has_library {
            show_error(
                "this export lacks the addon, and cannot play stories; add `addons/stagecue/*` to \
                 the files that its preset includes",
            );
        }
    }

    fn customize_resource(&mut self, _: Gd<Resource>, _: GString) -> Option<Gd<Resource>> {
        None
    }

    fn customize_scene(&mut self, _: Gd<Node>, _: GString) -> Option<Gd<Node>> {
        None
    }

    fn get_customization_configuration_hash(&self) -> u64 {
        0
    }
}

fn needed() -> BTreeSet<String> {
    let game = Folder::of_game();
    let (files, paths) = (game.files(), game.list().files);
    let roots = all_roots();
    let projects = paths.iter().filter(|path| has_extension(path, &["yarnproject"]));
    let projects = Vec::from_iter(projects.filter_map(|path| files.read(path).ok()));
    let is_needed = |path: &&String| {
        let name = file_name(path);
        let is_in_root = roots.iter().any(|root| root.path_to(&game.join(path)).is_some());
        let is_in_lang = path.rsplit('/').nth(1) == Some("lang");
        let is_named = || projects.iter().any(|project| project.text().contains(name));
        name == ProjectFile::PATH
            || is_in_lang && has_extension(path, &["ftl"])
            || has_extension(path, &["csv", "json"]) && is_named()
            || if is_in_root { may_be_story(&files, path) } else { is_story(&files, path) }
    };
    let lists = roots.iter().filter_map(|it| Some(it.join(list_path(&project_file(it).ok()?)?)));
    paths.iter().filter(is_needed).map(|path| game.join(path)).chain(lists).collect()
}
