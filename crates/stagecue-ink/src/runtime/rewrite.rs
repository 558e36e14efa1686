//! Putting [hooks](super::hooks) into an export.
//!
//! A hooked instruction becomes a container at the same position, so every path stays as it was.

use serde_json::{Value as Json, json};

use super::hooks::Hook;
use super::marks::mark;
use super::operands::Operator;
use crate::export::{Document, Export, Instruction};

struct Rewriter<'a> {
    export: &'a Export,
    game_has: &'a dyn Fn(&str) -> bool,
}

pub(super) fn program(
    document: Document,
    export: &Export,
    game_has: &dyn Fn(&str) -> bool,
) -> String {
    let Document { ink_version, mut root, list_defs } = document;
    Rewriter { export, game_has }.container(&mut root);
    mark(json!({ "inkVersion": ink_version, "root": root, "listDefs": list_defs }).to_string())
}

impl Rewriter<'_> {
    fn container(&self, json: &mut Json) {
        let Some((ending, content)) = json.as_array_mut().and_then(|it| it.split_last_mut()) else {
            return;
        };
        for json in content {
            self.container(json);
            if let Some(hooked) = self.hooked(json) {
                *json = hooked;
            }
        }
        let named = ending.as_object_mut().into_iter().flatten();
        // The declarations run before any hook can be bound.
        for (_, json) in named.filter(|(name, _)| *name != Export::DECLARATIONS) {
            self.container(json);
        }
    }

    fn hooked(&self, json: &Json) -> Option<Json> {
        let recall = || Hook::Recall.call();
        Some(match Instruction::read(json).ok()? {
            Instruction::External(name) if (self.game_has)(name) => {
                json!([json, "pop", recall(), null])
            }
            Instruction::Assign(name) if self.export.referenced.contains(name) => {
                json!([json, Hook::CheckReferences.call(), "pop", null])
            }
            Instruction::Command("/str") => json!([json, Hook::Measure.call(), null]),
            Instruction::Command(name) => {
                let operator = Operator::named(name)?;
                match operator.operands() {
                    1 => json!([Hook::Vet(operator).call(), json, null]),
                    _ => json!([Hook::Vet(operator).call(), recall(), json, null]),
                }
            }
            _ => return None,
        })
    }
}
