//! A story's files: `.yarn` sources, and the `.yarnproject` that lists them.

mod definitions;
mod json;
mod settings;
mod table;

use std::collections::HashSet;

pub(crate) use settings::Settings;
use stagecue_story::wording::too_many;
use stagecue_story::{Code, Fault, Files, NamedBy, Report, Span};
pub use table::StringTable;
pub(crate) use table::export;

use crate::program::{Source, limits};

pub(crate) fn has_extension(path: &str, extension: &str) -> bool {
    path.rsplit_once('.').is_some_and(|(_, last)| last.eq_ignore_ascii_case(extension))
}

pub(crate) const PROJECT_EXTENSION: &str = "yarnproject";

/// Reads what it can. Whatever it cannot is an error in `report`.
pub(crate) fn read(files: &Files, paths: &[String], report: &mut Report) -> (Source, Settings) {
    let (mut reader, mut settings, mut sources) = (files.reader(), Settings::default(), Vec::new());
    for path in paths {
        if !has_extension(path, PROJECT_EXTENSION) {
            sources
                .push((Files::resolve("", path).unwrap_or_else(|_| path.clone()), NamedBy::Host));
            continue;
        }
        match reader.read(path, NamedBy::Host) {
            Ok(project) => {
                let listed = settings.add_project(files, &mut reader, &project, report);
                sources.extend(listed.into_iter().map(|path| (path, NamedBy::Story)));
            }
            Err(error) => report.append(error.into_report(files, path)),
        }
    }
    let (mut source, mut seen) = (Source::default(), HashSet::new());
    for (path, named_by) in sources.iter().filter(|(path, _)| seen.insert(path)) {
        let file = match reader.read(path, *named_by) {
            Ok(file) => file,
            Err(error) => {
                report.append(error.into_report(files, path));
                continue;
            }
        };
        let excess = if source.files().len() == limits::FILES {
            format!("the story has {}", too_many("files", limits::FILES))
        } else if source.text().len() + file.text().len() > limits::SOURCE_BYTES {
            format!("the story is over the limit of {} MiB", limits::SOURCE_BYTES >> 20)
        } else {
            source.add(file);
            continue;
        };
        let fault =
            Fault::error(Span::default(), format!("with this file, {excess}")).code(Code::LIMIT);
        report.add(&file, fault.help("split it into several stories"));
        return (Source::default(), settings);
    }
    (source, settings)
}
