//! Telling the host's hook, and `tracing`, of each step.

use std::rc::Rc;

use super::order::{Context, Source};
use super::place::Site;
use crate::base::hash::QuickMap;
use crate::base::ids::RunId;
use crate::inspect::trace::{StepPhase, StepTrace};
use crate::journal::identity::readable;

type Hook = Box<dyn FnMut(&StepTrace<'_>)>;

struct Traced {
    context: Rc<Context>,
    what: String,
    site: Site,
    _span: spans::Span,
}

#[derive(Default)]
pub(crate) struct Tracer {
    pub(crate) hook: Option<Hook>,
    /// By serial.
    open: QuickMap<u64, Traced>,
    runs: spans::Runs,
}

impl Tracer {
    #[inline]
    pub(crate) fn is_on(&self) -> bool {
        self.hook.is_some() || spans::are_wanted()
    }

    /// An effect has no serial.
    pub(crate) fn began(&mut self, source: &Source, label: &str, serial: Option<u64>) {
        let (context, what, site) =
            (source.context.clone(), readable(label).to_owned(), source.site);
        let step = Traced { _span: self.runs.step(&context, &what, site), context, what, site };
        self.tell(&step, StepPhase::Began);
        self.open.extend(serial.map(|serial| (serial, step)));
    }

    #[inline]
    pub(crate) fn ended(&mut self, serial: u64, phase: StepPhase) {
        if !self.open.is_empty()
            && let Some(step) = self.open.remove(&serial)
        {
            self.tell(&step, phase);
        }
    }

    fn tell(&mut self, Traced { context, what, site, .. }: &Traced, phase: StepPhase) {
        if let Some(hook) = &mut self.hook {
            let (run, scene, scope) = (context.run.id, &*context.scene, context.scope.as_deref());
            hook(&StepTrace { phase, run, scene, scope, what, source: site });
        }
    }

    /// While this is kept, what a scene logs is within its run's span.
    #[inline]
    pub(crate) fn enter(&mut self, context: &Context) -> spans::Entered {
        self.runs.enter(context)
    }

    #[inline]
    pub(crate) fn run_ended(&mut self, run: RunId) {
        self.runs.close(run);
    }
}

#[cfg(feature = "tracing")]
mod spans {
    pub(super) use tracing::Span;
    use tracing::{Level, debug_span, info_span, span_enabled};

    use super::{Context, QuickMap, RunId, Site};

    pub(crate) type Entered = Option<tracing::span::EnteredSpan>;

    #[inline]
    pub(super) fn are_wanted() -> bool {
        span_enabled!(target: "stagecue", Level::DEBUG)
    }

    #[derive(Default)]
    pub(super) struct Runs(QuickMap<RunId, Span>);

    impl Runs {
        fn span(&mut self, Context { run, .. }: &Context) -> &Span {
            let (id, scene, stage) = (run.id.0, &*run.scene, run.stage.name());
            let span = || info_span!(target: "stagecue", parent: None, "run", id, scene, stage);
            self.0.entry(run.id).or_insert_with(span)
        }

        pub(super) fn step(&mut self, context: &Context, what: &str, site: Site) -> Span {
            let (run, scope) = (self.span(context), context.scope.as_deref());
            debug_span!(target: "stagecue", parent: run, "step", what, scope, source = %site)
        }

        #[inline]
        pub(super) fn enter(&mut self, context: &Context) -> Entered {
            let is_wanted = span_enabled!(target: "stagecue", Level::INFO);
            is_wanted.then(|| self.span(context).clone().entered())
        }

        pub(super) fn close(&mut self, run: RunId) {
            self.0.remove(&run);
        }
    }
}

#[cfg(not(feature = "tracing"))]
mod spans {
    use super::{Context, RunId, Site};

    pub(crate) struct Span;
    pub(crate) type Entered = Span;

    pub(super) fn are_wanted() -> bool {
        false
    }

    #[derive(Default)]
    pub(super) struct Runs;

    impl Runs {
        pub(super) fn step(&self, _: &Context, _: &str, _: Site) -> Span {
            Span
        }

        pub(super) fn enter(&self, _: &Context) -> Entered {
            Span
        }

        pub(super) fn close(&self, _: RunId) {}
    }
}
