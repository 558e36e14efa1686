//! Writes pure blocks out as expressions and text.

use std::borrow::Cow;

use stagecue_story::{Files, Value};

use super::Precedence;
use super::parser::called_as;
use super::text::{escape_braces, template_pieces};
use crate::catalog::{Kind, Pure};
use crate::document::value::spelled;
use crate::document::{Block, BlockId, Cell, Content, Script};

/// Prints the cells of a checked script.
pub(crate) struct Printer<'a> {
    script: &'a Script,
    /// The bytes that may still be written. A block is written out wherever it is used, so a small
    /// script can have a huge expression.
    room: usize,
    /// The pure blocks written so far, for the caller to drain.
    pub written: Vec<BlockId>,
    /// The first block that could only be hinted at, and why.
    pub obstacle: Option<(BlockId, &'static str)>,
}

enum Task<'a> {
    Write(Cow<'a, str>),
    /// Writes a cell, in brackets if it binds more loosely than this.
    Expand(&'a Cell, Precedence),
}

impl<'a> Printer<'a> {
    pub(crate) fn new(script: &'a Script) -> Self {
        Self { script, room: Files::FILE_BYTES, written: Vec::new(), obstacle: None }
    }

    /// A printer that stops after about `room` bytes.
    pub(crate) fn brief(script: &'a Script, room: usize) -> Self {
        Self { room, ..Self::new(script) }
    }

    pub(crate) fn text(&mut self, cell: &'a Cell) -> String {
        let Some(output) = cell.pulls() else {
            return escape_braces(cell.word().unwrap_or_default());
        };
        let block = &self.script[output.block];
        if !matches!(block.kind(), Kind::Pure(Pure::Text)) {
            return format!("{{{}}}", self.expression(cell));
        }
        self.written.push(output.block);
        let template = block.get("template").word().unwrap_or_default();
        if !self.spend(template.len(), output.block) {
            return "…".to_owned();
        }
        let mut holes = block.rows();
        let mut text = String::new();
        for piece in template_pieces(template).unwrap_or_default() {
            text += &escape_braces(&piece);
            if let Some(hole) = holes.next() {
                text += &format!("{{{}}}", self.expression(hole.get("value")));
            }
        }
        text
    }

    pub(crate) fn expression(&mut self, cell: &'a Cell) -> String {
        let mut text = String::new();
        let mut tasks = vec![Task::Expand(cell, Precedence::Or)];
        while let Some(task) = tasks.pop() {
            let (piece, loosest) = match task {
                Task::Write(piece) => {
                    text += &piece;
                    continue;
                }
                Task::Expand(piece, loosest) => (piece, loosest),
            };
            let (precedence, mut parts) = self.expand(piece);
            if precedence < loosest {
                parts.insert(0, write("("));
                parts.push(write(")"));
            }
            let size = parts.iter().map(|it| if let Task::Write(it) = it { it.len() } else { 0 });
            if cell.pulls().is_some_and(|root| !self.spend(size.sum(), root.block)) {
                return text + "…";
            }
            tasks.extend(parts.into_iter().rev());
        }
        text
    }

    fn spend(&mut self, bytes: usize, on: BlockId) -> bool {
        self.room = self.room.saturating_sub(bytes);
        if self.room == 0 {
            self.obstacle.get_or_insert((on, "written out in full, it is too long for a file"));
        }
        self.room > 0
    }

    /// `max(max(a, b), c)` as `max(a, b, c)`, which is how it was read, and nests no deeper.
    fn list(&mut self, name: &'a str, mut block: &'a Block) -> Vec<Task<'a>> {
        let mut backwards = vec![write(")")];
        loop {
            backwards.extend([Task::Expand(&block.cells[1], Precedence::Or), write(", ")]);
            let first = block.cells[0].pulls().map(|output| output.block);
            let Some(inner) = first.filter(|&it| self.script[it].shape.name == block.shape.name)
            else {
                break;
            };
            self.written.push(inner);
            block = &self.script[inner];
        }
        backwards.extend([Task::Expand(&block.cells[0], Precedence::Or), write("("), write(name)]);
        backwards.into_iter().rev().collect()
    }

    fn expand(&mut self, cell: &'a Cell) -> (Precedence, Vec<Task<'a>>) {
        let output = match &cell.content {
            Content::Pull(output) => *output,
            Content::Literal(value) => return (Precedence::Atom, vec![write(literal(value))]),
            _ => return (Precedence::Atom, Vec::new()),
        };
        let block = &self.script[output.block];
        let operator = match block.kind() {
            Kind::Pure(Pure::Text) => {
                self.obstacle.get_or_insert((output.block, "its text is used in an expression"));
                return (Precedence::Atom, vec![write("text")]);
            }
            Kind::Pure(Pure::And) => "and",
            Kind::Pure(Pure::Or) => "or",
            Kind::Pure(Pure::Function(function)) => function.written,
            Kind::Pure(_) => "",
            _ => {
                let why = "another block is linked to its output; store that in a variable";
                self.obstacle.get_or_insert((output.block, why));
                let (name, port) = (block.name.as_deref(), &block.shape.field(output.cell).name);
                return (Precedence::Atom, vec![write(format!("{}.{port}", name.unwrap_or("")))]);
            }
        };
        self.written.push(output.block);
        if let Some(name) = called_as(&block.shape) {
            let arguments = if matches!(name, "min" | "max") {
                self.list(name, block)
            } else {
                call(name, block)
            };
            return (Precedence::Atom, arguments);
        }
        match (operator, &block.cells[..], Precedence::of_infix(operator)) {
            (_, [a, b, _], Some(precedence)) => {
                // Comparisons chain, so one on the left of another needs brackets too.
                let chains = precedence == Precedence::Comparison;
                let left = Task::Expand(a, if chains { precedence.tighter() } else { precedence });
                let right = Task::Expand(b, precedence.tighter());
                (precedence, vec![left, write(format!(" {operator} ")), right])
            }
            ("not", [a, _], _) => {
                (Precedence::Not, vec![write("not "), Task::Expand(a, Precedence::Not)])
            }
            // Without brackets, the sign would be read back as part of the number.
            ("-", [a, _], _) if a.value().is_some() => (Precedence::Unary, call("-", block)),
            ("-", [a, _], _) => {
                (Precedence::Unary, vec![write("-"), Task::Expand(a, Precedence::Unary)])
            }
            _ => (Precedence::Atom, vec![write(block.get("var").word().unwrap_or_default())]),
        }
    }
}

fn write<'a>(text: impl Into<Cow<'a, str>>) -> Task<'a> {
    Task::Write(text.into())
}

fn call<'a>(name: &'a str, block: &'a Block) -> Vec<Task<'a>> {
    let mut parts = vec![write(name), write("(")];
    for (index, (field, cell)) in block.fields().take(block.cells.len() - 1).enumerate() {
        parts.extend((index > 0).then(|| write(", ")));
        parts.push(match &field.default {
            Some(default) if cell.is_empty() => write(literal(default)),
            _ => Task::Expand(cell, Precedence::Or),
        });
    }
    parts.push(write(")"));
    parts
}

fn literal(value: &Value) -> String {
    match value {
        Value::String(text) => format!("'{}'", text.replace('\\', r"\\").replace('\'', r"\'")),
        other => spelled(other),
    }
}
