//! The Callables of one director.

use std::cell::{Cell, RefCell};
use std::collections::BTreeMap;
use std::rc::Rc;

use super::callee::Callee;
use super::signature::{Kind, Signature, full_name};

/// Stories find a Callable by its name when they call it, so it can be replaced at any time.
#[derive(Debug, Default)]
pub(crate) struct Registry {
    callees: RefCell<BTreeMap<String, Rc<Callee>>>,
    is_changed: Cell<bool>,
}

impl Registry {
    pub(crate) fn insert(&self, callee: Callee) {
        let name = callee.signature.name.clone();
        // Dropping a lambda can free objects, whose scripts may come back here.
        let _replaced = self.callees.borrow_mut().insert(name, callee.into());
        self.is_changed.set(true);
    }

    pub(crate) fn get(&self, name: &str) -> Option<Rc<Callee>> {
        self.callees.borrow().get(&full_name(name)).cloned()
    }

    /// What an `Action` cue of this name runs.
    pub(crate) fn action(&self, name: &str) -> Option<Rc<Callee>> {
        self.get(name).filter(|it| it.signature.kind == Kind::Action)
    }

    pub(crate) fn signatures(&self) -> Vec<Signature> {
        self.callees.borrow().values().map(|it| it.signature.clone()).collect()
    }

    /// Whether anything was added since the last time that this was asked.
    pub(crate) fn take_change(&self) -> bool {
        self.is_changed.take()
    }
}
