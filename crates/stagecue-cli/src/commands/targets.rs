//! From the files and folders on a command line to the stories that they are.

use std::path::{Path, PathBuf};

use stagecue_host::{Formats, Project, ProjectFile};
use stagecue_story::{AnyStory, Report};

use crate::console::args::Targets;
use crate::console::failure::Failure;

/// The stories of one project, each as the files to load it from.
pub(super) struct Found {
    pub(super) project: Project,
    pub(super) stories: Vec<Vec<String>>,
}

/// What becomes of files that are named one by one, with no `--root`.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Named {
    EachAlone,
    Together,
}

pub(super) type Loaded = Result<Box<dyn AnyStory>, Report>;

impl Targets {
    pub(super) fn find(&self, formats: &Formats, named: Named) -> Result<Vec<Found>, Failure> {
        let (mut all, root) = (Vec::<Found>::new(), self.root.as_deref());
        let is_project_file = |path: &Path| path.ends_with(ProjectFile::PATH) && path.is_file();
        for path in &self.paths {
            // `*.json` names it among the stories, each of which reads it. Alone, it names them all.
            let path = match path.parent().filter(|_| is_project_file(path)) {
                Some(_) if !self.paths.iter().all(|it| is_project_file(it)) => continue,
                Some(folder) if folder == Path::new("") => Path::new("."),
                folder => folder.unwrap_or(path),
            };
            let found = match path.is_dir() {
                true => Found::within(formats, path, root)?,
                false => {
                    let (project, path) = Project::around(path, root)?;
                    vec![Found { project, stories: vec![vec![path]] }]
                }
            };
            for Found { project, stories } in found {
                match all.iter_mut().find(|it| it.project.root() == project.root()) {
                    Some(known)
                        if !path.is_dir() && (root.is_some() || named == Named::Together) =>
                    {
                        known.join(formats, stories)
                    }
                    Some(known) => known.stories.extend(stories),
                    None => all.push(Found { project, stories }),
                }
            }
        }
        Ok(all)
    }
}

impl Found {
    pub(super) fn within(
        formats: &Formats,
        folder: &Path,
        root: Option<&Path>,
    ) -> Result<Vec<Self>, Failure> {
        let sorted = |(project, paths): (Project, Vec<String>)| {
            let stories = formats.stories_among(&project.files(), paths.iter().map(String::as_str));
            let stories = stories
                .into_iter()
                .map(|paths| paths.into_iter().map(str::to_owned).collect())
                .collect();
            Self { project, stories }
        };
        let found = Vec::from_iter(
            Project::within(folder, root)?
                .into_iter()
                .map(sorted)
                .filter(|it| !it.stories.is_empty()),
        );
        if found.is_empty() {
            return Err(Failure::Story(format!("there is no story in {}", folder.display())));
        }
        Ok(found)
    }

    /// Leaves out the files in `folder`, if that lies below `top`.
    pub(super) fn leave_out(all: &mut Vec<Self>, folder: &Path, top: &Path) {
        let (folder, top) = (real(folder), real(top));
        for Self { project, stories } in
            all.iter_mut().filter(|_| folder != top && folder.starts_with(&top))
        {
            let root = real(project.root());
            stories
                .iter_mut()
                .for_each(|it| it.retain(|path| !root.join(path).starts_with(&folder)));
            stories.retain(|paths| !paths.is_empty());
        }
        all.retain(|it| !it.stories.is_empty());
    }

    /// Puts a file with the others of its format, if that takes several.
    fn join(&mut self, formats: &Formats, stories: Vec<Vec<String>>) {
        let files = self.project.files();
        for path in stories.into_iter().flatten() {
            let format = formats.of(&files, &path);
            let is_alike = |paths: &&mut Vec<String>| {
                format.joins_files() && formats.of(&files, &paths[0]).name() == format.name()
            };
            match self.stories.iter_mut().find(is_alike) {
                Some(paths) => paths.push(path),
                None => self.stories.push(vec![path]),
            }
        }
    }

    /// One for each of its stories.
    pub(super) fn load(&self, formats: &Formats) -> Vec<Loaded> {
        let files = self.project.files();
        self.stories
            .iter()
            .flat_map(|paths| Vec::from_iter(formats.load_all(&files, &borrowed(paths))))
            .collect()
    }
}

pub(super) fn borrowed(paths: &[String]) -> Vec<&str> {
    paths.iter().map(String::as_str).collect()
}

/// A spelling of a folder that can be compared with another's.
pub(super) fn real(folder: &Path) -> PathBuf {
    folder.join(".").canonicalize().unwrap_or_else(|_| folder.to_owned())
}
