//! From the bytes of one file, in either format, to a checked graph.

use crate::catalog::Catalog;
use crate::files::{Files, NamedBy};
use crate::format::Format;
use crate::graph::Graph;
use crate::report::{Fault, Faults, Report};
use crate::source::{self, Source, Span};
use crate::{c11r, check, json};

/// A file that could not be read far enough to be checked.
pub(crate) struct Unreadable {
    pub source: Source,
    pub fault: Fault,
}

/// Decodes a file, which messages will call `name`.
pub(crate) fn decode(name: String, bytes: Result<Vec<u8>, String>) -> Result<Source, Unreadable> {
    let (text, message) = match bytes.map(source::decode) {
        Ok(Ok(text)) => return Ok(Source { name, text: c11r::declaration_first(text) }),
        Ok(Err(undecodable)) => (undecodable.before, undecodable.message),
        Err(message) => (String::new(), message),
    };
    let fault = Fault::error((text.len()..text.len()).into(), message);
    Err(Unreadable { source: Source { name, text }, fault })
}

/// Faults that leave the rest readable go to `faults`.
pub(crate) fn read(
    path: String,
    source: Source,
    catalog: &Catalog,
    faults: &mut Faults,
) -> Result<Graph, Unreadable> {
    let script = match Format::of(&path, &source.text) {
        _ if source.text.trim().is_empty() => {
            Err(Fault::error(Span::default(), "the file is empty"))
        }
        Format::Json => json::read(&source.text, catalog, faults),
        Format::C11r => c11r::read(&source.text, catalog, faults),
    };
    match script {
        Ok(script) => Ok(check::check(path, source, script, faults)),
        Err(fault) => Err(Unreadable { source, fault }),
    }
}

pub(crate) fn open(files: &Files, path: &str) -> Result<Source, Report> {
    Ok(decode(files.shown(path), files.read(path, NamedBy::Host))?)
}

/// One graph without errors, apart from any in what it asks of other files.
pub(crate) fn checked(path: &str, source: Source, catalog: &Catalog) -> Result<Graph, Report> {
    let mut faults = Faults::default();
    let graph = read(path.to_owned(), source, catalog, &mut faults)?;
    if faults.has_errors() { Err(Report::of(&graph.source, faults)) } else { Ok(graph) }
}

impl From<Unreadable> for Report {
    fn from(unreadable: Unreadable) -> Self {
        Self::of(&unreadable.source, unreadable.fault.into())
    }
}
