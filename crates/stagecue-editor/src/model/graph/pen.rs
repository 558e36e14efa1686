//! What each format must be able to write, for any edit to be made of that.

use std::sync::Arc;

use emath::Pos2;
use stagecue_graph::editing::BlockKind;
use stagecue_story::Fault;

use super::edit::Done;
use super::kinds::Kinds;
use super::sheet::{Comment, Port, Sheet, Slot, Variable};
use crate::model::files::patch::{Patch, Splice};
use crate::model::refusal::Refusal;

/// Some fields of nodes, and what each is to hold.
pub(super) type Fields = Vec<(usize, Slot, String)>;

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
    fn text(&self) -> &Arc<str>;
    fn kinds(&self) -> &Arc<Kinds>;
    fn sheet(&self) -> &Sheet;
    fn patches(&self) -> &[Patch];
    fn patches_mut(&mut self) -> &mut Vec<Patch>;
    /// Takes up another text, and reads only what differs. If that fails, it is as it was.
    fn reread(&mut self, text: Arc<str>) -> Result<(), Fault>;

    fn commit(&mut self, splices: Vec<Splice>) -> Done {
        let patch = Patch::new(self.text(), splices);
        if !patch.is_empty() {
            self.reread(patch.apply(self.text()).into()).map_err(|_| Refusal::Malformed)?;
            self.patches_mut().push(patch);
        }
        Ok(())
    }

    fn set(&mut self, fields: Fields) -> Done;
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

    /// Its name, and its earlier ones.
    fn names(&self, named: Named) -> Done<(Option<String>, Vec<String>)>;
    /// Writes those. Their uses stay.
    fn name(&mut self, named: Named, name: &str, was: &[String]) -> Done;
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

/// Writes all of something, or else none of it.
pub(super) fn attempt<P: Pen + ?Sized>(pen: &mut P, write: impl FnOnce(&mut P) -> Done) -> Done {
    let (text, patches) = (pen.text().clone(), pen.patches().len());
    let done = write(pen);
    if done.is_err() && pen.patches().len() > patches {
        pen.patches_mut().truncate(patches);
        pen.reread(text).map_err(|_| Refusal::Malformed)?;
    }
    done
}
