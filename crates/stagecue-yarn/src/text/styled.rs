//! Writing Yarn's markup as ours, with the speaker taken out.

use stagecue::markup::escape;
use stagecue::plural::Plurals;

use super::filled::{Filled, Glyph, glyphs};
use super::markup::{self, Piece, Problem, Tag, plain};
use crate::program::limits;

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Role {
    Line,
    /// It keeps its speaker in its text.
    Option,
}

pub(crate) struct Shown {
    pub speaker: Option<String>,
    pub text: String,
}

impl Shown {
    /// Of a text that has no markup and no escapes.
    pub(super) fn of_plain(text: &str, role: Role) -> Self {
        match memchr::memchr(b':', text.as_bytes()).filter(|at| *at > 0 && role == Role::Line) {
            Some(colon) => Self {
                speaker: Some(text[..colon].to_owned()),
                text: text[colon + 1..].trim_start().to_owned(),
            },
            None => Self { speaker: None, text: text.to_owned() },
        }
    }

    /// Like [`of_plain`](Self::of_plain), keeping the string if it has no speaker.
    pub(super) fn of_filled(text: String, role: Role) -> Self {
        if text.contains(':') { Self::of_plain(&text, role) } else { Self { speaker: None, text } }
    }

    /// For a text whose markup is broken, so that no word is lost.
    pub(super) fn as_written(filled: &Filled, role: Role) -> Self {
        let mut pieces: Vec<_> = glyphs(filled.source()).into_iter().map(Piece::Text).collect();
        let speaker = take_prefix(&mut pieces, role);
        let text: String = pieces.iter().filter_map(char_of).collect();
        Self { speaker, text: escape(&text).into_owned() }
    }
}

pub(crate) fn show(filled: &Filled, role: Role, plurals: &Plurals) -> Result<Shown, Problem> {
    if filled.is_too_long() {
        return Err(Problem::TooLong);
    }
    let mut pieces = markup::parse(filled.source(), Some(plurals))?;
    let speaker = take_character(&mut pieces, role).or_else(|| take_prefix(&mut pieces, role));
    Ok(Shown { speaker: speaker.filter(|name| !name.is_empty()), text: write(&pieces)? })
}

/// Nothing if it has a tag that picks its words, which would need a language.
pub(super) fn without_choosing(filled: &Filled, role: Role) -> Option<String> {
    let mut pieces = markup::parse(filled.source(), None).ok().filter(|_| !filled.chooses())?;
    take_character(&mut pieces, role).or_else(|| take_prefix(&mut pieces, role));
    // A tag around no text is left out, and a check must still see it.
    let is_hollow =
        |pair: &[Piece]| matches!(pair, [Piece::Open(tag), Piece::Close(_)] if tag.name == "pause");
    let hollow = if pieces.windows(2).any(is_hollow) { "[pause][/pause]" } else { "" };
    Some(write(&pieces).ok()? + hollow)
}

fn char_of(piece: &Piece) -> Option<char> {
    if let Piece::Text(glyph) = piece { Some(glyph.char()) } else { None }
}

/// Removes the text before `end` and the spaces after it. Tags stay, as they may reach further.
fn remove_text(pieces: &mut Vec<Piece>, end: usize) {
    let is_blank = |piece: &&Piece| char_of(piece).is_none_or(char::is_whitespace);
    let end = end + pieces[end..].iter().take_while(is_blank).count();
    let mut positions = 0..;
    pieces.retain(|piece| positions.next() >= Some(end) || char_of(piece).is_none());
}

fn take_character(pieces: &mut Vec<Piece>, role: Role) -> Option<String> {
    let (Piece::Open(tag) | Piece::Point(tag)) = pieces.first()? else { return None };
    let name =
        plain(tag.property("name").filter(|_| tag.name == "character" && role == Role::Line)?);
    let end = match pieces[0] {
        Piece::Point(_) => {
            pieces.remove(0);
            0
        }
        _ => pieces.iter().position(|piece| matches!(piece, Piece::Close(0)))?,
    };
    remove_text(pieces, end);
    Some(name)
}

fn take_prefix(pieces: &mut Vec<Piece>, role: Role) -> Option<String> {
    let colon = pieces.iter().position(|piece| matches!(piece, Piece::Text(Glyph::Bare(':'))));
    let colon = colon.filter(|_| role == Role::Line)?;
    let name: String = pieces[..colon].iter().filter_map(char_of).collect();
    let name = Some(name).filter(|name| !name.is_empty())?;
    remove_text(pieces, colon + 1);
    Some(name)
}

/// Our tags nest, so one that overlaps another is closed there and opened again. A tag is written
/// only once there is text for it, which drops those that held only the speaker.
fn write(pieces: &[Piece]) -> Result<String, Problem> {
    let mut open: Vec<(usize, &Tag)> = Vec::new();
    let (mut out, mut written, mut opened) = (String::new(), 0, 0);
    for piece in pieces {
        if matches!(piece, Piece::Text(_) | Piece::Point(_)) {
            open[written..].iter().for_each(|(_, tag)| write_tag(&mut out, tag, "]"));
            written = open.len();
        }
        match piece {
            Piece::Text(glyph) if glyph.char() == '[' => out.push_str("[["),
            Piece::Text(glyph) => out.push(glyph.char()),
            Piece::Point(tag) if tag.name == "pause" => write_pause(&mut out, tag),
            Piece::Point(tag) => write_tag(&mut out, tag, "/]"),
            Piece::Open(tag) => {
                open.push((opened, tag));
                opened += 1;
            }
            Piece::Close(number) => {
                let Some(at) = open.iter().rposition(|(open, _)| open == number) else { continue };
                for (_, tag) in open[at.min(written)..written].iter().rev() {
                    out.extend(["[/", &tag.name, "]"]);
                }
                written = written.min(at);
                open.remove(at);
            }
        }
        if out.len() > 4 * limits::STRING_BYTES {
            return Err(Problem::TooLong);
        }
    }
    Ok(out)
}

/// Yarn's pause is in milliseconds if it is whole, and a second by default. Ours is in seconds.
fn write_pause(out: &mut String, tag: &Tag) {
    let length = tag.property("pause").map_or_else(|| "1000".to_owned(), plain);
    match length.parse::<u32>() {
        Ok(milliseconds) => *out += &format!("[pause={}/]", f64::from(milliseconds) / 1000.0),
        Err(_) => write_tag(out, tag, "/]"),
    }
}

fn write_tag(out: &mut String, tag: &Tag, end: &str) {
    let is_bare = |value: &str| {
        !value.is_empty()
            && !value
                .contains(|c: char| c.is_whitespace() || c.is_control() || "[]/=\"".contains(c))
    };
    let properties =
        tag.properties.iter().filter(|(name, _)| !name.eq_ignore_ascii_case("trimwhitespace"));
    let is_alone = properties.clone().count() == 1;
    out.extend(["[", &tag.name]);
    for (name, value) in properties {
        match plain(value) {
            value if is_bare(&value) && is_alone && *name == tag.name => out.extend(["=", &value]),
            value if is_bare(&value) => out.extend([" ", name, "=", &value]),
            value => out.extend([
                " ",
                name,
                "=\"",
                &value.replace('\\', "\\\\").replace('"', "\\\""),
                "\"",
            ]),
        }
    }
    out.push_str(end);
}
