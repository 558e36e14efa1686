//! Telling the game what the stories have sent.

use std::rc::Rc;

use godot::prelude::*;
use stagecue::{Backlog, Choice, Notice, Outcome, Said};
use stagecue_story::wording::nearest;
use stagecue_story::{Tags, Value};

use super::conductor::Conductor;
use super::run::StagecueRun;
use crate::calls::callee::Callee;
use crate::calls::running::Running;
use crate::calls::signature::{Kind, short_name};
use crate::cues::asked::Asked;
use crate::cues::open::Open;
use crate::engine::error::{Error, Result, show_error};
use crate::engine::values::{from_value, strings};
use crate::project::language::Translator;
use crate::text::choice::StagecueChoice;
use crate::text::line::StagecueLine;

pub(super) enum News {
    Cue(Rc<Open>),
    Tags(Notice<Tags>),
    Started(Gd<StagecueRun>),
    Ended(Gd<StagecueRun>, Outcome),
}

/// A request that has not been seen to end.
pub(super) struct OnShow {
    pub open: Rc<Open>,
    text: Option<Text>,
    /// That of its text.
    locale: String,
}

#[derive(Clone)]
enum Text {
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
                let differs = shown.bind_mut().reword(&translator.line(line, run));
                differs.then(|| shown.clone().upcast())
            }
            (Asked::Line(line), text) => {
                *text =
                    Some(Text::Line(StagecueLine::new(line, &translator.line(line, run), stage)));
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
                shown.bind_mut().word(&translator.choice(choice, run), follows);
                *text = Some(Text::Choice(shown.clone()));
                is_renewed.then(|| shown.upcast())
            }
            _ => None,
        }
    }
}

impl Text {
    fn signal_and_argument(&self) -> (&'static str, Variant) {
        match self {
            Self::Line(line) => ("line_requested", line.to_variant()),
            Self::Choice(choice) => ("choice_requested", choice.to_variant()),
        }
    }
}

impl Conductor {
    /// Tells whether the game answered anything meanwhile.
    pub(super) fn announce(&self) -> bool {
        self.fill_points();
        self.announce_withdrawals();
        self.announce_variables();
        self.follow_locale();
        while let Some(news) = self.next_news() {
            match news {
                News::Cue(open) if open.is_waiting() => self.offer(&open),
                News::Cue(_) => {}
                News::Tags(it) => {
                    self.emit("tags_reached", vslice![strings(&it.tags), it.stage().name()])
                }
                News::Started(run) => self.emit("run_started", vslice![run]),
                News::Ended(run, outcome) => self.announce_end(run, outcome),
            }
        }
        self.deliver_answers();
        self.on_show.borrow().iter().any(|it| it.open.asked().is_none())
    }

    fn next_news(&self) -> Option<News> {
        self.news.borrow_mut().pop_front()
    }

    pub(super) fn announce_end(&self, mut run: Gd<StagecueRun>, outcome: Outcome) {
        if let Outcome::Failed(error) = &outcome {
            show_error(error);
        }
        let result = run.bind_mut().end(outcome);
        self.emit("run_ended", vslice![run]);
        run.emit_signal("ended", &[result]);
    }

    pub(super) fn announce_withdrawals(&self) {
        let (mut withdrawn, mut skipped) = (Vec::new(), Vec::new());
        self.on_show.borrow_mut().retain(|OnShow { open, .. }| {
            let is_waiting = open.is_waiting();
            if is_waiting {
                skipped.extend(open.notice_skip())
            } else {
                withdrawn.extend(open.release())
            }
            is_waiting
        });
        self.follow_runs();
        for (responders, signal) in [(withdrawn, "withdrawn"), (skipped, "skipped")] {
            for mut responder in responders {
                responder.emit_signal(signal, &[]);
            }
        }
    }

    /// A tween's callback may save or load, so each is out of the list only for its own turn.
    fn follow_runs(&self) {
        let count = self.running.borrow().len();
        for _ in 0..count {
            let Some(mut running) = self.running.borrow_mut().pop_front() else { return };
            running.follow_run();
            self.running.borrow_mut().push_back(running);
        }
    }

