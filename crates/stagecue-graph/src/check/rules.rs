//! What holds for particular kinds of block.

use std::collections::HashSet;

use stagecue_story::wording::quoted;
use stagecue_story::{Code, Fault, Faults, Type, Value};

use super::cells::check_write;
use crate::catalog::{Kind, Pure};
use crate::document::graph::Graph;
use crate::document::value::are_comparable;
use crate::document::{Block, Cell};
use crate::format::expr::template_pieces;

/// Returns the type that the block gives, if it is pure.
pub(super) fn check(graph: &Graph, block: &Block, faults: &mut Faults) -> Type {
    match block.kind() {
        Kind::Pure(pure) => return pure_type(graph, block, pure, faults),
        Kind::Set => {
            let (target, value) = (block.get("var"), block.get("value"));
            if target.word().and_then(|name| graph.variable(name)).is_some() {
                check_write(graph, target, (graph.type_of(value), value.span), faults);
            }
        }
        Kind::Choice => check_choice(block, faults),
        Kind::Match => check_match(graph, block, faults),
        Kind::Random => {
            block.rows().for_each(|row| not_negative(row.get("weight"), "a weight", faults))
        }
        Kind::Wait => {
            not_negative(block.get("seconds"), "a wait", faults);
            if block.get("seconds").is_empty() == block.get("until").is_empty() {
                faults.add(
                    Fault::error(
                        block.span,
                        format!("{} needs either `seconds` or `until`", block.label()),
                    )
                    .code(Code::MISSING),
                );
            }
        }
        Kind::Call | Kind::Schedule => check_arguments(block, faults),
        _ => {}
    }
    Type::Any
}

fn pure_type(graph: &Graph, block: &Block, pure: Pure, faults: &mut Faults) -> Type {
    match pure {
        Pure::Get => {
            let variable = block.get("var").word().and_then(|name| graph.variable(name));
            return variable.map_or(Type::Any, |(_, variable)| variable.ty());
        }
        Pure::Function(function) => {
            let inputs = &block.cells[..function.inputs.len()];
            let types: Vec<_> = inputs.iter().map(|cell| graph.type_of(cell)).collect();
            if let Some(ty) = function.gives.apply(&types) {
                return ty;
            }
            let message = format!(
                "type mismatch: `{}` cannot take {} and {}",
                function.written, types[0], types[1]
            );
            faults.add(
                Fault::error(block.span, message)
                    .code(Code::TYPE)
                    .help("convert one with `str()`, `int()` or `float()`"),
            );
        }
        Pure::Text => {
            let template = block.get("template");
            let holes = |text| template_pieces(text).map(|pieces| pieces.len() - 1);
            if template.word().is_some_and(|text| holes(text) != Some(block.rows().len())) {
                let message = "a template needs one `{}` for each `<arg>`, and `{{` for a brace";
                faults.error(template.span, message);
            }
        }
        _ => {}
    }
    block.shape.field(block.shape.fields.len() - 1).ty()
}

fn not_negative(cell: &Cell, what: &str, faults: &mut Faults) {
    if cell.value().and_then(Value::get::<f64>).is_some_and(|number| number < 0.0) {
        faults.error(cell.span, format!("{what} cannot be negative"));
    }
}

/// The words in one field of a block's rows. A repeated one is reported.
fn distinct<'a>(
    block: &'a Block,
    field: &str,
    what: &str,
    faults: &mut Faults,
) -> HashSet<&'a str> {
    let mut words = HashSet::new();
    for cell in block.rows().map(|row| row.get(field)) {
        if let Some(word) = cell.word().filter(|word| !words.insert(*word)) {
            faults.add(
                Fault::error(
                    cell.span,
                    format!("duplicate {what} {} in {}", quoted(word), block.label()),
                )
                .code(Code::DUPLICATE),
            );
        }
    }
    words
}

fn check_choice(block: &Block, faults: &mut Faults) {
    let ids = distinct(block, "id", "option id", faults);
    for id in block.rows().map(|row| row.get("id")).filter(|id| id.word() == Some("")) {
        faults.error(id.span, "an id cannot be empty");
    }
    let (default, timeout) = (block.get("default"), block.get("timeout"));
    not_negative(timeout, "a timeout", faults);
    match default.word() {
        Some(id) if !ids.contains(id) => faults.unknown(default.span, "option", id, ids),
        Some(_) if timeout.is_empty() => {
            faults.add(
                Fault::warning(default.span, "`default` has no effect without a `timeout`")
                    .code(Code::NO_EFFECT),
            );
        }
        _ => {}
    }
    if block.rows().len() == 0 {
        faults.add(
            Fault::warning(
                block.span,
                format!("{} has no `options`, so it never asks", block.label()),
            )
            .code(Code::NO_EFFECT),
        );
    }
}

fn check_match(graph: &Graph, block: &Block, faults: &mut Faults) {
    let subject = graph.type_of(block.get("value"));
    for case in block.rows().map(|row| row.get("is")) {
        let ty = graph.type_of(case);
        if !are_comparable(ty, subject) {
            let fault =
                Fault::error(case.span, format!("type mismatch: {subject} is never equal to {ty}"))
                    .code(Code::TYPE);
            faults.add(fault.help("`is` takes a plain value, not an expression"));
        }
    }
}

fn check_arguments(block: &Block, faults: &mut Faults) {
    distinct(block, "name", "argument", faults);
    let unnamed = block.rows().filter(|row| row.get("name").is_empty()).count();
    if unnamed != 0 && unnamed != block.rows().len() {
        faults
            .error(block.span, format!("{} must name all of its arguments or none", block.label()));
    }
}
