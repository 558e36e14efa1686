//! Which values a story writes into each of its variables, in whatever order.

use foldhash::HashMap;
use stagecue_story::{Span, Value};

use super::Callee;
use crate::catalog::{Kind, Pure, Role};
use crate::document::graph::Graph;
use crate::document::{Block, Cell, Scope};

/// How many variables one value is followed through, which keeps checking linear.
const FOLLOWED: usize = 32;

/// Something that holds a value. Graphs go by their position.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Holder<'a> {
    Own(usize, &'a str),
    Shared(&'a str),
    /// What a call of that graph gives back.
    Result(usize),
}

/// A value as it is written in a graph.
#[derive(Clone, Copy)]
pub(crate) struct Literal<'a> {
    pub value: &'a Value,
    pub graph: usize,
    pub span: Span,
}

#[derive(Default)]
struct Writes<'a> {
    first: Option<Literal<'a>>,
    is_constant: bool,
    literals: Vec<Literal<'a>>,
    sources: Vec<Holder<'a>>,
    is_computed: bool,
}

/// What a variable can hold.
#[derive(Default)]
pub(crate) struct Held<'a> {
    /// Those that the story chose. The first value is among them if all the others are too.
    pub literals: Vec<Literal<'a>>,
    /// Otherwise it is here: the game or the player may put another in its place.
    pub default: Option<Literal<'a>>,
    /// Whether it can hold anything but `literals`.
    pub is_open: bool,
}

pub(crate) struct Assignments<'a> {
    graphs: Vec<&'a Graph>,
    writes: HashMap<Holder<'a>, Writes<'a>>,
}

impl<'a> Assignments<'a> {
    pub(crate) fn of(graphs: impl IntoIterator<Item = &'a Graph>) -> Self {
        let mut all = Self { graphs: Vec::from_iter(graphs), writes: HashMap::default() };
        let by_path: HashMap<_, _> =
            all.graphs.iter().map(|it| it.path.as_str()).zip(0..).collect();
        for (at, graph) in all.graphs.clone().into_iter().enumerate() {
            for variable in &graph.script.variables {
                let Some(writes) = all.writes_to(all.holder(at, &variable.name)) else { continue };
                let first = variable.first.as_ref().map(|value| Literal {
                    value,
                    graph: at,
                    span: variable.span,
                });
                (writes.first, writes.is_constant) = (writes.first.or(first), variable.constant);
            }
            graph.script.nodes().for_each(|(_, block)| all.note(at, block, &by_path));
        }
        all
    }

    fn note(&mut self, at: usize, block: &'a Block, by_path: &HashMap<&str, usize>) {
        let named = |all: &Self, graph, cell: &'a Cell| all.holder(graph, cell.word()?);
        let callee = match block.kind() {
            Kind::Set => {
                return self.assign(named(self, at, block.get("var")), at, block.get("value"));
            }
            Kind::End => return self.assign(Some(Holder::Result(at)), at, block.get("value")),
            Kind::Call | Kind::Schedule => match Callee::of(self.graphs[at], block) {
                Ok(Callee::Graph(path, _)) => by_path.get(&*path).copied(),
                _ => None,
            },
            _ => None,
        };
        for (callee, row) in
            callee.into_iter().flat_map(|it| block.rows().map(move |row| (it, row)))
        {
            self.assign(named(self, callee, row.get("name")), at, row.get("value"));
        }
        for (_, cell) in
            block.head().iter().filter(|(field, _)| matches!(field.role, Role::Output(_)))
        {
            let Some(writes) = self.writes_to(named(self, at, cell)) else { continue };
            writes.sources.extend(callee.map(Holder::Result));
            writes.is_computed |= callee.is_none();
        }
    }

    fn assign(&mut self, to: Option<Holder<'a>>, at: usize, cell: &'a Cell) {
        let source = self.read_by(at, cell);
        let Some(writes) = self.writes_to(to).filter(|_| !cell.is_empty()) else { return };
        match (cell.value(), source) {
            (Some(value), _) => writes.literals.push(Literal { value, graph: at, span: cell.span }),
            (_, Some(source)) => writes.sources.push(source),
            _ => writes.is_computed = true,
        }
    }

    fn writes_to(&mut self, holder: Option<Holder<'a>>) -> Option<&mut Writes<'a>> {
        Some(self.writes.entry(holder?).or_default())
    }

    pub(crate) fn holder(&self, graph: usize, name: &str) -> Option<Holder<'a>> {
        let (_, variable) = self.graphs[graph].variable(name)?;
        Some(match variable.scope {
            Scope::Graph => Holder::Own(graph, &variable.name),
            _ => Holder::Shared(&variable.name),
        })
    }

    /// The variable whose value an input is, unchanged.
    pub(crate) fn read_by(&self, graph: usize, cell: &Cell) -> Option<Holder<'a>> {
        self.holder(graph, self.graphs[graph].variable_in(cell)?)
    }

    pub(crate) fn held_by(&self, holder: Holder<'a>) -> Held<'a> {
        let (mut held, mut holders, mut next) = (Held::default(), vec![holder], 0);
        while let Some(&current) = holders.get(next) {
            next += 1;
            let Some(writes) = self.writes.get(&current) else { continue };
            let is_written = !(writes.literals.is_empty() && writes.sources.is_empty());
            let is_own = writes.is_constant || (is_written && !writes.is_computed);
            held.literals.extend(writes.first.iter().filter(|_| is_own).chain(&writes.literals));
            held.default = held.default.or(writes.first.filter(|_| !is_own));
            held.is_open |= !is_own;
            for source in &writes.sources {
                held.is_open |= holders.len() == FOLLOWED;
                if holders.len() < FOLLOWED && !holders.contains(source) {
                    holders.push(*source);
                }
            }
        }
        held
    }
}

impl Graph {
    /// The name of the variable whose value an input or a text is, with nothing around it.
    pub(crate) fn variable_in(&self, cell: &Cell) -> Option<&str> {
        let mut source = &self.script[cell.pulls()?.block];
        if matches!(source.kind(), Kind::Pure(Pure::Text))
            && source.get("template").word() == Some("{}")
        {
            source = &self.script[source.rows().next()?.get("value").pulls()?.block];
        }
        matches!(source.kind(), Kind::Pure(Pure::Get)).then(|| source.get("var").word())?
    }
}
