use stagecue_story::{FileError, Files, NamedBy, Source};

#[test]
fn no_spelling_of_a_path_leaves_the_root() {
    for path in ["/x", "\\x", "../../x", "C:/x", "./C:/x", "../c:x", "b/../../C:\\x"] {
        let resolved = Files::resolve("a/from.json", path);
        assert!(matches!(resolved, Err(FileError::Outside { .. })), "{path}: {resolved:?}");
    }
    assert_eq!(Files::resolve("a/from.json", ".\\b/../../c.json").unwrap(), "c.json");
}

#[test]
fn a_byte_order_mark_decides_the_encoding() {
    let text = "\u{FEFF}né 🎭";
    let little = Vec::from_iter(text.encode_utf16().flat_map(u16::to_le_bytes));
    let big = Vec::from_iter(text.encode_utf16().flat_map(u16::to_be_bytes));
    for bytes in [text.as_bytes(), &text.as_bytes()[3..], &little, &big] {
        assert_eq!(Source::decode("a", bytes).unwrap().text(), "né 🎭");
    }
}

#[test]
fn bytes_that_are_not_text_are_refused_with_their_place() {
    for (bytes, place) in [(&b"one\r\ncaf\xE9"[..], (2, 4)), (b"a\0b\0", (1, 2))] {
        let report = Source::decode("a", bytes).unwrap_err();
        let found = &report.diagnostics()[0];
        assert_eq!((found.line(), found.column()), place);
        assert!(found.message().contains("save the file as UTF-8"));
    }
}

#[test]
fn a_span_is_located_by_characters_whatever_the_line_ends() {
    let source = Source::new("a", format!("a\r\nb\rc\n{}x", "é".repeat(1000)));
    let end = source.text().len();
    assert_eq!(source.locate((end - 1..end).into()).to_string(), "a:4:1001");
}

#[test]
fn one_file_under_two_names_is_refused() {
    let caseless = Files::from_fn(|_| Ok(b"same".into()));
    let mut reader = caseless.reader();
    reader.read("Shop.json", NamedBy::Host).unwrap();
    reader.read("./Shop.json", NamedBy::Story).unwrap();
    let second = reader.read("shop.json", NamedBy::Story);
    assert!(matches!(second, Err(FileError::SecondName { first, .. }) if first == "Shop.json"));
}

#[cfg(unix)]
#[test]
fn a_link_to_a_file_that_was_read_is_refused() {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("a"), "text").unwrap();
    std::os::unix::fs::symlink("a", folder.path().join("b")).unwrap();
    let files = Files::folder(folder.path());
    let mut reader = files.reader();
    reader.read("a", NamedBy::Host).unwrap();
    assert!(matches!(reader.read("b", NamedBy::Story), Err(FileError::SecondName { .. })));
}

#[test]
fn a_folder_lists_its_files_but_not_hidden_ones() {
    let folder = tempfile::tempdir().unwrap();
    for path in ["z", "a/b/c", ".git/config"] {
        let file = folder.path().join(path);
        std::fs::create_dir_all(file.parent().unwrap()).unwrap();
        std::fs::write(file, "").unwrap();
    }
    assert_eq!(Files::folder(folder.path()).list().unwrap(), ["a/b/c", "z"]);
}
