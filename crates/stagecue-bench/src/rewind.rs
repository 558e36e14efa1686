//! What it costs to say a line and record a rewind point for it.

use stagecue::{History, Line, Play, Scene};

use crate::contest::time_each;
use crate::scenes::{crowd, director};
use crate::work::AGES;

const POINTS: usize = 50;

/// When this many lines have been read.
pub(crate) fn after(lines: usize) -> f64 {
    point(lines, 0)
}

/// With this many parked scenes in the director.
pub(crate) fn beside(agents: usize) -> f64 {
    point(0, agents)
}

fn point(read: usize, agents: usize) -> f64 {
    let mut director = director(async |cx: Scene| {
        cx.wait(AGES).await;
        Ok(())
    });
    crowd(&mut director, agents, &mut ());
    let talk = async |cx: Scene| {
        for number in 0..usize::MAX {
            cx.say("Ann", format!("This is line {number}, about as long as most are.")).await?;
        }
        Ok(())
    };
    director.register("talk", talk).expect("the name is free");
    let lines = director.listen::<Line>().expect("the cue has no handler");
    director.play(Play::named("talk", ())).expect("the stage is free");
    director.settle(&mut ());
    let next_line = |director: &mut stagecue::Director| {
        lines.try_next().expect("a line is open").respond(());
        director.settle(&mut ());
    };
    (0..read).for_each(|_| next_line(&mut director));

    let mut history = History::new(&mut director, "main", POINTS).expect("it can listen");
    let mut record = |_| {
        next_line(&mut director);
        history.record(&mut director, || ()).expect("it can be saved");
    };
    (0..POINTS).for_each(&mut record);
    let took = time_each(POINTS, || (0..POINTS).for_each(&mut record));
    assert!(history.moments().count() >= POINTS - 1);
    took
}
