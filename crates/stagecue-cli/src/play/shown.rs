//! The kinds of cue that the player shows and answers.

use std::fmt::Display;
use std::time::Duration;

use serde_json::{Value, json};
use stagecue::{Choice, Cue, Line, Request};
use stagecue_story::Tags;

use stagecue_story::wording::{listed, quoted};

use crate::console::args::Pick;

/// A choice that has just appeared ignores input for this long, as it was meant for a line.
pub(crate) const MASH_GUARD: Duration = Duration::from_millis(300);

pub(crate) enum Shown {
    Line(Request<Line>),
    Choice(Request<Choice>),
    Action(Action),
    Tags(Request<Tags>),
}

/// Any other cue. The player cannot act it out, so it describes it and answers at once.
pub(crate) struct Action {
    pub(crate) name: String,
    pub(crate) args: Vec<Value>,
    pub(crate) caption: String,
    /// A lasting cue that a load has brought back, for which no scene waits.
    pub(crate) brought_back: bool,
    pub(crate) respond: Box<dyn FnOnce()>,
}

impl Shown {
    /// Shows a cue of a Rust scene by its `Display`, with its content as the one argument.
    pub(crate) fn action<C: Cue<Reply = ()> + Display>(request: Request<C>) -> Self {
        let content = serde_json::to_value(request.cue()).ok().filter(|it| !it.is_null());
        Self::Action(Action {
            name: C::NAME.to_owned(),
            args: Vec::from_iter(content),
            caption: request.cue().to_string(),
            brought_back: request.is_restored() && !request.is_open(),
            respond: Box::new(|| request.respond(())),
        })
    }

    /// Shows a story's action, and answers it with no value.
    pub(crate) fn story_action(request: Request<stagecue_story::Action>) -> Self {
        let args: Vec<_> = request.args().iter().map(|value| json!(value)).collect();
        let name = request.name().to_owned();
        Self::Action(Action::of_story(name, args, Box::new(|| request.respond(None))))
    }
}

impl Action {
    pub(crate) fn of_story(name: String, args: Vec<Value>, respond: Box<dyn FnOnce()>) -> Self {
        let caption = args.iter().fold(name.clone(), |caption, value| format!("{caption} {value}"));
        Self { name, args, caption, brought_back: false, respond }
    }
}

/// The key that `pick` stands for, or `None` for a timeout. The error says why it does not fit.
pub(crate) fn key_for(pick: &Pick, choice: &Request<Choice>) -> Result<Option<String>, String> {
    match pick {
        Pick::TimeOut if choice.time_left().is_some() => Ok(None),
        Pick::TimeOut => Err("this choice has no time limit".to_owned()),
        Pick::Id(id) => {
            // Yarn's ids all begin alike.
            let is_it = |key: &str| key == id || key.strip_prefix("line:") == Some(id);
            let ids = Vec::from_iter(
                choice.pickable().map(|it| &*it.key).filter(|key| !key.starts_with('#')),
            );
            // `stagecue ids` ends some in a digest, which may be left out if no other starts so.
            let mut longer = choice.options.iter().filter(|it| is_with_digest(&it.key, id));
            let only_longer = longer.next().filter(|_| longer.next().is_none());
            match choice.options.iter().find(|option| is_it(&option.key)).or(only_longer) {
                Some(option) if option.enabled => Ok(Some(option.key.clone())),
                Some(_) => Err(format!("the option {} cannot be picked just now", quoted(id))),
                None if ids.is_empty() => Err(format!(
                    "{} is not an option's number, and these options have no ids",
                    quoted(id)
                )),
                None => Err(format!(
                    "{} is not an option's number, or one of the ids {}",
                    quoted(id),
                    listed(ids)
                )),
            }
        }
        Pick::Option(number) => match choice.pickable().nth(number.get() - 1) {
            Some(option) => Ok(Some(option.key.clone())),
            None => Err(format!("pick from 1 to {}, not {number}", choice.pickable().count())),
        },
    }
}

fn is_with_digest(key: &str, id: &str) -> bool {
    let digest = key.strip_prefix(id).and_then(|rest| rest.strip_prefix('-'));
    digest.is_some_and(|it| it.len() == 6 && it.bytes().all(|digit| digit.is_ascii_hexdigit()))
}
