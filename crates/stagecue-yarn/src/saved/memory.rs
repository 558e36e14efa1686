//! What a story remembers between runs, as a save holds it.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use stagecue::Result;
use stagecue_story::wording::quoted;

use super::bookmarks::{Bookmarks, Lost, Proof};
use super::value::SavedValue;
use super::{corrupt, mismatch};
use crate::machine::{Memory, Use};
use crate::program::{Home, Op, Pc, Program, TitleId, Type, Value, Variable};
use crate::story::Compiled;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct SavedMemory {
    /// The digest of the story, by which a renamed one is known.
    story: String,
    /// Those that have been set.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    variables: BTreeMap<String, SavedValue>,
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
        Self {
            story: story.digest().to_owned(),
            variables: program.variables.iter().zip(memory.values()).filter_map(variable).collect(),
            visits: memory.visits.iter().map(visit).collect(),
            uses: Bookmarks::new(story, memory.uses.iter().map(|(pc, used)| (*pc, *used))),
        }
    }

    pub(crate) fn is_of(&self, story: &Compiled) -> bool {
        self.story == story.digest()
    }

    pub(crate) fn open(&self, story: &Compiled) -> Result<Memory> {
        let mut memory = Memory::new(&story.program);
        self.open_variables(&story.program, &mut memory)?;
        self.open_visits(story, &mut memory);
        for (used, found) in self.uses.find(story, Proof::Wording)? {
            match found {
                Ok(pc) => _ = memory.uses.insert(pc, *used),
                Err(Lost { name, perhaps }) => {
                    if used.is_spent && perhaps.iter().any(|pc| is_once(&story.program, *pc)) {
                        return Err(mismatch(format!(
                            "the save has used up {name}, and cannot tell whether that was reworded or replaced"
                        )));
                    }
                }
            }
        }
        Ok(memory)
    }

    fn open_variables(&self, program: &Program, memory: &mut Memory) -> Result {
        for (name, saved) in &self.variables {
            let Some(id) = program.variable_ids.get(name) else { continue };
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

fn is_once(program: &Program, pc: Pc) -> bool {
    match program.statements[pc].op {
        Op::Test { guard, .. } => guard.once,
        Op::Enter => program.node_at(pc).when.iter().any(|guard| guard.once),
        _ => program.line_at(pc).is_some_and(|line| line.guard.once),
    }
}
