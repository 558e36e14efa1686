//! Texts as the rows of a spreadsheet, and back.
//!
//! A cell is plain text, in which only `{ … }` is Fluent.

use std::collections::BTreeMap;

use super::bundle::Translation;
use super::check;
use super::nesting::Brackets;
use super::problem::{Kind, Problem};
use super::read::{self, File};
use super::record::{parse_value, spell_value};
use super::source::{Source, Text, Whereabouts};
use super::template::{literal, one_line};
use super::update::{Draft, Update, Updater};

/// One text for a spreadsheet. An [import](super::Strings::import) reads only the first six fields.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Row {
    /// The line of the sheet that it was read from, for messages.
    pub line: usize,
    /// Its name in Fluent.
    pub name: String,
    /// The story's text. If a sheet gives it, an import can tell that it was reworded since.
    pub source: Option<String>,
    /// The translation. It is empty if there is none.
    pub translation: String,
    /// The wording that the translation was made for, if that was another. A translator who
    /// finds that it still holds empties this. Nothing, if a sheet has no such column.
    pub was: Option<String>,
    /// What its numbered values stand for, a line to each.
    pub values: String,
    /// Who says it.
    pub speaker: String,
    /// How they look or sound.
    pub variant: String,
    /// The writer's notes and tags.
    pub notes: String,
    /// Where it is written.
    pub place: String,
}

pub(super) fn rows(source: &Source, file: &File) -> Vec<Row> {
    let row = |(text @ Text { key, about, .. }, draft): (&Text, Draft)| {
        let tags = about.tags.iter().map(|tag| format!("#{tag}"));
        Row {
            line: 0,
            name: key.to_string(),
            source: Some(source_cell(text)),
            translation: if draft.is_new { String::new() } else { cell_of(&draft.written) },
            was: Some(draft.was.unwrap_or_default()),
            values: Vec::from_iter(about.values.iter().map(spell_value)).join("\n"),
            speaker: about.speaker.clone().unwrap_or_default(),
            variant: about.variant.clone().unwrap_or_default(),
            notes: Vec::from_iter(about.notes.iter().cloned().chain(tags)).join("\n"),
            place: about.place.clone(),
        }
    };
    source.texts.iter().zip(Updater::new(source, file).drafts).map(row).collect()
}

