//! Starting runs, and finding them again.

use godot::classes::FileAccess;
use godot::prelude::*;
use stagecue::{Play, Run};

use super::conductor::{Conductor, Reason};
use super::options::Options;
use super::run::StagecueRun;
use crate::engine::error::{Error, Result};
use crate::engine::files::plain_path;
use crate::engine::values::{to_json, type_name};
use crate::project::root::may_be_story;

impl Conductor {
    pub(super) fn play(&self, story: &Variant, options: &Options) -> Result<Gd<StagecueRun>> {
        let name = name_of(story)?;
        match name.contains("://") || FileAccess::file_exists(&name) {
            true => self.start(options.apply(self.file(&name, options)?)),
            false if options.entry.is_some() => {
                Err(Error::misuse(format!("`{name}` is no file, so it has no entry")))
            }
            false => self.start(options.apply(Play::named(&name, to_json(&options.args)?))),
        }
    }

    fn file(&self, file: &str, options: &Options) -> Result<Play<Option<stagecue_story::Value>>> {
        if !FileAccess::file_exists(file) {
            return Err(Error::Missing(file.to_owned()));
        }
        let file = if GString::from(file).is_absolute_path() {
            file.to_owned()
        } else {
            format!("res://{file}")
        };
        let path = self.runtime()?.stories.path_of(&file)?;
        // It may be newer than the latest look at the folder.
        let is_new = !self.runtime()?.stories.knows(path);
        if is_new && may_be_story(&self.runtime()?.stories.root.files(), path) {
            self.rebuild(Reason::Addition)?;
        }
        self.runtime()?.stories.start(path, options.entry.as_deref(), options.variables()?)
    }

    pub(super) fn start<T>(&self, play: Play<T>) -> Result<Gd<StagecueRun>> {
        let run = self.runtime()?.director.play(play)?;
        Ok(self.run_object(&run.returning()))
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
