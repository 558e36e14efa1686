//! From the sets of a proof to a report, in which every way has been played.

use std::collections::HashSet;

use stagecue::Outcome as Ended;
use stagecue_story::model::{Datum, VarId};
use stagecue_story::{PlaceId, Value};

use super::enact::enact;
use super::layout::Outcome;
use super::map::{ARRIVED, ENDED, FAILED, Kind, StopId};
use super::net::{Net, Target};
use super::reach::Reach;
use super::routes::{self, Route};
use super::sets::{Set, Step};
use super::space::Space;
use super::{Subject, disagreement, runaway};
use crate::explore::chart::Chart;
use crate::explore::progress::{Phase, Progress};
use crate::explore::report::{Ending, MOST_LISTED, Report};
use crate::explore::trouble::{of_failure, reenact, stuck};
use crate::explore::way::Way;
use crate::harness::games::GameCopier;
use crate::world::World;

/// What the model says is at the end of a route.
enum Claim {
    Ending(Option<PlaceId>, serde_json::Value),
    Failure(Option<PlaceId>),
    Stuck(PlaceId),
}

fn begin(space: &Space<'_>, phase: Phase) -> Step {
    space.sets.progress.set(Progress { phase, ..space.sets.progress.get() });
    space.sets.tell()
}

/// The states at a stop, sorted by the values of some variables. It gives up to `most` kinds.
fn sorted_by<const N: usize>(
    space: &Space<'_>,
    (stop, reach): (StopId, &Reach),
    variables: [VarId; N],
    most: usize,
) -> Step<Vec<([Value; N], Target)>> {
    let (mut rest, mut kinds) = (reach.states[stop].clone(), Vec::new());
    while let Some(point) = rest.point().filter(|_| kinds.len() < most) {
        let (mut values, mut alike): (_, Set) =
            ([(); N].map(|()| false.into()), space.sets.everything());
        for (variable, value) in variables.into_iter().zip(&mut values) {
            let (outcome, states) = space.value_in(&point, variable);
            alike = space.sets.and(&alike, &states)?;
            *value = match outcome {
                Outcome::Value(Datum(value)) => value.clone(),
                Outcome::Unknown(doubt) => return Err(space.obstacle(*doubt)),
                Outcome::Failure => return Err(disagreement("a variable holds a failure")),
            };
        }
        rest = space.sets.without(&rest, &alike)?;
        kinds.push((values, vec![(stop, alike)]));
    }
    Ok(kinds)
}

impl<G: 'static, K: GameCopier<G>> Subject<'_, G, K> {
    fn world(&self) -> Step<World<G>> {
        World::new(self.plan.clone(), self.games.new_game())
            .map_err(|_| disagreement("it cannot be set up"))
    }

