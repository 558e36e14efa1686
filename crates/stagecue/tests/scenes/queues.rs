//! Agents: a stage with a priority queue of states.

use stagecue::{ErrorKind, Outcome, Play, Result, SceneKey, secs};

use crate::rig::{Cx, Rig, failure, note};

async fn state(cx: Cx, name: String) -> Result {
    note(&cx, &name);
    let _exit = cx.defer(move |game| game.log.push(format!("/{name}")));
    cx.tween(secs(0.2), |game, _| game.x += 1.0).await;
    Ok(())
}

struct Agent(SceneKey<String>);

impl Agent {
    fn new(rig: &mut Rig) -> Self {
        Self(rig.director.register("state", state).unwrap())
    }

    fn state(&self, name: &str, priority: i32) -> Play<()> {
        self.0.with(name.to_owned()).on("agent").priority(priority).queued()
    }
}

#[test]
fn the_highest_priority_runs_next_and_ties_go_in_order_of_arrival() -> Result {
    let mut rig = Rig::new();
    let agent = Agent::new(&mut rig);
    rig.director.play(agent.state("idle", 0))?;
    rig.settle();
    for (name, priority) in [("eat", 1), ("flee", 9), ("drink", 1)] {
        rig.director.play(agent.state(name, priority))?;
    }
    rig.frames(8);
    assert_eq!(rig.game.log.join(" "), "idle /idle flee /flee eat /eat drink /drink");
    Ok(())
}

#[test]
fn once_gives_the_run_that_is_already_there() -> Result {
    let mut rig = Rig::new();
    let agent = Agent::new(&mut rig);
    let first = rig.director.play(agent.state("eat", 0).once())?;
    assert_eq!(rig.director.play(agent.state("eat", 0).once())?.id(), first.id());
    rig.frames(1);
    assert_eq!(rig.director.play(agent.state("eat", 0).once())?.id(), first.id());
    rig.frames(2);
    assert_ne!(rig.director.play(agent.state("eat", 0).once())?.id(), first.id());
    Ok(())
}

#[test]
fn a_withdrawn_state_never_starts() -> Result {
    let mut rig = Rig::new();
    let agent = Agent::new(&mut rig);
    let withdrawn = rig.director.play(agent.state("eat", 5))?;
    rig.director.play(agent.state("idle", 0))?;
    withdrawn.cancel();
    rig.frames(3);
    assert_eq!(
        (rig.game.log.join(" "), withdrawn.outcome()),
        ("idle /idle".into(), Some(Outcome::Cancelled))
    );
    Ok(())
}

#[test]
fn only_a_higher_priority_interrupts_and_the_lower_cleans_up_first() -> Result {
    let mut rig = Rig::new();
    let agent = Agent::new(&mut rig);
    rig.director.play(agent.state("eat", 1))?;
    rig.settle();
    rig.director.play(agent.state("drink", 1).interrupting())?;
    rig.settle();
    assert_eq!(rig.game.log, ["eat"]);
    rig.director.play(agent.state("flee", 2).interrupting())?;
    rig.frames(3);
    assert_eq!(rig.game.log.join(" "), "eat /eat flee /flee drink");
    Ok(())
}

async fn borrower(cx: Cx) -> Result {
    let _agent = cx.borrow_stage("agent").await?;
    cx.say("Director", "Stand there.").await
}

#[test]
fn a_cutscene_borrows_an_agent_and_hands_it_back_even_across_a_load() -> Result {
    for cancel in [false, true] {
        let mut rig = Rig::with(borrower);
        let agent = Agent::new(&mut rig);
        rig.director.play(agent.state("walk", 0))?;
        rig.director.play(agent.state("eat", 0))?;
        rig.frames(2);
        let cutscene = rig.play::<()>().id();

        let mut loaded = Rig::with(borrower);
        Agent::new(&mut loaded);
        let mut rig = loaded.loading(&rig.save());
        let busy = rig.director.play(agent.0.with("x".into()).on("agent")).unwrap_err();
        assert!(matches!(busy.kind(), ErrorKind::Busy { run, .. } if *run == cutscene));
        rig.frames(10);
        assert_eq!((rig.game.x, rig.game.log.join(" ")), (1.0, "walk".into()));

        match rig.director.run(cutscene) {
            Some(run) if cancel => run.cancel(),
            _ => rig.line().respond(()),
        }
        rig.frames(5);
        assert_eq!((rig.game.x, rig.game.log.join(" ")), (4.0, "walk /walk eat /eat".into()));
    }
    Ok(())
}

#[test]
fn a_stage_cannot_be_borrowed_twice_or_by_its_own_run() -> Result {
    let (mut rig, first) = Rig::playing(borrower);
    let second = rig.director.play(Play::named("scene", ()).on("elsewhere"))?;
    rig.settle();
    assert!(matches!(failure(&second).kind(), ErrorKind::Busy { run, .. } if *run == first.id()));

    first.cancel();
    let own = rig.director.play(Play::named("scene", ()).on("agent"))?;
    rig.settle();
    assert!(matches!(failure(&own).kind(), ErrorKind::Busy { run, .. } if *run == own.id()));
    Ok(())
}
