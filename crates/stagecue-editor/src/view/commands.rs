//! Everything that a menu or a shortcut can do.

use egui::{Button, Context, Event, Key, KeyboardShortcut, Modifiers, Ui};

use super::intent::{Desk, Intent};
use crate::model::{Editor, Prompt};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Command {
    NewFile,
    OpenProject,
    Save,
    Quit,
    Undo,
    Redo,
    Cut,
    Copy,
    Paste,
    Duplicate,
    Delete,
    SelectAll,
    Find,
    AddNode,
    AddComment,
    Rename,
    StartHere,
    Tidy,
    ShowGraph,
    ShowInText,
    ShowMap,
    ZoomIn,
    ZoomOut,
    ActualSize,
    Fit,
    SwitchTheme,
    Play,
    PlayFromHere,
    Step,
    Rewind,
    Stop,
    SaveGame,
    LoadGame,
    ToggleBreakpoint,
    Explore,
    StopExploring,
    Help,
}

use Command::*;

pub(super) const MENUS: [(&str, &[&[Command]]); 5] = [
    ("File", &[&[NewFile, OpenProject, Save], &[Quit]]),
    (
        "Edit",
        &[
            &[Undo, Redo],
            &[Cut, Copy, Paste, Duplicate, Delete, SelectAll],
            &[AddNode, AddComment, Rename, StartHere, Tidy],
            &[Find],
        ],
    ),
    (
        "View",
        &[&[ShowGraph, ShowInText, ShowMap], &[ZoomIn, ZoomOut, ActualSize, Fit], &[SwitchTheme]],
    ),
    (
        "Story",
        &[
            &[Play, PlayFromHere, Step, Rewind, Stop],
            &[SaveGame, LoadGame],
            &[ToggleBreakpoint],
            &[Explore],
        ],
    ),
    ("Help", &[&[Help]]),
];

const CTRL: Modifiers = Modifiers::COMMAND;
const CTRL_SHIFT: Modifiers = Modifiers::COMMAND.plus(Modifiers::SHIFT);

/// Those with more modifiers come first, as a press also counts for a shortcut with fewer.
const SHORTCUTS: [(Command, Modifiers, Key); 36] = [
    (Redo, CTRL_SHIFT, Key::Z),
    (Stop, Modifiers::SHIFT, Key::F5),
    (Rewind, Modifiers::SHIFT, Key::F10),
    (LoadGame, Modifiers::SHIFT, Key::F8),
    (NewFile, CTRL, Key::N),
    (OpenProject, CTRL, Key::O),
    (Save, CTRL, Key::S),
    (Quit, CTRL, Key::Q),
    (Undo, CTRL, Key::Z),
    (Redo, CTRL, Key::Y),
    (Cut, CTRL, Key::X),
    (Copy, CTRL, Key::C),
    (Paste, CTRL, Key::V),
    (Duplicate, CTRL, Key::D),
    (SelectAll, CTRL, Key::A),
    (Find, CTRL, Key::F),
    (AddNode, CTRL, Key::K),
    (AddComment, CTRL, Key::M),
    (Tidy, CTRL, Key::L),
    (ShowGraph, CTRL, Key::Num1),
    (ShowInText, CTRL, Key::Num2),
    (ShowMap, CTRL, Key::Num3),
    (ZoomIn, CTRL, Key::Plus),
    (ZoomIn, CTRL, Key::Equals),
    (ZoomOut, CTRL, Key::Minus),
    (ActualSize, CTRL, Key::Num0),
    (Delete, Modifiers::NONE, Key::Delete),
    (Fit, Modifiers::NONE, Key::Home),
    (Help, Modifiers::NONE, Key::F1),
    (Rename, Modifiers::NONE, Key::F2),
    (Play, Modifiers::NONE, Key::F5),
    (PlayFromHere, Modifiers::NONE, Key::F6),
    (Explore, Modifiers::NONE, Key::F7),
    (SaveGame, Modifiers::NONE, Key::F8),
    (ToggleBreakpoint, Modifiers::NONE, Key::F9),
    (Step, Modifiers::NONE, Key::F10),
];

