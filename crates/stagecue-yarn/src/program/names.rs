//! A table whose entries are also found by name.

use std::collections::HashMap;
use std::rc::Rc;

#[derive(Debug)]
pub(crate) struct Names<I>(HashMap<Rc<str>, I>);

impl<I: Copy> Names<I> {
    pub(crate) fn get(&self, name: &str) -> Option<I> {
        self.0.get(name).copied()
    }

    /// The id of `name`. If it has none, `add` makes its entry.
    pub(crate) fn intern(&mut self, name: &str, add: impl FnOnce(Rc<str>) -> I) -> I {
        self.get(name).unwrap_or_else(|| {
            let name = Rc::<str>::from(name);
            let id = add(name.clone());
            self.0.insert(name, id);
            id
        })
    }
}

impl<I> Default for Names<I> {
    fn default() -> Self {
        Self(HashMap::new())
    }
}
