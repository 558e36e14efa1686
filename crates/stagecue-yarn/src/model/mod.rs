//! A Yarn story as a model for proofs. It mirrors `machine`, and each detour is written out where it
//! is made.

mod groups;
mod values;

use std::rc::Rc;

use stagecue_story::model::{
    BlockId as Label, Branch, Draft, Effect, Exit, Model, Obstacle, Premises, TermId, VarId, WayIn,
};
use stagecue_story::wording::quoted;

use self::values::Calculator;
use crate::game::{Catalog, Saliency};
use crate::machine::Entry;
use crate::program::{
    GroupKind, Guard, Home, LineId, Op, Pc, Program, Span, Target, Text, TitleId, VariableId,
};
use crate::story::Compiled;
use crate::text;

/// Fewer than a run allows.
const DEEPEST_DETOUR: usize = 200;

/// What the model cannot express, worded to follow "because of".
struct Beyond(String, Span);

type Written<T = ()> = Result<T, Beyond>;

/// The `detour` statements that a run will return to.
type Detours = Rc<[Pc]>;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
enum Spot {
    Statement(Detours, Pc),
    /// On the way into a node, or one of a group, by the latest of the detours or else for good.
    Title(Detours, TitleId),
}

#[derive(Debug, PartialEq, Eq, Hash)]
enum Memory {
    Variable(VariableId),
    Visits(TitleId),
    Spent(Pc),
    Views(Pc),
    /// What is held only within one statement, by its number among all such.
    Scratch(usize),
}

/// What the game has given the story.
pub(crate) struct Setting<'a> {
    pub catalog: &'a Catalog,
    /// `None` if the game picks for itself.
    pub saliency: Option<Saliency>,
    pub step_limit: u64,
}

struct Writer<'a> {
    story: &'a Compiled,
    program: &'a Program,
    setting: &'a Setting<'a>,
    calculator: Rc<Calculator>,
    draft: Draft<Spot, Memory>,
    scratches: usize,
    /// How many smart variables and `has_any_content` calls are being written out.
    depth: usize,
    /// The most steps that the statement being written can cost.
    steps: u64,
}

pub(crate) fn of(story: &Rc<Compiled>, setting: &Setting<'_>, premises: &Premises) -> Model {
    let (program, calculator) = (&story.program, Rc::new(Calculator::new(story.clone())));
    let (draft, scratches, depth, steps) = Default::default();
    let mut writer = Writer { story, program, setting, calculator, draft, scratches, depth, steps };
    let title = |way_in: &WayIn| match way_in {
        WayIn::Start(entry) => program.title_named(entry.as_deref().unwrap_or(Entry::DEFAULT)),
        WayIn::At(place) => {
            let node = program.nodes.iter().find(|it| story.places()[it.enter] == Some(*place))?;
            program.title_named(program.name_of(node))
        }
    };
    let starts = premises.ways_in.iter().map(|way_in| writer.start(title(way_in))).collect();
    while let Some(spot) = writer.draft.next_spot() {
        (writer.depth, writer.steps) = (0, 0);
        let written = match spot {
            Spot::Statement(detours, at) => writer.statement(&detours, at),
            Spot::Title(detours, title) => writer.title(&detours, title),
        };
        if let Err(Beyond(construct, span)) = written {
            writer.draft.give_up(Obstacle::new(construct, program.source.locate(span)));
        }
    }
    writer.draft.finish(starts, setting.step_limit)
}

