//! A round trip through a spreadsheet.

use crate::support::{Folder, NONE, assert_has};

const GRAPH: &str = r#"{ "vars": { "n": 2 }, "nodes": [
  { "id": "sum", "type": "say", "speaker": "Guard", "text": "=1+1, he said" },
  { "id": "figs", "type": "say", "text": "{n} figs" }
] }"#;

fn imported(sheet: &str, status: i32) -> (Folder, String) {
    let folder = Folder::with(&[("g.json", GRAPH), ("fr.csv", sheet)]);
    let said = folder.run("strings g.json --import fr.csv --lang fr", status);
    (folder, said)
}

#[test]
fn a_sheet_is_read_as_spreadsheets_save_it() {
    for sheet in [
        "id,translation\ng-json-sum,\"'=1+1, dit-il\"\ng-json-figs,{ $n } figues\n",
        "\u{feff}Translation;notes;ID\r\n;;\r\n=1+1, dit-il;\"a\nb\";g-json-sum\r\n\r\n{$n} figues;;g-json-figs\r\n;;\r\n",
        "sep=;\nFrench, week 2\n\nid;fr;\ng-json-sum;'=1+1, dit-il;\ng-json-figs; { $n } figues ;",
        "id\ttranslation\ng-json-figs\t{ $n } figues\ng-json-sum\t=1+1, dit-il",
    ] {
        let (folder, _) = imported(sheet, 0);
        assert_has(&folder.out("play g.json --lang fr"), &["Guard: =1+1, dit-il\n2 figues\n"]);
        assert_eq!(folder.codes("g.json --lang fr", 0), NONE);
    }
}

#[test]
fn a_cell_stays_text_and_may_choose() {
    let (folder, _) = imported(
        "id,translation\ng-json-sum,\"* a }\n.b = c\n# d\"\ng-json-figs,\"{ $n ->\n[one] une\n*[other] des\n} figues\"",
        0,
    );
    assert_has(&folder.out("play g.json --lang fr"), &["* a }\n.b = c\n# d\ndes figues\n"]);
    let file = folder.read("lang/fr.ftl");
    folder.write("fr.csv", folder.out("strings g.json --csv --lang fr"));
    assert_has(
        &folder.read("fr.csv"),
        &["\u{feff}id,source,translation", "\"'=1+1, he said\",\"* a "],
    );
    folder.run("strings g.json --import fr.csv --lang fr", 0);
    assert_eq!(folder.read("lang/fr.ftl"), file);
}

#[test]
fn a_faulty_row_is_named_and_nothing_is_imported() {
    for (rows, says) in [
        ("g-json-figs,{ $m } figues", "`$m`"),
        ("g-json-figs,{ figues", "not valid Fluent"),
        ("g-json-sum,Autre", "another translation on line 2"),
        ("g-json-figs,des figues, alors", "does not fit"),
    ] {
        let (folder, said) = imported(&format!("id,translation\ng-json-sum,Bon\n{rows}"), 1);
        assert_has(&said, &["fr.csv:3", says]);
        assert_has(&folder.run("play g.json --lang fr", 1), &["no fr.ftl"]);
    }
    assert_has(&imported("id,text\na,b", 1).1, &["no columns"]);
    assert_has(&imported("id,translation\ngone,Parti", 0).1, &["`gone` is not in the story"]);
}

#[test]
fn a_line_that_was_reworded_while_the_sheet_was_away_is_marked_until_it_is_seen_to() {
    let (folder, _) = imported(
        "id,source,translation\ng-json-sum,He said,Dit-il\ng-json-figs,{ $n } figs,{ $n } figues",
        0,
    );
    assert_eq!(folder.codes("g.json --lang fr", 0), ["reworded"]);
    folder.write("fr.csv", folder.out("strings g.json --csv --lang fr"));
    folder.run("strings g.json --import fr.csv --lang fr", 0);
    assert_eq!(folder.codes("g.json --lang fr", 0), ["reworded"]);
    folder.edit("fr.csv", "Dit-il,He said", "Dit-il,");
    folder.run("strings g.json --import fr.csv --lang fr", 0);
    assert_eq!(folder.codes("g.json --lang fr", 0), NONE);
}

#[test]
fn a_spreadsheet_s_error_is_no_translation_and_a_value_needs_its_sign() {
    let graph =
        r#"{ "vars": { "n": 1 }, "nodes": [{ "id": "a", "type": "say", "text": "- Hi {n}" }] }"#;
    for (cell, says) in
        [("#NAME?", "type `'`"), ("#¿NOMBRE?", "type `'`"), ("Salut {n}", "`{ $n }`")]
    {
        let sheet = format!("id,translation\ng-json-a,{cell}\n");
        let folder = Folder::with(&[("g.json", graph), ("fr.csv", &sheet)]);
        assert_has(&folder.run("strings g.json --import fr.csv --lang fr", 1), &[says]);
    }
}
