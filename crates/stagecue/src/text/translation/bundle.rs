//! One language's texts.

use std::collections::BTreeMap;
use std::fmt;

use fluent_bundle::concurrent::FluentBundle;
use fluent_bundle::{FluentArgs, FluentResource, FluentValue};
use fluent_syntax::ast::Pattern;
use serde_json::Value;

use super::key::{Key, identifier};
use super::problem::Problem;
use super::read;
use crate::base::error::contain;
use crate::dialogue::args::Args;
use crate::dialogue::backlog::{BacklogEntry, Said};
use crate::dialogue::choice::{Choice, ChoiceOption};
use crate::dialogue::line::Line;
use crate::dialogue::markup::{Markup, escape};

/// Fluent holds numbers as `f64`, which beyond this no longer has every whole number.
const LARGEST_NUMBER: f64 = (1_u64 << 53) as f64;

/// One language's text. Whatever it lacks, or cannot fill in, stays in the source language.
pub struct Translation {
    language: String,
    bundle: FluentBundle<FluentResource>,
    /// The line of the file on which each message and attribute stands.
    pub(super) lines: BTreeMap<Key, usize>,
}

impl Translation {
    /// Reads a Fluent file. `language` is a tag such as `fr` or `pt-BR`, and picks the plural rules.
    ///
    /// # Errors
    ///
    /// Fails if `language` is not such a tag, on a syntax error, and on a repeated name.
    pub fn parse(language: &str, source: &str) -> Result<Self, Problem> {
        let tag = language.parse().map_err(|_| {
            Problem::error(format!("`{language}` is not a language tag, such as `fr` or `pt-BR`"))
        })?;
        let (resource, lines) = read::resource(source)?;
        let mut bundle = FluentBundle::new_concurrent(vec![tag]);
        // Few game fonts have the invisible marks that Fluent would put around each value.
        bundle.set_use_isolating(false);
        bundle.add_builtins().map_err(|error| Problem::error(error.to_string()))?;
        bundle.add_resource_overriding(resource);
        Ok(Self { language: language.to_owned(), bundle, lines })
    }

    /// Its language tag.
    pub fn language(&self) -> &str {
        &self.language
    }

    /// The line with its text and its speaker translated.
    pub fn line(&self, line: &Line) -> Line {
        let mut line = line.clone();
        self.replace(&Key::text(line.id.as_deref(), &line.text), &line.args, &mut line.text);
        if let Some(speaker) = &mut line.speaker
            && let Some(pattern) = self.pattern(&Key::speaker(speaker))
            && let Ok(name) = self.fill(pattern, &Args::default())
        {
            *speaker = name;
        }
        line
    }

    /// The choice with its question, its options and the line that it follows translated.
    pub fn choice(&self, choice: &Choice) -> Choice {
        let mut choice = choice.clone();
        let id = choice.id.as_deref();
        if let Some(prompt) = &mut choice.prompt {
            self.replace(&Key::text(id, prompt), &choice.prompt_args, prompt);
        }
        choice.options.iter_mut().for_each(|option| self.option(id, option));
        choice.follows = choice.follows.map(|line| self.line(&line));
        choice
    }

    /// What an entry of the backlog holds, translated.
    pub fn said(&self, entry: &BacklogEntry) -> Said {
        match &entry.said {
            Said::Line(line) => Said::Line(self.line(line)),
            Said::Pick(option) => {
                let mut option = option.clone();
                self.option(entry.choice_id.as_deref(), &mut option);
                Said::Pick(option)
            }
        }
    }

    fn option(&self, choice_id: Option<&str>, option: &mut ChoiceOption) {
        let key = Key::option(choice_id, &option.key, &option.text);
        self.replace(&key, &option.args, &mut option.text);
    }

    fn replace(&self, key: &Key, args: &Args, text: &mut String) {
        let filled = self.pattern(key).and_then(|pattern| self.fill(pattern, args).ok());
        if let Some(translated) = filled.filter(|source| Markup::parse(source).is_ok()) {
            *text = translated;
        }
    }

    pub(super) fn pattern(&self, key: &Key) -> Option<&Pattern<&str>> {
        let message = self.bundle.get_message(&key.message)?;
        match &key.attribute {
            Some(name) => message.get_attribute(name).map(|attribute| attribute.value()),
            None => message.value(),
        }
    }

    pub(super) fn fill(&self, pattern: &Pattern<&str>, args: &Args) -> Result<String, String> {
        let args: FluentArgs =
            args.iter().map(|(name, value)| (identifier(name), fluent_value(value))).collect();
        let mut errors = Vec::new();
        // Fluent's plural rules panic on a number with too many digits, which a file can hold.
        let text = contain(|| {
            Ok(self.bundle.format_pattern(pattern, Some(&args), &mut errors).into_owned())
        });
        match errors.first() {
            Some(fluent_bundle::FluentError::ResolverError(error)) => Err(error.to_string()),
            Some(error) => Err(error.to_string()),
            None => text.map_err(|error| error.to_string()),
        }
    }
}

fn fluent_value(value: &Value) -> FluentValue<'_> {
    match (value, value.as_f64()) {
        (Value::String(text), _) => escape(text).into(),
        (_, Some(number)) if number.abs() < LARGEST_NUMBER => number.into(),
        _ => escape(&value.to_string()).into_owned().into(),
    }
}

impl fmt::Debug for Translation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Translation").field("language", &self.language).finish_non_exhaustive()
    }
}
