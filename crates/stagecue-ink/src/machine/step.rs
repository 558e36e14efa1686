//! What each instruction does.

use super::fault::{Fault, Result};
use super::limits::LONGEST_STRING;
use super::output::Kind;
use super::value::Val;
use super::{Machine, Next, Supply, operators};
use crate::export::{CallKind, DivertKind, ExternalId, Op, Pc, Shape, Unary};

impl Machine<'_> {
    /// Runs the instruction at `pc`. The flow already stands at the one after it.
    #[inline(always)]
    pub(super) fn step(&mut self, pc: Pc) -> Result<Next> {
        let program = self.program;
        match program.ops[pc] {
            Op::Enter(container) => self.count_visit(container),
            Op::Leave(after) => self.flow.pc = after,
            Op::RunOut => return self.run_out(pc),
            Op::Nothing => {}

            Op::Text(text, _) if self.flow.in_expression => {
                self.work_on(program.text(text).len());
                self.give(Val::String(program.text(text).into()));
            }
            Op::Text(text, shape) => return Ok(self.write(program.text(text), shape)),
            Op::Print => return Ok(self.print()),
            Op::Glue => {
                self.output.glue();
                return Ok(self.after_trim());
            }
            Op::BeginTag | Op::Tag(_) if self.is_past_line() => return Ok(Next::Line),
            Op::BeginTag => self.output.push(Kind::BeginTag, ""),
            Op::EndTag => self.end_tag()?,
            Op::Tag(tag) => {
                self.work_on(program.text(tag).len());
                self.output.push(Kind::BeginTag, "");
                self.output.push(Kind::Words, program.text(tag));
                self.end_tag()?;
            }
            Op::BeginExpression => self.flow.in_expression = true,
            Op::EndExpression => self.flow.in_expression = false,
            Op::BeginString => {
                self.output.push(Kind::BeginString, "");
                self.flow.in_expression = false;
            }
            Op::EndString => self.end_string()?,

            Op::Bool(value) => self.constant(Val::Bool(value)),
            Op::Int(value) => self.constant(Val::Int(value)),
            Op::Float(value) => self.constant(Val::Float(value)),
            Op::Void => self.constant(Val::Void),
            Op::Target(target) => self.constant(Val::Target(target)),
            Op::List(literal) => self.constant(Val::List(program.literals[literal].clone())),
            Op::Reference(name) => self.locate(name).map(|it| self.constant(Val::Reference(it)))?,
            Op::Load(name) => self.load(name).map(|value| self.give(value))?,
            Op::Store(name) | Op::DeclareGlobal(name) => self.store(name)?,
            Op::DeclareTemporary(name) => self.declare_temporary(name)?,
            Op::Pop => drop(self.pop()?),
            Op::Duplicate => self.pop().map(|top| self.flow.operands.extend([top.clone(), top]))?,

            Op::Unary(operator) => {
                let operand = self.pop()?;
                let result = operators::unary(operator, &operand, &program.lists)?;
                if let Unary::ListAll | Unary::ListInvert = operator {
                    let weight = operand.weight() + result.weight();
                    self.work_on(weight.saturating_mul(operand.crowding()));
                }
                self.give(result);
            }
            Op::Binary(operator) => {
                let (second, first) = (self.pop()?, self.pop()?);
                let crowding = first.crowding().max(second.crowding());
                self.work_on((first.weight() + second.weight()).saturating_mul(crowding));
                self.give(operators::binary(operator, &first, &second, program)?);
            }
            Op::ItemByValue => {
                let (value, name) = (self.pop()?, self.pop()?);
                self.give(operators::item_by_value(&name, &value, &program.lists)?);
            }
            Op::ListRange => {
                let (high, low, list) = (self.pop()?, self.pop()?, self.pop()?);
                self.work_on(list.weight());
                self.give(operators::range(&list, &low, &high, &program.lists)?);
            }

            Op::Divert { to, kind, is_conditional } => {
                if !is_conditional || self.pop()?.is_true()? {
                    self.divert(pc, to, kind);
                }
            }
            Op::DivertVia { variable, kind, is_conditional } => {
                if !is_conditional || self.pop()?.is_true()? {
                    let target = self.load(variable)?;
                    self.divert_to_value(pc, &target, kind)?;
                }
            }
            Op::External { function, arguments } => return self.external(pc, function, arguments),
            Op::Return => return self.return_from(CallKind::Function),
            Op::TunnelReturn => return self.leave_tunnel(),
            Op::Thread => self.fork(),
            Op::Offer { body, flags } => self.offer(pc, body, flags)?,
            Op::Done => return Ok(self.done(pc)),
            Op::End => return Ok(self.halt(pc, Next::End)),

            Op::Visits(container) => self.give(Val::Int(self.visits(container))),
            Op::EarlierVisits => self.give(Val::Int(self.visits(program.owner(pc)) - 1)),
            Op::VisitsOfTarget => {
                let visits = self.pop_container()?.map_or(0, |it| self.visits(it));
                self.give(Val::Int(visits));
            }
            Op::TurnsSince => {
                let turns = self.pop_container()?.and_then(|it| self.turns_since(it));
                self.give(Val::Int(turns.unwrap_or(-1)));
            }
            Op::Turns => self.give(Val::Int(self.memory.turns_taken)),
            Op::OfferCount => self.give(Val::Int(self.flow.offers.len() as i32)),
            Op::Random => self.random().map(|value| self.give(value))?,
            Op::RandomItem => self.random_item().map(|value| self.give(value))?,
            Op::Shuffle => self.shuffle(pc).map(|value| self.give(value))?,
            Op::Seed => self.seed().map(|value| self.give(value))?,
        }
        Ok(Next::Step)
    }

    #[inline]
    pub(super) fn pop(&mut self) -> Result<Val> {
        match self.flow.operands.pop() {
            Some(value) => Ok(value),
            None => Fault::Malformed("a value or an argument is missing").raise(),
        }
    }

    #[inline]
    pub(crate) fn give(&mut self, value: Val) {
        self.flow.operands.push(value);
    }

    /// Outside an expression it means nothing.
    fn constant(&mut self, value: Val) {
        if self.flow.in_expression {
            self.give(value);
        }
    }

    fn print(&mut self) -> Next {
        match self.flow.operands.pop() {
            None | Some(Val::Void) => Next::Step,
            Some(Val::String(text)) => self.write(&text, Shape::of(&text)),
            Some(value) => {
                let mut text = std::mem::take(&mut self.scratch.printed);
                text.clear();
                value.print(self.program, &mut text);
                let next = self.write(&text, Shape::of(&text));
                self.scratch.printed = text;
                next
            }
        }
    }

    fn write(&mut self, text: &str, shape: Shape) -> Next {
        let has_words = || match shape {
            Shape::Mixed => !text.trim_matches([' ', '\t', '\n']).is_empty(),
            _ => shape == Shape::Words,
        };
        if self.is_past_line() && has_words() {
            return Next::Line;
        }
        self.work_on(text.len());
        let silent_since = self.flow.thread.calls.last().and_then(|call| call.silent_since);
        if self.output.write(text, shape, silent_since) {
            // What a function shows, its callers show too.
            let calls = self.thread_mut().calls.iter_mut().rev();
            calls.map_while(|call| call.silent_since.take()).for_each(drop);
        }
        if let Shape::LineBreak | Shape::Mixed = shape { self.look_past_line() } else { Next::Step }
    }

    fn end_string(&mut self) -> Result {
        let take = |text: &str| (text.len() <= LONGEST_STRING).then(|| Val::String(text.into()));
        match self.output.take_string(take) {
            Some(Some(string)) => self.give(string),
            Some(None) => return Fault::StringTooLong.raise(),
            None => return Fault::Malformed("a string ends that has not begun").raise(),
        }
        self.flow.in_expression = true;
        Ok(())
    }

    fn end_tag(&mut self) -> Result {
        if !self.output.is_in_string() {
            self.output.push(Kind::EndTag, "");
            return Ok(());
        }
        let tag =
            self.output.take_tag().ok_or(Fault::Malformed("a tag ends that has not begun"))?;
        self.give(Val::Tag(tag.into()));
        Ok(())
    }

    fn external(&mut self, pc: Pc, function: ExternalId, arguments: u8) -> Result<Next> {
        let supply = self.host.supply(function);
        if let (None, Some(fallback)) = (supply, self.program.externals[function].fallback) {
            self.divert(pc, self.program.start_of(fallback), DivertKind::Call(CallKind::Function));
            return Ok(Next::Step);
        }
        // What acts cannot be taken back, so the line before it ends here.
        if self.trial.is_some() && supply != Some(Supply::Reads) {
            return Ok(Next::Line);
        }
        let first = self.flow.operands.len().checked_sub(arguments.into());
        let first = first.ok_or(Fault::Malformed("a value or an argument is missing"))?;
        let arguments = self.flow.operands.split_off(first);
        self.work_on(arguments.iter().map(Val::weight).sum());
        if supply == Some(Supply::Awaits) {
            self.awaited = Some((function, arguments));
            return Ok(Next::Await);
        }
        let result = self.host.call(function, &arguments)?;
        self.give(result);
        Ok(Next::Step)
    }
}
