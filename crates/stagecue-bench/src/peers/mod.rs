//! The executor workloads on other executors.

pub(crate) mod by_hand;
pub(crate) mod channels;
mod clock;
pub(crate) mod cosync;
pub(crate) mod general;
pub(crate) mod runtimes;

use std::hint::black_box;

use crate::contest::{Entrant, time_each};
use crate::work::{RESUME_FRAMES, RESUMING};

/// One workload's entrant for each executor.
macro_rules! every_executor {
    ($workload:ident $(, $channels:ty)?) => {{
        use $crate::contest::Entrant;
        use $crate::peers::{cosync, general, runtimes::*};
        vec![
            Entrant::new("async-executor", general::$workload::<AsyncExecutor $(, $channels)?>),
            Entrant::new("futures LocalPool", general::$workload::<Pool $(, $channels)?>),
            Entrant::new("tokio LocalSet", general::$workload::<Tokio $(, $channels)?>),
            Entrant::new("edge-executor", general::$workload::<Edge $(, $channels)?>),
            Entrant::new("cosync", cosync::$workload $(::<$channels>)?),
        ]
    }};
}

pub(crate) use every_executor;

/// Each executor with each kind of channel.
pub(crate) fn cues() -> Vec<Entrant> {
    let mut all = every_executor!(cue, channels::OfTokio);
    all.extend(every_executor!(cue, channels::OfAsyncChannel));
    all
}

/// The floor for `resume`: what a game does without coroutines.
pub(crate) fn state_machines() -> f64 {
    trait Machine {
        fn update(&mut self, resumed: &mut usize);
    }
    enum Walker {
        Starting,
        Walking,
    }
    impl Machine for Walker {
        fn update(&mut self, resumed: &mut usize) {
            match self {
                Self::Starting => *self = Self::Walking,
                Self::Walking => *resumed += 1,
            }
        }
    }

    let new = |_| black_box(Box::new(Walker::Starting) as Box<dyn Machine>);
    let (mut machines, mut resumed) = (Vec::from_iter((0..RESUMING).map(new)), 0);
    let mut frame = || machines.iter_mut().for_each(|machine| machine.update(&mut resumed));
    frame();
    let total = RESUMING * RESUME_FRAMES;
    let took = time_each(total, || (0..RESUME_FRAMES).for_each(|_| frame()));
    assert_eq!(resumed, total);
    took
}
