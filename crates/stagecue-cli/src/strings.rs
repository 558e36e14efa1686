//! The commands for translators: `strings`, and `check` with `--lang`.

use std::path::{Path, PathBuf};

use stagecue::translation::{Problem, Strings};
use stagecue_graph::Catalog;

use crate::failure::{Failure, warn};
use crate::language::{Language, placed};
use crate::root::folder_of;
use crate::tools;

pub(crate) fn print(
    files: &[PathBuf],
    root: Option<&Path>,
    catalog: &Catalog,
) -> Result<(), Failure> {
    let (strings, _) = gather(files, root, catalog)?;
    strings.problems().iter().for_each(|problem| tell(problem, problem.message()));
    if strings.problems().iter().any(Problem::is_error) {
        return Err(Failure::Story("some text has no name of its own".to_owned()));
    }
    tools::print(&strings.to_fluent())
}

/// Reports on each translation, and gives what it found.
pub(crate) fn check(
    files: &[PathBuf],
    root: Option<&Path>,
    languages: &[PathBuf],
    catalog: &Catalog,
) -> Result<Vec<Problem>, Failure> {
    let (strings, folder) = gather(files, root, catalog)?;
    let mut found = strings.problems().to_vec();
    found.iter().for_each(|problem| tell(problem, problem.message()));
    for name in languages {
        let language = Language::open(folder, Some(name))?;
        let Some((file, translation)) = language.file().zip(language.translation()) else {
            continue;
        };
        for problem in strings.check(translation) {
            tell(&problem, &placed(file, &problem));
            found.push(problem);
        }
    }
    Ok(found)
}

/// The text of the files as one story, and that story's folder.
fn gather<'a>(
    files: &'a [PathBuf],
    root: Option<&'a Path>,
    catalog: &Catalog,
) -> Result<(Strings, &'a Path), Failure> {
    let folder = folder_of(files.first().map(PathBuf::as_path), root);
    // The names of texts hold their graph's path from the root, so that must not be a guess.
    if files.iter().any(|file| folder_of(Some(file), root) != folder) {
        let why = "the files are in several folders; give the story's own with --root";
        return Err(Failure::Usage(why.to_owned()));
    }
    let paths = files.iter().map(|file| tools::locate_graph(file, root).map(|(_, path)| path));
    let paths: Vec<_> = paths.collect::<Result<_, _>>()?;
    Ok((stagecue_graph::strings(&stagecue_graph::Files::folder(folder), &paths, catalog)?, folder))
}

fn tell(problem: &Problem, message: &str) {
    warn(format_args!("{}: {message}", if problem.is_error() { "error" } else { "warning" }));
}
