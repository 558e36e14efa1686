//! A line as GDScript sees it.

use godot::prelude::*;
use stagecue::markup::Markup;
use stagecue::{ChoiceOption, Line, Stage};

use super::bbcode;
use crate::engine::values::strings;

/// Something that is said, in the game's language.
///
/// It comes with `StagecueDirector.line_requested`. The prompt of a choice and the entries of the
/// backlog are lines too.
#[derive(Debug, GodotClass)]
#[class(no_init)]
pub(crate) struct StagecueLine {
    /// The words alone, for a `Label`.
    #[var(no_set)]
    text: GString,
    /// The words and their styles, for a `RichTextLabel`. Whatever a player typed stays text.
    #[var(no_set)]
    bbcode: GString,
    /// The words with every tag, in stagecue's markup, for a `StagecueTypewriter`.
    #[var(no_set)]
    markup: GString,
    /// Who says it, as plain text to show. It is empty for narration.
    #[var(no_set)]
    speaker: GString,
    /// The speaker as the story spells it, in any language. Pick a portrait or a voice by this.
    #[var(no_set)]
    speaker_id: GString,
    /// The speaker's mood or portrait, such as `angry`.
    #[var(no_set)]
    variant: GString,
    /// The writer's tags.
    #[var(no_set)]
    tags: PackedStringArray,
    /// Its id, if the writer gave it one.
    #[var(no_set)]
    id: GString,
    /// The stage that it is said on.
    #[var(no_set)]
    stage: GString,
    /// Whether this entry of the backlog is an option that the player picked.
    #[var(no_set)]
    is_pick: bool,
    base: Base<RefCounted>,
}

#[godot_api]
impl StagecueLine {
    /// The locale has changed while the line is open, and it has other words now.
    #[signal]
    fn changed();
}

/// The three forms of one text.
pub(super) struct Words {
    pub text: GString,
    pub bbcode: GString,
    pub markup: GString,
}

impl Words {
    pub(super) fn of(source: &str) -> Self {
        let markup = Markup::parse_or_plain(source);
        let bbcode = GString::from(&bbcode::of(&markup, &[]));
        Self { text: markup.text().into(), bbcode, markup: source.into() }
    }
}

pub(super) fn or_empty(text: Option<&String>) -> GString {
    text.map(GString::from).unwrap_or_default()
}

impl StagecueLine {
    pub(crate) fn new(source: &Line, shown: &Line, stage: &Stage) -> Gd<Self> {
        let Words { text, bbcode, markup } = Words::of(&shown.text);
        Gd::from_init_fn(|base| Self {
            text,
            bbcode,
            markup,
            speaker: or_empty(shown.speaker.as_ref()),
            speaker_id: or_empty(source.speaker.as_ref()),
            variant: or_empty(source.variant.as_ref()),
            tags: strings(&source.tags),
            id: or_empty(source.id.as_ref()),
            stage: stage.name().into(),
            is_pick: false,
            base,
        })
    }

    pub(crate) fn of_pick(option: &ChoiceOption, stage: &Stage) -> Gd<Self> {
        let line = option.tags.iter().fold(Line::new(&option.text).id(&option.key), Line::tag);
        let mut pick = Self::new(&line, &line, stage);
        pick.bind_mut().is_pick = true;
        pick
    }

    /// Takes the words of `shown`, and tells whether they are new.
    pub(crate) fn reword(&mut self, shown: &Line) -> bool {
        let (words, speaker) = (Words::of(&shown.text), or_empty(shown.speaker.as_ref()));
        let differs = (&words.markup, &speaker) != (&self.markup, &self.speaker);
        Words { text: self.text, bbcode: self.bbcode, markup: self.markup } = words;
        self.speaker = speaker;
        differs
    }
}
