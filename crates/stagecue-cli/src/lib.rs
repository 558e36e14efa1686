//! The stagecue terminal player and command line.

mod args;
mod demo;
mod failure;
mod interactive;
mod output;
mod save_file;
mod scripted;
mod session;
mod shown;

use std::io::{IsTerminal, stdin, stdout};
use std::process::ExitCode;

use clap::Parser;

use crate::args::{Arguments, Command, PlayOptions};
use crate::failure::Failure;
use crate::output::Format;
use crate::session::{Game, Story};

/// Runs the command line on this process's arguments.
pub fn main() -> ExitCode {
    let done = match Arguments::parse().command.unwrap_or_default() {
        Command::Play(options) => {
            demo::story(options.seed).map_err(Failure::from).and_then(|story| play(story, &options))
        }
    };
    done.map_or_else(Failure::report, |()| ExitCode::SUCCESS)
}

fn play<G: Game>(story: Story<G>, options: &PlayOptions) -> Result<(), Failure> {
    let session = story.begin(options)?;
    let scripted = !options.choices.is_empty() || options.stop_after.is_some();
    if options.jsonl {
        scripted::play(session, options, Format::JsonLines)
    } else if scripted || !stdin().is_terminal() || !stdout().is_terminal() {
        scripted::play(session, options, Format::Plain)
    } else {
        interactive::play(session, options)
    }
}
