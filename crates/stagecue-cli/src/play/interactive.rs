//! Playing line by line in a terminal, in real time.

use std::io::{self, Write};
use std::sync::mpsc::RecvTimeoutError;
use std::time::{Duration, Instant, SystemTime};

use ratatui::crossterm::cursor::{MoveToColumn, RestorePosition, SavePosition};
use ratatui::crossterm::execute;
use ratatui::crossterm::style::Print;
use serde_json::Value;
use stagecue::{Choice, Line, Request, Upcoming};
use stagecue_host::Game;

use super::Playing;
use super::output::Printed;
use super::shown::{MASH_GUARD, Shown, key_for};
use crate::console::args::PlayOptions;
use crate::console::failure::Failure;
use crate::console::outside::{Signals, takes_escape_codes, typed_lines};
use crate::console::{printable, tell_of};

struct Console<G> {
    playing: Playing<G>,
    is_skipping: bool,
    /// Later cues stay in their listeners until this is gone.
    waiting: Option<Waiting>,
    /// Writing goes on after a failure, so that no open cue is dropped before the save.
    written: io::Result<()>,
}

/// The cue that waits for the player.
enum Waiting {
    Line(Request<Line>),
    Choice { choice: Request<Choice>, since: Instant, seconds_shown: Option<u64> },
}

pub(super) fn play<G: Game>(playing: Playing<G>, options: &PlayOptions) -> Result<(), Failure> {
    let signals = Signals::catch()?;
    let mut console =
        Console { playing, is_skipping: options.skip, waiting: None, written: Ok(()) };
    let outcome = console.run(&signals);
    let farewell = match &outcome {
        Ok(Some(value)) => Some(console.playing.farewell(value)),
        stopped => {
            console.playing.keep_after(stopped.as_ref().err())?.map(|news| format!("\n{news}"))
        }
    };
    console.say(&printable(&(farewell.unwrap_or_default() + "\n")));
    outcome.and(console.written.map_err(Failure::from))
}

impl<G: Game> Console<G> {
    /// Gives the story's result, unless it stops before the end.
    fn run(&mut self, signals: &Signals) -> Result<Option<Value>, Failure> {
        let (input, mut last_tick) = (typed_lines(), Instant::now());
        self.say("Enter goes on, a number picks, and q quits.\n\n");
        while self.written.is_ok() && signals.caught().is_none() {
            self.refresh();
            while self.waiting.is_none()
                && let Some(cue) = self.playing.next_cue()
            {
                self.show(cue);
                tell_of(&self.playing.language.take_problems());
            }
            if let Some(value) = self.playing.session.ending()?.filter(|_| self.waiting.is_none()) {
                return Ok(Some(value));
            }
            match input.recv_timeout(if self.playing.is_busy() {
                Duration::ZERO
            } else {
                Upcoming::FRAME
            }) {
                Ok(typed) if !typed.trim().eq_ignore_ascii_case("q") => self.answer(&typed),
                Err(RecvTimeoutError::Timeout) => {}
                Ok(_) | Err(RecvTimeoutError::Disconnected) => break,
            }
            self.playing.session.set_skipping(self.is_skipping && self.waiting.is_none());
            let dt = std::mem::replace(&mut last_tick, Instant::now()).elapsed();
            self.playing.session.tick(dt, SystemTime::now().into());
        }
        Ok(None)
    }

    fn say(&mut self, text: &str) {
        let mut out = io::stdout();
        if let Err(error) = out.write_all(text.as_bytes()).and_then(|()| out.flush()) {
            self.written = Err(error);
        }
    }

    fn show(&mut self, cue: Shown) {
        let language = &self.playing.language;
        match cue {
            Shown::Line(line) if self.is_skipping => line.respond(()),
            Shown::Line(line) => {
                // The player's Enter ends the row.
                self.say(&(Printed::Line(&language.line(&line)).plain() + " "));
                self.playing.note_progress();
                self.waiting = Some(Waiting::Line(line));
            }
            Shown::Choice(choice) => {
                self.say(&(Printed::Choice(&language.choice(&choice), &choice).plain() + "\n"));
                self.playing.note_progress();
                self.prompt(choice, Instant::now());
            }
            Shown::Action(action) => {
                self.say(&(Printed::Action(&action).plain() + "\n"));
                (action.respond)();
            }
            Shown::Tags(tags) => {
                self.say(&(Printed::Tags(&tags.tags).plain() + "\n"));
                tags.respond(());
            }
        }
    }

    fn prompt(&mut self, choice: Request<Choice>, since: Instant) {
        let seconds_shown = seconds_left(&choice);
        self.say(&format!("{}> ", countdown(seconds_shown)));
        self.waiting = Some(Waiting::Choice { choice, since, seconds_shown });
    }

    fn refresh(&mut self) {
        let last_words = match &mut self.waiting {
            Some(Waiting::Line(line)) if line.is_withdrawn() => "\n",
            Some(Waiting::Choice { choice, .. }) if choice.is_withdrawn() => "(too late)\n\n",
            Some(Waiting::Choice { choice, seconds_shown, .. })
                if *seconds_shown != seconds_left(choice) && takes_escape_codes() =>
            {
                *seconds_shown = seconds_left(choice);
                // The cursor goes back, so that a half-typed number stays.
                let shown = Print(countdown(*seconds_shown));
                self.written =
                    execute!(io::stdout(), SavePosition, MoveToColumn(0), shown, RestorePosition);
                return;
            }
            _ => return,
        };
        self.waiting = None;
        self.say(last_words);
    }

    fn answer(&mut self, typed: &str) {
        let (choice, since) = match self.waiting.take() {
            Some(Waiting::Choice { choice, since, .. }) => (choice, since),
            Some(Waiting::Line(line)) => return line.respond(()),
            None => return,
        };
        if typed.trim().is_empty() || since.elapsed() < MASH_GUARD {
            return self.prompt(choice, since);
        }
        match typed.parse().and_then(|pick| key_for(&pick, &choice)) {
            Ok(Some(key)) => match choice.pick(&key) {
                Ok(()) => self.say("\n"),
                Err(refused) => self.prompt(refused.0, since),
            },
            Ok(None) => self.prompt(choice, since),
            Err(why) => {
                self.say(&format!("{why}\n"));
                self.prompt(choice, since);
            }
        }
    }
}

fn seconds_left(choice: &Request<Choice>) -> Option<u64> {
    choice.time_left().map(|left| left.as_secs_f64().ceil() as u64)
}

fn countdown(seconds: Option<u64>) -> String {
    seconds.map(|seconds| format!("[{seconds:>3}s] ")).unwrap_or_default()
}
