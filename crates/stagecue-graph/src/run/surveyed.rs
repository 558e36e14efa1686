//! Entering a node while a survey is on.

use stagecue::Dice;

use super::eval::Evaluator;
use super::execute::Flow;
use crate::model::BlockId;
use crate::program::{Library, Task};
use crate::survey::Marks;
use crate::value::Value;

impl<'p, G> Evaluator<'_, 'p, G> {
    /// Like counting the visit and entering, but keeps no count that cannot matter.
    pub(super) fn enter_surveyed(
        &mut self,
        node: BlockId,
        marks: &Marks,
        library: &Library,
        dice: &mut Dice,
    ) -> Result<Flow<'p>, String> {
        if self.variables.tallies[self.graph.0].visits(node) < marks.ceiling(self.graph, node) {
            self.count_visit(node);
        }
        // A counter that has been set high may yet overflow, so it goes on counting.
        if marks.is_frozen(self.graph, node)
            && let (Task::Set(_, value), next) = self.program.node(node)
            && matches!(self.value(value)?, Value::Int(count) if i32::try_from(count).is_ok())
        {
            return Ok(Flow::Follow(next));
        }
        self.enter(node, library, dice)
    }
}
