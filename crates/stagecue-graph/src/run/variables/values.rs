//! Variables by name, as a save holds them.

use std::fmt;
use std::ops::Range;

use serde::de::{self, DeserializeSeed, MapAccess, Visitor};
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use stagecue_story::Value;

const USUAL_NAME: usize = 12;
const USUAL_COUNT: usize = 24;

/// A map in the order of its names. They come in that order, so a list is quicker than a tree.
#[derive(Clone, Default)]
pub(super) struct Values {
    /// End to end, so that they take one allocation.
    names: String,
    entries: Vec<(Range<usize>, Value)>,
}

impl Values {
    pub(super) fn is_empty(&self) -> bool {
        self.entries.is_empty()
    }

    pub(super) fn iter(&self) -> impl Iterator<Item = (&str, &Value)> {
        self.entries.iter().map(|(name, value)| (&self.names[name.clone()], value))
    }

    pub(super) fn get(&self, name: &str) -> Option<&Value> {
        let at =
            self.entries.binary_search_by(|(known, _)| self.names[known.clone()].cmp(name)).ok()?;
        Some(&self.entries[at].1)
    }

    pub(super) fn retain(&mut self, keep: impl Fn(&str) -> bool) {
        self.entries.retain(|(name, _)| keep(&self.names[name.clone()]));
    }

    pub(super) fn reserve(&mut self, count: usize) {
        self.names.reserve(count * USUAL_NAME);
        self.entries.reserve(count);
    }

    #[inline]
    pub(super) fn insert(&mut self, name: &str, value: Value) {
        let name = self.keep_name(name);
        self.insert_named(name, value);
    }

    #[inline]
    fn keep_name(&mut self, name: &str) -> Range<usize> {
        self.names += name;
        self.names.len() - name.len()..self.names.len()
    }

    #[inline]
    fn insert_named(&mut self, name: Range<usize>, value: Value) {
        let Self { names, entries } = self;
        let names = names.as_bytes();
        let order = |(known, _): &(Range<usize>, _)| names[known.clone()].cmp(&names[name.clone()]);
        if entries.last().is_none_or(|last| order(last).is_lt()) {
            return entries.push((name, value));
        }
        match entries.binary_search_by(order) {
            Ok(at) => entries[at].1 = value,
            Err(at) => entries.insert(at, (name, value)),
        }
    }

    /// Moves each value for which `place` knows an index there, and keeps the rest.
    pub(super) fn move_into(
        &mut self,
        places: &mut [Option<Value>],
        place: impl Fn(&str) -> Option<usize>,
    ) {
        let Self { names, entries } = std::mem::take(self);
        for (name, value) in entries {
            let name = &names[name];
            match place(name) {
                Some(index) => places[index] = Some(value),
                None => self.insert(name, value),
            }
        }
    }
}

impl Serialize for Values {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(self.iter())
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
        self.reserve(USUAL_COUNT);
        while let Some(name) = map.next_key_seed(Name(&mut self))? {
            self.insert_named(name, map.next_value()?);
        }
        Ok(self)
    }
}

/// Reads a name straight into its place.
struct Name<'a>(&'a mut Values);

impl<'de> DeserializeSeed<'de> for Name<'_> {
    type Value = Range<usize>;

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<Self::Value, D::Error> {
        deserializer.deserialize_str(self)
    }
}

impl Visitor<'_> for Name<'_> {
    type Value = Range<usize>;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a variable's name")
    }

    fn visit_str<E: de::Error>(self, name: &str) -> Result<Self::Value, E> {
        Ok(self.0.keep_name(name))
    }
}
