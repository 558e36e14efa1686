//! An app's stories in a harness.

use std::rc::Rc;
use std::time::{Duration, Instant};

use bevy_ecs::world::World;
use stagecue_story::Action;
use stagecue_test::Harness;

use super::{frame_without_scenes, of_scene};
use crate::app::Handles;
use crate::backstage::Backstage;
use crate::backstage::orders::Orders;
use crate::stories::SharedStory;
use crate::stories::reading::{self, Reading};
use crate::{Director, Stories, ToPlay};

const PATIENCE: Duration = Duration::from_secs(60);

/// Reads the app's stories, once for all the apps of a harness.
pub(super) fn harness(
    mut model: World,
    scene: ToPlay,
) -> (Harness<World, serde_json::Value>, Stories) {
    let began = Instant::now();
    while Backstage::of(&mut model).awaits_stories {
        assert!(began.elapsed() < PATIENCE, "the app's stories are still loading");
        frame_without_scenes(&mut model);
        Backstage::of(&mut model).orders = Orders::default();
        reading::read_stories(&mut model);
        std::thread::yield_now();
    }
    let stories = model.get_non_send::<Stories>().cloned().unwrap_or_default();
    let mut others: Vec<SharedStory> = Vec::new();
    for loaded in stories.0.values().flatten() {
        if !others.iter().any(|other| Rc::ptr_eq(other, &loaded.story)) {
            others.push(loaded.story.clone());
        }
    }

    // As a story of its own, the explorer knows its places.
    let tested = scene.story(&model).filter(|story| story.options.is_none());
    let copy = tested.as_ref().and_then(|it| model.get_non_send::<Reading>()?.copy_of(&it.path));
    let harness = match tested.zip(copy) {
        Some((_, Err(report))) => panic!("{report}"),
        Some((tested, Ok(copy))) => {
            let own = stories.0[&tested.path].as_ref().map(|loaded| &loaded.story);
            others.retain(|other| own.is_none_or(|own| !Rc::ptr_eq(own, other)));
            let handles_actions = model.contains_non_send::<Handles<Action>>();
            let harness = Harness::story(model, copy, tested.entry.as_deref());
            if handles_actions { harness.without_handler::<Action>() } else { harness }
        }
        None => of_scene(model, scene),
    };
    let register = move |director: &mut Director| {
        others.iter().try_for_each(|story| story.borrow().register(director))
    };
    (harness.register(register), stories)
}

pub(super) fn share(stories: &Stories, world: &mut World) {
    world.remove_non_send::<Reading>();
    world.insert_non_send(stories.clone());
    Backstage::of(world).awaits_stories = false;
}
