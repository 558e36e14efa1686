//! The words of open lines and choices, and of the backlog, in the game's language.

use std::rc::Rc;

use godot::prelude::*;
use stagecue::{Backlog, Choice, Said};

use super::conductor::Conductor;
use crate::cues::asked::Asked;
use crate::cues::open::Open;
use crate::engine::emit;
use crate::engine::error::Result;
use crate::project::language::Translator;
use crate::text::choice::StagecueChoice;
use crate::text::line::StagecueLine;

/// A request that has not been seen to end.
pub(super) struct OnShow {
    pub open: Rc<Open>,
    pub text: Option<Text>,
    /// That of its text.
    locale: String,
}

#[derive(Clone)]
pub(super) enum Text {
    Line(Gd<StagecueLine>),
    Choice(Gd<StagecueChoice>),
}

impl OnShow {
    pub(super) fn new(open: Rc<Open>) -> Self {
        Self { open, text: None, locale: String::new() }
    }

    pub(super) fn forget_locale(&mut self) {
        self.locale.clear();
    }

    /// Makes or renews its text, and gives that if it has changed.
    fn translate(&mut self, translator: &mut Translator<'_>) -> Option<Gd<Object>> {
        if self.locale == translator.language.locale {
            return None;
        }
        self.locale.clone_from(&translator.language.locale);
        let asked = self.open.asked()?;
        let (run, stage) = (asked.run(), asked.stage());
        match (&*asked, &mut self.text) {
            (Asked::Line(line), Some(Text::Line(shown))) => {
                let differs = shown.bind_mut().reword(&translator.show_line(line, run));
                differs.then(|| shown.clone().upcast())
            }
            (Asked::Line(line), text) => {
                *text = Some(Text::Line(StagecueLine::new(
                    line,
                    &translator.show_line(line, run),
                    stage,
                )));
                None
            }
            (Asked::Choice(choice), text) => {
                let follows = choice.follows.as_ref();
                let follows =
                    follows.map(|it| StagecueLine::new(it, &translator.line(it, run), stage));
                let (mut shown, is_renewed) = match text {
                    Some(Text::Choice(shown)) => (shown.clone(), true),
                    _ => (StagecueChoice::new(stage), false),
                };
                shown.bind_mut().word(&translator.show_choice(choice, run), follows);
                *text = Some(Text::Choice(shown.clone()));
                is_renewed.then(|| shown.upcast())
            }
            _ => None,
        }
    }
}

impl Text {
    pub(super) fn signal_and_argument(&self) -> (&'static str, Variant) {
        match self {
            Self::Line(line) => ("line_requested", line.to_variant()),
            Self::Choice(choice) => ("choice_requested", choice.to_variant()),
        }
    }
}

impl Conductor {
    pub(super) fn follow_locale(&self) {
        if self.on_show.borrow().is_empty() {
            return;
        }
        let Ok(Some(mut runtime)) = self.built() else { return };
        let mut translator = runtime.translator();
        let changed = Vec::from_iter(
            self.on_show.borrow_mut().iter_mut().filter_map(|it| it.translate(&mut translator)),
        );
        drop(runtime);
        changed.iter().for_each(|text| emit(text, "changed", &[]));
    }

    pub(super) fn backlog(&self) -> Result<Array<Gd<StagecueLine>>> {
        let Some(mut runtime) = self.built()? else { return Ok(Array::new()) };
        let mut translator = runtime.translator();
        let backlog = translator.director.states().get::<Backlog>()?.clone();
        let lines = backlog.entries().filter_map(|entry| match &entry.said {
            Said::Line(line) => {
                Some(StagecueLine::new(line, &translator.line(line, Some(entry.run)), &entry.stage))
            }
            Said::Pick(option) => {
                let mut choice = Choice::new();
                (choice.id, choice.options) = (entry.choice_id.clone(), vec![option.clone()]);
                let shown = translator.choice(&choice, Some(entry.run));
                Some(StagecueLine::of_pick(shown.options.first()?, &entry.stage))
            }
            _ => None,
        });
        Ok(lines.collect())
    }
}
