//! Playing a way that the explorer has found, and going on from there.

use std::io::{self, IsTerminal, Write};
use std::path::Path;

use stagecue::markup::strip;
use stagecue::{Choice, Outcome};
use stagecue_host::{Formats, Language, Project};
use stagecue_test::{Entry, Fault, Harness};

use crate::commands::args::PlayOptions;
use crate::commands::explore;
use crate::commands::failure::Failure;
use crate::play::Playing;
use crate::play::output::{Format, Printed, printable};
use crate::play::shown::Action;

pub(crate) fn play(formats: &Formats, file: &Path, options: &PlayOptions) -> Result<(), Failure> {
    let format = if options.jsonl { Format::JsonLines } else { Format::Plain };
    let mut playing = Playing::of_file(formats, file, options)?;
    let (project, path) = Project::around(file, options.root.as_deref())?;
    // A harness takes a story for its own.
    let harness = || {
        let story = formats.load(&project.files(), &path)?;
        Ok::<_, Failure>(Harness::story((), story, options.entry.as_deref()).seed(options.seed))
    };
    let (mut trace, mut places) = (options.trace.clone(), Vec::new());
    if let Some((name, story)) = options.to.as_deref().zip(playing.session.story()) {
        places = explore::places(&story.outline(), name)?;
        if trace.is_none() {
            let way = harness()?.way_to(&places, explore::search(|_| false));
            trace = Some(explore::trace_of(&way, name)?);
        }
    }
    let played = harness()?.play_to(&trace.unwrap_or_default(), &places);
    let mut entries = played.as_ref().map_or_else(Fault::transcript, |it| &it.transcript).entries();
    let opening = playing.session.director().runs().first().map(|run| run.scene().to_owned());
    let result = entries.iter().find_map(|entry| match entry {
        Entry::Ended { scene, outcome: Outcome::Finished(value), .. }
            if Some(scene) == opening.as_ref() =>
        {
            Some(value)
        }
        _ => None,
    });
    let mut goes_on = false;
    if let Some(stopover) = played.as_ref().ok().filter(|_| is_to_go_on(options)) {
        playing.session.take_over(&stopover.save, stopover.run, stopover.calendar)?;
        goes_on = !playing.session.director().runs().is_empty();
        // The player shows that itself.
        entries = &entries[..entries.len() - usize::from(goes_on && stopover.ends_with_open_cue)];
    }
    let mut language = Language::new(project.clone());
    options.lang.iter().try_for_each(|name| language.select(name, playing.session.story()))?;
    // A transcript does not have the variables of each moment.
    language.note_variables(|| playing.session.variables());
    let mut latest_choice = None;
    for entry in entries {
        if let Entry::Choice(choice) = entry {
            latest_choice = Some(language.choice(choice));
        }
        print(entry, latest_choice.as_deref(), format, &language)?;
    }
    match &played {
        Err(fault) => Err(Failure::Story(fault.message().to_owned())),
        Ok(_) if goes_on => super::play(playing, options),
        Ok(_) => Ok(result.map_or(Printed::Stopped, Printed::End).print(format)?),
    }
}

/// Whether anyone is there to play on, or the flags say how to.
fn is_to_go_on(options: &PlayOptions) -> bool {
    let is_scripted = !options.choices.is_empty() || options.stop_after.is_some() || options.skip;
    let is_watched = io::stdin().is_terminal() && io::stdout().is_terminal() && !options.jsonl;
    is_scripted || is_watched || options.watch || options.to.is_some() || options.save.is_some()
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
