//! A JSON file as it is written, for an editor to change in place.

use std::ops::Range;

use stagecue_story::{Fault, Faults, Value};

use super::tokens::{Token, Tokens};
use super::tree::{self, Tree};
use crate::document::limits::Room;
use crate::editing::difference::{Difference, Stretch, reread, shift};

/// A whole JSON file.
#[derive(Clone, Debug)]
pub struct JsonFile {
    /// Its one value.
    pub root: Json,
    /// The words of each `//` and `/* */` comment, and the bytes of all of it.
    pub comments: Vec<(String, Range<usize>)>,
}

/// A value, and where it stands.
#[derive(Clone, Debug)]
pub struct Json {
    /// In an object, its key and the bytes of that, with the quotes.
    pub key: Option<(String, Range<usize>)>,
    /// The bytes of the value.
    pub range: Range<usize>,
    /// The offset of the comma after it.
    pub comma: Option<usize>,
    body: JsonBody,
}

/// What a JSON value is.
#[derive(Clone, Debug)]
enum JsonBody {
    /// `null`.
    Null,
    /// A bool, a number or a string. A number that is too large has no value.
    Scalar(Option<Value>),
    /// A list.
    List(Vec<Json>),
    /// An object, whose values have keys.
    Object(Vec<Json>),
}

impl JsonFile {
    /// Parses JSON as a graph's reader does.
    ///
    /// # Errors
    ///
    /// If it is not JSON, or is over a limit.
    pub fn parse(text: &str) -> Result<Self, Fault> {
        let tree = Tree::parse(text, &mut Faults::default(), Room::WHOLE)?;
        let comments = tree.comments().iter();
        let comments = comments.map(|(words, span)| (words.trim().to_owned(), span.range()));
        Ok(Self { root: Json::of(None, tree.root(), text), comments: comments.collect() })
    }

    /// Takes up an edit of its text, and gives the stretches that it has read again, in their turn.
    ///
    /// # Errors
    ///
    /// As for [`parse`](Self::parse). It is then as it was.
    pub fn reread(&mut self, old: &str, new: &str) -> Result<Vec<Difference>, Fault> {
        reread(self, [old, new], Self::parse, Self::reread_part)
    }

    /// The part is some values of a list or an object that the root holds.
    fn reread_part(&mut self, difference: &Difference, text: &str) -> Option<Difference> {
        let members = self.root.children_mut()?;
        let at = members.partition_point(|it| it.range.end <= difference.old.start);
        let (parent, later) = members[at..].split_first_mut()?;
        let inside = parent.range.start + 1..parent.range.end - 1;
        let (open, close) = if parent.is_list() { ('[', ']') } else { ('{', '}') };
        let siblings = parent.children_mut()?;
        let Stretch { bytes, children, ends_in_child } =
            difference.among(siblings, inside, Json::extent)?;
        let alone = format!("{open}{}{close}", text.get(bytes.new.clone())?);
        let mut part = Self::parse(&alone).ok().filter(|it| it.root.range.end == alone.len())?;
        let (origin, growth) = (bytes.new.start as isize - 1, bytes.growth());
        part.root.shift(origin);
        let mut new = std::mem::take(part.root.children_mut()?);
        if ends_in_child {
            let last = new.last_mut().filter(|it| it.range.end == bytes.new.end)?;
            last.comma = siblings[children.end - 1].comma.map(|at| at.wrapping_add_signed(growth));
        }
        siblings[children.end..].iter_mut().chain(later).for_each(|it| it.shift(growth));
        siblings.splice(children, new);
        parent.comma = parent.comma.map(|at| at.wrapping_add_signed(growth));
        parent.range.end = parent.range.end.wrapping_add_signed(growth);
        self.root.range.end = self.root.range.end.wrapping_add_signed(growth);

        let [first, end] = [bytes.old.start, bytes.old.end]
            .map(|at| self.comments.partition_point(|it| it.1.start < at));
        part.comments.iter_mut().for_each(|(_, range)| shift(range, origin));
        self.comments[end..].iter_mut().for_each(|(_, range)| shift(range, growth));
        self.comments.splice(first..end, part.comments);
        Some(bytes)
    }
}

impl Json {
    fn of(key: Option<(String, Range<usize>)>, json: tree::Json<'_>, text: &str) -> Self {
        let body = match (json.elements(), json.members(), json.scalar()) {
            (Some(list), ..) => JsonBody::List(list.map(|it| Self::of(None, it, text)).collect()),
            (_, Some(members), _) => {
                let members = members.map(|(key, value)| {
                    let Range { start, end } = key.span.range();
                    Self::of(Some((key.text.to_owned(), start - 1..end + 1)), value, text)
                });
                JsonBody::Object(members.collect())
            }
            (.., scalar) => scalar.map_or(JsonBody::Null, |it| JsonBody::Scalar(it.ok())),
        };
        let mut after = Tokens::new(text);
        after.span = json.span();
        let comma = matches!(after.next(), Ok(Token::Sign(b','))).then(|| after.span.range().start);
        Self { key, range: json.span().range(), comma, body }
    }

    /// The values of a list or an object.
    pub fn children(&self) -> &[Self] {
        match &self.body {
            JsonBody::List(children) | JsonBody::Object(children) => children,
            _ => &[],
        }
    }

    fn children_mut(&mut self) -> Option<&mut Vec<Self>> {
        match &mut self.body {
            JsonBody::List(children) | JsonBody::Object(children) => Some(children),
            _ => None,
        }
    }

    fn shift(&mut self, by: isize) {
        self.key.iter_mut().for_each(|(_, key)| shift(key, by));
        shift(&mut self.range, by);
        self.comma = self.comma.map(|at| at.wrapping_add_signed(by));
        self.children_mut().into_iter().flatten().for_each(|child| child.shift(by));
    }

    /// Its bytes, with its key.
    pub fn extent(&self) -> Range<usize> {
        self.key.as_ref().map_or(self.range.start, |(_, key)| key.start)..self.range.end
    }

    /// Whether it is an object.
    pub fn is_object(&self) -> bool {
        matches!(self.body, JsonBody::Object(_))
    }

    /// Whether it is a list.
    pub fn is_list(&self) -> bool {
        matches!(self.body, JsonBody::List(_))
    }

    /// Its key, in an object.
    pub fn name(&self) -> Option<&str> {
        self.key.as_ref().map(|(name, _)| name.as_str())
    }

    /// The value of a key, unless it is absent or null.
    pub fn get(&self, key: &str) -> Option<&Self> {
        let mut members = self.children().iter();
        members.find(|it| it.name() == Some(key) && !matches!(it.body, JsonBody::Null))
    }

    /// A bool, a number or a string.
    pub fn value(&self) -> Option<&Value> {
        if let JsonBody::Scalar(value) = &self.body { value.as_ref() } else { None }
    }

    /// A string.
    pub fn as_str(&self) -> Option<&str> {
        self.value()?.as_str()
    }
}
