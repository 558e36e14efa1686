//! The full-screen player. Only this file and `terminal` touch the clock and the real terminal.

mod app;
mod dialogue;
mod keys;
mod terminal;
#[cfg(test)]
mod tests;
mod view;

use std::io::{self, Write};
use std::time::{Duration, Instant, SystemTime};

use ratatui::crossterm::event::{self, Event};

use self::app::App;
use self::keys::Command;
use self::terminal::Terminal;
use crate::args::PlayOptions;
use crate::failure::Failure;
use crate::output::{Format, Printed};
use crate::progress::Game;
use crate::session::Session;

/// Edits, signals and foreign futures cannot wake the wait for a key, so it looks up this often.
const LONGEST_SLEEP: Duration = Duration::from_millis(250);
/// Time for which the process was stopped is not game time.
const LONGEST_FRAME: Duration = Duration::from_secs(1);

pub(crate) fn play<G: Game>(session: Session<G>, options: &PlayOptions) -> Result<(), Failure> {
    let mut app = App::new(session, options)?;
    run(&mut app, Terminal::open()?)?;
    if let Some(ending) = &app.ending {
        Printed::End(ending).print(Format::Plain)?;
    } else if let Some(path) = &options.save {
        app.session.save_to(path)?;
        writeln!(io::stdout(), "Saved to {}.", path.display())?;
    }
    Ok(())
}

fn run<G: Game>(app: &mut App<'_, G>, mut terminal: Terminal) -> Result<(), Failure> {
    let mut last_tick = Instant::now();
    app.update(Duration::ZERO, SystemTime::now().into())?;
    while !terminal.must_stop() {
        if app.take_needs_drawing() {
            terminal.draw(|frame| view::draw(app, frame))?;
        }
        let sleep = app.next_change().unwrap_or(LONGEST_SLEEP).min(LONGEST_SLEEP);
        let event = event::poll(sleep)?.then(event::read).transpose()?;
        // The time spent waiting belongs to what was on screen before the key.
        let dt = std::mem::replace(&mut last_tick, Instant::now()).elapsed();
        app.update(dt.min(LONGEST_FRAME), SystemTime::now().into())?;
        match event.as_ref().and_then(Event::as_key_event).and_then(keys::command) {
            Some(Command::Quit) => break,
            Some(command) => app.obey(command)?,
            None if event.is_some() => app.needs_drawing = true,
            None => {}
        }
    }
    Ok(())
}
