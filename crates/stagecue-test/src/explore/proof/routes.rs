//! Finding a way to each target, with the fewest decisions.
//!
//! The search goes forward in layers, and keeps what each step adds. Going back through those from a
//! target leaves the states on its shortest ways, and a last walk takes the first option among them.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use super::bundle::Bundle;
use super::map::{Kind, START};
use super::net::{Arc, Net, NodeId, Part, Target};
use super::schedule::{Schedule, ranks};
use super::sets::{Halt, Point, Set, Step};
use super::space::Space;

/// Going back, one state stands for a set of more nodes than this.
const MOST_NODES_KEPT: usize = 400;

/// One thing that the player, the game or the dice decide. The numbers count from 0.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Decision {
    Enter(u32),
    Again(u32),
    /// Among the options that can be picked, or the replies.
    Answer(u32),
    Lapse,
    Draw(u64),
}

pub(super) struct Route {
    /// The position of its target.
    pub target: usize,
    pub decisions: Vec<Decision>,
    pub is_shortest: bool,
}

/// States that were new at a node.
struct Gain {
    node: NodeId,
    /// How many decisions it takes to get there, or 0 in a search that does not count them.
    layer: usize,
    states: Set,
}

struct Finder<'f, 'a> {
    space: &'f mut Space<'a>,
    net: &'f Net,
    counts_decisions: bool,
    bundles: Vec<Bundle>,
    /// For each node, the bundles from it, those to it, its gains, and all of their states.
    leaving: Vec<Vec<usize>>,
    arriving: Vec<Vec<usize>>,
    gains_at: Vec<Vec<usize>>,
    seen: Vec<Set>,
    gains: Vec<Gain>,
    /// The targets that each node has a part of.
    targets_at: HashMap<NodeId, Vec<(usize, Set)>>,
    wanted: &'f mut BTreeSet<usize>,
    routes: &'f mut Vec<Route>,
}

/// A route to each target, the nearest first. Past `most_work` it settles for routes that may be longer.
pub(super) fn find(
    space: &mut Space<'_>,
    net: &Net,
    targets: &[Target],
    most_work: u64,
) -> Step<Vec<Route>> {
    let (mut wanted, mut routes) = ((0..targets.len()).collect::<BTreeSet<_>>(), Vec::new());
    let sets = space.sets;
    let all_work = sets.most_work.replace(sets.work() + most_work);
    let layered = Bundle::merged(space, net).and_then(|bundles| {
        Finder::new(space, (net, bundles, true), targets, (&mut wanted, &mut routes))
            .layer_by_layer()
    });
    sets.most_work.set(all_work + most_work);
    match layered {
        Err(Halt::OutOfWork | Halt::OutOfMemory) => {
            let bundles = Bundle::each(space, net)?;
            Finder::new(space, (net, bundles, false), targets, (&mut wanted, &mut routes))
                .in_any_order()?;
        }
        layered => layered?,
    }
    if wanted.is_empty() {
        Ok(routes)
    } else {
        Err(super::disagreement("a state has no way to it"))
    }
}

