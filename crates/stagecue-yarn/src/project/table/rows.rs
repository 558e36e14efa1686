//! Which rows of a table can stand for their lines, and what is wrong with the others.

use std::collections::{HashMap, HashSet};

use stagecue_story::wording::{grouped, quoted};
use stagecue_story::{Code, Fault, Faults, Sheet, Span};

use super::{base_text, fill, lock, originals, placeholders};
use crate::program::{Line, Program, Value, limits};
use crate::text::made_up_id;

struct Row<'a> {
    span: Span,
    id: &'a str,
    text: &'a str,
    lock: &'a str,
}

/// The text for each id.
pub(super) fn read(program: &Program, sheet: Sheet<'_>) -> (HashMap<String, String>, Faults) {
    let lines: HashMap<_, _> =
        originals(program).map(|(_, line)| (program.id_of(line), line)).collect();
    let (mut texts, mut faults) = (HashMap::new(), Faults::default());
    let columns = ["id", "text", "lock"].map(|name| sheet.column(&[name]));
    for cells in sheet {
        let Ok(cells) = cells.map_err(|fault| faults.add(fault)) else { continue };
        let [id, text, lock] = columns.map(|column| column.map_or("", |at| cells.cell(at).trim()));
        let row = Row { span: cells.span, id, text, lock };
        match lines.get(id) {
            _ if text.is_empty() => {}
            None => faults.add(
                row.warning(Code::UNUSED_MESSAGE, "is not in the story").help("remove the row"),
            ),
            Some(_) if texts.contains_key(id) => {
                let fault = Fault::error(row.span, format!("{} has a row already", quoted(id)));
                faults.add(fault.code(Code::DUPLICATE).help("keep one"));
            }
            Some(line) if row.check(program, line, &mut faults) => {
                texts.insert(id.to_owned(), text.to_owned());
            }
            Some(_) => {}
        }
    }
    // Lines that read the same shared a row, until each was given an id.
    for (id, line) in &lines {
        if !texts.contains_key(id)
            && let Some(text) = texts.get(&made_up_id(line)).cloned()
        {
            texts.insert(id.clone(), text);
        }
    }
    let untranslated = lines.iter().filter(|(id, _)| !texts.contains_key(*id));
    if let Some((id, line)) = untranslated.min_by_key(|(_, line)| line.text.span.start()) {
        let (missing, all) = (grouped(lines.len() - texts.len()), grouped(lines.len()));
        let message = format!("{missing} of the story's {all} lines are not translated");
        let help =
            format!("the first is {}, at {}", quoted(id), program.source.locate(line.text.span));
        faults.add(Fault::warning(Span::default(), message).code(Code::UNTRANSLATED).help(help));
    }
    (texts, faults)
}

impl Row<'_> {
    fn warning(&self, code: Code, problem: &str) -> Fault {
        Fault::warning(self.span, format!("{} {problem}", quoted(self.id))).code(code)
    }

    /// Tells whether it can be shown.
    fn check(&self, program: &Program, line: &Line, faults: &mut Faults) -> bool {
        let (base, values) = (base_text(program, line), line.text.holes.range().len());
        if !self.lock.is_empty() && !is_lock_of(self.lock, &base) {
            let help = format!(
                "it now reads {}; update the text, and set `lock` to {}",
                quoted(&base),
                lock(&base)
            );
            let mut holes = program.holes_of(line.text).windows(2);
            let may_be_swapped =
                holes.any(|it| program.source[it[0].span] != program.source[it[1].span]);
            if may_be_swapped {
                let problem =
                    "is not used, as it was reworded, and its values may have changed places";
                faults.add(self.warning(Code::REWORDED, problem).help(help));
                return false;
            }
            faults.add(
                self.warning(Code::REWORDED, "was reworded after it was translated").help(help),
            );
        }
        let mut warn = |code, problem: String| {
            faults
                .add(self.warning(code, &problem).help(format!("it stands for {}", quoted(&base))));
        };
        let flaw = flaw(self.text, &base, values);
        if let Some(flaw) = &flaw {
            warn(Code::BROKEN_MESSAGE, format!("is not used, as {flaw}"));
        }
        if let Some(number) = dropped_value(self.text, &base) {
            warn(Code::DROPPED_VALUE, format!("leaves out `{{{number}}}`"));
        }
        flaw.is_none()
    }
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
