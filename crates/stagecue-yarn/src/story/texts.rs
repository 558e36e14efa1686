//! What lines and options say, with all that a translator or an actor is told of them.

use std::collections::BTreeSet;
use std::rc::Rc;

use stagecue::{Choice, Line};
use stagecue_story::{Declaration, Meaning, Outline, PlaceId, SpeakerUse, Text, Word};

use super::Compiled;
use crate::program::{self, Home, Id, Pc, Program, Span, Type, Value, VariableId};
use crate::saved::former_names;
use crate::text::{self, Role, option_keys, template};

pub(super) fn line(story: &Compiled, line: &program::Line, place: PlaceId) -> Text {
    let (program, wording) = (&story.program, story.wording());
    let cue = Line::new(template(wording, line, Role::Line)).id(program.id_of(line));
    let mut cue = program.tags_of(line).fold(cue, Line::tag);
    cue.speaker = text::written_speaker(wording, line);
    let computed = text::speaker_template(wording, line);
    let variable = computed.as_ref().and_then(|it| text::speaking_variable(program, line, it));
    computed.into_iter().for_each(|it| cue.note_speaker_template(it));
    let mut text = Text::new(cue, place, program.source.locate(line.text.span));
    text.speakers
        .extend(variable.iter().flat_map(|it| words(program, &it.words)).map(|it| it.text));
    text.earlier_ids.extend((line.id != Id::None).then(|| text::made_up_id(line)));
    describe(program, line, None, &mut text);
    text
}

/// An option's text, as an actor reads it.
pub(super) fn pick(story: &Compiled, option: &program::Line, place: PlaceId) -> String {
    line(story, option, place).spelled(None, &template(story.wording(), option, Role::Option))
}

/// It leaves out the options that have no one text.
pub(super) fn choice(story: &Compiled, group: Pc, place: PlaceId) -> Text {
    let (program, wording) = (&story.program, story.wording());
    let options = program.items(group).map(|(_, line)| line).zip(option_keys(program, group));
    let options = Vec::from_iter(options.filter(|(line, _)| !text::is_assembled(wording, line)));
    let choice: Choice =
        options.iter().map(|(line, key)| (key, template(wording, line, Role::Option))).collect();
    let mut choice = choice.id(&*program.titles[program.node_at(group).title].name);
    for (option, (line, _)) in choice.options.iter_mut().zip(&options) {
        option.tags.extend(program.tags_of(line).map(str::to_owned));
    }
    let mut text = Text::new(choice, place, program.source.locate(program.statements[group].span));
    text.has_unique_keys = true;
    for (line, key) in &options {
        text.earlier_keys
            .extend((line.id != Id::None).then(|| (key.clone(), text::made_up_id(line))));
        describe(program, line, Some(key), &mut text);
    }
    text
}

fn describe(program: &Program, line: &program::Line, option: Option<&str>, text: &mut Text) {
    for (position, hole) in program.holes_of(line.text).iter().enumerate() {
        if program.variable_in(hole.expression).is_none() {
            let expression = program.source[program.span_of(hole.expression)].to_owned();
            text.meanings.push(Meaning::new(
                option,
                text::argument_name(program, position, hole),
                expression,
            ));
        }
    }
    let notes =
        comments(program, line.text.span).into_iter().map(|it| it.trim_start_matches('/').trim());
    // The options of a choice share their notes.
    let owner =
        option.map(|_| format!("{}: ", &program.source[line.text.span])).unwrap_or_default();
    let notes = notes.filter(|it| !it.is_empty() && !it.starts_with("allow("));
    text.notes.extend(notes.map(|note| [&owner, note].concat()));
}

/// The comments right above a line, and the one after it.
fn comments(program: &Program, span: Span) -> Vec<&str> {
    let (before, after) =
        (&program.source.text()[..span.start()], &program.source.text()[span.end()..]);
    let ends = before.rmatch_indices(['\n', '\r']).map(|(at, _)| at);
    let ends = ends.filter(|at| !before[..=*at].ends_with("\r\n"));
    let above = ends.filter_map(|end| before[..end].rsplit(['\n', '\r']).next());
    let mut comments = Vec::from_iter(above.map_while(|line| line.trim_start().strip_prefix("//")));
    comments.reverse();
    comments
        .extend(after.split(['\n', '\r']).next().and_then(|rest| Some(rest.split_once("//")?.1)));
    comments
}

fn words<'a>(program: &'a Program, written: &'a [(Rc<str>, Span)]) -> impl Iterator<Item = Word> {
    let words = written.iter().filter(|(text, _)| text.contains(char::is_alphabetic));
    words.map(|(text, span)| Word::new(&**text, program.source.locate(*span)))
}

pub(super) fn add_variables(story: &Compiled, outline: &mut Outline) {
    let (program, wording) = (&story.program, story.wording());
    let (mut shown, mut speaking) = (BTreeSet::new(), BTreeSet::new());
    for line in program.lines.iter().filter(|line| !line.text.holes.is_empty()) {
        let mut variables =
            program.holes_of(line.text).iter().map(|hole| program.variable_in(hole.expression));
        if text::speaker_template(wording, line)
            .is_some_and(|it| text::speaking_variable(program, line, &it).is_some())
        {
            speaking.extend(variables.next().flatten());
        }
        shown.extend(variables.flatten());
    }
    for (id, variable) in
        program.variables.iter().enumerate().map(|(at, it)| (VariableId::at(at), it))
    {
        let mut declared = Declaration::new(&variable.name[1..]);
        declared.was.extend(former_names(program, id).map(|name| name[1..].to_owned()));
        if shown.contains(&id) {
            declared.words.extend(words(program, &variable.words));
        }
        if speaking.contains(&id) {
            outline.speakers.extend(
                words(program, &variable.words).map(|name| SpeakerUse::indirect(Some(name), None)),
            );
        }
        if let Home::Stored(Value::String(first, _)) = &variable.home
            && (shown.contains(&id) || speaking.contains(&id))
            && variable.words.is_empty()
            && variable.ty == Type::String
        {
            declared.default_word = words(program, &[(first.clone(), variable.span)]).next();
        }
        outline.variables.push(declared);
    }
}
