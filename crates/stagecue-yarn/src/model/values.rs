//! Expressions as terms, which the interpreter's own code works out.

use std::rc::Rc;

use stagecue_story::Value as Held;
use stagecue_story::model::{
    Branch, Effect, Exit, LONGEST_STRING, Nature, Obstacle, TermId, VarId,
};
use stagecue_story::wording::quoted;

use super::{Beyond, Memory, Writer, Written};
use crate::game::NoGame;
use crate::machine::{self, Machine};
use crate::program::{
    Body, Builtin, Expression, Function, Home, Level, Node, Operator, Span, TermKind, Text,
    TitleId, Type, Value, VariableId, limits,
};
use crate::story::Compiled;
use crate::text::{self, Filled};

/// The most steps that a term can cost, with the longest strings of a proof going in and out.
const STEPS_PER_STRING: u64 = 1 + (3 * LONGEST_STRING / limits::BYTES_PER_STEP) as u64;
/// A statement that stays below this also stays below the limit on the length of a text.
const MOST_STEPS: u64 = 40_000;
/// Fewer than a run allows.
const DEEPEST: usize = 100;
const MOST_OUTCOMES: i64 = 256;

/// Works out operators and built-in functions, away from any run.
pub(super) struct Calculator {
    story: Rc<Compiled>,
    memory: machine::Memory,
}

impl Calculator {
    pub(super) fn new(story: Rc<Compiled>) -> Self {
        Self { memory: machine::Memory::new(&story.program), story }
    }

    fn work_out(
        &self,
        arguments: &[Held],
        work: impl FnOnce(&mut Machine<'_, &machine::Memory>, &[Value]) -> Option<Value>,
    ) -> Option<Held> {
        let mut host = NoGame;
        let mut machine = Machine::new(&self.story.program, &self.memory, &mut host, u64::MAX);
        work(&mut machine, &Vec::from_iter(arguments.iter().map(of_held))).as_ref().map(held)
    }
}

pub(super) fn held(value: &Value) -> Held {
    match value {
        Value::Bool(truth) => Held::Bool(*truth),
        Value::Number(number) => Held::Float(f64::from(*number)),
        Value::String(text, _) => (**text).into(),
    }
}

/// No string of a model comes from the game.
fn of_held(value: &Held) -> Value {
    value.as_str().map_or_else(|| Value::from_game(value), Value::written)
}

#[derive(Clone, Copy)]
struct Operand {
    term: TermId,
    is_string: bool,
}

impl Writer<'_> {
    pub(super) fn spend(&mut self, steps: u64, span: Span) -> Written {
        self.draft.effect(Effect::Spend(steps));
        self.steps += steps;
        if self.steps > MOST_STEPS || self.draft.is_full() {
            return Err(Beyond("a statement that takes too long to work out".to_owned(), span));
        }
        Ok(())
    }

    pub(super) fn scratch(&mut self, first: Held) -> VarId {
        self.scratches += 1;
        self.draft.variable(Memory::Scratch(self.scratches), || ("a draw".to_owned(), first))
    }

    /// Gives the values of a text, and fails if one does.
    pub(super) fn fill(&mut self, text: Text) -> Written<Vec<TermId>> {
        let holes = self.program.holes_of(text).iter();
        holes.map(|it| self.evaluate(it.expression).inspect(|it| self.draft.check(*it))).collect()
    }

    pub(super) fn check_seconds(&mut self, text: Text, values: &[TermId]) {
        let story = self.calculator.story.clone();
        let is_time = move |values: &[Held]| {
            let values = Vec::from_iter(values.iter().map(of_held));
            let words = Filled::of(&story.program, text, &values).words();
            text::seconds(words.get(1..)?).ok().map(|_| true.into())
        };
        let name = format!("<<{}>>", &self.program.source[text.span]);
        let function = self.draft.terms.function(name, Nature::MayFail, is_time);
        let is_time = self.draft.terms.apply(function, values);
        self.draft.check(is_time);
    }

