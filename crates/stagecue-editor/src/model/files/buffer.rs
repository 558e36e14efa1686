//! One open file: its text now, and what the disk had.

use std::sync::Arc;

use stagecue_story::{Report, Source};

use super::patch::Patch;

/// How many patches a file has had since it was opened.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Revision(usize);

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
pub(crate) struct Buffer {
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
    pub(crate) fn text(&self) -> &Arc<str> {
        &self.text
    }

    /// Whether it holds anything that the disk does not.
    pub(crate) fn is_unsaved(&self) -> bool {
        self.stored.as_ref().map_or(!self.text.is_empty(), |stored| stored.text != self.text)
    }

    /// It grows with every change, an undo too.
    pub(crate) fn revision(&self) -> Revision {
        Revision(self.trail.len())
    }

    /// Where a byte of an earlier revision is now, unless it is gone.
    pub(crate) fn follow(&self, offset: usize, since: Revision) -> Option<usize> {
        self.trail.get(since.0..)?.iter().try_fold(offset, |at, patch| patch.follow(at))
    }

    /// Where the latest change ends.
    pub(crate) fn latest_change(&self) -> Option<usize> {
        self.trail.last()?.end()
    }

    pub(super) fn apply<'a>(&mut self, patches: impl IntoIterator<Item = &'a Arc<Patch>>) {
        let mut text = None;
        for patch in patches {
            match &mut text {
                Some(text) => patch.apply_in(text),
                None => text = Some(patch.apply(&self.text)),
            }
            self.trail.push(patch.clone());
        }
        text.into_iter().for_each(|text| self.text = text.into());
    }

    pub(super) fn to_store(&self) -> Stored {
        let encoding = self.stored.as_ref().map(|it| it.encoding).unwrap_or_default();
        Stored { text: self.text.clone(), encoding }
    }
}
