//! What stories remember between runs, and how the game reads and changes it.

mod loading;

use std::borrow::Cow;
use std::cell::RefCell;
use std::collections::BTreeMap;
use std::fmt;
use std::rc::Rc;

use serde::{Deserialize, Deserializer, Serialize, Serializer};
use stagecue::{Dice, Error, ErrorKind, Result, State};
use stagecue_story::wording::{hint, quoted};
use stagecue_story::{SetError, VariableId};

use super::{Candidate, Saliency};
use crate::machine::{Host, Machine, Memory};
use crate::program::{self, Home, Value, limits};
use crate::saved::SavedMemory;
use crate::story::Compiled;

/// The variables of a director's Yarn stories, with what has been visited and used up in them. All
/// runs of a story share them, and they outlast those runs.
///
/// It is a [`State`] slot: reach it with `director.states()`, or from a scene with `cx.state`.
///
/// ```
/// # use stagecue::Director;
/// # use stagecue_yarn::{Files, Library, Story, Variables};
/// # let yarn = "title: Start\n---\n<<declare $gold = 3>>\n<<declare $rich = $gold > 9>>\n===";
/// # let story = Story::load("inn", Files::embedded([("a.yarn", yarn)]), &["a.yarn"], Library::new())?;
/// # let mut director: Director = Director::new();
/// # story.register(&mut director)?;
/// let variables = director.states_mut().get_mut::<Variables>()?;
/// variables.set("$gold", 12)?;
/// assert_eq!(variables.get("$rich")?, true.into());
/// # stagecue::Result::<()>::Ok(())
/// ```
#[derive(Default)]
pub struct Variables {
    kept: Vec<Kept>,
    /// Loaded for a story that is not registered, or not yet. The next save loses none of it.
    unclaimed: BTreeMap<String, SavedMemory>,
    /// The present name of each story that the last load found under another.
    renamed: BTreeMap<String, Rc<str>>,
}

/// The memory of one story.
pub(crate) struct Kept {
    name: Rc<str>,
    /// The story as it was last loaded, which the next load of a save is for.
    current: Rc<RefCell<Rc<Compiled>>>,
    /// The story that `memory` is for.
    pub story: Rc<Compiled>,
    pub memory: Memory,
}

/// Names a variable: `"$gold"` or `"gold"`, or `("inn", "$gold")` if several stories have one.
#[derive(Clone, Copy, Debug)]
pub struct Var<'a> {
    story: Option<&'a str>,
    name: &'a str,
}

impl<'a> From<&'a str> for Var<'a> {
    fn from(name: &'a str) -> Self {
        Self { story: None, name }
    }
}

impl<'a> From<(&'a str, &'a str)> for Var<'a> {
    fn from((story, name): (&'a str, &'a str)) -> Self {
        Self { story: Some(story), name }
    }
}

pub(super) fn with_sigil(name: &str) -> Cow<'_, str> {
    if name.starts_with('$') { name.into() } else { format!("${name}").into() }
}

fn refused(reason: impl ToString) -> Error {
    ErrorKind::BadValue { reason: reason.to_string() }.into()
}

impl Variables {
    /// The value of a variable, a smart one too. A whole number is an int, and a case of an enum is
    /// its raw value.
    ///
    /// # Errors
    ///
    /// If no story has it, or several have, or it takes the game to work it out.
    pub fn get<'a>(&self, variable: impl Into<Var<'a>>) -> Result<stagecue_story::Value> {
        let (story, id) = self.find(variable.into())?;
        self.kept[story].get(id).map(|value| value.to_game())
    }

    /// Sets a variable. An enum takes the name of a case or its raw value. A string stays text: it is
    /// never read as markup, as a speaker, or as several words of a command.
    ///
    /// # Errors
    ///
    /// If no story has it, or several have, or it is smart or bound, or the value does not fit.
    pub fn set<'a>(
        &mut self,
        variable: impl Into<Var<'a>>,
        value: impl Into<stagecue_story::Value>,
    ) -> Result {
        let (story, id) = self.find(variable.into())?;
        self.kept[story].set(id, Some(Value::from_game(&value.into()))).map_err(refused)
    }

    /// Gives the story of this name its first values again, and forgets what was visited and used
    /// up in it.
    pub fn clear(&mut self, story: &str) {
        self.unclaimed.remove(story);
        if let Ok(kept) = self.kept_mut(story) {
            kept.memory = Memory::new(&kept.story.program);
        }
    }

    fn find(&self, Var { story, name }: Var<'_>) -> Result<(usize, program::VariableId)> {
        let name = with_sigil(name);
        let stories = self
            .kept
            .iter()
            .enumerate()
            .filter(|(_, kept)| story.is_none_or(|it| *kept.name == *it));
        let mut found = stories
            .clone()
            .filter_map(|(at, kept)| Some((at, kept.story.program.variable_ids.get(&name)?)));
        match (found.next(), found.next()) {
            (Some(found), None) => Ok(found),
            (Some(_), Some(_)) => Err(refused(format!(
                "several stories have {}; give the story's name too",
                quoted(&name)
            ))),
            (None, _) => {
                let known =
                    stories.flat_map(|(_, kept)| &kept.story.program.variables).map(|it| &*it.name);
                Err(refused(format!(
                    "there is no Yarn variable {}{}",
                    quoted(&name),
                    hint(&name, known)
                )))
            }
        }
    }

    pub(crate) fn kept(&self, story: &str) -> Option<&Kept> {
        self.kept.iter().find(|kept| *kept.name == *story)
    }

    pub(crate) fn kept_mut(&mut self, story: &str) -> Result<&mut Kept> {
        let missing = || {
            ErrorKind::NotRegistered { what: format!("the Yarn story {}", quoted(story)) }.into()
        };
        self.kept.iter_mut().find(|kept| *kept.name == *story).ok_or_else(missing)
    }

    pub(crate) fn attach(&mut self, name: &Rc<str>, current: &Rc<RefCell<Rc<Compiled>>>) -> Result {
        let story = current.borrow().clone();
        let memory = match self.unclaimed.get(&**name) {
            Some(saved) => saved.open(&story)?,
            None => Memory::new(&story.program),
        };
        self.unclaimed.remove(&**name);
        self.kept.push(Kept { name: name.clone(), current: current.clone(), story, memory });
        Ok(())
    }
}

