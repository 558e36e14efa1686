//! One walk over an export, which checks it and takes notes.

use serde_json::Value as Json;

use super::containers::ContainerId;
use super::instruction::{Instruction, parts};
use super::{Document, Export, digest};

#[derive(Default)]
struct Survey<'a> {
    export: Export,
    /// What names a path, with its container and position. Checked once all containers are known.
    links: Vec<(Instruction<'a>, ContainerId, usize)>,
}

pub(super) fn survey(document: &Document) -> Result<Export, String> {
    let mut survey = Survey::default();
    survey.container(&document.root, None, &[])?;
    let Survey { mut export, links } = survey;

    let uses = |commands: &[&str]| commands.iter().any(|it| export.commands.contains_key(*it));
    let counts_targets = uses(&["readc", "turns"]);
    (export.reads_turns, export.draws) = (uses(&["turn", "turns"]), uses(&["rnd", "seq", "lrnd"]));
    for (instruction, from, index) in links {
        link(&mut export, &instruction, from, counts_targets)
            .map_err(|why| format!("at `{}`, {why}", export.containers.place(from, index)))?;
    }
    export.digests = digest::of_knots(&parts(&document.root)?);
    for (list, items) in &document.list_defs {
        export.items.extend(items.iter().map(|(item, value)| (format!("{list}.{item}"), *value)));
    }
    Ok(export)
}

impl<'a> Survey<'a> {
    /// `keys` are what its parent knows it by, besides any name that it gives itself.
    fn container(
        &mut self,
        json: &'a Json,
        parent: Option<ContainerId>,
        keys: &[&str],
    ) -> Result<(), String> {
        let containers = &mut self.export.containers;
        let parts = parts(json).map_err(|why| match parent {
            Some(parent) => format!("at `{}`, {why}", containers.place(parent, keys.concat())),
            None => format!("at `root`, {why}"),
        })?;
        let keys = Vec::from_iter(parts.name.into_iter().chain(keys.iter().copied()));
        let parameters = parts.content.iter().take_while(|it| it.get("temp=").is_some()).count();
        let id = containers.add(parent, &keys, parts.content.len(), parameters);
        let declares = keys.contains(&Export::DECLARATIONS);
        for (index, json) in parts.content.iter().enumerate() {
            let instruction = Instruction::read(json).and_then(|it| match declares {
                true if !belongs_in_declarations(&it) => {
                    Err("there is code among the `VAR`s".into())
                }
                _ => Ok(it),
            });
            let place = |survey: &Self| survey.export.containers.place(id, index);
            match instruction.map_err(|why| format!("at `{}`, {why}", place(self)))? {
                Instruction::Container => self.container(json, Some(id), &[&index.to_string()])?,
                Instruction::Command("visit") => {
                    self.export.counted.insert(self.export.containers.path(id).to_owned());
                }
                Instruction::Command(name) if !self.export.commands.contains_key(name) => {
                    self.export.commands.insert(name.to_owned(), place(self));
                }
                Instruction::Reference(name) => drop(self.export.referenced.insert(name.into())),
                Instruction::Command(_) | Instruction::Datum | Instruction::Assign(_) => {}
                instruction => {
                    if let Instruction::Option { is_fallback: true, .. } = instruction {
                        self.export.fallbacks.insert(place(self));
                    }
                    self.links.push((instruction, id, index));
                }
            }
        }
        parts.named.iter().try_for_each(|(name, json)| self.container(json, Some(id), &[name]))
    }
}

fn belongs_in_declarations(instruction: &Instruction<'_>) -> bool {
    matches!(
        instruction,
        Instruction::Datum
            | Instruction::Target(_)
            | Instruction::Assign(_)
            | Instruction::Command("ev" | "/ev" | "str" | "/str" | "end" | "done")
    )
}

fn link(
    export: &mut Export,
    instruction: &Instruction<'_>,
    from: ContainerId,
    counts_targets: bool,
) -> Result<(), String> {
    let containers = &export.containers;
    let (path, is_counted) = match *instruction {
        Instruction::External(name) if containers.find(from, name).is_none() => {
            export.needed_functions.insert(name.to_owned());
            return Ok(());
        }
        Instruction::Jump(Some(path)) | Instruction::Target(path)
            if containers.find(from, path).is_none() && containers.has_instruction(from, path) =>
        {
            return Ok(());
        }
        Instruction::Jump(Some(path)) => (path, false),
        Instruction::Target(path) => (path, counts_targets),
        Instruction::Option { target, is_once_only, .. } => (target, is_once_only),
        Instruction::VisitCount(path) => (path, true),
        _ => return Ok(()),
    };
    let target = containers.find(from, path).ok_or_else(|| format!("`{path}` leads nowhere"))?;
    if is_counted {
        export.counted.insert(containers.path(target).to_owned());
    }
    Ok(())
}
