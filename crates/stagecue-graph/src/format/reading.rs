//! From the text of one file, in either format, to a checked graph.

use stagecue_story::{Code, Fault, Faults, Report, Source, Span};

use super::{Format, c11r, json};
use crate::catalog::Catalog;
use crate::check;
use crate::document::graph::Graph;
use crate::document::limits::Room;

/// Faults that leave the rest readable go to `faults`. Any other ends the reading, with a report
/// of them all.
pub(crate) fn read(
    source: Source,
    catalog: &Catalog,
    faults: &mut Faults,
    room: &mut Room,
) -> Result<Graph, Report> {
    let source = source.map_text(c11r::without_declaration);
    let text = source.text();
    let script = match Format::of(source.path(), text) {
        _ if text.trim().is_empty() => Err(Fault::error(Span::default(), "the file is empty")),
        Format::Json => json::read(text, catalog, faults, room),
        Format::C11r => c11r::read(text, catalog, faults, room),
    };
    match script {
        Ok(script) => Ok(check::check(source, script, faults)),
        Err(fault) => {
            faults.add(fault.or_code(Code::SYNTAX));
            Err(Report::of(&source, std::mem::take(faults)))
        }
    }
}

/// One graph without errors, apart from any in what it asks of other files.
pub(crate) fn checked(source: Source, catalog: &Catalog) -> Result<Graph, Report> {
    let mut faults = Faults::default();
    let graph = read(source, catalog, &mut faults, &mut { Room::WHOLE })?;
    if faults.has_errors() { Err(Report::of(&graph.source, faults)) } else { Ok(graph) }
}
