//! A project in a folder of its own, open in the model.

use std::fs;
use std::path::Path;
use std::time::{Duration, Instant};

use crate::model::{Edit, Editor, Joining, Look, Port, Ruler, Setup, Sheet};
use stagecue_story::Files;
use tempfile::TempDir;

/// Far longer than anything takes. It only keeps a broken test from hanging.
pub(crate) const PATIENCE: Duration = Duration::from_secs(120);

pub(crate) struct Desk {
    pub folder: TempDir,
    pub editor: Editor,
}

/// Every character is as wide as any other.
pub(crate) struct Typewriter;

impl Ruler for Typewriter {
    fn lines(&mut self, text: &str, _: Look, width: f32) -> usize {
        1 + text.chars().count() * 7 / width as usize
    }
}

pub(crate) fn folder(files: &[(&str, &str)]) -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    for (path, text) in files {
        let file = folder.path().join(path);
        fs::create_dir_all(file.parent().unwrap()).unwrap();
        fs::write(file, text).unwrap();
    }
    folder
}

/// A copy of a folder of the repository.
pub(crate) fn copy_of(path: &str) -> TempDir {
    let files = Files::folder(Path::new(env!("CARGO_MANIFEST_DIR")).join("../..").join(path));
    let sources =
        Vec::from_iter(files.list().unwrap().iter().map(|path| files.read(path).unwrap()));
    folder(&Vec::from_iter(sources.iter().map(|it| (it.path(), it.text()))))
}

pub(crate) fn wait_until(editor: &mut Editor, holds: impl Fn(&Editor) -> bool) {
    let started = Instant::now();
    loop {
        editor.poll();
        if editor.is_settled() && holds(editor) {
            return;
        }
        assert!(started.elapsed() < PATIENCE, "it never came to that");
        std::thread::sleep(Duration::from_millis(2));
    }
}

impl Desk {
    /// The first of the files is on show.
    pub(crate) fn new(files: &[(&str, &str)]) -> Self {
        Self::at(folder(files), files[0].0)
    }

    pub(crate) fn at(folder: TempDir, path: &str) -> Self {
        let mut editor = Editor::open(folder.path(), &Setup::default()).unwrap();
        editor.show(path).unwrap();
        Self { folder, editor }
    }

    pub(crate) fn text(&self) -> String {
        self.editor.buffer().unwrap().text().to_string()
    }

    pub(crate) fn text_of(&self, path: &str) -> String {
        self.editor.workspace().buffer(path).unwrap().text().to_string()
    }

    pub(crate) fn on_disk(&self, path: &str) -> String {
        fs::read_to_string(self.folder.path().join(path)).unwrap()
    }

    pub(crate) fn sheet(&self) -> &Sheet {
        self.editor.document().unwrap().sheet()
    }

    pub(crate) fn node(&self, id: &str) -> usize {
        self.sheet().named(id).unwrap()
    }

    pub(crate) fn port(&self, id: &str, row: Option<usize>, field: &str) -> Port {
        Port::at(self.node(id), self.sheet().nodes[self.node(id)].slot(row, field).unwrap())
    }

    #[track_caller]
    pub(crate) fn edit(&mut self, edit: Edit) -> Vec<usize> {
        self.editor.edit(&edit, Joining::Alone).unwrap()
    }

    #[track_caller]
    pub(crate) fn refusal(&mut self, edit: Edit) -> String {
        let before = self.text();
        let why = self.editor.edit(&edit, Joining::Alone).unwrap_err().to_string();
        assert_eq!(self.text(), before);
        why
    }

    pub(crate) fn set(&mut self, id: &str, row: Option<usize>, field: &str, text: &str) {
        let Port { node, slot } = self.port(id, row, field);
        self.edit(Edit::Set { node, slot: slot.unwrap(), text: text.to_owned() });
    }

    pub(crate) fn settle(&mut self) {
        wait_until(&mut self.editor, |_| true);
    }

    pub(crate) fn faults(&mut self) -> Vec<String> {
        self.settle();
        self.editor.analysis().faults.iter().map(|fault| fault.message.clone()).collect()
    }
}

/// The lines that only `old` has, each after a `-`, and then those that only `new` has.
pub(crate) fn changed_lines(old: &str, new: &str) -> Vec<String> {
    let only = |sign: char, text: &str, other: &str| {
        let mut others = Vec::from_iter(other.split_inclusive('\n'));
        let is_own = |line: &&str| {
            others.iter().position(|it| it == line).map(|at| others.remove(at)).is_none()
        };
        Vec::from_iter(
            text.split_inclusive('\n').filter(is_own).map(|line| format!("{sign}{}", line.trim())),
        )
    };
    [only('-', old, new), only('+', new, old)].concat()
}
