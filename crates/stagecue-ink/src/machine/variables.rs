//! Reading and writing globals, temporaries and `ref` parameters.

use super::Machine;
use super::fault::{Fault, Result};
use super::memory::Undo;
use super::value::{Reference, Val};
use crate::export::{Lists, NameId};

impl Machine<'_> {
    /// The variable that `name` stands for here, which for a `ref` parameter is another.
    pub(super) fn locate(&mut self, name: NameId) -> Result<Reference> {
        let frame = if name < self.program.globals_end { 0 } else { self.flow.thread.depth() };
        self.follow(Reference { name, frame })
    }

    fn follow(&mut self, mut variable: Reference) -> Result<Reference> {
        // A longer chain than there are temporaries has met one twice.
        for _ in 0..=self.flow.thread.temporaries.len() {
            match self.value_of(variable) {
                Some(Val::Reference(next)) => variable = *next,
                _ => return Ok(variable),
            }
            self.steps += 1;
        }
        Fault::RefersToItself(self.program.names[variable.name].to_string()).raise()
    }

    fn value_of(&self, Reference { name, frame }: Reference) -> Option<&Val> {
        if frame == 0 {
            return self.memory.globals.get(name);
        }
        let thread = &self.flow.thread;
        thread.find(frame, name).ok().map(|at| &thread.temporaries[at].1)
    }

    /// As in ink, a temporary that was never set reads as 0.
    pub(super) fn load(&mut self, name: NameId) -> Result<Val> {
        if let Some(global) = self.memory.globals.get(name) {
            return Ok(global.clone());
        }
        let variable = self.locate(name)?;
        Ok(self.value_of(variable).cloned().unwrap_or(Val::Int(0)))
    }

    pub(super) fn store(&mut self, name: NameId) -> Result {
        let value = self.pop_to_keep()?;
        if let Val::Reference(_) = value {
            return Fault::Malformed("a variable is set to a `ref`").raise();
        }
        let Reference { name, frame } = self.locate(name)?;
        let lists = &self.program.lists;
        if frame == 0 && name < self.program.globals_end {
            let old = assign(&mut self.memory.globals[name], value, lists);
            self.note(Undo::Global(name, old));
        } else if let Ok(at) = self.flow.thread.find(frame, name) {
            assign(&mut self.thread_mut().temporaries[at].1, value, lists);
        } else {
            return Fault::Undeclared(self.program.names[name].to_string()).raise();
        }
        Ok(())
    }

    pub(super) fn declare_temporary(&mut self, name: NameId) -> Result {
        let (mut value, frame) = (self.pop_to_keep()?, self.flow.thread.depth());
        if let Val::Reference(variable) = &mut value {
            *variable = self.follow(*variable)?;
            if *variable == (Reference { name, frame }) {
                return Fault::RefersToItself(self.program.names[name].to_string()).raise();
            }
        }
        let lists = &self.program.lists;
        let thread = self.thread_mut();
        match thread.find(frame, name) {
            Ok(at) => drop(assign(&mut thread.temporaries[at].1, value, lists)),
            Err(at) => thread.temporaries.insert(at, (name, value)),
        }
        Ok(())
    }

    fn pop_to_keep(&mut self) -> Result<Val> {
        match self.pop()? {
            value if !value.is_finite() => Fault::NotFinite.raise(),
            value @ Val::Tag(_) => value.is_not("a value"),
            value => Ok(value),
        }
    }
}

/// Gives the old value. As in ink, a list that is emptied still knows which items it could hold.
pub(crate) fn assign(variable: &mut Val, value: Val, lists: &Lists) -> Val {
    let value = match (&*variable, value) {
        (Val::List(old), Val::List(new)) => Val::List(new.or_of(|| lists.origins_of(old))),
        (_, value) => value,
    };
    std::mem::replace(variable, value)
}
