//! Reading a value back from its encoding.

use serde::de::value::{MapAccessDeserializer, MapDeserializer, SeqDeserializer};
use serde::de::{DeserializeOwned, Deserializer, Error as _, IntoDeserializer, Visitor};

use super::encoded::{Encoded, Items, Node};
use super::tags::{FLOAT, Fault, INT, MAP, SOME, bad_value, tagged};
use crate::base::error::Result;

#[inline]
pub(crate) fn decode<T: DeserializeOwned>(value: &Encoded) -> Result<T> {
    T::deserialize(Decoder(value.node())).map_err(bad_value)
}

#[derive(Clone, Copy)]
struct Decoder<'de>(Node<'de>);

impl<'de> IntoDeserializer<'de, Fault> for Decoder<'de> {
    type Deserializer = Self;

    #[inline]
    fn into_deserializer(self) -> Self {
        self
    }
}

fn malformed(tag: &str) -> Fault {
    Fault::custom(format!("a malformed `{tag}` value"))
}

fn pairs(content: Node<'_>) -> Result<impl Iterator<Item = (Decoder<'_>, Decoder<'_>)>, Fault> {
    if !matches!(content, Node::List(_)) || content.items().any(|it| it.items().count() != 2) {
        return Err(malformed(MAP));
    }
    let entries = content.items().filter_map(|entry| entry.items().in_pairs().next());
    Ok(entries.map(|(key, value)| (Decoder(key), Decoder(value))))
}

#[inline]
fn fields(object: Items<'_>) -> impl Iterator<Item = (Key<'_>, Decoder<'_>)> {
    object.in_pairs().map(|(key, value)| (Key(key.as_text().unwrap_or_default()), Decoder(value)))
}

fn visit_tagged<'de, V: Visitor<'de>>(
    tag: &str,
    content: Node<'de>,
    visitor: V,
) -> Result<V::Value, Fault> {
    let text = content.as_text().unwrap_or_default();
    match tag {
        FLOAT => visitor.visit_f64(text.parse().map_err(|_| malformed(tag))?),
        INT => match text.parse() {
            Ok(positive) => visitor.visit_u128(positive),
            Err(_) => visitor.visit_i128(text.parse().map_err(|_| malformed(tag))?),
        },
        SOME => visitor.visit_some(Decoder(content)),
        _ => MapDeserializer::new(pairs(content)?).deserialize_any(visitor),
    }
}

impl<'de> Deserializer<'de> for Decoder<'de> {
    type Error = Fault;

    #[inline]
    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Fault> {
        match self.0 {
            Node::Null => visitor.visit_unit(),
            Node::Bool(truth) => visitor.visit_bool(truth),
            Node::Unsigned(number) => visitor.visit_u64(number),
            Node::Negative(number) => visitor.visit_i64(number),
            Node::Float(number) => visitor.visit_f64(number),
            Node::Text(text) => visitor.visit_borrowed_str(text),
            Node::List(items) => SeqDeserializer::new(items.map(Decoder)).deserialize_any(visitor),
            Node::Object(object) => match tagged(self.0) {
                Some((tag, content)) => visit_tagged(tag, content, visitor),
                None => MapDeserializer::new(fields(object)).deserialize_any(visitor),
            },
        }
    }

    fn deserialize_option<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Fault> {
        match (self.0, tagged(self.0)) {
            (Node::Null, _) => visitor.visit_none(),
            (_, Some((SOME, content))) => visitor.visit_some(Decoder(content)),
            _ => visitor.visit_some(self),
        }
    }

    fn deserialize_newtype_struct<V: Visitor<'de>>(
        self,
        _: &'static str,
        visitor: V,
    ) -> Result<V::Value, Fault> {
        visitor.visit_newtype_struct(self)
    }

    fn deserialize_enum<V: Visitor<'de>>(
        self,
        _: &'static str,
        _: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, Fault> {
        match (self.0, tagged(self.0)) {
            (Node::Text(variant), _) => visitor.visit_enum(variant.into_deserializer()),
            (_, Some((MAP, content))) => visitor
                .visit_enum(MapAccessDeserializer::new(MapDeserializer::new(pairs(content)?))),
            (Node::Object(object), None) if object.count() == 2 => {
                visitor.visit_enum(MapAccessDeserializer::new(MapDeserializer::new(fields(object))))
            }
            _ => self.deserialize_any(visitor),
        }
    }

    serde::forward_to_deserialize_any! {
        bool i8 i16 i32 i64 i128 u8 u16 u32 u64 u128 f32 f64 char str string bytes byte_buf
        unit unit_struct seq tuple tuple_struct map struct identifier ignored_any
    }
}

/// An object's key, which may stand for a newtype, an option or a variant as well as a string.
struct Key<'de>(&'de str);

impl<'de> IntoDeserializer<'de, Fault> for Key<'de> {
    type Deserializer = Self;

    #[inline]
    fn into_deserializer(self) -> Self {
        self
    }
}

impl<'de> Deserializer<'de> for Key<'de> {
    type Error = Fault;

    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Fault> {
        visitor.visit_borrowed_str(self.0)
    }

    fn deserialize_option<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Fault> {
        visitor.visit_some(self)
    }

    fn deserialize_newtype_struct<V: Visitor<'de>>(
        self,
        _: &'static str,
        visitor: V,
    ) -> Result<V::Value, Fault> {
        visitor.visit_newtype_struct(self)
    }

    fn deserialize_enum<V: Visitor<'de>>(
        self,
        _: &'static str,
        _: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, Fault> {
        visitor.visit_enum(self.0.into_deserializer())
    }

    serde::forward_to_deserialize_any! {
        bool i8 i16 i32 i64 i128 u8 u16 u32 u64 u128 f32 f64 char str string bytes byte_buf
        unit unit_struct seq tuple tuple_struct map struct identifier ignored_any
    }
}

impl Encoded {
    /// For what goes into a save: some types write what they cannot read.
    pub(crate) fn readable_as<T: DeserializeOwned>(self) -> Result<Self> {
        decode::<T>(&self).map(|_| self).map_err(|error| error.about("it cannot be read back"))
    }
}
