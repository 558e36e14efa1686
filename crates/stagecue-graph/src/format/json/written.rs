//! A JSON file as it is written, for an editor to change in place.

use std::ops::Range;

use stagecue_story::{Fault, Faults, Value};

use super::tokens::{Token, Tokens};
use super::tree::{self, Tree};
use crate::document::limits::Room;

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
    /// What it is.
    pub body: JsonBody,
}

/// What a JSON value is.
#[derive(Clone, Debug)]
pub enum JsonBody {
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
