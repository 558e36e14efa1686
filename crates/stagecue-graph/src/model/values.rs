//! Expressions and variables, as terms.

use std::collections::HashMap;

use stagecue_story::model::{Effect, LONGEST_STRING, Nature, TermId, VarId};
use stagecue_story::wording::quoted;
use stagecue_story::{Type, Value};

use super::{Beyond, CallId, Memory, Writer, Written};
use crate::catalog::Pure;
use crate::document::BlockId;
use crate::document::value::compare;
use crate::program::{Address, Detail, Formula, Home, Op, Operand, Slot, Store};
use crate::run::{duration, join};

/// The most steps that one block can cost, with the longest strings of a proof going in and out.
const STEPS_PER_BLOCK: u64 = 1 + 4 * LONGEST_STRING as u64 / 512;
/// With no more than this, a text stays below the limit on strings.
const MOST_HOLES: usize = 512;

#[derive(Clone, Copy)]
pub(super) struct Typed {
    pub term: TermId,
    pub ty: Type,
}

fn described(slot: &Slot) -> (String, Value) {
    (format!("the variable {}", quoted(&slot.name)), slot.first.clone())
}

fn of_game() -> Beyond {
    Beyond("a variable that is bound to the game".to_owned())
}

/// # Variables
impl Writer<'_> {
    /// With whether it is declared.
    pub(super) fn run_variable(&mut self, index: usize) -> (VarId, VarId) {
        let slot = &self.library.per_run[index];
        let variable = self.draft.variable(Memory::Run(index), || described(slot));
        (
            variable,
            self.draft.variable(Memory::IsDeclared(index), || (described(slot).0, false.into())),
        )
    }

    pub(super) fn visits(&mut self, call: CallId, node: BlockId) -> VarId {
        let (graph, block) = (self.calls[call.0].graph, &self.program(call).graph.script[node]);
        let describe = || (format!("the count of visits to {}", block.label()), 0.into());
        self.draft.variable(Memory::Visits(graph.0, node), describe)
    }

    pub(super) fn nearest_copy(&mut self, call: CallId, home: Home) -> Written<Option<VarId>> {
        let slot = match home {
            Home::Kept(index) => &self.library.kept[index],
            Home::Run(index) => &self.library.per_run[index],
            Home::Game(_) => return Err(of_game()),
            Home::Temporary(_) => return Ok(None),
        };
        let copy = self.stack(call).find_map(|call| {
            Some(Memory::Copy(call, self.calls[call.0].copies.iter().position(|it| *it == home)?))
        });
        Ok(copy.map(|copy| self.draft.variable(copy, || described(slot))))
    }

    /// The one that calls share. An output of a node has none.
    fn shared(&mut self, home: Home) -> Written<Option<VarId>> {
        let kept = &self.library.kept;
        Ok(match home {
            Home::Kept(index) => {
                Some(self.draft.variable(Memory::Kept(index), || described(&kept[index])))
            }
            Home::Run(index) => Some(self.run_variable(index).0),
            Home::Game(_) => return Err(of_game()),
            Home::Temporary(_) => None,
        })
    }

    pub(super) fn read(&mut self, call: CallId, address: Address) -> Written<Typed> {
        let place = self.program(call).heap[address.0];
        let slot = place.home.kept().map(|index| &self.library.kept[index]);
        if let Some(slot) = slot.filter(|slot| slot.constant) {
            return Ok(self.literal(&slot.first));
        }
        let variable = self.nearest_copy(call, place.home)?.or(self.shared(place.home)?);
        let variable = variable.ok_or_else(|| Beyond("a link from a node's output".to_owned()))?;
        Ok(Typed { term: self.draft.terms.variable(variable), ty: place.ty })
    }

    pub(super) fn set(&mut self, call: CallId, address: Address, value: Typed) -> Written {
        let place = self.program(call).heap[address.0];
        let mut value = self.fitted(value, place.ty);
        let variables = [self.nearest_copy(call, place.home)?, self.shared(place.home)?];
        if variables == [None, None] {
            self.draft.check(value);
        }
        for variable in variables.into_iter().flatten() {
            self.draft.effect(Effect::Set(variable, value));
            value = self.draft.terms.variable(variable);
        }
        Ok(())
    }

    pub(super) fn store(&mut self, call: CallId, store: &Store, value: Option<Typed>) -> Written {
        let Some(value) = value else { return Ok(()) };
        // The variable is first, and the output must not be worked out from its new value.
        store.iter().rev().try_for_each(|address| self.set(call, *address, value))
    }

    pub(super) fn fitted(&mut self, value: Typed, ty: Type) -> TermId {
        if ty == Type::Any || value.ty == ty {
            return value.term;
        }
        let widens = (value.ty, ty) == (Type::Int, Type::Float);
        let nature = if widens { Nature::Total } else { Nature::MayFail };
        self.unary(format!("fit to {ty}"), nature, value.term, move |it| it.clone().fit(ty).ok())
    }
}

