//! The block model that both file formats are read into.

pub(crate) mod describe;
pub(crate) mod graph;
pub(crate) mod identifier;
pub(crate) mod identity;
pub(crate) mod limits;
pub(crate) mod problem;
pub(crate) mod renames;
pub(crate) mod value;

use std::sync::Arc;

use smallvec::SmallVec;
use stagecue_story::wording::quoted;
use stagecue_story::{Fault, Faults, Span, Type, Value};

use self::renames::Renames;
use crate::catalog::{Field, Kind, Pure, Role, Shape};
use crate::format::excerpt::Excerpt;

/// One file: its variables, and its blocks with the links between them.
#[derive(Debug, Default)]
pub(crate) struct Script {
    pub variables: Vec<Variable>,
    pub blocks: Vec<Block>,
    pub notes: Notes,
    pub extras: Extras,
    pub renames: Renames,
}

/// Parts of a file that belong to other tools, kept to be written back.
#[derive(Clone, Debug, Default)]
pub(crate) struct Extras {
    /// JSON's `$schema`.
    pub schema: Option<String>,
    /// The XML of `<godot>` and `<dependencies>`.
    pub sections: Vec<String>,
    /// The XML of unfamiliar entries in `<metadata>`.
    pub metadata: Vec<String>,
}

#[derive(Clone, Debug)]
pub(crate) struct Variable {
    pub name: String,
    /// `None` if its fault has been reported.
    pub first: Option<Value>,
    pub scope: Scope,
    pub constant: bool,
    pub span: Span,
}

impl Variable {
    pub(crate) fn new(name: &str, span: Span) -> Self {
        Self { name: name.to_owned(), first: None, scope: Scope::Graph, constant: false, span }
    }

    pub(crate) fn ty(&self) -> Type {
        self.first.as_ref().map_or(Type::Any, Value::ty)
    }
}

/// Who shares a variable, and how long it lasts.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Scope {
    Run,
    Graph,
    Level,
    Global,
}

impl Scope {
    pub(crate) const NAMES: [&str; 4] = ["run", "graph", "level", "global"];

    pub(crate) fn read(name: Excerpt<'_>, faults: &mut Faults) -> Self {
        let all = [Self::Run, Self::Graph, Self::Level, Self::Global];
        all.into_iter().find(|it| it.name().eq_ignore_ascii_case(name.text)).unwrap_or_else(|| {
            faults.unknown(name.span, "scope", name.text, Self::NAMES);
            Self::Graph
        })
    }

    pub(crate) fn name(self) -> &'static str {
        Self::NAMES[self as usize]
    }
}

/// A block's position in its script.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct BlockId(u32);

impl BlockId {
    pub(crate) fn new(index: usize) -> Self {
        Self(index as u32)
    }

    pub(crate) fn index(self) -> usize {
        self.0 as usize
    }
}

#[derive(Debug)]
pub(crate) struct Block {
    pub shape: Arc<Shape>,
    /// The id by which jumps, callers and saves know a node.
    pub name: Option<Arc<str>>,
    /// The block's id in a `.c11r` file.
    pub number: Option<u64>,
    /// One cell for each of the shape's fields, and then for each field of each row.
    pub cells: Vec<Cell>,
    pub notes: Option<Box<Notes>>,
    pub span: Span,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Cell {
    pub content: Content,
    pub span: Span,
}

#[derive(Clone, Debug, Default)]
pub(crate) enum Content {
    #[default]
    Empty,
    /// Something whose fault has been reported.
    Invalid,
    /// An input's literal, a setting, or the variable that an output is stored in.
    Literal(Value),
    /// A value link: this input pulls from a cell of another block.
    Pull(Output),
    /// Event links: this exit pushes control to these blocks, in order.
    Push(Targets),
}

/// Nearly every exit has one, which then needs no allocation.
pub(crate) type Targets = SmallVec<[BlockId; 4]>;

/// A value output: a block, and the index of the cell.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Output {
    pub block: BlockId,
    pub cell: usize,
}

