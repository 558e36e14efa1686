//! Reading a graph file for the canvas, and changing it in place.

mod c11r;
mod commands;
pub(crate) mod completion;
pub(crate) mod edit;
mod fresh;
pub(crate) mod ids;
mod json;
pub(crate) mod kinds;
mod pen;
pub(crate) mod rename;
mod renewal;
pub(crate) mod sheet;
pub(crate) mod speech;

use std::sync::Arc;

use emath::Pos2;
use stagecue_graph::Format;
use stagecue_story::Fault;

use self::c11r::C11rPen;
use self::edit::{Done, Edit};
use self::json::JsonPen;
use self::kinds::Kinds;
use self::pen::{Pen, attempt};
use self::rename::Renaming;
use self::sheet::Sheet;
use super::files::patch::Patch;

/// The text of a graph, parsed.
#[derive(Clone, Debug)]
pub(crate) struct Graph(Parsed);

#[derive(Clone, Debug)]
enum Parsed {
    Json(JsonPen),
    C11r(C11rPen),
}

impl Graph {
    /// It fails only if the text has no list of nodes to show.
    pub(crate) fn read(text: Arc<str>, format: Format, kinds: Arc<Kinds>) -> Result<Self, Fault> {
        match format {
            Format::Json => JsonPen::new(text, kinds).map(Parsed::Json).map(Self),
            _ => C11rPen::new(text, kinds).map(Parsed::C11r).map(Self),
        }
    }

    pub(crate) fn sheet(&self) -> &Sheet {
        match &self.0 {
            Parsed::Json(pen) => pen.sheet(),
            Parsed::C11r(pen) => pen.sheet(),
        }
    }

    fn pen(&mut self) -> &mut dyn Pen {
        match &mut self.0 {
            Parsed::Json(pen) => pen,
            Parsed::C11r(pen) => pen,
        }
    }

    /// Takes up another text. If that has no list of nodes, it stays as it was.
    pub(crate) fn reread(&mut self, text: Arc<str>) -> Result<(), Fault> {
        self.pen().reread(text)
    }

    /// Gives the patches that `write` has made. If it fails, the graph stays as it was.
    fn write(&mut self, write: impl FnOnce(&mut dyn Pen) -> Done) -> Done<Vec<Patch>> {
        attempt(self.pen(), |pen| write(pen))?;
        Ok(std::mem::take(self.pen().patches_mut()))
    }

    /// Makes an edit of the graph at `path`, with the `renaming` that it is.
    pub(crate) fn edit(
        &mut self,
        edit: &Edit,
        renaming: Option<&Renaming<'_>>,
        path: &str,
    ) -> Done<Vec<Patch>> {
        self.write(|pen| {
            commands::apply(pen, edit)?;
            renaming.map_or(Ok(()), |renaming| renaming.follow(pen, path))
        })
    }

    /// Has the graph at `path` follow a renaming in another.
    pub(crate) fn follow(&mut self, renaming: &Renaming<'_>, path: &str) -> Done<Vec<Patch>> {
        self.write(|pen| renaming.follow(pen, path))
    }

    /// Some nodes and the wires between them, as a file of their own. Those in `places` get that
    /// position.
    pub(crate) fn copy(&self, nodes: &[usize], places: &[(usize, Pos2)]) -> Done<String> {
        let mut is_copied = vec![false; self.sheet().nodes.len()];
        nodes.iter().for_each(|&node| is_copied[node] = true);
        let is_left = |&node: &usize| !is_copied[node] && !self.sheet().nodes[node].is_stop;
        let others = Vec::from_iter((0..is_copied.len()).filter(is_left));
        let mut copy = self.clone();
        copy.write(|pen| pen.place(places).and_then(|()| pen.remove(&others)))?;
        Ok(copy.pen().export())
    }
}

/// A coordinate as files have it. Whole numbers keep a move's diff short.
fn coordinate(value: f32) -> i64 {
    value.round() as i64
}

/// A position from a file, within what the canvas can reach.
fn position((x, y): (f64, f64)) -> Pos2 {
    const FARTHEST: f64 = 4e6;
    Pos2::new(x.clamp(-FARTHEST, FARTHEST) as f32, y.clamp(-FARTHEST, FARTHEST) as f32)
}

/// A list of words, as it is typed with commas.
pub(crate) fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(',').map(str::trim).filter(|word| !word.is_empty())
}
