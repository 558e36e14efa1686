//! What holds for the cells of any block: they are given, named rightly, and of the right type.

use stagecue::markup::Markup;
use stagecue_story::wording::quoted;
use stagecue_story::{Fault, Faults, Span, Type};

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
            (Role::Text(Styling::Markup), _) => check_markup(graph, cell, faults),
            (Role::Output(ty), Some(_)) => check_write(graph, cell, (ty, cell.span), faults),
            (Role::Setting(Setting::Variable), Some(name)) if graph.variable(name).is_none() => {
                faults.unknown(cell.span, "variable", name, graph.variable_names());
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

fn missing(block: &Block, field: &Field, span: Span) -> Fault {
    let fault = Fault::error(span, format!("`{}` is missing in {}", field.name, block.label()));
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
    );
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

fn check_markup(graph: &Graph, cell: &Cell, faults: &mut Faults) {
    let template = cell.pulls().map_or(cell, |output| graph.script[output.block].get("template"));
    let has_bracket = |text: &&str| memchr::memchr(b'[', text.as_bytes()).is_some();
    let Some(written) = template.word().filter(has_bracket) else { return };
    let text = match cell.pulls() {
        Some(_) => template_pieces(written).unwrap_or_default().join(HOLE),
        None => written.to_owned(),
    };
    match Markup::parse(&text) {
        Err(error) => {
            let exact = cell.pulls().is_none().then_some(Excerpt { text: &text, span: cell.span });
            let span = exact.map_or(template.span, |it| it.place(error.range()));
            faults.error(span, error.to_string().replace(HOLE, "{…}"));
        }
        Ok(markup) if markup.text().matches(HOLE).count() < text.matches(HOLE).count() => {
            let fault = Fault::error(template.span, "an `{expression}` cannot stand inside a tag");
            faults.add(fault.help("values are never read as markup; write `[[` for a bracket"));
        }
        Ok(_) => {}
    }
}
