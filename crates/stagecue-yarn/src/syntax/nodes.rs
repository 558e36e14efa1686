//! Reading a file: each node's headers, and then its body.

use super::cursor::{Cursor, lines};
use super::{Fault, Parsed, Parser, TooLarge};
use crate::program::{GroupKind, Guard, Node, NodeId, Op, Pc, Span, Statement, limits};
use stagecue_story::Code;
use stagecue_story::wording::quoted;

/// A node that is being read.
#[derive(Default)]
struct Head {
    first_line: Span,
    title: Option<Span>,
    subtitle: Option<Span>,
    headers: Vec<(Span, Span)>,
    when: Vec<Guard>,
    /// It is there once `---` has been read.
    enter: Option<Pc>,
    has_stray_text: bool,
}

fn is_rule(cursor: &Cursor<'_>, rule: &str) -> bool {
    let mut after = *cursor;
    after.eat(rule) && after.take_rest().is_empty()
}

impl Parser<'_> {
    pub(super) fn file(&mut self, file: Span) -> Result<(), TooLarge> {
        let mut open: Option<Head> = None;
        for mut cursor in lines(self.source, file) {
            let start = cursor.at();
            let indentation = cursor.indentation();
            let span = || cursor.clone().take_rest();
            match &mut open {
                Some(Head { enter: Some(_), .. }) if cursor.rest().is_empty() => {
                    self.blank_line(indentation, cursor.since(start));
                }
                _ if cursor.is_done() => {}
                _ if cursor.rest().len() > limits::STRING_BYTES => {
                    let message = format!(
                        "this line is over the limit of {} MiB",
                        limits::STRING_BYTES >> 20
                    );
                    self.damage(Fault::new(span(), message).help("split it"), span());
                }
                None if cursor.sees("#") => {}
                _ if is_rule(&cursor, "===") => self.end_node(open.take(), span()),
                Some(Head { enter: Some(_), .. }) => self.body_line(indentation, cursor),
                _ => {
                    let head =
                        open.get_or_insert_with(|| Head { first_line: span(), ..Head::default() });
                    if is_rule(&cursor, "---") {
                        head.enter =
                            Some(self.emit(Op::Enter, head.title.unwrap_or(head.first_line)));
                    } else if let Err(fault) = self.header(head, &mut cursor.clone()) {
                        self.damage(fault, span());
                    }
                }
            }
            if self.is_too_large() {
                self.faults.error(Fault::too_many_parts(cursor.next_span()));
                return Err(TooLarge);
            }
        }
        if let Some(head) = open {
            if head.enter.is_some() {
                let span = head.title.unwrap_or(head.first_line);
                let fault = Fault::new(span, "this node never ends");
                self.faults.error(fault.help("add a line of `===` after its last line"));
            }
            self.end_node(Some(head), Span::new(file.end(), file.end()));
        }
        Ok(())
    }

    pub(super) fn damage(&mut self, fault: Fault, line: Span) {
        self.declarations.damaged.push(line);
        // The file's loop says this once, and stops.
        if !self.is_too_large() {
            self.faults.error(fault);
        }
    }

    fn header(&mut self, head: &mut Head, cursor: &mut Cursor<'_>) -> Parsed {
        self.other_parts += 1;
        let line = cursor.clone().take_rest();
        let Some(key) = cursor.name().filter(|_| cursor.eat(":")) else {
            let fault = Fault::new(line, "expected a header, such as `title: Start`");
            let help = "a node is its headers, a line of `---`, its body, and a line of `===`";
            let is_first = !std::mem::replace(&mut head.has_stray_text, true);
            return if is_first { Err(fault.help(help)) } else { Ok(()) };
        };
        let value = cursor.clone().take_rest();
        head.headers.push((key, value));
        let (name, slot) = match &self.source[key] {
            "title" => ("title", &mut head.title),
            "subtitle" => ("subtitle", &mut head.subtitle),
            "when" => {
                let guard = self.when(cursor);
                head.when.push(*guard.as_ref().unwrap_or(&Guard::default()));
                return guard.map(drop);
            }
            "tracking" if !matches!(&self.source[value], "always" | "never") => {
                let fault =
                    Fault::new(value, "this `tracking` has no effect").code(Code::NO_EFFECT);
                self.faults.warning(fault.help("write `always` or `never`"));
                return Ok(());
            }
            _ => return Ok(()),
        };
        if slot.replace(value).is_some() {
            let fault = Fault::new(line, format!("this node has a second `{name}`"));
            return Err(fault.help("keep one, or end the first node with `---` and `===`"));
        }
        cursor.skip_spaces();
        if name == "title" && cursor.name() != Some(value) {
            let message = format!("{} cannot be a title", quoted(&self.source[value]));
            let help = "a title is a letter or `_`, and then letters, digits and `_`";
            return Err(Fault::new(value, message).help(help));
        }
        Ok(())
    }

    fn when(&mut self, cursor: &mut Cursor<'_>) -> Parsed<Guard> {
        let help = "write `always`, `once`, a condition, or `once if` and a condition";
        cursor.skip_spaces();
        if cursor.is_done() {
            return Err(cursor.expected("a condition").help(help));
        }
        let always = cursor.eat_word("always");
        let once = !always && cursor.eat_word("once");
        let has_condition = !always && (!once || cursor.eat_word("if"));
        let condition = has_condition.then(|| self.expression(cursor)).transpose()?;
        cursor.skip_spaces();
        let guard = cursor.is_done().then_some(Guard { once, condition });
        guard.ok_or_else(|| cursor.expected("the end of the line").help(help))
    }

    fn end_node(&mut self, head: Option<Head>, rule: Span) {
        let Some(head) = head else {
            let fault = Fault::new(rule, "this `===` ends no node");
            return self.faults.error(fault.help("remove it"));
        };
        let title_span = head.title.unwrap_or(head.first_line);
        let enter = head.enter.unwrap_or_else(|| {
            if !head.has_stray_text {
                let fault = Fault::new(title_span, "this node has no body");
                let help = "after its headers, write `---`, its lines, and `===`";
                self.faults.error(fault.help(help));
            }
            self.emit(Op::Enter, title_span)
        });
        if head.title.is_none() && !head.has_stray_text {
            let fault = Fault::new(title_span, "this node has no title");
            self.faults.error(fault.help("add a header such as `title: Start`, in lower case"));
        }
        self.end_all_blocks();
        let leave = self.emit(Op::Leave, rule);
        let (name, id) = (&self.source[title_span], NodeId::at(self.program.nodes.len()));
        let title = self.title(name);
        let subtitle = head.subtitle.filter(|span| !span.is_empty() && !head.when.is_empty());
        let subtitle = subtitle.map(|it| (self.title(&format!("{name}.{}", &self.source[it])), it));
        for named in head.title.map(|_| title).into_iter().chain(subtitle.map(|it| it.0)) {
            self.program.titles[named].nodes.push(id);
        }
        let Head { headers, when, .. } = head;
        self.program.nodes.push(Node { title, title_span, subtitle, headers, when, enter, leave });
    }

    fn body_line(&mut self, indentation: usize, mut cursor: Cursor<'_>) {
        let start = cursor;
        if let Err(fault) = self.statements(indentation, &mut cursor) {
            self.damage(fault, start.clone().take_rest());
        }
    }

    /// Commands may share a line with each other, and with what follows them.
    fn statements(&mut self, indentation: usize, cursor: &mut Cursor<'_>) -> Parsed {
        let item = [("->", GroupKind::Options), ("=>", GroupKind::Lines)];
        let item = item.iter().find(|(arrow, _)| cursor.sees(arrow)).map(|(_, kind)| *kind);
        let goes_on = self.dedent(indentation, item);
        loop {
            let start = cursor.at();
            self.check_enum_body(*cursor)?;
            if let Some(kind) = item {
                cursor.advance("->".len());
                if !goes_on {
                    self.open_group(kind, indentation, cursor.since(start))?;
                }
                let line = self.line(cursor);
                self.add_item(kind, indentation, line, cursor.trimmed_since(start));
                self.blocks.last_line = None;
                return Ok(());
            }
            if !cursor.sees("<<") {
                self.check_not_header_rule(cursor)?;
                let line = self.line(cursor);
                self.emit(Op::Say(line), cursor.trimmed_since(start));
                self.blocks.last_line = Some(line);
                return Ok(());
            }
            self.blocks.last_line = None;
            self.other_parts += 1;
            self.command(cursor)?;
            cursor.skip_spaces();
            if cursor.is_done() || cursor.sees("#") || self.is_too_large() {
                return self.hashtags(cursor).map(drop);
            }
            if cursor.sees("->") || cursor.sees("=>") || cursor.sees(">") {
                let help = "put it on a line of its own, or remove it";
                return Err(cursor.expected("the end of the line").help(help));
            }
        }
    }

    fn check_enum_body(&self, mut cursor: Cursor<'_>) -> Parsed {
        let start = cursor;
        if !self.blocks.is_in_enum()
            || (cursor.sees("<<") && matches!(self.keyword(&mut cursor), "case" | "endenum"))
        {
            return Ok(());
        }
        let fault = Fault::new(start.clone().take_rest(), "an enum holds only cases");
        Err(fault.help("write `<<case Name>>`, or end the enum with `<<endenum>>`"))
    }

    /// A node that lacks its `===` would else show the next one's headers as dialogue.
    fn check_not_header_rule(&self, cursor: &Cursor<'_>) -> Parsed {
        /// How far back a `title` is looked for.
        const HEADERS: usize = 32;
        if !is_rule(cursor, "---") {
            return Ok(());
        }
        let said = |statement: &Statement| {
            matches!(statement.op, Op::Say(_))
                .then(|| (statement.span, &self.source[statement.span]))
        };
        let before = self.program.statements.iter().rev().take(HEADERS).map_while(said);
        let mut like_headers = before.take_while(|(_, text)| text.contains(':'));
        let Some((span, _)) = like_headers.find(|(_, text)| text.starts_with("title:")) else {
            return Ok(());
        };
        let fault = Fault::new(span, "a node begins here, inside the one before");
        Err(fault.help("end that one with a line of `===`"))
    }
}
