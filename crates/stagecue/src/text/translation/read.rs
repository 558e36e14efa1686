//! Reading a Fluent file strictly: Fluent itself would pass over what it cannot read.

use std::collections::BTreeMap;

use fluent_bundle::FluentResource;
use fluent_syntax::ast::Entry;

use super::key::Key;
use super::problem::Problem;
use crate::dialogue::markup::MAX_NESTING;

/// The file, and the line on which each message and attribute stands.
pub(super) fn resource(source: &str) -> Result<(FluentResource, BTreeMap<Key, usize>), Problem> {
    let source = source.trim_start_matches('\u{feff}').replace("\r\n", "\n").replace('\r', "\n");
    refuse_deep_nesting(&source)?;
    let breaks: Vec<_> = source.match_indices('\n').map(|(offset, _)| offset).collect();
    let line_at = |offset: usize| 1 + breaks.partition_point(|end| *end < offset);
    let (resource, errors) = FluentResource::try_new(source)
        .map_or_else(|resource_and_errors| resource_and_errors, |whole| (whole, Vec::new()));
    if let Some(error) = errors.first() {
        let line = line_at(error.pos.start);
        let entry = error.slice.as_ref().map_or(line, |entry| line_at(entry.start));
        let message = format!("this entry is not valid Fluent at line {line}: {error}");
        return Err(Problem::error(message).at(entry));
    }

    let mut lines = BTreeMap::new();
    for entry in resource.entries() {
        let (prefix, id, attributes) = match entry {
            Entry::Message(message) => ("", &message.id, &message.attributes),
            Entry::Term(term) => ("-", &term.id, &term.attributes),
            _ => continue,
        };
        for attribute in [None].into_iter().chain(attributes.iter().map(|it| Some(it.id.name))) {
            // Fluent's tree has no positions, but each name in it is a slice of the source.
            let name = attribute.unwrap_or(id.name);
            let line = line_at(name.as_ptr().addr() - resource.source().as_ptr().addr());
            let message = [prefix, id.name].concat();
            let key = Key { message, attribute: attribute.map(str::to_owned) };
            if let Some(first) = lines.insert(key.clone(), line) {
                let message = format!("`{key}` is already on line {first}; keep only one");
                return Err(Problem::error(message).at(line));
            }
        }
    }
    lines.retain(|key, _| !key.message.starts_with('-'));
    Ok((resource, lines))
}

/// Fluent's parser recurses at each `{` and `(`, and has no limit of its own.
fn refuse_deep_nesting(source: &str) -> Result<(), Problem> {
    let mut open = Vec::new();
    for (index, line) in source.lines().enumerate().filter(|(_, line)| !line.starts_with('#')) {
        for c in line.replace("\"{\"", "").replace("\"}\"", "").chars() {
            match (c, open.last()) {
                ('{', _) | ('(', Some(_)) => open.push(c),
                (')', Some('(')) => drop(open.pop()),
                ('}', _) => open.truncate(open.iter().rposition(|c| *c == '{').unwrap_or(0)),
                _ => {}
            }
            if open.len() > MAX_NESTING {
                let message = format!("brackets nest deeper than the limit of {MAX_NESTING}");
                return Err(Problem::error(message).at(index + 1));
            }
        }
    }
    Ok(())
}
