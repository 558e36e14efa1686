//! What has happened in a play-through.

use std::time::Duration;

use stagecue::{Choice, Line};
use stagecue_host::Language;
use stagecue_story::Action;
use stagecue_test::Entry;

use super::Told;

/// An entry of the log, in the story's own language.
pub(super) enum Past {
    Line(Line),
    /// With the option's key.
    Pick(Choice, String),
    Aside(String),
}

impl Past {
    pub(super) fn waited(time: Duration) -> Self {
        Self::Aside(format!("{} s pass", (time.as_secs_f64() * 100.0).round() / 100.0))
    }

    pub(super) fn timed_out() -> Self {
        Self::Aside("the time runs out".to_owned())
    }

    pub(super) fn of_transcript(entries: &[Entry]) -> Vec<Self> {
        let mut asked = None;
        let past = entries.iter().filter_map(|entry| match entry {
            Entry::Line(line) => Some(Self::Line(line.clone())),
            Entry::Choice(choice) => {
                asked = Some(choice);
                None
            }
            Entry::Picked { number, .. } => {
                Some(Self::Pick(asked?.clone(), asked?.pickable().nth(number - 1)?.key.clone()))
            }
            Entry::Waited(time) => Some(Self::waited(*time)),
            Entry::TimedOut => Some(Self::timed_out()),
            Entry::Cue { name, .. } => Some(Self::Aside(name.clone())),
            _ => None,
        });
        past.collect()
    }

    pub(super) fn told_in(&self, language: &Language) -> Told {
        match self {
            Self::Line(line) => Told::Line(language.line(line).into_owned()),
            Self::Aside(text) => Told::Aside(text.clone()),
            Self::Pick(choice, key) => {
                let choice = language.choice(choice);
                let picked = choice.options.iter().find(|it| it.key == *key);
                Told::Pick(picked.map(|option| option.text.clone()).unwrap_or_default())
            }
        }
    }
}

pub(super) fn caption(action: &Action) -> String {
    let arguments = action.args().iter();
    arguments.fold(action.name().to_owned(), |caption, value| format!("{caption} {value}"))
}
