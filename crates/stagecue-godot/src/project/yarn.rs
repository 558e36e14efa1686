//! Yarn files, which a game plays one by one, though a story may have many.

use std::collections::HashMap;

use stagecue_story::wording::quoted;
use stagecue_story::{AnyStory, Fault, Faults, Files, Report};

use super::kinds::has_extension;
use crate::game::Game;

/// For each variable, the first file of each story that has it.
pub(super) type Users = HashMap<String, Vec<String>>;

fn with_yarn<'a>(
    stories: impl Iterator<Item = &'a dyn AnyStory<Game>>,
) -> impl Iterator<Item = (String, &'a dyn AnyStory<Game>)> {
    let named = stories.filter_map(|story| Some((story.paths().into_iter().next()?, story)));
    named.filter(|(path, _)| has_extension(path, &["yarn", "yarnproject"]))
}

/// The title at which each file starts: `Start` if that is in it, or else its first.
pub(super) fn openings<'a>(
    stories: impl Iterator<Item = &'a dyn AnyStory<Game>>,
) -> HashMap<String, String> {
    let mut openings = HashMap::new();
    for place in with_yarn(stories).flat_map(|(_, story)| story.outline().places) {
        let Some(title) = place.name.as_deref().and_then(|it| it.split('.').next()) else {
            continue;
        };
        let opening = openings.entry(place.location.path.to_string());
        if title == "Start" {
            opening.insert_entry(title.to_owned());
        } else {
            opening.or_insert_with(|| title.to_owned());
        }
    }
    openings
}

pub(super) fn users<'a>(stories: impl Iterator<Item = &'a dyn AnyStory<Game>>) -> Users {
    let mut users = Users::new();
    for (path, story) in with_yarn(stories) {
        for variable in story.outline().variables {
            users.entry(variable.name).or_default().push(path.clone());
        }
    }
    users
}

/// Refuses a file outside any project that counts on a variable of another story. Yarn would give
/// it one of its own, which the other never sets.
pub(super) fn check_unshared(files: &Files, path: &str, users: &Users) -> Result<(), Report> {
    let source = files.read(path)?;
    let (text, mut mentions) = (source.text(), HashMap::new());
    for (at, _) in text.match_indices('$') {
        let name = text[at + 1..].split(|it: char| !it.is_alphanumeric() && it != '_').next();
        let before = text[..at].trim_end().strip_suffix("declare");
        let (_, is_declared) = mentions.entry(name.unwrap_or_default()).or_insert((at, false));
        *is_declared |= before.is_some_and(|it| it.trim_end().ends_with("<<"));
    }
    let mut faults = Faults::default();
    for (name, (at, _)) in mentions.into_iter().filter(|(_, (_, is_declared))| !is_declared) {
        let users = users.get(name).filter(|all| all.iter().any(|it| it == path));
        if let Some(other) = users.and_then(|all| all.iter().find(|it| *it != path)) {
            let variable = quoted(&format!("${name}"));
            let why = format!("{other} has {variable} too, but these are two stories");
            faults.add(Fault::error((at..at + 1 + name.len()).into(), why).help(
                "to share it, put a .yarnproject with `{ \"projectFileVersion\": 3 }` in a folder \
                 around both; to have one of its own, declare it here",
            ));
        }
    }
    if faults.is_empty() { Ok(()) } else { Err(Report::of(&source, faults)) }
}
