//! An [`Encoded`] as the JSON that it stands for: written, read and compared.

use std::fmt;
use std::hash::{Hash, Hasher};

use serde::de::{self, DeserializeSeed, Deserializer, MapAccess, SeqAccess, Visitor};
use serde::ser::SerializeMap;
use serde::{Deserialize, Serialize, Serializer};
use serde_json::Value;

use super::encoded::{Encoded, Items, Node, Packer, Tape};
use super::tags::{WRAPPED_NUMBER, unwrapped_number};

impl Encoded {
    /// With its tags.
    pub(super) fn to_json(&self) -> Value {
        serde_json::to_value(self).unwrap_or_default()
    }
}

impl Serialize for Encoded {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.node().serialize(serializer)
    }
}

impl Serialize for Node<'_> {
    #[inline(always)]
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match *self {
            Self::Null => serializer.serialize_unit(),
            Self::Bool(truth) => serializer.serialize_bool(truth),
            Self::Unsigned(number) => serializer.serialize_u64(number),
            Self::Negative(number) => serializer.serialize_i64(number),
            Self::Float(number) => serializer.serialize_f64(number),
            Self::Text(text) => serializer.serialize_str(text),
            Self::List(items) => write_list(items, serializer),
            Self::Object(items) => write_object(items, serializer),
        }
    }
}

#[inline(never)]
fn write_list<S: Serializer>(items: Items<'_>, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_seq(items)
}

#[inline(never)]
fn write_object<S: Serializer>(mut items: Items<'_>, serializer: S) -> Result<S::Ok, S::Error> {
    let mut object = serializer.serialize_map(None)?;
    while let Some(Node::Text(key)) = items.next()
        && let Some(value) = items.next()
    {
        object.serialize_entry(key, &value)?;
    }
    object.end()
}

impl<'de> Deserialize<'de> for Encoded {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let mut packer = Packer::default();
        Copier(&mut packer).deserialize(deserializer)?;
        Ok(packer.finish())
    }
}

impl Tape {
    /// Reads a list, and gives its items.
    pub(crate) fn of_list<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let mut packer = Packer::default();
        Copier(&mut packer).deserialize(deserializer)?;
        if packer.is_list() {
            Ok(packer.into_items())
        } else {
            Err(de::Error::custom("a journal is not a list"))
        }
    }
}

/// Packs whatever it reads.
struct Copier<'p>(&'p mut Packer);

impl<'de> DeserializeSeed<'de> for Copier<'_> {
    type Value = ();

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<(), D::Error> {
        deserializer.deserialize_any(self)
    }
}

macro_rules! copied {
    ($($method:ident($($value:ident: $type:ty)?) => $node:expr;)*) => {
        $(fn $method<E: de::Error>(self $(, $value: $type)?) -> Result<(), E> {
            self.0.put($node);
            Ok(())
        })*
    };
}

impl<'de> Visitor<'de> for Copier<'_> {
    type Value = ();

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a JSON value")
    }

    copied! {
        visit_unit() => Node::Null;
        visit_bool(truth: bool) => Node::Bool(truth);
        visit_u64(number: u64) => Node::Unsigned(number);
        visit_i64(number: i64) => Node::signed(number);
        visit_f64(number: f64) => Node::Float(number);
        visit_str(text: &str) => Node::Text(text);
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut items: A) -> Result<(), A::Error> {
        let list = self.0.open_list();
        while items.next_element_seed(Copier(self.0))?.is_some() {}
        self.0.close(list);
        Ok(())
    }

    fn visit_map<A: MapAccess<'de>>(self, mut entries: A) -> Result<(), A::Error> {
        let (object, first_key) = (self.0.open_object(), self.0.here());
        while entries.next_key_seed(Copier(self.0))?.is_some() {
            entries.next_value_seed(Copier(self.0))?;
        }
        self.0.close(object);
        if self.0.text_at(first_key) == Some(WRAPPED_NUMBER.as_bytes()) {
            let object = self.0.take_from(object);
            self.0.put(unwrapped_number(object.node()).unwrap_or(object.node()));
        }
        Ok(())
    }
}

/// As JSON, so the order of an object's keys does not count.
impl PartialEq for Encoded {
    fn eq(&self, other: &Self) -> bool {
        matches!((self, other), (Self::Packed(own), Self::Packed(other)) if own == other)
            || self.to_json() == other.to_json()
    }
}

impl fmt::Debug for Encoded {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(&self.to_json(), f)
    }
}

/// Hashes and compares a value as it is packed. That is quick, but the order of an object's keys counts.
pub(crate) struct AsPacked<'a>(pub(crate) &'a Encoded);

impl PartialEq for AsPacked<'_> {
    fn eq(&self, other: &Self) -> bool {
        match (self.0, other.0) {
            (Encoded::Packed(own), Encoded::Packed(other)) => own == other,
            (Encoded::Packed(_), _) | (_, Encoded::Packed(_)) => false,
            (Encoded::Float(own), Encoded::Float(other)) => own.to_bits() == other.to_bits(),
            (own, other) => own == other,
        }
    }
}

impl Hash for AsPacked<'_> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        std::mem::discriminant(self.0).hash(state);
        match self.0 {
            Encoded::Null => {}
            Encoded::Bool(truth) => truth.hash(state),
            Encoded::Unsigned(number) => number.hash(state),
            Encoded::Negative(number) => number.hash(state),
            Encoded::Float(number) => number.to_bits().hash(state),
            Encoded::Packed(packed) => packed.hash(state),
        }
    }
}
