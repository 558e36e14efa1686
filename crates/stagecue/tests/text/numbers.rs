//! Numbers by locale. The expected values are CLDR's.

use serde_json::Value;
use stagecue::Line;
use stagecue::translation::Translation;

fn shown(language: &str, message: &str, number: impl Into<Value>) -> String {
    let translation = Translation::parse(language, &format!("m = {message}")).unwrap();
    let text = translation.line(&Line::new("source").id("m").arg("n", number)).text;
    assert_eq!(translation.take_problems(), []);
    text
}

fn forms(language: &str, selector: &str, numbers: &[f64]) -> String {
    let variants =
        ["zero", "one", "two", "few", "many"].map(|form| format!("[{form}] {form}\n")).concat();
    let message = format!("{{ {selector} ->\n{variants}*[other] other\n}}");
    Vec::from_iter(numbers.iter().map(|number| shown(language, &message, *number))).join(" ")
}

#[test]
fn plural_forms_are_those_of_the_language() {
    assert_eq!(forms("ar", "$n", &[0.0, 2.0, 103.0, 111.0, 100.0]), "zero two few many other");
    assert_eq!(forms("lt", "$n", &[21.0, 22.0, 111.0, 1.5]), "one few other many");
    assert_eq!(forms("pt_BR", "$n", &[0.0, 1e6]), "one many");
    assert_eq!(forms("pt-PT", "$n", &[0.0]), "other");
    assert_eq!(forms("ja", "$n", &[1.0]), "other");
    assert_eq!(forms("en", "NUMBER($n, type: \"ordinal\")", &[1.0, 22.0, 13.0]), "one two other");
    assert_eq!(forms("en", "NUMBER($n, minimumFractionDigits: 1)", &[1.0]), "other");
}

#[test]
fn a_language_that_icu4x_leaves_out_has_its_own_forms() {
    for (language, numbers, expected) in [
        ("gv", &[11.0, 22.0, 40.0, 30.0, 1.5][..], "one two few other many"),
        ("kw", &[0.0, 1.0, 22.0, 103.0, 21.0, 101_000.0, 1e6], "zero one two few many two other"),
        ("se-NO", &[1.0, 2.0, 3.0], "one two other"),
        ("ars", &[103.0, 111.0], "few many"),
        ("kab", &[0.0, 1.5, 2.0], "one one other"),
        ("ln", &[0.0, 1.5], "one other"),
        ("lag", &[0.0, 0.5, 2.0], "zero one other"),
        ("shi", &[0.5, 10.0, 2.5], "one few other"),
        ("tzm", &[0.0, 2.0, 11.0, 1_000_011.0], "one other one other"),
        ("haw", &[1.0, 2.0], "one other"),
        ("nb", &[1.0, 2.0], "one other"),
        ("nn", &[1.0, 2.0], "one other"),
    ] {
        assert_eq!(forms(language, "$n", numbers), expected, "{language}");
    }
    assert_eq!(forms("kw", "NUMBER($n, type: \"ordinal\")", &[24.0, 105.0, 6.0]), "one many other");
    assert_eq!(shown("se", "{ $n }", 1987), "1987");
}

#[test]
fn a_number_is_written_as_its_language_and_its_options_have_it() {
    for (language, options, number, expected) in [
        ("de", "", 1234.5, "1.234,5"),
        ("hi", "", 1234567.0, "12,34,567"),
        ("ar-EG", "", 12.0, "١٢"),
        ("en", "", 0.1 + 0.2, "0.3"),
        ("en", ", useGrouping: \"false\"", 1987.0, "1987"),
        ("en", ", minimumFractionDigits: 2", 5.0, "5.00"),
        ("en", ", maximumFractionDigits: 0", 2.5, "3"),
        ("en", ", maximumFractionDigits: 1", -0.04, "0"),
        ("en", ", minimumIntegerDigits: 3", 7.0, "007"),
        ("en", ", maximumSignificantDigits: 2", 1987.0, "2,000"),
        ("en", ", minimumSignificantDigits: 3", 0.5, "0.500"),
        ("en", ", style: \"percent\"", 0.256, "26%"),
        ("de", ", style: \"percent\"", 0.5, "50\u{a0}%"),
    ] {
        assert_eq!(
            shown(language, &format!("{{ NUMBER($n{options}) }}"), number),
            expected,
            "{options}"
        );
    }
    assert_eq!(shown("en", "{ $n }", i64::MAX), "9,223,372,036,854,775,807");
}

#[test]
fn an_unknown_option_or_language_is_told_of() {
    for (language, message, says) in [
        ("en", "{ NUMBER($n, maxFractionDigits: 1) }", "no option `maxFractionDigits`"),
        ("en", "{ NUMBER($n, style: \"currency\") }", "in the text"),
        ("en", "{ NUMBER($n, minimumFractionDigits: 999) }", "0 to 21"),
        ("jp", "x", "not a known language"),
    ] {
        let translation = Translation::parse(language, &format!("m = {message}")).unwrap();
        translation.line(&Line::new("").id("m").arg("n", 1));
        assert!(translation.take_problems()[0].message().contains(says), "{message}");
    }
}

#[test]
fn a_number_with_more_places_than_can_be_counted_leaves_the_source_text() {
    let source = format!("m = {{ 0.{}1 }}", "0".repeat(32_767));
    let translation = Translation::parse("en", &source).unwrap();
    assert_eq!(translation.line(&Line::new("Tiny").id("m")).text, "Tiny");
    assert!(translation.take_problems()[0].message().contains("too long"));
}
