//! A text with its values put in.

use std::fmt::Write;

use crate::program::{Origin, Program, Text, Value, limits};

/// Source in which a backslash makes the next character plain, whatever that is.
#[derive(Default)]
pub(crate) struct Filled(String);

/// What a text is split by, or what may end a tag's value.
fn has_meaning(c: char) -> bool {
    c.is_whitespace() || matches!(c, '\\' | '[' | ']' | ':' | '"' | '/' | '=' | '%')
}

/// An empty value from the game is still a word of a command. This stands for it, and no file can
/// hold it.
const NOTHING: &str = "\0";

impl Filled {
    pub(crate) fn of(program: &Program, text: Text, values: &[Value]) -> Self {
        let mut filled = Self::default();
        program.for_pieces(text, values, |written, value| {
            filled.0.push_str(written);
            value.into_iter().for_each(|value| filled.push_value(value));
        });
        filled
    }

    pub(crate) fn push_value(&mut self, value: &Value) {
        match value {
            Value::String(text, Origin::Script) => self.push_markup(text),
            Value::String(text, Origin::Game) if text.is_empty() => self.0.push_str(NOTHING),
            Value::String(text, Origin::Game) => {
                for c in text.chars() {
                    self.0.extend((has_meaning(c) || c == '\0').then_some('\\'));
                    self.0.push(c);
                }
            }
            other => _ = write!(self.0, "{other}"),
        }
    }

    /// Text that has been through Yarn's own escapes already, and keeps only those of markup.
    pub(crate) fn push_markup(&mut self, text: &str) {
        let mut chars = text.chars().peekable();
        while let Some(c) = chars.next() {
            self.0.push(c);
            if c == '\\' {
                self.0.push(chars.next_if(|c| matches!(c, '[' | ']' | ':' | '"')).unwrap_or(c));
            }
        }
    }

    pub(super) fn source(&self) -> &str {
        &self.0
    }

    /// Whether it has a tag that picks its words by a value.
    pub(super) fn chooses(&self) -> bool {
        ["[select", "[plural", "[ordinal"].iter().any(|tag| self.0.contains(tag))
    }

    /// Longer than any line with its values can be, even with every character escaped.
    pub(crate) fn is_too_long(&self) -> bool {
        self.0.len() > 8 * limits::STRING_BYTES
    }

    pub(crate) fn markup_problem(&self) -> Option<super::markup::Problem> {
        super::markup::parse(&self.0, None).err()
    }

    /// As a command is split: at spaces, except between quotes.
    pub(crate) fn words(&self) -> Vec<String> {
        let (mut words, mut word, mut is_quoted) = (Vec::new(), None::<String>, false);
        let mut chars = self.0.chars().peekable();
        while let Some(c) = chars.next() {
            if c.is_whitespace() && !is_quoted {
                words.extend(word.take());
                continue;
            }
            let word = word.get_or_insert_default();
            match c {
                '"' => is_quoted = !is_quoted,
                '\\' => word.push(chars.next_if(|c| has_meaning(*c) || *c == '\0').unwrap_or(c)),
                '\0' => {}
                _ => word.push(c),
            }
        }
        words.extend(word);
        words
    }
}

/// A character of a [`Filled`] text.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Glyph {
    /// It may have a meaning.
    Bare(char),
    Escaped(char),
}

impl Glyph {
    pub(super) fn char(self) -> char {
        let (Self::Bare(c) | Self::Escaped(c)) = self;
        c
    }
}

pub(super) fn glyphs(source: &str) -> Vec<Glyph> {
    let mut chars = source.chars();
    let mut glyphs = Vec::with_capacity(source.len());
    while let Some(c) = chars.next() {
        match c {
            '\\' => glyphs.push(Glyph::Escaped(chars.next().unwrap_or(c))),
            '\0' => {}
            _ => glyphs.push(Glyph::Bare(c)),
        }
    }
    glyphs
}
