//! Changing a JSON graph in place.

mod flow;
mod paste;
mod read;
mod spelling;
mod splice;

use std::collections::BTreeMap;
use std::sync::Arc;

use emath::Pos2;
use stagecue_graph::editing::{Json, JsonFile, Layout, Role};
use stagecue_graph::{Format, Value};
use stagecue_story::Fault;

use self::splice::{Change, amend, list, member, object, rearrange, string};
use super::edit::Done;
use super::kinds::Kinds;
use super::pen::{Anchor, Fields, Named, NewNode, Pen};
use super::renewal;
use super::sheet::{Comment, Port, Scope, Sheet, Slot, Variable};
use crate::model::files::lines::lifted;
use crate::model::files::patch::{Patch, Splice};
use crate::model::refusal::Refusal;

#[derive(Clone, Debug)]
pub(super) struct JsonPen {
    text: Arc<str>,
    file: JsonFile,
    sheet: Sheet,
    /// The position of `nodes` among the file's keys.
    list: usize,
    kinds: Arc<Kinds>,
    patches: Vec<Patch>,
}

impl JsonPen {
    pub(super) fn new(text: Arc<str>, kinds: Arc<Kinds>) -> Result<Self, Fault> {
        let (file, mut sheet) = (JsonFile::parse(&text)?, Sheet::new(Format::Json));
        let list = read::list(&file)?;
        read::refresh(&mut sheet, &renewal::whole(&text), &text, &file, list, &kinds);
        Ok(Self { text, file, sheet, list, kinds, patches: Vec::new() })
    }

    fn root(&self) -> &Json {
        &self.file.root
    }

    fn named(&self, named: Named) -> Done<&Json> {
        match named {
            Named::Node(node) => self.object(node),
            Named::Option(node, row) => self.row(node, row),
            Named::Variable(variable) => self.declaration(variable),
        }
    }

    fn row_layout(&self, node: usize) -> Option<Layout> {
        self.sheet.nodes[node].kind.rows.as_ref().map(|rows| rows.layout)
    }

    fn list(&self) -> &Json {
        &self.root().children()[self.list]
    }

    fn object(&self, node: usize) -> Done<&Json> {
        Some(&self.list().children()[node]).filter(|it| it.is_object()).ok_or(Refusal::Malformed)
    }

    fn rows(&self, node: usize) -> Option<&Json> {
        let plural = self.sheet().nodes[node].kind.rows.as_ref()?.plural;
        self.list().children()[node].get(plural)
    }

    fn row(&self, node: usize, row: usize) -> Done<&Json> {
        let found = self.rows(node).and_then(|rows| rows.children().get(row));
        let fits =
            |json: &&Json| json.is_object() || self.row_layout(node) != Some(Layout::Objects);
        found.filter(fits).ok_or(Refusal::Malformed)
    }

    fn declaration(&self, variable: usize) -> Done<&Json> {
        self.root().get("vars").and_then(|it| it.children().get(variable)).ok_or(Refusal::Gone)
    }

    /// Sets a key of the file's own. A new one goes above `nodes`.
    fn set_root(&self, key: &str, value: String) -> Vec<Splice> {
        if self.root().children().iter().any(|it| it.name() == Some(key)) {
            return amend(&self.text, self.root(), &[(key, Some(value))]);
        }
        rearrange(&self.text, self.root(), &[], vec![(self.list, member(key, &value))])
    }

