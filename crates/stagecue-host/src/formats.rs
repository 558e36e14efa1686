//! The list of formats. Nothing else in the host or its tools names one.

use std::collections::BTreeMap;
use std::fmt;
use std::rc::Rc;

use stagecue_graph::{Blocks, GraphFormat};
use stagecue_ink::{Functions, InkFormat};
use stagecue_story::{AnyStory, Files, Report, StoryFormat};
use stagecue_yarn::{Library, YarnFormat};

use crate::project::settings::ProjectFile;

/// The kinds of story that a program can load. A file goes to the first that claims it. One that
/// none claims goes to the last, whose reader then says what is wrong with it.
///
/// It holds each story to its [project file](ProjectFile), if it has one.
pub struct Formats<G = ()> {
    all: Vec<Rc<dyn StoryFormat<G>>>,
    /// Whether the game has given its graphs blocks, which those of a project file do not replace.
    has_own_blocks: bool,
}

impl<G: 'static> Formats<G> {
    /// Every format that comes with stagecue, with none of a game's own blocks and functions. A story
    /// that needs one is refused.
    pub fn standard() -> Self {
        let all: Vec<Rc<dyn StoryFormat<G>>> = vec![
            Rc::new(YarnFormat::new(Library::new())),
            Rc::new(InkFormat::new(Functions::new())),
            Rc::new(GraphFormat::new(Blocks::new())),
        ];
        Self { all, has_own_blocks: false }
    }

    /// The same for a tool without the game: a Yarn or ink function that only the game has is a
    /// warning, and gives a blank value.
    pub fn stand_ins() -> Self {
        Self::standard().with(YarnFormat::stand_ins()).with(InkFormat::stand_ins())
    }

    /// With stand-ins for the blocks that a project lists, unless the game has given its own.
    /// [`load`](Self::load) and [`load_all`](Self::load_all) do this themselves.
    #[must_use]
    pub fn for_project(&self, project: &ProjectFile) -> Self {
        match project.blocks().filter(|_| !self.has_own_blocks) {
            Some(catalog) => {
                self.clone().with(GraphFormat::new(Blocks::stand_ins(catalog.clone())))
            }
            None => self.clone(),
        }
    }

    /// Puts `format` in the place of the one of the same name, or else ahead of all the others.
    #[must_use]
    pub fn with(mut self, format: impl StoryFormat<G> + 'static) -> Self {
        self.has_own_blocks |= self.all.last().is_some_and(|graphs| graphs.name() == format.name());
        match self.all.iter_mut().find(|known| known.name() == format.name()) {
            Some(known) => *known = Rc::new(format),
            None => self.all.insert(0, Rc::new(format)),
        }
        self
    }

    /// The format that claims the file at `path`, if any does.
    pub fn claimant(&self, files: &Files, path: &str) -> Option<&dyn StoryFormat<G>> {
        self.position(files, path).map(|index| &*self.all[index])
    }

    /// The format that reads the file at `path`.
    pub fn of(&self, files: &Files, path: &str) -> &dyn StoryFormat<G> {
        &*self.all[self.reader(files, path)]
    }

    /// The story that starts in the file at `path`.
    ///
    /// # Errors
    ///
    /// As for [`StoryFormat::load`], and if the story does not keep to its project file.
    pub fn load(&self, files: &Files, path: &str) -> Result<Box<dyn AnyStory<G>>, Report> {
        let project = ProjectFile::read(files)?;
        held_to(&project, files, self.for_project(&project).of(files, path).load(files, &[path])?)
    }

    /// Loads the files as few stories as their formats allow, one at a time. They can all be
    /// registered with one director.
    pub fn load_all<'a>(
        &'a self,
        files: &'a Files,
        paths: &[&'a str],
    ) -> impl Iterator<Item = Result<Box<dyn AnyStory<G>>, Report>> + use<'a, G> {
        let mut stories = BTreeMap::<_, Vec<_>>::new();
        for (position, &path) in paths.iter().enumerate() {
            let format = self.reader(files, path);
            let alone = (!self.all[format].joins_files()).then_some(position);
            stories.entry((format, alone)).or_default().push(path);
        }
        let project = ProjectFile::read(files).map(|project| (self.for_project(&project), project));
        stories.into_iter().map(move |((format, _), paths)| {
            let (formats, project) = project.as_ref().map_err(Report::clone)?;
            held_to(project, files, formats.all[format].load(files, &paths)?)
        })
    }

    /// Sorts files of a folder into stories, each for [`load_all`](Self::load_all). It leaves out those
    /// that are no story's, and looks only at those that some format claims by their name.
    pub fn stories_among<'a>(
        &self,
        files: &Files,
        paths: impl IntoIterator<Item = &'a str>,
    ) -> Vec<Vec<&'a str>> {
        let (project, mut claimed) =
            (ProjectFile::read(files).unwrap_or_default(), BTreeMap::<_, Vec<_>>::new());
        let may_be_story = |path: &&str| {
            self.all.iter().any(|it| it.claims(path, "")) && project.paths().all(|own| own != *path)
        };
        for path in paths.into_iter().filter(may_be_story) {
            claimed.entry(self.reader(files, path)).or_default().push(path);
        }
        let stories = claimed
            .into_iter()
            .rev()
            .flat_map(|(format, paths)| self.all[format].stories_among(files, paths));
        stories.filter(|paths| !paths.is_empty()).collect()
    }

    fn reader(&self, files: &Files, path: &str) -> usize {
        self.position(files, path).unwrap_or(self.all.len() - 1)
    }

    fn position(&self, files: &Files, path: &str) -> Option<usize> {
        // Looking into a pipe would empty it.
        let can_look = files.on_disk(path).is_none_or(|file| file.is_file());
        let source = can_look.then(|| files.read(path).ok()).flatten();
        let text = source.as_ref().map_or("", |source| source.text());
        self.all.iter().position(|format| format.claims(path, text))
    }
}

fn held_to<G>(
    project: &ProjectFile,
    files: &Files,
    story: Box<dyn AnyStory<G>>,
) -> Result<Box<dyn AnyStory<G>>, Report> {
    let mut report = project.check(files, &*story);
    if !report.has_errors() {
        return Ok(story);
    }
    report.append(story.warnings().clone());
    Err(report)
}

impl<G> Clone for Formats<G> {
    fn clone(&self) -> Self {
        Self { all: self.all.clone(), has_own_blocks: self.has_own_blocks }
    }
}

impl<G> fmt::Debug for Formats<G> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_list().entries(self.all.iter().map(|format| format.name())).finish()
    }
}
