//! A JSON value, packed flat. A tree of maps would cost an allocation for every key.
//!
//! The packing is never stored, so it may change. Each value is a tag and then its content. All
//! that is not a user's text is ASCII, so the whole is a `str` whose texts can be lent as they are.

use std::sync::Arc;

const NULL: u8 = b'n';
const TRUE: u8 = b't';
const FALSE: u8 = b'f';
const UNSIGNED: u8 = b'+';
const NEGATIVE: u8 = b'-';
const FLOAT: u8 = b'.';
/// Followed by the length as a number.
const TEXT: u8 = b'"';
/// These two are followed by the length in [`LENGTH_BYTES`], which are filled in at the end.
const LIST: u8 = b'[';
const OBJECT: u8 = b'{';

const LENGTH_BYTES: usize = 5;

/// A number has six bits to a byte, and this bit in each byte but its last.
const MORE: u8 = 0x40;

/// What the journal and a save hold of a user's value. Cheap to clone.
#[derive(Clone, Default)]
// With a one-byte tag, each move would copy in odd pieces, which stalls the processor.
#[repr(u64)]
pub(crate) enum Encoded {
    #[default]
    Null,
    Bool(bool),
    Unsigned(u64),
    Negative(i64),
    Float(f64),
    Packed(Arc<str>),
}

/// A view of an [`Encoded`], or of a part of one.
#[derive(Clone, Copy)]
#[repr(u64)]
pub(crate) enum Node<'a> {
    Null,
    Bool(bool),
    Unsigned(u64),
    Negative(i64),
    Float(f64),
    Text(&'a str),
    List(Items<'a>),
    /// Keys and values in turn.
    Object(Items<'a>),
}

#[derive(Clone, Copy, Default)]
pub(crate) struct Items<'a>(&'a str);

impl Encoded {
    #[inline]
    pub(crate) fn node(&self) -> Node<'_> {
        match *self {
            Self::Null => Node::Null,
            Self::Bool(truth) => Node::Bool(truth),
            Self::Unsigned(number) => Node::Unsigned(number),
            Self::Negative(number) => Node::Negative(number),
            Self::Float(number) => Node::Float(number),
            Self::Packed(ref packed) => Items(packed).next().unwrap_or(Node::Null),
        }
    }

    #[inline]
    pub(crate) fn is_null(&self) -> bool {
        matches!(self, Self::Null)
    }

    /// What it holds on the heap.
    pub(crate) fn bytes(&self) -> usize {
        if let Self::Packed(packed) = self { packed.len() } else { 0 }
    }

    pub(crate) fn text(text: &str) -> Self {
        Node::Text(text).into()
    }

    pub(crate) fn list(items: impl IntoIterator<Item = Self>) -> Self {
        let mut packer = Packer::default();
        let list = packer.open_list();
        items.into_iter().for_each(|item| packer.put(item.node()));
        packer.close(list);
        packer.finish()
    }
}

impl From<Node<'_>> for Encoded {
    fn from(node: Node<'_>) -> Self {
        let mut packer = Packer::default();
        packer.put(node);
        packer.finish()
    }
}

impl<'a> Node<'a> {
    #[inline]
    pub(super) fn signed(number: i64) -> Self {
        u64::try_from(number).map_or(Self::Negative(number), Self::Unsigned)
    }

    #[inline]
    pub(crate) fn as_text(self) -> Option<&'a str> {
        if let Self::Text(text) = self { Some(text) } else { None }
    }

    /// Those of a list. Anything else has none.
    pub(crate) fn items(self) -> Items<'a> {
        if let Self::List(items) = self { items } else { Items("") }
    }

    /// What an object holds under `key`.
    pub(crate) fn field(self, key: &str) -> Option<Self> {
        let Self::Object(items) = self else { return None };
        items.in_pairs().find(|(name, _)| name.as_text() == Some(key)).map(|(_, value)| value)
    }
}

impl<'a> Items<'a> {
    #[inline]
    pub(super) fn in_pairs(mut self) -> impl Iterator<Item = (Node<'a>, Node<'a>)> {
        std::iter::from_fn(move || Some((self.next()?, self.next()?)))
    }

    /// Takes the first `length` bytes of `rest`, which is the end of these, and all before them.
    #[inline(always)]
    fn cut(&mut self, rest: &[u8], length: u64) -> Option<&'a str> {
        let content;
        (content, self.0) =
            self.0.get(self.0.len() - rest.len()..)?.split_at_checked(length as usize)?;
        Some(content)
    }

    #[inline]
    pub(crate) fn is_empty(self) -> bool {
        self.0.is_empty()
    }
}

