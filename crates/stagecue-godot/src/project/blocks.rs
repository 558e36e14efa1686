//! The list of a game's Callables that the project file names, for tools.

use std::rc::Rc;

use serde::Deserialize;
use serde_json::Value as Json;
use stagecue_graph::Catalog;
use stagecue_host::{ProjectFile, replace_file};
use stagecue_story::{Source, Type, Value};

use crate::calls::formats::blocks;
use crate::calls::signature::{Kind, Port, Signature};
use crate::engine::error::{Error, Result};
use crate::engine::files::Folder;
use crate::engine::on_disk;

const DEFAULT_LIST: &str = "blocks.json";

#[derive(Deserialize)]
struct Listed {
    name: String,
    #[serde(default)]
    doc: String,
    #[serde(default)]
    pure: bool,
    inputs: Vec<ListedPort>,
    outputs: Vec<ListedPort>,
}

#[derive(Deserialize)]
struct ListedPort {
    name: String,
    #[serde(rename = "type")]
    carries: Json,
    #[serde(default)]
    doc: String,
    icon: Option<String>,
    default: Option<Value>,
}

pub(crate) fn project_file(root: &Folder) -> Result<ProjectFile> {
    ProjectFile::read(&root.files()).map_err(|report| root.faulty(report))
}

pub(crate) fn list_path(project: &ProjectFile) -> Option<&str> {
    project.paths().find(|path| *path != ProjectFile::PATH)
}

/// `added`, and all that the list has beside. So a story loads before its level adds what it calls.
pub(crate) fn with_listed(project: &ProjectFile, mut added: Vec<Signature>) -> Vec<Signature> {
    let listed = project.blocks().into_iter().flat_map(own_blocks);
    let listed = listed.filter_map(|it| Listed::deserialize(it).ok().map(Signature::from));
    let others = Vec::from_iter(listed.filter(|it| added.iter().all(|own| own.name != it.name)));
    added.extend(others);
    added.sort_by(|a, b| a.name.cmp(&b.name));
    added
}

/// Adds to the list, and names it in the project file. What would not change is not written.
pub(crate) fn write(root: &Folder, added: Vec<Signature>) -> Result {
    let settings = text(root, ProjectFile::PATH)?.unwrap_or_else(|| "{\n}\n".to_owned());
    let name = format!("\"{DEFAULT_LIST}\"");
    // Deleting the list is the way to start it anew.
    let is_named = settings.contains(&name);
    if !is_named && project_file(root)?.blocks().is_none() {
        if settings.contains("\"blocks\"") {
            let file = root.join(ProjectFile::PATH);
            return Err(Error::misuse(format!("{file}: give `blocks` a path, such as {name}")));
        }
        match text(root, DEFAULT_LIST)?.map(|it| Catalog::from_json(&it)) {
            Some(Err(why)) => {
                return Err(Error::misuse(format!("{}: {why}", root.join(DEFAULT_LIST))));
            }
            Some(Ok(_)) => {}
            None => write_list(root, DEFAULT_LIST, &[])?,
        }
        store(root, ProjectFile::PATH, &with_key(&settings, &format!("\"blocks\": {name}")))?;
    } else if is_named && !root.has(DEFAULT_LIST) {
        write_list(root, DEFAULT_LIST, &[])?;
    }
    let project = project_file(root)?;
    write_list(root, list_path(&project).unwrap_or(DEFAULT_LIST), &with_listed(&project, added))
}

fn write_list(root: &Folder, path: &str, signatures: &[Signature]) -> Result {
    let own = own_blocks(blocks(signatures, &Rc::default()).catalog());
    store(root, path, &format!("{:#}\n", serde_json::json!({ "blocks": own })))
}

/// Without those of `core`, which every tool knows.
fn own_blocks(catalog: &Catalog) -> Vec<Json> {
    let list: Json = serde_json::from_str(&catalog.to_json()).unwrap_or_default();
    let is_own = |it: &&Json| it["name"].as_str().is_some_and(|name| !name.starts_with("core."));
    list["blocks"].as_array().into_iter().flatten().filter(is_own).cloned().collect()
}

fn text(root: &Folder, path: &str) -> Result<Option<String>> {
    let source = root.has(path).then(|| root.files().read(path)).transpose();
    Ok(source.map_err(|report| root.faulty(report))?.map(Source::into_text))
}

fn store(root: &Folder, path: &str, new: &str) -> Result {
    // Git may have changed its line ends.
    if text(root, path)?.is_some_and(|old| old.lines().eq(new.lines())) {
        return Ok(());
    }
    Ok(replace_file(&on_disk(&root.join(path)), new.as_bytes())?)
}

/// Puts `entry` first in a sound JSON object, and keeps its comments and layout.
fn with_key(object: &str, entry: &str) -> String {
    let inside = past_comments(object).strip_prefix('{').unwrap_or_default();
    let comma = if past_comments(inside).starts_with('}') { "" } else { "," };
    let line_end = if object.contains("\r\n") { "\r\n" } else { "\n" };
    format!("{}{line_end}  {entry}{comma}{inside}", &object[..object.len() - inside.len()])
}

fn past_comments(mut json: &str) -> &str {
    loop {
        json = json.trim_start();
        let end = match json.get(..2) {
            Some("//") => "\n",
            Some("/*") => "*/",
            _ => return json,
        };
        json = json[2..].split_once(end).map_or("", |(_, rest)| rest);
    }
}

impl From<Listed> for Signature {
    fn from(Listed { name, doc, pure, inputs, outputs }: Listed) -> Self {
        // Every block has two events that a signature leaves out.
        let own = |ports: Vec<ListedPort>, implied: &str| {
            ports
                .into_iter()
                .map(Port::from)
                .filter(|it| it.ty.is_some() || it.name != implied)
                .collect()
        };
        let kind = if pure { Kind::Function } else { Kind::Action };
        Self { name, kind, doc, inputs: own(inputs, "event"), outputs: own(outputs, "next") }
    }
}

impl From<ListedPort> for Port {
    fn from(ListedPort { name, carries, doc, icon, default }: ListedPort) -> Self {
        Self { name, ty: Type::deserialize(carries).ok(), doc, icon, default }
    }
}

#[cfg(test)]
mod tests {
    use super::with_key;

    #[test]
    fn a_new_key_keeps_what_the_writer_wrote() {
        let entry = "\"a\": 1";
        assert_eq!(with_key("{\n}\n", entry), "{\n  \"a\": 1\n}\n");
        assert_eq!(with_key("{ /* b */ }", entry), "{\n  \"a\": 1 /* b */ }");
        assert_eq!(
            with_key("// {\r\n{\r\n  \"b\": 2\r\n}", entry),
            "// {\r\n{\r\n  \"a\": 1,\r\n  \"b\": 2\r\n}"
        );
    }
}
