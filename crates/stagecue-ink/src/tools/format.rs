//! Loading an export from a story's files, and again when it is edited.

use std::cell::RefCell;
use std::collections::{BTreeSet, HashMap};
use std::fmt;
use std::rc::Rc;

use serde::de::IgnoredAny;
use stagecue::{Director, Play, Run};
use stagecue_story::{
    AnyStory, Code, Fault, Faults, Files, Outline, PlaceId, Probe, Purpose, ReloadError, Report,
    SetError, Source, StoryFormat, Variable, VariableId,
};

use super::outline::outline;
use crate::export::Op;
use crate::saved::Script;
use crate::{Functions, Story};

/// Loads exported ink stories, for whatever takes any kind of story. A story's name is that of its
/// file, without the folders.
///
/// ```
/// use stagecue::Director;
/// use stagecue_ink::{Functions, InkFormat};
/// use stagecue_story::{Files, StoryFormat};
///
/// let export = r#"{"inkVersion":21,"root":["^Hello.","\n","end",null],"listDefs":{}}"#;
/// let files = Files::embedded([("hello.json", export)]);
/// let story = InkFormat::<()>::new(Functions::new()).load(&files, &["hello.json"])?;
///
/// let mut director = Director::new();
/// story.register(&mut director)?;
/// director.play(story.start(None))?;
/// # stagecue::Result::<()>::Ok(())
/// ```
pub struct InkFormat<G = ()> {
    functions: Functions<G>,
    if_missing: IfMissing,
}

/// What becomes of an `EXTERNAL` that has no function, in the game or in ink.
#[derive(Clone, Copy, Debug)]
enum IfMissing {
    Refuse,
    StandIn,
}

/// A story that knows its file.
struct Filed<G> {
    format: InkFormat<G>,
    files: Files,
    source: Source,
    warnings: Report,
    /// The directors that it is registered with share this.
    story: Rc<RefCell<Story<G>>>,
}

impl<G> InkFormat<G> {
    /// For a game. An `EXTERNAL` that is not among `functions`, and has no ink function to fall
    /// back on, is an error.
    pub fn new(functions: Functions<G>) -> Self {
        Self { functions, if_missing: IfMissing::Refuse }
    }

    /// For tools: an `EXTERNAL` with no ink function to fall back on does nothing, with a warning.
    pub fn stand_ins() -> Self {
        Self { functions: Functions::new(), if_missing: IfMissing::StandIn }
    }

    fn read(&self, files: &Files, path: &str) -> Result<(Story<G>, Source, Report), Report> {
        let source = files.read(path)?;
        let script =
            Script::read(source.text()).map_err(|it| Report::of(&source, it.to_fault()))?;
        let (program, mut functions) = (&script.program, self.functions.clone());
        let (mut faults, mut seen) = (Faults::default(), BTreeSet::new());
        for (pc, op) in program.ops.iter() {
            let Op::External { function, .. } = *op else { continue };
            let (external, offset) = (&program.externals[function], program.offset(pc));
            let is_there = external.fallback.is_some() || functions.get(&external.name).is_some();
            if is_there || !seen.insert(function) {
                continue;
            }
            let span = (offset..offset).into();
            let lack =
                format!("the external `{}` has no ink function to fall back on", external.name);
            faults.add(match self.if_missing {
                IfMissing::Refuse => Fault::error(span, lack + ", and the game does not supply it")
                    .code(Code::UNKNOWN_NAME),
                IfMissing::StandIn => {
                    functions.add(&*external.name, |_, _| Ok(None));
                    Fault::warning(span, lack + ", so here it does nothing and returns nothing")
                        .code(Code::STAND_IN)
                }
            });
        }
        let report = Report::of(&source, faults);
        if report.has_errors() {
            return Err(report);
        }
        let name = path.rsplit('/').next().unwrap_or(path);
        Ok((Story::new(name, script, &functions), source, report))
    }
}

impl<G> Clone for InkFormat<G> {
    fn clone(&self) -> Self {
        Self { functions: self.functions.clone(), if_missing: self.if_missing }
    }
}

impl<G> fmt::Debug for InkFormat<G> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut format = f.debug_struct("InkFormat");
        format.field("functions", &self.functions).field("if_missing", &self.if_missing).finish()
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

    fn stories_among<'a>(&self, files: &Files, paths: Vec<&'a str>) -> Vec<Vec<&'a str>> {
        let exports =
            paths.into_iter().filter(|path| files.read(path).is_ok_and(|it| is_export(it.text())));
        exports.map(|path| vec![path]).collect()
    }

    fn load(&self, files: &Files, paths: &[&str]) -> Result<Box<dyn AnyStory<G>>, Report> {
        let (story, source, warnings) = self.read(files, paths.first().unwrap_or(&""))?;
        let (format, files, story) = (self.clone(), files.clone(), Rc::new(story.into()));
        Ok(Box::new(Filed { format, files, source, warnings, story }))
    }
}

impl<G: 'static> AnyStory<G> for Filed<G> {
    fn register(&self, director: &mut Director<G>) -> stagecue::Result {
        let current = self.story.clone();
        self.story.borrow().register_as(director, move || current.borrow().clone())
    }

    fn start(&self, entry: Option<&str>) -> Play {
        self.story.borrow().start(entry)
    }

    fn start_at(&self, place: PlaceId) -> Option<Play> {
        self.story.borrow().start_at(place)
    }

    fn paths(&self) -> Vec<String> {
        vec![self.source.path().to_owned()]
    }

    fn warnings(&self) -> &Report {
        &self.warnings
    }

    fn outline(&self) -> Outline {
        let story = self.story.borrow();
        outline(&story.script().program, story.chart(), &self.source)
    }

    /// Of an edited story, only real saves can tell.
    fn check_patch(&self, patched: &Files, paths: &[&str]) -> Option<Report> {
        let is_same = patched.read(paths.first()?).ok()?.text() == self.source.text();
        is_same.then(Report::default)
    }

    fn variables(&self, director: &Director<G>) -> Vec<Variable> {
        AnyStory::variables(&*self.story.borrow(), director)
    }

    fn set_variable(
        &self,
        director: &mut Director<G>,
        variable: &VariableId,
        to: serde_json::Value,
    ) -> Result<(), SetError> {
        self.story.borrow().set_variable(director, variable, to)
    }

    fn reload(&mut self, director: &mut Director<G>) -> Result<Vec<Run>, ReloadError> {
        let read = self.format.read(&self.files, self.source.path());
        let (story, source, warnings) = read.map_err(ReloadError::Faulty)?;
        let save = director.save().map_err(ReloadError::Refused)?;
        let old = self.story.replace(story);
        let runs = director.load(&save);
        match runs {
            Ok(_) => (self.source, self.warnings) = (source, warnings),
            Err(_) => drop(self.story.replace(old)),
        }
        runs.map_err(ReloadError::Refused)
    }

    fn probe(&self, purpose: Purpose) -> Probe {
        self.story.borrow().probe(purpose)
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
