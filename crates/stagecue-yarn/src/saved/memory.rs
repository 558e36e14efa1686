//! What a story remembers between runs, as a save holds it.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use stagecue::Result;
use stagecue_story::wording::quoted;

use super::bookmarks::{Bookmarks, Lost, Proof};
use super::roster::Heirs;
use super::sketch::is_once;
use super::value::SavedValue;
use super::{corrupt, mismatch};
use crate::machine::{Memory, Use};
use crate::program::{Home, Pc, TitleId, Type, Value, Variable};
use crate::story::Compiled;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct SavedMemory {
    /// The digest of the story, by which a renamed one is known.
    story: String,
    /// Those that have been set.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    variables: BTreeMap<String, SavedValue>,
    #[serde(skip_serializing_if = "String::is_empty")]
    roster: String,
    /// Each count with the digest of its node, by which a renamed one is known.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    visits: BTreeMap<String, (u32, String)>,
    #[serde(skip_serializing_if = "Bookmarks::is_empty")]
    uses: Bookmarks<Use>,
}

fn digest_of(story: &Compiled, title: TitleId) -> &str {
    story.program.titles[title].nodes.first().map_or("", |node| &story.sketch(*node).digest)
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
            (program.titles[title].name.to_string(), (count, digest_of(story, title).to_owned()))
        };
        let uses = memory.uses.iter().map(|(pc, used)| (*pc, *used));
        let variables: BTreeMap<_, _> =
            program.variables.iter().zip(memory.values()).filter_map(variable).collect();
        Self {
            story: story.digest().to_owned(),
            roster: if variables.is_empty() { "" } else { &story.roster().written }.to_owned(),
            variables,
            visits: memory.visits.iter().map(visit).collect(),
            uses: Bookmarks::new(story, uses, Proof::Wording),
        }
    }

    pub(crate) fn is_of(&self, story: &Compiled) -> bool {
        self.story == story.digest()
    }

    pub(crate) fn open(&self, story: &Compiled) -> Result<Memory> {
        let mut memory = Memory::new(&story.program);
        self.open_variables(story, &mut memory)?;
        self.open_visits(story, &mut memory);
        let found = self.uses.find(story, Proof::Wording)?;
        let known = found.iter().filter_map(|(used, pc)| Some((*pc.as_ref().ok()?, **used)));
        memory.uses.extend(known);
        let is_unspent = |pc: &Pc| is_once(&story.program, *pc) && !memory.uses.contains_key(pc);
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

    fn open_variables(&self, story: &Compiled, memory: &mut Memory) -> Result {
        let program = &story.program;
        let is_gone = |name: &String| program.variable_ids.get(name).is_none();
        let heirs = self.variables.keys().any(is_gone);
        let heirs = heirs.then(|| Heirs::new(program, story.roster(), &self.roster)).transpose()?;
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

    fn open_visits(&self, story: &Compiled, memory: &mut Memory) {
        let mut renamed = None;
        for (name, (count, digest)) in &self.visits {
            let title = story.title_now(name).or_else(|| {
                let renamed = renamed.get_or_insert_with(|| {
                    let titles = story.program.titles.iter().enumerate();
                    let unvisited = titles.filter(|(_, it)| {
                        it.visits_told_apart > 0 && !self.visits.contains_key(&*it.name)
                    });
                    let by_digest = unvisited
                        .map(|(at, _)| (TitleId::at(at), digest_of(story, TitleId::at(at))));
                    super::sketch::sole_owners(by_digest)
                });
                *renamed.get(&**digest)?
            });
            memory.visits.extend(title.map(|title| (title, *count)));
        }
    }
}
