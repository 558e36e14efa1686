//! Files as people save them, projects, and string tables.

use stagecue::Result;
use stagecue_yarn::{Files, Library, Report, Story};

use crate::support::{Player, assert_has, source};

fn project(json: &str, files: &[(&str, &str)]) -> Result<Story, Report> {
    let library = Library::stand_ins();
    let files = Files::embedded([("game/p.yarnproject", json)].iter().chain(files).copied());
    Story::load("story", files, &["game/p.yarnproject"], library)
}

#[test]
fn a_file_reads_the_same_however_it_was_saved() {
    let clean = source("<<declare $名前 = \"é\">>\n-> Да {$名前}\n    مرحبا\n-> No\n\n-> Next");
    let utf16 = |order: fn(u16) -> [u8; 2]| {
        format!("\u{feff}{clean}").encode_utf16().flat_map(order).collect()
    };
    for bytes in [
        clean.replace('\n', "\r\n").into_bytes(),
        clean.replace('\n', "\r").into_bytes(),
        clean.replace("    ", "\t").into_bytes(),
        clean.replace(' ', "\u{a0}").replace("Да\u{a0}", "Да ").into_bytes(),
        format!("\u{feff}{}", clean.trim_end()).into_bytes(),
        utf16(u16::to_le_bytes),
        utf16(u16::to_be_bytes),
    ] {
        let story =
            Story::load("story", Files::embedded([("a.yarn", bytes)]), &["a.yarn"], Library::new());
        assert_eq!(
            Player::new(story.unwrap(), ()).started().play(&[0, 0]),
            ["? Да é | No", "مرحبا", "? Next"]
        );
    }
}