    pub(super) fn is_text(&mut self, term: TermId, text: &str) -> TermId {
        let text = self.draft.terms.constant(text);
        self.binary(Operator::Equal, [term, text], true)
    }

    /// Those that nothing asks about are not counted.
    fn visits(&mut self, id: TitleId) -> Option<VarId> {
        let title = &self.program.titles[id];
        let describe =
            || (format!("the count of visits to {}", quoted(&title.name)), Held::Float(0.0));
        (title.visits_told_apart > 0).then(|| self.draft.variable(Memory::Visits(id), describe))
    }

    pub(super) fn count_visit(&mut self, title: TitleId) {
        if let Some(visits) = self.visits(title) {
            let pair = [self.draft.terms.variable(visits), self.draft.terms.constant(1.0)];
            let more = self.binary(Operator::Add, pair, false);
            self.draft.effect(Effect::Set(visits, more));
        }
    }

    pub(super) fn is_available(&mut self, node: &Node) -> Written<TermId> {
        self.spend(node.when.len() as u64, node.title_span)?;
        let always = self.draft.terms.constant(true);
        node.when.iter().try_fold(always, |all, guard| {
            self.passes(*guard, node.enter).map(|passes| self.draft.terms.and(all, passes))
        })
    }

    /// Its draws are made here and now, and the term has what they gave.
    pub(super) fn evaluate(&mut self, expression: Expression) -> Written<TermId> {
        let (program, mut stack) = (self.program, Vec::<Operand>::new());
        let is_string = |ty| program.raw_type(ty) == Type::String;
        let lacking = |span| Beyond("an expression that lacks a value".to_owned(), span);
        for term in program.terms_of(expression) {
            let wanted = match term.kind {
                TermKind::Grouped | TermKind::Case => {
                    self.spend(1, term.span)?;
                    continue;
                }
                TermKind::Constant(_) | TermKind::Variable(_) => 0,
                TermKind::Not | TermKind::Negate => 1,
                TermKind::Binary(_) => 2,
                TermKind::Call { function: _, arguments } => arguments as usize,
            };
            let first = stack.len().checked_sub(wanted).ok_or_else(|| lacking(term.span))?;
            let operands = stack.split_off(first);
            let takes_strings = operands.iter().any(|it| it.is_string);
            let operands = Vec::from_iter(operands.iter().map(|it| it.term));
            let (value, gives_string) = match term.kind {
                TermKind::Grouped | TermKind::Case => continue,
                TermKind::Constant(id) => {
                    let value = &program.constants[id];
                    (self.draft.terms.constant(held(value)), is_string(value.raw_type()))
                }
                TermKind::Variable(id) => {
                    self.check_all(&stack, matches!(program.variables[id].home, Home::Smart(_)));
                    (self.variable(id, term.span)?, is_string(program.variables[id].ty))
                }
                TermKind::Not => (self.draft.terms.not(operands[0]), false),
                TermKind::Negate => {
                    let negate = |it: &[Held]| Some(Held::Float(-it[0].get::<f64>()?));
                    let negate = self.draft.terms.function("negate", Nature::Total, negate);
                    (self.draft.terms.apply(negate, &operands), false)
                }
                TermKind::Binary(operator) => {
                    let value = self.binary(operator, [operands[0], operands[1]], takes_strings);
                    (value, takes_strings && operator == Operator::Add)
                }
                TermKind::Call { function, arguments: _ } => {
                    let function = &program.functions[function];
                    self.check_all(&stack, true);
                    let gives_string = match function.body {
                        Body::Builtin(it) => {
                            matches!(
                                it,
                                Builtin::String | Builtin::Format | Builtin::FormatInvariant
                            )
                        }
                        Body::Game(_) | Body::Missing => function.result.is_some_and(is_string),
                    };
                    (self.call(function, &operands, term.span)?, gives_string)
                }
            };
            self.spend(
                if takes_strings || gives_string { STEPS_PER_STRING } else { 1 },
                term.span,
            )?;
            stack.push(Operand { term: value, is_string: gives_string });
        }
        stack.pop().map(|it| it.term).ok_or_else(|| lacking(program.span_of(expression)))
    }

