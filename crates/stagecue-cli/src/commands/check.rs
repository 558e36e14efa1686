//! `stagecue check`.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use stagecue_host::{Formats, Project};
use stagecue_story::{AnyStory, Report, Severity};

use super::{counted, strings};
use crate::commands::failure::{Failure, warn};

pub(super) fn check(
    formats: &Formats,
    files: &[PathBuf],
    root: Option<&Path>,
    languages: &[PathBuf],
) -> Result<(), Failure> {
    let located: Vec<_> =
        files.iter().map(|file| Project::around(file, root)).collect::<Result<_, _>>()?;
    let found = |loaded: Result<Box<dyn AnyStory>, Report>| {
        loaded.map_or_else(|faults| faults, |it| it.warnings().clone())
    };
    let reports: Vec<Report> = match root {
        Some(root) => {
            let paths: Vec<_> = located.iter().map(|(_, path)| path.as_str()).collect();
            formats.load_all(&Project::new(root).files(), &paths).map(found).collect()
        }
        None => located
            .iter()
            .map(|(project, path)| found(formats.load(&project.files(), path)))
            .collect(),
    };
    // A file that several of them call is checked with each, but reported once.
    let (mut shown, mut errors, mut warnings) = (HashSet::new(), 0, 0);
    for found in reports.iter().flat_map(Report::diagnostics) {
        if shown.insert((found.file(), found.line(), found.column(), found.message())) {
            warn(format_args!("{found}\n"));
            *(if found.severity() == Severity::Error { &mut errors } else { &mut warnings }) += 1;
        }
    }
    if errors == 0 && !languages.is_empty() {
        for severity in strings::check(formats, files, root, languages)? {
            *(if severity == Severity::Error { &mut errors } else { &mut warnings }) += 1;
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
