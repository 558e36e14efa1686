//! Changes to a text, which can be undone and through which a place can be followed.

use std::ops::Range;
use std::time::{Duration, Instant};

use similar::{Algorithm, DiffTag};
use stagecue_graph::editing::Difference;

/// How long a comparison may look for the smallest difference, before it settles for a larger one.
const DIFF_TIME: Duration = Duration::from_millis(50);

/// What is to stand in place of some bytes.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Splice {
    pub range: Range<usize>,
    pub text: String,
}

impl Splice {
    pub(crate) fn replace(range: Range<usize>, text: impl Into<String>) -> Self {
        Self { range, text: text.into() }
    }

    pub(crate) fn insert(at: usize, text: impl Into<String>) -> Self {
        Self::replace(at..at, text)
    }

    pub(crate) fn remove(range: Range<usize>) -> Self {
        Self::replace(range, "")
    }

    /// The one splice that turns `old` into `new`, without what they share at either end.
    pub(crate) fn between(old: &str, new: &str) -> Self {
        let difference = Difference::between(old, new);
        Self::replace(difference.old, &new[difference.new])
    }

    /// Two stretches of a text change places.
    pub(crate) fn swap(text: &str, a: Range<usize>, b: Range<usize>) -> [Self; 2] {
        [Self::replace(a.clone(), &text[b.clone()]), Self::replace(b, &text[a])]
    }
}

/// Splices that are made at once, with what each replaced.
#[derive(Clone, Debug, Default)]
pub(crate) struct Patch(Vec<Hunk>);

#[derive(Clone, Debug)]
struct Hunk {
    old_at: usize,
    old: String,
    new_at: usize,
    new: String,
}

impl Patch {
    /// Splices at one offset keep their order. Bytes that two of them remove go once.
    pub(crate) fn new(text: &str, mut splices: Vec<Splice>) -> Self {
        splices.sort_by_key(|splice| (splice.range.start, !splice.range.is_empty()));
        let (mut hunks, mut old_end, mut new_end) = (Vec::new(), 0, 0);
        for Splice { range, text: new } in splices {
            let range = range.start.max(old_end)..range.end.max(old_end);
            if text[range.clone()] != new {
                let new_at = new_end + (range.start - old_end);
                (old_end, new_end) = (range.end, new_at + new.len());
                hunks.push(Hunk { old_at: range.start, old: text[range].to_owned(), new_at, new });
            }
        }
        Self(hunks)
    }

    /// What turns `old` into `new`, line by line.
    pub(crate) fn between(old: &str, new: &str) -> Self {
        let [old_lines, new_lines] = [old, new].map(|it| Vec::from_iter(it.split_inclusive('\n')));
        let deadline = Some(Instant::now() + DIFF_TIME);
        let steps = similar::capture_diff_slices_deadline(
            Algorithm::Myers,
            &old_lines,
            &new_lines,
            deadline,
        );
        let (mut splices, mut old_at, mut new_at) = (Vec::new(), 0, 0);
        for step in steps {
            let bytes = |lines: &[&str]| lines.iter().map(|line| line.len()).sum::<usize>();
            let old_end = old_at + bytes(&old_lines[step.old_range()]);
            let new_end = new_at + bytes(&new_lines[step.new_range()]);
            if step.tag() != DiffTag::Equal {
                let Splice { range, text } =
                    Splice::between(&old[old_at..old_end], &new[new_at..new_end]);
                splices.push(Splice::replace(old_at + range.start..old_at + range.end, text));
            }
            (old_at, new_at) = (old_end, new_end);
        }
        Self::new(old, splices)
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub(crate) fn apply(&self, text: &str) -> String {
        let added: usize = self.0.iter().map(|hunk| hunk.new.len()).sum();
        let (mut patched, mut at) = (String::with_capacity(text.len() + added), 0);
        for hunk in &self.0 {
            patched.extend([&text[at..hunk.old_at], &hunk.new]);
            at = hunk.old_at + hunk.old.len();
        }
        patched + &text[at..]
    }

    /// The same in place. Most patches have one hunk, and then move only what follows that.
    pub(crate) fn apply_in(&self, text: &mut String) {
        match &self.0[..] {
            [Hunk { old_at, old, new, .. }] => text.replace_range(*old_at..old_at + old.len(), new),
            _ => *text = self.apply(text),
        }
    }

    pub(crate) fn inverse(&self) -> Self {
        let swapped = |Hunk { old_at, old, new_at, new }| Hunk {
            old_at: new_at,
            old: new,
            new_at: old_at,
            new: old,
        };
        Self(self.0.iter().cloned().map(swapped).collect())
    }

    /// Where the byte at `offset` is afterwards, unless it is gone.
    pub(crate) fn follow(&self, offset: usize) -> Option<usize> {
        let before = &self.0[..self.0.partition_point(|hunk| hunk.old_at <= offset)];
        let Some(hunk) = before.last() else { return Some(offset) };
        let beyond = offset.checked_sub(hunk.old_at + hunk.old.len())?;
        Some(hunk.new_at + hunk.new.len() + beyond)
    }

    /// The offset, afterwards, at which its last change ends.
    pub(crate) fn end(&self) -> Option<usize> {
        self.0.last().map(|hunk| hunk.new_at + hunk.new.len())
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    #[test]
    fn a_place_moves_with_its_text_or_goes_with_it() {
        let patch = Patch::new("abcdef", vec![Splice::remove(3..5), Splice::insert(1, "XY")]);
        assert_eq!(patch.apply("abcdef"), "aXYbcf");
        let followed = Vec::from_iter((0..6).map(|offset| patch.follow(offset)));
        assert_eq!(followed, [Some(0), Some(3), Some(4), None, None, Some(5)]);
    }

    proptest! {
        #![proptest_config(ProptestConfig {
            rng_seed: proptest::test_runner::RngSeed::Fixed(1),
            ..ProptestConfig::default()
        })]

        #[test]
        fn a_difference_leads_there_and_back(old in "[aé語\r\n]{0,20}", new in "[aé語\r\n]{0,20}") {
            let patch = Patch::between(&old, &new);
            prop_assert_eq!(patch.apply(&old), &*new);
            prop_assert_eq!(patch.inverse().apply(&new), old);
        }
    }
}
