//! What the commands and the players share: the arguments, the streams, signals and the exit status.

pub(crate) mod args;
pub(crate) mod failure;
pub(crate) mod outside;

use std::fmt::Display;
use std::io::{self, ErrorKind, Write};

use serde::Serialize;
use stagecue_story::Report;

use self::failure::Failure;

pub(crate) fn warn(message: impl Display) {
    // With stderr closed too, the status is all that is left to say it.
    let _ = writeln!(io::stderr(), "{}", printable(&message.to_string()));
}

pub(crate) fn tell_of(warnings: &Report) {
    warnings.diagnostics().iter().for_each(|warning| warn(format_args!("{warning}\n")));
}

pub(crate) fn print(text: &str) -> Result<(), Failure> {
    Ok(io::stdout().write_all(text.as_bytes())?)
}

pub(crate) fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// The status must tell of a fault even to a reader that has stopped reading.
pub(crate) fn print_verdict(text: &str) -> Result<(), Failure> {
    match io::stdout().write_all(text.as_bytes()) {
        Err(error) if error.kind() != ErrorKind::BrokenPipe => Err(error.into()),
        _ => Ok(()),
    }
}

/// JSON on one line, with every character escaped that a terminal or a splitter of lines acts on.
pub(crate) fn json_line(value: &impl Serialize) -> String {
    let mut line = String::new();
    for c in serde_json::to_string(value).unwrap_or_default().chars() {
        match c {
            '\u{7f}'..='\u{9f}' | '\u{2028}' | '\u{2029}' => {
                line += &format!("\\u{:04x}", c as u32)
            }
            _ => line.push(c),
        }
    }
    line
}

/// Keeps a story's control characters from reaching the terminal as commands.
pub(crate) fn printable(text: &str) -> String {
    text.replace(|c: char| c.is_control() && c != '\n' && c != '\t', "\u{fffd}")
}
