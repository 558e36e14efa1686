//! Playing line by line in a terminal, in real time.

use std::io::{self, Write};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::time::{Duration, Instant, SystemTime};

use stagecue::{Choice, Line, Request};

use crate::args::PlayOptions;
use crate::failure::Failure;
use crate::language::Language;
use crate::output::{Format, Printed};
use crate::progress::Game;
use crate::session::{FRAME, Session};
use crate::shown::{MASH_GUARD, Shown, key_for};

/// The cue that waits for the player. Later cues stay in their listeners until it is gone.
enum Waiting {
    Line(Request<Line>),
    Choice { choice: Request<Choice>, since: Instant, seconds_shown: Option<u64> },
}

pub(crate) fn play<G: Game>(mut session: Session<G>, options: &PlayOptions) -> Result<(), Failure> {
    let input = read_input();
    say("Enter goes on, a number picks, and q quits.\n\n")?;
    let (mut waiting, mut last_tick) = (None, Instant::now());
    loop {
        waiting = waiting.map_or(Ok(None), Waiting::refresh)?;
        while waiting.is_none()
            && let Some(cue) = session.next_cue()
        {
            waiting = show(cue, options, &session.language)?;
        }
        if let Some(value) = session.ending()?.filter(|_| waiting.is_none()) {
            return Ok(Printed::End(&value).print(Format::Plain)?);
        }

        match input.recv_timeout(if session.is_busy() { Duration::ZERO } else { FRAME }) {
            Ok(typed) if !typed.trim().eq_ignore_ascii_case("q") => {
                waiting = waiting.map_or(Ok(None), |waiting| waiting.answer(&typed))?;
            }
            Err(RecvTimeoutError::Timeout) => {}
            Ok(_) | Err(RecvTimeoutError::Disconnected) => break,
        }
        session.set_skipping(options.skip && waiting.is_none());
        let dt = std::mem::replace(&mut last_tick, Instant::now()).elapsed();
        session.tick(dt, SystemTime::now().into());
    }
    if let Some(path) = &options.save {
        session.save_to(path)?;
        say(&format!("\nSaved to {}.", path.display()))?;
    }
    Ok(say("\n")?)
}

/// On a thread of its own, so that time goes on while nobody types.
fn read_input() -> Receiver<String> {
    let (sender, receiver) = mpsc::channel();
    std::thread::spawn(move || {
        let mut lines = io::BufRead::split(io::stdin().lock(), b'\n').map_while(Result::ok);
        lines.try_for_each(|line| sender.send(String::from_utf8_lossy(&line).into_owned()))
    });
    receiver
}

fn say(text: &str) -> io::Result<()> {
    let mut out = io::stdout();
    out.write_all(text.as_bytes())?;
    out.flush()
}

fn show(cue: Shown, options: &PlayOptions, language: &Language) -> io::Result<Option<Waiting>> {
    match cue {
        Shown::Line(line) if options.skip => line.respond(()),
        Shown::Line(line) => {
            // The player's Enter ends the row.
            say(&format!("{} ", Printed::Line(&language.line(&line)).plain()))?;
            return Ok(Some(Waiting::Line(line)));
        }
        Shown::Choice(choice) => {
            Printed::Choice(&language.choice(&choice), &choice).print(Format::Plain)?;
            return prompt(choice, Instant::now());
        }
        Shown::Action(action) => {
            Printed::Action(&action).print(Format::Plain)?;
            (action.respond)();
        }
    }
    Ok(None)
}

fn seconds_left(choice: &Request<Choice>) -> Option<u64> {
    choice.time_left().map(|left| left.as_secs_f64().ceil() as u64)
}

fn countdown(seconds: Option<u64>) -> String {
    seconds.map(|seconds| format!("[{seconds:>3}s] ")).unwrap_or_default()
}

fn prompt(choice: Request<Choice>, since: Instant) -> io::Result<Option<Waiting>> {
    let seconds_shown = seconds_left(&choice);
    say(&format!("{}> ", countdown(seconds_shown)))?;
    Ok(Some(Waiting::Choice { choice, since, seconds_shown }))
}

impl Waiting {
    fn refresh(mut self) -> io::Result<Option<Self>> {
        match &mut self {
            Self::Line(line) if line.is_withdrawn() => return say("\n").map(|()| None),
            Self::Choice { choice, .. } if choice.is_withdrawn() => {
                return say("(too late)\n\n").map(|()| None);
            }
            Self::Choice { choice, seconds_shown, .. }
                if *seconds_shown != seconds_left(choice) =>
            {
                *seconds_shown = seconds_left(choice);
                // Saves and restores the cursor, so that a half-typed number stays.
                say(&format!("\x1b7\r{}\x1b8", countdown(*seconds_shown)))?;
            }
            _ => {}
        }
        Ok(Some(self))
    }

    fn answer(self, typed: &str) -> io::Result<Option<Self>> {
        let (choice, since) = match self {
            Self::Choice { choice, since, .. } => (choice, since),
            Self::Line(line) => {
                line.respond(());
                return Ok(None);
            }
        };
        if typed.trim().is_empty() || since.elapsed() < MASH_GUARD {
            return prompt(choice, since);
        }
        match typed.parse().and_then(|pick| key_for(pick, &choice)) {
            Ok(Some(key)) => match choice.pick(&key) {
                Ok(()) => say("\n").map(|()| None),
                Err(refused) => prompt(refused.0, since),
            },
            Ok(None) => prompt(choice, since),
            Err(why) => say(&format!("{why}\n")).and_then(|()| prompt(choice, since)),
        }
    }
}
