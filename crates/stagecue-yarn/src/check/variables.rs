//! Where each variable lives, and what it starts as.

use stagecue_story::Code;
use stagecue_story::wording::quoted;

use super::enums::literal;
use super::expressions::Solution;
use crate::game::Catalog;
use crate::program::{
    ConstantId, Home, Level, Op, Program, TermKind, Type, Value, VariableId, limits,
};
use crate::syntax::{Declarations, Fault, Faults};

pub(super) fn check(
    program: &mut Program,
    declarations: &Declarations,
    solution: Solution,
    catalog: &Catalog,
    faults: &mut Faults,
) {
    let are_all_typed = solution.variables.iter().all(Option::is_some);
    adopt(program, solution);
    let mut has_source = vec![false; program.variables.len()];
    for declared in &declarations.variables {
        if std::mem::replace(&mut has_source[declared.variable], true) {
            let first = program.source.locate(program.variables[declared.variable].span);
            let fault = Fault::new(declared.name, format!("this is declared already, at {first}"));
            faults.error(fault.help("declare it once, and change it with `<<set>>`"));
            continue;
        }
        let home =
            literal(program, declared.value).map_or(Home::Smart(declared.value), Home::Stored);
        let variable = &mut program.variables[declared.variable];
        (variable.span, variable.home) = (declared.name, home);
    }
    bind(program, catalog, &mut has_source, faults);
    for statement in &program.statements {
        let Op::Set(variable, _) = statement.op else { continue };
        has_source[variable] = true;
        if let Home::Smart(_) = program.variables[variable].home {
            let name = quoted(&program.variables[variable].name);
            let fault = Fault::new(
                statement.span,
                format!("{name} is a smart variable, and cannot be set"),
            );
            faults.error(
                fault.help("it is worked out at each use; to store it, declare a plain value"),
            );
        }
    }
    refuse_loops(program, faults);
    find_counters(program);
    find_words(program);
    if are_all_typed && declarations.damaged.is_empty() {
        warn_of_slips(program, &has_source, faults);
    }
}

fn find_words(program: &mut Program) {
    for at in 0..program.statements.len() {
        if let Op::Set(variable, value) = program.statements[at].op
            && program.variables[variable].ty == Type::String
            && let Some(Value::String(word, _)) = literal(program, value)
        {
            let span = program.span_of(value);
            program.variables[variable].words.push((word, span));
        }
    }
    add_first_words(program, |_| true);
    let was_empty = Vec::from_iter(program.variables.iter().map(|it| it.words.is_empty()));
    copy_words(program);
    add_first_words(program, |at| was_empty[at]);
}

/// A first value is the story's own only if the story sets others too.
fn add_first_words(program: &mut Program, is_wanted: impl Fn(usize) -> bool) {
    for (at, variable) in program.variables.iter_mut().enumerate() {
        if let Home::Stored(Value::String(first, _)) = &variable.home
            && !variable.words.is_empty()
            && is_wanted(at)
        {
            variable.words.push((first.clone(), variable.span));
        }
    }
}

/// A variable that is set to another takes on its words.
fn copy_words(program: &mut Program) {
    /// This keeps checking linear.
    const COPIED: usize = 64;
    for at in 0..program.statements.len() {
        if let Op::Set(to, value) = program.statements[at].op
            && program.variables[to].ty == Type::String
            && let Some(from) = program.variable_in(value).filter(|from| *from != to)
        {
            let from = &program.variables[from];
            let words = match &from.home {
                Home::Stored(Value::String(first, _)) if from.words.is_empty() => {
                    vec![(first.clone(), from.span)]
                }
                _ => Vec::from_iter(from.words.iter().take(COPIED).cloned()),
            };
            program.variables[to].words.extend(words);
        }
    }
}

fn adopt(program: &mut Program, solution: Solution) {
    for (term, value) in solution.cases {
        program.terms[term].kind = TermKind::Constant(ConstantId::at(program.constants.len()));
        program.constants.push(value);
    }
    for (function, (body, result)) in program.functions.iter_mut().zip(solution.functions) {
        (function.body, function.result) = (body, result);
    }
    for (index, ty) in solution.variables.into_iter().enumerate() {
        let ty = ty.unwrap_or(Type::Bool);
        let home = Home::Stored(program.blank(ty));
        let variable = &mut program.variables[index];
        (variable.ty, variable.home) = (ty, home);
    }
}