    /// What has been worked out so far fails before the next draw is made.
    fn check_all(&mut self, stack: &[Operand], may_draw: bool) {
        stack.iter().filter(|_| may_draw).for_each(|it| self.draft.check(it.term));
    }

    fn variable(&mut self, id: VariableId, span: Span) -> Written<TermId> {
        match self.program.variables[id].home {
            Home::Smart(expression) => self.nested(span, |writer| writer.evaluate(expression)),
            Home::Stored(_) | Home::Bound(_) => {
                self.stored(id, span).map(|variable| self.draft.terms.variable(variable))
            }
        }
    }

    fn nested(
        &mut self,
        span: Span,
        write: impl FnOnce(&mut Self) -> Written<TermId>,
    ) -> Written<TermId> {
        if self.depth == DEEPEST {
            return Err(Beyond("conditions that depend on each other too deeply".to_owned(), span));
        }
        self.depth += 1;
        write(self).inspect(|_| self.depth -= 1)
    }

    fn binary(&mut self, operator: Operator, pair: [TermId; 2], takes_strings: bool) -> TermId {
        let nature = match (operator, operator.level()) {
            (Operator::Add, _) if takes_strings => Nature::MayFail,
            (Operator::Remainder, _) => Nature::MayFail,
            (Operator::Add, _) => Nature::Sum,
            (Operator::Subtract, _) => Nature::Difference,
            (_, Level::Equality | Level::Order) => Nature::Comparison,
            (_, Level::Logic | Level::Sum | Level::Product) => Nature::Total,
        };
        let calculator = self.calculator.clone();
        let function = self.draft.terms.function(format!("{operator:?}"), nature, move |pair| {
            calculator.work_out(pair, |it, pair| {
                it.binary(operator, &pair[0], &pair[1], Span::default()).ok()
            })
        });
        self.draft.terms.apply(function, &pair)
    }

    fn call(&mut self, function: &Function, arguments: &[TermId], span: Span) -> Written<TermId> {
        let name = quoted(&function.name);
        match function.body {
            Body::Builtin(builtin) => self.builtin(builtin, (&name, span), arguments),
            Body::Game(_) => Err(Beyond(format!("the game's function {name}"), span)),
            Body::Missing => {
                arguments.iter().for_each(|it| self.draft.check(*it));
                Ok(match function.result.unwrap_or(Type::Bool) {
                    Type::Bool => self.draw([false, true].map(Held::Bool)),
                    Type::Enum(id) => {
                        self.draw(self.program.enums[id].cases.iter().map(|it| held(&it.1)))
                    }
                    Type::Number | Type::String => {
                        self.draw_unknown(format!("what the game's function {name} gives"), span)
                    }
                })
            }
        }
    }

