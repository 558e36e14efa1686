//! Finding words in all of a project's files.

use std::ops::Range;

use stagecue_story::wording::shorten;

use crate::model::files::kind::FileKind;
use crate::model::files::snapshot::{Snapshot, Spot};

/// The most hits that are listed.
pub(crate) const LISTED: usize = 500;
/// The characters that are shown before a hit, and after it.
const CONTEXT: (usize, usize) = (14, 80);

/// One place at which the words were found.
#[derive(Clone, Debug)]
pub(crate) struct Hit {
    /// Where.
    pub spot: Spot,
    /// Its line, counting from 1.
    pub line: usize,
    /// The text around it.
    pub excerpt: String,
    /// The words, in that.
    pub marked: Range<usize>,
}

/// It ignores letter case. Ink's exports are left out where their source is at hand.
pub(crate) fn search(snapshot: &Snapshot, query: &str) -> Vec<Hit> {
    let (files, mut hits) = (snapshot.files(), Vec::new());
    let wanted = Vec::from_iter(query.chars().flat_map(char::to_lowercase));
    let has_source =
        |path: &str| snapshot.paths.iter().any(|it| Some(&**it) == path.strip_suffix(".json"));
    for path in snapshot.paths.iter().filter(|_| !wanted.is_empty()) {
        let is_left_out = FileKind::of(path) == Some(FileKind::InkExport) && has_source(path);
        let Some(source) = files.read(path).ok().filter(|_| !is_left_out) else { continue };
        let text = source.text();
        let found = text
            .char_indices()
            .filter_map(|(at, _)| Some(at..at + match_length(&text[at..], &wanted)?));
        for range in found.take(LISTED - hits.len()) {
            let is_in_line = |c: &char| !matches!(c, '\n' | '\r');
            let before = text[..range.start].chars().rev().take(CONTEXT.0).take_while(is_in_line);
            let before = text[range.start - before.map(char::len_utf8).sum::<usize>()..range.start]
                .trim_start();
            let after = String::from_iter(
                text[range.end..].chars().take(CONTEXT.1 + 1).take_while(is_in_line),
            );
            hits.push(Hit {
                spot: snapshot.spot(path, range.start),
                line: source.locate(range.clone().into()).line,
                excerpt: format!("{before}{}{}", &text[range.clone()], shorten(&after, CONTEXT.1)),
                marked: before.len()..before.len() + range.len(),
            });
        }
    }
    hits
}

/// How many bytes at the start of `text` are `wanted` in lower case.
fn match_length(text: &str, mut wanted: &[char]) -> Option<usize> {
    for (at, c) in text.char_indices() {
        for lower in c.to_lowercase() {
            wanted = wanted.strip_prefix(&[lower])?;
        }
        if wanted.is_empty() {
            return Some(at + c.len_utf8());
        }
    }
    None
}
