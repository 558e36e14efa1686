//! What each command does.

use egui::{Context, Theme, ViewportCommand, vec2};
use stagecue_graph::editing::Role;

use crate::model::board::layout::free_place;
use crate::model::board::{Socket, WIDTH};
use crate::model::{Comment, Edit, Editor, Joining, Move};
use crate::view::browser::Errand;
use crate::view::canvas::{Camera, place_beside};
use crate::view::commands::Command;
use crate::view::dialogs::Dialog;
use crate::view::fonts::FontRuler;
use crate::view::intent::Intent;
use crate::view::navigation::Sought;
use crate::view::panels::{inspector, project};
use crate::view::{App, Mode};

const ZOOM_STEP: f32 = 1.232;

impl App {
    pub(super) fn command(&mut self, ctx: &Context, command: Command) {
        match command {
            Command::NewFile => {
                self.dialog = Some(Dialog::NewFile(
                    if self.editor.current().is_none() { "main" } else { "" }.to_owned(),
                ))
            }
            Command::OpenProject => self.browse(Errand::OpenProject),
            Command::SaveGame => self.browse(Errand::SaveGame),
            Command::LoadGame => self.browse(Errand::LoadGame),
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
                // A comment is not copied, so it is not cut either.
                let removal =
                    Edit::Remove { nodes: document.selected_nodes(), comments: Vec::new() };
                let copied = document.copy().map(|text| ctx.copy_text(text));
                copied.filter(|()| command == Command::Cut).map(|()| removal)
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
                let offer = last.and_then(|card| {
                    let is_open = |it: &&Socket| {
                        !it.is_wired && it.port.slot.is_some() && it.role == Role::Exit
                    };
                    let socket = card.sockets.iter().find(is_open)?;
                    Some(Intent::Offer(
                        place_beside(socket, card.rect.min + socket.at),
                        Some(socket.port),
                    ))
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