/// What people and editors attach to a block or a script. It never affects a run.
#[derive(Clone, Debug, Default)]
pub(crate) struct Notes {
    pub doc: Option<String>,
    pub position: Option<Position>,
    pub comments: Vec<Comment>,
}

#[derive(Clone, Debug)]
pub(crate) struct Comment {
    pub text: String,
    pub position: Option<Position>,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Position(pub f64, pub f64);

impl Position {
    /// The two numbers with `between` them. A large one is written as a float, as no int holds it.
    pub(crate) fn spelled(self, between: &str) -> String {
        let number = |it: f64| if it.abs() < 1e15 { it.to_string() } else { format!("{it:e}") };
        [number(self.0), number(self.1)].join(between)
    }

    /// Reads `x;y`.
    pub(crate) fn parse(text: &str) -> Option<Self> {
        let number = |part: &str| part.trim().parse().ok().filter(|it: &f64| it.is_finite());
        let (x, y) = text.split_once(';')?;
        Some(Self(number(x)?, number(y)?))
    }
}

impl Notes {
    pub(crate) fn is_empty(&self) -> bool {
        self.doc.is_none() && self.position.is_none() && self.comments.is_empty()
    }

    pub(crate) fn comment(&mut self, text: &str) {
        self.comments.push(Comment { text: text.to_owned(), position: None });
    }

    /// Takes over the words of something that is about to lose its own place in the file.
    pub(crate) fn absorb(&mut self, other: &Self) {
        other.doc.iter().for_each(|doc| self.comment(doc));
        self.comments.extend_from_slice(&other.comments);
    }
}

impl Script {
    pub(crate) fn add(&mut self, block: Block) -> BlockId {
        self.blocks.push(block);
        BlockId::new(self.blocks.len() - 1)
    }

    /// Adds a pure block with the given leading cells, and returns a cell that pulls from it.
    pub(crate) fn add_pure(&mut self, shape: &Arc<Shape>, span: Span, inputs: Vec<Cell>) -> Cell {
        let mut block = Block::new(shape, span);
        block.cells.splice(..inputs.len(), inputs);
        let cell = shape.fields.len() - 1;
        Cell { content: Content::Pull(Output { block: self.add(block), cell }), span }
    }

    pub(crate) fn iter(&self) -> impl DoubleEndedIterator<Item = (BlockId, &Block)> {
        self.blocks.iter().enumerate().map(|(index, block)| (BlockId::new(index), block))
    }

    /// The blocks that a run can stand at.
    pub(crate) fn nodes(&self) -> impl Iterator<Item = (BlockId, &Block)> {
        self.iter().filter(|(_, block)| block.kind().is_node())
    }

    /// The pure blocks of a node's inputs, each before its own inputs, as they are written out in
    /// JSON. `None` stands for the `Text` that JSON puts around a value that is linked to a text.
    pub(crate) fn parts<'a>(
        &'a self,
        node: &'a Block,
    ) -> impl Iterator<Item = Option<BlockId>> + 'a {
        let inputs = move |block: &Block| {
            let mut inputs = Vec::new();
            for (field, source) in
                block.fields().filter_map(|(field, cell)| Some((field, cell.pulls()?.block)))
            {
                match (field.role, self[source].kind()) {
                    (_, Kind::Pure(Pure::Text)) if self[source].rows().len() == 0 => {}
                    (_, Kind::Pure(Pure::Text)) => inputs.push(Some(source)),
                    (Role::Text(_), _) => inputs.extend([None, Some(source)]),
                    _ => inputs.push(Some(source)),
                }
            }
            inputs.into_iter().rev()
        };
        let mut pending = Vec::from_iter(inputs(node));
        std::iter::from_fn(move || {
            let part = pending.pop()?;
            pending.extend(part.into_iter().flat_map(|part| inputs(&self[part])));
            Some(part)
        })
    }

    /// Whether it has anything that format 1 lacks, in JSON and in `.c11r` alike.
    pub(crate) fn needs_format_2(&self) -> bool {
        let is_newer = |block: &Block| match block.kind() {
            Kind::Say => {
                !block.get("if").is_empty()
                    || block.get("variant").pulls().is_some()
                    || block.get("variant").word().is_some_and(|it| it.contains(['{', '}']))
            }
            Kind::Random => !block.get("order").is_empty(),
            Kind::Choice => block.rows().any(|row| !row.get("tags").is_empty()),
            _ => false,
        };
        !self.renames.is_empty() || self.blocks.iter().any(is_newer)
    }

    /// Where a run starts unless its caller names a node.
    pub(crate) fn start(&self) -> Option<BlockId> {
        self.iter().find(|(_, block)| matches!(block.kind(), Kind::Event)).map(|(id, _)| id)
    }
}

