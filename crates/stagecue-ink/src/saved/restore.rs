//! From a saved stop back to a run.

use std::collections::{BTreeSet, HashMap};
use std::rc::Rc;

use stagecue::{Error, ErrorKind};

use super::Script;
use super::stop::{FUNCTION, Frame, SIGNS, SavedOffer, SavedThread, Stop};
use super::value::Stored;
use crate::export::{CallKind, ContainerId, Found, NameId, Op, Pc, Shape, shown_knot};
use crate::machine::{Call, Draw, Flow, Kind, Offer, Output, Run, Thread, Val};

/// How far a `ref` is followed in search of a ring. The machine catches any that is longer.
const LONGEST_RING: usize = 16;

/// Why a saved run cannot go on.
pub(crate) enum Misfit {
    Damaged(String),
    Edited(String),
}

impl From<Misfit> for Error {
    fn from(misfit: Misfit) -> Self {
        match misfit {
            Misfit::Damaged(reason) => ErrorKind::CorruptSave { reason }.into(),
            Misfit::Edited(reason) => ErrorKind::Mismatch { reason }.into(),
        }
    }
}

type Result<T> = std::result::Result<T, Misfit>;

/// How a saved path is to be taken.
enum Footing {
    /// Its knot is as it was.
    Firm,
    Edited(ContainerId),
}

struct Restorer<'a> {
    script: &'a Script,
    digests: HashMap<&'a str, &'a str>,
    needed_temporaries: HashMap<Pc, Vec<NameId>>,
}

impl Script {
    pub(crate) fn restore_run(&self, stop: &Stop) -> Result<Run> {
        let digests = stop.knots.iter().map(|(knot, digest)| (knot, digest.as_str())).collect();
        let mut restorer = Restorer { script: self, digests, needed_temporaries: HashMap::new() };
        let saved = &stop.flow;
        let no_thread = || Misfit::Damaged("a run has no thread".to_owned());
        let (running, waiting) = saved.threads.split_last().ok_or_else(no_thread)?;
        let mut flow = Flow { thread: restorer.thread(running)?, ..Flow::default() };
        for thread in waiting {
            let frames = restorer.thread(thread)?;
            flow.waiting.push((frames, restorer.return_to(innermost(thread)?)?));
        }
        let frame = innermost(running)?;
        if frame.container.is_some() {
            (flow.pc, flow.in_expression) =
                (restorer.next_pc(frame, |pc| pc)?, frame.in_expression);
        }
        for offer in &saved.offers {
            flow.offers.push(restorer.offer(offer, &flow.thread)?);
        }
        flow.operands =
            saved.operands.iter().map(|it| restorer.value(it)).collect::<Result<_>>()?;
        let draws = saved.drawn.iter().filter(|(outcome, last)| outcome <= last);
        flow.drawn = draws.map(|&(outcome, last)| Draw { outcome, last }).collect();
        let output = output(&saved.output)?;
        let unseen = saved
            .withheld
            .iter()
            .flat_map(|known| self.options_not_in(known, flow.withheld(&self.program)));
        Ok(Run { unseen: unseen.collect(), flow, output, ..Run::default() })
    }
}

fn innermost(thread: &SavedThread) -> Result<&Frame> {
    thread.callstack.last().ok_or_else(|| Misfit::Damaged("a thread has no call stack".to_owned()))
}

fn output(pieces: &[String]) -> Result<Output> {
    let mut output = Output::default();
    for piece in pieces {
        match (SIGNS.iter().find(|(_, sign)| sign == piece), piece.strip_prefix('^')) {
            (Some((kind, _)), _) => output.push(*kind, ""),
            (_, Some(text)) => match Shape::of(text) {
                Shape::LineBreak => output.push(Kind::LineBreak, text),
                Shape::Blank => output.push(Kind::Blank, text),
                Shape::Words | Shape::Mixed => output.push(Kind::Words, text),
            },
            _ => return Err(Misfit::Damaged(format!("`{piece}` is no part of a line"))),
        }
    }
    Ok(output)
}

fn check_references(callstack: &[Frame]) -> Result<()> {
    let follow = |&(frame, name): &(usize, &str)| {
        callstack.get(frame.checked_sub(1)?)?.temporaries.search(name)?.as_reference()
    };
    for (depth, frame) in (1..).zip(callstack) {
        for (name, value) in frame.temporaries.iter() {
            let chain = std::iter::successors(value.as_reference(), follow);
            if chain.take(LONGEST_RING).any(|link| link == (depth, name)) {
                return Err(Misfit::Damaged(format!(
                    "the `ref` parameter `{name}` refers to itself"
                )));
            }
        }
    }
    Ok(())
}

