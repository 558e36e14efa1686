//! Yarn as one of the formats that tools and games can treat alike.

use std::fmt;
use std::rc::Rc;

use stagecue::{Director, Play, Run};
use stagecue_story::model::{Model, Premises};
use stagecue_story::{
    AnyStory, Edit, Files, Flow, Outline, Owner, Probe, Purpose, ReloadError, Report, SetError,
    StoryFormat, Translate, Variable, VariableId,
};

use super::{Story, flow, ids, outline, patch};
use crate::game::{Library, Variables};
use crate::machine::Entry;
use crate::model::{self, Setting};
use crate::program::{self, Value};
use crate::project::{PROJECT_EXTENSION, has_extension};

/// Loads `.yarn` and `.yarnproject` files as an [`AnyStory`]. A story's name is that of its first
/// file, without folders.
pub struct YarnFormat<G = ()>(Rc<Library<G>>);

impl<G: 'static> YarnFormat<G> {
    /// For a game, which gives its stories this library.
    pub fn new(library: Library<G>) -> Self {
        Self(Rc::new(library))
    }

    /// For a tool without the game. See [`Library::stand_ins`].
    pub fn stand_ins() -> Self {
        Self::new(Library::stand_ins())
    }
}

impl<G> fmt::Debug for YarnFormat<G> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("YarnFormat").field(&self.0).finish()
    }
}

impl<G: 'static> StoryFormat<G> for YarnFormat<G> {
    fn name(&self) -> &str {
        "Yarn"
    }

    fn claims(&self, path: &str, _: &str) -> bool {
        has_extension(path, "yarn") || has_extension(path, PROJECT_EXTENSION)
    }

    /// Each project is a story, and so are the files that lie in no project's folder.
    fn stories_among<'a>(&self, files: &Files, paths: Vec<&'a str>) -> Vec<Vec<&'a str>> {
        let (projects, mut loose): (Vec<_>, Vec<_>) =
            paths.into_iter().partition(|path| has_extension(path, PROJECT_EXTENSION));
        loose.retain(|path| !projects.iter().any(|project| path.starts_with(folder_of(project))));
        projects
            .into_iter()
            .map(|project| vec![project])
            .chain(loose_stories(files, loose))
            .collect()
    }

    fn load(&self, files: &Files, paths: &[&str]) -> Result<Box<dyn AnyStory<G>>, Report> {
        let name =
            paths.first().and_then(|path| path.rsplit(['/', '\\']).next()).unwrap_or_default();
        Ok(Box::new(Story::with_shared_library(name, files.clone(), paths, self.0.clone())?))
    }
}

fn folder_of(path: &str) -> &str {
    &path[..path.rfind('/').map_or(0, |at| at + 1)]
}

/// They are one story, unless several have a `Start`. Each of those is then a story, with the files
/// in and below its folder that have none.
fn loose_stories<'a>(files: &Files, paths: Vec<&'a str>) -> Vec<Vec<&'a str>> {
    let has_start = |path: &&str| {
        let Ok(source) = files.read(path) else { return false };
        source.text().split("===").any(|node| {
            let headers = node.split("---").next().unwrap_or_default().split(['\n', '\r']);
            let mut headers = headers
                .filter_map(|it| it.split_once(':'))
                .map(|(key, it)| (key.trim(), it.trim()));
            headers.clone().any(|it| it == ("title", Entry::DEFAULT))
                && headers.all(|(key, _)| key != "when")
        })
    };
    let (starts, mut others): (Vec<_>, Vec<_>) = paths.iter().copied().partition(has_start);
    if starts.len() < 2 {
        return vec![paths];
    }
    let is_with = |start: &str, path: &str| path.starts_with(folder_of(start));
    let story = |start: &&'a str| {
        [*start].into_iter().chain(others.iter().copied().filter(|it| is_with(start, it))).collect()
    };
    let mut stories = Vec::from_iter(starts.iter().map(story));
    others.retain(|path| !starts.iter().any(|start| is_with(start, path)));
    stories.push(others);
    stories
}

impl<G: 'static> AnyStory<G> for Story<G> {
    fn register(&self, director: &mut Director<G>) -> stagecue::Result {
        Self::register(self, director)
    }

    fn start(&self, entry: Option<&str>) -> Play {
        Play::named(self.name(), Entry { node: entry.map(str::to_owned) })
    }

    fn paths(&self) -> Vec<String> {
        Self::paths(self)
    }

    fn warnings(&self) -> &Report {
        Self::warnings(self)
    }

    fn outline(&self) -> Outline {
        outline::of(&self.compiled(), &self.shared.library.catalog)
    }

    fn flow(&self) -> Flow {
        flow::of(&self.compiled())
    }

    fn missing_ids(&self) -> Option<Vec<Edit>> {
        Some(ids::missing(&self.compiled().program))
    }

    fn check_patch(&self, patched: &Files, paths: &[&str]) -> Option<Report> {
        let patched = Self::with_shared_library(
            self.name(),
            patched.clone(),
            paths,
            self.shared.library.clone(),
        );
        Some(
            patched.map_or_else(
                |faults| faults,
                |it| patch::forecast(&self.compiled(), &it.compiled()),
            ),
        )
    }

    fn languages(&self) -> Vec<String> {
        Self::languages(self)
    }

    fn translation(&self, language: &str) -> Option<Result<Box<dyn Translate>, Report>> {
        Some(Self::translation(self, language)?.map(|table| Box::new(table) as _))
    }

    /// A case of an enum is given by its name. What only the game knows is left out.
    fn variables(&self, director: &Director<G>) -> Vec<Variable> {
        let variables = director.states().get::<Variables>().ok();
        let Some(kept) = variables.and_then(|it| it.kept(self.name())) else { return Vec::new() };
        let program = &kept.story.program;
        let shown = program.variables.iter().enumerate().filter_map(|(at, variable)| {
            let value = kept.get(program::VariableId::at(at)).ok()?;
            let value =
                program.case_name(variable.ty, &value).map_or_else(|| value.to_json(), Into::into);
            Some(Variable::new(VariableId::from(&*variable.name), value))
        });
        shown.collect()
    }

    fn set_variable(
        &self,
        director: &mut Director<G>,
        variable: &VariableId,
        to: serde_json::Value,
    ) -> Result<(), SetError> {
        let unknown = || SetError::Unknown(variable.clone());
        let kept =
            director.states_mut().get_mut::<Variables>().and_then(|it| it.kept_mut(self.name()));
        let kept = kept.map_err(|_| unknown())?;
        let id = kept
            .story
            .program
            .variable_ids
            .get(&variable.name)
            .filter(|_| variable.owner == Owner::Story);
        kept.set(id.ok_or_else(unknown)?, Value::from_json(&to))
    }

    fn reload(&mut self, director: &mut Director<G>) -> Result<Vec<Run>, ReloadError> {
        Self::reload(self, director)
    }

    fn probe(&self, purpose: Purpose) -> Probe {
        self.shared.socket.attach(purpose)
    }

    fn model(&self, premises: &Premises) -> Option<Model> {
        let library = &self.shared.library;
        let saliency = (!library.picks_for_itself()).then(|| self.shared.saliency.get());
        let step_limit = self.shared.step_limit.get();
        let setting = Setting { catalog: &library.catalog, saliency, step_limit };
        Some(model::of(&self.compiled(), &setting, premises))
    }
}
