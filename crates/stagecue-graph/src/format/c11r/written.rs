//! An XML file as it is written, for an editor to change in place.

use std::ops::Range;

use roxmltree::Node;
use stagecue_story::{Fault, Type, Value};

use super::{TYPE_CODES, literal, read, xml};
use crate::document::limits::Room;
use crate::editing::difference::{Difference, Stretch, reread, shift};

/// An element, and where it stands.
#[derive(Clone, Debug)]
pub struct Element {
    /// Its name, without a namespace.
    pub name: String,
    /// The bytes of all of it.
    pub range: Range<usize>,
    /// The offset after its last attribute, or else after its name.
    pub attributes_end: usize,
    /// The bytes between its tags, unless it closes itself.
    pub inside: Option<Range<usize>>,
    /// Its attributes, apart from those of other tools.
    pub attributes: Vec<Attribute>,
    /// The elements in it.
    pub children: Vec<Element>,
    /// The text in it, trimmed unless it says otherwise.
    pub text: String,
}

/// An attribute, and where it stands.
#[derive(Clone, Debug)]
pub struct Attribute {
    /// Its name.
    pub name: String,
    /// Its value, unescaped.
    pub value: String,
    /// From its element's start, so that an edit above has fewer places to move.
    range: Range<usize>,
}

impl Element {
    /// The `<c11r>` element of a script.
    ///
    /// # Errors
    ///
    /// If it is not XML, is not a script, or is over a limit.
    pub fn parse(text: &str) -> Result<Self, Fault> {
        let text = xml::without_declaration(text.to_owned());
        let document = xml::parse(&text, Room::WHOLE)?;
        Ok(Self::of(read::root(&document)?, &text))
    }

    /// Takes up an edit of its text, and gives the stretches that it has read again, in their turn.
    ///
    /// # Errors
    ///
    /// As for [`parse`](Self::parse). It is then as it was.
    pub fn reread(&mut self, old: &str, new: &str) -> Result<Vec<Difference>, Fault> {
        reread(self, [old, new], Self::parse, Self::reread_part)
    }

    /// The part is some entries of one section.
    fn reread_part(&mut self, difference: &Difference, text: &str) -> Option<Difference> {
        const OPEN: &str = "<part>";
        let at = self.children.partition_point(|it| it.range.end <= difference.old.start);
        let (section, later) = self.children[at..].split_first_mut()?;
        let Stretch { bytes, children, .. } =
            difference.among(&section.children, section.inside.clone()?, |it| it.range.clone())?;
        let alone = format!("{OPEN}{}</part>", text.get(bytes.new.clone())?);
        let mut part = Self::of(xml::parse(&alone, Room::WHOLE).ok()?.root_element(), &alone);
        if !part.text.is_empty() || !section.text.is_empty() {
            return None;
        }
        part.shift(bytes.new.start as isize - OPEN.len() as isize);
        section.children[children.end..]
            .iter_mut()
            .chain(later)
            .for_each(|it| it.shift(bytes.growth()));
        section.children.splice(children, part.children);
        section.grow(bytes.growth());
        self.grow(bytes.growth());
        Some(bytes)
    }

    fn grow(&mut self, by: isize) {
        for range in self.inside.iter_mut().chain([&mut self.range]) {
            range.end = range.end.wrapping_add_signed(by);
        }
    }

    fn shift(&mut self, by: isize) {
        self.inside.iter_mut().chain([&mut self.range]).for_each(|it| shift(it, by));
        self.attributes_end = self.attributes_end.wrapping_add_signed(by);
        self.children.iter_mut().for_each(|child| child.shift(by));
    }

    fn of(node: Node<'_, '_>, source: &str) -> Self {
        let range = node.range();
        let tag = xml::tag(&source[range.clone()]).0;
        let closing = || source[..range.end].rfind('<').unwrap_or(range.end);
        let attributes = xml::attributes(node).map(|it| Attribute {
            name: it.name.text.to_owned(),
            value: it.value().text.to_owned(),
            range: it.name.span.range().start - range.start
                ..it.value().span.range().end + 1 - range.start,
        });
        let text: String =
            node.children().filter(Node::is_text).filter_map(|it| it.text()).collect();
        let keeps_space = node.attribute((roxmltree::NS_XML_URI, "space")) == Some("preserve");
        let children = node.children().filter(Node::is_element);
        Self {
            name: node.tag_name().name().to_owned(),
            attributes_end: range.start + tag.trim_end_matches('/').trim_end().len(),
            inside: (!tag.ends_with('/')).then(|| range.start + tag.len() + 1..closing()),
            attributes: attributes.collect(),
            children: children.map(|child| Self::of(child, source)).collect(),
            text: xml::unescape(if keeps_space { &text } else { text.trim() }).into_owned(),
            range,
        }
    }

    /// The value of an attribute.
    pub fn get(&self, name: &str) -> Option<&str> {
        self.attributes.iter().find(|it| it.name == name).map(|it| it.value.as_str())
    }

    /// The bytes of one of its attributes, from the name to the closing quote.
    pub fn range_of(&self, attribute: &Attribute) -> Range<usize> {
        self.range.start + attribute.range.start..self.range.start + attribute.range.end
    }

    /// An attribute that holds a block's id or a port's number.
    pub fn decimal(&self, name: &str) -> Option<u64> {
        literal::decimal(self.get(name)?)
    }

    /// The first value of the variable that this `<item>` declares.
    pub fn first_value(&self) -> Option<Value> {
        let code = usize::try_from(self.decimal("type").unwrap_or(0)).ok()?;
        read_literal(self.get("value")?, TYPE_CODES.get(code).copied().unwrap_or(Type::String))
    }

    /// The `type` of an `<item>` that holds such values.
    pub fn type_code(ty: Type) -> usize {
        TYPE_CODES.iter().position(|it| *it == ty).unwrap_or(0)
    }
}

/// Text as it can stand between double quotes or in an element.
pub fn escape_xml(text: &str) -> String {
    xml::escape(text)
}

/// The value that an attribute spells, if it is of type `ty`.
pub fn read_literal(text: &str, ty: Type) -> Option<Value> {
    literal::read_exactly(text, ty).ok()
}
