//! `stagecue new`.

use std::fs;
use std::path::Path;

use stagecue_graph::Catalog;
use stagecue_host::{Error, ProjectFile, replace_file};

use crate::console::failure::Failure;
use crate::console::warn;

const STORY: &str = "main.json";

pub(super) fn new(folder: &Path) -> Result<(), Failure> {
    let schema = Catalog::new().schema();
    let files = [
        (ProjectFile::PATH, include_str!("project.jsonc")),
        (STORY, include_str!("story.jsonc")),
        ("graph.schema.json", &schema),
    ];
    if let Some(file) =
        files.iter().map(|(name, _)| folder.join(name)).find(|file| file.symlink_metadata().is_ok())
    {
        return Err(Failure::Usage(format!(
            "{} is there already, so nothing was written; name another folder",
            file.display()
        )));
    }
    fs::create_dir_all(folder).map_err(|cause| Error::Write { file: folder.into(), cause })?;
    files.iter().try_for_each(|(name, text)| replace_file(&folder.join(name), text.as_bytes()))?;
    let (story, folder) = (as_argument(&folder.join(STORY)), as_argument(folder));
    warn(format_args!(
        "Started a story. Open {story} in your editor, and try:\n\n    \
         stagecue play {story} --watch\n    stagecue check {folder}\n    stagecue explore {story}"
    ));
    Ok(())
}

fn as_argument(path: &Path) -> String {
    let path = path.display().to_string();
    if path.contains(' ') { format!("\"{path}\"") } else { path }
}
