//! Terms and moves as sets. A term is worked out for each value of its variables, by the
//! interpreter's own functions.

use std::collections::HashMap;
use std::rc::Rc;

use fixedbitset::FixedBitSet;
use stagecue_story::Value;
use stagecue_story::model::{Datum, LONGEST_STRING, Model, Obstacle, Term, TermId, VarId};

use super::layout::{Domain, Doubt, Layout, Outcome};
use super::map::{Map, MoveId, StopId};
use super::sets::{Halt, Point, Set, Sets, Step};

const MOST_COMBINATIONS: usize = 1 << 18;
/// What it costs to call one of the interpreter's functions.
const WORK_PER_CALL: u64 = 4;

/// Each outcome once, with the states in which it comes about.
type Cases = Rc<[(Outcome, Set)]>;

/// A move, as far as the values are known.
#[derive(Clone)]
pub(super) struct Relation {
    /// The states that it starts from.
    pub enabled: Set,
    /// Those, with what it makes of each.
    pub pairs: Set,
    /// The states in which it gives a value that has no number yet, or cannot be told.
    pub unsure: Set,
}

/// A value that has no number yet.
pub(super) struct Novelty {
    pub variable: VarId,
    pub term: TermId,
    pub value: Outcome,
}

pub(super) struct Space<'a> {
    pub model: &'a Model,
    pub map: &'a Map,
    /// The variables of each stop.
    live: &'a [FixedBitSet],
    pub sets: &'a Sets<'a>,
    layout: Layout,
    cases: HashMap<TermId, Cases>,
    /// For a change, its pairs of states and the states in which its value has no number.
    changes: HashMap<(VarId, TermId), (Set, Set)>,
    relations: Vec<Option<Relation>>,
}

/// # Variables
impl<'a> Space<'a> {
    pub(super) fn new(
        model: &'a Model,
        map: &'a Map,
        live: &'a [FixedBitSet],
        layout: Layout,
        sets: &'a Sets<'a>,
    ) -> Self {
        let (cases, changes, relations) =
            (HashMap::new(), HashMap::new(), vec![None; map.moves.len()]);
        Self { model, map, live, sets, layout, cases, changes, relations }
    }

    fn domains_at(&self, stop: StopId) -> impl Iterator<Item = &Domain> {
        self.live[stop].ones().map(|variable| &self.layout.domains[variable])
    }

    pub(super) fn is_live(&self, variable: VarId, stop: StopId) -> bool {
        self.live[stop].contains(variable.0)
    }

    pub(super) fn new_game(&self, stop: StopId) -> Set {
        self.sets.cube(self.domains_at(stop).flat_map(|domain| domain.spell(0, false)))
    }

    pub(super) fn only(&self, stop: StopId, point: &Point) -> Set {
        self.sets
            .cube(self.domains_at(stop).flat_map(Domain::bits).map(|bit| (bit, point.bit(bit))))
    }

    pub(super) fn count(&self, stop: StopId, set: &Set) -> f64 {
        set.count(self.domains_at(stop).map(|domain| domain.width).sum())
    }

    /// A variable's value in one state, and all the states in which it has that.
    pub(super) fn value_in(&self, point: &Point, variable: VarId) -> (&Outcome, Set) {
        let domain = &self.layout.domains[variable.0];
        let code = domain
            .bits()
            .enumerate()
            .map(|(place, bit)| usize::from(point.bit(bit)) << place)
            .sum();
        (&domain.values[code], self.sets.cube(domain.spell(code, false)))
    }

    pub(super) fn values_of(&self, variable: VarId) -> usize {
        self.layout.domains[variable.0].values.len()
    }

    /// Numbers more values. It gives what every set that has the variable must now be narrowed to, as
    /// its new bits are 0 there, or nothing if it has no room for them.
    pub(super) fn add_values(&mut self, variable: VarId, values: Vec<Outcome>) -> Option<Set> {
        let domain = &mut self.layout.domains[variable.0];
        let width = domain.width;
        values.into_iter().for_each(|value| domain.add(value));
        (domain.width <= domain.room).then_some(())?;
        domain.terms.drain(..).for_each(|term| drop(self.cases.remove(&term)));
        domain.moves.drain(..).for_each(|id| self.relations[id] = None);
        self.changes
            .retain(|(changed, term), _| *changed != variable && self.cases.contains_key(term));
        Some(self.sets.cube((width..domain.width).map(|place| (domain.bit(place), false))))
    }

    pub(super) fn most_values(&self, variable: VarId) -> usize {
        1 << self.layout.domains[variable.0].room
    }

    pub(super) fn obstacle(&self, doubt: Doubt) -> Halt {
        Halt::Obstacle(match doubt {
            Doubt::Obstacle(id) => self.model.obstacles[id.0].clone(),
            Doubt::LongString => {
                Obstacle::new(format!("a string of over {LONGEST_STRING} bytes"), None)
            }
            Doubt::ManyCombinations => {
                Obstacle::new("an expression of numbers that each take many values", None)
            }
        })
    }
}

