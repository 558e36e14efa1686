//! Keeping a list of what a file holds up to date, when only a stretch has been read again.

use std::ops::Range;

use stagecue_graph::editing::Difference;

use super::sheet::Node;

/// Something that has been read from a file.
pub(super) trait Written {
    fn range(&self) -> &Range<usize>;
    fn range_mut(&mut self) -> &mut Range<usize>;
}

impl Written for Node {
    fn range(&self) -> &Range<usize> {
        &self.range
    }

    fn range_mut(&mut self) -> &mut Range<usize> {
        &mut self.range
    }
}

/// All of a text, as if it had just been typed.
pub(super) fn whole(text: &str) -> [Difference; 1] {
    [Difference { old: 0..0, new: 0..text.len() }]
}

/// The positions of those that start in `bytes`, among items that are in file order.
pub(super) fn starting_in<T>(
    items: &[T],
    bytes: &Range<usize>,
    start: impl Fn(&T) -> usize,
) -> Range<usize> {
    let before = |offset| items.partition_point(|item| start(item) < offset);
    before(bytes.start)..before(bytes.end)
}

/// Puts `new` in place of what lay in the stretch. It tells whether anything has come or gone.
pub(super) fn renew<T: Written>(
    items: &mut Vec<T>,
    stretch: &Difference,
    new: impl Iterator<Item = T>,
) -> bool {
    let old = starting_in(items, &stretch.old, |item| item.range().start);
    items[old.end..].iter_mut().for_each(|item| stretch.shift(item.range_mut()));
    let new = Vec::from_iter(new);
    let has_changed = !old.is_empty() || !new.is_empty();
    items.splice(old, new);
    has_changed
}
