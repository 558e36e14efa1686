//! Colouring source text. It goes by the look of each line, so it works on text with any fault.

use egui::text::{LayoutJob, TextFormat};
use egui::{Color32, FontId};

use super::theme::Colours;
use crate::model::files::kind::FileKind;

pub(super) const ROW: f32 = 20.0;

struct Painted<'a> {
    job: LayoutJob,
    colours: &'a Colours,
}

pub(super) fn job(text: &str, kind: FileKind, colours: &Colours) -> LayoutJob {
    let mut painted = Painted { job: LayoutJob::default(), colours };
    let mut is_in_body = false;
    for line in text.split_inclusive('\n') {
        match (kind, line.trim()) {
            (FileKind::Yarn, rule @ ("---" | "===")) => {
                is_in_body = rule == "---";
                painted.put(line, colours.faint);
            }
            (FileKind::Yarn, _) => painted.yarn(line, is_in_body),
            (FileKind::Text, _) => painted.put(line, colours.text),
            _ => painted.data(line),
        }
    }
    painted.put("", colours.text);
    painted.job
}

impl Painted<'_> {
    fn put(&mut self, text: &str, colour: Color32) {
        let format = TextFormat {
            line_height: Some(ROW),
            ..TextFormat::simple(FontId::monospace(13.0), colour)
        };
        if !text.is_empty() || self.job.sections.is_empty() {
            self.job.append(text, 0.0, format);
        }
    }

    /// Colours the first `length` bytes of `rest`, and gives what follows.
    fn take<'t>(&mut self, rest: &'t str, length: usize, colour: Color32) -> &'t str {
        self.put(&rest[..length], colour);
        &rest[length..]
    }

    fn yarn(&mut self, line: &str, is_in_body: bool) {
        let colours = self.colours;
        let mut rest = self.take(line, line.len() - line.trim_start().len(), colours.text);
        let is_option = rest.starts_with("->") || rest.starts_with("=>");
        let words = if is_option || !is_in_body { colours.amber } else { colours.text };
        if let Some((name, _)) = rest
            .split_once(':')
            .filter(|(name, _)| !is_option && !name.contains(['<', '{', '[', '#', '/', '\\']))
        {
            rest = self.take(
                rest,
                name.len() + 1,
                if is_in_body { colours.speaker(name) } else { colours.weak },
            );
        }
        while let Some(at) = rest.find(['<', '{', '[', '#', '/', '\\']) {
            rest = self.take(rest, at, words);
            let through =
                |closer: &str| rest.find(closer).map_or(rest.len(), |at| at + closer.len());
            rest = match rest.as_bytes() {
                [b'<', b'<', ..] => {
                    let (command, after) = rest.split_at(through(">>"));
                    self.command(command);
                    after
                }
                [b'/', b'/', ..] => self.take(rest, rest.len(), colours.faint),
                [b'{', ..] => self.take(rest, through("}"), colours.violet),
                [b'[', ..] => self.take(rest, through("]"), colours.faint),
                [b'#', ..] => self.take(rest, through(" "), colours.faint),
                [b'\\', b'!'..=b'~', ..] => self.take(rest, 2, words),
                _ => self.take(rest, 1, words),
            };
        }
        self.put(rest, words);
    }

    fn command(&mut self, command: &str) {
        for word in command.split_inclusive([' ', '(', '<']) {
            self.put(
                word,
                if word.starts_with('$') { self.colours.violet } else { self.colours.teal },
            );
        }
    }

    /// JSON or XML.
    fn data(&mut self, mut rest: &str) {
        let colours = self.colours;
        while let Some(at) = rest.find(['"', '/', '<']) {
            rest = self.take(rest, at, colours.weak);
            rest = if rest.starts_with("//") || rest.starts_with("/*") || rest.starts_with("<!--") {
                self.take(rest, rest.len(), colours.faint)
            } else if rest.starts_with('"') {
                let end = string_length(rest);
                self.take(
                    rest,
                    end,
                    if rest[end..].starts_with(':') { colours.blue } else { colours.text },
                )
            } else if rest.starts_with('<') {
                self.take(rest, rest.find([' ', '>']).unwrap_or(rest.len()), colours.blue)
            } else {
                self.take(rest, 1, colours.weak)
            };
        }
        self.put(rest, colours.weak);
    }
}

/// Through the closing quote, if there is one.
fn string_length(text: &str) -> usize {
    let mut bytes = text.bytes().enumerate().skip(1);
    while let Some((at, byte)) = bytes.next() {
        match byte {
            b'"' => return at + 1,
            b'\\' => _ = bytes.next(),
            _ => {}
        }
    }
    text.len()
}
