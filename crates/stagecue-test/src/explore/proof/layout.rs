//! Variables as bits.
//!
//! A variable's values are numbered as the search comes upon them, so a number has just the range that
//! the story gives it.

use std::collections::HashMap;

use stagecue_story::Value;
use stagecue_story::model::{Datum, Model, ObstacleId, Term, TermId, VarId};

use super::map::{Map, MoveId};
use super::sets::{Bit, MOST_BITS};

/// How many bits are kept for a variable whose values cannot be listed beforehand.
const WIDEST: usize = 12;

/// What a term gives.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) enum Outcome {
    Value(Datum),
    Failure,
    Unknown(Doubt),
}

/// Why a value is not known.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Doubt {
    Obstacle(ObstacleId),
    LongString,
    ManyCombinations,
}

#[derive(Default)]
pub(super) struct Domain {
    first_bit: Bit,
    /// How many bits it has room for, and how many of them it uses.
    pub room: usize,
    pub width: usize,
    /// Whether it is ever set to anything but a constant.
    pub may_grow: bool,
    pub values: Vec<Outcome>,
    pub codes: HashMap<Outcome, usize>,
    /// The terms and moves whose sets go out of date when it gets a value.
    pub terms: Vec<TermId>,
    pub moves: Vec<MoveId>,
}

impl Domain {
    pub(super) fn add(&mut self, value: Outcome) {
        self.codes.entry(value).or_insert_with_key(|value| {
            self.values.push(value.clone());
            self.values.len() - 1
        });
        self.width = self.values.len().next_power_of_two().ilog2() as usize;
    }

    /// The bit for `1 << place`. The highest is first.
    pub(super) fn bit(&self, place: usize) -> Bit {
        self.first_bit + 2 * (self.room - 1 - place)
    }

    pub(super) fn bits(&self) -> impl Iterator<Item = Bit> {
        (0..self.width).map(|place| self.bit(place))
    }

    pub(super) fn spell(&self, code: usize, later: bool) -> impl Iterator<Item = (Bit, bool)> {
        self.bits()
            .enumerate()
            .map(move |(place, bit)| (bit + usize::from(later), code >> place & 1 == 1))
    }
}

/// Which variable has which bits.
pub(super) struct Layout {
    pub domains: Vec<Domain>,
    /// The variable of each pair of bits.
    pub owners: Vec<VarId>,
}

impl Layout {
    /// It gives nothing if the variables have too many bits.
    pub(super) fn new(model: &Model, map: &Map, order: &[VarId]) -> Option<Self> {
        let mut domains = Vec::from_iter(model.variables.iter().map(|variable| {
            let mut domain = Domain::default();
            domain.add(Outcome::Value(Datum(variable.first.clone())));
            domain
        }));
        for (variable, change) in map.moves.iter().flat_map(|it| &it.changes) {
            let (domain, first) = (&mut domains[variable.0], &model.variables[variable.0].first);
            match (&model.terms[change.term], first) {
                (Term::Constant(value), _) => domain.add(Outcome::Value(value.clone())),
                (_, Value::Bool(_)) => (domain.room, domain.may_grow) = (2, true),
                _ => (domain.room, domain.may_grow) = (WIDEST, true),
            }
        }
        let mut owners = Vec::new();
        for &variable in order {
            let domain = &mut domains[variable.0];
            (domain.first_bit, domain.room) = (2 * owners.len(), domain.room.max(domain.width));
            owners.extend(std::iter::repeat_n(variable, domain.room));
        }
        (2 * owners.len() <= MOST_BITS).then_some(Self { domains, owners })
    }

    pub(super) fn bits(&self) -> usize {
        2 * self.owners.len()
    }
}
