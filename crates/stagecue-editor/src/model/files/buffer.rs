//! One open file: its text now, and what the disk had.

use std::sync::Arc;

use stagecue_story::{Report, Source};

use super::patch::Patch;

/// How many patches a file has had since it was opened.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Revision(usize);

/// How a text was turned into bytes. It is saved the same way.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
enum Encoding {
    #[default]
    Utf8,
    MarkedUtf8,
    Utf16Little,
    Utf16Big,
}

/// A file as the disk has it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Stored {
    pub text: Arc<str>,
    encoding: Encoding,
}

impl Stored {
    pub(super) fn decode(path: &str, bytes: &[u8]) -> Result<Self, Report> {
        let encoding = match bytes {
            [0xEF, 0xBB, 0xBF, ..] => Encoding::MarkedUtf8,
            [0xFF, 0xFE, ..] => Encoding::Utf16Little,
            [0xFE, 0xFF, ..] => Encoding::Utf16Big,
            _ => Encoding::Utf8,
        };
        Ok(Self { text: Source::decode(path, bytes)?.into_text().into(), encoding })
    }

    pub(super) fn bytes(&self) -> Vec<u8> {
        let units = || [0xFEFF].into_iter().chain(self.text.encode_utf16());
        match self.encoding {
            Encoding::Utf8 => self.text.as_bytes().to_vec(),
            Encoding::MarkedUtf8 => format!("\u{FEFF}{}", self.text).into_bytes(),
            Encoding::Utf16Little => units().flat_map(u16::to_le_bytes).collect(),
            Encoding::Utf16Big => units().flat_map(u16::to_be_bytes).collect(),
        }
    }
}

/// An open file.
#[derive(Debug)]
pub struct Buffer {
    text: Arc<str>,
    /// What the writer's edits start from. Nothing, if the disk has no such file.
    pub(super) stored: Option<Stored>,
    /// What the disk has instead, while the writer has not said which to keep.
    pub(super) rival: Option<Stored>,
    trail: Vec<Arc<Patch>>,
}

impl Buffer {
    pub(super) fn new(stored: Option<Stored>) -> Self {
        let text = stored.as_ref().map(|it| it.text.clone()).unwrap_or_default();
        Self { text, stored, rival: None, trail: Vec::new() }
    }

    /// Its text, without a byte-order mark and with its own line ends.
    pub fn text(&self) -> &Arc<str> {
        &self.text
    }

    /// Whether it holds anything that the disk does not.
    pub fn is_unsaved(&self) -> bool {
        self.stored.as_ref().map_or(!self.text.is_empty(), |stored| stored.text != self.text)
    }

    /// It grows with every change, an undo too.
    pub fn revision(&self) -> Revision {
        Revision(self.trail.len())
    }

    /// Where a byte of an earlier revision is now, unless it is gone.
    pub fn follow(&self, offset: usize, since: Revision) -> Option<usize> {
        self.trail.get(since.0..)?.iter().try_fold(offset, |at, patch| patch.follow(at))
    }

    /// Where the latest change ends.
    pub(crate) fn latest_change(&self) -> Option<usize> {
        self.trail.last()?.end()
    }

    pub(super) fn apply(&mut self, patch: Arc<Patch>) {
        self.text = patch.apply(&self.text).into();
        self.trail.push(patch);
    }

    pub(super) fn to_store(&self) -> Stored {
        let encoding = self.stored.as_ref().map(|it| it.encoding).unwrap_or_default();
        Stored { text: self.text.clone(), encoding }
    }
}

/// The line end that a text uses.
pub(crate) fn newline(text: &str) -> &'static str {
    match text.find(['\r', '\n']).map(|at| &text.as_bytes()[at..]) {
        Some([b'\r', b'\n', ..]) => "\r\n",
        Some([b'\r', ..]) => "\r",
        _ => "\n",
    }
}

/// Where the line of `offset` starts.
pub(crate) fn line_start(text: &str, offset: usize) -> usize {
    text[..offset].rfind(['\n', '\r']).map_or(0, |at| at + 1)
}

/// Where the line of `offset` ends, before its line end.
pub(crate) fn line_end(text: &str, offset: usize) -> usize {
    text[offset..].find(['\n', '\r']).map_or(text.len(), |length| offset + length)
}

/// The white space before `offset`, if nothing else stands before it on its line.
pub(crate) fn indent_before(text: &str, offset: usize) -> Option<&str> {
    let before = text[..offset].trim_end_matches([' ', '\t']);
    (before.is_empty() || before.ends_with(['\n', '\r'])).then(|| &text[before.len()..offset])
}

/// The white space with which the line of `offset` starts.
pub(crate) fn indent_of_line(text: &str, offset: usize) -> &str {
    let line = &text[line_start(text, offset)..offset];
    &line[..line.len() - line.trim_start_matches([' ', '\t']).len()]
}

/// The bytes to take out with `range`: its whole lines if it has them to itself, or else the spaces
/// that part it from its neighbour.
pub(crate) fn with_its_space(text: &str, range: std::ops::Range<usize>) -> std::ops::Range<usize> {
    let rest = text[range.end..].trim_start_matches([' ', '\t']);
    let line_end = ["\r\n", "\n", "\r"].into_iter().find(|it| rest.starts_with(it));
    let after_spaces = text.len() - rest.len();
    match (indent_before(text, range.start), line_end) {
        (Some(indent), Some(end)) => range.start - indent.len()..after_spaces + end.len(),
        (Some(_), None) => range.start..after_spaces,
        (None, _) => text[..range.start].trim_end_matches([' ', '\t']).len()..range.end,
    }
}
