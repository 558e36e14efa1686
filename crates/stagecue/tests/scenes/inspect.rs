use stagecue::{Event, Play, Result, Warning, join, secs};

use crate::rig::{Cx, FRAME, Fade, Rig, assert_mentions, drain};

#[test]
fn inspect_tells_what_each_run_waits_for_since_when_and_from_whom() -> Result {
    let mut rig = Rig::with(async |cx: Cx| {
        cx.wait(FRAME).await;
        join(cx.say("Mara", "Well?"), cx.timeout(secs(9), cx.ask_all(Fade))).await.0
    });
    let (voice, _face) =
        (rig.director.participate::<Fade>("voice")?, rig.director.participate::<Fade>("face")?);
    rig.play::<()>();
    rig.director.play(Play::named("scene", ()).queued())?;
    rig.frames(1);
    voice.try_next().unwrap().respond(0);
    rig.frames(20);

    let mut report = rig.director.inspect();
    for wait in &mut report.runs[0].waits {
        assert_mentions(&wait.source.take().unwrap(), &["inspect.rs:"]);
        assert_eq!(wait.since, FRAME);
    }
    let text = report.to_string();
    let rows: Vec<_> = text.lines().collect();
    assert_eq!(
        rows,
        [
            "run 1 `scene` on `main`: running",
            r#"  line {"speaker":"Mara","text":"Well?"} for 2.0s, from `text box`"#,
            "  fade for 2.0s, from `face`",
            "  timeout for 2.0s, 7.0s left",
            "run 2 `scene` on `main`: queued",
        ]
    );
    Ok(())
}

#[test]
fn upcoming_tells_a_host_when_to_tick() {
    let (mut rig, _) = Rig::playing(async |cx: Cx| {
        cx.say("A", "Hi").await?;
        cx.wait(secs(60)).await;
        cx.next_frame().await;
        Ok(())
    });
    let upcoming = |rig: &Rig| {
        let upcoming = rig.director.upcoming();
        (upcoming.ready, upcoming.frames, upcoming.timer)
    };
    assert_eq!(upcoming(&rig), (false, false, None));
    rig.line().respond(());
    assert_eq!(upcoming(&rig), (true, false, None));
    rig.settle();
    assert_eq!(upcoming(&rig), (false, false, Some(secs(60))));
    rig.director.tick(secs(60), &mut rig.game);
    assert_eq!(upcoming(&rig), (false, true, None));
}

#[test]
fn a_long_journal_is_reported_once_and_points_to_laps() -> Result {
    let mut rig = Rig::with(async |cx: Cx| -> Result {
        loop {
            cx.next_frame().await;
        }
    });
    rig.director.limits_mut().journal_steps = 10;
    let run = rig.play::<()>();
    let events = rig.director.observe::<Event>()?;
    rig.frames(9);
    assert!(events.try_next().is_none());
    rig.frames(20);
    let told = drain(&events);
    assert_eq!((told.len(), run.has_ended()), (1, false));
    assert_mentions(told[0].cue(), &["`scene`", "10 steps", "cx.laps"]);
    assert_eq!(rig.director.inspect().runs[0].warnings, [Warning::LongJournal(30)]);
    Ok(())
}

#[test]
fn inspect_tells_why_the_latest_runs_failed_until_a_load() {
    let mut rig = Rig::with(|cx: Cx| cx.ask(Fade));
    for _ in 0..10 {
        rig.play::<u32>();
    }
    let report = rig.director.inspect();
    assert_eq!(report.failures.len(), 8);
    assert_mentions(&report, &["no runs\nrun 3 has failed", "run 10 has failed", "no listener"]);

    let saved = rig.save();
    assert_eq!(rig.loading(&saved).director.inspect().to_string(), "no runs\n");
}
