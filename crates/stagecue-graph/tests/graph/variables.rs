//! The four scopes, and the game's access to variables.

use stagecue_graph::{Blocks, Start, Story, Value, Var, Watch};

use crate::stage::*;
use crate::support::*;

/// Two graphs that each add one to a variable of each scope, and then show them.
fn counting() -> Stage {
    let scopes = ["run", "graph", "level", "global"];
    let vars = scopes.map(|it| format!(r#""{it}": {{ "value": 0, "scope": "{it}" }}"#)).join(",");
    let sets = scopes
        .map(|it| format!(r#"{{ "type": "set", "var": "{it}", "value": "{it} + 1" }}"#))
        .join(",");
    let body =
        sets + r#", { "id": "show", "type": "say", "text": "{run} {graph} {level} {global}" }"#;
    let caller = graph(&vars, &format!(r#"{body}, {{ "type": "call", "graph": "b.json" }}"#));
    Stage::playing_files([("a.json", caller), ("b.json", graph(&vars, &body))])
}

#[test]
fn each_scope_is_shared_and_lasts_as_the_manual_says() {
    let mut stage = counting();
    assert_eq!(stage.go(""), ["1 1 1 1", "2 1 2 2", "= none"]);
    stage.start(Start::graph("b.json"));
    assert_eq!(stage.go("")[0], "1 2 3 3");
    stage.variables().clear_level();
    stage.start(Start::graph("b.json"));
    assert_eq!(stage.go("")[0], "1 3 1 4");
    assert_eq!(stage.variables().visits("b.json", "show").unwrap(), 3);
}

#[test]
fn the_game_reads_and_writes_variables_of_every_scope() {
    let mut stage = counting();
    stage.cues(1);
    let run = Var::of_run(stage.run.id(), "run");
    for variable in [run, Var::of_graph("b.json", "graph"), "level".into(), "global".into()] {
        stage.variables().set(variable, 10).unwrap();
        assert_eq!(stage.variables().get(variable).unwrap(), Value::Int(10));
    }
    assert_eq!(stage.go("")[0], "11 11 11 11");
    assert_says(stage.variables().get(run).unwrap_err(), &["not playing"]);
}

#[test]
fn a_write_that_makes_no_sense_is_refused_and_changes_nothing() {
    let mut stage =
        Stage::playing(&graph(r#""rate": 0.5, "cap": { "value": 1, "const": true }"#, ""));
    let variables = stage.variables();
    assert_says(variables.set("rate", "x").unwrap_err(), &["`rate`", "a float"]);
    assert_says(variables.set("rate", f64::NAN).unwrap_err(), &["finite"]);
    assert_says(variables.set("cap", 2).unwrap_err(), &["constant"]);
    assert_says(variables.set("rat", 2).unwrap_err(), &["did you mean `rate`"]);
    let expected =
        [(Some("g.json"), "rate", &Value::Float(0.5)), (Some("g.json"), "cap", &Value::Int(1))];
    assert_eq!(variables.iter().collect::<Vec<_>>(), expected);
    assert_says(counting().variables().get("graph").unwrap_err(), &["Var::of_graph"]);
}

#[test]
fn a_watch_reports_each_change_once_even_from_a_load() {
    let (mut stage, mut watch) = (counting(), Watch::new("global"));
    let mut changed = |stage: &mut Stage| watch.changed(stage.variables()).unwrap();
    assert_eq!([changed(&mut stage), changed(&mut stage)], [Some(0.into()), None]);
    let save = stage.save();
    stage.cues(1);
    assert_eq!([changed(&mut stage), changed(&mut stage)], [Some(1.into()), None]);
    stage.load(&save).unwrap();
    assert_eq!(changed(&mut stage), Some(0.into()));
}

fn with_gold() -> Blocks<Game> {
    let mut blocks = Blocks::new();
    blocks.bind("gold", |game: &mut Game| &mut game.gold);
    blocks
}

#[test]
fn a_bound_variable_is_the_games_own_field() {
    let nodes = r#"{ "type": "say", "text": "{gold}" }, { "id": "pay", "type": "set", "var": "gold", "value": "gold - 5" },
                   { "type": "say", "text": "{gold}", "next": "pay" }"#;
    let mut stage = Stage::with_blocks([("g.json", graph(r#""gold": 0"#, nodes))], with_gold());
    stage.game.gold = 7;
    assert_eq!(stage.cues(1), ["7"]);
    stage.game.gold = 8;
    assert_eq!((stage.cues(1), stage.game.gold), (vec!["3".to_owned()], 3));
    assert_says(&stage.go("")[0], &["`pay`", "-2 is out of range"]);
    assert_eq!(stage.game.gold, 3);
}

#[test]
fn a_bound_variable_of_another_type_is_refused_at_load() {
    let refused = Story::load(files_of(&graph(r#""gold": 0.5"#, "")), &["g.json"], with_gold());
    assert_one_error(&refused.unwrap_err(), &["`gold`", "in the game"]);
}

#[test]
fn a_binding_that_no_graph_declares_is_reported() {
    let load = |vars| Story::load(files_of(&graph(vars, "")), &["g.json"], with_gold());
    assert_one_error(&load(r#""glod": 0"#).unwrap_err(), &["binds `gold`", "no graph declares"]);
    assert_says(load(r#""coins": 0"#).unwrap().warnings(), &["binds `gold`"]);
    assert!(load(r#""glod": 0, "gold": 0"#).unwrap().warnings().diagnostics().is_empty());
}

#[test]
fn what_another_chapter_saved_is_kept_for_it() {
    let mut first = counting();
    first.go("");
    let mut second = Stage::playing(&graph("", ""));
    second.load(&first.save()).unwrap();
    first.load(&second.save()).unwrap();
    first.start(Start::graph("b.json"));
    assert_eq!(first.go("")[0], "1 2 3 3");
}
