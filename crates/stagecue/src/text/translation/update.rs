//! Writing a Fluent file anew for the story as it now is, with all of the translator's work in it.

use std::collections::{BTreeMap, BTreeSet};

use super::key::Key;
use super::mentions::Mentions;
use super::nesting::Brackets;
use super::problem::Problem;
use super::read::File;
use super::record::{Record, write_entry};
use super::source::{About, Role, Source, Standing, Text, Whereabouts};
use super::template::one_line;

/// A translation's file after an [update](super::Strings::update), and what it still needs.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Update {
    /// The whole file.
    pub text: String,
    /// How many translations an import has put in.
    pub imported: usize,
    /// How many texts it has in the source language, marked `@new`.
    pub untranslated: usize,
    /// How many were translated from another wording, which `@was` gives.
    pub reworded: usize,
    /// How many the story no longer has, marked `@unused`.
    pub unused: usize,
    /// The rows of an import that were left out, as the story has no such text.
    pub left_out: Vec<Problem>,
}

/// What is to be written for one text.
pub(super) struct Draft {
    /// All that follows its `=`.
    pub written: String,
    pub was: Option<String>,
    pub is_new: bool,
}

pub(super) struct Updater<'a> {
    source: &'a Source,
    file: &'a File,
    /// One for each text.
    pub drafts: Vec<Draft>,
    /// For each text, the entry that the file had it in.
    homes: Vec<Option<usize>>,
    /// What the file has under names that texts have, or have taken over.
    taken: BTreeSet<Key>,
    /// What other messages refer to, which must keep its name.
    referred: BTreeSet<Key>,
    update: Update,
}

impl<'a> Updater<'a> {
    pub(super) fn new(source: &'a Source, file: &'a File) -> Self {
        let referred = file
            .parts
            .values()
            .flat_map(|part| Mentions::of(&part.pattern, file).references)
            .collect();
        let (drafts, homes, taken, update) = Default::default();
        let mut updater = Self { source, file, drafts, homes, taken, referred, update };
        for text in &source.texts {
            let found = source.find(text, file);
            let translated = found.as_ref().and_then(|(whereabouts, part)| {
                let was = match text.standing(part) {
                    Standing::New => return None,
                    Standing::Reworded(was) => Some(was),
                    Standing::Translated => None,
                };
                Some(Draft {
                    written: updater.with_names_now(&part.written, whereabouts),
                    was,
                    is_new: false,
                })
            });
            let fresh = || Draft {
                written: format!(" {}", text.template.to_fluent()),
                was: None,
                is_new: true,
            };
            updater.drafts.push(translated.unwrap_or_else(fresh));
            updater.taken.insert(text.key.clone());
            updater.homes.push(found.as_ref().map(|(_, part)| part.chunk));
            updater.taken.extend(
                found
                    .map(|(it, _)| it.key)
                    .filter(|key| *key == text.key || !updater.referred.contains(key)),
            );
        }
        updater
    }

    /// For a new file, in which nothing is marked.
    pub(super) fn starting(source: &'a Source, file: &'a File) -> Self {
        let mut updater = Self::new(source, file);
        updater.drafts.iter_mut().for_each(|draft| draft.is_new = false);
        updater
    }

    /// A message with each of its values under the name that it has now. One that is gone gets a
    /// name that no value has, so that it is never shown as another.
    pub(super) fn with_names_now(&self, written: &str, whereabouts: &Whereabouts) -> String {
        let (mut renamed, mut brackets, mut rest) = (String::new(), Brackets::default(), written);
        while let Some(c) = rest.chars().next() {
            brackets.take(c);
            renamed.push(c);
            rest = &rest[c.len_utf8()..];
            if c == '$' && brackets.is_in_expression() {
                let length = rest.find(|c: char| !c.is_ascii_alphanumeric() && !"_-".contains(c));
                let (name, after) = rest.split_at(length.unwrap_or(rest.len()));
                match whereabouts.value_now(name, &self.source.renamed_variables) {
                    Some(now) => renamed += now,
                    None => renamed.extend(["removed-", name]),
                }
                rest = after;
            }
        }
        renamed
    }

    pub(super) fn write(mut self) -> Update {
        let (source, file) = (self.source, self.file);
        let mut order = Vec::from_iter(0..source.texts.len());
        order.sort_by_key(|at| source.texts[*at].role == Role::Words);
        let messages = Vec::from_iter(
            order.chunk_by(|a, b| source.texts[*a].key.message == source.texts[*b].key.message),
        );
        let home = |message: &[usize]| {
            let own = file.first_of(&source.texts[message[0]].key.message).map(|part| part.chunk);
            own.or_else(|| message.iter().find_map(|at| self.homes[*at]))
        };
        // A new message follows the one that it follows in the story.
        let mut latest = messages
            .iter()
            .find_map(|message| home(message))
            .unwrap_or(file.chunks.len().saturating_sub(1));
        let mut by_chunk = BTreeMap::<usize, Vec<&[usize]>>::new();
        for message in messages {
            latest = home(message).unwrap_or(latest);
            by_chunk.entry(latest).or_default().push(message);
        }
        for at in 0..file.chunks.len().max(1) {
            self.write_chunk(at, &by_chunk.remove(&at).unwrap_or_default());
        }
        if file.has_crlf {
            self.update.text = self.update.text.replace('\n', "\r\n");
        }
        self.update
    }

