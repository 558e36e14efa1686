//! Converting between the two file formats.

use std::path::Path;

use crate::catalog::Catalog;
use crate::check::{self, Graph, Unreadable};
use crate::files::{Files, NamedBy};
use crate::report::{Fault, Faults, Report};
use crate::source::{Source, Span};
use crate::{c11r, json};

/// A file format for graphs.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Format {
    /// A list of nodes with expressions, for people to write.
    Json,
    /// XML that spells out every block and link, for visual editors.
    C11r,
}

impl Format {
    /// The format that a file's extension stands for: `.json` or `.jsonc`, or `.c11r`.
    pub fn from_path(path: impl AsRef<Path>) -> Option<Self> {
        match path.as_ref().extension()?.to_str()?.to_ascii_lowercase().as_str() {
            "json" | "jsonc" => Some(Self::Json),
            "c11r" => Some(Self::C11r),
            _ => None,
        }
    }

    pub(crate) fn of(path: &str, text: &str) -> Self {
        let by_content =
            || if text.trim_start().starts_with('<') { Self::C11r } else { Self::Json };
        Self::from_path(path).unwrap_or_else(by_content)
    }
}

/// The graph at `path` as the text of a file in another format. It plays the same, and keeps its
/// documentation, comments and positions. Files that it calls are not opened.
///
/// # Errors
///
/// Fails if the graph has errors, or has something that JSON cannot express. From `.c11r` to
/// `.c11r`, the file only has to parse.
pub fn convert(files: &Files, path: &str, to: Format, catalog: &Catalog) -> Result<String, Report> {
    let source = open(files, path)?;
    if (Format::of(path, &source.text), to) == (Format::C11r, Format::C11r) {
        return c11r::rewrite(&source.text).map_err(|fault| Report::of(&source, fault.into()));
    }
    let graph = checked(path, source, catalog)?;
    let (written, result_name) = match to {
        Format::Json => (json::write(&graph), "the result.json"),
        Format::C11r => (Ok(c11r::write(&graph)), "the result.c11r"),
    };
    let text = written.map_err(|fault| Report::of(&graph.source, fault.into()))?;
    // One format can exceed a limit, of size or of nesting, that the other stays within.
    let Graph { source, .. } = graph;
    let read_back =
        check::decode(result_name.to_owned(), Ok(text.into_bytes())).map_err(Report::from);
    match read_back.and_then(|result| checked(result_name, result, catalog)) {
        Ok(result) => Ok(result.source.text),
        Err(report) => {
            let causes = report.diagnostics().iter().take(1).map(|it| it.message());
            let message = format!(
                "the converted file could not be read again: {}",
                causes.collect::<String>()
            );
            Err(Report::of(
                &Source { text: String::new(), ..source },
                Fault::error(Span::default(), message).into(),
            ))
        }
    }
}

pub(crate) fn open(files: &Files, path: &str) -> Result<Source, Report> {
    Ok(check::decode(files.shown(path), files.read(path, NamedBy::Host))?)
}

/// One graph without errors, apart from any in what it asks of other files.
pub(crate) fn checked(path: &str, source: Source, catalog: &Catalog) -> Result<Graph, Report> {
    let mut faults = Faults::default();
    let graph = Graph::read(path.to_owned(), source, catalog, &mut faults)?;
    if faults.has_errors() { Err(Report::of(&graph.source, faults)) } else { Ok(graph) }
}

impl From<Unreadable> for Report {
    fn from(unreadable: Unreadable) -> Self {
        Self::of(&unreadable.source, unreadable.fault.into())
    }
}
