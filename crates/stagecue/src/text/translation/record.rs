//! What the `# @…` comments of a message record: the source that it was translated from.

use std::fmt::Write;

use crate::codec::digest;

const MARK: &str = "# @";
/// These are for the translator alone, and are written anew each time.
const CONTEXT: [&str; 4] = ["at", "speaker", "tags", "note"];

/// Of a message's own text, or of one of its attributes.
#[derive(Clone, Debug, Default, PartialEq)]
pub(super) struct Record {
    pub source: Option<String>,
    /// The source that the translation was made for, until the translator has looked at it again.
    pub was: Option<String>,
    /// The name and the expression of each numbered value.
    pub values: Vec<(String, String)>,
    /// If an update put it there in the source language: a print of that, so that any edit shows.
    pub new: Option<String>,
    /// Whether an update has told that the story no longer has it.
    pub is_unused: bool,
}

/// One such comment.
pub(super) struct Entry<'a> {
    field: &'a str,
    pub attribute: Option<&'a str>,
    content: &'a str,
}

impl<'a> Entry<'a> {
    pub(super) fn parse(line: &'a str) -> Option<Self> {
        let rest = line.strip_prefix(MARK)?;
        let (head, content) = rest.split_once(' ').unwrap_or((rest, ""));
        let (field, attribute) =
            head.split_once('.').map_or((head, None), |(field, it)| (field, Some(it)));
        let is_ours = CONTEXT.contains(&field)
            || ["source", "was", "value", "new", "unused"].contains(&field);
        is_ours.then_some(Self { field, attribute, content: content.trim() })
    }
}

pub(super) fn write_entry(file: &mut String, field: &str, attribute: Option<&str>, content: &str) {
    let attribute = attribute.map(|name| format!(".{name}")).unwrap_or_default();
    _ = writeln!(file, "{}", format!("{MARK}{field}{attribute} {content}").trim_end());
}

/// Reads `$value-1 = gold * 2`.
pub(super) fn parse_value(written: &str) -> Option<(String, String)> {
    let (name, expression) = written.trim().strip_prefix('$')?.split_once(" = ")?;
    Some((name.to_owned(), expression.to_owned()))
}

pub(super) fn spell_value((name, expression): &(String, String)) -> String {
    format!("${name} = {expression}")
}

impl Record {
    pub(super) fn take(&mut self, Entry { field, content, .. }: &Entry<'_>) {
        match *field {
            // The one before it was left behind by a message that has been removed.
            "source" if self.source.is_some() => {
                *self = Self { source: Some((*content).to_owned()), ..Self::default() };
            }
            "source" => self.source = Some((*content).to_owned()),
            "was" => self.was = Some((*content).to_owned()),
            "value" => self.values.extend(parse_value(content)),
            "new" => self.new = Some((*content).to_owned()),
            "unused" => self.is_unused = true,
            _ => {}
        }
    }

    pub(super) fn write(&self, attribute: Option<&str>, file: &mut String) {
        let mut write = |field, content: &str| write_entry(file, field, attribute, content);
        self.source.iter().for_each(|source| write("source", source));
        self.values.iter().for_each(|value| write("value", &spell_value(value)));
        self.was.iter().for_each(|was| write("was", was));
        self.new.iter().for_each(|print| write("new", print));
        if self.is_unused {
            write("unused", "");
        }
    }

    pub(super) fn print_of(written: &str) -> String {
        format!("{:08x}", digest(written.trim()) as u32)
    }
}
