//! What each key does.

use ratatui::crossterm::event::{KeyCode, KeyEvent, KeyEventKind, KeyModifiers};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Command {
    /// Hurries a line, or else goes on, or picks the marked option.
    Confirm,
    /// Counted from 0 among the options that can be picked.
    Pick(usize),
    /// By so many rows or options; up is negative.
    Move(isize),
    Skip,
    Rewind,
    Save,
    Load,
    Translate,
    Debug,
    Restart,
    Toggle(Interlude),
    Back,
    Quit,
}

/// Something that holds the story still.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Interlude {
    Pause,
    Backlog,
    Help,
    /// The player types a variable and its new value.
    Setting,
}

/// The help line shows as many as fit, from the first.
pub(super) const HINTS: [&str; 13] = [
    "? keys",
    "q quit",
    "Enter go on",
    "s skip",
    "r rewind",
    "b backlog",
    "w save",
    "l load",
    "p pause",
    "d debug",
    "t language",
    "n restart",
    "v set",
];

pub(super) const HELP: &str = "\
[b]Enter, Space[/b]  Hurry the line, go on, or pick the marked option
[b]Up, Down[/b]      Mark an option, or scroll
[b]1 to 9[/b]        Pick an option
[b]s[/b]             Skip to the next choice, or stop skipping
[b]r, Left[/b]       Rewind by a line or a choice
[b]b[/b]             Read the backlog
[b]p[/b]             Pause
[b]w, F5[/b]         Quick save
[b]l, F9[/b]         Quick load
[b]t[/b]             Change the language
[b]d[/b]             Show what each run waits for, and the variables
[b]v[/b]             Change a variable
[b]n, twice[/b]      Start again
[b]Esc[/b]           Back to the story
[b]q, Ctrl-C[/b]     Quit";

pub(super) fn command(key: KeyEvent) -> Option<Command> {
    // Windows also reports a key's release, which must not answer a second cue.
    if key.kind == KeyEventKind::Release {
        return None;
    }
    // Windows reports AltGr as Control and Alt, with the character that it typed.
    if key.modifiers.contains(KeyModifiers::CONTROL) && !key.modifiers.contains(KeyModifiers::ALT) {
        return matches!(key.code, KeyCode::Char('c' | 'C')).then_some(Command::Quit);
    }
    let code = key.code.as_char().map_or(key.code, |c| KeyCode::Char(c.to_ascii_lowercase()));
    Some(match code {
        KeyCode::Enter | KeyCode::Char(' ') => Command::Confirm,
        KeyCode::Char(digit @ '1'..='9') => Command::Pick(digit as usize - '1' as usize),
        KeyCode::Up => Command::Move(-1),
        KeyCode::Down => Command::Move(1),
        KeyCode::PageUp => Command::Move(-10),
        KeyCode::PageDown => Command::Move(10),
        KeyCode::Char('s') => Command::Skip,
        KeyCode::Char('r') | KeyCode::Left => Command::Rewind,
        KeyCode::Char('w') | KeyCode::F(5) => Command::Save,
        KeyCode::Char('l') | KeyCode::F(9) => Command::Load,
        KeyCode::Char('t') => Command::Translate,
        KeyCode::Char('d') => Command::Debug,
        KeyCode::Char('v') => Command::Toggle(Interlude::Setting),
        KeyCode::Char('n') => Command::Restart,
        KeyCode::Char('p') => Command::Toggle(Interlude::Pause),
        KeyCode::Char('b') => Command::Toggle(Interlude::Backlog),
        KeyCode::Char('?' | 'h') | KeyCode::F(1) => Command::Toggle(Interlude::Help),
        KeyCode::Esc => Command::Back,
        KeyCode::Char('q') => Command::Quit,
        _ => return None,
    })
}
