//! How a load recognises a step.

use std::borrow::Cow;
use std::{fmt, mem};

use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::codec::digest;

/// What makes a cue the same cue after a patch. See [`Cue::identity`](crate::Cue::identity).
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Identity(Mark);

#[derive(Clone, Debug, PartialEq, Eq)]
enum Mark {
    None,
    Id(String),
    Content(u64),
    Keys(Box<[String]>),
}

const KEY_SEPARATOR: &str = "|";

impl Identity {
    /// For a step, such as a closure, that has only its kind to go by.
    pub(crate) const NONE: Self = Self(Mark::None);

    /// The same as long as the id is, whatever else changes.
    pub fn id(id: impl Into<String>) -> Self {
        Self(Mark::Id(id.into()))
    }

    /// The same as long as `content` serialises to the same value.
    pub fn content(content: &(impl Serialize + ?Sized)) -> Self {
        Self(Mark::Content(digest(content)))
    }

    /// The same as long as none of the keys is removed. They may be reordered and added to.
    pub fn keys<K: AsRef<str>>(keys: impl IntoIterator<Item = K>) -> Self {
        let escape = |key: K| key.as_ref().replace('%', "%25").replace(KEY_SEPARATOR, "%7C");
        let mut keys: Box<[_]> = keys.into_iter().map(escape).collect();
        keys.sort_unstable();
        Self(Mark::Keys(keys))
    }
}

/// What a step does, and the name of the cue, state slot or snapshot scene that it does it with.
#[derive(Debug)]
pub(crate) struct Kind(pub(crate) &'static str, pub(crate) Option<&'static str>);

impl fmt::Display for Kind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.0)?;
        self.1.iter().try_for_each(|noun| write!(f, " {noun}"))
    }
}

#[derive(Clone, Debug)]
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
        let saved = saved.text();
        let kept_every_key = |keys: &[String]| {
            let saved_keys = saved.strip_prefix(&self.kind.to_string())?.strip_prefix(" ?")?;
            Some(saved_keys.split(KEY_SEPARATOR).all(|old| keys.iter().any(|key| key == old)))
        };
        self.to_string() == saved
            || matches!(&self.identity.0, Mark::Keys(keys) if kept_every_key(keys) == Some(true))
    }

    /// Without its digest.
    pub(crate) fn readable(&self) -> String {
        without_digest(&self.to_string())
    }
}

impl fmt::Display for StepName {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.kind.fmt(f)?;
        match &self.identity.0 {
            Mark::None => Ok(()),
            Mark::Id(id) => write!(f, " #{id}"),
            Mark::Content(digest) => write!(f, " ~{digest:012x}"),
            Mark::Keys(keys) => write!(f, " ?{}", keys.join(KEY_SEPARATOR)),
        }
    }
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
    fn text(&self) -> Cow<'_, str> {
        match self {
            Self::Issued(name) => name.to_string().into(),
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
        match self {
            Self::Issued(name) => serializer.collect_str(name),
            Self::Read(text) => serializer.serialize_str(text),
        }
    }
}

impl<'de> Deserialize<'de> for Label {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Box::deserialize(deserializer).map(Self::Read)
    }
}
