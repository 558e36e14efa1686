//! Reading through Godot, so that a folder and an exported pack are alike.

use std::{fmt, io};

use godot::classes::file_access::ModeFlags;
use godot::classes::{ClassDb, FileAccess};
use godot::prelude::*;
use stagecue_story::{Files, Report};

use super::error::Error;

/// A folder as Godot names it, such as `res://story`.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Folder(String);

/// What is in and below a folder, by path from there.
#[derive(Debug, Default)]
pub(crate) struct Listing {
    pub files: Vec<String>,
    pub folders: Vec<String>,
}

impl Folder {
    /// For paths that are whole already.
    pub(crate) const NONE: Self = Self(String::new());

    pub(crate) fn new(path: &str) -> Self {
        let slash = if path.ends_with('/') { "" } else { "/" };
        Self(format!("{path}{slash}"))
    }

    pub(crate) fn of_game() -> Self {
        Self::new("res://")
    }

    /// The one that holds `file`.
    pub(crate) fn around(file: &str) -> Self {
        Self::new(file.rfind('/').map_or("", |slash| &file[..=slash]))
    }

    pub(crate) fn parent(&self) -> Option<Self> {
        let path = self.0.strip_suffix('/').filter(|path| !path.ends_with('/'))?;
        path.contains('/').then(|| Self::around(path))
    }

    pub(crate) fn join(&self, path: &str) -> String {
        format!("{}{path}", self.0)
    }

    /// The path of `file` from here, if it is in or below this folder.
    pub(crate) fn path_to<'a>(&self, file: &'a str) -> Option<&'a str> {
        file.strip_prefix(&self.0)
    }

    /// The faults of files in this folder.
    pub(crate) fn faulty(&self, report: Report) -> Error {
        Error::Faulty { root: self.clone(), report }
    }

    pub(crate) fn has(&self, path: &str) -> bool {
        FileAccess::file_exists(&self.join(path))
    }

    pub(crate) fn exists(&self) -> bool {
        self.ask("dir_exists_absolute", "").booleanize()
    }

    pub(crate) fn files(&self) -> Files {
        let (to_read, to_list) = (self.clone(), self.clone());
        Files::from_fns(
            move |path| read(&to_read.join(path), Files::FILE_BYTES + 1),
            move || Ok(to_list.list().files),
        )
    }

    /// It leaves out what Godot does, and the addons.
    pub(crate) fn list(&self) -> Listing {
        let mut listing = Listing::default();
        let mut unread = Vec::from_iter(self.exists().then(String::new));
        while let Some(folder) = unread.pop() {
            let within = |method| {
                let names = self.ask(method, &folder).to::<PackedStringArray>();
                let names = names.as_slice().iter().map(GString::to_string);
                Vec::from_iter(
                    names.filter(|it| !it.starts_with('.')).map(|it| folder.clone() + &it),
                )
            };
            listing.files.extend(within("get_files_at"));
            let below = within("get_directories_at").into_iter().map(|it| it + "/");
            unread.extend(below.filter(|it| !self.is_left_out(it)));
            listing.folders.push(folder);
        }
        listing.files.sort_unstable();
        listing
    }

    fn is_left_out(&self, folder: &str) -> bool {
        self.join(folder) == "res://addons/"
            || [".gdignore", "project.godot"]
                .iter()
                .any(|mark| self.has(&format!("{folder}{mark}")))
    }

    fn ask(&self, method: &str, path: &str) -> Variant {
        ClassDb::singleton().class_call_static("DirAccess", method, vslice![self.join(path)])
    }
}

impl fmt::Display for Folder {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

pub(crate) fn file_name(path: &str) -> &str {
    path.rsplit('/').next().unwrap_or(path)
}

/// The first `most` bytes of a file.
pub(crate) fn read(file: &str, most: usize) -> io::Result<Vec<u8>> {
    if !FileAccess::file_exists(file) {
        return Err(io::ErrorKind::NotFound.into());
    }
    let refusal = || io::Error::other(FileAccess::get_open_error().as_str());
    let mut opened = FileAccess::open(file, ModeFlags::READ).ok_or_else(refusal)?;
    let length = opened.get_length().min(most as u64);
    Ok(opened.get_buffer(length.cast_signed()).to_vec())
}

/// A path without its `..`, for one that may be a `uid://`.
pub(crate) fn plain_path(path: &GString) -> String {
    let path =
        ClassDb::singleton().class_call_static("ResourceUID", "ensure_path", &[path.to_variant()]);
    path.stringify().simplify_path().to_string()
}

#[cfg(test)]
mod tests {
    use super::Folder;

    #[test]
    fn parents_end_at_the_scheme() {
        let folders =
            std::iter::successors(Some(Folder::around("res://a/b/c.json")), Folder::parent);
        assert_eq!(Vec::from_iter(folders.map(|it| it.0)), ["res://a/b/", "res://a/", "res://"]);
    }

    #[test]
    fn a_folder_does_not_hold_one_whose_name_only_begins_alike() {
        assert_eq!(Folder::new("res://story").path_to("res://story/a.json"), Some("a.json"));
        assert_eq!(Folder::new("res://story").path_to("res://story2/a.json"), None);
    }
}
