//! Gathering the text of graphs for translators.

use stagecue::translation::Strings;
use stagecue::{Choice, Line};

use crate::catalog::Catalog;
use crate::expr::escape_braces;
use crate::files::Files;
use crate::program::{Detail, Formula, Library, Op, Operand, Program, Task};
use crate::report::Report;
use crate::source::Cursor;

/// The lines, choices and speakers of the graphs at `paths`, and of every graph that they call. It
/// needs the `fluent` feature.
///
/// ```
/// use stagecue_graph::{Catalog, Files, strings};
///
/// let inn = r#"{ "vars": { "gold": 3 }, "nodes": [{ "id": "a", "type": "say", "text": "{gold}!" }] }"#;
/// let strings = strings(&Files::embedded([("inn.json", inn)]), &["inn.json"], &Catalog::new())?;
/// assert_eq!(strings.to_fluent(), "# inn.json:1\ninn-json-a = { $gold }!\n");
/// # Ok::<(), stagecue_graph::Report>(())
/// ```
///
/// # Errors
///
/// Gives every fault, unless all of them are warnings.
pub fn strings(
    files: &Files,
    paths: &[impl AsRef<str>],
    catalog: &Catalog,
) -> Result<Strings, Report> {
    let paths: Vec<_> = paths.iter().map(|path| path.as_ref().to_owned()).collect();
    let (library, _warnings) = Library::load(files, &paths, catalog, &[])?;
    let mut strings = Strings::new();
    library.programs.iter().for_each(|program| gather(program, &mut strings));
    Ok(strings)
}

fn gather(program: &Program, strings: &mut Strings) {
    let graph = &program.graph;
    let mut nodes: Vec<_> = graph.script.nodes().map(|(node, block)| (block.span, node)).collect();
    nodes.sort_unstable();
    let mut cursor = Cursor::START;
    for (span, node) in nodes {
        cursor = cursor.advance(&graph.source.text, span.range().start);
        let place = format!("{}:{}", graph.path, cursor.line);
        match program.node(node).0 {
            Task::Say(say) => {
                let mut line = Line::new(template(program, &say.text));
                line.id = program.cue_id(node);
                if let Some(Operand::Literal(name)) = &say.speaker {
                    line.speaker = Some(name.to_string());
                }
                strings.add_line(&line, &place);
            }
            Task::Choice(choice) => {
                let options = choice.options.iter();
                let mut cue: Choice =
                    options.map(|option| (&option.key, template(program, &option.text))).collect();
                cue.id = program.cue_id(node);
                cue.prompt = choice.prompt.as_ref().map(|prompt| template(program, prompt));
                strings.add_choice(&cue, &place);
            }
            _ => {}
        }
    }
}

/// The text with `{name}` for each value, by the name that a run gives it.
fn template(program: &Program, text: &Operand) -> String {
    let hole = |index, input| format!("{{{}}}", program.arg_name(input, index));
    if let Operand::Pull(block) = text
        && let Op::Formula(Formula { detail: Detail::Pieces(pieces), inputs, .. }) =
            &program.ops[block.index()]
    {
        let mut holes = inputs.iter().enumerate().map(|(index, input)| hole(index, input));
        let mut filled = |piece| escape_braces(piece) + &holes.next().unwrap_or_default();
        return pieces.iter().map(|piece| filled(piece)).collect();
    }
    match text {
        Operand::Literal(literal) => escape_braces(&literal.to_string()),
        computed => hole(0, computed),
    }
}
