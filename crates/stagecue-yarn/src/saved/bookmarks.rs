//! Statements as a save refers to them, each with something that is kept about it.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::ops::Range;

use serde::{Deserialize, Serialize};
use stagecue::Result;
use stagecue_story::wording::quoted;

use super::align::Alignment;
use super::corrupt;
use super::sketch::{Kind, MARK_LENGTH, Mark, Rarity, Sketch, kind_of};
use crate::program::{Id, NodeId, Pc};
use crate::story::Compiled;

/// How many statements are sketched before the first bookmark of a node, and after the last.
const MARGIN: usize = 32;
const EXCERPT_CHARS: usize = 80;
/// How many new statements a lost one is compared with.
const COMPARED: usize = 64;
/// The share of its characters that a reworded line keeps: in its old place, and anywhere else.
const LIKE: f64 = 0.6;
const VERY_LIKE: f64 = 0.85;

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(transparent)]
pub(super) struct Bookmarks<T>(Vec<Page<T>>);

/// The bookmarks of one node.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Page<T> {
    node: String,
    /// For a node that shares its name: its position in the group, and the size of the group.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    member: Option<(usize, usize)>,
    digest: String,
    /// The number of the first statement that is sketched.
    from: usize,
    sketch: String,
    /// The marks of the node's other `once` statements, which tell those from new ones.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    far_onces: String,
    marks: Vec<Bookmark<T>>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Bookmark<T> {
    /// Within the sketch.
    at: usize,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    id: Option<String>,
    words: String,
    kept: T,
}

/// What it takes to call an edited statement the same one.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Proof {
    /// It stands in the same place. That is enough to go on from.
    Place,
    /// It also reads much the same, since a new line in that place has not been seen.
    Wording,
}

/// A statement that the story no longer has.
pub(super) struct Lost {
    /// As a message speaks of it.
    pub name: String,
    /// New statements that it may have become.
    pub perhaps: Vec<Pc>,
}

impl<T> Default for Bookmarks<T> {
    fn default() -> Self {
        Self(Vec::new())
    }
}

impl<T> Bookmarks<T> {
    pub(super) fn new(
        story: &Compiled,
        places: impl IntoIterator<Item = (Pc, T)>,
        proof: Proof,
    ) -> Self {
        let mut by_node = BTreeMap::<_, Vec<_>>::new();
        for (pc, kept) in places {
            by_node.entry(story.program.statements[pc].node).or_default().push((pc, kept));
        }
        Self(
            by_node
                .into_iter()
                .map(|(node, places)| Page::new(story, node, places, proof))
                .collect(),
        )
    }

    pub(super) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub(super) fn find(
        &self,
        story: &Compiled,
        proof: Proof,
    ) -> Result<Vec<(&T, Result<Pc, Lost>)>> {
        let mut found = Vec::new();
        for page in &self.0 {
            found.extend(page.marks.iter().map(|mark| &mark.kept).zip(page.find(story, proof)?));
        }
        Ok(found)
    }
}

/// Whether the edit from `old` to `new` has left no doubt which statement the one at `pc` now is.
pub(crate) fn is_undisturbed(old: &Compiled, pc: Pc, new: &Compiled) -> bool {
    let page = Page::new(old, old.program.statements[pc].node, vec![(pc, ())], Proof::Place);
    page.unedited(new).is_some()
        || page.old_marks().is_ok_and(|marks| page.undisturbed(new, &marks).is_some())
}

/// The words by which a writer knows a statement. A block goes by the first thing in it.
fn excerpt(story: &Compiled, pc: Pc) -> String {
    let program = &story.program;
    let is_wordless = |pc: &Pc| {
        kind_of(program.statements[*pc].op).is_none_or(|it| it.is_container() || it == Kind::Node)
    };
    let pc = std::iter::successors(Some(pc), |pc| Some(pc.next()))
        .find(|pc| !is_wordless(pc))
        .unwrap_or(pc);
    let span = program.line_at(pc).map_or(program.statements[pc].span, |line| line.text.span);
    program.source[span].chars().take(EXCERPT_CHARS).collect()
}

