//! What a `.yarnproject` says.

use std::collections::BTreeMap;

use glob::{MatchOptions, Pattern};
use serde_json::Value;
use stagecue::plural::Plurals;
use stagecue_story::wording::{quoted, too_many};
use stagecue_story::{Code, Fault, Faults, FileError, Files, NamedBy, Reader, Report, Source};

use super::definitions;
use super::json::{self, field, span_of, strings, unfit};
use crate::program::Signature;

const PATTERNS: usize = 1_000;

#[derive(Debug, Default)]
pub(crate) struct Settings {
    pub is_yarn_2: bool,
    pub base_language: Option<String>,
    /// The path of each language's string table from the root, or why it has none there.
    pub tables: BTreeMap<String, Result<String, Report>>,
    pub definitions: BTreeMap<String, Signature>,
    /// The project files and definitions that were read.
    pub paths: Vec<String>,
}

impl Settings {
    pub(crate) fn language(&self) -> &str {
        self.base_language.as_deref().unwrap_or("en")
    }

    /// Gives the paths of its sources.
    pub(super) fn add_project(
        &mut self,
        files: &Files,
        reader: &mut Reader<'_>,
        source: &Source,
        report: &mut Report,
    ) -> Vec<String> {
        self.paths.push(source.path().to_owned());
        let Ok(json) = json::parse(source).map_err(|fault| report.add(source, fault)) else {
            return Vec::new();
        };
        let (project, mut faults) = (Project { files, source, json }, Faults::default());
        let parts = [
            self.read_version(&project),
            self.read_languages(&project),
            self.read_definitions(&project, reader, report),
        ];
        parts.into_iter().filter_map(Result::err).for_each(|fault| faults.add(fault));
        let sources = project.sources().map_err(|fault| faults.add(fault)).unwrap_or_default();
        report.add(source, faults);
        sources
    }

    fn read_version(&mut self, project: &Project<'_>) -> Result<(), Fault> {
        const KEY: &str = "projectFileVersion";
        match field(&project.json, KEY).map(Value::as_f64) {
            Some(Some(2.0)) => self.is_yarn_2 = true,
            None | Some(Some(3.0 | 4.0)) => {}
            Some(_) => {
                let fault = Fault::error(
                    span_of(project.source, KEY),
                    "this version of the project file is unknown",
                );
                return Err(fault.help("write 2, 3 or 4"));
            }
        }
        Ok(())
    }

    fn read_languages(&mut self, Project { source, json, .. }: &Project<'_>) -> Result<(), Fault> {
        if let Some(language) = field(json, "baseLanguage") {
            let language = language.as_str().filter(|tag| Plurals::of(tag).is_some());
            let language = language
                .ok_or_else(|| unfit(source, "baseLanguage", "a language tag, such as \"en\""))?;
            self.base_language.get_or_insert_with(|| language.to_owned());
        }
        let Some(languages) = field(json, "localisation") else { return Ok(()) };
        let languages = languages.as_object().filter(|it| it.len() <= PATTERNS);
        for (language, entry) in languages
            .ok_or_else(|| unfit(source, "localisation", "an object of up to 1,000 languages"))?
        {
            let Some(path) = field(entry, "strings") else { continue };
            let path = path.as_str().ok_or_else(|| unfit(source, "strings", "a path"))?;
            let outside = |error: FileError| {
                Report::of(source, Fault::error(span_of(source, path), error.to_string()))
            };
            self.tables
                .insert(language.clone(), Files::resolve(source.path(), path).map_err(outside));
        }
        Ok(())
    }

