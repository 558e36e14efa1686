//! The command line's grammar.

use std::ffi::OsString;
use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::str::FromStr;

use clap::{Args, FromArgMatches, Parser, Subcommand};
use stagecue_test::Trace;

pub(crate) const MAX_STATES: usize = 250_000;

/// Plays, checks, explores, converts and draws cutscenes. With no command, plays the demo.
#[derive(Parser)]
#[command(name = "stagecue", version)]
pub(crate) struct Arguments {
    #[command(subcommand)]
    pub(crate) command: Option<Command>,
}

#[derive(Subcommand)]
pub(crate) enum Command {
    /// Plays a story, or without FILE the demo
    Play(PlayOptions),
    /// Starts a small story in a new folder
    New {
        /// The folder to make
        folder: PathBuf,
    },
    /// Reports every fault in stories, and in the files that they name
    Check(CheckOptions),
    /// Adds an id, in place, to every node, line and option that lacks one
    Ids(Targets),
    /// Prints the text of stories for translators and actors, or brings a translation up to date
    Strings(StringsOptions),
    /// Tries every way through a story, and reports soft-locks, failures and unreached nodes
    Explore(ExploreOptions),
    /// Converts a graph between JSON and .c11r
    Convert {
        /// A graph, as .json or .c11r
        #[arg(value_name = "IN")]
        input: PathBuf,
        /// The file to write; its extension picks the format
        #[arg(value_name = "OUT")]
        output: PathBuf,
        #[command(flatten)]
        blocks: GameBlocks,
    },
    /// Draws a story as a flowchart
    Draw {
        /// The story's file
        file: PathBuf,
        /// The file to write: .svg, or Mermaid as .mmd or .md
        #[arg(short, long, value_name = "OUT")]
        output: PathBuf,
        #[command(flatten)]
        blocks: GameBlocks,
    },
    /// Opens a story in stagecue-editor, which is installed apart
    Edit {
        /// A story's folder, or a file in it
        #[arg(value_name = "FILE|FOLDER", default_value = ".")]
        target: PathBuf,
    },
    /// Prints a JSON Schema of graph files, for completion in editors
    Schema(GameBlocks),
    /// Prints every block with its documentation and ports, as JSON
    Blocks(GameBlocks),
}

#[derive(Args)]
pub(crate) struct Targets {
    /// A story's files, or its folder
    #[arg(value_name = "FILE|FOLDER", required = true)]
    pub(crate) paths: Vec<PathBuf>,
    /// Takes the files as one story in this folder
    #[arg(long, value_name = "FOLDER")]
    pub(crate) root: Option<PathBuf>,
    #[command(flatten)]
    pub(crate) blocks: GameBlocks,
}

#[derive(Args)]
pub(crate) struct CheckOptions {
    #[command(flatten)]
    pub(crate) targets: Targets,
    /// Also checks these translations: tags of files in lang/, or .ftl files
    #[arg(long, value_name = "fr,de", value_delimiter = ',')]
    pub(crate) lang: Vec<PathBuf>,
    /// Also tells which saves, made with the story in this folder, would be refused or damaged
    #[arg(long, value_name = "OLD_FOLDER")]
    pub(crate) against: Option<PathBuf>,
    /// Prints what it finds as JSON
    #[arg(long)]
    pub(crate) json: bool,
}

#[derive(Args)]
pub(crate) struct StringsOptions {
    #[command(flatten)]
    pub(crate) targets: Targets,
    /// Brings this translation up to date, or starts it
    #[arg(long, value_name = "FTL", conflicts_with_all = ["csv", "import", "lang", "script"])]
    pub(crate) update: Option<PathBuf>,
    /// Prints CSV for a spreadsheet, with the translation of --lang if that is given
    #[arg(long)]
    pub(crate) csv: bool,
    /// Puts the translations of this CSV file into that of --lang
    #[arg(long, value_name = "CSV", requires = "lang", conflicts_with_all = ["csv", "script"])]
    pub(crate) import: Option<PathBuf>,
    /// A translation: the tag of a file in the story's lang/ folder, or a .ftl file
    #[arg(long, value_name = "TAG", conflicts_with = "script")]
    pub(crate) lang: Option<PathBuf>,
    /// Prints this speaker's lines for an actor
    #[arg(long, value_name = "SPEAKER")]
    pub(crate) script: Option<String>,
}

#[derive(Args)]
pub(crate) struct GameBlocks {
    /// A game's own blocks, as listed by `Catalog::to_json`
    #[arg(long, value_name = "PATH")]
    pub(crate) blocks: Option<PathBuf>,
}

impl Default for Command {
    fn default() -> Self {
        Self::Play(PlayOptions::default())
    }
}

