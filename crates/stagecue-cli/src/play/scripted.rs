//! Playing in virtual time, with picks from `--choices` or from a pipe.

use std::io::{self, Write};
use std::sync::mpsc::{Receiver, RecvTimeoutError};

use serde_json::Value;
use stagecue::markup::strip;
use stagecue::{Choice, Limits, Request, Upcoming};
use stagecue_host::Game;

use super::Playing;
use super::output::{Format, Printed};
use super::shown::{Shown, key_for};
use crate::console::args::{Pick, PlayOptions};
use crate::console::failure::Failure;
use crate::console::outside::{Signals, typed_lines};
use crate::console::{printable, tell_of};

/// Virtual time costs nothing, so a loop of waits, or of skipped lines, would spin unseen for ever.
const MOST_UNSEEN_STEPS: usize = 1_200_000;

struct Script<'a, G> {
    playing: Playing<G>,
    options: &'a PlayOptions,
    format: Format,
    picks: std::slice::Iter<'a, Pick>,
    input: Option<Receiver<String>>,
    /// They are caught only if there is a save to write first.
    signals: Option<Signals>,
    /// The cue at which play has stopped.
    unanswered: Option<Shown>,
    timing_out: Vec<Request<Choice>>,
    printed: usize,
    unseen: usize,
    most_unseen: usize,
}

pub(super) fn play<G: Game>(
    playing: Playing<G>,
    options: &PlayOptions,
    format: Format,
) -> Result<(), Failure> {
    let mut script = Script::new(playing, options, format)?;
    let outcome = script.run();
    if let Ok(Some(value)) = &outcome {
        Printed::End(value).print(format)?;
        let epilogue = script.playing.epilogue.filter(|_| format == Format::Plain);
        return Ok(epilogue.iter().try_for_each(|words| writeln!(io::stdout(), "\n{words}"))?);
    }
    script.playing.keep_after(outcome.as_ref().err())?;
    if let Some(signal) = script.signal() {
        signal_hook::low_level::emulate_default_handler(signal)?;
    }
    outcome.and_then(|_| Ok(Printed::Stopped.print(format)?))
}

impl<'a, G: Game> Script<'a, G> {
    fn new(playing: Playing<G>, options: &'a PlayOptions, format: Format) -> io::Result<Self> {
        Ok(Self {
            playing,
            options,
            format,
            picks: options.choices.0.iter(),
            input: None,
            signals: options.save.is_some().then(Signals::catch).transpose()?,
            unanswered: None,
            timing_out: Vec::new(),
            printed: 0,
            unseen: 0,
            most_unseen: MOST_UNSEEN_STEPS,
        })
    }

    /// Gives the story's result, unless it stops before the end.
    fn run(&mut self) -> Result<Option<Value>, Failure> {
        while self.unanswered.is_none() && self.signal().is_none() {
            if let Some(cue) = self.playing.next_cue() {
                self.take(cue)?;
            } else if let Some(value) = self.playing.session.ending()? {
                return Ok(Some(value));
            } else {
                self.pass_time()?;
            }
        }
        Ok(None)
    }

    fn signal(&self) -> Option<std::ffi::c_int> {
        self.signals.as_ref()?.caught()
    }

    fn pass_time(&mut self) -> Result<(), Failure> {
        self.timing_out.retain(|choice| !choice.is_withdrawn());
        let skipping = self.options.skip && self.timing_out.is_empty();
        self.playing.session.set_skipping(skipping);
        if !self.playing.session.jump_ahead() {
            return Err(self.playing.failure("the story is stuck"));
        }
        let has_skipped_all_it_may = skipping && self.playing.is_busy();
        self.unseen += if has_skipped_all_it_may { Limits::default().skip_per_tick } else { 1 };
        if self.unseen > self.most_unseen {
            return Err(self.playing.failure("the story goes on and on with nothing to show"));
        }
        Ok(())
    }

    /// Shows a cue and answers it, or else keeps it as `unanswered`.
    fn take(&mut self, cue: Shown) -> Result<(), Failure> {
        let shown = self.show(&cue);
        tell_of(&self.playing.language.take_problems());
        match (shown, cue) {
            (Ok(true), Shown::Choice(choice)) => return self.choose(choice),
            (Ok(true), Shown::Line(line)) => line.respond(()),
            (Ok(true), Shown::Action(action)) => (action.respond)(),
            (Ok(true), Shown::Tags(tags)) => tags.respond(()),
            (shown, cue) => {
                self.unanswered = Some(cue);
                shown?;
            }
        }
        Ok(())
    }

