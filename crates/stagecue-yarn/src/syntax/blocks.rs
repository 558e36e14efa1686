//! Nesting: options by their indentation, and `if`, `once` and `enum` by their ends.

use super::{Fault, Parsed, Parser};
use crate::program::{GroupKind, Guard, LineId, Op, Pc, Span, limits};

#[derive(Default)]
pub(super) struct Blocks {
    open: Vec<Block>,
    depth: u16,
    /// The innermost blocks that were refused as too deep, whose ends are still to come.
    refused: usize,
    /// Whether the line before, comments aside, was blank.
    pub after_blank: bool,
    /// A line of nothing but indentation, straight under an option.
    hollow: Option<Span>,
    /// The statement before, if it is a line of dialogue in the same block.
    pub last_line: Option<LineId>,
}

struct Block {
    opener: Opener,
    span: Span,
    /// The latest item, or the test that waits to know where its branch ends.
    latest: Option<Pc>,
    /// The statements that go to the end of the block. A group's head is the first.
    exits: Vec<Pc>,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Opener {
    If,
    Once,
    Enum,
    Group { kind: GroupKind, indentation: usize },
}

impl Opener {
    fn keyword(self) -> &'static str {
        match self {
            Self::If => "if",
            Self::Once => "once",
            Self::Enum => "enum",
            Self::Group { .. } => "",
        }
    }

    fn is_group(self) -> bool {
        matches!(self, Self::Group { .. })
    }

    /// A group's body is inside both the group and an item.
    fn depth(self) -> u16 {
        1 + u16::from(self.is_group())
    }
}

impl Blocks {
    pub(super) fn depth(&self) -> u16 {
        self.depth
    }

    pub(super) fn is_in_enum(&self) -> bool {
        self.open.last().is_some_and(|block| block.opener == Opener::Enum)
    }

    /// The innermost group: its place in the stack, kind and indentation.
    fn group(&self) -> Option<(usize, GroupKind, usize)> {
        self.open.iter().enumerate().rev().find_map(|(at, block)| match block.opener {
            Opener::Group { kind, indentation } => Some((at, kind, indentation)),
            _ => None,
        })
    }
}

