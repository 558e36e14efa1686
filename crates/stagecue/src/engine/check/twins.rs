//! A twin is a replay of a strand that is kept beside it, and is fed what is new at each save.
//!
//! It has an outbox to itself, so nothing that it does reaches the engine or the game.

use std::collections::hash_map::Entry;
use std::mem;
use std::rc::Rc;
use std::sync::Arc;

use crate::base::arena::StrandKey;
use crate::base::error::{Error, ErrorKind, Result, discard};
use crate::base::hash::{QuickMap, QuickSet};
use crate::base::limits::Limits;
use crate::base::time::Nanos;
use crate::cue::ticket::Inbox;
use crate::engine::coroutine::Coroutine;
use crate::engine::load::replay::{PATCH_ADVICE, Replay, restore_snapshot};
use crate::engine::order::{AnySnapshot, Body, Outbox, State, StepRecord, Work};
use crate::engine::place::{Site, numbered_place};
use crate::engine::registry::Registry;
use crate::engine::task::Poller;
use crate::engine::tree::{Code, Strand, Tree};
use crate::journal::identity::readable;
use crate::journal::transcript::{Entry as Entered, Number};
use crate::save::format::{SavedRun, SavedStrand};

/// One replay may agree by chance. So a step from a line that has not been seen before is put to
/// this many more, if the run's journals are no longer than this many bytes.
const MORE_REPLAYS: usize = 12;
const SHORT_JOURNALS: usize = 16 << 10;

enum Twin {
    Async(Box<Replay>),
    /// A snapshot scene has a twin only for the sake of its children. This has not been restored.
    Spare(Box<dyn AnySnapshot>),
    /// With the steps that it made as it was restored.
    Restored(
        #[expect(dead_code, reason = "it holds them open")] Box<dyn AnySnapshot>,
        Vec<Rc<StepRecord>>,
    ),
    /// A load does not reach it either: its snapshot scene makes it again only in the first tick.
    OutOfReach,
}

type Family = QuickMap<StrandKey, Twin>;

struct Shadow {
    outbox: Rc<Outbox>,
    poller: Poller,
    /// By the run's root.
    families: QuickMap<StrandKey, Family>,
}

impl Drop for Shadow {
    fn drop(&mut self) {
        self.outbox.close();
    }
}

#[derive(Default)]
pub(crate) struct Twins {
    shadow: Option<Box<Shadow>>,
    /// The lines whose steps have been put to more than one replay.
    vetted: QuickSet<Site>,
}

/// The check of one run.
struct Check<'a> {
    tree: &'a Tree,
    registry: &'a Registry,
    limits: &'a Limits,
    /// Parents first, as in `saved`.
    strands: &'a [StrandKey],
    saved: &'a SavedRun,
    outbox: &'a Rc<Outbox>,
    poller: &'a mut Poller,
    /// Of the steps that have been compared.
    sites: Vec<Site>,
}

impl Twins {
    pub(crate) fn take_vetted_from(&mut self, old: &mut Self) {
        self.vetted = mem::take(&mut old.vetted);
    }

    pub(crate) fn forget_ended(&mut self, tree: &Tree) {
        if let Some(shadow) = &mut self.shadow {
            shadow.families.extract_if(|root, _| tree.strand(*root).is_none()).for_each(discard);
            shadow.outbox.discard_all();
        }
    }

    pub(crate) fn check(
        &mut self,
        tree: &Tree,
        registry: &Registry,
        limits: &Limits,
        strands: &[StrandKey],
        saved: &SavedRun,
    ) -> Result {
        let Some(&root) = strands.first() else { return Ok(()) };
        let Shadow { outbox, poller, families } = &mut **self.shadow.get_or_insert_with(|| {
            let outbox = Outbox::new(Arc::new(Inbox::new(Nanos::ZERO)));
            Box::new(Shadow { outbox, poller: Poller::new(), families: QuickMap::default() })
        });
        let mut check =
            Check { tree, registry, limits, strands, saved, outbox, poller, sites: Vec::new() };
        let family = check.run(families.remove(&root).unwrap_or_default())?;

        let new = Vec::from_iter(check.sites.drain(..).filter(|site| !self.vetted.contains(site)));
        let bytes: usize = saved.strands.iter().flat_map(|it| &it.journal).map(|it| it.len()).sum();
        if !new.is_empty() && bytes <= SHORT_JOURNALS {
            (0..MORE_REPLAYS).try_for_each(|_| check.run(Family::default()).map(discard))?;
        }
        self.vetted.extend(new);
        families.insert(root, family);
        poller.take_nudges();
        Ok(())
    }
}

