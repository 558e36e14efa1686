//! Laying the containers of an export out flat, in the order of its text.

use std::borrow::Cow;

use super::object::{self, Mention, Object};
use super::scanner::Scanner;
use crate::export::containers::{Container, Run};
use crate::export::error::Refusal;
use crate::export::ids::{ContainerId, Pc};
use crate::export::instruction::{Op, Shape, Text};
use crate::export::{Program, Site};

const NO_ENDING: &str = "a container does not end with an object or null";

/// A program whose paths and names have not been looked up.
pub(super) struct Draft<'a> {
    pub program: Program,
    /// Each stands for the [`Op::Nothing`] at its place.
    pub mentions: Vec<(Pc, Mention<'a>)>,
}

struct Reader<'a, 's> {
    export: &'a str,
    scanner: &'s mut Scanner<'a>,
    draft: Draft<'a>,
    /// The containers being read, from the root inwards.
    open: Vec<Open>,
    /// The elements and the named children of those, until each is closed.
    elements: Vec<Pc>,
    children: Vec<ContainerId>,
    line_break: Text,
}

struct Open {
    id: ContainerId,
    part: Part,
    first_element: usize,
    first_child: usize,
}

#[derive(Clone, Copy)]
enum Part {
    Content,
    Ending { is_first_key: bool },
}

impl<'a> Draft<'a> {
    pub(super) fn read(export: &'a str, scanner: &mut Scanner<'a>) -> Result<Self, Refusal> {
        let program = Program { text: [export, "\n"].concat(), ..Program::default() };
        let line_break = Text { start: export.len() as u32, end: program.text.len() as u32 };
        let draft = Draft { program, mentions: Vec::new() };
        let (open, elements, children) = Default::default();
        let mut reader = Reader { export, scanner, draft, open, elements, children, line_break };
        reader.emit(Op::Done, ContainerId::ROOT, 0);
        match reader.read_all() {
            Ok(()) => Ok(reader.draft),
            Err(refusal) => Err(refusal.at(reader.path())),
        }
    }
}

