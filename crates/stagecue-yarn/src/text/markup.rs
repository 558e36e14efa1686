//! Reading Yarn's markup.

use std::fmt;

use stagecue::plural::Plurals;
use stagecue_story::wording::quoted;

use super::filled::Glyph::{self, Bare, Escaped};
use super::filled::glyphs;
use super::forms;
use crate::program::limits;

pub(super) enum Piece {
    Text(Glyph),
    Open(Tag),
    /// It ends the tag that this many `Open`s came before.
    Close(usize),
    Point(Tag),
}

pub(super) struct Tag {
    pub name: String,
    /// In `[color=red]`, the one property has the name of the tag.
    pub properties: Vec<(String, Vec<Glyph>)>,
}

#[derive(Debug)]
pub(crate) enum Problem {
    NotATag,
    NeverOpened(String),
    NeverClosed(String),
    NoValue(String),
    NoForm { tag: String, form: String },
    NotANumber(String),
    TooDeep,
    TooLong,
}

impl fmt::Display for Problem {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::NotATag => f.write_str("a `[` starts no tag"),
            Self::NeverOpened(name) => write!(f, "the tag {} is closed but not open", quoted(name)),
            Self::NeverClosed(name) => write!(f, "the tag {} is never closed", quoted(name)),
            Self::NoValue(tag) => write!(f, "`{tag}` has no `value`"),
            Self::NoForm { tag, form } => write!(f, "`{tag}` has no text for {}", quoted(form)),
            Self::NotANumber(value) => write!(f, "{} is not a number", quoted(value)),
            Self::TooDeep => write!(f, "markup nests deeper than the limit of {}", limits::NESTING),
            Self::TooLong => {
                write!(f, "markup grows past the limit of {} MiB", limits::STRING_BYTES >> 20)
            }
        }
    }
}

pub(super) fn plain(glyphs: &[Glyph]) -> String {
    glyphs.iter().map(|glyph| glyph.char()).collect()
}

impl Tag {
    pub(super) fn property(&self, name: &str) -> Option<&[Glyph]> {
        let found = self.properties.iter().find(|(known, _)| known == name);
        let alike = || self.properties.iter().find(|(known, _)| known.eq_ignore_ascii_case(name));
        found.or_else(alike).map(|(_, value)| &value[..])
    }

    fn trims_whitespace(&self, by_default: bool) -> bool {
        let asked = self.property("trimwhitespace");
        asked.map_or(by_default, |value| !plain(value).eq_ignore_ascii_case("false"))
    }
}

/// Without `plurals`, the tags that choose a text are checked and choose none.
pub(super) fn parse(source: &str, plurals: Option<&Plurals>) -> Result<Vec<Piece>, Problem> {
    let glyphs = glyphs(source);
    let mut parser =
        Parser { rest: &glyphs, plurals, pieces: Vec::new(), open: Vec::new(), opened: 0 };
    while let Some(glyph) = parser.next() {
        match glyph {
            Bare('[') if parser.eat('/') => parser.closing_tag()?,
            Bare('[') => parser.opening_tag()?,
            _ => parser.pieces.push(Piece::Text(glyph)),
        }
    }
    match parser.open.pop() {
        Some((name, _)) => Err(Problem::NeverClosed(name)),
        None => Ok(parser.pieces),
    }
}

struct Parser<'a> {
    rest: &'a [Glyph],
    plurals: Option<&'a Plurals>,
    pieces: Vec<Piece>,
    open: Vec<(String, usize)>,
    opened: usize,
}

fn is_space(glyph: Glyph) -> bool {
    matches!(glyph, Bare(c) if c.is_whitespace())
}

impl<'a> Parser<'a> {
    fn next(&mut self) -> Option<Glyph> {
        self.rest.split_off_first().copied()
    }

