//! Reads what never affects a run: `doc`, `comment`, `pos`, and `//` comments.

use stagecue_story::Span;

use super::read::Reader;
use super::tree::{Json, Tree};
use crate::document::{BlockId, Comment, Notes, Position};

impl<'t> Reader<'_, 't> {
    pub(super) fn note(&mut self, key: &str, json: Json<'t>, notes: &mut Notes) {
        match (key, json.elements()) {
            _ if json.is_null() => {}
            ("doc", _) => notes.doc = self.owned_string(json),
            ("pos", _) => notes.position = self.position(json),
            (_, Some(comments)) => {
                notes.comments.extend(comments.filter_map(|it| self.comment(it)))
            }
            (_, None) => notes.comments.extend(self.comment(json)),
        }
    }

    fn comment(&mut self, json: Json<'t>) -> Option<Comment> {
        self.into.count_row(json.span()).ok()?;
        for (key, _) in json.members().into_iter().flatten() {
            if !matches!(key.text, "text" | "pos") {
                self.unknown_key(key, ["text", "pos"]);
            }
        }
        let position = json.get("pos").and_then(|it| self.position(it));
        Some(Comment { text: self.owned_string(json.get("text").unwrap_or(json))?, position })
    }

    /// Gives the pure blocks of a node's expressions the positions that its `parts` lists.
    pub(super) fn place_parts(&mut self, node: BlockId, json: Json<'t>) {
        let elements =
            self.expect(json.elements(), json, "a list of positions").into_iter().flatten();
        let positions: Vec<_> =
            elements.map(|it| if it.is_null() { None } else { self.position(it) }).collect();
        let script = &mut self.into.script;
        let placed: Vec<_> = positions.into_iter().zip(script.parts(&script[node])).collect();
        for (position, part) in placed.into_iter().filter_map(|(position, part)| position.zip(part))
        {
            script.blocks[part.index()].notes.get_or_insert_default().position = Some(position);
        }
    }

    fn position(&mut self, json: Json<'_>) -> Option<Position> {
        let number = |json: Option<Json<'_>>| json?.scalar()?.ok()?.get();
        let pair = |x, y| Some(Position(number(x)?, number(y)?));
        let position = match (json.elements(), json.members(), json.string()) {
            (Some(mut list), ..) => {
                pair(list.next(), list.next()).filter(|_| list.next().is_none())
            }
            (_, Some(members), _) => {
                pair(json.get("x"), json.get("y")).filter(|_| members.count() == 2)
            }
            (.., text) => text.and_then(|it| Position::parse(it.text)),
        };
        self.expect(position, json, "a position, `[x, y]`")
    }
}

/// Hands out a file's `//` and `/* */` comments in order.
pub(super) struct FileComments<'t> {
    text: &'t str,
    rest: &'t [(&'t str, Span)],
}

impl<'t> FileComments<'t> {
    pub(super) fn new(tree: &'t Tree<'t>) -> Self {
        Self { text: tree.text(), rest: tree.comments() }
    }

    pub(super) fn take_before(&mut self, offset: u32, notes: &mut Notes) {
        while let [(comment, span), rest @ ..] = self.rest
            && span.start < offset
        {
            notes.comment(comment.trim());
            self.rest = rest;
        }
    }

    /// A node's comments are those above it, inside it, and after it on its last line.
    pub(super) fn take_for_node(&mut self, node: Span, following: u32, notes: &mut Notes) {
        if self.rest.is_empty() {
            return;
        }
        let gap = &self.text[node.end as usize..following as usize];
        let rest_of_line = gap.find(['\n', '\r']).unwrap_or(0);
        self.take_before(node.end + rest_of_line as u32, notes);
    }
}
