//! Fitting what a save remembers to a story that has been patched since.
//!
//! What can be matched with confidence is carried over. What has simply been removed is dropped.
//! Anything between refuses the load by name, so that nothing is reset in silence.

pub(super) mod files;
pub(crate) mod forecast;
pub(crate) mod options;
mod renames;
pub(super) mod scopes;
pub(super) mod visits;

/// The one item, if there is exactly one.
pub(crate) fn only<T>(items: impl IntoIterator<Item = T>) -> Option<T> {
    let mut items = items.into_iter();
    items.next().filter(|_| items.next().is_none())
}
