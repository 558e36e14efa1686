//! XML as such: parsing it within the limits, and escaping text for it.

use std::borrow::Cow;
use std::fmt::Write;

use roxmltree::{Document, Node, ParsingOptions};
use stagecue_story::wording::too_many;
use stagecue_story::{Fault, Faults, Span};

use crate::document::limits;
use crate::document::limits::Room;
use crate::format::excerpt::Excerpt;

/// The parser compares each attribute of an element with every other.
const ATTRIBUTES: usize = 256;
/// Elements and the text between them.
const XML_NODES_PER_PART: usize = 2;

pub(super) fn parse(text: &str, room: Room) -> Result<Document<'_>, Fault> {
    within_limits(text)?;
    let nodes_limit = room.syntax(XML_NODES_PER_PART) as u32;
    let options = ParsingOptions { nodes_limit, ..ParsingOptions::default() };
    Document::parse_with_options(text, options).map_err(|error| {
        use roxmltree::Error::{NodesLimitReached, UnclosedRootNode, UnexpectedEndOfStream};
        let at = match error {
            UnclosedRootNode | UnexpectedEndOfStream => text.trim_end().len(),
            _ => offset(text, error.pos()),
        };
        let message = match error {
            NodesLimitReached => limits::too_many_parts(),
            _ => format!("this is not XML: {error}").replace(&format!(" at {}", error.pos()), ""),
        };
        if text[at..].starts_with(['\u{A0}', '“', '”']) {
            let fault =
                Fault::error((at..at).into(), "a no-break space or a curly quote is not XML");
            return fault.help("type a plain space or a straight quote instead");
        }
        Fault::error((at..at).into(), message)
    })
}

/// The declaration says nothing that is of use once the text is decoded, and the parser refuses one
/// that follows a blank line or breaks after its name. Spaces in its stead keep every place as it was.
pub(crate) fn without_declaration(mut text: String) -> String {
    let start = text.len() - text.trim_ascii_start().len();
    if text[start..].strip_prefix("<?xml").is_some_and(|rest| rest.starts_with(char::is_whitespace))
        && let Some(end) = text.find("?>")
    {
        let blank = |byte| if matches!(byte, b'\n' | b'\r') { char::from(byte) } else { ' ' };
        let blanks: String = text[start..end + 2].bytes().map(blank).collect();
        text.replace_range(start..end + 2, &blanks);
    }
    text
}

/// XML counts a return as a line end, with or without a line feed after it.
pub(super) fn with_plain_line_ends(text: &str) -> String {
    text.replace("\r\n", "\n").replace('\r', "\n")
}

fn offset(text: &str, position: roxmltree::TextPos) -> usize {
    let before = |count: u32| (count as usize).saturating_sub(1);
    let line: usize = text.split_inclusive('\n').take(before(position.row)).map(str::len).sum();
    line + text[line..].chars().take(before(position.col)).map(char::len_utf8).sum::<usize>()
}

/// Refuses what would overflow the parser's stack or take it too long, before it sees the text.
fn within_limits(text: &str) -> Result<(), Fault> {
    let (mut at, mut depth) = (0, 0_usize);
    while let Some(offset) = text[at..].find('<') {
        let start = at + offset;
        let rest = &text[start..];
        let refuse = |message: String| Err(Fault::error((start..start + 1).into(), message));
        let opaque = [("<!--", "-->"), ("<![CDATA[", "]]>"), ("<?", "?>")];
        if let Some((open, close)) = opaque.into_iter().find(|(open, _)| rest.starts_with(open)) {
            let length = rest[open.len()..].find(close);
            at = length.map_or(text.len(), |length| start + open.len() + length);
            continue;
        }
        if rest.starts_with("<!") {
            return refuse("a DOCTYPE is not allowed in a graph file; remove it".to_owned());
        }
        let (tag, attributes) = tag(rest);
        if attributes > ATTRIBUTES {
            return refuse(too_many("attributes", ATTRIBUTES));
        }
        if tag.starts_with("</") {
            depth = depth.saturating_sub(1);
        } else if depth == limits::NESTING {
            return refuse(limits::too_deep("the XML"));
        } else {
            depth += usize::from(!tag.ends_with('/'));
        }
        at = start + tag.len();
    }
    Ok(())
}

/// The tag that `text` starts with, up to its `>`, and how many attributes it has.
pub(super) fn tag(text: &str) -> (&str, usize) {
    let (mut quote, mut attributes) = (None, 0);
    for (at, byte) in text.bytes().enumerate() {
        match (quote, byte) {
            (None, b'>') => return (&text[..at], attributes),
            (None, b'"' | b'\'') => (quote, attributes) = (Some(byte), attributes + 1),
            (Some(open), _) if open == byte => quote = None,
            _ => {}
        }
    }
    (text, attributes)
}

