//! What a game gives a story, and how it reaches the story's variables.

mod catalog;
mod handlers;
mod library;
mod saliency;
mod variables;

pub(crate) use catalog::{Catalog, Missing};
pub use handlers::{Argument, CommandFn, FunctionFn};
pub(crate) use library::GameHost;
pub use library::Library;
pub use saliency::{Candidate, Saliency};
pub(crate) use variables::NoGame;
pub use variables::{Var, Variables, Watch};
