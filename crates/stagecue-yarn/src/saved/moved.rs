//! Following nodes from one story into another, as when a story is split.

use std::iter;

use stagecue::Result;

use super::bookmarks::Proof;
use super::memory::SavedMemory;
use super::sample;
use crate::machine::Memory;
use crate::story::Compiled;

/// Whether a save knows a story.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Newness {
    /// It does not, so the story may be a part that has been split off.
    New,
    /// It does, so the story had variables of its own.
    Known,
}

impl SavedMemory {
    pub(crate) fn is_unedited(&self, story: &Compiled) -> bool {
        self.story == story.digest()
    }

    /// Whether these stories have most of its text between them.
    pub(crate) fn is_spread_over<'a>(&self, stories: impl Iterator<Item = &'a Compiled>) -> bool {
        let found = Vec::from_iter(stories.map(|story| sample::find(story, &self.sample)));
        let lines = found.first().map_or(0, Vec::len);
        let kept = (0..lines).filter(|&line| found.iter().any(|it| it[line].is_some())).count();
        kept > 1 && 2 * kept > lines
    }

    /// What goes with the text that `story` has taken from this one's, of which the `rest` is left.
    /// Nothing, if there is no sign that it has taken any.
    pub(crate) fn moved_to(
        &self,
        story: &Compiled,
        newness: Newness,
        rest: Option<&Compiled>,
    ) -> Result<Option<Memory>> {
        let is_left =
            |name: &str| rest.is_some_and(|it| it.program.variable_ids.get(name).is_some());
        let mut memory = Memory::new(&story.program);
        let uses = |story| self.uses.find(story, Proof::Wording);
        let left = rest.map(uses).transpose()?.into_iter().flatten().map(|(_, pc)| pc.is_ok());
        let used = not_left(uses(story)?, left).filter_map(|(used, pc)| Some((pc.ok()?, *used)));
        memory.uses.extend(used);

        let has_lines_of = |sample: &str| {
            let left = rest.into_iter().flat_map(|rest| sample::find(rest, sample));
            not_left(sample::find(story, sample), left.map(|pc| pc.is_some()))
                .any(|it| it.is_some())
        };
        let samples = self.visits.values().map(|visits| &visits.2).chain([&self.sample]);
        let shared = story.roster().shared_with(&self.roster, &self.passages)?;
        let has_moved = samples.into_iter().any(|sample| has_lines_of(sample))
            || shared.into_iter().any(|id| !is_left(&story.program.variables[id].name))
            || !memory.uses.is_empty();
        if !has_moved {
            return Ok(None);
        }

        let left = rest.into_iter().flat_map(|rest| self.visits_in(rest)).map(|it| it.0.is_some());
        let visits = not_left(self.visits_in(story), left);
        memory.visits.extend(visits.filter_map(|(title, count)| Some((title?, count))));
        let mut variables = self.variables.clone();
        variables.retain(|name, _| {
            story.program.variable_ids.get(name).is_some()
                && (newness == Newness::New || !is_left(name))
        });
        Self { variables, ..Self::default() }.open_variables(story, &mut memory)?;
        Ok(Some(memory))
    }
}

/// Those of `items` that are not left where they were. With no such flags, none is.
fn not_left<T>(items: Vec<T>, left: impl Iterator<Item = bool>) -> impl Iterator<Item = T> {
    let flagged = items.into_iter().zip(left.chain(iter::repeat(false)));
    flagged.filter_map(|(item, is_left)| (!is_left).then_some(item))
}
