//! What the check refuses and warns of, and how it says so.

use stagecue_yarn::Report;

use crate::support::{assert_has, load};

fn said(report: &Report) -> Vec<String> {
    let all = report.diagnostics().iter();
    all.map(|it| {
        format!(
            "{}:{} {}; {}",
            it.line(),
            it.column(),
            it.message(),
            it.suggestion().expect("each has one")
        )
    })
    .collect()
}

#[test]
fn a_fault_shows_its_line_a_caret_and_a_suggestion() {
    let shown = "\
error: unknown function `visted` [unknown-name]
 --> story.yarn:3:6
  |
3 | <<if visted(\"Start\")>>
  |      ^^^^^^
  |
  = help: did you mean `visited`?";
    assert_eq!(load("<<if visted(\"Start\")>>\n<<endif>>").unwrap_err().to_string(), shown);
}

#[test]
fn each_fault_is_said_once_at_its_place() {
    let enums = "<<enum A>><<case X>><<case Y>><<endenum>><<enum B>><<case X>><<endenum>>\n";
    for (body, fault) in [
        (
            "<<if $a = 1>>\n<<endif>>",
            "3:9 expected an operator, but found `=`; to compare, write `==`",
        ),
        (
            "<<set $a = “x”>>",
            "3:12 expected a value, but found `“`; a string stands between straight",
        ),
        ("<<set $a = gold>>", "3:12 `gold` is not a value; a variable begins with `$`"),
        ("<<set $a = True>>", "write `true`"),
        ("<<set $a = \"x>>", "3:12 this string is never closed"),
        ("<<set $a = (1>>", "3:14 expected `)`, but found `>>`"),
        ("<<set $a = 1.>>", "`1.` is not a number"),
        ("<<declare $a>>\n{$a}", "3:13 expected `=` or `to`"),
        ("<<declare $a = 1 as strng>>", "did you mean `string`?"),
        ("<<declare $a = 1 as string>>", "3:16 expected a string, but `1` is a number"),
        (
            "<<declare $a = 1>>\n<<declare $a = 2>>",
            "4:11 this is declared already, at story.yarn:3:11",
        ),
        ("<<declare $a = (1)>>\n<<set $a = 2>>", "4:1 `$a` is a smart variable"),
        ("<<declare $a = $a + 1>>", "depends on a loop"),
        (
            "<<declare $gold = 1>>\n{$golf}",
            "4:2 nothing tells the type of `$golf`; did you mean `$gold`?",
        ),
        ("{\"a\" + 1}", "3:8 expected a string"),
        ("{1 < 2 < 3}", "`1 < 2` is a bool"),
        ("{true + true}", "`+` cannot be used with a bool"),
        ("{min(1)}", "`min` takes 2 values, and here has 1"),
        ("<<call 1>>", "`call` takes one call"),
        ("<<jump {1}>>", "expected a string"),
        ("<<jump $where>>", "or an expression in braces"),
        ("<<wait soon>>", "`soon` is not a number of seconds"),
        ("<<fade", "3:7 expected `>>`, but the line ends"),
        ("<<if true>>", "3:1 this `if` has no `<<endif>>`"),
        ("<<endif>>", "belongs to no `if`"),
        ("<<if true>>\n<<else if true>>\n<<endif>>", "write `<<elseif"),
        ("<<if true>>\n<<else>>\n<<else>>\n<<endif>>", "5:1 this `else` follows an `else`"),
        ("Hi. <<wave>>", "put a command on a line of its own"),
        ("We are #1 here.", "a plain `#` is `\\#`"),
        ("C:\\maps", "3:3 this is no escape"),
        ("->\n    Hi.", "expected some text"),
        ("-> Go\n    ", "indented under an option"),
        ("A #line:a\nB #line:a", "4:9 the line at story.yarn:3:1 has this id already"),
        ("A #line:a\nB #shadow:a", "must read exactly as its original; write `A`"),
        ("A #line:a #shadow:a", "a second id"),
        (&format!("{enums}{{.X}}"), "several enums have this case"),
        (&format!("{enums}{{A.X == B.X}}"), "expected a case of `A`"),
        (&format!("{enums}{{B.Y}}"), "`B` has no case `Y`"),
        ("<<enum A>><<case X = 1>><<case Y>><<endenum>>", "this case has no raw value"),
        ("title: A B\n---\n===", "1:8 `A B` cannot be a title"),
        ("title: A\n---\nHi.", "this node never ends"),
        ("title: A\nHi.\nThere.\n===", "2:1 expected a header"),
        ("title: A\n---\nHi.\ntitle: B\n---\n===", "4:1 a node begins here, inside the one before"),
        ("title: A\n---\n===\ntitle: A\n---\n===", "4:8 there is a node `A` already"),
        ("title: A\nwhen: once\n---\n===\ntitle: A\n---\n===", "5:8 `A` is a node group"),
    ] {
        let said = said(&load(body).expect_err(body));
        assert_eq!(said.len(), 1, "{body}: {said:#?}");
        assert_has(&said[0], fault);
    }
}

#[test]
fn faults_of_every_kind_come_in_one_run_in_file_order() {
    let story = "title: A\n---\n<<set $a = 1 + true>>\n<<if >>\n{nope()}\n<<endif>>\n===\ntitle: A\n---\nx \\y\n===";
    let report = load(story).unwrap_err();
    assert_eq!(Vec::from_iter(report.diagnostics().iter().map(|it| it.line())), [3, 4, 5, 8, 10]);
}

#[test]
fn likely_slips_are_warnings() {
    for (body, warning) in [
        ("<<jump Strat>>", "did you mean `Start`?"),
        ("{visited(\"start\")}", "did you mean `Start`?"),
        ("<<set $has_key = true>>\nOpen. <<if $has_kye>>", "did you mean `$has_key`?"),
        ("<<Set $a = 1>>", "did you mean `set`?"),
        ("<<retrun>>", "did you mean `return`?"),
        ("title: A\ntracking: yes\n---\n===", "write `always` or `never`"),
    ] {
        assert_has(said(load(body).unwrap().warnings()).concat(), warning);
    }
    assert_eq!(
        said(load("<<sit down>>\n<<pump>>\nHi. <<if $from_the_game>>").unwrap().warnings()),
        [""; 0]
    );
}
