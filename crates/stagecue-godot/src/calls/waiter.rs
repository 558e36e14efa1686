//! Waiting for a signal or a coroutine. `waiter.gd` does the work.

use std::cell::OnceCell;

use godot::classes::GDScript;
use godot::prelude::*;

/// The compiled script. A director owns it, as nothing of Godot's may outlive the engine.
#[derive(Default)]
pub(crate) struct Waiters(OnceCell<Gd<GDScript>>);

/// A coroutine runs on when this is dropped, unless it was stopped.
pub(super) struct Waiter(Gd<Object>);

impl Waiters {
    pub(super) fn for_signal(&self, signal: &Signal) -> Waiter {
        self.start("wait_for", signal.to_variant())
    }

    pub(super) fn for_coroutine(&self, coroutine: Variant) -> Waiter {
        self.start("follow", coroutine)
    }

    fn start(&self, method: &str, awaited: Variant) -> Waiter {
        let script = self.0.get_or_init(|| {
            let mut script = GDScript::new_gd();
            script.set_source_code(include_str!("waiter.gd"));
            script.reload();
            script
        });
        let mut waiter: Gd<Object> = script.clone().call("new", &[]).to();
        waiter.call(method, &[awaited]);
        Waiter(waiter)
    }
}

impl Waiter {
    /// What the coroutine returned, or the signal's first argument, once that has come.
    pub(super) fn result(&self) -> Option<Variant> {
        self.0.get("is_over").booleanize().then(|| self.0.get("result"))
    }

    /// Whether it can no longer end, as something that it needs has been freed.
    pub(super) fn is_lost(&mut self) -> bool {
        self.0.call("is_lost", &[]).booleanize()
    }

    /// Finishes the tweens, timers, animations and commands that it waits for. That runs scripts.
    pub(super) fn hurry(&mut self) {
        self.0.call("hurry", &[]);
    }

    pub(super) fn set_paused(&mut self, is_paused: bool) {
        self.0.call("set_paused", vslice![is_paused]);
    }

    pub(super) fn stop(&mut self) {
        self.0.call("stop", &[]);
    }
}

impl Drop for Waiter {
    fn drop(&mut self) {
        self.0.call("let_go", &[]);
    }
}
