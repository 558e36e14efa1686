use serde_json::json;
use stagecue::{Outcome, secs};
use stagecue_test::{Harness, Script};

use super::{Ambience, Harbour, Lanterns, skerry_light};

fn demo() -> Harness<Harbour, String> {
    Harness::new(Harbour::default(), skerry_light)
        .handler::<Ambience>(Script::reply(()))
        .participant::<Lanterns>("chapel", Script::reply(()).after(secs(1)))
        .participant::<Lanterns>("inn", Script::reply(()))
}

#[test]
fn a_coat_in_the_broken_pane_is_not_there_for_the_parcel() {
    demo().run(async |t| {
        for key in ["lamp", "coat"] {
            t.lines().await;
            t.pick(key).await;
        }
        t.line("The flame stands up. The beam swings out across the bay.").await;
        t.lines().await;
        t.choice(&["open", "odile"]).await;
        let Harbour { wren, boat, has_coat, lamp_is_lit, .. } = *t.game();
        assert_eq!((wren, boat, has_coat, lamp_is_lit), (1.0, 1.0, false, true));
    });
}

#[test]
fn hesitating_at_the_gust_loses_the_lamp() {
    demo().run(async |t| {
        t.lines().await;
        t.pick("lamp").await;
        t.lines().await;
        t.wait(secs(8)).await;
        t.line("Your hands get there late. The lamp flashes once, and dies.").await;
    });
}

#[test]
fn the_demo_can_be_saved_and_skipped_anywhere() {
    let demo = demo().routes(2);
    demo.check_saving().and(demo.check_skipping()).unwrap();
}

#[test]
fn every_way_through_the_demo_reaches_one_of_its_three_endings() {
    let report = demo().explore();
    report.assert_sound();
    let endings: Vec<_> = report.endings().iter().map(|ending| ending.outcome().clone()).collect();
    let expected = ["the new keeper", "the handing over", "the flat cap"];
    assert_eq!(endings, expected.map(|ending| Outcome::Finished(json!(ending))));
}
