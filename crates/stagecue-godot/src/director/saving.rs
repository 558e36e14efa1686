//! Saving, loading and rewinding, with the game's own data.

use godot::classes::FileAccess;
use godot::prelude::*;
use stagecue::{ErrorKind, Outcome, Save};
use stagecue_host::{SaveFile, replace_file};
use stagecue_story::Source;

use super::announcing::News;
use super::conductor::{Conductor, Raised};
use super::runtime::{Beside, Runtime};
use crate::calls::running::Running;
use crate::engine::error::{Error, Result, show_error};
use crate::engine::files::{Folder, read};
use crate::engine::on_disk;
use crate::engine::values::{pack, unpack};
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
        let game = self.gather()?;
        self.deliver_answers();
        let beside = self.beside(game);
        let mut runtime = self.runtime()?;
        *runtime.slot()? = Some(beside);
        let save = runtime.director.save();
        *runtime.slot()? = None;
        Ok(save?.to_json())
    }

    pub(super) fn save_file(&self, file: &str) -> Result {
        let path = on_disk(file);
        if file.starts_with("res://") || !path.is_absolute() {
            let why = "an exported game could not; use a path such as user://slot.save";
            return Err(Error::misuse(format!("cannot save to `{file}`, as {why}")));
        }
        let save = self.save()?;
        let made = path.parent().map_or(Ok(()), std::fs::create_dir_all);
        made.map_err(|why| Error::misuse(format!("cannot make the folder of {file}: {why}")))?;
        Ok(replace_file(SaveFile::new(path)?.path(), save.as_bytes())?)
    }

    pub(super) fn load(&self, text: &str) -> Result {
        let save = Save::from_json(text)?;
        self.go_back(Handles::End, |runtime| match runtime.director.load(&save) {
            Ok(_) => Ok(Some(runtime.slot()?.take().unwrap_or_else(|| self.new_game()))),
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
        let beside = self.new_game();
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
            let filled = self.gather().map(|game| point.get_or_init(|| self.beside(game)));
            let filled = filled.inspect_err(Error::show);
            if let (Err(_), Ok(Some(mut runtime))) = (filled, self.built()) {
                runtime.forget_history().unwrap_or_else(show_error);
            }
        }
    }

    fn gather(&self) -> Result<String> {
        let _saving = Raised::new(&self.is_saving, "a handler of `saving` cannot save")?;
        let game = VarDictionary::new().to_variant();
        self.emit("saving", std::slice::from_ref(&game));
        pack(&game).map_err(|why| Error::misuse(format!("cannot save the game: {why}")))
    }

    fn beside(&self, game: String) -> Beside {
        Beside { game, holds: self.holds.save(), ..self.new_game() }
    }

    fn new_game(&self) -> Beside {
        let (calendar, has_own_calendar) = (self.calendar(), !self.follows_clock());
        Beside { calendar, has_own_calendar, ..Beside::default() }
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
        self.node().iter_mut().for_each(|it| it.bind_mut().follow_clock(!beside.has_own_calendar));
        self.holds.load(beside.holds);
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
        // What they had yet to do belongs to a game that is gone.
        self.running.take().iter_mut().for_each(Running::stop);
        ended.into_iter().for_each(|(run, outcome)| self.announce_end(run, outcome));
        self.emit(
            "loaded",
            vslice![unpack(&beside.game).try_to::<VarDictionary>().unwrap_or_default()],
        );
        self.announce_variables();
        Ok(true)
    }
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
