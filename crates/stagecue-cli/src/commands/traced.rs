//! Playing a way that the explorer has found, and going on from there.

use std::cell::RefCell;
use std::collections::HashMap;
use std::io::{self, IsTerminal, Write};
use std::path::Path;
use std::rc::Rc;

use stagecue::markup::strip;
use stagecue::{Choice, Outcome};
use stagecue_host::{Formats, Language, Project, ProjectFile};
use stagecue_test::{Entry, Fault, Harness};

use super::explore;
use crate::console::args::PlayOptions;
use crate::console::failure::Failure;
use crate::console::printable;
use crate::play::Playing;
use crate::play::output::{Format, Printed};
use crate::play::shown::Action;

pub(super) fn play(formats: &Formats, file: &Path, options: &PlayOptions) -> Result<(), Failure> {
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
            let plays = ProjectFile::read(&project.files())?.plays();
            let way = harness()?.way_to(&places, explore::search(|_| false).plays(plays));
            trace = Some(explore::trace_of(&way, name)?);
        }
    }
    let mut language = Language::new(project.clone());
    options.lang.iter().try_for_each(|name| language.select(name, playing.session.story()))?;
    let translated = Rc::default();
    let played = translating(harness()?, language, Rc::clone(&translated))
        .play_to(&trace.unwrap_or_default(), &places);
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
    let (translated, mut latest_choice) = (translated.take(), None);
    for entry in entries.iter().enumerate().map(|(at, it)| translated.get(&at).unwrap_or(it)) {
        if let Entry::Choice(choice) = entry {
            latest_choice = Some(choice);
        }
        print(entry, latest_choice, format)?;
    }
    match &played {
        Err(fault) => Err(Failure::Story(fault.message().to_owned())),
        Ok(_) if goes_on => crate::play::play(playing, options),
        Ok(_) => Ok(result.map_or(Printed::Stopped, Printed::End).print(format)?),
    }
}

/// Translates each text as it comes, since it may read otherwise once a variable has changed.
fn translating<T: 'static>(
    harness: Harness<(), T>,
    language: Language,
    by_index: Rc<RefCell<HashMap<usize, Entry>>>,
) -> Harness<(), T> {
    let language = RefCell::new(language);
    harness.on_cue(move |index, entry, variables| {
        let mut language = language.borrow_mut();
        language.note_variables(variables);
        let translated = match entry {
            Entry::Line(line) => Entry::Line(language.line(line).into_owned()),
            Entry::Choice(choice) => Entry::Choice(language.choice(choice).into_owned()),
            other => other.clone(),
        };
        by_index.borrow_mut().insert(index, translated);
    })
}

/// Whether anyone is there to play on, or the flags say how to.
fn is_to_go_on(options: &PlayOptions) -> bool {
    let is_scripted = !options.choices.is_empty() || options.stop_after.is_some() || options.skip;
    let is_watched = io::stdin().is_terminal() && io::stdout().is_terminal() && !options.jsonl;
    is_scripted || is_watched || options.watch || options.to.is_some() || options.save.is_some()
}

/// `choice` is the latest one.
fn print(entry: &Entry, choice: Option<&Choice>, format: Format) -> io::Result<()> {
    let echo = |text: &str| writeln!(io::stdout(), "{}\n", printable(&strip(text)));
    match entry {
        Entry::Line(line) => Printed::Line(line).print(format),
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
