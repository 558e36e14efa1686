//! The text of the line being written, and ink's rules for glue and white space.
//!
//! Those rules are about the pieces that the text came in, and not about its characters: a function
//! drops the space that was a piece of its own, and keeps the one that ended a word.

use super::limits::ITEM;
use crate::export::{BLANKS, Shape};

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Kind {
    Words,
    Blank,
    LineBreak,
    Glue,
    BeginString,
    BeginTag,
    EndTag,
}

impl Kind {
    pub(crate) fn is_text(self) -> bool {
        matches!(self, Self::Words | Self::Blank | Self::LineBreak)
    }

    /// Glue does not trim past these.
    fn is_barrier(self) -> bool {
        !matches!(self, Self::Blank | Self::LineBreak | Self::Glue)
    }
}

#[derive(Clone, Copy, Debug)]
struct Piece {
    kind: Kind,
    length: u32,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Output {
    text: String,
    pieces: Vec<Piece>,
    /// The strings being put together, from the outside in.
    strings: Vec<OpenString>,
    /// What is open since the innermost of those began.
    open: Open,
    /// How many pieces have been looked at a second time. The machine counts that as steps.
    pub(super) rereads: usize,
}

#[derive(Clone, Copy, Debug, Default)]
struct Open {
    glues: usize,
    tag: bool,
}

#[derive(Clone, Copy, Debug)]
struct OpenString {
    piece: usize,
    outer: Open,
}

/// A finished line. Either part may be empty.
pub(crate) struct Written {
    pub text: String,
    pub tags: Vec<String>,
}

impl Output {
    pub(super) fn len(&self) -> usize {
        self.pieces.len()
    }

    pub(super) fn size(&self) -> usize {
        self.text.len() + self.pieces.len() * ITEM
    }

    pub(super) fn is_in_string(&self) -> bool {
        !self.strings.is_empty()
    }

    pub(super) fn kind_at(&self, piece: usize) -> Option<Kind> {
        self.pieces.get(piece).map(|piece| piece.kind)
    }

    pub(crate) fn pieces(&self) -> impl Iterator<Item = (Kind, &str)> {
        let mut rest = self.text.as_str();
        self.pieces.iter().map(move |piece| {
            let text;
            (text, rest) = rest.split_at(piece.length as usize);
            (piece.kind, text)
        })
    }

    /// Adds a piece as it is. Only a text has any text.
    pub(crate) fn push(&mut self, kind: Kind, text: &str) {
        match kind {
            Kind::Glue => self.open.glues += 1,
            Kind::BeginTag | Kind::EndTag => self.open.tag = kind == Kind::BeginTag,
            Kind::BeginString => {
                let outer = std::mem::take(&mut self.open);
                self.strings.push(OpenString { piece: self.pieces.len(), outer });
            }
            Kind::Words | Kind::Blank | Kind::LineBreak => self.text.push_str(text),
        }
        self.pieces.push(Piece { kind, length: text.len() as u32 });
    }

    /// Adds text. `silent_since` is where the running function began, if it has shown nothing yet.
    /// Gives whether it has now.
    pub(super) fn write(&mut self, text: &str, shape: Shape, silent_since: Option<usize>) -> bool {
        // A string that the function has begun is not a part of what it shows.
        let string_start = self.strings.last().map(|string| string.piece);
        let is_opening = silent_since.is_some_and(|since| string_start.is_none_or(|it| it < since));
        match shape {
            Shape::Words => {
                self.use_up_glue();
                self.push(Kind::Words, text);
                return is_opening;
            }
            Shape::Blank => self.push(Kind::Blank, text),
            Shape::LineBreak => {
                let is_held = is_opening || self.open.glues > 0;
                if !is_held && self.has_text() && self.line_break().is_none() {
                    self.push(Kind::LineBreak, text);
                }
            }
            Shape::Mixed => return self.write_mixed(text, silent_since),
        }
        false
    }

    /// The line breaks at either end of a text are pieces of their own. Those inside it are words.
    fn write_mixed(&mut self, text: &str, mut silent_since: Option<usize>) -> bool {
        let is_space = |it| it == '\n' || BLANKS.contains(&it);
        let head = &text[..text.len() - text.trim_start_matches(is_space).len()];
        let (lead, rest) = match head.find('\n').zip(head.rfind('\n')) {
            Some((first, last)) => (Some(&text[..first]), &text[last + 1..]),
            None => (None, text),
        };
        let tail_start = rest.trim_end_matches(is_space).len();
        let tail = &rest[tail_start..];
        let (middle, trail) = match tail.find('\n').zip(tail.rfind('\n')) {
            Some((first, last)) => (&rest[..tail_start + first], Some(&tail[last + 1..])),
            None => (rest, None),
        };
        let lead = lead.into_iter().flat_map(|blank| [blank, "\n"]);
        let trail = trail.into_iter().flat_map(|blank| ["\n", blank]);
        let was_silent = silent_since.is_some();
        for part in lead.chain([middle]).chain(trail).filter(|part| !part.is_empty()) {
            let shape = if part == "\n" { Shape::LineBreak } else { Shape::of_unbroken(part) };
            if self.write(part, shape, silent_since) {
                silent_since = None;
            }
        }
        was_silent && silent_since.is_none()
    }

    fn has_text(&mut self) -> bool {
        let first = self.pieces.iter().position(|piece| piece.kind.is_text());
        self.rereads += first.unwrap_or(self.pieces.len());
        first.is_some()
    }

    /// The first of the pieces at the end that all `pass`.
    fn start_of_last(&mut self, pass: impl Fn(Kind) -> bool) -> usize {
        let count = self.pieces.iter().rev().take_while(|piece| pass(piece.kind)).count();
        self.rereads += count;
        self.pieces.len() - count
    }

