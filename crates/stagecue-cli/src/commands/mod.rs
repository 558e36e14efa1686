//! The `stagecue` command.

mod check;
mod draw;
mod edit;
mod explore;
mod graphs;
mod ids;
mod new;
mod patch;
mod strings;
mod targets;
mod traced;

use std::ffi::OsString;
use std::path::Path;
use std::process::ExitCode;

use clap::Parser;
use stagecue_host::{Formats, ProjectFile};
use stagecue_story::StoryFormat;

use crate::console::args::{Arguments, Command};
use crate::console::failure::{Failure, status};
use crate::console::print;
use crate::demo;
use crate::play::{self, Playing};

/// The `stagecue` command, for a program that adds a format to it.
///
/// ```no_run
/// # fn with(my_format: impl stagecue_story::StoryFormat + 'static) -> std::process::ExitCode {
/// stagecue_cli::CommandLine::new().format(my_format).run()
/// # }
/// ```
#[derive(Debug)]
#[must_use = "it does nothing until it is run"]
pub struct CommandLine {
    formats: Formats,
}

impl CommandLine {
    /// The command as it comes.
    pub fn new() -> Self {
        Self { formats: Formats::stand_ins() }
    }

    /// Adds a format, or replaces the one of the same name.
    pub fn format(self, format: impl StoryFormat + 'static) -> Self {
        Self { formats: self.formats.with(format) }
    }

    /// Runs it on this process's arguments. Return the status from `main`.
    pub fn run(self) -> ExitCode {
        self.run_with(std::env::args_os().skip(1))
    }

    /// Like [`run`](Self::run), with these arguments in place of the process's own.
    pub fn run_with(self, arguments: impl IntoIterator<Item = impl Into<OsString>>) -> ExitCode {
        let words = ["stagecue".into()].into_iter().chain(arguments.into_iter().map(Into::into));
        let command = Arguments::try_parse_from(words).map(|it| it.command.unwrap_or_default());
        status(command.map_err(Failure::Grammar).and_then(|command| self.obey(command)))
    }

    fn obey(self, command: Command) -> Result<(), Failure> {
        let formats = self.formats;
        match command {
            Command::Play(options) => match &options.file {
                Some(file) if options.trace.is_some() || options.to.is_some() => {
                    traced::play(&formats, file, &options)
                }
                Some(file) => play::play(Playing::of_file(&formats, file, &options)?, &options),
                None => play::play(demo::playing(options.seed)?, &options),
            },
            Command::Explore(options) => explore::explore(&formats, &options),
            Command::New { folder } => new::new(&folder),
            Command::Check(options) => {
                check::check(&options.targets.blocks.added_to(formats)?, &options)
            }
            Command::Ids(targets) => ids::add(&targets.blocks.added_to(formats)?, &targets),
            Command::Strings(options) => {
                strings::run(&options.targets.blocks.added_to(formats)?, &options)
            }
            Command::Draw { file, output, blocks } => {
                draw::draw(&blocks.added_to(formats)?, &file, &output)
            }
            Command::Convert { input, output, blocks } => {
                graphs::convert(&formats, &input, &output, &blocks.catalog(&input)?)
            }
            Command::Edit { target } => edit::edit(&target),
            Command::Schema(blocks) => print(&blocks.catalog(ProjectFile::PATH.as_ref())?.schema()),
            Command::Blocks(blocks) => {
                print(&blocks.catalog(ProjectFile::PATH.as_ref())?.to_json())
            }
        }
    }
}

impl Default for CommandLine {
    fn default() -> Self {
        Self::new()
    }
}

fn unknown_extension(path: &Path, known: &str) -> Failure {
    Failure::Usage(format!(
        "cannot tell what to write to {}; end its name with {known}",
        path.display()
    ))
}

fn not_ours(path: &Path, what: &str) -> Failure {
    let path = path.display();
    Failure::Usage(format!(
        "{path} is not {what}, so it will not be overwritten; remove it, or write to another name"
    ))
}
