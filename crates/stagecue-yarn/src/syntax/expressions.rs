//! Reading an expression into postfix terms.

use super::cursor::Cursor;
use super::{Fault, Parsed, Parser};
use crate::program::{
    ConstantId, Expression, Level, Operator, Span, Term, TermKind, Value, VariableId, limits,
};
use stagecue_story::wording::quoted;

/// A longer spelling stands before any that it begins with.
const SYMBOLS: &[(&str, Operator)] = &[
    ("&&", Operator::And),
    ("||", Operator::Or),
    ("^", Operator::Xor),
    ("==", Operator::Equal),
    ("!=", Operator::Unequal),
    ("<=", Operator::LessOrEqual),
    (">=", Operator::GreaterOrEqual),
    ("<", Operator::Less),
    (">", Operator::Greater),
    ("+", Operator::Add),
    ("-", Operator::Subtract),
    ("*", Operator::Multiply),
    ("/", Operator::Divide),
    ("%", Operator::Remainder),
];

const WORDS: &[(&str, Operator)] = &[
    ("and", Operator::And),
    ("or", Operator::Or),
    ("xor", Operator::Xor),
    ("is", Operator::Equal),
    ("eq", Operator::Equal),
    ("neq", Operator::Unequal),
    ("lt", Operator::Less),
    ("lte", Operator::LessOrEqual),
    ("gt", Operator::Greater),
    ("gte", Operator::GreaterOrEqual),
];

fn operator(cursor: &mut Cursor<'_>) -> Option<Operator> {
    cursor.skip_spaces();
    if cursor.is_done() || [">>", "<<", "}", ")", ","].iter().any(|end| cursor.sees(end)) {
        return None;
    }
    let symbol = SYMBOLS.iter().find(|(symbol, _)| cursor.eat(symbol));
    symbol.or_else(|| WORDS.iter().find(|(word, _)| cursor.eat_word(word))).map(|found| found.1)
}

impl Parser<'_> {
    pub(super) fn expression(&mut self, cursor: &mut Cursor<'_>) -> Parsed<Expression> {
        let first = self.program.terms.len();
        self.operations(cursor, 0)?;
        Ok(Expression { terms: Span::new(first, self.program.terms.len()) })
    }

    pub(super) fn push_term(&mut self, kind: TermKind, span: Span) -> Span {
        self.program.terms.push(Term { kind, span });
        span
    }

    /// Operands with the operators between them. Those that wait for a right side bind ever more
    /// tightly, so there are at most as many as there are levels.
    fn operations(&mut self, cursor: &mut Cursor<'_>, depth: usize) -> Parsed<Span> {
        let mut waiting: Vec<(Span, Operator)> = Vec::new();
        loop {
            let mut right = self.operand(cursor, depth)?;
            let next = operator(cursor);
            let level = next.map_or(Level::Logic, Operator::level);
            while let Some((left, operator)) = waiting.pop_if(|(_, it)| it.level() >= level) {
                right = self.push_term(TermKind::Binary(operator), left.to(right));
            }
            match next {
                Some(operator) => waiting.push((right, operator)),
                None if cursor.sees("=") => {
                    return Err(cursor.expected("an operator").help("to compare, write `==`"));
                }
                None => return Ok(right),
            }
        }
    }

    fn operand(&mut self, cursor: &mut Cursor<'_>, depth: usize) -> Parsed<Span> {
        cursor.skip_spaces();
        let start = cursor.at();
        if depth > limits::NESTING {
            let message =
                format!("an expression nests deeper than the limit of {}", limits::NESTING);
            return Err(Fault::new(cursor.next_span(), message));
        }
        if self.is_too_large() {
            return Err(Fault::too_many_parts(cursor.next_span()));
        }
        let kind = match cursor.peek() {
            Some('$') => TermKind::Variable(self.variable_name(cursor)?.0),
            Some('"') => self.constant(Value::written(string(cursor)?)),
            Some('0'..='9') => self.constant(Value::Number(number(cursor)?)),
            Some('.') => case(cursor)?,
            _ if cursor.eat("(") => {
                self.operations(cursor, depth + 1)?;
                close_parenthesis(cursor)?;
                TermKind::Grouped
            }
            _ if cursor.eat("-") => self.operand(cursor, depth + 1).map(|_| TermKind::Negate)?,
            _ if cursor.eat("!") || cursor.eat_word("not") => {
                self.operand(cursor, depth + 1).map(|_| TermKind::Not)?
            }
            _ => self.named(cursor, depth)?,
        };
        Ok(self.push_term(kind, cursor.since(start)))
    }

    fn named(&mut self, cursor: &mut Cursor<'_>, depth: usize) -> Parsed<TermKind> {
        let Some(name) = cursor.name() else {
            let fault = cursor.expected("a value");
            return Err(match cursor.peek() {
                Some('\'' | '“' | '”' | '„' | '‘' | '’' | '«') => {
                    fault.help("a string stands between straight double quotes: \"like this\"")
                }
                Some('{') => fault.help("inside an expression, leave the braces out"),
                _ => fault.help("write a number, a \"string\", `true`, `false` or a `$variable`"),
            });
        };
        let word = &self.source[name];
        if let Ok(value) = word.parse() {
            return Ok(self.constant(Value::Bool(value)));
        }
        if cursor.sees(".") {
            return case(cursor);
        }
        if !cursor.eat("(") {
            let help = match word.to_ascii_lowercase().as_str() {
                bool @ ("true" | "false") => format!("write `{bool}`"),
                "null" => "Yarn has no `null`; use 0, \"\" or `false`".to_owned(),
                _ => "a variable begins with `$`, and a string stands between quotes".to_owned(),
            };
            let message = format!("{} is not a value", quoted(word));
            return Err(Fault::new(name, message).help(help));
        }
        let mut arguments = 0;
        if !cursor.eat(")") {
            while arguments == 0 || cursor.eat(",") {
                self.operations(cursor, depth + 1)?;
                arguments += 1;
            }
            close_parenthesis(cursor)?;
        }
        Ok(TermKind::Call { function: self.function(name), arguments })
    }

    pub(super) fn variable_name(&mut self, cursor: &mut Cursor<'_>) -> Parsed<(VariableId, Span)> {
        cursor.skip_spaces();
        let start = cursor.at();
        if !cursor.eat("$") {
            return Err(cursor.expected("a variable").help("a variable begins with `$`"));
        }
        let help = "a name begins with a letter or `_`, as in `$gold`";
        cursor.name().ok_or_else(|| cursor.expected("a variable's name").help(help))?;
        Ok((self.variable(cursor.since(start)), cursor.since(start)))
    }

    fn constant(&mut self, value: Value) -> TermKind {
        self.program.constants.push(value);
        TermKind::Constant(ConstantId::at(self.program.constants.len() - 1))
    }
}

