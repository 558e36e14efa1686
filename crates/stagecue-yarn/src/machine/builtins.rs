//! What the built-in functions do.

use std::ops::Deref;

use stagecue_story::wording::quoted;

use super::{Failure, Machine, Memory, Outcome, format};
use crate::program::{Builtin, Node, Origin, Span, Value, limits};

impl<M: Deref<Target = Memory>> Machine<'_, M> {
    pub(crate) fn builtin(
        &mut self,
        builtin: Builtin,
        arguments: &[Value],
        span: Span,
    ) -> Outcome<Value> {
        let nothing = Value::Bool(false);
        let [first, second] = [0, 1].map(|at| arguments.get(at).unwrap_or(&nothing));
        let (a, b) = (first.number(), second.number());
        let failed = |problem| Failure::new(span, problem);
        let number = match builtin {
            Builtin::Visited => return Ok(Value::Bool(self.visits(first.text()) > 0)),
            Builtin::HasAnyContent => {
                return self.nested(span, |it| it.has_any_content(first.text())).map(Value::Bool);
            }
            Builtin::String | Builtin::FormatInvariant => {
                return Ok(Value::String(first.to_string().into(), origin(first)));
            }
            Builtin::Format => {
                let text =
                    format::format(first.text(), second, limits::STRING_BYTES).map_err(failed)?;
                self.spend_on_text(text.len(), span)?;
                return Ok(Value::String(text.into(), origin(first).max(origin(second))));
            }
            Builtin::Bool => return to_bool(first).map(Value::Bool).map_err(failed),
            Builtin::Number => to_number(first).map_err(failed)?,
            Builtin::VisitedCount => self.visits(first.text()) as f32,
            Builtin::Random => self.draw_fraction(0.0, 1.0).map_err(failed)?,
            Builtin::RandomRangeFloat => self.draw_fraction(a, b).map_err(failed)?,
            Builtin::RandomRange => self.draw_whole(a, b).map_err(failed)?,
            Builtin::Dice => self.draw_whole(1.0, a).map_err(failed)?,
            Builtin::Min => a.min(b),
            Builtin::Max => a.max(b),
            Builtin::RoundPlaces => {
                let scale = 10_f64.powi((b as i32).clamp(-38, 45));
                ((f64::from(a) * scale).round_ties_even() / scale) as f32
            }
            Builtin::Decimal => a - a.trunc(),
            // These give integers in Yarn, which have no negative zero.
            Builtin::Round => a.round_ties_even() + 0.0,
            Builtin::Floor => a.floor() + 0.0,
            Builtin::Ceil => a.ceil() + 0.0,
            Builtin::Int => a.trunc() + 0.0,
            Builtin::Inc => a.floor() + 1.0,
            Builtin::Dec => a.ceil() - 1.0,
        };
        Ok(Value::Number(number))
    }

    fn visits(&self, name: &str) -> u32 {
        let title = self.program.title_ids.get(name);
        title.and_then(|title| self.memory.visits.get(&title)).copied().unwrap_or(0)
    }

    fn has_any_content(&mut self, name: &str) -> Outcome<bool> {
        let program = self.program;
        let nodes =
            program.title_ids.get(name).map_or(&[][..], |title| &program.titles[title].nodes);
        nodes
            .iter()
            .try_fold(false, |any, node| Ok(self.is_available(&program.nodes[*node])? || any))
    }

    pub(super) fn is_available(&mut self, node: &Node) -> Outcome<bool> {
        self.spend(node.when.len(), node.title_span)?;
        node.when.iter().try_fold(true, |all, guard| Ok(self.passes(*guard, node.enter)? && all))
    }

    fn draw_fraction(&mut self, low: f32, high: f32) -> Result<f32, String> {
        if low == high {
            return Ok(low);
        }
        self.host.dice()?.range(low..high).map_err(|_| nothing_between(low, high))
    }

    fn draw_whole(&mut self, low: f32, high: f32) -> Result<f32, String> {
        let drawn = self.host.dice()?.range(low as i32..=high as i32).ok();
        drawn.filter(|_| low <= high).map(|it| it as f32).ok_or_else(|| nothing_between(low, high))
    }
}

fn nothing_between(low: f32, high: f32) -> String {
    format!("there is no number from {} to {} to draw", Value::Number(low), Value::Number(high))
}

fn origin(value: &Value) -> Origin {
    if let Value::String(_, origin) = value { *origin } else { Origin::Script }
}

fn to_number(value: &Value) -> Result<f32, String> {
    match value {
        Value::Bool(truth) => Ok(f32::from(*truth)),
        Value::Number(number) => Ok(*number),
        Value::String(text, _) => {
            text.trim().parse().map_err(|_| format!("{} is not a number", quoted(text)))
        }
    }
}

fn to_bool(value: &Value) -> Result<bool, String> {
    match value {
        Value::Bool(truth) => Ok(*truth),
        Value::Number(number) => Ok(*number != 0.0),
        Value::String(text, _) => {
            let truth = text.trim().to_ascii_lowercase().parse();
            truth.map_err(|_| format!("{} is neither `true` nor `false`", quoted(text)))
        }
    }
}
