//! Driving bladeink. No other module knows how it runs, or where it falls short.
//!
//! Its interpreter keeps nothing between lines: each stride loads a flow and a memory, and takes
//! them out again. So runs can share one, and a loaded game cannot differ from a live one.

mod convert;
mod hooks;
mod interpreter;
mod loaded;
mod marks;
mod operands;
mod rewrite;
mod state;
mod stride;

use std::cell::Cell;
use std::collections::BTreeMap;

use self::interpreter::Interpreter;
pub(crate) use self::loaded::Loaded;
pub(crate) use self::stride::{Beat, Move, Stride};
use crate::export::{Document, Export, LoadError};
use crate::flow::Flow;
use crate::functions::Functions;
use crate::memory::Memory;
use crate::value::Stored;

pub(crate) struct Runtime {
    /// The export as it is given to bladeink.
    program: String,
    /// The game's functions, and whether each is pure.
    functions: Vec<(String, bool)>,
    /// There is none while it is in use, or after a failure, which may leave it in any state.
    idle: Cell<Option<Box<Interpreter>>>,
}

impl Runtime {
    pub(crate) fn new<G>(
        export: &Export,
        document: Document,
        functions: &Functions<G>,
    ) -> Result<Self, LoadError> {
        let functions = functions.by_name();
        let program = rewrite::program(document, export, &|name| functions.contains_key(name));
        let runtime = Self {
            program,
            functions: functions.iter().map(|(name, it)| (name.clone(), it.is_pure)).collect(),
            idle: Cell::new(None),
        };
        // Only bladeink knows which commands there are, and only the export where they are.
        let locate = |why: String| {
            let unknown = why.strip_prefix("unknown runtime string: ");
            match unknown.and_then(|name| export.commands.get_key_value(name)) {
                Some((name, at)) => format!("at `{at}`, `{name}` is not an ink instruction"),
                None => why,
            }
        };
        runtime.lend(|_| Ok(())).map_err(locate).map_err(LoadError::damaged)?;
        Ok(runtime)
    }

    pub(crate) fn first_values(&self) -> Result<BTreeMap<String, Stored>, String> {
        self.lend(|interpreter| Ok(interpreter.first_values.clone()))
    }

    /// Whether a saved flow can be loaded.
    pub(crate) fn try_out(&self, flow: &Flow) -> Result<(), String> {
        self.lend(|interpreter| interpreter.load(Some(flow), &Memory::default()))
    }

    fn lend<T>(
        &self,
        work: impl FnOnce(&mut Interpreter) -> Result<T, String>,
    ) -> Result<T, String> {
        let mut interpreter = match self.idle.take() {
            Some(interpreter) => interpreter,
            None => Box::new(Interpreter::new(&self.program, &self.functions)?),
        };
        let output = work(&mut interpreter)?;
        self.idle.set(Some(interpreter));
        Ok(output)
    }
}
