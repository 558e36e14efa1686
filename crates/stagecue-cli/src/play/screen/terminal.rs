//! Taking over the terminal, and giving it back whatever happens.

use std::io::{self, stdout};
use std::mem::ManuallyDrop;
use std::sync::Once;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, Receiver};
use std::time::Duration;

use ratatui::backend::CrosstermBackend;
use ratatui::crossterm::event::{self, Event};
use ratatui::crossterm::terminal::{self, EnterAlternateScreen, LeaveAlternateScreen};
use ratatui::crossterm::{cursor, execute};
use ratatui::style::Color;
use ratatui::{DefaultTerminal, Frame};

const LOOK_UP_EVERY: Duration = Duration::from_millis(250);

static IS_TAKEN: AtomicBool = AtomicBool::new(false);

pub(super) struct Terminal {
    /// Never dropped: ratatui would then panic if the terminal is closed, before the save is written.
    screen: ManuallyDrop<DefaultTerminal>,
    has_colour: bool,
    /// Gives a key, or now and then nothing. It is read on a thread of its own, as crossterm never
    /// returns from reading a terminal that has been closed.
    events: Option<Receiver<io::Result<Option<Event>>>>,
}

impl Terminal {
    pub(super) fn open() -> io::Result<Self> {
        static HOOK: Once = Once::new();
        // Unwinding would give it back too, but only after the message had gone to a lost screen.
        HOOK.call_once(|| {
            let report = std::panic::take_hook();
            std::panic::set_hook(Box::new(move |panic| {
                give_back();
                report(panic);
            }));
        });
        Ok(Self {
            screen: ManuallyDrop::new(ratatui::Terminal::new(CrosstermBackend::new(stdout()))?),
            has_colour: std::env::var_os("NO_COLOR").is_none_or(|value| value.is_empty()),
            events: None,
        })
    }

    pub(super) fn next_event(&mut self, within: Duration) -> io::Result<Option<Event>> {
        self.events.get_or_insert_with(read_events).recv_timeout(within).unwrap_or(Ok(None))
    }

    pub(super) fn draw(&mut self, draw: impl FnOnce(&mut Frame<'_>)) -> io::Result<()> {
        // A panic that the director contained has given it back, and play goes on.
        if !IS_TAKEN.swap(true, Ordering::Relaxed) {
            terminal::enable_raw_mode()?;
            execute!(stdout(), EnterAlternateScreen)?;
            let size = self.screen.size()?;
            self.screen.resize(size.into())?;
        }
        self.screen.draw(|frame| {
            draw(frame);
            if !self.has_colour {
                frame.buffer_mut().content.iter_mut().for_each(|cell| cell.fg = Color::Reset);
            }
        })?;
        Ok(())
    }
}

impl Drop for Terminal {
    fn drop(&mut self) {
        give_back();
    }
}

/// The thread ends soon after the receiver is dropped.
fn read_events() -> Receiver<io::Result<Option<Event>>> {
    let (sender, receiver) = mpsc::channel();
    let next = || event::poll(LOOK_UP_EVERY)?.then(event::read).transpose();
    std::thread::spawn(move || {
        std::iter::repeat_with(next).try_for_each(|it| sender.send(it).ok())
    });
    receiver
}

fn give_back() {
    if IS_TAKEN.swap(false, Ordering::Relaxed) {
        // If the terminal is gone, there is nothing left to restore.
        let _ = terminal::disable_raw_mode();
        let _ = execute!(stdout(), LeaveAlternateScreen, cursor::Show);
    }
}
