//! JSON with comments and trailing commas, parsed into a flat tree that remembers every place.
//!
//! The tokens come from `jsonc-parser`. Its own tree would take many times the memory for the
//! largest file allowed, and has its own nesting limit.

use std::borrow::Cow;

use jsonc_parser::tokens::Token;
use jsonc_parser::{Scanner, ScannerOptions};

use crate::limits;
use crate::report::{Fault, Faults, quoted};
use crate::source::{Excerpt, Span};
use crate::value::Value;

pub(super) struct Tree<'a> {
    text: &'a str,
    /// Every value before its contents. An object holds keys and values in turn.
    items: Vec<(Item, Span)>,
    unescaped: Vec<String>,
    pub comments: Vec<(&'a str, Span)>,
}

#[derive(Clone, Copy)]
enum Item {
    Null,
    Bool(bool),
    Number,
    PlainString,
    EscapedString { index: u32 },
    Array { after: u32 },
    Object { after: u32 },
}

/// One value in a [`Tree`].
#[derive(Clone, Copy)]
pub(super) struct Json<'t> {
    tree: &'t Tree<'t>,
    index: usize,
}

impl<'a> Tree<'a> {
    /// A duplicate key goes to `faults`, since the rest can still be read.
    pub(super) fn parse(text: &'a str, faults: &mut Faults) -> Result<Self, Fault> {
        let options = ScannerOptions {
            allow_single_quoted_strings: false,
            allow_hexadecimal_numbers: false,
            allow_unary_plus_numbers: false,
            allow_bare_decimal_point_numbers: false,
            allow_non_finite_numbers: false,
            allow_extended_string_escapes: false,
        };
        let tree = Self { text, items: Vec::new(), unescaped: Vec::new(), comments: Vec::new() };
        let scanner = Scanner::new(text, &options);
        let mut parser = Parser { tree, scanner, keys: Vec::new(), faults };
        let first = parser.token()?;
        parser.value(first, 0)?;
        match parser.token()? {
            None => Ok(parser.tree),
            extra => Err(parser.unexpected(extra.as_ref(), "the end of the file")),
        }
    }

    pub(super) fn root(&self) -> Json<'_> {
        Json { tree: self, index: 0 }
    }

    pub(super) fn text(&self) -> &'a str {
        self.text
    }
}

impl<'t> Json<'t> {
    fn item(self) -> Item {
        self.tree.items[self.index].0
    }

    pub(super) fn span(self) -> Span {
        self.tree.items[self.index].1
    }

    pub(super) fn is_null(self) -> bool {
        matches!(self.item(), Item::Null)
    }

    pub(super) fn string(self) -> Option<Excerpt<'t>> {
        let inside = || Span { start: self.span().start + 1, end: self.span().end - 1 };
        let text = match self.item() {
            Item::PlainString => &self.tree.text[inside().range()],
            Item::EscapedString { index } => &self.tree.unescaped[index as usize],
            _ => return None,
        };
        Some(Excerpt { text, span: inside() })
    }

    /// A bool, a number or a string.
    pub(super) fn scalar(self) -> Option<Result<Value, String>> {
        match self.item() {
            Item::Bool(truth) => Some(Ok(truth.into())),
            Item::Number => Some(Value::number(&self.tree.text[self.span().range()])),
            _ => self.string().map(|it| Ok(it.text.into())),
        }
    }

    pub(super) fn elements(self) -> Option<impl Iterator<Item = Self> + Clone> {
        matches!(self.item(), Item::Array { .. }).then(|| self.children())
    }

    pub(super) fn members(self) -> Option<impl Iterator<Item = (Excerpt<'t>, Self)>> {
        let mut children = self.children();
        let members =
            std::iter::from_fn(move || Some((children.next()?.string()?, children.next()?)));
        matches!(self.item(), Item::Object { .. }).then_some(members)
    }

    /// The value of a key, unless it is absent or null.
    pub(super) fn get(self, key: &str) -> Option<Self> {
        self.members()?.find(|(it, value)| it.text == key && !value.is_null()).map(|it| it.1)
    }

    /// The fault of finding this where `wanted` belongs.
    pub(super) fn instead_of(self, wanted: &str) -> Fault {
        let found = match self.item() {
            Item::Null => "null",
            Item::Bool(_) => "a bool",
            Item::Number => "a number",
            Item::PlainString | Item::EscapedString { .. } => "a string",
            Item::Array { .. } => "a list",
            Item::Object { .. } => "an object",
        };
        Fault::error(self.span(), format!("expected {wanted}, but found {found}"))
    }

    fn after(self) -> usize {
        match self.item() {
            Item::Array { after } | Item::Object { after } => after as usize,
            _ => self.index + 1,
        }
    }

    fn children(self) -> impl Iterator<Item = Self> + Clone {
        let inside = move |index| (index < self.after()).then_some(Self { index, ..self });
        std::iter::successors(inside(self.index + 1), move |child| inside(child.after()))
    }
}

struct Parser<'a, 'f> {
    tree: Tree<'a>,
    scanner: Scanner<'a>,
    /// The items that are keys of the open objects.
    keys: Vec<usize>,
    faults: &'f mut Faults,
}