impl<'a> Iterator for Items<'a> {
    type Item = Node<'a>;

    #[inline(always)]
    fn next(&mut self) -> Option<Node<'a>> {
        let (&tag, mut rest) = self.0.as_bytes().split_first()?;
        let node = match tag {
            TEXT => {
                return take_number(&mut rest).and_then(|it| self.cut(rest, it)).map(Node::Text);
            }
            UNSIGNED => Node::Unsigned(take_number(&mut rest)?),
            LIST | OBJECT => {
                let items = Items(take_length(&mut rest).and_then(|it| self.cut(rest, it))?);
                return Some(if tag == LIST { Node::List(items) } else { Node::Object(items) });
            }
            NEGATIVE => Node::Negative(!take_number(&mut rest)?.cast_signed()),
            FLOAT => Node::Float(f64::from_bits(take_number(&mut rest)?)),
            TRUE | FALSE => Node::Bool(tag == TRUE),
            _ => Node::Null,
        };
        self.0 = self.0.get(self.0.len() - rest.len()..)?;
        Some(node)
    }
}

#[inline]
fn take_length(bytes: &mut &[u8]) -> Option<u64> {
    let digits: &[u8; LENGTH_BYTES];
    (digits, *bytes) = bytes.split_first_chunk()?;
    Some(digits.iter().rev().fold(0, |length, digit| length << 7 | u64::from(*digit)))
}

#[inline(always)]
fn take_number(bytes: &mut &[u8]) -> Option<u64> {
    let mut byte = *bytes.split_off_first()?;
    let (mut number, mut shift) = (u64::from(byte & !MORE), 0);
    while byte & MORE != 0 {
        (byte, shift) = (*bytes.split_off_first()?, shift + 6);
        number |= u64::from(byte & !MORE).wrapping_shl(shift);
    }
    Some(number)
}

fn length_digits(length: usize) -> [u8; LENGTH_BYTES] {
    std::array::from_fn(|place| (length as u64 >> (7 * place)) as u8 & 0x7F)
}

/// Packed values, one after another.
#[derive(Default, Hash)]
pub(crate) struct Tape(Vec<u8>);

impl Tape {
    pub(crate) fn with_room(bytes: usize) -> Self {
        Self(Vec::with_capacity(bytes))
    }

    #[inline]
    pub(crate) fn len(&self) -> usize {
        self.0.len()
    }

    #[inline]
    pub(crate) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    #[inline]
    pub(crate) fn has_no_room(&self) -> bool {
        self.0.capacity() == 0
    }

    #[inline]
    pub(crate) fn clear(&mut self) {
        self.0.clear();
    }

    pub(crate) fn items(&self) -> Items<'_> {
        self.items_from(0)
    }

    /// `start` is what [`len`](Self::len) once was.
    pub(crate) fn items_from(&self, start: usize) -> Items<'_> {
        Items(self.0.get(start..).and_then(|rest| str::from_utf8(rest).ok()).unwrap_or_default())
    }

    /// The text that was put at `start`, without looking at what follows it.
    pub(crate) fn text_at(&self, start: usize) -> Option<&str> {
        str::from_utf8(self.text_bytes_at(start)?).ok()
    }

    #[inline]
    fn text_bytes_at(&self, start: usize) -> Option<&[u8]> {
        let mut rest = self.0.get(start..)?.strip_prefix(&[TEXT])?;
        let length = take_number(&mut rest)?;
        rest.get(..length as usize)
    }

    #[inline]
    pub(crate) fn put_value(&mut self, value: &Encoded) {
        match value {
            Encoded::Packed(packed) => self.0.extend_from_slice(packed.as_bytes()),
            lone => self.put(lone.node()),
        }
    }

    #[inline(always)]
    pub(crate) fn put(&mut self, node: Node<'_>) {
        match node {
            Node::Null => self.0.push(NULL),
            Node::Bool(truth) => self.0.push(if truth { TRUE } else { FALSE }),
            Node::Unsigned(number) => self.put_number(UNSIGNED, number),
            Node::Negative(number) => self.put_number(NEGATIVE, !number.cast_unsigned()),
            Node::Float(number) => self.put_number(FLOAT, number.to_bits()),
            Node::Text(text) => {
                self.begin_text(text.len());
                self.put_piece(text.as_bytes());
            }
            Node::List(items) => self.put_items(LIST, items),
            Node::Object(items) => self.put_items(OBJECT, items),
        }
    }

    /// Begins a text of `length` bytes. Follow it with [`put_piece`](Self::put_piece).
    #[inline]
    pub(crate) fn begin_text(&mut self, length: usize) {
        self.put_number(TEXT, length as u64);
    }

    /// Together, the pieces are UTF-8.
    #[inline]
    pub(crate) fn put_piece(&mut self, piece: &[u8]) {
        self.0.extend_from_slice(piece);
    }

    #[inline]
    fn put_number(&mut self, tag: u8, mut number: u64) {
        if number < u64::from(MORE) {
            return self.0.extend_from_slice(&[tag, number as u8]);
        }
        self.0.push(tag);
        while number >= u64::from(MORE) {
            self.0.push(number as u8 & (MORE - 1) | MORE);
            number >>= 6;
        }
        self.0.push(number as u8);
    }

    fn put_head(&mut self, tag: u8, length: usize) {
        self.0.push(tag);
        self.0.extend_from_slice(&length_digits(length));
    }

    fn put_items(&mut self, tag: u8, Items(items): Items<'_>) {
        self.put_head(tag, items.len());
        self.0.extend_from_slice(items.as_bytes());
    }

    pub(crate) fn put_all(&mut self, Items(items): Items<'_>) {
        self.0.extend_from_slice(items.as_bytes());
    }
}

