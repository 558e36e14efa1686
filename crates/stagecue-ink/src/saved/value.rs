//! A value as a save spells it, which is as ink's own saves do.

use std::fmt;

use serde::de::value::MapAccessDeserializer;
use serde::de::{self, MapAccess, Visitor};
use serde::{Deserialize, Deserializer, Serialize};

use super::Script;
use crate::entries::Entries;
use crate::export::{ContainerId, Found, List};
use crate::machine::{Reference, Val};

const VOID: &str = "void";

#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(untagged)]
pub(super) enum Stored {
    Bool(bool),
    Int(i32),
    Float(f32),
    /// Text after a `^`, a line break, or the `void` that a function returns.
    Text(String),
    Object(Box<Object>),
}

#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(untagged)]
pub(super) enum Object {
    List {
        list: Entries<i32>,
        /// The lists that an empty one is of.
        #[serde(skip_serializing_if = "Vec::is_empty")]
        origins: Vec<String>,
        /// Its items again, if the story can tell that those of equal value came in another order.
        #[serde(skip_serializing_if = "Vec::is_empty")]
        order: Vec<String>,
    },
    Target {
        #[serde(rename = "^->")]
        name: String,
    },
    Reference {
        #[serde(rename = "^var")]
        name: String,
        #[serde(rename = "ci")]
        frame: usize,
    },
    Tag {
        #[serde(rename = "#")]
        tag: String,
    },
}

impl Stored {
    pub(super) fn as_reference(&self) -> Option<(usize, &str)> {
        match self {
            Self::Object(object) => match &**object {
                Object::Reference { name, frame } => Some((*frame, name)),
                _ => None,
            },
            _ => None,
        }
    }

    /// Refuses what is no value in any story.
    pub(super) fn check(&self) -> Result<(), String> {
        match self {
            Self::Float(value) if !value.is_finite() => Err("a number is too large".to_owned()),
            Self::Text(text) if !(text.starts_with('^') || text == "\n" || text == VOID) => {
                Err(format!("`{text}` is not an ink value"))
            }
            Self::Object(object) => match &**object {
                Object::List { list, .. } => match list.iter().find(|it| !it.0.contains('.')) {
                    Some((name, _)) => Err(format!("the item `{name}` belongs to no list")),
                    None => Ok(()),
                },
                _ => Ok(()),
            },
            _ => Ok(()),
        }
    }
}

impl Script {
    pub(super) fn store(&self, value: &Val) -> Stored {
        let program = &self.program;
        Stored::Object(Box::new(match value {
            Val::Bool(value) => return Stored::Bool(*value),
            Val::Int(value) => return Stored::Int(*value),
            Val::Float(value) => return Stored::Float(*value),
            Val::String(text) => return Stored::Text(["^", text].concat()),
            Val::Void => return Stored::Text(VOID.to_owned()),
            Val::List(list) => self.store_list(list),
            Val::Target(pc) => Object::Target {
                name: match program.container_at(Found::Element(*pc)) {
                    Some(container) => self.lasting_name(container),
                    None => program.path_to(*pc),
                },
            },
            Val::LostTarget(name) => Object::Target { name: name.to_string() },
            Val::Reference(Reference { name, frame }) => {
                Object::Reference { name: program.names[*name].to_string(), frame: *frame }
            }
            Val::Tag(tag) => Object::Tag { tag: tag.to_string() },
        }))
    }

    fn store_list(&self, list: &List) -> Object {
        let lists = &self.program.lists;
        let items = list.items().iter().map(|item| (lists.full_name(*item), item.value));
        let origins = list.remembered_origins().iter().map(|it| lists.origin_name(*it).to_owned());
        let has_order = self.program.uses.item_order && !list.items().is_sorted();
        let order = items.clone().take_while(|_| has_order).map(|(name, _)| name).collect();
        Object::List { list: Entries::sorted(items), origins: origins.collect(), order }
    }

