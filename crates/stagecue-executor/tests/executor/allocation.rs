use allocation_counter::measure;
use stagecue_executor::{Executor, secs};

use crate::FRAME;

#[test]
fn an_idle_tick_allocates_nothing() {
    let mut executor = Executor::new();
    for _ in 0..1000 {
        executor.spawn(executor.handle().wait(secs(3600)));
    }
    executor.tick(FRAME);
    assert_eq!(measure(|| executor.tick(FRAME)).count_total, 0);
}

#[test]
fn a_steady_frame_allocates_nothing() {
    let mut executor = Executor::new();
    for _ in 0..1000 {
        let handle = executor.handle();
        executor.spawn(async move {
            loop {
                handle.next_frame().await;
            }
        });
    }
    (0..3).for_each(|_| executor.tick(FRAME));
    assert_eq!(measure(|| executor.tick(FRAME)).count_total, 0);
}

#[test]
fn cancelled_timers_do_not_pile_up() {
    let mut executor = Executor::new();
    let mut start_and_cancel = || {
        let task = executor.spawn(executor.handle().wait(secs(3600)));
        executor.tick(FRAME);
        task.cancel();
    };
    (0..3).for_each(|_| start_and_cancel());
    assert_eq!(measure(|| (0..1000).for_each(|_| start_and_cancel())).bytes_current, 0);
}
