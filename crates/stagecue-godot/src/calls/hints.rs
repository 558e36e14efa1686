//! Reading a Callable's ports from its method's type hints.

use godot::prelude::*;
use godot::register::info::{MethodFlags, PropertyUsageFlags};
use stagecue_story::Type;

use super::signature::Port;
use crate::engine::error::{Error, Result};
use crate::engine::values::{story_type, to_value};

/// Names that a graph's node has for itself.
const RESERVED: [&str; 8] = ["id", "type", "node", "next", "comment", "doc", "pos", "xmlns"];

pub(super) struct Hints {
    pub inputs: Vec<Port>,
    /// `None` if it returns nothing that a story can take.
    pub result: Option<Type>,
}

/// Godot tells nothing of a lambda but how many parameters it has.
pub(super) fn guess(callable: &Callable) -> Hints {
    let numbered = |number| Port::value(format!("arg{number}"), Type::Any);
    Hints {
        inputs: (1..=callable.get_argument_count()).map(numbered).collect(),
        result: Some(Type::Any),
    }
}

pub(super) fn read(callable: &Callable) -> Result<Option<Hints>> {
    let Some(method) = find_method(callable) else { return Ok(None) };
    let parameters = method.at("args").to::<AnyArray>();
    let defaults = method.at("default_args").to::<AnyArray>();
    let (count, bound) = (callable.get_argument_count(), callable.get_bound_arguments_count());
    let has_rest = method.at("flags").to::<i64>().cast_unsigned() & MethodFlags::VARARG.ord() != 0;
    if has_rest || count + bound != parameters.len() {
        return Ok(None);
    }
    let first_optional = parameters.len().saturating_sub(defaults.len());
    let mut inputs = Vec::new();
    for (index, parameter) in parameters.iter_shared().take(count).enumerate() {
        let parameter = parameter.to::<VarDictionary>();
        let name = parameter.at("name").to_string();
        let default = index.checked_sub(first_optional).and_then(|it| defaults.get(it));
        let ty = story_type(parameter.at("type").to());
        let port = |ty| Port::value(port_name(&name), ty);
        match (ty, default.as_ref().map(to_value)) {
            (Ok(ty), Some(Ok(default))) => {
                inputs.push(Port { default: default.fit(ty).ok(), ..port(ty) })
            }
            // The method's own defaults serve from here on.
            (Err(_), Some(_)) if bound == 0 => break,
            (Ok(ty), _) => inputs.push(port(ty)),
            (Err(why), _) => return Err(Error::misuse(format!("its parameter `{name}`: {why}"))),
        }
    }
    let returned = method.at("return").to::<VarDictionary>();
    let is_variant = returned.at("usage").to::<i64>().cast_unsigned()
        & PropertyUsageFlags::NIL_IS_VARIANT.ord()
        != 0;
    let result =
        story_type(returned.at("type").to()).ok().filter(|ty| *ty != Type::Any || is_variant);
    Ok(Some(Hints { inputs, result }))
}

fn find_method(callable: &Callable) -> Option<VarDictionary> {
    let (object, name) = (callable.object()?, callable.method_name()?.to_string());
    let methods = object.get_method_list();
    methods.iter_shared().find(|method| method.at("name").to_string() == name)
}

fn port_name(parameter: &str) -> String {
    let mark = if RESERVED.contains(&parameter) || parameter == "result" { "_" } else { "" };
    format!("{parameter}{mark}")
}
