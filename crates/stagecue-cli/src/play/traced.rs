//! Playing the way to one of the explorer's findings.

use std::io::{self, Write};
use std::path::Path;

use stagecue::markup::strip;
use stagecue::{Choice, Director, Outcome};
use stagecue_host::{Formats, Language};
use stagecue_test::{Entry, Harness, Trace};

use crate::commands::args::PlayOptions;
use crate::commands::failure::Failure;
use crate::commands::open;
use crate::play::output::{Format, Printed, printable};
use crate::play::shown::Action;

pub(crate) fn play(
    formats: &Formats,
    file: &Path,
    trace: &Trace,
    options: &PlayOptions,
) -> Result<(), Failure> {
    let format = if options.jsonl { Format::JsonLines } else { Format::Plain };
    let (project, story) = open(formats, file, options.root.as_deref())?;
    let mut language = Language::new(project);
    options.lang.iter().try_for_each(|name| language.select(name, Some(&*story)))?;
    let entry = options.entry.as_deref();
    let mut director = Director::new();
    story.register(&mut director)?;
    let opening = director.play(story.start(entry))?.scene().to_owned();
    let played = Harness::story((), story, entry).seed(options.seed).replay(trace);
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
        Entry::Ended { scene, outcome: Outcome::Finished(value), .. } if *scene == opening => {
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
            Printed::Action(&Action::of_story(name.clone(), args, Box::new(|| ()))).print(format)
        }
        Entry::Picked { number, text, .. } if format == Format::Plain => {
            let picked = choice.and_then(|choice| choice.pickable().nth(number - 1));
            echo(&format!("> {}", picked.map_or(text, |option| &option.text)))
        }
        Entry::TimedOut if format == Format::Plain => echo(&entry.to_string()),
        _ => Ok(()),
    }
}
