//! Showing a line letter by letter. It needs the `reveal` feature.
//!
//! | [Markup](crate::markup) | Effect |
//! |---|---|
//! | `[pause=0.5/]` | Waits for that many seconds |
//! | `[speed=2]…[/speed]` | Types that many times as fast. Nested speeds multiply |
//! | Any other point tag, such as `[shake=2/]` | An event, given once when the typing reaches it |
//!
//! A pause or a speed without a usable number is a tag like any other.
//!
//! ```
//! use stagecue::reveal::Typewriter;
//! use stagecue::secs;
//!
//! let mut typewriter = Typewriter::new("Oh.[pause=1/] [shake/]Run!", secs(0.1));
//! typewriter.tick(secs(0.5));
//! assert_eq!(typewriter.shown(), "Oh.");
//!
//! typewriter.hurry();
//! assert_eq!(typewriter.shown(), "Oh. Run!");
//! assert_eq!(typewriter.next_event().unwrap().name(), "shake");
//! ```

use std::collections::{HashMap, VecDeque};
use std::time::Duration;

use unicode_segmentation::UnicodeSegmentation;

use crate::cue::request::Notice;
use crate::dialogue::line::Line;
use crate::dialogue::markup::{Markup, Tag};

/// How much of one line is on screen. A letter is a grapheme: what a reader takes for one character.
///
/// It never answers the line. On a key press, [`hurry`](Self::hurry) it, or respond to the request
/// if it [is done](Self::is_done).
#[derive(Clone, Debug)]
pub struct Typewriter {
    markup: Markup,
    per_letter: Duration,
    /// What is still to happen, and when, in order.
    beats: VecDeque<(Duration, Beat)>,
    elapsed: Duration,
    shown: usize,
    /// `None` for a restored line, which gives none.
    events: Option<VecDeque<Tag>>,
    /// How often each event has been reached, in any wording.
    reached: HashMap<EventKey, usize>,
}

#[derive(Clone, Debug)]
enum Beat {
    /// The text is shown up to this byte.
    Show(usize),
    Event(Tag),
}

type EventKey = (String, Option<String>);

impl Typewriter {
    /// Begins a line, given as markup source. Source that is not valid markup is typed as it is.
    pub fn new(source: &str, per_letter: Duration) -> Self {
        let markup = Markup::parse_or_plain(source);
        Self {
            beats: schedule(&markup, per_letter),
            markup,
            per_letter,
            elapsed: Duration::ZERO,
            shown: 0,
            events: Some(VecDeque::new()),
            reached: HashMap::new(),
        }
    }

    /// Begins a line that a listener has been sent. If that is [restored](Notice::is_restored), it
    /// gives no events, since the saved game has had them.
    pub fn for_line(line: &Notice<Line>, per_letter: Duration) -> Self {
        let new = Self::new(&line.text, per_letter);
        Self { events: new.events.filter(|_| !line.is_restored()), ..new }
    }

    /// Types on for `dt`. How the time is cut into ticks makes no difference.
    pub fn tick(&mut self, dt: Duration) {
        self.elapsed = self.elapsed.saturating_add(dt);
        let due = self.beats.partition_point(|(at, _)| *at <= self.elapsed);
        for (_, beat) in self.beats.drain(..due) {
            match beat {
                Beat::Show(end) => self.shown = end,
                Beat::Event(tag) => {
                    *self.reached.entry(event_key(&tag)).or_default() += 1;
                    if let Some(events) = &mut self.events {
                        events.push_back(tag);
                    }
                }
            }
        }
    }

    /// Shows the rest at once. The events on the way are still given.
    pub fn hurry(&mut self) {
        self.tick(Duration::MAX);
    }

    /// Swaps the text, as when the language changes, and shows the same share of it. An event that
    /// was reached in an earlier wording is not given again.
    pub fn reword(&mut self, source: &str) {
        let length = |beats: &VecDeque<(Duration, Beat)>| beats.back().map(|(at, _)| *at);
        let share = length(&self.beats).map(|length| self.elapsed.div_duration_f64(length));
        self.markup = Markup::parse_or_plain(source);
        self.beats = schedule(&self.markup, self.per_letter);
        let mut reached = self.reached.clone();
        self.beats.retain(|(_, beat)| {
            let Beat::Event(tag) = beat else { return true };
            let earlier = reached.get_mut(&event_key(tag)).filter(|count| **count > 0);
            earlier.map(|count| *count -= 1).is_none()
        });
        (self.elapsed, self.shown) = (Duration::ZERO, 0);
        match share.zip(length(&self.beats)) {
            Some((share, _)) if share.is_nan() => {}
            Some((share, length)) => self.tick(scaled(length, share)),
            None => self.hurry(),
        }
    }

    /// The next event that the typing has reached. Each is given once.
    pub fn next_event(&mut self) -> Option<Tag> {
        self.events.as_mut()?.pop_front()
    }

    /// Whether all of the line is shown and its last pause is over.
    pub fn is_done(&self) -> bool {
        self.beats.is_empty()
    }

    /// The part of the text that is on screen, without markup.
    pub fn shown(&self) -> &str {
        &self.markup.text()[..self.shown]
    }

    /// The whole text and its tags. Lay this out, so that a word does not jump to the next row as
    /// it grows.
    pub fn markup(&self) -> &Markup {
        &self.markup
    }
}

fn event_key(tag: &Tag) -> EventKey {
    (tag.name().to_owned(), tag.value().map(str::to_owned))
}

fn scaled(time: Duration, factor: f64) -> Duration {
    Duration::try_from_secs_f64(time.as_secs_f64() * factor).unwrap_or(Duration::MAX)
}

fn number(tag: &Tag, name: &str) -> Option<f64> {
    tag.value().filter(|_| tag.name() == name)?.parse().ok()
}

fn schedule(markup: &Markup, per_letter: Duration) -> VecDeque<(Duration, Beat)> {
    let (text, mut tags) = (markup.text(), markup.tags().iter().peekable());
    let (mut beats, mut now) = (VecDeque::new(), Duration::ZERO);
    // The speeds in force, innermost last: where each ends, and how long a letter takes in it.
    let mut speeds: Vec<(usize, Duration)> = Vec::new();
    // An empty letter at the end takes in the tags that follow the last real one.
    for (start, letter) in text.grapheme_indices(true).chain([(text.len(), "")]) {
        let pace = |speeds: &mut Vec<(usize, Duration)>| {
            speeds.retain(|(end, _)| *end > start);
            speeds.last().map_or(per_letter, |(_, pace)| *pace)
        };
        while let Some(tag) = tags.next_if(|tag| tag.range().start <= start) {
            if tag.is_point() {
                match number(tag, "pause").and_then(|it| Duration::try_from_secs_f64(it).ok()) {
                    Some(pause) => now = now.saturating_add(pause),
                    None => beats.push_back((now, Beat::Event(tag.clone()))),
                }
            } else if let Some(speed) = number(tag, "speed").filter(|speed| *speed > 0.0) {
                let outer = pace(&mut speeds);
                speeds.push((tag.range().end, scaled(outer, speed.recip())));
            }
        }
        if !letter.is_empty() {
            now = now.saturating_add(pace(&mut speeds));
        }
        beats.push_back((now, Beat::Show(start + letter.len())));
    }
    beats
}
