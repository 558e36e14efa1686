//! One language's texts.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;
use std::sync::{Mutex, PoisonError};

use serde_json::Value;

use super::fill::{Filler, Styling, Values};
use super::key::{Key, identifier};
use super::mentions::Mentions;
use super::number::Numbers;
use super::problem::{Kind, Problem};
use super::read::{self, File, Part};
use super::source::{Source, Whereabouts};
use super::template::Template;
use crate::dialogue::args::Args;
use crate::dialogue::backlog::{BacklogEntry, Said};
use crate::dialogue::choice::{Choice, ChoiceOption};
use crate::dialogue::line::Line;
use crate::dialogue::markup::Markup;

/// One language's text. Whatever it lacks stays in the source language, and so does what it cannot
/// fill in, which it [tells of](Self::take_problems).
pub struct Translation {
    language: String,
    pub(super) numbers: Numbers,
    pub(super) file: File,
    /// The texts that it has under another name, or with their values in other places.
    elsewhere: BTreeMap<Key, Whereabouts>,
    renamed_variables: BTreeMap<String, String>,
    reads_variables: bool,
    troubles: Mutex<Troubles>,
}

#[derive(Default)]
struct Troubles {
    told: BTreeSet<Key>,
    untaken: Vec<Problem>,
}

/// A [`Translation`] that can read the story's variables. Get it from [`Translation::with`].
#[derive(Clone, Copy)]
pub struct WithVariables<'a> {
    translation: &'a Translation,
    variables: &'a [(&'a str, &'a Value)],
}

impl Translation {
    /// Reads a Fluent file. `language` is a tag such as `fr` or `pt-BR`, and picks the plural rules
    /// and how numbers are written.
    ///
    /// # Errors
    ///
    /// Fails if `language` is not such a tag, on a syntax error, and on a repeated name.
    pub fn parse(language: &str, source: &str) -> Result<Self, Problem> {
        let numbers = Numbers::of(language).ok_or_else(|| {
            let message = format!("`{language}` is not a language tag, such as `fr` or `pt-BR`; a file is named after its language");
            Problem::new(Kind::BadLanguage, message)
        })?;
        let (elsewhere, renamed_variables, troubles) = Default::default();
        let (language, file) = (language.to_owned(), read::file(source)?);
        let translation = Self {
            language,
            numbers,
            file,
            elsewhere,
            renamed_variables,
            reads_variables: true,
            troubles,
        };
        translation.troubles().untaken.extend(translation.unknown_language());
        Ok(translation)
    }

    /// Its language tag.
    pub fn language(&self) -> &str {
        &self.language
    }

    /// The line with its text and its speaker translated.
    pub fn line(&self, line: &Line) -> Line {
        self.with(&[]).line(line)
    }

    /// The choice with its question, its options and the line that it follows translated.
    pub fn choice(&self, choice: &Choice) -> Choice {
        self.with(&[]).choice(choice)
    }

    /// What an entry of the backlog holds, translated.
    pub fn said(&self, entry: &BacklogEntry) -> Said {
        self.with(&[]).said(entry)
    }

    /// Lets its messages read these variables, besides the values in their own text. Of two with one
    /// name, the first counts.
    ///
    /// ```
    /// # use stagecue::{Line, translation::Translation};
    /// let french = Translation::parse("fr", "ready = { $gender ->\n [f] Prête ?\n *[m] Prêt ?\n}")?;
    /// let line = french.with(&[("gender", &"f".into())]).line(&Line::new("Ready?").id("ready"));
    /// assert_eq!(line.text, "Prête ?");
    /// # stagecue::Result::<()>::Ok(())
    /// ```
    pub fn with<'a>(&'a self, variables: &'a [(&'a str, &'a Value)]) -> WithVariables<'a> {
        WithVariables { translation: self, variables }
    }

