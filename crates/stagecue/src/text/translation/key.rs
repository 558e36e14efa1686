//! What a text is called in a Fluent file. Translators' files depend on these names for good.

use std::fmt;

use crate::codec::digest;

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Key {
    pub(super) message: String,
    pub(super) attribute: Option<String>,
}

impl Key {
    /// Of a line or a question: its id, or else its wording.
    pub(super) fn text(id: Option<&str>, wording: &str) -> Self {
        let by_wording = || format!("text-{:012x}", digest(wording));
        Self { message: id.map_or_else(by_wording, identifier), attribute: None }
    }

    pub(super) fn option(choice_id: Option<&str>, key: &str, wording: &str) -> Self {
        Self { attribute: choice_id.map(|_| identifier(key)), ..Self::text(choice_id, wording) }
    }

    pub(super) fn is_by_wording(&self) -> bool {
        self.message.strip_prefix("text-").is_some_and(|digest| {
            digest.len() >= 12 && digest.chars().all(|c| c.is_ascii_hexdigit())
        })
    }

    /// Terms are the translator's own, and a Rust scene may have speakers that no list has.
    pub(super) fn may_be_left_over(&self) -> bool {
        !self.message.starts_with('-') && !self.message.starts_with("speaker-")
    }

    pub(super) fn speaker(name: &str) -> Self {
        Self { message: identifier(&format!("speaker-{name}")), attribute: None }
    }

    /// Of a string that reaches a text through a variable.
    pub(super) fn word(variable: &str, word: &str) -> Self {
        Self {
            message: format!("word-{}-{:012x}", identifier(variable), digest(word)),
            attribute: None,
        }
    }
}

impl fmt::Display for Key {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.message)?;
        self.attribute.iter().try_for_each(|attribute| write!(f, ".{attribute}"))
    }
}

/// Fluent allows only an ASCII letter, and then more of them, digits, `_` and `-`.
pub(super) fn identifier(name: &str) -> String {
    let mut identifier = String::new();
    for c in name.chars() {
        match c {
            'a'..='z' | 'A'..='Z' | '0'..='9' | '_' => identifier.push(c),
            '-' | '.' | '/' | '#' | ' ' => identifier.push('-'),
            _ => identifier += &format!("u{:04x}", u32::from(c)),
        }
    }
    if identifier.starts_with(|c: char| c.is_ascii_alphabetic()) {
        identifier
    } else {
        format!("id{identifier}")
    }
}
