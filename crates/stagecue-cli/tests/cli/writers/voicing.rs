//! An actor's script.

use crate::support::{Folder, assert_has, yarn};

#[test]
fn a_line_comes_with_all_that_can_be_heard_before_it() {
    let graph = r#"{ "vars": { "n": 0 }, "nodes": [
        { "id": "hi", "type": "say", "speaker": "Maud", "variant": "glad", "text": "Well-met, [b]you[/b] {n + 1}.", "doc": "Warmly." },
        { "type": "choice", "options": [{ "text": "Wait", "next": "wait" }, { "text": "Go", "next": "bye" }, { "text": "Again", "next": "again" }] },
        { "id": "again", "type": "repeat" },
        { "id": "wait", "type": "call", "graph": "inn.json" },
        { "type": "say", "text": "Rain.", "if": "n > 0" },
        { "id": "bye", "type": "say", "speaker": "Maud", "text": "Bye." }] }"#;
    let inn =
        r#"{ "nodes": [{ "type": "say", "speaker": "Tom", "text": "Ale?" }, { "type": "end" }] }"#;
    let folder = Folder::with(&[("g.json", graph), ("inn.json", inn)]);
    assert_eq!(
        folder.out("strings g.json --script Maud --csv"),
        "\u{feff}id,line,directions,after,words,place\n\
         g.json#hi,\"Well-met, [b]you[/b] {n + 1}.\",\"(glad)\nWarmly.\",(the start),3,g.json:2\n\
         g.json#bye,Bye.,,\"> Go\nRain.\nTom: Ale?\",1,g.json:7\n"
    );
    assert_has(
        &folder.run("strings g.json --script Tom", 0),
        &["Tom: 1 line, 1 word", "> Wait", "`stagecue ids`"],
    );
    assert_has(&folder.run("strings g.json --script Muad", 2), &["did you mean `Maud`"]);
}

#[test]
fn yarn_s_lines_come_with_their_comments_and_cues() {
    let body = "-> Stay\n    <<detour Inn>>\n-> Go\n// Sadly.\nMaud: Bye. #line:bye // To herself.";
    let folder = Folder::with(&[("s.yarn", &(yarn(body) + "title: Inn\n---\nTom: Ale?\n===\n"))]);
    assert_has(
        &folder.out("strings s.yarn --script Maud --csv"),
        &["line:bye,Bye.,\"Sadly.\nTo herself.\",\"> Go\nTom: Ale?\",1,s.yarn:7"],
    );
}
