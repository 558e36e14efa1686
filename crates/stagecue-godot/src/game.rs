//! What a Rust scene sees of the game.

use godot::prelude::*;
use stagecue::Arbiter;

use crate::arbiter::node::StagecueArbiter;

/// The game of a Rust scene: the scene tree, from the director's node.
///
/// Name nodes by their paths in each closure. A scene that kept one could not be saved.
#[derive(Debug)]
pub struct Game {
    director: InstanceId,
    borrowed: Vec<(Gd<StagecueArbiter>, Arbiter<Variant>)>,
}

impl Game {
    pub(crate) fn new(director: InstanceId) -> Self {
        Self { director, borrowed: Vec::new() }
    }

    /// The node at `path` from the director, if it is there and is a `T`.
    pub fn try_node<T: Inherits<Node>>(&self, path: &str) -> Option<Gd<T>> {
        Gd::<Node>::try_from_instance_id(self.director).ok()?.try_get_node_as(path)
    }

    /// The node at `path` from the director.
    ///
    /// # Panics
    ///
    /// If it is not there, or is not a `T`. That fails the scene's run, and nothing else.
    pub fn node<T: Inherits<Node>>(&self, path: &str) -> Gd<T> {
        self.try_node(path).unwrap_or_else(|| {
            panic!("there is no {} at `{path}` from the director", T::class_id())
        })
    }

    /// The arbiter of the `StagecueArbiter` node at `path`, for `cx.hold` and `cx.command`.
    ///
    /// # Panics
    ///
    /// As for [`node`](Self::node).
    pub fn arbiter(&mut self, path: &str) -> &mut Arbiter<Variant> {
        let mut node = self.node::<StagecueArbiter>(path);
        let known = self.borrowed.iter().position(|(lender, _)| *lender == node);
        let index = known.unwrap_or_else(|| {
            let arbiter =
                node.bind_mut().arbiter.take().expect("another director has that arbiter");
            self.borrowed.push((node, arbiter));
            self.borrowed.len() - 1
        });
        &mut self.borrowed[index].1
    }
}

impl Drop for Game {
    fn drop(&mut self) {
        for (mut lender, arbiter) in self.borrowed.drain(..) {
            if lender.is_instance_valid() {
                lender.bind_mut().arbiter = Some(arbiter);
            }
        }
    }
}