    fn builtin(
        &mut self,
        builtin: Builtin,
        (name, span): (&str, Span),
        arguments: &[TermId],
    ) -> Written<TermId> {
        let program = self.program;
        let constants = arguments.iter().map(|it| self.draft.terms.value(*it).map(of_held));
        let constants = constants.collect::<Option<Vec<_>>>();
        let constants =
            constants.ok_or_else(|| Beyond(format!("{name} of something that changes"), span));
        let nature = match builtin {
            Builtin::Visited | Builtin::VisitedCount => {
                let title = program.title_ids.get(constants?[0].text());
                let (visits, zero) =
                    (title.and_then(|it| self.visits(it)), self.draft.terms.constant(0.0));
                let count = visits.map_or(zero, |it| self.draft.terms.variable(it));
                let is_count = builtin == Builtin::VisitedCount;
                return Ok(if is_count {
                    count
                } else {
                    self.binary(Operator::Greater, [count, zero], false)
                });
            }
            Builtin::HasAnyContent => {
                let title = program.title_ids.get(constants?[0].text());
                let nodes = title.map_or(&[][..], |title| &program.titles[title].nodes);
                return self.nested(span, |writer| {
                    let each = nodes.iter().map(|node| writer.is_available(&program.nodes[*node]));
                    each.collect::<Written<Vec<_>>>().map(|each| writer.draft.terms.any(&each))
                });
            }
            Builtin::Dice => return self.draw_whole(1.0, constants?[0].number(), span),
            Builtin::RandomRange => {
                return constants
                    .and_then(|it| self.draw_whole(it[0].number(), it[1].number(), span));
            }
            Builtin::Random => {
                return Ok(self.draw_unknown(format!("the fraction that {name} gives"), span));
            }
            Builtin::RandomRangeFloat => {
                return Err(Beyond(format!("the fraction that {name} gives"), span));
            }
            Builtin::Number | Builtin::Bool | Builtin::Format => Nature::MayFail,
            Builtin::Min
            | Builtin::Max
            | Builtin::Round
            | Builtin::RoundPlaces
            | Builtin::Floor
            | Builtin::Ceil
            | Builtin::Inc
            | Builtin::Dec
            | Builtin::Decimal
            | Builtin::Int
            | Builtin::String
            | Builtin::FormatInvariant => Nature::Total,
        };
        let calculator = self.calculator.clone();
        let function = self.draft.terms.function(format!("{builtin:?}"), nature, move |values| {
            calculator
                .work_out(values, |it, values| it.builtin(builtin, values, Span::default()).ok())
        });
        Ok(self.draft.terms.apply(function, arguments))
    }

    fn draw_whole(&mut self, low: f32, high: f32, span: Span) -> Written<TermId> {
        let range = i64::from(low as i32)..=i64::from(high as i32);
        if low.partial_cmp(&high).is_none_or(|order| order.is_gt()) {
            let always = self.draft.terms.constant(true);
            self.draft.effect(Effect::FailIf(always));
            return Ok(self.draft.terms.constant(0.0));
        }
        if range.end() - range.start() >= MOST_OUTCOMES {
            return Ok(
                self.draw_unknown(format!("a draw with over {MOST_OUTCOMES} outcomes"), span)
            );
        }
        Ok(self.draw(range.map(|whole| held(&Value::Number(whole as f32)))))
    }

    fn draw(&mut self, outcomes: impl IntoIterator<Item = Held>) -> TermId {
        let outcomes = Vec::from_iter(outcomes);
        let drawn = self.scratch(outcomes[0].clone());
        let outcomes = Vec::from_iter(outcomes.into_iter().map(|it| self.draft.terms.constant(it)));
        self.draw_into(drawn, &outcomes)
    }

    /// Two of its outcomes stand for all, and the story must not come to depend on which it was.
    fn draw_unknown(&mut self, construct: String, span: Span) -> TermId {
        let obstacle =
            self.draft.obstacle(Obstacle::new(construct, self.program.source.locate(span)));
        let (drawn, unknown) = (self.scratch(Held::Float(0.0)), self.draft.terms.unknown(obstacle));
        self.draw_into(drawn, &[unknown; 2])
    }

    fn draw_into(&mut self, drawn: VarId, outcomes: &[TermId]) -> TermId {
        let (when, onward) = (self.draft.terms.constant(true), self.draft.block());
        let branches =
            Vec::from_iter(outcomes.iter().map(|_| Branch { when, to: self.draft.block() }));
        self.draft.exit(Exit::Draw(branches.clone()));
        for (outcome, branch) in outcomes.iter().zip(branches) {
            self.draft.begin(branch.to);
            self.draft.effect(Effect::Set(drawn, *outcome));
            self.draft.exit(Exit::Go(onward));
        }
        self.draft.begin(onward);
        self.draft.terms.variable(drawn)
    }
}
