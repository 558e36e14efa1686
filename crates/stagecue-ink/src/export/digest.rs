//! Noticing that a knot has been edited. Saves hold these digests, so they must never change.

use std::collections::BTreeMap;
use std::hash::Hasher;

use fnv::FnvHasher;
use serde_json::Value as Json;

use super::instruction::Parts;

pub(super) fn of_knots(root: &Parts<'_>) -> BTreeMap<String, String> {
    let knots = root.named.iter().map(|(name, knot)| (*name, std::slice::from_ref(*knot)));
    let digest = |(name, content): (&str, &[Json])| {
        let mut hasher = FnvHasher::default();
        content.iter().for_each(|json| feed(&mut hasher, json));
        (name.to_owned(), format!("{:016x}", hasher.finish()))
    };
    knots.chain([("", root.content)]).map(digest).collect()
}

fn feed(hasher: &mut FnvHasher, json: &Json) {
    match json {
        Json::Array(items) => {
            hasher.write(b"[");
            items.iter().for_each(|item| feed(hasher, item));
            hasher.write(b"]");
        }
        // Whether visits are counted changes with edits elsewhere, and moves nothing. So an object
        // that holds only that must equal `null`.
        Json::Null => {}
        Json::Object(fields) => {
            let sorted = BTreeMap::from_iter(fields.iter().filter(|(key, _)| *key != "#f"));
            for (key, value) in sorted {
                hasher.write(key.as_bytes());
                feed(hasher, value);
            }
        }
        Json::String(text) => hasher.write(text.as_bytes()),
        Json::Bool(value) => hasher.write(&[u8::from(*value)]),
        Json::Number(number) => hasher.write(&number.as_f64().unwrap_or(0.0).to_le_bytes()),
    }
    hasher.write(&[0xFF]);
}