impl std::ops::Index<BlockId> for Script {
    type Output = Block;

    fn index(&self, id: BlockId) -> &Block {
        &self.blocks[id.index()]
    }
}

impl Block {
    pub(crate) fn new(shape: &Arc<Shape>, span: Span) -> Self {
        let cells = shape.fields.iter().map(|_| Cell { content: Content::Empty, span }).collect();
        Self { shape: shape.clone(), name: None, number: None, cells, notes: None, span }
    }

    pub(crate) fn kind(&self) -> Kind {
        self.shape.kind
    }

    /// Growing by doubling would need twice the memory for the largest block allowed.
    pub(crate) fn reserve_rows(&mut self, rows: usize) {
        self.cells.reserve_exact(rows.min(limits::PARTS) * self.shape.row_fields().len());
    }

    /// Adds an empty row and returns the index of its first cell.
    pub(crate) fn add_row(&mut self, span: Span) -> usize {
        let first = self.cells.len();
        let empty = Cell { content: Content::Empty, span };
        self.cells.resize(first + self.shape.row_fields().len(), empty);
        first
    }

    /// Sends every exit that leads nowhere to where the exit in cell `next` leads.
    pub(crate) fn default_exits_to(&mut self, next: usize) {
        for (field, cell) in self.shape.cell_fields().zip(0..self.cells.len()) {
            if field.role == Role::Exit && cell != next && self.cells[cell].is_empty() {
                self.cells[cell].content = self.cells[next].content.clone();
            }
        }
    }

    /// Whether a run can take the block's own `next`. It cannot if one of the rows always applies.
    pub(crate) fn can_fall_through(&self) -> bool {
        let certain = |row: &Record<'_>| row.get("if").is_empty() && !row.get("once").is_true();
        let mut certain_rows = self.rows().filter(certain);
        match self.kind() {
            Kind::Choice if self.get("timeout").is_empty() => certain_rows.next().is_none(),
            Kind::Choice => {
                let default = self.get("default").word();
                !certain_rows.any(|row| default.is_some() && row.get("id").word() == default)
            }
            Kind::Random => !certain_rows.map(|row| row.get("weight")).any(|weight| {
                weight.is_empty() || weight.value().and_then(Value::get::<f64>) > Some(0.0)
            }),
            _ => true,
        }
    }