impl Writer<'_> {
    fn start(&mut self, title: Option<TitleId>) -> Label {
        let Some(title) = title else {
            let failure = self.draft.block();
            self.draft.begin(failure);
            self.draft.exit(Exit::Fail);
            return failure;
        };
        self.draft.label(Spot::Title(Rc::new([]), title))
    }

    fn label(&mut self, detours: &Detours, at: Pc) -> Label {
        self.draft.label(Spot::Statement(detours.clone(), at))
    }

    fn go(&mut self, detours: &Detours, at: Pc) {
        let to = self.label(detours, at);
        self.draft.exit(Exit::Go(to));
    }

    fn statement(&mut self, detours: &Detours, at: Pc) -> Written {
        let (program, place) = (self.program, self.story.places()[at]);
        let statement = &program.statements[at];
        self.spend(1, statement.span)?;
        match statement.op {
            Op::Say(line) => self.admit(program.lines[line].guard, at, (detours, at.next()))?,
            Op::Test { guard, otherwise } => self.admit(guard, at, (detours, otherwise))?,
            _ => {}
        }
        self.draft.touch(place);
        let mut next = at.next();
        match statement.op {
            Op::Test { guard: _, otherwise: _ } => {}
            Op::Say(line) => self.show(line, at)?,
            Op::Enter => self.use_up(program.is_once(at), at),
            Op::Group { kind: GroupKind::Options, end } => return self.options(detours, at, end),
            Op::Group { kind: GroupKind::Lines, end } => return self.lines(detours, at, end),
            Op::Item { kind, line, group: _, next: _ } => {
                self.use_up(program.lines[line].guard.once, at);
                match kind {
                    GroupKind::Lines => self.show(line, at)?,
                    GroupKind::Options => {}
                }
            }
            Op::Goto(to) => next = to,
            Op::Set(id, value) => {
                let value = self.evaluate(value)?;
                let variable = self.stored(id, statement.span)?;
                self.draft.effect(Effect::Set(variable, value));
            }
            Op::Call(call) => self.evaluate(call).map(|it| self.draft.check(it))?,
            Op::Command(text) => self.command(text, at)?,
            Op::Jump(target) => return self.jump(detours, at, target),
            Op::Detour(target) => return self.detour(detours, at, target),
            Op::Return | Op::Leave => {
                self.leave(at);
                self.come_back(detours);
                return Ok(());
            }
            Op::Stop => {
                self.unwind(detours, at);
                self.draft.exit(Exit::End(None));
                return Ok(());
            }
        }
        self.go(detours, next);
        Ok(())
    }

    /// Goes on after the latest detour, or ends the run.
    fn come_back(&mut self, detours: &Detours) {
        match detours.split_last() {
            Some((latest, earlier)) => self.go(&earlier.into(), latest.next()),
            None => self.draft.exit(Exit::End(None)),
        }
    }

    fn admit(&mut self, guard: Guard, at: Pc, (detours, otherwise): (&Detours, Pc)) -> Written {
        let passes = self.passes(guard, at)?;
        if self.draft.terms.truth(passes) != Some(true) {
            let otherwise = self.label(detours, otherwise);
            self.draft.leave_unless(passes, otherwise);
        }
        self.use_up(guard.once, at);
        Ok(())
    }

    /// The term holds until the next change to what the story remembers.
    fn passes(&mut self, Guard { once, condition }: Guard, owner: Pc) -> Written<TermId> {
        let holds = condition.map(|it| self.evaluate(it)).transpose()?;
        let holds = holds.unwrap_or_else(|| self.draft.terms.constant(true));
        self.draft.check(holds);
        if !once {
            return Ok(holds);
        }
        let spent = self.spent(owner);
        let terms = &mut self.draft.terms;
        let spent = terms.variable(spent);
        let is_left = terms.not(spent);
        Ok(terms.and(is_left, holds))
    }

    fn spent(&mut self, at: Pc) -> VarId {
        self.draft.variable(Memory::Spent(at), || ("a `once`".to_owned(), false.into()))
    }

    fn use_up(&mut self, is_once: bool, at: Pc) {
        if is_once {
            let spent = self.spent(at);
            self.draft.put(spent, true);
        }
    }

    fn stored(&mut self, id: VariableId, span: Span) -> Written<VarId> {
        let variable = &self.program.variables[id];
        let label = || format!("the variable {}", quoted(&variable.name));
        match &variable.home {
            Home::Stored(first) => {
                Ok(self.draft.variable(Memory::Variable(id), || (label(), values::held(first))))
            }
            Home::Smart(_) => Err(Beyond(format!("a change to {}", label()), span)),
            Home::Bound(_) => Err(Beyond(format!("{}, which is bound to the game", label()), span)),
        }
    }

    fn wait(&mut self, at: Pc) {
        self.story.places()[at]
            .into_iter()
            .for_each(|place| self.draft.effect(Effect::Wait(place)));
    }

    fn show(&mut self, line: LineId, at: Pc) -> Written {
        self.fill(self.program.lines[line].text).map(|_| self.wait(at))
    }

    fn command(&mut self, text: Text, at: Pc) -> Written {
        let values = self.fill(text)?;
        match text::command_name(self.program, text) {
            None => return Err(Beyond("a command whose name is worked out".to_owned(), text.span)),
            Some(name) if self.setting.catalog.command(name).is_some() => {
                return Err(Beyond(format!("the game's command {}", quoted(name)), text.span));
            }
            Some(text::WAIT) => self.check_seconds(text, &values),
            Some(_) => {}
        }
        self.wait(at);
        Ok(())
    }

    fn options(&mut self, detours: &Detours, group: Pc, end: Pc) -> Written {
        let mut branches = Vec::new();
        for (item, line) in self.program.items(group) {
            self.spend(1, line.text.span)?;
            let when = self.passes(line.guard, item)?;
            self.fill(line.text)?;
            branches.push(Branch { when, to: self.label(detours, item) });
        }
        let onward = self.label(detours, end);
        self.leave_unless_any(&Vec::from_iter(branches.iter().map(|it| it.when)), onward);
        let unplaced =
            || Beyond("options with no place".to_owned(), self.program.statements[group].span);
        let place = self.story.places()[group].ok_or_else(unplaced)?;
        self.draft.exit(Exit::Ask { place, branches, timeout: None });
        Ok(())
    }

    fn leave_unless_any(&mut self, conditions: &[TermId], to: Label) {
        let any = self.draft.terms.any(conditions);
        if self.draft.terms.truth(any) != Some(true) {
            self.draft.leave_unless(any, to);
        }
    }

    fn jump(&mut self, detours: &Detours, at: Pc, target: Target) -> Written {
        let unwound = self.destinations(target)?;
        for (title, block) in unwound {
            self.draft.begin(block);
            self.unwind(detours, at);
            let to = self.draft.label(Spot::Title(Rc::new([]), title));
            self.draft.exit(Exit::Go(to));
        }
        Ok(())
    }

    fn detour(&mut self, detours: &Detours, at: Pc, target: Target) -> Written {
        let span = self.program.statements[at].span;
        if detours.contains(&at) {
            return Err(Beyond("a detour that leads back to itself".to_owned(), span));
        }
        if detours.len() == DEEPEST_DETOUR {
            return Err(Beyond(format!("detours that nest over {DEEPEST_DETOUR} deep"), span));
        }
        let deeper: Detours = detours.iter().copied().chain([at]).collect();
        for (title, block) in self.destinations(target)? {
            self.draft.begin(block);
            let to = self.draft.label(Spot::Title(deeper.clone(), title));
            self.draft.exit(Exit::Go(to));
        }
        Ok(())
    }

    /// Ends the block with a way to one new block for each title that `target` may be.
    fn destinations(&mut self, target: Target) -> Written<Vec<(TitleId, Label)>> {
        let (program, mut found) = (self.program, Vec::new());
        match target {
            Target::Named(title, _) if !program.titles[title].nodes.is_empty() => {
                let block = self.draft.block();
                self.draft.exit(Exit::Go(block));
                return Ok(vec![(title, block)]);
            }
            Target::Named(_, _) => {}
            Target::Computed(name) => {
                let name = self.evaluate(name)?;
                self.draft.check(name);
                for known in program.node_names() {
                    let (is_it, block) = (self.is_text(name, known), self.draft.block());
                    self.draft.leave_if(is_it, block);
                    found.extend(program.title_named(known).map(|title| (title, block)));
                }
            }
        }
        self.draft.exit(Exit::Fail);
        Ok(found)
    }

    fn unwind(&mut self, detours: &Detours, at: Pc) {
        [at].iter().chain(detours.iter()).for_each(|at| self.leave(*at));
    }

    fn leave(&mut self, at: Pc) {
        self.program.node_at(at).titles().for_each(|title| self.count_visit(title));
    }
}
