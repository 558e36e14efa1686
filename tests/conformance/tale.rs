//! A whole format, made with the public API alone. Each line is one of these:
//!
//! ```text
//! count gold 3                       a variable
//! at hub                             a place
//! say You have {gold}.
//! ask Drink>drink>gold | Leave>road  an option leads to a place, and may need more than 1 of something
//! spend gold
//! go hub
//! ```

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::rc::Rc;
use std::task::Poll;

use serde::{Deserialize, Serialize};
use stagecue::{
    Choice, Director, Error, Line, Picked, Play, Result, Run, Scene, Snapshot, State, Step, Turn,
};
use stagecue_story::{
    AnyStory, Faults, Files, Link, LinkKind, Outline, Place, PlaceId, PlaceKind, Probe,
    ProbeSocket, Purpose, ReloadError, Report, SetError, Source, Span, StoryFormat, Text, Variable,
    VariableId,
};

pub(crate) struct Tales;

struct Tale {
    files: Files,
    path: String,
    script: Rc<RefCell<Rc<Script>>>,
    socket: Rc<ProbeSocket>,
    warnings: Report,
}

#[derive(Default)]
struct Script {
    /// Each with the place that it is in.
    orders: Vec<(Order, PlaceId)>,
    first_counts: BTreeMap<String, i64>,
    outline: Outline,
}

enum Order {
    At(String),
    Say(String),
    /// A text, a place, and what it needs.
    Ask(Vec<(String, String, Option<String>)>),
    Spend(String),
    Go(String),
}

#[derive(Default, Serialize, Deserialize)]
struct Counts(BTreeMap<String, i64>);

impl State for Counts {
    const NAME: &str = "tale";
}

impl Script {
    fn read(source: &Source) -> Result<Self, Report> {
        let (mut script, mut faults, mut jumps) = (Self::default(), Faults::default(), Vec::new());
        let (mut offset, mut place) = (0, PlaceId::new(0));
        for line in source.text().split_inclusive('\n') {
            let span = Span::from(offset..offset + line.trim_end().len());
            offset += line.len();
            let Some((verb, rest)) = line.trim_end().split_once(' ') else { continue };
            let (outline, location) = (&mut script.outline, source.locate(span));
            let order = match (verb, rest.split_once(' ').map(|(name, it)| (name, it.parse()))) {
                ("count", Some((name, Ok(first)))) => {
                    script.first_counts.insert(name.to_owned(), first);
                    continue;
                }
                ("at", _) => {
                    place = outline.add(
                        Place::new(PlaceKind::Section, format!("`{rest}`"), location).named(rest),
                    );
                    Order::At(rest.to_owned())
                }
                ("say", _) => {
                    let line = Line::new(rest).id(format!("line{}", script.orders.len()));
                    outline.texts.push(Text::new(line, place, location));
                    Order::Say(rest.to_owned())
                }
                ("ask", _) => {
                    let option = |written: &str| {
                        let mut parts = written.split('>').map(str::to_owned);
                        (
                            parts.next().unwrap_or_default(),
                            parts.next().unwrap_or_default(),
                            parts.next(),
                        )
                    };
                    let options: Vec<_> = rest.split(" | ").map(option).collect();
                    jumps.extend(options.iter().map(|(_, to, _)| (place, to.clone(), span)));
                    let choice: Choice = options.iter().map(|(text, to, _)| (to, text)).collect();
                    outline.texts.push(Text::new(choice, place, location));
                    Order::Ask(options)
                }
                ("spend", _) => Order::Spend(rest.to_owned()),
                ("go", _) => {
                    jumps.push((place, rest.to_owned(), span));
                    Order::Go(rest.to_owned())
                }
                _ => {
                    faults.unknown(
                        span,
                        "order",
                        verb,
                        ["count", "at", "say", "ask", "spend", "go"],
                    );
                    continue;
                }
            };
            script.orders.push((order, place));
        }
        for (from, to, span) in jumps {
            match script.find(&to) {
                Ok(at) => {
                    script.outline.links.push(Link::new(LinkKind::Jump, from, script.orders[at].1))
                }
                Err(error) => faults.error(span, error.to_string()),
            }
        }
        if faults.has_errors() { Err(Report::of(source, faults)) } else { Ok(script) }
    }

    fn find(&self, place: &str) -> Result<usize> {
        let found =
            self.orders.iter().position(|(it, _)| matches!(it, Order::At(it) if it == place));
        found.ok_or_else(|| Error::failed(format!("there is no place `{place}`")))
    }

    fn counts(&self, changed: &Counts) -> BTreeMap<String, i64> {
        self.first_counts.clone().into_iter().chain(changed.0.clone()).collect()
    }
}

impl StoryFormat for Tales {
    fn name(&self) -> &str {
        "tale"
    }

    fn claims(&self, path: &str, _: &str) -> bool {
        path.ends_with(".tale")
    }

    fn joins_files(&self) -> bool {
        false
    }

    fn load(&self, files: &Files, paths: &[&str]) -> Result<Box<dyn AnyStory>, Report> {
        let script = Rc::new(Rc::new(Script::read(&files.read(paths[0])?)?).into());
        let (socket, warnings) = Default::default();
        Ok(Box::new(Tale {
            files: files.clone(),
            path: paths[0].to_owned(),
            script,
            socket,
            warnings,
        }))
    }
}