impl Command {
    pub(super) fn label(self) -> &'static str {
        match self {
            NewFile => "New file…",
            OpenProject => "Open…",
            Save => "Save",
            Quit => "Quit",
            Undo => "Undo",
            Redo => "Redo",
            Cut => "Cut",
            Copy => "Copy",
            Paste => "Paste",
            Duplicate => "Duplicate",
            Delete => "Delete",
            SelectAll => "Select all",
            Find => "Find in files",
            AddNode => "Add a node…",
            AddComment => "Add a comment",
            Rename => "Rename",
            StartHere => "Make this the start",
            Tidy => "Tidy the layout",
            ShowGraph => "Show the graph",
            ShowInText => "Show the text",
            ShowMap => "Show the map",
            ZoomIn => "Zoom in",
            ZoomOut => "Zoom out",
            ActualSize => "Actual size",
            Fit => "Fit all",
            SwitchTheme => "Switch light and dark",
            Play => "Play from the start",
            PlayFromHere => "Play from here",
            Step => "Step",
            Rewind => "Rewind",
            Stop => "Stop",
            SaveGame => "Save the game…",
            LoadGame => "Load a game…",
            ToggleBreakpoint => "Toggle breakpoint",
            Explore => "Try every way",
            StopExploring => "Stop trying",
            Help => "Mouse and keys",
        }
    }

    pub(super) fn keys(self, ctx: &Context) -> String {
        let found = SHORTCUTS.iter().find(|it| it.0 == self);
        found.map(|it| ctx.format_shortcut(&KeyboardShortcut::new(it.1, it.2))).unwrap_or_default()
    }

    pub(super) fn is_possible(self, editor: &Editor) -> bool {
        let document = editor.document();
        match self {
            Save => editor.workspace().unsaved().next().is_some(),
            Undo => editor.workspace().can_undo(),
            Redo => editor.workspace().can_redo(),
            Cut | Copy | Duplicate | Delete => document.is_some_and(|it| !it.selection.is_empty()),
            Rename | StartHere => document.is_some_and(|it| it.subject().is_some()),
            Paste | SelectAll | AddNode | AddComment | Tidy | ShowGraph => document.is_some(),
            Play | PlayFromHere | LoadGame | Explore | ToggleBreakpoint | ShowMap | ShowInText => {
                editor.current().is_some()
            }
            Step => editor.stage().prompt.is_some(),
            Stop => editor.stage().prompt.is_some() || editor.way_progress().is_some(),
            SaveGame => {
                !matches!(editor.stage().prompt, None | Some(Prompt::Ended(_) | Prompt::Failed(_)))
            }
            Rewind => editor.stage().can_rewind,
            _ => true,
        }
    }

    /// Whether a text field has a use of its own for its keys.
    fn yields_to_typing(self) -> bool {
        matches!(self, Cut | Copy | Paste | Duplicate | Delete | SelectAll | Fit)
    }
}

/// What this frame's keys ask for. The clipboard's keys come as events of their own.
pub(super) fn pressed(ctx: &Context) -> Vec<Intent> {
    let is_typing = ctx.text_edit_focused();
    ctx.input_mut(|input| {
        // egui ignores Alt in a shortcut, but with Ctrl it types letters such as `ż` on Windows.
        let listed = if input.modifiers.alt { &[] } else { &SHORTCUTS[..] };
        let open = listed.iter().filter(|it| {
            !(matches!(it.0, Cut | Copy | Paste) || (is_typing && it.0.yields_to_typing()))
        });
        let mut asked = Vec::new();
        for &(command, modifiers, key) in open {
            asked.extend(
                (0..input.count_and_consume_key(modifiers, key)).map(|_| Intent::Command(command)),
            );
        }
        asked.extend(input.events.iter().filter(|_| !is_typing).filter_map(|event| match event {
            Event::Cut => Some(Intent::Command(Cut)),
            Event::Copy => Some(Intent::Command(Copy)),
            Event::Paste(text) => Some(Intent::Paste(text.clone())),
            Event::Key { key: Key::Backspace, pressed: true, repeat: false, .. } => {
                Some(Intent::Command(Delete))
            }
            _ => None,
        }));
        asked
    })
}

pub(super) fn menu(ui: &mut Ui, groups: &[&[Command]], desk: &mut Desk<'_>) {
    ui.set_min_width(210.0);
    ui.spacing_mut().item_spacing.y = 1.0;
    for (index, group) in groups.iter().enumerate() {
        if index > 0 {
            ui.separator();
        }
        for &command in *group {
            let button = Button::new(command.label()).shortcut_text(command.keys(ui.ctx()));
            if ui
                .add_enabled(command.is_possible(desk.editor), button)
                .accessible_name(command.label())
                .clicked()
            {
                desk.ask(Intent::Command(command));
            }
        }
    }
}

/// A command as an icon.
pub(super) fn tool(ui: &mut Ui, icon: lucide_icons::Icon, command: Command, desk: &mut Desk<'_>) {
    let tip = format!("{}   {}", command.label(), command.keys(ui.ctx()));
    let shown = ui.add_enabled_ui(command.is_possible(desk.editor), |ui| {
        super::widgets::icon_button(ui, icon, tip.trim_end())
    });
    desk.intents.extend(
        shown.inner.accessible_name(command.label()).clicked().then_some(Intent::Command(command)),
    );
}
