//! Variables by name, as a save holds them.

use std::fmt;

use serde::de::{MapAccess, Visitor};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::value::Value;

/// A map in the order of its names. They come in that order, so a list is quicker than a tree.
#[derive(Clone, Default, PartialEq)]
pub(super) struct Values(Vec<(String, Value)>);

impl Values {
    pub(super) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub(super) fn insert(&mut self, name: String, value: Value) {
        if self.0.last().is_none_or(|(last, _)| *last < name) {
            return self.0.push((name, value));
        }
        match self.0.binary_search_by(|(known, _)| known.cmp(&name)) {
            Ok(at) => self.0[at].1 = value,
            Err(at) => self.0.insert(at, (name, value)),
        }
    }

    /// Moves each value for which `place` knows an index there, and keeps the rest.
    pub(super) fn move_into(
        &mut self,
        places: &mut [Option<Value>],
        place: impl Fn(&str) -> Option<usize>,
    ) {
        self.0.retain(|(name, value)| {
            place(name).map(|index| places[index] = Some(value.clone())).is_none()
        });
    }
}

impl Serialize for Values {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(self.0.iter().map(|(name, value)| (name, value)))
    }
}

impl<'de> Deserialize<'de> for Values {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_map(Self::default())
    }
}

impl<'de> Visitor<'de> for Values {
    type Value = Self;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("variables by name")
    }

    fn visit_map<A: MapAccess<'de>>(mut self, mut map: A) -> Result<Self, A::Error> {
        self.0.reserve(map.size_hint().unwrap_or(0).min(1 << 16));
        while let Some((name, value)) = map.next_entry()? {
            self.insert(name, value);
        }
        Ok(self)
    }
}
