//! Pasting nodes into a JSON graph.

use std::collections::BTreeMap;

use emath::Pos2;

use super::splice::{amend, string};
use super::{JsonPen, spelling};
use crate::model::files::lines::lifted;
use crate::model::graph::edit::Done;
use crate::model::graph::ids::Copies;
use crate::model::graph::pen::Pen;
use crate::model::refusal::Refusal;

impl JsonPen {
    pub(super) fn paste(&mut self, text: &str, at: Pos2) -> Done {
        let mut copy =
            Self::new(text.into(), self.kinds.clone()).map_err(|_| Refusal::NothingToPaste)?;
        let nodes = &copy.sheet().nodes;
        let corner = nodes.iter().filter_map(|node| node.position).reduce(Pos2::min);
        let (mut splices, mut copies) = (Vec::new(), Copies::new(self, copy.sheet()));
        for (index, node) in nodes.iter().enumerate().filter(|(_, node)| !node.is_stop) {
            let place = node.position.zip(corner).map(|(own, corner)| at + (own - corner));
            let place = place.or((corner.is_none() && index == 0).then_some(at));
            let mut changes = BTreeMap::from([("pos", place.map(spelling::position))]);
            if copies.is_taken(node) {
                changes.extend([("id", Some(string(&copies.rename(node)))), ("was", None)]);
            }
            splices.extend(amend(copy.text(), copy.object(index)?, &Vec::from_iter(changes)));
        }
        copy.commit(splices)?;
        copies.change_uses(&mut copy)?;
        let written =
            Vec::from_iter(copy.list().children().iter().map(|it| lifted(copy.text(), &it.range)));
        if written.is_empty() {
            Err(Refusal::NothingToPaste)
        } else {
            self.insert(written, None).map(drop)
        }
    }
}