    /// A file that is not there is only a warning, as the game's own functions are what counts.
    fn read_definitions(
        &mut self,
        project: &Project<'_>,
        reader: &mut Reader<'_>,
        report: &mut Report,
    ) -> Result<(), Fault> {
        let patterns = strings(project.source, &project.json, "definitions")?.unwrap_or_default();
        for pattern in patterns.into_iter().take(PATTERNS) {
            let mut warn = |problem: String| {
                let fault =
                    Fault::warning(span_of(project.source, pattern), problem).code(Code::FILE);
                report.add(
                    project.source,
                    fault.help("its functions are not known; mend the path, or remove it"),
                );
            };
            let Ok(paths) = project.matching(&[pattern]).map_err(|(_, problem)| warn(problem))
            else {
                continue;
            };
            let read = paths.iter().filter_map(|path| {
                reader.read(path, NamedBy::Story).map_err(|it| warn(it.to_string())).ok()
            });
            for file in read.collect::<Vec<_>>() {
                self.paths.push(file.path().to_owned());
                match json::parse(&file) {
                    Ok(json) => self.definitions.extend(definitions::functions(&json)),
                    Err(fault) => report.add(&file, fault),
                }
            }
        }
        Ok(())
    }
}

struct Project<'a> {
    files: &'a Files,
    source: &'a Source,
    json: Value,
}

/// A pattern, and what is wrong with it.
type BadPattern<'a> = (&'a str, String);

impl Project<'_> {
    fn sources(&self) -> Result<Vec<String>, Fault> {
        let wanted = strings(self.source, &self.json, "sourceFiles")?.unwrap_or(vec!["**/*.yarn"]);
        let unwanted = strings(self.source, &self.json, "excludeFiles")?.unwrap_or_default();
        let fault = |(pattern, problem)| {
            Fault::error(span_of(self.source, pattern), problem)
                .help("a pattern is like `**/*.yarn`, from the project's folder")
        };
        let mut paths = self.matching(&wanted).map_err(fault)?;
        let unwanted = self.patterns(&unwanted).map_err(fault)?;
        // Leaving out a folder leaves out what is in it.
        let is_unwanted = |path: &str| {
            let folders = path.match_indices('/').map(|(at, _)| &path[..at]);
            folders.chain([path]).any(|path| matches(&unwanted, path))
        };
        paths.retain(|path| !is_unwanted(path));
        Some(paths)
            .filter(|it| !it.is_empty())
            .ok_or_else(|| fault(("sourceFiles", "the project has no source files".to_owned())))
    }

    /// Plain paths are not looked for, so they also work with files that cannot be listed.
    fn matching<'a>(&self, patterns: &[&'a str]) -> Result<Vec<String>, BadPattern<'a>> {
        let (wild, plain): (Vec<&str>, _) = patterns.iter().partition(|it| it.contains(['*', '?']));
        let resolve = |path| {
            Files::resolve(self.source.path(), path).map_err(|error| (path, error.to_string()))
        };
        let mut paths = plain.into_iter().map(resolve).collect::<Result<Vec<_>, _>>()?;
        if let Some(first) = wild.first() {
            let (patterns, listed) = (self.patterns(&wild)?, self.files.list());
            let listed = listed.map_err(|error| (*first, error.to_string()))?;
            paths.extend(listed.into_iter().filter(|path| matches(&patterns, path)));
        }
        Ok(paths)
    }

    fn patterns<'a>(&self, written: &[&'a str]) -> Result<Vec<Pattern>, BadPattern<'a>> {
        if let Some(extra) = written.get(PATTERNS) {
            return Err((extra, format!("there are {}", too_many("patterns", PATTERNS))));
        }
        let from = Pattern::escape(self.source.path());
        let compile = |&pattern: &&'a str| {
            // Only `*` and `?` have a meaning in Yarn's patterns.
            let path = Files::resolve(&from, &pattern.replace('[', "[[]"))
                .map_err(|it| (pattern, it.to_string()))?;
            let is_tame = path.len() <= 1_000 && path.matches("**").count() <= 4;
            Pattern::new(&path)
                .ok()
                .filter(|_| is_tame)
                .ok_or_else(|| (pattern, format!("{} is no pattern", quoted(pattern))))
        };
        written.iter().map(compile).collect()
    }
}

fn matches(patterns: &[Pattern], path: &str) -> bool {
    let options = MatchOptions {
        case_sensitive: false,
        require_literal_separator: true,
        require_literal_leading_dot: false,
    };
    patterns.iter().any(|pattern| pattern.matches_with(path, options))
}
