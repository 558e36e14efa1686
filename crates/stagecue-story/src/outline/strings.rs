//! Gathering the text of a story for translators.

use stagecue::translation::{Context, Strings};

use super::{Outline, Words};

impl Outline {
    /// Adds its lines, choices, speakers and variables to `strings`, and the words that reach a text
    /// through those. It needs the `fluent` feature.
    pub fn gather(&self, strings: &mut Strings) {
        self.variables
            .iter()
            .for_each(|variable| strings.add_variable(&variable.name, &variable.was));
        for text in &self.texts {
            let mut context = Context::from(&text.location.brief());
            context.notes.clone_from(&text.notes);
            context.earlier_ids.clone_from(&text.earlier_ids);
            context.earlier_keys.clone_from(&text.earlier_keys);
            context.has_unique_keys = text.has_unique_keys;
            let meanings = text.meanings.iter().cloned();
            context.values.extend(meanings.map(|it| (it.option, it.name, it.expression)));
            text.speakers.iter().for_each(|name| strings.add_speaker(name, &context.place));
            match &text.words {
                Words::Line(line) => strings.add_line(line, context),
                Words::Choice(choice) => strings.add_choice(choice, context),
            }
        }
        for variable in &self.variables {
            for word in &variable.words {
                strings.add_word(&variable.name, &word.text, &word.location.brief());
            }
            if let Some(word) = &variable.default_word {
                strings.add_default_word(&variable.name, &word.text, &word.location.brief());
            }
        }
    }
}
