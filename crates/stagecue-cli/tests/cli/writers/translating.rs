//! Translations that follow a story as it changes.

use crate::support::{Folder, NONE, assert_has, yarn};

const SHOP: &str = r#"{ "vars": { "price": 3, "gold": 20 }, "nodes": [
  { "id": "pay", "type": "say", "text": "Pay {price * 2}, keep {gold - 1}.", "doc": "Smug." },
  { "id": "ask", "type": "choice", "options": [{ "id": "yes", "text": "Yes" }, { "id": "no", "text": "No" }] }
] }"#;

/// The shop, with a translation that was made from what `strings` wrote.
fn translated_shop() -> Folder {
    let folder = Folder::with(&[("g.json", SHOP)]);
    folder.write("lang/fr.ftl", format!("### Par Zoé\n\n{}", folder.out("strings g.json")));
    folder.edit(
        "lang/fr.ftl",
        "g-json-pay = Pay { $value-1 }, keep",
        "# À revoir.\ng-json-pay = Paie { $value-1 }, garde",
    );
    folder.edit("lang/fr.ftl", ".yes = Yes\n    .no = No", ".yes = Oui\n    .no = Non");
    assert_eq!(folder.codes("g.json --lang fr", 0), NONE);
    folder
}

#[test]
fn swapped_expressions_keep_their_numbers_before_and_after_an_update() {
    let folder = translated_shop();
    folder.edit("g.json", "Pay {price * 2}, keep {gold - 1}.", "Keep {gold - 1}, pay {price * 2}.");
    for _ in 0..2 {
        assert_has(&folder.out("play g.json --lang fr"), &["Paie 6, garde 19."]);
        assert_eq!(folder.codes("g.json --lang fr", 0), ["reworded"]);
        folder.run("strings g.json --update lang/fr.ftl", 0);
    }
    assert_has(&folder.read("lang/fr.ftl"), &["Paie { $value-2 }, garde { $value-1 }."]);
    folder.edit("lang/fr.ftl", "# @was Pay {price * 2}, keep {gold - 1}.\n", "");
    assert_eq!(folder.codes("g.json --lang fr", 0), NONE);
}

#[test]
fn a_value_that_is_gone_is_never_shown_as_another() {
    let folder = translated_shop();
    folder.edit("g.json", "Pay {price * 2}, keep", "Keep");
    for _ in 0..2 {
        assert_has(
            &folder.run("play g.json --lang fr", 0),
            &["Keep 19.", "broken-message", "fr.ftl:"],
        );
        folder.run("strings g.json --update lang/fr.ftl", 0);
    }
}

#[test]
fn an_update_keeps_the_translator_s_work_and_marks_the_rest() {
    let folder = translated_shop();
    folder.write(
        "lang/fr.ftl",
        folder.read("lang/fr.ftl").replace('\n', "\r\n") + "\r\n## Mots\r\n-or = or\r\n# Fin",
    );
    folder.edit("g.json", r#""id": "pay","#, r#""id": "bill", "was": "pay","#);
    folder.edit(
        "g.json",
        r#"{ "id": "no", "text": "No" }"#,
        r#"{ "id": "later", "text": "Later" }"#,
    );
    assert_has(
        &folder.run("strings g.json --update lang/fr.ftl", 0),
        &["1 to translate", "1 no longer"],
    );
    let file = folder.read("lang/fr.ftl");
    assert_has(
        &file,
        &[
            "### Par Zoé\r\n",
            "# À revoir.\r\n",
            "g-json-bill = Paie",
            ".no = Non",
            "# @unused.no",
            "## Mots\r\n-or = or\r\n# Fin",
        ],
    );
    assert!(!file.contains("g-json-pay"), "{file}");
    assert_eq!(folder.codes("g.json --lang fr", 0), ["untranslated"]);
    folder.run("strings g.json --update lang/fr.ftl", 0);
    assert_eq!(folder.read("lang/fr.ftl"), file);
    folder.edit("lang/fr.ftl", "= Later", "= Plus tard");
    assert_eq!(folder.codes("g.json --lang fr", 0), NONE);
}

#[test]
fn a_translation_follows_a_renamed_variable_and_a_conversion() {
    let graph = r#"{ "vars": { "coins": { "value": 2, "was": "gold" } }, "nodes": [{ "id": "a", "type": "say", "text": "{coins}" }] }"#;
    let folder = Folder::with(&[("g.json", graph), ("lang/fr.ftl", "g-json-a = { $gold } sous")]);
    folder.run("convert g.json g.c11r", 0);
    assert_has(&folder.out("play g.c11r --lang fr"), &["2 sous"]);
    assert_eq!(folder.codes("g.c11r --lang fr", 0), NONE);
}

#[test]
fn the_story_s_own_words_are_translated_and_a_player_s_are_not() {
    let graph = r#"{ "vars": { "hero": "Ann", "who": "", "prize": "", "n": 2 }, "nodes": [
        { "type": "set", "var": "who", "value": "'Guard'" }, { "type": "set", "var": "prize", "value": "'honey'" },
        { "id": "a", "type": "say", "speaker": "{who}", "text": "{prize}, {hero}" },
        { "id": "b", "type": "say", "speaker": "{hero}", "text": "Mm." },
        { "id": "c", "type": "say", "speaker": "Guard {n}", "text": "Hm." }] }"#;
    let script = yarn(
        "<<declare $hero = \"Ann\">>\n<<declare $n = 2>>\n<<set $who = \"Guard\">>\n<<set $prize = \"honey\">>\n\
         {$who}: {$prize}, {$hero}\n{$hero}: Mm.\nGuard {$n}: Hm.",
    );
    for (name, text) in [("g.json", graph), ("s.yarn", &script)] {
        let folder = Folder::with(&[(name, text)]);
        folder.write(
            "lang/fr.ftl",
            folder
                .out(&format!("strings {name}"))
                .replace("= Guard", "= Garde")
                .replace("= honey", "= miel"),
        );
        let played = folder.out(&format!("play {name} --lang fr --set hero=Guard"));
        assert_has(&played, &["Garde: miel, Guard\nGuard: Mm.\nGarde 2: Hm."]);
        assert_eq!(folder.codes(&format!("{name} --lang fr"), 0), NONE);
    }
}

