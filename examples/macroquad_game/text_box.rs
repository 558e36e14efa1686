//! The dialogue box: a listener that shows one line or choice, and answers it from the keyboard.

use std::time::Duration;

use macroquad::prelude::*;
use stagecue::{Choice, Director, Line, Listener, Request, Result, Subscription, markup, secs};

/// A key that was meant for the last line must not answer a choice that has only just come up.
const DEAF_FOR: f32 = 0.25;

enum Said {
    Line(Request<Line>),
    Choice(Request<Choice>),
}

pub(crate) struct TextBox {
    listener: Listener<Said>,
    showing: Option<Said>,
    shown_for: Duration,
    cursor: usize,
}

impl TextBox {
    pub(crate) fn connect<G: 'static>(director: &mut Director<G>) -> Result<Self> {
        let subscription = Subscription::new("text box").handle(Said::Line).handle(Said::Choice);
        let listener = director.connect(subscription)?;
        Ok(Self { listener, showing: None, shown_for: Duration::ZERO, cursor: 0 })
    }

    pub(crate) fn update(&mut self, dt: Duration) {
        self.shown_for += dt;
        let confirmed = is_key_pressed(KeyCode::Space) || is_key_pressed(KeyCode::Enter);
        self.showing = match self.showing.take() {
            // A skip, a cancel or a load has taken it back.
            Some(Said::Line(line)) if line.is_withdrawn() => None,
            Some(Said::Choice(choice)) if choice.is_withdrawn() => None,
            Some(Said::Line(line)) if confirmed => {
                line.respond(());
                None
            }
            Some(Said::Choice(choice)) if confirmed && self.shown_for >= secs(DEAF_FOR) => {
                choice.pick_index(self.cursor).err().map(|refused| Said::Choice(refused.0))
            }
            Some(Said::Choice(choice)) => {
                let [up, down] = [KeyCode::Up, KeyCode::Down].map(is_key_pressed).map(usize::from);
                self.cursor = (self.cursor + down).saturating_sub(up).min(choice.options.len() - 1);
                Some(Said::Choice(choice))
            }
            Some(line) => Some(line),
            None => {
                (self.shown_for, self.cursor) = (Duration::ZERO, 0);
                self.listener.try_next()
            }
        };
    }

    pub(crate) fn draw(&self) {
        let Some(said) = &self.showing else { return };
        let panel = Rect::new(60.0, screen_height() - 150.0, screen_width() - 120.0, 110.0);
        draw_rectangle(panel.x, panel.y, panel.w, panel.h, Color::from_hex(0x1b1f33));
        draw_rectangle_lines(panel.x, panel.y, panel.w, panel.h, 3.0, WHITE);
        let write = |row: usize, text: &str, colour| {
            draw_text(text, panel.x + 20.0, panel.y + 32.0 + 30.0 * row as f32, 26.0, colour);
        };
        match said {
            Said::Line(line) => {
                write(0, line.speaker.as_deref().unwrap_or_default(), GOLD);
                write(1, &markup::strip(&line.text), WHITE);
            }
            Said::Choice(choice) => {
                write(0, &markup::strip(choice.prompt.as_deref().unwrap_or_default()), WHITE);
                for (index, option) in choice.options.iter().enumerate() {
                    let (mark, colour) =
                        if index == self.cursor { ('>', GOLD) } else { (' ', GRAY) };
                    write(index + 1, &format!("{mark} {}", markup::strip(&option.text)), colour);
                }
            }
        }
    }
}
