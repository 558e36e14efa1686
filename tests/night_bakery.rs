//! The Yarn example, tested as a game's own story would be.

use stagecue_test::Harness;
use stagecue_yarn::{Files, Library, Story};

fn story() -> Story {
    let files = Files::folder(concat!(env!("CARGO_MANIFEST_DIR"), "/../examples/night_bakery"));
    Story::load("bakery", files, &["bakery.yarnproject"], Library::new()).unwrap()
}

#[test]
fn three_loaves_and_the_gossip_lead_to_berthes_secret() {
    Harness::story((), Box::new(story()), None).run(async |t| {
        for id in ["ask", "light", "bake", "bake", "bake", "open", "wrap_three"] {
            t.lines().await;
            t.pick(&format!("line:{id}")).await;
        }
        t.lines().await;
        let transcript = t.transcript().to_string();
        assert!(transcript.contains("That makes 3 loaves."), "{transcript}");
        assert!(transcript.contains("unable to count for eleven years"), "{transcript}");
    });
}

#[test]
fn it_can_be_saved_and_skipped_anywhere() {
    let harness = Harness::story((), Box::new(story()), None).routes(2);
    harness.check_saving().and(harness.check_skipping()).unwrap();
}

#[test]
fn every_line_is_reached_and_nothing_is_stuck() {
    let report = Harness::story((), Box::new(story()), None).explore().to_string();
    assert!(report.contains("5 endings, 0 faults: exhaustive"), "{report}");
    assert!(!report.contains("unreached"), "{report}");
}

#[test]
fn it_and_its_french_have_no_warnings() {
    let story = story();
    let french = story.translation("fr").unwrap().unwrap();
    assert_eq!(format!("{}{}", story.warnings(), french.warnings()), "");
}

#[test]
fn the_story_on_the_writers_page_is_sound() {
    let (_, rest) = include_str!("../docs/yarn.md").split_once("```yarn").unwrap();
    let files = Files::embedded([("gate.yarn", rest.split_once("```").unwrap().0)]);
    let story = Story::<()>::load("gate", files, &["gate.yarn"], Library::new()).unwrap();
    assert_eq!(story.warnings().to_string(), "");
}
