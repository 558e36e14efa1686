//! What could be typed next in a field.

use std::collections::BTreeSet;
use std::ops::Range;
use std::sync::Arc;

use stagecue_graph::editing::{Role, Setting};
use stagecue_graph::{Format, Type};

use super::kinds::Kinds;
use super::sheet::{Sheet, Slot};
use crate::model::work::analysis::Analysis;

const LISTED: usize = 8;

/// Words that could stand in place of some bytes of a field.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Completions {
    /// The bytes.
    pub range: Range<usize>,
    /// Each word, with what it is.
    pub words: Vec<(String, String)>,
}

/// All that a graph's fields can name.
pub(crate) struct Names<'a> {
    pub path: &'a str,
    pub sheet: &'a Sheet,
    pub kinds: &'a Kinds,
    pub analysis: &'a Analysis,
    pub paths: &'a [Arc<str>],
}

impl Names<'_> {
    /// `caret` is an offset in `text`, which is what the field holds so far.
    pub(crate) fn complete(
        &self,
        node: usize,
        slot: Slot,
        text: &str,
        caret: usize,
    ) -> Option<Completions> {
        let own = self.sheet.nodes.get(node)?;
        let (field, before) = (own.field(slot)?, text.get(..caret)?);
        let hole = before
            .rfind('{')
            .filter(|&at| !before[at..].contains('}') && !before[..at].ends_with('{'));
        let expression = match field.role {
            Role::Input(_) if self.sheet.format == Format::Json => Some(0),
            Role::Text(_) => hole.map(|at| at + 1),
            _ => None,
        };
        if let Some(start) = expression {
            return Some(self.in_expression(&before[start..], caret));
        }
        let others =
            || self.sheet.nodes.iter().enumerate().filter(|(at, _)| *at != node).map(|(_, it)| it);
        let words = match (field.role, &*field.name) {
            (Role::Setting(Setting::Variable) | Role::Output(_), _) => self.variables(),
            (Role::Setting(Setting::OneOf(words)), _) => plain(words.iter().copied()),
            (Role::Input(Type::Bool), _) => plain(["true", "false"]),
            (Role::Setting(Setting::Node), _) => self.nodes(),
            (_, "entry") if own.get(None, "graph").is_none() => self.nodes(),
            (_, "speaker") => {
                let used = others().filter_map(|it| it.get(None, "speaker"));
                plain(self.analysis.cast.keys().map(String::as_str).chain(used))
            }
            (_, "variant") => {
                let speaker = own.get(None, "speaker");
                let listed =
                    speaker.and_then(|it| self.analysis.cast.get(it)).into_iter().flatten();
                let used = others().filter(|it| it.get(None, "speaker") == speaker);
                plain(
                    listed.map(String::as_str).chain(used.filter_map(|it| it.get(None, "variant"))),
                )
            }
            (_, "name") if own.is("Action") => {
                plain(self.analysis.actions.iter().map(String::as_str))
            }
            (_, "default") => {
                let option =
                    |row| Some((own.get(row, "id")?.to_owned(), own.get(row, "text")?.to_owned()));
                (0..own.rows.len()).map(Some).filter_map(option).collect()
            }
            (_, "graph") => self.graphs(),
            _ => Vec::new(),
        };
        Some(matching(words, text, 0..text.len()))
    }

    fn in_expression(&self, source: &str, caret: usize) -> Completions {
        let is_in_string = source.matches('\'').count() % 2 == 1;
        let head = source.trim_end_matches(|c: char| c.is_alphanumeric() || matches!(c, '_' | '.'));
        let (typed, range) = (&source[head.len()..], caret - (source.len() - head.len())..caret);
        let words = match is_in_string {
            true if head.ends_with("visits('") => self.nodes(),
            false if typed.is_empty() && head.trim().is_empty() => self.variables(),
            false if !typed.is_empty() => {
                let functions = self
                    .kinds
                    .functions
                    .iter()
                    .map(|(name, doc)| (format!("{name}("), doc.clone()));
                let keywords = plain(["and", "or", "not", "true", "false"]);
                self.variables().into_iter().chain(keywords).chain(functions).collect()
            }
            _ => Vec::new(),
        };
        matching(words, typed, range)
    }

    fn variables(&self) -> Vec<(String, String)> {
        let variables = self.sheet.variables.iter();
        variables
            .map(|it| {
                (
                    it.name.clone(),
                    it.value.as_ref().map(|it| it.ty().to_string()).unwrap_or_default(),
                )
            })
            .collect()
    }

    fn nodes(&self) -> Vec<(String, String)> {
        self.sheet
            .nodes
            .iter()
            .filter_map(|it| Some((it.name.clone()?, it.kind.name.clone())))
            .collect()
    }

    /// The other graphs, as paths from this one's folder.
    fn graphs(&self) -> Vec<(String, String)> {
        let is_graph = |path: &str| {
            Format::from_path(path).is_some() && self.analysis.story_of(path).is_some()
        };
        let relative = |path: &Arc<str>| {
            let folders =
                Vec::from_iter(self.path.split_inclusive('/').filter(|it| it.ends_with('/')));
            let shared =
                folders.iter().zip(path.split_inclusive('/')).take_while(|(a, b)| *a == b).count();
            let rest = String::from_iter(path.split_inclusive('/').skip(shared));
            ("../".repeat(folders.len() - shared) + &rest, String::new())
        };
        self.paths.iter().filter(|it| ***it != *self.path && is_graph(it)).map(relative).collect()
    }
}

fn plain<'a>(words: impl IntoIterator<Item = &'a str>) -> Vec<(String, String)> {
    BTreeSet::from_iter(words).into_iter().map(|word| (word.to_owned(), String::new())).collect()
}

fn matching(mut words: Vec<(String, String)>, typed: &str, range: Range<usize>) -> Completions {
    let lower = typed.to_lowercase();
    words.retain(|(word, _)| word != typed && word.to_lowercase().contains(&lower));
    words.sort_by_key(|(word, _)| !word.to_lowercase().starts_with(&lower));
    words.truncate(LISTED);
    Completions { range, words }
}
