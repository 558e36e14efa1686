//! Gathering the text of a story for translators.

use stagecue::translation::Strings;

use super::{Outline, Text, Words};

impl Outline {
    /// Adds its lines, choices and speakers to `strings`. It needs the `fluent` feature.
    pub fn gather(&self, strings: &mut Strings) {
        for Text { words, location, .. } in &self.texts {
            let place = format!("{}:{}", location.path, location.line);
            match words {
                Words::Line(line) => strings.add_line(line, &place),
                Words::Choice(choice) => strings.add_choice(choice, &place),
            }
        }
    }
}
