//! What the writer has asked for in one frame. Widgets only read the editor; the app acts on these
//! once all are drawn.

use std::ops::Range;
use std::sync::Arc;

use egui::{Id, Pos2};

use super::commands::Command;
use super::field::Typing;
use crate::model::board::Door;
use crate::model::{CardKey, Edit, Editor, Finding, Move, Port, Slot, Spot};

#[derive(Debug)]
pub(super) enum Intent {
    Command(Command),
    Edit(Edit),
    /// An edit that is undone together with the others just typed in this field.
    Type(Id, Edit),
    /// An edit that is undone together with the one before it.
    Amend(Edit),
    Write(Range<usize>, String),
    /// Adds a row to this node, and puts the caret in it.
    AddRow(usize),
    /// Puts the caret in a field on the canvas, which is shown even if it is empty.
    Enter(usize, Slot),
    Select(Vec<CardKey>),
    SelectNode(usize),
    /// Opens the palette at a point of the board, for a node on this port.
    Offer(Pos2, Option<Port>),
    Show(Arc<str>),
    Reveal(Spot),
    RevealInText(Spot),
    Open(Door),
    Search(String),
    Paste(String),
    PlayTo(Finding),
    /// Starts the preview without the way there that it is looking for.
    SkipWay,
    Move(Move),
    ToggleBreakpoint(Spot),
}

/// What every part of the window is drawn with.
pub(super) struct Desk<'a> {
    pub editor: &'a Editor,
    pub typing: &'a mut Typing,
    pub intents: &'a mut Vec<Intent>,
}

impl Desk<'_> {
    pub(super) fn ask(&mut self, intent: Intent) {
        self.intents.push(intent);
    }

    pub(super) fn edit(&mut self, edit: Edit) {
        self.ask(Intent::Edit(edit));
    }
}
