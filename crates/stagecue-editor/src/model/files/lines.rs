//! The lines of a text and their indents, whichever line ends it has.

use std::ops::Range;

/// The line end that a text uses.
pub(crate) fn newline(text: &str) -> &'static str {
    match text.find(['\r', '\n']).map(|at| &text.as_bytes()[at..]) {
        Some([b'\r', b'\n', ..]) => "\r\n",
        Some([b'\r', ..]) => "\r",
        _ => "\n",
    }
}

/// Where the line of `offset` starts.
fn line_start(text: &str, offset: usize) -> usize {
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
pub(crate) fn with_its_space(text: &str, range: Range<usize>) -> Range<usize> {
    let rest = text[range.end..].trim_start_matches([' ', '\t']);
    let line_end = ["\r\n", "\n", "\r"].into_iter().find(|it| rest.starts_with(it));
    let after_spaces = text.len() - rest.len();
    match (indent_before(text, range.start), line_end) {
        (Some(indent), Some(end)) => range.start - indent.len()..after_spaces + end.len(),
        (Some(_), None) => range.start..after_spaces,
        (None, _) => text[..range.start].trim_end_matches([' ', '\t']).len()..range.end,
    }
}

/// New text, whose lines end in `\n` and start at the margin, as it stands at `indent` in `text`.
pub(crate) fn indented(text: &str, new: &str, indent: &str) -> String {
    new.replace('\n', &format!("{}{indent}", newline(text)))
}

/// Some bytes of a text, as [`indented`] takes them.
pub(crate) fn lifted(text: &str, range: &Range<usize>) -> String {
    let margin = format!("\n{}", indent_of_line(text, range.start));
    text[range.clone()].replace(newline(text), "\n").replace(&margin, "\n")
}

/// Where the first thing on the line of `offset` starts.
pub(crate) fn first_word(text: &str, offset: usize) -> usize {
    let line = &text[line_start(text, text.floor_char_boundary(offset))..];
    text.len() - line.trim_start_matches([' ', '\t']).len()
}
