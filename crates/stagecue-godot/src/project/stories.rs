//! Every story below a root, read at once. A faulty one stops only those that need it.

use std::cell::OnceCell;
use std::collections::{BTreeMap, HashMap, HashSet};
use std::rc::Rc;

use stagecue::{Director, Play};
use stagecue_graph::Start;
use stagecue_host::Formats;
use stagecue_story::wording::nearest;
use stagecue_story::{AnyStory, Fault, Files, Report, Source, Span, Value};

use super::kinds::{has_extension, may_be_story};
use super::yarn;
use crate::engine::error::{Error, Result, errors};
use crate::engine::files::{Folder, file_name};
use crate::game::Game;

type Story = Box<dyn AnyStory<Game>>;

pub(crate) struct Stories {
    pub root: Folder,
    pub loaded: Vec<Story>,
    /// The place in `loaded` of all the graphs, which are one story.
    pub graphs: Option<usize>,
    by_path: BTreeMap<String, std::result::Result<usize, Rc<Report>>>,
    /// The node that each Yarn file starts at.
    openings: OnceCell<HashMap<String, String>>,
    /// A Yarn or an ink story plays as a scene that is named after its first file.
    by_scene: HashMap<String, usize>,
}

impl Stories {
    pub(crate) fn load(
        root: Folder,
        formats: &Formats<Game>,
        director: &mut Director<Game>,
    ) -> Self {
        let (files, mut paths) = (root.files(), root.list().files);
        paths.retain(|path| may_be_story(&files, path));
        // A Yarn project has first call on the files that it lists.
        paths.sort_by_key(|path| !has_extension(path, &["yarnproject"]));
        let (graph_paths, others): (Vec<_>, Vec<_>) = paths
            .iter()
            .map(String::as_str)
            .partition(|path| formats.of(&files, path).name() == "graph");

        let (loaded, graphs, by_path, openings, by_scene) = Default::default();
        let mut stories = Self { root, loaded, graphs, by_path, openings, by_scene };
        if let Some(story) = stories.load_graphs(formats, &files, graph_paths) {
            stories.graphs = stories.add(story, director);
        }
        let mut loose = Vec::new();
        for path in others {
            if stories.knows(path) {
                continue;
            }
            let loaded = stories.faulty_project_of(path).map_or_else(
                || formats.of(&files, path).load(&files, &[path]).map_err(Rc::new),
                Err,
            );
            match loaded {
                Ok(story) if has_extension(path, &["yarn"]) => loose.push((path, story)),
                Ok(story) => stories.add_named(path, story, director),
                Err(report) => stories.refuse([path], &report),
            }
        }
        let users = yarn::users(stories.iter().chain(loose.iter().map(|(_, it)| &**it)));
        for (path, story) in loose {
            match yarn::check_unshared(&files, path, &users) {
                Ok(()) => stories.add_named(path, story, director),
                Err(report) => stories.refuse([path], &report.into()),
            }
        }
        stories
    }

    fn load_graphs(
        &mut self,
        formats: &Formats<Game>,
        files: &Files,
        mut paths: Vec<&str>,
    ) -> Option<Story> {
        let mut is_sifted = false;
        loop {
            let format = formats.of(files, paths.first()?);
            let report = match format.load(files, &paths) {
                Ok(story) => return Some(story),
                Err(report) => Rc::new(report),
            };
            if !std::mem::replace(&mut is_sifted, true) {
                paths.retain(|path| {
                    format
                        .load(files, &[path])
                        .map_err(|it| self.refuse([*path], &it.into()))
                        .is_ok()
                });
                continue;
            }
            // These are sound alone but disagree, as on the type of a global.
            let blamed: HashSet<_> = errors(&report).map(|it| &*it.location().path).collect();
            let is_any_left = paths.iter().any(|path| blamed.contains(path));
            self.refuse(
                paths.extract_if(.., |path| !is_any_left || blamed.contains(path)),
                &report,
            );
        }
    }

    /// Alone, one of its files would play with variables of its own.
    fn faulty_project_of(&self, path: &str) -> Option<Rc<Report>> {
        let is_above =
            |project: &str| path.starts_with(&project[..project.rfind('/').map_or(0, |it| it + 1)]);
        let mut projects =
            self.by_path.iter().filter(|(it, _)| has_extension(it, &["yarnproject"]));
        let found =
            projects.find_map(|(project, it)| it.clone().err().filter(|_| is_above(project)));
        found.filter(|_| has_extension(path, &["yarn"]))
    }

    fn add_named(&mut self, path: &str, story: Story, director: &mut Director<Game>) {
        if let Some(index) = self.add(story, director) {
            self.by_scene.insert(file_name(path).to_owned(), index);
        }
    }

