//! Reads an expression into pure blocks.

use std::ops::Range;
use std::sync::Arc;

use stagecue_story::wording::quoted;
use stagecue_story::{Code, Fault, Span};

use super::lexer::{Token, token_at};
use super::{Lowering, Precedence};
use crate::catalog::{FUNCTIONS, Kind, Pure, Shape, core_shape};
use crate::document::value::read_number;
use crate::document::{Cell, limits};
use crate::format::excerpt::Excerpt;

impl Lowering<'_> {
    /// Adds the blocks of an expression, and returns a cell that gives its value.
    pub(crate) fn expression(&mut self, source: Excerpt<'_>) -> Cell {
        let parsed = self.expression_until(source, 0, &Token::End);
        self.or_invalid(parsed.map(|(cell, _)| cell), source.span)
    }

    /// Also returns the offset after `closer`.
    pub(super) fn expression_until(
        &mut self,
        source: Excerpt<'_>,
        from: usize,
        closer: &Token<'_>,
    ) -> Result<(Cell, usize), Fault> {
        let (token, range) = token_at(source, from)?;
        let first_block = self.script.blocks.len();
        let mut parser = Parser { into: self, source, token, range, depth: 0 };
        let cell = parser.binary(Precedence::Or)?;
        match closer {
            _ if parser.token == *closer => Ok((cell, parser.range.end)),
            Token::End if source.text.contains('\'') => Err(parser
                .unexpected("an operator")
                .help(r"a string needs 'quotes', and in JSON an apostrophe within them is `\\'`")),
            Token::End => {
                let whole = quoted(&format!("'{}'", source.text.trim()));
                let fault = parser.unexpected("an operator");
                // Its first word is then no unknown variable.
                self.script.blocks.truncate(first_block);
                Err(fault.help(format!("a string needs single quotes, as in {whole}")))
            }
            _ => Err(parser.unexpected("an operator or `}`")),
        }
    }
}

struct Parser<'a, 'l, 's> {
    into: &'a mut Lowering<'l>,
    source: Excerpt<'s>,
    token: Token<'s>,
    range: Range<usize>,
    depth: usize,
}

impl<'s> Parser<'_, '_, 's> {
    fn span(&self) -> Span {
        self.source.place(self.range.clone())
    }

