//! The expressions of a model. Their functions are the interpreter's own.

use std::collections::{BTreeSet, HashMap};
use std::fmt;
use std::hash::{Hash, Hasher};
use std::rc::Rc;

use super::{ObstacleId, VarId};
use crate::Value;

/// The most bytes in a string that a proof works with.
pub const LONGEST_STRING: usize = 1024;

/// A value that equals only itself: `1` is not `1.0`, and NaN is NaN.
#[derive(Clone, Debug)]
pub struct Datum(pub Value);

/// A term of some [`Terms`]. It comes after all of its parts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct TermId(usize);

/// A function of some [`Terms`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct FunctionId(usize);

/// An expression, which gives a value or fails.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Term {
    /// This value.
    Constant(Datum),
    /// The value that a variable has now.
    Variable(VarId),
    /// It fails if an argument does.
    Apply(FunctionId, Box<[TermId]>),
    /// The second if the first holds, and otherwise the third. The other one is not worked out.
    If([TermId; 3]),
    /// Whether that term fails.
    Fails(TermId),
    /// Some value. It is an obstacle only if the story comes to depend on it.
    Unknown(ObstacleId),
}

/// What a proof may take for granted about a function.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Nature {
    /// Nothing.
    MayFail,
    /// It never fails.
    Total,
    /// It never fails, and of two numbers it tells only how they compare.
    Comparison,
    /// It adds two numbers, and fails only if that overflows.
    Sum,
    /// It takes its second number from its first, and fails only if that overflows.
    Difference,
}

type Compute = dyn Fn(&[Value]) -> Option<Value>;

/// An operator or a function that depends on nothing but its arguments.
#[derive(Clone)]
pub struct Function {
    /// What is known of it.
    pub nature: Nature,
    /// It gives nothing where a run would fail.
    pub compute: Rc<Compute>,
}

/// Terms, each held once. Those that need no variable are worked out as they are added.
#[derive(Debug, Default)]
pub struct Terms {
    /// Each with whether it may fail.
    terms: Vec<(Term, bool)>,
    ids: HashMap<Term, TermId>,
    functions: Vec<Function>,
    function_ids: HashMap<(String, Nature), FunctionId>,
}

/// # Making terms
impl Terms {
    /// The function of this name and nature. It is `compute` unless there is one already.
    pub fn function(
        &mut self,
        name: impl Into<String>,
        nature: Nature,
        compute: impl Fn(&[Value]) -> Option<Value> + 'static,
    ) -> FunctionId {
        *self.function_ids.entry((name.into(), nature)).or_insert_with(|| {
            self.functions.push(Function { nature, compute: Rc::new(compute) });
            FunctionId(self.functions.len() - 1)
        })
    }

    /// See [`Term::Constant`].
    pub fn constant(&mut self, value: impl Into<Value>) -> TermId {
        self.add(Term::Constant(Datum(value.into())), false)
    }

    /// See [`Term::Variable`].
    pub fn variable(&mut self, variable: VarId) -> TermId {
        self.add(Term::Variable(variable), false)
    }

    /// See [`Term::Unknown`].
    pub fn unknown(&mut self, obstacle: ObstacleId) -> TermId {
        self.add(Term::Unknown(obstacle), false)
    }

    /// See [`Term::Apply`].
    pub fn apply(&mut self, function: FunctionId, arguments: &[TermId]) -> TermId {
        let Function { nature, compute } = &self[function];
        let values: Option<Vec<_>> = arguments.iter().map(|it| self.value(*it).cloned()).collect();
        if let Some(value) = values.and_then(|it| compute(&it)).filter(|it| !Datum::is_long(it)) {
            return self.constant(value);
        }
        let may_fail = !matches!(nature, Nature::Total | Nature::Comparison)
            || arguments.iter().any(|it| self.may_fail(*it));
        self.add(Term::Apply(function, arguments.into()), may_fail)
    }

    /// See [`Term::If`].
    pub fn select(&mut self, condition: TermId, yes: TermId, no: TermId) -> TermId {
        match self.truth(condition) {
            Some(true) => yes,
            Some(false) => no,
            None if yes == no && !self.may_fail(condition) => yes,
            None if (self.truth(yes), self.truth(no)) == (Some(true), Some(false)) => condition,
            None => {
                let parts = [condition, yes, no];
                self.add(Term::If(parts), parts.iter().any(|it| self.may_fail(*it)))
            }
        }
    }

    /// See [`Term::Fails`].
    pub fn fails(&mut self, term: TermId) -> TermId {
        if self.may_fail(term) { self.add(Term::Fails(term), false) } else { self.constant(false) }
    }

    /// The opposite of a bool.
    pub fn not(&mut self, term: TermId) -> TermId {
        let (no, yes) = (self.constant(false), self.constant(true));
        self.select(term, no, yes)
    }

    /// It works out `second` only if `first` holds.
    pub fn and(&mut self, first: TermId, second: TermId) -> TermId {
        let no = self.constant(false);
        self.select(first, second, no)
    }

