//! Moving a run from statement to statement, until it has something to wait for.

use stagecue::RunId;
use stagecue_story::wording::{grouped, hint, quoted};
use stagecue_story::{Breakpoint, PlaceId, Probe, Purpose};

use super::{Failure, Machine, Memory, Outcome};
use crate::game::{Candidate, Saliency};
use crate::program::{
    Expression, GroupKind, Guard, Home, LineId, Op, Pc, Span, Target, Text, TitleId, Value,
    VariableId, limits,
};
use crate::text::Filled;

/// Where a run is.
#[derive(Debug, Default)]
pub(crate) struct Flow {
    pub at: Pc,
    /// The `detour` statements that it will return to.
    pub detours: Vec<Pc>,
    /// What goes into the open line, or into each open option in turn.
    pub values: Vec<Value>,
    pub enabled: Vec<bool>,
}

pub(super) enum Stop {
    Line(LineId),
    Choice,
    Command(Vec<String>),
    Breakpoint(Breakpoint),
    End,
}

/// A probe, and what it needs to be told of one run.
pub(super) struct Follower<'a> {
    pub probe: Probe,
    pub run: RunId,
    pub places: &'a Vec<Option<PlaceId>>,
    /// The run has just stopped here, and may now enter.
    pub cleared: Option<Pc>,
}

impl Follower<'_> {
    pub(super) fn touch(&self, pc: Pc) {
        self.places[pc].into_iter().for_each(|place| self.probe.touch(self.run, place));
    }

    fn breakpoint(&mut self, pc: Pc) -> Option<Breakpoint> {
        let is_cleared = self.cleared.take() == Some(pc);
        self.probe.breakpoint(self.places[pc].filter(|_| !is_cleared)?)
    }
}

