//! How events are written: as JSON lines, or as plain text.

use std::borrow::Cow;
use std::io::{self, Write};
use std::time::Duration;

use serde::Serialize;
use serde_json::Value;
use stagecue::markup::strip;
use stagecue::{Choice, Line, Request};

use crate::console::{json_line, printable};
use crate::play::shown::Action;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Format {
    JsonLines,
    Plain,
}

#[derive(Clone, Copy)]
pub(crate) enum Printed<'a> {
    Line(&'a Line),
    /// As it reads in the language on show, and its request.
    Choice(&'a Choice, &'a Request<Choice>),
    /// A choice that a trace has already dealt with.
    PastChoice(&'a Choice),
    Action(&'a Action),
    Tags(&'a [String]),
    End(&'a Value),
    Stopped,
}

#[derive(Serialize)]
#[serde(tag = "event", rename_all = "snake_case")]
enum JsonEvent<'a> {
    Line {
        speaker: Option<&'a str>,
        text: Cow<'a, str>,
        #[serde(skip_serializing_if = "Option::is_none")]
        variant: Option<&'a str>,
        #[serde(skip_serializing_if = "<[_]>::is_empty")]
        tags: &'a [String],
        #[serde(skip_serializing_if = "Option::is_none")]
        id: Option<&'a str>,
    },
    Tags {
        tags: &'a [String],
    },
    Choice {
        options: Vec<Cow<'a, str>>,
        #[serde(skip_serializing_if = "have_no_tags")]
        tags: Vec<&'a [String]>,
        #[serde(skip_serializing_if = "Option::is_none")]
        prompt: Option<Cow<'a, str>>,
        #[serde(skip_serializing_if = "Option::is_none")]
        seconds_left: Option<f64>,
        #[serde(skip_serializing_if = "Option::is_none")]
        follows: Option<String>,
    },
    Action {
        name: &'a str,
        args: &'a [Value],
    },
    Lasting {
        name: &'a str,
        args: &'a [Value],
    },
    End {
        value: &'a Value,
    },
    Stopped,
}

fn have_no_tags(options: &[&[String]]) -> bool {
    options.iter().all(|tags| tags.is_empty())
}

impl<'a> Printed<'a> {
    pub(crate) fn print(self, format: Format) -> io::Result<()> {
        let text = match format {
            Format::JsonLines => json_line(&self.json()),
            Format::Plain => self.plain(),
        };
        writeln!(io::stdout(), "{text}")
    }

    fn json(self) -> JsonEvent<'a> {
        match self {
            Self::Line(line) => JsonEvent::Line {
                speaker: line.speaker.as_deref(),
                text: strip(&line.text),
                variant: line.variant.as_deref(),
                tags: &line.tags,
                id: line.id.as_deref(),
            },
            Self::Tags(tags) => JsonEvent::Tags { tags },
            Self::Choice(choice, request) => {
                json_choice(choice, request.time_left(), reminder(choice, request))
            }
            Self::PastChoice(choice) => json_choice(choice, None, None),
            Self::Action(Action { name, args, brought_back: true, .. }) => {
                JsonEvent::Lasting { name, args }
            }
            Self::Action(Action { name, args, .. }) => JsonEvent::Action { name, args },
            Self::End(value) => JsonEvent::End { value },
            Self::Stopped => JsonEvent::Stopped,
        }
    }

    pub(crate) fn plain(self) -> String {
        printable(&match self {
            Self::Line(line) => match (&line.speaker, &line.variant) {
                (Some(speaker), Some(variant)) => {
                    format!("{speaker} ({variant}): {}", strip(&line.text))
                }
                (None, Some(variant)) => format!("({variant}) {}", strip(&line.text)),
                (_, None) => spoken(line),
            },
            Self::Choice(choice, request) => menu(choice, reminder(choice, request)),
            Self::PastChoice(choice) => menu(choice, None),
            Self::Action(action) => format!("    ({})", action.caption),
            Self::Tags(tags) => format!("    (# {})", tags.join(" # ")),
            Self::End(Value::Null) => "\nThe end.".to_owned(),
            Self::End(Value::String(ending)) => format!("\nThe end: {ending}"),
            Self::End(value) => format!("\nThe end: {value}"),
            Self::Stopped => "Stopped.".to_owned(),
        })
    }
}

fn json_choice<'a>(
    choice: &'a Choice,
    time_left: Option<Duration>,
    reminder: Option<&Line>,
) -> JsonEvent<'a> {
    JsonEvent::Choice {
        options: choice.pickable().map(|option| strip(&option.text)).collect(),
        tags: choice.pickable().map(|option| &option.tags[..]).collect(),
        prompt: choice.prompt.as_deref().map(strip),
        seconds_left: time_left.map(|left| left.as_secs_f64()),
        follows: reminder.map(spoken),
    }
}

/// A line with its speaker, and without its markup.
fn spoken(line: &Line) -> String {
    let text = strip(&line.text);
    line.speaker.as_ref().map_or_else(|| text.to_string(), |speaker| format!("{speaker}: {text}"))
}

/// The line before a choice, if the player has come to the choice from a save.
fn reminder<'a>(choice: &'a Choice, request: &Request<Choice>) -> Option<&'a Line> {
    choice.follows.as_ref().filter(|_| request.is_restored())
}

fn menu(choice: &Choice, reminder: Option<&Line>) -> String {
    let mut rows = Vec::from_iter(reminder.map(spoken));
    rows.push(String::new());
    rows.extend(choice.prompt.as_deref().map(|prompt| strip(prompt).into_owned()));
    let mut number = 0;
    for option in &choice.options {
        number += usize::from(option.enabled);
        rows.push(match option.enabled {
            true => format!("  {number}. {}", strip(&option.text)),
            false => format!("  -  {} (unavailable)", strip(&option.text)),
        });
    }
    rows.join("\n")
}
