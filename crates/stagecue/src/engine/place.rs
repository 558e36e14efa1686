//! Where a step is: in the source, and in a save.

use std::panic::Location;

use crate::base::error::Place;
use crate::base::shared::Shared;
use crate::journal::transcript::Number;
use crate::save::format::{Address, SavedRun, SavedStep, SavedStrand};

pub(crate) type Site = &'static Location<'static>;

pub(crate) fn numbered_place(scene: &str, step: Number, what: &str, site: Option<Site>) -> Place {
    let at = site.map(|site| format!(" at {}:{}", site.file(), site.line())).unwrap_or_default();
    let (step, detail) = (Some(step.index().saturating_add(1)), Some(format!("{what}{at}")));
    Place { step, detail, ..Place::in_scene(scene) }
}

/// A strand or a step in a save, which the scene's code has yet to take up.
#[derive(Clone)]
pub(crate) struct Dormant {
    pub(crate) run: Shared<SavedRun>,
    pub(crate) strand: u32,
    pub(crate) step: u32,
}

impl Dormant {
    pub(crate) fn strand(&self) -> &SavedStrand {
        &self.run.strands[self.strand as usize]
    }

    pub(crate) fn step(&self) -> &SavedStep {
        &self.strand().open[self.step as usize]
    }

    /// That of a snapshot scene's step.
    pub(crate) fn label(&self) -> Option<&str> {
        if let Address::Label(label) = &self.step().1 { Some(label) } else { None }
    }
}