/// # Forward
impl<'f, 'a> Finder<'f, 'a> {
    fn new(
        space: &'f mut Space<'a>,
        (net, bundles, counts_decisions): (&'f Net, Vec<Bundle>, bool),
        targets: &[Target],
        (wanted, routes): (&'f mut BTreeSet<usize>, &'f mut Vec<Route>),
    ) -> Self {
        let [mut leaving, mut arriving, gains_at] =
            [(); 3].map(|()| vec![Vec::new(); net.nodes.len()]);
        for (id, bundle) in bundles.iter().enumerate() {
            leaving[bundle.from].push(id);
            arriving[bundle.to].push(id);
        }
        let mut targets_at = HashMap::<_, Vec<_>>::new();
        for (id, target) in targets.iter().enumerate() {
            target.iter().for_each(|(node, states)| {
                targets_at.entry(*node).or_default().push((id, states.clone()))
            });
        }
        let (seen, gains) = (vec![space.sets.nothing(); net.nodes.len()], Vec::new());
        Self {
            space,
            net,
            counts_decisions,
            bundles,
            leaving,
            arriving,
            gains_at,
            seen,
            gains,
            targets_at,
            wanted,
            routes,
        }
    }

    /// Keeps those of `states` that are new, and gives them.
    fn gain(&mut self, node: NodeId, layer: usize, states: &Set) -> Step<Set> {
        let sets = self.space.sets;
        let states =
            sets.and(&sets.without(states, &self.seen[node])?, &self.net.nodes[node].within)?;
        if states.is_empty() {
            return Ok(states);
        }
        self.seen[node] = sets.or(&self.seen[node], &states)?;
        self.gains_at[node].push(self.gains.len());
        self.gains.push(Gain { node, layer, states: states.clone() });
        for (target, part) in self.targets_at.get(&node).cloned().unwrap_or_default() {
            if self.wanted.contains(&target)
                && let hit = sets.and(&states, &part)?
                && !hit.is_empty()
            {
                let decisions = self.narrow(hit).and_then(|useful| self.walk(&useful))?;
                self.routes.push(Route { target, decisions, is_shortest: self.counts_decisions });
                self.wanted.remove(&target);
            }
        }
        Ok(states)
    }

    fn layer_by_layer(&mut self) -> Step {
        let (net, map, sets) = (self.net, self.space.map, self.space.sets);
        let is_free = |node: NodeId| {
            !matches!(map.stops[net.nodes[node].stop].kind, Kind::Ask { .. } | Kind::Ended)
        };
        let free = self.bundles.iter().filter(|it| is_free(it.from)).map(|it| (it.from, it.to));
        let ranks = ranks(net.nodes.len(), free);
        let mut arrivals =
            BTreeMap::from([((false, ranks[START], START), vec![self.space.new_game(START)])]);
        let spread =
            |finder: &Self, node: NodeId, states: &Set, arrivals: &mut BTreeMap<_, Vec<Set>>| {
                for bundle in finder.leaving[node].iter().map(|id| &finder.bundles[*id]) {
                    let after = bundle.after(finder.space, net, states)?;
                    if !after.is_empty() {
                        arrivals
                            .entry((!is_free(bundle.to), ranks[bundle.to], bundle.to))
                            .or_default()
                            .push(after);
                    }
                }
                Ok(())
            };
        let mut layer = 0;
        while !arrivals.is_empty() {
            let mut deciding = Vec::new();
            while let Some(((.., node), parts)) = arrivals.pop_first() {
                let states = self.gain(node, layer, &sets.union(parts)?)?;
                if self.wanted.is_empty() {
                    return Ok(());
                }
                let [free, decided] = net.split(self.space, node, &states)?;
                spread(self, node, &free, &mut arrivals)?;
                deciding.push((node, decided));
            }
            deciding
                .iter()
                .try_for_each(|(node, states)| spread(self, *node, states, &mut arrivals))?;
            layer += 1;
        }
        Ok(())
    }

    fn in_any_order(&mut self) -> Step {
        let edges =
            Vec::from_iter(self.bundles.iter().enumerate().map(|(id, it)| (id, it.from, it.to)));
        let mut schedule = Schedule::new(self.net.nodes.len(), edges.into_iter());
        self.gain(START, 0, &self.space.new_game(START))?;
        schedule.note_growth(START);
        while let Some(id) = schedule.next_edge().filter(|_| !self.wanted.is_empty()) {
            let (bundle, to) = (&self.bundles[id], self.bundles[id].to);
            let after = bundle.after(self.space, self.net, &self.seen[bundle.from])?;
            if !self.gain(to, 0, &after)?.is_empty() {
                schedule.note_growth(to);
            }
        }
        Ok(())
    }
}

/// # Back, and forward again
impl Finder<'_, '_> {
    /// The states of a gain that can step into `layer`.
    fn stepping_into(&self, layer: usize, gain: usize, states: &Set) -> Step<Set> {
        let Gain { node, layer: own, .. } = self.gains[gain];
        if !self.counts_decisions {
            return Ok(states.clone());
        }
        let [free, decided] = self.net.split(self.space, node, states)?;
        Ok(if own == layer { free } else { decided })
    }