impl<'a> Reader<'a, '_> {
    fn read_all(&mut self) -> Result<(), Refusal> {
        self.open(None)?;
        while let Some(open) = self.open.last_mut() {
            let id = open.id;
            match &mut open.part {
                Part::Content => self.element(id)?,
                Part::Ending { is_first_key } => {
                    let is_first = std::mem::take(is_first_key);
                    self.field(id, is_first)?;
                }
            }
        }
        Ok(())
    }

    fn element(&mut self, id: ContainerId) -> Result<(), Refusal> {
        let first = self.scanner.peek();
        let offset = self.scanner.at;
        let op = match first {
            Some(b'"') => self.string()?,
            Some(b'[') => return self.open(None),
            Some(b']') => return Err(self.scanner.refuse(NO_ENDING)),
            Some(b'{') if object::is_ending(*self.scanner) => {
                self.scanner.eat(b'{');
                self.end_content(id, offset);
                return Ok(());
            }
            Some(b'{') => match object::read(self.scanner)? {
                Object::Tag(tag) => Op::Tag(self.keep(tag)),
                Object::Mention(mention) => {
                    self.draft.mentions.push((self.draft.program.ops.end(), mention));
                    Op::Nothing
                }
            },
            _ => match self.scanner.word() {
                "null" => {
                    self.end_content(id, offset);
                    return self.close();
                }
                word => constant(word).map_err(|why| match self.scanner.peek() {
                    Some(_) => Refusal::damaged(offset, why),
                    None => self.scanner.refuse(why),
                })?,
            },
        };
        self.separator()?;
        let pc = self.emit(op, id, offset);
        self.elements.push(pc);
        Ok(())
    }

    fn separator(&mut self) -> Result<(), Refusal> {
        if self.scanner.peek() == Some(b']') {
            return Err(self.scanner.refuse(NO_ENDING));
        }
        self.scanner.expect(b',')
    }

    fn string(&mut self) -> Result<Op, Refusal> {
        if self.scanner.eat_all(r#""\n""#) {
            return Ok(Op::Text(self.line_break, Shape::LineBreak));
        }
        let start = *self.scanner;
        let string = self.scanner.string()?;
        match string.strip_prefix('^').or((string == "\n").then_some("\n")) {
            Some(text) => {
                let (length, shape) = (text.len() as u32, Shape::of(text));
                let whole = self.keep(string);
                Ok(Op::Text(Text { start: whole.end - length, ..whole }, shape))
            }
            None => Op::command(&string).ok_or_else(|| {
                let quoted = stagecue_story::wording::quoted(&string);
                start.refuse(format_args!("{quoted} is not an ink instruction"))
            }),
        }
    }

    /// The program's text begins with the export, so only what had escapes needs to be added.
    fn keep(&mut self, string: Cow<'a, str>) -> Text {
        let text = &mut self.draft.program.text;
        let start = match &string {
            Cow::Borrowed(part) => part.as_ptr().addr() - self.export.as_ptr().addr(),
            Cow::Owned(unescaped) => {
                text.push_str(unescaped);
                text.len() - unescaped.len()
            }
        };
        Text { start: start as u32, end: (start + string.len()) as u32 }
    }

    fn field(&mut self, id: ContainerId, is_first: bool) -> Result<(), Refusal> {
        let Some(key) = self.scanner.key(is_first)? else { return self.close() };
        match &*key {
            "#f" => {
                let flags = self.scanner.value("`#f` is not a number up to 255")?;
                self.draft.program.containers[id].flags = flags;
            }
            "#n" => {
                let name = self.scanner.string()?;
                let name = self.keep(name);
                let container = &mut self.draft.program.containers[id];
                container.own_name = Some(name);
                container.name = if container.is_inline { name } else { container.name };
            }
            _ => {
                let key = self.keep(key);
                self.open(Some(key))?;
            }
        }
        Ok(())
    }

    /// With a key, it is a child that is entered only by that name.
    fn open(&mut self, key: Option<Text>) -> Result<(), Refusal> {
        let is_array = self.scanner.eat(b'[');
        let program = &mut self.draft.program;
        let (id, parent) = (program.containers.end(), self.open.last().map(|open| open.id));
        let knot = match parent {
            Some(ContainerId::ROOT) if key.is_some() => id,
            Some(parent) => program.containers[parent].knot,
            None => id,
        };
        program.containers.push(Container {
            parent,
            knot,
            name: key.unwrap_or_default(),
            is_inline: parent.is_some() && key.is_none(),
            enter: program.ops.end(),
            ..Container::default()
        });
        let enter = self.emit(Op::Enter(id), parent.unwrap_or(id), self.scanner.at - 1);
        self.elements.extend(self.draft.program.containers[id].is_inline.then_some(enter));
        let (first_element, first_child) = (self.elements.len(), self.children.len());
        self.open.push(Open { id, part: Part::Content, first_element, first_child });
        if is_array { Ok(()) } else { Err(self.scanner.refuse("a container is not an array")) }
    }

    fn end_content(&mut self, id: ContainerId, offset: usize) {
        self.draft.program.containers[id].last = self.emit(Op::RunOut, id, offset);
        if let Some(open) = self.open.last_mut() {
            open.part = Part::Ending { is_first_key: true };
        }
    }

    fn close(&mut self) -> Result<(), Refusal> {
        if !self.scanner.eat(b']') {
            return Err(self.scanner.refuse("there is something that is no ink instruction"));
        }
        let Some(Open { id, first_element, first_child, .. }) = self.open.pop() else {
            return Ok(());
        };
        let program = &mut self.draft.program;
        self.children[first_child..].sort_by_key(|child| program.sort_key(*child));
        let container = &mut program.containers[id];
        container.elements =
            Run::extend(&mut program.elements, self.elements.drain(first_element..));
        container.children = Run::extend(&mut program.children, self.children.drain(first_child..));
        container.end = program.ops.end();
        if !container.is_inline || container.name.start < container.name.end {
            self.children.push(id);
        }
        if container.is_inline {
            program.ops[container.last] = Op::Leave(container.end);
            self.separator()?;
        }
        Ok(())
    }

    fn emit(&mut self, op: Op, owner: ContainerId, offset: usize) -> Pc {
        self.draft.program.sites.push(Site { owner, offset: offset as u32 });
        self.draft.program.ops.push(op)
    }

    /// The path of what is being read.
    fn path(&self) -> String {
        let program = &self.draft.program;
        let key = |pair: &[Open]| match &program.containers[pair[1].id] {
            child if child.is_inline => {
                (pair[1].first_element - pair[0].first_element - 1).to_string()
            }
            child => program.text(child.name).to_owned(),
        };
        let within = self.open.last().filter(|open| matches!(open.part, Part::Content));
        let index = within.map(|open| self.elements.len() - open.first_element);
        let index = index.filter(|index| *index > 0).map(|index| index.to_string());
        let keys = Vec::from_iter(self.open.windows(2).map(key).chain(index));
        if keys.is_empty() { "root".to_owned() } else { keys.join(".") }
    }
}

fn constant(word: &str) -> Result<Op, String> {
    let is_number = word.trim_start_matches('-').starts_with(|first: char| first.is_ascii_digit());
    match word {
        "true" | "false" => Ok(Op::Bool(word == "true")),
        _ if !is_number => Err("there is something that is no ink instruction".to_owned()),
        _ => {
            let float = || word.parse().ok().filter(|it: &f32| it.is_finite()).map(Op::Float);
            let is_float = word.contains(['.', 'e', 'E']);
            let number = if is_float { float() } else { word.parse().ok().map(Op::Int) };
            let quoted = || stagecue_story::wording::quoted(word);
            number.ok_or_else(|| format!("{} is not a number that fits in 32 bits", quoted()))
        }
    }
}
