//! What a wait can work with, in one place.

use super::clocks::Clocks;
use super::foreign::Foreign;
use super::post::Post;
use super::roll::Roll;
use super::signals::Signals;
use super::stages::Stages;
use crate::base::limits::Limits;
use crate::state::dice::Rig;
use crate::state::slots::States;

pub(crate) struct Parts {
    pub(crate) clocks: Clocks,
    pub(crate) foreign: Foreign,
    pub(crate) post: Post,
    pub(crate) roll: Roll,
    pub(crate) signals: Signals,
    pub(crate) stages: Stages,
    pub(crate) states: States,
    pub(crate) limits: Limits,
    pub(crate) rig: Rig,
}
