//! What holds for the cells of any block: they are given, named rightly, and of the right type.

use stagecue::markup::Markup;
use stagecue_story::wording::quoted;
use stagecue_story::{Code, Fault, Faults, Span, Type};

use crate::catalog::{Field, Kind, Pure, Role, Setting, Styling};
use crate::document::graph::Graph;
use crate::document::{Block, Cell};
use crate::format::excerpt::Excerpt;
use crate::format::expr::template_pieces;

/// Stands in for an `{expression}` while the markup around it is read.
const HOLE: &str = "\u{FDD0}";

pub(super) fn check(graph: &Graph, block: &Block, faults: &mut Faults) {
    for (field, cell) in block.fields() {
        if cell.is_empty() {
            if field.required {
                faults.add(missing(block, field, cell.span));
            }
            continue;
        }
        match (field.role, cell.word()) {
            (Role::Input(ty), _) if !ty.accepts(graph.type_of(cell)) => {
                let what = match block.kind() {
                    Kind::Pure(Pure::Function(function)) => function.written,
                    Kind::Pure(Pure::And) => "and",
                    Kind::Pure(Pure::Or) => "or",
                    _ => &field.name,
                };
                faults.add(mismatch(cell.span, &quoted(what), ty, graph.type_of(cell)));
            }
            (Role::Text(Styling::Markup), _) => check_markup(graph, block, cell, faults),
            (Role::Output(ty), Some(_)) => check_write(graph, cell, (ty, cell.span), faults),
            (Role::Setting(Setting::Variable), Some(name)) if graph.variable(name).is_none() => {
                let fault =
                    faults.word_unknown(cell.span, "variable", name, graph.variable_names());
                faults.add(match may_be_a_word(graph, block, cell) {
                    true => fault.and_help(&format!(
                        "for the word itself, put it in single quotes: {}",
                        quoted(&format!("'{name}'"))
                    )),
                    false => fault,
                });
            }
            (Role::Setting(Setting::Node), Some(id)) if graph.node(id).is_none() => {
                faults.unknown(cell.span, "node", id, graph.node_ids());
            }
            (Role::Setting(Setting::OneOf(words)), Some(word)) if !words.contains(&word) => {
                faults.unknown(
                    cell.span,
                    &format!("`{}` value", field.name),
                    word,
                    words.iter().copied(),
                );
            }
            _ => {}
        }
    }
}

/// Whether a name is read in an expression, and is not all that stands in a text's braces.
fn may_be_a_word(graph: &Graph, block: &Block, name: &Cell) -> bool {
    let before = graph.source.text().get(..name.span.range().start).unwrap_or_default();
    matches!(block.kind(), Kind::Pure(Pure::Get))
        && block.number.is_none()
        && !before.trim_end().ends_with('{')
}

fn missing(block: &Block, field: &Field, span: Span) -> Fault {
    let fault = Fault::error(span, format!("`{}` is missing in {}", field.name, block.label()))
        .code(Code::MISSING);
    if block.number.is_some() && field.side().is_some() {
        return fault.help(format!("link that input, or give the attribute `{}`", field.name));
    }
    fault.help(format!("add `{}`. {}", field.name, field.doc).trim_end())
}

fn mismatch(span: Span, what: &str, wanted: Type, given: Type) -> Fault {
    let wanted_name =
        if wanted == Type::Float { "a number".to_owned() } else { wanted.to_string() };
    let fault = Fault::error(
        span,
        format!("type mismatch: {what} takes {wanted_name}, but this is {given}"),
    )
    .code(Code::TYPE);
    match (wanted, given) {
        (Type::Bool, _) => fault.help("compare it with something, as in `x > 0`"),
        (Type::Int, Type::Float) => {
            fault.help("use `round()` or `int()`; a float variable starts like `1.0`")
        }
        (Type::String, _) => fault.help("convert it with `str()`"),
        (Type::Int, _) => fault.help("convert it with `int()`"),
        _ => fault.help("convert it with `float()`"),
    }
}

/// Checks that a value of some type, given at some place, may be stored in the variable of `graph`
/// that `target` names.
pub(super) fn check_write(
    graph: &Graph,
    target: &Cell,
    (ty, span): (Type, Span),
    faults: &mut Faults,
) {
    let Some(name) = target.word() else { return };
    match graph.variable(name) {
        None => faults.unknown(target.span, "variable", name, graph.variable_names()),
        Some((_, variable)) if variable.constant => {
            let fault =
                Fault::error(target.span, format!("cannot change the constant {}", quoted(name)));
            faults.add(fault.help("remove `const` from its declaration, or use another variable"));
        }
        Some((_, variable)) if !variable.ty().accepts(ty) => {
            faults.add(mismatch(
                span,
                &format!("the variable {}", quoted(name)),
                variable.ty(),
                ty,
            ));
        }
        Some(_) => {}
    }
}

fn check_markup(graph: &Graph, block: &Block, cell: &Cell, faults: &mut Faults) {
    let template = cell.pulls().map_or(cell, |output| graph.script[output.block].get("template"));
    let may_be_wrong = |text: &&str| {
        memchr::memchr(b'[', text.as_bytes()).is_some() || text.trim_start().is_empty()
    };
    let Some(written) = template.word().filter(may_be_wrong) else { return };
    let text = match cell.pulls() {
        Some(_) => template_pieces(written).unwrap_or_default().join(HOLE),
        None => written.to_owned(),
    };
    match Markup::parse(&text) {
        Err(error) => {
            let exact = cell.pulls().is_none().then_some(Excerpt { text: &text, span: cell.span });
            let span = exact.map_or(template.span, |it| it.place(error.range()));
            faults
                .add(Fault::error(span, error.to_string().replace(HOLE, "{…}")).code(Code::MARKUP));
        }
        Ok(markup) if markup.text().matches(HOLE).count() < text.matches(HOLE).count() => {
            let fault = Fault::error(template.span, "an `{expression}` cannot stand inside a tag")
                .code(Code::MARKUP);
            faults.add(fault.help("values are never read as markup; write `[[` for a bracket"));
        }
        Ok(markup) => {
            Fault::in_text(&markup, template.span).into_iter().for_each(|it| block.warn(it, faults))
        }
    }
}
