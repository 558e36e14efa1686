//! A story as its runs share it.

use std::cell::Cell;
use std::collections::BTreeMap;

use super::Runtime;
use crate::export::Export;
use crate::functions::Functions;
use crate::value::Stored;

pub(crate) struct Loaded<G> {
    pub name: String,
    pub export: Export,
    pub functions: Functions<G>,
    pub first_values: BTreeMap<String, Stored>,
    pub runtime: Runtime,
    pub step_limit: Cell<u64>,
}
