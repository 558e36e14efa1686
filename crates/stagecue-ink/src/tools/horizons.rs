//! How far a search needs to count visits and turns.
//!
//! A story that asks only `{hub > 2}` cannot tell a third visit from a fourth. If a search counted
//! on, no state in a loop would ever repeat.

use crate::export::{Binary, ContainerId, Found, Op, Pc, Program, Unary};
use crate::machine::{Cycle, Horizons};

/// How far ahead the instruction that takes a count is looked for.
const REACH: usize = 64;

/// A longer cycle would not help a search to end.
const LONGEST: i32 = 10_000;

const AT_ALL: Cycle = Cycle { start: 1, length: 1 };

pub(super) fn of(program: &Program) -> Horizons {
    let mut visits = program.counters.map(|_| Some(AT_ALL));
    let (mut of_any_target, mut turns) = (Some(AT_ALL), Some(AT_ALL));
    let mut read = |container: ContainerId, cycle| {
        if let Some(counter) = program.containers[container].counter {
            visits[counter] = both(visits[counter], cycle);
        }
    };
    for (pc, op) in program.ops.iter() {
        match *op {
            Op::Visits(container) => read(container, told_apart(program, pc)),
            Op::EarlierVisits => {
                let later = |cycle: Cycle| Cycle { start: cycle.start + 1, ..cycle };
                read(program.owner(pc), told_apart(program, pc).map(later));
            }
            Op::VisitsOfTarget => of_any_target = both(of_any_target, told_apart(program, pc)),
            Op::Turns | Op::TurnsSince => turns = both(turns, told_apart(program, pc)),
            _ => {}
        }
    }
    for op in program.ops.values() {
        if let Op::Target(target) = op {
            let container = program.container_at(Found::Element(*target));
            container.into_iter().for_each(|container| read(container, of_any_target));
        }
    }
    Horizons { visits, turns: turns.filter(|it| it.length == 1).map(|it| it.start + 1) }
}

fn both(a: Option<Cycle>, b: Option<Cycle>) -> Option<Cycle> {
    let (a, b) = a.zip(b)?;
    let length = (1..=b.length).map(|times| times * a.length).find(|it| it % b.length == 0)?;
    (length <= LONGEST).then_some(Cycle { start: a.start.max(b.start), length })
}

/// What the code can tell of the count that the instruction at `pc` gives. Nothing means all of it.
fn told_apart(program: &Program, pc: Pc) -> Option<Cycle> {
    use Binary::*;
    let constant = |pc: Pc| match program.ops[pc] {
        Op::Int(value) if value <= LONGEST => Some(value.max(0)),
        _ => None,
    };
    // How many values lie on top of the count.
    let mut above = 0;
    for at in pc.next().until(program.ops.end()).take(REACH) {
        match (program.ops[at], above) {
            (Op::Binary(And | Or), 0 | 1) | (Op::Unary(Unary::Not), 0) => return Some(AT_ALL),
            (Op::Divert { is_conditional: true, .. }, 0) => return Some(AT_ALL),
            (Op::Offer { flags, .. }, 0) if flags.has_condition() => return Some(AT_ALL),
            (Op::Shuffle, 1) => return Some(Cycle { start: 0, length: 1 }),
            (Op::Binary(operator), 0 | 1) => {
                let other = constant(if above == 0 { pc.previous() } else { at.previous() })?;
                return match operator {
                    Equal | Unequal | Less | Greater | AtMost | AtLeast => {
                        Some(Cycle { start: other + 1, length: 1 })
                    }
                    Min => Some(Cycle { start: other, length: 1 }),
                    Remainder if above == 1 && other > 0 => Some(Cycle { start: 0, length: other }),
                    _ => None,
                };
            }
            (Op::Binary(_), _) => above -= 1,
            (Op::Unary(_) | Op::TurnsSince | Op::VisitsOfTarget, 1..) => {}
            (Op::EndExpression | Op::Enter(_), _) => {}
            (Op::Bool(_) | Op::Int(_) | Op::Float(_) | Op::List(_) | Op::Target(_), _) => {
                above += 1
            }
            (Op::Load(_) | Op::Visits(_) | Op::Turns | Op::OfferCount, _) => above += 1,
            _ => return None,
        }
    }
    None
}
