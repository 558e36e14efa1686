//! A story as flat tables. `syntax` fills them, `check` completes them, and `machine` runs them.

mod builtin;
mod enums;
mod expression;
mod ids;
pub(crate) mod limits;
mod names;
mod source;
mod value;

use std::hash::Hasher;
use std::rc::Rc;

pub(crate) use builtin::{Builtin, Signature};
pub(crate) use enums::Enum;
pub(crate) use expression::{Expression, Level, Operator, Term, TermKind};
pub(crate) use ids::{
    ConstantId, EnumId, FunctionId, LineId, NodeId, Pc, Span, TitleId, VariableId,
};
pub(crate) use names::Names;
pub(crate) use source::Source;
pub(crate) use value::{Origin, Type, Value};

#[derive(Debug, Default)]
pub(crate) struct Program {
    pub source: Source,
    pub statements: Vec<Statement>,
    pub nodes: Vec<Node>,
    pub titles: Vec<Title>,
    pub title_ids: Names<TitleId>,
    pub lines: Vec<Line>,
    pub holes: Vec<Hole>,
    pub tags: Vec<Span>,
    pub terms: Vec<Term>,
    pub constants: Vec<Value>,
    pub variables: Vec<Variable>,
    pub variable_ids: Names<VariableId>,
    pub functions: Vec<Function>,
    pub enums: Vec<Enum>,
    /// The statement that has each `#line:` id.
    pub line_ids: Names<Pc>,
}

#[derive(Debug)]
pub(crate) struct Statement {
    pub op: Op,
    pub span: Span,
    pub node: NodeId,
    /// How many statements it stands inside.
    pub depth: u16,
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum Op {
    /// The head of a node.
    Enter,
    Say(LineId),
    /// The head of some options or of a line group. Its first item follows it.
    Group {
        kind: GroupKind,
        end: Pc,
    },
    /// An option, or a line of a line group. Its body follows it.
    Item {
        kind: GroupKind,
        group: Pc,
        line: LineId,
        next: Option<Pc>,
    },
    /// `if`, `elseif` or `once`.
    Test {
        guard: Guard,
        otherwise: Pc,
    },
    Goto(Pc),
    Set(VariableId, Expression),
    Call(Expression),
    Command(Text),
    Jump(Target),
    Detour(Target),
    Return,
    Stop,
    /// The `===` of a node.
    Leave,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum GroupKind {
    Options,
    Lines,
}

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Guard {
    pub once: bool,
    pub condition: Option<Expression>,
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum Target {
    Named(TitleId, Span),
    Computed(Expression),
}

/// The text of a line or a command, as it was written.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Text {
    pub span: Span,
    /// In [`Program::holes`].
    pub holes: Span,
    /// Whether it has neither markup nor escapes.
    pub is_plain: bool,
}

/// An `{expression}` in a text.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Hole {
    pub span: Span,
    pub expression: Expression,
}

#[derive(Debug)]
pub(crate) struct Line {
    pub text: Text,
    pub digest: u64,
    pub guard: Guard,
    pub id: Id,
    /// In [`Program::tags`].
    pub tags: Span,
    pub precedes_options: bool,
}

/// Each span is what follows `#line:` or `#shadow:`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Id {
    None,
    Own(Span),
    Shadow(Span),
}

#[derive(Debug)]
pub(crate) struct Node {
    pub title: TitleId,
    pub title_span: Span,
    /// `Title.Subtitle`, by which one node of a group is known.
    pub subtitle: Option<(TitleId, Span)>,
    pub headers: Vec<(Span, Span)>,
    pub when: Vec<Guard>,
    pub enter: Pc,
    pub leave: Pc,
}

impl Node {
    /// The names under which its visits count.
    pub(crate) fn titles(&self) -> impl Iterator<Item = TitleId> + use<> {
        std::iter::once(self.title).chain(self.subtitle.map(|(title, _)| title))
    }
}