    fn add(&mut self, story: Story, director: &mut Director<Game>) -> Option<usize> {
        let (paths, index) = (story.paths(), self.loaded.len());
        if let Err(error) = story.register(director) {
            let fault =
                Fault::error(Span::default(), error.to_string()).help("give the file another name");
            let report = Report::of(&Source::new(paths.first()?, ""), fault);
            self.refuse(paths.iter().map(String::as_str), &report.into());
            return None;
        }
        self.by_path.extend(paths.into_iter().map(|path| (path, Ok(index))));
        self.loaded.push(story);
        Some(index)
    }

    fn refuse<'a>(&mut self, paths: impl IntoIterator<Item = &'a str>, report: &Rc<Report>) {
        self.by_path.extend(paths.into_iter().map(|path| (path.to_owned(), Err(report.clone()))));
    }

    pub(crate) fn iter(&self) -> impl Iterator<Item = &dyn AnyStory<Game>> {
        self.loaded.iter().map(|it| &**it)
    }

    /// The place in `loaded` of the Yarn or ink story that plays as this scene.
    pub(crate) fn of_scene(&self, scene: &str) -> Option<usize> {
        self.by_scene.get(scene).copied()
    }

    pub(crate) fn knows(&self, path: &str) -> bool {
        self.by_path.contains_key(path)
    }

    /// The file whose name is most like that of `path`, whatever their folders and extensions.
    pub(crate) fn nearest(&self, path: &str) -> Option<String> {
        fn stem(path: &str) -> &str {
            file_name(path).split('.').next().unwrap_or_default()
        }
        let paths = || self.by_path.keys().map(String::as_str);
        let like = |part: fn(&str) -> &str| {
            let found = nearest(part(path), paths().map(part))?;
            paths().find(|it| {
                part(it) == found && nearest(stem(path), [stem(it)].into_iter()).is_some()
            })
        };
        like(file_name).or_else(|| like(stem)).map(|it| self.root.join(it))
    }

    /// The faults of a story that was sound in `earlier`.
    pub(crate) fn broken_since(&self, earlier: &Self) -> Option<Error> {
        let mut were_sound = earlier.by_path.iter().filter(|(_, it)| it.is_ok());
        were_sound.find_map(|(path, _)| Some(self.faulty(self.by_path.get(path)?.as_ref().err()?)))
    }

    pub(crate) fn faults(&self) -> impl Iterator<Item = (&str, Error)> {
        self.by_path
            .iter()
            .filter_map(|(path, it)| Some((path.as_str(), self.faulty(it.as_ref().err()?))))
    }

    fn faulty(&self, report: &Report) -> Error {
        self.root.faulty(report.clone())
    }

    /// The path from the root of a file that exists.
    pub(crate) fn path_of<'a>(&self, file: &'a str) -> Result<&'a str> {
        self.root.path_to(file).ok_or_else(|| {
            let root = &self.root;
            Error::misuse(format!(
                "{file} is outside {root}; move it, or set the director's `root`"
            ))
        })
    }

    pub(crate) fn start(
        &self,
        path: &str,
        entry: Option<&str>,
        args: Vec<(String, Value)>,
    ) -> Result<Play<Option<Value>>> {
        let file = self.root.join(path);
        let index = match self.by_path.get(path) {
            Some(found) => *found.as_ref().map_err(|report| self.faulty(report))?,
            None => return Err(self.not_a_story(path)),
        };
        if Some(index) == self.graphs {
            let start = entry.into_iter().fold(Start::graph(path), Start::entry);
            let start = args.into_iter().fold(start, |start, (name, value)| start.arg(name, value));
            return Ok(Play::<Option<Value>>::from(start));
        }
        if !args.is_empty() {
            return Err(Error::misuse(format!("{file} takes no `args`; use `set_variable`")));
        }
        let entry = match entry {
            None if has_extension(path, &["yarn"]) => {
                let opening = self.openings.get_or_init(|| yarn::openings(self.iter())).get(path);
                Some(&**opening.ok_or_else(|| Error::misuse(format!("{file} has no node")))?)
            }
            given => given,
        };
        Ok(self.loaded[index].start(entry).returning())
    }

    fn not_a_story(&self, path: &str) -> Error {
        let file = self.root.join(path);
        match Formats::<Game>::stand_ins().load(&self.root.files(), path) {
            Err(report) if has_extension(path, &["json", "jsonc", "ink"]) => self.faulty(&report),
            _ => Error::misuse(format!(
                "{file} is not among the stories, which are the .json, .c11r, .yarn and \
                 .yarnproject files outside hidden, ignored and addon folders"
            )),
        }
    }
}
