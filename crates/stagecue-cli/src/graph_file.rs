//! Playing a graph from a file.

use std::path::{Path, PathBuf};

use serde_json::json;
use stagecue::{Director, Subscription};
use stagecue_graph::{Blocks, ReloadError, Start, Value, Variables};

use crate::args::PlayOptions;
use crate::failure::{Failure, warn};
use crate::root::{folder_of, locate};
use crate::session::{Extras, Story};
use crate::shown::Shown;
use crate::watch::Reload;

pub(crate) fn story(
    file: &Path,
    options: &PlayOptions,
) -> Result<Story<(), Option<Value>>, Failure> {
    let (story, _, start) = open(file, options.root.as_deref(), options.entry.as_deref())?;
    let mut director = Director::with_seed(options.seed);
    story.register(&mut director)?;
    let player = Subscription::new("player").handle(Shown::Line).handle(Shown::Choice);
    let player = player.handle(Shown::graph_action).participate(Shown::graph_action);
    let listeners = vec![director.connect(player)?];
    let folder = folder_of(Some(file), options.root.as_deref()).to_owned();
    let extras = Extras {
        stage: None,
        variables: Some(Box::new(variables)),
        reload: Some(Box::new(OnDisk { story, folder, faulty: Vec::new() })),
    };
    Ok(Story { director, game: (), opening: start.into(), listeners, extras })
}

fn variables(director: &Director) -> Vec<String> {
    let Ok(variables) = director.states().get::<Variables>() else { return Vec::new() };
    let of_runs = director.runs().into_iter().flat_map(|run| variables.iter_run(run.id()));
    let kept = variables.iter().map(|(graph, name, value)| {
        let owner = graph.map(|path| format!(" ({path})")).unwrap_or_default();
        format!("{name} = {}{owner}", json!(value))
    });
    of_runs.map(|(name, value)| format!("{name} = {}", json!(value))).chain(kept).collect()
}

struct OnDisk {
    story: stagecue_graph::Story,
    folder: PathBuf,
    /// The files that kept the latest edit out, which may be new to the story.
    faulty: Vec<PathBuf>,
}

impl Reload<()> for OnDisk {
    fn files(&self) -> Vec<PathBuf> {
        let graphs = self.story.paths().into_iter().map(|path| self.folder.join(path));
        // A folder changes when the file that a call lacks is made in it.
        let folders = self.faulty.iter().filter_map(|file| Some(file.parent()?.join(".")));
        graphs.chain(self.faulty.iter().cloned()).chain(folders).collect()
    }

    fn reload(&mut self, director: &mut Director) -> Result<(), Failure> {
        self.faulty.clear();
        self.story.reload(director).map(drop).map_err(|error| match error {
            ReloadError::Faulty(report) => {
                self.faulty.extend(report.diagnostics().iter().map(|found| found.file().into()));
                report.into()
            }
            refused => Failure::Story(refused.to_string()),
        })
    }
}

/// The graphs, once their warnings are printed, the path of `file` among them, and where to start.
pub(crate) fn open(
    file: &Path,
    root: Option<&Path>,
    entry: Option<&str>,
) -> Result<(stagecue_graph::Story, String, Start), Failure> {
    let (files, path) = locate(file, root)?;
    let story = stagecue_graph::Story::load(files, &[&path], Blocks::new())?;
    story.warnings().diagnostics().iter().for_each(|warning| warn(format_args!("{warning}\n")));
    let start = entry.into_iter().fold(Start::graph(&path), Start::entry);
    Ok((story, path, start))
}
