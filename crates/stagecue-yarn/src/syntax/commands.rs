//! Reading what stands between `<<` and `>>`.

use super::blocks::Opener;
use super::cursor::Cursor;
use super::{Declaration, EnumDeclaration, Fault, Parsed, Parser};
use crate::program::{Expression, Guard, Op, Operator, Span, Target, TermKind, Text};

const COMPOUND: &[(&str, Operator)] = &[
    ("+=", Operator::Add),
    ("-=", Operator::Subtract),
    ("*=", Operator::Multiply),
    ("/=", Operator::Divide),
    ("%=", Operator::Remainder),
];

pub(super) fn close_command(cursor: &mut Cursor<'_>) -> Parsed {
    if cursor.eat(">>") {
        return Ok(());
    }
    let help = match cursor.rest().contains(">>") {
        true => "remove it, or put an operator before it",
        false => "close the command with `>>` on the same line",
    };
    Err(cursor.expected("`>>`").help(help))
}

fn assignment(cursor: &mut Cursor<'_>) -> Parsed {
    if !cursor.eat("==") && (cursor.eat("=") || cursor.eat_word("to")) {
        return Ok(());
    }
    Err(cursor.expected("`=` or `to`").help("give the variable a value, as in `$gold = 0`"))
}

fn name(cursor: &mut Cursor<'_>, what: &str) -> Parsed<Span> {
    cursor.skip_spaces();
    let help = "a name is a letter or `_`, and then letters, digits and `_`";
    cursor.name().ok_or_else(|| cursor.expected(what).help(help))
}

