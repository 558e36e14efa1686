//! Where two versions of a text differ, so that only that much is read again.

use std::ops::Range;

use stagecue_story::Fault;

/// A difference of more bytes than this may be several, with unchanged text between them.
const NEAR: usize = 4096;
/// How much unchanged text it takes to part two differences.
const LANDMARK: usize = 64;
/// Each part moves all that follows it, so more than this many are read as one.
const MOST_PARTS: usize = 12;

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

    /// Adds the differences between two texts that stand at `origin`, as they are made one by one.
    fn gather(old: &str, new: &str, origin: usize, all: &mut Vec<Self>) {
        let whole = Self::between(old, new);
        let (old, new) = (&old[whole.old.clone()], &new[whole.new.clone()]);
        let (at, middle) = (origin + whole.new.start, old.len() / 2);
        let reach = NEAR + old.len().abs_diff(new.len());
        let (from, to) = (middle.saturating_sub(reach), new.len().min(middle + reach));
        let landmark = old.as_bytes().get(middle..middle + LANDMARK).filter(|_| old.len() > NEAR);
        let found = landmark.and_then(|landmark| {
            let found =
                new.as_bytes().get(from..to)?.windows(LANDMARK).position(|it| it == landmark);
            let lead = (0..LANDMARK).find(|lead| old.is_char_boundary(middle + lead))?;
            Some((old.split_at(middle + lead), new.split_at(from + found? + lead)))
        });
        match found.filter(|_| all.len() <= MOST_PARTS) {
            Some((old, new)) => {
                Self::gather(old.0, new.0, at, all);
                Self::gather(old.1, new.1, at + new.0.len(), all);
            }
            None if old.is_empty() && new.is_empty() => {}
            None => all.push(Self { old: at..at + old.len(), new: at..at + new.len() }),
        }
    }

    /// Moves a range that lies after it to where that is in the new text.
    pub fn shift(&self, range: &mut Range<usize>) {
        shift(range, self.growth());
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

/// Brings the `tree` of `old` up to `new`, and gives what it has read again. The old bytes of each
/// are counted with those before it made. `part` reads one, unless it would need more of the text.
pub(crate) fn reread<T>(
    tree: &mut T,
    [old, new]: [&str; 2],
    parse: fn(&str) -> Result<T, Fault>,
    part: fn(&mut T, &Difference, &str) -> Option<Difference>,
) -> Result<Vec<Difference>, Fault> {
    let (mut all, mut done) = (Vec::new(), Vec::new());
    Difference::gather(old, new, 0, &mut all);
    for pair in all.windows(2).filter(|_| all.len() <= MOST_PARTS) {
        let Some(read) = part(tree, &pair[0], &new[..pair[1].new.start]) else { break };
        done.push(read);
    }
    let rest = &all[done.len()..];
    let Some((first, last)) = rest.first().zip(rest.last()) else { return Ok(done) };
    let growth: isize = rest.iter().map(Difference::growth).sum();
    let (start, end) = (first.new.start, last.new.end);
    let rest = Difference { old: start..end.wrapping_add_signed(-growth), new: start..end };
    if let Some(read) = part(tree, &rest, new) {
        done.push(read);
        return Ok(done);
    }
    match parse(new) {
        Ok(whole) => *tree = whole,
        Err(fault) if done.is_empty() => return Err(fault),
        Err(fault) => return parse(old).map(|whole| *tree = whole).and(Err(fault)),
    }
    Ok(vec![Difference { old: 0..old.len(), new: 0..new.len() }])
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

    type Reread<T> = fn(&mut T, &str, &str) -> Result<Vec<Difference>, Fault>;

    /// How many bytes were read again, which must give what the whole text would.
    fn bytes_read<T: Clone + Debug>(
        before: &T,
        [old, new]: [&str; 2],
        parse: fn(&str) -> Result<T, Fault>,
        reread: Reread<T>,
    ) -> Option<usize> {
        let mut tree = before.clone();
        let (parts, whole) = (reread(&mut tree, old, new), parse(new));
        assert_eq!(parts.is_ok(), whole.is_ok(), "{new}");
        assert_eq!(format!("{tree:?}"), format!("{:?}", whole.as_ref().unwrap_or(before)), "{new}");
        Some(parts.ok()?.iter().map(|part| part.old.len()).sum())
    }

    /// Puts each piece in place of every stretch of up to three bytes. It gives how many of those
    /// edits were read without the rest of the file.
    fn edits_read_in_part<T: Clone + Debug>(
        old: &str,
        pieces: &[&str],
        parse: fn(&str) -> Result<T, Fault>,
        reread: Reread<T>,
    ) -> usize {
        let (before, mut in_part) = (parse(old).unwrap(), 0);
        for start in 0..old.len() {
            for (end, piece) in (start..=old.len().min(start + 3))
                .flat_map(|end| pieces.iter().map(move |it| (end, it)))
            {
                let new = [&old[..start], piece, &old[end..]].concat();
                let read = bytes_read(&before, [old, &new], parse, reread);
                in_part += usize::from(read.is_some_and(|bytes| bytes < old.len()));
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
    fn edits_that_lie_far_apart_are_read_without_what_lies_between() {
        fn assert_read_apart<T: Clone + Debug>(
            text: impl Fn([String; 2]) -> String,
            entry: impl Fn(usize) -> String,
            parse: fn(&str) -> Result<T, Fault>,
            reread: Reread<T>,
        ) {
            let old = text([0..200, 200..400].map(|numbers| numbers.map(&entry).collect()));
            let before = parse(&old).unwrap();
            let read = |edits: &[(usize, &str)]| {
                let edit = |text: String, &(at, new): &(usize, &str)| text.replace(&entry(at), new);
                bytes_read(&before, [&old, &edits.iter().fold(old.clone(), edit)], parse, reread)
            };
            let longer = entry(1000).repeat(3);
            assert!(read(&[(3, ""), (190, &longer), (399, &entry(7))]).unwrap() < old.len() / 20);
            assert_eq!(read(&[(3, &longer), (399, "<[")]), None);
            for step in [1, 2, 9, 41, 133] {
                let edits = (0..400).step_by(step).zip(["", &longer].into_iter().cycle());
                assert!(read(&Vec::from_iter(edits)).is_some());
            }
        }
        let json = |[a, b]: [String; 2]| format!("{{\"a\": [{a}], \"b\": [{b}]}}");
        let value = |n| format!("{{\"n\": {n}, \"t\": \"é語 and some more words\"}}, // {n}\n");
        assert_read_apart(json, value, JsonFile::parse, JsonFile::reread);
        let xml = |[a, b]: [String; 2]| format!("<c11r><a>{a}</a><b>{b}</b></c11r>");
        let element = |n| format!("<e n='{n}' t='é語 and some more words'><f/></e>\n");
        assert_read_apart(xml, element, Element::parse, Element::reread);
    }

    #[test]
    fn a_difference_splits_no_character() {
        let around = |it: &str| format!("{0}{it}{0}", "x".repeat(600));
        let found = Difference::between(&around("é\u{2A9}"), &around("èa©"));
        assert_eq!(found, Difference { old: 600..604, new: 600..605 });
    }
}
