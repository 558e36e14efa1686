//! Doing what the writer has asked for.

use std::path::PathBuf;

use egui::{Context, Id, Pos2, Theme, ViewportCommand, vec2};

use super::canvas::{Camera, parts};
use super::commands::Command;
use super::dialogs::{self, Answer, Browser, Dialog};
use super::intent::Intent;
use super::navigation::Sought;
use super::palette::Palette;
use super::panels::{inspector, project};
use super::theme::FontRuler;
use super::{App, Mode, field};
use crate::model::board::layout::free_place;
use crate::model::board::{Content, Door, WIDTH};
use crate::model::{CardKey, Comment, Edit, Editor, Joining, Look, Move, Slot};

/// A pause in typing of this many seconds begins a new step to undo.
const PAUSE: f64 = 1.5;
const ZOOM_STEP: f32 = 1.232;

impl App {
    pub(super) fn act(&mut self, ctx: &Context, intent: Intent) {
        self.editor.arrange(&mut FontRuler(ctx, &mut self.measures));
        match intent {
            Intent::Command(command) if command.is_possible(&self.editor) => {
                self.command(ctx, command)
            }
            Intent::Command(_) => {}
            Intent::Edit(edit) => self.edit(ctx, &edit, Joining::Alone),
            Intent::Amend(edit) => self.edit(ctx, &edit, Joining::WithLast),
            Intent::Type(field, edit) => {
                let joining = self.joining(ctx, field);
                if let Err(why) = self.editor.edit(&edit, joining) {
                    self.tell(ctx, why);
                } else if let (Edit::Set { node, slot, .. }, Some(document)) =
                    (edit, self.editor.document_mut())
                {
                    document.pin(Some((document.key(node), slot)));
                }
            }
            Intent::Write(range, text) => {
                let joining = self.joining(ctx, Id::unique(self.editor.current()));
                self.editor.write(range, &text, joining);
            }
            Intent::AddRow(node) => {
                self.edit(ctx, &Edit::AddRow { node }, Joining::Alone);
                let rows = self.editor.document().map_or(0, |it| it.sheet().nodes[node].rows.len());
                self.enter_first_field(ctx, node, rows.checked_sub(1));
            }
            Intent::Enter(node, slot) => self.enter(node, slot),
            Intent::Select(keys) => self.select(ctx, keys),
            Intent::SelectNode(node) => {
                self.editor.document_mut().into_iter().for_each(|it| it.select(&[node]))
            }
            Intent::Offer(at, port) => {
                let free = self
                    .editor
                    .document()
                    .map_or(at, |it| free_place(it.board(), at, vec2(WIDTH, 90.0)));
                self.palette = self
                    .camera()
                    .map(|it| Palette::new(free, it.view.clamp(it.on_screen(at)), port));
            }
            Intent::Paste(text) if self.page().mode == Mode::Graph => {
                let at = self.landing(ctx);
                self.edit(ctx, &Edit::Paste { text, at }, Joining::Alone);
            }
            Intent::Paste(_) => {}
            Intent::Show(path) => drop(self.show_file(ctx, &path)),
            Intent::Reveal(spot) => self.reveal(ctx, &spot, None),
            Intent::RevealInText(spot) => self.reveal(ctx, &spot, Some(Mode::Text)),
            Intent::Open(door) => self.open_door(ctx, &door),
            Intent::Search(query) => self.editor.search(&query),
            Intent::PlayTo(finding) => self.playing().play_to(&finding),
            Intent::SkipWay => self.editor.skip_way(),
            Intent::Move(it @ (Move::Set(..) | Move::Translate(_))) => self.editor.make(it),
            Intent::Move(it) => self.playing().make(it),
            Intent::ToggleBreakpoint(spot) => self.editor.toggle_breakpoint(&spot),
        }
    }

    /// The editor, for a move of the preview that the view is to follow.
    fn playing(&mut self) -> &mut Editor {
        self.followed = Some(self.editor.stage().clone());
        &mut self.editor
    }

