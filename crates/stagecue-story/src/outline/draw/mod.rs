//! Drawing an outline as a flowchart.

mod mermaid;
#[cfg(feature = "svg")]
mod svg;

use std::collections::{BTreeMap, HashSet};
use std::fmt;

use super::{Outline, Place, PlaceId, PlaceKind};
use crate::report::wording::{shorten, too_many};

/// The most characters in one line of a box, and on one arrow.
const CARD_CHARS: usize = 401;
const ARROW_CHARS: usize = 160;

/// A kind of picture. Text stays text in each, so it can be searched and selected.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Picture {
    /// The source of a Mermaid flowchart.
    Mermaid,
    /// A finished SVG image. It needs the `svg` feature.
    #[cfg(feature = "svg")]
    Svg,
}

impl Picture {
    /// Whether `text` is a picture of this kind that [`Outline::draw`] made, and so can be made again.
    pub fn is_drawn_in(self, text: &str) -> bool {
        match self {
            Self::Mermaid => text.contains("classDef terminal fill:#eeeeee,stroke:#666666"),
            #[cfg(feature = "svg")]
            Self::Svg => text.contains(r#"<defs><marker id="head" viewBox="0 0 10 10" refX="10""#),
        }
    }
}

/// A finished picture.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Drawing {
    /// The content of its file.
    pub text: String,
    /// A limit that viewers have unless they are configured otherwise, and that it is over.
    pub over_limit: Option<DrawError>,
}

/// Why an outline makes no picture.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum DrawError {
    /// It has too much of something.
    TooLarge {
        /// Of what.
        what: &'static str,
        /// The most that is allowed.
        limit: usize,
    },
    /// The layout engine gave no place to a box or an arrow.
    Layout,
}

impl Outline {
    /// Draws a box for each outermost place, and an arrow for each way on from it.
    ///
    /// # Errors
    ///
    /// If it is too large to lay out as SVG.
    pub fn draw(&self, picture: Picture) -> Result<Drawing, DrawError> {
        let chart = Chart::of(self);
        match picture {
            Picture::Mermaid => Ok(mermaid::write(&chart)),
            #[cfg(feature = "svg")]
            Picture::Svg => svg::write(&chart).map(|text| Drawing { text, over_limit: None }),
        }
    }
}

impl fmt::Display for DrawError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::TooLarge { what, limit } => f.write_str(&too_many(what, *limit)),
            Self::Layout => f.write_str("the layout lost a box or an arrow"),
        }
    }
}

impl std::error::Error for DrawError {}

fn at_most(count: usize, what: &'static str, limit: usize) -> Result<(), DrawError> {
    if count > limit { Err(DrawError::TooLarge { what, limit }) } else { Ok(()) }
}

struct Chart {
    cards: Vec<Card>,
    arrows: Vec<Arrow>,
}

struct Card {
    title: String,
    lines: Vec<String>,
    kind: PlaceKind,
}

/// Joins two cards, given by position.
struct Arrow {
    from: usize,
    to: usize,
    label: String,
}

/// A class name, a fill and an outline.
fn style(kind: PlaceKind) -> [&'static str; 3] {
    match kind {
        PlaceKind::Speech | PlaceKind::Section => ["speech", "#eaf2fd", "#4a7dc0"],
        PlaceKind::Question => ["question", "#fff4d9", "#c08a1e"],
        PlaceKind::Logic => ["logic", "#f1ecfa", "#8265b8"],
        PlaceKind::Effect => ["effect", "#e6f6ec", "#3f9562"],
        PlaceKind::Terminal => ["terminal", "#eeeeee", "#666666"],
    }
}

impl Chart {
    fn of(outline: &Outline) -> Self {
        let (mut cards, mut card_of) = (Vec::new(), Vec::new());
        for place in &outline.places {
            let outer = place.parent.and_then(|parent| card_of.get(parent.index()).copied());
            card_of.push(outer.unwrap_or(cards.len()));
            cards.extend(outer.is_none().then(|| Card::of(place)));
        }
        let card = |place: PlaceId| card_of.get(place.index()).copied();
        let is_inner = |place: PlaceId| outline.places[place.index()].parent.is_some();
        let (mut arrows, end) = (Vec::new(), cards.len());
        let (mut loops, mut lifted) = (BTreeMap::<_, Vec<_>>::new(), HashSet::new());
        for link in &outline.links {
            let Some((from, to)) = card(link.from).zip(link.to.map_or(Some(end), card)) else {
                continue;
            };
            let goes_inside = link.to.is_some_and(is_inner);
            let is_lifted = goes_inside || is_inner(link.from);
            if (from == to && goes_inside) || (is_lifted && !lifted.insert((from, to, &link.label)))
            {
                continue;
            }
            if from == to {
                loops.entry(from).or_default().push(link.label.as_str());
            } else {
                arrows.push(Arrow { from, to, label: shorten(&link.label, ARROW_CHARS) });
            }
        }
        // Several arrows from a box to itself would be drawn over each other.
        arrows.extend(loops.into_iter().map(|(card, labels)| Arrow {
            from: card,
            to: card,
            label: shorten(&labels.join(" / "), CARD_CHARS),
        }));
        arrows.sort_by_key(|arrow| arrow.from);
        if arrows.iter().any(|arrow| arrow.to == end) {
            cards.push(Card {
                title: "end".to_owned(),
                lines: Vec::new(),
                kind: PlaceKind::Terminal,
            });
        }
        Self { cards, arrows }
    }
}

impl Card {
    fn of(place: &Place) -> Self {
        let mut lines = place.caption.iter().map(|line| shorten(line, CARD_CHARS));
        let name = || shorten(place.name.as_ref().unwrap_or(&place.label), CARD_CHARS);
        Self { title: lines.next().unwrap_or_else(name), lines: lines.collect(), kind: place.kind }
    }
}
