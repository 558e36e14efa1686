//! From a text and its values to what listeners get: a speaker, our markup, or a command's words.

mod cues;
mod filled;
mod forms;
mod markup;
mod styled;

use std::time::Duration;

pub(crate) use cues::{
    HOLE, Wording, argument_name, argument_value, is_assembled, made_up_id, option_keys,
    speaker_template, speaking_variable, template, written_speaker,
};
pub(crate) use filled::Filled;
pub(crate) use markup::Problem as MarkupProblem;
use stagecue::markup::Markup;
use stagecue_story::wording::quoted;
pub(crate) use styled::{Role, Shown, show};

use crate::program::{Program, Text, Value};

/// The one command that needs no game.
pub(crate) const WAIT: &str = "wait";

/// The first word of a command, if no value has a part in it.
pub(crate) fn command_name(program: &Program, text: Text) -> Option<&str> {
    program.source[text.span].split_whitespace().next().filter(|word| !word.contains(['{', '"']))
}

/// How long a `wait` with these arguments takes. As in Yarn, a negative time is none.
pub(crate) fn seconds(arguments: &[String]) -> Result<Duration, String> {
    let [seconds] = arguments else { return Err("`wait` takes one number of seconds".to_owned()) };
    let number = seconds.parse::<f64>().ok().filter(|number| !number.is_nan());
    let duration = number.and_then(|number| Duration::try_from_secs_f64(number.max(0.0)).ok());
    duration.ok_or_else(|| format!("{} is not a number of seconds", quoted(seconds)))
}

/// What is wrong with the markup of a text, whatever its values may be.
pub(crate) fn markup_problem(program: &Program, text: Text) -> Option<markup::Problem> {
    let values = vec![Value::Number(1.0); text.holes.range().len()];
    let problem = Filled::of(program, text, &values).markup_problem()?;
    // A value that the writer made may hold the other half of a tag.
    (values.is_empty() || !matches!(problem, markup::Problem::NeverOpened(_))).then_some(problem)
}

/// A text as a listener gets it, with 1 for each value, unless its markup is broken.
pub(crate) fn sample(program: &Program, text: Text, role: Role) -> Option<Markup> {
    let values = vec![Value::Number(1.0); text.holes.range().len()];
    Markup::parse(&styled::without_choosing(&Filled::of(program, text, &values), role)?).ok()
}
