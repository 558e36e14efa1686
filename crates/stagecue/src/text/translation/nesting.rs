//! What Fluent's parser must not be given. It recurses at each `{` and `(` with no limit of its own,
//! and panics where a letter outside ASCII cuts a `\u` escape short.

use super::problem::{Kind, Problem};
use crate::dialogue::markup::MAX_NESTING;

#[derive(Clone, Copy, PartialEq)]
enum Within {
    Expression,
    Call,
    /// The text of a select's variants, in which only braces count.
    Variants,
}

/// Follows the brackets of a pattern, a character at a time.
#[derive(Default)]
pub(super) struct Brackets {
    open: Vec<Within>,
    in_string: bool,
    previous: Option<char>,
}

impl Brackets {
    pub(super) fn depth(&self) -> usize {
        self.open.len()
    }

    pub(super) fn is_in_expression(&self) -> bool {
        !self.in_string && self.open.last().is_some_and(|it| *it != Within::Variants)
    }

    fn is_after_backslash(&self) -> bool {
        self.in_string && self.previous == Some('\\')
    }

    pub(super) fn take(&mut self, c: char) {
        let is_escaped = self.is_after_backslash();
        let previous = std::mem::replace(&mut self.previous, Some(c).filter(|_| !is_escaped));
        match (c, self.open.last_mut()) {
            _ if self.in_string => self.in_string = c != '\n' && (c != '"' || is_escaped),
            ('{', _) => self.open.push(Within::Expression),
            ('}', _) | (')', Some(Within::Call)) => drop(self.open.pop()),
            (_, None | Some(Within::Variants)) => {}
            ('"', _) => self.in_string = true,
            ('(', _) => self.open.push(Within::Call),
            ('>', Some(within)) if previous == Some('-') => *within = Within::Variants,
            _ => {}
        }
    }
}

/// How many digits `escape`, which follows a backslash, should have and does not.
fn digits_wanted(escape: &str) -> Option<usize> {
    let wanted = [('u', 4), ('U', 6)].into_iter().find(|(sign, _)| escape.starts_with(*sign))?.1;
    let digits = escape.bytes().skip(1).take(wanted).take_while(u8::is_ascii_hexdigit).count();
    (digits < wanted).then_some(wanted)
}

pub(super) fn refuse_hazards(source: &str) -> Result<(), Problem> {
    let mut brackets = Brackets::default();
    for (index, line) in
        source.split_inclusive('\n').enumerate().filter(|(_, line)| !line.starts_with('#'))
    {
        // After a fault, the parser starts afresh at the next entry.
        let after_name =
            line.trim_start_matches(|c: char| c.is_ascii_alphanumeric() || "_-".contains(c));
        if after_name.len() < line.len() && after_name.trim_start_matches(' ').starts_with('=') {
            brackets = Brackets::default();
        }
        for (at, c) in line.char_indices() {
            if brackets.is_after_backslash()
                && let Some(digits) = digits_wanted(&line[at..])
            {
                let message = format!("`\\{c}` must be followed by {digits} hexadecimal digits");
                return Err(Problem::new(Kind::Syntax, message).at(index + 1));
            }
            brackets.take(c);
            if brackets.depth() > MAX_NESTING {
                let message = format!("brackets nest deeper than the limit of {MAX_NESTING}");
                return Err(Problem::new(Kind::Syntax, message).at(index + 1));
            }
        }
    }
    Ok(())
}
