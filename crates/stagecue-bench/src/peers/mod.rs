//! The executor workloads on other executors.

mod clock;
pub(crate) mod cosync;
pub(crate) mod general;
pub(crate) mod runtimes;

use std::hint::black_box;

use crate::contest::time_each;
use crate::work::{RESUME_FRAMES, RESUMING};

/// One workload's entrant for each executor.
macro_rules! every_executor {
    ($workload:ident) => {{
        use $crate::contest::Entrant;
        use $crate::peers::{cosync, general, runtimes::*};
        vec![
            Entrant::new("async-executor", general::$workload::<AsyncExecutor>),
            Entrant::new("futures LocalPool", general::$workload::<Pool>),
            Entrant::new("tokio LocalSet", general::$workload::<Tokio>),
            Entrant::new("edge-executor", general::$workload::<Edge>),
            Entrant::new("cosync", cosync::$workload),
        ]
    }};
}

pub(crate) use every_executor;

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
