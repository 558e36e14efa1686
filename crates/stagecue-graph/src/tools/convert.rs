//! Converting between the two file formats.

use stagecue_story::{Fault, Files, Report, Span};

use crate::catalog::{Catalog, Kind};
use crate::check::Callee;
use crate::document::graph::Graph;
use crate::document::{Block, Content};
use crate::format::reading::checked;
use crate::format::{Format, c11r, json};

/// The graph at `path` as the text of a file in another format. It plays the same, and keeps its
/// documentation, comments and positions. Files that it calls are not opened.
///
/// # Errors
///
/// Fails if the graph has errors, or has something that JSON cannot express. From `.c11r` to
/// `.c11r`, the file only has to parse.
pub fn convert(files: &Files, path: &str, to: Format, catalog: &Catalog) -> Result<String, Report> {
    let source = files.read(path)?.map_text(c11r::without_declaration);
    if (Format::of(path, source.text()), to) == (Format::C11r, Format::C11r) {
        return c11r::rewrite(source.text()).map_err(|fault| Report::of(&source, fault));
    }
    let mut graph = checked(source, catalog)?;
    forget_own_path(&mut graph);
    let (written, result_name) = match to {
        Format::Json => (json::write(&graph), "the result.json"),
        Format::C11r => (Ok(c11r::write(&graph)), "the result.c11r"),
    };
    let text = written.map_err(|fault| Report::of(&graph.source, fault))?;
    // One format can exceed a limit, of size or of nesting, that the other stays within.
    let Graph { source, .. } = graph;
    let result = Files::embedded([(result_name, text.as_str())]).read(result_name);
    match result.and_then(|result| checked(result, catalog)) {
        Ok(_) => Ok(text),
        Err(report) => {
            let causes = report.diagnostics().iter().take(1).map(|it| it.message());
            let message = format!(
                "the converted file could not be read again: {}",
                causes.collect::<String>()
            );
            Err(Report::of(
                &source.map_text(|_| String::new()),
                Fault::error(Span::default(), message),
            ))
        }
    }
}

/// A call that names the graph's own file would go on calling the file that it was converted from.
fn forget_own_path(graph: &mut Graph) {
    let calls_itself = |block: &Block| {
        matches!(block.kind(), Kind::Call | Kind::Schedule)
            && matches!(Callee::of(graph, block), Ok(Callee::Graph(path, _)) if path == graph.path)
    };
    let calls: Vec<_> =
        graph.script.iter().filter(|(_, it)| calls_itself(it)).map(|it| it.0).collect();
    for call in calls {
        let Block { shape, cells, .. } = &mut graph.script.blocks[call.index()];
        for cell in ["graph", "scene"].into_iter().filter_map(|field| shape.position(field)) {
            cells[cell].content = Content::Empty;
        }
    }
}
