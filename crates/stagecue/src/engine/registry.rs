//! The scenes that a director knows by name.

use std::collections::hash_map::Entry;
use std::rc::Rc;

use super::order::{Context, StrandFuture};
use crate::base::error::{Error, ErrorKind, Result, contain};
use crate::base::hash::QuickMap;
use crate::base::shared::Name;
use crate::codec::Encoded;

/// Decodes a scene's arguments. None of its code runs until the future is polled.
pub(crate) type Start = Box<dyn Fn(Rc<Context>, &Encoded) -> Result<StrandFuture>>;

pub(crate) struct Registered {
    pub(crate) name: Name,
    pub(crate) version: u32,
    pub(crate) check: fn(&Encoded) -> Result,
    pub(crate) start: Start,
}

impl Registered {
    pub(crate) fn check(&self, args: &Encoded) -> Result {
        contain(|| (self.check)(args)).map_err(|error| self.bad_arguments(error))
    }

    pub(crate) fn start(&self, context: &Rc<Context>, args: &Encoded) -> Result<StrandFuture> {
        let started = contain(|| (self.start)(context.clone(), args));
        started.map_err(|error| self.bad_arguments(error))
    }

    fn bad_arguments(&self, error: Error) -> Error {
        error.about("its arguments").in_scene(&self.name)
    }
}

/// Cheap to clone, for the engine that a load builds on the side.
#[derive(Clone, Default)]
pub(crate) struct Registry(Rc<QuickMap<Name, Rc<Registered>>>);

impl Registry {
    pub(crate) fn register(&mut self, scene: Registered) -> Result {
        let name = &scene.name;
        let Entry::Vacant(vacant) = Rc::make_mut(&mut self.0).entry(name.clone()) else {
            let what = format!("a scene named `{name}` is already registered; use another name");
            return Err(ErrorKind::Taken { what }.into());
        };
        vacant.insert(Rc::new(scene));
        Ok(())
    }

    pub(crate) fn find(&self, name: &str) -> Option<Rc<Registered>> {
        self.0.get(name).cloned()
    }

    pub(crate) fn get(&self, name: &str) -> Result<Rc<Registered>> {
        self.find(name).ok_or_else(|| {
            let is_alike = |known: &&Name| known.contains(name) || name.contains(&***known);
            let alike = self.0.keys().filter(is_alike).min();
            let hint = alike.map(|known| format!(" (did you mean `{known}`?)")).unwrap_or_default();
            ErrorKind::NotRegistered { what: format!("the scene `{name}`{hint}") }.into()
        })
    }
}