    /// Tells whether play goes on.
    fn show(&mut self, cue: &Shown) -> io::Result<bool> {
        let may_go_on = |printed| self.options.stop_after.is_none_or(|limit| printed < limit);
        if !may_go_on(self.printed) {
            return Ok(false);
        }
        let (language, format) = (&self.playing.language, self.format);
        let (written, counts) = match cue {
            Shown::Line(_) if self.options.skip => (Ok(()), false),
            Shown::Line(line) => (Printed::Line(&language.line(line)).print(format), true),
            Shown::Choice(it) => (Printed::Choice(&language.choice(it), it).print(format), true),
            Shown::Action(action) => (Printed::Action(action).print(format), !action.brought_back),
            Shown::Tags(tags) => (Printed::Tags(&tags.tags).print(format), false),
        };
        if counts {
            (self.printed, self.unseen) = (self.printed + 1, 0);
        }
        written.map(|()| may_go_on(self.printed))
    }

    fn choose(&mut self, choice: Request<Choice>) -> Result<(), Failure> {
        self.playing.note_progress();
        let pick = self.next_pick();
        match pick.and_then(|pick| pick.map(|pick| self.echo(pick, &choice)).transpose()) {
            Ok(Some(Some(key))) => self.timing_out.extend(choice.pick(&key).err().map(|it| it.0)),
            Ok(Some(None)) => self.timing_out.push(choice),
            stopped => {
                self.unanswered = Some(Shown::Choice(choice));
                stopped?;
            }
        }
        Ok(())
    }

    /// The next of `--choices`, or in plain text the next line of input that is not blank.
    fn next_pick(&mut self) -> Result<Option<Pick>, Failure> {
        if let Some(pick) = self.picks.next() {
            return Ok(Some(pick.clone()));
        }
        while self.format == Format::Plain && self.signal().is_none() {
            match self.input.get_or_insert_with(typed_lines).recv_timeout(Upcoming::FRAME) {
                Ok(line) if !line.trim().is_empty() => {
                    return line.parse().map(Some).map_err(Failure::Usage);
                }
                Ok(_) | Err(RecvTimeoutError::Timeout) => {}
                Err(RecvTimeoutError::Disconnected) => break,
            }
        }
        Ok(None)
    }

    /// Shows a pick, and gives its key unless the choice is to time out.
    fn echo(&self, pick: Pick, choice: &Request<Choice>) -> Result<Option<String>, Failure> {
        let shown = self.playing.language.choice(choice);
        let key = key_for(&pick, choice).map_err(|why| {
            let options: Vec<_> = shown.pickable().map(|option| strip(&option.text)).collect();
            Failure::Usage(format!("at the choice \"{}\": {why}", options.join(" | ")))
        })?;
        if self.format == Format::Plain {
            let picked = shown.options.iter().find(|option| Some(&option.key) == key.as_ref());
            let text = picked.map_or("(time runs out)".into(), |option| strip(&option.text));
            writeln!(io::stdout(), "> {}\n", printable(&text))?;
        }
        Ok(key)
    }
}

#[cfg(test)]
mod tests {
    use stagecue_host::Formats;

    use super::*;

    #[test]
    fn an_endless_loop_that_shows_nothing_does_not_hang_the_player() {
        let folder = tempfile::tempdir().unwrap();
        let (file, options) =
            (folder.path().join("g.json"), PlayOptions { skip: true, ..PlayOptions::default() });
        for node in
            [r#""wait", "until": "now() + 1""#, r#""wait", "seconds": 1"#, r#""say", "text": "A""#]
        {
            let story = format!(r#"{{ "nodes": [{{ "id": "a", "next": "a", "type": {node} }}] }}"#);
            std::fs::write(&file, story).unwrap();
            let playing = Playing::of_file(&Formats::standard(), &file, &options).unwrap();
            let script = Script::new(playing, &options, Format::JsonLines).unwrap();
            let failure = Script { most_unseen: 1_000, ..script }.run().unwrap_err().to_string();
            assert!(failure.contains("nothing to show"), "{node}: {failure}");
        }
    }
}
