//! `check --against`: which saves of the released story a patch would refuse or damage.

mod sampled;

use std::path::Path;

use stagecue_host::{Formats, Project, ProjectFile};
use stagecue_story::wording::quoted;
use stagecue_story::{Code, Fault, Report, Source, Span};

use super::failure::Failure;
use super::targets::{Found, borrowed};

/// `is_whole` if a folder was named, and not only some files of it.
pub(super) fn check(
    formats: &Formats,
    new: &Found,
    old_root: &Path,
    is_whole: bool,
) -> Result<Vec<Report>, Failure> {
    if !old_root.is_dir() {
        return Err(Failure::Usage(format!(
            "--against takes the released story's folder, and {} is none",
            old_root.display()
        )));
    }
    let (new_files, project) = (new.project.files(), Project::new(old_root));
    let files = project.files();
    let is_there = |path: &String| old_root.join(path).is_file();
    let stories = match new.stories.iter().flatten().all(is_there) {
        true if !is_whole => new.stories.clone(),
        _ => Found::within(formats, old_root, Some(old_root))?.swap_remove(0).stories,
    };
    // The released story need not keep to its cast, but it needs its blocks.
    let formats = formats.for_project(&ProjectFile::read(&new_files)?);
    let mut reports = Vec::new();
    for old_paths in &stories {
        let format = formats.of(&files, &old_paths[0]);
        let alike = Vec::from_iter(
            new.stories.iter().filter(|it| formats.of(&new_files, &it[0]).name() == format.name()),
        );
        let is_new = |paths: &&&Vec<String>| !stories.iter().any(|old| old[0] == paths[0]);
        let same = alike.iter().find(|it| it[0] == old_paths[0]);
        let Some(new_paths) = same.or_else(|| alike.iter().find(is_new)) else {
            let message = format!(
                "every save of {} would be refused, as the story is gone",
                quoted(&old_paths[0])
            );
            let fault = Fault::error(Span::default(), message).code(Code::SAVE_REFUSED);
            reports.extend(
                is_whole.then(|| Report::of(&Source::new(&files.shown(&old_paths[0]), ""), fault)),
            );
            continue;
        };
        let (old_paths, new_paths) = (borrowed(old_paths), borrowed(new_paths));
        let old = format.load(&files, &old_paths)?;
        reports.push(match old.check_patch(&new_files, &new_paths) {
            Some(report) => report,
            None => sampled::check(&files, old, format.load(&new_files, &new_paths)?)?,
        });
    }
    if reports.is_empty() {
        return Err(Failure::Story(format!(
            "{} has no earlier version of this story",
            old_root.display()
        )));
    }
    Ok(reports)
}
