//! Knowing a variable or a knot again under another name, since an export cannot say `was`.
//!
//! A knot is known by its first words, and a variable by the words after which it is read and set.
//! Saves hold these signs, so the way that they are worked out stays.

use std::collections::{BTreeMap, HashMap};
use std::hash::Hasher;

use fnv::FnvHasher;

use crate::export::{ContainerId, Id, NameId, Op, Program, Shape};

const TEXTS_OF_A_KNOT: usize = 8;
const SIGN_LENGTH: usize = 8;
/// For what has nothing to be known by, or the same as another.
const NO_SIGN: &str = "--------";

pub(super) struct Signs {
    of_globals: Vec<String>,
    of_knots: BTreeMap<ContainerId, String>,
}

fn digest<'a>(texts: impl IntoIterator<Item = &'a str>) -> u32 {
    let mut hasher = FnvHasher::default();
    for text in texts {
        hasher.write(text.as_bytes());
        hasher.write(&[0xFF]);
    }
    let hash = hasher.finish();
    (hash ^ hash >> 32) as u32
}

fn spelled(digests: &[Option<u32>]) -> impl Iterator<Item = String> {
    let mut counts = HashMap::<u32, usize>::new();
    digests.iter().flatten().for_each(|digest| *counts.entry(*digest).or_default() += 1);
    let sole = digests.iter().map(move |digest| digest.filter(|it| counts[it] == 1));
    sole.map(|digest| digest.map_or(NO_SIGN.to_owned(), |it| format!("{it:08x}")))
}

impl Signs {
    pub(super) fn new(program: &Program) -> Self {
        let (mut globals, mut knots) = (vec![None; program.globals().len()], Vec::new());
        let words = |op| match op {
            Op::Text(text, Shape::Words) => Some(program.text(text)),
            _ => None,
        };
        for knot in program.knots() {
            let ops = || program.walk(knot).map(|pc| program.ops[pc]);
            let first = Vec::from_iter(ops().filter_map(words).take(TEXTS_OF_A_KNOT));
            let mut latest = first.first().map(|&text| digest([text]));
            knots.push(latest.map(|_| digest(first)));
            for op in ops() {
                let (way, name) = match op {
                    Op::Load(name) | Op::DivertVia { variable: name, .. } => (1, name),
                    Op::Store(name) | Op::Reference(name) => (3, name),
                    _ => {
                        latest = words(op).map(|text| digest([text])).or(latest);
                        continue;
                    }
                };
                if let Some((sum, text)) = globals.get_mut(name.index()).zip(latest) {
                    *sum = Some(text.wrapping_mul(way).wrapping_add(sum.unwrap_or(0)));
                }
            }
        }
        let of_knots = program.knots().zip(spelled(&knots)).collect();
        Self { of_globals: spelled(&globals).collect(), of_knots }
    }

    pub(super) fn of_global(&self, global: NameId) -> &str {
        &self.of_globals[global.index()]
    }

    pub(super) fn of_knot(&self, knot: ContainerId) -> Option<&str> {
        self.of_knots.get(&knot).map(String::as_str).filter(|sign| *sign != NO_SIGN)
    }

    /// Where a global's sign stands among some that are written in a row.
    pub(super) fn find_global(&self, global: NameId, signs: &str) -> Option<usize> {
        let own = Some(self.of_global(global)).filter(|sign| *sign != NO_SIGN)?;
        signs.as_bytes().chunks(SIGN_LENGTH).position(|sign| sign == own.as_bytes())
    }

    pub(super) fn knot(&self, sign: &str) -> Option<ContainerId> {
        self.of_knots.keys().copied().find(|knot| self.of_knot(*knot) == Some(sign))
    }
}
