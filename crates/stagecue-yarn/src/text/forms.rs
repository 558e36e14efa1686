//! A `select`, `plural` or `ordinal` with all of its forms, as a text for translators has it.

use super::filled::Glyph;
use super::markup::{Tag, plain};

/// These stand around the name of a value. No text has them, and they come through markup as they are.
pub(super) const OPEN: &str = "\u{fdd0}";
pub(super) const CLOSE: &str = "\u{fdd1}";

/// Like `{figs|one=a fig|other=% figs}`. Nothing if `value` is more than one value's name, or if a
/// form has a value of its own or a key that Fluent cannot hold.
pub(super) fn spelled(tag: &Tag, value: &str) -> Option<String> {
    let name = value.strip_prefix(OPEN)?.strip_suffix(CLOSE).filter(|it| !it.contains(OPEN))?;
    let is_form =
        |key: &str| !["value", "trimwhitespace"].iter().any(|it| key.eq_ignore_ascii_case(it));
    let mut forms = Vec::from_iter(tag.properties.iter().filter(|(key, _)| is_form(key)));
    forms.sort_by_key(|(key, _)| key == "other");
    let mut spelled = [OPEN, name, if tag.name == "ordinal" { "|ordinal" } else { "" }].concat();
    for (key, glyphs) in Some(forms).filter(|it| !it.is_empty())? {
        let text = plain(glyphs);
        if text.contains(['|', '{', '}'])
            || text.contains(OPEN)
            || glyphs.contains(&Glyph::Escaped('%'))
        {
            return None;
        }
        spelled.extend(["|", &fluent_key(key)?, "=", &text]);
    }
    Some(spelled + CLOSE)
}

fn fluent_key(key: &str) -> Option<String> {
    let is_name = key.starts_with(|c: char| c.is_ascii_alphabetic())
        && key.chars().all(|c| c.is_ascii_alphanumeric() || "_-".contains(c));
    match key {
        "True" | "False" => Some(key.to_ascii_lowercase()),
        _ => (is_name || key.bytes().all(|it| it.is_ascii_digit())).then(|| key.to_owned()),
    }
}
