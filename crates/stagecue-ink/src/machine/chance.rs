//! `RANDOM`, `LIST_RANDOM` and shuffles.
//!
//! They draw from the host, where the explorer can try each outcome, until the story picks a seed.

use super::Machine;
use super::fault::{Fault, Result};
use super::flow::Draw;
use super::limits::{ITEM, LONGEST_SHUFFLE};
use super::memory::{Generator, Undo};
use super::value::Val;
use crate::export::{List, Pc};

impl Machine<'_> {
    pub(super) fn random(&mut self) -> Result<Val> {
        let (high, low) = (self.pop()?.to_int()?, self.pop()?.to_int()?);
        if low > high {
            return Fault::EmptyRange(low, high).raise();
        }
        Ok(Val::Int(low.wrapping_add_unsigned(self.draw(high.abs_diff(low)))))
    }

    pub(super) fn random_item(&mut self) -> Result<Val> {
        let list = match self.pop()? {
            Val::List(list) => list,
            other => return other.is_not("a list"),
        };
        let last = list.items().len().checked_sub(1);
        let item = last.map(|last| list.items()[self.draw(last as u32) as usize]);
        Ok(Val::List(List::of_ordered(Vec::from_iter(item))))
    }

    /// Deals the next part of the shuffle at `pc`. Each comes once before any comes again.
    pub(super) fn shuffle(&mut self, pc: Pc) -> Result<Val> {
        let (length, _visits) = (self.pop()?.to_int()?, self.pop()?);
        let shuffle = self.program.owner(pc);
        let (1..=LONGEST_SHUFFLE, Some(counter)) =
            (length, self.program.containers[shuffle].counter)
        else {
            return Fault::ShuffleLength(length).raise();
        };
        let before = self.memory.dealt.remove(&counter).unwrap_or_default();
        // An edit may have shortened it.
        let mut dealt = Vec::from_iter(before.iter().copied().filter(|it| i32::from(*it) < length));
        if dealt.len() == length as usize {
            dealt.clear();
        }
        self.work_on(before.len() * ITEM);
        self.note(Undo::Dealt(counter, before));

        let last = length as u32 - 1 - dealt.len() as u32;
        let mut part = match self.memory.generator {
            // As in ink, a shuffle leaves the numbers that `RANDOM` gives as they are.
            Some(generator @ Generator { seed, deals, .. }) => {
                self.set_generator(Generator { deals: deals.wrapping_add(1), ..generator });
                up_to(last, joined(seed, !deals))
            }
            None => self.draw(last),
        } as u16;
        let mut at = 0;
        while dealt.get(at).is_some_and(|taken| *taken <= part) {
            (part, at) = (part + 1, at + 1);
        }
        if last > 0 {
            dealt.insert(at, part);
            self.memory.dealt.insert(counter, dealt);
        }
        Ok(Val::Int(part.into()))
    }

    pub(super) fn seed(&mut self) -> Result<Val> {
        let seed = self.pop()?.to_int()?;
        self.set_generator(Generator { seed, draws: 0, deals: 0 });
        Ok(Val::Void)
    }

    fn set_generator(&mut self, generator: Generator) {
        let old = self.memory.generator.replace(generator);
        self.note(Undo::Generator(old));
    }

    /// From 0 to `last`.
    fn draw(&mut self, last: u32) -> u32 {
        if let Some(generator @ Generator { seed, draws, .. }) = self.memory.generator {
            self.set_generator(Generator { draws: draws.wrapping_add(1), ..generator });
            return up_to(last, joined(seed, draws));
        }
        if let Some(draw) = self.flow.drawn.pop_front().filter(|draw| draw.last == last) {
            return draw.outcome;
        }
        let outcome = self.host.draw(last);
        if let Some(trial) = &mut self.trial {
            trial.flow.drawn.push_back(Draw { outcome, last });
        }
        outcome
    }
}

fn joined(seed: i32, count: i32) -> u64 {
    u64::from(seed.cast_unsigned()) << 32 | u64::from(count.cast_unsigned())
}

/// Scatters `state` with SplitMix64's finaliser, so that neighbouring seeds have nothing in common.
/// What a seed gives must stay the same from release to release.
fn up_to(last: u32, state: u64) -> u32 {
    let mut bits = state.wrapping_add(1).wrapping_mul(0x9E37_79B9_7F4A_7C15);
    bits = (bits ^ bits >> 30).wrapping_mul(0xBF58_476D_1CE4_E5B9);
    bits = (bits ^ bits >> 27).wrapping_mul(0x94D0_49BB_1331_11EB);
    ((u128::from(bits ^ bits >> 31) * (u128::from(last) + 1)) >> 64) as u32
}
