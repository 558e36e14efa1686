//! Short hashes of what a thing says and what is around it. Saves hold them, so the way that they
//! are made must never change.

use std::collections::HashMap;
use std::hash::Hasher;

use fnv::FnvHasher;

const DIGITS: u32 = 6;
const RADIX: u32 = 32;
const SEPARATOR: char = '.';

/// A hash of a run of things. That of none is the default.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(super) struct Gist(u64);

impl Gist {
    pub(super) fn of(text: &str) -> Self {
        Self::default().text(text)
    }

    pub(super) fn text(self, text: &str) -> Self {
        self.bytes(text.as_bytes())
    }

    pub(super) fn number(self, number: u64) -> Self {
        self.bytes(&number.to_le_bytes())
    }

    pub(super) fn and(self, other: Self) -> Self {
        self.number(other.0)
    }

    pub(super) fn is_empty(self) -> bool {
        self == Self::default()
    }

    fn bytes(self, bytes: &[u8]) -> Self {
        let mut hasher = FnvHasher::default();
        hasher.write(&self.0.to_le_bytes());
        hasher.write(bytes);
        Self(hasher.finish())
    }
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Clue(u32);

impl Clue {
    /// Each gist is a way to know one thing by. Its position is a part of its clue.
    pub(super) fn all<const N: usize>(gists: [Gist; N]) -> [Self; N] {
        std::array::from_fn(|way| {
            let Gist(bits) = gists[way].number(way as u64);
            Self((bits ^ bits >> 32) as u32 % RADIX.pow(DIGITS))
        })
    }

    /// The clues of a mark, with nothing for each that was left out.
    pub(super) fn read(mark: &str) -> impl Iterator<Item = Option<Self>> {
        mark.split(SEPARATOR).map(|digits| u32::from_str_radix(digits, RADIX).ok().map(Self))
    }

    pub(super) fn write(clues: impl Iterator<Item = Option<Self>>) -> String {
        let mut mark = String::new();
        for clue in clues {
            let digit = |place| char::from_digit(clue?.0 / RADIX.pow(place) % RADIX, RADIX);
            mark.extend((0..DIGITS).rev().filter_map(digit).chain([SEPARATOR]));
        }
        mark.pop();
        mark
    }
}

/// What a clue leads to.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Lead<T> {
    Nothing,
    One(T),
    Several,
}

pub(super) struct Index<T>(HashMap<Clue, Lead<T>>);

impl<T: Copy + PartialEq> Index<T> {
    pub(super) fn new<const N: usize>(things: &[(T, [Clue; N])]) -> Self {
        let mut leads = HashMap::with_capacity(things.len() * N);
        for (thing, clues) in things {
            for clue in clues {
                let doubt = |lead: &mut Lead<T>| *lead = Lead::Several;
                leads.entry(*clue).and_modify(doubt).or_insert(Lead::One(*thing));
            }
        }
        Self(leads)
    }

    pub(super) fn follow(&self, clue: Option<Clue>) -> Lead<T> {
        clue.and_then(|clue| self.0.get(&clue).copied()).unwrap_or(Lead::Nothing)
    }

    /// Writes the clues, but for those that already fit something else too. An edit may leave only
    /// that other thing, and such a clue would then lead to it.
    pub(super) fn mark(&self, clues: &[Clue]) -> String {
        let is_sure = |clue: &Clue| matches!(self.follow(Some(*clue)), Lead::One(_));
        Clue::write(clues.iter().map(|clue| Some(*clue).filter(is_sure)))
    }
}