    /// It works out `second` only unless `first` holds.
    pub fn or(&mut self, first: TermId, second: TermId) -> TermId {
        let yes = self.constant(true);
        self.select(first, yes, second)
    }

    /// Whether any of these holds, where none of them fails.
    pub fn any(&mut self, terms: &[TermId]) -> TermId {
        let is_certain = terms.iter().any(|it| self.truth(*it) == Some(true));
        let start = self.constant(is_certain);
        terms.iter().fold(start, |any, term| self.or(any, *term))
    }

    /// The term with what `value_of` gives in place of each variable.
    pub fn substitute(
        &mut self,
        term: TermId,
        value_of: impl Fn(VarId) -> Option<TermId>,
    ) -> TermId {
        let mut changed = HashMap::new();
        for id in self.within([term], |_| true) {
            let now = |part: &TermId| *changed.get(part).unwrap_or(part);
            let parts = Vec::from_iter(self.parts(id).iter().map(now));
            let new = match self[id] {
                Term::Variable(variable) => value_of(variable).unwrap_or(id),
                Term::Constant(_) | Term::Unknown(_) => id,
                _ if parts == self.parts(id) => id,
                Term::Apply(function, _) => self.apply(function, &parts),
                Term::If(_) => self.select(parts[0], parts[1], parts[2]),
                Term::Fails(_) => self.fails(parts[0]),
            };
            changed.extend((new != id).then_some((id, new)));
        }
        *changed.get(&term).unwrap_or(&term)
    }

    fn add(&mut self, term: Term, may_fail: bool) -> TermId {
        *self.ids.entry(term).or_insert_with_key(|term| {
            self.terms.push((term.clone(), may_fail));
            TermId(self.terms.len() - 1)
        })
    }
}

/// # Reading terms
impl Terms {
    /// Every term, the parts first.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = &Term> {
        self.terms.iter().map(|(term, _)| term)
    }

    /// Its value, if it is a constant.
    pub fn value(&self, term: TermId) -> Option<&Value> {
        if let Term::Constant(Datum(value)) = &self[term] { Some(value) } else { None }
    }

    /// Its value, if it is a constant bool.
    pub fn truth(&self, term: TermId) -> Option<bool> {
        self.value(term)?.get()
    }

    /// Whether some values of the variables might make it fail.
    pub fn may_fail(&self, term: TermId) -> bool {
        self.terms[term.0].1
    }

    /// The terms that it is made of.
    pub fn parts(&self, term: TermId) -> &[TermId] {
        match &self[term] {
            Term::Constant(_) | Term::Variable(_) | Term::Unknown(_) => &[],
            Term::Apply(_, arguments) => arguments,
            Term::If(parts) => parts,
            Term::Fails(part) => std::slice::from_ref(part),
        }
    }

    /// Those of `roots` and of all their parts that `is_wanted`, the parts first. It does not look
    /// inside the others.
    pub fn within(
        &self,
        roots: impl IntoIterator<Item = TermId>,
        is_wanted: impl Fn(TermId) -> bool,
    ) -> BTreeSet<TermId> {
        let (mut found, mut unseen) = (BTreeSet::new(), Vec::from_iter(roots));
        while let Some(term) = unseen.pop() {
            if is_wanted(term) && found.insert(term) {
                unseen.extend(self.parts(term));
            }
        }
        found
    }

    /// The variables that these terms read.
    pub fn variables(&self, roots: impl IntoIterator<Item = TermId>) -> Vec<VarId> {
        let read = |term| if let Term::Variable(it) = self[term] { Some(it) } else { None };
        self.within(roots, |_| true).into_iter().filter_map(read).collect()
    }
}

impl std::ops::Index<TermId> for Terms {
    type Output = Term;

    fn index(&self, term: TermId) -> &Term {
        &self.terms[term.0].0
    }
}

impl std::ops::Index<FunctionId> for Terms {
    type Output = Function;

    fn index(&self, function: FunctionId) -> &Function {
        &self.functions[function.0]
    }
}

impl fmt::Debug for Function {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Function").field(&self.nature).finish()
    }
}

impl Datum {
    /// Whether it is a string of over [`LONGEST_STRING`] bytes.
    pub fn is_long(value: &Value) -> bool {
        value.as_str().is_some_and(|text| text.len() > LONGEST_STRING)
    }

    fn key(&self) -> (u8, u64, &str) {
        match &self.0 {
            Value::Bool(truth) => (0, u64::from(*truth), ""),
            Value::Int(number) => (1, number.cast_unsigned(), ""),
            Value::Float(number) => (2, number.to_bits(), ""),
            Value::String(text) => (3, 0, text),
        }
    }
}

impl PartialEq for Datum {
    fn eq(&self, other: &Self) -> bool {
        self.key() == other.key()
    }
}

impl Eq for Datum {}

impl Hash for Datum {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.key().hash(state);
    }
}
