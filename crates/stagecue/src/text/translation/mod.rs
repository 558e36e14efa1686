//! Lines and choices in another language, from a [Fluent](https://projectfluent.org) file. It needs
//! the `fluent` feature.
//!
//! Scenes and saves hold only the source text, with its id and [`Args`](crate::Args). A listener translates what
//! it shows, so the language can change at any time, and a save loads in any language.
//!
//! ```
//! use stagecue::Line;
//! use stagecue::translation::Translation;
//!
//! let french = Translation::parse("fr", "
//! purse = { $gold ->
//!     [one] { $gold } sou.
//!    *[other] { $gold } sous.
//! }")?;
//! let line = Line::new("0 coins.").id("purse").arg("gold", 0);
//! assert_eq!(french.line(&line).text, "0 sou.");
//! # Ok::<(), stagecue::translation::Problem>(())
//! ```

mod bundle;
mod check;
mod fill;
mod key;
mod mentions;
mod nesting;
mod number;
mod problem;
mod read;
mod record;
mod sheet;
mod source;
mod strings;
mod template;
mod update;
mod wording;

pub use self::bundle::Translation;
pub use self::problem::Problem;
pub use self::sheet::Row;
pub use self::strings::{Context, Strings};
pub use self::update::Update;
pub use self::wording::WithVariables;
