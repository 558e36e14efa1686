//! A script while a reader builds it.

use stagecue_story::wording::too_many;
use stagecue_story::{Fault, Faults, Span};

use crate::catalog::Catalog;
use crate::document::{Cell, Script, limits};

/// A script that is being read, with what its expressions need.
pub(crate) struct Lowering<'a> {
    pub script: Script,
    pub catalog: &'a Catalog,
    pub faults: &'a mut Faults,
    rows: usize,
    /// Where the script outgrew its limit.
    overflow: Option<Span>,
}

impl<'a> Lowering<'a> {
    pub(crate) fn new(catalog: &'a Catalog, faults: &'a mut Faults) -> Self {
        Self { script: Script::default(), catalog, faults, rows: 0, overflow: None }
    }

    pub(crate) fn count_row(&mut self, span: Span) -> Result<(), Fault> {
        self.rows += 1;
        self.within_limit(span)
    }

    /// Once this has failed it always does, with the first place, and the reader gives up.
    pub(crate) fn within_limit(&mut self, span: Span) -> Result<(), Fault> {
        if self.script.blocks.len() + self.rows <= limits::PARTS {
            return Ok(());
        }
        let message = too_many("nodes, rows and parts of expressions", limits::PARTS);
        Err(Fault::error(*self.overflow.get_or_insert(span), message))
    }

    pub(super) fn or_invalid(&mut self, parsed: Result<Cell, Fault>, span: Span) -> Cell {
        parsed.unwrap_or_else(|fault| {
            if self.overflow.is_none() {
                self.faults.add(fault);
            }
            Cell::invalid(span)
        })
    }
}
