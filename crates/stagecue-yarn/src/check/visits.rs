//! Which nodes have their visits counted, and how far a count can matter.

use super::nodes::warn_of_missing;
use crate::program::{Body, Builtin, Level, Program, Term, TermKind, Value};
use crate::syntax::Faults;

pub(super) fn decide_what_to_count(program: &mut Program, faults: &mut Faults) {
    let mut told_apart = vec![0; program.titles.len()];
    let mut of_computed_titles = 1;
    for (at, term) in program.terms.iter().enumerate() {
        let TermKind::Call { function, arguments: 1 } = term.kind else { continue };
        let count = match program.functions[function].body {
            Body::Builtin(Builtin::Visited) => 1,
            Body::Builtin(Builtin::VisitedCount) => compared_count(program, at).unwrap_or(u32::MAX),
            Body::Builtin(Builtin::HasAnyContent) => 0,
            _ => continue,
        };
        let argument = &program.terms[at - 1];
        match constant(program, argument).map(|name| (name, program.title_named(name.text()))) {
            Some((_, Some(title))) => told_apart[title] = count.max(told_apart[title]),
            Some((Value::String(name, _), None)) => {
                warn_of_missing(program, name, argument.span, faults)
            }
            _ => of_computed_titles = count.max(of_computed_titles),
        }
    }
    for wanted in ["always", "never"] {
        let has_it = |node: &&_| program.headers(node).any(|header| header == ("tracking", wanted));
        for node in program.nodes.iter().filter(has_it) {
            for title in node.titles() {
                told_apart[title] = if wanted == "always" { told_apart[title].max(1) } else { 0 };
            }
        }
    }
    for (title, count) in program.titles.iter_mut().zip(told_apart) {
        title.visits_told_apart = if count == 0 { 0 } else { count.max(of_computed_titles) };
    }
}

fn constant<'a>(program: &'a Program, term: &Term) -> Option<&'a Value> {
    if let TermKind::Constant(id) = term.kind { Some(&program.constants[id]) } else { None }
}

/// If the call at `at` is compared with a plain number, the first count above that number.
fn compared_count(program: &Program, at: usize) -> Option<u32> {
    let [bound, comparison] = program.terms.get(at + 1..at + 3)? else { return None };
    let TermKind::Binary(operator) = comparison.kind else { return None };
    let Value::Number(bound) = constant(program, bound)? else { return None };
    matches!(operator.level(), Level::Equality | Level::Order)
        .then(|| (*bound as u32).saturating_add(1))
}
