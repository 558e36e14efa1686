//! Saving, loading and rewinding, with the game's own data.

use godot::classes::FileAccess;
use godot::prelude::*;
use stagecue::{ErrorKind, Outcome, Save};
use stagecue_host::{SaveFile, replace_file};
use stagecue_story::Source;

use super::announcing::News;
use super::conductor::{Conductor, Raised};
use super::runtime::{Beside, Runtime};
use crate::engine::error::{Error, Result};
use crate::engine::files::{Folder, read};
use crate::engine::values::check_plain;
use crate::engine::{call, on_disk};
use crate::project::root::is_story;

const MOST_BYTES: usize = 1 << 30;

/// What becomes of the game's handles to runs that are there after a load too.
#[derive(Clone, Copy, PartialEq)]
enum Handles {
    End,
    Stay,
}

impl Conductor {
    pub(super) fn save(&self) -> Result<String> {
        self.runtime()?;
        let beside = self.gather()?;
        self.deliver_answers();
        let mut runtime = self.runtime()?;
        *runtime.slot()? = Some(beside);
        let save = runtime.director.save();
        *runtime.slot()? = None;
        Ok(save?.to_json())
    }

    pub(super) fn save_file(&self, file: &str) -> Result {
        let (save, file) = (self.save()?, SaveFile::new(on_disk(file))?);
        Ok(replace_file(file.path(), save.as_bytes())?)
    }

    pub(super) fn load(&self, text: &str) -> Result {
        let save = Save::from_json(text)?;
        self.go_back(Handles::End, |runtime| match runtime.director.load(&save) {
            Ok(_) => Ok(Some(runtime.slot()?.take().unwrap_or_default())),
            Err(error) => Err(blame(runtime, error)),
        })
        .map(drop)
    }

    pub(super) fn load_file(&self, file: &str) -> Result {
        if !FileAccess::file_exists(file) {
            return Err(Error::Missing(file.to_owned()));
        }
        let bytes = read(file, MOST_BYTES)
            .map_err(|why| Error::misuse(format!("cannot read {file}: {why}")))?;
        let source = Source::decode(file, &bytes);
        self.load(source.map_err(|report| Folder::NONE.faulty(report))?.text())
    }

    pub(super) fn reset(&self, seed: u64) -> Result {
        let beside = Beside { calendar: self.calendar(), game: String::new() };
        self.go_back(Handles::End, |runtime| {
            Ok(runtime.director.reset(seed).map(|()| Some(beside))?)
        })
        .map(drop)
    }

    pub(super) fn rewind(&self, count: usize) -> Result<bool> {
        self.go_back(Handles::Stay, |Runtime { director, history, .. }| {
            let Some(history) = history else { return Ok(None) };
            Ok(history.rewind(director, count)?.map(|it| it.get().cloned().unwrap_or_default()))
        })
    }

    /// Gives the rewind points of the latest tick their share of the game.
    pub(super) fn fill_points(&self) {
        for point in self.unfilled.take() {
            let filled =
                self.gather().map(|beside| point.get_or_init(|| beside)).inspect_err(Error::show);
            if let (Err(_), Ok(Some(mut runtime))) = (filled, self.built()) {
                runtime.forget_history().unwrap_or_else(|error| error.show());
            }
        }
    }

    fn gather(&self) -> Result<Beside> {
        let _saving = Raised::new(&self.is_saving, "a handler of `saving` cannot save")?;
        let game = VarDictionary::new().to_variant();
        self.emit("saving", std::slice::from_ref(&game));
        check_plain(&game).map_err(|why| Error::misuse(format!("cannot save the game: {why}")))?;
        let game = call("Marshalls", "variant_to_base64", &[game]).to_string();
        Ok(Beside { calendar: self.calendar(), game })
    }

    /// Tells whether `load` went anywhere.
    fn go_back(
        &self,
        handles: Handles,
        load: impl FnOnce(&mut Runtime) -> Result<Option<Beside>>,
    ) -> Result<bool> {
        if self.is_saving.get() {
            return Err(Error::misuse("a handler of `saving` cannot load, rewind or reset"));
        }
        let _loading = Raised::new(&self.is_loading, "cannot load, rewind or reset during a load")?;
        drop(self.runtime()?);
        self.fill_points();
        let mut runtime = self.runtime()?;
        self.remember_variables(&runtime);
        let Some(beside) = load(&mut runtime)? else { return Ok(false) };
        self.calendar.set(beside.calendar);
        self.may_have_changed.set(true);

        let unheard = self.news.take().into_iter().filter_map(|news| match news {
            News::Ended(run, outcome) => Some((run, outcome)),
            _ => None,
        });
        let mut ended = Vec::from_iter(unheard);
        for (id, mut object) in self.runs.take() {
            match runtime.director.run(id).filter(|_| handles == Handles::Stay) {
                Some(run) => {
                    object.bind_mut().follow(run);
                    self.runs.borrow_mut().insert(id, object);
                }
                None => ended.push((object, Outcome::Cancelled)),
            }
        }
        drop(runtime);

        self.announce_withdrawals();
        ended.into_iter().for_each(|(run, outcome)| self.announce_end(run, outcome));
        self.emit("loaded", vslice![unpack(&beside.game)]);
        self.announce_variables();
        Ok(true)
    }
}

fn unpack(game: &str) -> VarDictionary {
    let game = (!game.is_empty()).then(|| call("Marshalls", "base64_to_variant", vslice![game]));
    game.and_then(|it| it.try_to().ok()).unwrap_or_default()
}

/// A save that is inside a faulty story is refused for lack of it, which is not the cause.
fn blame(runtime: &Runtime, error: stagecue::Error) -> Error {
    let (message, files) = (error.to_string(), runtime.stories.root.files());
    let is_named = |path: &str| message.contains(path.rsplit('/').next().unwrap_or(path));
    let is_misfit =
        matches!(error.kind(), ErrorKind::NotRegistered { .. } | ErrorKind::Mismatch { .. });
    let mut faults = runtime.stories.faults().filter(|_| is_misfit);
    faults
        .find(|(path, _)| is_named(path) && is_story(&files, path))
        .map_or(error.into(), |(_, faults)| faults)
}
