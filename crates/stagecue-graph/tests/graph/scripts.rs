//! What the checker finds in `.c11r` scripts.

use stagecue_graph::{Format, Severity};

use crate::support::*;

const START: &str = r#"<block id="1" type="Event" name="go"/>"#;

#[test]
fn a_script_with_a_broken_link_parses_and_then_fails_the_check() {
    let text = script(
        r#"<item type="12" name="odd" value="x" isconst="false"/>"#,
        r#"<block id="0001" type="IfElse"></block>"#,
        "0001.0>0002.0",
    );
    assert_says(converted(&text, Format::C11r).unwrap(), &[&text]);
    let found = report(&text);
    assert_says(messages(&found, Severity::Error).concat(), &["block `0002`", "absent"]);
    assert_says(messages(&found, Severity::Warning).concat(), &["`12`", "kept as a string"]);
}

#[test]
fn each_kind_of_bad_script_gets_one_error_that_names_it() {
    let say = r#"<block id="2" type="Say" text="A"/>"#;
    let two_values =
        r#"<block id="2" type="End"/><block id="3" type="Now"/><block id="4" type="Now"/>"#;
    let cases: &[(&str, &str, &[&str])] = &[
        (r#"<block id="2" type="IfEsle"/>"#, "1.0>2.0", &["unknown block `IfEsle`", "`IfElse`"]),
        (r#"<block id="2" type="Say" text="A" txet="B"/>"#, "", &["attribute `txet`", "`text`"]),
        (r#"<block id="001" type="End"/>"#, "", &["duplicate block id 1"]),
        (r#"<block id="0x2" type="End"/>"#, "", &["decimal"]),
        (r#"<block id="2"/>"#, "", &["needs `type`"]),
        (r#"<block id="2" type="Event"/>"#, "", &["needs a `name`"]),
        (r#"<block id="2" type="Jump" to="9"/>"#, "", &["unknown node `9`"]),
        (r#"<block id="2" type="IfElse"/>"#, "1.0>2.0", &["`predicate` is missing"]),
        (r#"<block id="2" type="IfElse" predicate="maybe"/>"#, "", &["a bool", "a string"]),
        (
            r#"<block id="2" type="Text" template="{} {}"><arg value="1"/></block>"#,
            "",
            &["one `{}`"],
        ),
        (r#"<blok id="2"/>"#, "", &["unknown element `blok`", "`block`"]),
        (say, "1.1>2.0", &["no output port 1", "0 `next`"]),
        (say, "1.0>2.18446744073709551615", &["no input port", "2 `text`"]),
        (say, "2.0>1.0", &["no input port 0"]),
        (say, "1.0>2.2", &["emits an event", "takes a value"]),
        (two_values, "3.0>2.0", &["emits a value", "takes an event"]),
        (two_values, "3.0>2.1 4.0>2.1", &["already has a link"]),
    ];
    for (blocks, links, words) in cases {
        assert_refused(&script("", &format!("{START}{blocks}"), links), words);
    }
}

#[test]
fn a_cycle_is_an_error_that_lists_its_blocks() {
    let says: String =
        (2..6).map(|id| format!(r#"<block id="{id}" type="Say" text="A"/>"#)).collect();
    let events = script("", &format!("{START}{says}"), "1.0>2.0 2.0>3.0 3.0>4.0 4.0>2.0 4.0>5.0");
    assert_refused(
        &events,
        &["cycle: block 2 (Say) → block 3 (Say) → block 4 (Say) → block 2 (Say) |", "Jump"],
    );
    let values = script("", &format!(r#"{START}<block id="7" type="Not"/>"#), "7.0>7.0");
    assert_refused(&values, &["cycle: block 7 (Not) → block 7 (Not)"]);
}

#[test]
fn variables_take_their_type_from_the_code_or_the_spelling() {
    let items = [
        (1, "True"),
        (2, "7"),
        (3, "7"),
        (4, "7"),
        (0, "7"),
        (0, "0.5"),
        (0, "false"),
        (0, "inf"),
        (9, "7"),
    ];
    let items = items
        .iter()
        .enumerate()
        .map(|(n, (code, value))| format!(r#"<item type="{code}" name="v{n}" value="{value}"/>"#));
    let json = converted(&script(&items.collect::<String>(), START, ""), Format::Json).unwrap();
    let expected = serde_json::json!({
        "v0": true, "v1": 7, "v2": 7.0, "v3": "7", "v4": 7, "v5": 0.5, "v6": false, "v7": "inf", "v8": "7",
    });
    assert_eq!(serde_json::from_str::<serde_json::Value>(&json).unwrap()["vars"], expected);
    assert_refused(
        &script(r#"<item type="2" name="a" value="1.5"/>"#, START, ""),
        &["expected an int, but `1.5`"],
    );
    let twice = r#"<item name="a" value="1"/>"#.repeat(2);
    assert_refused(&script(&twice, START, ""), &["duplicate variable `a`"]);
}

#[test]
fn what_is_not_a_script_is_refused_with_the_cause() {
    assert_refused("<!DOCTYPE c11r [<!ENTITY a 'b'>]><c11r/>", &["DOCTYPE"]);
    assert_refused("<svg/>", &["`<c11r>`"]);
    assert_refused("<c11r/>", &["no `Event`"]);
    assert_refused("<c11r format='3'/>", &["format `3`"]);
    let found = report("<c11r>\n  <blocks é='1' é='2'/></c11r>");
    assert_one_error(&found, &["not XML"]);
    assert_eq!((found.diagnostics()[0].line(), found.diagnostics()[0].column()), (2, 17));
}
