//! A hash of any serde value, as if of its JSON. Saves hold its results, so it must never change.

use serde::ser::{self, Error as _, Serialize};

use super::tags::{FLOAT, Fault, INT, SOME, WRAPPED_NUMBER};
use crate::base::mix::mix;

/// Deeper than any save, and far from overflowing the stack.
const MAX_DEPTH: usize = 256;

/// 48 bits: short in a save, and exact in every JSON reader.
///
/// A digest is never read back, so it does no harm that what fails to serialise counts as null.
#[inline]
pub(crate) fn digest(value: &(impl Serialize + ?Sized)) -> u64 {
    finished(bits_of(value))
}

#[inline]
pub(super) fn bits_of(value: &(impl Serialize + ?Sized)) -> u64 {
    value.serialize(Digester { depth: 0 }).unwrap_or_else(|_| Hash::null()).bits
}

#[inline]
pub(super) fn finished(bits: u64) -> u64 {
    mix(bits) >> 16
}

pub(super) const EMPTY_LIST: u64 = 6;

#[inline]
pub(super) fn with_item(list: u64, item: u64) -> u64 {
    then(list, item)
}

/// A sum, so that the order of a `HashMap` does not matter.
#[inline]
pub(super) fn with_entry(entries: u64, key: u64, value: u64) -> u64 {
    entries.wrapping_add(then(key, value))
}

#[inline]
pub(super) fn object_of(entries: u64) -> u64 {
    then(7, entries)
}

#[derive(Clone, Copy)]
struct Hash {
    bits: u64,
    /// Whether, inside a `Some`, it would need a tag not to be read as `None`.
    ambiguous: bool,
}

impl Hash {
    #[inline]
    fn null() -> Self {
        Self { bits: mix(1), ambiguous: true }
    }

    #[inline]
    fn plain(bits: u64) -> Self {
        Self { bits, ambiguous: false }
    }

    /// That of an object which holds this under its only key.
    #[inline]
    fn under(self, key: &str) -> Self {
        Self::plain(object_of(with_entry(0, text(key), self.bits)))
    }
}

/// The two halves of a wide product, folded together.
#[inline]
fn then(so_far: u64, next: u64) -> u64 {
    let product =
        u128::from(so_far ^ 0xbf58_476d_1ce4_e5b9) * u128::from(next ^ 0x94d0_49bb_1331_11eb);
    (product >> 64) as u64 ^ product as u64
}

#[inline]
fn text(value: &str) -> u64 {
    let bytes = value.as_bytes();
    let start = then(5, bytes.len() as u64);
    let Some(last) = bytes.last_chunk() else {
        return then(start, bytes.iter().fold(0, |word, byte| word << 8 | u64::from(*byte)));
    };
    // The last word overlaps the others, and so takes in the odd bytes.
    let words = bytes.as_chunks().0.iter().map(|word| u64::from_le_bytes(*word));
    then(words.fold(start, then), u64::from_le_bytes(*last))
}

type Hashed<T = Hash> = Result<T, Fault>;

#[derive(Clone, Copy)]
struct Digester {
    depth: usize,
}

impl Digester {
    #[inline]
    fn nested(self) -> Hashed<Self> {
        let depth = self.depth + 1;
        if depth > MAX_DEPTH { Err(Fault::custom("too deep")) } else { Ok(Self { depth }) }
    }

    fn spelled_number(self, digits: &(impl Serialize + ?Sized)) -> Option<Hash> {
        let digits = serde_json::to_value(digits).ok()?;
        let digits = digits.as_str()?;
        match digits.parse::<i128>() {
            Ok(whole) => whole.serialize(self).ok(),
            Err(_) => digits.parse::<f64>().ok()?.serialize(self).ok(),
        }
    }

    #[inline]
    fn list(self, variant: Option<&'static str>) -> Hashed<Compound> {
        Ok(Compound { inner: self.nested()?, variant, so_far: EMPTY_LIST, key: 0, number: None })
    }

    #[inline]
    fn map(self, variant: Option<&'static str>) -> Hashed<Compound> {
        Ok(Compound { so_far: 0, ..self.list(variant)? })
    }
}

macro_rules! widened {
    ($($method:ident($type:ty) => $wide:ident),*) => {
        $(#[inline]
        fn $method(self, value: $type) -> Hashed {
            self.$wide(value.into())
        })*
    };
}

macro_rules! opening {
    ($($method:ident($($argument:pat => $type:ty),*) => $open:ident($variant:expr);)*) => {
        $(#[inline]
        fn $method(self, $($argument: $type),*) -> Hashed<Compound> {
            self.$open($variant)
        })*
    };
}

type Name = &'static str;

impl ser::Serializer for Digester {
    type Ok = Hash;
    type Error = Fault;
    type SerializeSeq = Compound;
    type SerializeTuple = Compound;
    type SerializeTupleStruct = Compound;
    type SerializeTupleVariant = Compound;
    type SerializeMap = Compound;
    type SerializeStruct = Compound;
    type SerializeStructVariant = Compound;

    widened! {
        serialize_i8(i8) => serialize_i64, serialize_i16(i16) => serialize_i64,
        serialize_i32(i32) => serialize_i64, serialize_u8(u8) => serialize_u64,
        serialize_u16(u16) => serialize_u64, serialize_u32(u32) => serialize_u64,
        serialize_f32(f32) => serialize_f64
    }

    opening! {
        serialize_seq(_ => Option<usize>) => list(None);
        serialize_tuple(_ => usize) => list(None);
        serialize_tuple_struct(_ => Name, _ => usize) => list(None);
        serialize_tuple_variant(_ => Name, _ => u32, it => Name, _ => usize) => list(Some(it));
        serialize_map(_ => Option<usize>) => map(None);
        serialize_struct(_ => Name, _ => usize) => map(None);
        serialize_struct_variant(_ => Name, _ => u32, it => Name, _ => usize) => map(Some(it));
    }

