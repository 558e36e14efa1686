//! How a load recognises a step.

use std::fmt;
use std::time::Duration;

use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::codec::{Tape, digest, shape_of};

/// What makes a cue the same cue after a patch. See [`Cue::identity`](crate::Cue::identity).
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Identity(Mark);

#[derive(Clone, Debug, PartialEq, Eq)]
enum Mark {
    None,
    Id(Box<str>),
    Content(u64),
    /// In nanoseconds.
    Length(u64),
    /// Of the step's result.
    Shape(&'static str),
    /// Sorted, escaped, and joined by [`KEY_SEPARATOR`].
    Keys(Box<str>),
}

const KEY_SEPARATOR: char = '|';

impl Identity {
    /// For a step, such as a closure, that has only its kind to go by.
    pub(crate) const NONE: Self = Self(Mark::None);

    /// For a closure that gives a `T`.
    #[inline]
    pub(crate) fn giving<T: DeserializeOwned>() -> Self {
        Self(Mark::Shape(shape_of::<T>()))
    }

    #[inline]
    pub(crate) fn lasting(length: Duration) -> Self {
        let nanos = u64::try_from(length.as_nanos());
        nanos.map_or_else(|_| Self::content(&length), |nanos| Self(Mark::Length(nanos)))
    }

    /// The same as long as the id is, whatever else changes.
    pub fn id(id: impl Into<String>) -> Self {
        Self(Mark::Id(id.into().into()))
    }

    /// The same as long as `content` serialises to the same value.
    pub fn content(content: &(impl Serialize + ?Sized)) -> Self {
        Self(Mark::Content(digest(content)))
    }

    /// The same as long as none of the keys is removed. They may be reordered and added to.
    pub fn keys<K: AsRef<str>>(keys: impl IntoIterator<Item = K>) -> Self {
        let mut keys = Vec::from_iter(keys);
        keys.sort_unstable_by(|a, b| a.as_ref().cmp(b.as_ref()));
        let mut joined = String::with_capacity(keys.iter().map(|key| key.as_ref().len() + 1).sum());
        for key in keys.iter().map(K::as_ref) {
            match key.bytes().any(|byte| matches!(byte, b'%' | b'|')) {
                true => joined += &key.replace('%', "%25").replace(KEY_SEPARATOR, "%7C"),
                false => joined += key,
            }
            joined.push(KEY_SEPARATOR);
        }
        joined.pop();
        Self(Mark::Keys(joined.into()))
    }
}

impl From<&str> for Identity {
    fn from(id: &str) -> Self {
        Self::id(id)
    }
}

impl From<&String> for Identity {
    fn from(id: &String) -> Self {
        Self::id(id)
    }
}

impl From<String> for Identity {
    fn from(id: String) -> Self {
        Self::id(id)
    }
}

/// What a step does, and the name of the cue, state slot or snapshot scene that it does it with.
#[derive(Debug, PartialEq)]
pub(crate) struct Kind(pub(crate) &'static str, pub(crate) Option<&'static str>);

/// Spelled out, it is a *label*, such as `ask line #greeting`. Saves hold labels.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct StepName {
    pub(crate) kind: &'static Kind,
    pub(crate) identity: Identity,
}

const ID: &str = " #";
const CONTENT: &str = " ~";
const LENGTH: &str = " @";
const SHAPE: &str = " =";
const KEYS: &str = " ?";

/// The last two digits of each byte.
const fn pairs(base: usize) -> [[u8; 2]; 256] {
    let (digits, mut pairs, mut byte) = (b"0123456789abcdef", [[0; 2]; 256], 0);
    while byte < pairs.len() {
        pairs[byte] = [digits[byte / base % base], digits[byte % base]];
        byte += 1;
    }
    pairs
}

static HEX_PAIRS: [[u8; 2]; 256] = pairs(16);
static DECIMAL_PAIRS: [[u8; 2]; 256] = pairs(10);

/// Room for a number's digits. Most steps spell one, and `format!` takes several times as long.
#[derive(Default)]
struct Digits([u8; 20]);

impl Digits {
    #[inline]
    fn hex(&mut self, digest: u64) -> &[u8] {
        for (pair, byte) in self.0.as_chunks_mut().0.iter_mut().zip(&digest.to_be_bytes()[2..]) {
            *pair = HEX_PAIRS[usize::from(*byte)];
        }
        &self.0[..12]
    }

    #[inline]
    fn decimal(&mut self, mut number: u64) -> &[u8] {
        let mut first = self.0.len();
        while first == self.0.len() || number > 0 {
            first -= 2;
            self.0[first..first + 2].copy_from_slice(&DECIMAL_PAIRS[(number % 100) as usize]);
            number /= 100;
        }
        &self.0[first + usize::from(self.0[first] == b'0')..]
    }
}

impl StepName {
    #[inline]
    pub(crate) fn new(kind: &'static Kind, identity: Identity) -> Self {
        Self { kind, identity }
    }

