//! Reading a Fluent file strictly: Fluent itself would pass over what it cannot read.

use std::collections::BTreeMap;

use fluent_syntax::ast::{Entry, Pattern};
use fluent_syntax::parser::{ParserError, parse_runtime};

use super::key::Key;
use super::nesting::refuse_hazards;
use super::problem::{Kind, Problem};
use super::record::{self, Record};

/// A Fluent file: what it means, and enough of how it is written to write it again.
#[derive(Debug, Default)]
pub(super) struct File {
    /// A term's name has its `-`.
    pub parts: BTreeMap<Key, Part>,
    /// The first part that has each attribute.
    pub by_attribute: BTreeMap<String, Key>,
    pub chunks: Vec<Chunk>,
    pub has_crlf: bool,
}

/// The text of a message or a term, or one of its attributes.
#[derive(Debug)]
pub(super) struct Part {
    pub pattern: Pattern<String>,
    /// All that follows its `=`.
    pub written: String,
    pub line: usize,
    pub record: Record,
    /// The position of its entry in [`File::chunks`].
    pub chunk: usize,
}

/// A message or a term, with all the lines above it. The last of a file has only those.
#[derive(Debug, Default)]
pub(super) struct Chunk {
    /// Blank lines, headings, and comments that stand apart.
    pub above: String,
    /// The translator's own comments on it.
    pub comments: String,
    pub keys: Vec<Key>,
}

struct Lines<'a> {
    text: &'a str,
    starts: Vec<usize>,
}

impl Lines<'_> {
    /// From 0.
    fn number_at(&self, offset: usize) -> usize {
        self.starts.partition_point(|start| *start <= offset) - 1
    }

    fn between(&self, from: usize, to: usize) -> &str {
        let offset = |line| self.starts.get(line).copied().unwrap_or(self.text.len());
        &self.text[offset(from)..offset(to)]
    }

    fn get(&self, number: usize) -> &str {
        self.between(number, number + 1).trim_end_matches('\n')
    }
}

pub(super) fn file(source: &str) -> Result<File, Problem> {
    let has_crlf = source.contains("\r\n");
    let text = source.trim_start_matches('\u{feff}').replace("\r\n", "\n").replace('\r', "\n");
    refuse_hazards(&text)?;
    let starts = [0].into_iter().chain(text.match_indices('\n').map(|(at, _)| at + 1)).collect();
    let lines = Lines { text: &text, starts };
    let refuse = |errors: Vec<ParserError>| syntax_error(errors.first(), &lines);
    // Fluent's tree has no positions, but each name in a borrowed one is a slice of the source.
    let borrowed = parse_runtime(text.as_str()).map_err(|(_, errors)| refuse(errors))?;
    let names = borrowed
        .body
        .into_iter()
        .flat_map(parts)
        .map(|(message, attribute, _)| attribute.unwrap_or(message));
    let heads = Vec::from_iter(
        names.map(|name| lines.number_at(name.as_ptr().addr() - text.as_ptr().addr())),
    );
    let owned = parse_runtime(text.clone()).map_err(|(_, errors)| refuse(errors))?;

    let (mut file, mut read_to, mut next_head) = (File { has_crlf, ..File::default() }, 0, 0);
    for entry in owned.body {
        let prefix = if matches!(entry, Entry::Term(_)) { "-" } else { "" };
        let (mut chunk, mut records) = read_comments(lines.between(read_to, heads[next_head]));
        for (message, attribute, pattern) in parts(entry) {
            let (key, head) =
                (Key { message: [prefix, &message].concat(), attribute }, heads[next_head]);
            next_head += 1;
            let limit = heads.get(next_head).copied().unwrap_or(lines.starts.len());
            let end =
                (head + 1..limit).find(|line| lines.get(*line).starts_with('#')).unwrap_or(limit);
            read_to = (head..end)
                .rfind(|line| !lines.get(*line).trim_matches(' ').is_empty())
                .unwrap_or(head)
                + 1;
            let Some(pattern) = pattern else { continue };
            let (_, written) = lines.between(head, read_to).split_once('=').unwrap_or_default();
            let (written, record) = (
                written.trim_end_matches('\n').to_owned(),
                records.remove(&key.attribute).unwrap_or_default(),
            );
            let first = file
                .first_of(&key.message)
                .filter(|_| chunk.keys.is_empty())
                .or(file.parts.get(&key));
            if let Some(first) = first {
                let what = format!("is already on line {}; keep only one", first.line);
                return Err(Problem::of(&key, Kind::Duplicate, what).at(head + 1));
            }
            file.parts.insert(
                key.clone(),
                Part { pattern, written, line: head + 1, record, chunk: file.chunks.len() },
            );
            if let Some(attribute) = key.attribute.clone() {
                file.by_attribute.entry(attribute).or_insert_with(|| key.clone());
            }
            chunk.keys.push(key);
        }
        file.chunks.push(chunk);
    }
    // Records with no message below them would pass to the next one that an update adds.
    let (last, _) = read_comments(lines.between(read_to, lines.starts.len()));
    file.chunks.push(Chunk { above: last.above + &last.comments, ..Chunk::default() });
    Ok(file)
}