/// A name that leads to a node or a node group, or that was used as if it did.
#[derive(Debug)]
pub(crate) struct Title {
    pub name: Rc<str>,
    pub nodes: Vec<NodeId>,
    pub is_group: bool,
    /// How many visits the story can tell apart. With 0 they are not counted.
    pub visits_told_apart: u32,
}

#[derive(Debug)]
pub(crate) struct Variable {
    /// With its `$`.
    pub name: Rc<str>,
    /// Its declaration, or else its first use.
    pub span: Span,
    pub ty: Type,
    pub home: Home,
    /// Whether the story only ever adds to it, or takes from it, a plain number.
    pub is_only_counted: bool,
    /// The strings that the story sets it to, and then its first value, if there are any.
    pub words: Vec<(Rc<str>, Span)>,
}

#[derive(Debug)]
pub(crate) enum Home {
    /// In the director, with this first value.
    Stored(Value),
    Smart(Expression),
    /// In the game, through the library's binding with this number.
    Bound(usize),
}

#[derive(Debug)]
pub(crate) struct Function {
    pub name: Rc<str>,
    pub first_use: Span,
    pub body: Body,
    /// What the story takes it to give, if it uses that.
    pub result: Option<Type>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Body {
    Builtin(Builtin),
    /// The library's function with this number.
    Game(usize),
    Missing,
}

impl Program {
    pub(crate) fn terms_of(&self, expression: Expression) -> &[Term] {
        &self.terms[expression.terms.range()]
    }

    /// The variable that is all of an expression.
    pub(crate) fn variable_in(&self, expression: Expression) -> Option<VariableId> {
        if let [Term { kind: TermKind::Variable(id), .. }] = self.terms_of(expression) {
            Some(*id)
        } else {
            None
        }
    }

    pub(crate) fn span_of(&self, expression: Expression) -> Span {
        self.terms[expression.terms.end() - 1].span
    }

    pub(crate) fn holes_of(&self, text: Text) -> &[Hole] {
        &self.holes[text.holes.range()]
    }

    pub(crate) fn tags_of(&self, line: &Line) -> impl Iterator<Item = &str> {
        self.tags[line.tags.range()].iter().map(|tag| &self.source[*tag])
    }

    pub(crate) fn node_at(&self, pc: Pc) -> &Node {
        &self.nodes[self.statements[pc].node]
    }

    /// The line that a statement shows.
    pub(crate) fn line_at(&self, pc: Pc) -> Option<&Line> {
        match self.statements[pc].op {
            Op::Say(line) | Op::Item { line, .. } => Some(&self.lines[line]),
            _ => None,
        }
    }

    /// Whether the block, node, line or option at `pc` has a `once`.
    pub(crate) fn is_once(&self, pc: Pc) -> bool {
        match self.statements[pc].op {
            Op::Test { guard, .. } => guard.once,
            Op::Enter => self.node_at(pc).when.iter().any(|guard| guard.once),
            _ => self.line_at(pc).is_some_and(|line| line.guard.once),
        }
    }

    /// The items of the group whose head is at `group`.
    pub(crate) fn items(&self, group: Pc) -> impl Iterator<Item = (Pc, &Line)> {
        let next = |item: &Pc| match self.statements[*item].op {
            Op::Item { next, .. } => next,
            _ => None,
        };
        std::iter::successors(Some(group.next()), next)
            .filter_map(|item| Some((item, self.line_at(item)?)))
    }

    /// The items or nodes that saliency picks among, when it picks the one at `pc`.
    pub(crate) fn rivals(&self, pc: Pc) -> Vec<Pc> {
        if let Op::Item { group, .. } = self.statements[pc].op {
            return self.items(group).map(|(item, _)| item).collect();
        }
        let nodes = &self.titles[self.node_at(pc).title].nodes;
        nodes.iter().map(|node| self.nodes[*node].enter).collect()
    }

    /// Whether no line of a line group has a body or a `once`.
    pub(crate) fn has_only_bare_lines(&self, group: Pc) -> bool {
        self.items(group)
            .all(|(item, line)| !line.guard.once && self.end_of_item(item) == item.next())
    }