    /// Whether [`with`](Self::with) may matter. Only a [fitted](super::Strings::fit) translation can
    /// tell that it does not.
    pub fn reads_variables(&self) -> bool {
        self.reads_variables
    }

    /// What has gone wrong since the last call: a language that CLDR does not know, and each message
    /// that could not be shown, the first time that it left the source text in place.
    pub fn take_problems(&self) -> Vec<Problem> {
        std::mem::take(&mut self.troubles().untaken)
    }

    pub(super) fn unknown_language(&self) -> Option<Problem> {
        let why = "is not a known language, so it gets the plural forms and numbers of English; use a tag such as `fr` or `pt-BR`";
        (!self.numbers.is_known())
            .then(|| Problem::new(Kind::UnknownLanguage, format!("`{}` {why}", self.language)))
    }

    pub(super) fn fit(&mut self, source: &Source) -> Result<(), Problem> {
        if let Some(clash) = self.clashes(source).next() {
            return Err(clash);
        }
        self.elsewhere.clear();
        let mut content_with_own = BTreeSet::new();
        self.renamed_variables.clone_from(&source.renamed_variables);
        for text in &source.texts {
            let Some((whereabouts, part)) = source.find(text, &self.file) else { continue };
            let own = BTreeSet::from_iter(text.template.values());
            if Mentions::of(&part.pattern, &self.file).values.is_subset(&own) {
                content_with_own.insert(whereabouts.key.clone());
            }
            // A save's backlog still has its lines under the names that they had then.
            for former in text.earlier.iter().filter(|key| {
                !self.file.parts.contains_key(key) && !source.by_key.contains_key(key)
            }) {
                self.elsewhere.insert(former.clone(), whereabouts.clone());
            }
            if whereabouts.key != text.key || !whereabouts.moved.is_empty() {
                self.elsewhere.insert(text.key.clone(), whereabouts);
            }
        }
        let mut others = self.file.parts.iter().filter(|(key, _)| !content_with_own.contains(key));
        self.reads_variables =
            others.any(|(_, part)| !Mentions::of(&part.pattern, &self.file).values.is_empty());
        Ok(())
    }

    pub(super) fn clashes(&self, source: &Source) -> impl Iterator<Item = Problem> {
        source.clashes.iter().filter_map(|(message, why)| {
            Some(Problem::new(Kind::NameClash, why.clone()).at(self.file.first_of(message)?.line))
        })
    }

    pub(super) fn fill(
        &self,
        part: &Part,
        values: &dyn Values,
        styling: Styling,
    ) -> Result<String, String> {
        let filled = Filler::new(&self.file, &self.numbers, values, styling).pattern(&part.pattern);
        let text = filled.map_err(|why| format!("cannot be filled in: {why}"))?;
        match (styling == Styling::Markup).then(|| Markup::parse(&text)) {
            Some(Err(why)) => Err(format!("has faulty markup: {why}")),
            _ => Ok(text),
        }
    }

    fn troubles(&self) -> std::sync::MutexGuard<'_, Troubles> {
        self.troubles.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl WithVariables<'_> {
    /// As [`Translation::line`].
    pub fn line(self, line: &Line) -> Line {
        let mut shown = line.clone();
        self.replace(&Key::text(line.id.as_deref(), &line.text), &line.args, &mut shown.text);
        shown.speaker = line
            .speaker
            .as_ref()
            .map(|name| self.speaker(name, line).unwrap_or_else(|| name.clone()));
        shown
    }

    /// As [`Translation::choice`].
    pub fn choice(self, choice: &Choice) -> Choice {
        let mut choice = choice.clone();
        let id = choice.id.as_deref();
        if let Some(prompt) = &mut choice.prompt {
            self.replace(&Key::text(id, prompt), &choice.prompt_args, prompt);
        }
        choice.options.iter_mut().for_each(|option| self.option(id, option));
        choice.follows = choice.follows.map(|line| self.line(&line));
        choice
    }

