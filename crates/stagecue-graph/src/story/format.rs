//! Graphs as one kind of story among others.

use std::fmt;
use std::rc::Rc;

use stagecue::{Director, Play, Run};
use stagecue_story::model::{Model, Premises};
use stagecue_story::{
    AnyStory, Edit, Files, Flow, Outline, PlaceId, Probe, Purpose, ReloadError, Report, SetError,
    StoryFormat, Variable, VariableId,
};

use super::Story;
use super::start::Start;
use crate::catalog::blocks::Blocks;
use crate::format::Format;
use crate::format::reading::checked;
use crate::run::variables::{Variables, forecast};
use crate::tools::{chart, flow, ids, outline};

/// Loads graphs, in JSON or `.c11r`, for whatever takes any kind of story.
///
/// ```
/// use stagecue_graph::{Blocks, Files, GraphFormat};
/// use stagecue_story::StoryFormat;
///
/// let files = Files::embedded([("gate.json", r#"{ "nodes": [{ "type": "say", "text": "Halt!" }] }"#)]);
/// let story = GraphFormat::<()>::new(Blocks::new()).load(&files, &["gate.json"])?;
/// assert_eq!(story.outline().texts.len(), 1);
/// # stagecue::Result::<()>::Ok(())
/// ```
pub struct GraphFormat<G = ()>(Rc<Blocks<G>>);

impl<G> GraphFormat<G> {
    /// The format of graphs that may use these blocks.
    pub fn new(blocks: Blocks<G>) -> Self {
        Self(Rc::new(blocks))
    }
}

impl<G> fmt::Debug for GraphFormat<G> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("GraphFormat").field(&self.0).finish()
    }
}

impl<G: 'static> StoryFormat<G> for GraphFormat<G> {
    fn name(&self) -> &str {
        "graph"
    }

    fn claims(&self, path: &str, text: &str) -> bool {
        Format::from_path(path).is_some() || text.contains("\"nodes\"") || text.contains("<c11r")
    }

    fn load(&self, files: &Files, paths: &[&str]) -> Result<Box<dyn AnyStory<G>>, Report> {
        Ok(Box::new(Story::with_blocks(files.clone(), paths, self.0.clone())?))
    }

    fn stories_among<'a>(&self, files: &Files, mut paths: Vec<&'a str>) -> Vec<Vec<&'a str>> {
        // A folder has other JSON too, and the schema of graphs speaks of their `nodes`.
        let is_graph = |text: &str| {
            (text.contains("\"nodes\"") || has_line(text)) && !text.contains("json-schema.org/")
        };
        paths.retain(|path| {
            Format::from_path(path) == Some(Format::C11r)
                || files.read(path).map_or(true, |it| is_graph(it.text()))
        });
        vec![paths]
    }

    fn outline(&self, files: &Files, path: &str) -> Result<Outline, Report> {
        Ok(chart::outline_alone(&checked(files.read(path)?, self.0.catalog())?))
    }
}

/// Whether it has a `say`, by which a graph is known even if its `nodes` is misspelt.
fn has_line(text: &str) -> bool {
    let mut before = text.match_indices("\"say\"").map(|(at, _)| text[..at].trim_end());
    before.any(|it| it.strip_suffix(':').is_some_and(|key| key.trim_end().ends_with("\"type\"")))
}

/// It starts in the first of the graphs that it was loaded from.
impl<G: 'static> AnyStory<G> for Story<G> {
    fn register(&self, director: &mut Director<G>) -> stagecue::Result {
        Self::register(self, director)
    }

    fn start(&self, entry: Option<&str>) -> Play {
        let start = Start::graph(self.paths.first().map_or("", String::as_str));
        entry.into_iter().fold(start, Start::entry).into_target().play()
    }

    fn start_at(&self, place: PlaceId) -> Option<Play> {
        let library = self.shared.library();
        let (graph, node) = library.node_at(place)?;
        Some(Start::graph(&graph.path).at(graph.refer_to(node)).into_target().play())
    }

    fn paths(&self) -> Vec<String> {
        Self::paths(self)
    }

    fn warnings(&self) -> &Report {
        Self::warnings(self)
    }

    fn outline(&self) -> Outline {
        outline::of(&self.shared.library())
    }

    fn flow(&self) -> Flow {
        flow::of(&self.shared.library())
    }

    fn missing_ids(&self) -> Option<Vec<Edit>> {
        Some(self.shared.library().programs.iter().flat_map(|it| ids::missing(&it.graph)).collect())
    }

    fn check_patch(&self, patched: &Files, paths: &[&str]) -> Option<Report> {
        let patched = Self::with_blocks(patched.clone(), paths, self.shared.blocks.clone());
        Some(patched.map_or_else(
            |faults| faults,
            |it| forecast(&self.shared.library(), &it.shared.library()),
        ))
    }

    fn variables(&self, director: &Director<G>) -> Vec<Variable> {
        let variables = director.states().get::<Variables>();
        variables.map(|variables| variables.list(&director.runs())).unwrap_or_default()
    }

    fn set_variable(
        &self,
        director: &mut Director<G>,
        variable: &VariableId,
        to: serde_json::Value,
    ) -> Result<(), SetError> {
        let variables = director.states_mut().get_mut::<Variables>();
        variables.map_err(|_| SetError::Unknown(variable.clone()))?.set_listed(variable, &to)
    }

    fn reload(&mut self, director: &mut Director<G>) -> Result<Vec<Run>, ReloadError> {
        Self::reload(self, director)
    }

    fn probe(&self, purpose: Purpose) -> Probe {
        self.shared.attach_probe(purpose)
    }

    fn model(&self, premises: &Premises) -> Option<Model> {
        let (library, step_limit) = (self.shared.library(), self.shared.step_limit.get());
        Some(crate::model::of(&library, self.paths.first()?, premises, step_limit))
    }
}
