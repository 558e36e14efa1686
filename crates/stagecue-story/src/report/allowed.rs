//! The warnings that a writer has silenced in place.

use std::collections::HashSet;

use super::code::Code;

const OPENING: &str = "allow(";
const COMMENT_MARKS: [&str; 5] = ["//", "/*", "<!--", "#", "\"comment\""];

/// Each code that a file allows, with the line, from 1, on which it does.
pub(super) struct Allowed<'a>(HashSet<(usize, &'a str)>);

impl<'a> Allowed<'a> {
    /// An `allow(…)` counts for its own line. In a line that is all comment, it counts for the next
    /// line that is not.
    pub(super) fn of(text: &'a str) -> Self {
        let (mut allowed, mut waiting) = (HashSet::new(), Vec::new());
        if !text.contains(OPENING) {
            return Self(allowed);
        }
        for (line, number) in text.lines().flat_map(|line| line.split('\r')).zip(1..) {
            waiting.extend(codes(line));
            if !COMMENT_MARKS.iter().any(|mark| line.trim_start().starts_with(mark)) {
                allowed.extend(waiting.drain(..).map(|code| (number, code)));
            }
        }
        Self(allowed)
    }

    pub(super) fn has(&self, line: usize, code: Code) -> bool {
        self.0.contains(&(line, code.as_str()))
    }
}

fn codes(comment: &str) -> impl Iterator<Item = &str> {
    let lists = comment.split(OPENING).skip(1).filter_map(|rest| rest.split_once(')'));
    lists.flat_map(|(list, _)| list.split(',')).map(str::trim)
}

impl Code {
    /// Whether a writer's comment has `allow(…)` with this code.
    pub fn is_allowed_by(self, comment: &str) -> bool {
        codes(comment).any(|code| code == self.as_str())
    }
}
