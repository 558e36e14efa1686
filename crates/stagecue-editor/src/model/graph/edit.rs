//! What a writer can do to a graph, and what each format must do for that.

use emath::Pos2;
use stagecue_graph::editing::BlockKind;

use super::sheet::{Comment, Port, Sheet, Slot, Variable};
use crate::model::files::patch::Patch;
use crate::model::refusal::Refusal;

pub(crate) type Done<T = ()> = Result<T, Refusal>;

/// One change to a graph. Nodes, variables and comments go by their position in its [`Sheet`].
#[derive(Clone, Debug)]
#[allow(missing_docs, reason = "the fields are told with their variant")]
pub enum Edit {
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

/// A node to add, with what to write in its fields.
#[derive(Debug)]
pub(super) struct NewNode<'a> {
    pub kind: &'a BlockKind,
    pub name: Option<String>,
    pub head: Vec<(&'a str, String)>,
    pub rows: Vec<Vec<(&'a str, String)>>,
    pub position: Option<Pos2>,
}

/// Something that has a name, and a `was` for its earlier ones.
#[derive(Clone, Copy, Debug)]
pub(super) enum Named {
    Node(usize),
    Option(usize, usize),
    Variable(usize),
}

/// Writes in the text of one file. Each call leaves its sheet up to date, and touches only what it
/// must.
pub(super) trait Pen {
    fn text(&self) -> &str;
    fn sheet(&self) -> &Sheet;
    fn patches(&self) -> &[Patch];

    fn set(&mut self, fields: Vec<(usize, Slot, String)>) -> Done;
    fn document(&mut self, node: usize, text: &str) -> Done;
    fn place(&mut self, nodes: &[(usize, Pos2)]) -> Done;

    /// Adds nodes in the text near `after`, and gives the position of the first. The last leads nowhere.
    fn add(&mut self, nodes: &[NewNode<'_>], after: Option<usize>) -> Done<usize>;
    /// Takes nodes away, with their wires.
    fn remove(&mut self, nodes: &[usize]) -> Done;
    /// Gives each exit that one wire, or none.
    fn lead(&mut self, exits: &[(Port, Option<usize>)]) -> Done;
    fn connect(&mut self, from: Port, to: Port, keeps_others: bool) -> Done;
    fn disconnect(&mut self, port: Port) -> Done;
    fn start_at(&mut self, node: usize) -> Done;

    fn add_row(&mut self, node: usize, fields: &[(&str, String)]) -> Done;
    fn remove_row(&mut self, node: usize, row: usize) -> Done;
    fn swap_rows(&mut self, node: usize, upper: usize) -> Done;

    /// Changes the name itself, and notes the one that it had. Its uses stay.
    fn rename(&mut self, named: Named, to: &str) -> Done;
    fn declare(&mut self, variable: &Variable) -> Done;
    fn undeclare(&mut self, variable: usize) -> Done;

    /// Changes comments, takes away those without a new form, and adds any beyond the last.
    fn comment(&mut self, comments: &[(usize, Option<Comment>)]) -> Done;

    /// All of its nodes, as a file of their own.
    fn export(&self) -> String;
    /// Adds the nodes of such a file, with new ids where theirs are taken.
    fn import(&mut self, text: &str, at: Pos2) -> Done;
}

/// A node that can be found again after the text around it has changed.
#[derive(Clone, Copy, Debug)]
pub(super) struct Anchor {
    offset: usize,
    patches: usize,
}

impl Anchor {
    pub(super) fn of(pen: &(impl Pen + ?Sized), node: usize) -> Self {
        Self { offset: pen.sheet().nodes[node].range.start, patches: pen.patches().len() }
    }

    pub(super) fn find(self, pen: &(impl Pen + ?Sized)) -> Done<usize> {
        let mut patches = pen.patches()[self.patches..].iter();
        let offset = patches.try_fold(self.offset, |at, patch| patch.follow(at));
        let found = pen.sheet().nodes.binary_search_by_key(&offset, |node| Some(node.range.start));
        found.map_err(|_| Refusal::Gone)
    }
}

/// A `was` once `old` has become `new`.
pub(super) fn earlier_names(mut was: Vec<String>, old: Option<&str>, new: &str) -> Vec<String> {
    was.extend(old.filter(|old| !was.iter().any(|it| it == old)).map(str::to_owned));
    was.retain(|name| name != new);
    was
}
