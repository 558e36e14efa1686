//! Actions, functions and blocks that are Callables.

pub(crate) mod builder;
pub(crate) mod callee;
pub(crate) mod formats;
mod hints;
pub(crate) mod registry;
pub(crate) mod running;
pub(crate) mod signature;
pub(crate) mod waiter;
