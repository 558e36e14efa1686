//! Names that outlast an edit.
//!
//! ink names an option, a sequence or a line by its position, which every insertion moves. So a save
//! also holds a *mark* for each: a few clues to what it says and to what is around it. A knot's marks
//! are worked out when they are first needed.

mod clue;
mod survey;

use std::cell::OnceCell;
use std::collections::{BTreeMap, HashMap, HashSet};

use self::clue::{Clue, Index, Lead};
use self::survey::{COUNTED_WAYS, LANDMARK_WAYS, survey};
use super::Script;
use crate::export::{ContainerId, Op, Pc, Program};

/// Between a knot's name and a mark. No ink name has it.
pub(super) const MARK_SIGN: char = '#';

pub(super) struct Marks(BTreeMap<ContainerId, Knot>);

#[derive(Default)]
struct Knot {
    digest: OnceCell<String>,
    atlas: OnceCell<Atlas>,
}

struct Atlas {
    landmarks: Vec<(Pc, [Clue; LANDMARK_WAYS])>,
    by_landmark_clue: Index<Pc>,
    by_counted_clue: Index<ContainerId>,
    options: BTreeMap<Pc, Clue>,
    lasting_names: BTreeMap<ContainerId, String>,
    by_writers_name: HashMap<String, ContainerId>,
}

impl Marks {
    pub(super) fn new(program: &Program) -> Self {
        let knots = program.knots().chain(program.declarations());
        Self(knots.map(|knot| (knot, Knot::default())).collect())
    }
}

impl Atlas {
    fn new(program: &Program, knot: ContainerId) -> Self {
        let findings = survey(program, knot);
        let by_counted_clue = Index::new(&findings.counted);
        let named = findings.named.iter().map(|id| (writers_name(program, *id), *id));
        let by_writers_name = HashMap::from_iter(named);
        let marked = findings.counted.iter().filter_map(|(id, clues)| {
            let mark = by_counted_clue.mark(clues);
            let name = format!("{}{MARK_SIGN}{mark}", program.name_of(knot));
            mark.contains(char::is_alphanumeric).then_some((*id, name))
        });
        let named = by_writers_name.iter().map(|(name, id)| (*id, name.clone()));
        Self {
            lasting_names: marked.chain(named).collect(),
            by_landmark_clue: Index::new(&findings.landmarks),
            landmarks: findings.landmarks,
            options: findings.options,
            by_counted_clue,
            by_writers_name,
        }
    }
}

/// As the writer would divert to it: `knot.stitch.label`.
fn writers_name(program: &Program, container: ContainerId) -> String {
    if program.is_section(container) {
        return program.path(container);
    }
    match program.section_at(program.containers[container].enter) {
        ContainerId::ROOT => program.name_of(container).to_owned(),
        section => format!("{}.{}", program.path(section), program.name_of(container)),
    }
}

/// A run stands at these with text still to show. At any other landmark, it stands after it.
fn is_stood_at(op: Op) -> bool {
    matches!(op, Op::Done | Op::End | Op::RunOut)
}

impl Script {
    pub(super) fn digest(&self, knot: ContainerId) -> &str {
        self.marks.0[&knot].digest.get_or_init(|| self.program.digest(knot))
    }

    fn atlas(&self, knot: ContainerId) -> &Atlas {
        self.marks.0[&knot].atlas.get_or_init(|| Atlas::new(&self.program, knot))
    }

    pub(super) fn mark_of(&self, landmark: Pc) -> Option<String> {
        let atlas = self.atlas(self.program.knot_at(landmark));
        let at = atlas.landmarks.binary_search_by_key(&landmark, |(pc, _)| *pc).ok()?;
        Some(atlas.by_landmark_clue.mark(&atlas.landmarks[at].1))
    }

    /// The landmark with this mark, unless it is gone or there is a doubt.
    pub(super) fn landmark(&self, knot: ContainerId, mark: &str) -> Option<Pc> {
        let index = &self.atlas(knot).by_landmark_clue;
        match std::array::from_fn::<_, LANDMARK_WAYS, _>(|way| {
            index.follow(Clue::read(mark).nth(way).flatten())
        }) {
            [Lead::One(pc), ..] | [_, Lead::One(pc), ..] => Some(pc),
            [.., Lead::One(pc), Lead::Nothing] | [.., Lead::Nothing, Lead::One(pc)] => Some(pc),
            [.., Lead::One(after_previous), Lead::One(before_next)] => {
                (after_previous == before_next).then_some(after_previous)
            }
            _ => None,
        }
    }

    /// The mark of a run whose next instruction is at `pc`.
    pub(super) fn mark_before(&self, pc: Pc) -> Option<String> {
        let is_stood_at = |pc: &Pc| is_stood_at(self.program.ops[*pc]);
        let behind = Some(pc.previous()).filter(|it| !is_stood_at(it));
        behind.into_iter().chain(Some(pc).filter(is_stood_at)).find_map(|it| self.mark_of(it))
    }

    /// The reverse of [`mark_before`](Self::mark_before).
    pub(super) fn pc_after(&self, knot: ContainerId, mark: &str) -> Option<Pc> {
        let landmark = self.landmark(knot, mark)?;
        Some(if is_stood_at(self.program.ops[landmark]) { landmark } else { landmark.next() })
    }

    fn option_clue(&self, option: Pc) -> Option<Clue> {
        self.atlas(self.program.knot_at(option)).options.get(&option).copied()
    }

    /// A clue to the text and the condition of each option.
    pub(super) fn option_clues(&self, options: impl Iterator<Item = Pc>) -> String {
        Clue::write(options.map(|option| self.option_clue(option)))
    }

    pub(super) fn options_not_in(&self, clues: &str, options: impl Iterator<Item = Pc>) -> Vec<Pc> {
        let known = HashSet::<_>::from_iter(Clue::read(clues));
        options.filter(|option| !known.contains(&self.option_clue(*option))).collect()
    }

    /// The writer's name for it, or its knot and mark, or else its path.
    pub(super) fn lasting_name(&self, container: ContainerId) -> String {
        if self.program.is_section(container) {
            return self.program.path(container);
        }
        let names = &self.atlas(self.program.containers[container].knot).lasting_names;
        names.get(&container).cloned().unwrap_or_else(|| self.program.path(container))
    }

    /// What each of these lasting names now stands for. No two marks lead to the same container,
    /// and the one with the surer clue has it.
    pub(super) fn containers(&self, names: &[&str]) -> Vec<Option<ContainerId>> {
        let mut found = Vec::from_iter(names.iter().map(|name| self.container_by_name(name)));
        let mut marked = Vec::from_iter(names.iter().enumerate().filter_map(|(at, name)| {
            let (knot, mark) = name.split_once(MARK_SIGN)?;
            Some((at, &self.atlas(self.program.knot(knot)?).by_counted_clue, mark))
        }));
        let mut taken = HashSet::new();
        for way in 0..COUNTED_WAYS {
            marked.retain(|(at, index, mark)| {
                match index.follow(Clue::read(mark).nth(way).flatten()) {
                    Lead::One(container) if taken.insert(container) => {
                        found[*at] = Some(container);
                        false
                    }
                    _ => true,
                }
            });
        }
        found
    }

    fn container_by_name(&self, name: &str) -> Option<ContainerId> {
        if name.contains(MARK_SIGN) {
            return None;
        }
        self.program.find_container(name).or_else(|| {
            let knot = self.program.knot(name.split('.').next()?).unwrap_or(ContainerId::ROOT);
            self.atlas(knot).by_writers_name.get(name).copied()
        })
    }
}
