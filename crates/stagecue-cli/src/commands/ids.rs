//! `stagecue ids`.

use std::collections::BTreeMap;
use std::path::Path;
use std::{fs, io};

use stagecue_host::{Error, Formats, ProjectFile, replace_file};
use stagecue_story::{Edit, Files, Report};

use super::targets::{Found, Named, borrowed};
use crate::console::args::Targets;
use crate::console::failure::Failure;
use crate::console::{counted, warn};

pub(super) fn add(formats: &Formats, targets: &Targets) -> Result<(), Failure> {
    let mut added = 0;
    for found in targets.find(formats, Named::Together)? {
        for paths in &found.stories {
            added += add_to_story(formats, &found, &borrowed(paths))?;
        }
    }
    if added == 0 {
        warn("No id was added.");
    }
    Ok(())
}

/// It writes nothing until it has seen that every save of the story as it is fits the result.
fn add_to_story(formats: &Formats, found: &Found, paths: &[&str]) -> Result<usize, Failure> {
    let files = found.project.files();
    let formats = formats.for_project(&ProjectFile::read(&files)?);
    let format = formats.of(&files, paths[0]);
    let story = format.load(&files, paths)?;
    let Some(edits) = story.missing_ids() else {
        warn(format_args!(
            "{} is written in {}, which has no ids.",
            files.shown(paths[0]),
            format.name()
        ));
        return Ok(0);
    };
    let mut by_path = BTreeMap::<&str, Vec<&Edit>>::new();
    edits.iter().for_each(|edit| by_path.entry(&edit.path).or_default().push(edit));
    let edit = |(path, edits): (&&str, &Vec<&Edit>)| {
        Ok(((*path).to_owned(), edited(files.read(path)?.text(), edits.clone())))
    };
    let texts: BTreeMap<_, _> = by_path.iter().map(edit).collect::<Result<_, Report>>()?;
    if let Some(faults) =
        story.check_patch(&overlaid(&files, texts.clone()), paths).filter(Report::has_errors)
    {
        return Err(Failure::Story(format!(
            "no id was added, as this would come of it:\n{faults}"
        )));
    }
    for (path, text) in &texts {
        let file = found.project.root().join(path);
        replace_file(&file, &encoded_like(&file, text)?)?;
        warn(format_args!(
            "Added {} to {}.",
            counted(by_path[&**path].len(), "id"),
            file.display()
        ));
    }
    Ok(edits.len())
}

fn edited(old: &str, mut edits: Vec<&Edit>) -> String {
    edits.sort_by_key(|edit| edit.span);
    let (mut text, mut kept_from) = (String::new(), 0);
    for Edit { span, text: new, .. } in edits {
        text.extend([&old[kept_from..span.range().start], new]);
        kept_from = span.range().end;
    }
    text + &old[kept_from..]
}

fn overlaid(files: &Files, texts: BTreeMap<String, String>) -> Files {
    let (reading, listing) = (files.clone(), files.clone());
    let read = move |path: &str| match texts.get(path) {
        Some(text) => Ok(text.clone().into_bytes()),
        None => fs::read(reading.on_disk(path).ok_or(io::ErrorKind::NotFound)?),
    };
    Files::from_fns(read, move || listing.list().map_err(io::Error::other))
}

/// With the encoding and the byte-order mark that the file has.
fn encoded_like(file: &Path, text: &str) -> Result<Vec<u8>, Error> {
    let old = fs::read(file).map_err(|cause| Error::Read { file: file.into(), cause })?;
    let (encoding, mark) = encoding_rs::Encoding::for_bom(&old).unwrap_or((encoding_rs::UTF_8, 0));
    let body: Vec<u8> = match encoding.name() {
        "UTF-16LE" => text.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        "UTF-16BE" => text.encode_utf16().flat_map(u16::to_be_bytes).collect(),
        _ => text.into(),
    };
    Ok([&old[..mark], &body].concat())
}
