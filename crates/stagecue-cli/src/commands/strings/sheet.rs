//! A round trip through a spreadsheet.

use std::borrow::Cow;
use std::path::Path;

use stagecue::translation::{Row, Strings, Translation, Update};
use stagecue_host::{read_text, report_of};
use stagecue_story::{Code, Fault, Faults, Files, Report, Sheet, Source, Span};

use crate::commands::failure::{Failure, warn};
use crate::commands::tell_of;

const COLUMNS: [&str; 9] =
    ["id", "source", "translation", "was", "speaker", "variant", "notes", "values", "place"];

/// Without a byte-order mark, Excel does not read it as UTF-8.
pub(super) fn with_mark<const N: usize>(
    names: [&str; N],
    rows: impl IntoIterator<Item = [String; N]>,
) -> String {
    let rows = rows.into_iter().map(|row| row.map(Cow::Owned));
    format!("\u{feff}{}", Sheet::write([names.map(Cow::Borrowed)].into_iter().chain(rows)))
}

pub(super) fn export(strings: &Strings, translation: Option<&Translation>) -> String {
    let cells =
        |Row { name, source, translation, was, speaker, variant, notes, values, place, .. }| {
            [
                name,
                source.unwrap_or_default(),
                translation,
                was.unwrap_or_default(),
                speaker,
                variant,
                notes,
                values,
                place,
            ]
        };
    with_mark(COLUMNS, strings.rows(translation).into_iter().map(cells))
}

pub(super) fn import(strings: &Strings, old: &Translation, file: &Path) -> Result<Update, Failure> {
    let source = Source::new(&file.display().to_string(), read_text(file, Files::FILE_BYTES)?);
    let rows = read(&source, old.language())?;
    if rows.iter().all(|row| row.translation.trim().is_empty()) {
        warn(format_args!("warning: the column `translation` of {} is empty", file.display()));
    }
    let update = strings.import(old, &rows).map_err(|problems| {
        tell_of(&report_of(&source, problems));
        Failure::Story("nothing was imported".to_owned())
    })?;
    tell_of(&report_of(&source, update.left_out.clone()));
    Ok(update)
}

fn read(source: &Source, language: &str) -> Result<Vec<Row>, Report> {
    let (id, translation) = (["id"], ["translation", language]);
    let refuse = |message: &str| {
        let help =
            "keep the row of names that `strings --csv` wrote; the columns may be in any order";
        Report::of(source, Fault::error(Span::default(), message).code(Code::SYNTAX).help(help))
    };
    let sheet = Sheet::find(source.text(), &[&id, &translation])
        .ok_or_else(|| refuse("this has no columns `id` and `translation`"))?;
    if sheet.has_twice(&id) || sheet.has_twice(&translation) {
        return Err(refuse("this has two columns called `id` or `translation`"));
    }
    let columns = [&id[..], &translation, &["source"], &["was"], &["values"]]
        .map(|names| sheet.column(names));
    let (mut rows, mut faults) = (Vec::new(), Faults::default());
    for cells in sheet {
        let [name, words, seen, was, values] =
            columns.map(|column| column.map(|at| cells.cell(at).to_owned()));
        let mut row = Row::default();
        (row.line, row.source, row.was) = (source.locate(cells.span).line, seen, was);
        [row.name, row.translation, row.values] =
            [name, words, values].map(Option::unwrap_or_default);
        if cells.is_ragged {
            let fault =
                Fault::error(cells.span, "this row does not fit the columns").code(Code::SYNTAX);
            faults.add(fault.help("put a text that has a comma between quotes, and close them"));
        }
        rows.push(row);
    }
    if faults.has_errors() { Err(Report::of(source, faults)) } else { Ok(rows) }
}
