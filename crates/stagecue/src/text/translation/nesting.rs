//! Fluent's parser recurses at each `{` and `(`, and has no limit of its own.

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

    pub(super) fn take(&mut self, c: char) {
        let is_escaped = self.in_string && self.previous == Some('\\');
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

pub(super) fn refuse_deep_nesting(source: &str) -> Result<(), Problem> {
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
        for c in line.chars() {
            brackets.take(c);
            if brackets.depth() > MAX_NESTING {
                let message = format!("brackets nest deeper than the limit of {MAX_NESTING}");
                return Err(Problem::new(Kind::Syntax, message).at(index + 1));
            }
        }
    }
    Ok(())
}