/// # Terms
impl Space<'_> {
    fn cases(&mut self, root: TermId) -> Step<Cases> {
        let terms = &self.model.terms;
        let missing = terms.within([root], |term| !self.cases.contains_key(&term));
        if !missing.is_empty() {
            // Each is taken to read all that the whole reads, which saves a walk for each.
            for variable in terms.variables([root]) {
                let domain = &mut self.layout.domains[variable.0];
                if domain.may_grow {
                    domain.terms.extend(&missing);
                }
            }
        }
        for term in missing {
            let mut merged = Vec::<(Outcome, Vec<Set>)>::new();
            let mut positions = HashMap::new();
            for (outcome, set) in
                self.work_out(term)?.into_iter().filter(|(_, set)| !set.is_empty())
            {
                let position = *positions.entry(outcome.clone()).or_insert(merged.len());
                merged.extend((position == merged.len()).then_some((outcome, Vec::new())));
                merged[position].1.push(set);
            }
            let cases =
                merged.into_iter().map(|(outcome, sets)| Ok((outcome, self.sets.union(sets)?)));
            self.cases.insert(term, cases.collect::<Step<_>>()?);
        }
        Ok(self.cases[&root].clone())
    }

    /// The cases of its parts are known.
    fn work_out(&self, term: TermId) -> Step<Vec<(Outcome, Set)>> {
        let (sets, of) = (self.sets, |part: &TermId| self.cases[part].iter());
        let truth = |holds| Outcome::Value(Datum(Value::Bool(holds)));
        let mut cases = Vec::new();
        match &self.model.terms[term] {
            Term::Constant(value) => cases.push((Outcome::Value(value.clone()), sets.everything())),
            Term::Unknown(id) => {
                cases.push((Outcome::Unknown(Doubt::Obstacle(*id)), sets.everything()))
            }
            Term::Variable(variable) => {
                let domain = &self.layout.domains[variable.0];
                let values = domain.values.iter().cloned().zip(0..);
                cases.extend(
                    values.map(|(value, code)| (value, sets.cube(domain.spell(code, false)))),
                );
            }
            Term::Fails(part) => cases.extend(of(part).map(|(outcome, set)| match outcome {
                Outcome::Unknown(_) => (outcome.clone(), set.clone()),
                Outcome::Value(_) | Outcome::Failure => {
                    (truth(*outcome == Outcome::Failure), set.clone())
                }
            })),
            Term::If([condition, yes, no]) => {
                for (outcome, set) in of(condition) {
                    let Outcome::Value(_) = outcome else {
                        cases.push((outcome.clone(), set.clone()));
                        continue;
                    };
                    for (outcome, part) in of(if *outcome == truth(true) { yes } else { no }) {
                        cases.push((outcome.clone(), sets.and(set, part)?));
                    }
                }
            }
            Term::Apply(function, arguments) => {
                let mut rows = vec![(Vec::new(), sets.everything())];
                for argument in arguments {
                    if rows.len() * of(argument).len() > MOST_COMBINATIONS {
                        return Ok(vec![(
                            Outcome::Unknown(Doubt::ManyCombinations),
                            sets.everything(),
                        )]);
                    }
                    for (values, set) in std::mem::take(&mut rows) {
                        for (outcome, part) in of(argument) {
                            match (outcome, sets.and(&set, part)?) {
                                (_, both) if both.is_empty() => {}
                                (Outcome::Value(Datum(value)), both) => {
                                    rows.push((
                                        [&values[..], std::slice::from_ref(value)].concat(),
                                        both,
                                    ));
                                }
                                (_, both) => cases.push((outcome.clone(), both)),
                            }
                        }
                    }
                }
                sets.spend(rows.len() as u64 * WORK_PER_CALL)?;
                let compute = &self.model.terms[*function].compute;
                cases.extend(rows.into_iter().map(|(values, set)| match compute(&values) {
                    Some(value) if Datum::is_long(&value) => {
                        (Outcome::Unknown(Doubt::LongString), set)
                    }
                    value => (value.map_or(Outcome::Failure, |it| Outcome::Value(Datum(it))), set),
                }));
            }
        }
        Ok(cases)
    }

    fn where_it_is(&mut self, term: TermId, is_it: impl Fn(&Outcome) -> bool) -> Step<Set> {
        let cases = self.cases(term)?;
        self.sets.union(cases.iter().filter(|it| is_it(&it.0)).map(|it| it.1.clone()).collect())
    }

    pub(super) fn where_it_holds(&mut self, term: TermId) -> Step<Set> {
        self.where_it_is(term, |it| matches!(it, Outcome::Value(Datum(Value::Bool(true)))))
    }
}

