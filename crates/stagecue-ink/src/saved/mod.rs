//! What a save holds of a story, and finding it all again in an export that may have been edited.
//!
//! The format has only grown since the first release, whose saves are read as they are.

mod marks;
mod memory;
mod restore;
mod signs;
mod stop;
mod value;

use std::cell::OnceCell;
use std::collections::HashMap;

use self::marks::Marks;
pub(crate) use self::memory::SavedMemory;
pub(crate) use self::restore::Misfit;
use self::signs::Signs;
pub(crate) use self::stop::{Awaited, Stop};
use crate::export::{NameId, Program, Refusal};
use crate::machine::{self, Memory};

/// A program, with all that saving and loading work out from it.
pub(crate) struct Script {
    pub program: Program,
    /// The memory that the story begins with. A save holds only what differs.
    pub first: Memory,
    marks: Marks,
    signs: OnceCell<Signs>,
    names: OnceCell<HashMap<Box<str>, NameId>>,
}

impl Script {
    pub(crate) fn read(export: &str) -> Result<Self, Refusal> {
        let program = Program::read(export)?;
        let (first, marks) = (machine::first_memory(&program)?, Marks::new(&program));
        Ok(Self { program, first, marks, signs: OnceCell::new(), names: OnceCell::new() })
    }

    fn signs(&self) -> &Signs {
        self.signs.get_or_init(|| Signs::new(&self.program))
    }

    fn name(&self, name: &str) -> Option<NameId> {
        let all = || self.program.names.iter().map(|(id, name)| (name.clone(), id)).collect();
        self.names.get_or_init(all).get(name).copied()
    }
}