impl<'a> Parser<'a, '_> {
    fn span(&self) -> Span {
        (self.scanner.token_start()..self.scanner.token_end()).into()
    }

    fn token(&mut self) -> Result<Option<Token<'a>>, Fault> {
        loop {
            let token = self.scanner.scan().map_err(|error| {
                let span = Span::from(error.range().start..error.range().end);
                let fault = Fault::error(span, format!("this is not JSON: {}", error.kind()));
                match self.tree.text.get(span.range().start..) {
                    Some(rest) if rest.starts_with(['“', '”', '\'']) => {
                        fault.help("JSON puts keys and strings between straight double quotes")
                    }
                    Some(rest) if rest.starts_with('`') => fault.help("remove the Markdown fence"),
                    _ => fault,
                }
            })?;
            let Some(Token::CommentLine(text) | Token::CommentBlock(text)) = token else {
                return Ok(token);
            };
            if self.tree.comments.len() == limits::PARTS {
                return Err(Fault::error(self.span(), limits::too_many("comments", limits::PARTS)));
            }
            self.tree.comments.push((text, self.span()));
        }
    }

    fn unexpected(&self, token: Option<&Token<'_>>, wanted: &str) -> Fault {
        if token.is_none() {
            let end = self.tree.text.trim_end().len();
            return Fault::error(
                (end..end).into(),
                format!("expected {wanted}, but the file ends"),
            );
        }
        let found = quoted(&self.tree.text[self.span().range()]);
        Fault::error(self.span(), format!("expected {wanted}, but found {found}"))
    }

    fn value(&mut self, token: Option<Token<'a>>, depth: usize) -> Result<(), Fault> {
        let item = match token {
            Some(Token::Null) => Item::Null,
            Some(Token::Boolean(truth)) => Item::Bool(truth),
            Some(Token::Number(_)) => Item::Number,
            Some(Token::String(_)) if self.tree.text[self.span().range()].contains('\n') => {
                let fault = Fault::error(self.span(), "this string runs past the end of its line");
                return Err(fault.help("close it with `\"`, or write `\\n` for a line break"));
            }
            Some(Token::String(Cow::Borrowed(_))) => Item::PlainString,
            Some(Token::String(Cow::Owned(text))) => {
                self.tree.unescaped.push(text);
                Item::EscapedString { index: self.tree.unescaped.len() as u32 - 1 }
            }
            Some(Token::OpenBracket) => return self.container(&Token::CloseBracket, depth + 1),
            Some(Token::OpenBrace) => return self.container(&Token::CloseBrace, depth + 1),
            other => return Err(self.unexpected(other.as_ref(), "a value")),
        };
        self.tree.items.push((item, self.span()));
        Ok(())
    }

    fn container(&mut self, closer: &Token<'a>, depth: usize) -> Result<(), Fault> {
        let opener = self.span();
        if depth > limits::NESTING {
            return Err(Fault::error(opener, limits::too_deep("the JSON")));
        }
        let (index, first_key) = (self.tree.items.len(), self.keys.len());
        let is_object = *closer == Token::CloseBrace;
        self.tree.items.push((Item::Null, opener));
        let mut token = self.token()?;
        while token.as_ref() != Some(closer) {
            if is_object {
                token = self.key(token, depth)?;
            }
            self.value(token, depth)?;
            token = match self.token()? {
                Some(Token::Comma) => self.token()?,
                end if end.as_ref() == Some(closer) => end,
                other => {
                    let wanted = format!("`,` or `{}`", closer.as_str());
                    return Err(self.unexpected(other.as_ref(), &wanted));
                }
            };
        }
        let after = self.tree.items.len() as u32;
        let item = if is_object { Item::Object { after } } else { Item::Array { after } };
        self.tree.items[index] = (item, opener.to(self.span()));
        self.report_duplicates(first_key);
        Ok(())
    }

    /// Reads a key and its colon, and returns the token after them.
    fn key(&mut self, token: Option<Token<'a>>, depth: usize) -> Result<Option<Token<'a>>, Fault> {
        if !matches!(token, Some(Token::String(_))) {
            return Err(self.unexpected(token.as_ref(), "a key in double quotes"));
        }
        self.keys.push(self.tree.items.len());
        self.value(token, depth)?;
        match self.token()? {
            Some(Token::Colon) => self.token(),
            other => Err(self.unexpected(other.as_ref(), "`:`")),
        }
    }

    fn report_duplicates(&mut self, first_key: usize) {
        let key = |index| Json { tree: &self.tree, index };
        let text = |index| key(index).string().map_or("", |it| it.text);
        let keys = &mut self.keys[first_key..];
        keys.sort_by_key(|&index| text(index));
        for pair in keys.windows(2).filter(|pair| text(pair[0]) == text(pair[1])) {
            let message = format!("duplicate key {}", quoted(text(pair[1])));
            self.faults.add(Fault::error(key(pair[1]).span(), message).help("keep only one"));
        }
        self.keys.truncate(first_key);
    }
}
