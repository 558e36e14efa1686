//! Making a [`Line`] or an option out of a line of the program and its values.

use std::collections::HashMap;
use std::fmt::Write;

use stagecue::plural::Plurals;
use stagecue::{Args, Choice, Line};

use super::filled::Filled;
use super::forms::{CLOSE, OPEN};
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
        if !values.is_empty()
            && cue
                .speaker
                .as_ref()
                .is_some_and(|name| !self.program.source[line.text.span].starts_with(name))
        {
            self.note_speaker(line, values, &mut cue);
        }
        cue
    }

    /// Unless the story chose the name, the line tells a translation how it was made.
    #[cold]
    fn note_speaker(self, line: &program::Line, values: &[Value], cue: &mut Line) {
        let Some(template) = speaker_template(self, line) else { return };
        let is_own = speaking_variable(self.program, line, &template).is_some_and(|variable| {
matches!(values.first(), Some(Value::String(name, Origin::Script)) if variable.words.iter().any(|(own, _)| own == name))
});
        if !is_own {
            cue.note_speaker_template(template);
        }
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
pub(crate) fn argument_name(program: &Program, position: usize, hole: &Hole) -> String {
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

fn with_names(wording: Wording<'_>, line: &program::Line) -> Filled {
    let holes = wording.program.holes_of(line.text).iter().enumerate();
    let name = |(position, hole)| argument_name(wording.program, position, hole);
    let names: Vec<_> =
        holes.map(|it| Value::written(format!("{OPEN}{}{CLOSE}", name(it)))).collect();
    Filled::of(wording.program, line.text, &names)
}

fn with_braces(text: &str) -> String {
    text.replace('{', "{{").replace('}', "}}").replace(OPEN, "{").replace(CLOSE, "}")
}

/// Whether its values decide its words in a way that no text for translators can show.
pub(crate) fn is_assembled(wording: Wording<'_>, line: &program::Line) -> bool {
    let filled = (!line.text.holes.is_empty()).then(|| with_names(wording, line));
    filled.is_some_and(|it| it.chooses() && show(&it, Role::Option, wording.plurals).is_err())
}

fn named(wording: Wording<'_>, line: &program::Line, role: Role) -> Shown {
    let filled = with_names(wording, line);
    show(&filled, role, wording.plurals).unwrap_or_else(|_| Shown::as_written(&filled, role))
}

/// The text with `{name}` for each value, and without its speaker.
pub(crate) fn template(wording: Wording<'_>, line: &program::Line, role: Role) -> String {
    with_braces(&named(wording, line, role).text)
}

/// The same for a speaker, if there is a value in it.
pub(crate) fn speaker_template(wording: Wording<'_>, line: &program::Line) -> Option<String> {
    named(wording, line, Role::Line)
        .speaker
        .filter(|name| name.contains(OPEN))
        .map(|name| with_braces(&name))
}

/// The variable that is all of a line's speaker.
pub(crate) fn speaking_variable<'a>(
    program: &'a Program,
    line: &program::Line,
    template: &str,
) -> Option<&'a program::Variable> {
    let variable =
        &program.variables[program.variable_in(program.holes_of(line.text).first()?.expression)?];
    (template.strip_prefix('{')?.strip_suffix('}')? == &variable.name[1..]).then_some(variable)
}

/// Stands for a value that is not known yet. No text has it, and it comes through markup as it is.
pub(crate) const HOLE: &str = OPEN;

/// Who says a line, if that does not depend on a value.
pub(crate) fn written_speaker(wording: Wording<'_>, line: &program::Line) -> Option<String> {
    let holes = vec![Value::written(HOLE); line.text.holes.range().len()];
    wording.shown(line.text, &holes, Role::Line).speaker.filter(|name| !name.contains(HOLE))
}

/// The id that a line has, or would have, without one of its own.
pub(crate) fn made_up_id(line: &program::Line) -> String {
    let mut id = String::with_capacity("line:".len() + 12);
    id.push_str("line:");
    id.extend(
        (4..16).rev().map(|place| {
            char::from(b"0123456789abcdef"[(line.digest >> (4 * place)) as usize & 15])
        }),
    );
    id
}

impl Program {
    /// `line:` and the id that was written, or else a digest of the wording.
    pub(crate) fn id_of(&self, line: &program::Line) -> String {
        match line.id {
            Id::Own(span) | Id::Shadow(span) => ["line:", &self.source[span]].concat(),
            Id::None => made_up_id(line),
        }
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
