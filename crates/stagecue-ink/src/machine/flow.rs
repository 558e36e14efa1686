//! Where one run stands in its story.

use std::collections::{BTreeSet, VecDeque};
use std::rc::Rc;

use super::limits::{ENTRY, ITEM, LARGEST_STATE};
use super::value::Val;
use crate::export::{CallKind, ContainerId, NameId, OfferFlags, Op, Pc, Program};

/// A clone is cheap, as threads are shared until one is changed.
#[derive(Clone, Debug, Default)]
pub(crate) struct Flow {
    /// The next instruction.
    pub pc: Pc,
    /// If so, text is an operand and not a part of the line.
    pub in_expression: bool,
    pub thread: Rc<Thread>,
    /// The threads that wait for it to be done, each with where it goes on.
    pub waiting: Vec<(Rc<Thread>, Pc)>,
    /// The options gathered so far, fallbacks included.
    pub offers: Vec<Offer>,
    pub operands: Vec<Val>,
    /// What was drawn in looking past the last line for glue. The story must get the same again.
    pub drawn: VecDeque<Draw>,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Thread {
    /// Each begins a frame. The first frame has none.
    pub calls: Vec<Call>,
    /// Those of each frame in turn, and within it by name.
    pub temporaries: Vec<(NameId, Val)>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Call {
    pub kind: CallKind,
    pub return_to: Pc,
    pub was_in_expression: bool,
    pub first_temporary: usize,
    /// For a function that has shown nothing yet: how many pieces the output had when it began.
    pub silent_since: Option<usize>,
}

#[derive(Clone, Debug)]
pub(crate) struct Offer {
    /// Its [`Op::Offer`].
    pub source: Pc,
    pub text: Rc<str>,
    pub tags: Vec<String>,
    /// The thread as it was then, which a pick takes up.
    pub thread: Rc<Thread>,
}

/// An outcome from 0 to `last`.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Draw {
    pub outcome: u32,
    pub last: u32,
}

impl Flow {
    /// Becomes what it was, and keeps the room that its lists have gained.
    pub(super) fn go_back_to(&mut self, mut earlier: Self) {
        self.offers.clear();
        self.offers.append(&mut earlier.offers);
        self.operands.clear();
        self.operands.append(&mut earlier.operands);
        (self.pc, self.in_expression) = (earlier.pc, earlier.in_expression);
        (self.thread, self.waiting, self.drawn) = (earlier.thread, earlier.waiting, earlier.drawn);
    }

    pub(crate) fn visible_offers(
        &self,
        program: &Program,
    ) -> impl Iterator<Item = (usize, &Offer)> + Clone {
        self.offers.iter().enumerate().filter(|(_, offer)| !offer.is_fallback(program))
    }

    /// The options that stand beside those on offer, and are not.
    pub(crate) fn withheld(&self, program: &Program) -> impl Iterator<Item = Pc> {
        let weave = |offer: &Offer| program.containers[offer.parts(program).0].parent;
        let weaves = BTreeSet::from_iter(self.offers.iter().filter_map(weave));
        let offered = BTreeSet::from_iter(self.offers.iter().map(|offer| offer.source));
        weaves
            .into_iter()
            .flat_map(|it| program.options_of(it))
            .filter(move |pc| !offered.contains(pc))
    }

    /// About what a save would take for it. The count ends soon after the limit.
    pub(super) fn size(&self) -> usize {
        let waiting = self.waiting.iter().map(|(thread, _)| thread.size());
        let offers = self.offers.iter().map(|offer| offer.size() + offer.thread.size());
        let operands = self.operands.iter().map(|value| ENTRY + value.weight());
        let mut size = self.thread.size() + self.drawn.len() * ITEM;
        for part in waiting.chain(offers).chain(operands) {
            size += part;
            if size > LARGEST_STATE {
                break;
            }
        }
        size
    }

    /// What a clone has to copy.
    pub(super) fn unshared_size(&self) -> usize {
        let entries = self.waiting.len() + self.operands.len() + self.drawn.len();
        entries * ENTRY + self.offers.iter().map(Offer::size).sum::<usize>()
    }
}

impl Offer {
    pub(crate) fn parts(&self, program: &Program) -> (ContainerId, OfferFlags) {
        match program.ops[self.source] {
            Op::Offer { body, flags } => (body, flags),
            _ => unreachable!("an offer is made and loaded only at an option"),
        }
    }

    pub(crate) fn is_fallback(&self, program: &Program) -> bool {
        self.parts(program).1.is_fallback()
    }

    fn size(&self) -> usize {
        ENTRY + self.text.len() + self.tags.iter().map(|tag| ENTRY + tag.len()).sum::<usize>()
    }
}

impl Thread {
    /// The number of the innermost frame, counted from 1.
    pub(crate) fn depth(&self) -> usize {
        self.calls.len() + 1
    }

    /// Where the temporaries of a frame lie.
    pub(crate) fn frame(&self, frame: usize) -> std::ops::Range<usize> {
        let start_of = |frame: usize| match frame.checked_sub(2) {
            Some(call) => {
                self.calls.get(call).map_or(self.temporaries.len(), |it| it.first_temporary)
            }
            None => 0,
        };
        start_of(frame)..start_of(frame.saturating_add(1))
    }

    /// The position of a temporary, or else where it would go.
    #[inline]
    pub(crate) fn find(&self, frame: usize, name: NameId) -> Result<usize, usize> {
        let frame = self.frame(frame);
        let found = self.temporaries[frame.clone()].binary_search_by_key(&name, |(name, _)| *name);
        found.map(|at| frame.start + at).map_err(|at| frame.start + at)
    }

    pub(super) fn entries(&self) -> usize {
        self.depth() + self.temporaries.len()
    }

    fn size(&self) -> usize {
        self.entries() * ENTRY + self.temporaries.iter().map(|(_, it)| it.weight()).sum::<usize>()
    }
}
