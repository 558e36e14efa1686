//! Doing what the writer has asked for.

mod asking;
mod commanding;

use egui::{Context, Id, Pos2, vec2};

use super::canvas::{Camera, parts};
use super::fonts::FontRuler;
use super::intent::Intent;
use super::navigation::Sought;
use super::palette::Palette;
use super::{App, Mode, field};
use crate::model::board::graph::lone_card;
use crate::model::board::layout::free_place;
use crate::model::board::{Content, Door, WIDTH};
use crate::model::{CardKey, Edit, Editor, Joining, Look, Move, Slot};

/// A pause in typing of this many seconds begins a new step to undo.
const PAUSE: f64 = 1.5;

impl App {
    pub(super) fn act(&mut self, ctx: &Context, intent: Intent) {
        // Those name nodes, and so need no cards. A large graph has time for one layout a frame.
        if !matches!(
            intent,
            Intent::Edit(_) | Intent::Amend(_) | Intent::Type(..) | Intent::Enter(..)
        ) {
            self.editor.arrange(&mut FontRuler(ctx, &mut self.measures));
        }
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
        let Some(document) = self.editor.document() else { return };
        let own = &document.sheet().nodes[node];
        self.sought = Some(Sought::Glanced(own.range.start));
        let ruler = &mut FontRuler(ctx, &mut self.measures);
        let card = lone_card(document.sheet(), node, document.key(node), ruler);
        let mut fields = card.parts.iter().filter_map(|part| match part.content {
            Content::Field { slot, look: Look::Prose | Look::Code, .. } => Some(slot),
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
}
