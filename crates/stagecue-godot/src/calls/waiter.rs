//! Waiting for a signal or a coroutine. `waiter.gd` does the work.

use std::cell::OnceCell;
use std::time::Duration;

use godot::classes::GDScript;
use godot::prelude::*;

/// The compiled script. A director owns it, as nothing of Godot's may outlive the engine.
#[derive(Default)]
pub(crate) struct Waiters(OnceCell<Gd<GDScript>>);

/// A coroutine runs on when this is dropped, unless it was stopped.
pub(super) struct Waiter(Variant);

/// When the game's scripts run on an action's behalf.
#[derive(Clone, Copy, Debug, GodotConvert)]
#[godot(via = i64)]
pub(crate) enum Moment {
    Resuming,
    Resumed,
    /// Its tween has finished a step.
    Stepped,
}

impl Waiters {
    pub(super) fn for_signal(&self, signal: &Signal, observer: &Callable) -> Waiter {
        self.start("wait_for", signal.to_variant(), observer)
    }

    pub(super) fn for_coroutine(&self, coroutine: Variant, observer: &Callable) -> Waiter {
        self.start("follow", coroutine, observer)
    }

    fn start(&self, method: &str, awaited: Variant, observer: &Callable) -> Waiter {
        let waiter = self.script().call("new", &[]);
        waiter.call("set", vslice!["observer", *observer]);
        waiter.call(method, &[awaited]);
        Waiter(waiter)
    }

    /// Leaves the coroutines that await `signal` where they are, for good.
    pub(crate) fn abandon(&self, signal: &Signal) {
        self.script().call("abandon", &[signal.to_variant()]);
    }

    fn script(&self) -> Gd<GDScript> {
        let script = self.0.get_or_init(|| {
            let mut script = GDScript::new_gd();
            script.set_source_code(include_str!("waiter.gd"));
            script.reload();
            script
        });
        script.clone()
    }
}

impl Waiter {
    /// What the coroutine returned, or the signal's first argument, once that has come.
    pub(super) fn result(&self) -> Option<Variant> {
        let get = |property: &str| self.0.call("get", vslice![property]);
        get("is_over").booleanize().then(|| get("result"))
    }

    /// Whether it can no longer end, as something that it needs has been freed.
    pub(super) fn is_lost(&self) -> bool {
        self.0.call("is_lost", &[]).booleanize()
    }

    /// Finishes the tweens, timers, animations and commands that it waits for. That runs scripts.
    pub(super) fn hurry(&self) {
        self.0.call("hurry", &[]);
    }

    /// Moves on the tween that it waits for. That runs scripts.
    pub(super) fn step(&self, time: Duration) {
        self.0.call("step", vslice![time.as_secs_f64()]);
    }

    /// Whether it is time to look at what that tween moves.
    pub(super) fn take_turn_to_sample(&self) -> bool {
        self.0.call("take_turn_to_sample", &[]).booleanize()
    }

    pub(super) fn set_paused(&self, is_paused: bool) {
        self.0.call("set_paused", vslice![is_paused]);
    }

    pub(super) fn stop(&self) {
        self.0.call("stop", &[]);
    }
}

impl Drop for Waiter {
    fn drop(&mut self) {
        self.0.call("let_go", &[]);
    }
}
