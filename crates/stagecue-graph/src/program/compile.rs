//! Turns a checked graph into a program.
//!
//! The checker has seen to it that every name resolves and every required cell is filled. Where
//! the types here still allow otherwise, the node does nothing.

use std::sync::Arc;

use foldhash::HashMap;
use stagecue_story::Value;

use super::names::OwnNames;
use super::{
    Action, Address, Choice, ChoiceOption, Custom, Detail, Draw, Exit, Formula, GraphId, Home,
    Invocation, Op, Operand, Order, Place, Program, Say, Schedule, Store, Task, Until,
};
use crate::catalog::{Field, Kind, Pure, Role, Side};
use crate::check::Callee;
use crate::document::graph::Graph;
use crate::document::{Block, BlockId, Cell, Content, Output, Record};
use crate::format::expr::template_pieces;

/// A program that still lacks the homes of its variables.
pub(super) struct Compiled {
    ops: Vec<Op>,
    temporaries: Vec<Output>,
}

impl Compiled {
    pub(super) fn into_program(self, graph: Graph, mut heap: Vec<Place>) -> Program {
        let Self { ops, temporaries } = self;
        heap.extend(temporaries.iter().enumerate().map(|(index, output)| Place {
            home: Home::Temporary(index),
            ty: graph.script[output.block].shape.field(output.cell).ty(),
        }));
        Program { graph, ops, heap, temporaries, once_options: Default::default() }
    }
}

pub(super) fn compile<'a>(
    graphs: &'a [Graph],
    own_names: &OwnNames<'a>,
    id: GraphId,
    by_path: &HashMap<String, GraphId>,
) -> Compiled {
    let graph = &graphs[id.0];
    let script = &graph.script;
    let mut compiler = Compiler {
        graphs,
        own_names,
        id,
        by_path,
        graph,
        readers: vec![0; script.blocks.len()],
        addresses: HashMap::default(),
    };
    // Every step is named by its node's identity, and the first frame should not pay for them all.
    graph.identity(graph.start);
    let mut temporaries = Vec::new();
    for output in script.blocks.iter().flat_map(|block| &block.cells).filter_map(Cell::pulls) {
        compiler.readers[output.block.index()] += 1;
        if script[output.block].kind().is_node() {
            compiler.addresses.entry(output).or_insert_with(|| {
                temporaries.push(output);
                Address(script.variables.len() + temporaries.len() - 1)
            });
        }
    }
    let ops: Vec<_> = script.iter().map(|(id, block)| compiler.op(id, block)).collect();
    Compiled { ops, temporaries }
}

struct Compiler<'a, 'g> {
    graphs: &'a [Graph],
    own_names: &'a OwnNames<'g>,
    id: GraphId,
    by_path: &'a HashMap<String, GraphId>,
    graph: &'a Graph,
    /// How many inputs pull from each block.
    readers: Vec<u32>,
    /// The temporaries: outputs of nodes that some input is linked to.
    addresses: HashMap<Output, Address>,
}

impl Compiler<'_, '_> {
    fn op(&self, id: BlockId, block: &Block) -> Op {
        match block.kind() {
            Kind::Jump | Kind::Pure(Pure::Get) => Op::Inlined,
            Kind::Pure(pure) => Op::Formula(self.formula(id, block, pure)),
            kind => Op::Node {
                task: self.task(id, block).unwrap_or(Task::Nothing),
                next: self.exit(block.get(if matches!(kind, Kind::IfElse) {
                    "else"
                } else {
                    "next"
                })),
            },
        }
    }

    fn formula(&self, id: BlockId, block: &Block, pure: Pure) -> Formula {
        let detail = match pure {
            Pure::Visits => {
                block.get("of").word().and_then(|id| self.graph.node(id)).map(Detail::Node)
            }
            Pure::Text => (block.get("template").word())
                .and_then(template_pieces)
                .map(|pieces| Detail::Pieces(pieces.into())),
            _ => None,
        };
        let shared = self.readers[id.index()] > 1;
        Formula { pure, inputs: self.inputs(block), detail: detail.unwrap_or(Detail::None), shared }
    }

