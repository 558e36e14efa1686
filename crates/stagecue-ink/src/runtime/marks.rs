//! Letting glue follow text in any script.
//!
//! bladeink takes the last character before glue to be one byte long, and panics on `é <>`. So all
//! that it is given has a one-byte mark after each longer character, and all that it gives back has
//! them taken out. As every string and name is treated alike, they join and compare as before.

/// DEL, which JSON holds without an escape.
const MARK: char = '\u{7f}';

fn needs_mark(character: char) -> bool {
    !character.is_ascii() && !character.is_whitespace()
}

pub(super) fn mark(text: String) -> String {
    if text.is_ascii() {
        return text;
    }
    text.chars().flat_map(|it| [Some(it), needs_mark(it).then_some(MARK)]).flatten().collect()
}

pub(super) fn unmark(mut text: String) -> String {
    if !text.is_ascii() {
        let mut last = ' ';
        text.retain(|next| !(needs_mark(std::mem::replace(&mut last, next)) && next == MARK));
    }
    text
}

#[cfg(test)]
mod tests {
    use super::{mark, unmark};

    proptest::proptest! {
        #[test]
        fn marks_come_out_as_they_went_in(text in "[aé語🦀\u{7f}\u{3000} ]{0,8}") {
            let marked = mark(text.clone());
            assert!(marked.trim_end().chars().last().is_none_or(|last| last.is_ascii()));
            assert_eq!(unmark(marked), text);
        }
    }
}