#[test]
fn a_project_lists_its_files_by_patterns_from_its_folder() {
    let node = |title| format!("title: {title}\n---\n===");
    let (a, b) = (node("A"), node("B"));
    let files = [
        ("game/a.yarn", &*a),
        ("game/in/deep/b.YARN", &b),
        ("game/old/a.yarn", &a),
        ("c.yarn", "faulty"),
    ];
    let json = "{ // mine\n \"ExcludeFiles\": [\"old\",], \"unknown\": 1, }";
    let story = project(json, &files).unwrap();
    assert_eq!(story.paths(), ["game/p.yarnproject", "game/a.yarn", "game/in/deep/b.YARN"]);
    assert_eq!(story.nodes(), ["A", "B"]);
    assert_eq!(project(r#"{"sourceFiles": ["*.yarn"]}"#, &files).unwrap().nodes(), ["A"]);
}

#[test]
fn a_faulty_project_is_refused_at_the_place() {
    let once = source("Hi. <<once>>");
    for (json, fault) in [
        ("{\n\"a\": 1 \"b\": 2}", "p.yarnproject:2:7"),
        (r#"{"projectFileVersion": 9}"#, "write 2, 3 or 4"),
        (r#"{"projectFileVersion": 2}"#, "`once` needs Yarn 3"),
        (r#"{"projectFileVersion": 2.0}"#, "`once` needs Yarn 3"),
        (r#"{"sourceFiles": [1]}"#, "a list of strings"),
        (r#"{"sourceFiles": ["*.txt"]}"#, "no source files"),
        (r#"{"sourceFiles": ["b.yarn"]}"#, "there is no file `game/b.yarn`"),
        (r#"{"sourceFiles": ["../../*.yarn"]}"#, "outside the story's root"),
        (r#"{"excludeFiles": ["old\a.yarn"]}"#, "p.yarnproject:1:23"),
        (r#"{"baseLanguage": "not one"}"#, "a language tag"),
        (&"[".repeat(100_000), "nesting depth"),
    ] {
        assert_has(project(json, &[("game/a.yarn", &once)]).unwrap_err(), fault);
    }
}

#[test]
fn definitions_give_tools_the_types_of_the_games_functions() {
    let definitions = r#"{"Functions": [{"YarnName": "count", "Parameters": [{"Type": "string"}], "ReturnType": "number"}]}"#;
    let load = |body| {
        project(
            r#"{"definitions": "d.ysls.json"}"#,
            &[("game/a.yarn", &source(body)), ("game/d.ysls.json", definitions)],
        )
    };
    assert_eq!(Player::new(load("{count(\"figs\")}").unwrap(), ()).started().play(&[]), ["0"]);
    assert_has(load("{count(1)}").unwrap_err(), "expected a string");
}

const MARKET: &str = "title: Start\n---\n<<declare $n = 5>>\n\
    Seller: [plural value={$n} one=\"% fig\" other=\"% figs\"/], {1 + 1} coins. #line:figs\n\
    -> Yes #line:yes\n-> Yes #shadow:yes\n-> =No \\#1 #line:no\n===";

fn with_table(csv: &str) -> Story {
    let json =
        r#"{"baseLanguage": "en", "localisation": {"en": {}, "pl": {"strings": "../pl.csv"}}}"#;
    project(json, &[("game/a.yarn", MARKET), ("pl.csv", csv)]).unwrap()
}

#[test]
fn a_string_table_translates_lines_and_options_with_its_own_plurals() {
    let csv = "\u{feff}sep=;\r\nText;ID\r\n\
        \"Kupiec: {1} monety; [plural value={0} one=figa few=figi many=fig/]\";line:figs\r\n;\r\nTak;line:yes\r\n";
    let story = with_table(csv);
    assert_eq!(story.languages(), ["pl"]);
    let table = story.translation("pl").unwrap().unwrap();
    assert_has(table.warnings(), "1 of the story's 3 lines are not translated");
    let mut player = Player::new(story, ()).started();
    let line = player.line();
    assert_eq!(table.line(&line).to_string(), "Kupiec: 2 monety; fig");
    line.respond(());
    let choice = table.choice(&player.choice());
    assert_eq!(Vec::from_iter(choice.options.iter().map(|it| &*it.text)), ["Tak", "Tak", "=No #1"]);
}

#[test]
fn the_plural_forms_of_a_small_or_a_renamed_language_are_its_own() {
    let line = source("[plural value={2} one=one two=two other=other/]");
    for language in ["gv", "se", "iw"] {
        let story =
            project(&format!(r#"{{"baseLanguage": "{language}"}}"#), &[("game/a.yarn", &line)]);
        assert_eq!(Player::new(story.unwrap(), ()).started().play(&[]), ["two"], "{language}");
    }
}

#[test]
fn an_exported_table_has_no_formula_and_reads_back_whole() {
    let csv = with_table("").to_csv();
    assert_has(&csv, "en,line:yes,Yes,game/a.yarn,Start,5,85a39ab3,\nen,line:no,'=No #1,");
    let story = with_table(&csv);
    let table = story.translation("pl").unwrap().unwrap();
    assert_eq!(table.warnings().to_string(), "");
    let mut player = Player::new(story, ()).started();
    player.line().respond(());
    let choice = player.choice();
    assert_eq!(table.choice(&choice).options, choice.options);
}

#[test]
fn a_stale_row_is_shown_unless_its_values_may_have_changed_places() {
    let story =
        with_table("id,text,lock\nline:figs,\"{0} za {1}\" ,0123abcd\nline:yes,Tak,0123abcd");
    let table = story.translation("pl").unwrap().unwrap();
    assert_has(table.warnings(), "may have changed places");
    let mut player = Player::new(story, ()).started();
    let line = player.line();
    assert_eq!(table.line(&line).text, "5 figs, 2 coins.");
    line.respond(());
    assert_eq!(table.choice(&player.choice()).options[0].text, "Tak");
}

#[test]
fn a_faulty_row_is_reported_at_its_line() {
    let read = |rows| with_table(&format!("id,text,lock\n{rows}")).translation("pl").unwrap();
    for (row, warning) in [
        ("line:yes,Tak,0123abcd", "`line:yes` was reworded after it was translated"),
        ("line:yes,Tak {0},", "the line has no value `{0}`"),
        ("line:yes,[b]Tak,", "is never closed"),
        ("line:gone,Tak,", "pl.csv:2:1"),
    ] {
        assert_has(read(row).unwrap().warnings(), warning);
    }
    for rows in [
        "line:yes,Tak, tak,85a39ab3",
        "line:yes,\"Tak,\nline:no,Nie,",
        "line:yes,Tak,\"85a39ab3\nline:no,Nie,",
        "line:yes,\"Tak\" rzekł,",
    ] {
        assert_has(read(rows).unwrap_err(), "does not fit the columns");
    }
    assert_has(read("line:yes,Tak,\nline:yes,No tak,").unwrap_err(), "has a row already");
    assert_has(with_table("id,text,Text").translation("pl").unwrap().unwrap_err(), "two columns");
}
