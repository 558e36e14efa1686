//! How long it takes to prove a quest, traces and all.

use serde_json::{Map, Value, json};
use stagecue_graph::{Blocks, Files, Story};
use stagecue_test::{FindingKind, Harness};

use crate::contest::{Entrant, Keep, Unit, Workload, time_each};

const FLAGS: usize = 20;
const TOPICS: usize = 40;
/// How many of the topics that pay need a flag.
const GATED: usize = 4;
const FARE: usize = 12;

pub(crate) fn workloads() -> Vec<Workload> {
    let row = |name: &str, chapters| Workload {
        name: name.into(),
        unit: Unit::Milliseconds,
        goal: None,
        ours: Entrant::new("stagecue", move || prove(chapters)),
        peers: Vec::new(),
        floor: None,
        keep: Keep::Best,
    };
    vec![row("proof_quest", 1), row("proof_quest_long", 10)]
}

/// A hub of once-only topics: half set a flag, and half pay a coin. The ship needs the fare and half
/// of the flags, so whoever gambles too much is stuck. What is left of the purse goes to the next hub.
fn chapter(number: usize, variables: &mut Map<String, Value>) -> Vec<Value> {
    let name = |what: &str, index: usize| format!("{what}_{number}_{index}");
    let (hub, ship, dice) = (name("hub", 0), name("ship", 0), name("dice", 0));
    let set = |variable: &str, value: &str| json!({ "type": "set", "var": variable, "value": value, "next": hub });
    let (mut options, mut nodes) = (Vec::new(), Vec::new());
    for topic in 0..TOPICS {
        let id = name("topic", topic);
        let mut option = json!({ "text": format!("Topic {topic}"), "once": true, "next": id });
        nodes.push(json!({ "id": id, "type": "say", "text": format!("About {topic}.") }));
        if topic < FLAGS {
            variables.insert(name("flag", topic), false.into());
            nodes.push(set(&name("flag", topic), "true"));
        } else {
            option["if"] = json!((topic < FLAGS + GATED).then(|| name("flag", topic * 7 % FLAGS)));
            nodes.push(set("coins", "coins + 1"));
        }
        options.push(option);
    }
    let flags = Vec::from_iter((0..FLAGS / 2).map(|flag| name("flag", flag))).join(" and ");
    options.extend([
        json!({ "text": "Gamble", "if": "coins >= 3", "next": dice }),
        json!({ "text": "Wait", "next": hub }),
        json!({ "text": "Sail", "if": format!("coins >= {FARE} and {flags}"), "next": ship }),
    ]);
    nodes.insert(0, json!({ "id": hub, "type": "choice", "options": options }));
    nodes.extend([
        json!({ "id": dice, "type": "say", "text": "You lose." }),
        set("coins", "coins - 3"),
        json!({ "id": ship, "type": "set", "var": "coins", "value": format!("min(coins - {FARE}, 2)") }),
    ]);
    nodes
}

fn prove(chapters: usize) -> f64 {
    let mut variables = Map::from_iter([("coins".to_owned(), 0.into())]);
    let nodes = Vec::from_iter((0..chapters).flat_map(|it| chapter(it, &mut variables)));
    let files =
        Files::embedded([("quest.json", json!({ "vars": variables, "nodes": nodes }).to_string())]);
    let story = Story::load(files, &["quest.json"], Blocks::new()).expect("the quest is sound");
    let harness = Harness::story((), Box::new(story), None);
    time_each(1, || {
        let report = harness.explore();
        let soft_locks = report.findings().iter().filter(|it| it.kind() == FindingKind::Stuck);
        assert!(report.is_exhaustive() && report.has_shortest_traces(), "{report}");
        assert_eq!((soft_locks.count(), report.endings().len()), (chapters, 1), "{report}");
        assert!(report.covered().states > 1e12 * chapters as f64, "{report}");
    })
}
