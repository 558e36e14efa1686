//! A story as plain data: what translation, drawing, the explorer and an editor's map read.

pub(crate) mod draw;
mod find;
pub(crate) mod flow;

#[cfg(feature = "fluent")]
mod strings;
pub(crate) mod uses;

use std::fmt;

use serde::{Deserialize, Serialize};
use stagecue::{Choice, Line};

use self::uses::{Declaration, Meaning, SpeakerUse};
use crate::files::source::Location;
use crate::value::{Type, Value};

/// The places of a story, the ways between them, and what it says and does there.
///
/// A format starts from the default, and fills it in the order of its files.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Outline {
    /// Every place that a [`Probe`](crate::Probe) can report. A [`PlaceId`] is a position here.
    pub places: Vec<Place>,
    /// The ways on from each place.
    pub links: Vec<Link>,
    /// The lines and choices that can be translated.
    pub texts: Vec<Text>,
    /// How many more texts are put together while the story runs, and so cannot be.
    pub assembled_texts: usize,
    /// Wherever it sends an [`Action`](crate::Action).
    pub actions: Vec<ActionUse>,
    /// Wherever it names a speaker or a variant.
    pub speakers: Vec<SpeakerUse>,
    /// Its variables. Several files may each have one of a name.
    pub variables: Vec<Declaration>,
    /// Whether it reads the calendar, or waits or schedules by it.
    pub reads_calendar: bool,
    /// Whether its runs [tell their probe](crate::Probe::note_pick) of each pick. If not, options
    /// are told apart by their choice's id and their key or text.
    pub notes_picks: bool,
}

/// The position of a place in [`Outline::places`]. It holds until the story is reloaded.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct PlaceId(u32);

/// Somewhere that a run can be: a node of a graph, a knot, a line. It displays as its label and
/// location.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Place {
    /// What happens there.
    pub kind: PlaceKind,
    /// How a message speaks of it, such as ``knot `harbour` ``.
    pub label: String,
    /// Where it is written.
    pub location: Location,
    /// The writer's name for it, which [`start`](crate::AnyStory::start) takes.
    pub name: Option<String>,
    /// The earlier place that it is a part of. A map shows only the outermost places, and a
    /// finding goes by the nearest name.
    pub parent: Option<PlaceId>,
    /// The lines of its box on a map, the heading first. If there are none, its name is shown.
    pub caption: Vec<String>,
    /// Whether the writer has marked it as a way in for the game, besides the story's start.
    pub is_entry: bool,
}

/// What happens at a place.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum PlaceKind {
    /// A named stretch of the story, such as a knot.
    Section,
    /// Something is said.
    Speech,
    /// The player is asked, or has picked.
    Question,
    /// The story decides, or changes a variable.
    Logic,
    /// The game acts, or time passes.
    Effect,
    /// A run starts or ends.
    Terminal,
}

/// A way on from a place.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Link {
    /// Where it starts.
    pub from: PlaceId,
    /// Where it leads, or nothing if the run or the call ends.
    pub to: Option<PlaceId>,
    /// Whether the run comes back.
    pub kind: LinkKind,
    /// When it is taken, such as an option's text. It may be empty.
    pub label: String,
}

/// Whether a run comes back from a link.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum LinkKind {
    /// It goes on there.
    Jump,
    /// It goes there and comes back, or starts another run there.
    Call,
}

/// A line or a choice as the writer wrote it.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Text {
    /// The cue, with the ids and keys that it has in play. Its texts have `{name}` where the value
    /// of that name goes, and `{{` and `}}` for braces. Words that a value chooses are
    /// `{figs|one=a fig|other=% figs}`.
    pub words: Words,
    /// The place that shows it.
    pub place: PlaceId,
    /// Where it is written.
    pub location: Location,
    /// What the writer has noted on it, for translators and actors.
    pub notes: Vec<String>,
    /// What its numbered values stand for.
    pub meanings: Vec<Meaning>,
    /// If a line's speaker is a variable: the names that the story puts into it.
    pub speakers: Vec<String>,
    /// The ids that it used to have, under which translations may still have it.
    pub earlier_ids: Vec<String>,
    /// The same for options: a key, and one that it used to have.
    pub earlier_keys: Vec<(String, String)>,
    /// Whether its options' keys are unique in the story, so that they can move to another choice.
    pub has_unique_keys: bool,
}

/// The cue of a [`Text`].
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Words {
    /// A line.
    Line(Box<Line>),
    /// A choice, with every option that it can have.
    Choice(Box<Choice>),
}

