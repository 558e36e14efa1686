//! Bevy's errors as a scene's.

use bevy_ecs::system::RunSystemError;
use stagecue::Error;

/// Why the asset server knows nothing of a handle that it has just given.
pub(crate) const REFUSED_PATH: &str = "the path is empty, or outside the folder of assets";

pub(crate) fn system_failed(consequence: &str, error: &RunSystemError) -> Error {
    Error::failed(format_args!("{consequence}: {}", error.to_string().trim_end()))
}
