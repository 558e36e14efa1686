//! The translations for Godot's locale.

use std::path::Path;

use stagecue::{Choice, Line};
use stagecue_host::Project;
use stagecue_story::AnyStory;

use super::stories::Stories;
use crate::engine::error::{Error, Result};
use crate::engine::files::Folder;
use crate::engine::nearest_language;
use crate::game::Game;

pub(crate) struct Language {
    pub locale: String,
    /// Those that stories keep themselves, and then the Fluent file.
    translations: Vec<stagecue_host::Language>,
}

impl Language {
    /// A faulty translation is an error in Godot, and leaves the story's own text.
    pub(crate) fn for_locale(locale: String, stories: &Stories) -> Self {
        let own = stories.loaded.iter().map(|story| (story.languages(), Some(&**story)));
        let fluent = (fluent_tags(&stories.root), stories.graph_story());
        let read = own.chain([fluent]).filter_map(|(tags, story)| {
            let tag = nearest_language(&locale, tags)?;
            read(&stories.root, &tag, story).inspect_err(Error::show).ok()
        });
        Self { translations: read.collect(), locale }
    }

    pub(crate) fn line(&self, line: &Line) -> Line {
        let mut wordings = self.translations.iter().map(|it| it.line(line).into_owned());
        wordings.find(|it| it != line).unwrap_or_else(|| line.clone())
    }

    pub(crate) fn choice(&self, choice: &Choice) -> Choice {
        let mut wordings = self.translations.iter().map(|it| it.choice(choice).into_owned());
        wordings.find(|it| it != choice).unwrap_or_else(|| choice.clone())
    }
}

pub(crate) fn fluent_tags(root: &Folder) -> Vec<String> {
    let names = Folder::new(&root.join("lang")).list().files;
    let tags = names.iter().filter_map(|name| name.strip_suffix(".ftl"));
    tags.filter(|tag| !tag.contains('/')).map(str::to_owned).collect()
}

pub(crate) fn read(
    root: &Folder,
    tag: &str,
    story: Option<&dyn AnyStory<Game>>,
) -> Result<stagecue_host::Language> {
    let mut language = stagecue_host::Language::new(Project::with_files(root.files()));
    match language.select(Path::new(tag), story) {
        Ok(()) => Ok(language),
        Err(stagecue_host::Error::Faulty(report)) => Err(root.faulty(report)),
        Err(other) => Err(other.into()),
    }
}
