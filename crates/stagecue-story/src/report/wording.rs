//! Pieces of messages, so that every format words them alike.

/// The one of `known` that `name` is most likely a slip for.
pub fn nearest<'a>(name: &str, known: impl Iterator<Item = &'a str>) -> Option<&'a str> {
    let (name, length) = (name.to_lowercase(), name.chars().count());
    let slips = length.div_ceil(3);
    known
        .filter(|it| length <= 64 && it.len().abs_diff(name.len()) <= 4 * slips)
        .map(|it| (strsim::osa_distance(&name, &it.to_lowercase()), it))
        .filter(|&(distance, _)| distance <= slips)
        .min()
        .map(|(_, it)| it)
}

/// A name from a file as a message shows it: in backticks, short, and safe for a terminal.
pub fn quoted(name: &str) -> String {
    let mut shown = String::from('`');
    for (index, c) in name.chars().take(121).enumerate() {
        match c {
            _ if index == 120 => shown.push('…'),
            _ if c.is_control() => shown.extend(c.escape_default()),
            _ => shown.push(c),
        }
    }
    shown + "`"
}

/// Names as a message lists them.
pub fn listed<'a>(names: impl IntoIterator<Item = &'a str>) -> String {
    names.into_iter().map(quoted).collect::<Vec<_>>().join(", ")
}

/// A suggestion to put at the end of a one-line message, or nothing.
pub fn hint<'a>(name: &str, known: impl Iterator<Item = &'a str>) -> String {
    nearest(name, known).map(|it| format!("; did you mean {}?", quoted(it))).unwrap_or_default()
}

/// A number with its thousands marked, as the manual gives the limits.
pub fn grouped(number: impl ToString) -> String {
    let mut digits = number.to_string();
    for at in (1..digits.len()).rev().skip(2).step_by(3) {
        digits.insert(at, ',');
    }
    digits
}

/// Says that there are more of `what` than `limit`.
pub fn too_many(what: &str, limit: usize) -> String {
    format!("more {what} than the limit of {}", grouped(limit))
}

/// At most `chars` characters and an ellipsis, none of them one that XML or a terminal would refuse.
pub fn shorten(text: &str, chars: usize) -> String {
    let printable =
        |c: char| if c.is_control() || matches!(c, '\u{FFFE}' | '\u{FFFF}') { ' ' } else { c };
    let mut rest = text.chars().map(printable);
    let mut short: String = rest.by_ref().take(chars).collect();
    short.extend(rest.next().map(|_| '…'));
    short
}

/// The name of a character that looks like a plain space, or like nothing.
pub(super) fn unseen(c: char) -> Option<&'static str> {
    match c {
        '\u{a0}' | '\u{2007}' | '\u{202f}' => Some("a no-break space"),
        '\u{200b}' | '\u{2060}' | '\u{feff}' => Some("a zero-width space"),
        '\u{3000}' => Some("an ideographic space"),
        _ => None,
    }
}
