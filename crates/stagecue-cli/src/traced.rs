//! Playing the way to one of the explorer's findings.

use std::io::{self, Write};
use std::path::Path;

use stagecue::markup::strip;
use stagecue::{Choice, Outcome};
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
    let mut latest_choice = None;
    for entry in entries {
        if let Entry::Choice(choice) = entry {
            latest_choice = Some(choice);
        }
        print(
            entry,
            latest_choice.map(|choice| language.choice(choice)).as_deref(),
            format,
            &language,
        )?;
    }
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

/// `choice` is the latest one, as it reads in `language`.
fn print(
    entry: &Entry,
    choice: Option<&Choice>,
    format: Format,
    language: &Language,
) -> io::Result<()> {
    let echo = |text: &str| writeln!(io::stdout(), "{}\n", printable(&strip(text)));
    match entry {
        Entry::Line(line) => Printed::Line(&language.line(line)).print(format),
        Entry::Choice(_) => choice.map_or(Ok(()), |it| Printed::PastChoice(it).print(format)),
        Entry::Cue { name, content, .. } => {
            let args = content.as_array().cloned().unwrap_or_default();
            Printed::Action(&Action::of_graph(name.clone(), args, Box::new(|| ()))).print(format)
        }
        Entry::Picked { number, text, .. } if format == Format::Plain => {
            let picked = choice.and_then(|choice| choice.pickable().nth(number - 1));
            echo(&format!("> {}", picked.map_or(text, |option| &option.text)))
        }
        Entry::TimedOut if format == Format::Plain => echo(&entry.to_string()),
        _ => Ok(()),
    }
}
