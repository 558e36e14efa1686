//! What a check found wrong.

use std::fmt;

use crate::harness::transcript::Transcript;

/// Why a check did not pass, or why a scene or a trace could not be played. It prints with the
/// transcript that led to it.
#[derive(Clone)]
pub struct Fault {
    message: String,
    transcript: Transcript,
}

impl Fault {
    pub(crate) fn new(message: impl fmt::Display, transcript: &Transcript) -> Self {
        let message = message.to_string().trim_end().to_owned();
        Self { message, transcript: transcript.clone() }
    }

    /// What went wrong.
    pub fn message(&self) -> &str {
        &self.message
    }

    /// What had happened until then.
    pub fn transcript(&self) -> &Transcript {
        &self.transcript
    }
}

impl From<stagecue::Error> for Fault {
    fn from(error: stagecue::Error) -> Self {
        Self::new(error, &Transcript::default())
    }
}

impl fmt::Display for Fault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.message)?;
        if !self.transcript.entries().is_empty() {
            write!(f, "\n\ntranscript so far:\n{}", self.transcript.tail("  "))?;
        }
        Ok(())
    }
}

/// The same as `Display`, since this is what `unwrap` and a failing test print.
impl fmt::Debug for Fault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl std::error::Error for Fault {}