    fn task(&self, id: BlockId, block: &Block) -> Option<Task> {
        let input = |name| self.operand(block.get(name));
        Some(match block.kind() {
            Kind::Say => Task::Say(Box::new(Say {
                text_bytes: self.text_bytes(block),
                speaker: input("speaker"),
                own_names: self.own_names.of(self.id, self.graph, block.get("speaker")),
                text: input("text")?,
                variant: input("variant"),
                condition: input("if"),
                tags: rows(block, |row| word(row.get("name")))?,
            })),
            Kind::Choice => Task::Choice(Box::new(self.choice(block)?)),
            Kind::If => {
                Task::If(rows(block, |row| Some((self.operand(row.get("if"))?, self.next(row))))?)
            }
            Kind::IfElse => Task::If([(input("predicate")?, self.exit(block.get("if")))].into()),
            Kind::Match => {
                let cases =
                    rows(block, |row| Some((row.get("is").value()?.clone(), self.next(row))))?;
                Task::Match(input("value")?, cases)
            }
            Kind::Random => {
                let order = match block.get("order").word() {
                    Some("shuffle") => Order::Shuffle,
                    Some("cycle") => Order::Cycle,
                    _ => Order::Independent,
                };
                Task::Random(order, rows(block, |row| Some(self.draw(row)))?)
            }
            Kind::Set => Task::Set(address(self.graph, block.get("var"))?, input("value")?),
            Kind::Action => Task::Action(Box::new(Action {
                name: word(block.get("name"))?,
                args: self.inputs(block),
                all: block.get("all").is_true(),
                result: self.store(id, block.shape.position("result")?),
            })),
            Kind::Wait => {
                input("seconds").map(Task::Wait).or(input("until").map(Task::WaitUntil))?
            }
            Kind::Call => Task::Call(
                Box::new(self.invocation(block)?),
                self.store(id, block.shape.position("result")?),
            ),
            Kind::Schedule => Task::Schedule(Box::new(Schedule {
                what: self.invocation(block)?,
                at: input("at"),
                stage: word(block.get("stage")),
            })),
            Kind::Parallel => {
                let until = if block.get("until").word() == Some("first") {
                    Until::First
                } else {
                    Until::All
                };
                Task::Parallel(until, rows(block, |row| Some(self.exit(row.get("start"))))?)
            }
            Kind::Repeat => Task::Repeat,
            Kind::End => Task::End { value: input("value"), whole_run: block.get("all").is_true() },
            Kind::Custom(index) => Task::Custom(Box::new(self.custom(id, block, index))),
            Kind::Event | Kind::Jump | Kind::Unknown | Kind::Pure(_) => Task::Nothing,
        })
    }

    fn choice(&self, block: &Block) -> Option<Choice> {
        let mut twins = HashMap::default();
        let options = rows(block, |row| {
            let made_up = || {
                let content = self.graph.option_identity(row);
                let twin = twins.entry(content).and_modify(|it| *it += 1).or_insert(0_usize);
                format!("#{}.{twin}", String::from(content))
            };
            Some(ChoiceOption {
                key: row.get("id").word().map_or_else(made_up, str::to_owned),
                text: self.operand(row.get("text"))?,
                condition: self.operand(row.get("if")),
                once: row.get("once").is_true(),
                show: row.get("show").is_true(),
                tags: row.get("tags").words(),
                next: self.next(row),
            })
        })?;
        Some(Choice {
            text_bytes: self.text_bytes(block),
            prompt: self.operand(block.get("prompt")),
            timeout: self.operand(block.get("timeout")),
            default: block
                .get("default")
                .word()
                .and_then(|id| options.iter().position(|it| it.key == id)),
            options,
        })
    }

