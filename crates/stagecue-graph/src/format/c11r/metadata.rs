//! Reads what never affects a run: `<metadata>`, XML comments, and other tools' sections.

use foldhash::HashMap;
use roxmltree::{Document, Node, NodeId};
use stagecue_story::wording::quoted;
use stagecue_story::{Code, Fault};

use super::read::Reader;
use super::{literal, xml};
use crate::document::limits::Room;
use crate::document::{BlockId, Comment, Extras, Notes, Position, Script};
use crate::format::excerpt::Excerpt;

impl Reader<'_> {
    pub(super) fn metadata(&mut self, section: Node<'_, '_>) {
        for entry in section.children().filter(Node::is_element) {
            if self.into.count_row(xml::span(entry)).is_err() {
                return;
            }
            let kind = entry.tag_name().name();
            if !matches!(kind, "doc" | "gui" | "comment") {
                self.into.script.extras.metadata.push(verbatim(entry));
                continue;
            }
            for name in xml::attributes(entry)
                .map(|it| it.name)
                .filter(|it| !matches!(it.text, "id" | "pos"))
            {
                let message =
                    format!("{} is not used, and JSON has no place for it", quoted(name.text));
                self.into.faults.add(Fault::warning(name.span, message).code(Code::NO_EFFECT));
            }
            let number = entry.attribute("id").and_then(literal::decimal);
            let block = number.and_then(|number| self.by_number.get(&number)).copied();
            if kind == "gui" && block.is_none() {
                self.into.faults.add(
                    Fault::warning(xml::span(entry), "this places a block that is absent")
                        .code(Code::NO_EFFECT),
                );
                continue;
            }
            let position = self.position(entry);
            let text: String =
                entry.descendants().filter(Node::is_text).filter_map(|it| it.text()).collect();
            let keeps_space = entry.attribute((roxmltree::NS_XML_URI, "space")) == Some("preserve");
            let text = xml::unescape(if keeps_space { &text } else { text.trim() }).into_owned();
            let notes = notes_of(&mut self.into.script, block);
            match kind {
                "gui" => notes.position = position,
                "doc" if notes.doc.is_none() => notes.doc = Some(text),
                _ => notes.comments.push(Comment { text, position }),
            }
        }
    }

    fn position(&mut self, entry: Node<'_, '_>) -> Option<Position> {
        let written = xml::attribute(entry, "pos")?;
        let position = Position::parse(written.value().text);
        if position.is_none() {
            let fault = Fault::warning(written.value().span, "this position cannot be read")
                .code(Code::NO_EFFECT);
            self.into.faults.add(fault.help("write it like `1.5;20`"));
        }
        position
    }
}

fn notes_of(script: &mut Script, block: Option<BlockId>) -> &mut Notes {
    match block {
        Some(block) => script.blocks[block.index()].notes.get_or_insert_default(),
        None => &mut script.notes,
    }
}

/// Gives each `<!-- comment -->` to the block that it is in or above, or else to the script.
pub(super) fn attach_comments(
    document: &Document<'_>,
    blocks: &HashMap<NodeId, BlockId>,
    script: &mut Script,
) {
    let mut waiting = Vec::new();
    for node in document.descendants() {
        let block = || node.ancestors().find_map(|it| blocks.get(&it.id())).copied();
        if node.is_comment() {
            waiting.extend(node.text());
        }
        if !waiting.is_empty() && (node.is_element() || (node.is_comment() && block().is_some())) {
            let notes = notes_of(script, block());
            waiting.drain(..).for_each(|text| notes.comment(text.trim()));
        }
    }
    waiting.into_iter().for_each(|text| script.notes.comment(text.trim()));
}

/// An element as it was written, and with the namespaces that it uses but leaves to its ancestors.
pub(super) fn verbatim(element: Node<'_, '_>) -> String {
    let mut text = xml::with_plain_line_ends(&element.document().input_text()[element.range()]);
    let opening = xml::tag(&text).0;
    let inherited = element.namespaces().filter_map(|namespace| {
        let prefix = namespace.name()?;
        let declaration = format!("xmlns:{prefix}");
        let is_own = opening.split([' ', '\t', '\n', '=']).any(|word| word == declaration);
        (!is_own && text.contains(&format!("{prefix}:")))
            .then(|| format!(" {declaration}=\"{}\"", xml::escape(namespace.uri())))
    });
    let inherited: String = inherited.collect();
    let after_name = text.find([' ', '\t', '\n', '/', '>']).unwrap_or(text.len());
    text.insert_str(after_name, &inherited);
    text
}

/// Takes back an element that a JSON file carried for a `.c11r` one.
pub(crate) fn keep_extra(written: Excerpt<'_>, extras: &mut Extras) -> Result<(), Fault> {
    let refuse = |_| Fault::error(written.span, "this must be one whole XML element");
    let document = xml::parse(written.text, Room::WHOLE).map_err(refuse)?;
    let element = document.root_element();
    match element.tag_name().name() {
        "godot" | "dependencies" => extras.sections.push(verbatim(element)),
        _ => extras.metadata.push(verbatim(element)),
    }
    Ok(())
}