/// The statement that reads clearly most like `words`, if that is like enough.
fn most_like(
    story: &Compiled,
    words: &str,
    among: impl Iterator<Item = Pc>,
    enough: f64,
) -> Option<Pc> {
    let likeness = |pc| strsim::normalized_damerau_levenshtein(words, &excerpt(story, pc));
    let mut alike: Vec<_> =
        among.map(|pc| (likeness(pc), pc)).filter(|it| it.0 >= enough).collect();
    alike.sort_by(|a, b| b.0.total_cmp(&a.0));
    match alike[..] {
        [best, second, ..] if best.0 - second.0 < 0.1 => None,
        _ => alike.first().map(|best| best.1),
    }
}

fn own_id(story: &Compiled, pc: Pc) -> Option<&str> {
    let Id::Own(id) = story.program.line_at(pc)?.id else { return None };
    Some(&story.program.source[id])
}

impl<T> Page<T> {
    fn new(story: &Compiled, id: NodeId, places: Vec<(Pc, T)>, proof: Proof) -> Self {
        let (node, sketch) = (&story.program.nodes[id], story.sketch(id));
        let numbers = places.iter().map(|(pc, _)| sketch.number_of(*pc));
        let from = numbers.clone().min().unwrap_or(0).saturating_sub(MARGIN);
        let to = sketch.marks.len().min(numbers.max().unwrap_or(0) + MARGIN + 1);
        let title = &story.program.titles[node.title];
        let is_nameless = title.is_group && node.subtitle.is_none();
        let bookmark = |(pc, kept)| {
            let id = own_id(story, pc).map(str::to_owned);
            Bookmark { at: sketch.number_of(pc) - from, id, words: excerpt(story, pc), kept }
        };
        let written = |marks: Range<usize>| {
            &sketch.written[marks.start * MARK_LENGTH..marks.end * MARK_LENGTH]
        };
        let onces = if proof == Proof::Wording { &sketch.onces[..] } else { &[] };
        let far_onces = onces.iter().filter(|at| !(from..to).contains(at));
        Self {
            node: story.program.name_of(node).to_owned(),
            member: is_nameless
                .then(|| (title.nodes.partition_point(|it| *it < id), title.nodes.len())),
            digest: sketch.digest.clone(),
            from,
            sketch: written(from..to).to_owned(),
            far_onces: far_onces.map(|&at| written(at..at + 1)).collect(),
            marks: places.into_iter().map(bookmark).collect(),
        }
    }

    fn find(&self, story: &Compiled, proof: Proof) -> Result<Vec<Result<Pc, Lost>>> {
        let by_id = |mark: &Bookmark<T>| mark.by_id(story);
        if let Some(sketch) = self.unedited(story) {
            let unmoved = |mark: &Bookmark<T>| {
                sketch.statements.get(self.from.checked_add(mark.at)?).copied()
            };
            let found = self.marks.iter().map(|mark| by_id(mark).or_else(|| unmoved(mark)).map(Ok));
            return found
                .collect::<Option<_>>()
                .ok_or_else(|| corrupt("a place is outside its node"));
        }
        let old = self.old_marks()?;
        if let Some(found) = self.undisturbed(story, &old) {
            return Ok(found.into_iter().map(Ok).collect());
        }
        let far_onces = self.far_onces.as_bytes().chunks(MARK_LENGTH).filter_map(Mark::read);
        let far_onces: HashSet<_> = far_onces.map(|mark| mark.key).collect();

        let align = |node: NodeId| {
            let sketch = story.sketch(node);
            let in_node = |pc: &Pc| story.program.statements[*pc].node == node;
            let known = |mark: &Bookmark<T>| {
                Some((mark.at, sketch.number_of(by_id(mark).filter(in_node)?)))
            };
            (sketch, Alignment::new(&old, &sketch.marks, self.marks.iter().filter_map(known)))
        };
        let (mut home, mut others) = (self.home(story, &old).map(align), HashMap::new());
        let exact = |(sketch, aligned): &(&Sketch, Alignment<'_>), at| {
            Some(sketch.statements[aligned.partner(at)?])
        };
        let mut find = |mark: &Bookmark<T>| {
            let mut moved = || {
                let node = story.program.statements[witness(story, &old, mark.at)?].node;
                exact(others.entry(node).or_insert_with(|| align(node)), mark.at)
            };
            let found = by_id(mark).or_else(|| exact(home.as_ref()?, mark.at)).or_else(&mut moved);
            let kind = old[mark.at].kind();
            let edited = |(sketch, aligned): &mut (&Sketch, Alignment<'_>)| {
                mark.edited(story, kind, sketch, aligned, proof).map_err(|mut perhaps| {
                    // It may have been both moved and reworded.
                    let is_new = |at: &&usize| {
                        aligned.is_stranger(**at, mark.at)
                            && !far_onces.contains(&sketch.marks[**at].key)
                            && mark.may_be(story, sketch.statements[**at])
                    };
                    let new = sketch.onces.iter().filter(is_new).take(COMPARED);
                    perhaps.extend(new.map(|at| sketch.statements[*at]));
                    perhaps
                })
            };
            let found = found.map(Ok).or_else(|| home.as_mut().map(edited));
            let found = found.unwrap_or_else(|| {
                Err(if kind == Kind::Node { self.heirs(story, &old) } else { Vec::new() })
            });
            found.map_err(|perhaps| Lost { name: self.describe(mark, kind), perhaps })
        };
        Ok(self.marks.iter().map(&mut find).collect())
    }

