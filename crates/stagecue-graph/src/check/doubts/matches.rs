//! Branches of a `match` that can never be taken.

use foldhash::{HashMap, HashSet};
use stagecue_story::wording::{nearest, quoted};
use stagecue_story::{Code, Fault, Faults, Type, Value};

use crate::check::assignments::{Assignments, Holder};
use crate::check::loader::Bound;
use crate::document::Block;
use crate::document::graph::Graph;

/// How many of a variable's values a suggestion is looked for among.
const COMPARED: usize = 64;

pub(super) struct Matches<'a> {
    bound: &'a [Bound],
    known: HashMap<Holder<'a>, Known>,
}

#[derive(Default)]
struct Known {
    values: HashSet<Case>,
    /// Whether the story writes the variable, and writes nothing else.
    is_whole: bool,
    is_shared: bool,
}

#[derive(Clone, PartialEq, Eq, Hash)]
enum Case {
    Text(String),
    Other(String),
}

impl From<&Value> for Case {
    fn from(value: &Value) -> Self {
        match value {
            Value::String(text) => Self::Text(text.to_string()),
            Value::Float(number) => Self::Other(number.to_string()),
            other => Self::Other(other.to_string()),
        }
    }
}

impl<'a> Matches<'a> {
    pub(super) fn new(bound: &'a [Bound]) -> Self {
        Self { bound, known: HashMap::default() }
    }

    pub(super) fn check(
        &mut self,
        assignments: &Assignments<'a>,
        (at, graph): (usize, &Graph),
        block: &Block,
        faults: &mut Faults,
    ) {
        let unknown = Known::default();
        let known = assignments.read_by(at, block.get("value")).map_or(&unknown, |holder| {
            self.known.entry(holder).or_insert_with(|| Known::of(assignments, holder, self.bound))
        });
        let (mut earlier, is_int) =
            (HashSet::default(), graph.type_of(block.get("value")) == Type::Int);
        for (value, span) in
            block.rows().map(|row| row.get("is")).filter_map(|it| Some((it.value()?, it.span)))
        {
            let doubt = match earlier.insert(Case::from(value)) {
                true if is_int && matches!(value, Value::Float(it) if it.fract() != 0.0) => {
                    Some("an int has no fraction".to_owned())
                }
                true => known.doubt(value),
                false => Some("an earlier branch has the same `is`".to_owned()),
            };
            if let Some(help) = doubt {
                let message =
                    format!("the branch for {} can never be taken", quoted(&value.to_string()));
                block
                    .warn(Fault::warning(span, message).code(Code::DEAD_BRANCH).help(help), faults);
            }
        }
    }
}

impl Known {
    fn of<'a>(assignments: &Assignments<'a>, holder: Holder<'a>, bound: &[Bound]) -> Self {
        let held = assignments.held_by(holder);
        let is_bound = matches!(holder, Holder::Own(_, name) | Holder::Shared(name) if bound.iter().any(|it| it.name == name));
        Self {
            values: held.literals.iter().chain(&held.default).map(|it| it.value.into()).collect(),
            // With one value it is a constant, which the writer turns by hand.
            is_whole: !held.is_open && !is_bound && held.literals.len() > 1,
            is_shared: matches!(holder, Holder::Shared(_)),
        }
    }

    fn doubt(&self, value: &Value) -> Option<String> {
        if self.values.contains(&value.into()) {
            return None;
        }
        let text = value.as_str();
        if let Some(bare) = text.and_then(|it| it.strip_prefix('\'')?.strip_suffix('\'')) {
            return Some(format!(
                "`is` takes a plain value, not an expression: write {}",
                quoted(&format!("{bare:?}"))
            ));
        }
        let texts = self.values.iter().take(COMPARED).filter_map(|it| match it {
            Case::Text(text) => Some(text.as_str()),
            Case::Other(_) => None,
        });
        match text.filter(|_| self.is_whole).and_then(|text| nearest(text, texts)) {
            Some(near) => {
                Some(format!("the story never sets it to that; did you mean {}?", quoted(near)))
            }
            // A file that is not being checked, or the game, may set a shared one to anything.
            None => (self.is_whole && !self.is_shared)
                .then(|| "the story never sets it to that".to_owned()),
        }
    }
}
