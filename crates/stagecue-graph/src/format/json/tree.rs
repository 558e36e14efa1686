//! JSON with comments and trailing commas, parsed into a flat tree that remembers every place.
//!
//! The tree of `jsonc-parser` would take many times the memory for the largest file allowed, and
//! has its own nesting limit.

use stagecue_story::wording::quoted;
use stagecue_story::{Code, Fault, Faults, Span, Value};

use super::tokens::{BARE_WORD, Scalar, Token, Tokens};
use crate::document::limits;
use crate::document::limits::Room;
use crate::document::problem::Problem;
use crate::document::value::read_number;
use crate::format::excerpt::Excerpt;

/// The bytes of text that there usually are to a value or a key.
const USUAL_ITEM: usize = 16;
/// Values and keys. A node with all its fields has more, but also takes too many bytes.
const ITEMS_PER_PART: usize = 8;

pub(super) struct Tree<'a> {
    tokens: Tokens<'a>,
    /// Every value before its contents. An object holds keys and values in turn.
    items: Vec<(Item, Span)>,
}

#[derive(Clone, Copy)]
enum Item {
    Scalar(Scalar),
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
    pub(super) fn parse(text: &'a str, faults: &mut Faults, room: Room) -> Result<Self, Fault> {
        let tree = Self {
            tokens: Tokens::new(text),
            items: Vec::with_capacity(room.syntax(ITEMS_PER_PART).min(text.len() / USUAL_ITEM)),
        };
        let mut parser =
            Parser { tree, keys: Vec::new(), faults, most_items: room.syntax(ITEMS_PER_PART) };
        match parser.file() {
            Ok(()) => Ok(parser.tree),
            Err(fault) => Err(parser.tree.stray_quote().unwrap_or(*fault)),
        }
    }

    /// Once parsing has failed: whether that is because a quotation mark in a text ended the latest string.
    fn stray_quote(&self) -> Option<Fault> {
        let &(Item::Scalar(Scalar::PlainString | Scalar::EscapedString(_)), span) =
            self.items.last()?
        else {
            return None;
        };
        let (before, after) =
            (&self.text()[..span.range().start], &self.text()[span.range().end..]);
        let line = after.split(['\n', '\r']).next()?;
        let rest = line.trim_start().strip_prefix(',').unwrap_or(line).trim_start();
        let (words, _) = rest.split_once('"')?;
        // Otherwise it is a key that lacks its quotes, or a comma that is missing before one.
        let goes_on = match words.trim_end() {
            "" => {
                line.starts_with('"') && !rest[1..].split_once('"')?.1.trim_start().starts_with(':')
            }
            words => !words.ends_with(':') && !words.starts_with(['}', ']', '{', '/']),
        };
        let fault = Fault::error(
            Span { start: span.end - 1, ..span },
            "this quotation mark ends the string, but its words go on",
        );
        (goes_on
            && before.trim_end().ends_with([':', '[', ','])
            && !line.trim_start().starts_with(':'))
        .then(|| fault.help(r#"within a string, write a quotation mark as `\"`, or use “ and ”"#))
    }

    #[inline]
    fn key(&self, index: usize) -> &str {
        Json { tree: self, index }.string().map_or("", |it| it.text)
    }

    pub(super) fn root(&self) -> Json<'_> {
        Json { tree: self, index: 0 }
    }

    pub(super) fn text(&self) -> &'a str {
        self.tokens.text
    }

    pub(super) fn comments(&self) -> &[(&'a str, Span)] {
        &self.tokens.comments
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
        matches!(self.item(), Item::Scalar(Scalar::Null))
    }

    #[inline]
    pub(super) fn string(self) -> Option<Excerpt<'t>> {
        let (Item::Scalar(scalar), Span { start, end }) = self.tree.items[self.index] else {
            return None;
        };
        let span = Span { start: start + 1, end: end - 1 };
        let text = match scalar {
            Scalar::PlainString => &self.tree.text()[span.range()],
            Scalar::EscapedString(index) => &self.tree.tokens.unescaped[index as usize],
            _ => return None,
        };
        Some(Excerpt { text, span })
    }

