//! `check --against`: which saves of the released story a patch would refuse or damage.

mod sampled;

use std::path::{Path, PathBuf};

use stagecue_host::{Formats, Project, ProjectFile};
use stagecue_story::wording::quoted;
use stagecue_story::{Code, Fault, Report, Source, Span};

use super::targets::{Found, borrowed, real};
use crate::console::failure::Failure;

/// Where the released story is, beside what is being checked.
pub(super) struct Patch<'a> {
    old: &'a Path,
    /// The folder that `old` stands for. Without one, only some files were named.
    folder: Option<&'a Path>,
}

impl<'a> Patch<'a> {
    /// The released story is no part of the new one, even if it is kept in that one's folder.
    pub(super) fn new(
        old: &'a Path,
        folder: Option<&'a PathBuf>,
        new: &mut Vec<Found>,
    ) -> Result<Self, Failure> {
        if !old.is_dir() {
            return Err(Failure::Usage(format!(
                "--against takes the released story's folder, and {} is none",
                old.display()
            )));
        }
        folder.into_iter().for_each(|folder| Found::leave_out(new, old, folder));
        Ok(Self { old, folder: folder.map(PathBuf::as_path) })
    }

    pub(super) fn check(&self, formats: &Formats, all: &[Found]) -> Result<Vec<Report>, Failure> {
        let mut reports = Vec::new();
        for new in all {
            let (root, top) = (real(new.project.root()), self.folder.map(real));
            match top.as_ref().map(|top| (root.strip_prefix(top), top.strip_prefix(&root))) {
                None => reports.extend(compare(formats, new, self.old, false)?),
                Some((Ok(below), _)) => {
                    let old_root =
                        if below == Path::new("") { self.old.into() } else { self.old.join(below) };
                    if old_root.is_dir() {
                        reports.extend(compare(formats, new, &old_root, true)?);
                    }
                }
                // A save reaches across a whole story, of which only a part was named.
                Some((_, Ok(part))) => {
                    let is_part = real(self.old).ends_with(part);
                    let up = "../".repeat(if is_part { part.components().count() } else { 0 });
                    let (root, old_root) = (new.project.root(), self.old.join(up));
                    let mut whole = Found::within(formats, &root.join("."), Some(root))?;
                    Found::leave_out(&mut whole, &old_root, root);
                    for whole in whole.iter().filter(|it| it.project.root() == root) {
                        reports.extend(compare(formats, whole, &old_root, true)?);
                    }
                }
                Some(_) => reports.extend(compare(formats, new, self.old, false)?),
            }
        }
        if reports.is_empty() {
            let old = self.old.display();
            return Err(Failure::Story(format!("{old} has no earlier version of this story")));
        }
        Ok(reports)
    }
}

/// `is_whole` if `new` has all the stories of its project.
fn compare(
    formats: &Formats,
    new: &Found,
    old_root: &Path,
    is_whole: bool,
) -> Result<Vec<Report>, Failure> {
    let (new_files, project) = (new.project.files(), Project::new(old_root));
    let files = project.files();
    let is_there = |path: &String| old_root.join(path).is_file();
    let stories = match new.stories.iter().flatten().all(is_there) {
        true if !is_whole => new.stories.clone(),
        _ => {
            let mut old = Found::within(formats, old_root, Some(old_root))?;
            Found::leave_out(&mut old, new.project.root(), old_root);
            old.into_iter()
                .filter(|it| it.project.root() == old_root)
                .flat_map(|it| it.stories)
                .collect()
        }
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
    Ok(reports)
}
