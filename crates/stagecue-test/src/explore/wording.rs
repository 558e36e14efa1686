//! A report as a person reads it.

use std::fmt;

use stagecue::Outcome;
use stagecue_story::wording::quoted;

use super::progress::states_in_words;
use super::report::{Ending, Finding, FindingKind, Gap, LastPick, MOST_LISTED, Report};

fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (unreached, faults): (Vec<_>, Vec<_>) =
            self.findings.iter().partition(|finding| finding.kind.is_warning());
        faults.iter().try_for_each(|finding| writeln!(f, "{finding}\n"))?;
        unreached.iter().try_for_each(|finding| writeln!(f, "{finding}"))?;
        self.endings.iter().try_for_each(|ending| writeln!(f, "{ending}"))?;
        if self.unlisted {
            writeln!(f, "(only the first {MOST_LISTED} of a kind are listed)")?;
        }
        if self.has_long_traces {
            writeln!(f, "(some traces may not be the shortest; raise the bounds for those)")?;
        }
        if let Some(obstacle) = &self.obstacle {
            writeln!(f, "searched state by state, because of {obstacle}")?;
        }
        // A count of none would suggest a check that a Rust scene does not get.
        let unreached = match unreached.len() {
            0 => String::new(),
            count => format!(", {count} unreached"),
        };
        write!(
            f,
            "{}, {}, {}{unreached}: ",
            states_in_words(self.covered.states),
            counted(self.endings.len(), "ending"),
            counted(faults.len(), "fault"),
        )?;
        if self.is_exhaustive() {
            return writeln!(f, "exhaustive");
        }
        writeln!(f, "NOT exhaustive, so there may be more")?;
        self.gaps.iter().try_for_each(|gap| writeln!(f, "  {gap}"))?;
        match self.covered.places {
            0 => Ok(()),
            all => writeln!(f, "  it reached {} of {all} places", self.covered.places_reached),
        }
    }
}

impl fmt::Display for Gap {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::States(bound) => write!(f, "it stopped at its bound of {bound} states"),
            Self::Draws => f.write_str("some random draws have too many outcomes to try them all"),
            Self::Replies(cue) => write!(f, "no replies are listed for the cue `{cue}`"),
            Self::LongJournal => f.write_str("a journal grew too long; put its loop in `cx.laps`"),
            Self::Unsaveable => f.write_str("some states cannot be saved and loaded"),
            Self::Stopped => f.write_str("it was stopped"),
            Self::NoPlace => f.write_str("no place of the story was given to look for"),
            Self::Setup => f.write_str("the scene could not be set up"),
            Self::Memory(bound) => write!(f, "it stopped at its bound of {} MiB", bound >> 20),
            Self::Signals(name) => write!(f, "no samples are listed for the signal `{name}`"),
            Self::Work => {
                f.write_str("it stopped early, as the states are large or have many moves")
            }
            Self::Timing => {
                f.write_str("waits that run side by side leave too many moments to answer at")
            }
            Self::Calendar => {
                f.write_str("the story goes by `now()`, and a player may wait for any time")
            }
            Self::Results => {
                f.write_str("an action's result is computed with, so only some were tried")
            }
        }
    }
}

impl fmt::Display for FindingKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Stuck => "stuck",
            Self::Error => "error",
            Self::Panic => "panic",
            Self::Invariant => "invariant",
            Self::Unsaveable => "unsaveable",
            Self::Unreached | Self::Unpicked => "unreached",
        })
    }
}

impl fmt::Display for Finding {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}: ", self.kind)?;
        if let Some(node) = self.node.as_ref().filter(|it| !self.message.contains(&it.description))
        {
            write!(f, "{}: ", node.description)?;
        }
        f.write_str(&self.message.replace('\n', "\n  "))?;
        if self.kind.is_warning() {
            return Ok(());
        }
        write!(f, "\n{}", self.transcript.tail("  | "))?;
        if let Some(pick) = &self.last_pick {
            writeln!(f, "  it could still end before {pick}")?;
        }
        write!(f, "  trace: \"{}\"", self.trace)
    }
}

impl fmt::Display for Ending {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.outcome {
            Outcome::Finished(value) if value.is_null() => f.write_str("ending: no value")?,
            Outcome::Finished(value) => write!(f, "ending: {value}")?,
            _ => f.write_str("ending: cancelled")?,
        }
        self.node.iter().try_for_each(|node| write!(f, ", from {}", node.description))?;
        write!(f, ", trace \"{}\"", self.trace)
    }
}

impl fmt::Display for LastPick {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.option {
            Some(text) => write!(f, "picking {}", quoted(text))?,
            None => f.write_str("letting the time run out")?,
        }
        self.node.iter().try_for_each(|node| write!(f, " in {}", node.description))
    }
}
