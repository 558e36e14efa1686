//! Diverts, calls, threads and options, and the visits that they count.

use std::rc::Rc;

use super::fault::{Fault, Result};
use super::flow::{Call, Offer, Thread};
use super::limits::{ENTRY, FREE_HEIGHT};
use super::memory::{LARGEST_COUNT, Undo};
use super::value::Val;
use super::{Machine, Next};
use crate::export::{BLANKS, CallKind, ContainerId, DivertKind, Found, OfferFlags, Op, Pc};

impl Machine<'_> {
    /// Starts at a knot with its arguments, or at the root. As in ink, the first takes a turn.
    pub(crate) fn enter(&mut self, container: ContainerId, arguments: Vec<Val>) {
        self.flow.operands = arguments;
        if container == ContainerId::ROOT {
            self.flow.pc = self.program.containers[container].enter;
        } else {
            self.take_turn();
            self.jump(Pc::HALT, self.program.start_of(container));
        }
    }

    /// Takes the offer at this index.
    pub(crate) fn pick(&mut self, index: usize) {
        let offer = self.flow.offers.swap_remove(index);
        let (body, flags) = offer.parts(self.program);
        self.flow.offers.clear();
        (self.flow.thread, self.flow.in_expression) = (offer.thread, false);
        if !flags.is_fallback() {
            self.take_turn();
        }
        self.jump(offer.source, self.program.start_of(body));
    }

    fn take_turn(&mut self) {
        let memory = &mut *self.memory;
        match self.horizons.and_then(|horizons| horizons.turns) {
            _ if !self.program.uses.turns => {}
            // The past moves back instead, and what is far enough back is all alike.
            Some(horizon) if memory.turns_taken >= horizon => {
                for counter in memory.counts.ids() {
                    let last_turn = &mut memory.counts[counter].last_turn;
                    *last_turn = last_turn.map(|turn| (turn - 1).max(-1));
                }
            }
            _ => memory.turns_taken = (memory.turns_taken + 1).min(LARGEST_COUNT),
        }
    }

    pub(super) fn count_visit(&mut self, container: ContainerId) {
        let container = &self.program.containers[container];
        let Some(counter) = container.counter else { return };
        let before = self.memory.counts[counter];
        self.note(Undo::Count(counter, before));
        let visits = (before.visits + 1).min(LARGEST_COUNT);
        let cycle = self.horizons.and_then(|horizons| horizons.visits[counter]);
        let count = &mut self.memory.counts[counter];
        count.visits = cycle.map_or(visits, |cycle| cycle.fold(visits));
        count.last_turn = container.is_timed.then_some(self.memory.turns_taken - 1);
    }

    pub(super) fn visits(&self, container: ContainerId) -> i32 {
        self.program.containers[container].counter.map_or(0, |it| self.memory.counts[it].visits)
    }

    /// What `READ_COUNT` and `TURNS_SINCE` read. A place that an edit removed was never visited.
    pub(super) fn pop_container(&mut self) -> Result<Option<ContainerId>> {
        Ok(match self.pop()? {
            Val::LostTarget(_) => None,
            target => self.program.container_at(Found::Element(target.to_target()?)),
        })
    }

    pub(super) fn turns_since(&self, container: ContainerId) -> Option<i32> {
        let last_turn = self.memory.counts[self.program.containers[container].counter?].last_turn?;
        Some(self.memory.turns_taken - 1 - last_turn)
    }

    /// Counts a visit to each container that the move enters. A gather or an option is entered
    /// whenever the move lands on its start, even from inside it.
    fn jump(&mut self, from: Pc, to: Pc) {
        self.flow.pc = to;
        let (mut inner, mut is_at_start) = (to, true);
        for (height, id) in self.program.ancestry(self.program.owner(to)).enumerate() {
            let container = &self.program.containers[id];
            is_at_start &= container.enter.next() == inner;
            match container.counts_at_start_only() {
                false if container.holds(from) => break,
                true if !is_at_start => {}
                _ => self.count_visit(id),
            }
            inner = container.enter;
            self.steps += u64::from(height >= FREE_HEIGHT);
        }
    }

    pub(super) fn divert(&mut self, from: Pc, to: Pc, kind: DivertKind) {
        self.begin(kind);
        self.jump(from, to);
    }

    /// A divert to a name that is held as a value always counts as a visit there, and nowhere else.
    pub(super) fn divert_to_value(&mut self, from: Pc, target: &Val, kind: DivertKind) -> Result {
        let to = target.to_target()?;
        self.begin(kind);
        match self.program.ops[to] {
            Op::Enter(_) => self.flow.pc = to,
            _ => self.jump(from, to),
        }
        Ok(())
    }

    fn begin(&mut self, kind: DivertKind) {
        let DivertKind::Call(kind) = kind else { return };
        let call = Call {
            kind,
            return_to: self.flow.pc,
            was_in_expression: std::mem::take(&mut self.flow.in_expression),
            first_temporary: self.flow.thread.temporaries.len(),
            silent_since: (kind == CallKind::Function).then_some(self.output.len()),
        };
        self.thread_mut().calls.push(call);
    }

    fn innermost_call(&self) -> Option<CallKind> {
        self.flow.thread.calls.last().map(|call| call.kind)
    }

    pub(super) fn return_from(&mut self, kind: CallKind) -> Result<Next> {
        let thread = self.thread_mut();
        let Some(call) = thread.calls.pop_if(|call| call.kind == kind) else {
            return Fault::WrongReturn { returns: kind }.raise();
        };
        thread.temporaries.truncate(call.first_temporary);
        (self.flow.pc, self.flow.in_expression) = (call.return_to, call.was_in_expression);
        if kind == CallKind::Tunnel {
            return Ok(Next::Step);
        }
        self.output.end_function(call.silent_since.unwrap_or(0));
        Ok(self.after_trim())
    }

    /// `->->`, perhaps with a place to go instead of back.
    pub(super) fn leave_tunnel(&mut self) -> Result<Next> {
        let onward = self.pop()?;
        self.return_from(CallKind::Tunnel)?;
        if onward != Val::Void {
            self.divert_to_value(self.flow.pc.previous(), &onward, DivertKind::Jump)?;
        }
        Ok(Next::Step)
    }

    /// The new thread takes the divert that follows, and this one later goes on after it.
    pub(super) fn fork(&mut self) {
        self.flow.waiting.push((self.flow.thread.clone(), self.flow.pc.next()));
    }

    /// The end of a container with nothing after it.
    pub(super) fn run_out(&mut self, pc: Pc) -> Result<Next> {
        let inside = self.innermost_call();
        if inside == Some(CallKind::Function) {
            let next = self.return_from(CallKind::Function)?;
            self.flow.operands.extend(self.flow.in_expression.then_some(Val::Void));
            return Ok(next);
        }
        match self.done(pc) {
            Next::End => Fault::RunsOut { inside }.raise(),
            next => Ok(next),
        }
    }

    /// The end of a thread. After the last, the player picks, or a fallback is taken.
    pub(super) fn done(&mut self, pc: Pc) -> Next {
        if let Some((thread, after)) = self.flow.waiting.pop() {
            (self.flow.thread, self.flow.pc, self.flow.in_expression) = (thread, after, false);
            return Next::Step;
        }
        if self.flow.offers.is_empty() {
            return self.halt(pc, Next::End);
        }
        if self.flow.visible_offers(self.program).next().is_some() {
            return self.halt(pc, Next::Choice);
        }
        self.pick(0);
        Next::Step
    }

    /// Stops at `pc`. Text that is still to be shown comes first, and the stop is made again later.
    pub(super) fn halt(&mut self, pc: Pc, stop: Next) -> Next {
        if self.trial.is_some() || self.output.has_words() {
            self.flow.pc = pc;
            return Next::Line;
        }
        stop
    }

    pub(super) fn offer(&mut self, source: Pc, body: ContainerId, flags: OfferFlags) -> Result {
        let is_allowed = !flags.has_condition() || self.pop()?.is_true()?;
        let is_shown = is_allowed && !(flags.is_once_only() && self.visits(body) > 0);
        let (mut text, mut tags) = (None::<Rc<str>>, Vec::new());
        // The later string is on top, and under each are its tags.
        for _ in 0..flags.strings() {
            match self.pop()? {
                Val::String(part) if is_shown => {
                    text = Some(match text.filter(|rest| !rest.is_empty()) {
                        Some(rest) => [part, rest].concat().into(),
                        None => part,
                    });
                }
                Val::String(_) => {}
                other => return other.is_not("an option's text"),
            }
            while let Some(Val::Tag(tag)) =
                self.flow.operands.pop_if(|it| matches!(it, Val::Tag(_)))
            {
                tags.push(tag.to_string());
            }
        }
        if is_shown {
            let text = text.unwrap_or_default();
            self.work_on(text.len());
            tags.reverse();
            let trimmed = text.trim_matches(BLANKS);
            let text = if trimmed.len() < text.len() { trimmed.into() } else { text };
            self.flow.offers.push(Offer { source, text, tags, thread: self.flow.thread.clone() });
        }
        Ok(())
    }

    pub(super) fn thread_mut(&mut self) -> &mut Thread {
        if Rc::strong_count(&self.flow.thread) > 1 {
            self.work_on(self.flow.thread.entries() * ENTRY);
        }
        Rc::make_mut(&mut self.flow.thread)
    }
}