    pub(super) fn report(&self, space: &mut Space<'_>) -> Step<Report> {
        let (map, outline) = (space.map, &*self.story.outline);
        begin(space, Phase::Reaching)?;
        let reach = Reach::of(space, outline)?;
        runaway::rule_out(space, &reach, outline)?;
        begin(space, Phase::Ending)?;
        let (can_end, mut net) = (reach.ways_out(space)?, Net::new(space, &reach)?);
        let losses = net.add_losses(space, &reach, &can_end)?;
        if losses.is_empty()
            != reach
                .states
                .iter()
                .zip(&can_end)
                .all(|(all, it)| all.is_empty() || all.is_laid_out_like(it))
        {
            return Err(disagreement("a soft-lock has no place"));
        }

        let place = |latest: &Value| latest.get::<u32>().map(|it| PlaceId::new(it as usize));
        let endings = sorted_by(space, (ENDED, &reach), [map.latest, map.result], MOST_LISTED + 1)?;
        let failures = sorted_by(space, (FAILED, &reach), [map.latest], MOST_LISTED + 1)?;
        let unlisted =
            [endings.len(), failures.len(), losses.len()].iter().any(|it| *it > MOST_LISTED);
        let endings = endings.into_iter().map(|([latest, result], it)| {
            (Claim::Ending(place(&latest), serde_json::json!(result)), it)
        });
        let failures =
            failures.into_iter().map(|([latest], it)| (Claim::Failure(place(&latest)), it));
        let losses = losses.into_iter().map(|(place, it)| (Claim::Stuck(place), it));
        let listed = endings
            .take(MOST_LISTED)
            .chain(failures.take(MOST_LISTED))
            .chain(losses.take(MOST_LISTED));
        let (claims, targets): (Vec<_>, Vec<_>) = listed.unzip();
        begin(space, Phase::Tracing)?;
        let mut routes = routes::find(space, &net, &targets, self.work_on_layers)?;
        routes.sort_by_key(|route| matches!(claims[route.target], Claim::Stuck(_)));

        let (covered, chart) =
            (space.sets.progress.get(), Chart::new(self.story, self.game_reads_variables));
        let has_long_traces = routes.iter().any(|route| !route.is_shortest);
        let mut report = Report { covered, unlisted, has_long_traces, ..Report::default() };
        for route in &routes {
            space.sets.tell()?;
            self.confirm(route, &claims[route.target], &chart, &mut report)?;
        }
        let picks =
            reach.taken().map(|id| &map.moves[id]).filter_map(|it| match map.stops[it.from].kind {
                Kind::Ask { place, .. } => Some((place, it.branch)),
                _ => None,
            });
        let picks: HashSet<_> = picks.collect();
        let has_reached = |place: PlaceId| reach.has_reached[place.index()];
        report.findings.extend(
            chart.warnings_of(has_reached, |place, _, option| picks.contains(&(place, option))),
        );
        Ok(report)
    }

    /// Plays a route, and lists what is at its end if that is as the model claims.
    fn confirm(&self, route: &Route, claim: &Claim, chart: &Chart, report: &mut Report) -> Step {
        let mut world = self.world()?;
        let trace = enact(&mut world, &route.decisions, |world| match claim {
            Claim::Ending(..) | Claim::Failure(_) => world.outcome.is_some(),
            Claim::Stuck(_) => true,
        });
        let trace = trace.ok_or_else(|| disagreement("a way does not play"))?;
        let is_at = |place: Option<PlaceId>| place.is_none() || place == chart.position();
        let trouble = match (claim, &world.outcome) {
            (Claim::Ending(place, claimed), Some(outcome @ Ended::Finished(value)))
                if is_at(*place) && value == claimed =>
            {
                let node = place.and_then(|place| chart.node(place));
                report.endings.push(Ending { outcome: outcome.clone(), node, trace });
                return Ok(());
            }
            (Claim::Failure(place), Some(Ended::Failed(error))) if is_at(*place) => {
                of_failure(error)
            }
            (Claim::Stuck(place), None) if is_at(Some(*place)) => stuck(),
            _ => return Err(disagreement(&format!("the trace \"{trace}\" leads elsewhere"))),
        };
        report.findings.push(reenact(
            self.plan,
            self.games.new_game(),
            Some(chart),
            trouble,
            (trace, true),
        ));
        Ok(())
    }

    pub(super) fn way(&self, space: &mut Space<'_>, goals: &[PlaceId]) -> Step<Way> {
        begin(space, Phase::Reaching)?;
        let reach = Reach::of(space, &self.story.outline)?;
        if reach.states[ARRIVED].is_empty() {
            return Ok(Way::default());
        }
        begin(space, Phase::Tracing)?;
        let (net, target) = (Net::new(space, &reach)?, vec![(ARRIVED, space.sets.everything())]);
        let routes = routes::find(space, &net, &[target], self.work_on_layers)?;
        let chart = Chart::new(self.story, self.game_reads_variables);
        let trace =
            enact(&mut self.world()?, &routes[0].decisions, |_| chart.has_reached_any(goals));
        let trace = trace.ok_or_else(|| disagreement("a way does not play"))?;
        Ok(Way { trace: Some(trace), is_shortest: routes[0].is_shortest, ..Way::default() })
    }
}
