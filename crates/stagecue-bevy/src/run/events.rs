//! The events that a run reports through.

use bevy_ecs::prelude::*;
use stagecue::{Error, Outcome};

macro_rules! run_events {
    ($($(#[$doc:meta])* $name:ident { $($(#[$about:meta])* $field:ident: $type:ty,)* })*) => {$(
        $(#[$doc])*
        #[derive(EntityEvent, Clone, Debug)]
        #[non_exhaustive]
        pub struct $name {
            /// The entity of the [`Run`](crate::Run).
            pub entity: Entity,
            $($(#[$about])* pub $field: $type,)*
        }
    )*};
}

run_events! {
    /// A run has taken its stage. This comes before its first request.
    RunStarted {
        /// The name of its scene.
        scene: String,
    }
    /// A run has ended, its cleanup has run and its stage is free. Its entity is despawned next.
    RunEnded {
        /// The name of its scene.
        scene: String,
        /// How it ended. A failure is logged too.
        outcome: Outcome,
    }
    /// A run has been paused: by a command, with its parent, or as its stage is borrowed.
    RunPaused {
        /// The name of its scene.
        scene: String,
    }
    /// A paused run goes on.
    RunResumed {
        /// The name of its scene.
        scene: String,
    }
    /// What was [played](crate::StagecueCommands::play) did not become a run. Its entity is despawned
    /// next.
    RunRefused {
        /// Why, such as a stage that is taken. It is logged too.
        error: Error,
    }
}
