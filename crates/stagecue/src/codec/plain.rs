//! A value as serde_json itself would write it, for whoever does not know its type.

use serde::de::DeserializeOwned;
use serde_json::Value;

use super::decode::decode;
use super::encoded::{Encoded, Node};
use super::tags::{FLOAT, MAP, tagged};
use crate::base::error::Result;

/// For a scene's result, which is often read as a [`Value`], whatever it is.
pub(crate) fn decode_result<T: DeserializeOwned>(value: &Encoded) -> Result<T> {
    decode(value).or_else(|error| serde_json::from_value(value.to_plain()).map_err(|_| error))
}

impl Encoded {
    pub(crate) fn to_plain(&self) -> Value {
        plain(self.node())
    }
}

fn plain(node: Node<'_>) -> Value {
    match (node, tagged(node)) {
        (_, Some((FLOAT, _))) => Value::Null,
        (_, Some((MAP, pairs))) => object(pairs.items().flat_map(|pair| pair.items().in_pairs())),
        (_, Some((_, content))) => plain(content),
        (Node::List(items), _) => items.map(plain).collect(),
        (Node::Object(items), _) => object(items.in_pairs()),
        (lone, _) => serde_json::to_value(lone).unwrap_or_default(),
    }
}

fn object<'a>(entries: impl Iterator<Item = (Node<'a>, Node<'a>)>) -> Value {
    let name = |key: Node<'_>| key.as_text().map_or_else(|| plain(key).to_string(), str::to_owned);
    entries.map(|(key, value)| (name(key), plain(value))).collect()
}
