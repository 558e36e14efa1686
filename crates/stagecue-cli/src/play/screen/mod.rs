//! The full-screen player. Only this file and `terminal` touch the clock and the real terminal.

mod app;
pub(crate) mod canvas;
mod dialogue;
mod keys;
mod terminal;
#[cfg(test)]
mod tests;
mod text;
mod view;

use std::io::{self, Write};
use std::time::{Duration, Instant, SystemTime};

use ratatui::crossterm::event::Event;
use stagecue_host::Game;

use self::app::App;
use self::terminal::Terminal;
use crate::console::args::PlayOptions;
use crate::console::failure::Failure;
use crate::console::outside::Signals;
use crate::console::printable;
use crate::play::Playing;

/// Edits, signals and foreign futures cannot wake the wait for a key, so it looks up this often.
const LONGEST_SLEEP: Duration = Duration::from_millis(250);
/// Time for which the process was stopped is not game time.
const LONGEST_FRAME: Duration = Duration::from_secs(1);

pub(crate) fn play<G: Game>(playing: Playing<G>, options: &PlayOptions) -> Result<(), Failure> {
    let (mut app, signals) = (App::new(playing, options)?, Signals::catch()?);
    let outcome = run(&mut app, Terminal::open()?, &signals);
    let farewell = match &app.ending {
        Some(ending) => Some(app.playing.farewell(ending)),
        None if app.has_failed => app.playing.keep_noted_progress()?,
        None => app.playing.keep_after(outcome.as_ref().err())?,
    };
    let written =
        farewell.iter().try_for_each(|text| writeln!(io::stdout(), "{}", printable(text)));
    outcome.and(written.map_err(Failure::from))
}

fn run<G: Game>(
    app: &mut App<'_, G>,
    mut terminal: Terminal,
    signals: &Signals,
) -> Result<(), Failure> {
    let mut last_tick = Instant::now();
    app.update(Duration::ZERO, SystemTime::now().into())?;
    while signals.caught().is_none() {
        if app.take_needs_drawing() {
            terminal.draw(|frame| view::draw(app, frame))?;
        }
        let sleep = app.next_change().unwrap_or(LONGEST_SLEEP).min(LONGEST_SLEEP);
        let event = terminal.next_event(sleep)?;
        // The time spent waiting belongs to what was on screen before the key.
        let dt = std::mem::replace(&mut last_tick, Instant::now()).elapsed();
        app.update(dt.min(LONGEST_FRAME), SystemTime::now().into())?;
        app.needs_drawing |= event.is_some();
        if let Some(key) = event.as_ref().and_then(Event::as_key_event)
            && !app.press(key)?
        {
            break;
        }
    }
    Ok(())
}