    fn joining(&mut self, ctx: &Context, field: Id) -> Joining {
        let now = ctx.input(|it| it.time);
        let goes_on = self
            .typed
            .replace((field, now))
            .is_some_and(|(last, then)| last == field && now - then < PAUSE);
        if goes_on { Joining::WithLast } else { Joining::Alone }
    }

    fn edit(&mut self, ctx: &Context, edit: &Edit, joining: Joining) {
        self.typed = None;
        self.typing.forget();
        match (self.editor.edit(edit, joining), edit) {
            (Err(why), _) => self.tell(ctx, why),
            (Ok(new), Edit::Add { .. } | Edit::AddLine { .. } | Edit::WriteLines { .. }) => {
                if let Some(&last) = new.last() {
                    self.enter_first_field(ctx, last, None);
                }
            }
            (Ok(_), Edit::AddComment(_)) => {
                let last =
                    self.editor.document().and_then(|it| it.sheet().comments.len().checked_sub(1));
                self.typing.wanted = last.map(|comment| parts::comment_id(&self.editor, comment));
            }
            _ => {}
        }
    }

    /// Puts the caret where the writer will want to type first, in a new node or a new row of it.
    fn enter_first_field(&mut self, ctx: &Context, node: usize, row: Option<usize>) {
        self.editor.arrange(&mut FontRuler(ctx, &mut self.measures));
        let Some(document) = self.editor.document() else { return };
        let own = &document.sheet().nodes[node];
        self.sought = Some(Sought::Glanced(own.range.start));
        let parts = document.board().card_of(node).into_iter().flat_map(|card| &card.parts);
        let mut fields = parts.filter_map(|part| match part.content {
            Content::Field { node: of, slot, look: Look::Prose | Look::Code, .. } if of == node => {
                Some(slot)
            }
            _ => None,
        });
        let first = fields.find(|slot| {
            row.is_none_or(|row| slot.row == Some(row)) && Some(*slot) != own.slot(None, "prompt")
        });
        if let Some(slot) = first {
            self.enter(node, slot);
        }
    }

    fn enter(&mut self, node: usize, slot: Slot) {
        self.typing.wanted = Some(field::id_of(&self.editor, node, slot));
        if let Some(document) = self.editor.document_mut() {
            document.pin(Some((document.key(node), slot)));
            // What a new node starts with is there to be typed over.
            let text = document.sheet().nodes[node].text(slot);
            self.typing.selects_all = matches!(text, Some("true" | "0" | "1"));
        }
    }

    fn select(&mut self, ctx: &Context, keys: Vec<CardKey>) {
        if self.page().mode == Mode::Graph {
            if let Some(document) = self.editor.document_mut() {
                document.selection = keys.into_iter().collect();
                document.pin(None);
            }
            return;
        }
        self.place = keys
            .iter()
            .find_map(|key| if let CardKey::Place(card) = key { Some(*card) } else { None });
        // Text follows the map that is beside it.
        let door = self.map.as_ref().and_then(|map| map.board.cards.get(self.place?)?.door.clone());
        if let Some(Door::Spot(spot)) = door.filter(|_| self.page().mode == Mode::Text)
            && !spot.path.ends_with(".json")
        {
            self.reveal(ctx, &spot, None);
        }
    }

    fn camera(&mut self) -> Option<&mut Camera> {
        if self.page().mode == Mode::Graph {
            self.page().graph.camera.as_mut()
        } else {
            self.atlas().camera.as_mut()
        }
    }

    /// Where something new goes: at the pointer, or else in the middle.
    fn landing(&mut self, ctx: &Context) -> Pos2 {
        let Some(camera) = self.camera().copied() else { return Pos2::ZERO };
        let pointer = ctx.pointer_latest_pos().filter(|at| camera.view.contains(*at));
        pointer
            .map_or(camera.visible().center() - vec2(WIDTH / 2.0, 60.0), |at| camera.on_board(at))
    }

