//! What reaches a player from outside: signals, typed lines, and the kind of terminal.

use std::ffi::c_int;
use std::io::{self, BufRead};
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::sync::mpsc::{self, Receiver};
use std::sync::{Arc, Mutex, PoisonError};

use signal_hook::consts::{SIGINT, SIGTERM};
use signal_hook::flag;

/// While this lasts, a signal to stop is only noted, so that the player can save first.
pub(crate) struct Signals(Flags);

#[derive(Clone, Default)]
struct Flags {
    caught: Arc<AtomicUsize>,
    /// Once this is set, an interrupt kills the process as it usually would.
    is_impatient: Arc<AtomicBool>,
    is_over: Arc<AtomicBool>,
}

impl Flags {
    fn register() -> io::Result<Self> {
        let flags = Self::default();
        for signal in [SIGINT, SIGTERM] {
            flag::register_conditional_default(signal, flags.is_impatient.clone())?;
            flag::register(signal, flags.is_impatient.clone())?;
            flag::register_usize(signal, flags.caught.clone(), signal as usize)?;
        }
        // A closing terminal and its shell each send one, so a second is no sign of impatience.
        #[cfg(unix)]
        {
            use signal_hook::consts::SIGHUP;
            flag::register_conditional_default(SIGHUP, flags.is_over.clone())?;
            flag::register_usize(SIGHUP, flags.caught.clone(), SIGHUP as usize)?;
        }
        Ok(flags)
    }

    fn let_signals_kill(&self, kill: bool) {
        self.is_impatient.store(kill, Ordering::Relaxed);
        self.is_over.store(kill, Ordering::Relaxed);
    }
}

impl Signals {
    pub(crate) fn catch() -> io::Result<Self> {
        // Handlers stay for good, so those of an earlier player would kill a later one.
        static REGISTERED: Mutex<Option<Flags>> = Mutex::new(None);
        let mut registered = REGISTERED.lock().unwrap_or_else(PoisonError::into_inner);
        let flags = registered.take().map_or_else(Flags::register, Ok)?;
        flags.caught.store(0, Ordering::Relaxed);
        flags.let_signals_kill(false);
        Ok(Self(registered.insert(flags).clone()))
    }

    pub(crate) fn caught(&self) -> Option<c_int> {
        Some(self.0.caught.load(Ordering::Relaxed) as c_int).filter(|signal| *signal != 0)
    }
}

impl Drop for Signals {
    fn drop(&mut self) {
        self.0.let_signals_kill(true);
    }
}

/// Reads on a thread of its own, so that time goes on and signals are noticed while nobody types.
pub(crate) fn typed_lines() -> Receiver<String> {
    let (sender, receiver) = mpsc::sync_channel(0);
    std::thread::spawn(move || {
        let mut lines = io::stdin().lock().split(b'\n').map_while(Result::ok);
        lines.try_for_each(|line| sender.send(encoding_rs::UTF_8.decode(&line).0.into_owned()))
    });
    receiver
}

pub(crate) fn takes_escape_codes() -> bool {
    std::env::var_os("TERM").is_none_or(|term| term != "dumb")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_second_player_of_one_process_also_gets_to_save() {
        for _player in 0..2 {
            let signals = Signals::catch().unwrap();
            assert_eq!(signals.caught(), None);
            signal_hook::low_level::raise(SIGTERM).unwrap();
            assert_eq!(signals.caught(), Some(SIGTERM));
        }
    }
}