fn bind(program: &mut Program, catalog: &Catalog, has_source: &mut [bool], faults: &mut Faults) {
    for (binding, (name, _)) in catalog.bindings.iter().enumerate() {
        let Some(id) = program.variable_ids.get(name) else {
            let is_free = |name: &&str| catalog.bindings.iter().all(|(bound, _)| bound != name);
            let near =
                faults.nearest(name, program.variables.iter().map(|it| &*it.name).filter(is_free));
            let span = near
                .and_then(|it| program.variable_ids.get(it))
                .map(|id| program.variables[id].span);
            let message = format!("the game binds {}, which the story does not have", quoted(name));
            let fault = Fault::new(span.unwrap_or_default(), message).code(Code::UNKNOWN_VARIABLE);
            faults.warning(fault.help("use it, or remove the binding").or_rather(near));
            continue;
        };
        let variable = &mut program.variables[id];
        if let Home::Smart(_) = std::mem::replace(&mut variable.home, Home::Bound(binding)) {
            let fault =
                Fault::new(variable.span, "the game binds this, but it is a smart variable");
            faults.error(fault.help("declare it with a plain value"));
        }
        has_source[id.index()] = true;
    }
}

fn find_counters(program: &mut Program) {
    let mut other_reads = vec![0_usize; program.variables.len()];
    for term in &program.terms {
        if let TermKind::Variable(id) = term.kind {
            other_reads[id] += 1;
        }
    }
    for statement in &program.statements {
        if let Op::Set(id, value) = statement.op
            && let [own, step, operator] = program.terms_of(value)
            && own.kind == TermKind::Variable(id)
            && matches!(step.kind, TermKind::Constant(_))
            && matches!(operator.kind, TermKind::Binary(it) if it.level() == Level::Sum)
        {
            other_reads[id] -= 1;
        }
    }
    for (variable, reads) in program.variables.iter_mut().zip(other_reads) {
        variable.is_only_counted = reads == 0 && variable.ty == Type::Number;
    }
}

/// Peels off the smart variables that read no others, round by round. What is left is in a loop,
/// or reads one that is.
fn refuse_loops(program: &Program, faults: &mut Faults) {
    let is_smart = |id: &VariableId| matches!(program.variables[*id].home, Home::Smart(_));
    let smart = || (0..program.variables.len()).map(VariableId::at).filter(is_smart);
    let mut readers = vec![Vec::new(); program.variables.len()];
    let mut unknown_inputs = vec![0_usize; program.variables.len()];
    for reader in smart() {
        let Home::Smart(expression) = program.variables[reader].home else { continue };
        for term in program.terms_of(expression) {
            if let TermKind::Variable(input) = term.kind
                && is_smart(&input)
            {
                readers[input].push(reader);
                unknown_inputs[reader] += 1;
            }
        }
    }
    let mut round: Vec<_> = smart().filter(|id| unknown_inputs[*id] == 0).collect();
    for _ in 0..limits::NESTING {
        let mut is_freed = |reader: &VariableId| {
            unknown_inputs[*reader] -= 1;
            unknown_inputs[*reader] == 0
        };
        round = round.iter().flat_map(|id| &readers[*id]).copied().filter(&mut is_freed).collect();
    }
    if let Some(deep) = round.first() {
        let message = format!("smart variables nest deeper than the limit of {}", limits::NESTING);
        let fault = Fault::new(program.variables[*deep].span, message);
        return faults.error(fault.help("store one of them with `<<set>>`"));
    }
    for variable in smart().filter(|id| unknown_inputs[*id] > 0).map(|id| &program.variables[id]) {
        let message = format!("{} depends on a loop of smart variables", quoted(&variable.name));
        faults.error(Fault::new(variable.span, message).help("give one in the loop a plain value"));
    }
}

/// A variable that nothing gives a value may be the game's to set, unless it is nearly another.
fn warn_of_slips(program: &Program, has_source: &[bool], faults: &mut Faults) {
    let with_source = |wanted: bool| {
        program
            .variables
            .iter()
            .zip(has_source)
            .filter(move |(_, has)| **has == wanted)
            .map(|it| it.0)
    };
    let known: Vec<_> = with_source(true).map(|variable| &variable.name[1..]).collect();
    for variable in with_source(false).filter(|variable| variable.name.len() > "$abc".len()) {
        if let Some(near) = faults.nearest(&variable.name[1..], known.iter().copied()) {
            let message = format!("{} is never declared or set", quoted(&variable.name));
            faults.warning(
                Fault::new(variable.span, message)
                    .code(Code::UNKNOWN_VARIABLE)
                    .or_rather(Some(&format!("${near}"))),
            );
        }
    }
}
