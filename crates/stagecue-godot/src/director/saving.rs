//! Saving, loading and rewinding, with the game's own data.

use godot::prelude::*;
use stagecue::{ErrorKind, Outcome, Save};

use super::beside::{Beside, GameData};
use super::conductor::{Conductor, Raised};
use super::runtime::Runtime;
use crate::calls::running::Running;
use crate::engine::differences::copy;
use crate::engine::error::{Error, Result, show_error};
use crate::engine::files::file_name;
use crate::engine::values::check_plain;
use crate::project::kinds::is_story;

/// What becomes of the game's handles to runs that are there after a load too.
#[derive(Clone, Copy, PartialEq)]
enum Handles {
    End,
    Stay,
}

impl Conductor {
    pub(super) fn save(&self) -> Result<String> {
        self.runtime()?;
        self.take_stock(None);
        let game = self.gather()?;
        self.deliver_answers();
        let mut beside = self.beside(&game)?;
        let mut runtime = self.runtime()?;
        let present = runtime.swap_variables(std::mem::take(&mut beside.variables));
        *runtime.slot()? = Some(beside);
        let save = runtime.director.save();
        *runtime.slot()? = None;
        runtime.swap_variables(present);
        Ok(save?.to_json())
    }

    pub(super) fn load(&self, text: &str) -> Result {
        if text.starts_with("user://") {
            return Err(Error::misuse(
                "`load` takes what `save` gave; for a path, use `load_file`",
            ));
        }
        let save = Save::from_json(text)?;
        self.go_back(Handles::End, |runtime| match runtime.director.load(&save) {
            Ok(_) => Ok(Some(runtime.slot()?.take().unwrap_or_else(|| self.new_game()))),
            Err(error) => Err(blame(runtime, error)),
        })
        .map(drop)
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
            let beside = self.gather().and_then(|game| self.beside(&game));
            let filled = beside.map(|it| point.get_or_init(|| it)).inspect_err(Error::show);
            if let (Err(_), Ok(Some(mut runtime))) = (filled, self.built()) {
                runtime.forget_history().unwrap_or_else(show_error);
            }
        }
    }

    /// A copy of the game's data as it is now.
    pub(super) fn gather(&self) -> Result<Variant> {
        let _saving = Raised::new(&self.is_saving, "a handler of `saving` cannot save")?;
        let game = VarDictionary::new().to_variant();
        self.emit("saving", std::slice::from_ref(&game));
        check_plain(&game).map_err(|why| Error::misuse(format!("cannot save the game: {why}")))?;
        Ok(copy(&game))
    }

    fn beside(&self, game: &Variant) -> Result<Beside> {
        let variables = self.take_back(game);
        Ok(Beside {
            calendar: self.calendar_before_actions(),
            holds: self.holds.save(),
            plays: self.plays.save(),
            game: GameData::pack(game)?,
            variables,
            ..self.new_game()
        })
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
        runtime.swap_variables(beside.variables);
        self.calendar.set(beside.calendar);
        self.node().iter_mut().for_each(|it| it.bind_mut().follow_clock(!beside.has_own_calendar));
        self.holds.load(beside.holds);
        self.plays.load(beside.plays);
        self.may_have_changed.set(true);

        let mut ended = self.take_unheard_ends();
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
        // What actions, and code that awaits a run, had yet to do belongs to a game that is gone.
        self.running.take().iter_mut().for_each(Running::stop);
        for (mut run, outcome) in ended {
            self.waiters.abandon(&Signal::from_object_signal(&run, "ended"));
            self.announce_end(&mut run, outcome);
        }
        self.emit("loaded", vslice![beside.game.unpack()]);
        self.announce_variables();
        Ok(true)
    }
}

/// A save that is inside a faulty story is refused for lack of it, which is not the cause.
fn blame(runtime: &Runtime, error: stagecue::Error) -> Error {
    let (message, files) = (error.to_string(), runtime.stories.root.files());
    let is_named = |path: &str| message.contains(file_name(path));
    let is_misfit =
        matches!(error.kind(), ErrorKind::NotRegistered { .. } | ErrorKind::Mismatch { .. });
    let mut faults = runtime.stories.faults().filter(|_| is_misfit);
    faults
        .find(|(path, _)| is_named(path) && is_story(&files, path))
        .map_or(error.into(), |(_, faults)| faults)
}