/// One place's use of an [`Action`](crate::Action).
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct ActionUse {
    /// The action's name.
    pub name: String,
    /// The types of its arguments.
    pub args: Vec<Type>,
    /// In a format whose arguments are all words, which the game reads as it likes: each that is
    /// written out.
    pub words: Option<Vec<Option<String>>>,
    /// The type of the variable that keeps the reply, if one does.
    pub kept_as: Option<Type>,
    /// The place that sends it.
    pub place: PlaceId,
    /// Where it is written.
    pub location: Location,
    /// If the story keeps the reply: one of each kind of value that it can tell apart.
    pub results: Vec<Value>,
    /// Whether it may tell other values apart too, so that trying `results` proves nothing.
    pub has_other_results: bool,
}

impl Outline {
    /// Adds a place, and gives its id.
    pub fn add(&mut self, place: Place) -> PlaceId {
        self.places.push(place);
        PlaceId::new(self.places.len() - 1)
    }

    /// Every place, with its id.
    pub fn iter(&self) -> impl Iterator<Item = (PlaceId, &Place)> {
        self.places.iter().enumerate().map(|(index, place)| (PlaceId::new(index), place))
    }

    /// A place, and then each that it is a part of, from the inside out.
    pub fn ancestry(&self, place: PlaceId) -> impl Iterator<Item = (PlaceId, &Place)> {
        let found = |id: PlaceId| Some((id, self.places.get(id.index())?));
        let parent =
            move |&(id, place): &(PlaceId, &Place)| found(place.parent.filter(|it| *it < id)?);
        std::iter::successors(found(place), parent)
    }

    /// The name of a place, or else of the nearest one that it is a part of.
    pub fn name_of(&self, place: PlaceId) -> Option<&str> {
        self.ancestry(place).find_map(|(_, place)| place.name.as_deref())
    }
}

impl PlaceId {
    /// The place at this position.
    #[inline]
    pub fn new(index: usize) -> Self {
        // No story has that many places, so this names none.
        Self(index.try_into().unwrap_or(u32::MAX))
    }

    /// Its position.
    #[inline]
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

impl Place {
    /// A place with no name, that is a part of no other.
    pub fn new(kind: PlaceKind, label: impl Into<String>, location: Location) -> Self {
        let (name, parent, caption, is_entry) = Default::default();
        Self { kind, label: label.into(), location, name, parent, caption, is_entry }
    }

    /// Gives it its name.
    #[must_use]
    pub fn named(self, name: impl Into<String>) -> Self {
        Self { name: Some(name.into()), ..self }
    }

    /// Makes it a part of an earlier place.
    #[must_use]
    pub fn within(self, parent: PlaceId) -> Self {
        Self { parent: Some(parent), ..self }
    }
}

impl fmt::Display for Place {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} at {}", self.label, self.location)
    }
}

impl Link {
    /// A link with no label.
    pub fn new(kind: LinkKind, from: PlaceId, to: impl Into<Option<PlaceId>>) -> Self {
        Self { from, to: to.into(), kind, label: String::new() }
    }

    /// Says when it is taken.
    #[must_use]
    pub fn labelled(self, label: impl Into<String>) -> Self {
        Self { label: label.into(), ..self }
    }
}

impl Text {
    /// A [`Line`] or a [`Choice`] that `place` shows.
    pub fn new(words: impl Into<Words>, place: PlaceId, location: Location) -> Self {
        let (notes, meanings, speakers, earlier_ids, earlier_keys) = Default::default();
        Self {
            words: words.into(),
            place,
            location,
            notes,
            meanings,
            speakers,
            earlier_ids,
            earlier_keys,
            has_unique_keys: false,
        }
    }

    /// One of its texts with each numbered value's expression in the place of its name. `option` is
    /// the key of the option whose text that is.
    pub fn spelled(&self, option: Option<&str>, text: &str) -> String {
        let meanings = self.meanings.iter().filter(|it| it.option.as_deref() == option);
        let names = meanings.flat_map(|it| ['}', '|'].map(|end| (it, end)));
        names.fold(text.to_owned(), |text, (Meaning { name, expression, .. }, end)| {
            text.replace(&format!("{{{name}{end}"), &format!("{{{expression}{end}"))
        })
    }
}

impl From<Line> for Words {
    fn from(line: Line) -> Self {
        Self::Line(line.into())
    }
}

impl From<Choice> for Words {
    fn from(choice: Choice) -> Self {
        Self::Choice(choice.into())
    }
}

impl ActionUse {
    /// An action whose reply the story does not keep.
    pub fn new(
        name: impl Into<String>,
        args: Vec<Type>,
        place: PlaceId,
        location: Location,
    ) -> Self {
        let (words, kept_as, results, has_other_results) = Default::default();
        Self {
            name: name.into(),
            args,
            words,
            kept_as,
            place,
            location,
            results,
            has_other_results,
        }
    }
}
