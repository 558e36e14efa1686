//! `stagecue check`.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use stagecue_graph::{Catalog, Files, Report, Severity};

use crate::failure::{Failure, warn};
use crate::ink_file::InkFile;
use crate::root::locate;
use crate::strings;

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
