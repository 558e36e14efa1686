//! ink as one kind of story among others.

use std::cell::Cell;
use std::collections::HashMap;
use std::fmt;
use std::marker::PhantomData;

use serde::de::IgnoredAny;
use serde_json::json;
use stagecue::{Director, Error, Play, Run};
use stagecue_story::{
    AnyStory, Fault, Files, Outline, Probe, ProbeSocket, Purpose, ReloadError, Report, SetError,
    Span, StoryFormat, Variable, VariableId,
};

use crate::{Functions, Story, Value, Variables};

/// Loads exported ink stories, for whatever takes any kind of story.
pub struct InkFormat<G = ()>(PhantomData<Cell<G>>);

struct Loaded<G> {
    story: Story<G>,
    path: String,
    warnings: Report,
}

impl<G> InkFormat<G> {
    /// For tools: an `EXTERNAL` with no ink function to fall back on does nothing, with a warning.
    pub fn stand_ins() -> Self {
        Self(PhantomData)
    }
}

impl<G> fmt::Debug for InkFormat<G> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("InkFormat")
    }
}

impl<G: 'static> StoryFormat<G> for InkFormat<G> {
    fn name(&self) -> &str {
        "ink"
    }

    fn claims(&self, path: &str, text: &str) -> bool {
        is_export(text) || is_source(path, text)
    }

    fn joins_files(&self) -> bool {
        false
    }

    fn load(&self, files: &Files, paths: &[&str]) -> Result<Box<dyn AnyStory<G>>, Report> {
        let path = paths.first().copied().unwrap_or_default();
        let (source, name) = (files.read(path)?, path.rsplit('/').next().unwrap_or(path));
        let whole = source.clone().map_text(|_| String::new());
        let load = |functions| {
            Story::load(name, source.text(), functions).map_err(|error| {
                Report::of(&whole, Fault::error(Span::default(), error.to_string()))
            })
        };
        let (mut stand_ins, mut warnings) = (Functions::new(), Report::default());
        for function in load(Functions::new())?.missing_functions() {
            let message = format!(
                "the external `{function}` has no ink function to fall back on, so here it does \
                 nothing and returns nothing"
            );
            warnings.add(&whole, Fault::warning(Span::default(), message));
            stand_ins.add(function, |_, _| Ok(None));
        }
        Ok(Box::new(Loaded { story: load(stand_ins)?, path: path.to_owned(), warnings }))
    }
}

impl<G: 'static> AnyStory<G> for Loaded<G> {
    fn register(&self, director: &mut Director<G>) -> stagecue::Result {
        self.story.register(director)
    }

    fn start(&self, entry: Option<&str>) -> Play {
        Play::named(self.story.name(), json!({ "knot": entry }))
    }

    fn paths(&self) -> Vec<String> {
        vec![self.path.clone()]
    }

    fn warnings(&self) -> &Report {
        &self.warnings
    }

    fn outline(&self) -> Outline {
        Outline::default()
    }

    fn variables(&self, director: &Director<G>) -> Vec<Variable> {
        let Ok(variables) = director.states().get::<Variables>() else { return Vec::new() };
        let listed =
            |name: &str| Variable::new(name.into(), json!(variables.get(&self.story, name)));
        self.story.variables().map(listed).collect()
    }

    fn set(
        &self,
        director: &mut Director<G>,
        variable: &VariableId,
        to: serde_json::Value,
    ) -> Result<(), SetError> {
        let unfit =
            || SetError::Unfit { variable: variable.clone(), wanted: "an ink value".into() };
        let value: Value = serde_json::from_value(to).map_err(|_| unfit())?;
        let variables = director.states_mut().get_mut::<Variables>();
        let variables = variables.map_err(|_| SetError::Unknown(variable.clone()))?;
        variables.set(&self.story, &variable.name, value).map_err(|_| unfit())
    }

    fn reload(&mut self, _: &mut Director<G>) -> Result<Vec<Run>, ReloadError> {
        Err(ReloadError::Refused(Error::failed("an ink story is not reloaded")))
    }

    fn probe(&self, purpose: Purpose) -> Probe {
        ProbeSocket::default().attach(purpose)
    }
}

fn is_export(text: &str) -> bool {
    const KEY: &str = "\"inkVersion\"";
    let Some((before, _)) = text.split_once(KEY) else { return false };
    // Exporters write it first, and so even a damaged export is known by it.
    let is_first = before.trim_end().strip_suffix('{').is_some_and(|it| !it.contains(['{', '<']));
    let keys = || serde_json::from_str::<HashMap<String, IgnoredAny>>(text);
    is_first || keys().is_ok_and(|keys| keys.contains_key(KEY.trim_matches('"')))
}

fn is_source(path: &str, text: &str) -> bool {
    let is_ink = |line: &str| ["==", "->", "VAR "].iter().any(|it| line.trim().starts_with(it));
    let may_be_graph = text.contains("\"nodes\"") || text.trim_start().starts_with('<');
    let is_named_so = path.to_lowercase().ends_with(".ink");
    is_named_so || (!may_be_graph && text.lines().any(is_ink))
}
