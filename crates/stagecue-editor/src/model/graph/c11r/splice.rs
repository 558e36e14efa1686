//! Changing the attributes and the children of an element, in the layout that it has.

use std::ops::Range;

use stagecue_graph::editing::{Element, escape_xml};

use crate::model::files::lines::{
    indent_before, indent_of_line, indented, newline, with_its_space,
};
use crate::model::files::patch::Splice;

const INDENT: &str = "    ";

fn attribute(name: &str, value: &str) -> String {
    format!("{name}=\"{}\"", escape_xml(value))
}

/// An element whose `inside` is XML already.
pub(super) fn element(name: &str, attributes: &[(&str, String)], inside: &str) -> String {
    let attributes = attributes.iter().map(|(name, value)| format!(" {}", attribute(name, value)));
    let attributes = String::from_iter(attributes);
    match inside {
        "" => format!("<{name}{attributes}/>"),
        _ => format!("<{name}{attributes}>{inside}</{name}>"),
    }
}

/// Elements as the inside of another, each on a line of its own.
pub(super) fn lines(elements: &[String]) -> String {
    let lines = elements.iter().map(|it| format!("\n{it}").replace('\n', &format!("\n{INDENT}")));
    String::from_iter(lines) + if elements.is_empty() { "" } else { "\n" }
}

/// An element that holds words. White space at their ends is kept only if it asks for that.
pub(super) fn worded(name: &str, mut attributes: Vec<(&str, String)>, words: &str) -> String {
    attributes.extend((words.trim() != words).then(|| ("xml:space", "preserve".to_owned())));
    element(name, &attributes, &escape_xml(words))
}

/// Sets an attribute, or takes it away.
pub(super) fn set(
    text: &str,
    element: &Element,
    name: &str,
    value: Option<&str>,
) -> Option<Splice> {
    match (element.attributes.iter().find(|it| it.name == name), value) {
        (Some(old), Some(value)) if old.value == value => None,
        (Some(old), Some(value)) => {
            Some(Splice::replace(element.range_of(old), attribute(name, value)))
        }
        (Some(old), None) => Some(Splice::remove(with_its_space(text, element.range_of(old)))),
        (None, Some(value)) => {
            Some(Splice::insert(element.attributes_end, format!(" {}", attribute(name, value))))
        }
        (None, None) => None,
    }
}

pub(super) fn remove(text: &str, element: &Range<usize>) -> Splice {
    Splice::remove(with_its_space(text, element.clone()))
}

fn gap_before(text: &str, element: &Element) -> String {
    let indent = indent_before(text, element.range.start);
    indent.map(|indent| format!("{}{indent}", newline(text))).unwrap_or_default()
}

pub(super) fn after(text: &str, sibling: &Element, new: &[String]) -> Splice {
    let (gap, indent) = (gap_before(text, sibling), indent_of_line(text, sibling.range.start));
    let new = new.iter().map(|it| format!("{gap}{}", indented(text, it, indent)));
    Splice::insert(sibling.range.end, String::from_iter(new))
}

pub(super) fn before(text: &str, sibling: &Element, new: &str) -> Splice {
    let new = indented(text, new, indent_of_line(text, sibling.range.start));
    Splice::insert(sibling.range.start, new + &gap_before(text, sibling))
}

/// Adds children after the last.
pub(super) fn append(text: &str, parent: &Element, new: &[String]) -> Splice {
    if let Some(last) = parent.children.last() {
        return after(text, last, new);
    }
    let new = indented(text, &lines(new), indent_of_line(text, parent.range.start));
    match parent.inside.clone() {
        Some(inside) => {
            Splice::replace(inside.start + text[inside.clone()].trim_end().len()..inside.end, new)
        }
        None => Splice::replace(
            parent.range.end - 2..parent.range.end,
            format!(">{new}</{}>", parent.name),
        ),
    }
}
