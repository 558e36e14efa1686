//! Finding the folder that the paths of stories start from.

use std::collections::BTreeSet;
use std::iter::successors;

use stagecue_host::ProjectFile;

use super::kinds::{has_extension, is_story};
use crate::engine::error::{Error, Result};
use crate::engine::files::{Folder, file_name};

/// Each folder that has a project file, or else translations. With none, it is the deepest that holds
/// every story.
pub(crate) fn all_roots() -> Vec<Folder> {
    let game = Folder::of_game();
    let (files, paths) = (game.files(), game.list().files);
    let around = |path: &String| Folder::around(&game.join(path));
    let projects = paths.iter().filter(|path| file_name(path) == ProjectFile::PATH);
    let projects = Vec::from_iter(projects.map(around));
    if !projects.is_empty() {
        return projects;
    }
    let stories = BTreeSet::from_iter(paths.iter().filter(|it| is_story(&files, it)).map(around));
    // A translation knows a graph by its path, so a story in a new place must not move the root.
    let languages = paths.iter().filter(|path| has_extension(path, &["ftl"])).map(around);
    let mut translated = BTreeSet::from_iter(
        languages.filter_map(|it| it.parent().filter(|above| above.join("lang/") == it.join(""))),
    );
    translated.retain(|root| stories.iter().any(|it| root.path_to(&it.join("")).is_some()));
    match translated.is_empty() {
        true => Vec::from_iter(common_ancestor(&stories)),
        false => Vec::from_iter(translated),
    }
}

fn common_ancestor(folders: &BTreeSet<Folder>) -> Option<Folder> {
    let holds_all = |it: &Folder| folders.iter().all(|other| it.path_to(&other.join("")).is_some());
    successors(folders.first().cloned(), Folder::parent).find(holds_all)
}

/// The root of a director whose `root` property is `chosen`.
pub(crate) fn find(chosen: &str) -> Result<Folder> {
    if !chosen.is_empty() {
        let root = Folder::new(chosen);
        let missing = || Error::misuse(format!("the director's root, {chosen}, is not a folder"));
        return root.exists().then_some(root).ok_or_else(missing);
    }
    match &all_roots()[..] {
        [] => Ok(Folder::of_game()),
        [root] => Ok(root.clone()),
        [one, another, ..] => Err(Error::misuse(format!(
            "both {one} and {another} have a {} or translations; set the director's `root` to one",
            ProjectFile::PATH
        ))),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_root_holds_every_story() {
        let root =
            |folders: &[&str]| common_ancestor(&folders.iter().map(|it| Folder::new(it)).collect());
        assert_eq!(root(&["res://a/b", "res://a/bc/d"]), Some(Folder::new("res://a")));
        assert_eq!(root(&["res://a", "res://b"]), Some(Folder::of_game()));
    }
}
