//! What the fuzz targets share.

pub mod graphs;
pub mod playing;

use stagecue_story::{Files, Report};

/// Parts the files of one input. It is ASCII's file separator.
const SEPARATOR: u8 = 0x1c;

/// An input as several files. Those that it lacks are empty.
pub fn files_in<const N: usize>(input: &[u8]) -> [&[u8]; N] {
    let mut files = input.splitn(N, |byte| *byte == SEPARATOR);
    std::array::from_fn(|_| files.next().unwrap_or_default())
}

/// A Yarn story as `a.yarnproject`, which by default has `table` for French.
pub fn yarn_files(yarn: &[u8], table: &[u8], project: Option<&[u8]>) -> Files {
    let usual = br#"{"sourceFiles": ["a.yarn"], "localisation": {"fr": {"strings": "fr.csv"}}}"#;
    let project = project.unwrap_or(usual);
    Files::embedded([("a.yarnproject", project), ("a.yarn", yarn), ("fr.csv", table)])
}

/// A number to make choices by, so that an input always does the same.
pub fn seed_of(input: &[u8]) -> usize {
    input.iter().copied().map(usize::from).sum()
}

/// The input with one of its parts removed, and another there twice.
pub fn edited(input: &[u8], between: u8) -> Vec<u8> {
    let seed = seed_of(input);
    let mut parts: Vec<_> = input.split(|byte| *byte == between).collect();
    parts.insert(seed / 7 % parts.len(), parts[seed / 3 % parts.len()]);
    parts.remove(seed % parts.len());
    parts.join(&between)
}

/// What was read, unless it was refused with an error whose place is in its file.
pub fn sound<T>(read: Result<T, Report>, files: &Files) -> Option<T> {
    read.inspect_err(|report| {
        assert!(report.has_errors(), "refused without an error: {report}");
        check_places(report, files);
    })
    .ok()
}

/// Each fault lies inside its file, and can be shown.
pub fn check_places(report: &Report, files: &Files) {
    // Showing one costs more than reading most files.
    for fault in report.diagnostics().iter().take(2) {
        assert!(!fault.to_string().contains('\x1b'), "a file can drive the terminal: {fault:?}");
    }
    for faults in report.diagnostics().chunk_by(|a, b| a.location().path == b.location().path) {
        let Ok(source) = files.read(&faults[0].location().path) else { continue };
        for fault in faults {
            assert!(source.text().get(fault.location().span.range()).is_some(), "{fault:?}");
        }
    }
}
