//! Nodes in words, for drawings and for messages.

use stagecue_story::wording::shorten;

use super::graph::Graph;
use crate::catalog::{Field, Kind, Layout, Role};
use crate::document::{BlockId, Cell, Record};
use crate::format::expr::Printer;

impl Graph {
    /// A node's type and the start of its content, in at most about `chars` characters.
    pub(crate) fn summary(&self, node: BlockId, chars: usize) -> String {
        let block = &self.script[node];
        let mut words = vec![block.shape.json_name()];
        words.extend(self.content(node, chars));
        if matches!(block.kind(), Kind::Choice) {
            words.extend(block.rows().take(2).map(|row| self.describe_row(row, chars)));
        }
        shorten(&words.join(" "), chars)
    }

    /// What a node does, a line for each part. Its exits are left out.
    pub(crate) fn content(&self, node: BlockId, chars: usize) -> Vec<String> {
        let block = &self.script[node];
        let show = |name| {
            let (field, cell) = block.head().iter().find(|(field, _)| field.name == name)?;
            self.show(field, cell, chars)
        };
        let (headline, covered): (_, &[&str]) = match block.kind() {
            Kind::Say => (joined([show("speaker"), show("text")], ": "), &["speaker", "text"]),
            Kind::Set => (joined([show("var"), show("value")], " = "), &["var", "value"]),
            Kind::Choice => (show("prompt"), &["prompt"]),
            Kind::Action => (show("name"), &["name"]),
            Kind::Match | Kind::End => (show("value"), &["value"]),
            _ => (None, &[]),
        };
        let mut lines = Vec::from_iter(headline);
        lines.extend(self.labelled(block.head(), covered, chars));
        if let Some(rows) = block.shape.rows.as_ref().filter(|it| it.layout != Layout::Objects) {
            let values = block
                .rows()
                .take(chars)
                .map(|row| joined(row.iter().map(|(f, c)| self.show(f, c, chars)), " = "));
            lines.extend(joined(values, ", ").map(|values| format!("{}: {values}", rows.plural)));
        }
        lines.iter().map(|line| shorten(line, chars)).collect()
    }

    pub(crate) fn option_text(&self, option: Record<'_>, chars: usize) -> String {
        shorten(&Printer::brief(&self.script, 8 * chars).text(option.get("text")), chars)
    }

    /// An option or a branch: when it is taken.
    pub(crate) fn describe_row(&self, row: Record<'_>, chars: usize) -> String {
        let text = row.iter().find(|(field, _)| field.name == "text");
        let text = text.and_then(|(field, cell)| self.show(field, cell, chars));
        let terms = joined(self.labelled(row, &["id", "text"], chars).into_iter().map(Some), ", ");
        let terms = if text.is_some() { terms.map(|terms| format!("({terms})")) } else { terms };
        shorten(&joined([text, terms], " ").unwrap_or_default(), chars)
    }

    fn labelled(&self, record: Record<'_>, skipped: &[&str], chars: usize) -> Vec<String> {
        let fields = record.iter().filter(|(field, _)| !skipped.contains(&field.name.as_str()));
        let line = |(field, cell): (&Field, &Cell)| match (
            field.role,
            cell.value().and_then(|it| it.get()),
        ) {
            (Role::Setting(crate::catalog::Setting::Flag), Some(on)) => {
                bool::then(on, || field.name.clone())
            }
            _ => Some(format!("{} {}", field.name, self.show(field, cell, chars)?)),
        };
        fields.filter_map(line).collect()
    }

    fn show(&self, field: &Field, cell: &Cell, chars: usize) -> Option<String> {
        let mut printer = Printer::brief(&self.script, 8 * chars);
        match field.role {
            _ if cell.is_empty() => None,
            Role::Input(_) => Some(printer.expression(cell)),
            Role::Text(_) => Some(printer.text(cell)),
            _ => cell.value().map(ToString::to_string),
        }
    }
}

fn joined(parts: impl IntoIterator<Item = Option<String>>, between: &str) -> Option<String> {
    parts.into_iter().flatten().reduce(|all, part| all + between + &part)
}
