//! What expressions and text give.

use crate::stage::*;
use crate::support::*;

const VARS: &str = r#""zero": 0, "half": 0.5, "größe": 2, "名前": "{zero} [b]""#;

fn saying(text: &str) -> String {
    graph(VARS, &serde_json::json!({ "id": "sum", "type": "say", "text": text }).to_string())
}

#[test]
fn expressions_give_what_the_manual_says() {
    let cases = [
        ("{1 + 2 * 3} {(1 + 2) * 3} {10 - 4 - 3} {2 * -größe} {--größe}", "7 9 3 -4 2"),
        (
            "{-7 / 2} {-7 % 2} {7 % -2} {7 / 2.0} {7.5 % 2} {half * 4} {1e3} {.5}",
            "-3 -1 1 3.5 1.5 2 1000 0.5",
        ),
        ("{0.0 * -1} {-(0)}", "0 0"),
        ("{-9223372036854775808} {-9223372036854775808 % -1}", "-9223372036854775808 0"),
        (
            "{not 1 > 2 and true} {true or false and false} {!true || !false && true}",
            "true true true",
        ),
        (
            "{1 < größe < 3} {3 > 2 > 2} {1 < 2 == 2 <= 2} {1 == 1.0} {'a' < 'b'}",
            "true false true true true",
        ),
        (
            "{false and 1 / zero == 0} {true or 1 / zero == 0} {2 < 1 < 1 / zero}",
            "false true false",
        ),
        (
            "{abs(-2)} {min(3, 1, 2)} {max(1, 2.5)} {clamp(9, 0, 5)} {pow(2, 10)} {sqrt(9)}",
            "2 1 2.5 5 1024 3",
        ),
        (
            "{floor(-1.5)} {ceil(1.2)} {round(2.5)} {int(-1.9)} {int(' 12 ')} {float('1.5')}",
            "-2 2 3 -1 12 1.5",
        ),
        (
            "{len('né🦀')} {upper('ß')} {lower('É')} {trim(' a ')} {substring('né🦀!', 1, 2)}",
            "3 SS é a é🦀",
        ),
        (
            "{contains('abc', 'b')} {starts_with('abc', 'b')} {ends_with('abc', 'c')}",
            "true false true",
        ),
        (r#"{replace('a-b', '-', '+') + str(1)} {'}\''} {"x"}"#, "a+b1 }' x"),
        ("  {{zero}} }} } ] [[a]\t\n", "  {zero} } } ] [a]\t\n"),
    ];
    for (text, expected) in cases {
        assert_eq!(play(&saying(text), ""), [expected, "= none"]);
    }
}

#[test]
fn a_substituted_value_is_never_read_again() {
    assert_eq!(play(&saying("[i]{名前}[/i]{'[[' + '{{'}"), "")[0], "{zero} [b][[{{");
    let option = r#"{ "type": "choice", "options": [{ "text": "{名前}" }] }"#;
    assert_eq!(play(&graph(VARS, option), ""), ["? {zero} [b]"]);
}

#[test]
fn arithmetic_that_has_no_answer_fails_the_run_and_names_the_node() {
    let cases = [
        ("1 / zero", "division by zero"),
        ("1 % zero", "division by zero"),
        ("half / zero", "division by zero"),
        ("9223372036854775807 + 1", "overflow"),
        ("-9223372036854775808 / -1", "overflow"),
        ("-(-9223372036854775808)", "overflow"),
        ("abs(-9223372036854775808)", "overflow"),
        ("pow(2, 63)", "overflow"),
        ("1e308 * 10", "overflow"),
        ("int(1e19)", "overflow"),
        ("sqrt(-1)", "not a real number"),
        ("int('ten')", "not a number"),
        ("clamp(1, 2, 0)", "low is above high"),
        ("substring('a', -1, 1)", "negative"),
    ];
    for (expression, cause) in cases {
        assert_says(failure(&saying(&format!("{{{expression}}}"))), &[cause, "`sum`", "g.json:1:"]);
    }
}

#[test]
fn a_very_long_expression_overflows_no_stack() {
    let text = saying(&format!("{{zero{}}}", " + 1".repeat(20_000)));
    assert_eq!(play(&text, "")[0], "20000");
    assert_eq!(play(&converted(&text, stagecue_graph::Format::Json).unwrap(), "")[0], "20000");
}
