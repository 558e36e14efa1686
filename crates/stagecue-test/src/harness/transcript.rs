//! What happened in a test, as text for a person or a snapshot.

use std::fmt;
use std::time::Duration;

use serde_json::Value;
use stagecue::{Choice, Line, Outcome};

/// A failure shows this many entries.
const TAIL: usize = 60;

/// Everything that the listeners saw and did. It prints an entry a line, with no ids or paths that
/// would unsettle a snapshot.
///
/// ```text
/// Guard: Halt!
/// (1.5s)
/// ! fade_out {"seconds":0.5}
/// < camera
/// ? Pay | Run | (Bribe)
/// > Pay
/// = gate: "paid"
/// ```
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Transcript(Vec<Entry>);

/// One line of a [`Transcript`].
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Entry {
    /// A line was shown or skipped.
    Line(Line),
    /// A choice was offered.
    Choice(Choice),
    /// An option was picked.
    #[non_exhaustive]
    Picked {
        /// Its place among those that could be picked, counted from 1.
        number: usize,
        /// What it said.
        text: String,
    },
    /// A choice's time ran out.
    TimedOut,
    /// Any other cue was sent.
    #[non_exhaustive]
    Cue {
        /// Its name, or for a story's action the name of that.
        name: String,
        /// Its fields, or the action's arguments.
        content: Value,
    },
    /// A listener answered. A handler that answers with nothing is left out.
    #[non_exhaustive]
    Replied {
        /// The participant's name, or the cue's for its handler.
        listener: String,
        /// What it answered, or `None` if it dropped its request.
        reply: Option<Value>,
    },
    /// The harness sent a signal.
    #[non_exhaustive]
    Signalled {
        /// Its name.
        name: String,
        /// Its fields.
        content: Value,
    },
    /// Game time passed.
    Waited(Duration),
    /// A run ended.
    #[non_exhaustive]
    Ended {
        /// Its scene.
        scene: String,
        /// How it ended.
        outcome: Outcome,
    },
}

impl Transcript {
    /// If it ends in a loop with no decision in it, stops at that loop's choice, or else after
    /// its first lap.
    pub(crate) fn cut_final_loop(&mut self) {
        let entries = &self.0;
        let is_decision = |entry: &Entry| match entry {
            Entry::Choice(choice) => choice.pickable().count() > 1,
            entry => matches!(entry, Entry::TimedOut | Entry::Replied { .. }),
        };
        // A choice is followed by its pick.
        let forced = entries.iter().rposition(is_decision).map_or(0, |last| last + 2);
        let tail = &entries[forced.min(entries.len()).max(entries.len().saturating_sub(TAIL))..];
        let cut = (1..=tail.len() / 2).find_map(|period| {
            let pairs = tail.iter().rev().zip(tail.iter().rev().skip(period));
            let repeated = pairs
                .take_while(|(later, earlier)| later.to_string() == earlier.to_string())
                .count();
            let lap = &tail[tail.len() - repeated - period..][..period];
            let unpicked =
                lap.iter().rev().take_while(|it| !matches!(it, Entry::Choice(_))).count();
            (repeated >= 2 * period).then_some(repeated + unpicked % period)
        });
        self.0.truncate(entries.len() - cut.unwrap_or(0));
    }

    /// The entries, oldest first.
    pub fn entries(&self) -> &[Entry] {
        &self.0
    }

    pub(crate) fn push(&mut self, entry: Entry) {
        match (self.0.last_mut(), entry) {
            (Some(Entry::Waited(sum)), Entry::Waited(more)) => *sum = sum.saturating_add(more),
            (_, entry) => self.0.push(entry),
        }
    }

    pub(crate) fn clear(&mut self) {
        self.0.clear();
    }

    /// The latest entries, each after `indent`.
    pub(crate) fn tail(&self, indent: &str) -> String {
        let (earlier, latest) = self.0.split_at(self.0.len().saturating_sub(TAIL));
        let cut = (!earlier.is_empty()).then(|| format!("({} earlier entries)", earlier.len()));
        let lines = cut.into_iter().chain(latest.iter().map(Entry::to_string));
        lines.map(|line| format!("{indent}{line}\n")).collect()
    }
}

impl fmt::Display for Transcript {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.iter().try_for_each(|entry| writeln!(f, "{entry}"))
    }
}

impl fmt::Display for Entry {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Line(line) => line.fmt(f),
            Self::Choice(choice) => {
                let options = choice.options.iter().map(|option| match option.enabled {
                    true => option.text.clone(),
                    false => format!("({})", option.text),
                });
                let prompt = choice.prompt.as_ref().map(|prompt| format!("{prompt} "));
                write!(f, "{}? {}", prompt.unwrap_or_default(), Vec::from_iter(options).join(" | "))
            }
            Self::Picked { text, .. } => write!(f, "> {text}"),
            Self::TimedOut => f.write_str("> (time runs out)"),
            Self::Cue { name, content: Value::Null } => write!(f, "! {name}"),
            Self::Cue { name, content } => write!(f, "! {name} {content}"),
            Self::Replied { listener, reply } => match reply {
                Some(Value::Null) => write!(f, "< {listener}"),
                Some(reply) => write!(f, "< {listener}: {reply}"),
                None => write!(f, "< {listener} (dropped)"),
            },
            Self::Signalled { name, content: Value::Null } => write!(f, "* {name}"),
            Self::Signalled { name, content } => write!(f, "* {name} {content}"),
            // To the millisecond, since frames do not add up to round numbers.
            Self::Waited(time) => write!(f, "({}s)", (time.as_secs_f64() * 1e3).round() / 1e3),
            Self::Ended { scene, outcome } => match outcome {
                Outcome::Finished(Value::Null) => write!(f, "= {scene}"),
                Outcome::Finished(value) => write!(f, "= {scene}: {value}"),
                Outcome::Failed(error) => write!(f, "= {scene} failed: {}", error.kind()),
                Outcome::Cancelled => write!(f, "= {scene} was cancelled"),
            },
        }
    }
}