impl Machine<'_, &mut Memory> {
    /// Gives the statement to start at, unless a node group has nothing to play.
    pub(super) fn start(&mut self, name: &str) -> Result<Option<Pc>, stagecue::Error> {
        let title = self
            .program
            .title_named(name)
            .ok_or_else(|| stagecue::Error::failed(self.no_node(name)))?;
        self.enter(title).map_err(|failure| failure.into_error(self.program))
    }

    fn no_node(&self, name: &str) -> String {
        format!("there is no node {}{}", quoted(name), hint(name, self.program.node_names()))
    }

    /// Runs the statement that the flow is at, and those after it.
    pub(super) fn advance(
        &mut self,
        flow: &mut Flow,
        mut follower: Option<Follower<'_>>,
    ) -> Outcome<Stop> {
        let program = self.program;
        loop {
            let (at, statement) = (flow.at, &program.statements[flow.at]);
            self.spend(1, statement.span)?;
            if let Some(breakpoint) = follower.as_mut().and_then(|it| it.breakpoint(at)) {
                return Ok(Stop::Breakpoint(breakpoint));
            }
            // What has a condition is reached only if that holds.
            let holds = match statement.op {
                Op::Say(line) => self.admit(program.lines[line].guard, at)?,
                Op::Test { guard, .. } => self.admit(guard, at)?,
                _ => true,
            };
            follower.iter().filter(|_| holds).for_each(|follower| follower.touch(at));
            let next = match statement.op {
                Op::Test { otherwise, .. } if !holds => Some(otherwise),
                Op::Say(line) if holds => return self.show(line, flow),
                Op::Test { .. } | Op::Say(_) => Some(at.next()),
                Op::Enter => {
                    self.use_up(program.is_once(at), at);
                    Some(at.next())
                }
                Op::Group { kind: GroupKind::Options, .. } if self.offer(flow)? => {
                    return Ok(Stop::Choice);
                }
                Op::Group { kind: GroupKind::Options, end } => Some(end),
                Op::Group { kind: GroupKind::Lines, end } => {
                    Some(self.pick_line(at)?.unwrap_or(end))
                }
                Op::Item { kind, line, .. } => {
                    self.use_up(program.lines[line].guard.once, at);
                    match kind {
                        GroupKind::Lines => return self.show(line, flow),
                        GroupKind::Options => Some(at.next()),
                    }
                }
                Op::Goto(to) => Some(to),
                Op::Set(variable, value) => self.set(variable, value).map(|()| Some(at.next()))?,
                Op::Call(call) => self.evaluate(call).map(|_| Some(at.next()))?,
                Op::Command(text) => return self.words(text, flow).map(Stop::Command),
                Op::Jump(target) => {
                    let title = self.destination(target)?;
                    self.unwind(flow);
                    self.enter(title)?
                }
                Op::Detour(target) => Some(self.detour(target, flow)?),
                Op::Return | Op::Leave => {
                    self.leave(at);
                    flow.detours.pop().map(Pc::next)
                }
                Op::Stop => {
                    self.unwind(flow);
                    None
                }
            };
            let Some(next) = next else { return Ok(Stop::End) };
            flow.at = next;
        }
    }

    fn admit(&mut self, guard: Guard, at: Pc) -> Outcome<bool> {
        let passes = self.passes(guard, at)?;
        self.use_up(passes && guard.once, at);
        Ok(passes)
    }

    fn use_up(&mut self, is_once: bool, at: Pc) {
        if is_once {
            self.memory.uses.entry(at).or_default().is_spent = true;
        }
    }

    /// Adds the values of a text to `values`.
    fn fill(&mut self, text: Text, values: &mut Vec<Value>) -> Outcome {
        let mut bytes = 0;
        for hole in self.program.holes_of(text) {
            let value = self.evaluate(hole.expression)?;
            bytes += value.text().len();
            values.push(value);
        }
        self.spend_on_text(bytes, text.span)
    }

    pub(super) fn show(&mut self, line: LineId, flow: &mut Flow) -> Outcome<Stop> {
        flow.values.clear();
        self.fill(self.program.lines[line].text, &mut flow.values).map(|()| Stop::Line(line))
    }

    fn words(&mut self, text: Text, flow: &mut Flow) -> Outcome<Vec<String>> {
        flow.values.clear();
        self.fill(text, &mut flow.values)?;
        Ok(Filled::of(self.program, text, &flow.values).words())
    }

    /// Whether any option can be picked.
    fn offer(&mut self, flow: &mut Flow) -> Outcome<bool> {
        flow.values.clear();
        flow.enabled.clear();
        for (item, line) in self.program.items(flow.at) {
            self.spend(1, line.text.span)?;
            flow.enabled.push(self.passes(line.guard, item)?);
            self.fill(line.text, &mut flow.values)?;
        }
        Ok(flow.enabled.contains(&true))
    }

    fn set(&mut self, id: VariableId, expression: Expression) -> Outcome {
        let (value, variable) = (self.evaluate(expression)?, &self.program.variables[id]);
        let unwatched = Purpose::Search { game_reads_variables: false };
        let stored = match &variable.home {
            Home::Bound(binding) => self.host.write(*binding, &value),
            _ if variable.is_only_counted && self.purpose == Some(unwatched) => Ok(()),
            Home::Stored(first) if self.is_searched() && first.is_identical_to(&value) => {
                self.memory.store(id, None)
            }
            _ => self.memory.store(id, Some(value)),
        };
        stored.map_err(|problem| Failure::new(self.program.span_of(expression), problem))
    }

    fn destination(&mut self, target: Target) -> Outcome<TitleId> {
        let (name, span) = match target {
            Target::Named(title, _) if !self.program.titles[title].nodes.is_empty() => {
                return Ok(title);
            }
            Target::Named(title, span) => {
                (Value::written(self.program.titles[title].name.clone()), span)
            }
            Target::Computed(name) => (self.evaluate(name)?, self.program.span_of(name)),
        };
        self.program
            .title_named(name.text())
            .ok_or_else(|| Failure::new(span, self.no_node(name.text())))
    }

    fn detour(&mut self, target: Target, flow: &mut Flow) -> Outcome<Pc> {
        if flow.detours.len() == limits::DETOURS {
            let message = format!(
                "detours nest deeper than the limit of {}; to go on for good, use `jump`",
                grouped(limits::DETOURS)
            );
            return Err(Failure::new(self.program.statements[flow.at].span, message));
        }
        let title = self.destination(target)?;
        let Some(enter) = self.enter(title)? else { return Ok(flow.at.next()) };
        flow.detours.push(flow.at);
        Ok(enter)
    }

    fn enter(&mut self, id: TitleId) -> Outcome<Option<Pc>> {
        let (program, title) = (self.program, &self.program.titles[id]);
        let mut nodes = title.nodes.iter().map(|node| &program.nodes[*node]);
        let Some(first) = nodes.clone().next().filter(|_| title.is_group) else {
            return Ok(nodes.next().map(|node| node.enter));
        };
        let mut candidates = Vec::new();
        for node in nodes {
            if self.is_available(node)? {
                candidates.push(self.candidate(node.enter, &node.when));
            }
        }
        let picked = self.pick(&candidates, first.title_span)?;
        if picked.is_none() {
            self.count_visit(id);
        }
        Ok(picked)
    }

    fn pick_line(&mut self, group: Pc) -> Outcome<Option<Pc>> {
        let (program, mut candidates) = (self.program, Vec::new());
        for (item, line) in program.items(group) {
            self.spend(1, line.text.span)?;
            if self.passes(line.guard, item)? {
                candidates.push(self.candidate(item, &[line.guard]));
            }
        }
        let span = program.statements[group].span;
        // Which of some bare lines is said changes nothing, so a search tries each and counts none.
        if self.draws_as_searched()
            && self.host.saliency().is_some_and(Saliency::counts_views)
            && program.has_only_bare_lines(group)
        {
            let picked = self.host.dice().and_then(|dice| Saliency::Random.pick(&candidates, dice));
            return Ok(picked
                .map_err(|problem| Failure::new(span, problem))?
                .map(|at| candidates[at].at));
        }
        self.pick(&candidates, span)
    }

    fn pick(&mut self, candidates: &[Candidate<'_>], span: Span) -> Outcome<Option<Pc>> {
        let picked = self.host.pick(candidates).map_err(|problem| Failure::new(span, problem))?;
        let Some(at) = picked.map(|number| candidates[number].at) else { return Ok(None) };
        let saliency = self.host.saliency().filter(|_| self.is_searched());
        if saliency.is_none_or(Saliency::counts_views) {
            let used = self.memory.uses.entry(at).or_default();
            used.views = used.views.saturating_add(1);
        }
        if saliency.is_some() {
            self.level_views(at);
        }
        Ok(Some(at))
    }

    /// Only the differences between the views of a group decide anything. What is spent is out of
    /// the running.
    fn level_views(&mut self, picked: Pc) {
        let rivals = self.program.rivals(picked);
        let running = rivals.iter().map(|pc| self.memory.use_of(*pc)).filter(|used| !used.is_spent);
        let least = running.map(|used| used.views).min().unwrap_or(0);
        for pc in rivals {
            let mut used = self.memory.use_of(pc);
            used.views = if used.is_spent { 0 } else { used.views - least };
            match used.is_spent || used.views > 0 {
                true => self.memory.uses.insert(pc, used),
                false => self.memory.uses.remove(&pc),
            };
        }
    }

    fn unwind(&mut self, flow: &mut Flow) {
        self.leave(flow.at);
        flow.detours.drain(..).for_each(|detour| self.leave(detour));
    }

    fn leave(&mut self, at: Pc) {
        self.program.node_at(at).titles().for_each(|title| self.count_visit(title));
    }

    fn count_visit(&mut self, title: TitleId) {
        let told_apart = self.program.titles[title].visits_told_apart;
        if told_apart > 0 {
            let most = if self.is_searched() { told_apart } else { u32::MAX };
            let count = self.memory.visits.entry(title).or_default();
            *count = count.saturating_add(1).min(most);
        }
    }
}

impl<'a> Machine<'a, &mut Memory> {
    fn candidate(&self, at: Pc, guards: &[Guard]) -> Candidate<'a> {
        let complexity = guards.iter().map(|guard| self.program.complexity(*guard)).sum();
        Candidate { program: self.program, at, complexity, views: self.memory.use_of(at).views }
    }
}
