//! Which files a project has, and which of them have changed.

use std::collections::HashMap;
use std::path::Path;
use std::sync::Arc;
use std::time::SystemTime;

use stagecue_host::Project;

use crate::model::files::kind::FileKind;

/// It leaves out the folders that are projects of their own.
pub(crate) fn list(root: &Path) -> Result<Vec<Arc<str>>, stagecue_host::Error> {
    let (_, mut paths) = Project::within(root, Some(root))?.swap_remove(0);
    paths.retain(|path| FileKind::of(path).is_some());
    paths.sort();
    Ok(paths.into_iter().map(Arc::from).collect())
}

/// What a look at the disk found.
#[derive(Debug, Default)]
pub(crate) struct Survey {
    pub paths: Option<Vec<Arc<str>>>,
    pub changed: Vec<Arc<str>>,
}

/// The files as they were at the last look.
#[derive(Debug, Default)]
pub(crate) struct Stamps(HashMap<Arc<str>, Option<(SystemTime, u64)>>);

impl Stamps {
    /// It looks at the `open` files too, which may be hidden or of another kind.
    pub(crate) fn look(&mut self, root: &Path, open: Vec<Arc<str>>) -> Survey {
        let paths = list(root).ok();
        let stamp = |path: Arc<str>| {
            let stamp = root.join(&*path).metadata().and_then(|it| Ok((it.modified()?, it.len())));
            (path, stamp.ok())
        };
        let now = HashMap::from_iter(paths.iter().flatten().cloned().chain(open).map(stamp));
        let changed = now.iter().filter(|(path, stamp)| self.0.get(*path) != Some(stamp));
        let changed = changed.map(|(path, _)| path.clone()).collect();
        self.0 = now;
        Survey { paths, changed }
    }
}
