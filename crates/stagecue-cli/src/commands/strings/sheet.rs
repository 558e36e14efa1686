//! A round trip through a spreadsheet. A fuzz target includes this file, so it stands alone.

use std::borrow::Cow;

use stagecue::translation::{Row, Strings, Translation};
use stagecue_story::{Faults, Report, Sheet, Source};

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

pub(super) fn read(source: &Source, language: &str) -> Result<Vec<Row>, Report> {
    let (id, translation) = (["id"], ["translation", language]);
    let sheet = Sheet::find(source.text(), &[&id, &translation])
        .map_err(|fault| Report::of(source, fault))?;
    let columns = [&id[..], &translation, &["source"], &["was"], &["values"]]
        .map(|names| sheet.column(names));
    let (mut rows, mut faults) = (Vec::new(), Faults::default());
    for cells in sheet.filter_map(|row| row.map_err(|fault| faults.add(fault)).ok()) {
        let [name, words, seen, was, values] =
            columns.map(|column| column.map(|at| cells.cell(at).to_owned()));
        let mut row = Row::default();
        (row.line, row.source, row.was) = (source.locate(cells.span).line, seen, was);
        [row.name, row.translation, row.values] =
            [name, words, values].map(Option::unwrap_or_default);
        rows.push(row);
    }
    if faults.has_errors() { Err(Report::of(source, faults)) } else { Ok(rows) }
}
