//! Testing and exploring a story that comes from files.

use std::rc::Rc;

use stagecue::{Play, Timestamp};
use stagecue_story::{Action, AnyStory};

use super::Harness;
use super::plan::Outlined;
use super::script::Script;

impl<G: 'static> Harness<G, serde_json::Value> {
    /// Tests a story of any format, from its start or from the place named `entry`.
    ///
    /// Every action is answered at once with no value, until you give [`Action`] another
    /// [handler](Self::handler). If the story uses the [calendar](Self::calendar), that runs from
    /// zero.
    pub fn story(game: G, story: Box<dyn AnyStory<G>>, entry: Option<&str>) -> Self {
        let start = story.start(entry);
        Self::of_story(game, story, start)
    }
}

#[cfg(feature = "graph")]
impl<G: 'static> Harness<G, Option<stagecue_graph::Value>> {
    /// Like [`story`](Harness::story) for graphs, with a start that may have arguments, and a typed
    /// result.
    pub fn graph(game: G, story: stagecue_graph::Story<G>, start: stagecue_graph::Start) -> Self {
        Self::of_story(game, Box::new(story), start.into())
    }
}

impl<G: 'static, T: 'static> Harness<G, T> {
    fn of_story(game: G, story: Box<dyn AnyStory<G>>, start: Play<T>) -> Self {
        let outlined = Rc::new(Outlined { outline: Rc::new(story.outline()), story });
        let shared = outlined.clone();
        let mut harness = Self::with_setup(game, move |director| {
            shared.story.register(director).map(|()| start.clone())
        });
        harness.plan.calendar = outlined.outline.reads_calendar.then(Timestamp::default);
        harness.plan.story = Some(outlined);
        harness.handler::<Action>(Script::reply(None))
    }
}
