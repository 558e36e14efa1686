//! A story's source text, gathered for translators.

use std::collections::BTreeMap;

use super::bundle::Translation;
use super::check::{self, Kind, Text};
use super::key::Key;
use super::problem::Problem;
use super::template::Template;
use crate::dialogue::choice::Choice;
use crate::dialogue::line::Line;

/// A story's source text: what to give to translators, and what to check their work against.
///
/// The text that you add has `{name}` where a value goes, and `{{` and `}}` for braces.
///
/// ```
/// use stagecue::Line;
/// use stagecue::translation::{Strings, Translation};
///
/// let mut strings = Strings::new();
/// strings.add_line(&Line::new("{gold} coins.").id("purse"), "shop.rs");
/// assert_eq!(strings.to_fluent(), "# shop.rs\npurse = { $gold } coins.\n");
///
/// let french = Translation::parse("fr", "purse = { $or } sous.")?;
/// assert!(strings.check(&french)[0].message().contains("$or"));
/// # Ok::<(), stagecue::translation::Problem>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct Strings {
    texts: Vec<Text>,
    by_key: BTreeMap<Key, usize>,
    problems: Vec<Problem>,
}

impl Strings {
    /// No text yet.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds a line and its speaker. `place` tells people where it comes from.
    pub fn add_line(&mut self, line: &Line, place: &str) {
        if let Some(name) = &line.speaker {
            let (key, template) = (Key::speaker(name), Template::literal(name));
            self.add(Text { key, template, place: place.to_owned(), kind: Kind::Speaker });
        }
        let text = line.args.template_of(&line.text).unwrap_or(&line.text);
        self.add_words(line.id.as_deref(), None, text, line.speaker.clone(), place);
    }

    /// Adds a choice's question and options.
    pub fn add_choice(&mut self, choice: &Choice, place: &str) {
        let question = choice.prompt.iter().map(|prompt| (None, prompt, &choice.prompt_args));
        let options =
            choice.options.iter().map(|option| (Some(&*option.key), &option.text, &option.args));
        for (option, text, args) in question.chain(options) {
            let text = args.template_of(text).unwrap_or(text);
            self.add_words(choice.id.as_deref(), option, text, None, place);
        }
    }

    /// What had to be left out, as no translation could tell it from other text.
    pub fn problems(&self) -> &[Problem] {
        &self.problems
    }

    /// A Fluent file in the source language, for a translator to start from.
    pub fn to_fluent(&self) -> String {
        let mut file = String::new();
        let mut texts: Vec<_> = self.texts.iter().collect();
        texts.sort_by_key(|text| !matches!(text.kind, Kind::Speaker));
        for message in texts.chunk_by(|a, b| a.key.message == b.key.message) {
            let Text { key, place, kind, .. } = message[0];
            let note = match kind {
                Kind::Words { speaker: Some(speaker) } => format!("{place}, {speaker}"),
                Kind::Words { speaker: None } => place.clone(),
                Kind::Speaker => "A speaker's name".to_owned(),
            };
            file += if file.is_empty() { "" } else { "\n" };
            file += &format!("# {}\n{} =", note.replace(char::is_control, " "), key.message);
            for Text { key, template, .. } in message {
                file.extend(key.attribute.iter().map(|name| format!("\n    .{name} =")));
                file += &format!(" {}", template.to_fluent());
            }
            file.push('\n');
        }
        file
    }

    /// What a translation lacks, what in it is broken, and what in it is not used.
    pub fn check(&self, translation: &Translation) -> Vec<Problem> {
        check::compare(&self.texts, translation)
    }

    fn add_words(
        &mut self,
        id: Option<&str>,
        option: Option<&str>,
        text: &str,
        speaker: Option<String>,
        place: &str,
    ) {
        let template = Template::parse(text);
        if id.is_none() && template.values().next().is_some() {
            let why = "has values in it, so it cannot be translated until it has an id";
            return self.problems.push(Problem::warning(format!("the text at {place} {why}")));
        }
        let wording = template.sample();
        let key = option
            .map_or_else(|| Key::text(id, &wording), |option| Key::option(id, option, &wording));
        self.add(Text { key, template, place: place.to_owned(), kind: Kind::Words { speaker } });
    }

    fn add(&mut self, text: Text) {
        let Text { key, place, .. } = &text;
        // A message's attributes must stand together, after its value.
        let start = Key { attribute: None, ..key.clone() };
        let sibling = self.by_key.range(start..).next().filter(|(it, _)| it.message == key.message);
        let continues = key.attribute.is_some()
            && self.texts.last().is_some_and(|last| last.key.message == key.message);
        let rival = self.by_key.get(key).or(sibling.filter(|_| !continues).map(|(_, at)| at));
        match rival.map(|at| &self.texts[*at]) {
            Some(twin) if twin.key == *key && twin.template == text.template => {}
            Some(rival) => self.problems.push(Problem::error(format!(
                "the texts at {} and {place} would both be `{key}` in Fluent; rename one",
                rival.place
            ))),
            None => {
                self.by_key.insert(key.clone(), self.texts.len());
                self.texts.push(text);
            }
        }
    }
}
