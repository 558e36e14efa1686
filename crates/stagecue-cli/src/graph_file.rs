//! Playing a graph from a file.

use std::path::Path;

use stagecue::{Director, Subscription};
use stagecue_graph::{Blocks, Files, Start, Value};

use crate::args::PlayOptions;
use crate::failure::{Failure, warn};
use crate::session::Story;
use crate::shown::Shown;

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
    Ok(Story { director, game: (), opening: start.into(), listeners })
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

/// The story's root, which is the file's folder unless given, and the file's path from there.
pub(crate) fn locate(file: &Path, root: Option<&Path>) -> Result<(Files, String), Failure> {
    let refuse = |why: &str| Failure::Story(format!("cannot read {}: {why}", file.display()));
    let (folder, name) =
        file.parent().zip(file.file_name()).ok_or_else(|| refuse("it is not a file"))?;
    let path = match root {
        None => name.into(),
        Some(root) => {
            // Joining "." makes an empty path mean the working folder.
            let real = |folder: &Path| {
                let real = folder.join(".").canonicalize();
                real.map_err(|error| refuse(&format!("{}: {error}", folder.display())))
            };
            let outside = |_| {
                Failure::Usage(format!("{} is not below --root {}", file.display(), root.display()))
            };
            real(folder)?.strip_prefix(real(root)?).map_err(outside)?.join(name)
        }
    };
    let path = path.to_str().ok_or_else(|| refuse("its name is not Unicode"))?;
    Ok((Files::folder(root.unwrap_or(folder)), path.to_owned()))
}
