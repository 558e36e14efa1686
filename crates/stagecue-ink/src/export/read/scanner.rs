//! Stepping through JSON without recursion.
//!
//! Each gather of a weave nests the next, so an export is as deep as its writer likes, and a parser
//! that recurses either refuses it or overflows the stack. This finds the brackets, commas and
//! plain strings. All else is left to `serde_json`.

use std::borrow::Cow;

use serde::Deserialize;

use crate::export::error::Refusal;

#[derive(Clone, Copy)]
pub(super) struct Scanner<'a> {
    text: &'a str,
    /// The next byte to read.
    pub at: usize,
}

impl<'a> Scanner<'a> {
    pub(super) fn new(text: &'a str, at: usize) -> Self {
        Self { text, at }
    }

    /// Skips white space, and gives the byte after it.
    pub(super) fn peek(&mut self) -> Option<u8> {
        loop {
            match self.text.as_bytes().get(self.at)? {
                b' ' | b'\t' | b'\r' | b'\n' => self.at += 1,
                byte => return Some(*byte),
            }
        }
    }

    pub(super) fn eat(&mut self, byte: u8) -> bool {
        let is_there = self.peek() == Some(byte);
        self.at += usize::from(is_there);
        is_there
    }

    pub(super) fn expect(&mut self, byte: u8) -> Result<(), Refusal> {
        if self.eat(byte) {
            return Ok(());
        }
        Err(self.refuse(format_args!("`{}` is missing", char::from(byte))))
    }

    /// It is borrowed if, and only if, it has no escapes.
    pub(super) fn string(&mut self) -> Result<Cow<'a, str>, Refusal> {
        self.expect(b'"')?;
        let rest = &self.text[self.at..];
        match memchr::memchr2(b'"', b'\\', rest.as_bytes()) {
            Some(length) if rest.as_bytes()[length] == b'"' => {
                self.at += length + 1;
                Ok(Cow::Borrowed(&rest[..length]))
            }
            _ => {
                self.at -= 1;
                self.value("a string has a bad escape").map(Cow::Owned)
            }
        }
    }

    /// Takes `spelling` if it comes next.
    pub(super) fn eat_all(&mut self, spelling: &str) -> bool {
        let is_there = self.text[self.at..].starts_with(spelling);
        self.at += if is_there { spelling.len() } else { 0 };
        is_there
    }

    /// A number, `true`, `false` or `null`, as it is spelled.
    pub(super) fn word(&mut self) -> &'a str {
        let rest = &self.text[self.at..];
        let is_part = |byte: &u8| byte.is_ascii_alphanumeric() || b"+-.".contains(byte);
        let length = rest.bytes().take_while(is_part).count();
        self.at += length;
        &rest[..length]
    }

    /// The key of an object's next field, or nothing at its end.
    pub(super) fn key(&mut self, is_first: bool) -> Result<Option<Cow<'a, str>>, Refusal> {
        if self.eat(b'}') {
            return Ok(None);
        }
        if !is_first {
            self.expect(b',')?;
        }
        let key = self.string()?;
        self.expect(b':').map(|()| Some(key))
    }

    pub(super) fn value<T: Deserialize<'a>>(&mut self, otherwise: &str) -> Result<T, Refusal> {
        self.peek();
        let mut values = serde_json::Deserializer::from_str(&self.text[self.at..]).into_iter();
        match values.next() {
            Some(Ok(value)) => {
                self.at += values.byte_offset();
                Ok(value)
            }
            Some(Err(error)) if !error.is_eof() => Err(self.refuse(otherwise)),
            _ => Err(self.cut_short()),
        }
    }

    #[cold]
    pub(super) fn refuse(&self, why: impl std::fmt::Display) -> Refusal {
        if self.at < self.text.len() { Refusal::damaged(self.at, why) } else { self.cut_short() }
    }

    fn cut_short(&self) -> Refusal {
        let last = self.text.char_indices().next_back().map_or(0, |(offset, _)| offset);
        Refusal::damaged(last, "it is cut short")
    }
}
