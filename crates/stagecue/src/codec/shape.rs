//! A word for what a type holds, so that a load does not read one kind of value as another.
//!
//! Saves hold these words, so they must never change. They do not name a struct or an enum, which
//! may be renamed, and whose fields and variants are checked as they are read.

use std::fmt;

use serde::de::{self, DeserializeOwned, DeserializeSeed, Deserializer, SeqAccess, Visitor};

/// The first plain value in a `T`, inside any options, newtypes and lists.
#[inline]
pub(crate) fn shape_of<T: DeserializeOwned>() -> &'static str {
    /// A type may hold itself.
    const DEEPEST: u8 = 4;
    T::deserialize(Probe(DEEPEST)).map_or_else(|Found(shape)| shape, |_| "any")
}

/// Ends the reading as soon as it knows, so that no value is made.
#[derive(Debug)]
struct Found(&'static str);

impl fmt::Display for Found {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.0)
    }
}

impl std::error::Error for Found {}

impl de::Error for Found {
    fn custom<T>(_: T) -> Self {
        Self("any")
    }
}

/// With the levels that it may still go down.
struct Probe(u8);

impl Probe {
    #[inline]
    fn inner(&self) -> Result<Self, Found> {
        self.0.checked_sub(1).map(Self).ok_or(Found("any"))
    }
}

macro_rules! found {
    ($($method:ident($($type:ty),*) => $shape:literal),* $(,)?) => {
        $(#[inline]
        fn $method<V: Visitor<'de>>(self, $(_: $type,)* _: V) -> Result<V::Value, Found> {
            Err(Found($shape))
        })*
    };
}

macro_rules! inside {
    ($($method:ident($($type:ty),*) => $visit:ident),* $(,)?) => {
        $(#[inline]
        fn $method<V: Visitor<'de>>(self, $(_: $type,)* visitor: V) -> Result<V::Value, Found> {
            visitor.$visit(self.inner()?)
        })*
    };
}

type Name = &'static str;

impl<'de> Deserializer<'de> for Probe {
    type Error = Found;

    found! {
        deserialize_any() => "any", deserialize_bool() => "bool",
        deserialize_i8() => "i8", deserialize_i16() => "i16", deserialize_i32() => "i32",
        deserialize_i64() => "i64", deserialize_i128() => "i128",
        deserialize_u8() => "u8", deserialize_u16() => "u16", deserialize_u32() => "u32",
        deserialize_u64() => "u64", deserialize_u128() => "u128",
        deserialize_f32() => "f32", deserialize_f64() => "f64", deserialize_char() => "char",
        deserialize_str() => "text", deserialize_string() => "text",
        deserialize_bytes() => "u8", deserialize_byte_buf() => "u8",
        deserialize_unit() => "unit", deserialize_unit_struct(Name) => "unit",
        deserialize_map() => "map", deserialize_struct(Name, &'static [Name]) => "map",
        deserialize_enum(Name, &'static [Name]) => "enum",
        deserialize_identifier() => "any", deserialize_ignored_any() => "any",
    }

    inside! {
        deserialize_option() => visit_some, deserialize_newtype_struct(Name) => visit_newtype_struct,
        deserialize_seq() => visit_seq, deserialize_tuple(usize) => visit_seq,
        deserialize_tuple_struct(Name, usize) => visit_seq,
    }
}

impl<'de> SeqAccess<'de> for Probe {
    type Error = Found;

    #[inline]
    fn next_element_seed<T>(&mut self, seed: T) -> Result<Option<T::Value>, Found>
    where
        T: DeserializeSeed<'de>,
    {
        seed.deserialize(Self(self.0)).and(Err(Found("any")))
    }
}