    /// A bool, a number or a string.
    pub(super) fn scalar(self) -> Option<Result<Value, Problem>> {
        match self.item() {
            Item::Scalar(Scalar::Bool(truth)) => Some(Ok(truth.into())),
            Item::Scalar(Scalar::Number) => {
                Some(read_number(&self.tree.text()[self.span().range()]))
            }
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
            Item::Scalar(Scalar::Null) => "null",
            Item::Scalar(Scalar::Bool(_)) => "a bool",
            Item::Scalar(Scalar::Number) => "a number",
            Item::Scalar(_) => "a string",
            Item::Array { .. } => "a list",
            Item::Object { .. } => "an object",
        };
        Fault::error(self.span(), format!("expected {wanted}, but found {found}")).code(Code::TYPE)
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
    /// The keys of the open objects: a little of the text, which tells most apart, and the item.
    keys: Vec<([u8; 4], usize)>,
    faults: &'f mut Faults,
    most_items: usize,
}

/// Boxed, since every token's result would otherwise be as large as a fault.
type Parsed<T = ()> = Result<T, Box<Fault>>;

impl<'a> Parser<'a, '_> {
    fn file(&mut self) -> Parsed {
        let first = self.token()?;
        self.value(first, 0)?;
        match self.token()? {
            Token::End => Ok(()),
            extra => Err(self.unexpected(extra, "the end of the file")),
        }
    }

    fn span(&self) -> Span {
        self.tree.tokens.span
    }

    #[inline]
    fn token(&mut self) -> Parsed<Token> {
        self.tree.tokens.next()
    }

    #[cold]
    fn unexpected(&self, token: Token, wanted: &str) -> Box<Fault> {
        let text = self.tree.text();
        if token == Token::End {
            let end = text.trim_end().len();
            let message = format!("expected {wanted}, but the file ends");
            return Fault::error((end..end).into(), message).into();
        }
        let found = quoted(&text[self.span().range()]);
        let fault = Fault::error(self.span(), format!("expected {wanted}, but found {found}"));
        Box::new(if token == Token::Word { fault.help(BARE_WORD) } else { fault })
    }

    #[inline]
    fn value(&mut self, token: Token, depth: usize) -> Parsed {
        match token {
            Token::Scalar(scalar) => self.tree.items.push((Item::Scalar(scalar), self.span())),
            Token::Sign(b'[') => self.container(b']', depth + 1)?,
            Token::Sign(b'{') => self.container(b'}', depth + 1)?,
            other => return Err(self.unexpected(other, "a value")),
        }
        Ok(())
    }

    fn container(&mut self, closer: u8, depth: usize) -> Parsed {
        let opener = self.span();
        if depth > limits::NESTING {
            return Err(Fault::error(opener, limits::too_deep("the JSON"))
                .code(Code::LIMIT)
                .into());
        }
        let (index, first_key) = (self.tree.items.len(), self.keys.len());
        let is_object = closer == b'}';
        self.tree.items.push((Item::Scalar(Scalar::Null), opener));
        let mut token = self.token()?;
        while token != Token::Sign(closer) {
            if is_object {
                token = self.key(token)?;
            }
            self.value(token, depth)?;
            if self.tree.items.len() > self.most_items {
                return Err(Fault::error(self.span(), limits::too_many_parts())
                    .code(Code::LIMIT)
                    .into());
            }
            token = match self.token()? {
                Token::Sign(b',') => self.token()?,
                end if end == Token::Sign(closer) => end,
                other => {
                    return Err(self.unexpected(other, &format!("`,` or `{}`", char::from(closer))));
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
    #[inline]
    fn key(&mut self, token: Token) -> Parsed<Token> {
        let Token::Scalar(key @ (Scalar::PlainString | Scalar::EscapedString(_))) = token else {
            return Err(self.unexpected(token, "a key in double quotes"));
        };
        let index = self.tree.items.len();
        self.tree.items.push((Item::Scalar(key), self.span()));
        let text = self.tree.key(index).as_bytes();
        let byte = |at: usize| text.get(at).copied().unwrap_or(0);
        self.keys
            .push(([text.len() as u8, byte(0), byte(1), byte(text.len().wrapping_sub(1))], index));
        match self.token()? {
            Token::Sign(b':') => self.token(),
            other => Err(self.unexpected(other, "`:`")),
        }
    }

    fn report_duplicates(&mut self, first_key: usize) {
        let (tree, keys) = (&self.tree, &mut self.keys[first_key..]);
        let order = |a: &([u8; 4], usize), b: &([u8; 4], usize)| {
            let sketches = u32::from_le_bytes(a.0).cmp(&u32::from_le_bytes(b.0));
            sketches.then_with(|| tree.key(a.1).cmp(tree.key(b.1)))
        };
        keys.sort_by(order);
        for pair in keys.windows(2).filter(|pair| order(&pair[0], &pair[1]).is_eq()) {
            let (_, index) = pair[1];
            let message = format!("duplicate key {}", quoted(tree.key(index)));
            self.faults.add(
                Fault::error(tree.items[index].1, message)
                    .code(Code::DUPLICATE)
                    .help("keep only one"),
            );
        }
        self.keys.truncate(first_key);
    }
}
