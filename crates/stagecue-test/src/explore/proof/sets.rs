//! Sets of states as decision diagrams, within bounds on memory and work.

use std::cell::{Cell, RefCell};
use std::ops::ControlFlow;
use std::rc::Rc;

use biodivine_lib_bdd::{Bdd, BddNode, BddPointer, BddValuation, BddVariable, op_function};
use stagecue_story::model::Obstacle;

use crate::explore::progress::Progress;

/// An operation asks for the value of a pair of nodes about this many times.
const LOOKS_PER_PAIR: u64 = 3;
/// What it holds for each pair while it runs, with its tables about to double.
const BYTES_PER_PAIR: usize = 128;
const BYTES_PER_SET: usize = 96;
/// What an operation costs before it looks at a node.
const LEAST_WORK: u64 = 40;
const WORK_BETWEEN_NEWS: u64 = 200_000;

/// Why a proof cannot go on.
#[derive(Debug)]
pub(super) enum Halt {
    Obstacle(Obstacle),
    OutOfMemory,
    OutOfWork,
    Stopped,
}

pub(super) type Step<T = ()> = Result<T, Halt>;

/// A variable of the diagrams. Each even one is a bit of a state, and the next is that bit after a move.
pub(super) type Bit = usize;

/// The most that the library allows.
pub(super) const MOST_BITS: usize = u16::MAX as usize - 2;

#[derive(Clone)]
pub(super) struct Set(Rc<Held>);

struct Held {
    diagram: Bdd,
    all_bytes: Rc<Cell<usize>>,
}

fn bytes_of(diagram: &Bdd) -> usize {
    BYTES_PER_SET + diagram.size() * size_of::<BddNode>()
}

impl Drop for Held {
    fn drop(&mut self) {
        self.all_bytes.set(self.all_bytes.get() - bytes_of(&self.diagram));
    }
}

/// The value of each bit in one state.
pub(super) struct Point(BddValuation);

impl Point {
    pub(super) fn bit(&self, bit: Bit) -> bool {
        self.0.value(BddVariable::from_index(bit))
    }
}

impl Set {
    pub(super) fn is_empty(&self) -> bool {
        self.0.diagram.is_false()
    }

    fn is_everything(&self) -> bool {
        self.0.diagram.is_true()
    }

    /// Its number of nodes.
    pub(super) fn size(&self) -> usize {
        self.0.diagram.size()
    }

    /// Equal sets that come from the same kind of operation are laid out alike.
    pub(super) fn is_laid_out_like(&self, other: &Self) -> bool {
        Rc::ptr_eq(&self.0, &other.0) || self.0.diagram == other.0.diagram
    }

    pub(super) fn point(&self) -> Option<Point> {
        self.0.diagram.last_valuation().map(Point)
    }

    pub(super) fn has(&self, point: &Point) -> bool {
        self.0.diagram.eval_in(&point.0)
    }

    /// How many states it has, if a state has this many bits and it mentions no others.
    pub(super) fn count(&self, bits: usize) -> f64 {
        let unused = usize::from(self.0.diagram.num_vars()) - bits;
        (self.0.diagram.exact_cardinality() >> unused).to_string().parse().unwrap_or(f64::MAX)
    }
}

type Listener<'a> = &'a mut dyn FnMut(Progress) -> ControlFlow<()>;

/// Makes sets, and keeps the account of what they cost.
pub(super) struct Sets<'a> {
    bits: u16,
    bytes: Rc<Cell<usize>>,
    most_bytes: usize,
    work: Cell<u64>,
    pub(super) most_work: Cell<u64>,
    next_news: Cell<u64>,
    pub(super) progress: Cell<Progress>,
    listener: RefCell<Listener<'a>>,
}

impl<'a> Sets<'a> {
    pub(super) fn new(
        bits: usize,
        most_bytes: usize,
        most_work: u64,
        listener: Listener<'a>,
    ) -> Self {
        let (bytes, work, next_news, progress) = Default::default();
        let (bits, most_work, listener) = (bits as u16, most_work.into(), listener.into());
        Self { bits, bytes, most_bytes, work, most_work, next_news, progress, listener }
    }

