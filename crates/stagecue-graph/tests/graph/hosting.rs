//! Graphs among Rust scenes, listeners and the game's own blocks.

use stagecue::{ErrorKind, Play, Result, Scene, Skip, Subscription, secs};
use stagecue_graph::{Action, Blocks, Done, Port, Signature, Start, Story, Type, Value};

use crate::stage::*;
use crate::support::*;

#[test]
fn a_graph_calls_a_rust_scene_that_calls_a_graph_and_all_of_it_saves() {
    #[derive(serde::Deserialize)]
    struct Duel {
        rounds: i64,
    }
    async fn duel(cx: Scene<Game>, duel: Duel) -> Result<i64> {
        cx.say("Rust", "En garde").await?;
        let score = cx.call(Start::graph("g.json").entry("score").arg("n", duel.rounds)).await?;
        Ok(score.and_then(|it| it.get::<i64>()).unwrap() + 1)
    }
    let nodes = r#"{ "type": "call", "scene": "duel", "args": { "rounds": 3 }, "result": "n" }, { "type": "end", "value": "n" },
                   { "id": "score", "type": "say", "text": "{n} rounds" }, { "type": "end", "value": "n * 10" }"#;
    let mut stage = Stage::playing(&graph(r#""n": 0"#, nodes));
    stage.director.register("duel", duel).unwrap();
    assert_eq!(
        stage.run("", usize::MAX, Loading::AtEveryWait),
        ["Rust: En garde", "3 rounds", "= 31"]
    );
}

#[test]
fn a_scene_takes_no_argument_one_or_a_tuple() {
    let nodes = r#"{ "type": "call", "scene": "none" }, { "type": "call", "scene": "one", "args": ["'A'"] },
                   { "type": "call", "scene": "two", "args": ["'B'", 2] }, { "id": "lost", "type": "call", "scene": "absent" }"#;
    let mut stage = Stage::playing(&graph("", nodes));
    stage.director.register("none", |cx: Scene<Game>| cx.say("0", "-")).unwrap();
    stage.director.register("one", |cx: Scene<Game>, text: String| cx.say("1", text)).unwrap();
    stage
        .director
        .register("two", |cx: Scene<Game>, (text, n): (String, u8)| cx.say(n.to_string(), text))
        .unwrap();
    let transcript = stage.go("");
    assert_eq!(transcript[..3], ["0: -", "1: A", "2: B"]);
    assert_says(&transcript[3], &["`lost`", "`absent`", "not registered"]);
}

#[test]
fn a_start_that_does_not_fit_the_graph_is_refused_by_name() {
    let mut stage = Stage::playing(&graph(
        r#""n": 0, "c": { "value": 1, "const": true }"#,
        r#"{ "id": "gate", "type": "end" }"#,
    ));
    stage.go("");
    assert_says(stage.director.play(Start::graph("h.json")).unwrap_err(), &["`h.json`"]);
    let start = || Start::graph("./g.json");
    for (start, words) in [
        (start().entry("gat"), "mean `gate`"),
        (start().arg("m", 1), "variable `m`"),
        (start().arg("n", "x"), "an int"),
        (start().arg("c", 2), "constant"),
    ] {
        stage.start(start);
        assert_says(&stage.go("")[0], &["failed", words]);
    }
}

#[test]
fn an_actions_reply_fills_its_result_and_no_reply_leaves_it() {
    let text = graph(
        r#""r": 0.5"#,
        r#"{ "id": "a", "type": "action", "name": "roll", "result": "r" }, { "type": "end", "value": "r" }"#,
    );
    let ending = |reply: Option<Value>| {
        let mut stage = Stage::playing(&text);
        stage.reply = reply;
        stage.go("").pop().unwrap()
    };
    assert_eq!([ending(Some(4.into())), ending(None)], ["= 4", "= 0.5"]);
    assert_says(ending(Some("x".into())), &["`a`", "`r`", "a float"]);
}

#[test]
fn an_action_with_all_waits_for_every_participant() {
    let nodes = r#"{ "type": "action", "name": "fade", "all": true, "result": "r" }, { "type": "end", "value": "r" }"#;
    let mut stage = Stage::playing(&graph(r#""r": 0"#, nodes));
    let [sound, screen] = ["sound", "screen"].map(|name| {
        stage.director.connect(Subscription::new(name).participate::<Action>(|it| it)).unwrap()
    });
    stage.tick();
    screen.try_next().unwrap().respond(Some(7.into()));
    stage.tick();
    assert!(!stage.run.has_ended());
    sound.try_next().unwrap().respond(None);
    assert_eq!(stage.go(""), ["= 7"]);
}

#[test]
fn a_scheduled_graph_plays_later_as_its_own_run() {
    let nodes = r#"{ "type": "schedule", "scene": "letter.json", "args": { "to": "'Ann'" }, "at": "now() + 60", "stage": "post" },
                   { "type": "say", "text": "Sent" }, { "type": "wait", "seconds": 100 }"#;
    let letter = graph(r#""to": """#, r#"{ "type": "say", "text": "Dear {to}, it is {now()}." }"#);
    let mut stage = Stage::playing_files([("g.json", graph("", nodes)), ("letter.json", letter)]);
    assert_eq!(
        stage.run("", usize::MAX, Loading::AtEveryWait),
        ["Sent", "Dear Ann, it is 60.", "= none"]
    );
}

const SHORT: &str = r#"{ "nodes": [{ "type": "say", "text": "A" }, { "type": "wait", "seconds": 600 },
    { "type": "action", "name": "give" }, { "type": "choice", "options": [{ "text": "B" }] }] }"#;

#[test]
fn a_graph_holds_its_stage_and_can_be_cancelled() {
    let mut stage = Stage::playing(SHORT);
    stage.cues(1);
    let refused = stage.director.play(Start::graph("g.json")).unwrap_err();
    assert!(matches!(refused.kind(), ErrorKind::Busy { holder, .. } if holder == "g.json"));
    stage.run.cancel();
    assert_eq!(stage.go(""), ["cancelled"]);
    stage.start(Play::from(Start::graph("g.json")).queued());
    assert_eq!(stage.cues(1), ["A"]);
}

#[test]
fn skipping_passes_lines_and_waits_but_not_actions_and_choices() {
    let mut stage = Stage::playing(SHORT);
    stage.run.skip(Skip::All);
    assert_eq!(stage.go(""), ["! give []", "? B"]);
    assert!(stage.frames < 100);
}

#[test]
fn a_director_takes_one_story() {
    let mut stage = Stage::playing(SHORT);
    let other = Story::load(files_of(EVERYTHING), &["g.json"], Blocks::new()).unwrap();
    assert_says(other.register(&mut stage.director).unwrap_err(), &["already has a story"]);
}

fn shop(done: fn(i64) -> Done) -> Blocks<Game> {
    let buy = Signature::new("shop.buy")
        .input(Port::value("price", Type::Int).default(2))
        .output(Port::value("left", Type::Int))
        .output(Port::event("broke"));
    let mut blocks = Blocks::new();
    let run = move |cx: Scene<Game>, inputs: stagecue_graph::Inputs| async move {
        let price: u8 = inputs.get("price")?;
        cx.apply(move |game| game.log.push(format!("paid {price}")));
        cx.say("Shop", "Wrapping").await?;
        cx.wait(secs(1)).await;
        Ok(done(10 - i64::from(price)))
    };
    blocks.add_fn(buy, run).unwrap();
    let gold = Signature::new("shop.gold").output(Port::value("amount", Type::Int));
    blocks.add_pure_fn(gold, |game, _| Ok(game.gold.into())).unwrap();
    blocks
}

const SHOPPING: &str = r#"{ "vars": { "n": 0 }, "nodes": [
    { "type": "shop.buy", "left": "n" }, { "type": "say", "text": "{n}" },
    { "type": "shop.gold", "amount": "n" },
    { "id": "dear", "type": "Shop.Buy", "price": "n + shop.gold()", "broke": "out" }, { "type": "say", "text": "Never" },
    { "id": "out", "type": "end", "value": "n" }] }"#;

#[test]
fn a_custom_block_awaits_branches_gives_values_and_acts_once_across_loads() {
    let blocks =
        shop(|left| if left < 0 { Done::exit("broke") } else { Done::next().with("left", left) });
    let mut stage = Stage::with_blocks([("g.json", SHOPPING.to_owned())], blocks);
    stage.game.gold = 6;
    let transcript = stage.run("", usize::MAX, Loading::AtEveryWait);
    assert_eq!(transcript, ["Shop: Wrapping", "8", "Shop: Wrapping", "= 6"]);
    assert_eq!(stage.game.log, ["paid 2", "paid 12"]);
}

#[test]
fn a_custom_block_that_breaks_its_signature_fails_the_run() {
    let failure = |done, gold| {
        let mut stage = Stage::with_blocks([("g.json", SHOPPING.to_owned())], shop(done));
        stage.game.gold = gold;
        stage.go("").pop().unwrap()
    };
    assert_says(failure(|_| Done::exit("poor"), 0), &["`poor`", "shop.buy"]);
    assert_says(failure(|_| Done::next().with("rest", 1), 0), &["`rest`"]);
    assert_says(failure(|_| Done::next().with("left", "x"), 0), &["`left`", "an int"]);
    assert_says(failure(|_| Done::next(), 200), &["`dear`", "`400`", "u8"]);
}

#[test]
fn a_graph_that_schedules_itself_without_end_fails_within_the_tick() {
    let mut stage = Stage::playing(&graph("", r#"{ "id": "a", "type": "schedule", "next": "a" }"#));
    stage.director.limits_mut().steps_per_tick = 50;
    let events = stage.director.observe::<stagecue::Event>().unwrap();
    stage.tick();
    assert!(matches!(stage.run.outcome(), Some(stagecue::Outcome::Failed(_))));
    assert!(std::iter::from_fn(|| events.try_next()).count() < 300);
    assert!(stage.director.runs().is_empty());
}

#[test]
fn rewinding_takes_back_variables_visits_and_once_marks() {
    let nodes = r#"{ "id": "ask", "type": "choice", "options": [{ "text": "Take {n} {visits('ask')}", "once": true }] },
                   { "type": "set", "var": "n", "value": "n + 1" }, { "type": "say", "text": "Got {n}" }"#;
    let mut stage = Stage::playing(&graph(r#""n": { "value": 0, "scope": "global" }"#, nodes));
    let mut history = stagecue::History::new(&mut stage.director, "main", 8).unwrap();
    assert_eq!(stage.go(""), ["? Take 0 1"]);
    history.record(&mut stage.director, || ()).unwrap();
    assert_eq!(stage.run("1", 1, Loading::Never), ["Got 1"]);
    history.record(&mut stage.director, || ()).unwrap();
    history.rewind(&mut stage.director, 1).unwrap().unwrap();
    stage.after_load();
    assert_eq!(stage.go("1"), ["? Take 0 1", "Got 1", "= none"]);
}

#[test]
fn a_line_carries_its_markup_its_id_and_what_else_the_node_says() {
    let story = Story::load(files_of(EVERYTHING), &["g.json"], Blocks::new()).unwrap();
    let mut director = stagecue::Director::new();
    story.register(&mut director).unwrap();
    let lines = director.listen::<stagecue::Line>().unwrap();
    director.play(Start::graph("g.json")).unwrap();
    director.settle(&mut ());
    let expected = stagecue::Line::new("[b]3[/b] <&> {coins}\n\u{1b} _x001B_").speaker("Ann [b]");
    let mut expected =
        expected.variant("sad").tag("a,b").tag("c").id("g.json#hello").arg("gold", 3);
    expected.args.push("name", "Ann [b]");
    expected.note_speaker_template("{name}");
    assert_eq!(*lines.try_next().unwrap().cue(), expected);
}

#[test]
fn a_reload_is_refused_if_a_new_graph_has_the_name_of_a_scene() {
    let line = r#"{ "id": "a", "type": "say", "text": "A" }"#;
    let mut stage =
        Stage::playing_files([("g.json", graph("", line)), ("shop.json", graph("", ""))]);
    stage.director.register("shop.json", async |_: stagecue::Scene<Game>| Ok(())).unwrap();
    let edited = graph("", &format!(r#"{line}, {{ "type": "call", "graph": "shop.json" }}"#));
    assert_says(stage.edit("g.json", &edited).unwrap_err(), &["shop.json"]);
    assert_eq!(stage.go(""), ["A", "= none"]);
}
