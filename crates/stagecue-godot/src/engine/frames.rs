//! Giving a node its turn in each frame.

use godot::classes::notify::NodeNotification;
use godot::obj::WithBaseField;
use godot::prelude::*;

/// When a node does its work.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, GodotConvert, Var, Export)]
#[godot(via = i64)]
pub enum ProcessCallback {
    #[default]
    Idle,
    Physics,
    Manual,
}

/// Give it every notification. It has `work` called with the kind and the length of each frame.
///
/// A script on the node would replace `_process`. The call is deferred, which keeps the order of
/// the nodes, so that the scripts which `work` runs may call the node or free it.
pub(crate) fn on_frame<T: WithBaseField + Inherits<Node>>(
    node: &T,
    what: NodeNotification,
    work: fn(Gd<T>, ProcessCallback, f64),
) {
    // During other notifications it may be half made, or half freed.
    let node = || node.to_gd().upcast::<Node>();
    let (frame, delta) = match what {
        NodeNotification::ENTER_TREE => {
            node().set_process_internal(true);
            return node().set_physics_process_internal(true);
        }
        NodeNotification::INTERNAL_PROCESS => {
            (ProcessCallback::Idle, node().get_process_delta_time())
        }
        NodeNotification::INTERNAL_PHYSICS_PROCESS => {
            (ProcessCallback::Physics, node().get_physics_process_delta_time())
        }
        _ => return,
    };
    let id = node().instance_id();
    let turn = Callable::from_fn("stagecue", move |_| {
        if let Ok(node) = Gd::try_from_instance_id(id) {
            work(node, frame, delta);
        }
    });
    turn.to_variant().call("call_deferred", &[]);
}
