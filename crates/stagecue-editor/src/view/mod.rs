//! The window: egui over the model.

mod acting;
mod browser;
mod canvas;
mod commands;
mod dialogs;
mod field;
mod fonts;
mod highlight;
mod intent;
mod markup;
mod navigation;
mod palette;
mod panels;
mod source;
mod theme;
mod widgets;
mod window;

use std::collections::{HashMap, VecDeque};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use egui::{Context, Event, Id, Key, Rect, Ui, ViewportCommand};

use self::canvas::Canvas;
use self::dialogs::Dialog;
use self::field::Typing;
use self::fonts::{FontRuler, Measures};
use self::intent::Desk;
use self::navigation::Sought;
use self::palette::Palette;
use self::source::Source;
use self::window::Window;
use crate::model::files::kind::FileKind;
use crate::model::{Editor, Map, Refusal, Revision, Setup, Stage};

const TOAST_SECONDS: f64 = 6.0;

/// The editor's window. Run it with `eframe`, or call [`show`](Self::show) in any egui frame.
#[derive(Debug)]
pub struct App {
    pub(crate) editor: Editor,
    setup: Setup,
    pages: HashMap<Option<Arc<str>>, Page>,
    /// The canvas of each story's map, by its first file.
    atlases: HashMap<Option<Arc<str>>, Canvas>,
    map: Option<Arc<Map>>,
    /// The card of the map that is selected.
    place: Option<usize>,
    typing: Typing,
    /// The field that was last typed in, and when.
    typed: Option<(Id, f64)>,
    /// The revision that the latest frame left. Any other has come from outside.
    revision: Option<Revision>,
    measures: Measures,
    query: String,
    palette: Option<Palette>,
    dialog: Option<Dialog>,
    toast: Option<(String, f64)>,
    sought: Option<Sought>,
    /// The preview as it was when the writer last moved it. The view goes to where it stops next.
    followed: Option<Arc<Stage>>,
    /// Input that waits for the caret to arrive in the next field.
    held: VecDeque<Event>,
    /// The game that the preview last saved or loaded.
    saved_game: Option<PathBuf>,
    title: String,
    is_closing: bool,
}

/// How one file is shown.
#[derive(Debug, Default)]
struct Page {
    mode: Mode,
    graph: Canvas,
    source: Source,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
enum Mode {
    #[default]
    Graph,
    /// With the map beside it, unless the file is a graph.
    Text,
    Map,
}

impl App {
    /// Opens a folder or a file, and gives `ctx` the editor's fonts and styles from its next frame
    /// on. Unsaved work is kept in `drafts`.
    ///
    /// # Errors
    ///
    /// If the folder cannot be listed, or the file cannot be read.
    pub fn open(ctx: &Context, target: &Path, drafts: Option<PathBuf>) -> Result<Self, Refusal> {
        let waker = ctx.clone();
        let setup = Setup { drafts, wake: Arc::new(move || waker.request_repaint()) };
        fonts::install(ctx);
        theme::install(ctx);
        Ok(Self::of(Editor::open(target, &setup)?, setup))
    }

    fn of(editor: Editor, setup: Setup) -> Self {
        let (pages, atlases, map, place, typing, typed, revision, measures) = Default::default();
        let (query, palette, dialog, toast, sought, followed, held, title) = Default::default();
        Self {
            editor,
            setup,
            pages,
            atlases,
            map,
            place,
            typing,
            typed,
            revision,
            measures,
            query,
            palette,
            dialog,
            toast,
            sought,
            followed,
            held,
            saved_game: None,
            title,
            is_closing: false,
        }
    }

    /// Whether all that follows from the latest change has been done: its check, its preview, its search.
    pub fn is_settled(&self) -> bool {
        self.editor.is_settled()
    }

    /// Where the card of a node of the graph on show is in the window, once that has been drawn.
    pub fn card_of(&self, id: &str) -> Option<Rect> {
        let document = self.editor.document()?;
        self.on_screen(document.board().card_of(document.sheet().named(id)?)?.rect)
    }

    pub(crate) fn on_screen(&self, rect: Rect) -> Option<Rect> {
        Some(self.pages.get(&self.editor.current().cloned())?.graph.camera?.rect_on_screen(rect))
    }

    /// Draws one frame, and acts on its input.
    pub fn show(&mut self, ui: &mut Ui) {
        let ctx = &ui.ctx().clone();
        self.catch_up(ctx);
        let is_asking = self.dialog.is_some() || self.editor.workspace().conflict().is_some();
        let is_held_up = is_asking || self.palette.is_some();
        let mut intents = if is_held_up { Vec::new() } else { commands::pressed(ctx) };
        let are_keys_free = !is_held_up && ctx.memory(|memory| memory.focused().is_none());

        let postponed = self.typing.wanted.take_if(|_| is_under_dialog(ctx));
        // egui leaves typed text for every field that has the caret at some time in a frame.
        if self.typing.wanted.is_some_and(|next| !ctx.memory(|memory| memory.has_focus(next))) {
            ctx.memory_mut(|memory| memory.stop_text_input());
        }

        let desk =
            &mut Desk { editor: &self.editor, typing: &mut self.typing, intents: &mut intents };
        self.palette.take_if(|palette| is_asking || !palette.show(ui, desk));
        let page = self.pages.entry(self.editor.current().cloned()).or_default();
        let atlas =
            self.atlases.entry(self.editor.story().map(|it| it.source.0[0].clone())).or_default();
        Window {
            page,
            atlas,
            place: self.place,
            query: &mut self.query,
            map: self.map.as_deref(),
            are_keys_free,
        }
        .show(ui, desk);
        // A field that was not drawn, as it is hidden, must not take the caret later.
        self.typing.wanted = postponed;
        if is_under_dialog(ctx) && !is_asking {
            ctx.request_repaint();
        }

        if !intents.is_empty() {
            // What was typed goes in first, while the positions that it names still hold.
            intents.sort_by_key(|it| {
                matches!(it, intent::Intent::Command(_) | intent::Intent::Paste(_))
            });
            intents.into_iter().for_each(|intent| self.act(ctx, intent));
            ctx.request_repaint();
        }
        self.revision = self.editor.buffer().map(|buffer| buffer.revision());
        self.ask(ctx);
        self.guard_closing(ctx);
        let now = ctx.input(|it| it.time);
        self.toast.take_if(|(_, since)| now > *since + TOAST_SECONDS);
        self.toast.iter().for_each(|(text, _)| window::toast(ui, text));
        ctx.request_repaint_after(Editor::POLL_EVERY / 2);
    }