    /// The comments of the entry go with what is left of it, or else with its first heir.
    fn write_chunk(&mut self, at: usize, messages: &[&[usize]]) {
        let Some(chunk) = self.file.chunks.get(at) else {
            return messages.iter().for_each(|message| self.write_message("", message, &[]));
        };
        // The blank line of an entry that is gone would add to the next one's.
        let is_apart = self.update.text.ends_with("\n\n");
        let above = chunk.above.lines().skip_while(|line| is_apart && line.is_empty());
        self.update.text.extend(above.flat_map(|line| [line, "\n"]));
        // What was never translated holds none of the translator's work.
        let is_kept = |key: &&Key| self.referred.contains(key) || !self.file.parts[*key].is_new();
        let left = chunk.keys.iter().filter(|key| !self.taken.contains(key)).filter(is_kept);
        let left = Vec::from_iter(left);
        let name_of = |message: &[usize]| &self.source.texts[message[0]].key.message;
        let own = messages.iter().position(|message| {
            chunk.keys.first().is_some_and(|key| key.message == *name_of(message))
        });
        let heir = messages
            .iter()
            .position(|message| message.iter().any(|text| self.homes[*text] == Some(at)));
        let keeper = own.or(heir.filter(|_| left.is_empty()));
        if keeper.is_none() {
            self.write_message(&chunk.comments, &[], &left);
        }
        for (position, message) in messages.iter().enumerate() {
            match Some(position) == keeper {
                true => self.write_message(&chunk.comments, message, &left),
                false => self.write_message("", message, &[]),
            }
        }
    }

    /// `left` is what the file has under the same name, and the story does not.
    fn write_message(&mut self, comments: &str, texts: &[usize], left: &[&Key]) {
        let (mut head, mut parts) = (comments.to_owned(), Vec::new());
        let mut told: Option<&About> = None;
        for (text, draft) in texts.iter().map(|at| (&self.source.texts[*at], &self.drafts[*at])) {
            write_context(text, told.replace(&text.about), &mut head);
            let (source, values, was) =
                (Some(text.wording()), text.about.values.clone(), draft.was.clone());
            let new = draft.is_new.then(|| Record::print_of(&draft.written));
            Record { source, values, was, new, is_unused: false }
                .write(text.key.attribute.as_deref(), &mut head);
            self.update.untranslated += usize::from(draft.is_new && text.role != Role::Name);
            self.update.reworded += usize::from(draft.was.is_some());
            parts.push((&text.key, &draft.written));
        }
        for (key, part) in left.iter().map(|key| (*key, &self.file.parts[*key])) {
            let is_unused = key.may_be_left_over() && !self.referred.contains(key);
            Record { is_unused, ..part.record.clone() }.write(key.attribute.as_deref(), &mut head);
            self.update.unused += usize::from(is_unused);
            parts.push((key, &part.written));
        }
        parts.sort_by_key(|(key, _)| key.attribute.is_some());
        let file = &mut self.update.text;
        let is_apart = file.is_empty() || file.ends_with("\n\n");
        file.extend([if is_apart || head.is_empty() { "" } else { "\n" }, &head]);
        let Some((first, _)) = parts.first() else { return };
        file.extend([&first.message, " ="]);
        for (key, written) in parts {
            file.extend(key.attribute.iter().flat_map(|name| ["\n    .", name, " ="]));
            file.push_str(written);
        }
        file.push('\n');
    }
}

/// What the options of one choice have in common is told once.
fn write_context(Text { key, about, .. }: &Text, told: Option<&About>, head: &mut String) {
    if told.is_none_or(|told| told.place != about.place) {
        write_entry(head, "at", None, &one_line(&about.place));
        let variant = about.variant.as_ref().map(|variant| format!("({variant})"));
        if let Some(speaker) = about
            .speaker
            .iter()
            .chain(&variant)
            .cloned()
            .reduce(|name, variant| format!("{name} {variant}"))
        {
            write_entry(head, "speaker", None, &one_line(&speaker));
        }
        about
            .notes
            .iter()
            .flat_map(|note| note.lines())
            .for_each(|line| write_entry(head, "note", None, &one_line(line)));
    }
    if !about.tags.is_empty() {
        write_entry(head, "tags", key.attribute.as_deref(), &one_line(&about.tags.join(", ")));
    }
}
