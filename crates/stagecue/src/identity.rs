//! How a load recognises a step.

use std::borrow::Cow;

use serde::Serialize;

use crate::codec::{digest, encode};

/// What makes a cue the same cue after a patch. See [`Cue::identity`](crate::Cue::identity).
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Identity(Mark);

#[derive(Clone, Debug, PartialEq, Eq)]
enum Mark {
    None,
    Id(String),
    Content(u64),
    Keys(Vec<String>),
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
        Self(Mark::Content(content_digest(content)))
    }

    /// The same as long as none of the keys is removed. They may be reordered and added to.
    pub fn keys<K: AsRef<str>>(keys: impl IntoIterator<Item = K>) -> Self {
        let escape = |key: K| key.as_ref().replace('%', "%25").replace(KEY_SEPARATOR, "%7C");
        let mut keys: Vec<_> = keys.into_iter().map(escape).collect();
        keys.sort_unstable();
        Self(Mark::Keys(keys))
    }
}

pub(crate) fn content_digest(content: &(impl Serialize + ?Sized)) -> u64 {
    // Content is never read back, so it does no harm if some cannot be encoded.
    digest(&encode(content).unwrap_or_default())
}

/// A step's kind and identity as a journal holds them, such as `ask line #greeting`.
pub(crate) type Label = Cow<'static, str>;

pub(crate) struct StepName {
    pub(crate) verb: &'static str,
    /// The name of the cue, state slot or snapshot scene.
    pub(crate) noun: Option<&'static str>,
    pub(crate) identity: Identity,
}

impl StepName {
    pub(crate) fn new(verb: &'static str, identity: Identity) -> Self {
        Self { verb, noun: None, identity }
    }

    pub(crate) fn of(verb: &'static str, noun: &'static str, identity: Identity) -> Self {
        Self { verb, noun: Some(noun), identity }
    }

    fn kind(&self) -> Label {
        match self.noun {
            Some(noun) => [self.verb, noun].join(" ").into(),
            None => self.verb.into(),
        }
    }

    pub(crate) fn label(&self) -> Label {
        let kind = self.kind();
        match &self.identity.0 {
            Mark::None => kind,
            Mark::Id(id) => format!("{kind} #{id}").into(),
            Mark::Content(digest) => format!("{kind} ~{digest:012x}").into(),
            Mark::Keys(keys) => format!("{kind} ?{}", keys.join(KEY_SEPARATOR)).into(),
        }
    }

    /// Whether this is the step that a save recorded as `saved`.
    pub(crate) fn matches(&self, saved: &str) -> bool {
        let kept_every_key = |keys: &[String]| {
            let saved_keys = saved.strip_prefix(&*self.kind())?.strip_prefix(" ?")?;
            Some(saved_keys.split(KEY_SEPARATOR).all(|old| keys.iter().any(|key| key == old)))
        };
        self.label() == saved
            || matches!(&self.identity.0, Mark::Keys(keys) if kept_every_key(keys) == Some(true))
    }
}
