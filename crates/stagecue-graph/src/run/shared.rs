//! What all the runs of a story have in common.

use std::cell::{Cell, RefCell};
use std::rc::Weak;

use crate::blocks::Blocks;
use crate::survey::Marks;
use crate::variables::Current;

pub(crate) struct Shared<G> {
    pub blocks: Blocks<G>,
    pub current: Current,
    pub step_limit: Cell<u64>,
    pub survey: RefCell<Weak<Marks>>,
}
