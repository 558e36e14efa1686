//! String tables: a language's lines in CSV, as Yarn Spinner's tools write them.

use std::collections::{HashMap, HashSet};

use sha2::{Digest, Sha256};
use stagecue::{Args, Choice, Line};
use stagecue_story::wording::{grouped, quoted};
use stagecue_story::{Code, Fault, Faults, Report, Sheet, Source, Span, Translate};

use crate::program::{self, Id, Pc, Program, Value, limits};
use crate::text::{self, Filled, Plurals, Role, Shown};

/// One language's lines, from [`Story::string_table`](crate::Story::string_table). A listener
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
        let refuse = |message: String, help| {
            Report::of(source, Fault::error(Span::default(), message).help(help))
        };
        let plurals = Plurals::of(language).ok_or_else(|| {
            refuse(
                format!("{} is not a language tag", quoted(language)),
                "write one such as `fr` or `pt-BR` in the project",
            )
        })?;
        let sheet = Sheet::find(source.text(), &[&["id"], &["text"]]).ok_or_else(|| {
            refuse(
                "this has no columns `id` and `text`".to_owned(),
                "the first row names the columns",
            )
        })?;
        let originals: HashMap<_, _> =
            originals(program).map(|(_, line)| (program.id_of(line), line)).collect();
        let (mut texts, mut faults) = (HashMap::new(), Faults::default());
        let columns = ["id", "text", "lock"].map(|name| sheet.column(&[name]));
        for cells in sheet {
            let [id, text, lock_cell] =
                columns.map(|column| column.map_or("", |at| cells.cell(at).trim()));
            let row =
                Row { span: cells.span, id, text, lock: lock_cell, is_ragged: cells.is_ragged };
            let warning = |code, problem: &str| {
                Fault::warning(row.span, format!("{} {problem}", quoted(row.id))).code(code)
            };
            match originals.get(row.id).map(|line| base_text(program, line)) {
                _ if row.is_ragged => faults.add(
                    Fault::error(row.span, "this row does not fit the columns")
                        .code(Code::SYNTAX)
                        .help("put a text that has a comma between quotes, and close them"),
                ),
                _ if row.text.is_empty() => {}
                None => faults.add(
                    warning(Code::UNUSED_MESSAGE, "is not in the story").help("remove the row"),
                ),
                Some(_) if texts.contains_key(row.id) => {
                    faults.add(
                        Fault::error(row.span, format!("{} has a row already", quoted(row.id)))
                            .code(Code::DUPLICATE)
                            .help("keep one"),
                    );
                }
                Some(base) => {
                    if !row.lock.is_empty() && !is_lock_of(row.lock, &base) {
                        let help = format!(
                            "it now reads {}; update the text, and set `lock` to {}",
                            quoted(&base),
                            lock(&base)
                        );
                        faults.add(
                            warning(Code::REWORDED, "was reworded after it was translated")
                                .help(help),
                        );
                    }
                    match flaw(row.text, &base, originals[row.id].text.holes.range().len()) {
                        Some(flaw) => faults.add(
                            warning(Code::BROKEN_MESSAGE, &format!("is not used, as {flaw}"))
                                .help(format!("it stands for {}", quoted(&base))),
                        ),
                        None => drop(texts.insert(row.id.to_owned(), row.text.to_owned())),
                    }
                    if let Some(number) = dropped_value(row.text, &base) {
                        let fault =
                            warning(Code::DROPPED_VALUE, &format!("leaves out `{{{number}}}`"));
                        faults.add(fault.help(format!("it stands for {}", quoted(&base))));
                    }
                }
            }
        }
        // Lines that read the same shared a row, until each was given an id.
        for (id, line) in &originals {
            if !texts.contains_key(id)
                && let Some(text) = texts.get(&text::made_up_id(line)).cloned()
            {
                texts.insert(id.clone(), text);
            }
        }
        if let Some(first) = originals
            .iter()
            .filter(|(id, _)| !texts.contains_key(*id))
            .min_by_key(|(_, line)| line.text.span.start())
        {
            let (missing, all) = (grouped(originals.len() - texts.len()), grouped(originals.len()));
            let fault = Fault::warning(
                Span::default(),
                format!("{missing} of the story's {all} lines are not translated"),
            )
            .code(Code::UNTRANSLATED);
            faults.add(fault.help(format!(
                "the first is {}, at {}",
                quoted(first.0),
                program.source.locate(first.1.text.span)
            )));
        }
        let warnings = Report::of(source, faults);
        if warnings.has_errors() {
            Err(warnings)
        } else {
            Ok(Self { path: source.path().to_owned(), plurals, texts, warnings })
        }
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

    /// The rows that are stale, faulty, missing or left over. Stale ones are still used.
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

struct Row<'a> {
    span: Span,
    id: &'a str,
    text: &'a str,
    lock: &'a str,
    is_ragged: bool,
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

/// A spreadsheet takes a lock such as `00123456` or `12e45678` for a number, and rewrites it.
fn is_lock_of(written: &str, base: &str) -> bool {
    let lock = lock(base);
    let is_rewritten = |(lock, written): (f64, f64)| {
        lock == written || (lock - written).abs() < lock / 100.0 && written.to_string().len() > 8
    };
    written.eq_ignore_ascii_case(&lock)
        || lock.parse().ok().zip(written.parse().ok()).is_some_and(is_rewritten)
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

/// A value that the line shows and its translation lacks. One that only a `select` reads may go.
fn dropped_value(text: &str, base: &str) -> Option<usize> {
    let kept = HashSet::<_>::from_iter(placeholders(text).map(|(_, number)| number));
    let is_shown = |before: &str| !before.trim_end_matches('"').ends_with("select value=");
    let mut values = placeholders(base).filter(|(range, _)| is_shown(&base[..range.start]));
    values.find(|(_, number)| !kept.contains(number)).map(|(_, number)| number)
}

/// Why a translation cannot stand for its line.
fn flaw(text: &str, base: &str, values: usize) -> Option<String> {
    if text.len() > limits::STRING_BYTES {
        return Some(format!("it is over the limit of {} MiB", limits::STRING_BYTES >> 20));
    }
    let is_unknown = |(range, number): &(std::ops::Range<usize>, usize)| {
        *number >= values && !base.contains(&text[range.clone()])
    };
    match placeholders(text).find(is_unknown) {
        Some((_, number)) => Some(format!("the line has no value `{{{number}}}`")),
        None => {
            fill(text, &vec![Value::Number(1.0); values]).markup_problem().map(|it| it.to_string())
        }
    }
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
