//! What each node does.

use stagecue_story::Value;
use stagecue_story::model::{BlockId as Label, Branch, Effect, Exit, Nature, TermId, VarId};
use stagecue_story::wording::quoted;

use super::{At, Beyond, MOST_PENDING, Memory, Spot, Writer, Written};
use crate::document::BlockId;
use crate::program::{Action, Choice, ChoiceOption, Invocation, Say, Task};

impl Writer<'_> {
    pub(super) fn node(&mut self, at: &At) -> Written {
        let (within, call) = (&at.within, at.within.call);
        let (task, next) = self.program(call).node(at.node);
        let beyond = |construct: &str| Err(Beyond(construct.to_owned()));
        if within.pending.len() > MOST_PENDING {
            return beyond("links that pile up, waiting their turn");
        }
        self.visit(at);
        match task {
            Task::Nothing => {}
            Task::Say(say) => self.say(at, say, next)?,
            Task::Choice(choice) => return self.choice(at, choice, next),
            Task::If(branches) => {
                for (test, exit) in branches {
                    let (holds, to) = (self.holds(call, Some(test))?, self.follow(within, exit));
                    self.draft.leave_if(holds, to);
                }
            }
            Task::Match(subject, cases) => {
                let subject = self.value(call, subject)?.term;
                self.draft.check(subject);
                self.draft.effect(Effect::Spend(cases.len() as u64));
                for (case, exit) in cases {
                    let (is_it, to) =
                        (self.equals(subject, case.clone()), self.follow(within, exit));
                    self.draft.leave_if(is_it, to);
                }
            }
            Task::Random(order, draws) => return self.random(at, *order, draws, next),
            Task::Set(address, value) => {
                let value = self.value(call, value)?;
                self.set(call, *address, value)?;
            }
            Task::Action(action) => return self.action(at, action, next),
            Task::Wait(seconds) => {
                self.check_duration(call, seconds)?;
                self.draft.effect(Effect::Wait(self.place(at)));
            }
            Task::Call(what, result) => match &**what {
                Invocation::Graph { graph, entry, args } => {
                    let values =
                        args.iter().map(|(address, it)| Ok((*address, self.value(call, it)?)));
                    let values = values.collect::<Written<_>>()?;
                    return self.call(at, (*graph, *entry), values, result);
                }
                Invocation::Scene { name: _, args: _ } => return beyond("a call of a Rust scene"),
            },
            Task::Repeat => {
                let back = self.draft.label(Spot::Repeat(within.clone()));
                self.draft.exit(Exit::Go(back));
                return Ok(());
            }
            Task::End { value, whole_run } => {
                let value = value.as_ref().map(|it| self.value(call, it)).transpose()?;
                value.iter().for_each(|value| self.draft.check(value.term));
                let outermost = self.stack(call).last().filter(|_| *whole_run);
                return self.leave(outermost.unwrap_or(call), value);
            }
            Task::Parallel(_, branches) if branches.is_empty() => {}
            Task::Parallel(_, _) => return beyond("branches that run side by side"),
            Task::Schedule(_) => return beyond("a scheduled run"),
            Task::WaitUntil(_) => return beyond("a wait for the calendar"),
            Task::Custom(_) => return beyond("a block of the game's"),
        }
        self.go(within, next);
        Ok(())
    }

    fn visit(&mut self, at: &At) {
        let may_be_left_out = self.program(at.within.call).may_be_left_out(at.node);
        self.draft
            .effect(if may_be_left_out { Effect::ComeBy } else { Effect::Touch }(self.place(at)));
        self.draft.effect(Effect::Spend(1));
        if self.program(at.within.call).graph.script[at.node].name.is_some() {
            let visits = self.visits(at.within.call, at.node);
            let terms = &mut self.draft.terms;
            let add = |it: &[Value]| Some(it[0].get::<i64>()?.saturating_add(it[1].get()?).into());
            let add = terms.function("count", Nature::Sum, add);
            let arguments = [terms.variable(visits), terms.constant(1)];
            let more = terms.apply(add, &arguments);
            self.draft.effect(Effect::Set(visits, more));
        }
    }

    fn say(&mut self, at: &At, say: &Say, next: &[BlockId]) -> Written {
        let Say { speaker, text, variant, condition, own_names: _, tags: _, text_bytes: _ } = say;
        let holds = self.holds(at.within.call, condition.as_ref())?;
        self.draft.check(holds);
        self.leave_unless_any(at, &[holds], next);
        let always = self.draft.terms.constant(true);
        for text in speaker.iter().chain(variant).chain([text]) {
            self.check_text(at.within.call, text, always)?;
        }
        self.draft.touch(condition.as_ref().map(|_| self.place(at)));
        self.draft.effect(Effect::Wait(self.place(at)));
        Ok(())
    }

    fn spent(&mut self, at: &At, option: usize) -> VarId {
        let memory = Memory::Spent(self.calls[at.within.call.0].graph.0, at.node, option);
        self.draft.variable(memory, || ("a `once` option".to_owned(), false.into()))
    }

    fn choice(&mut self, at: &At, choice: &Choice, next: &[BlockId]) -> Written {
        let Choice { prompt, timeout, default, options, text_bytes: _ } = choice;
        let (call, always) = (at.within.call, self.draft.terms.constant(true));
        let (mut offered, mut shown) = (Vec::new(), Vec::new());
        self.draft.effect(Effect::Spend(options.len() as u64));
        for (index, option) in options.iter().enumerate() {
            let ChoiceOption { key: _, text, condition, once, show, tags: _, next: _ } = option;
            let holds = self.holds(call, condition.as_ref())?;
            let spent = once.then(|| self.spent(at, index));
            let terms = &mut self.draft.terms;
            let spent = spent.map(|spent| terms.variable(spent));
            let is_left = spent.map_or(always, |spent| terms.not(spent));
            let is_offered = terms.and(is_left, holds);
            offered.push(is_offered);
            shown.push((text, if *show { is_left } else { is_offered }));
        }
        offered.iter().for_each(|it| self.draft.check(*it));
        let onward = self.leave_unless_any(at, &offered, next);
        for (text, is_shown) in shown.into_iter().chain(prompt.iter().map(|it| (it, always))) {
            self.check_text(call, text, is_shown)?;
        }
        timeout.iter().try_for_each(|seconds| self.check_duration(call, seconds))?;

        let branches = self.branches(&offered);
        let lapse = timeout.as_ref().map(|_| self.draft.block());
        let (place, timeout) = (self.place(at), lapse);
        self.draft.exit(Exit::Ask { place, branches: branches.clone(), timeout });
        for (index, (option, branch)) in options.iter().zip(&branches).enumerate() {
            self.draft.begin(branch.to);
            self.note_choice(call, Some(at.node));
            if option.once {
                let spent = self.spent(at, index);
                self.draft.put(spent, true);
            }
            self.go(&at.within, &option.next);
        }
        if let Some(lapse) = lapse {
            self.draft.begin(lapse);
            self.note_choice(call, Some(at.node));
            let taken = default.map(|index| branches[index]);
            self.draft.exit(taken.map_or(Exit::Go(onward), |it| Exit::If(it.when, it.to, onward)));
        }
        Ok(())
    }

    /// Gives where `next` leads.
    pub(super) fn leave_unless_any(
        &mut self,
        at: &At,
        conditions: &[TermId],
        next: &[BlockId],
    ) -> Label {
        let (any, onward) = (self.draft.terms.any(conditions), self.follow(&at.within, next));
        if self.draft.terms.truth(any) != Some(true) {
            self.draft.leave_unless(any, onward);
        }
        onward
    }

    pub(super) fn branches(&mut self, conditions: &[TermId]) -> Vec<Branch> {
        conditions.iter().map(|&when| Branch { when, to: self.draft.block() }).collect()
    }

    fn action(&mut self, at: &At, action: &Action, next: &[BlockId]) -> Written {
        let Action { name, args, all: _, result } = action;
        let (call, place) = (at.within.call, self.place(at));
        if self.premises.open_ended.contains(&**name) {
            return Err(Beyond(format!("a result of {} that is computed with", quoted(name))));
        }
        for argument in args {
            let argument = self.value(call, argument)?.term;
            self.draft.check(argument);
        }
        let replies = self.premises.replies.get(&**name).map_or(&[None][..], Vec::as_slice);
        let always = self.draft.terms.constant(true);
        let branches = self.branches(&vec![always; replies.len()]);
        if let [only] = branches[..] {
            self.draft.effect(Effect::Wait(place));
            self.draft.exit(Exit::Go(only.to));
        } else {
            self.draft.exit(Exit::Ask { place, branches: branches.clone(), timeout: None });
        }
        for (reply, branch) in replies.iter().zip(branches) {
            self.draft.begin(branch.to);
            let value = reply.as_ref().map(|value| self.literal(value));
            let stored = self.store(call, result, value).map(|()| self.go(&at.within, next));
            self.give_up_unless(stored, at);
        }
        Ok(())
    }
}
