//! The commands that work on graph files without playing them.

use std::io::{self, Write};
use std::path::Path;

use stagecue_graph::{Catalog, Files, Format, Picture};

use crate::args::GameBlocks;
use crate::bounded_file::Limit;
use crate::failure::Failure;
use crate::ink_file::InkFile;
use crate::root::locate;
use crate::whole_file;

impl GameBlocks {
    pub(crate) fn catalog(&self) -> Result<Catalog, Failure> {
        let Some(path) = &self.blocks else { return Ok(Catalog::new()) };
        let refuse = |why: String| Failure::Story(format!("cannot read {}: {why}", path.display()));
        let json = Limit::STORY.read_text(path).map_err(|error| refuse(error.to_string()))?;
        Catalog::from_json(&json).map_err(|error| refuse(error.to_string()))
    }
}

pub(crate) fn convert(input: &Path, output: &Path, catalog: &Catalog) -> Result<(), Failure> {
    let format =
        Format::from_path(output).ok_or_else(|| unknown_extension(output, ".json or .c11r"))?;
    let (files, path) = locate_graph(input, None)?;
    write(output, &stagecue_graph::convert(&files, &path, format, catalog)?)
}

pub(crate) fn draw(input: &Path, output: &Path, catalog: &Catalog) -> Result<(), Failure> {
    let extension = output.extension().unwrap_or_default().to_string_lossy().to_lowercase();
    let (picture, before, after) = match extension.as_str() {
        "svg" => (Picture::Svg, "", ""),
        "mmd" | "mermaid" => (Picture::Mermaid, "", ""),
        "md" => (Picture::Mermaid, "```mermaid\n", "```\n"),
        _ => return Err(unknown_extension(output, ".svg, .mmd or .md")),
    };
    let (files, path) = locate_graph(input, None)?;
    write(
        output,
        &[before, &stagecue_graph::draw(&files, &path, picture, catalog)?, after].concat(),
    )
}

pub(crate) fn locate_graph(file: &Path, root: Option<&Path>) -> Result<(Files, String), Failure> {
    match InkFile::open(file)? {
        Some(_) => Err(Failure::Story(format!("{} is an ink story, not a graph", file.display()))),
        None => locate(file, root),
    }
}

pub(crate) fn print(text: &str) -> Result<(), Failure> {
    Ok(io::stdout().write_all(text.as_bytes())?)
}

fn unknown_extension(path: &Path, known: &str) -> Failure {
    Failure::Usage(format!(
        "cannot tell what to write to {}; end its name with {known}",
        path.display()
    ))
}

fn write(path: &Path, text: &str) -> Result<(), Failure> {
    whole_file::replace(path, text.as_bytes())
        .map_err(|error| Failure::Story(format!("cannot write {}: {error}", path.display())))
}
