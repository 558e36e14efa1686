//! Playing the way to one of the explorer's findings.

use std::io::{self, Write};
use std::path::Path;

use stagecue::Outcome;
use stagecue::markup::strip;
use stagecue_test::{Entry, Harness, Trace};

use crate::args::PlayOptions;
use crate::failure::Failure;
use crate::graph_file;
use crate::ink_file::InkFile;
use crate::language::Language;
use crate::output::{Format, Printed, printable};
use crate::shown::Action;

pub(crate) fn play(file: &Path, trace: &Trace, options: &PlayOptions) -> Result<(), Failure> {
    let format = if options.jsonl { Format::JsonLines } else { Format::Plain };
    let language = options.language()?;
    let (played, path) = if let Some(ink) = InkFile::open(file)? {
        let (harness, name) = ink.harness(options.entry.as_deref());
        (harness.seed(options.seed).replay(trace), name)
    } else {
        let (story, path, start) =
            graph_file::open(file, options.root.as_deref(), options.entry.as_deref())?;
        (Harness::graph((), story, start).seed(options.seed).replay(trace), path)
    };
    let entries = played.as_ref().unwrap_or_else(|fault| fault.transcript()).entries();
    entries.iter().try_for_each(|entry| print(entry, format, &language))?;
    if let Err(fault) = &played {
        return Err(Failure::Story(fault.message().to_owned()));
    }
    let result = entries.iter().find_map(|entry| match entry {
        Entry::Ended { scene, outcome: Outcome::Finished(value), .. } if *scene == path => {
            Some(value)
        }
        _ => None,
    });
    Ok(result.map_or(Printed::Stopped, Printed::End).print(format)?)
}

fn print(entry: &Entry, format: Format, language: &Language) -> io::Result<()> {
    match entry {
        Entry::Line(line) => Printed::Line(&language.line(line)).print(format),
        Entry::Choice(choice) => Printed::PastChoice(&language.choice(choice)).print(format),
        Entry::Cue { name, content, .. } => {
            let args = content.as_array().cloned().unwrap_or_default();
            Printed::Action(&Action::of_graph(name.clone(), args, Box::new(|| ()))).print(format)
        }
        Entry::Picked { .. } | Entry::TimedOut if format == Format::Plain => {
            writeln!(io::stdout(), "{}\n", printable(&strip(&entry.to_string())))
        }
        _ => Ok(()),
    }
}
