use std::future::{pending, ready};
use std::pin::pin;

use futures::FutureExt;
use stagecue_executor::{Executor, Winner, first_n, join, join_all, oneshot, race, try_join};

#[test]
fn a_tied_race_goes_to_the_first() {
    assert_eq!(race(ready(1), ready("b")).now_or_never(), Some(Winner::First(1)));
}

#[test]
fn a_race_drops_its_loser_even_while_it_is_kept() {
    let (responder, reply) = oneshot::<()>();
    let mut kept = pin!(race(reply, ready(2)));
    assert_eq!(kept.as_mut().now_or_never(), Some(Winner::Second(2)));
    assert!(responder.is_withdrawn());
}

#[test]
fn join_waits_for_both_and_try_join_for_the_first_error() {
    assert_eq!(join(ready(1), pending::<()>()).now_or_never(), None);
    assert_eq!(join(ready(1), ready("b")).now_or_never(), Some((1, "b")));
    let failed = try_join(pending::<Result<(), _>>(), ready(Err::<(), _>("no")));
    assert_eq!(failed.now_or_never(), Some(Err("no")));
}

#[test]
fn join_all_keeps_the_order_given_whatever_the_order_of_replies() {
    let mut executor = Executor::new();
    let (responders, replies): (Vec<_>, Vec<_>) = (0..3).map(|_| oneshot()).unzip();
    let mut task = executor.spawn(join_all(replies));
    for (index, responder) in responders.into_iter().enumerate().rev() {
        executor.settle();
        assert!(!task.has_ended());
        responder.respond(index);
    }
    executor.settle();
    assert_eq!(task.try_take(), Some(Ok(vec![Ok(0), Ok(1), Ok(2)])));
}

#[test]
fn first_n_takes_the_quickest_and_withdraws_the_rest() {
    let mut executor = Executor::new();
    let [(a, first), (b, second), (c, third)] = [0; 3].map(|_| oneshot());
    let mut task = executor.spawn(first_n(2, [first, second, third]));
    executor.settle();
    c.respond('c');
    a.respond('a');
    executor.settle();
    assert_eq!(task.try_take(), Some(Ok(vec![(0, Ok('a')), (2, Ok('c'))])));
    assert!(b.is_withdrawn());
}

#[test]
fn first_n_of_none_or_of_too_few_does_not_hang() {
    assert_eq!(first_n(0, [pending::<()>()]).now_or_never(), Some(vec![]));
    assert_eq!(first_n(5, [ready('a')]).now_or_never(), Some(vec![(0, 'a')]));
}
