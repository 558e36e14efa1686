//! Translating what only Yarn has: forms that a value chooses, and ids that hold across nodes.

use crate::support::{Folder, NONE, assert_has, yarn};

#[test]
fn a_line_with_forms_goes_through_a_sheet_and_reads_as_it_did() {
    let body = "<<declare $n = 1>>\n<<declare $g = \"f\">>\n\
        Ann: [select value={$g} other=\"They\" f=\"She\"/] ate [plural value={$n} one=\"a fig\" other=\"% figs\"/]. #line:a\n\
        -> Take the [ordinal value={$n + 1} one=\"%st\" two=\"%nd\" other=\"%th\"/]";
    let folder = Folder::with(&[("s.yarn", &yarn(body))]);
    folder.write("lang/en.ftl", folder.out("strings s.yarn"));
    assert_eq!(folder.codes("s.yarn --lang en", 0), NONE);
    for set in ["n=1", "n=4", "g=x"] {
        let play = format!("play s.yarn --choices 1 --set {set}");
        assert_eq!(folder.out(&format!("{play} --lang en")), folder.out(&play));
    }
    let sheet = folder.out("strings s.yarn --csv --lang en");
    folder.write("fr.csv", sheet.replace("a fig", "une figue"));
    folder.run("strings s.yarn --import fr.csv --lang fr", 0);
    assert_has(&folder.out("play s.yarn --lang fr"), &["Ann: She ate une figue."]);
    assert_has(
        &folder.out("strings s.yarn --script Ann"),
        &["4 words", "{g|f=She|other=They} ate {n|one=a fig|other=% figs}."],
    );
}

#[test]
fn a_translation_follows_an_option_to_another_node_and_a_renamed_variable() {
    let body = "<<declare $gold = 3>>\n-> Pay {$gold} #line:pay";
    let folder = Folder::with(&[("s.yarn", &yarn(body))]);
    folder.write("lang/fr.ftl", folder.out("strings s.yarn").replace("= Pay", "= Payer"));
    let till = "title: Till\n---\n-> Pay {$coins} #line:pay\n===\n";
    folder.write("s.yarn", yarn("<<declare $coins = 3>> // was: $gold\n<<jump Till>>") + till);
    assert_has(&folder.out("play s.yarn --lang fr"), &["Payer 3"]);
    folder.run("strings s.yarn --update lang/fr.ftl", 0);
    assert_has(&folder.read("lang/fr.ftl"), &["Till =\n    .lineu003apay = Payer { $coins }\n"]);
    assert!(!folder.read("lang/fr.ftl").contains("Start"));
}

#[test]
fn a_translator_gets_the_notes_right_above_a_line_and_words_that_are_handed_on() {
    let body = "<<declare $found = \"a key\">>\n<<set $item = $found>>\n// Act one.\n\n// Bored.\n\
        Take {$item}.\n// Meekly.\n-> Yes\n-> No";
    for line_end in ["\n", "\r\n", "\r"] {
        let folder = Folder::with(&[("s.yarn", &yarn(body).replace('\n', line_end))]);
        let strings = folder.out("strings s.yarn");
        assert_has(&strings, &["= a key", "@note Bored.", "@note Yes: Meekly."]);
        assert!(!strings.contains("Act one"), "{strings}");
    }
}

#[test]
fn a_table_is_told_of_a_dropped_value_and_an_unknown_language() {
    let project =
        r#"{ "projectFileVersion": 3, "localisation": { "xx": { "strings": "xx.csv" } } }"#;
    let folder = Folder::with(&[
        ("s.yarnproject", project),
        ("s.yarn", &yarn("That is {2 + 7} gold. #line:a")),
        ("xx.csv", "id,text\nline:a,Gold.\n"),
    ]);
    assert_eq!(folder.codes(". --lang xx", 0), ["dropped-value", "unknown-language"]);
}