    /// Gives nothing for a `ref` to a variable that the story no longer has.
    pub(super) fn fetch(&self, stored: &Stored) -> Option<Val> {
        let object = match stored {
            Stored::Bool(value) => return Some(Val::Bool(*value)),
            Stored::Int(value) => return Some(Val::Int(*value)),
            Stored::Float(value) => return Some(Val::Float(*value)),
            Stored::Text(text) if text == VOID => return Some(Val::Void),
            Stored::Text(text) => {
                return Some(Val::String(text.strip_prefix('^').unwrap_or(text).into()));
            }
            Stored::Object(object) => object,
        };
        Some(match &**object {
            Object::List { list, origins, order } => {
                Val::List(self.fetch_list(list, origins, order))
            }
            Object::Target { name } => {
                let container = self.containers(&[name])[0].map(Found::Named);
                match container.or_else(|| self.program.find(ContainerId::ROOT, name)) {
                    Some(found) => Val::Target(self.program.pc_of(found)),
                    None => Val::LostTarget(name.as_str().into()),
                }
            }
            Object::Reference { name, frame } => {
                let name = if *frame == 0 { self.program.global(name) } else { self.name(name) }?;
                Val::Reference(Reference { name, frame: *frame })
            }
            Object::Tag { tag } => Val::Tag(tag.as_str().into()),
        })
    }

    /// Items go by their names, so they take the values that they now have. One that is gone is
    /// left out.
    fn fetch_list(&self, list: &Entries<i32>, origins: &[String], order: &[String]) -> List {
        let lists = &self.program.lists;
        let mut items = Vec::from_iter(list.iter().filter_map(|(name, _)| lists.item(name)));
        items.sort_unstable();
        let ordered = order.iter().filter_map(|name| lists.item(name));
        List::new(ordered.chain(items).collect()).or_of(|| {
            let of_items = list.iter().filter_map(|(name, _)| name.split('.').next());
            let names = origins.iter().map(String::as_str).chain(of_items);
            names.filter_map(|name| lists.origin(name)).collect()
        })
    }
}

/// By hand, as the derived one words an error for each variant that it tries.
impl<'de> Deserialize<'de> for Stored {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(AnyValue)
    }
}

struct AnyValue;

impl<'de> Visitor<'de> for AnyValue {
    type Value = Stored;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("an ink value")
    }

    fn visit_bool<E>(self, value: bool) -> Result<Stored, E> {
        Ok(Stored::Bool(value))
    }

    fn visit_i64<E: de::Error>(self, value: i64) -> Result<Stored, E> {
        value.try_into().map(Stored::Int).map_err(E::custom)
    }

    fn visit_u64<E: de::Error>(self, value: u64) -> Result<Stored, E> {
        value.try_into().map(Stored::Int).map_err(E::custom)
    }

    fn visit_f64<E>(self, value: f64) -> Result<Stored, E> {
        Ok(Stored::Float(value as f32))
    }

    fn visit_str<E>(self, text: &str) -> Result<Stored, E> {
        Ok(Stored::Text(text.to_owned()))
    }

    fn visit_map<M: MapAccess<'de>>(self, map: M) -> Result<Stored, M::Error> {
        #[derive(Default, Deserialize)]
        #[serde(default)]
        struct Fields {
            list: Option<Entries<i32>>,
            origins: Vec<String>,
            order: Vec<String>,
            #[serde(rename = "^->")]
            target: Option<String>,
            #[serde(rename = "^var")]
            variable: Option<String>,
            ci: usize,
            #[serde(rename = "#")]
            tag: Option<String>,
        }
        let object = match Fields::deserialize(MapAccessDeserializer::new(map))? {
            Fields { list: Some(list), origins, order, .. } => {
                Object::List { list, origins, order }
            }
            Fields { target: Some(name), .. } => Object::Target { name },
            Fields { variable: Some(name), ci, .. } => Object::Reference { name, frame: ci },
            Fields { tag: Some(tag), .. } => Object::Tag { tag },
            _ => return Err(de::Error::invalid_value(de::Unexpected::Map, &self)),
        };
        Ok(Stored::Object(Box::new(object)))
    }
}
