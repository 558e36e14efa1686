//! Telling apart the things that an export is made of.

use serde::Deserialize;
use serde_json::{Map, Value as Json};

use crate::value::Stored;

/// More than any function has, and few enough that making room for them is safe.
const MOST_ARGUMENTS: u64 = 255;

const IS_FALLBACK: u64 = 8;
const IS_ONCE_ONLY: u64 = 16;

/// The keys that say what an object is.
const KINDS: [&str; 13] =
    ["^->", "^var", "->", "f()", "->t->", "x()", "*", "VAR?", "CNT?", "VAR=", "temp=", "#", "list"];

pub(crate) enum Instruction<'a> {
    Container,
    /// A command or an operator.
    Command(&'a str),
    /// A constant, a tag or the value of a variable.
    Datum,
    /// A divert target, as a value.
    Target(&'a str),
    Reference(&'a str),
    /// A divert or a call. There is no path if a variable holds it.
    Jump(Option<&'a str>),
    External(&'a str),
    Option {
        target: &'a str,
        is_fallback: bool,
        is_once_only: bool,
    },
    VisitCount(&'a str),
    Assign(&'a str),
}

impl<'a> Instruction<'a> {
    pub(crate) fn read(json: &'a Json) -> Result<Self, String> {
        match json {
            Json::Array(_) => Ok(Self::Container),
            Json::String(text) if text.starts_with('^') || text == "\n" => Ok(Self::Datum),
            Json::String(command) => Ok(Self::Command(command)),
            Json::Object(fields) => Self::read_object(json, fields),
            Json::Number(number) if !number.is_f64() && i32::deserialize(json).is_err() => {
                Err(format!("{number} does not fit in 32 bits"))
            }
            _ => Self::read_constant(json),
        }
    }

    fn read_object(json: &'a Json, fields: &'a Map<String, Json>) -> Result<Self, String> {
        let kind = KINDS.into_iter().find(|kind| fields.contains_key(*kind));
        let kind = kind.ok_or("an object is not an ink instruction")?;
        if kind == "list" {
            return Self::read_constant(json);
        }
        let name = fields[kind].as_str().ok_or_else(|| format!("`{kind}` is not a string"))?;
        let number = |key: &str| match fields.get(key) {
            Some(number) => number.as_u64().filter(|number| *number <= MOST_ARGUMENTS),
            None => Some(0),
        };
        let (Some(flags), Some(_)) = (number("flg"), number("exArgs")) else {
            return Err(format!("`flg` or `exArgs` is not a number up to {MOST_ARGUMENTS}"));
        };
        Ok(match kind {
            "^->" => Self::Target(name),
            "^var" => Self::Reference(name),
            "->" | "f()" | "->t->" => Self::Jump((!fields.contains_key("var")).then_some(name)),
            "x()" => Self::External(name),
            "*" => Self::Option {
                target: name,
                is_fallback: flags & IS_FALLBACK != 0,
                is_once_only: flags & IS_ONCE_ONLY != 0,
            },
            "CNT?" => Self::VisitCount(name),
            "VAR=" | "temp=" => Self::Assign(name),
            _ => Self::Datum,
        })
    }

    fn read_constant(json: &Json) -> Result<Self, String> {
        Stored::deserialize(json)
            .map_err(|_| "there is something that is no ink value")?
            .check()?;
        Ok(Self::Datum)
    }
}

/// What a container is made of.
pub(super) struct Parts<'a> {
    pub content: &'a [Json],
    /// The containers that are entered only by name.
    pub named: Vec<(&'a str, &'a Json)>,
    pub name: Option<&'a str>,
}

pub(super) fn parts(container: &Json) -> Result<Parts<'_>, String> {
    let items = container.as_array().ok_or("a container is not an array")?;
    let Some((last @ (Json::Null | Json::Object(_)), content)) = items.split_last() else {
        return Err("a container does not end with an object or null".to_owned());
    };
    let fields = last.as_object().into_iter().flatten().map(|(key, value)| (key.as_str(), value));
    let named = Vec::from_iter(fields.filter(|(key, _)| !matches!(*key, "#f" | "#n")));
    let name = last["#n"].as_str().filter(|name| !name.is_empty());
    Ok(Parts { content, named, name })
}
