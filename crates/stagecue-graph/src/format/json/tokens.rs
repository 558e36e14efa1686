//! The tokens of JSON with comments.
//!
//! Punctuation and plain strings are nearly all of a file, and are read here. `jsonc-parser` reads
//! the rest, and words the faults.

use std::borrow::Cow;

use jsonc_parser::{Scanner, ScannerOptions, tokens};
use stagecue_story::wording::too_many;
use stagecue_story::{Code, Fault, Span};

use crate::document::limits;

const STRICT: ScannerOptions = ScannerOptions {
    allow_single_quoted_strings: false,
    allow_hexadecimal_numbers: false,
    allow_unary_plus_numbers: false,
    allow_bare_decimal_point_numbers: false,
    allow_non_finite_numbers: false,
    allow_extended_string_escapes: false,
};

pub(super) const BARE_WORD: &str = "a word needs double quotes around it in JSON";

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Token {
    /// One of `{}[],:`.
    Sign(u8),
    Scalar(Scalar),
    /// A bare word.
    Word,
    End,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Scalar {
    Null,
    Bool(bool),
    Number,
    PlainString,
    /// With its position in [`Tokens::unescaped`].
    EscapedString(u32),
}

pub(super) struct Tokens<'a> {
    pub text: &'a str,
    /// Where the latest token stands.
    pub span: Span,
    pub unescaped: Vec<String>,
    pub comments: Vec<(&'a str, Span)>,
}

impl<'a> Tokens<'a> {
    pub(super) fn new(text: &'a str) -> Self {
        Self { text, span: Span::default(), unescaped: Vec::new(), comments: Vec::new() }
    }

    #[inline]
    pub(super) fn next(&mut self) -> Result<Token, Box<Fault>> {
        let (bytes, mut start) = (self.text.as_bytes(), self.span.range().end);
        while let Some(b' ' | b'\n' | b'\r' | b'\t') = bytes.get(start) {
            start += 1;
        }
        match bytes.get(start) {
            Some(&sign @ (b'{' | b'}' | b'[' | b']' | b',' | b':')) => {
                self.span = (start..start + 1).into();
                Ok(Token::Sign(sign))
            }
            Some(b'"') => self.string(start),
            _ => self.scan(start),
        }
    }

    fn string(&mut self, start: usize) -> Result<Token, Box<Fault>> {
        let rest = &self.text.as_bytes()[start + 1..];
        let Some(end) = memchr::memchr3(b'"', b'\\', b'\n', rest).filter(|&end| rest[end] == b'"')
        else {
            return self.scan(start);
        };
        self.span = (start..start + end + 2).into();
        Ok(Token::Scalar(Scalar::PlainString))
    }

    fn scan(&mut self, from: usize) -> Result<Token, Box<Fault>> {
        let mut scanner = Scanner::new(&self.text[from..], &STRICT);
        loop {
            let token = scanner.scan().map_err(|error| {
                let range = error.range();
                self.fault((from + range.start..from + range.end).into(), error.kind())
            })?;
            self.span = (from + scanner.token_start()..from + scanner.token_end()).into();
            let written = &self.text[self.span.range()];
            return Ok(Token::Scalar(match token {
                None => return Ok(Token::End),
                Some(tokens::Token::CommentLine(text) | tokens::Token::CommentBlock(text)) => {
                    self.keep_comment(text)?;
                    continue;
                }
                Some(tokens::Token::Null) => Scalar::Null,
                Some(tokens::Token::Boolean(truth)) => Scalar::Bool(truth),
                Some(tokens::Token::Number(_)) => Scalar::Number,
                Some(tokens::Token::String(_)) if written.contains('\n') => {
                    let fault =
                        Fault::error(self.span, "this string runs past the end of its line");
                    return Err(fault
                        .help("close it with `\"`, or write `\\n` for a line break")
                        .into());
                }
                Some(tokens::Token::String(Cow::Borrowed(_))) => Scalar::PlainString,
                Some(tokens::Token::String(Cow::Owned(text))) => {
                    self.unescaped.push(text);
                    Scalar::EscapedString(self.unescaped.len() as u32 - 1)
                }
                Some(tokens::Token::Word(_)) => return Ok(Token::Word),
                Some(_) => return Ok(written.bytes().next().map_or(Token::End, Token::Sign)),
            }));
        }
    }

    fn keep_comment(&mut self, text: &'a str) -> Result<(), Fault> {
        if self.comments.len() == limits::PARTS {
            return Err(
                Fault::error(self.span, too_many("comments", limits::PARTS)).code(Code::LIMIT)
            );
        }
        self.comments.push((text, self.span));
        Ok(())
    }

    fn fault(&self, span: Span, why: impl std::fmt::Display) -> Fault {
        let fault = Fault::error(span, format!("this is not JSON: {why}"));
        match self.text.get(span.range().start..) {
            Some(rest) if rest.starts_with(['“', '”', '\'']) => {
                fault.help("JSON puts keys and strings between straight double quotes")
            }
            Some(rest) if rest.starts_with(char::is_alphabetic) => fault.help(BARE_WORD),
            Some(rest) if rest.starts_with('`') => fault.help("remove the Markdown fence"),
            _ => fault,
        }
    }
}
