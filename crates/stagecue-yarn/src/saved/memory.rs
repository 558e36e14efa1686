//! What a story remembers between runs, as a save holds it.

use std::cell::LazyCell;
use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use stagecue::Result;
use stagecue_story::wording::quoted;

use super::bookmarks::{Bookmarks, Lost, Proof};
use super::roster::Heirs;
use super::sketch::{Sketch, sole_owners};
use super::value::SavedValue;
use super::{corrupt, mismatch, sample};
use crate::machine::{Memory, Use};
use crate::program::{Home, Pc, TitleId, Type, Value, Variable};
use crate::story::Compiled;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct SavedMemory {
    /// The digest of the story, by which a renamed one is known.
    pub(super) story: String,
    /// Some of its lines, for when it has been edited too.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub(super) sample: String,
    /// Those that have been set.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub(super) variables: BTreeMap<String, SavedValue>,
    #[serde(skip_serializing_if = "String::is_empty")]
    pub(super) roster: String,
    #[serde(skip_serializing_if = "String::is_empty")]
    pub(super) passages: String,
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub(super) visits: BTreeMap<String, Visits>,
    #[serde(skip_serializing_if = "Bookmarks::is_empty")]
    pub(super) uses: Bookmarks<Use>,
}

/// A count, with the digest and a sample of its node, by which a renamed one is known.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Visits(u32, String, #[serde(default)] pub(super) String);

fn sketch_of(story: &Compiled, title: TitleId) -> Option<&Sketch> {
    story.program.titles[title].nodes.first().map(|node| story.sketch(*node))
}

/// The title of the node that now has most of the sample of the one that was called `name`.
fn holder(story: &Compiled, name: &str, sample: &str) -> Option<TitleId> {
    let is_member = name.contains('.');
    let title = |pc| story.program.node_at(pc).titles().nth(usize::from(is_member));
    let titles = Vec::from_iter(sample::find(story, sample).into_iter().map(|pc| title(pc?)));
    let has_most =
        |it: &&Option<_>| 2 * titles.iter().filter(|own| own == it).count() > titles.len();
    *titles.iter().find(has_most)?
}

impl SavedMemory {
    pub(crate) fn of(story: &Compiled, memory: &Memory) -> Self {
        let program = &story.program;
        let variable = |(variable, value): (&Variable, &Option<Value>)| {
            let value = value.as_ref()?;
            let case =
                program.case_name(variable.ty, value).map(|name| SavedValue::Case(name.to_owned()));
            Some((variable.name.to_string(), case.unwrap_or_else(|| SavedValue::of(value))))
        };
        let visit = |(&title, &count): (&TitleId, &u32)| {
            let known = sketch_of(story, title).map(|it| (it.digest.clone(), it.sample.clone()));
            let (digest, sample) = known.unwrap_or_default();
            (program.titles[title].name.to_string(), Visits(count, digest, sample))
        };
        let uses = memory.uses.iter().map(|(pc, used)| (*pc, *used));
        let variables: BTreeMap<_, _> =
            program.variables.iter().zip(memory.values()).filter_map(variable).collect();
        let roster = (!variables.is_empty()).then(|| story.roster());
        Self {
            story: story.digest().to_owned(),
            sample: story.sample().to_owned(),
            roster: roster.map(|it| it.written.clone()).unwrap_or_default(),
            passages: roster.map(|it| it.passages.clone()).unwrap_or_default(),
            variables,
            visits: memory.visits.iter().map(visit).collect(),
            uses: Bookmarks::new(story, uses, Proof::Wording),
        }
    }

    /// Two stories may well share one line, but not most of a sample.
    pub(crate) fn is_of(&self, story: &Compiled) -> bool {
        let lines = sample::find(story, &self.sample);
        let kept = lines.iter().flatten().count();
        self.story == story.digest() || (kept > 1 && 2 * kept > lines.len())
    }

    /// Whether their stories read much the same, so that no text can tell which is which.
    pub(crate) fn is_like(&self, other: &Self) -> bool {
        self.story == other.story || sample::is_mostly_in(&self.sample, &other.sample)
    }

    pub(crate) fn open(&self, story: &Compiled) -> Result<Memory> {
        let mut memory = Memory::new(&story.program);
        self.open_variables(story, &mut memory)?;
        let visits = self.visits_in(story).into_iter();
        memory.visits.extend(visits.filter_map(|(title, count)| Some((title?, count))));
        let found = self.uses.find(story, Proof::Wording)?;
        let known = found.iter().filter_map(|(used, pc)| Some((*pc.as_ref().ok()?, **used)));
        memory.uses.extend(known);
        let is_unspent = |pc: &Pc| story.program.is_once(*pc) && !memory.uses.contains_key(pc);
        for (used, found) in found {
            if let Err(Lost { name, perhaps }) = found
                && used.is_spent
                && perhaps.iter().any(is_unspent)
            {
                return Err(mismatch(format!(
                    "the save has used up {name}, and cannot tell whether that was reworded or replaced"
                )));
            }
        }
        Ok(memory)
    }

    pub(super) fn open_variables(&self, story: &Compiled, memory: &mut Memory) -> Result {
        let program = &story.program;
        let is_gone = |name: &String| program.variable_ids.get(name).is_none();
        let heirs = self.variables.keys().any(is_gone);
        let heirs = heirs
            .then(|| Heirs::new(program, story.roster(), &self.roster, &self.passages))
            .transpose()?;
        for (name, saved) in &self.variables {
            let id = match &heirs {
                Some(heirs) if is_gone(name) => heirs.of(name)?,
                _ => program.variable_ids.get(name),
            };
            let Some(id) = id else { continue };
            let Variable { ty, home: Home::Stored(_), .. } = program.variables[id] else {
                continue;
            };
            let value = match (saved, ty) {
                (SavedValue::Case(case), Type::Enum(_)) => program.case_named(ty, case).cloned(),
                _ => saved.to_raw().and_then(|value| program.fit(ty, value)),
            };
            let unfit = || {
                let held = match saved {
                    SavedValue::Case(case) => format!(".{case}"),
                    raw => raw.to_raw().map(|value| value.to_string()).unwrap_or_default(),
                };
                let (name, held, wanted) = (quoted(name), quoted(&held), program.describe(ty));
                mismatch(format!("the variable {name} holds {held}, which is not {wanted}"))
            };
            memory
                .store(id, Some(value.ok_or_else(unfit)?))
                .map_err(|problem| corrupt(&problem))?;
        }
        Ok(())
    }

    /// Each count, with the title that it now belongs to.
    pub(super) fn visits_in(&self, story: &Compiled) -> Vec<(Option<TitleId>, u32)> {
        let titles = &story.program.titles;
        let is_unvisited = |title: &TitleId| {
            titles[*title].visits_told_apart > 0 && !self.visits.contains_key(&*titles[*title].name)
        };
        let by_digest = LazyCell::new(|| {
            let unvisited = (0..titles.len()).map(TitleId::at).filter(is_unvisited);
            sole_owners(unvisited.filter_map(|it| Some((it, &*sketch_of(story, it)?.digest))))
        });
        let find = |(name, Visits(count, digest, sample)): (&String, &Visits)| {
            let title = (story.title_now(name))
                .or_else(|| *by_digest.get(&**digest)?)
                .or_else(|| holder(story, name, sample).filter(is_unvisited));
            (title, *count)
        };
        self.visits.iter().map(find).collect()
    }
}
