//! The variables and nodes that an expression names.

use std::ops::Range;

use stagecue_story::Span;

use crate::catalog::Catalog;
use crate::format::excerpt::Excerpt;
use crate::format::expr::lexer::{Token, token_at};
use crate::format::expr::parser::called_as;
use crate::format::expr::text::split;

/// One use of a name.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Mention {
    /// What it names.
    pub of: Mentioned,
    /// The name.
    pub name: String,
    /// Its bytes, with any quotes.
    pub range: Range<usize>,
}

/// What a name stands for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mentioned {
    /// A variable.
    Variable,
    /// A node, in `visits`.
    Node,
}

/// The names in an expression.
pub fn mentions_in_expression(source: &str) -> Vec<Mention> {
    let mut found = Vec::new();
    scan(source, 0, &mut found);
    found
}

/// The names in the `{expressions}` of a text.
pub fn mentions_in_text(source: &str) -> Vec<Mention> {
    let mut found = Vec::new();
    let _pieces = split(source, |open| Ok::<_, ()>(scan(source, open + 1, &mut found)));
    found
}

/// What an expression can call, each with its documentation.
pub fn functions(catalog: &Catalog) -> Vec<(String, String)> {
    catalog.shapes().filter_map(|it| Some((called_as(it)?.to_owned(), it.doc.clone()))).collect()
}

/// Reads to the end or past a `}`, and gives the offset there.
fn scan(text: &str, mut at: usize, found: &mut Vec<Mention>) -> usize {
    let source = Excerpt { text, span: Span::default() };
    let mut callee = "";
    loop {
        let Ok((token, range)) = token_at(source, at) else {
            // What follows a stray character still counts.
            at += text[at..].chars().next().map_or(0, char::len_utf8);
            continue;
        };
        at = range.end;
        let is_called = || matches!(token_at(source, at), Ok((Token::Symbol("("), _)));
        match token {
            Token::End | Token::Symbol("}") => return at,
            Token::Symbol("(") => continue,
            Token::Name(name) if is_called() => {
                callee = name;
                continue;
            }
            Token::Name(name) => {
                found.push(Mention { of: Mentioned::Variable, name: name.to_owned(), range });
            }
            Token::String(name) if callee == "visits" => {
                found.push(Mention { of: Mentioned::Node, name, range });
            }
            _ => {}
        }
        callee = "";
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_are_told_from_strings_functions_and_prose() {
        let found =
            mentions_in_text("gold {{gold}} {min(gold, 2) = visits('inn') + len('}gold')} {x");
        let names = Vec::from_iter(found.iter().map(|it| (it.of, it.name.as_str())));
        let (variable, node) = (Mentioned::Variable, Mentioned::Node);
        assert_eq!(names, [(variable, "gold"), (node, "inn"), (variable, "x")]);
    }
}