    /// Where the body of an item ends.
    pub(crate) fn end_of_item(&self, item: Pc) -> Pc {
        match self.statements[item].op {
            // A `Goto` stands before the next one.
            Op::Item { next: Some(next), .. } => Pc::at(next.index() - 1),
            Op::Item { group, .. } => self.end_of_item(group),
            Op::Group { end, .. } => end,
            _ => item.next(),
        }
    }

    /// `Title`, or `Title.Subtitle`.
    pub(crate) fn name_of(&self, node: &Node) -> &str {
        &self.titles[node.subtitle.map_or(node.title, |(name, _)| name)].name
    }

    /// The title, if some node has it.
    pub(crate) fn title_named(&self, name: &str) -> Option<TitleId> {
        self.title_ids.get(name).filter(|title| !self.titles[*title].nodes.is_empty())
    }

    pub(crate) fn node_names(&self) -> impl Iterator<Item = &str> {
        self.titles.iter().filter(|title| !title.nodes.is_empty()).map(|title| &*title.name)
    }

    pub(crate) fn headers<'a>(
        &'a self,
        node: &'a Node,
    ) -> impl Iterator<Item = (&'a str, &'a str)> {
        node.headers.iter().map(|(key, value)| (&self.source[*key], &self.source[*value]))
    }

    /// The type in which values of `ty` are held.
    pub(crate) fn raw_type(&self, ty: Type) -> Type {
        match ty {
            Type::Enum(id) => self.enums[id].cases[0].1.raw_type(),
            raw => raw,
        }
    }

    /// What an undeclared variable starts as.
    pub(crate) fn blank(&self, ty: Type) -> Value {
        match ty {
            Type::Bool => Value::Bool(false),
            Type::Number => Value::Number(0.0),
            Type::String => Value::written(""),
            Type::Enum(id) => self.enums[id].cases[0].1.clone(),
        }
    }

    fn enum_of(&self, ty: Type) -> Option<&Enum> {
        if let Type::Enum(id) = ty { Some(&self.enums[id]) } else { None }
    }

    pub(crate) fn case_name(&self, ty: Type, raw: &Value) -> Option<&str> {
        Some(&self.source[self.enum_of(ty)?.case_of(raw)?.0])
    }

    pub(crate) fn case_named(&self, ty: Type, name: &str) -> Option<&Value> {
        self.enum_of(ty)?.value_of(name)
    }

    /// The value, if a variable of this type can hold it.
    pub(crate) fn fit(&self, ty: Type, value: Value) -> Option<Value> {
        match ty {
            Type::Enum(id) => self.enums[id].case_of(&value).map(|(_, raw)| raw.clone()),
            _ => Some(value).filter(|value| value.raw_type() == ty),
        }
    }

    /// As in "it is a number".
    pub(crate) fn describe(&self, ty: Type) -> String {
        match ty {
            Type::Bool => "a bool".to_owned(),
            Type::Number => "a number".to_owned(),
            Type::String => "a string".to_owned(),
            Type::Enum(id) => format!("a case of `{}`", &self.source[self.enums[id].name]),
        }
    }

    /// What saliency counts: 1 for `once`, 1 for a condition, and 1 for each `and`, `or` and `xor`.
    pub(crate) fn complexity(&self, guard: Guard) -> u32 {
        let joins =
            |term: &&Term| matches!(term.kind, TermKind::Binary(it) if it.level() == Level::Logic);
        let of_condition = |condition| 1 + self.terms_of(condition).iter().filter(joins).count();
        u32::from(guard.once) + guard.condition.map_or(0, of_condition) as u32
    }
}

/// Saves and the ids of untagged lines hold these, so the function stays as it is.
pub(crate) fn digest<'a>(parts: impl IntoIterator<Item = &'a str>) -> u64 {
    let mut hasher = fnv::FnvHasher::default();
    for part in parts {
        hasher.write(part.as_bytes());
        hasher.write(b"\n");
    }
    hasher.finish()
}
