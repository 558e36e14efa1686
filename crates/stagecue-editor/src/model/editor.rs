//! A project that is open: which file is on show, and changing it.

use std::collections::HashMap;
use std::fmt;
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use stagecue_graph::Format;
use stagecue_host::{Project, ProjectFile};

use super::board::Ruler;
use super::board::map::Map;
use super::document::Document;
use super::files::buffer::Buffer;
use super::files::history::Joining;
use super::files::kind::FileKind;
use super::files::patch::{Patch, Splice};
use super::files::snapshot::Spot;
use super::files::{Keep, Workspace};
use super::graph::Graph;
use super::graph::completion::{Completions, Names};
use super::graph::edit::Edit;
use super::graph::kinds::Kinds;
use super::graph::rename::Renaming;
use super::graph::sheet::Slot;
use super::preview::Preview;
use super::refusal::Refusal;
use super::upkeep::Upkeep;
use super::work::analysis::{Analysis, start_rank};
use super::work::explorer::Explorer;
use super::work::watch;
use super::work::worker::Wake;

const NEW_JSON: &str = r#"{
  "nodes": [
    { "id": "opening", "type": "say", "text": "", "pos": [0, 0] }
  ]
}
"#;
const NEW_C11R: &str = r#"<c11r>
    <blocks>
        <block id="1" type="Event" name="start"/>
    </blocks>
    <metadata>
        <gui id="1" pos="0;0"/>
    </metadata>
</c11r>
"#;
const NEW_YARN: &str = "title: Start\n---\nOnce upon a time.\n===\n";

/// What an [`Editor`] needs of the program around it.
#[derive(Clone)]
pub(crate) struct Setup {
    /// The folder in which unsaved work is kept, to outlive a kill.
    pub drafts: Option<PathBuf>,
    /// Called from another thread when there is something for [`Editor::poll`] to take up.
    pub wake: Wake,
}

/// An open project.
#[derive(Debug)]
pub(crate) struct Editor {
    pub(super) workspace: Workspace,
    pub(super) kinds: Arc<Kinds>,
    pub(super) current: Option<Arc<str>>,
    /// The graphs that have been on show, unless their text has never been readable.
    pub(super) documents: HashMap<Arc<str>, Document>,
    pub(super) analysis: Arc<Analysis>,
    pub(super) map: Option<Arc<Map>>,
    pub(super) breakpoints: Vec<Spot>,
    pub(super) preview: Preview,
    pub(super) explorer: Explorer,
    pub(super) upkeep: Upkeep,
    kind: FileKind,
}

impl Default for Setup {
    fn default() -> Self {
        Self { drafts: None, wake: Arc::new(|| ()) }
    }
}

impl fmt::Debug for Setup {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Setup").field("drafts", &self.drafts).finish_non_exhaustive()
    }
}

/// # Files
impl Editor {
    /// Opens the project that a folder or a file is in. A story's file need not exist yet.
    ///
    /// # Errors
    ///
    /// If the folder cannot be listed, or the file cannot be read.
    pub(crate) fn open(target: &Path, setup: &Setup) -> Result<Self, Refusal> {
        let is_folder = target.is_dir();
        let inside = if is_folder { target.join(ProjectFile::PATH) } else { target.to_owned() };
        let (project, path) = Project::around(&inside, None)?;
        let root = project.root().to_owned();
        let root = root.join(".").canonicalize().map_err(|cause| Refusal::Folder(root, cause))?;
        let mut workspace = Workspace::new(root.clone(), watch::list(&root)?);
        let project = ProjectFile::read(&workspace.snapshot().files()).ok();
        let catalog = project.and_then(|it| it.blocks().cloned()).unwrap_or_default();
        let upkeep = Upkeep::new(&mut workspace, setup);
        let (current, documents, analysis, map, breakpoints) = Default::default();
        let (preview, explorer) = (Preview::new(&setup.wake), Explorer::new(&setup.wake));
        let (kinds, kind) = (Kinds::new(catalog).into(), FileKind::Text);
        let mut editor = Self {
            workspace,
            kinds,
            current,
            documents,
            analysis,
            map,
            breakpoints,
            preview,
            explorer,
            upkeep,
            kind,
        };
        if is_folder {
            editor.show_first_story(path.trim_end_matches(ProjectFile::PATH));
        } else if editor.workspace.buffer(&path).is_some() || target.exists() {
            editor.show(&path)?;
        } else if FileKind::of(&path).is_some() {
            editor.create(&path)?;
        } else {
            return Err(Refusal::NoSuchTarget(target.to_owned()));
        }
        Ok(editor)
    }

    /// A file with recovered work comes first, and then those in `folder`.
    fn show_first_story(&mut self, folder: &str) {
        let mut paths = self.workspace.paths().to_vec();
        paths.retain(|path| {
            !matches!(FileKind::of(path), Some(FileKind::Text | FileKind::YarnProject))
        });
        paths.sort_by_key(|path| {
            (self.workspace.buffer(path).is_none(), !path.starts_with(folder), start_rank(path))
        });
        if !paths.iter().any(|path| self.show(path).is_ok() && self.kind != FileKind::Text) {
            self.current = None;
        }
    }

