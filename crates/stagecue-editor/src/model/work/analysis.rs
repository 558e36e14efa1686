//! Which stories a project holds, what is wrong with them, and their outlines.

use std::collections::{BTreeMap, BTreeSet, HashSet};
use std::path::Path;
use std::sync::Arc;

use stagecue::translation::Strings;
use stagecue_graph::Catalog;
use stagecue_host::{Formats, Language, Project, ProjectFile};
use stagecue_story::{AnyStory, Diagnostic, Files, Outline, PlaceId, Report, Severity, Words};

use crate::model::files::kind::{FileKind, language_of};
use crate::model::files::snapshot::{Snapshot, Spot};

/// What a check of the whole project found.
#[derive(Clone, Debug, Default)]
pub(crate) struct Analysis {
    /// Its errors, and then its warnings.
    pub faults: Vec<Problem>,
    pub stories: Vec<Story>,
    /// Each speaker with their variants: those of the project file, or else those in use.
    pub cast: BTreeMap<String, BTreeSet<String>>,
    pub actions: BTreeSet<String>,
    /// The game's blocks, and their listing to compare, unless the project file is at fault.
    pub catalog: Option<(Catalog, String)>,
}

/// An error or a warning.
#[derive(Clone, Debug)]
pub(crate) struct Problem {
    /// Which.
    pub severity: Severity,
    /// What is wrong.
    pub message: String,
    /// What to try.
    pub help: Option<String>,
    /// Where.
    pub spot: Spot,
    /// How many bytes are at fault.
    pub length: usize,
    /// Its line, counting from 1.
    pub line: usize,
}

/// Files that play together.
#[derive(Clone, Debug)]
pub(crate) struct Story {
    pub source: StorySource,
    pub paths: BTreeSet<Arc<str>>,
    /// As of the last time that it had no errors.
    pub chart: Option<Arc<Chart>>,
    pub is_sound: bool,
}

/// The files to load a story by. It is known by the first.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct StorySource(pub Vec<Arc<str>>);

#[derive(Debug)]
pub(crate) struct Chart {
    pub outline: Outline,
    pub start: Option<PlaceId>,
    pub snapshot: Snapshot,
}

impl Problem {
    /// Its message, with its help on the next line.
    pub(crate) fn words(&self) -> String {
        self.help.iter().fold(self.message.clone(), |all, help| format!("{all}\n{help}"))
    }
}

impl StorySource {
    pub(crate) fn load(&self, files: &Files) -> Result<Box<dyn AnyStory>, Report> {
        let paths = Vec::from_iter(self.0.iter().map(|path| &**path));
        Formats::stand_ins()
            .load_all(files, &paths)
            .next()
            .unwrap_or_else(|| Err(Report::default()))
    }

    /// Every story, as `stagecue check` finds them, but with each graph as one that it may start in.
    fn all(snapshot: &Snapshot, files: &Files) -> Vec<Self> {
        // A file that was emptied, or whose making was undone, is no story yet.
        let is_written = |path: &&str| !files.read(path).is_ok_and(|it| it.text().is_empty());
        let paths = snapshot.paths.iter().map(|path| &**path).filter(is_written);
        let mut all = Vec::new();
        for mut paths in Formats::<()>::stand_ins().stories_among(files, paths) {
            paths.sort_by_key(|path| start_rank(path));
            let together =
                if FileKind::of(paths[0]) == Some(FileKind::Yarn) { paths.len() } else { 1 };
            all.extend(
                paths.chunks(together).map(|it| Self(it.iter().map(|&path| path.into()).collect())),
            );
        }
        all
    }
}

impl Analysis {
    /// `earlier` tells which files belong to a story that now has errors.
    pub(crate) fn of(snapshot: &Snapshot, earlier: &Self) -> Self {
        let (files, mut analysis) = (snapshot.files(), Self::default());
        let project = ProjectFile::read(&files);
        let mut reports = Vec::<(StorySource, Report)>::new();
        for source in StorySource::all(snapshot, &files) {
            let first = source.0[0].clone();
            if analysis.stories.iter().any(|story| story.paths.contains(&first)) {
                continue;
            }
            let (mut story, report) = load(snapshot, &files, source);
            if !story.is_sound {
                let was = earlier.stories.iter().find(|it| it.source.0[0] == first);
                story.paths.extend(was.iter().flat_map(|it| it.paths.iter().cloned()));
                if FileKind::of(&first) == Some(FileKind::YarnProject) {
                    let folder = &first[..first.rfind('/').map_or(0, |at| at + 1)];
                    let is_own = |it: &&Arc<str>| {
                        it.starts_with(folder) && FileKind::of(it) == Some(FileKind::Yarn)
                    };
                    story.paths.extend(snapshot.paths.iter().filter(is_own).cloned());
                }
                story.chart = was.and_then(|it| it.chart.clone());
            }
            analysis.stories.retain(|other| !story.paths.contains(&other.source.0[0]));
            reports.retain(|(source, _)| !story.paths.contains(&source.0[0]) || !story.is_sound);
            reports.push((story.source.clone(), report));
            analysis.stories.push(story);
        }
        let sound = analysis.stories.iter().filter(|story| story.is_sound);
        let charts = Vec::from_iter(sound.filter_map(|it| it.chart.clone()));
        let mut reports = Vec::from_iter(reports.into_iter().map(|(_, report)| report));
        match &project {
            Ok(project) => {
                reports.extend(charts.iter().map(|it| project.check_outline(&files, &it.outline)))
            }
            Err(report) => reports.push(report.clone()),
        }
        let is_whole = charts.len() == analysis.stories.len();
        let translations = check_translations(snapshot, is_whole.then_some(&charts));
        // Each new line lacks its translations, which is no news while it is being written.
        let broken = translations.iter().flat_map(Report::diagnostics);
        let broken = broken.filter(|fault| fault.severity() == Severity::Error);
        analysis.list_faults(snapshot, reports.iter().flat_map(Report::diagnostics).chain(broken));
        analysis.gather_names(project.as_ref().ok());
        let catalog = project.ok().map(|it| it.blocks().cloned().unwrap_or_default());
        analysis.catalog = catalog.map(|catalog| (catalog.clone(), catalog.to_json()));
        analysis
    }

