//! One actor's lines, each with its cues and directions.

use std::collections::{BTreeSet, HashMap};

use stagecue::Line;
use stagecue::markup::strip;
use stagecue_host::ProjectFile;
use stagecue_story::wording::{hint, listed, quoted};
use stagecue_story::{AnyStory, Flow, Heard, Point, Text, Words};
use unicode_segmentation::UnicodeSegmentation;

use super::sheet::with_mark;
use crate::console::failure::Failure;
use crate::console::{counted, print, printable, warn};

/// How many of the lines that can come before one are given.
const CUES: usize = 12;

/// One recording.
struct Take<'a> {
    text: &'a Text,
    line: &'a Line,
    cues: Vec<String>,
}

pub(super) fn print_for(
    speaker: &str,
    stories: &[Box<dyn AnyStory>],
    project: &ProjectFile,
    as_csv: bool,
) -> Result<(), Failure> {
    let flows = Vec::from_iter(stories.iter().map(|story| story.flow()));
    let takes = Vec::from_iter(flows.iter().flat_map(|flow| takes_of(speaker, flow)));
    if takes.is_empty() {
        return Err(no_lines(speaker, &flows));
    }
    if let lacking @ 1.. = takes.iter().filter(|take| take.line.id.is_none()).count() {
        warn(format_args!(
            "warning: there is no id for {}; run `stagecue ids` before you record",
            counted(lacking, "line")
        ));
    }
    if as_csv {
        return print(&with_mark(
            ["id", "line", "directions", "after", "words", "place"],
            takes.iter().map(Take::cells),
        ));
    }
    let words = takes.iter().map(Take::words).sum();
    let mut script =
        format!("{speaker}: {}, {}\n", counted(takes.len(), "line"), counted(words, "word"));
    script.extend(
        project
            .cast()
            .and_then(|cast| cast.get(speaker)?.doc.as_ref())
            .map(|doc| format!("{doc}\n")),
    );
    for take in &takes {
        let [id, line, directions, cues, _, place] = take.cells();
        script += &format!(
            "\n{} ({place}, {})\n",
            if id.is_empty() { "No id" } else { &id },
            counted(take.words(), "word")
        );
        for (label, rows) in [("After", cues), ("Direction", directions), ("Line", line)] {
            let labels = [label].into_iter().chain(std::iter::repeat(""));
            script.extend(
                labels.zip(rows.lines()).map(|(label, row)| format!("  {label:<10} {row}\n")),
            );
        }
    }
    print(&printable(&script))
}

fn line_of(text: &Text) -> Option<&Line> {
    if let Words::Line(line) = &text.words { Some(line) } else { None }
}

/// The names that a line's speaker can have, or else what the name is made from.
fn speakers(text: &Text) -> impl Iterator<Item = &str> {
    let written =
        line_of(text).and_then(|line| line.speaker.as_deref().or(line.speaker_template()));
    written.into_iter().chain(text.speakers.iter().map(String::as_str))
}

/// Lines that share an id are one recording.
fn takes_of<'a>(speaker: &str, flow: &'a Flow) -> Vec<Take<'a>> {
    let (mut groups, mut by_id) = (Vec::<(&Text, &Line, Vec<Point>)>::new(), HashMap::new());
    for (point, text) in flow.lines().filter(|(_, text)| speakers(text).any(|name| name == speaker))
    {
        let Some(line) = line_of(text) else { continue };
        let at =
            line.id.as_ref().map_or(groups.len(), |id| *by_id.entry(id).or_insert(groups.len()));
        groups.extend((at == groups.len()).then(|| (text, line, Vec::new())));
        groups[at].2.push(point);
    }
    groups
        .into_iter()
        .map(|(text, line, points)| Take { text, line, cues: cues(flow, &points) })
        .collect()
}

fn cues(flow: &Flow, points: &[Point]) -> Vec<String> {
    let mut cues = Vec::new();
    for heard in flow.before(points) {
        let cue = match heard {
            Heard::Line(text) => {
                let words = line_of(text)
                    .map(|line| plain(&text.spelled(None, &line.text)))
                    .unwrap_or_default();
                speakers(text).next().map(|name| format!("{name}: {words}")).unwrap_or(words)
            }
            Heard::Pick(option) => format!("> {}", plain(option)),
            _ => "(the start)".to_owned(),
        };
        let cue = cue.replace('\n', " ");
        if cues.len() == CUES && !cues.contains(&cue) {
            cues.push("(and others)".to_owned());
            break;
        }
        if !cues.contains(&cue) {
            cues.push(cue);
        }
    }
    cues
}

fn plain(template: &str) -> String {
    strip(template).replace("{{", "{").replace("}}", "}")
}

impl Take<'_> {
    /// With its markup, as stresses and pauses are directions too, and with each value's expression.
    fn written(&self) -> String {
        let text = self.text.spelled(None, &self.line.text);
        text.replace("{{", "{").replace("}}", "}").replace("[[", "[")
    }

    /// A value counts as one, and so does a word with hyphens in it. Of a value's forms, the last counts.
    fn words(&self) -> usize {
        let text = strip(&self.line.text).replace('-', "_").replace("{{", " ").replace("}}", " ");
        let pieces = text.split(['{', '}']).enumerate().map(|(at, piece)| {
            let form = piece.rsplit_once('|').and_then(|(_, last)| last.split_once('='));
            form.filter(|_| at % 2 == 1).map_or(piece.to_owned(), |(_, it)| it.replace('%', "0"))
        });
        String::from_iter(pieces).unicode_words().count()
    }

    fn cells(&self) -> [String; 6] {
        let tags = self.line.tags.iter().map(|tag| format!("#{tag}"));
        let directions = self
            .line
            .variant
            .iter()
            .map(|it| format!("({it})"))
            .chain(self.text.notes.iter().cloned())
            .chain(tags);
        let (id, directions) =
            (self.line.id.clone().unwrap_or_default(), Vec::from_iter(directions).join("\n"));
        [
            id,
            self.written(),
            directions,
            self.cues.join("\n"),
            self.words().to_string(),
            self.text.location.brief(),
        ]
    }
}

fn no_lines(speaker: &str, flows: &[Flow]) -> Failure {
    let known = BTreeSet::from_iter(
        flows.iter().flat_map(Flow::lines).flat_map(|(_, text)| speakers(text)),
    );
    let help = match hint(speaker, known.iter().copied()) {
        _ if known.is_empty() => "; the story has no speakers".to_owned(),
        hint if hint.is_empty() => {
            format!("; among its speakers are {}", listed(known.into_iter().take(24)))
        }
        hint => hint,
    };
    Failure::Usage(format!("the story has no lines for {}{help}", quoted(speaker)))
}