    fn old_marks(&self) -> Result<Vec<Mark>> {
        let old: Option<Vec<_>> =
            self.sketch.as_bytes().chunks(MARK_LENGTH).map(Mark::read).collect();
        let old = old.filter(|old| self.marks.iter().all(|mark| mark.at < old.len()));
        old.ok_or_else(|| corrupt("the sketch of a node is damaged"))
    }

    /// Every bookmark's statement, if no edit has come near any. That spares lining up the whole node.
    fn undisturbed(&self, story: &Compiled, old: &[Mark]) -> Option<Vec<Pc>> {
        let sketch = story.sketch(self.home(story, old)?);
        let find = |mark: &Bookmark<T>| match mark.id {
            Some(_) => mark.by_id(story),
            None => sketch.undisturbed(old, mark.at, MARGIN),
        };
        self.marks.iter().map(find).collect()
    }

    fn namesakes<'a>(&self, story: &'a Compiled) -> &'a [NodeId] {
        story.title_now(&self.node).map_or(&[], |title| &story.program.titles[title].nodes)
    }

    fn unedited<'a>(&self, story: &'a Compiled) -> Option<&'a Sketch> {
        let namesakes = self.namesakes(story);
        let in_place = self.member.and_then(|(position, _)| namesakes.get(position));
        let mut sketches = in_place.into_iter().chain(namesakes).map(|node| story.sketch(*node));
        sketches.find(|sketch| sketch.digest == self.digest)
    }

    /// The node that this one has become.
    fn home(&self, story: &Compiled, old: &[Mark]) -> Option<NodeId> {
        let namesakes = self.namesakes(story);
        if let ([only], None) = (namesakes, self.member) {
            return Some(*only);
        }
        let rare = old
            .iter()
            .filter(|mark| mark.rarity == Rarity::OnlyInStory && mark.kind() != Kind::Node);
        let node_of =
            |mark: &Mark| Some(story.program.statements[story.sole_owner(mark.key)?].node);
        let mut votes: Vec<_> = rare.clone().filter_map(node_of).collect();
        votes.sort_unstable();
        let wins = |share: &&[NodeId]| {
            let is_namesake = namesakes.binary_search(&share[0]).is_ok();
            2 * share.len() > if is_namesake { votes.len() } else { rare.clone().count() }
        };
        if let Some(share) = votes.chunk_by(|a, b| a == b).find(wins) {
            return Some(share[0]);
        }
        // With none of its words left, it is known by a `when` of its own, or by a like beginning.
        let head = old.first().filter(|mark| mark.kind() == Kind::Node)?;
        if let (Rarity::OnlyInStory, Some(enter)) = (head.rarity, story.sole_owner(head.key)) {
            return Some(story.program.statements[enter].node);
        }
        let enter = match self.marks.iter().find(|mark| mark.at == 0) {
            Some(mark) => most_like(story, &mark.words, self.heirs(story, old).into_iter(), LIKE)?,
            None => story.program.nodes[self.in_place(story)?].enter,
        };
        Some(story.program.statements[enter].node)
    }

    /// The node at its position in a group that has kept its size.
    fn in_place(&self, story: &Compiled) -> Option<NodeId> {
        let (namesakes, (position, size)) = (self.namesakes(story), self.member?);
        namesakes.get(position).copied().filter(|_| size == namesakes.len())
    }

    /// The heads of the nodes that this one may have become. If its group has shrunk, it is gone.
    fn heirs(&self, story: &Compiled, old: &[Mark]) -> Vec<Pc> {
        let (namesakes, in_place) = (self.namesakes(story), self.in_place(story));
        let has_shrunk = self.member.is_none_or(|(_, size)| size > namesakes.len());
        let is_heir = |node: &&NodeId| story.sketch(**node).marks[0].key == old[0].key;
        let heirs = namesakes.iter().take_while(|_| !has_shrunk).filter(is_heir).take(COMPARED);
        in_place
            .iter()
            .chain(heirs.filter(|node| Some(**node) != in_place))
            .map(|node| story.program.nodes[*node].enter)
            .collect()
    }

    fn describe(&self, mark: &Bookmark<T>, kind: Kind) -> String {
        let what = match kind {
            Kind::Node => "the node that begins",
            Kind::Line | Kind::Variant => "the line",
            Kind::Choice => "the choice that begins",
            Kind::Option => "the option",
            Kind::Once => "the `once` block that begins",
            _ => "the statement",
        };
        let id = mark.id.as_ref().map(|id| format!(" ({})", quoted(&format!("line:{id}"))));
        format!(
            "{what} {}{} in node {}",
            quoted(&mark.words),
            id.unwrap_or_default(),
            quoted(&self.node)
        )
    }
}

