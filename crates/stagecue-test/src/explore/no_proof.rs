//! Stands in for `proof` without the `proofs` feature, so that a story is searched state by state.

use stagecue_story::PlaceId;
use stagecue_story::model::Obstacle;

use super::Search;
use super::report::Report;
use super::way::Way;
use crate::harness::plan::{Outlined, Plan};

pub(super) fn search<G, K>(
    _: (&Plan<G>, &Outlined<G>),
    _: &K,
    _: &mut Search,
    _: &[PlaceId],
) -> Result<(Report, Way), Obstacle> {
    Err(Obstacle::new("a build of stagecue-test without its `proofs` feature", None))
}
