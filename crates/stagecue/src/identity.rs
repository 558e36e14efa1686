//! How a load recognises a step.

use std::borrow::Cow;
use std::fmt::{self, Write};
use std::mem;

use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::codec::digest;

/// What makes a cue the same cue after a patch. See [`Cue::identity`](crate::Cue::identity).
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Identity(Mark);

#[derive(Clone, Debug, PartialEq, Eq)]
enum Mark {
    None,
    Id(Box<str>),
    Content(u64),
    /// Sorted, escaped, and joined by [`KEY_SEPARATOR`].
    Keys(Box<str>),
}

const KEY_SEPARATOR: char = '|';

impl Identity {
    /// For a step, such as a closure, that has only its kind to go by.
    pub(crate) const NONE: Self = Self(Mark::None);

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

impl fmt::Display for Kind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.0)?;
        self.1.iter().try_for_each(|noun| f.write_str(" ").and_then(|()| f.write_str(noun)))
    }
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct StepName {
    pub(crate) kind: &'static Kind,
    pub(crate) identity: Identity,
}

impl StepName {
    #[inline]
    pub(crate) fn new(kind: &'static Kind, identity: Identity) -> Self {
        Self { kind, identity }
    }

    /// Moves the name into a label, and leaves only its kind.
    #[inline]
    pub(crate) fn take(&mut self) -> Label {
        Label::Issued(Self::new(self.kind, mem::replace(&mut self.identity, Identity::NONE)))
    }

    /// Whether this is the step that a save recorded as `saved`.
    pub(crate) fn matches(&self, saved: &Label) -> bool {
        matches!(saved, Label::Issued(name) if name == self)
            || self.matches_text(&saved.text()) == Some(true)
    }

    fn matches_text(&self, saved: &str) -> Option<bool> {
        let Kind(verb, noun) = self.kind;
        let mut mark = saved.strip_prefix(verb)?;
        if let Some(noun) = noun {
            mark = mark.strip_prefix(' ')?.strip_prefix(noun)?;
        }
        Some(match &self.identity.0 {
            Mark::None => mark.is_empty(),
            Mark::Id(id) => mark.strip_prefix(" #")? == &**id,
            Mark::Content(digest) => mark.strip_prefix(" ~")?.as_bytes() == hex(*digest),
            Mark::Keys(keys) => {
                let is_kept = |old| keys.split(KEY_SEPARATOR).any(|key| key == old);
                mark.strip_prefix(" ?")?.split(KEY_SEPARATOR).all(is_kept)
            }
        })
    }

    /// Without its digest.
    pub(crate) fn readable(&self) -> String {
        without_digest(&self.to_string())
    }
}

impl fmt::Display for StepName {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.kind.fmt(f)?;
        let mut put = |sign, text: &str| f.write_str(sign).and_then(|()| f.write_str(text));
        match &self.identity.0 {
            Mark::None => Ok(()),
            Mark::Id(id) => put(" #", id),
            Mark::Content(digest) => put(" ~", str::from_utf8(&hex(*digest)).unwrap_or_default()),
            Mark::Keys(keys) => put(" ?", keys),
        }
    }
}

/// A save spells one for most steps, and `format!` takes several times as long.
fn hex(digest: u64) -> [u8; 12] {
    std::array::from_fn(|place| b"0123456789abcdef"[(digest >> (44 - 4 * place)) as usize & 0xF])
}

fn without_digest(label: &str) -> String {
    label.split_once(" ~").map_or(label, |(kind, _)| kind).to_owned()
}

/// A step's name as a journal holds it, such as `ask line #greeting`. It is spelled out only when
/// a save is written.
#[derive(Clone, Debug)]
pub(crate) enum Label {
    Issued(StepName),
    Read(Box<str>),
}

impl Label {
    pub(crate) fn text(&self) -> Cow<'_, str> {
        const USUAL_LENGTH: usize = 48;
        match self {
            Self::Issued(name) => {
                let mut text = String::with_capacity(USUAL_LENGTH);
                let _infallible = write!(text, "{name}");
                text.into()
            }
            Self::Read(text) => Cow::Borrowed(text),
        }
    }

    /// Without its digest.
    pub(crate) fn readable(&self) -> String {
        without_digest(&self.text())
    }
}

impl PartialEq for Label {
    fn eq(&self, other: &Self) -> bool {
        self.text() == other.text()
    }
}

impl Serialize for Label {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(&self.text())
    }
}

impl<'de> Deserialize<'de> for Label {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Box::deserialize(deserializer).map(Self::Read)
    }
}