/// # Expressions
impl Writer<'_> {
    pub(super) fn literal(&mut self, value: &Value) -> Typed {
        Typed { term: self.draft.terms.constant(value.clone()), ty: value.ty() }
    }

    pub(super) fn unary(
        &mut self,
        name: impl Into<String>,
        nature: Nature,
        term: TermId,
        compute: impl Fn(&Value) -> Option<Value> + 'static,
    ) -> TermId {
        let function = self.draft.terms.function(name, nature, move |it| compute(&it[0]));
        self.draft.terms.apply(function, &[term])
    }

    /// As a `match` compares.
    pub(super) fn equals(&mut self, subject: TermId, case: Value) -> TermId {
        let equal =
            |it: &[Value]| Some(compare(&it[0], &it[1]).is_some_and(|it| it.is_eq()).into());
        let terms = &mut self.draft.terms;
        let (function, case) =
            (terms.function("match", Nature::Comparison, equal), terms.constant(case));
        terms.apply(function, &[subject, case])
    }

    /// A condition that is left out holds.
    pub(super) fn holds(&mut self, call: CallId, condition: Option<&Operand>) -> Written<TermId> {
        let Some(condition) = condition else { return Ok(self.draft.terms.constant(true)) };
        let value = self.value(call, condition)?;
        Ok(self.fitted(value, Type::Bool))
    }

    pub(super) fn check_duration(&mut self, call: CallId, seconds: &Operand) -> Written {
        let seconds = self.value(call, seconds)?.term;
        let is_one = |it: &Value| duration(it).ok().map(|_| true.into());
        let is_one = self.unary("duration", Nature::MayFail, seconds, is_one);
        self.draft.check(is_one);
        Ok(())
    }

    /// Fails as showing a text would, if `is_shown`.
    pub(super) fn check_text(&mut self, call: CallId, text: &Operand, is_shown: TermId) -> Written {
        let ops = &self.program(call).ops;
        let holes = match text {
            Operand::Literal(_) => &[],
            Operand::Pull(block) => match &ops[block.index()] {
                Op::Formula(Formula { detail: Detail::Pieces(_), inputs, .. }) => &inputs[..],
                _ => std::slice::from_ref(text),
            },
            Operand::Heap(_) => std::slice::from_ref(text),
        };
        if holes.len() > MOST_HOLES {
            return Err(Beyond(format!("a text with over {MOST_HOLES} values")));
        }
        for hole in holes {
            let (value, terms) = (self.value(call, hole)?.term, &mut self.draft.terms);
            let nothing = terms.constant(false);
            let value = terms.select(is_shown, value, nothing);
            self.draft.check(value);
        }
        Ok(())
    }

    /// Keeps its own stack, since a chain of pure blocks can be of any length.
    pub(super) fn value(&mut self, call: CallId, operand: &Operand) -> Written<Typed> {
        let (ops, mut computed) = (&self.program(call).ops, HashMap::new());
        let pulled = |it: &Operand| if let Operand::Pull(block) = it { Some(*block) } else { None };
        let mut pulling = Vec::from_iter(pulled(operand));
        while let Some(&block) = pulling.last() {
            let Op::Formula(formula) = &ops[block.index()] else {
                return Err(Beyond("a link that gives no value".to_owned()));
            };
            let depth = pulling.len();
            pulling.extend(
                formula.inputs.iter().filter_map(pulled).filter(|it| !computed.contains_key(it)),
            );
            if pulling.len() == depth {
                let inputs = formula.inputs.iter().map(|it| self.at_hand(call, it, &computed));
                let inputs = inputs.collect::<Written<Vec<_>>>()?;
                computed.insert(block, self.compute(call, formula, &inputs)?);
                pulling.pop();
            }
        }
        self.draft.effect(Effect::Spend(1 + computed.len() as u64 * STEPS_PER_BLOCK));
        self.at_hand(call, operand, &computed)
    }

    fn at_hand(
        &mut self,
        call: CallId,
        operand: &Operand,
        computed: &HashMap<BlockId, Typed>,
    ) -> Written<Typed> {
        match operand {
            Operand::Literal(value) => Ok(self.literal(value)),
            Operand::Heap(address) => self.read(call, *address),
            Operand::Pull(block) => Ok(computed[block]),
        }
    }

    fn compute(&mut self, call: CallId, formula: &Formula, inputs: &[Typed]) -> Written<Typed> {
        let Formula { pure, detail, inputs: _, shared: _ } = formula;
        let (arguments, types): (Vec<_>, Vec<_>) = inputs.iter().map(|it| (it.term, it.ty)).unzip();
        let (term, ty) = match (pure, detail, inputs) {
            (Pure::Function(function), ..) => {
                let ty = function.gives.apply(&types).filter(|_| !types.contains(&Type::Any));
                let nature = match (function.written, ty, &types[..]) {
                    ("==" | "!=" | "<" | "<=" | ">" | ">=", Some(_), _) => Nature::Comparison,
                    ("not", _, [Type::Bool]) => Nature::Total,
                    ("+", Some(Type::Int | Type::Float), _) => Nature::Sum,
                    ("-", _, [Type::Int | Type::Float, Type::Int | Type::Float]) => {
                        Nature::Difference
                    }
                    _ => Nature::MayFail,
                };
                let (compute, terms) = (function.compute, &mut self.draft.terms);
                let function = terms.function(function.block, nature, move |it| compute(it).ok());
                (terms.apply(function, &arguments), ty.unwrap_or(Type::Any))
            }
            (Pure::Text, Detail::Pieces(pieces), _) => {
                let (name, pieces) = (format!("text {pieces:?}"), pieces.clone());
                let function = self.draft.terms.function(name, Nature::MayFail, move |values| {
                    join(&pieces, values.iter().map(Ok), |text| text.into()).ok().map(Value::from)
                });
                (self.draft.terms.apply(function, &arguments), Type::String)
            }
            (Pure::Visits, Detail::Node(node), _) => {
                let visits = self.visits(call, *node);
                (self.draft.terms.variable(visits), Type::Int)
            }
            (Pure::And | Pure::Or, _, &[first, second]) => {
                let [first, second] = [first, second].map(|it| self.fitted(it, Type::Bool));
                let terms = &mut self.draft.terms;
                let is_and = matches!(pure, Pure::And);
                (
                    if is_and { terms.and(first, second) } else { terms.or(first, second) },
                    Type::Bool,
                )
            }
            (Pure::Now, ..) => return Err(Beyond("`now()`".to_owned())),
            (Pure::Custom(_), ..) => return Err(Beyond("a function of the game's".to_owned())),
            (Pure::Get | Pure::Text | Pure::Visits | Pure::And | Pure::Or, ..) => {
                return Err(Beyond("a block that lacks an input".to_owned()));
            }
        };
        Ok(Typed { term, ty })
    }
}