impl Restorer<'_> {
    fn footing(&self, path: &str) -> Result<Footing> {
        let first = path.split('.').next().unwrap_or_default();
        let name = if self.digests.contains_key(first) { first } else { "" };
        let (script, saved) = (self.script, self.digests.get(name));
        match script.program.knot(name) {
            _ if saved.is_none() => Err(Misfit::Damaged(format!("`{path}` is in no known knot"))),
            Some(knot) if saved == Some(&script.digest(knot)) => Ok(Footing::Firm),
            Some(knot) => Ok(Footing::Edited(knot)),
            None => {
                Err(Misfit::Edited(format!("it is in {}, which was removed", shown_knot(name))))
            }
        }
    }

    fn edited(&self, knot: ContainerId, how: impl std::fmt::Display) -> Misfit {
        let knot = shown_knot(self.script.program.name_of(knot));
        Misfit::Edited(format!("it is in {knot}, which was edited so that {how}"))
    }

    /// Where a frame goes on. `from_position` takes the instruction that it stands at to that.
    fn next_pc(&mut self, frame: &Frame, from_position: fn(Pc) -> Pc) -> Result<Pc> {
        let (script, program) = (self.script, &self.script.program);
        let no_place = || Misfit::Damaged("a call has no place to go back to".to_owned());
        let (path, index) =
            (frame.container.as_ref().ok_or_else(no_place)?, frame.index.unwrap_or(-1));
        let Footing::Edited(knot) = self.footing(path)? else {
            let position = program.find_container(path).and_then(|id| {
                let Ok(index) = usize::try_from(index) else {
                    return (index == -1).then_some(program.containers[id].enter);
                };
                let ending =
                    (index == program.elements(id).len()).then_some(program.containers[id].last);
                program.elements(id).get(index).copied().or(ending)
            });
            let pc = position.map(from_position).filter(|pc| *pc < program.ops.end());
            return pc.ok_or_else(|| {
                Misfit::Damaged(format!("the story has no place `{path}.{index}`"))
            });
        };
        let has = |name: NameId| frame.temporaries.search(&program.names[name]).is_some();
        let pc = frame.mark.as_ref().and_then(|mark| script.pc_after(knot, mark));
        // A mark would not cover where the compiler's temporary leads.
        let pc = pc.filter(|_| !program.option_return.is_some_and(has));
        let pc = pc.ok_or_else(|| self.edited(knot, "its place cannot be found without doubt"))?;
        self.check_temporaries(knot, pc, has)?;
        Ok(pc)
    }

    fn return_to(&mut self, frame: &Frame) -> Result<Pc> {
        self.next_pc(frame, Pc::next)
    }

    /// Refuses to go on past a `~ temp` or a parameter that an edit has added, as it would read as 0.
    fn check_temporaries(
        &mut self,
        knot: ContainerId,
        pc: Pc,
        has: impl Fn(NameId) -> bool,
    ) -> Result<()> {
        let program = &self.script.program;
        let needed = self.needed_temporaries.entry(pc).or_insert_with(|| {
            let section = program.section_at(pc);
            let later = pc.until(program.containers[section].end);
            let used = BTreeSet::from_iter(later.filter_map(|pc| match program.ops[pc] {
                Op::Load(name) | Op::Store(name) | Op::Reference(name) => Some(name),
                _ => None,
            }));
            let around = program.ancestry(program.owner(pc)).take_while(|it| *it >= section);
            let passed = around.flat_map(|it| program.elements(it)).filter(|it| **it < pc);
            let declared = passed.filter_map(|pc| match program.ops[*pc] {
                Op::DeclareTemporary(name) => used.contains(&name).then_some(name),
                _ => None,
            });
            declared.collect()
        });
        let Some(name) = needed.iter().copied().find(|name| !has(*name)) else { return Ok(()) };
        Err(self.edited(knot, format_args!("`{}` would have no value", program.names[name])))
    }

    fn thread(&mut self, saved: &SavedThread) -> Result<Rc<Thread>> {
        innermost(saved)?;
        check_references(&saved.callstack)?;
        let mut thread = Thread::default();
        for (index, frame) in saved.callstack.iter().enumerate() {
            let first_temporary = thread.temporaries.len();
            if let Some(caller) = saved.callstack.get(index.wrapping_sub(1)) {
                thread.calls.push(Call {
                    kind: if frame.kind == FUNCTION {
                        CallKind::Function
                    } else {
                        CallKind::Tunnel
                    },
                    return_to: self.return_to(caller)?,
                    was_in_expression: caller.in_expression,
                    first_temporary,
                    silent_since: frame.silent_since,
                });
            }
            for (name, value) in frame.temporaries.iter() {
                let value = self.value(value)?;
                thread.temporaries.extend(self.script.name(name).map(|name| (name, value)));
            }
            thread.temporaries[first_temporary..].sort_by_key(|(name, _)| *name);
        }
        Ok(Rc::new(thread))
    }

    fn value(&self, stored: &Stored) -> Result<Val> {
        stored.check().map_err(Misfit::Damaged)?;
        self.script.fetch(stored).ok_or_else(|| {
            let name = stored.as_reference().map(|(_, name)| name).unwrap_or_default();
            Misfit::Edited(format!("it has a `ref` to the variable `{name}`, which was removed"))
        })
    }

    fn offer(&mut self, saved: &SavedOffer, running: &Rc<Thread>) -> Result<Offer> {
        let (script, program) = (self.script, &self.script.program);
        let is_option = |pc: &Pc| matches!(program.ops[*pc], Op::Offer { .. });
        let thread = saved.thread.as_ref().map_or(Ok(running.clone()), |it| self.thread(it))?;
        let source = match self.footing(&saved.source)? {
            Footing::Firm => {
                let unresolved =
                    |path| Misfit::Damaged(format!("the option `{path}` does not resolve"));
                if let Some(target) = &saved.target {
                    program.find_container(target).ok_or_else(|| unresolved(target))?;
                }
                match program.find(ContainerId::ROOT, &saved.source) {
                    Some(Found::Element(pc)) if is_option(&pc) => pc,
                    _ => return Err(unresolved(&saved.source)),
                }
            }
            Footing::Edited(knot) => {
                let found = saved.mark.as_ref().and_then(|mark| script.landmark(knot, mark));
                let text = stagecue_story::wording::quoted(&saved.text);
                let lost = format!("the option {text} cannot be found without doubt");
                let pc = found.filter(is_option).ok_or_else(|| self.edited(knot, lost))?;
                self.check_temporaries(knot, pc, |name| thread.find(thread.depth(), name).is_ok())?;
                pc
            }
        };
        Ok(Offer { source, text: saved.text.as_str().into(), tags: saved.tags.clone(), thread })
    }
}