impl Parser<'_> {
    pub(super) fn blank_line(&mut self, indentation: usize, span: Span) {
        let is_under_item = self.blocks.group().is_some_and(|(at, _, of_group)| {
            indentation > of_group && self.blocks.open[at].latest.map(Pc::next) == Some(self.here())
        });
        if is_under_item && !self.blocks.after_blank {
            self.blocks.hollow = Some(span);
        }
        self.blocks.after_blank = true;
    }

    /// Ends the groups that a statement at this indentation is not in. If it is an item that goes on
    /// with a group, that group stays open and this gives `true`.
    pub(super) fn dedent(&mut self, indentation: usize, item: Option<GroupKind>) -> bool {
        let after_blank = std::mem::take(&mut self.blocks.after_blank);
        let mut hollow = self.blocks.hollow.take();
        while let Some((at, kind, of_group)) = self.blocks.group()
            && indentation <= of_group
        {
            if let Some(span) = hollow.take() {
                let message = "this line is indented under an option, but holds nothing";
                let fault = Fault::new(span, message);
                self.faults.error(fault.help("write what the option does, or remove the spaces"));
            }
            self.unwind_to(at + 1, "indent its end under the same option");
            let is_in_outer = |block: &Block| matches!(block.opener, Opener::Group { indentation: outer, .. } if indentation <= outer);
            let belongs_further_out = self.blocks.open[..at].iter().any(is_in_outer);
            if item == Some(kind) && !after_blank && !belongs_further_out {
                return true;
            }
            self.end_block();
        }
        false
    }

    pub(super) fn end_all_blocks(&mut self) {
        self.dedent(0, None);
        self.unwind_to(0, "add it before the node's `===`");
        self.blocks = Blocks::default();
    }

    fn unwind_to(&mut self, count: usize, help: &str) {
        while let Some(&Block { opener, span, .. }) = self.blocks.open[count..].last() {
            if !opener.is_group() {
                let message = format!("this `{0}` has no `<<end{0}>>`", opener.keyword());
                self.faults.error(Fault::new(span, message).help(help));
            }
            self.end_block();
        }
    }

    fn open(&mut self, opener: Opener, span: Span, latest: Option<Pc>, exits: Vec<Pc>) {
        self.blocks.open.push(Block { opener, span, latest, exits });
        self.blocks.depth += opener.depth();
    }

    fn make_room(&self, span: Span) -> Parsed {
        if self.blocks.open.len() < limits::NESTING {
            return Ok(());
        }
        let message = format!("blocks nest deeper than the limit of {}", limits::NESTING);
        Err(Fault::new(span, message).help("move the inner ones to a node of their own"))
    }

    fn end_block(&mut self) {
        let Some(block) = self.blocks.open.pop() else { return };
        self.blocks.depth -= block.opener.depth();
        self.blocks.last_line = None;
        let test = block.latest.filter(|_| !block.opener.is_group());
        block.exits.into_iter().chain(test).for_each(|pc| self.point_here(pc));
    }

    fn point_here(&mut self, pc: Pc) {
        let here = self.here();
        match &mut self.program.statements[pc].op {
            Op::Group { end: to, .. } | Op::Test { otherwise: to, .. } | Op::Goto(to) => *to = here,
            Op::Item { next, .. } => *next = Some(here),
            _ => {}
        }
    }

    pub(super) fn open_group(&mut self, kind: GroupKind, indentation: usize, span: Span) -> Parsed {
        self.make_room(span)?;
        if let (GroupKind::Options, Some(line)) = (kind, self.blocks.last_line) {
            self.program.lines[line].precedes_options = true;
        }
        let head = self.emit(Op::Group { kind, end: Pc::default() }, span);
        self.open(Opener::Group { kind, indentation }, span, None, vec![head]);
        Ok(())
    }

    /// Adds to the group that is open.
    pub(super) fn add_item(
        &mut self,
        kind: GroupKind,
        indentation: usize,
        line: LineId,
        span: Span,
    ) {
        self.end_branch(span);
        let group = self.blocks.open.last().map_or(Pc::default(), |block| block.exits[0]);
        self.begin_branch(Op::Item { kind, group, line, next: None }, span);
        if let Some(block) = self.blocks.open.last_mut() {
            block.opener = Opener::Group { kind, indentation };
        }
    }

    fn end_branch(&mut self, span: Span) {
        let Some(latest) = self.blocks.open.last_mut().and_then(|it| it.latest.take()) else {
            return;
        };
        let exit = self.emit(Op::Goto(Pc::default()), span);
        self.point_here(latest);
        self.blocks.open.last_mut().into_iter().for_each(|block| block.exits.push(exit));
    }

    fn begin_branch(&mut self, op: Op, span: Span) {
        let head = self.emit(op, span);
        self.program.statements[head].depth -= 1;
        self.blocks.open.last_mut().into_iter().for_each(|block| block.latest = Some(head));
    }

    pub(super) fn open_test(&mut self, guard: Guard, span: Span) -> Parsed {
        self.make_room(span).inspect_err(|_| self.blocks.refused += 1)?;
        let test = self.emit(Op::Test { guard, otherwise: Pc::default() }, span);
        self.open(if guard.once { Opener::Once } else { Opener::If }, span, Some(test), Vec::new());
        Ok(())
    }

    pub(super) fn open_enum(&mut self, span: Span) -> Parsed {
        self.make_room(span).inspect_err(|_| self.blocks.refused += 1)?;
        self.open(Opener::Enum, span, None, Vec::new());
        Ok(())
    }

    /// Ends the groups inside the innermost other block, if that is one that is `wanted`.
    fn surface(&mut self, wanted: impl Fn(Opener) -> bool) -> Result<(), Option<Opener>> {
        let at = self.blocks.open.iter().rposition(|block| !block.opener.is_group()).ok_or(None)?;
        let opener = self.blocks.open[at].opener;
        wanted(opener).then(|| self.unwind_to(at + 1, "")).ok_or(Some(opener))
    }

    /// An `elseif`, or without a guard an `else`.
    pub(super) fn next_branch(&mut self, guard: Option<Guard>, span: Span) -> Parsed {
        if self.blocks.refused > 0 {
            return Ok(());
        }
        let keyword = if guard.is_some() { "elseif" } else { "else" };
        let fits = |opener| opener == Opener::If || (opener == Opener::Once && guard.is_none());
        self.surface(fits).map_err(|open| stray(keyword, "if", open, span))?;
        if self.blocks.open.last().is_some_and(|block| block.latest.is_none()) {
            let fault = Fault::new(span, format!("this `{keyword}` follows an `else`"));
            return Err(fault.help("`<<else>>` is the last branch, and there is only one"));
        }
        self.end_branch(span);
        if let Some(guard) = guard {
            self.begin_branch(Op::Test { guard, otherwise: Pc::default() }, span);
        }
        Ok(())
    }

    pub(super) fn close(&mut self, opener: Opener, span: Span) -> Parsed {
        if let Some(fewer) = self.blocks.refused.checked_sub(1) {
            self.blocks.refused = fewer;
            return Ok(());
        }
        let stray = |open| stray(&format!("end{}", opener.keyword()), opener.keyword(), open, span);
        self.surface(|open| open == opener).map_err(stray)?;
        self.end_block();
        Ok(())
    }
}

fn stray(keyword: &str, wanted: &str, open: Option<Opener>, span: Span) -> Fault {
    let fault = Fault::new(span, format!("this `{keyword}` belongs to no `{wanted}`"));
    match open.map(Opener::keyword) {
        Some(open) => fault.help(format!("`{open}` is open here, and ends with `<<end{open}>>`")),
        None => fault.help(format!("remove it, or begin the block with `<<{wanted} …>>`")),
    }
}
