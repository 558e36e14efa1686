//! Reading a line of dialogue or an option: its text, condition and hashtags.

use stagecue_story::Code;
use stagecue_story::wording::quoted;

use super::commands::close_command;
use super::cursor::Cursor;
use super::{Fault, Parsed, Parser};
use crate::program::{Guard, Hole, Id, Line, LineId, Span, Text, digest};

const ESCAPED: &str = "\\<>{}#/[]:\"";

impl Parser<'_> {
    /// A faulty line is reported, and kept without its text so that the blocks around it hold.
    pub(super) fn line(&mut self, cursor: &mut Cursor<'_>) -> LineId {
        cursor.skip_spaces();
        let mut whole = *cursor;
        let line = self.sound_line(cursor).unwrap_or_else(|fault| {
            self.damage(fault, whole.take_rest());
            let text =
                Text { span: whole.since(whole.at()), holes: Span::default(), is_plain: true };
            let (guard, tags) = Default::default();
            Line { text, digest: 0, guard, id: Id::None, tags, precedes_options: false }
        });
        self.program.lines.push(line);
        LineId::at(self.program.lines.len() - 1)
    }

    fn sound_line(&mut self, cursor: &mut Cursor<'_>) -> Parsed<Line> {
        let text = self.text(cursor)?;
        if text.span.is_empty() {
            let help = "write the words first; to begin them with `#`, write `\\#`";
            return Err(cursor.expected("some text").help(help));
        }
        if text.span.end() == cursor.at()
            && self.source[text.span].ends_with(':')
            && cursor.sees("//")
        {
            let slashes = Span::new(cursor.at(), cursor.at() + "//".len());
            let fault = Fault::new(slashes, "this starts a comment, so the rest is not shown");
            self.faults.warning(fault.code(Code::CUT_URL).help("in a URL, write `\\/\\/`"));
        }
        let guard = if cursor.eat("<<") { self.line_condition(cursor)? } else { Guard::default() };
        let (id, tags) = self.hashtags(cursor)?;
        let digest = digest([&self.source[text.span]]);
        Ok(Line { text, digest, guard, id, tags, precedes_options: false })
    }

    fn text(&mut self, cursor: &mut Cursor<'_>) -> Parsed<Text> {
        let (start, first_hole, mut is_plain) = (cursor.at(), self.program.holes.len(), true);
        loop {
            let rest = cursor.rest().as_bytes();
            let is_special = |byte: &u8| matches!(byte, b'\\' | b'{' | b'[' | b'#' | b'<' | b'/');
            let length = rest.iter().position(is_special).unwrap_or(rest.len());
            cursor.advance(length);
            match rest[length..] {
                [] | [b'#', ..] | [b'<', b'<', ..] | [b'/', b'/', ..] => break,
                [b'{', ..] => self.hole(cursor)?,
                [b'\\', next, ..] if ESCAPED.as_bytes().contains(&next) => {
                    is_plain = false;
                    cursor.advance(2);
                }
                [b'\\', ..] => {
                    let fault = Fault::new(cursor.next_span(), "this is no escape");
                    return Err(fault.help("for a backslash, write `\\\\`"));
                }
                [byte, ..] => {
                    is_plain &= byte != b'[';
                    cursor.advance(1);
                }
            }
        }
        let holes = Span::new(first_hole, self.program.holes.len());
        Ok(Text { span: cursor.trimmed_since(start), holes, is_plain })
    }

    pub(super) fn hole(&mut self, cursor: &mut Cursor<'_>) -> Parsed {
        let start = cursor.at();
        cursor.advance(1);
        let expression = self.expression(cursor)?;
        if !cursor.eat("}") {
            return Err(cursor
                .expected("`}`")
                .help("close the expression; a plain brace is `\\{`"));
        }
        self.program.holes.push(Hole { span: cursor.since(start), expression });
        Ok(())
    }

    fn line_condition(&mut self, cursor: &mut Cursor<'_>) -> Parsed<Guard> {
        let once = cursor.eat_word("once");
        let condition = cursor.eat_word("if").then(|| self.expression(cursor)).transpose()?;
        if !once && condition.is_none() {
            let help = "put a command on a line of its own; for plain brackets, write `\\<\\<`";
            return Err(cursor.expected("`if` or `once`").help(help));
        }
        close_command(cursor)?;
        Ok(Guard { once, condition })
    }

    /// Reads to the end of the line.
    pub(super) fn hashtags(&mut self, cursor: &mut Cursor<'_>) -> Parsed<(Id, Span)> {
        let (mut id, first) = (Id::None, self.program.tags.len());
        while cursor.eat("#") {
            cursor.skip_spaces();
            let start = cursor.at();
            while !cursor.is_done()
                && let Some(c) = cursor.peek().filter(|c| !c.is_whitespace() && !"#<".contains(*c))
            {
                cursor.advance(c.len_utf8());
            }
            let tag = cursor.since(start);
            let after = |prefix: &str| Span::new(start + prefix.len(), tag.end());
            let named = match self.source[tag].split_once(':') {
                _ if self.is_too_large() => return Err(Fault::too_many_parts(tag)),
                _ if tag.is_empty() => {
                    return Err(cursor.expected("a hashtag").help("for a plain `#`, write `\\#`"));
                }
                Some((kind @ ("line" | "shadow"), "")) => {
                    return Err(cursor.expected("an id").help(format!("write `#{kind}:some_id`")));
                }
                Some(("line", _)) => Id::Own(after("line:")),
                Some(("shadow", _)) => Id::Shadow(after("shadow:")),
                _ => {
                    self.program.tags.push(tag);
                    continue;
                }
            };
            if std::mem::replace(&mut id, named) != Id::None {
                let message = format!("{} is a second id for this line", quoted(&self.source[tag]));
                return Err(Fault::new(tag, message).help("keep one of the two"));
            }
        }
        if cursor.is_done() {
            return Ok((id, Span::new(first, self.program.tags.len())));
        }
        let help = "a line is text, then one condition, then hashtags; a plain `#` is `\\#`";
        Err(cursor.expected("a hashtag or the end of the line").help(help))
    }
}
