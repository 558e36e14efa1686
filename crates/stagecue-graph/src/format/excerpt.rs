//! Strings that know where in their file they stand.

use std::ops::Range;

use stagecue_story::Span;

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
