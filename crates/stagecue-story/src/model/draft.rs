//! Writing a model, block by block.

use std::collections::HashMap;
use std::hash::Hash;

use super::{Block, BlockId, Effect, Exit, Model, Obstacle, ObstacleId, TermId, Terms, Var, VarId};
use crate::{PlaceId, Value};

/// Each call is written out where it is made, so a small story can have a huge model.
const MOST_BLOCKS: usize = 400_000;
const MOST_TERMS: usize = 1_000_000;
/// What a block is until it has been written.
const UNWRITTEN: ObstacleId = ObstacleId(0);

/// A model that is being written. A `Spot` is where a run stands, with the calls that it is in, and a
/// `Memory` names something that the story remembers.
///
/// Take a [`label`](Self::label) for each start. Then write each spot that
/// [`next_spot`](Self::next_spot) gives, up to its [`exit`](Self::exit).
#[derive(Debug)]
pub struct Draft<Spot, Memory> {
    /// The expressions so far.
    pub terms: Terms,
    blocks: Vec<Block>,
    variables: Vec<Var>,
    obstacles: Vec<Obstacle>,
    labels: HashMap<Spot, BlockId>,
    variable_ids: HashMap<Memory, VarId>,
    unwritten: Vec<(Spot, BlockId)>,
    current: BlockId,
}

impl<Spot, Memory> Default for Draft<Spot, Memory> {
    fn default() -> Self {
        let (terms, blocks, variables, labels, variable_ids, unwritten) = Default::default();
        let obstacles = vec![Obstacle::new("the story's size, with every call written out", None)];
        Self {
            terms,
            blocks,
            variables,
            obstacles,
            labels,
            variable_ids,
            unwritten,
            current: BlockId(0),
        }
    }
}

/// # Blocks and variables
impl<Spot: Clone + Eq + Hash, Memory: Eq + Hash> Draft<Spot, Memory> {
    /// The block of a spot, which may have yet to be written.
    pub fn label(&mut self, spot: Spot) -> BlockId {
        self.labels.get(&spot).copied().unwrap_or_else(|| {
            let block = self.block();
            self.labels.insert(spot.clone(), block);
            self.unwritten.push((spot, block));
            block
        })
    }

    /// Begins the block of a spot that has a label and has not been written.
    pub fn next_spot(&mut self) -> Option<Spot> {
        let (spot, block) = self.unwritten.pop().filter(|_| !self.is_full())?;
        self.begin(block);
        Some(spot)
    }

    /// Whether the model has grown too large to go on with.
    pub fn is_full(&self) -> bool {
        self.blocks.len() > MOST_BLOCKS || self.terms.iter().len() > MOST_TERMS
    }

    /// A block that belongs to no spot. Write it with [`begin`](Self::begin).
    pub fn block(&mut self) -> BlockId {
        self.blocks.push(Block { effects: Vec::new(), exit: Exit::Blocked(UNWRITTEN) });
        BlockId(self.blocks.len() - 1)
    }

    /// Goes on writing in `block`.
    pub fn begin(&mut self, block: BlockId) {
        self.current = block;
    }

    /// The variable for `memory`. At its first use, `describe` gives its label and first value.
    pub fn variable(
        &mut self,
        memory: Memory,
        describe: impl FnOnce() -> (String, Value),
    ) -> VarId {
        *self.variable_ids.entry(memory).or_insert_with(|| {
            let (label, first) = describe();
            self.terms.constant(first.clone());
            self.variables.push(Var { label, first });
            VarId(self.variables.len() - 1)
        })
    }

    /// Notes an obstacle, for [`Exit::Blocked`] or [`Terms::unknown`].
    pub fn obstacle(&mut self, obstacle: Obstacle) -> ObstacleId {
        self.obstacles.push(obstacle);
        ObstacleId(self.obstacles.len() - 1)
    }

    /// The model, with the fields of those names.
    pub fn finish(self, starts: Vec<BlockId>, step_limit: u64) -> Model {
        let Self { terms, blocks, variables, obstacles, .. } = self;
        Model { starts, blocks, variables, terms, obstacles, step_limit }
    }
}

/// # Writing the current block
impl<Spot: Clone + Eq + Hash, Memory: Eq + Hash> Draft<Spot, Memory> {
    /// Adds an effect.
    pub fn effect(&mut self, effect: Effect) {
        self.blocks[self.current.0].effects.push(effect);
    }

    /// Adds [`Effect::Touch`], if there is a place.
    pub fn touch(&mut self, place: impl Into<Option<PlaceId>>) {
        place.into().into_iter().for_each(|place| self.effect(Effect::Touch(place)));
    }

    /// Sets a variable to a constant.
    pub fn put(&mut self, variable: VarId, value: impl Into<Value>) {
        let value = self.terms.constant(value);
        self.effect(Effect::Set(variable, value));
    }

    /// Works a term out, only to fail if it does.
    pub fn check(&mut self, term: TermId) {
        if self.terms.may_fail(term) {
            let fails = self.terms.fails(term);
            match self.blocks[self.current.0].effects.last_mut() {
                Some(Effect::FailIf(earlier)) => *earlier = self.terms.or(*earlier, fails),
                _ => self.effect(Effect::FailIf(fails)),
            }
        }
    }

    /// Leaves for `to` if `condition` holds, and goes on writing what happens otherwise.
    pub fn leave_if(&mut self, condition: TermId, to: BlockId) {
        self.check(condition);
        let otherwise = self.block();
        self.exit(Exit::If(condition, to, otherwise));
        self.begin(otherwise);
    }

    /// Leaves for `to` unless `condition` holds, and goes on writing what happens if it does.
    pub fn leave_unless(&mut self, condition: TermId, to: BlockId) {
        self.check(condition);
        let then = self.block();
        self.exit(Exit::If(condition, then, to));
        self.begin(then);
    }

    /// Ends the block.
    pub fn exit(&mut self, exit: Exit) {
        self.blocks[self.current.0].exit = exit;
    }

    /// Ends the block at something that the model cannot express.
    pub fn give_up(&mut self, obstacle: Obstacle) {
        let obstacle = self.obstacle(obstacle);
        self.exit(Exit::Blocked(obstacle));
    }
}
