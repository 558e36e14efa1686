//! A change that a tool makes to a story's file.

use crate::files::source::Span;

/// Text to put in the place of a span of a file. The span is empty for an insertion.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Edit {
    /// The file's path from the story's root.
    pub path: String,
    /// The bytes of its decoded text.
    pub span: Span,
    /// What is to stand there.
    pub text: String,
}

impl Edit {
    /// Puts `text` in the place of `span` in the file at `path`.
    pub fn new(path: &str, span: Span, text: String) -> Self {
        Self { path: path.to_owned(), span, text }
    }
}
