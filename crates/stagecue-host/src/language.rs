//! Finding, reading and applying translations.

use std::borrow::Cow;
use std::path::{Path, PathBuf};
use std::{fmt, fs, io};

use stagecue::translation::Translation;
use stagecue::{BacklogEntry, Choice, Line, Said};
use stagecue_story::{AnyStory, Files, Renames, Report, Translate};

use crate::error::Error;
use crate::project::Project;
use crate::project::disk::read_text;

/// The language on show: the story's own text, a translation that its format keeps, or a Fluent
/// file, which is looked for in the project's `lang` folder.
pub struct Language {
    project: Project,
    /// A file that was asked for by its path, and so may be anywhere.
    asked_for: Option<Origin>,
    origin: Option<Origin>,
    /// Nothing, too, while the translation is faulty.
    words: Option<Words>,
    renames: Renames,
}

#[derive(Clone, Debug, PartialEq)]
enum Origin {
    Story(String),
    Fluent(PathBuf),
}

enum Words {
    Story(Box<dyn Translate>),
    Fluent(Box<Translation>),
}

impl Language {
    /// The story's own text.
    pub fn new(project: Project) -> Self {
        Self { project, asked_for: None, origin: None, words: None, renames: Renames::default() }
    }

    /// Shows the language with this tag, or the `.ftl` file at this path.
    ///
    /// # Errors
    ///
    /// If there is none, or it is faulty. The story's own text is shown then.
    pub fn select<G>(&mut self, name: &Path, story: Option<&dyn AnyStory<G>>) -> Result<(), Error> {
        (self.origin, self.words) = (None, None);
        if is_fluent(name) {
            self.asked_for = Some(Origin::Fluent(name.to_owned()));
            self.origin.clone_from(&self.asked_for);
            return self.read_again(story);
        }
        let (origins, tag) = (self.origins(story), name.to_string_lossy().into_owned());
        let spelled = |tag: &str| tag.replace('_', "-").to_ascii_lowercase();
        let Some(found) = origins.iter().find(|it| spelled(&it.tag()) == spelled(&tag)) else {
            let known = origins.iter().map(|origin| origin.tag().into_owned()).collect();
            return Err(Error::NoSuchLanguage { tag, folder: self.folder(), known });
        };
        self.origin = Some(found.clone());
        self.read_again(story)
    }

    /// Goes on to the next translation, and after the last to the story's own text.
    ///
    /// # Errors
    ///
    /// If there is no translation, or the next is faulty.
    pub fn select_next<G>(&mut self, story: Option<&dyn AnyStory<G>>) -> Result<(), Error> {
        let origins = self.origins(story);
        if origins.is_empty() {
            return Err(Error::NoLanguages(self.folder()));
        }
        let current = origins.iter().position(|origin| Some(origin) == self.origin.as_ref());
        self.origin = origins.into_iter().nth(current.map_or(0, |index| index + 1));
        self.words = None;
        self.read_again(story)
    }

    /// Takes up an edit to the translation on show, or to the story.
    ///
    /// # Errors
    ///
    /// If it is faulty. It is then shown as it was.
    pub fn read_again<G>(&mut self, story: Option<&dyn AnyStory<G>>) -> Result<(), Error> {
        self.words = match &self.origin {
            None => None,
            Some(Origin::Fluent(file)) => Some(Words::Fluent(self.read_fluent(file)?.into())),
            Some(Origin::Story(tag)) => {
                story.and_then(|it| it.translation(tag)).transpose()?.map(Words::Story)
            }
        };
        self.renames = story
            .filter(|_| self.words.is_some())
            .map(|it| it.outline().renames)
            .unwrap_or_default();
        Ok(())
    }

