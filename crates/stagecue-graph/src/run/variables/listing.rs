//! The variables as `AnyStory` shows them to tools.

use serde::Deserialize;
use serde_json::json;
use stagecue::{Run, RunId};
use stagecue_story::{Owner, SetError, Value, Variable, VariableId};

use super::{Found, Var, Variables};
use crate::program::Slot;

impl Variables {
    /// Those of `runs` come first. Until the first tick, and the first after a load, only the runs
    /// themselves know their values, so those are listed as null.
    pub(crate) fn list(&self, runs: &[Run]) -> Vec<Variable> {
        let mut listed = Vec::new();
        for run in runs.iter().filter(|run| self.scenes.contains(run.scene())) {
            let own = |name: &str, value| {
                Variable::new(VariableId::new(Owner::Run(run.id()), name), value)
            };
            if self.runs.is_empty() {
                listed.extend(self.library.per_run.iter().map(|slot| own(&slot.name, json!(null))));
            }
            listed.extend(self.iter_run(run.id()).map(|(name, value)| own(name, json!(value))));
        }
        listed.extend(self.iter().map(|(path, name, value)| {
            let owner = path.map_or(Owner::Story, |path| Owner::File(path.to_owned()));
            Variable::new(VariableId::new(owner, name), json!(value))
        }));
        listed
    }

    pub(crate) fn set_listed(
        &mut self,
        id: &VariableId,
        to: &serde_json::Value,
    ) -> Result<(), SetError> {
        let variable = match &id.owner {
            Owner::Run(run) => return self.set_of_run(*run, id, to),
            Owner::File(path) => Var::of_graph(path, &id.name),
            _ => Var::from(id.name.as_str()),
        };
        let Ok(Found::Kept(index)) = self.find(variable) else {
            return Err(SetError::Unknown(id.clone()));
        };
        self.overrule(index, fitted(&self.library.kept[index], id, to)?);
        Ok(())
    }

    fn set_of_run(
        &mut self,
        run: RunId,
        id: &VariableId,
        to: &serde_json::Value,
    ) -> Result<(), SetError> {
        let unknown = || SetError::Unknown(id.clone());
        let index = *self.library.per_run_by_name.get(&id.name).ok_or_else(unknown)?;
        let value = fitted(&self.library.per_run[index], id, to)?;
        if self.runs.has_ended(run) {
            return Err(unknown());
        }
        self.overrule_in_run(run, index, value);
        Ok(())
    }
}

fn fitted(slot: &Slot, id: &VariableId, to: &serde_json::Value) -> Result<Value, SetError> {
    if slot.constant {
        return Err(SetError::ReadOnly(id.clone()));
    }
    let ty = slot.first.ty();
    let value = Value::deserialize(to).ok().and_then(|value| value.fit(ty).ok());
    value.ok_or_else(|| SetError::Unfit { variable: id.clone(), wanted: ty.to_string() })
}
