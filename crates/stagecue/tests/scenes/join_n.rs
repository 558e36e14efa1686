use stagecue::{ErrorKind, Listener, Outcome, Request, Result};

use crate::rig::{Cx, Fade, Rig, assert_mentions, failure};

fn participants(rig: &mut Rig) -> [Listener<Request<Fade>>; 3] {
    ["a", "b", "c"].map(|name| rig.director.participate(name).unwrap())
}

fn requests(listeners: &[Listener<Request<Fade>>; 3]) -> [Request<Fade>; 3] {
    listeners.each_ref().map(|listener| listener.try_next().unwrap())
}

async fn all(cx: Cx) -> Result<Vec<u32>> {
    cx.ask_all(Fade).await
}

async fn first_two(cx: Cx) -> Result<Vec<(String, u32)>> {
    cx.ask_first(2, Fade).await
}

#[test]
fn join_waits_for_everyone_and_gives_replies_in_the_order_of_connection() {
    let mut rig = Rig::with(all);
    let listeners = participants(&mut rig);
    let run = rig.play::<Vec<u32>>();
    for (reply, request) in requests(&listeners).into_iter().enumerate().rev() {
        assert!(!run.has_ended());
        request.respond(reply as u32);
        rig.settle();
    }
    assert_eq!(run.outcome(), Some(Outcome::Finished(vec![0, 1, 2])));
}

#[test]
fn a_join_with_no_participants_gives_no_replies_unless_that_would_pass_over_a_handler() -> Result {
    let mut rig = Rig::with(all);
    assert_eq!(rig.play::<Vec<u32>>().outcome(), Some(Outcome::Finished(vec![])));

    let handler = rig.director.listen::<Fade>()?;
    let error = failure(&rig.play::<Vec<u32>>());
    assert!(matches!(error.kind(), ErrorKind::NoParticipant { .. }), "{error}");
    assert_mentions(&error, &["`fade handler`", "`ask`", "participate"]);
    assert!(handler.try_next().is_none());
    Ok(())
}

#[test]
fn members_are_fixed_when_the_cue_is_sent() -> Result {
    let mut rig = Rig::with(all);
    let early = rig.director.participate::<Fade>("early")?;
    let run = rig.play::<Vec<u32>>();
    let late = rig.director.participate::<Fade>("late")?;
    early.try_next().unwrap().respond(1);
    rig.settle();
    assert_eq!(run.outcome(), Some(Outcome::Finished(vec![1])));
    assert!(late.try_next().is_none());
    Ok(())
}

#[test]
fn a_participant_that_drops_out_fails_the_join_and_frees_the_others() {
    let mut rig = Rig::with(all);
    let listeners = participants(&mut rig);
    let run = rig.play::<Vec<u32>>();
    let [a, b, _c] = requests(&listeners);
    drop(b);
    rig.settle();
    assert!(
        matches!(failure(&run).kind(), ErrorKind::Unanswered { listener, .. } if listener == "b")
    );
    assert!(a.is_withdrawn());
}

#[test]
fn first_n_names_the_quickest_even_if_more_answer_in_the_same_frame() {
    let mut rig = Rig::with(first_two);
    let listeners = participants(&mut rig);
    let run = rig.play();
    let [a, b, c] = requests(&listeners);
    c.respond(3);
    a.respond(1);
    b.respond(2);
    rig.settle();
    assert_eq!(
        run.outcome(),
        Some(Outcome::Finished(vec![("a".to_owned(), 1), ("c".to_owned(), 3)]))
    );
}

#[test]
fn first_n_fails_only_once_too_few_are_left() {
    let mut rig = Rig::with(first_two);
    let listeners = participants(&mut rig);
    let run = rig.play::<Vec<(String, u32)>>();
    let [a, b, _c] = requests(&listeners);
    drop(a);
    rig.settle();
    assert!(!run.has_ended());
    drop(b);
    rig.settle();
    assert!(matches!(failure(&run).kind(), ErrorKind::Unanswered { .. }));
    assert_mentions(&failure(&Rig::playing(first_two).1), &["needs 2 replies but has 0"]);
}

#[test]
fn participants_cannot_share_a_name() {
    let mut rig = Rig::new();
    let _listeners = participants(&mut rig);
    assert_mentions(&rig.director.participate::<Fade>("b").unwrap_err(), &["`b`", "`fade`"]);
}

#[test]
fn after_a_load_only_those_who_had_not_answered_are_asked_even_if_they_connect_late() -> Result {
    let mut rig = Rig::with(all);
    let listeners = participants(&mut rig);
    rig.play::<Vec<u32>>();
    let [a, _b, c] = requests(&listeners);
    a.respond(1);
    c.respond(3);

    let mut loaded = Rig::with(all).loading(&rig.save());
    let run = loaded.director.runs()[0].returning::<Vec<u32>>();
    let [a, b, c] = participants(&mut loaded);
    loaded.settle();
    assert!(a.try_next().is_none() && c.try_next().is_none());
    b.try_next().unwrap().respond(2);
    loaded.settle();
    assert_eq!(run.outcome(), Some(Outcome::Finished(vec![1, 2, 3])));
    Ok(())
}

#[test]
fn a_member_who_is_missing_after_a_load_is_an_error_and_not_a_hang() {
    let mut rig = Rig::with(all);
    let _listeners = participants(&mut rig);
    rig.play::<Vec<u32>>();
    let mut loaded = Rig::with(all).loading(&rig.save());
    let run = loaded.director.runs().remove(0);
    loaded.settle();
    assert_mentions(&failure(&run), &["listener `a`"]);
}
