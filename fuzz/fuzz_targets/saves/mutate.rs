//! Changing a save's bytes mostly breaks its JSON, so this changes its values too.

use fastrand::Rng;
use libfuzzer_sys::fuzzer_mutate;
use serde_json::{Value, json};

use crate::world;

pub(crate) fn save(bytes: &mut [u8], size: usize, most: usize, seed: u32) -> usize {
    let mut rng = Rng::with_seed(seed.into());
    let save = match serde_json::from_slice::<Value>(&bytes[..size]) {
        _ if rng.u8(..4) == 0 => return fuzzer_mutate(bytes, size, most),
        Ok(save) if save["director"].is_object() && rng.u8(..50) > 0 => changed(save, &mut rng),
        _ => world::SAVES.with(|saves| saves[rng.usize(..saves.len())].clone()),
    };
    let text = if rng.u8(..50) == 0 { format!("{save:#}") } else { save.to_string() };
    if text.len() > most {
        return fuzzer_mutate(bytes, size, most);
    }
    bytes[..text.len()].copy_from_slice(text.as_bytes());
    text.len()
}

fn changed(mut save: Value, rng: &mut Rng) -> Value {
    save["checksum"] = Value::Null;
    let other = any_part(&mut save["director"], rng).clone();
    let extremes = [json!(0), json!(-1), json!(u32::MAX), json!(i64::MAX), json!(u64::MAX)];
    match (any_part(&mut save["director"], rng), rng.u8(..4)) {
        (part, 0) => *part = other,
        (part @ Value::Number(_), 1) => *part = extremes[rng.usize(..extremes.len())].clone(),
        (part @ Value::Number(_), _) => {
            *part = part.as_i64().unwrap_or(0).wrapping_add(rng.i64(-3..=3)).into();
        }
        (Value::Bool(truth), _) => *truth ^= true,
        (Value::Array(list), 1) if !list.is_empty() => drop(list.remove(rng.usize(..list.len()))),
        (Value::Array(list), _) if !list.is_empty() => {
            list.insert(rng.usize(..=list.len()), list[rng.usize(..list.len())].clone());
        }
        (Value::Object(fields), _) => fields.retain(|_, _| rng.u8(..5) > 0),
        (part, _) => *part = json!([null, "", [], {}, true])[rng.usize(..5)].take(),
    }
    save
}

fn parts(value: &mut Value) -> Vec<&mut Value> {
    match value {
        Value::Array(list) => list.iter_mut().collect(),
        Value::Object(fields) => fields.values_mut().collect(),
        _ => Vec::new(),
    }
}

fn size(value: &mut Value) -> usize {
    1 + parts(value).into_iter().map(size).sum::<usize>()
}

/// Each part is as likely as any other, however deep it lies.
fn any_part<'a>(mut value: &'a mut Value, rng: &mut Rng) -> &'a mut Value {
    let mut index = rng.usize(..size(value));
    while index > 0 {
        index -= 1;
        let mut holds_it =
            |part: &mut Value| index.checked_sub(size(part)).map(|it| index = it).is_none();
        value =
            parts(value).into_iter().find_map(|it| holds_it(it).then_some(it)).expect("in range");
    }
    value
}
