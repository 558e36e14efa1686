use serde::ser::{self, Error as _, Serialize};
use serde_json::{Number, Value};

use super::{FLOAT, Fault, INT, MAP, SOME, tagged};

/// serde_json reads 128 levels. The rest is for the save, and for a game's save around it.
const MAX_DEPTH: usize = 100;

type Encoded<T = Value> = Result<T, Fault>;

#[derive(Clone, Copy)]
pub(super) struct Encoder {
    depth: usize,
}

impl Encoder {
    pub(super) fn new() -> Self {
        Self { depth: 0 }
    }

    fn nested(self, levels: usize) -> Encoded<Self> {
        let depth = self.depth + levels;
        if depth > MAX_DEPTH {
            return Err(Fault::custom(format!("its JSON nests deeper than {MAX_DEPTH} levels")));
        }
        Ok(Self { depth })
    }

    fn list(self, variant: Option<&'static str>) -> Encoded<List> {
        let inner = self.nested(1 + usize::from(variant.is_some()))?;
        Ok(List { inner, variant, items: Vec::new() })
    }

    fn fields(self, variant: Option<&'static str>) -> Encoded<Fields> {
        let inner = self.nested(1 + usize::from(variant.is_some()))?;
        Ok(Fields { inner, variant, fields: serde_json::Map::new() })
    }
}

fn single(key: &str, value: Value) -> Value {
    Value::Object([(key.to_owned(), value)].into_iter().collect())
}

fn pairs(entries: impl IntoIterator<Item = (Value, Value)>) -> Value {
    single(MAP, entries.into_iter().map(|(key, value)| Value::Array(vec![key, value])).collect())
}

/// Keeps a user's object from being read as one of our tags.
fn escaped(object: Value) -> Value {
    match tagged(&object) {
        Some((key, value)) => pairs([(key.into(), value.clone())]),
        None => object,
    }
}

fn in_variant(variant: Option<&str>, content: Value) -> Value {
    match variant {
        Some(variant) => escaped(single(variant, content)),
        None => content,
    }
}

macro_rules! as_plain_json {
    ($($method:ident: $type:ty),*) => {
        $(fn $method(self, value: $type) -> Encoded {
            Ok(value.into())
        })*
    };
}

impl ser::Serializer for Encoder {
    type Ok = Value;
    type Error = Fault;
    type SerializeSeq = List;
    type SerializeTuple = List;
    type SerializeTupleStruct = List;
    type SerializeTupleVariant = List;
    type SerializeMap = Entries;
    type SerializeStruct = Fields;
    type SerializeStructVariant = Fields;

    as_plain_json! {
        serialize_bool: bool, serialize_str: &str, serialize_bytes: &[u8],
        serialize_i8: i8, serialize_i16: i16, serialize_i32: i32, serialize_i64: i64,
        serialize_u8: u8, serialize_u16: u16, serialize_u32: u32, serialize_u64: u64
    }

    fn serialize_i128(self, value: i128) -> Encoded {
        match (i64::try_from(value), u128::try_from(value)) {
            (Ok(small), _) => Ok(small.into()),
            (_, Ok(positive)) => self.serialize_u128(positive),
            _ => Ok(single(INT, value.to_string().into())),
        }
    }

    fn serialize_u128(self, value: u128) -> Encoded {
        Ok(u64::try_from(value).map_or_else(|_| single(INT, value.to_string().into()), Value::from))
    }

    fn serialize_f32(self, value: f32) -> Encoded {
        self.serialize_f64(value.into())
    }

    fn serialize_f64(self, value: f64) -> Encoded {
        let finite = Number::from_f64(value).map(Value::Number);
        Ok(finite.unwrap_or_else(|| single(FLOAT, value.to_string().into())))
    }

    fn serialize_char(self, value: char) -> Encoded {
        Ok(value.to_string().into())
    }

    fn serialize_none(self) -> Encoded {
        Ok(Value::Null)
    }

    fn serialize_some<T: Serialize + ?Sized>(self, value: &T) -> Encoded {
        let inner = value.serialize(self.nested(1)?)?;
        let ambiguous = inner.is_null() || matches!(tagged(&inner), Some((SOME, _)));
        Ok(if ambiguous { single(SOME, inner) } else { inner })
    }

    fn serialize_unit(self) -> Encoded {
        Ok(Value::Null)
    }

    fn serialize_unit_struct(self, _: &'static str) -> Encoded {
        Ok(Value::Null)
    }

