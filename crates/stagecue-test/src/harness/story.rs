//! Testing and exploring a story that comes from files.

use std::collections::{HashMap, HashSet};
use std::rc::Rc;

use stagecue::{Play, Timestamp};
use stagecue_story::model::{self, Premises};
use stagecue_story::{Action, ActionUse, AnyStory, Outline, Value};

use super::Harness;
use super::plan::{Outlined, Plain, Plan, WayIn};
use super::script::Script;

impl<G: 'static> Harness<G, serde_json::Value> {
    /// Tests a story of any format, from its start or from the place named `entry`.
    ///
    /// Until you give [`Action`] another [handler](Self::handler), a test answers each at once with no
    /// value, and the checks and the explorer also give it the results that the story can tell apart.
    /// Without `entry`, the explorer starts at each of the story's ways in as well. If the story uses
    /// the [calendar](Self::calendar), that runs from zero.
    pub fn story(game: G, story: Box<dyn AnyStory<G>>, entry: Option<&str>) -> Self {
        let start = story.start(entry);
        let modelled = model::WayIn::Start(entry.map(str::to_owned));
        Self::of_story(game, story, (start, Some(modelled)), entry.is_none())
    }
}

#[cfg(feature = "graph")]
impl<G: 'static> Harness<G, Option<stagecue_graph::Value>> {
    /// Like [`story`](Harness::story) for graphs, with a start that may have arguments, and a typed
    /// result. It is the only start that is explored.
    pub fn graph(game: G, story: stagecue_graph::Story<G>, start: stagecue_graph::Start) -> Self {
        let modelled = start.place_in(&story).map(model::WayIn::At);
        Self::of_story(game, Box::new(story), (start.into(), modelled), false)
    }
}

impl<G: 'static, T: 'static> Harness<G, T> {
    fn of_story(
        game: G,
        story: Box<dyn AnyStory<G>>,
        (start, modelled): (Play<T>, Option<model::WayIn>),
        has_other_starts: bool,
    ) -> Self {
        let outline = Rc::new(story.outline());
        let entries = outline.iter().filter(|(_, place)| has_other_starts && place.is_entry);
        let (other_ways_in, others): (Vec<_>, Vec<_>) =
            entries.filter_map(|(place, _)| Some((place, way_in(story.start_at(place)?)))).unzip();
        let ways_in = [way_in(start.clone())].into_iter().chain(others).collect();
        let (replies, sampled) = replies(&outline);
        let premises = modelled.map(|first| Premises {
            ways_in: [first]
                .into_iter()
                .chain(other_ways_in.into_iter().map(model::WayIn::At))
                .collect(),
            replies: replies.clone(),
            open_ended: sampled.clone(),
        });
        let outlined = Rc::new(Outlined { story, outline, ways_in, plain: Default::default() });

        let shared = outlined.clone();
        let mut harness = Self::with_setup(game, move |director| {
            shared.story.register(director).map(|()| start.clone())
        });
        let list = move |action: &Action| replies.get(action.name()).cloned().unwrap_or(vec![None]);
        harness = harness.handler(Script::replies_to(list));
        harness.plan.calendar = outlined.outline.reads_calendar.then(Timestamp::default);
        if let Some(premises) = premises {
            let Plan { setup, roles, tick_limit, .. } = &harness.plan;
            let (setup, roles, tick_limit) = (Rc::downgrade(setup), roles.clone(), *tick_limit);
            let tick = harness.plan.tick.clone();
            outlined.plain.get_or_init(|| Plain { premises, setup, roles, tick, tick_limit });
        }
        (harness.plan.story, harness.plan.sampled_actions) = (Some(outlined), sampled.into());
        harness
    }
}

fn way_in<G: 'static, T: 'static>(start: Play<T>) -> WayIn<G> {
    Box::new(move |director| Ok(director.play(start.clone())?.returning()))
}

/// What to answer each action with, and the actions for which that is only a sample.
fn replies(outline: &Outline) -> (HashMap<String, Vec<Option<Value>>>, HashSet<String>) {
    let (mut replies, mut sampled) = (HashMap::<_, Vec<_>>::new(), HashSet::new());
    for ActionUse { name, results, has_other_results, .. } in &outline.actions {
        let listed = replies.entry(name.clone()).or_insert(vec![None]);
        for result in results.iter().cloned().map(Some) {
            listed.extend((!listed.contains(&result)).then_some(result));
        }
        sampled.extend(has_other_results.then(|| name.clone()));
    }
    // A cue does not say which place sent it, and a result of another place's type would fail there.
    for (name, listed) in &mut replies {
        if listed[1..]
            .windows(2)
            .any(|pair| pair[0].as_ref().map(Value::ty) != pair[1].as_ref().map(Value::ty))
        {
            listed.truncate(1);
            sampled.insert(name.clone());
        }
    }
    (replies, sampled)
}
