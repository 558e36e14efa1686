//! Running the command in a folder of the test's own.

use std::fs;
use std::path::Path;
use std::process::{Command, Output, Stdio};

use serde_json::Value;
use tempfile::TempDir;

pub(crate) const BINARY: &str = env!("CARGO_BIN_EXE_stagecue");
pub(crate) const LIGHTHOUSE: &str =
    concat!(env!("CARGO_MANIFEST_DIR"), "/../../examples/lighthouse");

pub(crate) struct Folder(TempDir);

#[derive(Debug)]
pub(crate) struct Ran {
    pub(crate) status: i32,
    pub(crate) out: String,
    pub(crate) err: String,
}

pub(crate) fn command(folder: impl AsRef<Path>, arguments: &str) -> Command {
    let mut command = Command::new(BINARY);
    command.args(arguments.split_whitespace()).current_dir(folder).stdin(Stdio::null());
    command
}

pub(crate) fn attempt(folder: impl AsRef<Path>, arguments: &str) -> Ran {
    command(&folder, arguments).output().unwrap().into()
}

/// Gives stdout and then stderr.
#[track_caller]
pub(crate) fn run(folder: impl AsRef<Path>, arguments: &str, status: i32) -> String {
    let ran = attempt(folder, arguments).exited(status);
    ran.out + &ran.err
}

impl From<Output> for Ran {
    fn from(output: Output) -> Self {
        let [out, err] = [output.stdout, output.stderr].map(|it| String::from_utf8(it).unwrap());
        Self { status: output.status.code().unwrap(), out, err }
    }
}

impl Ran {
    #[track_caller]
    pub(crate) fn exited(self, status: i32) -> Self {
        self.assert(status, &[]);
        self
    }

    /// `words` are looked for in stderr.
    #[track_caller]
    pub(crate) fn assert(&self, status: i32, words: &[&str]) {
        assert_eq!(self.status, status, "{}{}", self.out, self.err);
        assert_has(&self.err, words);
    }

    #[track_caller]
    pub(crate) fn events(&self) -> Vec<Value> {
        self.assert(0, &[]);
        self.out.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
    }
}

#[track_caller]
pub(crate) fn assert_has(text: &str, parts: &[&str]) {
    parts.iter().for_each(|part| assert!(text.contains(part), "{part:?} is not in:\n{text}"));
}

pub(crate) fn yarn(body: &str) -> String {
    format!("title: Start\n---\n{body}\n===\n")
}

impl AsRef<Path> for Folder {
    fn as_ref(&self) -> &Path {
        self.0.path()
    }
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

    pub(crate) fn attempt(&self, arguments: &str) -> Ran {
        attempt(self, arguments)
    }

    #[track_caller]
    pub(crate) fn run(&self, arguments: &str, status: i32) -> String {
        run(&self.0, arguments, status)
    }

    #[track_caller]
    pub(crate) fn out(&self, arguments: &str) -> String {
        self.attempt(arguments).exited(0).out
    }

    /// The code of each thing that `check` finds.
    pub(crate) fn codes(&self, arguments: &str, status: i32) -> Vec<String> {
        let out = self.attempt(&format!("check {arguments} --json")).exited(status).out;
        let found = serde_json::from_str::<Value>(&out).unwrap()["diagnostics"].take();
        found.as_array().unwrap().iter().map(|it| it["code"].as_str().unwrap().to_owned()).collect()
    }
}

pub(crate) const NONE: [&str; 0] = [];
