use serde::de::value::{MapAccessDeserializer, MapDeserializer, SeqDeserializer};
use serde::de::{Deserializer, Error as _, IntoDeserializer, Visitor};
use serde_json::Value;

use super::{FLOAT, Fault, INT, MAP, SOME, pair, tagged};

#[derive(Clone, Copy)]
pub(super) struct Decoder<'de>(pub(super) &'de Value);

impl<'de> IntoDeserializer<'de, Fault> for Decoder<'de> {
    type Deserializer = Self;

    fn into_deserializer(self) -> Self {
        self
    }
}

fn malformed(tag: &str) -> Fault {
    Fault::custom(format!("a malformed `{tag}` value"))
}

fn pairs(content: &Value) -> Result<impl Iterator<Item = (Decoder<'_>, Decoder<'_>)>, Fault> {
    let entries = content.as_array().filter(|all| all.iter().all(|entry| pair(entry).is_some()));
    let entries = entries.ok_or_else(|| malformed(MAP))?.iter().filter_map(pair);
    Ok(entries.map(|(key, value)| (Decoder(key), Decoder(value))))
}

fn fields(object: &serde_json::Map<String, Value>) -> impl Iterator<Item = (Key<'_>, Decoder<'_>)> {
    object.iter().map(|(key, value)| (Key(key), Decoder(value)))
}

fn visit_tagged<'de, V: Visitor<'de>>(
    tag: &str,
    content: &'de Value,
    visitor: V,
) -> Result<V::Value, Fault> {
    let text = content.as_str().unwrap_or_default();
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

    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Fault> {
        if let Some((tag, content)) = tagged(self.0) {
            return visit_tagged(tag, content, visitor);
        }
        match self.0 {
            Value::Array(items) => {
                SeqDeserializer::new(items.iter().map(Decoder)).deserialize_any(visitor)
            }
            Value::Object(object) => MapDeserializer::new(fields(object)).deserialize_any(visitor),
            plain => plain.deserialize_any(visitor).map_err(Fault::custom),
        }
    }

    fn deserialize_option<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Fault> {
        match tagged(self.0) {
            Some((SOME, content)) => visitor.visit_some(Decoder(content)),
            _ if self.0.is_null() => visitor.visit_none(),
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
            (Value::String(variant), _) => visitor.visit_enum(variant.as_str().into_deserializer()),
            (_, Some((MAP, content))) => visitor
                .visit_enum(MapAccessDeserializer::new(MapDeserializer::new(pairs(content)?))),
            (Value::Object(object), None) if object.len() == 1 => {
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
