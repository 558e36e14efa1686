//! The commands for translators: `strings`, and `check` with `--lang`.

use std::path::{Path, PathBuf};

use stagecue::translation::{Problem, Strings};
use stagecue_host::{Formats, Language, Project};
use stagecue_story::{AnyStory, Diagnostic, Severity};

use super::failure::{Failure, warn};
use super::{counted, print, tell_of};

/// The text of some files, as one project.
struct Gathered {
    project: Project,
    stories: Vec<Box<dyn AnyStory>>,
    strings: Strings,
    assembled: usize,
}

pub(super) fn extract(
    formats: &Formats,
    files: &[PathBuf],
    root: Option<&Path>,
) -> Result<(), Failure> {
    let Gathered { strings, assembled, .. } = gather(formats, files, root)?;
    if strings.problems().iter().any(Problem::is_error) {
        return Err(Failure::Story("some text has no name of its own".to_owned()));
    }
    if assembled > 0 {
        let texts = counted(assembled, "text");
        warn(format_args!("warning: {texts} put together at run time cannot be translated"));
    }
    print(&strings.to_fluent())
}

/// Reports on each translation, and gives the severity of each thing that it found.
pub(super) fn check(
    formats: &Formats,
    files: &[PathBuf],
    root: Option<&Path>,
    languages: &[PathBuf],
) -> Result<Vec<Severity>, Failure> {
    let Gathered { project, stories, strings, .. } = gather(formats, files, root)?;
    let (mut found, mut language) =
        (Vec::from_iter(strings.problems().iter().map(severity)), Language::new(project));
    for name in languages {
        language.select(name, stories.first().map(AsRef::as_ref))?;
        let warnings = language.warnings();
        tell_of(&warnings);
        found.extend(warnings.diagnostics().iter().map(Diagnostic::severity));
        let Some((file, translation)) = language.fluent() else { continue };
        for problem in strings.check(translation) {
            let line = problem.line().map(|line| format!(":{line}")).unwrap_or_default();
            tell(&problem, &format!("{}{line}: ", file.display()));
            found.push(severity(&problem));
        }
    }
    Ok(found)
}

/// It prints the problems that the text has in any language.
fn gather(formats: &Formats, files: &[PathBuf], root: Option<&Path>) -> Result<Gathered, Failure> {
    let located: Vec<_> =
        files.iter().map(|file| Project::around(file, root)).collect::<Result<_, _>>()?;
    let project = located.first().map(|(project, _)| project.clone()).unwrap_or_default();
    // The names of texts hold their file's path from the root, so that must not be a guess.
    if located.iter().any(|(other, _)| other.root() != project.root()) {
        let why = "the files are in several folders; give the story's own with --root";
        return Err(Failure::Usage(why.to_owned()));
    }
    let paths: Vec<_> = located.iter().map(|(_, path)| path.as_str()).collect();
    let stories: Vec<_> = formats.load_all(&project.files(), &paths).collect::<Result<_, _>>()?;
    let (mut strings, mut assembled) = (Strings::new(), 0);
    for outline in stories.iter().map(|story| story.outline()) {
        outline.gather(&mut strings);
        assembled += outline.assembled_texts;
    }
    strings.problems().iter().for_each(|problem| tell(problem, ""));
    Ok(Gathered { project, stories, strings, assembled })
}

fn severity(problem: &Problem) -> Severity {
    if problem.is_error() { Severity::Error } else { Severity::Warning }
}

fn tell(problem: &Problem, place: &str) {
    let severity = if problem.is_error() { "error" } else { "warning" };
    warn(format_args!("{severity}: {place}{}", problem.message()));
}
