//! `stagecue check`.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::path::Path;

use serde_json::{Value, json};
use stagecue::translation::Strings;
use stagecue_host::{Error, Formats, Language, ProjectFile};
use stagecue_story::{
    AnyStory, Code, Diagnostic, Fault, Faults, Files, Outline, Report, Severity, Source, Span,
};

use super::patch::Patch;
use super::targets::{Found, Named};
use crate::console::args::CheckOptions;
use crate::console::failure::Failure;
use crate::console::{counted, json_line, print_verdict, warn};

pub(super) fn check(formats: &Formats, options: &CheckOptions) -> Result<(), Failure> {
    let (mut all, mut reports) = (options.targets.find(formats, Named::EachAlone)?, Vec::new());
    let folder = options.targets.paths.iter().find(|path| path.is_dir());
    let patch =
        options.against.as_ref().map(|old| Patch::new(old, folder, &mut all)).transpose()?;
    let mut is_sound = true;
    for found in &all {
        is_sound &= check_project(formats, found, options, &mut reports);
    }
    if let Some(patch) = patch.filter(|_| is_sound) {
        reports.extend(patch.check(formats, &all)?);
    }
    conclude(&reports, options)
}

/// Tells whether its stories can be played.
fn check_project(
    formats: &Formats,
    found: &Found,
    options: &CheckOptions,
    reports: &mut Vec<Report>,
) -> bool {
    let (files, mut stories) = (found.project.files(), Vec::new());
    // If it is faulty, each story has said so.
    let (project, mut strings) = (ProjectFile::read(&files).unwrap_or_default(), Strings::new());
    let is_one_text = !options.lang.is_empty();
    for loaded in found.load(formats) {
        match loaded {
            Err(faults) => reports.push(faults),
            Ok(story) => {
                let (outline, told) =
                    (story.outline(), if is_one_text { strings.problems().len() } else { 0 });
                if !is_one_text {
                    strings = Strings::new();
                }
                outline.gather(&mut strings);
                let for_translators =
                    text_problems(&files, &outline, &strings, told, !options.lang.is_empty());
                reports.extend([
                    story.warnings().clone(),
                    project.check_outline(&files, &outline),
                    for_translators,
                ]);
                stories.push(story);
            }
        }
    }
    let is_sound = stories.len() == found.stories.len();
    for name in options.lang.iter().filter(|_| is_sound) {
        reports.push(check_language(found, &stories, &strings, name));
    }
    is_sound
}

/// The texts that no translation could tell apart, past the first `told`. Until the story is
/// translated, a text needs no id, and a name that two share is no error.
pub(super) fn text_problems(
    files: &Files,
    outline: &Outline,
    strings: &Strings,
    told: usize,
    is_translated: bool,
) -> Report {
    let problems = strings.problems()[told..].iter().filter(|it| is_translated || it.is_error());
    let mut problems = problems.peekable();
    let words = outline
        .variables
        .iter()
        .flat_map(|it| it.words.iter().chain(&it.default_word))
        .map(|it| &it.location);
    let locations = outline
        .texts
        .iter()
        .map(|text| &text.location)
        .chain(words)
        .filter(|_| problems.peek().is_some());
    let locations: HashMap<_, _> = locations.map(|it| (it.brief(), it)).collect();
    let mut by_path = BTreeMap::<&str, Faults>::new();
    for problem in problems {
        let location = problem.place().and_then(|place| locations.get(place));
        let fault = Fault::error(location.map_or(Span::default(), |it| it.span), problem.message())
            .code(Code::new(problem.code()));
        let fault =
            if problem.is_error() { fault } else { fault.help("`stagecue ids` gives it one") };
        let faults = by_path.entry(location.map_or("", |it| &it.path)).or_default();
        faults.add(if is_translated && problem.is_error() { fault } else { fault.into_warning() });
    }
    Report::of_files(files, by_path)
}

fn check_language(
    found: &Found,
    stories: &[Box<dyn AnyStory>],
    strings: &Strings,
    name: &Path,
) -> Report {
    let (mut language, tag) = (Language::new(found.project.clone()), name.to_string_lossy());
    let keeps_it = |story: &&dyn AnyStory| {
        story
            .languages()
            .iter()
            .any(|it| it.replace('_', "-").eq_ignore_ascii_case(&tag.replace('_', "-")))
    };
    match language.select(name, stories.iter().map(AsRef::as_ref).find(keeps_it)) {
        Ok(()) => language.check(strings),
        Err(Error::Faulty(report)) => report,
        Err(error) => Report::of(
            &Source::new(&tag, ""),
            Fault::error(Span::default(), error.to_string()).code(Code::FILE),
        ),
    }
}

fn conclude(reports: &[Report], options: &CheckOptions) -> Result<(), Failure> {
    // A file that several stories call is checked with each, but reported once.
    let mut seen = HashSet::new();
    let found = reports.iter().flat_map(Report::diagnostics);
    let found = Vec::from_iter(
        found.filter(|it| seen.insert((it.file(), it.line(), it.column(), it.message()))),
    );
    let errors = found.iter().filter(|it| it.severity() == Severity::Error).count();
    let (warnings, unlisted) =
        (found.len() - errors, reports.iter().map(Report::unlisted).sum::<usize>());
    if options.json {
        let diagnostics = Vec::from_iter(found.iter().map(|it| as_json(it)));
        let all = json!({ "errors": errors, "warnings": warnings, "unlisted": unlisted, "diagnostics": diagnostics });
        print_verdict(&(json_line(&all) + "\n"))?;
    } else {
        found.iter().for_each(|it| warn(format_args!("{it}\n")));
    }
    let more =
        if unlisted > 0 { format!(", and {unlisted} more not listed") } else { String::new() };
    match (errors, warnings) {
        (1.., _) => {
            return Err(Failure::Story(format!(
                "found {} and {}{more}",
                counted(errors, "error"),
                counted(warnings, "warning")
            )));
        }
        _ if options.json => {}
        (_, 1..) => warn(format_args!("Found {}{more}.", counted(warnings, "warning"))),
        _ if options.against.is_some() => {
            warn("Nothing to mend, and no save that would be refused or damaged.")
        }
        _ => warn("Nothing to mend."),
    }
    Ok(())
}

fn as_json(found: &Diagnostic) -> Value {
    json!({
        "severity": if found.severity() == Severity::Error { "error" } else { "warning" },
        "code": found.code().as_str(),
        "message": found.message(),
        "help": found.suggestion(),
        "file": found.file(),
        "line": found.line(),
        "column": found.column(),
    })
}
