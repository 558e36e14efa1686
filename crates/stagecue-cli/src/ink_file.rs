//! Playing, checking and exploring an ink story from a file.

use std::collections::HashMap;
use std::path::Path;

use serde::de::IgnoredAny;
use serde_json::json;
use stagecue::{Director, Subscription};
use stagecue_ink::{Functions, Start, Variables};
use stagecue_test::Harness;

use crate::args::PlayOptions;
use crate::bounded_file::Limit;
use crate::failure::{Failure, warn};
use crate::session::{Extras, Story};
use crate::shown::Shown;

/// An ink story, with a stand-in for each function that only a game could supply.
pub(crate) struct InkFile(stagecue_ink::Story);

impl InkFile {
    /// Gives nothing for a file that is not ink. Why one cannot be read is left to the graph reader.
    pub(crate) fn open(file: &Path) -> Result<Option<Self>, Failure> {
        let Some(bytes) = read(file) else { return Ok(None) };
        let (text, _, is_garbled) = encoding_rs::UTF_8.decode(&bytes);
        let is_export = is_export(&text);
        if !is_export && !is_source(file, &text) {
            return Ok(None);
        }
        let refuse = |why: &str| Failure::Story(format!("cannot play {}: {why}", file.display()));
        Limit::STORY.check(&bytes).map_err(|why| refuse(&why.to_string()))?;
        if is_export && is_garbled {
            return Err(refuse("it is not UTF-8; export it again, or save it as UTF-8"));
        }
        let name = file.file_name().unwrap_or_default().to_string_lossy();
        let load = |functions| {
            stagecue_ink::Story::load(&name, &text, functions).map_err(|e| refuse(&e.to_string()))
        };
        let story = load(Functions::new())?;
        if story.missing_functions().next().is_none() {
            return Ok(Some(Self(story)));
        }
        let mut stand_ins = Functions::new();
        for function in story.missing_functions() {
            warn(format_args!(
                "warning: in {}, the external `{function}` has no ink function to fall back on, so \
                 here it does nothing and returns nothing",
                file.display()
            ));
            stand_ins.add(function, |(), _| Ok(None));
        }
        load(stand_ins).map(Self).map(Some)
    }

    pub(crate) fn story(self, options: &PlayOptions) -> Result<Story<(), ()>, Failure> {
        let mut director = Director::with_seed(options.seed);
        self.0.register(&mut director)?;
        let player = Subscription::new("player").handle(Shown::Line).handle(Shown::Choice);
        let listeners = vec![director.connect(player)?];
        let opening = self.start(options.entry.as_deref()).into();
        let variables = Box::new(move |director: &Director| self.variables(director));
        let extras = Extras { variables: Some(variables), ..Extras::default() };
        Ok(Story { director, game: (), opening, listeners, extras })
    }

    fn variables(&self, director: &Director) -> Vec<String> {
        let Ok(variables) = director.states().get::<Variables>() else { return Vec::new() };
        let row = |name| format!("{name} = {}", json!(variables.get(&self.0, name)));
        self.0.variables().map(row).collect()
    }

    /// With the name of its scene.
    pub(crate) fn harness(self, entry: Option<&str>) -> (Harness, String) {
        let (start, name) = (self.start(entry), self.0.name().to_owned());
        let setup =
            move |director: &mut Director| self.0.register(director).map(|()| start.clone());
        (Harness::with_setup((), setup), name)
    }

    fn start(&self, entry: Option<&str>) -> Start {
        entry.into_iter().fold(Start::story(self.0.name()), Start::knot)
    }
}

fn read(file: &Path) -> Option<Vec<u8>> {
    // Looking into a pipe would empty it.
    file.is_file().then_some(())?;
    Limit::STORY.read_start(file).ok()
}

fn is_export(text: &str) -> bool {
    const KEY: &str = "\"inkVersion\"";
    let Some((before, _)) = text.split_once(KEY) else { return false };
    // Exporters write it first, and so even a damaged export is known by it.
    let is_first = before.trim_end().strip_suffix('{').is_some_and(|it| !it.contains(['{', '<']));
    let keys = || serde_json::from_str::<HashMap<String, IgnoredAny>>(text);
    is_first || keys().is_ok_and(|keys| keys.contains_key(KEY.trim_matches('"')))
}

fn is_source(file: &Path, text: &str) -> bool {
    let is_ink = |line: &str| ["==", "->", "VAR "].iter().any(|it| line.trim().starts_with(it));
    let may_be_graph = text.contains("\"nodes\"") || text.trim_start().starts_with('<');
    let is_named_so = file.extension().is_some_and(|it| it.eq_ignore_ascii_case("ink"));
    is_named_so || (!may_be_graph && text.lines().any(is_ink))
}