    pub(crate) fn story_of(&self, path: &str) -> Option<&Story> {
        // Ink's source stands for its export.
        let export = format!("{path}.json");
        self.stories.iter().find(|it| it.paths.contains(path) || it.paths.contains(&*export))
    }

    fn list_faults<'a>(
        &mut self,
        snapshot: &Snapshot,
        faults: impl Iterator<Item = &'a Diagnostic>,
    ) {
        let mut seen = HashSet::new();
        for fault in faults {
            let location = fault.location();
            if seen.insert((&location.path, location.span, fault.message())) {
                self.faults.push(Problem {
                    severity: fault.severity(),
                    message: fault.message().to_owned(),
                    help: fault.suggestion().map(str::to_owned),
                    spot: snapshot.spot_of(location),
                    length: location.span.range().len(),
                    line: location.line,
                });
            }
        }
        self.faults.sort_by_key(|fault| fault.severity != Severity::Error);
    }

    fn gather_names(&mut self, project: Option<&ProjectFile>) {
        let outlines =
            || self.stories.iter().filter_map(|story| Some(&story.chart.as_ref()?.outline));
        let lines = outlines().flat_map(|it| &it.texts).filter_map(|text| match &text.words {
            Words::Line(line) => {
                Some((line.speaker.clone()?, Vec::from_iter(line.variant.clone())))
            }
            _ => None,
        });
        let cast = project.and_then(ProjectFile::cast);
        let listed =
            cast.into_iter().flatten().map(|(name, it)| (name.clone(), it.variants.clone()));
        for (speaker, variants) in listed.chain(lines.filter(|_| cast.is_none())) {
            self.cast.entry(speaker).or_default().extend(variants);
        }
        self.actions = match project.and_then(ProjectFile::actions) {
            Some(actions) => actions.map(str::to_owned).collect(),
            None => outlines().flat_map(|it| &it.actions).map(|it| it.name.clone()).collect(),
        };
    }
}

/// Without the `charts` of all stories, a Fluent file is only parsed.
fn check_translations(snapshot: &Snapshot, charts: Option<&[Arc<Chart>]>) -> Vec<Report> {
    let tags = Vec::from_iter(snapshot.paths.iter().filter_map(|path| language_of(path)));
    let strings = charts.filter(|_| !tags.is_empty()).map(|charts| {
        let mut strings = Strings::new();
        charts.iter().for_each(|chart| chart.outline.gather(&mut strings));
        strings
    });
    let mut language = Language::new(Project::with_files(snapshot.files()));
    let check = |tag| match language.select::<()>(Path::new(tag), None) {
        Ok(()) => strings.as_ref().map(|strings| language.check(strings)),
        Err(stagecue_host::Error::Faulty(report)) => Some(report),
        Err(_) => None,
    };
    tags.into_iter().filter_map(check).collect()
}

/// How likely a story is to start in this file: the lower, the more.
pub(crate) fn start_rank(path: &str) -> (usize, bool) {
    let stem = path.rsplit('/').next().and_then(|name| name.split('.').next()).unwrap_or(path);
    (path.matches('/').count(), !["main", "start", "story"].contains(&&*stem.to_lowercase()))
}

fn load(snapshot: &Snapshot, files: &Files, source: StorySource) -> (Story, Report) {
    let mut paths = BTreeSet::from_iter(source.0.iter().cloned());
    let (chart, report) = match source.load(files) {
        Ok(story) => {
            paths.extend(story.paths().into_iter().map(Arc::from));
            let outline = story.outline();
            let is_yarn =
                matches!(FileKind::of(&source.0[0]), Some(FileKind::Yarn | FileKind::YarnProject));
            let start = outline
                .iter()
                .find(|(_, place)| !is_yarn || place.name.as_deref() == Some("Start"));
            let chart =
                Chart { start: start.map(|(id, _)| id), outline, snapshot: snapshot.clone() };
            let mut report = story.warnings().clone();
            for tag in story.languages() {
                report.append(story.translation(&tag).and_then(Result::err).unwrap_or_default());
            }
            (Some(Arc::new(chart)), report)
        }
        Err(report) => {
            paths.extend(report.diagnostics().iter().map(|it| it.location().path.clone()));
            (None, report)
        }
    };
    (Story { source, paths, is_sound: chart.is_some(), chart }, report)
}
