//! One language's texts.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;
use std::sync::{Mutex, PoisonError};

use super::fill::{Filler, Styling, Values};
use super::key::Key;
use super::mentions::Mentions;
use super::number::Numbers;
use super::problem::{Kind, Problem};
use super::read::{self, File, Part};
use super::source::{Source, Whereabouts};
use crate::dialogue::markup::Markup;

/// One language's text. Whatever it lacks stays in the source language, and so does what it cannot
/// fill in, which it [tells of](Self::take_problems).
pub struct Translation {
    language: String,
    pub(super) numbers: Numbers,
    pub(super) file: File,
    /// The texts that it has under another name, or with their values in other places.
    pub(super) elsewhere: BTreeMap<Key, Whereabouts>,
    pub(super) renamed_variables: BTreeMap<String, String>,
    reads_variables: bool,
    troubles: Mutex<Troubles>,
}

#[derive(Default)]
struct Troubles {
    told: BTreeSet<Key>,
    untaken: Vec<Problem>,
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

    /// Notes why a message cannot be shown, unless it has been told of.
    pub(super) fn tell_of(&self, key: &Key, part: &Part, why: String) {
        let mut troubles = self.troubles();
        if troubles.told.insert(key.clone()) {
            troubles.untaken.push(Problem::of(key, Kind::Broken, why).at(part.line));
        }
    }

    fn troubles(&self) -> std::sync::MutexGuard<'_, Troubles> {
        self.troubles.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl fmt::Debug for Translation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Translation").field("language", &self.language).finish_non_exhaustive()
    }
}