    /// As [`Translation::said`].
    pub fn said(self, entry: &BacklogEntry) -> Said {
        match &entry.said {
            Said::Line(line) => Said::Line(self.line(line)),
            Said::Pick(option) => {
                let mut option = option.clone();
                self.option(entry.choice_id.as_deref(), &mut option);
                Said::Pick(option)
            }
        }
    }

    fn speaker(self, name: &str, line: &Line) -> Option<String> {
        let by_name = |name: &str| self.show(&Key::speaker(name), &line.args, Styling::Plain);
        let Some(template) = line.speaker_template().map(Template::parse) else {
            return by_name(name);
        };
        match template.bare_value() {
            Some(variable) => self.word(variable, name),
            None => by_name(name).or_else(|| by_name(&template.with_names())),
        }
    }

    fn word(self, variable: &str, word: &str) -> Option<String> {
        // With no values of its own, it cannot lead to another word.
        self.translation.with(&[]).show(
            &Key::word(variable, word),
            &Args::default(),
            Styling::Plain,
        )
    }

    fn option(self, choice_id: Option<&str>, option: &mut ChoiceOption) {
        let key = Key::option(choice_id, &option.key, &option.text);
        self.replace(&key, &option.args, &mut option.text);
    }

    fn replace(self, key: &Key, args: &Args, text: &mut String) {
        // It may have been translated before it had an id, unless a value has a part in its words.
        let Translation { file, elsewhere, .. } = self.translation;
        let is_lacking = !file.parts.contains_key(key) && !elsewhere.contains_key(key);
        let by_wording =
            (is_lacking && args.iter().next().is_none()).then(|| Key::text(None, text));
        if let Some(translated) =
            self.show(by_wording.as_ref().unwrap_or(key), args, Styling::Markup)
        {
            *text = translated;
        }
    }

    fn show(self, key: &Key, args: &Args, styling: Styling) -> Option<String> {
        let translation = self.translation;
        let own = Whereabouts { key: key.clone(), moved: Vec::new() };
        let whereabouts = translation.elsewhere.get(key).unwrap_or(&own);
        let part = translation.file.parts.get(&whereabouts.key)?;
        let filled = translation.fill(part, &InPlay { with: self, args, whereabouts }, styling);
        let tell = |why| {
            let mut troubles = translation.troubles();
            if troubles.told.insert(whereabouts.key.clone()) {
                troubles
                    .untaken
                    .push(Problem::of(&whereabouts.key, Kind::Broken, why).at(part.line));
            }
        };
        filled.map_err(tell).ok()
    }
}

struct InPlay<'a> {
    with: WithVariables<'a>,
    args: &'a Args,
    whereabouts: &'a Whereabouts,
}

impl InPlay<'_> {
    fn name_now<'a>(&'a self, name: &'a str) -> Option<&'a str> {
        self.whereabouts.value_now(name, &self.with.translation.renamed_variables)
    }
}

impl Values for InPlay<'_> {
    fn get(&self, name: &str) -> Option<Value> {
        // A line that was saved before its variable was renamed still has the earlier name.
        let now = self.name_now(name)?;
        let is_moved = self.whereabouts.moved.iter().any(|(old, _)| old == name);
        let is_it = |(it, _): &(&str, &Value)| {
            [now, if is_moved { now } else { name }].contains(&&*identifier(it))
        };
        let own = self.args.iter().filter(is_it).last();
        own.or_else(|| self.with.variables.iter().copied().find(is_it))
            .map(|(_, value)| value.clone())
    }

    fn word(&self, name: &str, text: &str) -> Option<String> {
        self.with.word(self.name_now(name)?, text)
    }
}

impl fmt::Debug for Translation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Translation").field("language", &self.language).finish_non_exhaustive()
    }
}

impl fmt::Debug for WithVariables<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("WithVariables").field(self.translation).field(&self.variables).finish()
    }
}
