//! A line of dialogue.

use std::borrow::Cow;
use std::fmt;

use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::args::Args;

/// As one of a line's values, it is saved with them, and costs other lines nothing.
const SPEAKER_TEMPLATE: &str = "@speaker";

/// One line of dialogue or narration. The reply says that the player is done with it.
///
/// ```
/// let line = stagecue::Line::new("Halt!").speaker("Guard").variant("angry").id("gate.halt");
/// assert_eq!(line.to_string(), "Guard: Halt!");
/// ```
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Line {
    // An empty field is left out, so that adding one leaves the identity of old lines as it was.
    /// What is said, as [markup](crate::markup), so a `[` is written twice. For a plain label,
    /// [`strip`](crate::markup::strip) it.
    pub text: String,
    /// Who says it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub speaker: Option<String>,
    /// How the speaker looks or sounds, such as a portrait's name.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub variant: Option<String>,
    /// Whatever else the game wants to know.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub tags: Vec<String>,
    /// A lasting name for the line.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub id: Option<String>,
    /// The values that went into the text.
    #[serde(default, skip_serializing_if = "Args::is_empty")]
    pub args: Args,
}

impl Line {
    /// A line with no speaker.
    pub fn new(text: impl Into<String>) -> Self {
        let (tags, args) = Default::default();
        Self { text: text.into(), speaker: None, variant: None, tags, id: None, args }
    }

    /// Sets who says it.
    #[must_use]
    pub fn speaker(self, speaker: impl Into<String>) -> Self {
        Self { speaker: Some(speaker.into()), ..self }
    }

    /// Sets how the speaker looks or sounds.
    #[must_use]
    pub fn variant(self, variant: impl Into<String>) -> Self {
        Self { variant: Some(variant.into()), ..self }
    }

    /// Adds a tag.
    #[must_use]
    pub fn tag(mut self, tag: impl Into<String>) -> Self {
        self.tags.push(tag.into());
        self
    }

    /// Names the line, so that it can be reworded without breaking saves or becoming unread.
    #[must_use]
    pub fn id(self, id: impl Into<String>) -> Self {
        Self { id: Some(id.into()), ..self }
    }

    /// Puts a value in the text, where that has `{name}`, and notes it for a translation to use.
    /// The value stays text, whatever markup or braces it holds.
    ///
    /// ```
    /// let line = stagecue::Line::new("[b]{name}[/b] is here.").arg("name", "[Ann]");
    /// assert_eq!(stagecue::markup::strip(&line.text), "[Ann] is here.");
    /// ```
    #[must_use]
    pub fn arg(mut self, name: impl Into<String>, value: impl Into<Value>) -> Self {
        self.args.push(name, value);
        self.args.fill(&mut self.text);
        self
    }

    /// Notes that the speaker's name was worked out from `template`, in which `{name}` stands for one
    /// of the line's [`args`](Self::args). A translation then leaves alone what a player typed.
    pub fn note_speaker_template(&mut self, template: impl Into<String>) {
        self.args.push(SPEAKER_TEMPLATE, template.into());
    }

    /// What the speaker's name was [worked out from](Self::note_speaker_template), if it was.
    pub fn speaker_template(&self) -> Option<&str> {
        self.args.get(SPEAKER_TEMPLATE)?.as_str()
    }

    /// As its author wrote it, before any value was put in.
    pub(crate) fn unfilled(&self) -> Cow<'_, Self> {
        match self.args.template_of(&self.text) {
            Some(template) => Cow::Owned(Self { text: template.to_owned(), ..self.clone() }),
            None => Cow::Borrowed(self),
        }
    }

    /// Like `clone_from`, which as derived would not use the strings that are there.
    pub(super) fn copy_from(&mut self, Self { text, speaker, variant, tags, id, args }: &Self) {
        self.text.clone_from(text);
        self.speaker.clone_from(speaker);
        self.variant.clone_from(variant);
        self.id.clone_from(id);
        if !(tags.is_empty() && args.is_empty() && self.tags.is_empty() && self.args.is_empty()) {
            (self.tags, self.args) = (tags.clone(), args.clone());
        }
    }
}

/// `Speaker: text`, or the text alone, with its markup.
impl fmt::Display for Line {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.speaker {
            Some(speaker) => write!(f, "{speaker}: {}", self.text),
            None => f.write_str(&self.text),
        }
    }
}