/// Writes one value, from its start to its end.
#[derive(Default)]
pub(super) struct Packer {
    bytes: Tape,
    /// The whole value, if that needs no allocation.
    lone: Encoded,
    /// The most levels that the encoder has been inside.
    pub(super) deepest: usize,
}

/// Where a value begins in a [`Packer`].
#[derive(Clone, Copy)]
pub(super) struct Start(usize);

impl Packer {
    /// Enough for most values, so that they are packed without growing.
    const FIRST_ROOM: usize = 1000;

    #[inline]
    pub(super) fn here(&self) -> Start {
        Start(self.bytes.len())
    }

    #[inline(always)]
    pub(super) fn put(&mut self, node: Node<'_>) {
        let is_lone = self.bytes.is_empty();
        match node {
            Node::Null if is_lone => self.lone = Encoded::Null,
            Node::Bool(truth) if is_lone => self.lone = Encoded::Bool(truth),
            Node::Unsigned(number) if is_lone => self.lone = Encoded::Unsigned(number),
            Node::Negative(number) if is_lone => self.lone = Encoded::Negative(number),
            Node::Float(number) if is_lone => self.lone = Encoded::Float(number),
            node => self.bytes.put(node),
        }
    }

    #[inline]
    pub(super) fn open_list(&mut self) -> Start {
        self.open(LIST)
    }

    #[inline]
    pub(super) fn open_object(&mut self) -> Start {
        self.open(OBJECT)
    }

    fn open(&mut self, tag: u8) -> Start {
        if self.bytes.has_no_room() {
            self.bytes = Tape::with_room(Self::FIRST_ROOM);
        }
        let start = self.here();
        self.bytes.put_head(tag, 0);
        start
    }

    /// Ends the list or object that was opened at `start`.
    pub(super) fn close(&mut self, Start(start): Start) {
        let after_tag = self.bytes.0.get_mut(start + 1..);
        if let Some((digits, content)) = after_tag.and_then(<[u8]>::split_first_chunk_mut) {
            *digits = length_digits(content.len());
        }
    }

    /// The bytes of the text that was put at `start`. Anything else gives `None`.
    #[inline]
    pub(super) fn text_at(&self, Start(start): Start) -> Option<&[u8]> {
        self.bytes.text_bytes_at(start)
    }

    /// Takes the latest value back out, to be put in another form.
    pub(super) fn take_from(&mut self, Start(start): Start) -> Encoded {
        let bytes = Tape(self.bytes.0.split_off(start.min(self.bytes.len())));
        Self { bytes, lone: std::mem::take(&mut self.lone), deepest: 0 }.finish()
    }

    /// What is in the list that was opened first.
    pub(super) fn into_items(self) -> Tape {
        Tape(self.bytes.0.get(1 + LENGTH_BYTES..).unwrap_or_default().to_vec())
    }

    pub(super) fn is_list(&self) -> bool {
        self.bytes.0.first() == Some(&LIST)
    }

    #[inline]
    pub(super) fn finish(self) -> Encoded {
        if self.bytes.is_empty() {
            return self.lone;
        }
        Encoded::Packed(self.bytes.items().0.into())
    }
}
