//! Writing JSON and working out its [digest](super::digest) in one pass.

use std::io::{self, Write};

use serde::Serialize;
use serde_json::ser::{CharEscape, CompactFormatter, Formatter, Serializer};

use super::digest::{EMPTY_LIST, bits_of, finished, object_of, with_entry, with_item};
use super::encode::shortest;

/// Adds `value` to `text`, and gives the digest of what a reader will find there.
pub(crate) fn write_summed(text: &mut Vec<u8>, value: &impl Serialize) -> serde_json::Result<u64> {
    let mut summer = Summer::default();
    value.serialize(&mut Serializer::with_formatter(text, &mut summer))?;
    Ok(finished(summer.latest))
}

/// A list or an object that has begun.
#[derive(Clone, Copy, Default)]
struct Level {
    so_far: u64,
    key: u64,
}

#[derive(Default)]
struct Summer {
    outer: Vec<Level>,
    level: Level,
    /// The bits of the value that was written last.
    latest: u64,
    /// A string comes in pieces, and is hashed whole.
    string: String,
}

impl Summer {
    #[inline]
    fn enter(&mut self, so_far: u64) {
        self.outer.push(std::mem::replace(&mut self.level, Level { so_far, key: 0 }));
    }

    #[inline]
    fn leave(&mut self, bits: u64) {
        (self.latest, self.level) = (bits, self.outer.pop().unwrap_or_default());
    }
}

/// Each of these notes something, and then writes what compact JSON has.
macro_rules! noting {
    ($this:ident; $($method:ident($($value:ident: $type:ty)?) => $note:expr;)*) => {
        $(#[inline]
        fn $method<W: Write + ?Sized>(&mut self, out: &mut W $(, $value: $type)?) -> io::Result<()> {
            let $this = &mut **self;
            $note;
            CompactFormatter.$method(out $(, $value)?)
        })*
    };
}

impl Formatter for &mut Summer {
    noting! { it;
        write_null() => it.latest = bits_of(&());
        write_bool(truth: bool) => it.latest = bits_of(&truth);
        write_u8(number: u8) => it.latest = bits_of(&number);
        write_u16(number: u16) => it.latest = bits_of(&number);
        write_u32(number: u32) => it.latest = bits_of(&number);
        write_u64(number: u64) => it.latest = bits_of(&number);
        write_u128(number: u128) => it.latest = bits_of(&number);
        write_i8(number: i8) => it.latest = bits_of(&number);
        write_i16(number: i16) => it.latest = bits_of(&number);
        write_i32(number: i32) => it.latest = bits_of(&number);
        write_i64(number: i64) => it.latest = bits_of(&number);
        write_i128(number: i128) => it.latest = bits_of(&number);
        write_f64(number: f64) => it.latest = bits_of(&number);
        // Only with serde_json's `arbitrary_precision`.
        write_number_str(digits: &str) => {
            it.latest = bits_of(&digits.parse::<serde_json::Number>().ok())
        };
        begin_string() => it.string.clear();
        write_string_fragment(piece: &str) => it.string.push_str(piece);
        write_char_escape(escape: CharEscape) => it.string.push(escaped(&escape));
        end_string() => it.latest = bits_of(&it.string);
        begin_array() => it.enter(EMPTY_LIST);
        end_array_value() => it.level.so_far = with_item(it.level.so_far, it.latest);
        end_array() => it.leave(it.level.so_far);
        begin_object() => it.enter(0);
        end_object_key() => it.level.key = it.latest;
        end_object_value() => it.level.so_far = with_entry(it.level.so_far, it.level.key, it.latest);
        end_object() => it.leave(object_of(it.level.so_far));
    }

    /// A reader gets an `f64`.
    fn write_f32<W: Write + ?Sized>(&mut self, out: &mut W, number: f32) -> io::Result<()> {
        self.write_f64(out, shortest(number))
    }
}

fn escaped(escape: &CharEscape) -> char {
    match *escape {
        CharEscape::Quote => '"',
        CharEscape::ReverseSolidus => '\\',
        CharEscape::Solidus => '/',
        CharEscape::Backspace => '\u{8}',
        CharEscape::FormFeed => '\u{c}',
        CharEscape::LineFeed => '\n',
        CharEscape::CarriageReturn => '\r',
        CharEscape::Tab => '\t',
        CharEscape::AsciiControl(byte) => byte.into(),
    }
}
