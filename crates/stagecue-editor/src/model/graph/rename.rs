//! Changing a name, and every use of it.

use std::sync::Arc;

use stagecue_graph::editing::{
    Field, Mentioned, Role, Setting, is_variable_name, mentions_in_expression, mentions_in_text,
};
use stagecue_graph::{Files, Format};

use super::edit::{Done, Edit};
use super::ids;
use super::pen::{Fields, Named, Pen};
use super::sheet::{Node, Port, Scope, Sheet};
use crate::model::files::patch::{Patch, Splice};
use crate::model::refusal::Refusal;

/// A name that changes in one file, and which other files may use.
#[derive(Debug)]
pub(crate) struct Renaming<'a> {
    /// That file, and the others that share the variable.
    paths: Vec<Arc<str>>,
    of: Mentioned,
    old: String,
    new: &'a str,
    /// The scope in which other files share the variable.
    shared: Option<Scope>,
}

impl<'a> Renaming<'a> {
    pub(crate) fn of(edit: &'a Edit, path: &Arc<str>, sheet: &Sheet) -> Option<Self> {
        let paths = vec![path.clone()];
        match edit {
            Edit::RenameNode { node, to } => {
                let old = sheet.nodes.get(*node)?.name.clone().filter(|old| old != to)?;
                Some(Self { paths, of: Mentioned::Node, old, new: to, shared: None })
            }
            Edit::RenameVariable { variable, to } => {
                let variable = sheet.variables.get(*variable).filter(|it| it.name != *to)?;
                let shared = Some(variable.scope).filter(|scope| *scope != Scope::Graph);
                let old = variable.name.clone();
                Some(Self { paths, of: Mentioned::Variable, old, new: to, shared })
            }
            _ => None,
        }
    }

    pub(crate) fn old_name(&self) -> &str {
        &self.old
    }

    /// Notes another file, in which the name changes too if that shares the variable.
    pub(crate) fn note(&mut self, path: &Arc<str>, sheet: &Sheet) {
        self.paths.extend(self.shared_in(sheet).map(|_| path.clone()));
    }

    fn shared_in(&self, sheet: &Sheet) -> Option<usize> {
        sheet.variables.iter().position(|it| it.name == self.old && Some(it.scope) == self.shared)
    }

    /// Takes the change to the graph at `path`: to its own declaration of a shared variable, and to
    /// its calls of the files in which the name has changed.
    pub(super) fn follow(&self, pen: &mut dyn Pen, path: &str) -> Done {
        if let Some(shared) = self.shared_in(pen.sheet()) {
            variable(pen, shared, self.new)?;
        }
        let calls_it = |node: &Node| {
            let called = node.get(None, "graph").map(|it| Files::resolve(path, it).ok());
            let called = called.unwrap_or_else(|| Some(path.to_owned()));
            let is_call =
                (node.is("Call") || node.is("Schedule")) && node.get(None, "scene").is_none();
            is_call && called.is_some_and(|it| self.paths.iter().any(|path| **path == *it))
        };
        let name = if self.of == Mentioned::Node { "entry" } else { "name" };
        let calls = rewritten(pen.sheet(), |node, field, text| {
            (field.name == name && text == self.old && calls_it(node)).then(|| self.new.to_owned())
        });
        ids::give(pen, calls.iter().map(|it| it.0))?;
        pen.set(calls)
    }
}

/// Changes a name and its `uses`, and notes the name that it had.
fn rename(pen: &mut dyn Pen, named: Named, to: &str, uses: Fields) -> Done {
    let is_wire = |node, slot| pen.sheet().role(Port::at(node, slot)) == Some(Role::Exit);
    let reworded = Vec::from_iter(uses.iter().filter(|it| !is_wire(it.0, it.1)).map(|it| it.0));
    ids::give(pen, reworded)?;
    let (old, mut was) = pen.names(named)?;
    was.extend(old.filter(|old| !was.contains(old)));
    was.retain(|name| name != to);
    pen.name(named, to, &was)?;
    pen.set(uses)
}

