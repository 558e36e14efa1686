//! A choice as GDScript sees it.

use godot::prelude::*;
use stagecue::{Choice, ChoiceOption, Line, Stage};

use super::line::{StagecueLine, Words, or_empty};
use crate::engine::values::strings;

/// A question for the player, in the game's language.
///
/// It comes with `StagecueDirector.choice_requested`. Answer it with `StagecueResponder.pick`.
#[derive(Debug, GodotClass)]
#[class(no_init)]
pub(crate) struct StagecueChoice {
    /// What the player may pick, in the writer's order.
    #[var(no_set)]
    options: Array<Gd<StagecueOption>>,
    /// The question, or `null`.
    #[var(no_set)]
    prompt: Option<Gd<StagecueLine>>,
    /// The line that led to it, or `null`. Show it again when a game is loaded at a choice.
    #[var(no_set)]
    follows: Option<Gd<StagecueLine>>,
    /// Its id, if the writer gave it one.
    #[var(no_set)]
    id: GString,
    /// The stage that it is asked on.
    #[var(no_set)]
    stage: GString,
    base: Base<RefCounted>,
}

#[godot_api]
impl StagecueChoice {
    /// The locale has changed while the choice is open. Read it again.
    #[signal]
    fn changed();
}

/// One answer to a `StagecueChoice`.
#[derive(Debug, GodotClass)]
#[class(no_init)]
pub(crate) struct StagecueOption {
    /// What to give to `StagecueResponder.pick`. It is the same in every language.
    #[var(no_set)]
    key: GString,
    /// The words alone, for a `Button`.
    #[var(no_set)]
    text: GString,
    /// The words and their styles, for a `RichTextLabel`. Whatever a player typed stays text.
    #[var(no_set)]
    bbcode: GString,
    /// The words with every tag, in stagecue's markup.
    #[var(no_set)]
    markup: GString,
    /// Whether it can be picked.
    #[var(no_set)]
    enabled: bool,
    /// The writer's tags.
    #[var(no_set)]
    tags: PackedStringArray,
}

impl StagecueChoice {
    pub(crate) fn new(stage: &Stage) -> Gd<Self> {
        let (options, prompt, follows, id) = Default::default();
        let stage = stage.name().into();
        Gd::from_init_fn(|base| Self { options, prompt, follows, id, stage, base })
    }

    pub(crate) fn word(&mut self, shown: &Choice, follows: Option<Gd<StagecueLine>>) {
        let stage = Stage::from(self.stage.to_string());
        let prompt = shown.prompt.as_ref().map(Line::new);
        self.prompt = prompt.map(|prompt| StagecueLine::new(&prompt, &prompt, &stage));
        self.options = shown.options.iter().map(StagecueOption::new).collect();
        self.id = or_empty(shown.id.as_ref());
        self.follows = follows;
    }
}

impl StagecueOption {
    fn new(option: &ChoiceOption) -> Gd<Self> {
        let Words { text, bbcode, markup } = Words::of(&option.text);
        let (key, tags) = (GString::from(&option.key), strings(&option.tags));
        Gd::from_object(Self { key, text, bbcode, markup, enabled: option.enabled, tags })
    }
}
