//! Telling stories from other files, and finding the folder that their paths start from.

use std::collections::BTreeSet;
use std::iter::successors;

use stagecue_story::Files;

use crate::engine::error::{Error, Result};
use crate::engine::files::Folder;

pub(crate) const PROJECT_FILE: &str = stagecue_host::ProjectFile::PATH;

/// The types of node by which a JSON file is known to be a graph. `story_loader.gd` has them too.
const TELLING_TYPES: [&str; 6] = ["say", "choice", "action", "call", "wait", "end"];

pub(crate) fn has_extension(path: &str, extensions: &[&str]) -> bool {
    let extension = path.rsplit_once('.').map_or("", |(_, last)| last);
    extensions.iter().any(|it| it.eq_ignore_ascii_case(extension))
}

/// Whether a director should try to read the file. If it is something else, no one plays it.
pub(crate) fn may_be_story(files: &Files, path: &str) -> bool {
    judge(files, path, |text| text.contains("\"nodes\""))
}

/// Whether the file is meant as a story, so that its faults are worth showing.
pub(crate) fn is_story(files: &Files, path: &str) -> bool {
    judge(files, path, is_graph)
}

fn judge(files: &Files, path: &str, is_graph: fn(&str) -> bool) -> bool {
    let tells = |text: &str| text.contains("\"inkVersion\"") || is_graph(text);
    has_extension(path, &["yarn", "yarnproject", "c11r"])
        || has_extension(path, &["json", "jsonc"])
            && files.read(path).is_ok_and(|it| tells(it.text()))
}

fn is_graph(text: &str) -> bool {
    let types = text.split("\"type\"").skip(1).filter_map(|after| {
        after.trim_start().strip_prefix(':')?.trim_start().strip_prefix('"')?.split('"').next()
    });
    let mut types = types.map(str::to_ascii_lowercase);
    text.contains("\"nodes\"") && types.any(|it| TELLING_TYPES.contains(&it.as_str()))
}

/// Each folder that has a project file, or else translations. With none, it is the deepest that holds
/// every story.
pub(crate) fn all_roots() -> Vec<Folder> {
    let game = Folder::of_game();
    let (files, paths) = (game.files(), game.list().files);
    let around = |path: &String| Folder::around(&game.join(path));
    let projects = paths.iter().filter(|path| path.rsplit('/').next() == Some(PROJECT_FILE));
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
            "both {one} and {another} have a {PROJECT_FILE} or translations; set the director's \
             `root` to one"
        ))),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_graph_is_known_even_when_it_is_cut_short() {
        assert!(is_graph("{ \"nodes\": [{ \"type\" :\n \"Say\", \"text"));
        assert!(!is_graph(r#"{ "nodes": [{ "type": "skill", "say": "say" }] }"#));
    }

    #[test]
    fn the_root_holds_every_story() {
        let root =
            |folders: &[&str]| common_ancestor(&folders.iter().map(|it| Folder::new(it)).collect());
        assert_eq!(root(&["res://a/b", "res://a/bc/d"]), Some(Folder::new("res://a")));
        assert_eq!(root(&["res://a", "res://b"]), Some(Folder::of_game()));
    }
}
