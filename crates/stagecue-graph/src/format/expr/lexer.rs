//! Splits an expression into tokens.

use std::ops::Range;

use stagecue_story::Fault;
use stagecue_story::wording::quoted;
use unicode_ident::is_xid_continue;

use crate::document::identifier::{KEYWORDS, starts_name};
use crate::format::excerpt::Excerpt;

/// Each symbol and what it is read as. A longer one comes before its prefix.
const SYMBOLS: [(&str, &str); 18] = [
    ("&&", "and"),
    ("||", "or"),
    ("==", "=="),
    ("!=", "!="),
    ("<=", "<="),
    (">=", ">="),
    ("!", "not"),
    ("<", "<"),
    (">", ">"),
    ("+", "+"),
    ("-", "-"),
    ("*", "*"),
    ("/", "/"),
    ("%", "%"),
    ("(", "("),
    (")", ")"),
    (",", ","),
    ("}", "}"),
];

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Token<'a> {
    Number(&'a str),
    String(String),
    /// A variable, or a function with its namespace.
    Name(&'a str),
    /// An operator, a bracket or a keyword.
    Symbol(&'static str),
    End,
}

/// The first token at or after `from`, and the bytes that it takes.
pub(crate) fn token_at(
    source: Excerpt<'_>,
    from: usize,
) -> Result<(Token<'_>, Range<usize>), Fault> {
    let rest = source.text[from..].trim_start();
    let start = source.text.len() - rest.len();
    let Some(first) = rest.chars().next() else { return Ok((Token::End, start..start)) };
    let digit_at = |index: usize| rest.as_bytes().get(index).is_some_and(u8::is_ascii_digit);
    let (token, length) = if digit_at(0) || (first == '.' && digit_at(1)) {
        let digits = number(rest);
        (Token::Number(digits), digits.len())
    } else if starts_name(first) {
        let name = &rest[..rest.find(|c| !is_xid_continue(c) && c != '.').unwrap_or(rest.len())];
        let keyword = KEYWORDS.into_iter().find(|keyword| *keyword == name);
        (keyword.map_or(Token::Name(name), Token::Symbol), name.len())
    } else if matches!(first, '\'' | '"') {
        string(rest, first).map_err(|(part, message)| {
            Fault::error(source.place(start + part.start..start + part.end), message)
        })?
    } else if let Some((written, read)) = SYMBOLS.iter().find(|(it, _)| rest.starts_with(it)) {
        (Token::Symbol(read), written.len())
    } else {
        return Err(stray(source, start, first));
    };
    Ok((token, start..start + length))
}

fn stray(source: Excerpt<'_>, at: usize, c: char) -> Fault {
    let message = format!("unexpected {} in an expression", quoted(&c.to_string()));
    let fault = Fault::error(source.place(at..at + c.len_utf8()), message);
    match c {
        '=' => fault.help("compare with `==`; to change a variable, use a `set` node"),
        '&' | '|' => fault.help("write `and` or `or`"),
        '‘' | '’' | '“' | '”' => {
            fault.help("put a string between straight quotes: 'like this'")
        }
        '–' | '—' | '−' => fault.help("type a plain `-`"),
        '{' | '$' => fault.help("in an expression, a variable is written by its bare name"),
        _ => fault,
    }
}

fn number(text: &str) -> &str {
    let bytes = text.as_bytes();
    let digits_from =
        |at: usize| at + bytes[at..].iter().take_while(|it| it.is_ascii_digit()).count();
    let mut end = digits_from(0);
    if bytes.get(end) == Some(&b'.') {
        end = digits_from(end + 1);
    }
    match bytes[end..] {
        [b'e' | b'E', b'0'..=b'9', ..] => end = digits_from(end + 1),
        [b'e' | b'E', b'+' | b'-', b'0'..=b'9', ..] => end = digits_from(end + 2),
        _ => {}
    }
    &text[..end]
}

fn string(text: &str, quote: char) -> Result<(Token<'_>, usize), (Range<usize>, &'static str)> {
    let mut value = String::new();
    let mut chars = text.char_indices().skip(1);
    while let Some((at, c)) = chars.next() {
        value.push(match c {
            _ if c == quote => return Ok((Token::String(value), at + 1)),
            '\\' => match chars.next() {
                Some((_, 'n')) => '\n',
                Some((_, 't')) => '\t',
                Some((_, escaped @ ('\\' | '\'' | '"'))) => escaped,
                _ => return Err((at..at + 1, r#"a `\` must be followed by one of \ ' " n t"#)),
            },
            _ => c,
        });
    }
    Err((0..text.len(), "this string has no closing quote"))
}
