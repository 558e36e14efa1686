//! Godot's services, its files, its values and its errors, in the shapes that the rest needs.

pub(crate) mod differences;
pub(crate) mod error;
pub(crate) mod files;
pub(crate) mod frames;
pub(crate) mod values;

use std::cell::Cell;
use std::path::PathBuf;

use godot::classes::{Engine, Os};
use godot::prelude::*;

use self::error::{Error, Result};

/// Calls a method of one of the engine's singletons.
pub(crate) fn call(singleton: &str, method: &str, args: &[Variant]) -> Variant {
    let singleton = Engine::singleton().get_singleton(singleton);
    singleton.map(|mut it| it.call(method, args)).unwrap_or_default()
}

pub(crate) fn locale() -> String {
    call("TranslationServer", "get_locale", &[]).to_string()
}

/// The one of `languages` that Godot would pick for `locale`.
pub(crate) fn nearest_language(locale: &str, languages: Vec<String>) -> Option<String> {
    let likeness = |language: &str| {
        call("TranslationServer", "compare_locales", vslice![locale, language]).to::<i64>()
    };
    let scored = languages.into_iter().rev().map(|language| (likeness(&language), language));
    scored.filter(|(score, _)| *score > 0).max_by_key(|(score, _)| *score).map(|(_, it)| it)
}

/// Whether `res://` is a folder that can be edited, and not an exported pack.
pub(crate) fn is_in_development() -> bool {
    Os::singleton().has_feature("editor")
}

pub(crate) fn on_disk(path: &str) -> PathBuf {
    call("ProjectSettings", "globalize_path", vslice![path]).to_string().into()
}

/// Within `emit_signal`, `Signal::emit` or `Object::call`, `godot` keeps quiet about a script's wrong
/// call to any Rust class, and all that shows is "Invalid call error code 1337". So what may run a
/// script goes through `Variant::call`.
pub(crate) fn emit<T: GodotClass>(object: &Gd<T>, signal: &str, args: &[Variant]) {
    Signal::from_object_signal(object, signal).to_variant().call("emit", args);
}

/// Emits a signal once the engine is idle, and keeps its object alive until then.
pub(crate) fn emit_later(object: &Gd<Object>, signal: &str, args: &[Variant]) {
    let bound: VarArray = [signal.to_variant()].iter().chain(args).cloned().collect();
    let emit = object.callable("emit_signal").bindv(&bound).unbind(1);
    emit.to_variant().call("call_deferred", &[object.to_variant()]);
}

/// Runs what may call scripts that call back. Without end, that would overflow the stack before
/// GDScript's own limit is reached.
pub(crate) fn nested<T>(work: impl FnOnce() -> Result<T>) -> Result<T> {
    const DEEPEST: usize = 32;
    thread_local!(static DEPTH: Cell<usize> = const { Cell::new(0) });
    struct Level;
    impl Drop for Level {
        fn drop(&mut self) {
            DEPTH.set(DEPTH.get() - 1);
        }
    }
    let (depth, _level) = (DEPTH.replace(DEPTH.get() + 1), Level);
    if depth >= DEEPEST {
        let why = format!("handlers have called back {DEEPEST} levels deep; one sets itself off");
        return Err(Error::misuse(why));
    }
    work()
}
