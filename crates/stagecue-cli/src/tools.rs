//! The commands that work on graph files without playing them.

use std::collections::HashSet;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use stagecue_graph::{Catalog, Files, Format, Picture, Report, Severity};

use crate::args::GameBlocks;
use crate::failure::{Failure, warn};
use crate::graph_file::locate;
use crate::ink_file::InkFile;
use crate::{strings, whole_file};

impl GameBlocks {
    pub(crate) fn catalog(&self) -> Result<Catalog, Failure> {
        let Some(path) = &self.blocks else { return Ok(Catalog::new()) };
        let refuse = |why: String| Failure::Story(format!("cannot read {}: {why}", path.display()));
        let json = std::fs::read_to_string(path).map_err(|error| refuse(error.to_string()))?;
        Catalog::from_json(&json).map_err(|error| refuse(error.to_string()))
    }
}

pub(crate) fn check(
    files: &[PathBuf],
    root: Option<&Path>,
    languages: &[PathBuf],
    catalog: &Catalog,
) -> Result<(), Failure> {
    let (mut located, mut errors) = (Vec::new(), 0);
    for file in files {
        match InkFile::open(file) {
            Ok(None) => located.push(locate(file, root)?),
            Ok(Some(_)) => {}
            Err(failure) => {
                failure.report();
                errors += 1;
            }
        }
    }
    let reports: Vec<Report> = match root {
        Some(root) => {
            let paths: Vec<_> = located.iter().map(|(_, path)| path).collect();
            vec![stagecue_graph::check(&Files::folder(root), &paths, catalog)]
        }
        None => located
            .iter()
            .map(|(files, path)| stagecue_graph::check(files, &[path], catalog))
            .collect(),
    };
    // A file that several of them call is checked with each, but reported once.
    let (mut shown, mut warnings) = (HashSet::new(), 0);
    for found in reports.iter().flat_map(Report::diagnostics) {
        if shown.insert((found.file(), found.line(), found.column(), found.message())) {
            warn(format_args!("{found}\n"));
            *(if found.severity() == Severity::Error { &mut errors } else { &mut warnings }) += 1;
        }
    }
    if errors == 0 && !languages.is_empty() {
        for problem in strings::check(files, root, languages, catalog)? {
            *(if problem.is_error() { &mut errors } else { &mut warnings }) += 1;
        }
    }
    let mut summary = format!("{} and {}", counted(errors, "error"), counted(warnings, "warning"));
    if let unlisted @ 1.. = reports.iter().map(Report::unlisted).sum() {
        summary += &format!(", and {unlisted} more not listed");
    }
    if errors > 0 {
        return Err(Failure::Story(format!("found {summary}")));
    }
    warn(if warnings > 0 {
        format!("Found {}.", counted(warnings, "warning"))
    } else {
        "Nothing to mend.".to_owned()
    });
    Ok(())
}

fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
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