    fn serialize_unit_variant(self, _: &'static str, _: u32, variant: &'static str) -> Encoded {
        Ok(variant.into())
    }

    fn serialize_newtype_struct<T: Serialize + ?Sized>(
        self,
        _: &'static str,
        value: &T,
    ) -> Encoded {
        value.serialize(self)
    }

    fn serialize_newtype_variant<T: Serialize + ?Sized>(
        self,
        _: &'static str,
        _: u32,
        variant: &'static str,
        value: &T,
    ) -> Encoded {
        Ok(in_variant(Some(variant), value.serialize(self.nested(1)?)?))
    }

    fn serialize_seq(self, _: Option<usize>) -> Encoded<List> {
        self.list(None)
    }

    fn serialize_tuple(self, _: usize) -> Encoded<List> {
        self.list(None)
    }

    fn serialize_tuple_struct(self, _: &'static str, _: usize) -> Encoded<List> {
        self.list(None)
    }

    fn serialize_tuple_variant(
        self,
        _: &'static str,
        _: u32,
        variant: &'static str,
        _: usize,
    ) -> Encoded<List> {
        self.list(Some(variant))
    }

    fn serialize_map(self, length: Option<usize>) -> Encoded<Entries> {
        // As pairs, a map is an object around a list of lists.
        Ok(Entries { inner: self.nested(3)?, entries: Vec::with_capacity(length.unwrap_or(0)) })
    }

    fn serialize_struct(self, _: &'static str, _: usize) -> Encoded<Fields> {
        self.fields(None)
    }

    fn serialize_struct_variant(
        self,
        _: &'static str,
        _: u32,
        variant: &'static str,
        _: usize,
    ) -> Encoded<Fields> {
        self.fields(Some(variant))
    }
}

pub(super) struct List {
    inner: Encoder,
    variant: Option<&'static str>,
    items: Vec<Value>,
}

macro_rules! list_as {
    ($($kind:ident: $push:ident),*) => {
        $(impl ser::$kind for List {
            type Ok = Value;
            type Error = Fault;

            fn $push<T: Serialize + ?Sized>(&mut self, item: &T) -> Encoded<()> {
                self.items.push(item.serialize(self.inner)?);
                Ok(())
            }

            fn end(self) -> Encoded {
                Ok(in_variant(self.variant, Value::Array(self.items)))
            }
        })*
    };
}

list_as! {
    SerializeSeq: serialize_element, SerializeTuple: serialize_element,
    SerializeTupleStruct: serialize_field, SerializeTupleVariant: serialize_field
}

pub(super) struct Fields {
    inner: Encoder,
    variant: Option<&'static str>,
    fields: serde_json::Map<String, Value>,
}

macro_rules! fields_as {
    ($($kind:ident),*) => {
        $(impl ser::$kind for Fields {
            type Ok = Value;
            type Error = Fault;

            fn serialize_field<T: Serialize + ?Sized>(
                &mut self,
                name: &'static str,
                value: &T,
            ) -> Encoded<()> {
                self.fields.insert(name.to_owned(), value.serialize(self.inner)?);
                Ok(())
            }

            fn end(self) -> Encoded {
                Ok(in_variant(self.variant, escaped(Value::Object(self.fields))))
            }
        })*
    };
}

fields_as!(SerializeStruct, SerializeStructVariant);

pub(super) struct Entries {
    inner: Encoder,
    entries: Vec<(Value, Value)>,
}

impl ser::SerializeMap for Entries {
    type Ok = Value;
    type Error = Fault;

    fn serialize_key<T: Serialize + ?Sized>(&mut self, key: &T) -> Encoded<()> {
        self.entries.push((key.serialize(self.inner)?, Value::Null));
        Ok(())
    }

    fn serialize_value<T: Serialize + ?Sized>(&mut self, value: &T) -> Encoded<()> {
        let entry = self.entries.last_mut().ok_or_else(|| Fault::custom("a value has no key"))?;
        entry.1 = value.serialize(self.inner)?;
        Ok(())
    }

    fn end(self) -> Encoded {
        // An object sorts its keys, which would reorder an insertion-ordered map.
        let keys = || self.entries.iter().map(|(key, _)| key.as_str());
        if keys().any(|key| key.is_none()) || !keys().is_sorted_by(|a, b| a < b) {
            return Ok(pairs(self.entries));
        }
        let entries = self.entries.into_iter().filter_map(|entry| match entry {
            (Value::String(key), value) => Some((key, value)),
            _ => None,
        });
        Ok(escaped(Value::Object(entries.collect())))
    }
}
