//! A load at any cue changes nothing, though branches change variables under open cues.

use std::collections::VecDeque;

use proptest::prelude::*;
use proptest::sample::select;
use serde_json::{Value as Json, json};
use stagecue::{Choice, Director, Line, Listener, Request, Save, Subscription, secs};
use stagecue_graph::{Action, Blocks, Files, Start, Story, Variables};

use crate::properties::config;

const BRANCHES: usize = 3;

fn node() -> impl Strategy<Value = Json> {
    let number =
        || select(&["a", "b", "a + b", "a - 1", "b + 1", "0", "3", "6 / a", "visits('again')"][..]);
    let option = (number(), number(), any::<[bool; 2]>()).prop_map(|(shown, tested, [once, show])| {
        json!({ "text": format!("{{{shown}}}"), "if": format!("{tested} > 1"), "once": once, "show": show })
    });
    let choice = (prop::collection::vec(option, 1..4), prop::option::of(number()));
    prop_oneof![
        3 => (number(), number()).prop_map(|(a, b)| json!({ "type": "say", "speaker": format!("{{{a}}}"), "text": format!("{{{b}}}") })),
        3 => choice.prop_map(|(options, limit)| json!({ "type": "choice", "prompt": "{a}", "options": options, "timeout": limit.map(|it| format!("1 + abs({it})")) })),
        4 => (select(&["a", "b"][..]), number()).prop_map(|(var, value)| json!({ "type": "set", "var": var, "value": value })),
        1 => number().prop_map(|value| json!({ "type": "action", "name": "act", "args": [value], "result": "b" })),
        1 => number().prop_map(|value| json!({ "type": "call", "entry": "called", "args": { "a": value } })),
        1 => Just(json!({ "type": "wait", "seconds": 1 })),
    ]
}

fn any_graph() -> impl Strategy<Value = String> {
    let branches = prop::collection::vec(prop::collection::vec(node(), 1..5), BRANCHES);
    (branches, select(&["all", "first"][..])).prop_map(|(branches, until)| {
        let ids = Vec::from_iter((0..BRANCHES).map(|branch| format!("branch{branch}")));
        let mut nodes =
            vec![json!({ "id": "again", "type": "parallel", "branches": ids, "until": until })];
        nodes.push(json!({ "type": "say", "text": "{a} {b}", "next": "again" }));
        for (mut branch, id) in branches.into_iter().zip(ids) {
            branch[0]["id"] = id.into();
            nodes.extend(branch.into_iter().chain([json!({ "type": "end" })]));
        }
        nodes.push(json!({ "id": "called", "type": "say", "text": "{a}" }));
        nodes.push(json!({ "type": "set", "var": "b", "value": "a" }));
        json!({ "vars": { "a": 2, "b": { "value": 3, "scope": "run" } }, "nodes": nodes })
            .to_string()
    })
}

enum Cue {
    Line(Request<Line>),
    Choice(Request<Choice>),
    Action(Request<Action>),
}

impl Cue {
    /// All that a listener can see of it, while it is open.
    fn seen(&self) -> Option<Json> {
        match self {
            Self::Line(it) => it.is_open().then(|| json!(it.cue())),
            Self::Choice(it) => it.is_open().then(|| json!([it.cue(), it.follows, it.time_left()])),
            Self::Action(it) => it.is_open().then(|| json!(it.cue())),
        }
    }

    fn answer(self, pick: usize) {
        match self {
            Self::Line(line) => line.respond(()),
            Self::Action(action) => action.respond(Some((pick as i64 % 3).into())),
            Self::Choice(choice) => {
                let key =
                    choice.pickable().nth(pick % choice.pickable().count()).unwrap().key.clone();
                choice.pick(&key).unwrap();
            }
        }
    }
}

struct Table {
    director: Director,
    listener: Listener<Cue>,
    open: VecDeque<Cue>,
}

impl Table {
    fn new(story: &Story) -> Self {
        let mut director = Director::new();
        story.register(&mut director).unwrap();
        let player = Subscription::new("player").handle(Cue::Line).handle(Cue::Choice);
        let listener = director.connect(player.handle(Cue::Action)).unwrap();
        Self { director, listener, open: VecDeque::new() }
    }

    fn reloaded(mut self, story: &Story) -> Self {
        let (save, mut next) = (self.director.save().unwrap().to_json(), Self::new(story));
        next.director.load(&Save::from_json(&save).unwrap()).unwrap();
        next
    }

    fn look(&mut self) -> Json {
        self.director.settle(&mut ());
        self.open.extend(std::iter::from_fn(|| self.listener.try_next()));
        self.open.retain(|cue| cue.seen().is_some());
        let variables = self.director.states().get::<Variables>().unwrap();
        json!([
            Vec::from_iter(self.open.iter().map(Cue::seen)),
            format!("{variables:?}"),
            self.director.runs().len()
        ])
    }
}

/// What is open after each move. A move answers one of the open cues, or lets a second pass.
fn play(story: &Story, moves: &[(usize, usize)], saving: bool) -> Vec<Json> {
    let (mut table, mut seen) = (Table::new(story), Vec::new());
    table.director.play(Start::graph("g.json")).unwrap();
    for &(cue, pick) in moves {
        // Once with a reply on its way, and once with every cue open.
        for _ in 0..2 {
            table = if saving { table.reloaded(story) } else { table };
            seen.push(table.look());
        }
        match table.open.remove(cue % (table.open.len() + 1)) {
            Some(cue) => cue.answer(pick),
            None => table.director.tick(secs(1), &mut ()),
        }
    }
    seen
}

proptest! {
    #![proptest_config(config())]

    #[test]
    fn a_play_that_saves_at_every_cue_is_one_that_never_saved(text in any_graph(), moves in prop::collection::vec((0..12_usize, 0..6_usize), 12)) {
        let story = Story::load(Files::embedded([("g.json", text)]), &["g.json"], Blocks::new()).unwrap();
        prop_assert_eq!(play(&story, &moves, true), play(&story, &moves, false));
    }
}