/// # Moves
impl Space<'_> {
    fn change(&mut self, variable: VarId, term: TermId) -> Step<(Set, Set)> {
        if let Some(known) = self.changes.get(&(variable, term)) {
            return Ok(known.clone());
        }
        let (cases, sets) = (self.cases(term)?, self.sets);
        let (domain, mut pairs, mut novel) =
            (&self.layout.domains[variable.0], Vec::new(), Vec::new());
        for (outcome, set) in cases.iter() {
            match domain.codes.get(outcome) {
                Some(&code) => pairs.push(sets.and(set, &sets.cube(domain.spell(code, true)))?),
                // A condition of the move has already seen to it that the term does not fail.
                None if *outcome == Outcome::Failure => {}
                None => novel.push(set.clone()),
            }
        }
        let change = (sets.union(pairs)?, sets.union(novel)?);
        self.changes.insert((variable, term), change.clone());
        Ok(change)
    }

    pub(super) fn relation(&mut self, id: MoveId) -> Step<Relation> {
        if let Some(known) = &self.relations[id] {
            return Ok(known.clone());
        }
        let (step, sets) = (&self.map.moves[id], self.sets);
        let (mut enabled, mut unsure) = (sets.everything(), Vec::new());
        for &condition in &step.conditions {
            if !enabled.is_empty() {
                let unknown =
                    self.where_it_is(condition, |it| matches!(it, Outcome::Unknown(_)))?;
                unsure.push(sets.and(&enabled, &unknown)?);
                enabled = sets.and(&enabled, &self.where_it_holds(condition)?)?;
            }
        }
        let mut pairs = enabled.clone();
        for (variable, change) in step.changes.iter().filter(|_| !enabled.is_empty()) {
            let (own, novel) = self.change(*variable, change.term)?;
            pairs = sets.and(&pairs, &own)?;
            unsure.push(sets.and(&enabled, &novel)?);
        }
        let roots = step.conditions.iter().copied().chain(step.changes.values().map(|it| it.term));
        for variable in self.model.terms.variables(roots).iter().chain(step.changes.keys()) {
            let domain = &mut self.layout.domains[variable.0];
            domain.moves.extend(domain.may_grow.then_some(id));
        }
        Ok(self.relations[id]
            .insert(Relation { enabled, pairs, unsure: sets.union(unsure)? })
            .clone())
    }

    /// The new values that a move gives in these states. It halts if they cannot tell whether to take it.
    pub(super) fn novelties(&mut self, id: MoveId, states: &Set) -> Step<Vec<Novelty>> {
        let (step, sets, mut states) = (&self.map.moves[id], self.sets, states.clone());
        for &condition in &step.conditions {
            for (outcome, set) in self.cases(condition)?.iter() {
                if let Outcome::Unknown(doubt) = outcome
                    && sets.meet(&states, set)?
                {
                    return Err(self.obstacle(*doubt));
                }
            }
            states = sets.and(&states, &self.where_it_holds(condition)?)?;
        }
        let mut novelties = Vec::new();
        for (&variable, change) in &step.changes {
            for (value, set) in self.cases(change.term)?.iter() {
                let is_new = !self.layout.domains[variable.0].codes.contains_key(value);
                if is_new && *value != Outcome::Failure && sets.meet(&states, set)? {
                    novelties.push(Novelty { variable, term: change.term, value: value.clone() });
                }
            }
        }
        Ok(novelties)
    }

    /// The pairs of states in which these variables stay as they are.
    pub(super) fn unchanged(&self, variables: impl Iterator<Item = VarId>) -> Set {
        self.sets.unchanged(variables.flat_map(|it| self.layout.domains[it.0].bits()))
    }

    /// Where `pairs` lead from `states`, at the stop `to`.
    pub(super) fn after(
        &self,
        states: &Set,
        pairs: &Set,
        to: StopId,
        changes: impl Fn(VarId) -> bool,
    ) -> Step<Set> {
        self.sets.after(states, pairs, |bit| {
            let variable = self.layout.owners[bit / 2];
            !self.is_live(variable, to) || changes(variable)
        })
    }

    /// From where `pairs` lead into `states`.
    pub(super) fn before(
        &self,
        states: &Set,
        pairs: &Set,
        changes: impl Fn(VarId) -> bool,
    ) -> Step<Set> {
        self.sets.before(states, pairs, |bit| changes(self.layout.owners[bit / 2]))
    }

    pub(super) fn after_move(&mut self, id: MoveId, states: &Set) -> Step<Set> {
        let (step, pairs) = (&self.map.moves[id], self.relation(id)?.pairs);
        self.after(states, &pairs, step.to, |variable| step.changes.contains_key(&variable))
    }

    pub(super) fn before_move(&mut self, id: MoveId, states: &Set) -> Step<Set> {
        let (step, pairs) = (&self.map.moves[id], self.relation(id)?.pairs);
        self.before(states, &pairs, |variable| step.changes.contains_key(&variable))
    }
}
