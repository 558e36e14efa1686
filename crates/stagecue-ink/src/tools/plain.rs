//! Finding out whether a line always reads the same, and so can be translated.

use crate::export::{DivertKind, Op, Pc, Program, Shape};
use crate::machine::tidy_line;

/// How many instructions are followed for one line, over all its branches.
const BUDGET: usize = 400;

/// One way from the start of a line to its end.
#[derive(Clone, Default)]
struct Trail {
    pc: Pc,
    text: String,
    /// Whether there has been a line break, which glue may still take back.
    is_broken: bool,
    is_glued: bool,
    in_tag: bool,
    expression_depth: usize,
    latest_target: Option<Pc>,
}

enum End {
    Plain,
    Assembled,
}

#[derive(Default)]
pub(super) struct Reading {
    /// The line, if there is only one way in which it is plain.
    pub plain: Option<String>,
    /// Whether it can also come out in some other way.
    pub is_assembled: bool,
}

pub(super) fn read_line(program: &Program, start: Pc) -> Reading {
    let mut trails = vec![Trail { pc: start, ..Trail::default() }];
    let (mut reading, mut budget, mut differs) = (Reading::default(), BUDGET, false);
    while let Some(mut trail) = trails.pop() {
        let end = loop {
            let Some(left) = budget.checked_sub(1) else { break trail.unknown() };
            budget = left;
            if let Some(end) = trail.step(program, &mut trails) {
                break end;
            }
        };
        match end {
            End::Assembled => reading.is_assembled = true,
            End::Plain => {
                let text = tidy_line(&trail.text);
                differs |= *reading.plain.get_or_insert_with(|| text.clone()) != text;
            }
        }
    }
    let plain = reading.plain.filter(|text| !differs && !text.is_empty());
    Reading { plain, is_assembled: reading.is_assembled || differs }
}

impl Trail {
    /// What comes next is not known. Past a line break, it is taken to be the next line.
    fn unknown(&self) -> End {
        if self.is_broken { End::Plain } else { End::Assembled }
    }

    fn step(&mut self, program: &Program, branches: &mut Vec<Self>) -> Option<End> {
        let op = program.ops[self.pc];
        self.pc = self.pc.next();
        match op {
            Op::Leave(after) => self.pc = after,
            Op::BeginExpression => self.expression_depth += 1,
            Op::EndExpression => self.expression_depth = self.expression_depth.saturating_sub(1),
            Op::BeginTag | Op::Tag(_) | Op::Offer { .. } if self.is_broken => {
                return Some(End::Plain);
            }
            Op::BeginTag | Op::EndTag => self.in_tag = op == Op::BeginTag,
            Op::Target(target) => self.latest_target = Some(target),
            Op::Divert { to, kind: DivertKind::Jump, is_conditional } => {
                branches.extend(is_conditional.then(|| self.clone()));
                self.pc = to;
            }
            Op::DivertVia { variable, .. } if Some(variable) == program.option_return => {
                let Some(target) = self.latest_target else { return Some(self.unknown()) };
                self.pc = target;
            }
            Op::Done | Op::End => return Some(End::Plain),
            Op::RunOut | Op::Return | Op::TunnelReturn | Op::Thread => return Some(self.unknown()),
            _ if self.in_tag => {}
            Op::Divert { .. } | Op::DivertVia { .. } => return Some(self.unknown()),
            Op::Print if self.expression_depth <= 1 => return Some(self.unknown()),
            _ if self.expression_depth > 0 => {}
            Op::Glue => (self.is_broken, self.is_glued) = (false, true),
            Op::Text(_, Shape::LineBreak) => self.is_broken |= !self.is_glued,
            Op::Text(_, Shape::Blank) if self.is_broken => {}
            Op::Text(..) if self.is_broken => return Some(End::Plain),
            Op::Text(text, shape) => {
                self.text += program.text(text);
                self.is_glued &= shape == Shape::Blank;
                self.is_broken = self.text.ends_with('\n');
            }
            _ => {}
        }
        None
    }
}
