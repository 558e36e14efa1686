//! CSV as spreadsheets save it, and as they must be given it.

use std::borrow::Cow;

use super::source::Span;
use crate::report::code::Code;
use crate::report::faults::Fault;
use crate::report::wording::quoted;

/// A spreadsheet would take a cell that begins with one of these for a formula.
const FORMULA: [char; 6] = ['=', '+', '-', '@', '\t', '\r'];
/// Above the names of the columns there may be a title, empty rows, or Excel's `sep=`.
const EARLY_ROWS: usize = 20;

/// The rows of a CSV file with commas, semicolons or tabs, whose columns go by their names. A row that
/// cannot be read as it was meant comes as a fault. It needs the `sheet` feature.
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
    cells: csv::StringRecord,
}

impl<'a> Sheet<'a> {
    /// Finds the row that names the columns, by one of the names of each that is `needed`.
    ///
    /// # Errors
    ///
    /// If there is no such row, or it has one of those names twice.
    pub fn find(text: &'a str, needed: &[&[&str]]) -> Result<Self, Fault> {
        let refuse = |message: String| {
            let help = "a row at the top names the columns, which may be in any order";
            Fault::error(Span::default(), message).code(Code::SYNTAX).help(help)
        };
        let sheet = Self::with_columns(text, needed).ok_or_else(|| {
            let names = needed.iter().filter_map(|names| names.first()).map(|name| quoted(name));
            refuse(format!("this has no columns {}", Vec::from_iter(names).join(" and ")))
        })?;
        let is_twice = |name: &&str| sheet.names.iter().filter(|it| is_named(it, name)).count() > 1;
        match needed.concat().into_iter().find(is_twice) {
            Some(name) => Err(refuse(format!("this has two columns called {}", quoted(name)))),
            None => Ok(sheet),
        }
    }

    fn with_columns(text: &'a str, needed: &[&[&str]]) -> Option<Self> {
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
    type Item = Result<SheetRow, Fault>;

    fn next(&mut self) -> Option<Self::Item> {
        let (before, mut cells) =
            (self.reader.position().byte() as usize, csv::StringRecord::new());
        self.reader.read_record(&mut cells).ok().filter(|has_read| *has_read)?;
        let written = self.text.get(before..)?.trim_start_matches(['\n', '\r']);
        let start = self.text.len() - written.len();
        let span = (start..start).into();
        let has_more = cells.iter().skip(self.names.len()).any(|cell| !cell.is_empty());
        if has_more || cells.iter().try_fold(written, after_cell).is_none() {
            let help = "put a text that has a comma or a quote between quotes, and write a quote inside it twice";
            let fault = Fault::error(span, "this row does not fit the columns");
            return Some(Err(fault.code(Code::SYNTAX).help(help)));
        }
        Some(Ok(SheetRow { span, cells }))
    }
}

/// What follows a cell and its delimiter, unless its quotes are amiss. `csv` refuses nothing: a quote
/// that is never closed takes in the rows below, and one that closes early is dropped.
fn after_cell<'a>(written: &'a str, cell: &str) -> Option<&'a str> {
    let after_quoted =
        |cell: &str| written.strip_prefix(&format!("\"{}\"", cell.replace('"', "\"\"")));
    let rest = match written.starts_with('"') {
        true => after_quoted(cell).or_else(|| after_quoted(cell.trim_end_matches(' ')))?,
        false => written.strip_prefix(cell)?,
    };
    Some(rest.trim_start_matches(' ').get(1..).unwrap_or_default())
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
