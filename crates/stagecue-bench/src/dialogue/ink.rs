//! The dialogue workloads on bladeink, in the JSON that ink's compiler writes for such stories.

use bladeink::story::Story;
use bladeink::value_type::ValueType;

use super::*;
use crate::contest::time_each;

/// `named` is the knots and the declarations of variables, or `null`.
fn export(body: &str, named: &str) -> String {
    let root = format!(r##"[[{body},["done",{{"#n":"g-0"}}],null],"done",{named}]"##);
    format!(r#"{{"inkVersion":21,"root":{root},"listDefs":{{}}}}"#)
}

fn declare(variables: &str) -> String {
    format!(r#""global decl":["ev",{variables},"/ev","end",null]"#)
}

fn read(json: &str) -> Story {
    Story::new(json).expect("the story is sound")
}

fn text(count: usize) -> String {
    joined(count, |n| format!(r#""^{}","\n""#, line_text(n)))
}

fn next_line(story: &mut Story) -> Option<String> {
    story.can_continue().then(|| story.cont().expect("the story is sound"))
}

fn time_each_line(mut story: Story, last: &str) -> f64 {
    let (mut count, mut ends_well) = (0, false);
    let took = time_each(LINES, || {
        while let Some(line) = next_line(&mut story) {
            (count, ends_well) = (count + 1, line.trim_end() == last);
        }
    });
    assert_eq!((count, ends_well), (LINES, true));
    took
}

pub(crate) fn line() -> f64 {
    time_each_line(read(&export(&text(LINES), "null")), &line_text(LINES - 1))
}

pub(crate) fn looped() -> f64 {
    let top = format!(
        r#""top":["ev",{{"VAR?":"n"}},1,"+","/ev",{{"VAR=":"n","re":true}},
        "^Lap ","ev",{{"VAR?":"n"}},"out","/ev","\n",
        "ev",{{"VAR?":"n"}},{LINES},"<","/ev",{{"->":"top","c":true}},"end",null]"#
    );
    let named = format!("{{{top},{}}}", declare(r#"0,{"VAR=":"n"}"#));
    time_each_line(read(&export(r#"{"->":"top"}"#, &named)), &format!("Lap {LINES}"))
}

pub(crate) fn load() -> f64 {
    let (json, mut story) = (export(&text(LOADED_LINES), "null"), None);
    let took = time_each(1, || story = Some(read(&json)));
    assert_eq!(story.as_mut().and_then(next_line), Some(line_text(0) + "\n"));
    took
}

/// Two lines, and [`VARIABLES`] variables that are 0.
pub(super) fn with_variables() -> String {
    let variables = declare(&joined(VARIABLES, |n| format!(r#"0,{{"VAR=":"v{n}"}}"#)));
    export(&text(2), &format!("{{{variables}}}"))
}

pub(crate) fn save() -> f64 {
    let json = with_variables();
    let (mut saver, mut loader) = (read(&json), read(&json));
    next_line(&mut saver);
    for n in 0..VARIABLES {
        saver
            .set_variable(&format!("v{n}"), &ValueType::Int(n as i32 + 1))
            .expect("it is declared");
    }

    let took = time_each(SAVES, || {
        for _ in 0..SAVES {
            let text = saver.save_state().expect("the story can be saved");
            loader.load_state(&text).expect("the save fits");
        }
    });
    assert_eq!(next_line(&mut loader), Some(line_text(1) + "\n"));
    assert!(matches!(loader.get_variable("v41"), Some(ValueType::Int(42))));
    took
}
