//! The limits that `docs/yarn.md` states.

pub(crate) const SOURCE_BYTES: usize = 32 << 20;
pub(crate) const FILES: usize = 10_000;
/// Statements, headers, tags, and the operands and operators of expressions.
pub(crate) const PARTS: usize = 2_000_000;
/// Of blocks, expressions, markup and smart variables, each by itself.
pub(crate) const NESTING: usize = 128;
pub(crate) const DETOURS: usize = 1_000;
pub(crate) const DEFAULT_STEPS: u64 = 1_000_000;
pub(crate) const STRING_BYTES: usize = 1 << 20;
/// The strings in all of a story's variables.
pub(crate) const HELD_BYTES: usize = 64 << 20;
/// Building this much text costs one step.
pub(crate) const BYTES_PER_STEP: usize = 64;