    fn command(&mut self, ctx: &Context, command: Command) {
        match command {
            Command::NewFile => {
                self.dialog = Some(Dialog::NewFile(
                    if self.editor.current().is_none() { "main" } else { "" }.to_owned(),
                ))
            }
            Command::OpenProject => {
                self.dialog = Some(Dialog::Open(Browser::at(self.editor.workspace().root())))
            }
            Command::Help => self.dialog = Some(Dialog::Help),
            Command::Save => self.editor.save().unwrap_or_else(|why| self.tell(ctx, why)),
            Command::Quit => self.ask_to_leave(ctx, None),
            Command::Undo => self.travel(Editor::undo),
            Command::Redo => self.travel(Editor::redo),
            Command::Find => ctx.memory_mut(|memory| memory.request_focus(project::search_id())),
            Command::ShowGraph | Command::ShowInText | Command::ShowMap => {
                self.sought = self
                    .here()
                    .and_then(|it| self.editor.workspace().locate(&it))
                    .filter(|_| self.page().mode != Mode::Map)
                    .map(Sought::Chosen);
                self.page().mode = match command {
                    Command::ShowGraph => Mode::Graph,
                    Command::ShowInText => Mode::Text,
                    _ => Mode::Map,
                };
            }
            Command::ZoomIn => {
                self.camera().into_iter().for_each(|it| it.zoom_by(ZOOM_STEP, it.view.center()))
            }
            Command::ZoomOut => self
                .camera()
                .into_iter()
                .for_each(|it| it.zoom_by(1.0 / ZOOM_STEP, it.view.center())),
            Command::ActualSize => self.camera().into_iter().for_each(Camera::reset_zoom),
            Command::Fit => {
                let bounds = self
                    .map
                    .as_ref()
                    .map(|it| it.board.bounds())
                    .or(self.editor.document().map(|it| it.board().bounds()));
                self.camera()
                    .zip(bounds)
                    .into_iter()
                    .for_each(|(camera, bounds)| camera.fit(bounds));
            }
            Command::SwitchTheme => {
                ctx.set_theme(if ctx.theme() == Theme::Dark { Theme::Light } else { Theme::Dark })
            }
            Command::Play => {
                ctx.memory_mut(|memory| memory.stop_text_input());
                self.playing().play();
            }
            Command::PlayFromHere | Command::ToggleBreakpoint => match self.here() {
                Some(spot) if command == Command::ToggleBreakpoint => {
                    self.editor.toggle_breakpoint(&spot)
                }
                Some(spot) => {
                    ctx.memory_mut(|memory| memory.stop_text_input());
                    self.playing().play_from(&spot);
                }
                None => self.tell(ctx, "Select a node that a run can stand at first."),
            },
            Command::Step => self.playing().make(Move::Step),
            Command::Rewind => self.playing().make(Move::Rewind),
            Command::Stop => self.editor.make(Move::Stop),
            Command::Explore => self.editor.explore(),
            Command::StopExploring => self.editor.stop_exploring(),
            _ if self.page().mode == Mode::Graph => self.on_canvas(ctx, command),
            _ => {}
        }
    }

    /// Goes through the history, and shows what that changes.
    fn travel(&mut self, step: fn(&mut Editor)) {
        step(&mut self.editor);
        self.typed = None;
        self.typing.forget();
        let seek = if self.page().mode == Mode::Text { Sought::Chosen } else { Sought::Glanced };
        self.sought = self.editor.buffer().and_then(|it| it.latest_change()).map(seek);
    }