impl Kept {
    pub(crate) fn get(&self, id: program::VariableId) -> Result<Value> {
        let (program, mut host) = (&self.story.program, NoGame);
        let mut machine = Machine::new(program, &self.memory, &mut host, limits::DEFAULT_STEPS);
        machine
            .variable(id, program.variables[id].span)
            .map_err(|failure| failure.into_error(program))
    }

    /// `None` is a value that Yarn has no type for.
    pub(crate) fn set(
        &mut self,
        id: program::VariableId,
        value: Option<Value>,
    ) -> Result<(), SetError> {
        let program = &self.story.program;
        let program::Variable { name, ty, home, .. } = &program.variables[id];
        let variable = || VariableId::from(&**name);
        if !matches!(home, Home::Stored(_)) {
            return Err(SetError::ReadOnly(variable()));
        }
        let unfit = |wanted| SetError::Unfit { variable: variable(), wanted };
        let by_name =
            |value: &Value| program.case_named(*ty, value.text().rsplit('.').next()?).cloned();
        let value =
            value.and_then(|value| program.fit(*ty, value.clone()).or_else(|| by_name(&value)));
        let value = value.ok_or_else(|| unfit(program.describe(*ty)))?;
        let is_short = value.text().len() <= limits::STRING_BYTES;
        let stored = is_short.then(|| self.memory.store(id, Some(value)).ok()).flatten();
        stored.ok_or_else(|| unfit("a shorter string".to_owned()))
    }
}

pub(crate) struct NoGame;

impl NoGame {
    fn refuse<T>() -> Result<T, String> {
        Err("only a run can work this out, as it takes the game or the dice".to_owned())
    }
}

impl Host for NoGame {
    fn call(&mut self, _: usize, _: &[Value]) -> Result<Value, String> {
        Self::refuse()
    }

    fn read(&mut self, _: usize) -> Result<Value, String> {
        Self::refuse()
    }

    fn write(&mut self, _: usize, _: &Value) -> Result<(), String> {
        Self::refuse()
    }

    fn dice(&mut self) -> Result<&mut Dice, String> {
        Self::refuse()
    }

    fn saliency(&self) -> Option<Saliency> {
        None
    }

    fn pick(&mut self, _: &[Candidate<'_>]) -> Result<Option<usize>, String> {
        Self::refuse()
    }
}

impl State for Variables {
    const NAME: &'static str = "stagecue.yarn";

    fn loaded(&mut self, previous: &Self) -> Result {
        self.hand_out(previous)
    }

    fn scene_now(&self, saved: &str) -> Option<&str> {
        self.renamed.get(saved).map(|name| &**name)
    }
}

impl Serialize for Variables {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let kept = self
            .kept
            .iter()
            .map(|kept| (&*kept.name, Cow::Owned(SavedMemory::of(&kept.story, &kept.memory))));
        let unclaimed = self.unclaimed.iter().map(|(name, saved)| (&**name, Cow::Borrowed(saved)));
        kept.chain(unclaimed).collect::<BTreeMap<_, _>>().serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Variables {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Ok(Self { unclaimed: BTreeMap::deserialize(deserializer)?, ..Self::default() })
    }
}

impl fmt::Debug for Variables {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_map().entries(self.kept.iter().map(|kept| (&kept.name, &kept.memory))).finish()
    }
}

/// Tells a game loop when a variable has changed, whether the story, the game or a load changed it.
#[derive(Clone, Debug)]
pub struct Watch<'a> {
    variable: Var<'a>,
    seen: Option<Value>,
}

impl<'a> Watch<'a> {
    /// Watches one variable, which may be a smart one.
    pub fn new(variable: impl Into<Var<'a>>) -> Self {
        Self { variable: variable.into(), seen: None }
    }

    /// The value, if this is the first call or it differs from that at the call before.
    ///
    /// # Errors
    ///
    /// As for [`Variables::get`].
    pub fn changed(&mut self, variables: &Variables) -> Result<Option<stagecue_story::Value>> {
        let (story, id) = variables.find(self.variable)?;
        let now = variables.kept[story].get(id)?;
        let is_same = |seen: Value| match (&seen, &now) {
            (Value::Number(seen), Value::Number(now)) => {
                seen.total_cmp(now).is_eq() || seen.is_nan() && now.is_nan()
            }
            _ => seen == now,
        };
        Ok((!self.seen.replace(now.clone()).is_some_and(is_same)).then(|| now.to_game()))
    }
}
