//! Handing a line, a choice or an action to whoever answers it.

use std::rc::Rc;

use godot::prelude::*;
use stagecue_story::Value;

use super::conductor::Conductor;
use super::showing::Text;
use crate::calls::callee::Callee;
use crate::calls::running::Running;
use crate::calls::signature::{Kind, short_name};
use crate::cues::asked::Asked;
use crate::cues::changes::Cause;
use crate::cues::open::Open;
use crate::engine::error::{Error, Result, hint};
use crate::engine::values::from_value;

/// Who has to answer a call.
#[derive(Clone, Copy)]
enum Whom {
    Handler,
    Everyone,
    Block,
}

impl Conductor {
    pub(super) fn offer(&self, open: &Rc<Open>) {
        let call = open.asked().and_then(|asked| {
            let whom = match *asked {
                Asked::Everyone(_) => Whom::Everyone,
                Asked::Block(_) => Whom::Block,
                _ => Whom::Handler,
            };
            asked.call().map(|(name, args)| (name.to_owned(), args.to_vec(), whom))
        });
        match call {
            Some((name, args, whom)) => self.track(open, Cause::Code, || {
                open.while_offered(|| self.offer_call(open, &name, &args, whom));
            }),
            None => open.while_offered(|| self.offer_text(open)),
        }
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
                let (observer, status) = (self.observer(open), open.status());
                let mut running = Running::new(
                    callee,
                    open.clone(),
                    responder,
                    returned,
                    observer,
                    &self.waiters,
                );
                // The save has the game as it was before the tween, and the player saw it further on.
                if status.is_restored && open.is_tracked() {
                    running.step(status.elapsed);
                }
                running.follow_run();
                if running.goes_on(&self.holds, &self.waiters) {
                    self.running.borrow_mut().push_back(running);
                }
            }
            Err(why) => open.fail(why),
        }
    }

    fn unknown_action(&self, name: &str) -> String {
        match self.registry.get(name).map(|it| it.signature.kind) {
            Some(Kind::Function) => return "it was added as a function; use `add_action`".into(),
            Some(Kind::Block) => return "it was added as a block; use `add_action`".into(),
            _ => {}
        }
        let signatures = self.registry.signatures();
        let actions = signatures.iter().filter(|it| it.kind == Kind::Action);
        let hint = hint(name, actions.map(|it| short_name(&it.name)));
        format!(
            "the game has not called `add_action` for it, nor connected `action_requested`{hint}"
        )
    }
}
