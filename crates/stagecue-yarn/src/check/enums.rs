//! Enums, and the raw values of their cases.

use std::collections::HashSet;

use stagecue_story::wording::quoted;

use crate::program::{Enum, Expression, Program, TermKind, Value};
use crate::syntax::{Declarations, EnumDeclaration, Fault, Faults};

/// The value of a plain number, string or bool. `-5` is one, and `(5)` is not.
pub(super) fn literal(program: &Program, expression: Expression) -> Option<Value> {
    let mut kinds = program.terms_of(expression).iter().map(|term| term.kind);
    let TermKind::Constant(constant) = kinds.next()? else { return None };
    match (&program.constants[constant], kinds.next(), kinds.next()) {
        (value, None, _) => Some(value.clone()),
        (Value::Number(number), Some(TermKind::Negate), None) => Some(Value::Number(-number)),
        _ => None,
    }
}

pub(super) fn check(program: &mut Program, declarations: &Declarations, faults: &mut Faults) {
    let (mut names, mut enums) = (HashSet::new(), Vec::new());
    for declared in declarations.enums.iter().filter(|it| !it.name.is_empty()) {
        let name = &program.source[declared.name];
        if ["Number", "String", "Bool"].contains(&name) || !names.insert(name) {
            let fault =
                Fault::new(declared.name, format!("there is a type {} already", quoted(name)));
            faults.error(fault.help("give this enum another name"));
        } else if declared.cases.is_empty() {
            let fault = Fault::new(declared.name, "this enum has no cases");
            faults.error(fault.help("add `<<case Name>>` before its `<<endenum>>`"));
        } else {
            enums.push(cases(program, declared, faults));
        }
    }
    program.enums = enums;
}

fn cases(program: &Program, declared: &EnumDeclaration, faults: &mut Faults) -> Enum {
    let has_raw_values = declared.cases.iter().any(|(_, value)| value.is_some());
    let (mut names, mut values, mut first_type) = (HashSet::new(), HashSet::new(), None);
    let mut cases = Vec::new();
    for (number, &(name, written)) in declared.cases.iter().enumerate() {
        let span = written.map_or(name, |value| program.span_of(value));
        let value = written.and_then(|value| literal(program, value));
        let fault = match &value {
            _ if !names.insert(&program.source[name]) => {
                Some(Fault::new(name, "the enum has this case already").help("rename or remove it"))
            }
            None if written.is_none() => has_raw_values.then(|| {
                Fault::new(name, "this case has no raw value, and others have")
                    .help("give every case one, or none")
            }),
            None | Some(Value::Bool(_)) => Some(
                Fault::new(span, "this cannot be a raw value").help("write a number or a string"),
            ),
            Some(value) if *first_type.get_or_insert(value.raw_type()) != value.raw_type() => Some(
                Fault::new(span, "this raw value is of another type than the first")
                    .help("make them all numbers, or all strings"),
            ),
            Some(value) => (!values.insert(value.to_string())).then(|| {
                Fault::new(span, "another case has this raw value").help("give each its own")
            }),
        };
        fault.into_iter().for_each(|fault| faults.error(fault));
        cases.push((name, value.unwrap_or(Value::Number(number as f32))));
    }
    Enum::new(&program.source, declared.name, cases)
}