impl Check<'_> {
    fn run(&mut self, mut family: Family) -> Result<Family> {
        family.extract_if(|strand, _| self.tree.strand(*strand).is_none()).for_each(discard);
        // A snapshot scene can be restored only once, so a new child takes a new family.
        let is_new_child = |key: &&StrandKey| {
            let parent = self.parent(**key).and_then(|(parent, _)| family.get(&parent));
            !family.contains_key(key) && matches!(parent, Some(Twin::Restored(..)))
        };
        if self.strands.iter().any(|key| is_new_child(&key)) {
            discard(mem::take(&mut family));
        }
        for (index, &key) in self.strands.iter().enumerate() {
            let Some(strand) = self.tree.strand(key) else { continue };
            self.outbox.discard_all();
            let checked = self.strand(index, strand, &mut family);
            checked.map_err(|error| refusal(error).at(strand.latest_place()))?;
        }
        Ok(family)
    }

    fn parent(&self, key: StrandKey) -> Option<(StrandKey, &StepRecord)> {
        let step = self.tree.step(self.tree.strand(key)?.parent?)?;
        Some((step.source.strand?, step))
    }

    fn strand(&mut self, index: usize, strand: &Strand, family: &mut Family) -> Result {
        let (key, saved) = (self.strands[index], &self.saved.strands[index]);
        if !family.contains_key(&key) {
            let twin = self.twin_of(key, strand, saved, family)?;
            family.insert(key, twin);
        }
        let Entry::Occupied(mut twin) = family.entry(key) else { return Ok(()) };
        let (Twin::Async(replay), Some(live), Some(journal)) =
            (twin.get_mut(), strand.coroutine().filter(|it| it.has_begun), &saved.journal)
        else {
            return Ok(());
        };
        if !replay.coroutine.has_begun || !journal.continues(&replay.saved) {
            replay.begin_lap(saved.state.clone());
        }
        let compared = replay.coroutine.journal.steps();
        replay.feed(journal, self.poller, self.limits)?;
        replay.check_open(&saved.open)?;
        replay.drift.take().map_or(Ok(()), Err)?;
        self.compare(strand, live, replay, compared)?;
        match live.task.is_watched() && replay.awaits_foreigner(self.poller, self.limits)? {
            true => Err(ErrorKind::ForeignAwait.into()),
            false => Ok(()),
        }
    }

    /// Makes a strand's code again, as a load would: from the registry, or from its parent's twin.
    fn twin_of(
        &mut self,
        key: StrandKey,
        strand: &Strand,
        saved: &SavedStrand,
        family: &mut Family,
    ) -> Result<Twin> {
        let context = strand.context.shadow(self.outbox);
        let start =
            |args| self.registry.get(&context.scene)?.start(&context, args).map(Coroutine::new);
        let code = match strand.parent.map(|_| self.work_for(key, family)).transpose()? {
            _ if matches!(strand.code, Code::Dormant(_)) => return Ok(Twin::OutOfReach),
            None => Code::Async(start(&self.saved.args)?),
            Some(Some(Work::Call(request))) => Code::Async(start(&request.args)?),
            Some(Some(Work::Child(mut body))) => {
                if let Body::Laps(laps) = &mut body {
                    laps.state = saved.state.clone();
                }
                Code::new(body, &context)
            }
            Some(_) => return Ok(Twin::OutOfReach),
        };
        Ok(match code {
            Code::Async(coroutine) => Twin::Async(Box::new(Replay::new(coroutine, context, key))),
            Code::Snapshot(snapshot) => Twin::Spare(snapshot),
            Code::Dormant(_) => Twin::OutOfReach,
        })
    }

    /// What the parent's twin has made for the step that awaits this strand.
    fn work_for(&self, key: StrandKey, family: &mut Family) -> Result<Option<Work>> {
        let Some((parent, step)) = self.parent(key) else { return Ok(None) };
        let Some((above, twin)) = self.tree.strand(parent).zip(family.get_mut(&parent)) else {
            return Ok(None);
        };
        if let Twin::Spare(_) = twin
            && let Twin::Spare(mut spare) = mem::replace(twin, Twin::OutOfReach)
            && let Some(index) = self.strands.iter().position(|key| *key == parent)
        {
            let (state, context) =
                (&self.saved.strands[index].state, above.context.shadow(self.outbox));
            let mut issues = restore_snapshot(&mut *spare, state, &context, parent)?;
            issues.reverse();
            *twin = Twin::Restored(spare, issues);
        }
        let issue = match twin {
            Twin::Async(replay) => step.number.get().and_then(|it| replay.open.get(&it).cloned()),
            Twin::Restored(_, issues) => {
                let label = step.label();
                let first = issues.iter().rposition(|issue| issue.name.borrow().matches(&label));
                first.map(|first| issues.remove(first))
            }
            _ => None,
        };
        Ok(match issue.map(|issue| issue.state.take()) {
            Some(State::Ordered(work)) => Some(work),
            _ => None,
        })
    }

    /// Compares what a journal does not hold of the steps from `first` on.
    fn compare(
        &mut self,
        strand: &Strand,
        live: &Coroutine,
        twin: &Replay,
        first: usize,
    ) -> Result {
        for step in first..live.journal.steps() {
            let Some((was, is)) = live.footprint(step).zip(twin.coroutine.footprint(step)) else {
                continue;
            };
            self.sites.push(was.site);
            let difference = match (was.site == is.site, was.content == is.content) {
                (true, true) => continue,
                (true, false) => "in a replay, this step has other content".to_owned(),
                _ => format!(
                    "in a replay, this step is made at {}:{}",
                    is.site.file(),
                    is.site.line()
                ),
            };
            let label = twin.saved.entries_from(0).filter_map(Entered::label).nth(step);
            let (number, what) = (Number(step as u32), readable(label.unwrap_or_default()));
            let place = numbered_place(&strand.context.scene, number, what, Some(was.site));
            return Err(Error::mismatch(difference).at(place));
        }
        Ok(())
    }
}

/// What would have been a load's error, as a save's.
fn refusal(error: Error) -> Error {
    let reason = match error.kind() {
        ErrorKind::ForeignAwait => return error,
        ErrorKind::Mismatch { reason } => reason.trim_end_matches(PATCH_ADVICE).to_owned(),
        other => other.to_string(),
    };
    error.because(ErrorKind::WillNotReplay { reason })
}