    /// For some of the gains, states that lead on through later ones to `hit` in the latest.
    fn narrow(&self, hit: Set) -> Step<BTreeMap<usize, Set>> {
        let sets = self.space.sets;
        let (mut open, mut useful) =
            (BTreeMap::from([(self.gains.len() - 1, hit)]), BTreeMap::new());
        while let Some((gain, mut states)) = open.pop_last() {
            let Gain { node, layer, .. } = self.gains[gain];
            let is_thinned = states.size() > MOST_NODES_KEPT || !self.counts_decisions;
            if let Some(point) = states.point().filter(|_| is_thinned) {
                states = self.space.only(self.net.nodes[node].stop, &point);
                // One way is enough, and the others would cost as much again.
                open.clear();
            }
            for bundle in self.arriving[node].iter().map(|id| &self.bundles[*id]) {
                let earlier = self.gains_at[bundle.from].iter().rev().skip_while(|it| **it >= gain);
                let near =
                    Vec::from_iter(earlier.take_while(|it| self.gains[**it].layer + 1 >= layer));
                if near.is_empty() {
                    continue;
                }
                let before = sets
                    .and(&bundle.before(self.space, self.net, &states)?, &self.seen[bundle.from])?;
                for &source in near.into_iter().take_while(|_| !before.is_empty()) {
                    let found = self.stepping_into(
                        layer,
                        source,
                        &sets.and(&before, &self.gains[source].states)?,
                    )?;
                    if !found.is_empty() {
                        let all = open
                            .get(&source)
                            .map_or(Ok(found.clone()), |known| sets.or(known, &found))?;
                        open.insert(source, all);
                    }
                }
            }
            useful.insert(gain, states);
        }
        Ok(useful)
    }

    fn walk(&mut self, useful: &BTreeMap<usize, Set>) -> Step<Vec<Decision>> {
        let lost = || super::disagreement("a way breaks off");
        let (mut gain, mut decisions) = (0, Vec::new());
        let mut point = useful.get(&0).and_then(Set::point).ok_or_else(lost)?;
        while gain + 1 < self.gains.len() {
            let (arc, next) = self.step(gain, &point, useful)?.ok_or_else(lost)?;
            decisions.extend(self.decision(arc, &point)?);
            (gain, point) = next;
        }
        Ok(decisions)
    }

    /// The first arc from this state that leads to a useful one.
    fn step(
        &mut self,
        gain: usize,
        point: &Point,
        useful: &BTreeMap<usize, Set>,
    ) -> Step<Option<(Arc, (usize, Point))>> {
        let (net, Gain { node, layer, .. }) = (self.net, &self.gains[gain]);
        let state = self.space.only(net.nodes[*node].stop, point);
        let is_free = !self.counts_decisions || net.split(self.space, *node, &state)?[1].is_empty();
        let first = |from| Arc { from, step: 0, to: 0, part: Part::All };
        for &arc in net.arcs.range(first(*node)..first(node + 1)) {
            if !self.space.relation(arc.step)?.enabled.has(point) {
                continue;
            }
            let Some(after) = Bundle::of(self.space, &arc)?.after(self.space, net, &state)?.point()
            else {
                continue;
            };
            let fits = |(later, states): &(&usize, &Set)| {
                let Gain { node, layer: own, .. } = self.gains[**later];
                node == arc.to && own == layer + usize::from(!is_free) && states.has(&after)
            };
            if let Some((later, _)) = useful.range(gain + 1..).find(fits) {
                return Ok(Some((arc, (*later, after))));
            }
        }
        Ok(None)
    }

    /// What is decided by taking an arc from this state, if anything is.
    fn decision(&mut self, arc: Arc, point: &Point) -> Step<Option<Decision>> {
        let map = self.space.map;
        let (branch, stop) = (map.moves[arc.step].branch, &map.stops[map.moves[arc.step].from]);
        let holds = stop.offers.iter().map(|it| Ok(self.space.where_it_holds(*it)?.has(point)));
        let holds = holds.collect::<Step<Vec<_>>>()?;
        let count = |holds: &[bool]| holds.iter().filter(|it| **it).count() as u32;
        Ok(match stop.kind {
            Kind::Start => (branch > 0).then_some(Decision::Enter(branch as u32)),
            Kind::Ended => Some(Decision::Again(branch as u32)),
            _ if count(&holds) < 2 => None,
            Kind::Ask { lapses: true, .. } if branch + 1 == holds.len() => Some(Decision::Lapse),
            Kind::Ask { .. } => Some(Decision::Answer(count(&holds[..branch]))),
            Kind::Draw => Some(Decision::Draw(count(&holds[..branch]).into())),
            Kind::Junction | Kind::Final | Kind::Blocked(_) => None,
        })
    }
}