    fn advance(&mut self) -> Result<Token<'s>, Fault> {
        let (token, range) = token_at(self.source, self.range.end)?;
        self.range = range;
        Ok(std::mem::replace(&mut self.token, token))
    }

    fn eat(&mut self, symbol: &'static str) -> Result<bool, Fault> {
        let found = self.token == Token::Symbol(symbol);
        if found {
            self.advance()?;
        }
        Ok(found)
    }

    fn unexpected(&self, wanted: &str) -> Fault {
        let found = match self.token {
            Token::End => "the text ends".to_owned(),
            _ => format!("found {}", quoted(&self.source.text[self.range.clone()])),
        };
        Fault::error(self.span(), format!("expected {wanted}, but {found}"))
    }

    /// Every path by which the parser calls itself again for the same precedence goes through here.
    fn nested(&mut self, loosest: Precedence) -> Result<Cell, Fault> {
        if self.depth == limits::NESTING {
            return Err(
                Fault::error(self.span(), limits::too_deep("the expression")).code(Code::LIMIT)
            );
        }
        self.depth += 1;
        let cell = self.binary(loosest);
        self.depth -= 1;
        cell
    }

    fn block(&mut self, shape: &Arc<Shape>, span: Span, inputs: Vec<Cell>) -> Result<Cell, Fault> {
        self.into.within_limit(span)?;
        Ok(self.into.script.add_pure(shape, span, inputs))
    }

    fn infix(&mut self, operator: &str, left: Cell, right: Cell) -> Result<Cell, Fault> {
        let function = FUNCTIONS.iter().find(|it| it.written == operator && it.inputs.len() == 2);
        let shape = core_shape(function.map_or(operator, |it| it.block));
        self.block(shape, left.span.to(right.span), vec![left, right])
    }

    fn binary(&mut self, loosest: Precedence) -> Result<Cell, Fault> {
        let mut left = self.operand()?;
        // As in Python, `a < b < c` means `a < b and b < c`. This is that `b`.
        let mut compared = None;
        while let Token::Symbol(operator) = self.token
            && let Some(precedence) = Precedence::of_infix(operator).filter(|it| *it >= loosest)
        {
            self.advance()?;
            let right = self.binary(precedence.tighter())?;
            let comparing = precedence == Precedence::Comparison;
            let middle = std::mem::replace(&mut compared, comparing.then(|| right.clone()));
            left = match middle.filter(|_| comparing) {
                Some(middle) => {
                    let link = self.infix(operator, middle, right)?;
                    self.infix("and", left, link)?
                }
                None => self.infix(operator, left, right)?,
            };
        }
        Ok(left)
    }

    fn operand(&mut self) -> Result<Cell, Fault> {
        let span = self.span();
        let opens = |symbol| ["(", "-", "not", "true", "false"].contains(&symbol);
        if self.token == Token::End || matches!(self.token, Token::Symbol(it) if !opens(it)) {
            return Err(self.unexpected("a value"));
        }
        match self.advance()? {
            Token::Number(digits) => number(digits, span),
            Token::String(text) => Ok(Cell::literal(text, span)),
            Token::Name(name) if self.eat("(")? => self.call(name, span),
            Token::Name(name) => {
                self.block(core_shape("Get"), span, vec![Cell::literal(name, span)])
            }
            Token::Symbol("(") => {
                let inner = self.nested(Precedence::Or)?;
                if self.eat(")")? { Ok(inner) } else { Err(self.unexpected("an operator or `)`")) }
            }
            Token::Symbol("-") => self.negation(span),
            Token::Symbol("not") => {
                let inner = self.nested(Precedence::Not)?;
                self.block(core_shape("Not"), span.to(inner.span), vec![inner])
            }
            truth => Ok(Cell::literal(truth == Token::Symbol("true"), span)),
        }
    }

    fn negation(&mut self, sign: Span) -> Result<Cell, Fault> {
        // The lowest int has no positive twin, so a sign is read with its digits.
        if let Token::Number(digits) = self.token {
            let span = sign.to(self.span());
            self.advance()?;
            return number(&format!("-{digits}"), span);
        }
        let inner = self.nested(Precedence::Unary)?;
        self.block(core_shape("Negate"), sign.to(inner.span), vec![inner])
    }

    fn call(&mut self, name: &str, span: Span) -> Result<Cell, Fault> {
        let mut arguments = Vec::new();
        while !self.eat(")")? {
            arguments.push(self.nested(Precedence::Or)?);
            if !self.eat(",")? && self.token != Token::Symbol(")") {
                return Err(self.unexpected("`,` or `)`"));
            }
        }
        let catalog = self.into.catalog;
        let found = catalog.find(&name.replace('_', "")).filter(|it| called_as(it) == Some(name));
        let Some(shape) = found.or(catalog.find(name).filter(|it| called_as(it) == Some(name)))
        else {
            self.into.faults.unknown(
                span,
                "function",
                name,
                catalog.shapes().filter_map(called_as),
            );
            return Ok(Cell::invalid(span));
        };
        if matches!(name, "min" | "max") && arguments.len() > 2 {
            let first = arguments.remove(0);
            return arguments
                .into_iter()
                .try_fold(first, |a, b| self.block(shape, span, vec![a, b]));
        }
        let inputs = &shape.fields[..shape.fields.len() - 1];
        if inputs.get(arguments.len()..).is_none_or(|rest| rest.iter().any(|it| it.required)) {
            let names: Vec<_> = inputs.iter().map(|it| it.name.as_str()).collect();
            let message = format!("`{name}` cannot take {} argument(s)", arguments.len());
            return Err(
                Fault::error(span, message).help(format!("write `{name}({})`", names.join(", ")))
            );
        }
        if name == "visits" && arguments[0].word().is_none() {
            let fault = Fault::error(arguments[0].span, "`visits` takes a node's id in quotes");
            return Err(fault.help("write it like `visits('gate')`"));
        }
        self.block(shape, span, arguments)
    }
}

fn number(digits: &str, span: Span) -> Result<Cell, Fault> {
    read_number(digits)
        .map(|it| Cell::literal(it, span))
        .map_err(|it| Fault::error(span, it.to_string()))
}

/// The name by which an expression calls a block, if it is a function.
pub(crate) fn called_as(shape: &Shape) -> Option<&str> {
    match shape.kind {
        Kind::Pure(Pure::Visits) => Some("visits"),
        Kind::Pure(Pure::Now) => Some("now"),
        Kind::Pure(Pure::Custom(_)) => Some(&shape.name),
        Kind::Pure(Pure::Function(function)) => {
            crate::document::identifier::is_identifier(function.written).then_some(function.written)
        }
        _ => None,
    }
}
