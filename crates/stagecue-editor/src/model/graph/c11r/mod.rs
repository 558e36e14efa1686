//! Changing a `.c11r` script in place.

mod index;
mod links;
mod paste;
mod read;
mod splice;

use std::collections::BTreeMap;
use std::sync::Arc;

use emath::Pos2;
use foldhash::{HashMap, HashSet};
use stagecue_graph::editing::{BlockKind, Element, Role, Setting};
use stagecue_graph::{Format, Value};
use stagecue_story::Fault;

use self::index::Index;
use super::edit::Done;
use super::kinds::Kinds;
use super::pen::{Fields, Named, NewNode, Pen};
use super::sheet::{Comment, Port, Scope, Sheet, Variable};
use super::{coordinate, fresh, renewal, words};
use crate::model::files::lines::lifted;
use crate::model::files::patch::{Patch, Splice};
use crate::model::refusal::Refusal;

#[derive(Clone, Debug)]
pub(super) struct C11rPen {
    text: Arc<str>,
    root: Element,
    sheet: Sheet,
    index: Index,
    kinds: Arc<Kinds>,
    patches: Vec<Patch>,
}

impl C11rPen {
    pub(super) fn new(text: Arc<str>, kinds: Arc<Kinds>) -> Result<Self, Fault> {
        let (root, mut sheet) = (Element::parse(&text)?, Sheet::new(Format::C11r));
        let mut index = Index::default();
        index.refresh(&mut sheet, &renewal::whole(&text), &root, &kinds);
        Ok(Self { text, root, sheet, index, kinds, patches: Vec::new() })
    }

    /// The element, and its attribute that holds the name.
    fn named(&self, named: Named) -> Done<(&Element, &'static str)> {
        Ok(match named {
            Named::Node(node) if !self.sheet.takes_id(&self.sheet.nodes[node].kind) => {
                return Err(Refusal::Gone);
            }
            Named::Node(node) => (self.block(node)?, name_attribute(&self.sheet.nodes[node].kind)),
            Named::Option(node, row) => (self.row(node, row)?, "id"),
            Named::Variable(variable) => (self.item(variable)?, "name"),
        })
    }

    fn entries<'a>(
        &'a self,
        section: &'a str,
        entry: &'a str,
    ) -> impl Iterator<Item = &'a Element> {
        read::entries(&self.root, section, entry)
    }

    fn block(&self, node: usize) -> Done<&Element> {
        let bytes = &self.sheet.nodes.get(node).ok_or(Refusal::Gone)?.range;
        let mut sections = self.root.children.iter().map(|section| &section.children);
        let found = sections.find_map(|entries| {
            entries[renewal::starting_in(entries, bytes, |entry| entry.range.start)].first()
        });
        found.ok_or(Refusal::Gone)
    }

    fn row(&self, node: usize, row: usize) -> Done<&Element> {
        read::rows(self.block(node)?, &self.sheet().nodes[node]).nth(row).ok_or(Refusal::Gone)
    }

    fn item(&self, variable: usize) -> Done<&Element> {
        self.entries("vars", "item").nth(variable).ok_or(Refusal::Gone)
    }

    fn number(&self, node: usize) -> Done<u64> {
        self.sheet().nodes[node].number.ok_or(Refusal::Malformed)
    }

    fn add_event(&mut self) -> Done<usize> {
        let event = self.kinds.find_or_unknown(Format::C11r, "Event");
        self.add(&[fresh::node(&event, self)], None)
    }

    /// Adds entries to a section, and that to the script if need be.
    fn append(&mut self, section: &str, entries: &[String]) -> Done {
        self.commit(Vec::from_iter(self.appending(section, entries)))
    }

    fn appending(&self, section: &str, entries: &[String]) -> Option<Splice> {
        let root = &self.root;
        let new = || splice::element(section, &[], &splice::lines(entries));
        let named = |name: &str| root.children.iter().rfind(|it| it.name == name);
        Some(match (named(section), named("blocks")) {
            _ if entries.is_empty() => return None,
            (Some(found), _) => splice::append(&self.text, found, entries),
            (None, Some(blocks)) if section == "vars" => splice::before(&self.text, blocks, &new()),
            (None, _) => splice::append(&self.text, root, &[new()]),
        })
    }
}

