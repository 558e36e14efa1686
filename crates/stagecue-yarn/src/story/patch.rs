//! Telling, before a patch ships, which saves it would refuse or damage.
//!
//! It saves each place, variable and mark alone, and opens that in the new story, so it needs no play.

use stagecue::{Error, ErrorKind};
use stagecue_story::wording::quoted;
use stagecue_story::{Code, Report};

use super::Compiled;
use crate::machine::{Flow, Memory, Use};
use crate::program::{GroupKind, Home, Op, Pc, Span, TitleId, Type, VariableId};
use crate::saved::{Awaited, SavedMemory, SavedPosition, is_undisturbed};
use crate::syntax::{Fault, Faults};

/// The faults are shown in the old files.
pub(super) fn forecast(old: &Compiled, new: &Compiled) -> Report {
    let (mut forecast, mut report) =
        (Forecast { old, new, faults: Faults::of(&old.program.source) }, Report::default());
    if old.program.source.text() != new.program.source.text() {
        (0..old.program.statements.len()).map(Pc::at).for_each(|pc| forecast.statement(pc));
        (0..old.program.variables.len()).map(VariableId::at).for_each(|id| forecast.variable(id));
        forecast.visits();
    }
    forecast.faults.add_to(&mut report, &old.program.source);
    report
}

struct Forecast<'a> {
    old: &'a Compiled,
    new: &'a Compiled,
    faults: Faults,
}

impl Forecast<'_> {
    fn refuse(&mut self, span: Span, error: &Error) {
        let why = match error.kind() {
            ErrorKind::Mismatch { reason } => reason.clone(),
            _ => error.to_string(),
        };
        self.faults.error(
            Fault::new(span, format!("a save would be refused: {why}")).code(Code::SAVE_REFUSED),
        );
    }

    /// What the new story makes of a memory that holds only what `fill` puts in, unless it refuses.
    fn carry(&mut self, span: Span, fill: impl FnOnce(&mut Memory)) -> Option<Memory> {
        let mut memory = Memory::new(&self.old.program);
        fill(&mut memory);
        SavedMemory::of(self.old, &memory)
            .open(self.new)
            .map_err(|error| self.refuse(span, &error))
            .ok()
    }

    fn statement(&mut self, at: Pc) {
        let program = &self.old.program;
        let statement = &program.statements[at];
        // A statement that is refused takes a search of its whole node.
        if self.faults.is_full(statement.span) {
            return;
        }
        let awaited = match statement.op {
            Op::Say(_) | Op::Item { kind: GroupKind::Lines, .. } => Some(Awaited::Line),
            Op::Group { kind: GroupKind::Options, .. } => Some(Awaited::Choice),
            Op::Command(_) => Some(Awaited::Command(Vec::new())),
            Op::Detour(_) => Some(Awaited::Nothing),
            _ => None,
        };
        if let Some(awaited) = awaited
            && let Err(error) =
                SavedPosition::of(self.old, &Flow { at, ..Flow::default() }, awaited).open(self.new)
        {
            return self.refuse(statement.span, &error);
        }
        // A memory notes every variable and every other `once` of the node, which is slow for each.
        if program.is_once(at) && !is_undisturbed(self.old, at, self.new) {
            self.carry(statement.span, |memory| {
                _ = memory.uses.insert(at, Use { is_spent: true, views: 1 })
            });
        }
    }

    fn variable(&mut self, id: VariableId) {
        let (program, now) = (&self.old.program, &self.new.program);
        let variable = &program.variables[id];
        let Home::Stored(first) = &variable.home else { return };
        let namesake = now.variable_ids.get(&variable.name).map(|id| &now.variables[id]);
        let values = match variable.ty {
            Type::Enum(of) => {
                Vec::from_iter(program.enums[of].cases.iter().map(|(_, value)| value.clone()))
            }
            ty if namesake.is_some_and(|it| it.ty == ty && !matches!(it.home, Home::Smart(_))) => {
                return;
            }
            _ => vec![first.clone()],
        };
        for value in values {
            let carried = self.carry(variable.span, |memory| _ = memory.store(id, Some(value)));
            if carried.is_some_and(|memory| memory.values().iter().all(Option::is_none)) {
                let fault = Fault::new(
                    variable.span,
                    format!("a save would lose the value of {}", quoted(&variable.name)),
                );
                let help = format!(
                    "keep the variable, or end the declaration of its heir with `// was: {}`",
                    variable.name
                );
                return self.faults.error(fault.code(Code::SAVE_DAMAGED).help(help));
            }
        }
    }

    /// A count matters only if the new story asks about a node that the old one lacked.
    fn visits(&mut self) {
        let (program, now) = (&self.old.program, &self.new.program);
        let Some(fresh) = now
            .titles
            .iter()
            .find(|it| it.visits_told_apart > 0 && program.title_named(&it.name).is_none())
        else {
            return;
        };
        for (at, title) in
            program.titles.iter().enumerate().filter(|(_, it)| it.visits_told_apart > 0)
        {
            let Some(span) = title.nodes.first().map(|node| program.nodes[*node].title_span) else {
                continue;
            };
            if self
                .carry(span, |memory| _ = memory.visits.insert(TitleId::at(at), 1))
                .is_some_and(|it| it.visits.is_empty())
            {
                let fault = Fault::new(
                    span,
                    format!("a save would lose its visits to {}", quoted(&title.name)),
                );
                let help = format!(
                    "if it is now {}, give that the header `was: {}`",
                    quoted(&fresh.name),
                    title.name
                );
                self.faults.error(fault.code(Code::SAVE_DAMAGED).help(help));
            }
        }
    }
}
