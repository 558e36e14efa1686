use std::fs;
use std::path::Path;
use std::process::{Command, Stdio};

use serde_json::Value;
use tempfile::TempDir;

pub(crate) struct Folder(TempDir);

fn outputs(folder: &Path, arguments: &str, status: i32) -> [String; 2] {
    let mut command = Command::new(env!("CARGO_BIN_EXE_stagecue"));
    let output = command
        .args(arguments.split(' '))
        .current_dir(folder)
        .stdin(Stdio::null())
        .output()
        .unwrap();
    let texts = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
    assert_eq!(output.status.code(), Some(status), "`{arguments}`: {}", texts.concat());
    texts
}

/// Gives stdout and then stderr.
pub(crate) fn run(folder: impl AsRef<Path>, arguments: &str, status: i32) -> String {
    outputs(folder.as_ref(), arguments, status).concat()
}

#[track_caller]
pub(crate) fn assert_has(text: &str, parts: &[&str]) {
    parts.iter().for_each(|part| assert!(text.contains(part), "{part:?} is not in:\n{text}"));
}

pub(crate) fn yarn(body: &str) -> String {
    format!("title: Start\n---\n{body}\n===\n")
}

impl Folder {
    pub(crate) fn with(files: &[(&str, &str)]) -> Self {
        let folder = Self(TempDir::new().unwrap());
        files.iter().for_each(|(name, text)| folder.write(name, text));
        folder
    }

    pub(crate) fn write(&self, name: &str, content: impl AsRef<[u8]>) {
        let path = self.0.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, content).unwrap();
    }

    pub(crate) fn bytes(&self, name: &str) -> Vec<u8> {
        fs::read(self.0.path().join(name)).unwrap()
    }

    pub(crate) fn read(&self, name: &str) -> String {
        String::from_utf8(self.bytes(name)).unwrap()
    }

    #[track_caller]
    pub(crate) fn edit(&self, name: &str, from: &str, to: &str) {
        assert_has(&self.read(name), &[from]);
        self.write(name, self.read(name).replace(from, to));
    }

    pub(crate) fn run(&self, arguments: &str, status: i32) -> String {
        run(&self.0, arguments, status)
    }

    pub(crate) fn out(&self, arguments: &str) -> String {
        let [out, _] = outputs(self.0.path(), arguments, 0);
        out
    }

    /// The code of each thing that `check` finds.
    pub(crate) fn codes(&self, arguments: &str, status: i32) -> Vec<String> {
        let [out, _] = outputs(self.0.path(), &format!("check {arguments} --json"), status);
        let found = serde_json::from_str::<Value>(&out).unwrap()["diagnostics"].take();
        found.as_array().unwrap().iter().map(|it| it["code"].as_str().unwrap().to_owned()).collect()
    }
}

pub(crate) const NONE: [&str; 0] = [];
