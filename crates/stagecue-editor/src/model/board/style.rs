//! How each kind of node looks.

use stagecue_graph::editing::BlockKind;
use stagecue_story::PlaceKind;

use super::Tone;

/// The colour and the icon of a kind.
pub(crate) fn style(kind: &BlockKind) -> (Tone, &str) {
    let (place, icon) = match &*kind.name {
        "Say" => (PlaceKind::Speech, "message-square-text"),
        "Choice" => (PlaceKind::Question, "list-checks"),
        "Repeat" => (PlaceKind::Question, "repeat"),
        "If" | "IfElse" => (PlaceKind::Logic, "split"),
        "Match" => (PlaceKind::Logic, "equal"),
        "Random" => (PlaceKind::Logic, "dices"),
        "Set" => (PlaceKind::Logic, "variable"),
        "Parallel" => (PlaceKind::Logic, "columns-2"),
        "Jump" => (PlaceKind::Logic, "corner-up-left"),
        "Action" => (PlaceKind::Effect, "zap"),
        "Wait" => (PlaceKind::Effect, "hourglass"),
        "Call" => (PlaceKind::Effect, "file-symlink"),
        "Schedule" => (PlaceKind::Effect, "calendar-clock"),
        "Event" => (PlaceKind::Terminal, "log-in"),
        "End" => (PlaceKind::Terminal, "flag"),
        name if kind.is_pure && !name.contains('.') => return (Tone::Value, "sigma"),
        _ => {
            return (
                Tone::Custom,
                kind.fields.iter().find_map(|it| it.icon.as_deref()).unwrap_or("puzzle"),
            );
        }
    };
    (Tone::Place(place), icon)
}
