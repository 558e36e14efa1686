//! Changing a name, and every use of it.

use stagecue_graph::editing::{
    FieldKind, Holds, Mentioned, is_variable_name, mentions_in_expression, mentions_in_text,
};
use stagecue_graph::{Files, Format};

use super::Graph;
use super::edit::{Done, Edit, Named, Pen};
use super::sheet::{Node, Scope, Sheet, Slot};
use crate::model::files::patch::{Patch, Splice};
use crate::model::refusal::Refusal;

/// A name that changes in the file at `path`, which other files may use.
#[derive(Debug)]
pub(crate) struct Renaming<'a> {
    path: &'a str,
    of: Mentioned,
    old: String,
    new: &'a str,
    /// The scope in which other files share the variable.
    shared: Option<Scope>,
}

impl<'a> Renaming<'a> {
    pub(crate) fn of(edit: &'a Edit, path: &'a str, sheet: &Sheet) -> Option<Self> {
        match edit {
            Edit::RenameNode { node, to } => {
                let old = sheet.nodes.get(*node)?.name.clone()?;
                Some(Self { path, of: Mentioned::Node, old, new: to, shared: None })
            }
            Edit::RenameVariable { variable, to } => {
                let variable = sheet.variables.get(*variable)?;
                let shared = Some(variable.scope).filter(|scope| *scope != Scope::Graph);
                let old = variable.name.clone();
                Some(Self { path, of: Mentioned::Variable, old, new: to, shared })
            }
            _ => None,
        }
    }

    pub(crate) fn old_name(&self) -> &str {
        &self.old
    }

    /// The position of the variable in another file, if that shares it.
    pub(crate) fn shared_in(&self, sheet: &Sheet) -> Option<usize> {
        sheet.variables.iter().position(|it| it.name == self.old && Some(it.scope) == self.shared)
    }

    /// Takes the change to the graph at `path`: to its own declaration of a shared variable, and to
    /// its calls of the files in which the name has changed.
    pub(crate) fn follow(
        &self,
        graph: &Graph,
        path: &str,
        sharers: &[&str],
    ) -> Done<(Graph, Vec<Patch>)> {
        graph.written(|pen| {
            if let Some(shared) = self.shared_in(pen.sheet()) {
                variable(pen, shared, self.new)?;
            }
            let calls_it = |node: &Node| {
                let called = node.get(None, "graph").map(|it| Files::resolve(path, it).ok());
                let called = called.unwrap_or_else(|| Some(path.to_owned()));
                let is_call =
                    (node.is("Call") || node.is("Schedule")) && node.get(None, "scene").is_none();
                is_call && called.is_some_and(|it| it == self.path || sharers.contains(&&*it))
            };
            let name = if self.of == Mentioned::Node { "entry" } else { "name" };
            rewrite(pen, |node, field, text| {
                (field.name == name && text == self.old && calls_it(node))
                    .then(|| self.new.to_owned())
            })
        })
    }
}

pub(super) fn node(pen: &mut dyn Pen, node: usize, to: &str) -> Done {
    let own = &pen.sheet().nodes[node];
    let old = own.name.clone();
    if old.as_deref() == Some(to) {
        return Ok(());
    } else if to.is_empty() {
        return Err(Refusal::EmptyId);
    } else if pen.sheet().knows_node(to) && !own.was.iter().any(|it| it == to) {
        return Err(Refusal::NameTaken(to.to_owned()));
    }
    pen.rename(Named::Node(node), to)?;
    uses(pen, Mentioned::Node, &|name| (old.as_deref() == Some(name)).then(|| to.to_owned()))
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
    pen.rename(Named::Option(node, row), to)?;
    pen.set(Vec::from_iter(default.map(|slot| (node, slot, to.to_owned()))))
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
    pen.rename(Named::Variable(variable), to)?;
    uses(pen, Mentioned::Variable, &|name| (name == old).then(|| to.to_owned()))
}

/// Changes each use, within the file, of a name for which `new_name` has another.
pub(super) fn uses(
    pen: &mut dyn Pen,
    of: Mentioned,
    new_name: &dyn Fn(&str) -> Option<String>,
) -> Done {
    let format = pen.sheet().format;
    rewrite(pen, |_, field, text| {
        let mentions = match (field.holds, of) {
            (Holds::Variable | Holds::Output(_), Mentioned::Variable)
            | (Holds::Node | Holds::Exit, Mentioned::Node) => return new_name(text),
            (Holds::Input(_), _) if format == Format::Json => mentions_in_expression(text),
            (Holds::Text, _) => mentions_in_text(text),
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

fn rewrite(pen: &mut dyn Pen, change: impl Fn(&Node, &FieldKind, &str) -> Option<String>) -> Done {
    let mut changed: Vec<(usize, Slot, String)> = Vec::new();
    for (index, node) in pen.sheet().nodes.iter().enumerate() {
        let new = |(slot, field)| Some((index, slot, change(node, field, node.text(slot)?)?));
        changed.extend(node.slots().filter_map(new));
    }
    pen.set(changed)
}
