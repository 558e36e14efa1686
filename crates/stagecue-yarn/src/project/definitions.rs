//! The `.ysls.json` files in which a game lists its functions for Yarn's editors.

use serde_json::Value;

use super::json::field;
use crate::program::{Signature, Type};

pub(super) fn functions(file: &Value) -> impl Iterator<Item = (String, Signature)> {
    list(file, "functions").iter().filter_map(|function| {
        let name = field(function, "yarnName")?.as_str()?;
        let parameters = list(function, "parameters").iter().map(|it| yarn_type(field(it, "type")));
        let result =
            field(function, "returnType").or_else(|| field(field(function, "return")?, "type"));
        Some((
            name.to_owned(),
            Signature { parameters: parameters.collect(), result: yarn_type(result) },
        ))
    })
}

fn list<'a>(object: &'a Value, key: &str) -> &'a [Value] {
    field(object, key).and_then(Value::as_array).map_or(&[], Vec::as_slice)
}

fn yarn_type(name: Option<&Value>) -> Option<Type> {
    match &*name?.as_str()?.to_ascii_lowercase() {
        "string" | "node" => Some(Type::String),
        "number" | "int" | "float" => Some(Type::Number),
        "bool" | "boolean" => Some(Type::Bool),
        _ => None,
    }
}