    pub(super) fn work(&self) -> u64 {
        self.work.get()
    }

    pub(super) fn spend(&self, work: u64) -> Step {
        self.work.set(self.work() + work);
        if self.work() >= self.next_news.get() {
            self.tell()?;
        }
        if self.work() > self.most_work.get() { Err(Halt::OutOfWork) } else { Ok(()) }
    }

    /// Tells the listener of the progress.
    pub(super) fn tell(&self) -> Step {
        self.next_news.set(self.work() + WORK_BETWEEN_NEWS);
        match self.listener.borrow_mut()(self.progress.get()) {
            ControlFlow::Continue(()) => Ok(()),
            ControlFlow::Break(()) => Err(Halt::Stopped),
        }
    }

    /// It is copied, as the library leaves room to grow in.
    fn hold(&self, nodes: &[BddNode]) -> Set {
        let diagram = Bdd::from_nodes(nodes).expect("the nodes are in the order of their bits");
        self.bytes.set(self.bytes.get() + bytes_of(&diagram));
        Set(Rc::new(Held { diagram, all_bytes: self.bytes.clone() }))
    }

    pub(super) fn nothing(&self) -> Set {
        self.hold(&[BddNode::mk_zero(self.bits)])
    }

    pub(super) fn everything(&self) -> Set {
        self.cube([])
    }

    /// Builds from the last bit up. `add` gets the node for the later bits, and gives the new top.
    fn stack<T>(
        &self,
        items: impl DoubleEndedIterator<Item = T>,
        add: impl Fn(
            T,
            BddPointer,
            &mut dyn FnMut(Bit, BddPointer, BddPointer) -> BddPointer,
        ) -> BddPointer,
    ) -> Set {
        let mut nodes = vec![BddNode::mk_zero(self.bits), BddNode::mk_one(self.bits)];
        let mut push = |bit, low, high| {
            nodes.push(BddNode::mk_node(BddVariable::from_index(bit), low, high));
            BddPointer::from_index(nodes.len() - 1)
        };
        items.rev().fold(BddPointer::one(), |rest, item| add(item, rest, &mut push));
        self.hold(&nodes)
    }

    /// The states in which these bits have these values.
    pub(super) fn cube(&self, bits: impl IntoIterator<Item = (Bit, bool)>) -> Set {
        let (mut bits, no) = (Vec::from_iter(bits), BddPointer::zero());
        bits.sort_unstable();
        self.stack(bits.into_iter(), |(bit, value), rest, node| match value {
            true => node(bit, no, rest),
            false => node(bit, rest, no),
        })
    }

    /// The moves that leave these bits as they were.
    pub(super) fn unchanged(&self, bits: impl IntoIterator<Item = Bit>) -> Set {
        let (mut bits, no) = (Vec::from_iter(bits), BddPointer::zero());
        bits.sort_unstable();
        self.stack(bits.into_iter(), |bit, rest, node| {
            let (low, high) = (node(bit + 1, rest, no), node(bit + 1, no, rest));
            node(bit, low, high)
        })
    }

    /// The library has no bound of its own. So once `allowed` says no, each pair of nodes is called
    /// empty, which ends the operation at once, and its result is thrown away.
    fn metered(&self, operation: impl FnOnce(&dyn Fn() -> bool) -> Bdd) -> Step<Vec<BddNode>> {
        let room = self.most_bytes.saturating_sub(self.bytes.get()) / BYTES_PER_PAIR;
        let (most, looks) = (room as u64 * LOOKS_PER_PAIR, Cell::new(0));
        let result = operation(&|| looks.replace(looks.get() + 1) < most);
        self.spend(LEAST_WORK + looks.get() / LOOKS_PER_PAIR)?;
        if looks.get() >= most { Err(Halt::OutOfMemory) } else { Ok(result.to_nodes()) }
    }

