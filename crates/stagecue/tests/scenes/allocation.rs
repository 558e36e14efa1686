//! Exact allocation counts. They are per thread, so other tests do not disturb them.

use allocation_counter::measure;
use stagecue::{Arbiter, Line, Play, Priority, Result, secs};

use crate::rig::{Cx, Fade, Rig};

fn crowd(rig: &mut Rig, size: usize) {
    for agent in 0..size {
        rig.director.play(Play::named("scene", ()).on(format!("agent {agent}"))).unwrap();
    }
    rig.frames(2);
}

#[test]
fn a_tick_with_ten_thousand_parked_agents_allocates_nothing_and_runs_none_of_them() {
    thread_local!(static POLLS: std::cell::Cell<usize> = const { std::cell::Cell::new(0) });
    let mut rig = Rig::with(async |cx: Cx| {
        let mut nap = cx.wait(secs(3600));
        let counted = |task: &mut std::task::Context<'_>| {
            POLLS.set(POLLS.get() + 1);
            std::pin::Pin::new(&mut nap).poll(task).map(Ok)
        };
        std::future::poll_fn(counted).await
    });
    crowd(&mut rig, 10_000);
    assert_eq!((measure(|| rig.frames(10)).count_total, POLLS.get()), (0, 10_000));
}

#[test]
fn a_frame_of_per_frame_work_allocates_nothing() {
    let mut rig = Rig::with(async |cx: Cx| {
        cx.tween(secs(3600), |game, _| game.x += 1.0).await;
        Ok(())
    });
    crowd(&mut rig, 100);
    assert_eq!((measure(|| rig.frames(10)).count_total, rig.game.x), (0, 1100.0));
}

#[test]
fn an_arbiter_s_steady_frame_allocates_nothing() {
    let mut pose = Arbiter::new();
    let _claim = pose.hold("cutscene", "arms up".to_owned(), Priority(1));
    let mut frame = || {
        pose.submit("movement", String::new(), Priority(0));
        pose.resolve();
    };
    frame();
    assert_eq!(measure(|| (0..10).for_each(|_| frame())).count_total, 0);
}

#[test]
fn stages_listeners_cues_and_timers_that_come_and_go_leak_nothing() {
    let mut rig = Rig::with(async |cx: Cx| -> Result {
        let _loan = cx.borrow_stage(format!("{} helper", cx.stage())).await?;
        cx.timeout(secs(3600), cx.say("A", "Unread")).await?
    });
    let mut next = 10_000;
    let mut churn = |count| {
        for _ in 0..count {
            next += 1;
            let stage = format!("agent {next}");
            let bubble = stagecue::Subscription::new("bubble").on(stage.as_str());
            let _bubble = rig.director.connect(bubble.observe::<Line>(|line| line)).unwrap();
            let run = rig.director.play(Play::named("scene", ()).on(stage)).unwrap();
            rig.frames(1);
            run.cancel();
            rig.frames(1);
            assert!(rig.lines.try_next().is_none());
        }
    };
    churn(500);
    // A dropped listener's channel, of 2,632 bytes, is kept until the next sweep.
    let grown = measure(|| churn(5000)).bytes_current;
    assert!(grown < 10_000, "{grown} bytes are left over from 5,000 agents");
}

#[test]
fn dropping_a_director_in_mid_scene_frees_everything() {
    let play_and_drop = || {
        Rig::playing(async |cx: Cx| {
            let (inner, _hold) =
                (cx.clone(), cx.hold(|game| &mut game.pose, "up".into(), Priority(0)));
            let _guard = cx.defer(move |_| drop(inner));
            cx.laps((), async |cx, ()| cx.say("A", "Hi").await.map(stagecue::Lap::Again)).await
        });
    };
    assert_eq!(measure(play_and_drop).bytes_current, 0);
}

#[test]
fn a_cue_and_its_reply_take_one_allocation() -> Result {
    let mut rig = Rig::with(async |cx: Cx| -> Result {
        loop {
            cx.ask(Fade).await?;
        }
    });
    let fades = rig.director.listen::<Fade>()?;
    rig.director.limits_mut().check_replay = false;
    rig.play::<()>();
    let mut answer = |count| {
        for _ in 0..count {
            fades.try_next().unwrap().respond(7);
            rig.settle();
        }
    };
    // Between these counts, neither the journal nor the channel grows.
    answer(130);
    assert_eq!(measure(|| answer(10)).count_total, 10);
    Ok(())
}
