//! Working out expressions and conditions.

use stagecue::Dice;
use stagecue_story::Purpose;
use stagecue_story::wording::{grouped, quoted};

use super::{Failure, Memory, Outcome};
use crate::game::{Candidate, Saliency};
use crate::program::{
    Body, Expression, Function, Guard, Home, Operator, Origin, Pc, Program, Span, TermKind, Type,
    Value, VariableId, limits,
};

/// The game's side, without the game's type. An error says what went wrong, but not where.
pub(crate) trait Host {
    fn call(&mut self, function: usize, arguments: &[Value]) -> Result<Value, String>;
    fn read(&mut self, binding: usize) -> Result<Value, String>;
    fn write(&mut self, binding: usize, value: &Value) -> Result<(), String>;
    fn dice(&mut self) -> Result<&mut Dice, String>;
    /// `None` if the game picks for itself.
    fn saliency(&self) -> Option<Saliency>;
    fn pick(&mut self, candidates: &[Candidate<'_>]) -> Result<Option<usize>, String>;
}

/// All that a story needs for one turn. `M` is its memory, which an expression only reads.
pub(crate) struct Machine<'a, M> {
    pub(super) program: &'a Program,
    pub(super) memory: M,
    pub(super) host: &'a mut dyn Host,
    /// Why a tool follows the run, if one does.
    pub(super) purpose: Option<Purpose>,
    pub(super) stack: Vec<Value>,
    step_limit: u64,
    steps: u64,
    depth: usize,
}

impl<'a, M: std::ops::Deref<Target = Memory>> Machine<'a, M> {
    pub(crate) fn new(
        program: &'a Program,
        memory: M,
        host: &'a mut dyn Host,
        step_limit: u64,
    ) -> Self {
        let (purpose, stack, steps, depth) = Default::default();
        Self { program, memory, host, purpose, stack, step_limit, steps, depth }
    }

    /// Whether an explorer wants states to differ only if the story can tell them apart.
    pub(super) fn is_searched(&self) -> bool {
        matches!(self.purpose, Some(Purpose::Search { .. }))
    }

    /// Whether it draws where a search does, as it must for a trace to fit.
    pub(super) fn draws_as_searched(&self) -> bool {
        self.is_searched() || self.purpose == Some(Purpose::Replay)
    }

    #[inline]
    pub(super) fn spend(&mut self, steps: usize, span: Span) -> Outcome {
        self.steps += steps as u64;
        if self.steps <= self.step_limit {
            return Ok(());
        }
        let limit = grouped(self.step_limit);
        Err(Failure::new(
            span,
            format!("the story took over {limit} steps without waiting; is this an endless loop?"),
        ))
    }

    /// Pays for a text of this length, which is about to be built.
    pub(super) fn spend_on_text(&mut self, bytes: usize, span: Span) -> Outcome {
        if bytes > limits::STRING_BYTES {
            return Err(Failure::new(
                span,
                format!("this text is over the limit of {} MiB", limits::STRING_BYTES >> 20),
            ));
        }
        self.spend(bytes / limits::BYTES_PER_STEP, span)
    }

    pub(super) fn passes(&mut self, guard: Guard, owner: Pc) -> Outcome<bool> {
        let holds =
            guard.condition.map_or(Ok(true), |it| self.evaluate(it).map(|it| it.is_true()))?;
        Ok(holds && !(guard.once && self.memory.use_of(owner).is_spent))
    }

    pub(crate) fn variable(&mut self, id: VariableId, span: Span) -> Outcome<Value> {
        let variable = &self.program.variables[id];
        match &variable.home {
            Home::Stored(first) => Ok(self.memory.values()[id].as_ref().unwrap_or(first).clone()),
            Home::Smart(expression) => self.nested(span, |machine| machine.evaluate(*expression)),
            Home::Bound(binding) => {
                let value =
                    self.host.read(*binding).map_err(|problem| Failure::new(span, problem))?;
                self.fitted(value, variable.ty, &variable.name, span)
            }
        }
    }

    fn fitted(&self, value: Value, ty: Type, name: &str, span: Span) -> Outcome<Value> {
        self.program.fit(ty, value.clone()).ok_or_else(|| {
            let (name, value, wanted) =
                (quoted(name), quoted(&value.to_string()), self.program.describe(ty));
            Failure::new(span, format!("the game gives {value} for {name}, which is not {wanted}"))
        })
    }

    /// For a smart variable or `has_any_content`, which may lead to each other without end.
    pub(super) fn nested<T>(
        &mut self,
        span: Span,
        work: impl FnOnce(&mut Self) -> Outcome<T>,
    ) -> Outcome<T> {
        if self.depth > limits::NESTING {
            let message = format!(
                "conditions depend on each other deeper than the limit of {}",
                limits::NESTING
            );
            return Err(Failure::new(span, message));
        }
        self.depth += 1;
        let done = work(self);
        self.depth -= 1;
        done
    }

