//! Saying which graph to play, from where, and with which values.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use stagecue::Play;
use stagecue_story::{Files, PlaceId, Value};

use crate::document::identity::NodeRef;

/// A graph to play. Pass it wherever a scene is taken: to `Director::play`, or to `Scene::call` and
/// `Scene::play`. Its result is the value of the `end` that it reaches.
///
/// ```
/// use stagecue::Play;
/// use stagecue_graph::Start;
///
/// let haggle = Start::graph("village/shop.json").entry("haggle").arg("price", 12);
/// let in_the_background = Play::from(haggle).on("market").queued();
/// ```
#[derive(Clone, Debug)]
#[must_use = "pass it to `play` or `call`"]
pub struct Start {
    path: String,
    arguments: Arguments,
}

/// What the scene of a graph takes.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Arguments {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub entry: Option<String>,
    /// In place of `entry`, for a node that may have no id.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub node: Option<NodeRef>,
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub args: BTreeMap<String, Value>,
}

/// A registered scene and its arguments, as a save holds them.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Target {
    pub scene: String,
    pub args: serde_json::Value,
}

impl Start {
    /// The graph at this path from the story's root, from its first node.
    pub fn graph(path: &str) -> Self {
        let path = Files::resolve("", path).unwrap_or_else(|_| path.to_owned());
        Self { path, arguments: Arguments::default() }
    }

    /// Starts at the node with this id, or the event with this name. If there is none, the run fails.
    pub fn entry(mut self, id: impl Into<String>) -> Self {
        self.arguments.entry = Some(id.into());
        self
    }

    /// Sets one of the graph's variables first. If that cannot be done, the run fails.
    pub fn arg(mut self, variable: impl Into<String>, value: impl Into<Value>) -> Self {
        self.arguments.args.insert(variable.into(), value.into());
        self
    }

    /// The place in the story's outline at which it starts, if that is all there is to it: it has no
    /// arguments, and the story has such a node.
    pub fn place_in<G>(&self, story: &super::Story<G>) -> Option<PlaceId> {
        let Arguments { entry, node, args } = &self.arguments;
        let library = story.shared.library();
        let graph =
            library.find_exactly(&self.path).filter(|_| args.is_empty() && node.is_none())?;
        Some(library.place(graph, library[graph].graph.entry(entry.as_deref()).ok()?))
    }

    pub(super) fn at(mut self, node: NodeRef) -> Self {
        self.arguments.node = Some(node);
        self
    }

    pub(crate) fn into_target(self) -> Target {
        Target { scene: self.path, args: serde_json::json!(self.arguments) }
    }
}

impl From<Start> for Play<Option<Value>> {
    fn from(start: Start) -> Self {
        Play::named(&start.path, start.arguments).returning()
    }
}

impl Target {
    pub(crate) fn play(&self) -> Play {
        Play::named(&self.scene, &self.args)
    }
}