impl Part {
    /// Whether it is still as an update put it there, in the source language.
    pub(super) fn is_new(&self) -> bool {
        self.record.new.as_ref().is_some_and(|print| *print == Record::print_of(&self.written))
    }
}

impl File {
    /// Whether a comment on its message silences this kind of warning.
    pub(super) fn allows(&self, part: &Part, code: &str) -> bool {
        let lists = self.chunks[part.chunk]
            .comments
            .split("allow(")
            .skip(1)
            .filter_map(|rest| rest.split_once(')'));
        lists.flat_map(|(list, _)| list.split(',')).any(|it| it.trim() == code)
    }

    /// The text of a message, or else one of its attributes.
    pub(super) fn first_of(&self, message: &str) -> Option<&Part> {
        let mut from = self.parts.range(Key { message: message.to_owned(), attribute: None }..);
        from.next().filter(|(key, _)| key.message == message).map(|(_, part)| part)
    }
}

/// The name, the attribute and the pattern of an entry's own text, which it may lack, and then of
/// each attribute.
fn parts<S: Clone>(entry: Entry<S>) -> Vec<(S, Option<S>, Option<Pattern<S>>)> {
    let (id, value, attributes) = match entry {
        Entry::Message(message) => (message.id, message.value, message.attributes),
        Entry::Term(term) => (term.id, Some(term.value), term.attributes),
        _ => return Vec::new(),
    };
    let own = (id.name.clone(), None, value);
    [own]
        .into_iter()
        .chain(attributes.into_iter().map(|it| (id.name.clone(), Some(it.id.name), Some(it.value))))
        .collect()
}

/// Sorts the lines between two entries. A record counts even if a blank line has come below it.
fn read_comments(gap: &str) -> (Chunk, BTreeMap<Option<String>, Record>) {
    let lines = Vec::from_iter(gap.lines());
    let is_comment = |line: &&&str| **line == "#" || line.starts_with("# ");
    let attached = lines.len() - lines.iter().rev().take_while(is_comment).count();
    let (mut chunk, mut records) = (Chunk::default(), BTreeMap::<_, Record>::new());
    for (number, line) in lines.into_iter().enumerate() {
        match record::Entry::parse(line) {
            Some(entry) => {
                records.entry(entry.attribute.map(str::to_owned)).or_default().take(&entry)
            }
            None if number < attached => chunk.above.extend([line, "\n"]),
            None => chunk.comments.extend([line, "\n"]),
        }
    }
    (chunk, records)
}

fn syntax_error(error: Option<&ParserError>, lines: &Lines<'_>) -> Problem {
    let line = error.map_or(0, |error| lines.number_at(error.pos.start));
    let entry =
        error.and_then(|it| it.slice.as_ref()).map_or(line, |entry| lines.number_at(entry.start));
    let at_error = error.and_then(|error| lines.text.get(error.pos.start..)?.chars().next());
    let indents = (entry..=line + 1)
        .flat_map(|number| lines.get(number).chars().take_while(|c| c.is_whitespace()));
    let cause = at_error.into_iter().chain(indents).find_map(|c| match c {
        '\u{a0}' | '\u{2007}' | '\u{202f}' => Some("a no-break space"),
        '\u{3000}' => Some("an ideographic space"),
        '\t' => Some("a tab"),
        _ => None,
    });
    let why = match (cause, error) {
        (Some(cause), _) => format!("{cause} stands where Fluent needs a plain space"),
        (None, error) => error.map(ToString::to_string).unwrap_or_default(),
    };
    Problem::new(
        Kind::Syntax,
        format!("this entry is not valid Fluent at line {}: {why}", line + 1),
    )
    .at(entry + 1)
}
