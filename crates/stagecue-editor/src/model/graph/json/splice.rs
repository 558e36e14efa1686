//! Changing the members of a list or an object, in the layout that it has.

use stagecue_graph::editing::Json;

use crate::model::files::lines::{
    indent_before, indent_of_line, indented, line_end, newline, with_its_space,
};
use crate::model::files::patch::Splice;

/// A key, and its new value as JSON or nothing to take it away.
pub(super) type Change<'a> = (&'a str, Option<String>);

pub(super) fn string(text: &str) -> String {
    serde_json::Value::from(text).to_string()
}

pub(super) fn member(key: &str, value: &str) -> String {
    format!("{}: {value}", string(key))
}

pub(super) fn object(members: impl IntoIterator<Item = String>) -> String {
    match Vec::from_iter(members).join(", ") {
        members if members.is_empty() => "{}".to_owned(),
        members => format!("{{ {members} }}"),
    }
}

pub(super) fn list(values: impl IntoIterator<Item = String>) -> String {
    format!("[{}]", Vec::from_iter(values).join(", "))
}

/// Sets and removes keys of one object.
pub(super) fn amend(text: &str, object: &Json, changes: &[Change<'_>]) -> Vec<Splice> {
    let (members, mut splices) = (object.children(), Vec::new());
    let (mut removed, mut added) = (Vec::new(), Vec::new());
    for (key, value) in changes {
        match (members.iter().position(|it| it.name() == Some(key)), value) {
            (Some(at), Some(value)) => {
                let range = members[at].range.clone();
                let value = indented(text, value, indent_of_line(text, range.start));
                splices.push(Splice::replace(range, value));
            }
            (Some(at), None) => removed.push(at),
            (None, Some(value)) => added.push((place_for(key, members), member(key, value))),
            (None, None) => {}
        }
    }
    splices.extend(rearrange(text, object, &removed, added));
    splices
}

/// Where a new key reads best.
fn place_for(key: &str, members: &[Json]) -> usize {
    let later: &[&str] = match key {
        "id" => return 0,
        "speaker" => &["variant", "text"],
        "variant" => &["text"],
        "if" => &["next"],
        _ => &[],
    };
    let is_later = |it: &Json| it.name().is_some_and(|name| later.contains(&name));
    members.iter().position(is_later).unwrap_or(members.len())
}

/// Takes some members out of a list or an object, and puts others in, each before the member at
/// its index. Comments stay where they are.
pub(super) fn rearrange(
    text: &str,
    parent: &Json,
    removed: &[usize],
    added: Vec<(usize, String)>,
) -> Vec<Splice> {
    let members = parent.children();
    let mut stays = vec![true; members.len()];
    removed.iter().for_each(|&index| stays[index] = false);
    let last = stays.iter().rposition(|&it| it);
    let trails_comma = members.last().is_some_and(|it| it.comma.is_some());
    let (mut splices, mut at_end) = (Vec::new(), Vec::new());

    for &index in removed {
        let (range, comma) = (members[index].extent(), members[index].comma);
        let near = comma.filter(|&comma| text[range.end..comma].trim().is_empty());
        splices.extend(comma.filter(|_| near.is_none()).map(|at| Splice::remove(at..at + 1)));
        let end = near.map_or(range.end, |comma| comma + 1);
        splices.push(Splice::remove(with_its_space(text, range.start..end)));
    }
    for (index, new) in added {
        let Some(before) = (index..members.len()).find(|&it| stays[it]) else {
            at_end.push(new);
            continue;
        };
        let start = members[before].extent().start;
        let above = index.checked_sub(1).filter(|&it| stays[it]).map(|it| &members[it]);
        splices.push(match (indent_before(text, start), above.and_then(|it| it.comma)) {
            // The comments above a member are its own, so the new one goes above those.
            (Some(indent), Some(comma)) if comma < start => {
                let at = after_remark(text, comma + 1);
                Splice::insert(
                    at,
                    format!("{}{indent}{},", newline(text), indented(text, &new, indent)),
                )
            }
            (Some(indent), _) => Splice::insert(
                start,
                format!("{},{}{indent}", indented(text, &new, indent), newline(text)),
            ),
            (None, _) => {
                Splice::insert(start, indented(text, &new, indent_of_line(text, start)) + ", ")
            }
        });
    }
    match last.map(|last| &members[last]) {
        Some(last) if at_end.is_empty() => {
            let needless = last.comma.filter(|_| !trails_comma);
            splices.extend(needless.map(|at| Splice::remove(at..at + 1)));
        }
        Some(last) => splices.extend(append(text, parent, last, &at_end, trails_comma)),
        None if at_end.is_empty() => {}
        None => splices.push(fill(text, parent, &at_end)),
    }
    splices
}

fn append(
    text: &str,
    parent: &Json,
    last: &Json,
    new: &[String],
    trails_comma: bool,
) -> Vec<Splice> {
    let mut splices =
        Vec::from_iter(last.comma.is_none().then(|| Splice::insert(last.range.end, ",")));
    let end = last.comma.map_or(last.range.end, |comma| comma + 1);
    let closes_apart = indent_before(text, parent.range.end - 1).is_some();
    let own_line =
        indent_before(text, last.extent().start).filter(|_| closes_apart || parent.is_list());
    let (at, gap) = match own_line {
        Some(indent) => (after_remark(text, end), format!("{}{indent}", newline(text))),
        None => (end, " ".to_owned()),
    };
    let indent = indent_of_line(text, last.extent().start);
    let new = Vec::from_iter(new.iter().map(|it| format!("{gap}{}", indented(text, it, indent))));
    splices.push(Splice::insert(at, new.join(",") + if trails_comma { "," } else { "" }));
    splices
}

/// The first members of a list or an object that has, or keeps, none.
fn fill(text: &str, parent: &Json, new: &[String]) -> Splice {
    let (inside, outer) = (parent.range.start + 1, indent_of_line(text, parent.range.start));
    let takes_lines =
        parent.name() == Some("vars") || (parent.is_list() && new[0].starts_with('{'));
    if !takes_lines {
        let pad = if parent.is_object() { " " } else { "" };
        let end = if text[inside..].starts_with('}') { pad } else { "" };
        return Splice::insert(
            inside,
            format!("{pad}{}{end}", indented(text, &new.join(", "), outer)),
        );
    }
    let indent = format!("{outer}{}", if outer.starts_with('\t') { "\t" } else { "  " });
    let lines =
        new.iter().map(|it| format!("{}{indent}{}", newline(text), indented(text, it, &indent)));
    let closes_apart = indent_before(text, parent.range.end - 1).is_some();
    let end = if closes_apart { String::new() } else { format!("{}{outer}", newline(text)) };
    Splice::insert(inside, Vec::from_iter(lines).join(",") + &end)
}

/// The end of the line, if all that it holds from `at` on is a `//` comment.
fn after_remark(text: &str, at: usize) -> usize {
    let is_remark = text[at..].trim_start_matches([' ', '\t']).starts_with("//");
    if is_remark { line_end(text, at) } else { at }
}