    /// Its files.
    pub(crate) fn workspace(&self) -> &Workspace {
        &self.workspace
    }

    /// The file on show.
    pub(crate) fn current(&self) -> Option<&Arc<str>> {
        self.current.as_ref()
    }

    /// The text of that.
    pub(crate) fn buffer(&self) -> Option<&Buffer> {
        self.workspace.buffer(self.current.as_ref()?)
    }

    pub(crate) fn file_kind(&self) -> FileKind {
        self.kind
    }

    /// Puts a file on show.
    ///
    /// # Errors
    ///
    /// If it cannot be read, or is not text.
    pub(crate) fn show(&mut self, path: &str) -> Result<(), Refusal> {
        let path = Arc::from(path);
        self.kind = FileKind::of_text(&path, self.workspace.open(&path)?.text());
        (self.current, self.map) = (Some(path), None);
        self.read_again();
        Ok(())
    }

    /// Begins a graph or a Yarn script, and puts it on show.
    ///
    /// # Errors
    ///
    /// If there is such a file, or its name is outside the project or of no such kind.
    pub(crate) fn create(&mut self, path: &str) -> Result<(), Refusal> {
        let text = match FileKind::of(path) {
            Some(FileKind::Graph(Format::Json)) => NEW_JSON,
            Some(FileKind::Graph(_)) => NEW_C11R,
            Some(FileKind::Yarn) => NEW_YARN,
            _ => return Err(Refusal::UnknownExtension),
        };
        let path = self.workspace.create(path, text)?;
        self.show(&path)
    }

    /// Writes every file that has changed.
    ///
    /// # Errors
    ///
    /// Gives the first that could not be written. The others have been.
    pub(crate) fn save(&mut self) -> Result<(), Refusal> {
        let unsaved = Vec::from_iter(self.workspace.unsaved().cloned());
        let saved = Vec::from_iter(unsaved.iter().map(|path| self.workspace.save(path)));
        self.upkeep.keep_drafts(&self.workspace);
        self.read_again();
        saved.into_iter().collect()
    }

    /// Settles the [conflict](Workspace::conflict).
    pub(crate) fn resolve(&mut self, keep: Keep) {
        if let Some(path) = self.workspace.conflict().cloned() {
            self.workspace.resolve(&path, keep);
            self.read_again();
        }
    }

    /// Gives up whatever is unsaved, so that no later editor recovers it.
    pub(crate) fn discard(&mut self) {
        self.upkeep.leave_drafts(Vec::new());
    }

    /// Waits until whatever is unsaved is safe for the next editor. Call it last.
    pub(crate) fn finish(&mut self) {
        self.upkeep.leave_drafts(self.workspace.drafts());
    }
}

/// # Editing
impl Editor {
    /// The kinds of node that its graphs can have.
    pub(crate) fn kinds(&self) -> &Arc<Kinds> {
        &self.kinds
    }

    /// The file on show, if it is a graph that can be read as it now is.
    pub(crate) fn document(&self) -> Option<&Document> {
        self.documents
            .get(self.current.as_ref()?)
            .filter(|it| self.buffer().is_some_and(|buffer| it.is_current(buffer)))
    }

    /// The same, to change what is selected.
    pub(crate) fn document_mut(&mut self) -> Option<&mut Document> {
        self.document()?;
        self.documents.get_mut(self.current.as_ref()?)
    }

    /// Brings the cards of the graph on show up to date.
    pub(crate) fn arrange(&mut self, ruler: &mut dyn Ruler) {
        if let Some(document) = self.document_mut() {
            document.arrange(ruler);
        }
    }

    /// The map of the story that the file on show is a part of, as of when it last had no errors.
    pub(crate) fn map(&mut self, ruler: &mut dyn Ruler) -> Option<Arc<Map>> {
        let chart = self.analysis.story_of(self.current.as_ref()?)?.chart.as_ref()?;
        Some(self.map.get_or_insert_with(|| Map::new(chart, &self.workspace, ruler).into()).clone())
    }

    /// Changes the graph on show, and any other file that uses a name which changes. It selects the
    /// nodes that are new, and gives them.
    ///
    /// # Errors
    ///
    /// See [`Refusal`].
    pub(crate) fn edit(&mut self, edit: &Edit, joining: Joining) -> Result<Vec<usize>, Refusal> {
        let path = self.current.clone().ok_or(Refusal::Gone)?;
        let document = self.document().ok_or_else(|| Refusal::Unreadable(path.clone()))?;
        let mut renaming = Renaming::of(edit, &path, document.sheet());
        let elsewhere = renaming.as_mut().map(|it| self.rename_elsewhere(it, &path)).transpose()?;
        let document = self.documents.get_mut(&path).ok_or(Refusal::Gone)?;
        let own = document.graph.edit(edit, renaming.as_ref(), &path)?.into_iter();
        let patches = own.map(|patch| (path.clone(), patch)).chain(elsewhere.into_iter().flatten());
        self.workspace.change(patches.collect(), joining);
        let new = document.catch_up(self.workspace.buffer(&path).ok_or(Refusal::Gone)?);
        if matches!(
            edit,
            Edit::Add { .. } | Edit::AddLine { .. } | Edit::WriteLines { .. } | Edit::Paste { .. }
        ) {
            document.select(&new);
        }
        Ok(new)
    }

