//! What reaches a player from outside: signals, typed lines, and the kind of terminal.

use std::ffi::c_int;
use std::io::{self, BufRead};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::sync::mpsc::{self, Receiver};

use signal_hook::consts::{SIGINT, SIGTERM};
use signal_hook::flag;

/// While this lasts, a signal to stop is only noted, so that the player can save first.
pub(crate) struct Signals {
    caught: Arc<AtomicUsize>,
    /// Once this is set, an interrupt kills the process as it usually would.
    is_impatient: Arc<AtomicBool>,
    is_over: Arc<AtomicBool>,
}

impl Signals {
    pub(crate) fn catch() -> io::Result<Self> {
        let (caught, is_impatient, is_over) = Default::default();
        let signals = Self { caught, is_impatient, is_over };
        for signal in [SIGINT, SIGTERM] {
            flag::register_conditional_default(signal, signals.is_impatient.clone())?;
            flag::register(signal, signals.is_impatient.clone())?;
            flag::register_usize(signal, signals.caught.clone(), signal as usize)?;
        }
        // A closing terminal and its shell each send one, so a second is no sign of impatience.
        #[cfg(unix)]
        {
            use signal_hook::consts::SIGHUP;
            flag::register_conditional_default(SIGHUP, signals.is_over.clone())?;
            flag::register_usize(SIGHUP, signals.caught.clone(), SIGHUP as usize)?;
        }
        Ok(signals)
    }

    pub(crate) fn caught(&self) -> Option<c_int> {
        Some(self.caught.load(Ordering::Relaxed) as c_int).filter(|signal| *signal != 0)
    }
}

impl Drop for Signals {
    fn drop(&mut self) {
        self.is_impatient.store(true, Ordering::Relaxed);
        self.is_over.store(true, Ordering::Relaxed);
    }
}

/// Reads on a thread of its own, so that time goes on and signals are noticed while nobody types.
pub(super) fn typed_lines() -> Receiver<String> {
    let (sender, receiver) = mpsc::sync_channel(0);
    std::thread::spawn(move || {
        let mut lines = io::stdin().lock().split(b'\n').map_while(Result::ok);
        lines.try_for_each(|line| sender.send(encoding_rs::UTF_8.decode(&line).0.into_owned()))
    });
    receiver
}

pub(super) fn takes_escape_codes() -> bool {
    std::env::var_os("TERM").is_none_or(|term| term != "dumb")
}