    /// Hands the core every answer that is complete, so that a save holds it.
    pub(super) fn deliver_answers(&self) {
        let mut running = self.running.take();
        running.retain_mut(|it| it.goes_on(&self.holds, &self.waiters));
        self.running.borrow_mut().append(&mut running);
        self.on_show.borrow().iter().for_each(|it| it.open.deliver());
    }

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
        for mut text in changed {
            text.emit_signal("changed", &[]);
        }
    }

    fn offer(&self, open: &Rc<Open>) {
        let call = match open.asked().as_deref() {
            Some(Asked::Action(it)) => {
                Some((it.name().to_owned(), it.args().to_vec(), Whom::Handler))
            }
            Some(Asked::Everyone(it)) => {
                Some((it.name().to_owned(), it.args().to_vec(), Whom::Everyone))
            }
            Some(Asked::Block(it)) => Some((it.name.clone(), it.args.clone(), Whom::Block)),
            _ => None,
        };
        open.while_offered(|| match call {
            Some((name, args, whom)) => self.offer_call(open, &name, &args, whom),
            None => self.offer_text(open),
        });
    }

    fn offer_text(&self, open: &Rc<Open>) {
        let text =
            || self.on_show.borrow().iter().rfind(|it| Rc::ptr_eq(&it.open, open))?.text.clone();
        // One that a handler's own call brought out has no text yet.
        let text = text().or_else(|| {
            self.follow_locale();
            text()
        });
        let Some((signal, text)) = text.as_ref().map(Text::signal_and_argument) else { return };
        if self.listeners(signal) == 0 {
            return open.fail(format_args!(
                "nothing is connected to `{signal}`; add a StagecueDialogueBox, and set its `director`"
            ));
        }
        self.emit(signal, vslice![text, open.responder(1)]);
    }

    pub(super) fn catch_up(&self, listener: &Callable) -> Result {
        if !listener.is_valid() || listener.get_argument_count() != 2 {
            return Err(Error::misuse("`catch_up` needs a Callable of a text and a responder"));
        }
        let open = Vec::from_iter(self.on_show.borrow().iter().filter_map(|it| {
            Some((it.text.as_ref()?.signal_and_argument().1, it.open.first_responder()?))
        }));
        for (text, responder) in open {
            if responder.bind().is_open() {
                listener.call(vslice![text, responder]);
            }
        }
        Ok(())
    }

    fn offer_call(&self, open: &Rc<Open>, name: &str, args: &[Value], whom: Whom) {
        let callee = match whom {
            Whom::Block => self.registry.get(name).filter(|it| it.signature.kind != Kind::Function),
            _ => self.registry.action(name),
        };
        let answers = match (whom, &callee) {
            (Whom::Everyone, _) => self.listeners("action_requested"),
            (Whom::Handler, None) => self.listeners("action_requested").min(1),
            _ => 0,
        };
        let shared = (answers > 0).then(|| open.responder(answers));
        match (callee, whom) {
            (Some(callee), _) => self.call(callee, open, args),
            (None, _) if answers > 0 => {}
            (None, Whom::Everyone) => drop(open.responder(0)),
            (None, Whom::Block) => {
                open.fail("the game has not called `add_block` or `add_action` for it")
            }
            (None, Whom::Handler) => open.fail(self.unknown_action(name)),
        }
        if let Some(responder) = shared {
            let args: VarArray = args.iter().map(from_value).collect();
            self.emit("action_requested", vslice![name, args, responder]);
        }
    }

    fn call(&self, callee: Rc<Callee>, open: &Rc<Open>, args: &[Value]) {
        let responder = open.responder(1);
        self.responder.replace(Some(responder.clone()));
        let returned = callee.call(args);
        self.responder.take();
        match returned {
            Ok(returned) => {
                let mut running =
                    Running::new(callee, open.clone(), responder, returned, &self.waiters);
                running.follow_run();
                if running.goes_on(&self.holds, &self.waiters) {
                    self.running.borrow_mut().push_back(running);
                }
            }
            Err(why) => open.fail(why),
        }
    }

    fn unknown_action(&self, name: &str) -> String {
        let signatures = self.registry.signatures();
        let actions = signatures.iter().filter(|it| it.kind == Kind::Action);
        let hint = nearest(name, actions.map(|it| short_name(&it.name)));
        let hint = hint.map(|it| format!("; did you mean `{it}`?")).unwrap_or_default();
        format!(
            "the game has not called `add_action` for it, nor connected `action_requested`{hint}"
        )
    }

    pub(super) fn backlog(&self) -> Result<Array<Gd<StagecueLine>>> {
        let Some(mut runtime) = self.built()? else { return Ok(Array::new()) };
        let mut translator = runtime.translator();
        let entries = translator.director.states().get::<Backlog>()?.entries();
        let lines = entries.filter_map(|entry| match &entry.said {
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

/// Who has to answer a call.
#[derive(Clone, Copy)]
enum Whom {
    Handler,
    Everyone,
    Block,
}
