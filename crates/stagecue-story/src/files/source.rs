//! The text of a file, and places in it.

use std::fmt;
use std::ops::Range;
use std::sync::{Arc, OnceLock};

use crate::report::Report;
use crate::report::code::Code;
use crate::report::faults::Fault;

/// How many bytes lie between two known positions, as a file may be one long line.
const MILESTONE: usize = 256;

/// A range of bytes in a file's decoded text.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Span {
    /// The first byte.
    pub start: u32,
    /// The byte after the last.
    pub end: u32,
}

impl Span {
    /// The span as a range, to index the text with.
    #[inline]
    pub fn range(self) -> Range<usize> {
        self.start as usize..self.end as usize
    }

    /// From the start of this to the end of `last`.
    #[inline]
    #[must_use]
    pub fn to(self, last: Self) -> Self {
        Self { start: self.start, end: last.end }
    }
}

impl From<Range<usize>> for Span {
    #[inline]
    fn from(range: Range<usize>) -> Self {
        // The size limit keeps every offset far below `u32::MAX`.
        Self { start: range.start as u32, end: range.end as u32 }
    }
}

/// A span together with its file. It displays as `file:line:column`.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Location {
    /// The file's path from the story's root.
    pub path: Arc<str>,
    /// The file's name as messages show it.
    pub file: Arc<str>,
    /// The bytes of its text.
    pub span: Span,
    /// The line on which the span starts, counting from 1.
    pub line: usize,
    /// The column at which it starts, counting characters from 1.
    pub column: usize,
}

impl Location {
    /// Its path from the root and its line, which read the same wherever the story is kept.
    pub fn brief(&self) -> String {
        format!("{}:{}", self.path, self.line)
    }
}

impl fmt::Display for Location {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}:{}", self.file, self.line, self.column)
    }
}

/// The text of one file. Its line ends are as they were saved.
#[derive(Clone, Debug)]
pub struct Source {
    path: Arc<str>,
    name: Arc<str>,
    text: String,
    milestones: OnceLock<Vec<Cursor>>,
}

impl Source {
    /// Text that is at hand already, as the file `name`.
    pub fn new(name: &str, text: impl Into<String>) -> Self {
        let name = Arc::<str>::from(name);
        Self { path: name.clone(), name, text: text.into(), milestones: OnceLock::new() }
    }

    /// The text of the file `name`: UTF-8, or UTF-16 if its byte-order mark says so.
    ///
    /// # Errors
    ///
    /// Shows the first place at which the bytes are not text.
    pub fn decode(name: &str, bytes: &[u8]) -> Result<Self, Report> {
        let (text, encoding, is_garbled) = encoding_rs::UTF_8.decode(bytes);
        let source = Self::new(name, text);
        let garbled = is_garbled.then(|| source.text.find(char::REPLACEMENT_CHARACTER)).flatten();
        let Some(at) = source.text.find('\0').into_iter().chain(garbled).min() else {
            return Ok(source);
        };
        let message = format!("this is not {} text; save the file as UTF-8", encoding.name());
        Err(Report::of(&source, Fault::error((at..at).into(), message).code(Code::FILE)))
    }

    pub(super) fn at(self, path: &str) -> Self {
        Self { path: path.into(), ..self }
    }

    /// The same file with other text.
    #[must_use]
    pub fn map_text(self, change: impl FnOnce(String) -> String) -> Self {
        Self { text: change(self.text), milestones: OnceLock::new(), ..self }
    }

    /// The file's path from the story's root.
    pub fn path(&self) -> &str {
        &self.path
    }

    /// The file's name as messages show it.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The text, without a byte-order mark.
    #[inline]
    pub fn text(&self) -> &str {
        &self.text
    }

    /// The text alone.
    pub fn into_text(self) -> String {
        self.text
    }

    /// The line and column of a span. After the first call, it takes constant time.
    pub fn locate(&self, span: Span) -> Location {
        let milestones = self.milestones.get_or_init(|| {
            let mut cursor = Cursor { offset: 0, line: 1, column: 1 };
            let advance = |offset| {
                cursor = cursor.advance(&self.text, offset);
                cursor
            };
            (0..=self.text.len()).step_by(MILESTONE).map(advance).collect()
        });
        let offset = span.range().start.min(self.text.len());
        let Cursor { line, column, .. } =
            milestones[offset / MILESTONE].advance(&self.text, offset);
        Location { path: self.path.clone(), file: self.name.clone(), span, line, column }
    }
}

/// A position that counts lines and columns as it moves through a text.
#[derive(Clone, Copy, Debug)]
struct Cursor {
    offset: usize,
    line: usize,
    column: usize,
}

impl Cursor {
    fn advance(mut self, text: &str, to: usize) -> Self {
        let bytes = text.as_bytes();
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
