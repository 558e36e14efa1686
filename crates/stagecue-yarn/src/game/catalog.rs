//! What a game offers, as the check sees it.

use std::collections::BTreeMap;

use stagecue_story::wording::quoted;

use crate::program::{Signature, Type};

#[derive(Debug, Default)]
pub(crate) struct Catalog {
    /// Each with its number in the library.
    pub(super) functions: BTreeMap<String, (usize, Signature)>,
    pub(super) commands: BTreeMap<String, (usize, Command)>,
    pub bindings: Vec<(String, Type)>,
    pub missing: Missing,
}

/// What becomes of a call to a function that the game has not given.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) enum Missing {
    #[default]
    Refuse,
    StandIn,
}

#[derive(Debug)]
pub(crate) struct Command {
    pub name: String,
    pub parameters: Vec<Parameter>,
}

/// One parameter of a command's handler.
#[derive(Clone, Copy, Debug)]
pub struct Parameter {
    pub(super) ty: stagecue_story::Type,
    /// Whether it can be made of this word, or of none.
    pub(super) accepts: fn(Option<&str>) -> bool,
}

pub(super) fn yarn_type(ty: stagecue_story::Type) -> Option<Type> {
    match ty {
        stagecue_story::Type::Bool => Some(Type::Bool),
        stagecue_story::Type::Int | stagecue_story::Type::Float => Some(Type::Number),
        stagecue_story::Type::String => Some(Type::String),
        _ => None,
    }
}

impl Catalog {
    pub(crate) fn function(&self, name: &str) -> Option<(usize, &Signature)> {
        self.functions.get(name).map(|(number, signature)| (*number, signature))
    }

    pub(crate) fn function_names(&self) -> impl Iterator<Item = &str> {
        self.functions.keys().map(String::as_str)
    }

    pub(crate) fn command(&self, name: &str) -> Option<(usize, &Command)> {
        self.commands.get(name).map(|(number, command)| (*number, command))
    }
}

impl Command {
    pub(crate) fn check(&self, words: &[String]) -> Result<(), String> {
        let name = quoted(&self.name);
        if let Some(extra) = words.get(self.parameters.len()) {
            return Err(format!("{} is one argument too many for {name}", quoted(extra)));
        }
        for (at, Parameter { ty, accepts }) in self.parameters.iter().enumerate() {
            match words.get(at).map(String::as_str) {
                word if accepts(word) => {}
                Some(word) => {
                    return Err(format!(
                        "{name} needs {ty} in its range, and {} is not one",
                        quoted(word)
                    ));
                }
                None => return Err(format!("{name} lacks its argument {}, {ty}", at + 1)),
            }
        }
        Ok(())
    }

    /// As in `<<walk STRING [NUMBER]>>`.
    pub(crate) fn usage(&self) -> String {
        let shown = self.parameters.iter().map(|parameter| {
            let name = match yarn_type(parameter.ty) {
                Some(Type::Bool) => "BOOL",
                Some(Type::Number) => "NUMBER",
                _ => "STRING",
            };
            if (parameter.accepts)(None) { format!(" [{name}]") } else { format!(" {name}") }
        });
        format!("<<{}{}>>", self.name, shown.collect::<String>())
    }
}
