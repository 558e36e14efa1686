//! Values between Godot and a story.

use godot::global::type_string;
use godot::prelude::*;
use serde_json::Value as Json;
use stagecue_story::{Type, Value};

use super::call;
use super::error::{Error, Result};

const DEEPEST: usize = 64;

/// Its type, or its class, as GDScript spells it.
pub(crate) fn type_name(variant: &Variant) -> String {
    match variant.try_to::<Gd<Object>>() {
        Ok(object) => object.get_class().to_string(),
        _ if variant.is_nil() => "null".to_owned(),
        _ => type_string(variant.get_type().ord().into()).to_string(),
    }
}

/// The story's type for one of Godot's. `NIL` stands for any.
pub(crate) fn story_type(ty: i64) -> Result<Type> {
    match i32::try_from(ty).ok().and_then(VariantType::try_from_ord) {
        Some(VariantType::NIL) => Ok(Type::Any),
        Some(VariantType::BOOL) => Ok(Type::Bool),
        Some(VariantType::INT) => Ok(Type::Int),
        Some(VariantType::FLOAT) => Ok(Type::Float),
        Some(VariantType::STRING | VariantType::STRING_NAME | VariantType::NODE_PATH) => {
            Ok(Type::String)
        }
        _ if (0..VariantType::MAX.ord().into()).contains(&ty) => {
            Err(unsupported(&type_string(ty).to_string()))
        }
        _ => Err(Error::misuse(format!("{ty} is not a type such as TYPE_INT"))),
    }
}

fn unsupported(name: &str) -> Error {
    Error::misuse(format!("a story takes a bool, an int, a float or a String, not {name}"))
}

pub(crate) fn to_value(variant: &Variant) -> Result<Value> {
    let value = match story_type(variant.get_type().ord().into()) {
        Ok(Type::Bool) => Value::Bool(variant.to()),
        Ok(Type::Int) => Value::Int(variant.to()),
        Ok(Type::Float) => Value::Float(variant.to()),
        Ok(Type::String) => Value::String(variant.stringify().to_string().into()),
        _ => return Err(unsupported(&type_name(variant))),
    };
    value.fit(Type::Any).map_err(Error::misuse)
}

pub(crate) fn from_value(value: &Value) -> Variant {
    from_json(&serde_json::json!(value))
}

pub(crate) fn from_json(json: &Json) -> Variant {
    match json {
        Json::Null => Variant::nil(),
        Json::Bool(value) => value.to_variant(),
        Json::Number(number) => match number.as_i64() {
            Some(whole) => whole.to_variant(),
            None => number.as_f64().unwrap_or_default().to_variant(),
        },
        Json::String(text) => text.to_variant(),
        Json::Array(items) => items.iter().map(from_json).collect::<VarArray>().to_variant(),
        Json::Object(fields) => {
            let mut dictionary = VarDictionary::new();
            fields.iter().for_each(|(key, value)| dictionary.set(key.as_str(), &from_json(value)));
            dictionary.to_variant()
        }
    }
}

pub(crate) fn to_json(variant: &Variant) -> Result<Json> {
    check_plain(variant)?;
    plain_to_json(variant)
}

fn plain_to_json(variant: &Variant) -> Result<Json> {
    if let Ok(items) = variant.try_to_relaxed::<AnyArray>() {
        items.iter_shared().map(|it| plain_to_json(&it)).collect()
    } else if let Ok(fields) = variant.try_to::<AnyDictionary>() {
        fields.iter_shared().map(|(key, it)| Ok((key.to_string(), plain_to_json(&it)?))).collect()
    } else if variant.is_nil() {
        Ok(Json::Null)
    } else {
        Ok(serde_json::json!(to_value(variant)?))
    }
}

/// Plain data in Godot's binary form, and then base64.
pub(crate) fn pack(variant: &Variant) -> Result<String> {
    check_plain(variant)?;
    Ok(call("Marshalls", "variant_to_base64", std::slice::from_ref(variant)).to_string())
}

pub(crate) fn unpack(packed: &str) -> Variant {
    let unpack = || call("Marshalls", "base64_to_variant", vslice![packed]);
    if packed.is_empty() { Variant::nil() } else { unpack() }
}

/// Refuses what would mean nothing in another process, which Godot would store as a number.
pub(crate) fn check_plain(variant: &Variant) -> Result {
    fn check(variant: &Variant, keys: &mut Vec<Variant>) -> Result {
        let place = || String::from_iter(keys.iter().take(4).map(|key| format!("[{key}]")));
        let inner: Vec<_> = match variant.get_type() {
            _ if keys.len() > DEEPEST => {
                let why = format!("it{}… holds itself, or is over {DEEPEST} levels deep", place());
                return Err(Error::misuse(why));
            }
            VariantType::OBJECT
            | VariantType::CALLABLE
            | VariantType::SIGNAL
            | VariantType::RID => {
                let name = type_name(variant);
                return Err(Error::misuse(format!("it{} is {name}, not plain data", place())));
            }
            VariantType::ARRAY => {
                let items = variant.to::<AnyArray>();
                (0_i64..).map(Variant::from).zip(items.iter_shared()).collect()
            }
            VariantType::DICTIONARY => variant.to::<AnyDictionary>().iter_shared().collect(),
            _ => return Ok(()),
        };
        for (key, value) in inner {
            keys.push(key.clone());
            check(&key, keys).and_then(|()| check(&value, keys))?;
            keys.pop();
        }
        Ok(())
    }
    check(variant, &mut Vec::new())
}

pub(crate) fn strings(texts: &[String]) -> PackedStringArray {
    texts.iter().map(GString::from).collect()
}

/// Godot's delta as a duration, unless it is negative or not a number.
pub(crate) fn seconds(seconds: f64) -> Result<std::time::Duration> {
    std::time::Duration::try_from_secs_f64(seconds)
        .map_err(|_| Error::misuse(format!("{seconds} is not a number of seconds")))
}