    #[inline]
    fn serialize_bool(self, flag: bool) -> Hashed {
        Ok(Hash::plain(then(2, flag.into())))
    }

    #[inline]
    fn serialize_u64(self, value: u64) -> Hashed {
        Ok(Hash::plain(then(3, value)))
    }

    #[inline]
    fn serialize_i64(self, value: i64) -> Hashed {
        self.serialize_u64(value.cast_unsigned())
    }

    fn serialize_i128(self, value: i128) -> Hashed {
        match (i64::try_from(value), u128::try_from(value)) {
            (Ok(small), _) => self.serialize_i64(small),
            (_, Ok(positive)) => self.serialize_u128(positive),
            _ => Ok(self.collect_str(&value)?.under(INT)),
        }
    }

    fn serialize_u128(self, value: u128) -> Hashed {
        match u64::try_from(value) {
            Ok(small) => self.serialize_u64(small),
            Err(_) => Ok(self.collect_str(&value)?.under(INT)),
        }
    }

    /// `1.0` hashes as `1`, since some JSON tools write it so.
    fn serialize_f64(self, value: f64) -> Hashed {
        if !value.is_finite() {
            Ok(self.collect_str(&value)?.under(FLOAT))
        } else if value.fract() == 0.0 && value.abs() < 1e15 {
            self.serialize_i64(value as i64)
        } else {
            Ok(Hash::plain(then(4, value.to_bits())))
        }
    }

    fn serialize_char(self, value: char) -> Hashed {
        self.collect_str(&value)
    }

    #[inline]
    fn serialize_str(self, value: &str) -> Hashed {
        Ok(Hash::plain(text(value)))
    }

    fn serialize_bytes(self, bytes: &[u8]) -> Hashed {
        self.collect_seq(bytes)
    }

    #[inline]
    fn serialize_none(self) -> Hashed {
        Ok(Hash::null())
    }

    fn serialize_some<T: Serialize + ?Sized>(self, value: &T) -> Hashed {
        let inner = value.serialize(self.nested()?)?;
        Ok(if inner.ambiguous { Hash { ambiguous: true, ..inner.under(SOME) } } else { inner })
    }

    #[inline]
    fn serialize_unit(self) -> Hashed {
        Ok(Hash::null())
    }

    fn serialize_unit_struct(self, _: Name) -> Hashed {
        Ok(Hash::null())
    }

    fn serialize_unit_variant(self, _: Name, _: u32, variant: Name) -> Hashed {
        self.serialize_str(variant)
    }

    fn serialize_newtype_struct<T: Serialize + ?Sized>(self, _: Name, value: &T) -> Hashed {
        value.serialize(self)
    }

    fn serialize_newtype_variant<T: Serialize + ?Sized>(
        self,
        _: Name,
        _: u32,
        variant: Name,
        value: &T,
    ) -> Hashed {
        Ok(value.serialize(self.nested()?)?.under(variant))
    }
}

/// A list or a map that is being hashed.
struct Compound {
    inner: Digester,
    variant: Option<Name>,
    so_far: u64,
    key: u64,
    number: Option<Hash>,
}

impl Compound {
    #[inline]
    fn add_entry(&mut self, key: u64, value: &(impl Serialize + ?Sized)) -> Hashed<()> {
        self.so_far = with_entry(self.so_far, key, value.serialize(self.inner)?.bits);
        Ok(())
    }

    #[inline]
    fn finish(&self, bits: u64) -> Hashed {
        Ok(self.variant.into_iter().fold(Hash::plain(bits), Hash::under))
    }
}

macro_rules! as_list {
    ($($kind:ident: $push:ident),*) => {
        $(impl ser::$kind for Compound {
            type Ok = Hash;
            type Error = Fault;

            fn $push<T: Serialize + ?Sized>(&mut self, item: &T) -> Hashed<()> {
                self.so_far = with_item(self.so_far, item.serialize(self.inner)?.bits);
                Ok(())
            }

            #[inline]
            fn end(self) -> Hashed {
                self.finish(self.so_far)
            }
        })*
    };
}

as_list! {
    SerializeSeq: serialize_element, SerializeTuple: serialize_element,
    SerializeTupleStruct: serialize_field, SerializeTupleVariant: serialize_field
}

macro_rules! as_fields {
    ($($kind:ident),*) => {
        $(impl ser::$kind for Compound {
            type Ok = Hash;
            type Error = Fault;

            #[inline]
            fn serialize_field<T: Serialize + ?Sized>(&mut self, name: Name, value: &T) -> Hashed<()> {
                if name == WRAPPED_NUMBER {
                    self.number = self.inner.spelled_number(value);
                }
                self.add_entry(text(name), value)
            }

            #[inline]
            fn end(self) -> Hashed {
                self.number.map_or_else(|| self.finish(object_of(self.so_far)), Ok)
            }
        })*
    };
}

as_fields!(SerializeStruct, SerializeStructVariant);

impl ser::SerializeMap for Compound {
    type Ok = Hash;
    type Error = Fault;

    #[inline]
    fn serialize_key<T: Serialize + ?Sized>(&mut self, key: &T) -> Hashed<()> {
        self.key = key.serialize(self.inner)?.bits;
        Ok(())
    }

    #[inline]
    fn serialize_value<T: Serialize + ?Sized>(&mut self, value: &T) -> Hashed<()> {
        self.add_entry(self.key, value)
    }

    #[inline]
    fn end(self) -> Hashed {
        self.finish(object_of(self.so_far))
    }
}
