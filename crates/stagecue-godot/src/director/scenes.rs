//! The director's node, for a game that is written in Rust.

use std::cell::{Cell, RefCell};
use std::collections::BTreeMap;
use std::rc::Rc;

use godot::prelude::*;
use serde::Serialize;
use serde::de::DeserializeOwned;
use stagecue::{Director, Play, Result, SceneFn, SceneKey};

use super::node::StagecueDirector;
use super::run::StagecueRun;
use crate::game::Game;

type SetUp = Rc<dyn Fn(&mut Director<Game>) -> Result>;

/// Async fn scenes on a [`StagecueDirector`]. They share its stages, signals and saves with the
/// stories. GDScript plays one by its name, and so does a graph's `call`.
///
/// The node makes its [`Director`] anew whenever it reads its stories again, and loads the runs
/// into that. So what is to last goes through `register` and `set_up`.
pub trait Scenes {
    /// Adds a scene, in place of any earlier one of its name. Do it before loading a save.
    ///
    /// # Errors
    ///
    /// As for [`Director::register`].
    fn register<A: DeserializeOwned + 'static, T: Serialize, Shape>(
        &self,
        name: &str,
        scene: impl SceneFn<Game, A, T, Shape> + Clone,
    ) -> Result<SceneKey<A, T>>;

    /// Has `set_up` called on each new director, to add state slots, versioned scenes, limits or
    /// listeners for cues of your own. Its error refuses the call that needed the director.
    fn set_up(&self, set_up: impl Fn(&mut Director<Game>) -> Result + 'static);

    /// Starts a scene in the next tick. Unlike the core's handle, the run outlasts a reload.
    ///
    /// # Errors
    ///
    /// As for [`Director::play`], and during a scene's closure or a story's function.
    fn play<T>(&self, scene: impl Into<Play<T>>) -> Result<Gd<StagecueRun>>;

    /// Lends the director, to send a signal or to look at runs and state. Tick, save and load
    /// through the node.
    ///
    /// # Errors
    ///
    /// During a scene's closure or a story's function.
    fn with_director<R>(&self, borrow: impl FnOnce(&mut Director<Game>) -> R) -> Result<R>;
}

impl Scenes for Gd<StagecueDirector> {
    fn register<A: DeserializeOwned + 'static, T: Serialize, Shape>(
        &self,
        name: &str,
        scene: impl SceneFn<Game, A, T, Shape> + Clone,
    ) -> Result<SceneKey<A, T>> {
        let key = Director::new().register(name, scene.clone())?;
        let own_name = name.to_owned();
        let register =
            move |it: &mut Director<Game>| it.register(&own_name, scene.clone()).map(drop);
        let set_ups = &StagecueDirector::conductor(self).set_ups;
        set_ups.scenes.borrow_mut().insert(name.to_owned(), Rc::new(register));
        set_ups.is_changed.set(true);
        Ok(key)
    }

    fn set_up(&self, set_up: impl Fn(&mut Director<Game>) -> Result + 'static) {
        let set_ups = &StagecueDirector::conductor(self).set_ups;
        set_ups.others.borrow_mut().push(Rc::new(set_up));
        set_ups.is_changed.set(true);
    }

    fn play<T>(&self, scene: impl Into<Play<T>>) -> Result<Gd<StagecueRun>> {
        let conductor = StagecueDirector::conductor(self);
        Ok(conductor.run_object(&conductor.start(scene.into())?))
    }

    fn with_director<R>(&self, borrow: impl FnOnce(&mut Director<Game>) -> R) -> Result<R> {
        let conductor = StagecueDirector::conductor(self);
        conductor.may_have_changed.set(true);
        Ok(borrow(&mut conductor.runtime()?.director))
    }
}

#[derive(Default)]
pub(super) struct SetUps {
    scenes: RefCell<BTreeMap<String, SetUp>>,
    others: RefCell<Vec<SetUp>>,
    is_changed: Cell<bool>,
}

impl SetUps {
    pub(super) fn apply(&self, director: &mut Director<Game>) -> Result {
        let (others, scenes) = (self.others.borrow().clone(), self.scenes.borrow().clone());
        others.iter().chain(scenes.values()).try_for_each(|set_up| set_up(director))
    }

    pub(super) fn names(&self) -> Vec<String> {
        self.scenes.borrow().keys().cloned().collect()
    }

    pub(super) fn take_change(&self) -> bool {
        self.is_changed.take()
    }
}