    fn text_bytes(&self, block: &Block) -> usize {
        let length = |cell: &Cell| {
            let text =
                cell.pulls().map_or(cell, |output| &self.graph.script[output.block].cells[0]);
            size_of::<String>() + text.word().map_or(0, str::len)
        };
        block.cells.iter().map(length).sum()
    }

    fn draw(&self, row: Record<'_>) -> Draw {
        let weight = self.operand(row.get("weight")).unwrap_or(Operand::Literal(Value::Int(1)));
        Draw { weight, condition: self.operand(row.get("if")), next: self.next(row) }
    }

    fn invocation(&self, block: &Block) -> Option<Invocation> {
        let value = |row: Record<'_>| self.operand(row.get("value"));
        Some(match Callee::of(self.graph, block).ok()? {
            Callee::Scene(name) => {
                let args = rows(block, |row| Some((word(row.get("name")), value(row)?)))?;
                Invocation::Scene { name: name.to_owned(), args }
            }
            Callee::Graph(path, _) => {
                let graph = *self.by_path.get(&path)?;
                let callee = &self.graphs[graph.0];
                let entry =
                    block.get("entry").word().map_or(Some(callee.start), |id| callee.node(id))?;
                let args =
                    rows(block, |row| Some((address(callee, row.get("name"))?, value(row)?)))?;
                Invocation::Graph { graph, entry, args }
            }
        })
    }

    fn custom(&self, id: BlockId, block: &Block, index: usize) -> Custom {
        let (mut outputs, mut exits) = (Vec::new(), Vec::new());
        for (position, (field, cell)) in block.fields().enumerate() {
            match field.role {
                Role::Output(ty) => {
                    outputs.push((field.name.clone(), ty, self.store(id, position)))
                }
                Role::Exit => exits.push((field.name.clone(), self.exit(cell))),
                _ => {}
            }
        }
        Custom { index, inputs: self.inputs(block), outputs: outputs.into(), exits: exits.into() }
    }

    fn inputs(&self, block: &Block) -> Box<[Operand]> {
        let inputs = block.fields().filter(|(field, _)| field.side() == Some(Side::Input));
        let operand = |(field, cell): (&Field, _)| {
            self.operand(cell).or_else(|| field.default.clone().map(Operand::Literal))
        };
        inputs.filter_map(operand).collect()
    }

    fn operand(&self, cell: &Cell) -> Option<Operand> {
        let Content::Pull(output) = &cell.content else {
            return cell.value().cloned().map(Operand::Literal);
        };
        let source = &self.graph.script[output.block];
        match source.kind() {
            Kind::Pure(Pure::Get) => address(self.graph, source.get("var")).map(Operand::Heap),
            Kind::Pure(_) => Some(Operand::Pull(output.block)),
            _ => self.addresses.get(output).copied().map(Operand::Heap),
        }
    }

    fn store(&self, block: BlockId, cell: usize) -> Store {
        let variable = address(self.graph, &self.graph.script[block].cells[cell]);
        variable.into_iter().chain(self.addresses.get(&Output { block, cell }).copied()).collect()
    }

    fn exit(&self, cell: &Cell) -> Exit {
        cell.pushes().iter().map(|&to| self.graph.through_jump(to)).collect()
    }

    fn next(&self, row: Record<'_>) -> Exit {
        self.exit(row.get("next"))
    }
}

fn rows<'a, T>(block: &'a Block, compile: impl FnMut(Record<'a>) -> Option<T>) -> Option<Box<[T]>> {
    block.rows().map(compile).collect()
}

fn address(graph: &Graph, name: &Cell) -> Option<Address> {
    graph.variable(name.word()?).map(|(index, _)| Address(index))
}

fn word(cell: &Cell) -> Option<Arc<str>> {
    if let Value::String(word) = cell.value()? { Some(word.clone()) } else { None }
}
