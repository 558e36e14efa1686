//! The example story, tested as a game's own would be.

use stagecue::secs;
use stagecue_graph::{Blocks, Files, Start, Story, Value, Variables};
use stagecue_test::{FindingKind, Harness};

fn lighthouse() -> Harness<(), Option<Value>> {
    let files = Files::folder(concat!(env!("CARGO_MANIFEST_DIR"), "/../examples/lighthouse"));
    let story = Story::load(files, &["main.json"], Blocks::new()).unwrap();
    Harness::graph((), story, Start::graph("main.json"))
}

#[test]
fn haggling_pays_for_the_wick_that_makes_the_lamp_bright() {
    lighthouse().run(async |t| {
        for key in ["shop", "haggle", "oil", "wick", "leave", "go", "hold"] {
            t.lines().await;
            t.pick(key).await;
        }
        t.lines().await;
        assert_eq!(t.end().await, Some("bright".into()));
        let saved = t.director().states().get::<Variables>().unwrap().get("ships_saved");
        assert_eq!(saved, Ok(1.into()));
    });
}

#[test]
fn standing_still_on_the_causeway_spills_the_oil() {
    lighthouse().run(async |t| {
        for key in ["shop", "oil", "leave", "go"] {
            t.lines().await;
            t.pick(key).await;
        }
        t.lines().await;
        t.wait(secs(5)).await;
        t.lines().await;
        assert!(t.transcript().to_string().contains("> (time runs out)\n! shake [2]\n"));
        assert_eq!(t.end().await, Some("aground".into()));
    });
}

#[test]
fn the_story_can_be_saved_and_skipped_anywhere() {
    let story = lighthouse().routes(2);
    story.check_saving().and(story.check_skipping()).unwrap();
}

#[test]
fn a_first_night_has_three_endings_no_fault_and_reaches_all_but_the_second_night_line() {
    let report = lighthouse().explore();
    assert!(report.is_exhaustive(), "{report}");
    assert_eq!(report.endings().len(), 3, "{report}");
    let findings: Vec<_> = report.findings().iter().map(|it| (it.kind(), it.node())).collect();
    assert_eq!(findings, [(FindingKind::Unreached, Some("again"))], "{report}");
}
