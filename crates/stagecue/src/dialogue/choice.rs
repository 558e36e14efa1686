use std::time::Duration;

use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::{Args, Backlog, Line, Said};
use crate::{Cue, CueContext, ErrorKind, Identity, OnSkip, Refused, Request, Result, Skip};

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
    /// The question.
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
    time_limit: Option<(Duration, Option<String>)>,
    #[serde(skip_serializing_if = "Option::is_none")]
    skip_answer: Option<String>,
}

/// One option of a [`Choice`].
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct ChoiceOption {
    /// What the scene gets if it is picked.
    pub key: String,
    /// What the player sees.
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
    pub fn prompt(self, prompt: impl Into<String>) -> Self {
        Self { prompt: Some(prompt.into()), ..self }
    }

    /// Notes a value that went into the latest option, or into the question if there is no option
    /// yet, for a translation to use.
    #[must_use]
    pub fn arg(mut self, name: impl Into<String>, value: impl Into<Value>) -> Self {
        let latest = self.options.last_mut().map(|option| &mut option.args);
        latest.unwrap_or(&mut self.prompt_args).push(name, value);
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

    /// Has [`Skip::All`] pick `key` and go on. Otherwise skipping stops here.
    #[must_use]
    pub fn skip_answer(self, key: impl Into<String>) -> Self {
        Self { skip_answer: Some(key.into()), ..self }
    }

    /// The options that can be picked, in order.
    pub fn pickable(&self) -> impl Iterator<Item = &ChoiceOption> {
        self.options.iter().filter(|option| option.enabled)
    }

    fn enabled(&self, key: &str) -> Option<&ChoiceOption> {
        self.pickable().find(|option| option.key == key)
    }

    fn fault(&self) -> Option<String> {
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

impl Cue for Choice {
    const NAME: &str = "choice";
    type Reply = Picked;

    fn identity(&self) -> Identity {
        let by_keys = || Identity::keys(self.options.iter().map(|option| &option.key));
        self.id.as_ref().map_or_else(by_keys, Identity::id)
    }

    fn on_skip(&self, context: &CueContext<'_>) -> OnSkip<Picked> {
        match (&self.skip_answer, context.skip) {
            (Some(key), Some(Skip::All)) => OnSkip::Answer(Picked::by_player(key)),
            _ => OnSkip::Stop,
        }
    }

    fn time_limit(&self) -> Option<(Duration, Picked)> {
        let (limit, key) = self.time_limit.clone()?;
        Some((limit, Picked { key: key.unwrap_or_default(), timed_out: true }))
    }

    fn accepts(&self, picked: &Picked) -> bool {
        let lapsed = picked.timed_out && picked.key.is_empty();
        self.enabled(&picked.key).is_some() || (lapsed && self.time_limit.is_some())
    }

    fn on_send(&mut self, context: &mut CueContext<'_>) -> Result {
        if let Some(reason) = self.fault() {
            return Err(ErrorKind::BadCue { cue: Self::NAME.to_owned(), reason }.into());
        }
        if context.restored {
            self.follows = context.memo()?;
            return Ok(());
        }
        let latest = context.states.get::<Backlog>()?.entries().rfind(|it| it.run == context.run);
        if let Some(Said::Line(line)) = latest.map(|it| &it.said) {
            self.follows = Some(line.clone());
        }
        // Other stages may push it out of the backlog before a save is taken.
        self.follows.as_ref().map_or(Ok(()), |line| context.set_memo(line))
    }

    fn on_reply(&self, picked: &Picked, context: &mut CueContext<'_>) -> Result {
        let Some(option) = self.enabled(&picked.key) else { return Ok(()) };
        Backlog::record(context, || (Said::Pick(option.clone()), self.id.clone()))
    }
}

impl Request<Choice> {
    /// Answers with the option that has this key.
    ///
    /// # Errors
    ///
    /// If there is none, or it is disabled, the request is handed back, still open.
    pub fn pick(self, key: &str) -> Result<(), Refused<Choice>> {
        self.try_respond(Picked::by_player(key))
    }

    /// Answers with `options[index]`.
    ///
    /// # Errors
    ///
    /// As for [`pick`](Self::pick).
    pub fn pick_index(self, index: usize) -> Result<(), Refused<Choice>> {
        match self.options.get(index).map(|option| Picked::by_player(&option.key)) {
            Some(picked) => self.try_respond(picked),
            None => Err(Refused(self)),
        }
    }
}

/// The answer to a [`Choice`]. Compare it with a key, or `match` on its [`key`](Self::key).
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Picked {
    key: String,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    timed_out: bool,
}

impl Picked {
    fn by_player(key: &str) -> Self {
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
