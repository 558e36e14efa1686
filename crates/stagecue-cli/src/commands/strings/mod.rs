//! `stagecue strings`: a story's text for translators and actors.

mod script;
mod sheet;

use std::fs;
use std::path::{Path, PathBuf};

use stagecue::translation::{Strings, Translation, Update};
use stagecue_host::{Error, Formats, Project, ProjectFile, read_text, replace_file, report_of};
use stagecue_story::{AnyStory, Files, Report, Source};

use super::check::text_problems;
use super::targets::Named;
use super::unknown_extension;
use crate::console::args::StringsOptions;
use crate::console::failure::Failure;
use crate::console::{counted, print, tell_of, warn};

pub(super) fn run(formats: &Formats, options: &StringsOptions) -> Result<(), Failure> {
    // The names of texts hold their file's path from the root, so that must not be a guess.
    let Ok([found]) = <[_; 1]>::try_from(options.targets.find(formats, Named::Together)?) else {
        return Err(Failure::Usage(
            "the files are in several folders; give the story's own with --root".to_owned(),
        ));
    };
    let stories: Vec<_> = found.load(formats).into_iter().collect::<Result<_, _>>()?;
    let files = found.project.files();
    if let Some(speaker) = &options.script {
        return script::print_for(speaker, &stories, &ProjectFile::read(&files)?, options.csv);
    }
    let strings = gather(&files, &stories)?;
    let language = options
        .lang
        .as_ref()
        .map(|name| fluent_file(&found.project, &stories, name))
        .transpose()?;
    match (&options.update, &options.import, language) {
        (Some(file), ..) => write(file, &strings.update(&read(file)?)),
        (_, Some(sheet), Some(file)) => write(&file, &import(&strings, &read(&file)?, sheet)?),
        (.., file) if options.csv => {
            print(&sheet::export(&strings, file.map(|it| read(&it)).transpose()?.as_ref()))
        }
        (.., Some(_)) => Err(Failure::Usage(
            "--lang goes with --csv or --import; for a Fluent file, use --update".to_owned(),
        )),
        _ => print(&strings.to_fluent()),
    }
}

/// It prints the problems that the text has in any language.
fn gather(files: &Files, stories: &[Box<dyn AnyStory>]) -> Result<Strings, Failure> {
    let (mut strings, mut problems, mut assembled) = (Strings::new(), Report::default(), 0);
    for outline in stories.iter().map(|story| story.outline()) {
        let told = strings.problems().len();
        outline.gather(&mut strings);
        problems.append(text_problems(files, &outline, &strings, told, true));
        assembled += outline.assembled_texts;
    }
    if problems.has_errors() {
        return Err(problems.into());
    }
    tell_of(&problems);
    if assembled > 0 {
        warn(format_args!(
            "warning: {} put together at run time cannot be translated",
            counted(assembled, "text")
        ));
    }
    Ok(strings)
}

/// The file that `play --lang` reads for this name, or would if it were there.
fn fluent_file(
    project: &Project,
    stories: &[Box<dyn AnyStory>],
    name: &Path,
) -> Result<PathBuf, Failure> {
    let spelled = |tag: &str| tag.replace('_', "-").to_ascii_lowercase();
    let (tag, folder) = (name.to_string_lossy(), project.root().join("lang"));
    if name.extension().is_some() {
        return Ok(name.to_owned());
    }
    if stories.iter().flat_map(|story| story.languages()).any(|own| spelled(&own) == spelled(&tag))
    {
        return Err(Failure::Usage(format!(
            "the story keeps its own table for {tag}, which a spreadsheet opens as it is"
        )));
    }
    let wanted = format!("{tag}.ftl");
    let mut names = fs::read_dir(&folder).into_iter().flatten().flatten().map(|it| it.file_name());
    Ok(folder.join(
        names
            .find(|it| spelled(&it.to_string_lossy()) == spelled(&wanted))
            .unwrap_or(wanted.into()),
    ))
}

/// A file that is not there yet is an empty translation.
fn read(file: &Path) -> Result<Translation, Failure> {
    if !file.extension().is_some_and(|it| it.eq_ignore_ascii_case("ftl")) {
        return Err(unknown_extension(file, ".ftl"));
    }
    let text = if file.exists() { read_text(file, Files::FILE_BYTES)? } else { String::new() };
    let source = Source::new(&file.display().to_string(), text);
    let parsed =
        Translation::parse(&file.file_stem().unwrap_or_default().to_string_lossy(), source.text());
    let translation = parsed.map_err(|problem| report_of(&source, [problem]))?;
    tell_of(&report_of(&source, translation.take_problems()));
    Ok(translation)
}

fn import(strings: &Strings, old: &Translation, file: &Path) -> Result<Update, Failure> {
    let source = Source::new(&file.display().to_string(), read_text(file, Files::FILE_BYTES)?);
    let rows = sheet::read(&source, old.language())?;
    if rows.iter().all(|row| row.translation.trim().is_empty()) {
        warn(format_args!("warning: the column `translation` of {} is empty", file.display()));
    }
    let update = strings.import(old, &rows).map_err(|problems| {
        tell_of(&report_of(&source, problems));
        Failure::Story("nothing was imported".to_owned())
    })?;
    tell_of(&report_of(&source, update.left_out.clone()));
    Ok(update)
}

fn write(file: &Path, update: &Update) -> Result<(), Failure> {
    let folder = file.parent().unwrap_or(file);
    fs::create_dir_all(folder).map_err(|cause| Error::Write { file: folder.into(), cause })?;
    replace_file(file, update.text.as_bytes())?;
    let counts = [
        (update.imported, "imported"),
        (update.untranslated, "to translate (@new)"),
        (update.reworded, "reworded (@was)"),
        (update.unused, "no longer in the story (@unused)"),
    ];
    let news = Vec::from_iter(
        counts
            .iter()
            .filter(|(count, _)| *count > 0)
            .map(|(count, what)| format!("{count} {what}")),
    );
    let news =
        if news.is_empty() { "nothing is left to translate".to_owned() } else { news.join(", ") };
    warn(format_args!("{}: {news}.", file.display()));
    Ok(())
}
