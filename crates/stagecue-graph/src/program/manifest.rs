//! What a save notes of the story that it was made with, so that a load can tell what a patch did.
//!
//! It is one string, a line to a graph: a save copies it, and a load only compares it unless the
//! story has changed.

use std::fmt;

use super::{Library, Program};
use crate::document::Scope;
use crate::document::identity::Fingerprint;

#[derive(Clone, Copy)]
pub(crate) struct Entry<'a> {
    pub path: &'a str,
    pub content: Fingerprint,
    /// Whether the game named it, rather than another graph.
    pub is_root: bool,
    /// The names that it declares as `level` or `global`, with spaces between.
    shared: &'a str,
}

impl<'a> Entry<'a> {
    pub(crate) fn all(manifest: &'a str) -> impl Iterator<Item = Self> {
        manifest.lines().filter_map(|line| {
            let mut fields = line.splitn(4, '|');
            let content = fields.next()?.to_owned().try_into().ok()?;
            let is_root = fields.next()? == "root";
            Some(Self { content, is_root, shared: fields.next()?, path: fields.next()? })
        })
    }

    pub(crate) fn shared(self) -> impl Iterator<Item = &'a str> {
        self.shared.split(' ')
    }
}

impl fmt::Display for Entry<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (content, role) = (String::from(self.content), if self.is_root { "root" } else { "" });
        writeln!(f, "{content}|{role}|{}|{}", self.shared, self.path)
    }
}

pub(super) fn write(library: &Library) -> String {
    let line = |(index, Program { graph, .. }): (usize, &Program)| {
        let shared = graph
            .script
            .variables
            .iter()
            .filter(|it| matches!(it.scope, Scope::Level | Scope::Global));
        let shared = &Vec::from_iter(shared.map(|it| it.name.as_str())).join(" ");
        Entry {
            path: &graph.path,
            content: graph.content_print(),
            is_root: index < library.roots,
            shared,
        }
        .to_string()
    };
    library.programs.iter().enumerate().map(line).collect()
}

/// A file's name without its folder and its extension.
pub(crate) fn stem(path: &str) -> &str {
    let name = path.rsplit('/').next().unwrap_or(path);
    name.rsplit_once('.').map_or(name, |(stem, _)| stem)
}