    /// Amends a declaration, which becomes an object if it was a bare value and needs to.
    fn amend_variable(&self, json: &Json, changes: &[Change<'_>]) -> Vec<Splice> {
        if json.is_object() {
            return amend(&self.text, json, changes);
        }
        let value = changes.iter().find(|(key, _)| *key == "value").and_then(|it| it.1.clone());
        let value = value.unwrap_or_else(|| self.text[json.range.clone()].to_owned());
        vec![Splice::replace(json.range.clone(), declaration(value, changes))]
    }

    /// Writes in a row that is a value, or a key and a value.
    fn set_bare_row(&self, node: usize, row: usize, slot: Slot, text: &str) -> Done<Vec<Splice>> {
        let (own, json) = (&self.sheet().nodes[node], self.row(node, row)?);
        if slot.field + 1 == own.fields(slot.row).len() {
            let value = own.field(slot).and_then(|field| spelling::field(field, text));
            return Ok(vec![Splice::replace(
                json.range.clone(),
                value.unwrap_or_else(|| string("")),
            )]);
        }
        let rows = self.rows(node).ok_or(Refusal::Malformed)?;
        let written = |json: &Json| self.text[json.range.clone()].to_owned();
        let is_nameless =
            |(at, it): (usize, &Json)| at == row || it.name().is_none_or(str::is_empty);
        Ok(vec![match &json.key {
            _ if text.is_empty() && rows.children().iter().enumerate().all(is_nameless) => {
                Splice::replace(rows.range.clone(), list(rows.children().iter().map(written)))
            }
            Some((_, key)) => Splice::replace(key.clone(), string(text)),
            None => {
                let name =
                    |at: usize| if at == row { text.to_owned() } else { format!("name{}", at + 1) };
                let named = rows.children().iter().enumerate();
                let named = named.map(|(at, json)| member(&name(at), &written(json)));
                Splice::replace(rows.range.clone(), object(named))
            }
        }])
    }
}

fn declaration(value: String, changes: &[Change<'_>]) -> String {
    let others = changes.iter().filter(|(key, _)| *key != "value");
    match Vec::from_iter(others.filter_map(|(key, it)| Some(member(key, it.as_ref()?)))) {
        others if others.is_empty() => value,
        others => object([member("value", &value)].into_iter().chain(others)),
    }
}

impl Pen for JsonPen {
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
        let stretches = self.file.reread(&self.text, &text)?;
        match read::list(&self.file) {
            Ok(list) => self.list = list,
            Err(fault) => return self.file.reread(&text, &self.text).and(Err(fault)),
        }
        read::refresh(&mut self.sheet, &stretches, &text, &self.file, self.list, &self.kinds);
        self.text = text;
        Ok(())
    }

    fn set(&mut self, fields: Fields) -> Done {
        let (mut splices, mut objects) = (Vec::new(), BTreeMap::<_, Vec<Change<'_>>>::new());
        for (node, slot, text) in &fields {
            let field = self.sheet().nodes[*node].field(*slot).ok_or(Refusal::Gone)?;
            match slot.row.filter(|_| self.row_layout(*node) != Some(Layout::Objects)) {
                Some(row) => splices.extend(self.set_bare_row(*node, row, *slot, text)?),
                None => {
                    let change = (field.name.as_str(), spelling::field(field, text));
                    objects.entry((*node, slot.row)).or_default().push(change);
                }
            }
        }
        for ((node, row), changes) in objects {
            let json = row.map_or_else(|| self.object(node), |row| self.row(node, row))?;
            splices.extend(amend(&self.text, json, &changes));
        }
        let nodes = Vec::from_iter(fields.iter().map(|field| field.0));
        self.keeping_ways(&nodes, |pen| pen.commit(splices))
    }

    fn document(&mut self, node: usize, text: &str) -> Done {
        let doc = (!text.is_empty()).then(|| string(text));
        self.commit(amend(&self.text, self.object(node)?, &[("doc", doc)]))
    }

    fn place(&mut self, nodes: &[(usize, Pos2)]) -> Done {
        let mut splices = Vec::new();
        for (node, at) in BTreeMap::from_iter(nodes.iter().copied()) {
            let change = ("pos", Some(spelling::position(at)));
            splices.extend(amend(&self.text, self.object(node)?, &[change]));
        }
        self.commit(splices)
    }

    fn add(&mut self, nodes: &[NewNode<'_>], after: Option<usize>) -> Done<usize> {
        self.insert(nodes.iter().map(spelling::node).collect(), after)
    }

    fn remove(&mut self, nodes: &[usize]) -> Done {
        self.remove_nodes(nodes)
    }

    fn lead(&mut self, exits: &[(Port, Option<usize>)]) -> Done {
        self.lead_exits(exits)
    }

    fn connect(&mut self, from: Port, to: Port, _keeps_others: bool) -> Done {
        if from.slot.is_none() || self.sheet().role(from) != Some(Role::Exit) || to.slot.is_some() {
            return Err(Refusal::NoInput);
        }
        let target = Anchor::of(self, to.node);
        self.lead(&[(from, Some(to.node))])?;
        self.name_join(target.find(self)?)
    }

    fn disconnect(&mut self, port: Port) -> Done {
        let wires = self.sheet().wires.iter().filter(|it| !it.is_implied);
        let cut = wires.filter(|wire| wire.to == port).map(|wire| wire.from);
        let own =
            Some(port).filter(|it| it.slot.is_some() && self.sheet().role(*it) == Some(Role::Exit));
        self.lead(&Vec::from_iter(cut.chain(own).map(|exit| (exit, None))))
    }

    fn start_at(&mut self, node: usize) -> Done {
        self.lead_start_to(node)
    }

    fn add_row(&mut self, node: usize, fields: &[(&str, String)]) -> Done {
        let kind = self.sheet().nodes[node].kind.rows.as_ref().ok_or(Refusal::Gone)?;
        let (new, is_named) =
            (spelling::row(kind, fields), kind.layout == Layout::Named && fields.len() > 1);
        let splices = match self.rows(node) {
            Some(rows) if if is_named { rows.is_object() } else { rows.is_list() } => {
                rearrange(&self.text, rows, &[], vec![(rows.children().len(), new)])
            }
            Some(rows) if !rows.children().is_empty() || rows.value().is_some() => {
                return Err(Refusal::Malformed);
            }
            _ => {
                let rows = if is_named { object([new]) } else { list([new]) };
                amend(&self.text, self.object(node)?, &[(kind.plural, Some(rows))])
            }
        };
        self.keeping_ways(&[node], |pen| pen.commit(splices))
    }

    fn remove_row(&mut self, node: usize, row: usize) -> Done {
        let (own, rows) = (&self.sheet().nodes[node], self.rows(node).ok_or(Refusal::Gone)?);
        let leads_somewhere = own.slots_of(Some(row)).any(|(_, field)| field.role == Role::Exit);
        let splices = match rows.name().filter(|_| own.rows.len() == 1 && !leads_somewhere) {
            Some(plural) => amend(&self.text, self.object(node)?, &[(plural, None)]),
            None => rearrange(&self.text, rows, &[row], Vec::new()),
        };
        self.keeping_ways(&[node], |pen| pen.commit(splices))
    }

    fn swap_rows(&mut self, node: usize, upper: usize) -> Done {
        let (a, b) = (self.row(node, upper)?, self.row(node, upper + 1)?);
        self.commit(Splice::swap(&self.text, a.extent(), b.extent()).into())
    }

    fn names(&self, named: Named) -> Done<(Option<String>, Vec<String>)> {
        let json = self.named(named)?;
        let name = json.name().or_else(|| json.get("id")?.as_str());
        Ok((name.map(str::to_owned), read::earlier_names(json)))
    }

    fn name(&mut self, named: Named, to: &str, was: &[String]) -> Done {
        let json = self.named(named)?;
        let was = ("was", (!was.is_empty()).then(|| list(was.iter().map(|it| string(it)))));
        // `was` came with format 2.
        let format = self.root().get("format").filter(|it| it.value() == Some(&Value::Int(1)));
        let format =
            format.filter(|_| was.1.is_some()).map(|it| Splice::replace(it.range.clone(), "2"));
        let mut splices = Vec::from_iter(format);
        match &json.key {
            Some((_, key)) => {
                splices.push(Splice::replace(key.clone(), string(to)));
                splices.extend(self.amend_variable(json, &[was]));
            }
            None => splices.extend(amend(&self.text, json, &[("id", Some(string(to))), was])),
        }
        self.commit(splices)
    }

    fn declare(&mut self, new: &Variable) -> Done {
        let known = self.sheet().variables.iter().enumerate().find(|(_, it)| it.name == new.name);
        let is_new =
            |differs: &dyn Fn(&Variable) -> bool| known.is_none_or(|(_, old)| differs(old));
        let value = spelling::value(new.value.as_ref().unwrap_or(&Value::Int(0)));
        let scope = (new.scope != Scope::Graph).then(|| string(new.scope.name()));
        let changes = [
            is_new(&|old| old.value != new.value).then(|| ("value", Some(value.clone()))),
            is_new(&|old| old.scope != new.scope).then_some(("scope", scope)),
            is_new(&|old| old.is_constant != new.is_constant)
                .then(|| ("const", new.is_constant.then(|| "true".to_owned()))),
        ];
        let changes = Vec::from_iter(changes.into_iter().flatten());
        let written = member(&new.name, &declaration(value, &changes));
        self.commit(match (known, self.root().get("vars")) {
            (Some((index, _)), _) => self.amend_variable(self.declaration(index)?, &changes),
            (None, Some(vars)) if vars.is_object() => {
                rearrange(&self.text, vars, &[], vec![(vars.children().len(), written)])
            }
            (None, Some(_)) => return Err(Refusal::Malformed),
            (None, None) => self.set_root("vars", format!("{{\n  {written}\n}}")),
        })
    }

    fn undeclare(&mut self, variable: usize) -> Done {
        let vars = self.root().get("vars").ok_or(Refusal::Gone)?;
        self.commit(rearrange(&self.text, vars, &[variable], Vec::new()))
    }

    fn comment(&mut self, comments: &[(usize, Option<Comment>)]) -> Done {
        if comments.is_empty() {
            return Ok(());
        }
        let Some(json) = self.root().get("comment") else {
            let new = Vec::from_iter(
                comments.iter().filter_map(|it| it.1.as_ref()).map(spelling::comment),
            );
            return self.commit(self.set_root("comment", format!("[\n  {}\n]", new.join(",\n  "))));
        };
        if !json.is_list() {
            let range = json.range.clone();
            self.commit(vec![Splice::insert(range.start, "["), Splice::insert(range.end, "]")])?;
            return self.comment(comments);
        }
        let (mut splices, mut removed, mut added) = (Vec::new(), Vec::new(), Vec::new());
        for (index, comment) in BTreeMap::from_iter(comments.iter().cloned()) {
            match (json.children().get(index), comment.as_ref().map(spelling::comment)) {
                (Some(old), Some(new)) => splices.push(Splice::replace(old.range.clone(), new)),
                (Some(_), None) => removed.push(index),
                (None, new) => added.extend(new.map(|new| (json.children().len(), new))),
            }
        }
        if removed.len() == json.children().len() && added.is_empty() {
            return self.commit(amend(&self.text, self.root(), &[("comment", None)]));
        }
        splices.extend(rearrange(&self.text, json, &removed, added));
        self.commit(splices)
    }

    fn export(&self) -> String {
        let nodes = self.list().children().iter().map(|it| lifted(&self.text, &it.range));
        let nodes = Vec::from_iter(nodes).join(",\n").replace('\n', "\n  ");
        format!("{{ \"nodes\": [\n  {nodes}\n] }}\n")
    }

    fn import(&mut self, text: &str, at: Pos2) -> Done {
        self.paste(text, at)
    }
}
