//! Counters that only ever go one way, and that the story only compares with plain numbers.
//!
//! Past the last such number, every count is alike, so the counter stops there. One that nothing
//! reads does not count at all. As in the other search, no player lives to overflow one.

use std::collections::{HashMap, HashSet};

use stagecue_story::Value;
use stagecue_story::model::{Effect, Exit, Model, Nature, Term, TermId, Terms, VarId};

const LARGEST_STEP: f64 = 1_000.0;
const LARGEST_NUMBER: f64 = i32::MAX as f64;

#[derive(Default)]
struct Uses {
    steps: Vec<f64>,
    marks: Vec<f64>,
    is_used_otherwise: bool,
}

fn number(terms: &Terms, term: TermId) -> Option<f64> {
    terms.value(term)?.get::<f64>().filter(|it| it.abs() <= LARGEST_NUMBER)
}

/// The variable and the number, if the term is a function of just those.
fn with_number(terms: &Terms, term: TermId) -> Option<(Nature, VarId, f64)> {
    let Term::Apply(function, arguments) = &terms[term] else { return None };
    let (nature, &[first, second]) = (terms[*function].nature, &arguments[..]) else { return None };
    match (&terms[first], &terms[second]) {
        (&Term::Variable(variable), _) => Some((nature, variable, number(terms, second)?)),
        (_, &Term::Variable(variable)) if nature != Nature::Difference => {
            Some((nature, variable, number(terms, first)?))
        }
        _ => None,
    }
}

/// How much `variable = term` adds to it.
fn step(terms: &Terms, variable: VarId, term: TermId) -> Option<f64> {
    match with_number(terms, term).filter(|it| it.1 == variable && it.2.abs() <= LARGEST_STEP)? {
        (Nature::Sum, _, step) => Some(step),
        (Nature::Difference, _, step) => Some(-step),
        _ => None,
    }
}

fn uses(Model { blocks, terms, variables, .. }: &Model) -> Vec<Uses> {
    let mut uses = Vec::from_iter(variables.iter().map(|variable| Uses {
        is_used_otherwise:
            !variable.first.get::<f64>().is_some_and(|it| it.abs() <= LARGEST_NUMBER),
        ..Uses::default()
    }));
    let mut read = Vec::new();
    for block in blocks {
        for effect in &block.effects {
            match *effect {
                Effect::Set(variable, term) => match step(terms, variable, term) {
                    Some(step) => uses[variable.0].steps.push(step),
                    None => {
                        uses[variable.0].is_used_otherwise |= number(terms, term).is_none();
                        read.push(term);
                    }
                },
                Effect::FailIf(term) => read.push(term),
                Effect::Touch(_) | Effect::ComeBy(_) | Effect::Spend(_) | Effect::Wait(_) => {}
            }
        }
        match &block.exit {
            Exit::If(term, _, _) | Exit::End(Some(term)) => read.push(*term),
            Exit::Ask { branches, .. } | Exit::Draw(branches) => {
                read.extend(branches.iter().map(|branch| branch.when));
            }
            Exit::Go(_) | Exit::End(None) | Exit::Fail | Exit::Blocked(_) => {}
        }
    }
    let mut used_whole: HashSet<_> = read.iter().copied().collect();
    for term in terms.within(read, |_| true) {
        match with_number(terms, term) {
            Some((Nature::Comparison, variable, mark)) => uses[variable.0].marks.push(mark),
            _ => used_whole.extend(terms.parts(term)),
        }
    }
    for term in used_whole {
        if let Term::Variable(variable) = terms[term] {
            uses[variable.0].is_used_otherwise = true;
        }
    }
    uses
}

/// A step of a counter, that leaves it alone once it is outside `low..=high`.
fn bounded(terms: &mut Terms, variable: VarId, step: TermId, (low, high): (f64, f64)) -> TermId {
    let Term::Apply(function, arguments) = terms[step].clone() else { return step };
    let compute = terms[function].compute.clone();
    let constants = Vec::from_iter(arguments.iter().map(|it| terms.value(*it).cloned()));
    let count = move |now: &[Value]| match (low..=high).contains(&now[0].get::<f64>()?) {
        true => compute(&Vec::from_iter(
            constants.iter().map(|it| it.as_ref().unwrap_or(&now[0]).clone()),
        )),
        false => Some(now[0].clone()),
    };
    let (count, now) = (
        terms.function(format!("{step:?} of a tally"), Nature::Total, count),
        terms.variable(variable),
    );
    terms.apply(count, &[now])
}

pub(super) fn bound(model: &mut Model) {
    let uses = uses(model);
    let range = |Uses { steps, marks, .. }: &Uses| {
        let marks = || marks.iter().copied();
        let up =
            steps.iter().all(|it| *it >= 0.0).then(|| (f64::MIN, marks().fold(f64::MIN, f64::max)));
        up.or_else(|| {
            steps.iter().all(|it| *it <= 0.0).then(|| (marks().fold(f64::MAX, f64::min), f64::MAX))
        })
    };
    let (terms, mut ranges) = (&mut model.terms, HashMap::new());
    for block in &mut model.blocks {
        block.effects.retain_mut(|effect| {
            let Effect::Set(variable, term) = effect else { return true };
            let uses = &uses[variable.0];
            if uses.is_used_otherwise {
                return true;
            }
            if step(terms, *variable, *term).is_some()
                && !uses.marks.is_empty()
                && let Some(range) = *ranges.entry(*variable).or_insert_with(|| range(uses))
            {
                *term = bounded(terms, *variable, *term, range);
            }
            !uses.marks.is_empty()
        });
    }
}
