//! The stagecue terminal player and command line. [`Player`] plays your own scenes in it.

mod args;
mod bounded_file;
mod canvas;
mod check;
mod demo;
mod explore;
mod failure;
mod graph_file;
mod ink_file;
mod interactive;
mod language;
mod output;
mod player;
mod progress;
mod root;
mod save_file;
mod screen;
mod scripted;
mod session;
mod shown;
mod strings;
mod text;
mod tools;
mod traced;
mod watch;
mod whole_file;

use std::io::{IsTerminal, stdin, stdout};
use std::process::ExitCode;

use clap::Parser;

use crate::args::{Arguments, Command, PlayOptions};
pub use crate::canvas::Canvas;
use crate::failure::Failure;
use crate::ink_file::InkFile;
use crate::output::Format;
pub use crate::player::Player;
use crate::progress::Game;
use crate::session::Story;

/// Runs the command line on this process's arguments.
#[doc(hidden)]
pub fn main() -> ExitCode {
    let command = Arguments::parse().command.unwrap_or_default();
    run(command).map_or_else(Failure::report, |()| ExitCode::SUCCESS)
}

fn run(command: Command) -> Result<(), Failure> {
    match command {
        Command::Play(options) => match (&options.file, &options.trace) {
            (Some(file), Some(trace)) => traced::play(file, trace, &options),
            (Some(file), None) => match InkFile::open(file)? {
                Some(ink) => play(ink.story(&options)?, &options),
                None => play(graph_file::story(file, &options)?, &options),
            },
            (None, _) => play(demo::story(options.seed)?, &options),
        },
        Command::Explore(options) => explore::explore(&options),
        Command::Check { files, root, lang, blocks } => {
            check::check(&files, root.as_deref(), &lang, &blocks.catalog()?)
        }
        Command::Strings { files, root, blocks } => {
            strings::print(&files, root.as_deref(), &blocks.catalog()?)
        }
        Command::Convert { input, output, blocks } => {
            tools::convert(&input, &output, &blocks.catalog()?)
        }
        Command::Draw { file, output, blocks } => tools::draw(&file, &output, &blocks.catalog()?),
        Command::Schema(blocks) => tools::print(&blocks.catalog()?.schema()),
        Command::Blocks(blocks) => tools::print(&blocks.catalog()?.to_json()),
    }
}

fn play<G: Game, T: 'static>(story: Story<G, T>, options: &PlayOptions) -> Result<(), Failure> {
    let session = story.begin(options)?;
    let scripted = !options.choices.is_empty() || options.stop_after.is_some();
    let has_terminal = stdin().is_terminal() && stdout().is_terminal();
    let is_dumb = std::env::var_os("TERM").is_some_and(|term| term == "dumb");
    if has_terminal && !(is_dumb || scripted || options.plain || options.jsonl) {
        screen::play(session, options)
    } else if options.watch {
        Err(Failure::Usage("--watch needs a terminal that can show the full screen".to_owned()))
    } else if options.jsonl {
        scripted::play(session, options, Format::JsonLines)
    } else if scripted || !has_terminal {
        scripted::play(session, options, Format::Plain)
    } else {
        interactive::play(session, options)
    }
}