    pub(super) fn evaluate(&mut self, expression: Expression) -> Outcome<Value> {
        let program = self.program;
        self.spend(expression.terms.range().len(), program.span_of(expression))?;
        // The top of the stack is kept apart, so that a lone operand needs no stack.
        let mut top = None;
        for term in program.terms_of(expression) {
            let value = match term.kind {
                TermKind::Constant(id) => {
                    self.stack.extend(top);
                    program.constants[id].clone()
                }
                TermKind::Variable(id) => {
                    self.stack.extend(top);
                    self.variable(id, term.span)?
                }
                TermKind::Call { function, arguments } => {
                    self.stack.extend(top);
                    let arguments = self.stack.split_off(self.stack.len() - arguments as usize);
                    self.call(&program.functions[function], &arguments, term.span)?
                }
                TermKind::Grouped | TermKind::Case => continue,
                TermKind::Not => Value::Bool(top.is_some_and(|it| !it.is_true())),
                TermKind::Negate => Value::Number(top.map_or(0.0, |it| -it.number())),
                TermKind::Binary(operator) => {
                    let (left, right) =
                        self.stack.pop().zip(top).ok_or_else(|| no_value(term.span))?;
                    self.binary(operator, &left, &right, term.span)?
                }
            };
            top = Some(value);
        }
        top.ok_or_else(|| no_value(program.span_of(expression)))
    }

    pub(crate) fn binary(
        &mut self,
        operator: Operator,
        left: &Value,
        right: &Value,
        span: Span,
    ) -> Outcome<Value> {
        if let (Value::String(a, from_a), Value::String(b, from_b)) = (left, right) {
            if operator == Operator::Add {
                self.spend_on_text(a.len() + b.len(), span)?;
                return Ok(Value::String([&**a, b].concat().into(), *from_a.max(from_b)));
            }
            self.spend(a.len().min(b.len()) / limits::BYTES_PER_STEP, span)?;
        }
        let (a, b) = (left.number(), right.number());
        Ok(match operator {
            Operator::And => Value::Bool(left.is_true() && right.is_true()),
            Operator::Or => Value::Bool(left.is_true() || right.is_true()),
            Operator::Equal => Value::Bool(left == right),
            Operator::Unequal | Operator::Xor => Value::Bool(left != right),
            Operator::Less => Value::Bool(a < b),
            Operator::LessOrEqual => Value::Bool(a <= b),
            Operator::Greater => Value::Bool(a > b),
            Operator::GreaterOrEqual => Value::Bool(a >= b),
            Operator::Add => Value::Number(a + b),
            Operator::Subtract => Value::Number(a - b),
            Operator::Multiply => Value::Number(a * b),
            Operator::Divide => Value::Number(a / b),
            Operator::Remainder => {
                Value::Number(remainder(a, b).map_err(|problem| Failure::new(span, problem))?)
            }
        })
    }

    fn call(&mut self, function: &Function, arguments: &[Value], span: Span) -> Outcome<Value> {
        let in_function =
            |problem| Failure::new(span, format!("{}: {problem}", quoted(&function.name)));
        let bytes: usize = arguments.iter().map(|argument| argument.text().len()).sum();
        self.spend(bytes / limits::BYTES_PER_STEP, span)?;
        match function.body {
            Body::Builtin(builtin) => self.builtin(builtin, arguments, span),
            Body::Game(number) => {
                let value = self.host.call(number, arguments).map_err(in_function)?;
                function
                    .result
                    .map_or(Ok(value.clone()), |ty| self.fitted(value, ty, &function.name, span))
            }
            Body::Missing => {
                self.stand_in(function.result.unwrap_or(Type::Bool)).map_err(in_function)
            }
        }
    }

    /// In a search it draws, so that the explorer neither misses what the game's answers would open
    /// up nor takes one number or string for all.
    fn stand_in(&mut self, ty: Type) -> Result<Value, String> {
        if !self.draws_as_searched() {
            return Ok(self.program.blank(ty));
        }
        let dice = self.host.dice()?;
        let mut up_to = |end: usize| dice.range(0..end).map_err(|error| error.to_string());
        Ok(match ty {
            Type::Bool => Value::Bool(up_to(2)? == 1),
            Type::Enum(id) => {
                self.program.enums[id].cases[up_to(self.program.enums[id].cases.len())?].1.clone()
            }
            Type::Number => Value::Number((up_to(100 << 20)? >> 20) as f32),
            Type::String => up_to(1 << 30).map(|_| Value::String("".into(), Origin::Game))?,
        })
    }
}

fn no_value(span: Span) -> Failure {
    Failure::new(span, "this has no value")
}

/// Yarn first rounds both sides to 32-bit integers.
fn remainder(a: f32, b: f32) -> Result<f32, String> {
    let whole = |number: f32| {
        let rounded = f64::from(number.round_ties_even());
        let fits = (f64::from(i32::MIN)..=f64::from(i32::MAX)).contains(&rounded);
        fits.then_some(rounded as i64)
            .ok_or_else(|| format!("{} is too large for `%`", Value::Number(number)))
    };
    let remainder =
        whole(a)?.checked_rem(whole(b)?).ok_or("the remainder of a division by zero")?;
    Ok(remainder as f32)
}
