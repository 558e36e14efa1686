//! The two file formats, and the version that they share.

pub(crate) mod c11r;
pub(crate) mod excerpt;
pub(crate) mod expr;
pub(crate) mod json;
pub(crate) mod reading;

use std::path::Path;

use stagecue_story::wording::quoted;
use stagecue_story::{Fault, Span};

/// The newest `format` of either kind of file that this version reads.
pub(crate) const FORMAT: i64 = 2;

/// Ids to write into a file, each by the offset at which its node or option starts.
pub(crate) type NewIds = foldhash::HashMap<u32, String>;

fn is_readable(format: f64) -> bool {
    (1..=FORMAT).any(|known| known as f64 == format)
}

/// A file format for graphs.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Format {
    /// A list of nodes with expressions, for people to write.
    Json,
    /// XML that spells out every block and link, for visual editors.
    C11r,
}

impl Format {
    /// The format that a file's extension stands for: `.json` or `.jsonc`, or `.c11r`.
    pub fn from_path(path: impl AsRef<Path>) -> Option<Self> {
        match path.as_ref().extension()?.to_str()?.to_ascii_lowercase().as_str() {
            "json" | "jsonc" => Some(Self::Json),
            "c11r" => Some(Self::C11r),
            _ => None,
        }
    }

    pub(crate) fn of(path: &str, text: &str) -> Self {
        let by_content =
            || if text.trim_start().starts_with('<') { Self::C11r } else { Self::Json };
        Self::from_path(path).unwrap_or_else(by_content)
    }
}

pub(crate) fn unsupported_format(span: Span, written: &str) -> Fault {
    Fault::error(span, format!("format {} is not one that this version reads", quoted(written)))
        .help(format!("it reads formats 1 to {FORMAT}"))
}
