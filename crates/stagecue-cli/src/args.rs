//! The command line's grammar.

use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::str::FromStr;

use clap::{Args, Parser, Subcommand};

/// Plays cutscenes in the terminal. With no command, plays the demo.
#[derive(Parser)]
#[command(name = "stagecue", version)]
pub(crate) struct Arguments {
    #[command(subcommand)]
    pub(crate) command: Option<Command>,
}

#[derive(Subcommand)]
pub(crate) enum Command {
    /// Plays the demo
    Play(PlayOptions),
}

impl Default for Command {
    fn default() -> Self {
        Self::Play(PlayOptions::default())
    }
}

#[derive(Args, Default)]
pub(crate) struct PlayOptions {
    /// Answers the choices in turn: an option's number, or `t` to let the choice time out
    #[arg(long, value_name = "1,3,t", default_value = "", hide_default_value = true)]
    pub(crate) choices: Picks,
    /// Seeds the random draws of a new game
    #[arg(long, value_name = "N", default_value_t = 0)]
    pub(crate) seed: u64,
    /// Leaves out lines and waits
    #[arg(long)]
    pub(crate) skip: bool,
    /// Stops once N lines, choices and actions have been shown
    #[arg(long, value_name = "N")]
    pub(crate) stop_after: Option<usize>,
    /// Writes a save here if play stops before the end
    #[arg(long, value_name = "PATH")]
    pub(crate) save: Option<PathBuf>,
    /// Goes on from this save
    #[arg(long, value_name = "PATH")]
    pub(crate) load: Option<PathBuf>,
    /// Prints a JSON object for each event, in virtual time, and reads no input
    #[arg(long)]
    pub(crate) jsonl: bool,
}

#[derive(Clone, Copy)]
pub(crate) enum Pick {
    /// Counted from 1 among the options that can be picked.
    Option(NonZeroUsize),
    TimeOut,
}

impl FromStr for Pick {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        match text.trim() {
            "t" | "T" => Ok(Self::TimeOut),
            number => number.parse().map(Self::Option).map_err(|_| {
                format!(
                    "`{}` is not an option's number, counted from 1, or `t`",
                    number.escape_debug()
                )
            }),
        }
    }
}

#[derive(Clone, Default)]
pub(crate) struct Picks(pub(crate) Vec<Pick>);

impl Picks {
    pub(crate) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }
}

impl FromStr for Picks {
    type Err = String;

    fn from_str(list: &str) -> Result<Self, String> {
        list.split_terminator(',').map(str::parse).collect::<Result<_, _>>().map(Self)
    }
}
