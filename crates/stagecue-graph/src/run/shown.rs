//! Lines and choices: working out their values, and wording them with those.
//!
//! A save holds the values, so a load words the very cue that the player saw.

use std::borrow::Cow;
use std::fmt::Write;
use std::sync::Arc;
use std::time::Duration;

use stagecue::{Args, Choice, Line, markup};
use stagecue_story::Value;

use super::eval::{Evaluator, duration};
use crate::catalog::allow_string;
use crate::document::BlockId;
use crate::document::problem::{Cause, Problem};
use crate::document::value::shown;
use crate::program::{self, Operand, Program, SPEAKER_VALUE, Say, TEXT_VALUE};

/// A choice's first value has one of these for each option.
const OFFERED: u8 = b'+';
const DISABLED: u8 = b'-';
const LEFT_OUT: u8 = b'.';

impl<G: 'static> Evaluator<'_, '_, G> {
    #[inline]
    pub(super) fn line_values(&mut self, say: &Say) -> Result<Vec<Value>, Problem> {
        let mut values = Vec::new();
        self.fill_holes(&say.text, &mut values)?;
        say.speaker.iter().try_for_each(|speaker| self.fill_holes(speaker, &mut values))?;
        say.variant.iter().try_for_each(|variant| self.fill(variant, &mut values))?;
        Ok(values)
    }

    /// Gives nothing if no option can be picked.
    pub(super) fn choice_values(
        &mut self,
        node: BlockId,
        choice: &program::Choice,
    ) -> Result<Option<Vec<Value>>, Problem> {
        self.space.spend(choice.options.len())?;
        let mut offer = String::with_capacity(choice.options.len());
        for (index, option) in choice.options.iter().enumerate() {
            let spent = &self.variables.tallies[self.frame.graph.0].spent;
            offer.push(char::from(match option.once && spent.contains(&(node, index)) {
                false if self.holds(option.condition.as_ref())? => OFFERED,
                false if option.show => DISABLED,
                _ => LEFT_OUT,
            }));
        }
        if !offer.as_bytes().contains(&OFFERED) {
            return Ok(None);
        }
        let mut values = vec![offer.as_str().into()];
        let options = choice.options.iter().zip(offer.bytes()).filter(|(_, it)| *it != LEFT_OUT);
        for text in options.map(|(option, _)| &option.text).chain(&choice.prompt) {
            self.fill_holes(text, &mut values)?;
        }
        choice.timeout.iter().try_for_each(|timeout| self.fill(timeout, &mut values))?;
        Ok(Some(values))
    }

    #[inline]
    fn fill_holes(&mut self, text: &Operand, values: &mut Vec<Value>) -> Result<(), Problem> {
        self.program.pieces(text).1.iter().try_for_each(|input| self.fill(input, values))
    }

    #[inline]
    fn fill(&mut self, operand: &Operand, values: &mut Vec<Value>) -> Result<(), Problem> {
        if !matches!(operand, Operand::Literal(_)) {
            values.push(self.value(operand)?);
        }
        Ok(())
    }
}

/// Takes the values in the order in which they were worked out.
pub(super) struct Wording<'a> {
    program: &'a Program,
    node: BlockId,
    values: std::slice::Iter<'a, Value>,
}

impl<'a> Wording<'a> {
    #[inline]
    pub(super) fn new(program: &'a Program, node: BlockId, values: &'a [Value]) -> Self {
        Self { program, node, values: values.iter() }
    }

    #[inline]
    pub(super) fn line(mut self, say: &'a Say) -> Result<Line, Problem> {
        let id = self.program.cue_id(self.node);
        let (text, args) = self.markup(&say.text, id.is_some())?;
        let mut line = Line::new(text);
        (line.id, line.args) = (id, args);
        match &say.speaker {
            Some(Operand::Literal(name)) => line.speaker = Some(shown(name)),
            Some(computed) => self.name_speaker(computed, &say.own_names, &mut line)?,
            None => {}
        }
        if let Some(variant) = &say.variant {
            // An empty variable is how a story says that there is none just now.
            let is_written = matches!(variant, Operand::Literal(_));
            line.variant =
                Some(shown(self.take(variant)?)).filter(|it| is_written || !it.is_empty());
        }
        line.tags.extend(say.tags.iter().map(|tag| str::to_owned(tag)));
        Ok(line)
    }