    fn take_while(&mut self, wanted: impl Fn(Glyph) -> bool) -> &'a [Glyph] {
        let length = self.rest.iter().take_while(|glyph| wanted(**glyph)).count();
        self.rest.split_off(..length).unwrap_or_default()
    }

    fn eat(&mut self, wanted: char) -> bool {
        self.take_while(is_space);
        self.rest.first() == Some(&Bare(wanted)) && self.next().is_some()
    }

    fn name(&mut self) -> String {
        self.take_while(is_space);
        plain(self.take_while(|glyph| {
            matches!(glyph, Bare(c) if !c.is_whitespace() && !c.is_control() && !"[]/=\":".contains(c))
        }))
    }

    fn value(&mut self) -> Result<Vec<Glyph>, Problem> {
        if !self.eat('"') {
            let ends = |glyph| is_space(glyph) || matches!(glyph, Bare('[' | ']' | '/' | '"'));
            return Ok(self.take_while(|glyph| !ends(glyph)).to_vec());
        }
        let value = self.take_while(|glyph| glyph != Bare('"'));
        self.next().map(|_| value.to_vec()).ok_or(Problem::NotATag)
    }

    fn closing_tag(&mut self) -> Result<(), Problem> {
        let name = self.name();
        if !self.eat(']') {
            return Err(Problem::NotATag);
        }
        let closed = match self.open.iter().rposition(|(open, _)| *open == name) {
            Some(at) => at..at + 1,
            None if name.is_empty() => 0..self.open.len(),
            None => return Err(Problem::NeverOpened(name)),
        };
        self.pieces.extend(self.open.drain(closed).rev().map(|(_, number)| Piece::Close(number)));
        Ok(())
    }

    fn opening_tag(&mut self) -> Result<(), Problem> {
        let mut tag = Tag { name: self.name(), properties: Vec::new() };
        if self.eat('=') {
            tag.properties.push((tag.name.clone(), self.value()?));
        }
        while let name = self.name()
            && !name.is_empty()
        {
            let value = if self.eat('=') { self.value()? } else { return Err(Problem::NotATag) };
            tag.properties.push((name, value));
        }
        let is_point = self.eat('/');
        if tag.name.is_empty() || !self.eat(']') {
            return Err(Problem::NotATag);
        }
        let chooses = is_point && matches!(&*tag.name, "select" | "plural" | "ordinal");
        if is_point
            && tag.trims_whitespace(!chooses)
            && self.rest.first().copied().is_some_and(is_space)
        {
            self.next();
        }
        match &*tag.name {
            _ if chooses => return self.choose(&tag),
            _ if is_point => self.pieces.push(Piece::Point(tag)),
            "nomarkup" => return self.no_markup(),
            _ if self.open.len() == limits::NESTING => return Err(Problem::TooDeep),
            _ => {
                self.open.push((tag.name.clone(), self.opened));
                self.opened += 1;
                self.pieces.push(Piece::Open(tag));
            }
        }
        Ok(())
    }

    fn no_markup(&mut self) -> Result<(), Problem> {
        let end = glyphs("[/nomarkup]");
        let length = self.rest.windows(end.len()).position(|window| window == end);
        let length = length.ok_or_else(|| Problem::NeverClosed("nomarkup".to_owned()))?;
        self.pieces.extend(self.rest[..length].iter().map(|it| Piece::Text(Escaped(it.char()))));
        self.rest = &self.rest[length + end.len()..];
        Ok(())
    }

    fn choose(&mut self, tag: &Tag) -> Result<(), Problem> {
        let value = plain(tag.property("value").ok_or_else(|| Problem::NoValue(tag.name.clone()))?);
        let Some(plurals) = self.plurals else { return Ok(()) };
        if value.contains(forms::CLOSE) {
            let all = forms::spelled(tag, &value).ok_or(Problem::NoValue(tag.name.clone()))?;
            self.pieces.extend(all.chars().map(|c| Piece::Text(Escaped(c))));
            return Ok(());
        }
        let digits = || value.parse::<f32>().ok().map(|number| number.to_string());
        let form = match &*tag.name {
            "select" => Some(&*value),
            "plural" => digits().map(|it| plurals.cardinal(&it)),
            _ => digits().map(|it| plurals.ordinal(&it)),
        };
        let form = form.ok_or_else(|| Problem::NotANumber(value.clone()))?;
        let text = tag.property(form).filter(|_| form != "value").or_else(|| tag.property("other"));
        let no_form = || Problem::NoForm { tag: tag.name.clone(), form: form.to_owned() };
        for glyph in text.ok_or_else(no_form)? {
            match glyph {
                Bare('%') => self.pieces.extend(value.chars().map(|c| Piece::Text(Escaped(c)))),
                _ => self.pieces.push(Piece::Text(Escaped(glyph.char()))),
            }
            if self.pieces.len() > limits::STRING_BYTES {
                return Err(Problem::TooLong);
            }
        }
        Ok(())
    }
}