    /// The cells that are in no row.
    pub(crate) fn head(&self) -> Record<'_> {
        Record { fields: &self.shape.fields, cells: &self.cells[..self.shape.fields.len()] }
    }

    pub(crate) fn rows(&self) -> impl ExactSizeIterator<Item = Record<'_>> {
        let fields = self.shape.row_fields();
        let cells = &self.cells[self.shape.fields.len()..];
        cells.chunks(fields.len().max(1)).map(move |cells| Record { fields, cells })
    }

    /// Every cell, rows included, with its field.
    pub(crate) fn fields(&self) -> impl Iterator<Item = (&Field, &Cell)> {
        self.shape.cell_fields().zip(&self.cells)
    }

    #[inline]
    pub(crate) fn get(&self, field: &str) -> &Cell {
        self.head().get(field)
    }

    /// Whether all the name that it has is its number in a `.c11r` file, which an editor may change.
    pub(crate) fn is_numbered(&self) -> bool {
        self.number.is_some()
            && self.name.as_deref().and_then(|name| name.parse().ok()) == self.number
    }

    /// What the writer has noted on it.
    pub(crate) fn noted(&self) -> impl Iterator<Item = &str> {
        let notes = self.notes.iter();
        notes
            .flat_map(|it| it.doc.iter().chain(it.comments.iter().map(|it| &it.text)))
            .map(String::as_str)
    }

    /// Adds a warning about it, unless its notes allow that.
    pub(crate) fn warn(&self, warning: Fault, faults: &mut Faults) {
        if !self.noted().any(|note| warning.kind().is_allowed_by(note)) {
            faults.add(warning);
        }
    }

    /// The block as a message names it.
    pub(crate) fn label(&self) -> String {
        let kind = self.shape.short_name();
        match (&self.name, self.number) {
            (Some(name), Some(number)) if **name != number.to_string() => {
                format!("block {number} ({kind} {})", quoted(name))
            }
            (_, Some(number)) => format!("block {number} ({kind})"),
            (Some(name), None) => format!("node {}", quoted(name)),
            (None, None) => format!("the `{}` node", self.shape.json_name()),
        }
    }
}

/// A block's own cells, or those of one of its rows.
#[derive(Clone, Copy)]
pub(crate) struct Record<'a> {
    pub fields: &'a [Field],
    pub cells: &'a [Cell],
}

impl<'a> Record<'a> {
    /// The cell of a field. A field that the shape lacks reads as empty.
    #[inline]
    pub(crate) fn get(self, field: &str) -> &'a Cell {
        static EMPTY: Cell = Cell { content: Content::Empty, span: Span { start: 0, end: 0 } };
        self.iter().find(|(it, _)| it.name == field).map_or(&EMPTY, |(_, cell)| cell)
    }

    pub(crate) fn iter(self) -> impl Iterator<Item = (&'a Field, &'a Cell)> {
        self.fields.iter().zip(self.cells)
    }
}

impl Cell {
    pub(crate) fn literal(value: impl Into<Value>, span: Span) -> Self {
        Self { content: Content::Literal(value.into()), span }
    }

    pub(crate) fn invalid(span: Span) -> Self {
        Self { content: Content::Invalid, span }
    }

    pub(crate) fn is_empty(&self) -> bool {
        matches!(self.content, Content::Empty)
    }

    pub(crate) fn value(&self) -> Option<&Value> {
        if let Content::Literal(value) = &self.content { Some(value) } else { None }
    }

    pub(crate) fn word(&self) -> Option<&str> {
        self.value()?.as_str()
    }

    /// A list of words as a cell holds it. An empty one is as good as none.
    pub(crate) fn of_words(words: &[impl AsRef<str>], span: Span) -> Self {
        let quoted = |word: &_| serde_json::Value::from(AsRef::<str>::as_ref(word)).to_string();
        match words {
            [] => Self { content: Content::Empty, span },
            _ => Self::literal(
                format!("[{}]", Vec::from_iter(words.iter().map(quoted)).join(", ")),
                span,
            ),
        }
    }

    pub(crate) fn words(&self) -> Vec<String> {
        self.word().and_then(|list| serde_json::from_str(list).ok()).unwrap_or_default()
    }

    pub(crate) fn is_true(&self) -> bool {
        self.value() == Some(&Value::Bool(true))
    }

    pub(crate) fn pulls(&self) -> Option<Output> {
        if let Content::Pull(output) = self.content { Some(output) } else { None }
    }

    pub(crate) fn pushes(&self) -> &[BlockId] {
        if let Content::Push(targets) = &self.content { targets } else { &[] }
    }
}
