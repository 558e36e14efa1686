//! What one story remembers between runs.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::program::{Pc, Program, TitleId, Value, VariableId, limits};

#[derive(Clone, Debug)]
pub(crate) struct Memory {
    /// `None` until it is set, so that a patch can change a first value.
    values: Vec<Option<Value>>,
    held_bytes: usize,
    pub visits: BTreeMap<TitleId, u32>,
    pub uses: BTreeMap<Pc, Use>,
}

/// How a line, an option, a `once` block or a node of a group has been used.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Use {
    #[serde(rename = "spent", skip_serializing_if = "std::ops::Not::not")]
    pub is_spent: bool,
    /// How often saliency has picked it.
    #[serde(skip_serializing_if = "is_zero")]
    pub views: u32,
}

fn is_zero(count: &u32) -> bool {
    *count == 0
}

impl Memory {
    pub(crate) fn new(program: &Program) -> Self {
        let (held_bytes, visits, uses) = Default::default();
        Self { values: vec![None; program.variables.len()], held_bytes, visits, uses }
    }

    pub(crate) fn values(&self) -> &Vec<Option<Value>> {
        &self.values
    }

    pub(crate) fn store(
        &mut self,
        variable: VariableId,
        value: Option<Value>,
    ) -> Result<(), String> {
        let size = |value: &Option<Value>| value.as_ref().map_or(0, |value| value.text().len());
        let held_bytes = self.held_bytes - size(&self.values[variable]) + size(&value);
        if held_bytes > limits::HELD_BYTES {
            return Err(format!(
                "the variables hold more text than the limit of {} MiB",
                limits::HELD_BYTES >> 20
            ));
        }
        (self.values[variable], self.held_bytes) = (value, held_bytes);
        Ok(())
    }

    pub(crate) fn use_of(&self, pc: Pc) -> Use {
        self.uses.get(&pc).copied().unwrap_or_default()
    }
}