    /// What a renaming in the file at `path` changes in the others.
    fn rename_elsewhere(
        &mut self,
        renaming: &mut Renaming<'_>,
        path: &str,
    ) -> Result<Vec<(Arc<str>, Patch)>, Refusal> {
        let (graphs, mut patches) = (self.graphs_with(renaming.old_name(), path)?, Vec::new());
        graphs.iter().for_each(|(path, graph)| renaming.note(path, graph.sheet()));
        for (path, mut graph) in graphs {
            patches.extend(graph.follow(renaming, &path)?.into_iter().map(|it| (path.clone(), it)));
        }
        Ok(patches)
    }

    /// The other graphs that may use a name. One that cannot be read would keep the old name unseen.
    fn graphs_with(&mut self, name: &str, but: &str) -> Result<Vec<(Arc<str>, Graph)>, Refusal> {
        let (files, mut graphs) = (self.workspace.snapshot().files(), Vec::new());
        for path in self.workspace.paths().to_vec().into_iter().filter(|it| **it != *but) {
            let Some(source) = Format::from_path(&*path).and_then(|_| files.read(&path).ok())
            else {
                continue;
            };
            let may_have = source.text().contains(name) || source.text().contains(['\\', '&']);
            if let (FileKind::Graph(format), true) =
                (FileKind::of_text(&path, source.text()), may_have)
            {
                match Graph::read(
                    self.workspace.open(&path)?.text().clone(),
                    format,
                    self.kinds.clone(),
                ) {
                    Ok(graph) => graphs.push((path, graph)),
                    Err(_) if source.text().contains(name) => {
                        return Err(Refusal::Unreadable(path));
                    }
                    Err(_) => {}
                }
            }
        }
        Ok(graphs)
    }

    /// Replaces some bytes of the file on show. Bytes that it does not have are left alone.
    pub(crate) fn write(&mut self, range: Range<usize>, text: &str, joining: Joining) {
        let Some((path, buffer)) = self.current.clone().zip(self.buffer()) else { return };
        if buffer.text().get(range.clone()).is_some() {
            let patch = Patch::new(buffer.text(), vec![Splice::replace(range, text)]);
            self.workspace.change(vec![(path, patch)], joining);
            self.read_again();
        }
    }

    /// Takes back the latest step, in whichever file, and shows that.
    pub(crate) fn undo(&mut self) {
        let changed = self.workspace.undo();
        self.show_one_of(&changed.unwrap_or_default());
    }

    /// Makes the step again.
    pub(crate) fn redo(&mut self) {
        let changed = self.workspace.redo();
        self.show_one_of(&changed.unwrap_or_default());
    }

    fn show_one_of(&mut self, paths: &[Arc<str>]) {
        let shown = self.current.clone().filter(|current| paths.contains(current));
        if let Some(path) = shown.as_ref().or(paths.first()) {
            // It is open, so it cannot fail to be read.
            let _ = self.show(path);
        }
    }

    /// What could be typed at the offset `caret` of a field that holds `text`.
    pub(crate) fn complete(
        &self,
        node: usize,
        slot: Slot,
        text: &str,
        caret: usize,
    ) -> Completions {
        let names = self.current.as_ref().zip(self.document()).map(|(path, document)| Names {
            path,
            sheet: document.sheet(),
            kinds: &self.kinds,
            analysis: &self.analysis,
            paths: self.workspace.paths(),
        });
        names.and_then(|it| it.complete(node, slot, text, caret)).unwrap_or_default()
    }

    /// Brings the graph on show up to its text.
    pub(super) fn read_again(&mut self) {
        let Some((path, buffer)) =
            self.current.as_ref().and_then(|it| Some((it, self.workspace.buffer(it)?)))
        else {
            return;
        };
        if self.kind == FileKind::Text {
            self.kind = FileKind::of_text(path, buffer.text());
        }
        let FileKind::Graph(format) = self.kind else { return };
        match self.documents.get_mut(path) {
            Some(document) if document.is_current(buffer) => {}
            Some(document) => {
                if document.graph.reread(buffer.text().clone()).is_ok() {
                    document.catch_up(buffer);
                }
            }
            None => self.documents.extend(
                Document::read(path, buffer, format, &self.kinds).map(|it| (path.clone(), it)),
            ),
        }
    }
}
