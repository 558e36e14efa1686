//! Types that serde can write, but that would mean something else after a load.

use std::any::type_name;
use std::collections::BTreeMap;
use std::sync::{PoisonError, RwLock};

use serde::ser::Error as _;

use super::tags::Fault;

/// The advice for each type, by its name. A serialiser is given no `TypeId`.
static REFUSED: RwLock<BTreeMap<&str, &str>> = RwLock::new(BTreeMap::new());

/// Keeps `T` out of every journal and save of this process. It is for an engine's handle that serde
/// writes as a `u64`, and that would name something else after a load.
///
/// A value with a `T` anywhere in it then gives [`ErrorKind::BadValue`](crate::ErrorKind), with
/// `advice`. A wrapper that hides it from serde, as `transparent` and `untagged` do, must be refused
/// too.
///
/// ```
/// #[derive(serde::Serialize)]
/// #[serde(transparent)]
/// struct Pointer(u64);
/// stagecue::refuse_handle::<Pointer>("use its name");
///
/// let mut director = stagecue::Director::<()>::new();
/// let error = director.play(stagecue::Play::named("aim", [Pointer(7)])).unwrap_err();
/// assert!(error.to_string().ends_with("Pointer` would name something else after a load; use its name"));
/// ```
pub fn refuse_handle<T>(advice: &'static str) {
    REFUSED.write().unwrap_or_else(PoisonError::into_inner).insert(type_name::<T>(), advice);
}

/// Checks a type that has written itself as a `u64`. It may be a reference or a box around one that
/// is refused.
#[inline]
pub(super) fn vet<T: ?Sized>() -> Result<(), Fault> {
    match type_name::<T>() {
        "u64" | "&u64" | "usize" | "&usize" => Ok(()),
        name => vet_named(name),
    }
}

fn vet_named(name: &str) -> Result<(), Fault> {
    let refused = REFUSED.read().unwrap_or_else(PoisonError::into_inner);
    let mut paths = name.split(['&', '<', '>', ',', ' ']).chain([name]);
    match paths.find_map(|path| refused.get_key_value(path)) {
        Some((name, advice)) => Err(Fault::custom(format!(
            "a `{name}` would name something else after a load; {advice}"
        ))),
        None => Ok(()),
    }
}
