//! Numbers, operators, built-in functions, enums and smart variables.

use crate::support::{assert_fails, play};

#[track_caller]
fn assert_shows(pairs: &[(&str, &str)]) {
    for (expression, shown) in pairs {
        assert_eq!(play(&format!("{{{expression}}}"), &[]), [*shown], "{expression}");
    }
}

#[test]
fn numbers_are_f32_and_print_as_in_yarn_spinner() {
    assert_shows(&[
        ("2 / 3", "0.6666667"),
        ("16777217", "16777216"),
        ("987654321", "987654340"),
        ("2000000000", "2E+09"),
        ("0.0001", "0.0001"),
        ("0.0000015", "1.5E-06"),
        ("-0", "-0"),
        ("-1 / 0", "-Infinity"),
        ("0 / 0", "NaN"),
    ]);
}

#[test]
fn operators_bind_as_in_yarn_spinner() {
    assert_shows(&[
        ("2 + 3 * 4 - 6 / 2 / 3", "13"),
        ("8 - 2 - 1", "5"),
        ("true or false and false", "False"),
        ("not false xor true", "False"),
        ("1 + 1 gte 2 is 3 < 4", "True"),
        ("4.5 % 3", "1"),
        ("-7 % 4", "-3"),
        (r#""a\"" + "b" neq "a\"b""#, "False"),
    ]);
}

#[test]
fn logic_never_short_circuits() {
    assert_fails("{true or 1 % 0 == 1}", "division by zero");
}

#[test]
fn the_built_in_functions_give_what_yarn_spinners_do() {
    assert_shows(&[
        ("round(0.5)", "0"),
        ("round(-0.2)", "0"),
        ("round_places(2.345, 1)", "2.3"),
        ("inc(-1.5)", "-1"),
        ("dec(3)", "2"),
        ("ceil(-0.5) + floor(1.5) + int(-1.5)", "0"),
        ("decimal(-2.5)", "-0.5"),
        ("max(min(1, 2), 0)", "1"),
        (r#"number(" 4.5") + number(false)"#, "4.5"),
        (r#"bool("TRUE") and bool(2)"#, "True"),
        (
            r#"format("{0:F1} {0:N0} {0:P0} {0:00000.#} {{{0}}}", 1234.75)"#,
            "1234.8 1,235 123,475% 01234.8 {1234.75}",
        ),
        (r#"format("{0:D3}", 7)"#, "007"),
    ]);
    assert_fails(r#"{number("many")}"#, "`many` is not a number");
    assert_fails(r#"{format("{1}", 0)}"#, "is no pattern");
    assert_fails("{dice(0)}", "no number from 1 to 0");
}

#[test]
fn draws_cover_their_whole_range_and_no_more() {
    let body = "{dice(2)} {random_range(-1, 0)} {floor(random())} {floor(random_range_float(3, 4))}\n\
        <<set $n += 1>>\n<<if $n < 60>>\n<<jump Start>>\n<<endif>>";
    let mut drawn = play(body, &[]);
    drawn.sort();
    drawn.dedup();
    assert_eq!(drawn, ["1 -1 0 3", "1 0 0 3", "2 -1 0 3", "2 0 0 3"]);
}

#[test]
fn a_declaration_holds_wherever_it_stands_and_other_types_are_inferred() {
    let body = "{$a} {$b} [{$c}x/] {$d}.\n<<stop>>\n<<declare $a = -5>>\n<<set $b = $d>>\n<<set $d = $a>>\n<<set $c = \"x\">>";
    assert_eq!(play(body, &[]), ["-5 0 0."]);
}

#[test]
fn a_smart_variable_is_worked_out_at_each_read() {
    let body = "<<declare $twice = $n * 2>>\n<<declare $big = $twice > 5>>\n{$big}\n<<set $n += 3>>\n{$twice} {$big}";
    assert_eq!(play(body, &[]), ["False", "6 True"]);
}

#[test]
fn a_case_takes_its_enum_from_where_it_is_used() {
    let body = "<<enum Sky>>\n<<case Clear>>\n<<case Grey>>\n<<endenum>>\n\
        <<enum Coat>>\n<<case Red = \"red\">>\n<<case Grey = \"grey\">>\n<<endenum>>\n\
        <<declare $coat = .Grey as Coat>>\n<<set $sky = .Grey>>\n{$coat} {$sky} {$sky == Sky.Clear}";
    assert_eq!(play(body, &[]), ["grey 1 False"]);
}
