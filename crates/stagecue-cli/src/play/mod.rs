//! Playing: what the three players share, and which of them to use.

mod interactive;
mod keeping;
pub(crate) mod output;
pub(crate) mod player;
pub(crate) mod screen;
mod scripted;
pub(crate) mod shown;

use std::io::{IsTerminal, stdin, stdout};
use std::path::Path;

use serde_json::Value;
use stagecue::{Backlog, Listener, Save, Subscription};
use stagecue_host::{Formats, Game, Language, Project, SaveFile, Session};
use stagecue_story::AnyStory;

use self::output::{Format, Printed};
use self::screen::canvas::Canvas;
use self::shown::Shown;
use crate::console::args::{Assignment, PlayOptions};
use crate::console::failure::Failure;
use crate::console::outside::takes_escape_codes;
use crate::console::tell_of;

pub(crate) type Scenery<G> = Box<dyn Fn(&G, &mut Canvas<'_>)>;

/// A session, with the player's listeners, language and save file.
pub(crate) struct Playing<G> {
    pub(crate) session: Session<G>,
    pub(crate) project: Project,
    pub(crate) language: Language,
    pub(crate) scenery: Option<Scenery<G>>,
    /// What is said after the end.
    pub(crate) epilogue: Option<&'static str>,
    /// Read in this order.
    listeners: Vec<Listener<Shown>>,
    save_file: Option<SaveFile>,
    /// What goes into the save file if the story fails before it is next written.
    checkpoint: Option<Save>,
}

impl Playing<()> {
    pub(crate) fn of_file(
        formats: &Formats,
        file: &Path,
        options: &PlayOptions,
    ) -> Result<Self, Failure> {
        let (project, story) = open(formats, file, options.root.as_deref())?;
        let mut session = Session::of_story(story, options.entry.as_deref(), (), options.seed)?;
        let player = Subscription::new("player").handle(Shown::Line).handle(Shown::Choice);
        let player = player.handle(Shown::story_action).participate(Shown::story_action);
        let listeners = vec![session.director_mut().connect(player.handle(Shown::Tags))?];
        Ok(Self {
            language: Language::new(project.clone()),
            project,
            ..Self::new(session, listeners)
        })
    }
}

impl<G: Game> Playing<G> {
    /// For scenes that are in no file. Their project is the working folder.
    pub(crate) fn new(session: Session<G>, listeners: Vec<Listener<Shown>>) -> Self {
        let (project, scenery, epilogue, save_file, checkpoint) = Default::default();
        let language = Language::new(Project::default());
        Self { session, project, language, scenery, epilogue, listeners, save_file, checkpoint }
    }

    /// Does what the flags ask for before the first tick.
    pub(crate) fn begin(mut self, options: &PlayOptions) -> Result<Self, Failure> {
        if options.watch && self.session.story().is_none() && options.lang.is_none() {
            let why = "--watch follows story files and translations, and here there are neither";
            return Err(Failure::Usage(why.to_owned()));
        }
        options
            .lang
            .iter()
            .try_for_each(|name| self.language.select(name, self.session.story()))?;
        tell_of(&self.language.warnings());
        self.save_file = options.save.as_ref().map(SaveFile::new).transpose()?;
        options.load.iter().try_for_each(|file| self.load_from(file))?;
        self.set_variables(options)?;
        Ok(self)
    }

    fn set_variables(&mut self, options: &PlayOptions) -> Result<(), Failure> {
        Ok(options
            .set
            .iter()
            .try_for_each(|Assignment { name, value }| self.session.set_variable(name, value))?)
    }

    /// Begins a new game, as the flags have it begin.
    pub(crate) fn restart(&mut self, options: &PlayOptions) -> Result<(), Failure> {
        self.session.restart()?;
        self.save_file.iter_mut().for_each(SaveFile::note_restarted);
        self.set_variables(options)
    }

    pub(crate) fn next_cue(&mut self) -> Option<Shown> {
        let cue = self.listeners.iter().find_map(Listener::try_next)?;
        self.note_variables();
        if self.language.fluent().is_some_and(|(_, words)| words.reads_variables())
            && let Ok(backlog) = self.session.director_mut().states_mut().get_mut::<Backlog>()
        {
            match &cue {
                Shown::Line(line) => backlog.note_line(&self.language.line(line)),
                Shown::Choice(choice) => backlog.note_choice(&self.language.choice(choice)),
                Shown::Action(_) | Shown::Tags(_) => {}
            }
        }
        Some(cue)
    }

    pub(crate) fn note_variables(&mut self) {
        self.language.note_variables(|| self.session.variables());
    }

    pub(crate) fn farewell(&self, result: &Value) -> String {
        self.epilogue
            .iter()
            .fold(Printed::End(result).plain(), |end, words| format!("{end}\n\n{words}"))
    }

    pub(crate) fn is_busy(&self) -> bool {
        self.session.director().upcoming().ready
    }

    /// A failure that shows what each run is waiting for.
    pub(crate) fn failure(&self, what: &str) -> Failure {
        Failure::Story(format!("{what}:\n{}", self.session.director().inspect()))
    }

    /// What each run waits for, then the variables and the game.
    pub(crate) fn debug(&self) -> String {
        let mut rows = Vec::from_iter(self.session.variables().iter().map(ToString::to_string));
        // By way of text, an `f32` keeps its short spelling.
        match serde_json::to_string(self.session.game()).and_then(|it| serde_json::from_str(&it)) {
            Ok(Value::Null) => {}
            Ok(Value::Object(fields)) => {
                rows.extend(fields.iter().map(|(name, value)| format!("{name} = {value}")));
            }
            Ok(game) => rows.push(format!("game = {game}")),
            Err(error) => rows.push(format!("the game cannot be shown: {error}")),
        }
        format!("{}\n{}", self.session.director().inspect(), rows.join("\n"))
    }
}

/// The story that starts in `file`, once its warnings are printed.
pub(crate) fn open(
    formats: &Formats,
    file: &Path,
    root: Option<&Path>,
) -> Result<(Project, Box<dyn AnyStory>), Failure> {
    let (project, path) = Project::around(file, root)?;
    let story = formats.load(&project.files(), &path)?;
    tell_of(story.warnings());
    Ok((project, story))
}

pub(crate) fn play<G: Game>(playing: Playing<G>, options: &PlayOptions) -> Result<(), Failure> {
    let playing = playing.begin(options)?;
    let scripted = !options.choices.is_empty() || options.stop_after.is_some();
    let has_terminal = stdin().is_terminal() && stdout().is_terminal();
    if has_terminal && takes_escape_codes() && !(scripted || options.plain || options.jsonl) {
        screen::play(playing, options)
    } else if options.watch {
        Err(Failure::Usage("--watch needs a terminal that can show the full screen".to_owned()))
    } else if options.jsonl {
        scripted::play(playing, options, Format::JsonLines)
    } else if scripted || !has_terminal {
        scripted::play(playing, options, Format::Plain)
    } else {
        interactive::play(playing, options)
    }
}
