//! Playing in virtual time, with picks from `--choices` or from a pipe.

use std::io::{self, Write};

use stagecue::markup::strip;
use stagecue::{Choice, Limits, Request};

use crate::args::{Pick, PlayOptions};
use crate::failure::Failure;
use crate::language::Language;
use crate::output::{Format, Printed, printable};
use crate::progress::Game;
use crate::session::Session;
use crate::shown::{Shown, key_for};

/// Virtual time costs nothing, so a loop of waits, or of skipped lines, would spin unseen for ever.
const MOST_UNSEEN_STEPS: usize = 1_200_000;

pub(crate) fn play<G: Game>(
    mut session: Session<G>,
    options: &PlayOptions,
    format: Format,
) -> Result<(), Failure> {
    let mut picks = options.choices.0.iter().copied();
    let mut timing_out: Vec<Request<Choice>> = Vec::new();
    let (mut printed, mut unseen) = (0, 0);
    let must_stop = |printed| options.stop_after.is_some_and(|limit| printed >= limit);

    // It is kept until the save is written: dropping it would answer it.
    let _unanswered = loop {
        let Some(cue) = session.next_cue() else {
            if let Some(value) = session.ending()? {
                return Ok(Printed::End(&value).print(format)?);
            }
            timing_out.retain(|choice| !choice.is_withdrawn());
            let skipping = options.skip && timing_out.is_empty();
            unseen += if skipping { Limits::default().skip_per_tick } else { 1 };
            if unseen > MOST_UNSEEN_STEPS {
                return Err(session.failure("the story goes on and on with nothing to show"));
            }
            session.set_skipping(skipping);
            session.jump_ahead()?;
            continue;
        };
        if must_stop(printed) {
            break cue;
        }
        let language = &session.language;
        let (written, counts) = match &cue {
            Shown::Line(_) if options.skip => (Ok(()), false),
            Shown::Line(line) => (Printed::Line(&language.line(line)).print(format), true),
            Shown::Choice(it) => (Printed::Choice(&language.choice(it), it).print(format), true),
            Shown::Action(action) => (Printed::Action(action).print(format), !action.brought_back),
        };
        written?;
        printed += usize::from(counts);
        unseen = if counts { 0 } else { unseen };
        match cue {
            cue if must_stop(printed) => break cue,
            Shown::Line(line) => line.respond(()),
            Shown::Action(action) => (action.respond)(),
            Shown::Choice(choice) => match next_pick(&mut picks, format)? {
                Some(pick) => timing_out.extend(answer(choice, pick, format, language)?),
                None => break Shown::Choice(choice),
            },
        }
    };
    if let Some(path) = &options.save {
        session.save_to(path)?;
    }
    Ok(Printed::Stopped.print(format)?)
}

/// The next of `--choices`, or in plain text the next line of input that is not blank.
fn next_pick(
    listed: &mut impl Iterator<Item = Pick>,
    format: Format,
) -> Result<Option<Pick>, Failure> {
    if let pick @ Some(_) = listed.next() {
        return Ok(pick);
    }
    if format == Format::JsonLines {
        return Ok(None);
    }
    let typed =
        io::stdin().lines().find(|line| !line.as_ref().is_ok_and(|it| it.trim().is_empty()));
    let typed = typed.transpose().map_err(|error| Failure::Usage(format!("bad input: {error}")))?;
    typed
        .map(|line| line.trim_start_matches('\u{feff}').parse().map_err(Failure::Usage))
        .transpose()
}

/// Gives the request back if it is to time out.
fn answer(
    choice: Request<Choice>,
    pick: Pick,
    format: Format,
    language: &Language,
) -> Result<Option<Request<Choice>>, Failure> {
    let shown = language.choice(&choice);
    let key = key_for(pick, &choice).map_err(|why| {
        let options: Vec<_> = shown.pickable().map(|option| strip(&option.text)).collect();
        Failure::Usage(format!("at the choice \"{}\": {why}", options.join(" | ")))
    })?;
    if format == Format::Plain {
        let picked = shown.options.iter().find(|option| Some(&option.key) == key.as_ref());
        let text = picked.map_or("(time runs out)".into(), |option| strip(&option.text));
        writeln!(io::stdout(), "> {}\n", printable(&text))?;
    }
    Ok(match key {
        Some(key) => choice.pick(&key).err().map(|refused| refused.0),
        None => Some(choice),
    })
}
