//! Taking over the terminal, and giving it back whatever happens.

use std::io::{self, stdout};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Once};

use ratatui::backend::CrosstermBackend;
use ratatui::crossterm::terminal::{self, EnterAlternateScreen, LeaveAlternateScreen};
use ratatui::crossterm::{cursor, execute};
use ratatui::style::Color;
use ratatui::{DefaultTerminal, Frame};
use signal_hook::consts::{SIGINT, SIGTERM};

static IS_TAKEN: AtomicBool = AtomicBool::new(false);

pub(super) struct Terminal {
    screen: DefaultTerminal,
    has_colour: bool,
    /// Once this is set, a signal kills the process as it usually would.
    must_stop: Arc<AtomicBool>,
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
        let terminal = Self {
            screen: ratatui::Terminal::new(CrosstermBackend::new(stdout()))?,
            has_colour: std::env::var_os("NO_COLOR").is_none_or(|value| value.is_empty()),
            must_stop: Arc::default(),
        };
        for signal in [SIGINT, SIGTERM] {
            signal_hook::flag::register_conditional_default(signal, terminal.must_stop.clone())?;
            signal_hook::flag::register(signal, terminal.must_stop.clone())?;
        }
        Ok(terminal)
    }

    pub(super) fn must_stop(&self) -> bool {
        self.must_stop.load(Ordering::Relaxed)
    }

    pub(super) fn draw(&mut self, draw: impl FnOnce(&mut Frame<'_>)) -> io::Result<()> {
        // A panic that the director contained has given it back, and play goes on.
        if !IS_TAKEN.swap(true, Ordering::Relaxed) {
            terminal::enable_raw_mode()?;
            execute!(stdout(), EnterAlternateScreen)?;
            self.screen.resize(self.screen.size()?.into())?;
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
        self.must_stop.store(true, Ordering::Relaxed);
        give_back();
    }
}

fn give_back() {
    if IS_TAKEN.swap(false, Ordering::Relaxed) {
        // If the terminal is gone, there is nothing left to restore.
        let _ = terminal::disable_raw_mode();
        let _ = execute!(stdout(), LeaveAlternateScreen, cursor::Show);
    }
}
