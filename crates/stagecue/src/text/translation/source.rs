//! A story's texts as they are gathered, and where a Fluent file has each.

use std::collections::{BTreeMap, BTreeSet};

use super::key::Key;
use super::read::{File, Part};
use super::template::Template;

#[derive(Clone, Debug, Default)]
pub(super) struct Source {
    pub texts: Vec<Text>,
    pub by_key: BTreeMap<Key, usize>,
    /// The messages that two texts would both be, each with how to tell of that.
    pub clashes: BTreeMap<String, String>,
    pub variables: BTreeSet<String>,
    /// What each earlier name of a variable now is.
    pub renamed_variables: BTreeMap<String, String>,
}

#[derive(Clone, Debug)]
pub(super) struct Text {
    pub key: Key,
    /// The names under which a translation may still have it.
    pub earlier: Vec<Key>,
    /// Whether its attribute names it in any message.
    pub has_unique_key: bool,
    pub template: Template,
    pub role: Role,
    pub about: About,
}

/// What a translator is told of a text.
#[derive(Clone, Debug, Default)]
pub(super) struct About {
    pub place: String,
    pub speaker: Option<String>,
    pub variant: Option<String>,
    pub tags: Vec<String>,
    pub notes: Vec<String>,
    /// The name and the expression of each numbered value.
    pub values: Vec<(String, String)>,
}

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Role {
    Words,
    /// Most names are the same in every language, so a translation may leave it out.
    Name,
    /// A string that the story puts into this variable.
    Word(String),
}

/// Where a file has a text.
#[derive(Clone, Debug)]
pub(super) struct Whereabouts {
    pub key: Key,
    /// The numbered values that have moved since it was translated, and their names now. One that
    /// is gone has none.
    pub moved: Vec<(String, Option<String>)>,
}

/// How far a translator has come with a text that a file has.
pub(super) enum Standing {
    /// An update put it there, and it is still in the source language.
    New,
    /// It was translated from this wording, and the story now has another.
    Reworded(String),
    Translated,
}

impl Text {
    pub(super) fn standing(&self, part @ Part { record, .. }: &Part) -> Standing {
        let wording = self.wording();
        let was = record.was.as_ref().or(record.source.as_ref());
        match was.filter(|was| **was != wording) {
            _ if part.is_new() => Standing::New,
            Some(was) => Standing::Reworded(was.clone()),
            None => Standing::Translated,
        }
    }

    /// Its wording with the expressions in it, which is what a translation is a translation of.
    pub(super) fn wording(&self) -> String {
        let expressions = BTreeMap::from_iter(
            self.about.values.iter().map(|(name, it)| (name.as_str(), it.as_str())),
        );
        self.template.spelled(|name| expressions.get(name).copied().unwrap_or(name).to_owned())
    }

    /// What has become of numbered values that stood for these expressions.
    pub(super) fn moved_values(
        &self,
        recorded: &[(String, String)],
    ) -> Vec<(String, Option<String>)> {
        let now = &self.about.values;
        let moved =
            recorded.iter().filter(|old| !now.contains(old)).filter_map(|(name, expression)| {
                let heir =
                    now.iter().find(|(_, it)| it == expression).map(|(name, _)| name.clone());
                // If a new expression stands in its place, it was edited, and is still the same value.
                let is_displaced = || {
                    now.iter()
                        .any(|(it, now)| it == name && recorded.iter().any(|(_, old)| old == now))
                };
                (heir.is_some() || is_displaced()).then(|| (name.clone(), heir))
            });
        moved.collect()
    }
}

impl Source {
    pub(super) fn find<'f>(&self, text: &Text, file: &'f File) -> Option<(Whereabouts, &'f Part)> {
        // Texts that read the same may have shared a name, which one of them has kept.
        let is_free = |key: &&Key| {
            let is_translated_from_it =
                || file.parts.get(key).is_some_and(|it| it.record.source == Some(text.wording()));
            let is_twin = |at: &usize| self.texts[*at].template == text.template;
            key.is_by_wording()
                || self.by_key.get(key).is_none_or(is_twin)
                || is_translated_from_it()
        };
        let attribute = text.key.attribute.as_ref().filter(|_| text.has_unique_key);
        let moved = attribute.and_then(|it| file.by_attribute.get(it));
        let earlier = text.earlier.iter().chain(moved).filter(is_free);
        let keys = [&text.key].into_iter().chain(earlier);
        // An update may have come before the `was` that leads to the translator's work.
        let mut found = keys.filter_map(|key| file.parts.get_key_value(key)).peekable();
        let first = *found.peek()?;
        let (key, part) = found.find(|(_, part)| !part.is_new()).unwrap_or(first);
        Some((
            Whereabouts { key: key.clone(), moved: text.moved_values(&part.record.values) },
            part,
        ))
    }
}

impl Whereabouts {
    /// What the story now calls the value that the message calls `name`.
    pub(super) fn value_now<'a>(
        &'a self,
        name: &'a str,
        renamed: &'a BTreeMap<String, String>,
    ) -> Option<&'a str> {
        match self.moved.iter().find(|(old, _)| old == name) {
            Some((_, now)) => now.as_deref(),
            None => Some(renamed.get(name).map_or(name, String::as_str)),
        }
    }
}
