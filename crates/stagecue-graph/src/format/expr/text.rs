//! Text with `{expressions}` in it.
//!
//! Text without any is a literal. Otherwise it becomes a `core.Text` block, whose template has a
//! `{}` for each expression.

use stagecue_story::Fault;

use super::Lowering;
use super::lexer::Token;
use crate::catalog::core_shape;
use crate::document::Cell;
use crate::format::excerpt::Excerpt;

impl Lowering<'_> {
    /// Adds the blocks of a text, and returns a cell that gives it.
    pub(crate) fn text(&mut self, source: Excerpt<'_>) -> Cell {
        if memchr::memchr2(b'{', b'}', source.text.as_bytes()).is_none() {
            return Cell::literal(source.text, source.span);
        }
        let parsed = self.interpolation(source);
        self.or_invalid(parsed, source.span)
    }

    fn interpolation(&mut self, source: Excerpt<'_>) -> Result<Cell, Fault> {
        let mut holes = Vec::new();
        let pieces = split(source.text, |open| {
            let (hole, end) = self
                .expression_until(source, open + 1, &Token::Symbol("}"))
                .map_err(|fault| fault.or_help("to show a brace, write it twice: `{{`"))?;
            self.count_row(hole.span)?;
            holes.push(hole);
            Ok(end)
        })?;
        if let [whole] = &pieces[..] {
            return Ok(Cell::literal(whole.as_str(), source.span));
        }
        let pieces: Vec<_> = pieces.iter().map(|piece| escape_braces(piece)).collect();
        let template = Cell::literal(pieces.join("{}"), source.span);
        let cell = self.script.add_pure(core_shape("Text"), source.span, vec![template]);
        if let Some(block) = self.script.blocks.last_mut() {
            block.cells.extend(holes);
        }
        Ok(cell)
    }
}

pub(crate) fn escape_braces(text: &str) -> String {
    text.replace('{', "{{").replace('}', "}}")
}

/// The text before, between and after the `{}` of a template, unless it has any other `{`.
pub(crate) fn template_pieces(template: &str) -> Option<Vec<String>> {
    split(template, |open| template[open..].starts_with("{}").then_some(open + 2).ok_or(())).ok()
}

/// Cuts text at its holes. `skip_hole` is given the offset of a `{`, and returns that after its `}`.
pub(crate) fn split<E>(
    text: &str,
    mut skip_hole: impl FnMut(usize) -> Result<usize, E>,
) -> Result<Vec<String>, E> {
    let (mut pieces, mut piece, mut at) = (Vec::new(), String::new(), 0);
    while let Some(offset) = text[at..].find(['{', '}']) {
        let brace = at + offset;
        let doubled = text.as_bytes().get(brace + 1) == Some(&text.as_bytes()[brace]);
        if doubled || text[brace..].starts_with('}') {
            piece.push_str(&text[at..=brace]);
            at = brace + 1 + usize::from(doubled);
        } else {
            piece.push_str(&text[at..brace]);
            pieces.push(std::mem::take(&mut piece));
            at = skip_hole(brace)?;
        }
    }
    pieces.push(piece + &text[at..]);
    Ok(pieces)
}
