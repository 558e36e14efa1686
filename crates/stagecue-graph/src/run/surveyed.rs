//! Entering a node while a survey is on.

use super::eval::Evaluator;
use super::execute::Flow;
use crate::model::BlockId;
use crate::program::Task;
use crate::survey::Marks;
use crate::value::Value;

impl<'p, G: 'static> Evaluator<'_, 'p, G> {
    /// Like counting the visit and entering, but keeps no count that cannot matter.
    pub(super) fn enter_surveyed(
        &mut self,
        node: BlockId,
        marks: &Marks,
    ) -> Result<Flow<'p>, String> {
        let graph = self.frame.graph;
        marks.touch(graph, node);
        self.space.step()?;
        if self.variables.tallies[graph.0].visits(node) < marks.ceiling(graph, node) {
            self.count_visit(node);
        }
        // A counter that has been set high may yet overflow, so it goes on counting.
        if marks.is_frozen(graph, node)
            && let (Task::Set(_, value), next) = self.program.node(node)
            && matches!(self.value(value)?, Value::Int(count) if i32::try_from(count).is_ok())
        {
            return Ok(Flow::Follow(next));
        }
        self.enter(node)
    }
}