fn name_attribute(kind: &BlockKind) -> &'static str {
    if kind.name == "Event" { "name" } else { "node" }
}

/// Several words as one attribute.
fn one_or_list(words: &[String]) -> Option<String> {
    match words {
        [] => None,
        [one] if !one.starts_with('[') => Some(one.clone()),
        several => Some(serde_json::json!(several).to_string()),
    }
}

fn position(at: Pos2) -> String {
    format!("{};{}", coordinate(at.x), coordinate(at.y))
}

fn block_element((node, number): (&NewNode<'_>, u64)) -> String {
    let mut attributes = vec![("id", number.to_string()), ("type", node.kind.name.clone())];

    attributes.extend(node.name.clone().map(|name| (name_attribute(node.kind), name)));
    attributes.extend(node.head.iter().cloned());
    let rows = Vec::from_iter(node.rows.iter().map(|fields| row_element(node.kind, fields)));
    splice::element("block", &attributes, &splice::lines(&rows))
}

fn row_element(node: &BlockKind, fields: &[(&str, String)]) -> String {
    splice::element(node.rows.as_ref().map_or("", |rows| rows.singular), fields, "")
}

impl Pen for C11rPen {
    fn text(&self) -> &Arc<str> {
        &self.text
    }

    fn kinds(&self) -> &Arc<Kinds> {
        &self.kinds
    }

    fn sheet(&self) -> &Sheet {
        &self.sheet
    }

    fn patches(&self) -> &[Patch] {
        &self.patches
    }

    fn patches_mut(&mut self) -> &mut Vec<Patch> {
        &mut self.patches
    }

    fn reread(&mut self, text: Arc<str>) -> Result<(), Fault> {
        let stretches = self.root.reread(&self.text, &text)?;
        self.index.refresh(&mut self.sheet, &stretches, &self.root, &self.kinds);
        self.text = text;
        Ok(())
    }

    fn set(&mut self, fields: Fields) -> Done {
        let mut splices = Vec::new();
        for (node, slot, text) in &fields {
            let own = &self.sheet().nodes[*node];
            let field = own.field(*slot).ok_or(Refusal::Gone)?;
            let element = slot.row.map_or_else(|| self.block(*node), |row| self.row(*node, row))?;
            let value = match field.role {
                Role::Setting(Setting::Words) => {
                    one_or_list(&Vec::from_iter(words(text).map(str::to_owned)))
                }
                _ => Some(text.clone()).filter(|it| field.required || !it.is_empty()),
            };
            splices.extend(splice::set(&self.text, element, &field.name, value.as_deref()));
        }
        self.commit(splices)
    }

    fn document(&mut self, node: usize, text: &str) -> Done {
        let number = self.number(node)?;
        let new = splice::worded("doc", vec![("id", number.to_string())], text);
        let old = self.entries("metadata", "doc").find(|it| it.decimal("id") == Some(number));
        match old {
            Some(old) if text.is_empty() => {
                self.commit(vec![splice::remove(&self.text, &old.range)])
            }
            Some(old) => self.commit(vec![Splice::replace(old.range.clone(), new)]),
            None if text.is_empty() => Ok(()),
            None => self.append("metadata", &[new]),
        }
    }

    fn place(&mut self, nodes: &[(usize, Pos2)]) -> Done {
        if nodes.is_empty() {
            return Ok(());
        }
        let guis: HashMap<_, _> =
            self.entries("metadata", "gui").map(|it| (it.decimal("id"), it)).collect();
        let (mut splices, mut added) = (Vec::new(), Vec::new());
        for (node, at) in BTreeMap::from_iter(nodes.iter().copied()) {
            let number = self.number(node)?;
            match guis.get(&Some(number)) {
                Some(gui) => {
                    splices.extend(splice::set(&self.text, gui, "pos", Some(&position(at))))
                }
                None => added.push(splice::element(
                    "gui",
                    &[("id", number.to_string()), ("pos", position(at))],
                    "",
                )),
            }
        }
        self.commit(splices)?;
        self.append("metadata", &added)
    }

    fn add(&mut self, nodes: &[NewNode<'_>], after: Option<usize>) -> Done<usize> {
        let blocks =
            Vec::from_iter(nodes.iter().zip(self.index.unused_numbers()).map(block_element));
        let first = after.map_or(self.sheet().nodes.len(), |after| after + 1);
        match after {
            Some(after) => {
                self.commit(vec![splice::after(&self.text, self.block(after)?, &blocks)])?
            }
            None => self.append("blocks", &blocks)?,
        }
        let places = (first..).zip(nodes).filter_map(|(index, it)| Some((index, it.position?)));
        self.place(&Vec::from_iter(places))?;
        Ok(first)
    }

    fn remove(&mut self, nodes: &[usize]) -> Done {
        let (gone, all) = (HashSet::from_iter(nodes.iter().copied()), &self.sheet.nodes);
        let mut numbers = HashSet::from_iter(gone.iter().filter_map(|&node| all[node].number));
        let kept = all.iter().enumerate().filter(|(at, _)| !gone.contains(at));
        kept.filter_map(|(_, twin)| twin.number).for_each(|number| _ = numbers.remove(&number));
        let removed = gone.iter().map(|&node| &all[node].range).chain(self.index.about(&numbers));
        let mut splices = Vec::from_iter(removed.map(|range| splice::remove(&self.text, range)));
        // A comment stands on the canvas by itself, and so outlives its block.
        let names_one = |it: &&Element| it.decimal("id").is_some_and(|id| numbers.contains(&id));
        let comments = self.entries("metadata", "comment").filter(names_one);
        splices.extend(comments.filter_map(|it| splice::set(&self.text, it, "id", None)));
        self.commit(splices)
    }

    fn lead(&mut self, exits: &[(Port, Option<usize>)]) -> Done {
        self.relink(exits)
    }

    fn connect(&mut self, from: Port, to: Port, keeps_others: bool) -> Done {
        self.join(from, to, keeps_others)
    }

    fn disconnect(&mut self, port: Port) -> Done {
        self.commit(self.cut(|wire| wire.from == port || wire.to == port))
    }

    fn start_at(&mut self, node: usize) -> Done {
        let start = self.sheet().start().map_or_else(|| self.add_event(), Ok)?;
        if node == start {
            return Ok(());
        } else if !self.sheet().nodes[node].is("Event") {
            let next = self.sheet().nodes[start].next().ok_or(Refusal::Malformed)?;
            return self.join(Port::at(start, next), Port::entrance(node), false);
        }
        let (first, event) = (self.block(start)?, self.block(node)?);
        let moved = splice::before(&self.text, first, &lifted(&self.text, &event.range));
        self.commit(vec![moved, splice::remove(&self.text, &event.range)])
    }

    fn add_row(&mut self, node: usize, fields: &[(&str, String)]) -> Done {
        let row = row_element(&self.sheet().nodes[node].kind, fields);
        self.commit(vec![splice::append(&self.text, self.block(node)?, &[row])])
    }

    fn remove_row(&mut self, node: usize, gone: usize) -> Done {
        let mut splices =
            self.renumber(node, |row| (row != gone).then(|| row - usize::from(row > gone)));
        splices.push(splice::remove(&self.text, &self.row(node, gone)?.range));
        self.commit(splices)
    }

    fn swap_rows(&mut self, node: usize, upper: usize) -> Done {
        let mut splices = self.renumber(node, |row| {
            Some(if row == upper { row + 1 } else { row - usize::from(row == upper + 1) })
        });
        let (a, b) =
            (self.row(node, upper)?.range.clone(), self.row(node, upper + 1)?.range.clone());
        splices.extend(Splice::swap(&self.text, a, b));
        self.commit(splices)
    }

    fn names(&self, named: Named) -> Done<(Option<String>, Vec<String>)> {
        let (element, key) = self.named(named)?;
        let name = match named {
            Named::Node(node) => self.sheet.nodes[node].name.clone(),
            _ => element.get(key).map(str::to_owned),
        };
        Ok((name, read::earlier_names(element)))
    }

    fn name(&mut self, named: Named, to: &str, was: &[String]) -> Done {
        let ((element, key), was, root) = (self.named(named)?, one_or_list(was), &self.root);
        // `was` came with format 2.
        let is_outgrown = was.is_some() && root.decimal("format") == Some(1);
        let format = splice::set(&self.text, root, "format", Some("2")).filter(|_| is_outgrown);
        let set = |key, value| splice::set(&self.text, element, key, value);
        self.commit(
            [format, set(key, Some(to)), set("was", was.as_deref())]
                .into_iter()
                .flatten()
                .collect(),
        )
    }

    fn declare(&mut self, new: &Variable) -> Done {
        let value = new.value.clone().unwrap_or(Value::Int(0));
        let spelled =
            value.as_str().map_or_else(|| serde_json::json!(value).to_string(), str::to_owned);
        let (code, constant) =
            (Element::type_code(value.ty()).to_string(), new.is_constant.to_string());
        let scope = (new.scope != Scope::Graph).then(|| new.scope.name());
        let Some(index) = self.sheet().variables.iter().position(|it| it.name == new.name) else {
            let mut all = vec![
                ("type", code),
                ("name", new.name.clone()),
                ("value", spelled),
                ("isconst", constant),
            ];
            all.extend(scope.map(|scope| ("scope", scope.to_owned())));
            return self.append("vars", &[splice::element("item", &all, "")]);
        };
        let (old, item) = (&self.sheet().variables[index], self.item(index)?);
        let changes = [
            (old.value != new.value, "type", Some(&*code)),
            (old.value != new.value, "value", Some(&*spelled)),
            (old.is_constant != new.is_constant, "isconst", Some(&*constant)),
            (old.scope != new.scope, "scope", scope),
        ];
        let changed = changes.into_iter().filter(|change| change.0);
        self.commit(
            changed
                .filter_map(|(_, name, value)| splice::set(&self.text, item, name, value))
                .collect(),
        )
    }

    fn undeclare(&mut self, variable: usize) -> Done {
        self.commit(vec![splice::remove(&self.text, &self.item(variable)?.range)])
    }

    fn comment(&mut self, comments: &[(usize, Option<Comment>)]) -> Done {
        let written = Vec::from_iter(self.entries("metadata", "comment"));
        let (mut splices, mut added) = (Vec::new(), Vec::new());
        for (index, comment) in BTreeMap::from_iter(comments.iter().cloned()) {
            let old = written.get(index);
            let at = comment.as_ref().and_then(|it| it.position).map(position);
            let attributes =
                [("id", old.and_then(|it| it.get("id")).map(str::to_owned)), ("pos", at.clone())];
            let attributes =
                attributes.into_iter().filter_map(|(name, it)| Some((name, it?))).collect();
            match (old, comment) {
                (Some(old), Some(new)) if old.text == new.text => {
                    splices.extend(splice::set(&self.text, old, "pos", at.as_deref()));
                }
                (Some(old), Some(new)) => {
                    splices.push(Splice::replace(
                        old.range.clone(),
                        splice::worded("comment", attributes, &new.text),
                    ));
                }
                (Some(old), None) => splices.push(splice::remove(&self.text, &old.range)),
                (None, new) => {
                    added.extend(new.map(|it| splice::worded("comment", attributes, &it.text)))
                }
            }
        }
        self.commit(splices)?;
        self.append("metadata", &added)
    }

    fn export(&self) -> String {
        self.blocks_alone()
    }

    fn import(&mut self, text: &str, at: Pos2) -> Done {
        self.paste(text, at)
    }
}
