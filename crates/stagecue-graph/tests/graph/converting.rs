//! What converting keeps, and what it refuses.

use stagecue_graph::Format::{C11r, Json};

use crate::support::*;

#[test]
fn every_type_of_node_comes_back_from_c11r_to_the_letter() {
    let xml = converted(EVERYTHING, C11r).unwrap();
    assert_clean(&xml);
    assert_eq!(converted(&xml, Json).unwrap(), EVERYTHING.replace("\r\n", "\n"));
}

#[test]
fn inserting_a_node_changes_only_the_lines_about_it() {
    let before = converted(EVERYTHING, C11r).unwrap();
    let inserted = r#"{ "type": "say", "text": "New" }, { "type": "set","#;
    let after = converted(&EVERYTHING.replacen(r#"{ "type": "set","#, inserted, 1), C11r).unwrap();
    let only_in = |a: &str, b: &str| a.lines().filter(|line| !b.contains(line)).count();
    // The choice's two links now lead to the new block, which has one of its own.
    assert_eq!((only_in(&before, &after), only_in(&after, &before)), (2, 4));
}

#[test]
fn comments_in_the_file_stay_with_their_node() {
    let text = r#"// About the file
        { "nodes": [
          // Above
          { "type": "say", /* Inside */ "text": "A" }, // Beside
          { "type": "end" }
        ] }"#;
    let json = converted(&converted(text, C11r).unwrap(), Json).unwrap();
    let json: serde_json::Value = serde_json::from_str(&json).unwrap();
    assert_eq!(json["comment"], "About the file");
    assert_eq!(json["nodes"][0]["comment"], serde_json::json!(["Above", "Inside", "Beside"]));
    assert_eq!(json["nodes"][1].get("comment"), None);
}

#[test]
fn an_editors_sections_and_notes_survive_a_trip_through_json() {
    let kept = [
        r#"<godot uid="0042"></godot>"#,
        r#"<dependencies><res guid="7" path="res://never/opened"/></dependencies>"#,
        r#"<zoom level="2"/>"#,
        r#"<doc id="2">Says it</doc>"#,
        r#"<gui id="2" pos="1.2;3.6"/>"#,
        r#"<comment id="2" pos="1;2">Beside it</comment>"#,
    ];
    let text = format!(
        r#"<c11r>{}{}<blocks><block id="1" type="Event" name="go"/><!-- Above it --><block id="2" type="Say"/>
        <block id="3" type="Now"/></blocks><connections>
        <link left_id="1" left_port="0" right_id="2" right_port="0"/>
        <link left_id="3" left_port="0" right_id="2" right_port="2"/></connections>
        <metadata>{}<doc id="3">On a part</doc><comment id="99">Adrift</comment></metadata></c11r>"#,
        kept[0],
        kept[1],
        kept[2..].concat()
    );
    let back = converted(&converted(&text, Json).unwrap(), C11r).unwrap();
    assert_says(&back, &kept);
    assert_says(
        &back,
        &[r#"<comment id="2">Above it<"#, r#"<comment id="2">On a part<"#, "<comment>Adrift<"],
    );
}

#[test]
fn what_json_cannot_express_is_refused_by_its_block() {
    let blocks = r#"<block id="1" type="Event" name="go"/><block id="2" type="Action" name="roll"/>
                    <block id="3" type="End"/>"#;
    let fan_out = converted(&script("", blocks, "1.0>2.0 1.0>3.0"), Json).unwrap_err();
    assert_one_error(&fan_out, &["block 1", "several links"]);
    let linked_reply = converted(&script("", blocks, "1.0>2.0 2.0>3.0 2.1>3.1"), Json).unwrap_err();
    assert_one_error(&linked_reply, &["block 2", "variable"]);
}

#[test]
fn a_script_that_would_break_a_limit_as_json_is_refused() {
    let nots: String =
        (3..200).map(|id| format!(r#"<block id="{id}" type="Not" value="true"/>"#)).collect();
    let links: String = (3..199).map(|id| format!("{}.0>{id}.0 ", id + 1)).collect();
    let blocks =
        format!(r#"<block id="1" type="Event" name="go"/><block id="2" type="End"/>{nots}"#);
    let refused = converted(&script("", &blocks, &format!("1.0>2.0 3.0>2.1 {links}")), Json);
    assert_one_error(&refused.unwrap_err(), &["limit of 128"]);
}

#[test]
fn a_graph_with_errors_is_not_converted() {
    let refused = converted(&graph("", r#"{ "type": "say", "text": "A", "nxet": "b" }"#), C11r);
    assert_one_error(&refused.unwrap_err(), &["nxet"]);
}

fn there_and_back(text: &str) -> serde_json::Value {
    serde_json::from_str(&converted(&converted(text, C11r).unwrap(), Json).unwrap()).unwrap()
}

#[test]
fn long_lists_far_positions_and_white_space_come_back() {
    let node = serde_json::json!({
        "type": "end", "value": format!("max({}min(1, 2, 3))", "1, ".repeat(300)),
        "doc": "  one\n", "comment": " two ", "pos": [1e20, -0.5],
    });
    assert_eq!(there_and_back(&graph("", &node.to_string()))["nodes"][0], node);
}

#[test]
fn a_graph_that_names_its_own_file_still_calls_itself() {
    let calls =
        r#"{ "type": "call", "graph": "./g.json" }, { "type": "schedule", "scene": "g.json" }"#;
    let expected = serde_json::json!([{ "type": "call" }, { "type": "schedule" }]);
    assert_eq!(there_and_back(&graph("", calls))["nodes"], expected);
}

#[test]
fn a_namespace_and_the_positions_of_pure_blocks_survive_a_trip_through_json() {
    let blocks = r#"<block id="1" type="Event"/><block id="2" type="Say"/>
                    <block id="3" type="Abs"/><block id="4" type="Now"/>"#;
    let metadata =
        r#"<metadata><ed:zoom/><gui id="3" pos="3;30"/><gui id="4" pos="4;40"/></metadata></c11r>"#;
    let text = script("", blocks, "1.0>2.0 3.0>2.2 4.0>3.0").replace("</c11r>", metadata);
    let text = text.replace("<c11r>", "<?xml\n version='1.0'?><c11r xmlns:ed='urn:ed'>");
    let back = converted(&converted(&text, Json).unwrap(), C11r).unwrap();
    assert_says(&back, &[r#"<ed:zoom xmlns:ed="urn:ed"/>"#]);
    for (kind, position) in [("Abs", "3;30"), ("Now", "4;40")] {
        let block = back.lines().find(|line| line.contains(&format!("type=\"{kind}\""))).unwrap();
        let id = block.split('"').nth(1).unwrap();
        assert_says(&back, &[&format!(r#"<gui id="{id}" pos="{position}"/>"#)]);
    }
}