    /// The tag of the translation on show.
    pub fn tag(&self) -> Option<Cow<'_, str>> {
        self.words.as_ref().and(self.origin.as_ref()).map(Origin::tag)
    }

    /// The files in which an edit calls for [`read_again`](Self::read_again).
    pub fn files(&self) -> Vec<PathBuf> {
        match (&self.origin, &self.words) {
            (Some(Origin::Fluent(file)), _) => vec![file.clone()],
            (_, Some(Words::Story(words))) => {
                words.paths().iter().map(|path| self.project.root().join(path)).collect()
            }
            _ => Vec::new(),
        }
    }

    /// What is wrong with the translation on show that does not stop it from being used. A Fluent
    /// file is checked against the story's [`Strings`](stagecue::translation::Strings) instead.
    pub fn warnings(&self) -> Report {
        self.words().map(Translate::warnings).unwrap_or_default()
    }

    /// The Fluent file on show, and its content.
    pub fn fluent(&self) -> Option<(&Path, &Translation)> {
        match (&self.origin, &self.words) {
            (Some(Origin::Fluent(file)), Some(Words::Fluent(words))) => Some((file, words)),
            _ => None,
        }
    }

    /// The line as it is to be shown.
    pub fn line<'a>(&self, line: &'a Line) -> Cow<'a, Line> {
        self.words().map_or(Cow::Borrowed(line), |words| Cow::Owned(self.renames.line(words, line)))
    }

    /// The choice as it is to be shown.
    pub fn choice<'a>(&self, choice: &'a Choice) -> Cow<'a, Choice> {
        self.words()
            .map_or(Cow::Borrowed(choice), |words| Cow::Owned(self.renames.choice(words, choice)))
    }

    /// An entry of the backlog as it is to be shown.
    pub fn said<'a>(&self, entry: &'a BacklogEntry) -> Cow<'a, Said> {
        let translated = self.words().and_then(|words| match &entry.said {
            Said::Line(line) => Some(Said::Line(self.renames.line(words, line))),
            Said::Pick(option) => {
                let mut choice = Choice::new();
                (choice.id, choice.options) = (entry.choice_id.clone(), vec![option.clone()]);
                self.renames.choice(words, &choice).options.pop().map(Said::Pick)
            }
            _ => None,
        });
        translated.map_or(Cow::Borrowed(&entry.said), Cow::Owned)
    }

    fn words(&self) -> Option<&dyn Translate> {
        self.words.as_ref().map(|words| match words {
            Words::Story(words) => &**words,
            Words::Fluent(words) => &**words as &dyn Translate,
        })
    }

    fn folder(&self) -> PathBuf {
        self.project.root().join("lang")
    }

    fn origins<G>(&self, story: Option<&dyn AnyStory<G>>) -> Vec<Origin> {
        let mut files: Vec<_> = match self.project.files() {
            packed if packed.on_disk("").is_none() => {
                let paths = packed.list().unwrap_or_default().into_iter().map(PathBuf::from);
                paths.filter(|path| path.parent() == Some(&self.folder())).collect()
            }
            _ => fs::read_dir(self.folder())
                .into_iter()
                .flatten()
                .flatten()
                .map(|it| it.path())
                .collect(),
        };
        files.retain(|file| is_fluent(file));
        files.sort();
        let own = story.into_iter().flat_map(AnyStory::languages).map(Origin::Story);
        let mut origins: Vec<_> = own.chain(files.into_iter().map(Origin::Fluent)).collect();
        origins.extend(self.asked_for.clone().filter(|origin| !origins.contains(origin)));
        origins
    }
}

impl fmt::Debug for Language {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Language").field(&self.origin).finish()
    }
}

impl Origin {
    fn tag(&self) -> Cow<'_, str> {
        match self {
            Self::Story(tag) => tag.into(),
            Self::Fluent(file) => file.file_stem().unwrap_or_default().to_string_lossy(),
        }
    }
}

fn is_fluent(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("ftl"))
}

impl Language {
    fn read_fluent(&self, file: &Path) -> Result<Translation, Error> {
        let text = match self.project.files() {
            packed if packed.on_disk("").is_none() => {
                packed.read(&file.to_string_lossy())?.into_text()
            }
            _ => read_text(file, Files::FILE_BYTES)?,
        };
        if text.is_empty() {
            let why = "it is empty; `stagecue strings` writes a file to start from";
            return Err(Error::Read { file: file.into(), cause: io::Error::other(why) });
        }
        let tag = file.file_stem().unwrap_or_default().to_string_lossy();
        Translation::parse(&tag, &text)
            .map_err(|problem| Error::Fluent { file: file.into(), problem })
    }
}
