//! A few lines of a node or of a story, by which it is known once it is both renamed and edited.

use super::sketch::{Key, Kind, MARK_LENGTH, Mark, Rarity};
use crate::program::Pc;
use crate::story::Compiled;

pub(super) const OF_A_NODE: usize = 3;
pub(super) const OF_A_STORY: usize = 8;

/// Takes the lowest of `unique`, which lie all over the text, and so outlast an edit to one part.
pub(super) fn take(unique: impl Iterator<Item = Key>, size: usize) -> String {
    let is_said = |key: &Key| matches!(key.0, Kind::Line | Kind::Option | Kind::Variant);
    let mut keys = Vec::from_iter(unique.filter(is_said));
    keys.sort_unstable_by_key(|(kind, hash)| (*hash, *kind as u8));
    let mut sample = String::new();
    for key in keys.into_iter().take(size) {
        Mark { key, depth: 0, rarity: Rarity::OnlyInStory }.write(&mut sample);
    }
    sample
}

/// Whether most of the lines of `sample` are in `other`.
pub(super) fn is_mostly_in(sample: &str, other: &str) -> bool {
    let lines = sample.as_bytes().chunks(MARK_LENGTH);
    let is_shared = |line: &&[u8]| other.as_bytes().chunks(MARK_LENGTH).any(|it| it == *line);
    2 * lines.clone().filter(is_shared).count() > lines.len()
}

/// Where each line of a sample now is.
pub(super) fn find(story: &Compiled, sample: &str) -> Vec<Option<Pc>> {
    let find = |digits| story.sole_owner(Mark::read(digits)?.key);
    sample.as_bytes().chunks(MARK_LENGTH).map(find).collect()
}
