//! Noticing that a knot has been edited. Saves hold these digests, so they must never change.

use std::collections::BTreeMap;
use std::hash::Hasher;

use fnv::FnvHasher;
use serde::Deserialize;
use serde_json::Value as Json;

use super::Program;
use super::ids::{ContainerId, Pc};
use super::instruction::Op;

/// What is still to be fed. It is a stack, as containers nest too deeply for recursion.
enum Work<'a> {
    Element(Pc),
    Bytes(&'a [u8]),
}

const END_OF_VALUE: &[u8] = &[0xFF];

/// Of the knot's JSON, however that is spaced and its keys are ordered.
pub(super) fn of_knot(program: &Program, knot: ContainerId) -> String {
    let mut hasher = FnvHasher::default();
    let mut work = match knot {
        ContainerId::ROOT => content(program, knot).collect(),
        _ => vec![Work::Element(program.containers[knot].enter)],
    };
    while let Some(next) = work.pop() {
        match next {
            Work::Bytes(bytes) => hasher.write(bytes),
            Work::Element(pc) => match program.ops[pc] {
                Op::Enter(container) => open(program, container, &mut work),
                _ => {
                    let spelling = &program.text[program.offset(pc)..];
                    let json = Json::deserialize(&mut serde_json::Deserializer::from_str(spelling));
                    feed(&mut hasher, &json.unwrap_or_default());
                }
            },
        }
    }
    format!("{:016x}", hasher.finish())
}

fn content(program: &Program, container: ContainerId) -> impl Iterator<Item = Work<'_>> {
    program.elements(container).iter().rev().copied().map(Work::Element)
}

/// Pushes a container, from its end to its start. Its `#f` is left out, since whether visits are
/// counted changes with edits elsewhere, and moves nothing.
fn open<'a>(program: &'a Program, id: ContainerId, work: &mut Vec<Work<'a>>) {
    let children = program.children(id).iter().filter(|it| !program.containers[**it].is_inline);
    let child = |it: &ContainerId| (program.name_of(*it), Some(program.containers[*it].enter));
    let own_name = program.containers[id].own_name.map(|name| program.text(name));
    let fields = BTreeMap::from_iter(children.map(child).chain(own_name.map(|_| ("#n", None))));

    work.extend([END_OF_VALUE, b"]", END_OF_VALUE].map(Work::Bytes));
    for (key, child) in fields.into_iter().rev() {
        match child {
            Some(enter) => work.push(Work::Element(enter)),
            None => work.extend([END_OF_VALUE, own_name.unwrap_or("").as_bytes()].map(Work::Bytes)),
        }
        work.push(Work::Bytes(key.as_bytes()));
    }
    work.extend(content(program, id));
    work.push(Work::Bytes(b"["));
}

fn feed(hasher: &mut FnvHasher, json: &Json) {
    match json {
        Json::Array(items) => {
            hasher.write(b"[");
            items.iter().for_each(|item| feed(hasher, item));
            hasher.write(b"]");
        }
        Json::Null => {}
        Json::Object(fields) => {
            for (key, value) in BTreeMap::from_iter(fields) {
                hasher.write(key.as_bytes());
                feed(hasher, value);
            }
        }
        Json::String(text) => hasher.write(text.as_bytes()),
        Json::Bool(value) => hasher.write(&[u8::from(*value)]),
        Json::Number(number) => hasher.write(&number.as_f64().unwrap_or(0.0).to_le_bytes()),
    }
    hasher.write(END_OF_VALUE);
}
