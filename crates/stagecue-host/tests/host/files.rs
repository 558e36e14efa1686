//! Replacing files, and noticing edits.

use std::fs;

use stagecue_host::{Watcher, replace_file};

#[cfg(unix)]
#[test]
fn a_link_stays_a_link_even_before_its_file_is_there() {
    let folder = tempfile::tempdir().unwrap();
    let [link, real, circle] = ["link", "real", "circle"].map(|name| folder.path().join(name));
    std::os::unix::fs::symlink("real", &link).unwrap();
    for content in ["first", "second"] {
        replace_file(&link, content.as_bytes()).unwrap();
        assert!(link.is_symlink());
        assert_eq!(fs::read_to_string(&real).unwrap(), content);
    }
    std::os::unix::fs::symlink("circle", &circle).unwrap();
    assert!(replace_file(&circle, b"").is_err() && circle.is_symlink());
}

#[cfg(unix)]
#[test]
fn a_replaced_file_keeps_its_permissions() {
    use std::os::unix::fs::PermissionsExt;

    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("private");
    fs::write(&file, "old").unwrap();
    fs::set_permissions(&file, fs::Permissions::from_mode(0o600)).unwrap();
    replace_file(&file, b"new").unwrap();
    assert_eq!(file.metadata().unwrap().permissions().mode() & 0o777, 0o600);
}

#[test]
fn a_watcher_tells_once_of_a_file_that_comes_is_replaced_or_goes() {
    let folder = tempfile::tempdir().unwrap();
    let (file, mut watcher) = (folder.path().join("story"), Watcher::default());
    watcher.follow([file.clone()]);
    for content in [Some("one"), Some("three"), None] {
        assert!(!watcher.has_changed());
        match content {
            Some(text) => replace_file(&file, text.as_bytes()).unwrap(),
            None => fs::remove_file(&file).unwrap(),
        }
        watcher.follow([file.clone()]);
        assert!(watcher.has_changed(), "{content:?}");
    }
}