#[test]
fn a_translation_chooses_by_the_variable_of_its_own_file_in_any_format() {
    let file = |gender, more| {
        format!(
            r#"{{ "vars": {{ "g": "{gender}" }}, "nodes": [{{ "id": "a", "type": "say", "text": "Ready." }}{more}] }}"#
        )
    };
    let choose = "{ $g ->\n [f] Prête.\n *[m] Prêt.\n}";
    let french = format!("a-json-a = {choose}\nb-json-a = {choose}\nlineu003aa = {choose}");
    let folder = Folder::with(&[
        ("a.json", &file("f", r#", { "type": "call", "graph": "b.json" }"#)),
        ("b.json", &file("m", "")),
        ("s.yarn", &yarn("<<declare $g = \"m\">>\n<<set $g = \"f\">>\nReady. #line:a")),
        ("lang/fr.ftl", &french),
    ]);
    assert_has(&folder.out("play a.json --lang fr"), &["Prête.\nPrêt.\n"]);
    assert_has(&folder.out("play s.yarn --lang fr"), &["Prête.\n"]);
    assert_eq!(folder.codes(". --lang fr", 0), NONE);
}

#[test]
fn a_shared_name_is_refused_and_an_unknown_language_is_told_of() {
    let graph = r#"{ "nodes": [{ "id": "a.b", "type": "say", "text": "One" }, { "id": "a-b", "type": "say", "text": "Two" }] }"#;
    let folder = Folder::with(&[
        ("g.json", graph),
        ("lang/fr.ftl", "g-json-a-b = Un"),
        ("lang/jp.ftl", "other = x"),
    ]);
    assert_eq!(folder.codes("g.json", 0), ["name-clash"]);
    assert_has(&folder.run("play g.json --lang fr", 1), &["`g-json-a-b`"]);
    assert_has(&folder.run("play g.json --lang jp", 0), &["`jp` is not a known language"]);
}

#[test]
fn a_language_may_have_a_made_up_name_or_a_retired_code() {
    let graph = r#"{ "nodes": [{ "id": "a", "type": "say", "text": "{2}" }] }"#;
    let forms = "g-json-a = { $value-1 ->\n [two] Pair\n *[other] Some { $value-1 }\n}\n";
    let folder =
        Folder::with(&[("g.json", graph), ("lang/pirate.ftl", forms), ("lang/iw.ftl", forms)]);
    assert_has(&folder.run("play g.json --lang pirate", 0), &["Some 2", "[unknown-language]"]);
    assert_eq!(folder.run("play g.json --lang iw", 0), "Pair\n\nThe end.\n");
}

#[test]
fn an_update_that_comes_too_early_hides_no_translation() {
    let graph = r#"{ "nodes": [{ "id": "a", "type": "say", "text": "Hello." }] }"#;
    let folder =
        Folder::with(&[("g.json", graph), ("lang/fr.ftl", "# Mine.\ng-json-a = Salut.\n")]);
    let update = || folder.run("strings . --update lang/fr.ftl", 0);
    folder.edit("g.json", "\"a\"", "\"typo\"");
    update();
    folder.edit("g.json", "\"typo\"", "\"b\"");
    assert_has(&update(), &["1 to translate (@new), 1 no longer"]);
    folder.edit("g.json", "\"b\"", "\"b\", \"was\": [\"a\"]");
    assert_has(&folder.out("play g.json --lang fr"), &["Salut."]);
    assert_has(&update(), &["nothing is left"]);
    assert_has(&folder.read("lang/fr.ftl"), &["# Mine.", "g-json-b = Salut."]);
    assert_eq!(folder.read("lang/fr.ftl").matches(" = ").count(), 1);

    folder.run("convert g.json g.c11r", 0);
    assert_has(&update(), &["nothing is left"]);
    assert_has(&folder.read("lang/fr.ftl"), &["g-c11r-b = Salut.", "g-json-b = Salut."]);
}

#[test]
fn a_trace_is_translated_by_the_variables_of_each_moment() {
    let story = r#"{ "vars": { "gender": "m" }, "nodes": [
        { "id": "back", "type": "say", "text": "You came." },
        { "type": "choice", "options": [{ "text": "Change" }, { "text": "Go", "next": "out" }] },
        { "type": "set", "var": "gender", "value": "'f'", "next": "back" },
        { "id": "out", "type": "end" }
    ] }"#;
    let french = "g-json-back = { $gender ->\n [f] Venue.\n *[m] Venu.\n}";
    let folder = Folder::with(&[("g.json", story), ("lang/fr.ftl", french)]);
    let played = folder.out("play g.json --trace 1,2 --lang fr");
    assert_eq!(
        Vec::from_iter(played.lines().filter(|it| it.contains("Venu"))),
        ["Venu.", "Venue."]
    );
}
