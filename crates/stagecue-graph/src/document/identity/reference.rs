//! A node as a save refers to it.

use std::fmt;

use serde::de::value::MapAccessDeserializer;
use serde::de::{self, MapAccess, Visitor};
use serde::{Deserialize, Deserializer, Serialize};

use super::Fingerprint;

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(untagged)]
pub(crate) enum NodeRef {
    Id(String),
    Unnamed(Box<Unnamed>),
}

/// By hand, as the derived one copies its input and words an error for each variant that it tries.
impl<'de> Deserialize<'de> for NodeRef {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(IdOrDescription)
    }
}

struct IdOrDescription;

impl<'de> Visitor<'de> for IdOrDescription {
    type Value = NodeRef;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a node's id or description")
    }

    fn visit_str<E: de::Error>(self, id: &str) -> Result<NodeRef, E> {
        Ok(NodeRef::Id(id.to_owned()))
    }

    fn visit_map<A: MapAccess<'de>>(self, fields: A) -> Result<NodeRef, A::Error> {
        Box::deserialize(MapAccessDeserializer::new(fields)).map(NodeRef::Unnamed)
    }
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(crate) struct Unnamed {
    /// Enough of the node for a message to point at it.
    pub(super) about: String,
    pub(super) content: Fingerprint,
    /// Which it is of how many with that content.
    pub(super) twin: (usize, usize),
    pub(super) neighbours: [Option<Fingerprint>; 2],
    /// For a block of a `.c11r` file: its number, and those of its neighbours.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(super) numbers: Option<(String, [Option<String>; 2])>,
    /// For a choice: a word for each of its first options, by which it is known once one is edited.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub(super) options: String,
}

impl NodeRef {
    /// Its id or number, or else the start of its content.
    pub(crate) fn about(&self) -> &str {
        match self {
            Self::Id(id) => id,
            Self::Unnamed(node) => node.numbers.as_ref().map_or(&node.about, |(number, _)| number),
        }
    }

    /// The [`identity`](super::Graph::identity) that the node had when it was saved.
    pub(crate) fn identity(&self) -> Fingerprint {
        match self {
            Self::Unnamed(node) if node.numbers.is_none() => node.content,
            named => Fingerprint::default().with_text(named.about()),
        }
    }
}
