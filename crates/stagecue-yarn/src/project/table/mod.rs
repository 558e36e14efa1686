//! String tables: a language's lines in CSV, as Yarn Spinner's tools write them.

mod rows;

use std::collections::{HashMap, HashSet};

use sha2::{Digest, Sha256};
use stagecue::plural::Plurals;
use stagecue::{Args, Choice, Line};
use stagecue_story::wording::quoted;
use stagecue_story::{Fault, Report, Sheet, Source, Span, Translate};

use crate::program::{self, Id, Pc, Program, Value};
use crate::text::{self, Filled, Role, Shown};

/// One language's lines, from [`Story::translation`](crate::Story::translation). A listener
/// translates what it shows, so the language can change at any time, and a save loads in any.
#[derive(Debug)]
pub struct StringTable {
    path: String,
    plurals: Plurals,
    texts: HashMap<String, String>,
    warnings: Report,
}

impl StringTable {
    pub(crate) fn read(program: &Program, language: &str, source: &Source) -> Result<Self, Report> {
        let plurals = Plurals::of(language).ok_or_else(|| {
            let fault = Fault::error(
                Span::default(),
                format!("{} is not a language tag", quoted(language)),
            );
            Report::of(source, fault.help("write one such as `fr` or `pt-BR` in the project"))
        })?;
        let sheet = Sheet::find(source.text(), &[&["id"], &["text"]]);
        let (texts, faults) =
            rows::read(program, sheet.map_err(|fault| Report::of(source, fault))?);
        let warnings = Report::of(source, faults);
        if warnings.has_errors() {
            return Err(warnings);
        }
        Ok(Self { path: source.path().to_owned(), plurals, texts, warnings })
    }

    /// The line with its speaker and text in this language, if the table has it.
    pub fn line(&self, line: &Line) -> Line {
        let mut line = line.clone();
        if let Some(shown) = line.id.as_ref().and_then(|id| self.show(id, &line.args, Role::Line)) {
            (line.speaker, line.text) = (shown.speaker, shown.text);
        }
        line
    }

    /// The choice with its options, and the line that it follows, in this language.
    pub fn choice(&self, choice: &Choice) -> Choice {
        let mut choice = choice.clone();
        for option in &mut choice.options {
            let show = |id| self.show(id, &option.args, Role::Option);
            if let Some(shown) = show(&option.key).or_else(|| show(option.key.rsplit_once('/')?.0))
            {
                option.text = shown.text;
            }
        }
        choice.follows = choice.follows.map(|line| self.line(&line));
        choice
    }

    /// The rows that are stale, faulty, missing or left over. A stale one is still used, unless its
    /// line has several values, which may have changed places.
    pub fn warnings(&self) -> &Report {
        &self.warnings
    }

    fn show(&self, id: &str, args: &Args, role: Role) -> Option<Shown> {
        let values: Vec<_> = args.iter().map(|(_, value)| text::argument_value(value)).collect();
        text::show(&fill(self.texts.get(id)?, &values), role, &self.plurals).ok()
    }
}

impl Translate for StringTable {
    fn line(&self, line: &Line) -> Line {
        Self::line(self, line)
    }

    fn choice(&self, choice: &Choice) -> Choice {
        Self::choice(self, choice)
    }

    fn warnings(&self) -> Report {
        Self::warnings(self).clone()
    }

    fn paths(&self) -> Vec<String> {
        vec![self.path.clone()]
    }
}

/// The lines that have a row.
fn originals(program: &Program) -> impl Iterator<Item = (Pc, &program::Line)> {
    let lines =
        (0..program.statements.len()).map(Pc::at).filter_map(|pc| Some((pc, program.line_at(pc)?)));
    lines.filter(|(_, line)| !matches!(line.id, Id::Shadow(_)))
}

/// With `{0}` for the first value, and only the escapes that markup reads.
fn base_text(program: &Program, line: &program::Line) -> String {
    let numbers: Vec<_> =
        (0..line.text.holes.range().len()).map(|at| Value::written(format!("{{{at}}}"))).collect();
    let mut base = String::new();
    program.for_pieces(line.text, &numbers, |written, number| {
        let mut chars = written.chars().peekable();
        while let Some(c) = chars.next() {
            base.push(chars.next_if(|next| c == '\\' && !"[]:\"".contains(*next)).unwrap_or(c));
        }
        base.extend(number.map(Value::text));
    });
    base
}

fn lock(base: &str) -> String {
    Sha256::digest(base)[..4].iter().map(|byte| format!("{byte:02x}")).collect()
}

/// Each `{n}` in a text, with where it stands.
fn placeholders(text: &str) -> impl Iterator<Item = (std::ops::Range<usize>, usize)> {
    text.match_indices('{').filter_map(|(start, _)| {
        let end = start + 1 + text[start + 1..].find(|c: char| !c.is_ascii_digit())?;
        Some((
            start..end + 1,
            text[start + 1..end].parse().ok().filter(|_| text[end..].starts_with('}'))?,
        ))
    })
}

fn fill(text: &str, values: &[Value]) -> Filled {
    let (mut filled, mut at) = (Filled::default(), 0);
    for (range, value) in
        placeholders(text).filter_map(|(range, number)| Some((range, values.get(number)?)))
    {
        if filled.is_too_long() {
            break;
        }
        filled.push_markup(&text[at..range.start]);
        filled.push_value(value);
        at = range.end;
    }
    filled.push_markup(&text[at..]);
    filled
}

/// A table in the story's own language, for a translator to start from.
pub(crate) fn export(program: &Program, language: &str) -> String {
    let names = ["language", "id", "text", "file", "node", "lineNumber", "lock", "comment"];
    let mut seen = HashSet::new();
    let rows = originals(program).filter(|(_, line)| seen.insert(program.id_of(line))).map(
        |(pc, line)| {
            let (base, place) = (base_text(program, line), program.source.locate(line.text.span));
            let (node, tags) = (
                program.name_of(program.node_at(pc)),
                Vec::from_iter(program.tags_of(line)).join(" "),
            );
            let (id, number, lock) = (program.id_of(line), place.line.to_string(), lock(&base));
            [
                language.to_owned(),
                id,
                base,
                place.path.to_string(),
                node.to_owned(),
                number,
                lock,
                tags,
            ]
            .map(Into::into)
        },
    );
    Sheet::write([names.map(Into::into)].into_iter().chain(rows))
}
