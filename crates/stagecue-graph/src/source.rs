//! The text of a graph file, and places in it.

use std::ops::Range;

use crate::limits;

/// A range of bytes in a file's decoded text.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Span {
    pub start: u32,
    pub end: u32,
}

impl Span {
    pub(crate) fn range(self) -> Range<usize> {
        self.start as usize..self.end as usize
    }

    pub(crate) fn to(self, last: Self) -> Self {
        Self { start: self.start, end: last.end }
    }
}

impl From<Range<usize>> for Span {
    fn from(range: Range<usize>) -> Self {
        // The size limit keeps every offset far below `u32::MAX`.
        Self { start: range.start as u32, end: range.end as u32 }
    }
}

/// A string taken from a file, which can place its own parts in that file.
#[derive(Clone, Copy)]
pub(crate) struct Excerpt<'a> {
    pub text: &'a str,
    /// Where the string stands, without its quotes.
    pub span: Span,
}

impl Excerpt<'_> {
    /// Escapes make the file's spelling longer than the text. The whole string then stands in for
    /// the part.
    pub(crate) fn place(self, part: Range<usize>) -> Span {
        let Range { start, end } = self.span.range();
        if end - start == self.text.len() {
            (start + part.start..start + part.end).into()
        } else {
            self.span
        }
    }
}

#[derive(Debug)]
pub(crate) struct Source {
    /// The file's name as messages show it.
    pub name: String,
    pub text: String,
}

/// A position that counts lines and columns (in characters, from 1) as it moves through a text.
#[derive(Clone, Copy)]
pub(crate) struct Cursor {
    pub offset: usize,
    pub line: usize,
    pub column: usize,
}

impl Cursor {
    pub(crate) const START: Self = Self { offset: 0, line: 1, column: 1 };

    pub(crate) fn advance(mut self, text: &str, to: usize) -> Self {
        let bytes = text.as_bytes();
        let to = to.min(bytes.len());
        for at in self.offset..to {
            match bytes[at] {
                b'\r' if bytes.get(at + 1) == Some(&b'\n') => {}
                b'\r' | b'\n' => (self.line, self.column) = (self.line + 1, 1),
                _ => self.column += usize::from(text.is_char_boundary(at)),
            }
        }
        Self { offset: to, ..self }
    }
}

impl Source {
    /// `file:line:column`.
    pub(crate) fn place(&self, span: Span) -> String {
        let Cursor { line, column, .. } = Cursor::START.advance(&self.text, span.range().start);
        format!("{}:{line}:{column}", self.name)
    }
}

/// Why bytes are not text, with the text up to the fault.
pub(crate) struct Undecodable {
    pub before: String,
    pub message: String,
}

/// Decodes UTF-8 or UTF-16, with or without a byte-order mark.
pub(crate) fn decode(mut bytes: Vec<u8>) -> Result<String, Undecodable> {
    let refuse = |message: String| Err(Undecodable { before: String::new(), message });
    if bytes.len() > limits::FILE_BYTES {
        return refuse(format!("the file is over the limit of {} MiB", limits::FILE_BYTES >> 20));
    }
    match bytes[..] {
        [0xFF, 0xFE, 0, 0, ..] | [0, 0, 0xFE, 0xFF, ..] => {
            return refuse("the file is UTF-32; save it as UTF-8".to_owned());
        }
        [0xFF, 0xFE, ..] => return utf16(&bytes[2..], u16::from_le_bytes),
        [0xFE, 0xFF, ..] => return utf16(&bytes[2..], u16::from_be_bytes),
        // Both formats open with an ASCII character, so a zero beside it gives UTF-16 away.
        [1..=0x7F, 0, ..] => return utf16(&bytes, u16::from_le_bytes),
        [0, 1..=0x7F, ..] => return utf16(&bytes, u16::from_be_bytes),
        _ => {}
    }
    let marks = bytes.chunks(3).take_while(|chunk| *chunk == "\u{FEFF}".as_bytes()).count();
    bytes.drain(..3 * marks);
    String::from_utf8(bytes).map_err(|error| {
        let (good, bad) = error.as_bytes().split_at(error.utf8_error().valid_up_to());
        Undecodable {
            before: String::from_utf8_lossy(good).into_owned(),
            message: format!("byte 0x{:02X} here is not UTF-8; save the file as UTF-8", bad[0]),
        }
    })
}

fn utf16(bytes: &[u8], unit: fn([u8; 2]) -> u16) -> Result<String, Undecodable> {
    let (pairs, odd_byte) = bytes.as_chunks();
    let mut whole = odd_byte.is_empty();
    let text = char::decode_utf16(pairs.iter().copied().map(unit))
        .map_while(|decoded| decoded.inspect_err(|_| whole = false).ok())
        .collect();
    if whole {
        return Ok(text);
    }
    Err(Undecodable { before: text, message: "the file's UTF-16 breaks off here".to_owned() })
}
