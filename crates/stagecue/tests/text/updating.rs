//! A translation that is written again, by an update or from a spreadsheet.

use stagecue::Line;
use stagecue::translation::{Strings, Translation};

fn strings() -> Strings {
    let mut strings = Strings::new();
    strings.add_line(&Line::new("Yes").id("yes"), "a.rs");
    strings
}

fn french(source: &str) -> Translation {
    Translation::parse("fr", source).unwrap()
}

#[test]
fn the_records_of_a_removed_message_pass_to_no_other() {
    let updated = |source: &str| strings().update(&french(source)).text;
    let left_behind = "# @source No\n# @was Never\n";
    assert_eq!(updated(left_behind), updated(""));
    let translated = "# @source Yes\nyes = Oui\n";
    assert_eq!(updated(&format!("{left_behind}{translated}")), updated(translated));
}

#[test]
fn a_cell_that_nobody_touched_changes_nothing() {
    for words in ["Oui\u{a0}", "\u{3000}Oui", "Oui\tda"] {
        let old = french(&format!("yes = {words}"));
        let imported = strings().import(&old, &strings().rows(Some(&old))).unwrap();
        assert_eq!((imported.imported, imported.text), (0, strings().update(&old).text));
    }
}
