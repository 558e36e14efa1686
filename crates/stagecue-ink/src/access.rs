//! How the game reads and writes a story's variables.

use stagecue::{Error, ErrorKind, Result};

use crate::story::Story;
use crate::value::{Stored, Value};
use crate::variables::Variables;

impl Variables {
    /// The value of a `VAR` or a `LIST`, unless the story declares none of that name.
    pub fn get<G>(&self, story: &Story<G>, name: &str) -> Option<Value> {
        let first = story.0.first_values.get(name)?;
        let changed = self.0.get(story.name()).and_then(|memory| memory.variables.get(name));
        Some(changed.unwrap_or(first).to_value())
    }

    /// Sets a `VAR` or a `LIST`. A running story sees it once its open line or choice is answered.
    ///
    /// # Errors
    ///
    /// If the story has no such variable or list item, or the value is not a finite number.
    pub fn set<G>(&mut self, story: &Story<G>, name: &str, value: impl Into<Value>) -> Result {
        let refuse = |why: String| {
            let reason = format!("cannot set `{name}` in the story `{}`: {why}", story.name());
            Error::from(ErrorKind::BadValue { reason })
        };
        let first =
            story.0.first_values.get(name).ok_or_else(|| refuse("it is not declared".into()))?;
        let mut value = Stored::of(value.into(), &story.0.export.items).map_err(refuse)?;
        let variables = &mut self.memory(story.name()).variables;
        keep_origins(variables.get(name).unwrap_or(first), &mut value);
        variables.insert(name.to_owned(), value);
        Ok(())
    }

    /// Gives a story its first values again, and forgets what was visited and picked in it.
    pub fn clear<G>(&mut self, story: &Story<G>) {
        self.0.remove(story.name());
    }
}

/// As in ink, a list that is emptied still knows which items it could hold.
fn keep_origins(old: &Stored, new: &mut Stored) {
    if let (Stored::List { list: held, origins: known }, Stored::List { list, origins }) =
        (old, new)
        && list.is_empty()
    {
        let of_items = held.keys().filter_map(|item| Some(item.split_once('.')?.0.to_owned()));
        *origins = of_items.chain(known.iter().cloned()).collect();
        origins.dedup();
    }
}
