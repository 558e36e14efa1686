//! Encoding a value.

use serde::ser::{self, Error as _, Serialize};

use super::encoded::{Encoded, Node, Packer, Start};
use super::refusal::vet;
use super::tags::{FLOAT, Fault, INT, MAP, SOME, bad_value, tagged, unwrapped_number};
use crate::base::error::Result;

/// serde_json reads 128 levels. The rest is for the save, and for a game's save around it.
const MAX_DEPTH: usize = 100;

/// The most levels of JSON that one level of a value takes: a map as an object around pairs.
const WIDEST_LEVEL: usize = 3;

#[inline]
pub(crate) fn encode<T: Serialize + ?Sized>(value: &T) -> Result<Encoded> {
    let mut packer = Packer::default();
    Encoder { packer: &mut packer, depth: 0 }.write(value).map_err(bad_value)?;
    let may_be_too_deep = packer.deepest >= MAX_DEPTH / WIDEST_LEVEL;
    match packer.finish() {
        deep if may_be_too_deep && depth(deep.node()) > MAX_DEPTH => Err(bad_value(too_deep())),
        encoded => Ok(encoded),
    }
}

fn depth(node: Node<'_>) -> usize {
    match node {
        Node::List(items) | Node::Object(items) => 1 + items.map(depth).max().unwrap_or(0),
        _ => 0,
    }
}

/// The number that `value` is written as: 0.1, and not 0.10000000149011612.
pub(crate) fn shortest(value: f32) -> f64 {
    let wide = f64::from(value);
    if wide == f64::from(value as i16) {
        return wide;
    }
    // For a few values, rounding twice does not lead back.
    value.to_string().parse().ok().filter(|short| *short as f32 == value).unwrap_or(wide)
}

#[derive(PartialEq)]
pub(super) enum Written {
    Plain,
    /// Inside a `Some`, it would need a tag not to be read as `None`.
    Ambiguous,
    /// A `u64`, which may be a handle that is refused.
    Unvetted,
}

type Done<T = Written> = Result<T, Fault>;
type Name = &'static str;

pub(super) struct Encoder<'p> {
    packer: &'p mut Packer,
    depth: usize,
}

impl<'p> Encoder<'p> {
    /// This guards the stack. How deep the JSON is shows only once it is written.
    #[inline]
    fn nested(self, levels: usize) -> Done<Self> {
        let depth = self.depth + levels;
        self.packer.deepest = self.packer.deepest.max(depth);
        if depth > 2 * MAX_DEPTH { Err(too_deep()) } else { Ok(Self { depth, ..self }) }
    }

    #[inline]
    fn write<T: Serialize + ?Sized>(&mut self, value: &T) -> Done {
        match value.serialize(Encoder { packer: self.packer, depth: self.depth })? {
            Written::Unvetted => vet::<T>().map(|()| Written::Plain),
            written => Ok(written),
        }
    }

    #[inline(always)]
    fn put(self, node: Node<'_>) -> Done {
        self.packer.put(node);
        Ok(if matches!(node, Node::Null) { Written::Ambiguous } else { Written::Plain })
    }

    fn put_spelled(self, tag: &str, number: impl ToString) -> Done {
        put_tagged(self.packer, tag, Node::Text(&number.to_string()));
        Ok(Written::Plain)
    }

    /// Begins the object that holds a variant's content under its name.
    #[inline]
    fn open_variant(&mut self, variant: Name) -> Object {
        let mut object = Object::open(self.packer);
        object.put_key(self.packer, variant);
        object
    }

    #[inline]
    fn list(self, variant: Option<Name>) -> Done<Compound<'p, Start>> {
        self.compound(variant, Packer::open_list)
    }

    #[inline]
    fn fields(self, variant: Option<Name>) -> Done<Compound<'p, Object>> {
        self.compound(variant, Object::open)
    }

    #[inline]
    fn compound<T>(
        self,
        variant: Option<Name>,
        open: impl Fn(&mut Packer) -> T,
    ) -> Done<Compound<'p, T>> {
        let mut inner = self.nested(1 + usize::from(variant.is_some()))?;
        let variant = variant.map(|variant| inner.open_variant(variant));
        Ok(Compound { content: open(inner.packer), variant, inner })
    }
}

#[cold]
fn too_deep() -> Fault {
    Fault::custom(format!("its JSON nests deeper than {MAX_DEPTH} levels"))
}

fn put_tagged(packer: &mut Packer, tag: &str, content: Node<'_>) {
    let object = packer.open_object();
    packer.put(Node::Text(tag));
    packer.put(content);
    packer.close(object);
}