    pub(crate) fn spell(&self, tape: &mut Tape) {
        let (&Kind(verb, noun), digits) = (self.kind, &mut Digits::default());
        let mark = self.identity.0.spelled(digits);
        let noun_length = noun.map_or(0, |noun| 1 + noun.len());
        tape.begin_text(verb.len() + noun_length + mark.map_or(0, |(_, mark)| 2 + mark.len()));
        tape.put_piece(verb.as_bytes());
        if let Some(noun) = noun {
            tape.put_piece(b" ");
            tape.put_piece(noun.as_bytes());
        }
        if let Some((sign, mark)) = mark {
            tape.put_piece(&[b' ', sign.as_bytes()[1]]);
            tape.put_piece(mark);
        }
    }

    pub(crate) fn label(&self) -> String {
        let mut tape = Tape::with_room(64);
        self.spell(&mut tape);
        tape.text_at(0).unwrap_or_default().to_owned()
    }

    /// Whether only a label that is spelled the same can be this step.
    pub(crate) fn is_exact(&self) -> bool {
        matches!(self.identity.0, Mark::None | Mark::Id(_) | Mark::Content(_))
    }

    /// Whether this is the step that a save recorded as `label`.
    pub(crate) fn matches(&self, label: &str) -> bool {
        let Kind(verb, noun) = self.kind;
        let mut mark = label.strip_prefix(verb);
        if let Some(noun) = noun {
            mark = mark.and_then(|rest| rest.strip_prefix(' ')?.strip_prefix(noun));
        }
        mark.is_some_and(|mark| self.identity.0.matches(mark))
    }

    /// Whether this has an id, and `label` is a step of its kind that was saved by its content.
    pub(crate) fn names(&self, label: &str) -> bool {
        let (kind, mark) = split(label);
        matches!(self.identity.0, Mark::Id(_))
            && mark.starts_with(CONTENT)
            && Self::new(self.kind, Identity::NONE).matches(kind)
    }

    pub(crate) fn readable(&self) -> String {
        readable(&self.label()).to_owned()
    }
}

impl Mark {
    /// Its sign, and what follows that.
    #[inline]
    fn spelled<'a>(&'a self, digits: &'a mut Digits) -> Option<(&'static str, &'a [u8])> {
        Some(match self {
            Self::None => return None,
            Self::Id(id) => (ID, id.as_bytes()),
            Self::Content(digest) => (CONTENT, digits.hex(*digest)),
            Self::Length(nanos) => (LENGTH, digits.decimal(*nanos)),
            Self::Shape(shape) => (SHAPE, shape.as_bytes()),
            Self::Keys(keys) => (KEYS, keys.as_bytes()),
        })
    }

    /// Format 1 has no shapes, and has a length as content. Only the scene can tell what they were.
    fn matches(&self, saved: &str) -> bool {
        let is =
            |sign, mark: &[u8]| saved.strip_prefix(sign).is_some_and(|it| it.as_bytes() == mark);
        let digits = &mut Digits::default();
        match self {
            Self::None => saved.is_empty(),
            Self::Id(id) => is(ID, id.as_bytes()),
            Self::Content(digest) => is(CONTENT, digits.hex(*digest)),
            Self::Length(nanos) => {
                is(LENGTH, digits.decimal(*nanos))
                    || is(CONTENT, digits.hex(digest(&Duration::from_nanos(*nanos))))
            }
            Self::Shape(shape) => saved.is_empty() || is(SHAPE, shape.as_bytes()),
            Self::Keys(keys) => saved.strip_prefix(KEYS).is_some_and(|old| {
                // Both are in the same order, so one walk finds them all.
                let mut keys = keys.split(KEY_SEPARATOR);
                old.split(KEY_SEPARATOR).all(|old| keys.any(|key| key == old))
            }),
        }
    }
}

/// A label's kind, and its sign with what follows that.
fn split(label: &str) -> (&str, &str) {
    let signs = [ID, CONTENT, LENGTH, SHAPE, KEYS].into_iter().filter_map(|sign| label.find(sign));
    label.split_at(signs.min().unwrap_or(label.len()))
}

/// A label without a digest, a length or a shape.
pub(crate) fn readable(label: &str) -> &str {
    let (kind, mark) = split(label);
    if mark.starts_with(ID) || mark.starts_with(KEYS) { label } else { kind }
}

/// A label's first word, such as `wait`.
pub(crate) fn verb(label: &str) -> &str {
    label.split(' ').next().unwrap_or_default()
}

/// A label with its length or its shape in words.
pub(crate) struct Described<'a>(pub(crate) &'a str);

impl fmt::Display for Described<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "`{}`", readable(self.0))?;
        let (_, mark) = split(self.0);
        if let Some(nanos) = mark.strip_prefix(LENGTH).and_then(|digits| digits.parse().ok()) {
            write!(f, " of {:?}", Duration::from_nanos(nanos))?;
        }
        mark.strip_prefix(SHAPE).iter().try_for_each(|shape| write!(f, " giving `{shape}`"))
    }
}
