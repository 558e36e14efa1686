//! The variables of all stories, by one name each.

use std::collections::{BTreeMap, HashMap};

use godot::prelude::*;
use serde_json::Value as Json;
use stagecue_graph::Variables as GraphVariables;
use stagecue_story::wording::quoted;
use stagecue_story::{Owner, Variable};

use super::conductor::Conductor;
use super::runtime::Runtime;
use crate::engine::error::{Error, Result, hint};
use crate::engine::values::{from_json, to_json};

pub(super) type Values = BTreeMap<String, Json>;

/// The owner of a variable that all graphs share.
const SHARED: &str = "global";

struct Listed {
    story: usize,
    variable: Variable,
    /// The file or the stage that has it.
    owner: String,
}

impl Listed {
    fn name(&self) -> &str {
        &self.variable.id.name
    }

    fn is_of_a_run(&self) -> bool {
        matches!(self.variable.id.owner, Owner::Run(_))
    }

    fn full_name(&self) -> String {
        format!("{}#{}", self.owner, self.name())
    }

    /// Yarn's `$` may be left out.
    fn short_names(&self) -> impl Iterator<Item = &str> {
        [self.name()].into_iter().chain(self.name().strip_prefix('$'))
    }
}

fn list(Runtime { director, stories, .. }: &Runtime) -> Vec<Listed> {
    let mut listed = Vec::new();
    for (index, story) in stories.loaded.iter().enumerate() {
        let file =
            (stories.graphs != Some(index)).then(|| story.paths().into_iter().next()).flatten();
        listed.extend(story.variables(director).into_iter().map(|variable| {
            let owner = match &variable.id.owner {
                Owner::File(path) => Some(path.clone()),
                Owner::Run(id) => director.run(*id).map(|run| run.stage().name().to_owned()),
                _ => file.clone(),
            };
            Listed { story: index, variable, owner: owner.unwrap_or_else(|| SHARED.to_owned()) }
        }));
    }
    listed
}

fn values(runtime: &Runtime) -> Values {
    let listed = list(runtime);
    let mut counts = HashMap::<_, usize>::new();
    for it in &listed {
        it.short_names().for_each(|name| *counts.entry((name, it.is_of_a_run())).or_default() += 1);
    }
    // One that comes and goes with a run must not change the name of one that lasts.
    let name = |it: &Listed| {
        let count = |of_runs| counts.get(&(it.name(), of_runs)).copied().unwrap_or_default();
        let rivals = count(false) + if it.is_of_a_run() { count(true) } else { 0 };
        if rivals == 1 { it.name().to_owned() } else { it.full_name() }
    };
    let known = listed.iter().filter(|it| !it.variable.value.is_null());
    known.map(|it| (name(it), it.variable.value.clone())).collect()
}

fn find(runtime: &Runtime, written: &str) -> Result<Listed> {
    let (owner, name) =
        written.rsplit_once('#').map_or((None, written), |(it, name)| (Some(it), name));
    let owner = owner.map(|it| runtime.stories.root.path_to(it).unwrap_or(it));
    let mut listed = list(runtime);
    listed.retain(|it| owner.is_none_or(|owner| it.owner == owner));
    let is_meant = |it: &Listed| it.short_names().any(|it| it == name);
    if !listed.iter().any(is_meant) {
        let hint = hint(name, listed.iter().map(Listed::name));
        return Err(Error::misuse(format!(
            "no story that loads has a variable {}{hint}",
            quoted(written)
        )));
    }
    listed.retain(is_meant);
    if !listed.iter().all(Listed::is_of_a_run) {
        listed.retain(|it| !it.is_of_a_run());
    }
    match <[Listed; 1]>::try_from(listed) {
        Ok([only]) => Ok(only),
        Err(several) => {
            let names = Vec::from_iter(several.iter().take(3).map(|it| quoted(&it.full_name())));
            let (name, names) = (quoted(name), names.join(" or "));
            Err(Error::misuse(format!(
                "several variables are called {name}; write it like {names}"
            )))
        }
    }
}

impl Runtime {
    fn set(&mut self, variable: &Listed, value: Json) -> Result {
        let story = &self.stories.loaded[variable.story];
        story.set_variable(&mut self.director, &variable.variable.id, value).map_err(Error::misuse)
    }

    /// Sets variables without a word to the game, and gives the values that they had.
    pub(super) fn swap_variables(
        &mut self,
        values: BTreeMap<String, Variant>,
    ) -> BTreeMap<String, Variant> {
        let swapped = values.into_iter().filter_map(|(name, value)| {
            let found = find(self, &name).ok()?;
            self.set(&found, to_json(&value).ok()?).ok()?;
            Some((name, from_json(&found.variable.value)))
        });
        swapped.collect()
    }
}

impl Conductor {
    /// Like `variable`, but it never reads the stories anew.
    pub(super) fn variable_now(&self, name: &str) -> Option<Variant> {
        Some(from_json(&find(&*self.built().ok()??, name).ok()?.variable.value))
    }

    pub(super) fn variable(&self, name: &str) -> Result<Variant> {
        Ok(from_json(&find(&*self.runtime()?, name)?.variable.value))
    }

    pub(super) fn variables(&self) -> Result<VarDictionary> {
        Ok(from_json(&values(&*self.runtime()?).into_iter().collect()).to())
    }

    pub(super) fn set_variable(&self, name: &str, value: &Variant) -> Result {
        let value = to_json(value)
            .map_err(|why| Error::misuse(format!("cannot set {}: {why}", quoted(name))))?;
        self.change_variables(|runtime| {
            let found = find(runtime, name)?;
            runtime.set(&found, value)?;
            if let Some((action, _)) = self.actor() {
                let (before, after) = (&found.variable.value, find(runtime, name)?.variable.value);
                let (before, after) = (from_json(before), from_json(&after));
                action.with_changes(|it| it.note_variable(found.full_name(), before, after));
            }
            Ok(())
        })
    }

    pub(super) fn clear_level(&self) -> Result {
        self.change_variables(|Runtime { director, stories, .. }| {
            if stories.graphs.is_some() {
                director.states_mut().get_mut::<GraphVariables>()?.clear_level();
            }
            Ok(())
        })
    }

    fn change_variables(&self, change: impl FnOnce(&mut Runtime) -> Result) -> Result {
        let mut runtime = self.runtime()?;
        self.remember_variables(&runtime);
        change(&mut runtime)?;
        drop(runtime);
        self.may_have_changed.set(true);
        self.announce_variables();
        Ok(())
    }

    /// Call it before anything that may change one. While nobody listens, nothing is kept.
    pub(super) fn remember_variables(&self, runtime: &Runtime) {
        let kept = self.seen.take();
        let is_heard = self.node().is_some_and(|it| it.has_connections("variable_changed"));
        self.seen.replace(is_heard.then(|| kept.unwrap_or_else(|| values(runtime))));
    }

    pub(super) fn announce_variables(&self) {
        if !self.may_have_changed.take() || self.seen.borrow().is_none() {
            return;
        }
        let Ok(Some(now)) = self.built().map(|runtime| runtime.map(|it| values(&it))) else {
            return;
        };
        let before = self.seen.replace(Some(now.clone())).unwrap_or_default();
        for (name, value) in now.iter().filter(|(name, value)| before.get(*name) != Some(value)) {
            // A handler may have set it again, and then that has been announced.
            let is_current =
                self.seen.borrow().as_ref().is_some_and(|it| it.get(name) == Some(value));
            if is_current {
                self.emit("variable_changed", vslice![name.as_str(), from_json(value)]);
            }
        }
    }
}
