//! CSV as spreadsheets save it, and as they must be given it.

use std::borrow::Cow;

use super::source::Span;

/// A spreadsheet would take a cell that begins with one of these for a formula.
const FORMULA: [char; 6] = ['=', '+', '-', '@', '\t', '\r'];
/// Above the names of the columns there may be a title, empty rows, or Excel's `sep=`.
const EARLY_ROWS: usize = 20;

/// The rows of a CSV file with commas, semicolons or tabs, whose columns go by their names. It needs
/// the `sheet` feature.
#[derive(Debug)]
pub struct Sheet<'a> {
    text: &'a str,
    reader: csv::Reader<&'a [u8]>,
    names: csv::StringRecord,
}

/// One row of a [`Sheet`].
#[derive(Debug)]
pub struct SheetRow {
    /// Where it starts.
    pub span: Span,
    /// Whether it has more cells than there are columns, or a quote that is never closed.
    pub is_ragged: bool,
    cells: csv::StringRecord,
}

impl<'a> Sheet<'a> {
    /// Finds the row that names the columns, by one of the names of each that is `needed`.
    pub fn find(text: &'a str, needed: &[&[&str]]) -> Option<Self> {
        b",;\t".iter().find_map(|delimiter| {
            let mut builder = csv::ReaderBuilder::new();
            let mut reader = builder
                .delimiter(*delimiter)
                .has_headers(false)
                .flexible(true)
                .from_reader(text.as_bytes());
            let has_all =
                |row: &csv::StringRecord| needed.iter().all(|names| position(row, names).is_some());
            let names = reader.records().take(EARLY_ROWS).flatten().find(has_all)?;
            Some(Self { text, reader, names })
        })
    }

    /// The position of the column that has the first of these names, in any letter case.
    pub fn column(&self, names: &[&str]) -> Option<usize> {
        position(&self.names, names)
    }

    /// Whether two columns have one of these names.
    pub fn has_twice(&self, names: &[&str]) -> bool {
        names.iter().any(|name| self.names.iter().filter(|it| is_named(it, name)).count() > 1)
    }

    /// Rows as CSV, in which no cell is taken for a formula.
    pub fn write<'c, const N: usize>(rows: impl IntoIterator<Item = [Cow<'c, str>; N]>) -> String {
        let mut writer = csv::Writer::from_writer(Vec::new());
        for row in rows {
            let inert =
                row.map(|cell| format!("{}{cell}", if is_formula(&cell) { "'" } else { "" }));
            // Writing rows of one length to memory cannot fail.
            let _ = writer.write_record(inert);
        }
        String::from_utf8_lossy(&writer.into_inner().unwrap_or_default()).into_owned()
    }
}

impl Iterator for Sheet<'_> {
    type Item = SheetRow;

    fn next(&mut self) -> Option<SheetRow> {
        let (before, mut cells) =
            (self.reader.position().byte() as usize, csv::StringRecord::new());
        self.reader.read_record(&mut cells).ok().filter(|has_read| *has_read)?;
        let start = self.text.len() - self.text.get(before..)?.trim_start().len();
        // A quote that is never closed takes in the rows below, and so the cells after it.
        let is_cut = cells.len() < self.names.len()
            && cells.iter().next_back().is_some_and(|cell| cell.contains(['\n', '\r']));
        let is_ragged = is_cut || cells.iter().skip(self.names.len()).any(|cell| !cell.is_empty());
        Some(SheetRow { span: (start..start).into(), is_ragged, cells })
    }
}

impl SheetRow {
    /// The text in a column, without the `'` that kept it from being a formula.
    pub fn cell(&self, column: usize) -> &str {
        let cell = self.cells.get(column).unwrap_or_default();
        cell.strip_prefix('\'').filter(|rest| is_formula(rest)).unwrap_or(cell)
    }
}

fn is_formula(cell: &str) -> bool {
    cell.trim_start_matches('\'').starts_with(FORMULA)
}

fn is_named(cell: &str, name: &str) -> bool {
    cell.trim().eq_ignore_ascii_case(name)
}

fn position(row: &csv::StringRecord, names: &[&str]) -> Option<usize> {
    names.iter().find_map(|name| row.iter().position(|cell| is_named(cell, name)))
}