impl AnyStory for Tale {
    fn register(&self, director: &mut Director) -> Result {
        let (script, socket) = (self.script.clone(), self.socket.clone());
        director.register_state::<Counts>()?;
        let scene = move |cx: Scene, entry: Option<String>| {
            let (script, socket) = (script.borrow().clone(), socket.clone());
            cx.snapshot(Telling {
                script,
                socket,
                standing: Standing { entry, at: 0, shown: None },
                open: None,
            })
        };
        director.register(&self.path, scene).map(drop)
    }

    fn start(&self, entry: Option<&str>) -> Play {
        Play::named(&self.path, entry)
    }

    fn paths(&self) -> Vec<String> {
        vec![self.path.clone()]
    }

    fn warnings(&self) -> &Report {
        &self.warnings
    }

    fn outline(&self) -> Outline {
        self.script.borrow().outline.clone()
    }

    fn variables(&self, director: &Director) -> Vec<Variable> {
        let counts = director.states().get().map(|it| self.script.borrow().counts(it));
        let listed = |(name, count): (String, i64)| Variable::new(name.as_str().into(), count);
        counts.into_iter().flatten().map(listed).collect()
    }

    fn set_variable(
        &self,
        director: &mut Director,
        id: &VariableId,
        to: serde_json::Value,
    ) -> Result<(), SetError> {
        let is_known = self.script.borrow().first_counts.contains_key(&id.name);
        let counts = director.states_mut().get_mut::<Counts>().ok().filter(|_| is_known);
        let counts = counts.ok_or_else(|| SetError::Unknown(id.clone()))?;
        let unfit = || SetError::Unfit { variable: id.clone(), wanted: "an int".to_owned() };
        counts.0.insert(id.name.clone(), to.as_i64().ok_or_else(unfit)?);
        Ok(())
    }

    fn reload(&mut self, director: &mut Director) -> Result<Vec<Run>, ReloadError> {
        let edited = self.files.read(&self.path).and_then(|source| Script::read(&source));
        let edited = edited.map_err(ReloadError::Faulty)?;
        let save = director.save().map_err(ReloadError::Refused)?;
        let old = self.script.replace(Rc::new(edited));
        let runs = director.load(&save).inspect_err(|_| drop(self.script.replace(old)));
        runs.inspect(|_| self.socket.detach()).map_err(ReloadError::Refused)
    }

    fn probe(&self, purpose: Purpose) -> Probe {
        self.socket.attach(purpose)
    }
}

struct Telling {
    script: Rc<Script>,
    socket: Rc<ProbeSocket>,
    standing: Standing,
    open: Option<Open>,
}

#[derive(Clone, Serialize, Deserialize)]
struct Standing {
    entry: Option<String>,
    at: usize,
    /// The counts that the open cue was worded with.
    shown: Option<BTreeMap<String, i64>>,
}

enum Open {
    /// A line or a breakpoint.
    Pause(Step<Result>),
    Choice(Step<Result<Picked>>),
}

impl Snapshot<()> for Telling {
    const NAME: &str = "tale";
    type State = Standing;
    type Output = ();

    fn resume(&mut self, cx: &Scene, turn: &mut Turn<'_, ()>) -> Result<Poll<()>> {
        let (script, standing, probe) = (&self.script, &mut self.standing, self.socket.probe());
        if let Some(entry) = standing.entry.take() {
            standing.at = script.find(&entry)?;
        }
        while let Some((order, place)) = script.orders.get(standing.at) {
            probe.iter().for_each(|probe| probe.touch(cx.run_id(), *place));
            let counts = turn.states.get_mut::<Counts>()?;
            let shown = standing.shown.get_or_insert_with(|| script.counts(counts));
            let next = standing.at + 1;
            standing.at = match (&mut self.open, order) {
                (Some(Open::Pause(step)), _) => match step.try_take() {
                    Some(ended) => ended.map(|()| next)?,
                    None => return Ok(Poll::Pending),
                },
                (Some(Open::Choice(step)), _) => match step.try_take() {
                    Some(picked) => script.find(picked?.key())?,
                    None => return Ok(Poll::Pending),
                },
                (None, Order::At(_)) => match probe.as_ref().and_then(|it| it.breakpoint(*place)) {
                    Some(cue) => {
                        self.open = Some(Open::Pause(cx.ask(cue)));
                        continue;
                    }
                    None => next,
                },
                (None, Order::Say(text)) => {
                    let mut line = Line::new(text).id(format!("line{}", standing.at));
                    for (name, count) in shown.iter() {
                        line.text = line.text.replace(&format!("{{{name}}}"), &count.to_string());
                        line.args.push(name, *count);
                    }
                    self.open = Some(Open::Pause(cx.ask(line)));
                    continue;
                }
                (None, Order::Ask(options)) => {
                    let offered =
                        options.iter().filter(|(.., needs)| needs.iter().all(|it| shown[it] > 1));
                    let choice: Choice = offered.map(|(text, to, _)| (to, text)).collect();
                    self.open = Some(Open::Choice(cx.ask(choice)));
                    continue;
                }
                (None, Order::Spend(name)) => {
                    counts.0.insert(name.clone(), shown[name] - 1);
                    next
                }
                (None, Order::Go(place)) => script.find(place)?,
            };
            (self.open, standing.shown) = (None, None);
        }
        Ok(Poll::Ready(()))
    }

    fn save(&self) -> Result<Standing> {
        Ok(self.standing.clone())
    }

    fn restore(&mut self, standing: Standing, _: &Scene) -> Result {
        self.standing = standing;
        Ok(())
    }
}
