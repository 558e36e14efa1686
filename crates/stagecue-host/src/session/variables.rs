//! Showing variables to a person, and changing them as a person types.

use serde_json::Value;
use stagecue_story::wording::nearest;
use stagecue_story::{Owner, SetError, Variable};

use super::Session;
use super::progress::Game;
use crate::error::Error;

impl<G: Game> Session<G> {
    /// The story's variables as they now are.
    pub fn variables(&self) -> Vec<Variable> {
        self.story().map(|story| story.variables(&self.director)).unwrap_or_default()
    }

    /// Sets a variable from text that a person typed.
    ///
    /// `name` may go without a leading `$`. If several have the name, it means that of the
    /// main run, then that of the story's first file, then the shared one; `path#name` means that of
    /// another file. `value` is JSON, but a string may go without quotes.
    ///
    /// # Errors
    ///
    /// If no one variable is meant, or it cannot hold the value.
    pub fn set_variable(&mut self, name: &str, value: &str) -> Result<(), Error> {
        let variable = self.find(name)?;
        let Some(story) = &self.story else { return Err(SetError::Unknown(variable.id).into()) };
        let parsed = serde_json::from_str::<Value>(value).ok();
        let parsed = parsed.filter(|parsed| parsed.is_string() || !variable.value.is_string());
        let mut set = |value| story.set_variable(&mut self.director, &variable.id, value);
        match parsed.map(&mut set) {
            None | Some(Err(SetError::Unfit { .. })) => Ok(set(value.into())?),
            Some(outcome) => Ok(outcome?),
        }
    }

    fn find(&self, written: &str) -> Result<Variable, Error> {
        let (file, name) =
            written.rsplit_once('#').map_or((None, written), |(file, name)| (Some(file), name));
        let is_of = |owner: &Owner, file: &str| matches!(owner, Owner::File(path) if path == file);
        let mut variables = self.variables();
        variables.retain(|it| file.is_none_or(|file| is_of(&it.id.owner, file)));
        let named: Vec<_> = variables.iter().filter(|it| bare(&it.id.name) == bare(name)).collect();
        let first_file = self.story().and_then(|story| story.paths().into_iter().next());
        let owners = [
            Some(Owner::Run(self.progress.main_run)),
            first_file.map(Owner::File),
            Some(Owner::Story),
        ];
        let preferred =
            owners.iter().flatten().find_map(|owner| named.iter().find(|it| it.id.owner == *owner));
        match (preferred.or(named.first()), named.get(1).map(|it| &it.id.owner)) {
            (Some(_), Some(Owner::File(path))) if preferred.is_none() => {
                Err(Error::AmbiguousVariable { name: name.to_owned(), path: path.clone() })
            }
            (Some(&variable), _) => Ok(variable.clone()),
            (None, _) => {
                let nearest = nearest(bare(name), variables.iter().map(|it| bare(&it.id.name)));
                Err(Error::NoSuchVariable {
                    name: written.to_owned(),
                    nearest: nearest.map(str::to_owned),
                })
            }
        }
    }
}

fn bare(name: &str) -> &str {
    name.trim_start_matches('$')
}
