//! `stagecue draw`.

use std::path::Path;

use stagecue_host::{Formats, Project, ProjectFile, read_text, replace_file};
use stagecue_story::{Files, Picture};

use super::{not_ours, unknown_extension};
use crate::console::failure::Failure;
use crate::console::warn;

const FENCE: &str = "```";

pub(super) fn draw(formats: &Formats, input: &Path, output: &Path) -> Result<(), Failure> {
    let extension = output.extension().unwrap_or_default().to_string_lossy().to_lowercase();
    let picture = match extension.as_str() {
        "svg" => Picture::Svg,
        "mmd" | "mermaid" | "md" => Picture::Mermaid,
        _ => return Err(unknown_extension(output, ".svg, .mmd or .md")),
    };
    let (project, path) = Project::around(input, None)?;
    let files = project.files();
    let formats = formats.for_project(&ProjectFile::read(&files)?);
    let drawing =
        formats.of(&files, &path).outline(&files, &path)?.draw(picture).map_err(|why| {
            Failure::Story(format!(
                "cannot draw {}: {why}; split it, or draw it as Mermaid",
                input.display()
            ))
        })?;
    if let Some(excess) = drawing.over_limit {
        warn(format_args!(
            "warning: the chart has {excess}, so Mermaid shows it only where `maxTextSize` and \
             `maxEdges` have been raised; split the story, or draw it as SVG"
        ));
    }
    let old = if output.is_file() { read_text(output, Files::FILE_BYTES)? } else { String::new() };
    let text = match extension.as_str() {
        "md" => in_markdown(&old, &drawing.text, &path),
        _ if old.is_empty() || picture.is_drawn_in(&old) => drawing.text,
        _ => return Err(not_ours(output, "a drawing of a story")),
    };
    Ok(replace_file(output, text.as_bytes())?)
}

/// `page` with the chart in the place of the earlier one of that story, or else at its end.
fn in_markdown(page: &str, chart: &str, story: &str) -> String {
    let is_plain = |c: char| c.is_alphanumeric() || ".-_".contains(c);
    let label = format!("%% {}", story.replace(|c| !is_plain(c), "_"));
    let line_end = if page.contains("\r\n") { "\r\n" } else { "\n" };
    let block = format!("{FENCE}mermaid\n{chart}    {label}\n{FENCE}").replace('\n', line_end);
    let earlier = page.match_indices("```mermaid").find_map(|(start, opening)| {
        let rest = &page[start + opening.len()..];
        let inside = &rest[..rest.find(FENCE)?];
        let last_line = inside.lines().next_back()?.trim();
        let is_this_story = last_line == label || !last_line.starts_with("%%");
        let end = start + opening.len() + inside.len() + FENCE.len();
        (is_this_story && Picture::Mermaid.is_drawn_in(inside)).then_some(start..end)
    });
    match earlier {
        Some(range) => [&page[..range.start], &block, &page[range.end..]].concat(),
        None if page.is_empty() => block + line_end,
        None => {
            [page, if page.ends_with('\n') { "" } else { line_end }, line_end, &block, line_end]
                .concat()
        }
    }
}
