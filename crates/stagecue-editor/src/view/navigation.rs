//! Going to a place of the project, in whichever way its file is shown.

use std::sync::Arc;

use egui::Context;

use super::canvas::Canvas;

use super::{App, Mode};
use crate::model::board::Door;
use crate::model::files::lines::first_word;
use crate::model::{Prompt, Spot};

/// What to bring into view, once the cards of the file on show are laid out.
#[derive(Clone, Copy, Debug)]
pub(super) enum Sought {
    /// An offset, which is selected too.
    Chosen(usize),
    /// An offset, which is only looked at.
    Glanced(usize),
}

impl App {
    pub(super) fn show_file(&mut self, ctx: &Context, path: &str) -> bool {
        if self.editor.current().is_some_and(|current| **current == *path) {
            return true;
        }
        self.editor.show(path).map_err(|why| self.tell(ctx, why)).is_ok()
    }

    /// What is on no card is shown in the text.
    pub(super) fn reveal(&mut self, ctx: &Context, spot: &Spot, mode: Option<Mode>) {
        let was_on_map = self.page().mode == Mode::Map;
        let Some(offset) =
            self.show_file(ctx, &spot.path).then(|| self.editor.workspace().locate(spot)).flatten()
        else {
            return;
        };
        let is_on_card =
            self.editor.document().is_some_and(|it| it.sheet().node_at(offset).is_some());
        let page = self.page();
        page.mode = mode.unwrap_or(if is_on_card && (was_on_map || page.mode != Mode::Text) {
            Mode::Graph
        } else {
            Mode::Text
        });
        self.sought = Some(Sought::Chosen(offset));
    }

    pub(super) fn open_door(&mut self, ctx: &Context, door: &Door) {
        let (path, entry) = match door {
            Door::Spot(spot) => (&spot.path, None),
            Door::Call(path, entry) => (path, entry.as_deref()),
        };
        if !self.show_file(ctx, path) {
            return;
        }
        let sheet = self.editor.document().map(|document| document.sheet());
        let offset =
            if let Door::Spot(spot) = door { self.editor.workspace().locate(spot) } else { None };
        let node = sheet.and_then(|sheet| {
            let found = offset.and_then(|it| sheet.node_at(it)).or_else(|| sheet.named(entry?));
            Some(sheet.nodes[found.or(sheet.start())?].range.start)
        });
        self.page().mode = Mode::Graph;
        self.sought = node.or(offset).map(Sought::Chosen);
    }

    /// Goes to where the preview has stopped, if the writer has just moved it.
    pub(super) fn follow_preview(&mut self) {
        let (stage, is_busy) = (self.editor.stage().clone(), self.editor.is_preview_busy());
        if self.followed.take_if(|before| !is_busy && !Arc::ptr_eq(before, &stage)).is_none() {
            return;
        }
        let Some(spot) =
            stage.at.as_ref().filter(|_| !matches!(stage.prompt, Some(Prompt::Ended(_))))
        else {
            return;
        };
        let is_on_map = self.page().mode == Mode::Map || spot.path.ends_with(".ink.json");
        if is_on_map {
            let offset = self.editor.workspace().locate(spot);
            self.atlas().reveal =
                self.map.as_ref().and_then(|map| Some((map.card_at(&spot.path, offset?)?, None)));
        } else if self.editor.current() == Some(&spot.path) || self.editor.show(&spot.path).is_ok()
        {
            self.sought = self.editor.workspace().locate(spot).map(Sought::Glanced);
        }
    }

    pub(super) fn seek(&mut self) {
        let (offset, is_chosen) = match self.sought.take() {
            Some(Sought::Chosen(offset)) => (offset, true),
            Some(Sought::Glanced(offset)) => (offset, false),
            None => return,
        };
        if let Some(card) = self
            .map
            .as_ref()
            .zip(self.editor.current())
            .and_then(|(map, path)| map.card_at(path, offset))
        {
            self.atlas().reveal = Some((card, None));
            self.place = if is_chosen { Some(card) } else { self.place };
        }
        if self.page().mode == Mode::Text {
            self.page().source.reveal = Some((offset, is_chosen));
        }
        let Some(document) = self.editor.document_mut() else { return };
        let Some(node) = document.sheet().node_at(offset) else { return };
        if is_chosen {
            document.select(&[node]);
        }
        let card = document.board().card_of_node[node];
        self.page().graph.reveal = card.map(|card| (card, Some(node)));
    }

    pub(super) fn atlas(&mut self) -> &mut Canvas {
        self.atlases.entry(self.editor.story().map(|it| it.source.0[0].clone())).or_default()
    }

    /// The node, the line or the place that the writer is at.
    pub(super) fn here(&mut self) -> Option<Spot> {
        let mode = self.page().mode;
        match mode {
            Mode::Graph => self.editor.spot_of(self.editor.document()?.subject()?),
            Mode::Text if self.map.is_none() || !self.editor.current()?.ends_with(".ink") => {
                let caret = self.page().source.caret;
                match self.editor.document().and_then(|it| it.sheet().node_at(caret)) {
                    Some(node) => self.editor.spot_of(node),
                    None => self.editor.spot(first_word(self.editor.buffer()?.text(), caret)),
                }
            }
            _ => match self.map.as_ref()?.board.cards.get(self.place?)?.door.clone()? {
                Door::Spot(spot) => Some(spot),
                Door::Call(..) => None,
            },
        }
    }
}
