//! A journal as a save holds it: pieces that never change, which saves share with each other.
//!
//! It is stored as one flat list:
//!
//! | Items | Entry |
//! |---|---|
//! | A label | A step was made. Steps are numbered from 0 |
//! | `n`, a value | Step `n` was given that result |
//! | `false`, `n`, an error | Step `n` was given that error |
//! | `-1 - n` | The scene took the result of step `n`, later than it was given |
//! | `null`, first of all | The journal is from format 1, which does not note those takes |

use std::hash::{Hash, Hasher};
use std::sync::Arc;

use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::base::error::{Error, Result};
use crate::codec::{Encoded, Items, Node, Tape, decode, encode};

/// How a step ended.
pub(crate) type StepResult = Result<Encoded>;

/// A step's place among those that its strand has made.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize,
)]
pub(crate) struct Number(pub(crate) u32);

impl Number {
    pub(crate) fn index(self) -> usize {
        self.0 as usize
    }
}

#[derive(Clone, Copy)]
pub(crate) enum Entry<'a> {
    Step(&'a str),
    Value(Number, Node<'a>),
    Failure(Number, Node<'a>),
    Take(Number),
    TakesUnknown,
    Damage,
}

impl<'a> Entry<'a> {
    fn read(items: &mut Reader<'a>) -> Option<Self> {
        let number = |node| match node {
            Node::Unsigned(number) => number.try_into().ok().map(Number),
            _ => None,
        };
        let entry = match items.next()? {
            Node::Text(label) => Some(Self::Step(label)),
            Node::Null => Some(Self::TakesUnknown),
            Node::Negative(flipped) => (!flipped).try_into().ok().map(Number).map(Self::Take),
            Node::Bool(false) => {
                let step = items.next().and_then(number);
                step.zip(items.next()).map(|(step, error)| Self::Failure(step, error))
            }
            step => number(step).zip(items.next()).map(|(step, value)| Self::Value(step, value)),
        };
        Some(entry.unwrap_or(Self::Damage))
    }

    pub(crate) fn label(self) -> Option<&'a str> {
        if let Self::Step(label) = self { Some(label) } else { None }
    }

    pub(crate) fn take(self) -> Option<Number> {
        if let Self::Take(step) = self { Some(step) } else { None }
    }

    /// The step that this gives a result to, and that result.
    pub(crate) fn result(self) -> Result<Option<(Number, StepResult)>> {
        Ok(match self {
            Self::Value(step, value) => Some((step, Ok(value.into()))),
            Self::Failure(step, error) => {
                Some((step, Err(decode(&error.into()).map_err(Error::corrupt)?)))
            }
            Self::Step(_) | Self::Take(_) | Self::TakesUnknown => None,
            Self::Damage => return Err(Error::corrupt("a journal has an entry of no known kind")),
        })
    }
}

#[inline]
pub(crate) fn write_result(tape: &mut Tape, Number(step): Number, result: &StepResult) {
    match result {
        Ok(value) => {
            tape.put(Node::Unsigned(step.into()));
            tape.put_value(value);
        }
        Err(error) => write_failure(tape, step, error),
    }
}

#[cold]
fn write_failure(tape: &mut Tape, step: u32, error: &Error) {
    tape.put(Node::Bool(false));
    tape.put(Node::Unsigned(step.into()));
    tape.put_value(&encode(error).unwrap_or_default());
}

pub(crate) fn write_take(tape: &mut Tape, Number(step): Number) {
    tape.put(Node::Negative(!i64::from(step)));
}

struct Piece {
    earlier: Transcript,
    /// The length of all the earlier ones.
    start: usize,
    tape: Tape,
}

/// In a loop, as a game that saves often has a long chain.
impl Drop for Piece {
    fn drop(&mut self) {
        let mut earlier = self.earlier.0.take();
        while let Some(mut piece) = earlier.and_then(Arc::into_inner) {
            earlier = piece.earlier.0.take();
        }
    }
}

/// Its latest piece.
#[derive(Clone, Default)]
pub(crate) struct Transcript(Option<Arc<Piece>>);

impl Transcript {
    pub(crate) fn extend(&mut self, tape: Tape) {
        let start = self.len();
        self.0 = Some(Arc::new(Piece { earlier: Self(self.0.take()), start, tape }));
    }

    /// In bytes.
    #[inline]
    pub(crate) fn len(&self) -> usize {
        self.0.as_ref().map_or(0, |piece| piece.start + piece.tape.len())
    }

    /// Latest first.
    fn pieces(&self) -> impl Iterator<Item = &Piece> {
        std::iter::successors(self.0.as_deref(), |piece| piece.earlier.0.as_deref())
    }

    pub(crate) fn label_at(&self, offset: usize) -> Option<&str> {
        let piece = self.pieces().find(|piece| piece.start <= offset)?;
        piece.tape.text_at(offset - piece.start)
    }

    /// Whether it began as `earlier`, and has at most been added to.
    pub(crate) fn continues(&self, earlier: &Self) -> bool {
        let Some(latest) = earlier.0.as_deref() else { return true };
        let mut later = self.pieces().take_while(|piece| piece.start >= latest.start);
        later.any(|piece| std::ptr::eq(piece, latest))
    }

    /// The pieces from `start` on, which is what [`len`](Self::len) once was.
    fn items_from(&self, start: usize) -> Reader<'_> {
        let mut pieces = self.pieces().take_while(|piece| piece.start >= start);
        let latest = pieces.next().map(|piece| piece.tape.items());
        let mut later = Vec::from_iter(pieces.map(|piece| piece.tape.items()));
        let Some(items) = later.pop() else {
            return Reader { items: latest.unwrap_or_default(), later };
        };
        later.insert(0, latest.unwrap_or_default());
        Reader { items, later }
    }

    pub(crate) fn items(&self) -> impl Iterator<Item = Node<'_>> {
        self.items_from(0)
    }

    pub(crate) fn entries_from(&self, start: usize) -> impl Iterator<Item = Entry<'_>> + Clone {
        let mut reader = self.items_from(start);
        std::iter::from_fn(move || Entry::read(&mut reader))
    }
}

/// The items of several pieces in turn.
#[derive(Clone)]
struct Reader<'a> {
    items: Items<'a>,
    /// Last first.
    later: Vec<Items<'a>>,
}

impl<'a> Iterator for Reader<'a> {
    type Item = Node<'a>;

    #[inline]
    fn next(&mut self) -> Option<Node<'a>> {
        if self.items.is_empty() {
            self.items = self.later.pop()?;
        }
        self.items.next()
    }
}

impl PartialEq for Transcript {
    fn eq(&self, other: &Self) -> bool {
        self.0.as_ref().zip(other.0.as_ref()).is_some_and(|(own, other)| Arc::ptr_eq(own, other))
            || self.items().map(Encoded::from).eq(other.items().map(Encoded::from))
    }
}

/// The same however it is cut into pieces.
impl Hash for Transcript {
    fn hash<H: Hasher>(&self, state: &mut H) {
        let mut whole = Tape::default();
        let Reader { items, later } = self.items_from(0);
        [items].into_iter().chain(later.into_iter().rev()).for_each(|items| whole.put_all(items));
        whole.hash(state);
    }
}

impl Serialize for Transcript {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(self.items())
    }
}

impl<'de> Deserialize<'de> for Transcript {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let mut transcript = Self::default();
        transcript.extend(Tape::of_list(deserializer)?);
        Ok(transcript)
    }
}
