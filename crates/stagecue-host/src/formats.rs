//! The list of formats. Nothing else in the host or its tools names one.

use std::collections::BTreeMap;
use std::fmt;
use std::rc::Rc;

use stagecue_graph::{Blocks, GraphFormat};
use stagecue_ink::InkFormat;
use stagecue_story::{AnyStory, Files, Report, StoryFormat};
use stagecue_yarn::YarnFormat;

/// The kinds of story that a program can load. A file goes to the first that claims it. One that
/// none claims goes to the last, whose reader then says what is wrong with it.
pub struct Formats<G = ()>(Vec<Rc<dyn StoryFormat<G>>>);

impl<G: 'static> Formats<G> {
    /// Every format that comes with stagecue, with none of a game's own blocks and functions.
    pub fn standard() -> Self {
        Self(vec![
            Rc::new(YarnFormat::stand_ins()),
            Rc::new(InkFormat::stand_ins()),
            Rc::new(GraphFormat::new(Blocks::new())),
        ])
    }

    /// Puts `format` in the place of the one of the same name, or else ahead of all the others.
    #[must_use]
    pub fn with(mut self, format: impl StoryFormat<G> + 'static) -> Self {
        match self.0.iter_mut().find(|known| known.name() == format.name()) {
            Some(known) => *known = Rc::new(format),
            None => self.0.insert(0, Rc::new(format)),
        }
        self
    }

    /// The format that claims the file at `path`, if any does.
    pub fn claimant(&self, files: &Files, path: &str) -> Option<&dyn StoryFormat<G>> {
        self.position(files, path).map(|index| &*self.0[index])
    }

    /// The format that reads the file at `path`.
    pub fn of(&self, files: &Files, path: &str) -> &dyn StoryFormat<G> {
        &*self.0[self.reader(files, path)]
    }

    /// The story that starts in the file at `path`.
    ///
    /// # Errors
    ///
    /// As for [`StoryFormat::load`].
    pub fn load(&self, files: &Files, path: &str) -> Result<Box<dyn AnyStory<G>>, Report> {
        self.of(files, path).load(files, &[path])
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
            let alone = (!self.0[format].joins_files()).then_some(position);
            stories.entry((format, alone)).or_default().push(path);
        }
        stories.into_iter().map(|((format, _), paths)| self.0[format].load(files, &paths))
    }

    fn reader(&self, files: &Files, path: &str) -> usize {
        self.position(files, path).unwrap_or(self.0.len() - 1)
    }

    fn position(&self, files: &Files, path: &str) -> Option<usize> {
        // Looking into a pipe would empty it.
        let can_look = files.on_disk(path).is_none_or(|file| file.is_file());
        let source = can_look.then(|| files.read(path).ok()).flatten();
        let text = source.as_ref().map_or("", |source| source.text());
        self.0.iter().position(|format| format.claims(path, text))
    }
}

impl<G> Clone for Formats<G> {
    fn clone(&self) -> Self {
        Self(self.0.clone())
    }
}

impl<G> fmt::Debug for Formats<G> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_list().entries(self.0.iter().map(|format| format.name())).finish()
    }
}