/// An object that is being written. Its keys decide at the end whether it can stay one.
pub(super) struct Object {
    start: Start,
    form: Form,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Form {
    Plain,
    /// It has a key with a `$`, so it may look like one of our tags.
    Doubtful,
    Pairs,
}

impl Object {
    #[inline]
    fn open(packer: &mut Packer) -> Self {
        Self { start: packer.open_object(), form: Form::Plain }
    }

    #[inline]
    fn put_key(&mut self, packer: &mut Packer, key: Name) {
        packer.put(Node::Text(key));
        self.note_key(key.as_bytes());
    }

    #[inline]
    fn note_key(&mut self, key: &[u8]) {
        if key.starts_with(b"$") {
            self.form = self.form.max(Form::Doubtful);
        }
    }

    #[inline]
    fn close(self, packer: &mut Packer) {
        packer.close(self.start);
        if self.form != Form::Plain {
            self.reform(packer);
        }
    }

    fn reform(self, packer: &mut Packer) {
        let written = packer.take_from(self.start);
        match written.node() {
            node @ Node::Object(entries) if self.form == Form::Pairs || tagged(node).is_some() => {
                let object = packer.open_object();
                packer.put(Node::Text(MAP));
                let list = packer.open_list();
                for (key, value) in entries.in_pairs() {
                    let pair = packer.open_list();
                    [key, value].into_iter().for_each(|node| packer.put(node));
                    packer.close(pair);
                }
                packer.close(list);
                packer.close(object);
            }
            node => packer.put(unwrapped_number(node).unwrap_or(node)),
        }
    }
}

macro_rules! plain {
    ($($method:ident($($value:pat => $type:ty),*) => $node:expr;)*) => {
        $(#[inline]
        fn $method(self, $($value: $type),*) -> Done {
            self.put($node)
        })*
    };
}

macro_rules! opening {
    ($($method:ident($($argument:pat => $type:ty),*) -> $kind:ty = $open:ident($variant:expr);)*) => {
        $(#[inline]
        fn $method(self, $($argument: $type),*) -> Done<Compound<'p, $kind>> {
            self.$open($variant)
        })*
    };
}

impl<'p> ser::Serializer for Encoder<'p> {
    type Ok = Written;
    type Error = Fault;
    type SerializeSeq = Compound<'p, Start>;
    type SerializeTuple = Compound<'p, Start>;
    type SerializeTupleStruct = Compound<'p, Start>;
    type SerializeTupleVariant = Compound<'p, Start>;
    type SerializeMap = Entries<'p>;
    type SerializeStruct = Compound<'p, Object>;
    type SerializeStructVariant = Compound<'p, Object>;

    plain! {
        serialize_bool(it => bool) => Node::Bool(it);
        serialize_i8(it => i8) => Node::signed(it.into());
        serialize_i16(it => i16) => Node::signed(it.into());
        serialize_i32(it => i32) => Node::signed(it.into());
        serialize_i64(it => i64) => Node::signed(it);
        serialize_u8(it => u8) => Node::Unsigned(it.into());
        serialize_u16(it => u16) => Node::Unsigned(it.into());
        serialize_u32(it => u32) => Node::Unsigned(it.into());
        serialize_char(it => char) => Node::Text(it.encode_utf8(&mut [0; 4]));
        serialize_str(it => &str) => Node::Text(it);
        serialize_none() => Node::Null;
        serialize_unit() => Node::Null;
        serialize_unit_struct(_ => Name) => Node::Null;
        serialize_unit_variant(_ => Name, _ => u32, it => Name) => Node::Text(it);
    }

    opening! {
        serialize_seq(_ => Option<usize>) -> Start = list(None);
        serialize_tuple(_ => usize) -> Start = list(None);
        serialize_tuple_struct(_ => Name, _ => usize) -> Start = list(None);
        serialize_tuple_variant(_ => Name, _ => u32, it => Name, _ => usize) -> Start = list(Some(it));
        serialize_struct(_ => Name, _ => usize) -> Object = fields(None);
        serialize_struct_variant(_ => Name, _ => u32, it => Name, _ => usize) -> Object = fields(Some(it));
    }

    #[inline]
    fn serialize_u64(self, value: u64) -> Done {
        self.put(Node::Unsigned(value)).map(|_| Written::Unvetted)
    }

