//! Inline markup in the text of lines and options.
//!
//! | Source | Meaning |
//! |---|---|
//! | `[b]…[/b]`, `[color=red]…[/color]` | A tag over a range of the text |
//! | `[pause=0.5/]`, `[shake/]` | A tag at a point in the text |
//! | `[wave amp=5 font="Big Caslon"]` | A tag with attributes. Between quotes, `\"` is a quote and `\\` a backslash |
//! | `[[` | A `[` |
//!
//! Every other character is kept. Tags mean nothing here: a text box decides what to do with them.
//!
//! ```
//! use stagecue::markup::Markup;
//!
//! let line = Markup::parse("Ça [b]brûle[/b][pause=1/]!")?;
//! assert_eq!(line.text(), "Ça brûle!");
//! let [bold, pause] = line.tags() else { unreachable!() };
//! assert_eq!(&line.text()[bold.range()], "brûle");
//! assert_eq!((pause.is_point(), pause.value()), (true, Some("1")));
//! # Ok::<(), stagecue::markup::MarkupError>(())
//! ```

use std::borrow::Cow;
use std::fmt;
use std::ops::Range;

/// How many tags may be open at once.
pub(crate) const MAX_NESTING: usize = 128;

/// Text with its markup taken out and listed beside it.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Markup {
    text: String,
    tags: Vec<Tag>,
}

/// One tag, and the part of the plain text that it applies to.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Tag {
    name: String,
    value: Option<String>,
    attributes: Vec<(String, String)>,
    range: Range<usize>,
    is_point: bool,
}

/// Why a text is not valid markup.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct MarkupError {
    problem: Problem,
    range: Range<usize>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
enum Problem {
    NotATag,
    NeverClosed(String),
    OpenPause(String),
    NeverOpened(String),
    Crossed { open: String, closed: String },
    TooDeep,
}

impl Markup {
    /// Reads markup source.
    ///
    /// # Errors
    ///
    /// Fails on a `[` that starts no tag, on tags that do not pair up, and on nesting deeper than
    /// 128 levels.
    pub fn parse(source: &str) -> Result<Self, MarkupError> {
        let mut parser = Parser::default();
        let mut at = 0;
        while let Some(offset) = source[at..].find('[') {
            let start = at + offset;
            parser.markup.text.push_str(&source[at..start]);
            let rest = &source[start + 1..];
            if rest.starts_with('[') {
                parser.markup.text.push('[');
                at = start + 2;
                continue;
            }
            if let Some((tag, after)) = with_attributes(rest) {
                at = source.len() - after.len();
                let error = |problem| MarkupError { problem, range: start..at };
                parser.open(tag, start..at).map_err(error)?;
                continue;
            }
            let Some(length) = rest.find(['[', ']']).filter(|&end| rest[end..].starts_with(']'))
            else {
                return Err(MarkupError { problem: Problem::NotATag, range: start..start + 1 });
            };
            at = start + length + 2;
            parser
                .tag(&rest[..length], start..at)
                .map_err(|problem| MarkupError { problem, range: start..at })?;
        }
        parser.markup.text.push_str(&source[at..]);
        parser.finish()
    }

    /// Like [`parse`](Self::parse), but source that is not valid markup becomes the text, whole.
    pub fn parse_or_plain(source: &str) -> Self {
        Self::parse(source).unwrap_or_else(|_| Self { text: source.to_owned(), tags: Vec::new() })
    }

    /// The text without markup.
    pub fn text(&self) -> &str {
        &self.text
    }

    /// The tags in the order they were written, so their starts never decrease.
    pub fn tags(&self) -> &[Tag] {
        &self.tags
    }
}

impl Tag {
    /// `color` in `[color=red]`.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// `red` in `[color=red]`, or in `[color color=red alpha=0.5]`.
    pub fn value(&self) -> Option<&str> {
        self.value.as_deref().or_else(|| self.attribute(&self.name))
    }

    /// The value of the first attribute of this name.
    ///
    /// ```
    /// let line = stagecue::markup::Markup::parse(r#"[wave amp=5 font="Big Caslon"]Boo[/wave]"#)?;
    /// assert_eq!(line.tags()[0].attribute("font"), Some("Big Caslon"));
    /// # Ok::<(), stagecue::markup::MarkupError>(())
    /// ```
    pub fn attribute(&self, name: &str) -> Option<&str> {
        self.attributes().find(|(known, _)| *known == name).map(|(_, value)| value)
    }

    /// The name and value of each attribute, in the order written.
    pub fn attributes(&self) -> impl Iterator<Item = (&str, &str)> {
        self.attributes.iter().map(|(name, value)| (name.as_str(), value.as_str()))
    }

    /// The bytes of [`Markup::text`] that the tag covers. Both ends are character boundaries.
    pub fn range(&self) -> Range<usize> {
        self.range.clone()
    }

    /// Whether the tag closes itself, as `[pause=1/]` does. Its range is then empty.
    pub fn is_point(&self) -> bool {
        self.is_point
    }

    fn as_open_pause(&self) -> Option<Problem> {
        (self.name == "pause")
            .then(|| Problem::OpenPause(format!("pause={}", self.value().unwrap_or("0.5"))))
    }
}

impl MarkupError {
    /// The bytes of the source that are at fault.
    pub fn range(&self) -> Range<usize> {
        self.range.clone()
    }
}