    /// Brings all that is drawn up to date with the model.
    fn catch_up(&mut self, ctx: &Context) {
        self.editor.poll();
        self.follow_preview();
        let news = self.editor.take_news();
        if !news.is_empty() {
            self.tell(ctx, news.join("\n"));
        }
        if self.revision != self.editor.buffer().map(|buffer| buffer.revision()) {
            self.typing.forget();
            self.palette = None;
        }
        let (kind, is_readable) = (self.editor.file_kind(), self.editor.document().is_some());
        let page = self.page();
        page.mode = match (kind, page.mode) {
            (FileKind::InkExport, _) => Mode::Map,
            (FileKind::Graph(_), mode) if is_readable || mode == Mode::Map => mode,
            _ => Mode::Text,
        };
        let has_map = page.mode == Mode::Map || !matches!(kind, FileKind::Graph(_));
        let ruler = &mut FontRuler(ctx, &mut self.measures);
        self.editor.arrange(ruler);
        self.map = has_map.then(|| self.editor.map(ruler)).flatten();
        if !is_under_dialog(ctx) {
            self.seek();
        }
        self.retitle(ctx);
    }

    fn page(&mut self) -> &mut Page {
        self.pages.entry(self.editor.current().cloned()).or_default()
    }

    fn tell(&mut self, ctx: &Context, what: impl ToString) {
        let mut text = what.to_string();
        if let Some(first) = text.get_mut(..1) {
            first.make_ascii_uppercase();
        }
        self.toast = Some((text, ctx.input(|it| it.time)));
    }

    fn retitle(&mut self, ctx: &Context) {
        let workspace = self.editor.workspace();
        let project = workspace.root().file_name().unwrap_or_default().to_string_lossy();
        let star = if workspace.unsaved().next().is_some() { "* " } else { "" };
        let file = self.editor.current().map(|path| format!("{path} - ")).unwrap_or_default();
        let title = format!("{star}{file}{project} - stagecue");
        if title != self.title {
            ctx.send_viewport_cmd(ViewportCommand::Title(title.clone()));
            self.title = title;
        }
    }

    /// A window that is closed with unsaved work asks first.
    fn guard_closing(&mut self, ctx: &Context) {
        if ctx.input(|it| it.viewport().close_requested())
            && !self.is_closing
            && self.editor.workspace().unsaved().next().is_some()
        {
            ctx.send_viewport_cmd(ViewportCommand::CancelClose);
            ctx.send_viewport_cmd(ViewportCommand::Minimized(false));
            self.dialog = Some(Dialog::Leave(None));
        }
    }
}

/// Nothing below a dialog can take the caret, until a frame after that has closed.
fn is_under_dialog(ctx: &Context) -> bool {
    ctx.memory(|memory| memory.top_modal_layer().is_some())
}

impl eframe::App for App {
    // A window that is minimised gets only this, and only when it has asked for it.
    fn logic(&mut self, ctx: &Context, _: &mut eframe::Frame) {
        self.editor.keep_drafts();
        ctx.request_repaint_after(Editor::POLL_EVERY);
        self.guard_closing(ctx);
    }

    fn ui(&mut self, ui: &mut Ui, _: &mut eframe::Frame) {
        self.show(ui);
    }

    /// A quick typist's keys may all come in one frame. Those that move the caret get a frame to
    /// themselves, so that each letter goes where it was meant to.
    fn raw_input_hook(&mut self, ctx: &Context, input: &mut egui::RawInput) {
        let moves_caret = |event: &Event| match event {
            Event::Key { key, pressed: true, modifiers, .. } => {
                modifiers.command
                    || matches!(key, Key::Enter | Key::Tab | Key::Escape | Key::Backspace)
                    || matches!(key, Key::ArrowUp | Key::ArrowDown)
            }
            _ => matches!(event, Event::PointerButton { .. }),
        };
        self.held.extend(input.events.drain(..));
        let count = self.held.iter().position(moves_caret).map_or(self.held.len(), |at| at.max(1));
        input.events.extend(self.held.drain(..count));
        if !self.held.is_empty() {
            ctx.request_repaint();
        }
    }

    fn on_exit(&mut self, _: Option<&eframe::glow::Context>) {
        self.editor.finish();
    }
}