pub(super) fn import(
    source: &Source,
    old: &Translation,
    rows: &[Row],
) -> Result<Update, Vec<Problem>> {
    let mut by_name = BTreeMap::<String, Vec<usize>>::new();
    for (at, text) in source.texts.iter().enumerate() {
        let earlier = text.earlier.iter().filter(|key| !source.by_key.contains_key(key));
        earlier
            .chain([&text.key])
            .for_each(|key| by_name.entry(key.to_string()).or_default().push(at));
    }
    let mut updater = Updater::new(source, &old.file);
    let (mut problems, mut left_out, mut seen, mut changed) =
        (Vec::new(), Vec::new(), BTreeMap::new(), BTreeMap::new());
    for row in rows.iter().filter(|row| !row.translation.trim().is_empty()) {
        let about = |kind, what: &str| {
            Problem::new(kind, format!("`{}` {what}", one_line(&row.name))).at(row.line)
        };
        let first: &Row = seen.entry(row.name.trim()).or_insert(row);
        match (by_name.get(row.name.trim()), written_of(&row.translation)) {
            (None, _) => left_out.push(about(Kind::Unused, "is not in the story, so its translation is left out")),
            _ if is_failed_formula(&row.translation) => problems.push(about(Kind::Syntax, "has an error of the spreadsheet's in place of its words; type `'` before a text that begins with `-`, `+` or `=`")),
            _ if first.translation != row.translation => {
                problems.push(about(Kind::Duplicate, &format!("has another translation on line {}; keep one", first.line)));
            }
            (_, None) => problems.push(about(Kind::Syntax, r#"has a `{` that is not valid Fluent; a value is `{ $name }`, and a plain brace is `{"{"}`"#)),
            (Some(texts), Some(written)) => {
                for &at in texts {
                    if take_row(&mut updater, &source.texts[at], at, row, &written) {
                        changed.insert(source.texts[at].key.to_string(), row.line);
                    }
                }
            }
        }
    }
    let update = Update { imported: changed.len(), left_out, ..updater.write() };
    let new = Translation::parse(old.language(), &update.text).map_err(|problem| vec![problem])?;
    let errors = check::compare(source, &new).into_iter().filter(Problem::is_error);
    problems
        .extend(errors.filter_map(|error| changed.get(error.name()?).map(|line| error.at(*line))));
    if problems.is_empty() { Ok(update) } else { Err(problems) }
}

/// Tells whether the row has changed the translation.
fn take_row(updater: &mut Updater<'_>, text: &Text, at: usize, row: &Row, written: &str) -> bool {
    let values = Vec::from_iter(row.values.lines().filter_map(parse_value));
    let whereabouts = Whereabouts { key: text.key.clone(), moved: text.moved_values(&values) };
    let written = updater.with_names_now(written, &whereabouts);
    let draft = &mut updater.drafts[at];
    let exported = cell_of(&draft.written);
    // Reading a cell tidies it, which is no edit of the translator's.
    let is_untouched = whereabouts.moved.is_empty() && exported == row.translation;
    let is_changed = draft.is_new || !is_untouched && exported != cell_of(&written);
    let has_other_values = !values.is_empty() && values != text.about.values;
    let seen =
        row.source.as_deref().map(tidied).filter(|it| !it.is_empty() && !is_failed_formula(it));
    match seen.filter(|seen| has_other_values || *seen != source_cell(text).trim()) {
        Some(seen) if is_changed => draft.was = Some(one_line(&seen)),
        Some(_) => {}
        None if is_changed || row.was.as_ref().is_some_and(|was| was.trim().is_empty()) => {
            draft.was = None
        }
        None => {}
    }
    if is_changed {
        (draft.written, draft.is_new) = (written, false);
    }
    is_changed
}

/// What a spreadsheet saves for a text that it took for a formula, such as `- Hello`.
fn is_failed_formula(cell: &str) -> bool {
    let name = cell.trim().strip_prefix('#').and_then(|it| it.strip_suffix(['?', '!']));
    let is_in_name = |c: char| c.is_uppercase() || "¿¡/0".contains(c);
    name.is_some_and(|name| name.len() > 2 && name.chars().all(is_in_name))
}

fn source_cell(text: &Text) -> String {
    cell_of(&text.template.to_fluent())
}

fn tidied(cell: &str) -> String {
    cell.trim().replace("\r\n", "\n").replace('\r', "\n")
}

/// A pattern without its indent, and with real line breaks within its text.
fn cell_of(written: &str) -> String {
    let (first, rest) = written.split_once('\n').unwrap_or((written, ""));
    let indent_of = |line: &str| line.len() - line.trim_start_matches(' ').len();
    let is_indented = |line: &&str| !line.trim().is_empty() && !line.starts_with('}');
    let indent = rest.lines().filter(is_indented).map(indent_of).min().unwrap_or(0);
    let lines =
        [first].into_iter().chain(rest.lines().map(|line| &line[indent.min(indent_of(line))..]));
    let (whole, line_break) = (Vec::from_iter(lines).join("\n"), literal('\n'));
    let (mut cell, mut brackets, mut rest) =
        (String::new(), Brackets::default(), whole.trim_matches([' ', '\n']));
    while let Some(c) = rest.chars().next() {
        // At either end, a spreadsheet or an import would lose it.
        let after_break = rest
            .strip_prefix(&line_break)
            .filter(|after| brackets.depth() == 0 && !cell.is_empty() && !after.is_empty());
        let c = if after_break.is_some() { '\n' } else { c };
        rest = after_break.unwrap_or(&rest[c.len_utf8()..]);
        brackets.take(c);
        cell.push(c);
    }
    cell
}

/// A cell as it follows the `=` of a message, unless its braces are not valid Fluent.
fn written_of(cell: &str) -> Option<String> {
    let (mut written, mut brackets) = (String::from(" "), Brackets::default());
    for c in tidied(cell).chars() {
        match c {
            _ if brackets.depth() == 0 && (c == '}' || c.is_control()) => written += &literal(c),
            '\n' => written += "\n        ",
            _ => written.push(c),
        }
        brackets.take(c);
    }
    read::file(&format!("x ={written}")).is_ok_and(|file| file.parts.len() == 1).then_some(written)
}
