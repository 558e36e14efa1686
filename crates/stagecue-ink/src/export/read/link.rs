//! Looking up the paths and names of a draft, and noting what the story reads.

use std::collections::{BTreeSet, HashMap};

use stagecue_story::wording::quoted;

use super::code::Draft;
use super::object::{Access, Mention};
use crate::export::containers::Found;
use crate::export::error::Refusal;
use crate::export::ids::{ContainerId, ExternalId, LiteralId, NameId, Pc};
use crate::export::instruction::{DivertKind, Op, Unary};
use crate::export::lists::{Declarations, List, Lists};
use crate::export::{External, Program};

struct Linker<'a> {
    program: Program,
    /// What a name stands for. As in ink, a global hides a list item, which hides a temporary.
    names: HashMap<&'a str, Meaning>,
    externals: HashMap<&'a str, ExternalId>,
}

#[derive(Clone, Copy)]
enum Meaning {
    Variable(NameId),
    Item(LiteralId),
}

pub(super) fn link(draft: Draft<'_>, lists: &Declarations) -> Result<Program, Refusal> {
    let Draft { mut program, mentions } = draft;
    program.lists = Lists::new(lists);
    let globals = BTreeSet::from_iter(mentions.iter().filter_map(|(_, mention)| match mention {
        Mention::Variable(Access::DeclareGlobal, name) => Some(&**name),
        _ => None,
    }));
    let declare = |name| (name, Meaning::Variable(program.names.push(Box::from(name))));
    let names = globals.into_iter().map(declare).collect();
    program.globals_end = program.names.end();

    let mut linker = Linker { program, names, externals: HashMap::new() };
    for (pc, mention) in &mentions {
        let op = linker.resolve(*pc, mention).map_err(|why| linker.program.damage(*pc, why))?;
        linker.program.ops[*pc] = op;
    }
    let mut program = linker.program;
    program.option_return = program.names.iter().find(|(_, name)| &***name == "$r").map(|it| it.0);
    survey(&mut program)?;
    Ok(program)
}

impl<'a> Linker<'a> {
    fn resolve(&mut self, pc: Pc, mention: &'a Mention<'_>) -> Result<Op, String> {
        let program = &self.program;
        let nowhere = |path| format!("{} leads nowhere", quoted(path));
        let find = |path| program.find(program.owner(pc), path).ok_or_else(|| nowhere(path));
        let container = |path| program.container_at(find(path)?).ok_or_else(|| nowhere(path));
        Ok(match *mention {
            Mention::Target(ref path) => Op::Target(program.pc_of(find(path)?)),
            Mention::Divert { ref path, kind, is_conditional } => {
                let to = match find(path)? {
                    Found::Named(container) => program.start_of(container),
                    Found::Element(element) => element,
                };
                Op::Divert { to, kind, is_conditional }
            }
            Mention::Offer { ref path, flags } => Op::Offer { body: container(path)?, flags },
            Mention::Visits(ref path) => Op::Visits(container(path)?),
            Mention::DivertVia { ref variable, kind, is_conditional } => {
                Op::DivertVia { variable: self.variable(variable), kind, is_conditional }
            }
            Mention::External { ref name, arguments } => {
                Op::External { function: self.external(name), arguments }
            }
            Mention::Variable(Access::Load, ref name) => match self.meaning(name) {
                Meaning::Variable(name) => Op::Load(name),
                Meaning::Item(literal) => Op::List(literal),
            },
            Mention::Variable(Access::Reference, ref name) => Op::Reference(self.variable(name)),
            Mention::Variable(Access::Store, ref name) => Op::Store(self.variable(name)),
            Mention::Variable(Access::DeclareGlobal, ref name) => {
                Op::DeclareGlobal(self.variable(name))
            }
            Mention::Variable(Access::DeclareTemporary, ref name) => {
                Op::DeclareTemporary(self.variable(name))
            }
            Mention::List { ref items, ref origins } => {
                let lists = &program.lists;
                let item = |(name, _): (&str, _)| {
                    let stray = || format!("the item {} belongs to no list", quoted(name));
                    lists.item(name).ok_or_else(stray)
                };
                let items = items.iter().map(item).collect::<Result<_, _>>()?;
                let origins = origins.iter().filter_map(|name| lists.origin(name));
                let list = List::new(items).or_of(|| origins.collect());
                Op::List(self.program.literals.push(list))
            }
        })
    }

