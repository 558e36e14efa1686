//! Saying what to play.

use bevy_ecs::world::World;
use stagecue::Play;

use crate::SceneResult;

/// What [`play`](crate::StagecueCommands::play) takes: a name, a [`Play`] or a `Story`.
#[derive(Clone, Debug)]
pub struct ToPlay(pub(crate) What);

#[derive(Clone, Debug)]
pub(crate) enum What {
    /// A story's path, or else a scene's name.
    Named(String),
    Play(Play),
    #[cfg(feature = "stories")]
    Story(crate::Story),
}

impl ToPlay {
    #[cfg(all(feature = "stories", feature = "harness"))]
    pub(crate) fn story(&self, world: &World) -> Option<crate::Story> {
        match &self.0 {
            What::Named(name) if crate::Stories::has(world, name) => Some(crate::Story::new(name)),
            What::Story(story) => Some(story.clone()),
            _ => None,
        }
    }

    #[cfg_attr(not(feature = "stories"), expect(unused_variables))]
    pub(crate) fn start(&self, world: &World) -> SceneResult<Play> {
        match &self.0 {
            #[cfg(feature = "stories")]
            What::Named(name) if crate::Stories::has(world, name) => {
                crate::Story::new(name).start(world)
            }
            #[cfg(feature = "stories")]
            What::Story(story) => story.start(world),
            What::Named(name) => Ok(Play::named(name, ())),
            What::Play(play) => Ok(play.clone()),
        }
    }
}

impl From<&str> for ToPlay {
    fn from(name: &str) -> Self {
        name.to_owned().into()
    }
}

impl From<String> for ToPlay {
    fn from(name: String) -> Self {
        Self(What::Named(name))
    }
}

impl<T> From<Play<T>> for ToPlay {
    fn from(play: Play<T>) -> Self {
        Self(What::Play(play.returning()))
    }
}
