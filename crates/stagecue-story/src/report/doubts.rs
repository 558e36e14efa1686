//! What is legal in a text, and almost never meant.

use stagecue::markup::{Markup, Tag};

use super::code::Code;
use super::faults::Fault;
use crate::files::source::Span;

impl Fault {
    /// The warning that a line or an option with this markup deserves, if any.
    pub fn in_text(markup: &Markup, span: Span) -> Option<Self> {
        let warning = |code, message: &str, help: &str| {
            Some(Self::warning(span, message).code(code).help(help))
        };
        let number = |tag: &Tag| tag.value()?.parse::<f64>().ok().filter(|it| it.is_finite());
        for tag in markup.tags() {
            match (tag.name(), tag.is_point(), number(tag)) {
                ("pause", true, Some(seconds)) if seconds > 0.0 => {}
                ("pause", ..) => {
                    let help =
                        "write it like `[pause=0.5/]`: seconds above 0, with a point, and a slash";
                    return warning(Code::DEAD_PAUSE, "this `pause` cannot pause", help);
                }
                ("speed", false, Some(speed)) if speed > 0.0 => {}
                ("speed", ..) => {
                    let help = "write it like `[speed=2]quick[/speed]`, with a number above 0";
                    return warning(Code::DEAD_PAUSE, "this `speed` changes no speed", help);
                }
                (name, ..) if ["pause", "speed"].iter().any(|it| name.eq_ignore_ascii_case(it)) => {
                    let message = format!("the typewriter does not know `{name}`");
                    return warning(Code::DEAD_PAUSE, &message, "write its name in lower case");
                }
                _ => {}
            }
        }
        if markup.text().trim().is_empty() && !markup.tags().iter().any(Tag::is_point) {
            return warning(
                Code::EMPTY_TEXT,
                "this text is empty",
                "write its words, or remove it",
            );
        }
        None
    }
}