    /// Unless the story chose the name, the line tells a translation how it was made.
    #[inline(never)]
    fn name_speaker(
        &mut self,
        speaker: &'a Operand,
        own_names: &[Arc<str>],
        line: &mut Line,
    ) -> Result<(), Problem> {
        let (program, (pieces, inputs)) = (self.program, self.program.pieces(speaker));
        let values: Vec<_> =
            inputs.iter().map(|input| self.take(input)).collect::<Result<_, _>>()?;
        let name = join(pieces, values.iter().copied().map(Ok), |text| text.into())?;
        if own_names.binary_search_by(|own| (**own).cmp(&name)).is_err() {
            for (index, (input, value)) in inputs.iter().zip(values).enumerate() {
                line.args
                    .push(program.arg_name(input, SPEAKER_VALUE, index), serde_json::json!(value));
            }
            line.note_speaker_template(program.template(speaker, SPEAKER_VALUE));
        }
        line.speaker = Some(name);
        Ok(())
    }

    pub(super) fn choice(mut self, choice: &'a program::Choice) -> Result<Choice, Problem> {
        let offer = self.values.next().ok_or(Cause::Damaged)?.expect_str()?.as_bytes();
        let mut cue = Choice::new();
        cue.id = self.program.cue_id(self.node);
        cue.options.reserve_exact(offer.iter().filter(|it| **it != LEFT_OUT).count());
        for (option, &standing) in
            choice.options.iter().zip(offer).filter(|(_, it)| **it != LEFT_OUT)
        {
            let (text, args) = self.markup(&option.text, cue.id.is_some())?;
            cue = cue.option_if(standing == OFFERED, &option.key, text);
            if let Some(added) = cue.options.last_mut() {
                (added.args, added.tags) = (args, option.tags.clone());
            }
        }
        if let Some(prompt) = &choice.prompt {
            let (text, args) = self.markup(prompt, cue.id.is_some())?;
            (cue.prompt, cue.prompt_args) = (Some(text), args);
        }
        let Some(timeout) = &choice.timeout else { return Ok(cue) };
        let limit: Duration = duration(self.take(timeout)?)?;
        Ok(match choice.default.filter(|&index| offer.get(index) == Some(&OFFERED)) {
            Some(default) => cue.time_limit(limit, &choice.options[default].key),
            None => cue.lapses_after(limit),
        })
    }

    #[inline]
    fn take(&mut self, operand: &'a Operand) -> Result<&'a Value, Problem> {
        match operand {
            Operand::Literal(value) => Ok(value),
            _ => self.values.next().ok_or_else(|| Cause::Damaged.into()),
        }
    }

    /// Markup source. Only what the writer wrote is markup; values are escaped.
    ///
    /// If `named`, it also gives those values. Only text that has an id can be worded again.
    #[inline]
    fn markup(&mut self, text: &'a Operand, named: bool) -> Result<(String, Args), Problem> {
        let (program, mut args) = (self.program, Args::default());
        if let Operand::Literal(text) = text {
            return Ok((shown(text), args));
        }
        let (pieces, inputs) = program.pieces(text);
        let values = inputs.iter().enumerate().map(|(index, input)| {
            let value = self.take(input)?;
            if named {
                args.push(program.arg_name(input, TEXT_VALUE, index), serde_json::json!(value));
            }
            Ok(value)
        });
        Ok((join(pieces, values, markup::escape)?, args))
    }
}

/// Only strings go through `show`, as nothing else can look like markup.
pub(crate) fn join<'a>(
    pieces: &[String],
    mut values: impl Iterator<Item = Result<&'a Value, Problem>>,
    show: impl Fn(&str) -> Cow<'_, str>,
) -> Result<String, Problem> {
    const USUAL_VALUE: usize = 8;
    let room = pieces.iter().map(|piece| piece.len() + USUAL_VALUE).sum();
    let (mut text, mut written) = (String::with_capacity(room), 0);
    for piece in pieces {
        text += piece;
        written += piece.len();
        match values.next().transpose()? {
            Some(Value::String(string)) => text += &show(string),
            Some(Value::Int(number)) => text += itoa::Buffer::new().format(*number),
            Some(other) => drop(write!(text, "{other}")),
            None => {}
        }
        allow_string(text.len() - written)?;
    }
    Ok(text)
}
