//! What a writer can do to a graph.

use emath::Pos2;

use super::sheet::{Comment, Port, Slot, Variable};

use crate::model::refusal::Refusal;

pub(crate) type Done<T = ()> = Result<T, Refusal>;

/// One change to a graph. Nodes, variables and comments go by their position in its sheet.
#[derive(Clone, Debug)]

pub(crate) enum Edit {
    /// Writes in a field. An empty text takes away one that is optional.
    Set { node: usize, slot: Slot, text: String },
    /// Writes a node's note.
    Document { node: usize, text: String },
    /// Adds a node, and puts it on the wire that leaves or reaches `beside`.
    Add { kind: String, at: Pos2, beside: Option<Port> },
    /// Adds a line to a run, with the same speaker.
    AddLine { after: usize },
    /// Writes a script in place of a line. Each of its lines becomes one of the run, and a `Name: `
    /// at its start the speaker.
    WriteLines { node: usize, script: String },
    /// Adds an option, a branch, an argument or a tag.
    AddRow { node: usize },
    /// Takes one away.
    RemoveRow { node: usize, row: usize },
    /// Changes the places of a row and the one below it.
    SwapRows { node: usize, upper: usize },
    /// Takes things away. What led to a node with one way on leads there instead.
    Remove { nodes: Vec<usize>, comments: Vec<usize> },
    /// Puts things somewhere.
    Move { nodes: Vec<(usize, Pos2)>, comments: Vec<(usize, Pos2)> },
    /// Draws a wire. An exit gives up its other wires, unless it `keeps_others` and can have several.
    Connect { from: Port, to: Port, keeps_others: bool },
    /// Takes away the wires at a port.
    Disconnect(Port),
    /// Has runs start at a node.
    StartAt(usize),
    /// Changes a node's id wherever it is used, and adds `was`.
    RenameNode { node: usize, to: String },
    /// Gives a node these earlier ids, so that a save at one of those goes on there.
    Inherit { node: usize, was: Vec<String> },
    /// Changes an option's id wherever it is used, and adds `was`.
    RenameOption { node: usize, row: usize, to: String },
    /// Adds a variable, or changes the one of that name.
    Declare(Variable),
    /// Takes a variable away.
    Undeclare(usize),
    /// Changes a variable's name wherever it is used, and adds `was`.
    RenameVariable { variable: usize, to: String },
    /// Adds a comment to the canvas.
    AddComment(Comment),
    /// Changes its words.
    Reword { comment: usize, text: String },
    /// Adds what a copy gave, with its top left corner `at`.
    Paste { text: String, at: Pos2 },
}
