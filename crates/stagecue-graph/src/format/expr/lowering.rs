//! A script while a reader builds it.

use stagecue_story::wording::too_many;
use stagecue_story::{Code, Fault, Faults, Span};

use crate::catalog::Catalog;
use crate::document::limits::Room;
use crate::document::{Cell, Script, limits};

/// A variable takes about twice the memory of a block.
const PARTS_PER_VARIABLE: usize = 2;

/// A script that is being read, with what its expressions need.
pub(crate) struct Lowering<'a> {
    pub script: Script,
    pub catalog: &'a Catalog,
    pub faults: &'a mut Faults,
    room: &'a mut Room,
    rows: usize,
    /// Where the script outgrew its limit.
    overflow: Option<Span>,
}

impl<'a> Lowering<'a> {
    pub(crate) fn new(catalog: &'a Catalog, faults: &'a mut Faults, room: &'a mut Room) -> Self {
        Self { script: Script::default(), catalog, faults, room, rows: 0, overflow: None }
    }

    pub(crate) fn count_row(&mut self, span: Span) -> Result<(), Fault> {
        self.rows += 1;
        self.within_limit(span)
    }

    /// Once this has failed it always does, with the first place, and the reader gives up.
    pub(crate) fn within_limit(&mut self, span: Span) -> Result<(), Fault> {
        if self.script.blocks.len() + self.rows <= self.room.parts {
            return Ok(());
        }
        // The files after this one are then refused at once.
        self.room.parts = 0;
        Err(Fault::error(*self.overflow.get_or_insert(span), limits::too_many_parts())
            .code(Code::LIMIT))
    }

    pub(crate) fn count_comments(&mut self, count: usize) -> Result<(), Fault> {
        self.rows += count;
        self.within_limit(Span::default())
    }

    pub(crate) fn count_nodes(&mut self, count: usize, span: Span) -> Result<(), Fault> {
        let left = self.room.nodes.checked_sub(count);
        self.room.nodes = left.ok_or_else(|| {
            Fault::error(span, too_many("nodes in the story", limits::NODES)).code(Code::LIMIT)
        })?;
        Ok(())
    }

    pub(crate) fn count_variable(&mut self, span: Span) -> Result<(), Fault> {
        let refuse = || {
            Fault::error(span, too_many("variables in the story", limits::VARIABLES))
                .code(Code::LIMIT)
        };
        self.room.variables = self.room.variables.checked_sub(1).ok_or_else(refuse)?;
        self.rows += PARTS_PER_VARIABLE;
        self.within_limit(span)
    }

    pub(crate) fn finish(mut self) -> Result<Script, Fault> {
        self.within_limit(Span::default())?;
        self.room.parts -= self.script.blocks.len() + self.rows;
        self.script.blocks.shrink_to_fit();
        Ok(self.script)
    }

    pub(super) fn or_invalid(&mut self, parsed: Result<Cell, Fault>, span: Span) -> Cell {
        parsed.unwrap_or_else(|fault| {
            if self.overflow.is_none() {
                self.faults.add(fault.or_code(Code::SYNTAX));
            }
            Cell::invalid(span)
        })
    }
}