    /// The line break at the end, if nothing but blanks follows it.
    fn line_break(&mut self) -> Option<usize> {
        let last = self.start_of_last(|kind| matches!(kind, Kind::Blank | Kind::Glue));
        last.checked_sub(1).filter(|piece| self.pieces[*piece].kind == Kind::LineBreak)
    }

    /// The line break that ends a line, unless glue or the end of a function takes it back.
    pub(super) fn line_end(&mut self) -> Option<usize> {
        if self.is_in_string() || self.open.tag { None } else { self.line_break() }
    }

    pub(super) fn glue(&mut self) {
        let loose = self.start_of_last(|kind| !kind.is_barrier());
        let line_break = self.pieces[loose..].iter().position(|it| it.kind == Kind::LineBreak);
        if let Some(line_break) = line_break {
            self.drop_texts(loose + line_break);
        }
        self.push(Kind::Glue, "");
    }

    /// Words end the glue before them, unless a tag lies between.
    fn use_up_glue(&mut self) {
        let mut at = self.pieces.len();
        while self.open.glues > 0 && at > 0 {
            at -= 1;
            self.rereads += 1;
            match self.pieces[at].kind {
                Kind::Glue => {
                    self.rereads += self.pieces.len() - at;
                    self.pieces.remove(at);
                    self.open.glues -= 1;
                }
                kind if kind.is_text() => {}
                _ => break,
            }
        }
    }

    /// Drops the blanks and line breaks that a function ended with, back to the piece `since`.
    pub(super) fn end_function(&mut self, since: usize) {
        let from = self.start_of_last(|kind| kind != Kind::Words).max(since);
        if from < self.pieces.len() {
            self.drop_texts(from);
        }
    }

    /// Of the pieces from `from` on, keeps only those that are not text.
    fn drop_texts(&mut self, from: usize) {
        let mut string = self.strings.partition_point(|string| string.piece < from);
        let (mut kept, mut length) = (from, self.text.len());
        for at in from..self.pieces.len() {
            let piece = self.pieces[at];
            length -= piece.length as usize;
            if piece.kind == Kind::BeginString {
                self.strings[string].piece = kept;
                string += 1;
            }
            self.pieces[kept] = piece;
            kept += usize::from(!piece.kind.is_text());
        }
        self.pieces.truncate(kept);
        self.text.truncate(length);
    }

    /// Takes the pieces from `from` on away, and lends their text.
    fn take_from<T>(&mut self, from: usize, take: impl FnOnce(&str) -> T) -> T {
        let length = self.pieces.drain(from..).map(|piece| piece.length as usize).sum::<usize>();
        let start = self.text.len() - length;
        let taken = take(&self.text[start..]);
        self.text.truncate(start);
        taken
    }

    /// Ends the innermost string, if there is one.
    pub(super) fn take_string<T>(&mut self, take: impl FnOnce(&str) -> T) -> Option<T> {
        let OpenString { piece, outer } = self.strings.pop()?;
        self.open = outer;
        Some(self.take_from(piece, take))
    }

    /// Ends a tag inside a string, which is how an option's tags are written.
    pub(super) fn take_tag(&mut self) -> Option<String> {
        let begin = self.start_of_last(|kind| kind.is_text() || kind == Kind::Glue).checked_sub(1);
        let begin = begin.filter(|begin| self.pieces[*begin].kind == Kind::BeginTag)?;
        self.open.glues -= self.pieces[begin..].iter().filter(|it| it.kind == Kind::Glue).count();
        self.open.tag = false;
        Some(self.take_from(begin, tidy))
    }

    /// Whether taking it would give a line or tags.
    pub(super) fn has_words(&self) -> bool {
        self.pieces.iter().any(|piece| piece.kind == Kind::Words)
    }

    /// Gives the line that the first `pieces` make, and is then empty.
    pub(super) fn take_line(&mut self, pieces: usize) -> Written {
        self.take_from(pieces, |_| ());
        let mut tags = Vec::new();
        let text = if self.pieces.iter().any(|piece| piece.kind == Kind::BeginTag) {
            let (mut text, mut tag) = (String::new(), None::<String>);
            for (kind, piece) in self.pieces().chain([(Kind::EndTag, "")]) {
                if let Kind::BeginTag | Kind::EndTag = kind {
                    tags.extend(tag.filter(|tag| !tag.is_empty()).as_deref().map(tidy));
                    tag = (kind == Kind::BeginTag).then(String::new);
                }
                tag.as_mut().unwrap_or(&mut text).push_str(piece);
            }
            tidy_line(&text)
        } else {
            tidy_line(&self.text)
        };
        self.clear();
        Written { text, tags }
    }

    pub(super) fn clear(&mut self) {
        self.text.clear();
        self.pieces.clear();
        self.strings.clear();
        self.open = Open::default();
    }
}

/// A line as the player gets it.
pub(crate) fn tidy_line(text: &str) -> String {
    tidy(text.trim_matches([' ', '\t', '\n']))
}

/// Makes each run of blanks one space, and drops those at either end of a line.
fn tidy(text: &str) -> String {
    let text = text.trim_matches(BLANKS);
    let bytes = text.as_bytes();
    let has_run = bytes.iter().zip(bytes.iter().skip(1)).fold(false, |found, (a, b)| {
        // With no branch to leave by, this compiles to a few vector instructions.
        found | (*a <= b' ') & ((*a != b' ') | (*b <= b' '))
    });
    if !has_run {
        return text.to_owned();
    }
    let tidy_one =
        |line: &str| Vec::from_iter(line.split(BLANKS).filter(|word| !word.is_empty())).join(" ");
    Vec::from_iter(text.split('\n').map(tidy_one)).join("\n")
}