    fn meaning(&mut self, name: &'a str) -> Meaning {
        let program = &mut self.program;
        *self.names.entry(name).or_insert_with(|| match program.lists.item_by_any_name(name) {
            Some(item) => Meaning::Item(program.literals.push(List::new(vec![item]))),
            None => Meaning::Variable(program.names.push(name.into())),
        })
    }

    fn variable(&mut self, name: &'a str) -> NameId {
        match self.meaning(name) {
            Meaning::Variable(variable) => variable,
            // It can be written to, but the item is what is read.
            Meaning::Item(_) => self.program.names.push(name.into()),
        }
    }

    fn external(&mut self, name: &'a str) -> ExternalId {
        let program = &mut self.program;
        *self.externals.entry(name).or_insert_with(|| {
            let fallback = program.child(ContainerId::ROOT, name);
            program.externals.push(External { name: name.into(), fallback })
        })
    }
}

/// Checks what the machine takes for granted, and gives a counter to each container whose visits
/// are read. To count the others would only keep the explorer from seeing that a hub has come round.
fn survey(program: &mut Program) -> Result<(), Refusal> {
    let declarations = program.declarations();
    let (mut counted, mut targets, mut reads_targets) = (Vec::new(), Vec::new(), false);
    for pc in program.ops.ids().skip(1) {
        let (op, owner) = (program.ops[pc], program.owner(pc));
        if Some(owner) == declarations && !belongs_in_declarations(op) {
            return Err(program.damage(pc, "there is code among the `VAR`s"));
        }
        let uses = &mut program.uses;
        match op {
            Op::Visits(container) => counted.push(container),
            Op::Offer { body, flags } if flags.is_once_only() => counted.push(body),
            Op::EarlierVisits | Op::Shuffle => counted.push(owner),
            Op::Target(target) => targets.push(target),
            Op::VisitsOfTarget => reads_targets = true,
            Op::TurnsSince => (reads_targets, uses.turns, uses.turns_since) = (true, true, true),
            Op::Turns => uses.turns = true,
            Op::Seed => uses.seed = true,
            Op::RandomItem | Op::Unary(Unary::ListMin | Unary::ListMax) => uses.item_order = true,
            Op::Thread if !is_plain_divert(program.ops[pc.next()]) => {
                return Err(program.damage(pc, "a thread is not followed by a divert"));
            }
            _ => {}
        }
    }
    if reads_targets {
        let containers = targets.iter().filter_map(|pc| program.container_at(Found::Element(*pc)));
        let containers = Vec::from_iter(containers.filter(|it| program.containers[*it].flags != 0));
        containers
            .iter()
            .for_each(|it| program.containers[*it].is_timed = program.uses.turns_since);
        counted.extend(containers);
    }
    for id in counted {
        program.containers[id].counter.get_or_insert_with(|| program.counters.push(id));
    }
    Ok(())
}

fn is_plain_divert(op: Op) -> bool {
    matches!(
        op,
        Op::Divert { kind: DivertKind::Jump, .. } | Op::DivertVia { kind: DivertKind::Jump, .. }
    )
}

/// The declarations run as the story loads, where there is no game and nothing to show.
fn belongs_in_declarations(op: Op) -> bool {
    use Op::*;
    let is_value = matches!(op, Text(..) | Bool(_) | Int(_) | Float(_) | List(_) | Target(_));
    let computes = matches!(op, Load(_) | Unary(_) | Binary(_) | ItemByValue | ListRange | Print);
    let brackets = matches!(op, BeginExpression | EndExpression | BeginString | EndString);
    is_value || computes || brackets || matches!(op, DeclareGlobal(_) | Done | End | RunOut)
}
