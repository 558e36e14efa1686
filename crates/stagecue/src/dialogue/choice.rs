//! A choice, and its answer.

use std::time::Duration;

use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::args::Args;
use super::line::Line;

/// Options for the player. Each has a key, which is what the scene and the save get, so a patch
/// may reword, reorder and add options.
///
/// ```
/// # use stagecue::{Choice, Result, Scene, secs};
/// async fn toll(cx: Scene, gold: u32) -> Result<bool> {
///     let choice = Choice::new()
///         .prompt("The ferry is leaving.")
///         .option_if(gold >= 2, "pay", "Pay the fare")
///         .option("swim", "Swim")
///         .time_limit(secs(5), "swim");
///     Ok(cx.choose(choice).await? == "pay")
/// }
/// ```
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct Choice {
    /// The options, in the order to show them.
    pub options: Vec<ChoiceOption>,
    /// The question, as markup like a [line's](Line::text).
    #[serde(skip_serializing_if = "Option::is_none")]
    pub prompt: Option<String>,
    /// The values that went into the question.
    #[serde(skip_serializing_if = "Args::is_empty")]
    pub prompt_args: Args,
    /// A lasting name for the choice.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub id: Option<String>,
    /// The line that this run showed just before. It is filled in when the choice is sent, so that
    /// a game that is loaded at the choice can show it again.
    #[serde(skip)]
    pub follows: Option<Line>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) time_limit: Option<(Duration, Option<String>)>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) skip_answer: Option<String>,
}

/// One option of a [`Choice`].
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct ChoiceOption {
    /// What the scene gets if it is picked.
    pub key: String,
    /// What the player sees, as markup like a [line's](Line::text).
    pub text: String,
    /// Whether it can be picked.
    pub enabled: bool,
    /// The values that went into the text.
    #[serde(default, skip_serializing_if = "Args::is_empty")]
    pub args: Args,
    /// Whatever else the game wants to know.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub tags: Vec<String>,
}

impl Choice {
    /// A choice with no options yet.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds an option.
    #[must_use]
    pub fn option(self, key: impl Into<String>, text: impl Into<String>) -> Self {
        self.option_if(true, key, text)
    }

    /// Adds an option that is always shown, but can be picked only if `enabled`.
    #[must_use]
    pub fn option_if(
        mut self,
        enabled: bool,
        key: impl Into<String>,
        text: impl Into<String>,
    ) -> Self {
        let (args, tags) = (Args::default(), Vec::new());
        self.options.push(ChoiceOption { key: key.into(), text: text.into(), enabled, args, tags });
        self
    }

    /// Sets the question.
    #[must_use]
    pub fn prompt(mut self, prompt: impl Into<String>) -> Self {
        self.prompt_args.fill(self.prompt.insert(prompt.into()));
        self
    }

    /// Puts a value in the latest option, or in the question if there is no option yet, as
    /// [`Line::arg`] does.
    #[must_use]
    pub fn arg(mut self, name: impl Into<String>, value: impl Into<Value>) -> Self {
        let (args, text) = match self.options.last_mut() {
            Some(option) => (&mut option.args, Some(&mut option.text)),
            None => (&mut self.prompt_args, self.prompt.as_mut()),
        };
        args.push(name, value);
        text.into_iter().for_each(|text| args.fill(text));
        self
    }

    /// Names the choice, so that a patch may also remove options that a save did not pick.
    #[must_use]
    pub fn id(self, id: impl Into<String>) -> Self {
        Self { id: Some(id.into()), ..self }
    }

    /// Picks `default` after `limit` of game time. The listener sees the
    /// [time left](crate::Notice::time_left).
    #[must_use]
    pub fn time_limit(self, limit: Duration, default: impl Into<String>) -> Self {
        Self { time_limit: Some((limit, Some(default.into()))), ..self }
    }

    /// Ends with no option picked after `limit` of game time. The answer has then
    /// [timed out](Picked::timed_out), and its key is empty.
    #[must_use]
    pub fn lapses_after(self, limit: Duration) -> Self {
        Self { time_limit: Some((limit, None)), ..self }
    }

    /// Has [`Skip::All`](crate::Skip) pick `key` and go on. Otherwise skipping stops here.
    #[must_use]
    pub fn skip_answer(self, key: impl Into<String>) -> Self {
        Self { skip_answer: Some(key.into()), ..self }
    }

    /// The options that can be picked, in order.
    pub fn pickable(&self) -> impl Iterator<Item = &ChoiceOption> {
        self.options.iter().filter(|option| option.enabled)
    }

    pub(super) fn enabled(&self, key: &str) -> Option<&ChoiceOption> {
        self.pickable().find(|option| option.key == key)
    }

    pub(super) fn fault(&self) -> Option<String> {
        if self.pickable().next().is_none() {
            return Some("has no option that can be picked; add one, or do not ask".to_owned());
        }
        let mut keys: Vec<_> = self.options.iter().map(|option| &option.key).collect();
        keys.sort_unstable();
        if let Some([key, _]) = keys.windows(2).find(|pair| pair[0] == pair[1]) {
            return Some(format!("has two options with the key `{key}`; give each its own"));
        }
        let default =
            self.time_limit.as_ref().and_then(|(_, key)| Some(("default", key.as_ref()?)));
        let skip_answer = self.skip_answer.as_ref().map(|key| ("skip answer", key));
        let (what, key) =
            default.into_iter().chain(skip_answer).find(|(_, key)| self.enabled(key).is_none())?;
        Some(format!("has the {what} `{key}`, which is not the key of an enabled option"))
    }
}

impl<K: Into<String>, T: Into<String>> FromIterator<(K, T)> for Choice {
    fn from_iter<I: IntoIterator<Item = (K, T)>>(options: I) -> Self {
        options.into_iter().fold(Self::new(), |choice, (key, text)| choice.option(key, text))
    }
}

impl<K: Into<String>, T: Into<String>, const N: usize> From<[(K, T); N]> for Choice {
    fn from(options: [(K, T); N]) -> Self {
        options.into_iter().collect()
    }
}

/// The answer to a [`Choice`]. Compare it with a key, or `match` on its [`key`](Self::key).
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Picked {
    pub(super) key: String,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub(super) timed_out: bool,
}

impl Picked {
    pub(super) fn by_player(key: &str) -> Self {
        Self { key: key.to_owned(), timed_out: false }
    }

    /// The option's key.
    pub fn key(&self) -> &str {
        &self.key
    }

    /// Whether time ran out, so that this is the default, or no option at all.
    pub fn timed_out(&self) -> bool {
        self.timed_out
    }
}

impl PartialEq<&str> for Picked {
    fn eq(&self, key: &&str) -> bool {
        self.key == *key
    }
}