/// One attribute, with its value unescaped.
pub(super) struct Attribute<'a> {
    pub name: Excerpt<'a>,
    value: Cow<'a, str>,
    span: Span,
}

impl Attribute<'_> {
    pub(super) fn value(&self) -> Excerpt<'_> {
        Excerpt { text: &self.value, span: self.span }
    }
}

/// The attributes of an element, apart from those in another tool's namespace.
pub(super) fn attributes<'a>(element: Node<'a, '_>) -> impl Iterator<Item = Attribute<'a>> {
    element.attributes().filter(|it| it.namespace().is_none()).map(|it| Attribute {
        name: Excerpt { text: it.name(), span: it.range_qname().into() },
        value: unescape(it.value()),
        span: it.range_value().into(),
    })
}

pub(super) fn attribute<'a>(element: Node<'a, '_>, name: &str) -> Option<Attribute<'a>> {
    attributes(element).find(|it| it.name.text == name)
}

pub(super) fn required<'a>(
    element: Node<'a, '_>,
    name: &str,
    faults: &mut Faults,
) -> Option<Attribute<'a>> {
    let found = attribute(element, name);
    if found.is_none() {
        faults.error(span(element), format!("`<{}>` needs `{name}`", element.tag_name().name()));
    }
    found
}

pub(super) fn allow_only(element: Node<'_, '_>, known: &[&str], faults: &mut Faults) {
    for Attribute { name, .. } in attributes(element).filter(|it| !known.contains(&it.name.text)) {
        faults.unknown(name.span, "attribute", name.text, known.iter().copied());
    }
}

/// The child elements that have one of the `known` names. Anything else is reported.
pub(super) fn children<'a, 'i>(
    parent: Node<'a, 'i>,
    known: &[&str],
    faults: &mut Faults,
) -> Vec<Node<'a, 'i>> {
    let mut found = Vec::new();
    for child in parent.children() {
        let name = child.tag_name().name();
        if child.is_element() && known.contains(&name) {
            found.push(child);
        } else if child.is_element() {
            faults.unknown(span(child), "element", name, known.iter().copied());
        } else if child.is_text() && child.text().is_some_and(|text| !text.trim().is_empty()) {
            let message = format!("text has no meaning in `<{}>`", parent.tag_name().name());
            let from = child.range().start;
            let at = from
                + child.document().input_text()[from..]
                    .find(|c: char| !c.is_whitespace())
                    .unwrap_or(0);
            faults.error((at..at).into(), message);
        }
    }
    found
}

/// The start of an element, up to the end of its name.
pub(super) fn span(element: Node<'_, '_>) -> Span {
    let start = element.range().start;
    (start..start + 1 + element.tag_name().name().len()).into()
}

/// XML has no way at all to write these, so they are written as `_x001B_`.
fn is_forbidden(c: char) -> bool {
    matches!(c, '\0'..='\x08' | '\x0B' | '\x0C' | '\x0E'..='\x1F' | '\u{FFFE}' | '\u{FFFF}')
}

/// The character that `text` starts by standing for, whatever follows its six characters.
fn coded(text: &str) -> Option<char> {
    let hex = text.strip_prefix("_x")?.get(..4).filter(|it| !it.starts_with('+'))?;
    char::from_u32(u32::from_str_radix(hex, 16).ok()?).filter(|&c| is_forbidden(c) || c == '_')
}

pub(super) fn unescape(text: &str) -> Cow<'_, str> {
    if !text.contains("_x") {
        return text.into();
    }
    let (mut plain, mut rest) = (String::new(), text);
    while let Some(first) = rest.chars().next() {
        let decoded = coded(rest).filter(|_| rest[6..].starts_with('_'));
        plain.push(decoded.unwrap_or(first));
        rest = &rest[if decoded.is_some() { 7 } else { first.len_utf8() }..];
    }
    plain.into()
}

/// Text as it can stand in an attribute or an element.
pub(super) fn escape(text: &str) -> String {
    let mut xml = String::with_capacity(text.len());
    for (at, c) in text.char_indices() {
        // Writing to a `String` cannot fail.
        let _ = match c {
            '&' => xml.write_str("&amp;"),
            '<' => xml.write_str("&lt;"),
            '>' => xml.write_str("&gt;"),
            '"' => xml.write_str("&quot;"),
            '\n' | '\r' | '\t' => write!(xml, "&#{};", c as u32),
            _ if is_forbidden(c) || coded(&text[at..]).is_some() => {
                write!(xml, "_x{:04X}_", c as u32)
            }
            _ => xml.write_char(c),
        };
    }
    xml
}