/// Where the statement now is, or the first thing in it, if nothing else in the story reads like it.
fn witness(story: &Compiled, old: &[Mark], at: usize) -> Option<Pc> {
    let inside = old[at + 1..].iter().take_while(|mark| mark.depth > old[at].depth).take(MARGIN);
    let rare =
        [&old[at]].into_iter().chain(inside).filter(|mark| mark.rarity == Rarity::OnlyInStory);
    rare.filter(|mark| !mark.kind().is_container() && mark.kind() != Kind::Node)
        .find_map(|mark| story.sole_owner(mark.key))
}

impl<T> Bookmark<T> {
    fn by_id(&self, story: &Compiled) -> Option<Pc> {
        story.program.line_ids.get(self.id.as_deref()?)
    }

    /// Two ids tell two lines apart, and an edit that keeps the id never comes here.
    fn may_be(&self, story: &Compiled, new: Pc) -> bool {
        self.id.is_none() || own_id(story, new).is_none()
    }

    /// The statement that it was reworded into, or else those that it may have been.
    fn edited(
        &self,
        story: &Compiled,
        kind: Kind,
        sketch: &Sketch,
        aligned: &mut Alignment<'_>,
        proof: Proof,
    ) -> Result<Pc, Vec<Pc>> {
        let may_be = |new: &usize| self.may_be(story, sketch.statements[*new]);
        let (successors, is_alone) = aligned.successors(self.at);
        let successors: Vec<_> = successors.filter(may_be).take(COMPARED).collect();
        let strangers: Vec<_> = aligned.strangers(self.at).filter(may_be).take(COMPARED).collect();
        // Options tend to differ in a word or two.
        let enough = if kind == Kind::Option || !is_alone { VERY_LIKE } else { LIKE };
        let like = |among: &[usize], enough| {
            let found = most_like(
                story,
                &self.words,
                among.iter().map(|new| sketch.statements[*new]),
                enough,
            );
            found.map(|pc| sketch.number_of(pc))
        };
        let found = match successors[..] {
            [only] if is_alone && proof == Proof::Place => Some(only),
            _ => like(&successors, enough).or_else(|| like(&strangers, VERY_LIKE)),
        };
        // Words that are the same were left unmatched because two statements fit them equally.
        let is_twin = |new: &usize| {
            !kind.is_container()
                && excerpt(story, sketch.statements[*new]) == self.words
                && self.words.chars().count() < EXCERPT_CHARS
        };
        if let Some(new) = found.filter(|new| !is_twin(new)) {
            aligned.join(self.at, new);
            return Ok(sketch.statements[new]);
        }
        let doubtful = strangers.into_iter().filter(|new| kind.is_container() || is_twin(new));
        Err(successors.into_iter().chain(doubtful).map(|new| sketch.statements[new]).collect())
    }
}
