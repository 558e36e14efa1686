//! Pictures of graphs.

use stagecue_graph::{Catalog, Picture, Report, draw};

use crate::support::*;

fn drawn(text: &str, picture: Picture) -> Result<String, Report> {
    draw(&files_of(text), name_of(text), picture, &Catalog::new())
}

#[test]
fn mermaid_has_a_box_for_each_node_and_a_label_for_each_option() {
    let text = graph(
        r#""gold": 1"#,
        r#"{ "id": "hi", "type": "say", "speaker": "Ann", "text": "\"<3\"" },
           { "type": "choice", "options": [{ "text": "Again", "once": true, "next": "hi" }, { "text": "Pay", "if": "gold != 0" }] }"#,
    );
    let expected = r#"flowchart TD
    n0["<b>start</b>"]:::terminal
    n1["<b>say · hi</b><br/>Ann#58; #34;#60;3#34;"]:::speech
    n2["<b>choice</b>"]:::question
    n3["<b>end</b>"]:::terminal
    n0 --> n1
    n1 --> n2
    n2 -->|"Again (once)"| n1
    n2 -->|"Pay (if gold != 0)"| n3
    n2 -->|"otherwise"| n3
"#;
    let mermaid = drawn(&text, Picture::Mermaid).unwrap();
    assert_eq!(mermaid.split("    classDef").next(), Some(expected));
}

#[cfg(feature = "svg")]
#[test]
fn svg_is_well_formed_keeps_text_as_text_and_overlaps_no_boxes() {
    let svg = drawn(EVERYTHING, Picture::Svg).unwrap();
    assert_eq!(svg, drawn(EVERYTHING, Picture::Svg).unwrap());
    let document = roxmltree::Document::parse(&svg).unwrap();
    let elements = |name| document.descendants().filter(move |it| it.has_tag_name(name));
    let text: Vec<_> = elements("text").filter_map(|it| it.text()).collect();
    assert_says(
        text.join(" "),
        &["say · hello", "<&>", "Chat (once)", "gold = gold - (fare - 1) * -2"],
    );
    let boxes: Vec<[f64; 4]> = (elements("rect").skip(1))
        .map(|it| {
            ["x", "y", "width", "height"].map(|side| it.attribute(side).unwrap().parse().unwrap())
        })
        .collect();
    assert!(boxes.len() > 17);
    for (index, a) in boxes.iter().enumerate() {
        assert!(a[0] >= 0.0 && a[1] >= 0.0, "{a:?} is off the page");
        for b in &boxes[..index] {
            let apart =
                |axis: usize| a[axis] + a[axis + 2] <= b[axis] || b[axis] + b[axis + 2] <= a[axis];
            assert!(apart(0) || apart(1), "{a:?} overlaps {b:?}");
        }
    }
}

#[cfg(feature = "svg")]
#[test]
fn a_graph_too_large_for_svg_is_refused_and_still_drawn_as_mermaid() {
    let text = graph("", &r#"{ "type": "say", "text": "A" },"#.repeat(3_000));
    assert_one_error(&drawn(&text, Picture::Svg).unwrap_err(), &["limit", "Mermaid"]);
    assert_eq!(drawn(&text, Picture::Mermaid).unwrap().matches("-->").count(), 3_001);
}

#[cfg(feature = "svg")]
#[test]
fn a_tangle_that_would_take_too_long_to_lay_out_is_refused() {
    let back = r#"{ "type": "if", "branches": [{ "if": true, "next": "top" }] },"#.repeat(300);
    let text = graph("", &format!(r#"{{ "id": "top", "type": "say", "text": "A" }}, {back}"#));
    assert_one_error(&drawn(&text, Picture::Svg).unwrap_err(), &["rows", "5,000"]);
    let options = r#"{ "text": "A" },"#.repeat(2_001);
    let text = graph("", &format!(r#"{{ "type": "choice", "options": [{options}] }}"#));
    assert_one_error(&drawn(&text, Picture::Svg).unwrap_err(), &["arrows", "2,000"]);
}

#[test]
fn mermaid_reads_no_text_as_its_own_syntax() {
    let text =
        r#"{ "type": "choice", "options": [{ "text": "1. direction LR: [a](b)[/a] ~x~ %%" }] }"#;
    let mermaid = drawn(&graph("", text), Picture::Mermaid).unwrap();
    assert_says(mermaid, &["1#46; direction#32;LR#58; [a]#40;b)[/a] #126;x#126; #37;#37;"]);
}
