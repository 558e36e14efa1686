//! Starting runs, and finding them again.

use godot::prelude::*;
use stagecue::{ErrorKind, Outcome, Play, Run};
use stagecue_story::wording::nearest;

use super::conductor::Conductor;
use super::options::Options;
use super::reloading::Reason;
use super::run::StagecueRun;
use crate::engine::error::{Error, Result, did_you_mean};
use crate::engine::files::{Folder, plain_path};
use crate::engine::values::{to_json, type_name};
use crate::project::kinds::may_be_story;

impl Conductor {
    pub(super) fn play(&self, story: &Variant, options: &Options) -> Result<Gd<StagecueRun>> {
        let name = name_of(story)?;
        let action = self.actor().map(|(open, _)| open).filter(|it| it.is_tracked());
        if let Some(earlier) = action.as_ref().and_then(|it| self.plays.take_up(it, &name)) {
            let run = self.runtime()?.director.run(earlier.run);
            return Ok(match (run, earlier.outcome) {
                (Some(run), None) => self.run_object(&run),
                (_, outcome) => {
                    let outcome = outcome.unwrap_or(Outcome::Cancelled);
                    StagecueRun::over(&earlier.scene, earlier.stage.name(), outcome)
                }
            });
        }
        let run = self.start_named(&name, options)?;
        action.inspect(|it| self.plays.note(it, &name, &run));
        Ok(self.run_object(&run))
    }

    fn start_named(&self, name: &str, options: &Options) -> Result<Run> {
        if let Some(file) = self.find_file(name)? {
            return self.start(options.apply(self.file(&file, options)?));
        }
        // A Rust scene has no entry.
        if name.contains("://") || options.entry.is_some() {
            return Err(Error::Missing { file: name.to_owned(), hint: self.hint(name)? });
        }
        match self.start(options.apply(Play::named(name, to_json(&options.args)?))) {
            Err(Error::Director(error))
                if matches!(error.kind(), ErrorKind::NotRegistered { .. }) =>
            {
                Err(Error::Unknown { name: name.to_owned(), hint: self.hint(name)? })
            }
            played => played,
        }
    }

    /// For a name that is no story's: the file or the Rust scene that it is most like.
    fn hint(&self, name: &str) -> Result<String> {
        let (file, scenes) = (self.runtime()?.stories.nearest(name), self.set_ups.names());
        Ok(did_you_mean(file.as_deref().or(nearest(name, scenes.iter().map(String::as_str)))))
    }

    /// A relative path starts from the root, as in saves, or else from `res://`.
    fn find_file(&self, name: &str) -> Result<Option<String>> {
        let folders = match GString::from(name).is_absolute_path() {
            true => vec![Folder::NONE],
            false => vec![self.runtime()?.stories.root.clone(), Folder::of_game()],
        };
        Ok(folders.iter().find(|it| it.has(name)).map(|it| it.join(name)))
    }

    fn file(&self, file: &str, options: &Options) -> Result<Play<Option<stagecue_story::Value>>> {
        let path = self.runtime()?.stories.path_of(file)?;
        // It may be newer than the latest look at the folder.
        let is_new = !self.runtime()?.stories.knows(path);
        if is_new && may_be_story(&self.runtime()?.stories.root.files(), path) {
            self.rebuild(Reason::Addition)?;
        }
        self.runtime()?.stories.start(path, options.entry.as_deref(), options.variables()?)
    }

    pub(super) fn start<T>(&self, play: Play<T>) -> Result<Run> {
        Ok(self.runtime()?.director.play(play)?.returning())
    }

    /// The game gets one object for each run.
    pub(super) fn run_object(&self, run: &Run) -> Gd<StagecueRun> {
        let new = || StagecueRun::new(Some(run.clone()), run.scene(), run.stage().name());
        self.runs.borrow_mut().entry(run.id()).or_insert_with(new).clone()
    }

    pub(super) fn runs(&self, stage: Option<&str>) -> Result<Array<Gd<StagecueRun>>> {
        let runs = self.built()?.map(|runtime| match stage {
            Some(stage) => runtime.director.runs_on(stage),
            None => runtime.director.runs(),
        });
        Ok(runs.iter().flatten().map(|run| self.run_object(run)).collect())
    }
}

/// The path of a story, or the name of a Rust scene.
pub(super) fn name_of(story: &Variant) -> Result<String> {
    let path = match (story.try_to::<Gd<Resource>>(), story.get_type()) {
        (Ok(resource), _) => resource.get_path(),
        (_, VariantType::STRING | VariantType::STRING_NAME) => story.stringify(),
        _ => {
            return Err(Error::misuse(format!(
                "a story is a path or a resource, not {}",
                type_name(story)
            )));
        }
    };
    if path.is_empty() {
        return Err(Error::misuse("the story has no path"));
    }
    Ok(plain_path(&path))
}
