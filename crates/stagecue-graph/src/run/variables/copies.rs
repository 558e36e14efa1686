//! The copies that a call keeps of the variables in its `args`.

use std::cell::RefCell;
use std::rc::Rc;

use stagecue::RunId;
use stagecue_story::Value;

use crate::program::{Address, Home};

/// All that runs inside the call sees these, its branches and the calls that it makes too.
pub(crate) struct Copies {
    pub run: RunId,
    /// Those of the nearest call around it that has any.
    outer: Option<Rc<Copies>>,
    /// In order, each with its address in the called graph.
    homes: Vec<(Home, Address)>,
    values: RefCell<Vec<Value>>,
}

impl Copies {
    pub(crate) fn new(
        run: RunId,
        outer: Option<Rc<Self>>,
        mut copies: Vec<(Home, Address, Value)>,
    ) -> Self {
        copies.sort_by_key(|(home, ..)| *home);
        let (homes, values): (_, Vec<_>) =
            copies.into_iter().map(|(home, address, value)| ((home, address), value)).unzip();
        Self { run, outer, homes, values: values.into() }
    }

    fn position(&self, home: Home) -> Option<usize> {
        self.homes.binary_search_by_key(&home, |(home, _)| *home).ok()
    }

    fn nearest(&self, home: Home) -> Option<(&Self, usize)> {
        let mut calls = std::iter::successors(Some(self), |copies| copies.outer.as_deref());
        calls.find_map(|copies| Some((copies, copies.position(home)?)))
    }

    pub(crate) fn get(&self, home: Home) -> Option<Value> {
        self.nearest(home).map(|(copies, at)| copies.values.borrow()[at].clone())
    }

    /// Changes the copy that [`get`](Self::get) reads, if there is one.
    pub(crate) fn set(&self, home: Home, value: &Value) {
        if let Some((copies, at)) = self.nearest(home) {
            copies.values.borrow_mut()[at] = value.clone();
        }
    }

    /// This call's own.
    pub(crate) fn own(&self) -> Vec<(Address, Value)> {
        self.homes.iter().map(|(_, address)| *address).zip(self.values.borrow().clone()).collect()
    }
}