fn close_parenthesis(cursor: &mut Cursor<'_>) -> Parsed {
    let help = "close the parenthesis, or put an operator between two values";
    if cursor.eat(")") { Ok(()) } else { Err(cursor.expected("`)`").help(help)) }
}

fn case(cursor: &mut Cursor<'_>) -> Parsed<TermKind> {
    cursor.advance(1);
    let help = "write a case as `Food.Apple` or `.Apple`, and a fraction as `0.5`";
    cursor.name().map(|_| TermKind::Case).ok_or_else(|| cursor.expected("a case").help(help))
}

fn number(cursor: &mut Cursor<'_>) -> Parsed<f32> {
    let rest = cursor.rest();
    let span = cursor.take_while(|c| c.is_ascii_digit() || c == '.');
    let digits = &rest[..span.range().len()];
    match digits.parse::<f32>() {
        Ok(number) if number.is_infinite() => {
            let fault = Fault::new(span, "this number is too large");
            Err(fault.help("numbers reach to about 3.4E+38"))
        }
        Ok(number) if !digits.ends_with('.') => Ok(number),
        _ => {
            let fault = Fault::new(span, format!("{} is not a number", quoted(digits)));
            Err(fault.help("write one as `12` or `0.5`"))
        }
    }
}

fn string(cursor: &mut Cursor<'_>) -> Parsed<String> {
    let (opening, mut text) = (cursor.next_span(), String::new());
    let mut chars = cursor.rest().char_indices().skip(1).peekable();
    while let Some((at, c)) = chars.next() {
        match c {
            '"' => {
                cursor.advance(at + 1);
                return Ok(text);
            }
            '\\' => text.push(chars.next_if(|(_, c)| matches!(c, '"' | '\\')).map_or(c, |it| it.1)),
            _ => text.push(c),
        }
    }
    let fault = Fault::new(opening, "this string is never closed");
    Err(fault.help("end it with `\"` on the same line; a quote inside it is `\\\"`"))
}
