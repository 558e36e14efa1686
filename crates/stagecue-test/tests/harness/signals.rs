//! Standing in for the game's signals.

use serde::{Deserialize, Serialize};
use stagecue::{Result, Scene, Signal, secs};
use stagecue_test::{FindingKind, Gap, Harness};

use crate::assert_says;

#[derive(Clone, Serialize, Deserialize)]
struct Jumped(u32);

impl Signal for Jumped {
    const NAME: &str = "jumped";
}

async fn lesson(cx: Scene) -> Result<u32> {
    cx.wait(secs(1)).await;
    let Jumped(height) = cx.signal_if(|jump: &Jumped| jump.0 > 1).await;
    cx.say("Coach", "Well done.").await.map(|()| height)
}

#[test]
fn a_test_sends_a_signal_once_it_is_awaited() {
    let transcript = Harness::new((), lesson).run(async |t| {
        t.signal(Jumped(1)).await;
        t.signal(Jumped(2)).await;
        t.line("Coach: Well done.").await;
        t.transcript().to_string()
    });
    assert_eq!(transcript, "(1s)\n* jumped 1\n* jumped 2\nCoach: Well done.\n= scene: 2\n");
}

#[test]
fn the_checks_and_the_explorer_send_the_samples() {
    let jumping = || Harness::new((), lesson).signals([1, 2, 3].map(Jumped));
    jumping().check_saving().unwrap();
    jumping().check_skipping().unwrap();
    jumping().check_cancelling(|()| true).unwrap();
    let report = jumping().explore();
    report.assert_sound();
    assert_eq!(
        Vec::from_iter(report.endings().iter().map(|it| it.trace().to_string())),
        ["s1", "s2"]
    );
    assert!(
        jumping().replay(&"s2".parse().unwrap()).unwrap().to_string().ends_with("= scene: 3\n")
    );
}

#[test]
fn a_signal_without_samples_is_a_gap_and_one_that_no_sample_fits_a_soft_lock() {
    let report = Harness::new((), lesson).explore();
    assert_eq!((report.findings().len(), report.gaps()), (0, &[Gap::Signals("jumped")][..]));
    let report = Harness::new((), lesson).signals([Jumped(1)]).explore();
    assert_eq!(report.findings()[0].kind(), FindingKind::Stuck);
}

#[test]
fn the_checks_send_a_signal_before_its_time_limit_and_also_let_that_run_out() {
    for locks_if_dodged in [true, false] {
        let dodge = move |cx: Scene<bool>| async move {
            cx.say("Coach", "Now!").await?;
            if cx.timeout(secs(1), cx.signal::<Jumped>()).await.is_ok() == locks_if_dodged {
                cx.apply(|locked| *locked = true);
            }
            cx.say("Coach", "Again.").await
        };
        let harness = Harness::new(false, dodge).signals([Jumped(1)]);
        harness.check_saving().unwrap();
        harness.check_skipping().unwrap();
        assert_says(harness.check_cancelling(|locked| !locked).unwrap_err(), &["leaves a lock"]);
    }
}
