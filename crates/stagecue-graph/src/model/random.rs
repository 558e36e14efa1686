//! What a `random` draws, in each of its orders.

use stagecue_story::Value;
use stagecue_story::model::{Effect, Exit, Nature, TermId, VarId};

use super::{At, Memory, Writer, Written};
use crate::document::BlockId;
use crate::program::{Draw, Order};

/// What a `random` with an `order` remembers.
#[derive(Debug, PartialEq, Eq, Hash)]
pub(super) enum Round {
    Latest,
    IsDrawn(usize),
    /// It is held only within the node.
    IsOver,
}

impl Writer<'_> {
    pub(super) fn random(
        &mut self,
        at: &At,
        order: Order,
        draws: &[Draw],
        next: &[BlockId],
    ) -> Written {
        let (call, mut eligible) = (at.within.call, Vec::new());
        for Draw { weight, condition, next: _ } in draws {
            let (holds, weight) =
                (self.holds(call, condition.as_ref())?, self.value(call, weight)?);
            let counts =
                |it: &Value| it.get::<f64>().filter(|it| *it >= 0.0).map(|it| (it > 0.0).into());
            let counts = self.unary("weight", Nature::MayFail, weight.term, counts);
            eligible.push(self.draft.terms.and(holds, counts));
        }
        eligible.iter().for_each(|it| self.draft.check(*it));
        self.leave_unless_any(at, &eligible, next);
        let drawable = match order {
            Order::Independent => eligible,
            Order::Shuffle => self.shuffle(at, &eligible),
            Order::Cycle => self.cycle(at, &eligible),
        };
        let branches = self.branches(&drawable);
        self.draft.exit(Exit::Draw(branches.clone()));
        for (index, (draw, branch)) in draws.iter().zip(branches).enumerate() {
            self.draft.begin(branch.to);
            if order != Order::Independent {
                let (latest, is_drawn) =
                    (self.round(at, Round::Latest).0, self.round(at, Round::IsDrawn(index)).0);
                self.draft.put(latest, index as i64);
                self.draft.put(is_drawn, true);
            }
            self.go(&at.within, &draw.next);
        }
        Ok(())
    }

    fn round(&mut self, at: &At, part: Round) -> (VarId, TermId) {
        let first = if part == Round::Latest { (-1).into() } else { false.into() };
        let memory = Memory::Round(self.calls[at.within.call.0].graph.0, at.node, part);
        let variable = self.draft.variable(memory, || ("a round of draws".to_owned(), first));
        (variable, self.draft.terms.variable(variable))
    }

    /// Begins a new round if this one is over, and gives what may be drawn.
    fn shuffle(&mut self, at: &At, eligible: &[TermId]) -> Vec<TermId> {
        let drawn =
            Vec::from_iter((0..eligible.len()).map(|it| self.round(at, Round::IsDrawn(it))));
        let ((over, is_over), (_, latest)) =
            (self.round(at, Round::IsOver), self.round(at, Round::Latest));
        let is_latest =
            Vec::from_iter((0..eligible.len()).map(|it| self.equals(latest, (it as i64).into())));
        let mut unless = |kept, dropped| {
            let is_not_dropped = self.draft.terms.not(dropped);
            self.draft.terms.and(kept, is_not_dropped)
        };
        let left =
            Vec::from_iter(eligible.iter().zip(&drawn).map(|(it, drawn)| unless(*it, drawn.1)));
        let others = Vec::from_iter(
            left.iter().zip(is_latest).map(|(it, is_latest)| unless(*it, is_latest)),
        );

        let any_left = self.draft.terms.any(&left);
        let none_left = self.draft.terms.not(any_left);
        self.draft.effect(Effect::Set(over, none_left));
        for (&is_eligible, &(variable, is_drawn)) in eligible.iter().zip(&drawn) {
            let terms = &mut self.draft.terms;
            let (returns, no) = (terms.and(is_over, is_eligible), terms.constant(false));
            let is_still_drawn = terms.select(returns, no, is_drawn);
            self.draft.effect(Effect::Set(variable, is_still_drawn));
        }
        let terms = &mut self.draft.terms;
        let has_other = terms.any(&others);
        others
            .into_iter()
            .zip(left)
            .map(|(other, left)| terms.select(has_other, other, left))
            .collect()
    }

    /// Just one holds: the first after the latest, or else the first of all.
    fn cycle(&mut self, at: &At, eligible: &[TermId]) -> Vec<TermId> {
        let latest = self.round(at, Round::Latest).1;
        let later = eligible.iter().zip(0_i64..).map(|(&is_eligible, index)| {
            let is_before = move |it: &Value| Some((it.get::<i64>()? < index).into());
            let is_later = self.unary(format!("before {index}"), Nature::Total, latest, is_before);
            self.draft.terms.and(is_later, is_eligible)
        });
        let (later, terms) = (Vec::from_iter(later), &mut self.draft.terms);
        let (has_later, no) = (terms.any(&later), terms.constant(false));
        let mut has_earlier = no;
        let is_first = |(later, eligible): (TermId, &TermId)| {
            let is_candidate = terms.select(has_later, later, *eligible);
            let is_first = terms.select(has_earlier, no, is_candidate);
            has_earlier = terms.or(has_earlier, is_candidate);
            is_first
        };
        later.into_iter().zip(eligible).map(is_first).collect()
    }
}
