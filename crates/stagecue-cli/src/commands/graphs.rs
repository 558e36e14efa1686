//! What is for graphs alone: `convert`, and a game's own blocks.

use std::path::Path;

use stagecue_graph::{Blocks, Catalog, Format, GraphFormat};
use stagecue_host::{Formats, Project, ProjectFile, back_up, read_text, replace_file};
use stagecue_story::{Files, StoryFormat};

use super::{not_ours, unknown_extension};
use crate::console::args::GameBlocks;
use crate::console::failure::Failure;
use crate::console::warn;

impl GameBlocks {
    /// Without `--blocks`, they are those of the project around `file`.
    pub(super) fn catalog(&self, file: &Path) -> Result<Catalog, Failure> {
        let Some(path) = &self.blocks else {
            let project = ProjectFile::read(&Project::around(file, None)?.0.files())?;
            return Ok(project.blocks().cloned().unwrap_or_default());
        };
        let catalog = Catalog::from_json(&read_text(path, Files::FILE_BYTES)?);
        catalog.map_err(|why| Failure::Story(format!("cannot read {}: {why}", path.display())))
    }

    pub(super) fn added_to(&self, formats: Formats) -> Result<Formats, Failure> {
        let Some(file) = &self.blocks else { return Ok(formats) };
        Ok(formats.with(GraphFormat::new(Blocks::stand_ins(self.catalog(file)?))))
    }
}

pub(super) fn convert(
    formats: &Formats,
    input: &Path,
    output: &Path,
    catalog: &Catalog,
) -> Result<(), Failure> {
    let to =
        Format::from_path(output).ok_or_else(|| unknown_extension(output, ".json or .c11r"))?;
    let (project, path) = Project::around(input, None)?;
    let (files, graphs) = (project.files(), GraphFormat::<()>::new(Blocks::new()));
    let format = formats.of(&files, &path).name();
    if format != graphs.name() {
        return Err(Failure::Story(format!(
            "{} is written in {format}, and is not a graph",
            input.display()
        )));
    }
    let text = stagecue_graph::convert(&files, &path, to, catalog)?;
    // Without its name, a file is claimed only for its content.
    let may_go = |old: String| old.is_empty() || graphs.claims("", &old);
    if output.is_file() && !read_text(output, Files::FILE_BYTES).is_ok_and(may_go) {
        return Err(not_ours(output, "a graph"));
    }
    // Nothing tells an earlier conversion from a writer's own work.
    if let Some(copy) = back_up(output, text.as_bytes())? {
        warn(format_args!("The earlier {} is kept as {}.", output.display(), copy.display()));
    }
    Ok(replace_file(output, text.as_bytes())?)
}
