//! The same graph as other editors and systems save it.

use stagecue_graph::{Catalog, Files, Format, Report, convert};

use crate::support::*;

const PLAIN: &str = r#"{
  "vars": { "金": 3 },
  "nodes": [
    { "id": "привет", "type": "say", "text": "Ça va, 🦀? {金}", "next": "привет" }
  ]
}"#;

fn reading(name: &str, bytes: Vec<u8>) -> Result<String, Report> {
    convert(&Files::embedded([(name, bytes)]), name, Format::Json, &Catalog::new())
}

fn utf16(text: &str, bytes: fn(u16) -> [u8; 2]) -> Vec<u8> {
    text.encode_utf16().flat_map(bytes).collect()
}

#[test]
fn any_usual_encoding_and_line_end_reads_alike() {
    let expected = converted(PLAIN, Format::Json).unwrap();
    assert_says(&expected, &["Ça va, 🦀? {金}"]);
    let xml = converted(PLAIN, Format::C11r).unwrap();
    for (name, text) in [("g.json", PLAIN), ("G.C11R", &xml), ("g.txt", PLAIN), ("g", &xml)] {
        let marked = format!("\u{FEFF}{}", text.replace('\n', "\r\n"));
        let declared = marked.replace("UTF-8", "UTF-16");
        let forms = [
            marked.clone().into_bytes(),
            text.replace('\n', "\r").into_bytes(),
            format!("\n{text}\n\n").into_bytes(),
            utf16(&declared, u16::to_le_bytes),
            utf16(&declared, u16::to_be_bytes),
        ];
        for form in forms {
            assert_eq!(reading(name, form).unwrap(), expected);
        }
    }
}

#[test]
fn xml_that_is_kept_as_written_keeps_each_line_end_of_any_kind() {
    let xml =
        "<c11r><godot>a\r\r\nb\rc</godot><blocks><block id='1' type='Event'/></blocks></c11r>";
    assert_says(converted(xml, Format::C11r).unwrap(), &["a\n\nb\nc"]);
    assert_says(converted(xml, Format::Json).unwrap(), &[r"a\n\nb\nc"]);
}

#[test]
fn trailing_commas_nulls_escapes_and_any_case_of_type_read_alike() {
    let loose = r#"{ "nodes": [{ "text": "\u00c7a va, \ud83e\udd80? {金}", "type": "SAY", "speaker": null,
        "tags": null, "pos": null, "next": "привет", "id": "привет", },], "format": null,
        "vars": { "金": { "value": 3, "scope": null, "const": null, }, }, }"#;
    assert_eq!(converted(loose, Format::Json).unwrap(), converted(PLAIN, Format::Json).unwrap());
}

#[test]
fn a_legacy_or_broken_encoding_is_refused_at_its_place() {
    let found = reading("g.json", b"{\n \"doc\": \"\xC7a\", \"nodes\": [] }".to_vec()).unwrap_err();
    assert_says(found, &["UTF-8", "g.json:2:10"]);
    let mut cut = utf16("\u{FEFF}{ \"nodes\": [] }", u16::to_le_bytes);
    cut.pop();
    assert_one_error(&reading("g.json", cut).unwrap_err(), &["UTF-16"]);
}

#[test]
fn what_a_word_processor_or_a_web_page_leaves_behind_is_named() {
    assert_refused("{ “nodes”: [] }", &["straight double quotes"]);
    assert_refused("```json\n{ \"nodes\": [] }\n```", &["Markdown fence"]);
    assert_refused(&graph("", r#"{ "type": "end", "value": "2 – 1" }"#), &["plain `-`"]);
    assert_refused("<c11r><block id='1'\u{A0}type='End'/></c11r>", &["no-break space"]);
}
