//! How to play something, as GDScript says it.

use godot::prelude::*;
use stagecue::{Play, Timestamp};
use stagecue_story::Value;

use crate::engine::error::{Error, Result};
use crate::engine::values::{to_value, type_name};

const KEYS: &str = "entry, stage, args, at, priority, once, queued, interrupting and replacing";

#[derive(Debug, Default)]
pub(super) struct Options {
    pub entry: Option<String>,
    pub stage: Option<String>,
    pub args: Variant,
    at: Option<Timestamp>,
    priority: Option<i32>,
    is_once: bool,
    if_busy: Option<IfBusy>,
}

#[derive(Clone, Copy, Debug)]
enum IfBusy {
    Queue,
    Interrupt,
    Replace,
}

impl Options {
    pub(super) fn new(entry: &GString, stage: &GString) -> Self {
        Self {
            entry: filled(entry.to_string()),
            stage: filled(stage.to_string()),
            ..Self::default()
        }
    }

    pub(super) fn read(given: &AnyDictionary) -> Result<Self> {
        let mut options = Self::default();
        for (key, value) in given.iter_shared() {
            let key = key.to_string();
            match key.as_str() {
                "entry" => options.entry = filled(typed(&key, &value, "a String")?),
                "stage" => options.stage = filled(typed(&key, &value, "a String")?),
                "args" => options.args = value,
                "at" => options.at = Some(timestamp(typed(&key, &value, "a Unix time")?)?),
                "priority" => options.priority = Some(typed(&key, &value, "an int")?),
                "once" => options.is_once = typed(&key, &value, "a bool")?,
                "queued" => options.if_busy(IfBusy::Queue, typed(&key, &value, "a bool")?)?,
                "interrupting" => {
                    options.if_busy(IfBusy::Interrupt, typed(&key, &value, "a bool")?)?
                }
                "replacing" => options.if_busy(IfBusy::Replace, typed(&key, &value, "a bool")?)?,
                _ => return Err(Error::misuse(format!("`{key}` is no option; those are {KEYS}"))),
            }
        }
        Ok(options)
    }

    fn if_busy(&mut self, way: IfBusy, is_wanted: bool) -> Result {
        if is_wanted && self.if_busy.replace(way).is_some() {
            return Err(Error::misuse("give only one of `queued`, `interrupting` and `replacing`"));
        }
        Ok(())
    }

    /// The `args` of a graph.
    pub(super) fn variables(&self) -> Result<Vec<(String, Value)>> {
        if self.args.is_nil() {
            return Ok(Vec::new());
        }
        let args: AnyDictionary = typed("args", &self.args, "a Dictionary")?;
        let named = args.iter_shared().map(|(name, value)| match to_value(&value) {
            Ok(value) => Ok((name.to_string(), value)),
            Err(why) => Err(Error::misuse(format!("the argument `{name}`: {why}"))),
        });
        named.collect()
    }

    pub(super) fn apply<T>(&self, play: Play<T>) -> Play<T> {
        let play = self.stage.as_deref().into_iter().fold(play, Play::on);
        let play = self.priority.into_iter().fold(play, Play::priority);
        let play = self.at.into_iter().fold(play, Play::at);
        let play = if self.is_once { play.once() } else { play };
        match self.if_busy {
            Some(IfBusy::Queue) => play.queued(),
            Some(IfBusy::Interrupt) => play.interrupting(),
            Some(IfBusy::Replace) => play.replacing(),
            None => play,
        }
    }
}

fn filled(text: String) -> Option<String> {
    Some(text).filter(|text| !text.is_empty())
}

fn typed<T: FromGodot>(key: &str, value: &Variant, wanted: &str) -> Result<T> {
    let refusal =
        |_| Error::misuse(format!("the option `{key}` is {wanted}, not {}", type_name(value)));
    value.try_to_relaxed().map_err(refusal)
}

pub(super) fn timestamp(unix_seconds: f64) -> Result<Timestamp> {
    let millis = unix_seconds.is_finite().then(|| (unix_seconds * 1000.0).round() as i64);
    let refusal = || Error::misuse(format!("{unix_seconds} is not a time"));
    millis.map(Timestamp::from_unix_millis).ok_or_else(refusal)
}
