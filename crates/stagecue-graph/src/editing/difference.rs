//! Where two versions of a text differ, so that only that much is read again.

use std::ops::Range;

/// The one stretch that lies between what two texts share at either end.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Difference {
    /// Its bytes in the old text.
    pub old: Range<usize>,
    /// Its bytes in the new one.
    pub new: Range<usize>,
}

/// A difference that takes in whole children of one list or element.
pub(crate) struct Stretch {
    pub bytes: Difference,
    pub children: Range<usize>,
    /// Whether the last of those has not changed. If it has, the stretch goes to its parent's end.
    pub ends_in_child: bool,
}

impl Difference {
    /// Compares two texts.
    pub fn between(old: &str, new: &str) -> Self {
        const CHUNK: usize = 256;
        let (a, b) = (old.as_bytes(), new.as_bytes());
        let alike = a.chunks_exact(CHUNK).zip(b.chunks_exact(CHUNK)).take_while(|(a, b)| a == b);
        let mut head = alike.count() * CHUNK;
        head += a[head..].iter().zip(&b[head..]).take_while(|(a, b)| a == b).count();
        while !old.is_char_boundary(head) {
            head -= 1;
        }
        let (a, b) = (&a[head..], &b[head..]);
        let alike = a.rchunks_exact(CHUNK).zip(b.rchunks_exact(CHUNK)).take_while(|(a, b)| a == b);
        let mut tail = alike.count() * CHUNK;
        tail += a.iter().rev().zip(b.iter().rev()).skip(tail).take_while(|(a, b)| a == b).count();
        while !old.is_char_boundary(old.len() - tail) {
            tail -= 1;
        }
        Self { old: head..old.len() - tail, new: head..new.len() - tail }
    }

    /// How far it moves what follows it.
    pub(crate) fn growth(&self) -> isize {
        self.new.end as isize - self.old.end as isize
    }

    /// Widens it to `children`, which lie in the bytes `inside`, unless it reaches out of those.
    pub(crate) fn among<T>(
        &self,
        children: &[T],
        inside: Range<usize>,
        extent: impl Fn(&T) -> Range<usize>,
    ) -> Option<Stretch> {
        if self.old.start < inside.start || inside.end < self.old.end {
            return None;
        }
        let first =
            children.partition_point(|it| extent(it).start <= self.old.start).checked_sub(1);
        let after = children.partition_point(|it| extent(it).start < self.old.end);
        let start = first.map_or(inside.start, |first| extent(&children[first]).start);
        let end = children.get(after).map_or(inside.end, |child| extent(child).end);
        Some(Stretch {
            bytes: Self { old: start..end, new: start..end.wrapping_add_signed(self.growth()) },
            children: first.unwrap_or(0)..children.len().min(after + 1),
            ends_in_child: after < children.len(),
        })
    }
}

pub(crate) fn shift(range: &mut Range<usize>, by: isize) {
    *range = range.start.wrapping_add_signed(by)..range.end.wrapping_add_signed(by);
}

#[cfg(test)]
mod tests {
    use std::fmt::Debug;

    use stagecue_story::Fault;

    use super::Difference;
    use crate::editing::{Element, JsonFile};

    /// Puts each piece in place of every stretch of up to three bytes. It gives how many of those
    /// edits were read without the rest of the file.
    fn edits_read_in_part<T: Clone + Debug>(
        old: &str,
        pieces: &[&str],
        parse: fn(&str) -> Result<T, Fault>,
        reread: fn(&mut T, &str, &str) -> Result<std::ops::Range<usize>, Fault>,
    ) -> usize {
        let (before, mut in_part) = (parse(old).unwrap(), 0);
        for start in 0..old.len() {
            for (end, piece) in (start..=old.len().min(start + 3))
                .flat_map(|end| pieces.iter().map(move |it| (end, it)))
            {
                let (new, mut tree) =
                    ([&old[..start], piece, &old[end..]].concat(), before.clone());
                let (stale, whole) = (reread(&mut tree, old, &new), parse(&new));
                assert_eq!(stale.is_ok(), whole.is_ok(), "{new}");
                assert_eq!(
                    format!("{tree:?}"),
                    format!("{:?}", whole.as_ref().unwrap_or(&before)),
                    "{new}"
                );
                in_part += usize::from(stale.is_ok_and(|it| it.len() < old.len()));
            }
        }
        in_part
    }

    #[test]
    fn a_part_that_is_read_again_reads_as_the_whole_would() {
        let json = "{\"v\":{\"a\":1,\"b\":2}, // c\n\"n\":[ {\"t\":\"*/\"}, /* d */ 7 ,[8] // e\n],\"z\":[]}";
        let pieces = ["", "1", ",", "\"", "//", "/*", "] //", "{},", "\n"];
        assert!(edits_read_in_part(json, &pieces, JsonFile::parse, JsonFile::reread) > 200);
        let xml = "<c11r><a> <b c='1'/><!-- d --><e>f</e> <g/></a><h/><i><j/></i></c11r>";
        let pieces = ["", "x", " ", "<k/>", "<!--", "</a><a>"];
        assert!(edits_read_in_part(xml, &pieces, Element::parse, Element::reread) > 100);
    }

    #[test]
    fn a_difference_splits_no_character() {
        let around = |it: &str| format!("{0}{it}{0}", "x".repeat(600));
        let found = Difference::between(&around("é\u{2A9}"), &around("èa©"));
        assert_eq!(found, Difference { old: 600..604, new: 600..605 });
    }
}