impl<'a> Parser<'a> {
    /// The first word of the command at the cursor, if it could be a keyword. It is taken.
    pub(super) fn keyword(&self, cursor: &mut Cursor<'_>) -> &'a str {
        cursor.advance("<<".len());
        cursor.skip_spaces();
        let word = cursor.name();
        let ends = cursor.peek().is_none_or(|c| c.is_whitespace() || ">($!".contains(c));
        word.filter(|_| ends).map_or("", |word| &self.source[word])
    }

    pub(super) fn command(&mut self, cursor: &mut Cursor<'_>) -> Parsed {
        let (opening, start) = (*cursor, cursor.at());
        let keyword = self.keyword(cursor);
        let head = cursor.since(start);
        let op = match keyword {
            "if" | "elseif" | "once" => return self.test(keyword, head, cursor),
            "else" => return self.otherwise(head, cursor),
            "endif" => return self.close(Opener::If, head).and_then(|()| close_command(cursor)),
            "endonce" => {
                return self.close(Opener::Once, head).and_then(|()| close_command(cursor));
            }
            "endenum" => {
                return self.close(Opener::Enum, head).and_then(|()| close_command(cursor));
            }
            "enum" => return self.enumeration(head, cursor),
            "case" => return self.case(head, cursor),
            "declare" => return self.declaration(cursor),
            "set" => self.set(cursor)?,
            "call" => Op::Call(self.call(cursor)?),
            "jump" => Op::Jump(self.target(cursor)?),
            "detour" => Op::Detour(self.target(cursor)?),
            "return" => Op::Return,
            "stop" if cursor.rest().trim_start().starts_with(">>") => Op::Stop,
            _ => {
                *cursor = opening;
                Op::Command(self.command_text(cursor)?)
            }
        };
        close_command(cursor)?;
        self.emit(op, cursor.since(start));
        Ok(())
    }

    /// The block opens even if its condition is faulty, so that its end is no second fault.
    fn test(&mut self, keyword: &str, head: Span, cursor: &mut Cursor<'_>) -> Parsed {
        let once = keyword == "once";
        let has_condition = !once || cursor.eat_word("if");
        let condition = has_condition.then(|| self.expression(cursor)).transpose();
        let condition = condition.and_then(|it| close_command(cursor).map(|()| it));
        let guard = Guard { once, condition: condition.as_ref().ok().copied().flatten() };
        let span = cursor.since(head.start());
        match keyword {
            "elseif" => self.next_branch(Some(guard), span)?,
            _ => self.open_test(guard, span)?,
        }
        condition.map(drop)
    }

    fn otherwise(&mut self, head: Span, cursor: &mut Cursor<'_>) -> Parsed {
        if cursor.eat_word("if") {
            let span = cursor.since(head.start());
            self.test("elseif", head, cursor)?;
            let fault = Fault::new(span, "`else if` is one word in Yarn");
            return Err(fault.help("write `<<elseif …>>`"));
        }
        self.next_branch(None, head)?;
        close_command(cursor)
    }

    fn enumeration(&mut self, head: Span, cursor: &mut Cursor<'_>) -> Parsed {
        self.open_enum(head)?;
        let name = name(cursor, "the enum's name");
        let span = name.as_ref().map_or(cursor.since(cursor.at()), |name| *name);
        self.declarations.enums.push(EnumDeclaration { name: span, cases: Vec::new() });
        name.and_then(|_| close_command(cursor))
    }

    fn case(&mut self, head: Span, cursor: &mut Cursor<'_>) -> Parsed {
        if !self.blocks.is_in_enum() {
            let fault = Fault::new(head, "this `case` is not in an enum");
            return Err(fault.help("put it between `<<enum Name>>` and `<<endenum>>`"));
        }
        let name = name(cursor, "the case's name")?;
        let value = (cursor.eat("=") || cursor.eat_word("to")).then(|| self.expression(cursor));
        let value = value.transpose()?;
        if let Some(declared) = self.declarations.enums.last_mut() {
            declared.cases.push((name, value));
        }
        close_command(cursor)
    }

    fn declaration(&mut self, cursor: &mut Cursor<'_>) -> Parsed {
        let (variable, span) = self.variable_name(cursor)?;
        assignment(cursor)?;
        let value = self.expression(cursor)?;
        let ty = cursor.eat_word("as").then(|| name(cursor, "a type")).transpose()?;
        self.declarations.variables.push(Declaration { variable, name: span, value, ty });
        close_command(cursor)
    }

    fn set(&mut self, cursor: &mut Cursor<'_>) -> Parsed<Op> {
        let (variable, span) = self.variable_name(cursor)?;
        let Some((_, operator)) = COMPOUND.iter().find(|(symbol, _)| cursor.eat(symbol)) else {
            assignment(cursor)?;
            return Ok(Op::Set(variable, self.expression(cursor)?));
        };
        let first = self.program.terms.len();
        self.push_term(TermKind::Variable(variable), span);
        let right = self.expression(cursor)?;
        self.push_term(TermKind::Binary(*operator), span.to(self.program.span_of(right)));
        Ok(Op::Set(variable, Expression { terms: Span::new(first, self.program.terms.len()) }))
    }

    fn call(&mut self, cursor: &mut Cursor<'_>) -> Parsed<Expression> {
        let call = self.expression(cursor)?;
        if let [.., last] = self.program.terms_of(call)
            && !matches!(last.kind, TermKind::Call { .. })
        {
            let fault = Fault::new(last.span, "`call` takes one call of a function");
            return Err(fault.help("write `<<call name(…)>>`"));
        }
        Ok(call)
    }

    fn target(&mut self, cursor: &mut Cursor<'_>) -> Parsed<Target> {
        if cursor.eat("{") {
            let expression = self.expression(cursor)?;
            let closed = cursor.eat("}").then_some(Target::Computed(expression));
            return closed.ok_or_else(|| cursor.expected("`}`").help("close the expression"));
        }
        let help = "write `<<jump Title>>`, or an expression in braces: `<<jump {$where}>>`";
        let title = name(cursor, "a node's title").map_err(|fault| fault.help(help))?;
        let last = if cursor.eat(".") { name(cursor, "a subtitle")? } else { title };
        let span = title.to(last);
        Ok(Target::Named(self.title(&self.source[span]), span))
    }

    fn command_text(&mut self, cursor: &mut Cursor<'_>) -> Parsed<Text> {
        cursor.advance("<<".len());
        cursor.skip_spaces();
        let (start, first_hole) = (cursor.at(), self.program.holes.len());
        loop {
            cursor.take_while(|c| c != '{' && c != '>');
            match cursor.peek() {
                Some('{') => self.hole(cursor)?,
                Some(_) if !cursor.sees(">>") => cursor.advance(1),
                _ => break,
            }
        }
        let span = cursor.trimmed_since(start);
        if span.is_empty() {
            return Err(cursor.expected("a command").help("name it, as in `<<fade_in>>`"));
        }
        Ok(Text { span, holes: Span::new(first_hole, self.program.holes.len()), is_plain: false })
    }
}