    fn combine(
        &self,
        a: &Set,
        b: &Set,
        rule: impl Fn(Option<bool>, Option<bool>) -> Option<bool>,
    ) -> Step<Set> {
        // Its tables start as large as the larger set.
        self.spend((a.size().max(b.size()) / 64) as u64)?;
        let nodes = self.metered(|allowed| {
            Bdd::binary_op(&a.0.diagram, &b.0.diagram, |a, b| {
                if allowed() { rule(a, b) } else { Some(false) }
            })
        })?;
        Ok(self.hold(&nodes))
    }

    pub(super) fn and(&self, a: &Set, b: &Set) -> Step<Set> {
        match (a, b) {
            (kept, other) | (other, kept) if kept.is_empty() || other.is_everything() => {
                Ok(kept.clone())
            }
            _ => self.combine(a, b, op_function::and),
        }
    }

    pub(super) fn or(&self, a: &Set, b: &Set) -> Step<Set> {
        match (a, b) {
            (kept, other) | (other, kept) if kept.is_everything() || other.is_empty() => {
                Ok(kept.clone())
            }
            _ => self.combine(a, b, op_function::or),
        }
    }

    pub(super) fn without(&self, a: &Set, b: &Set) -> Step<Set> {
        match () {
            () if a.is_empty() || b.is_empty() => Ok(a.clone()),
            () if b.is_everything() || a.is_laid_out_like(b) => Ok(self.nothing()),
            () => self.combine(a, b, op_function::and_not),
        }
    }

    pub(super) fn meet(&self, a: &Set, b: &Set) -> Step<bool> {
        Ok(!self.and(a, b)?.is_empty())
    }

    /// In pairs, so that no large set is gone through for each small one.
    pub(super) fn union(&self, mut sets: Vec<Set>) -> Step<Set> {
        while sets.len() > 1 {
            let pairs = sets.chunks(2).map(|pair| match pair {
                [a, b] => self.or(a, b),
                _ => Ok(pair[0].clone()),
            });
            sets = pairs.collect::<Step<_>>()?;
        }
        Ok(sets.pop().unwrap_or_else(|| self.nothing()))
    }

    fn and_forgetting(
        &self,
        a: &Bdd,
        b: &Bdd,
        forgets: impl Fn(Bit) -> bool,
    ) -> Step<Vec<BddNode>> {
        self.spend((a.size().max(b.size()) / 64) as u64)?;
        self.metered(|allowed| {
            let and = |a, b| if allowed() { op_function::and(a, b) } else { Some(false) };
            let or = |a, b| if allowed() { op_function::or(a, b) } else { Some(false) };
            Bdd::binary_op_nested(a, b, |bit: BddVariable| forgets(bit.to_index()), and, or)
        })
    }

    /// Where `moves` lead from `set`. `forgets` must hold for each bit that they change.
    pub(super) fn after(&self, set: &Set, moves: &Set, forgets: impl Fn(Bit) -> bool) -> Step<Set> {
        if set.is_empty() || moves.is_empty() {
            return Ok(self.nothing());
        }
        let forgets = |bit: Bit| bit.is_multiple_of(2) && forgets(bit);
        let mut nodes = self.and_forgetting(&set.0.diagram, &moves.0.diagram, forgets)?;
        renumber(&mut nodes, |bit| bit & !1);
        Ok(self.hold(&nodes))
    }

    /// From where `moves` lead into `set`.
    pub(super) fn before(
        &self,
        set: &Set,
        moves: &Set,
        changes: impl Fn(Bit) -> bool,
    ) -> Step<Set> {
        if set.is_empty() || moves.is_empty() {
            return Ok(self.nothing());
        }
        let mut nodes = set.0.diagram.clone().to_nodes();
        renumber(&mut nodes, |bit| bit + usize::from(changes(bit)));
        let later = self.hold(&nodes);
        Ok(self.hold(&self.and_forgetting(&later.0.diagram, &moves.0.diagram, |bit| bit % 2 == 1)?))
    }
}

fn renumber(nodes: &mut [BddNode], new: impl Fn(Bit) -> Bit) {
    for node in nodes.iter_mut().skip(2) {
        node.var = BddVariable::from_index(new(node.var.to_index()));
    }
}
