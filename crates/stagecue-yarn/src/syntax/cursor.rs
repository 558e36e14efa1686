//! A position in one line of the source.

use super::Fault;
use crate::program::{Source, Span};

#[derive(Clone, Copy)]
pub(super) struct Cursor<'a> {
    /// The source, up to the end of the line.
    text: &'a str,
    at: usize,
}

/// The lines of a file, whichever way they end.
pub(super) fn lines(source: &Source, file: Span) -> impl Iterator<Item = Cursor<'_>> {
    let (text, mut at) = (&source.text()[..file.end()], file.start());
    std::iter::from_fn(move || {
        let rest = text.as_bytes().get(at..).filter(|rest| !rest.is_empty())?;
        let length = memchr::memchr2(b'\n', b'\r', rest).unwrap_or(rest.len());
        let line = Cursor { text: &text[..at + length], at };
        at += length + if rest[length..].starts_with(b"\r\n") { 2 } else { 1 };
        Some(line)
    })
}

/// Letters of any script, and emoji, but not the punctuation that word processors put in.
fn is_in_name(c: char) -> bool {
    match c {
        '\u{200c}' | '\u{200d}' => true,
        '\u{80}'..='\u{bf}' | '×' | '÷' | '\u{2000}'..='\u{206f}' | '\u{2212}' => {
            c.is_alphabetic()
        }
        '\u{3000}'..='\u{303f}' | '\u{fe00}'..='\u{ffff}' => c.is_alphanumeric() || c == '\u{fe0f}',
        _ => c.is_ascii_alphanumeric() || c == '_' || !(c.is_ascii() || c.is_whitespace()),
    }
}

impl<'a> Cursor<'a> {
    pub(super) fn at(&self) -> usize {
        self.at
    }

    pub(super) fn rest(&self) -> &'a str {
        &self.text[self.at..]
    }

    pub(super) fn advance(&mut self, bytes: usize) {
        self.at += bytes;
    }

    pub(super) fn peek(&self) -> Option<char> {
        self.rest().chars().next()
    }

    pub(super) fn sees(&self, text: &str) -> bool {
        self.rest().starts_with(text)
    }

    /// Whether nothing but a comment is left.
    pub(super) fn is_done(&self) -> bool {
        self.rest().is_empty() || self.sees("//")
    }

    pub(super) fn skip_spaces(&mut self) {
        self.take_while(char::is_whitespace);
    }

    /// Skips the indentation, and gives its width.
    pub(super) fn indentation(&mut self) -> usize {
        // Files that were joined by hand keep their byte-order marks.
        self.take_while(|c| c == '\u{feff}');
        let spaces = self.take_while(char::is_whitespace);
        self.text[spaces.range()].chars().map(|c| if c == '\t' { 8 } else { 1 }).sum()
    }

    pub(super) fn take_while(&mut self, wanted: impl Fn(char) -> bool) -> Span {
        let (start, rest) = (self.at, self.rest());
        self.at += rest.find(|c| !wanted(c)).unwrap_or(rest.len());
        self.since(start)
    }

    /// Takes `text` if it comes next, after any spaces.
    pub(super) fn eat(&mut self, text: &str) -> bool {
        self.skip_spaces();
        let found = self.sees(text);
        self.at += if found { text.len() } else { 0 };
        found
    }

    /// Like [`eat`](Self::eat), for a whole word.
    pub(super) fn eat_word(&mut self, word: &str) -> bool {
        self.skip_spaces();
        let goes_on = |rest: &str| rest.starts_with(is_in_name);
        self.rest().strip_prefix(word).is_some_and(|rest| !goes_on(rest)) && self.eat(word)
    }

    /// Takes a name that starts right here.
    pub(super) fn name(&mut self) -> Option<Span> {
        self.peek().filter(|c| is_in_name(*c) && !c.is_ascii_digit())?;
        Some(self.take_while(is_in_name))
    }

    pub(super) fn since(&self, start: usize) -> Span {
        Span::new(start, self.at)
    }

    /// Like [`since`](Self::since), without the spaces at the end.
    pub(super) fn trimmed_since(&self, start: usize) -> Span {
        Span::new(start, start + self.text[start..self.at].trim_end().len())
    }

    /// The rest of the line, up to any comment.
    pub(super) fn take_rest(&mut self) -> Span {
        self.skip_spaces();
        let start = self.at;
        self.at += self.rest().find("//").unwrap_or(self.rest().len());
        self.trimmed_since(start)
    }

    /// The next word or character, to point at.
    pub(super) fn next_span(&self) -> Span {
        let mut ahead = *self;
        let word = ahead.take_while(is_in_name);
        let one = Span::new(self.at, self.at + self.peek().map_or(0, char::len_utf8));
        if word.is_empty() { one } else { word }
    }

    pub(super) fn expected(&self, what: &str) -> Fault {
        let span = self.next_span();
        let found = match &self.text[span.range()] {
            "" => "the line ends".to_owned(),
            ">" if self.sees(">>") => "found `>>`".to_owned(),
            found => format!("found {}", stagecue_story::wording::quoted(found)),
        };
        Fault::new(span, format!("expected {what}, but {found}"))
    }
}