    fn serialize_i128(self, value: i128) -> Done {
        match (i64::try_from(value), u128::try_from(value)) {
            (Ok(small), _) => self.serialize_i64(small),
            (_, Ok(positive)) => self.serialize_u128(positive),
            _ => self.put_spelled(INT, value),
        }
    }

    fn serialize_u128(self, value: u128) -> Done {
        match u64::try_from(value) {
            Ok(small) => self.serialize_u64(small),
            Err(_) => self.put_spelled(INT, value),
        }
    }

    #[inline]
    fn serialize_f32(self, value: f32) -> Done {
        self.serialize_f64(shortest(value))
    }

    #[inline]
    fn serialize_f64(self, value: f64) -> Done {
        if value.is_finite() {
            self.put(Node::Float(value))
        } else {
            self.put_spelled(FLOAT, value)
        }
    }

    fn serialize_bytes(self, bytes: &[u8]) -> Done {
        self.collect_seq(bytes)
    }

    fn serialize_some<T: Serialize + ?Sized>(self, value: &T) -> Done {
        let (start, mut inner) = (self.packer.here(), self.nested(1)?);
        let written = inner.write(value)?;
        if written == Written::Ambiguous {
            let content = inner.packer.take_from(start);
            put_tagged(inner.packer, SOME, content.node());
        }
        Ok(written)
    }

    fn serialize_newtype_struct<T: Serialize + ?Sized>(mut self, _: Name, value: &T) -> Done {
        self.write(value)
    }

    fn serialize_newtype_variant<T: Serialize + ?Sized>(
        self,
        _: Name,
        _: u32,
        variant: Name,
        value: &T,
    ) -> Done {
        let mut inner = self.nested(1)?;
        let object = inner.open_variant(variant);
        inner.write(value)?;
        object.close(inner.packer);
        Ok(Written::Plain)
    }

    fn serialize_map(self, _: Option<usize>) -> Done<Entries<'p>> {
        let inner = self.nested(1)?;
        Ok(Entries { object: Object::open(inner.packer), latest_key: None, inner })
    }
}

/// A list or a struct that is being written.
pub(super) struct Compound<'p, T> {
    inner: Encoder<'p>,
    variant: Option<Object>,
    content: T,
}

#[inline]
fn close_variant(variant: Option<Object>, packer: &mut Packer) -> Done {
    variant.into_iter().for_each(|variant| variant.close(packer));
    Ok(Written::Plain)
}

macro_rules! as_list {
    ($($kind:ident: $push:ident),*) => {
        $(impl ser::$kind for Compound<'_, Start> {
            type Ok = Written;
            type Error = Fault;

            fn $push<T: Serialize + ?Sized>(&mut self, item: &T) -> Done<()> {
                self.inner.write(item).map(drop)
            }

            #[inline]
            fn end(self) -> Done {
                self.inner.packer.close(self.content);
                close_variant(self.variant, self.inner.packer)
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
        $(impl ser::$kind for Compound<'_, Object> {
            type Ok = Written;
            type Error = Fault;

            fn serialize_field<T: Serialize + ?Sized>(&mut self, name: Name, value: &T) -> Done<()> {
                self.content.put_key(self.inner.packer, name);
                self.inner.write(value).map(drop)
            }

            #[inline]
            fn end(self) -> Done {
                self.content.close(self.inner.packer);
                close_variant(self.variant, self.inner.packer)
            }
        })*
    };
}

as_fields!(SerializeStruct, SerializeStructVariant);

pub(super) struct Entries<'p> {
    inner: Encoder<'p>,
    object: Object,
    latest_key: Option<Start>,
}

impl Entries<'_> {
    /// Many JSON tools sort an object's keys, which would reorder an insertion-ordered map.
    fn note_key(&mut self, start: Start) {
        let packer = &*self.inner.packer;
        let before = self.latest_key.replace(start).and_then(|start| packer.text_at(start));
        match packer.text_at(start) {
            Some(key) if before < Some(key) => self.object.note_key(key),
            _ => self.object.form = Form::Pairs,
        }
    }
}

impl ser::SerializeMap for Entries<'_> {
    type Ok = Written;
    type Error = Fault;

    fn serialize_key<T: Serialize + ?Sized>(&mut self, key: &T) -> Done<()> {
        let start = self.inner.packer.here();
        self.inner.write(key)?;
        self.note_key(start);
        Ok(())
    }

    fn serialize_value<T: Serialize + ?Sized>(&mut self, value: &T) -> Done<()> {
        self.inner.write(value).map(drop)
    }

    fn end(self) -> Done {
        self.object.close(self.inner.packer);
        Ok(Written::Plain)
    }
}
