//! The editor's plug-in.

use std::collections::HashMap;
use std::io;
use std::process::{Child, Command, Stdio};

use godot::classes::{EditorPlugin, IEditorPlugin};
use godot::prelude::*;

use super::checking::Checker;
use super::export::StagecueExport;
use crate::engine::error::show_error;
use crate::engine::files::Folder;
use crate::engine::{call, on_disk};
use crate::project::kinds::is_story;

const PROGRAM_SETTING: &str = "stagecue/editor_program";
const PROGRAM: &str = "stagecue-editor";

#[derive(Debug, GodotClass)]
#[class(init, tool, internal, base = EditorPlugin)]
struct StagecuePlugin {
    export: Option<Gd<StagecueExport>>,
    checker: Option<Checker>,
    has_retyped: bool,
    /// The programs that it has started, by their file.
    editors: HashMap<String, Child>,
    base: Base<EditorPlugin>,
}

#[godot_api]
impl IEditorPlugin for StagecuePlugin {
    fn enter_tree(&mut self) {
        let export = StagecueExport::new_gd();
        self.base_mut().add_export_plugin(&export);
        self.export = Some(export);
        let settings = settings();
        if !settings.call("has_setting", vslice![PROGRAM_SETTING]).booleanize() {
            settings.call("set_setting", vslice![PROGRAM_SETTING, PROGRAM]);
        }
        settings.call("set_initial_value", vslice![PROGRAM_SETTING, PROGRAM, false]);
    }

    fn exit_tree(&mut self) {
        if let Some(export) = self.export.take() {
            self.base_mut().remove_export_plugin(&export);
        }
    }

    fn process(&mut self, _delta: f64) {
        self.checker.get_or_insert_with(Checker::new).check_if_saved();
        let dock = call("EditorInterface", "get_resource_filesystem", &[]);
        if !self.has_retyped && !dock.call("is_scanning", &[]).booleanize() {
            self.has_retyped = true;
            retype_stories(&dock);
        }
        self.editors.retain(|_, editor| matches!(editor.try_wait(), Ok(None)));
    }

    fn handles(&self, object: Gd<Object>) -> bool {
        story_file(object).is_some()
    }

    fn edit(&mut self, object: Option<Gd<Object>>) {
        let Some(file) = object.and_then(story_file) else { return };
        if self.editors.contains_key(&file) {
            return godot_print!("stagecue: {file} is already open in {PROGRAM}");
        }
        let program = settings().call("get_setting", vslice![PROGRAM_SETTING]).to_string();
        match Command::new(&program).arg(on_disk(&file)).stdin(Stdio::null()).spawn() {
            Ok(editor) => drop(self.editors.insert(file, editor)),
            Err(why) if why.kind() == io::ErrorKind::NotFound => show_error(format_args!(
                "cannot find `{program}`; run `cargo install --path crates/stagecue-editor` in \
                 stagecue's source, or give its path in Editor Settings, as {PROGRAM_SETTING}"
            )),
            Err(why) => show_error(format_args!("cannot start `{program}`: {why}")),
        }
    }
}

/// Godot remembers as JSON each story that it met before it had the addon's loader.
fn retype_stories(dock: &Variant) {
    let game = Folder::of_game();
    let files = game.files();
    for path in game.list().files {
        let file = game.join(&path).to_variant();
        let is_json = dock.call("get_file_type", std::slice::from_ref(&file)).to_string() == "JSON";
        if is_json && is_story(&files, &path) {
            dock.call("call_deferred", vslice!["update_file", file]);
        }
    }
}

fn settings() -> Variant {
    call("EditorInterface", "get_editor_settings", &[])
}

fn story_file(object: Gd<Object>) -> Option<String> {
    let (file, game) =
        (object.try_cast::<Resource>().ok()?.get_path().to_string(), Folder::of_game());
    is_story(&game.files(), game.path_to(&file)?).then_some(file)
}
