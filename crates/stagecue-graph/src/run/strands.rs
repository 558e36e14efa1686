//! Where a run stands: a tree of strands, each with its own stack of calls.

use std::collections::BTreeSet;
use std::rc::Rc;

use stagecue::RunId;
use stagecue_story::Value;

use super::variables::Copies;
use super::waiting::Waiting;
use crate::document::identity::Fingerprint;
use crate::document::problem::{Cause, Problem};
use crate::document::{BlockId, limits};
use crate::program::{Address, GraphId, Home};

/// One call.
pub(super) struct Frame {
    pub graph: GraphId,
    pub at: BlockId,
    /// The nodes still to run, the next one last.
    pub pending: Vec<BlockId>,
    pub latest_choice: Option<BlockId>,
    pub temporaries: Vec<Option<Value>>,
    /// Its own if it `has_own_copies`, and otherwise those of the calls around it.
    pub copies: Option<Rc<Copies>>,
    pub has_own_copies: bool,
    /// The name under which a save has the step at `at`, if a patch has changed that since.
    pub saved_step: Option<Fingerprint>,
    /// About how much that step holds.
    pub sent_bytes: usize,
}

/// The run's own line of control, or a branch of a `parallel` node.
pub(super) struct Strand {
    pub parent: Option<StrandId>,
    /// How many calls and branches its first frame is inside.
    pub depth: usize,
    pub callers: Vec<Frame>,
    pub frame: Frame,
    pub waiting: Waiting,
}

/// A strand's slot. Saves keep it, since it orders the strands and names their steps.
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, serde::Serialize, serde::Deserialize,
)]
pub(super) struct StrandId(pub usize);

impl StrandId {
    pub(super) const ROOT: Self = Self(0);
}

#[derive(Default)]
pub(super) struct Strands {
    slots: Vec<Option<Strand>>,
    free: BTreeSet<usize>,
}

impl Frame {
    /// A call that is about to enter `entry`, inside a call that has `copies`.
    pub(super) fn new(
        graph: GraphId,
        entry: BlockId,
        temporaries: usize,
        copies: Option<Rc<Copies>>,
    ) -> Self {
        let (latest_choice, has_own_copies, saved_step, sent_bytes) = Default::default();
        let (pending, temporaries) = (vec![entry], vec![None; temporaries]);
        Self {
            graph,
            at: entry,
            pending,
            latest_choice,
            temporaries,
            copies,
            has_own_copies,
            saved_step,
            sent_bytes,
        }
    }

    pub(super) fn keep_copies(
        &mut self,
        run: RunId,
        copies: Vec<(Home, Address, Value)>,
    ) -> &Rc<Copies> {
        let outer = self.copies.take();
        self.has_own_copies = true;
        self.copies.insert(Rc::new(Copies::new(run, outer, copies)))
    }

    pub(super) fn own_copies(&self) -> Vec<(Address, Value)> {
        self.copies.as_ref().filter(|_| self.has_own_copies).map(|it| it.own()).unwrap_or_default()
    }

    /// Makes these nodes the next to run, in order.
    fn push(&mut self, nodes: &[BlockId]) -> Result<(), Problem> {
        if self.pending.len() + nodes.len() > limits::NODES {
            return Err(Cause::TooMany("links waiting their turn", limits::NODES).into());
        }
        self.pending.extend(nodes.iter().rev());
        Ok(())
    }

    /// The node to enter after leaving by `exit`, or `None` if the call has run out.
    #[inline]
    pub(super) fn follow(&mut self, exit: &[BlockId]) -> Result<Option<BlockId>, Problem> {
        match exit {
            [] => Ok(self.pending.pop()),
            [only] => Ok(Some(*only)),
            [first, rest @ ..] => self.push(rest).map(|()| Some(*first)),
        }
    }

    /// The first frame of a branch. It starts with the outputs that this call has so far.
    pub(super) fn branch(&self, start: &[BlockId]) -> Result<Self, Problem> {
        let temporaries = self.temporaries.clone();
        let mut frame = Self {
            pending: Vec::new(),
            temporaries,
            ..Self::new(self.graph, self.at, 0, self.copies.clone())
        };
        frame.push(start).map(|()| frame)
    }
}

impl Strand {
    pub(super) fn new(parent: Option<StrandId>, depth: usize, frame: Frame) -> Self {
        Self { parent, depth, callers: Vec::new(), frame, waiting: Waiting::Nothing }
    }

    /// The depth of a call or a branch that it makes now.
    pub(super) fn deeper(&self) -> Result<usize, Problem> {
        let depth = self.depth + self.callers.len() + 1;
        if depth > limits::CALL_DEPTH {
            return Err(Cause::TooDeep.into());
        }
        Ok(depth)
    }
}

impl Strands {
    /// Takes the lowest free slot, so that equal states get equal ids whatever came before.
    pub(super) fn add(&mut self, strand: Strand) -> Result<StrandId, Problem> {
        let id = StrandId(self.free.first().copied().unwrap_or(self.slots.len()));
        self.insert(id, strand).map(|()| id)
    }

    pub(super) fn insert(
        &mut self,
        StrandId(slot): StrandId,
        strand: Strand,
    ) -> Result<(), Problem> {
        if slot > limits::BRANCHES {
            return Err(Cause::TooMany("branches at once", limits::BRANCHES).into());
        }
        if slot >= self.slots.len() {
            self.free.extend(self.slots.len()..slot);
            self.slots.resize_with(slot + 1, || None);
        }
        self.free.remove(&slot);
        self.slots[slot] = Some(strand);
        Ok(())
    }

    pub(super) fn get(&self, id: StrandId) -> Option<&Strand> {
        self.slots.get(id.0)?.as_ref()
    }

    #[inline]
    pub(super) fn get_mut(&mut self, id: StrandId) -> Option<&mut Strand> {
        self.slots.get_mut(id.0)?.as_mut()
    }

    /// Every id that may be in use, in order.
    pub(super) fn ids(&self) -> impl Iterator<Item = StrandId> + use<> {
        (0..self.slots.len()).map(StrandId)
    }

    /// Removes strands with all their branches. Dropping their steps withdraws them.
    pub(super) fn remove(&mut self, mut doomed: Vec<StrandId>) {
        while let Some(StrandId(slot)) = doomed.pop() {
            self.free.insert(slot);
            if let Some(Strand { waiting: Waiting::Branches(branches), .. }) =
                self.slots[slot].take()
            {
                doomed.extend(branches);
            }
        }
    }
}

impl std::ops::Index<StrandId> for Strands {
    type Output = Strand;

    fn index(&self, id: StrandId) -> &Strand {
        self.get(id).expect("only a live strand is moved")
    }
}

impl std::ops::IndexMut<StrandId> for Strands {
    #[inline]
    fn index_mut(&mut self, id: StrandId) -> &mut Strand {
        self.get_mut(id).expect("only a live strand is moved")
    }
}