    fn on_canvas(&mut self, ctx: &Context, command: Command) {
        let landing = self.landing(ctx);
        let Some(document) = self.editor.document_mut() else { return };
        let edit = match command {
            Command::Copy | Command::Cut => {
                let copied = document.copy().map(|text| ctx.copy_text(text));
                copied.filter(|()| command == Command::Cut).map(|()| match document.removal() {
                    // A comment is not copied, so it is not cut either.
                    Edit::Remove { nodes, .. } => Edit::Remove { nodes, comments: Vec::new() },
                    other => other,
                })
            }
            Command::Duplicate => {
                let bounds =
                    document.selected().fold(egui::Rect::NOTHING, |all, card| all.union(card.rect));
                document.copy().map(|text| Edit::Paste {
                    text,
                    at: free_place(
                        document.board(),
                        bounds.right_top() + vec2(40.0, 0.0),
                        bounds.size().min(vec2(4e3, 4e3)),
                    ),
                })
            }
            Command::Delete => Some(document.removal()),
            Command::StartHere => document.subject().map(Edit::StartAt),
            Command::Tidy => Some(document.tidying(&mut FontRuler(ctx, &mut self.measures))),
            Command::AddComment => {
                let position = Some(free_place(document.board(), landing, vec2(WIDTH, 60.0)));
                Some(Edit::AddComment(Comment { text: String::new(), position }))
            }
            Command::SelectAll => {
                return document.selection =
                    document.board().cards.iter().map(|it| it.key).collect();
            }
            Command::Paste => return ctx.send_viewport_cmd(ViewportCommand::RequestPaste),
            Command::AddNode => {
                // It goes on from the node that is selected, if that leads nowhere yet.
                let last = document.subject().and_then(|_| document.selected().next());
                let open = last.and_then(|card| {
                    Some((
                        card,
                        card.sockets.iter().find(|it| {
                            !it.is_wired
                                && it.port.slot.is_some()
                                && it.holds == stagecue_graph::editing::Holds::Exit
                        })?,
                    ))
                });
                let offer = open.map(|(card, socket)| {
                    Intent::Offer(
                        super::canvas::place_beside(socket, card.rect.min + socket.at),
                        Some(socket.port),
                    )
                });
                return self.act(ctx, offer.unwrap_or(Intent::Offer(landing, None)));
            }
            Command::Rename => {
                self.typing.wanted =
                    document.subject().map(|node| inspector::name_id(&self.editor, node));
                return self.typing.selects_all = true;
            }
            _ => None,
        };
        edit.into_iter().for_each(|edit| self.edit(ctx, &edit, Joining::Alone));
    }
}

/// # Dialogs
impl App {
    pub(super) fn ask(&mut self, ctx: &Context) {
        if let Some(path) = self.editor.workspace().conflict() {
            return dialogs::conflict(ctx, path)
                .into_iter()
                .for_each(|keep| self.editor.resolve(keep));
        }
        let Some(answer) =
            self.dialog.as_mut().and_then(|it| it.show(ctx, self.editor.workspace()))
        else {
            return;
        };
        let dialog = self.dialog.take();
        let done = match answer {
            Answer::Cancel => Ok(()),
            Answer::Create(path) => {
                self.editor.create(&path).map(|()| match self.editor.document() {
                    Some(_) => self.enter_first_field(ctx, 0, None),
                    None => {
                        let body = self.editor.buffer().and_then(|it| it.text().rfind("\n==="));
                        self.sought = body.map(Sought::Chosen);
                    }
                })
            }
            Answer::Open(path) => return self.ask_to_leave(ctx, Some(path)),
            Answer::Leave { saves, to } => {
                if saves { self.editor.save() } else { Ok(()) }.map(|()| self.leave(ctx, to))
            }
        };
        if let Err(why) = done {
            self.tell(ctx, why);
            self.dialog = dialog;
        }
        ctx.request_repaint();
    }

    fn ask_to_leave(&mut self, ctx: &Context, to: Option<PathBuf>) {
        if self.editor.workspace().unsaved().next().is_some() {
            self.dialog = Some(Dialog::Leave(to))
        } else {
            self.leave(ctx, to)
        }
    }

    /// Opens another project, or else quits.
    fn leave(&mut self, ctx: &Context, to: Option<PathBuf>) {
        match to.map(|path| Editor::open(&path, &self.setup)).transpose() {
            Err(why) => self.tell(ctx, why),
            Ok(Some(next)) => {
                self.editor.discard();
                *self = Self::of(next, self.setup.clone());
            }
            Ok(None) => {
                self.editor.discard();
                self.is_closing = true;
                ctx.send_viewport_cmd(ViewportCommand::Close);
            }
        }
    }
}