impl fmt::Display for MarkupError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.problem {
            Problem::NotATag => write!(f, "this `[` starts no tag; write `[[` for a bracket"),
            Problem::OpenPause(tag) => write!(f, "`[{tag}]` lacks its slash; write `[{tag}/]`"),
            Problem::NeverClosed(name) => {
                write!(
                    f,
                    "`[{name}]` is never closed; add `[/{name}]`, end a tag at a point with `/]`, or write `[[` for a bracket"
                )
            }
            Problem::NeverOpened(name) => write!(f, "`[/{name}]` closes a tag that is not open"),
            Problem::Crossed { open, closed } => {
                write!(f, "`[/{closed}]` comes while `[{open}]` is open; close that first")
            }
            Problem::TooDeep => write!(f, "markup nests deeper than the limit of {MAX_NESTING}"),
        }
    }
}

impl std::error::Error for MarkupError {}

/// Markup source that shows exactly `text`. Use it on anything that a player typed.
pub fn escape(text: &str) -> Cow<'_, str> {
    if text.contains('[') { text.replace('[', "[[").into() } else { text.into() }
}

/// The text of `source` without its markup. Source that is not valid markup is returned whole, so
/// that no word is lost.
pub fn strip(source: &str) -> Cow<'_, str> {
    if !source.contains('[') {
        return source.into();
    }
    Markup::parse(source).map_or(source.into(), |markup| markup.text.into())
}

#[derive(Default)]
struct Parser {
    markup: Markup,
    /// Each open tag's index, and where it stands in the source.
    open: Vec<(usize, Range<usize>)>,
}

impl Parser {
    fn tag(&mut self, inside: &str, source: Range<usize>) -> Result<(), Problem> {
        if let Some(name) = inside.strip_prefix('/') {
            return self.close(tag_name(name)?);
        }
        let (inside, is_point) = inside.strip_suffix('/').map_or((inside, false), |it| (it, true));
        let (name, value) = match inside.split_once('=') {
            Some((name, value)) => (name, Some(value.trim().to_owned())),
            None => (inside, None),
        };
        let name = tag_name(name)?.to_owned();
        self.open(Tag { name, value, attributes: Vec::new(), range: 0..0, is_point }, source)
    }

    fn open(&mut self, tag: Tag, source: Range<usize>) -> Result<(), Problem> {
        if !tag.is_point {
            if self.open.len() == MAX_NESTING {
                return Err(Problem::TooDeep);
            }
            self.open.push((self.markup.tags.len(), source));
        }
        let here = self.markup.text.len();
        self.markup.tags.push(Tag { range: here..here, ..tag });
        Ok(())
    }

    fn close(&mut self, name: &str) -> Result<(), Problem> {
        let (index, _) = self.open.pop().ok_or_else(|| Problem::NeverOpened(name.to_owned()))?;
        let tag = &mut self.markup.tags[index];
        if tag.name != name {
            let crossed = || Problem::Crossed { open: tag.name.clone(), closed: name.to_owned() };
            return Err(tag.as_open_pause().unwrap_or_else(crossed));
        }
        tag.range.end = self.markup.text.len();
        Ok(())
    }

    fn finish(mut self) -> Result<Markup, MarkupError> {
        let Some((index, range)) = self.open.pop() else { return Ok(self.markup) };
        let tag = self.markup.tags.swap_remove(index);
        Err(MarkupError {
            problem: tag.as_open_pause().unwrap_or(Problem::NeverClosed(tag.name)),
            range,
        })
    }
}

fn tag_name(written: &str) -> Result<&str, Problem> {
    let name = written.trim_end();
    let misfit = |c: char| c.is_whitespace() || c.is_control() || c == '/' || c == '=';
    if name.is_empty() || name.contains(misfit) { Err(Problem::NotATag) } else { Ok(name) }
}

/// The tag whose `[` stands before `source`, if it has attributes, and what follows its `]`.
fn with_attributes(source: &str) -> Option<(Tag, &str)> {
    let (name, mut rest) = word(source)?;
    let mut attributes = Vec::new();
    while let Some((key, after)) = word(rest.trim_start()) {
        let written = after.strip_prefix('=')?;
        let bare = || word(written).map(|(value, after)| (value.to_owned(), after));
        let (value, after) = written.strip_prefix('"').map_or_else(bare, quoted)?;
        attributes.push((key.to_owned(), value));
        rest = after;
    }
    let rest = Some(rest.trim_start()).filter(|_| !attributes.is_empty())?;
    let (rest, is_point) = rest.strip_prefix('/').map_or((rest, false), |it| (it, true));
    let tag = Tag { name: name.to_owned(), value: None, attributes, range: 0..0, is_point };
    Some((tag, rest.strip_prefix(']')?))
}

/// A name or an unquoted value, and what follows it.
fn word(source: &str) -> Option<(&str, &str)> {
    let ends = |c: char| c.is_whitespace() || c.is_control() || "[]/=\"".contains(c);
    source.find(ends).filter(|length| *length > 0).map(|length| source.split_at(length))
}

/// The text up to the closing quote, and what follows that.
fn quoted(source: &str) -> Option<(String, &str)> {
    let (mut text, mut chars) = (String::new(), source.chars());
    loop {
        match chars.next()? {
            '"' => return Some((text, chars.as_str())),
            '\\' if chars.as_str().starts_with(['"', '\\']) => text.extend(chars.next()),
            c => text.push(c),
        }
    }
}
