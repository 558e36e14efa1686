//! Converting between the two file formats.

use crate::catalog::Catalog;
use crate::files::Files;
use crate::format::Format;
use crate::graph::Graph;
use crate::reading::{checked, decode, open};
use crate::report::{Fault, Report};
use crate::source::{Source, Span};
use crate::{c11r, json};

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
    let read_back = decode(result_name.to_owned(), Ok(text.into_bytes())).map_err(Report::from);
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
