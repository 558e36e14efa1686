//! Making a [`Line`] or an option out of a line of the program and its values.

use std::collections::HashMap;
use std::fmt::Write;

use stagecue::{Args, Choice, Line};

use super::filled::Filled;
use super::plural::Plurals;
use super::styled::{Role, Shown, show};
use crate::program::{self, Hole, Id, Origin, Pc, Program, TermKind, Text, Value};

/// A program, with the plural rules of the language that it is written in.
#[derive(Clone, Copy)]
pub(crate) struct Wording<'a> {
    pub program: &'a Program,
    pub plurals: &'a Plurals,
}

impl Wording<'_> {
    pub(crate) fn line(self, line: &program::Line, values: &[Value]) -> Line {
        let Shown { speaker, text } = self.shown(line.text, values, Role::Line);
        let mut cue = Line::new(text);
        (cue.speaker, cue.id) = (speaker, Some(self.program.id_of(line)));
        cue.tags.extend(self.program.tags_of(line).map(str::to_owned));
        cue.tags.extend(line.precedes_options.then(|| "lastline".to_owned()));
        self.note(line.text, values, &mut cue.args);
        cue
    }

    /// `offers` has the values of each option in turn, and whether it can be picked.
    pub(crate) fn choice<'v>(
        self,
        group: Pc,
        offers: impl Iterator<Item = (&'v [Value], bool)>,
    ) -> Choice {
        let program = self.program;
        let mut choice = Choice::new().id(&*program.titles[program.node_at(group).title].name);
        for (((_, line), key), (values, enabled)) in
            program.items(group).zip(option_keys(program, group)).zip(offers)
        {
            choice =
                choice.option_if(enabled, key, self.shown(line.text, values, Role::Option).text);
            if let Some(option) = choice.options.last_mut() {
                option.tags.extend(program.tags_of(line).map(str::to_owned));
                self.note(line.text, values, &mut option.args);
            }
        }
        choice
    }

    fn shown(self, text: Text, values: &[Value], role: Role) -> Shown {
        let is_plain = |value: &Value| !value.text().contains(['[', '\\', ':']);
        if text.is_plain && values.is_empty() {
            return Shown::of_plain(&self.program.source[text.span], role);
        }
        if text.is_plain && values.iter().all(is_plain) {
            let mut filled = String::with_capacity(text.span.range().len() + 8);
            self.program.for_pieces(text, values, |written, value| {
                filled.push_str(written);
                value.into_iter().for_each(|value| _ = write!(filled, "{value}"));
            });
            return Shown::of_filled(filled, role);
        }
        let filled = Filled::of(self.program, text, values);
        show(&filled, role, self.plurals).unwrap_or_else(|_| Shown::as_written(&filled, role))
    }

    fn note(self, text: Text, values: &[Value], args: &mut Args) {
        for (position, (hole, value)) in self.program.holes_of(text).iter().zip(values).enumerate()
        {
            args.push(argument_name(self.program, position, hole), value.to_json());
        }
    }
}

/// As graphs name them: `gold` for `{$gold}`, and `value-2` for an expression in second place.
fn argument_name(program: &Program, position: usize, hole: &Hole) -> String {
    match program.terms_of(hole.expression) {
        [term] if matches!(term.kind, TermKind::Variable(_)) => {
            program.source[term.span][1..].to_owned()
        }
        _ => format!("value-{}", position + 1),
    }
}

/// The value that an argument of a cue stands for. Who made a string is not kept there, so it is
/// text.
pub(crate) fn argument_value(argument: &serde_json::Value) -> Value {
    Value::from_json(argument).unwrap_or_else(|| Value::String("".into(), Origin::Game))
}

/// Each option's id. One that comes again in the group also gets its number, as in `line:x/2`.
pub(crate) fn option_keys(program: &Program, group: Pc) -> impl Iterator<Item = String> {
    let mut seen = HashMap::<_, usize>::new();
    program.items(group).map(move |(_, line)| {
        let id = program.id_of(line);
        let times = seen.entry(id.clone()).and_modify(|times| *times += 1).or_insert(1);
        if *times == 1 { id } else { format!("{id}/{times}") }
    })
}

/// Whether a translator can be given the text with names for its values, and if so that text. A
/// value that decides the markup leaves none.
pub(crate) fn template(wording: Wording<'_>, line: &program::Line, role: Role) -> Option<Shown> {
    // Characters that no text has, which come through markup as they are.
    const OPEN: &str = "\u{fdd0}";
    const CLOSE: &str = "\u{fdd1}";
    let holes = wording.program.holes_of(line.text).iter().enumerate();
    let name = |(position, hole)| argument_name(wording.program, position, hole);
    let names: Vec<_> =
        holes.map(|it| Value::written(format!("{OPEN}{}{CLOSE}", name(it)))).collect();
    let filled = Filled::of(wording.program, line.text, &names);
    let Shown { speaker, text } = match show(&filled, role, wording.plurals) {
        _ if filled.chooses() && !names.is_empty() => return None,
        shown => shown.unwrap_or_else(|_| Shown::as_written(&filled, role)),
    };
    let text = text.replace('{', "{{").replace('}', "}}").replace(OPEN, "{").replace(CLOSE, "}");
    Some(Shown { speaker: speaker.filter(|name| !name.contains(OPEN)), text })
}

/// Stands for a value that is not known yet. No text has it, and it comes through markup as it is.
pub(crate) const HOLE: &str = "\u{fdd0}";

/// Who says a line, if that does not depend on a value.
pub(crate) fn written_speaker(wording: Wording<'_>, line: &program::Line) -> Option<String> {
    let holes = vec![Value::written(HOLE); line.text.holes.range().len()];
    wording.shown(line.text, &holes, Role::Line).speaker.filter(|name| !name.contains(HOLE))
}

impl Program {
    /// `line:` and the id that was written, or else a digest of the wording.
    pub(crate) fn id_of(&self, line: &program::Line) -> String {
        let mut id = String::with_capacity("line:".len() + 12);
        id.push_str("line:");
        match line.id {
            Id::Own(span) | Id::Shadow(span) => id.push_str(&self.source[span]),
            Id::None => id.extend((4..16).rev().map(|place| {
                char::from(b"0123456789abcdef"[(line.digest >> (4 * place)) as usize & 15])
            })),
        }
        id
    }

    /// Gives each written piece of a text, with the value that follows it.
    pub(crate) fn for_pieces(
        &self,
        text: Text,
        values: &[Value],
        mut each: impl FnMut(&str, Option<&Value>),
    ) {
        let mut at = text.span.start();
        for (hole, value) in self.holes_of(text).iter().zip(values) {
            each(&self.source.text()[at..hole.span.start()], Some(value));
            at = hole.span.end();
        }
        each(&self.source.text()[at..text.span.end()], None);
    }
}
