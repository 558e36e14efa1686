//! A map that is read and written in its own order.

use std::fmt;
use std::marker::PhantomData;
use std::ops::Range;

use serde::de::{DeserializeSeed, MapAccess, Visitor};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

/// The entries of a JSON object. Its keys share one string, as a save has one for each variable.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Entries<V> {
    keys: String,
    entries: Vec<(Range<usize>, V)>,
}

impl<V> Entries<V> {
    /// In the order of their keys, which is how a save holds a map most briefly.
    pub(crate) fn sorted<K: AsRef<str>>(entries: impl Iterator<Item = (K, V)>) -> Self {
        let mut entries = Vec::from_iter(entries);
        entries.sort_unstable_by(|a, b| a.0.as_ref().cmp(b.0.as_ref()));
        Self::from_iter(entries)
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.entries.is_empty()
    }

    pub(crate) fn iter(&self) -> impl Iterator<Item = (&str, &V)> + Clone {
        self.entries.iter().map(|(key, value)| (&self.keys[key.clone()], value))
    }

    pub(crate) fn get(&self, key: &str) -> Option<&V> {
        self.iter().find(|(own, _)| *own == key).map(|(_, value)| value)
    }

    /// Quicker than [`get`](Self::get), but it may miss a key unless they are sorted.
    pub(crate) fn search(&self, key: &str) -> Option<&V> {
        let at = self.entries.binary_search_by(|(own, _)| self.keys[own.clone()].cmp(key));
        at.ok().map(|at| &self.entries[at].1)
    }
}

impl<V> Default for Entries<V> {
    fn default() -> Self {
        Self { keys: String::new(), entries: Vec::new() }
    }
}

impl<K: AsRef<str>, V> FromIterator<(K, V)> for Entries<V> {
    fn from_iter<I: IntoIterator<Item = (K, V)>>(entries: I) -> Self {
        let mut keys = String::new();
        let entry = |(key, value): (K, V)| (append(&mut keys, key.as_ref()), value);
        Self { entries: entries.into_iter().map(entry).collect(), keys }
    }
}

fn append(keys: &mut String, key: &str) -> Range<usize> {
    keys.push_str(key);
    keys.len() - key.len()..keys.len()
}

impl<V: Serialize> Serialize for Entries<V> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(self.iter())
    }
}

impl<'de, V: Deserialize<'de>> Deserialize<'de> for Entries<V> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_map(InOrder(PhantomData))
    }
}

struct InOrder<V>(PhantomData<V>);

impl<'de, V: Deserialize<'de>> Visitor<'de> for InOrder<V> {
    type Value = Entries<V>;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a map")
    }

    fn visit_map<M: MapAccess<'de>>(self, mut map: M) -> Result<Self::Value, M::Error> {
        let mut all = Entries::default();
        while let Some(key) = map.next_key_seed(NextKey(&mut all.keys))? {
            all.entries.push((key, map.next_value()?));
        }
        Ok(all)
    }
}

struct NextKey<'a>(&'a mut String);

impl<'de> DeserializeSeed<'de> for NextKey<'_> {
    type Value = Range<usize>;

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<Self::Value, D::Error> {
        deserializer.deserialize_str(self)
    }
}

impl Visitor<'_> for NextKey<'_> {
    type Value = Range<usize>;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a name")
    }

    fn visit_str<E>(self, key: &str) -> Result<Self::Value, E> {
        Ok(append(self.0, key))
    }
}