pub(super) fn inherit(pen: &mut dyn Pen, node: usize, was: &[String]) -> Done {
    let own = &pen.sheet().nodes[node];
    let mut new = was.iter().filter(|id| !own.was.contains(id));
    if let Some(id) = new.find(|new| pen.sheet().ids().any(|id| id == *new)) {
        return Err(Refusal::NameTaken(id.clone()));
    }
    pen.name(Named::Node(node), &own.name.clone().ok_or(Refusal::EmptyId)?, was)
}

pub(super) fn node(pen: &mut dyn Pen, node: usize, to: &str) -> Done {
    let own = &pen.sheet().nodes[node];
    let old = own.name.clone();
    if old.as_deref() == Some(to) {
        return Ok(());
    } else if to.is_empty() {
        return Err(Refusal::EmptyId);
    } else if pen.sheet().ids().any(|id| id == to) && !own.was.iter().any(|it| it == to) {
        return Err(Refusal::NameTaken(to.to_owned()));
    }
    let new_name = |name: &str| (old.as_deref() == Some(name)).then(|| to.to_owned());
    let uses = uses(pen.sheet(), Mentioned::Node, &new_name);
    rename(pen, Named::Node(node), to, uses)
}

pub(super) fn option(pen: &mut dyn Pen, node: usize, row: usize, to: &str) -> Done {
    let choice = &pen.sheet().nodes[node];
    let old = choice.text(choice.slot(Some(row), "id").ok_or(Refusal::Gone)?);
    if old == Some(to) {
        return Ok(());
    } else if to.is_empty() {
        return Err(Refusal::EmptyId);
    } else if (0..choice.rows.len()).any(|row| choice.get(Some(row), "id") == Some(to)) {
        return Err(Refusal::NameTaken(to.to_owned()));
    }
    let default =
        choice.slot(None, "default").filter(|&it| old.is_some() && choice.text(it) == old);
    let uses = Vec::from_iter(default.map(|slot| (node, slot, to.to_owned())));
    rename(pen, Named::Option(node, row), to, uses)
}

pub(super) fn variable(pen: &mut dyn Pen, variable: usize, to: &str) -> Done {
    let known = &pen.sheet().variables;
    let old = known[variable].name.clone();
    let others = known.iter().filter(|it| it.name != old);
    if old == to {
        return Ok(());
    } else if !is_variable_name(to) {
        return Err(Refusal::BadVariableName(to.to_owned()));
    } else if others.flat_map(|it| it.was.iter().chain([&it.name])).any(|name| name == to) {
        return Err(Refusal::NameTaken(to.to_owned()));
    }
    let new_name = |name: &str| (name == old).then(|| to.to_owned());
    let uses = uses(pen.sheet(), Mentioned::Variable, &new_name);
    rename(pen, Named::Variable(variable), to, uses)
}

/// The fields that use a name for which `new_name` has another, as they read with that.
pub(super) fn uses(
    sheet: &Sheet,
    of: Mentioned,
    new_name: &dyn Fn(&str) -> Option<String>,
) -> Fields {
    rewritten(sheet, |_, field, text| {
        let mentions = match (field.role, of) {
            (Role::Setting(Setting::Variable) | Role::Output(_), Mentioned::Variable)
            | (Role::Setting(Setting::Node) | Role::Exit, Mentioned::Node) => {
                return new_name(text);
            }
            (Role::Input(_), _) if sheet.format == Format::Json => mentions_in_expression(text),
            (Role::Text(_), _) => mentions_in_text(text),
            _ => return None,
        };
        let splices = mentions.into_iter().filter(|it| it.of == of).filter_map(|mention| {
            let name = new_name(&mention.name)?;
            let quoted = || format!("'{}'", name.replace('\\', r"\\").replace('\'', r"\'"));
            let spelled = if of == Mentioned::Node { quoted() } else { name.clone() };
            Some(Splice::replace(mention.range, spelled))
        });
        let patch = Patch::new(text, splices.collect());
        (!patch.is_empty()).then(|| patch.apply(text))
    })
}

fn rewritten(sheet: &Sheet, change: impl Fn(&Node, &Field, &str) -> Option<String>) -> Fields {
    let mut changed = Vec::new();
    for (index, node) in sheet.nodes.iter().enumerate() {
        let new = |(slot, field)| Some((index, slot, change(node, field, node.text(slot)?)?));
        changed.extend(node.slots().filter_map(new));
    }
    changed
}