#[derive(Args, Default)]
pub(crate) struct PlayOptions {
    /// The story's file
    pub(crate) file: Option<PathBuf>,
    /// Starts a new game at this node, event or knot
    #[arg(long, value_name = "NAME", requires = "file")]
    pub(crate) entry: Option<String>,
    /// The story's folder [default: that of the nearest stagecue.json, or else of FILE]
    #[arg(long, value_name = "FOLDER", requires = "file")]
    pub(crate) root: Option<PathBuf>,
    /// Answers the choices in turn: an option's number or id, or `t` to let the choice time out
    #[arg(long, value_name = "1,pay,t", default_value = "", hide_default_value = true)]
    pub(crate) choices: Picks,
    /// Sets a variable first, in a new game or a loaded one
    #[arg(long, value_name = "NAME=VALUE", requires = "file", conflicts_with = "trace")]
    pub(crate) set: Vec<Assignment>,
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
    /// Plays line by line, even in a terminal
    #[arg(long)]
    pub(crate) plain: bool,
    /// Shows a translation: the tag of a file in the story's lang/ folder, or a .ftl file
    #[arg(long, value_name = "TAG")]
    pub(crate) lang: Option<PathBuf>,
    /// Swaps in each edit to the story or the translation as it is saved
    #[arg(long, conflicts_with_all = ["choices", "stop_after", "jsonl", "plain"])]
    pub(crate) watch: bool,
    /// Plays a way that `explore` has found, and lets you go on from there
    #[arg(long, requires = "file", conflicts_with = "load")]
    pub(crate) trace: Option<Trace>,
    /// Plays a shortest way, or else --trace, as far as this node or FILE:LINE
    #[arg(long, value_name = "PLACE", requires = "file", conflicts_with_all = ["load", "set"])]
    pub(crate) to: Option<String>,
}

impl PlayOptions {
    /// Reads the flags of a program that plays scenes of its own.
    pub(crate) fn without_file(
        flags: impl IntoIterator<Item = impl Into<OsString>>,
    ) -> Result<Self, clap::Error> {
        let refuse = |_: &str| Err::<PathBuf, _>("this program plays no files");
        let command = Self::augment_args(clap::Command::new("player").no_binary_name(true))
            .mut_args(|arg| match arg.get_id().as_str() {
                "file" => arg.hide(true).value_parser(refuse),
                "entry" | "root" | "set" | "trace" | "to" => arg.hide(true),
                _ => arg,
            });
        Self::from_arg_matches(&command.try_get_matches_from(flags.into_iter().map(Into::into))?)
    }
}

#[derive(Args)]
pub(crate) struct ExploreOptions {
    /// The story's file
    pub(crate) file: PathBuf,
    /// Starts at this node, event or knot
    #[arg(long, value_name = "NAME")]
    pub(crate) entry: Option<String>,
    /// The story's folder [default: that of the nearest stagecue.json, or else of FILE]
    #[arg(long, value_name = "FOLDER")]
    pub(crate) root: Option<PathBuf>,
    /// Finds a shortest way to this node or FILE:LINE, and looks for nothing else
    #[arg(long, value_name = "PLACE")]
    pub(crate) to: Option<String>,
    /// Stops once the states take about this much memory
    #[arg(long, value_name = "MIB", default_value_t = 768)]
    pub(crate) max_memory: usize,
    /// Stops after this long, as Ctrl-C does, and says what it has covered
    #[arg(long, value_name = "N")]
    pub(crate) max_seconds: Option<u64>,
    /// Goes on with random samples once it has found this many states
    #[arg(long, value_name = "N", default_value_t = MAX_STATES)]
    pub(crate) max_states: usize,
    /// Plays the story up to this many times in a row, as a player who comes back does [default: the
    /// project file's `plays`, or 1]
    #[arg(long, value_name = "N")]
    pub(crate) plays: Option<u32>,
    /// Plays each state, even where sets of states would give a proof
    #[arg(long)]
    pub(crate) state_by_state: bool,
    /// Seeds the samples
    #[arg(long, value_name = "N", default_value_t = 0)]
    pub(crate) seed: u64,
    /// Prints the report as JSON
    #[arg(long)]
    pub(crate) json: bool,
}

#[derive(Clone)]
pub(crate) struct Assignment {
    pub(crate) name: String,
    pub(crate) value: String,
}

impl FromStr for Assignment {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let (name, value) = text.split_once('=').ok_or("write it like `gold=40`")?;
        Ok(Self { name: name.trim().to_owned(), value: value.to_owned() })
    }
}

#[derive(Clone)]
pub(crate) enum Pick {
    /// Counted from 1 among the options that can be picked.
    Option(NonZeroUsize),
    Id(String),
    TimeOut,
}

impl FromStr for Pick {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        match text.trim() {
            "t" | "T" => Ok(Self::TimeOut),
            id if !id.is_empty() && id.parse::<f64>().ok().is_none_or(|it| !it.is_finite()) => {
                Ok(Self::Id(id.to_owned()))
            }
            number => number.parse().map(Self::Option).map_err(|_| {
                format!(
                    "`{}` is not an option's number, counted from 1, or its id, or `t`",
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
