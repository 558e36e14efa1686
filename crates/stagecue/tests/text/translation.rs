use stagecue::markup::strip;
use stagecue::translation::{Strings, Translation};
use stagecue::{Backlog, Choice, Director, Line, Result, Said, Scene};

fn polish(source: &str) -> Translation {
    Translation::parse("pl", source).unwrap()
}

#[test]
fn plurals_follow_the_rules_of_the_language() {
    let coins = polish("c = { $n ->\n [one] moneta\n [few] monety\n *[many] monet\n}");
    let words = [1, 3, 5, 22].map(|n| coins.line(&Line::new("coins").id("c").arg("n", n)).text);
    assert_eq!(words, ["moneta", "monety", "monet", "monety"]);
}

#[test]
fn what_is_missing_or_broken_stays_in_the_source_language() {
    let broken = polish("unknown = { $typo }\nmarkup = [b]x\ncycle = { cycle }");
    for id in ["absent", "unknown", "markup", "cycle"] {
        let line = Line::new("Source").speaker("Ann").id(id);
        assert_eq!([broken.line(&line), broken.line(&line)], [line.clone(), line]);
    }
    let told = Vec::from_iter(
        broken.take_problems().iter().map(|it| (it.name().unwrap().to_owned(), it.line().unwrap())),
    );
    assert_eq!(
        told,
        [("unknown".to_owned(), 1), ("markup".to_owned(), 2), ("cycle".to_owned(), 3)]
    );
}

#[test]
fn a_value_with_a_bracket_stays_text() {
    let line = Line::new("").id("hi").arg("name", "[b]Ann { $x }");
    assert_eq!(strip(&polish("hi = [i]{ $name }[/i]!").line(&line).text), "[b]Ann { $x }!");
}

#[test]
fn terms_take_arguments_and_messages_use_each_other() {
    let file = polish(
        "-ship = { $case ->\n [gen] statku\n *[nom] statek\n}\n .gender = m\nhi = Hej { $name }\n\
  m = { hi }: { -ship(case: \"gen\") }, { -ship } { -ship.gender ->\n [m] ten\n *[f] ta\n}",
    );
    assert_eq!(
        file.line(&Line::new("").id("m").arg("name", "Ann")).text,
        "Hej Ann: statku, statek ten"
    );
}

#[test]
fn messages_that_multiply_are_cut_short() {
    let doubling: String =
        (0..60).map(|n| format!("m{n} = {{ m{0} }}{{ m{0} }}\n", n + 1)).collect();
    let file = polish(&(doubling + "m60 = x"));
    assert_eq!(file.line(&Line::new("source").id("m0")).text, "source");
}

#[test]
fn a_translation_can_be_shared_between_threads() {
    let file = polish("a = b");
    assert_eq!(
        std::thread::scope(|scope| scope
            .spawn(|| file.line(&Line::new("").id("a")).text)
            .join()
            .unwrap()),
        "b"
    );
}

#[test]
fn a_faulty_file_is_refused_by_line_and_cause() {
    let deep = format!("a = b\nc = {}", "{".repeat(100_000));
    let calls = format!("c = {{ {}", "F(".repeat(100_000));
    for (source, line, cause) in [
        ("a = b\n\nc = { $n\nd = e", 3, "not valid Fluent"),
        ("a = b\r\nc = d\r\na = e", 3, "`a` is already on line 1"),
        ("a =\n  .x = 1\n  .x = 2", 3, "`a.x` is already on line 2"),
        (&deep, 2, "128"),
        (&calls, 1, "128"),
        (&format!("a = {{ F(\"}}\", {}", "F(".repeat(100_000)), 1, "128"),
        (&format!("a = {{\nb = \" {}", "{".repeat(100_000)), 2, "128"),
        ("a = b\nc\u{a0}= d", 2, "no-break space"),
        ("a =\n\u{a0} .b = c", 1, "no-break space"),
    ] {
        let problem = Translation::parse("pl", source).unwrap_err();
        assert_eq!(problem.line(), Some(line), "{problem}");
        assert!(problem.message().contains(cause), "{problem}");
    }
    assert!(Translation::parse("no such!", "").unwrap_err().message().contains("language tag"));
}

#[test]
fn a_byte_order_mark_and_any_line_ending_are_read() {
    for end in ["\n", "\r\n", "\r"] {
        let source = format!("\u{feff}# Note{end}a = one{end}  two{end}");
        assert_eq!(polish(&source).line(&Line::new("").id("a")).text, "one\ntwo");
    }
}

async fn ferry(cx: Scene) -> Result {
    cx.ask(Line::new("2 coins.").speaker("Ferry man").id("ferry.fare").arg("fare", 2)).await?;
    let choice = Choice::new().id("ferry.ask").prompt("Well, Ann?").arg("name", "Ann");
    cx.choose(choice.option("pay", "Pay 2").arg("fare", 2).option("swim", "Swim")).await?;
    Ok(())
}

#[test]
fn a_loaded_choice_and_its_backlog_can_be_shown_in_another_language() {
    let translation = polish(
        "speaker-Ferry-man = Przewoźnik\nferry-fare = { $fare } monety.\n\
         ferry-ask = No, { $name }?\n  .pay = Zapłać { $fare }",
    );
    let mut director = Director::new();
    let (lines, choices) = (director.listen::<Line>().unwrap(), director.listen::<Choice>());
    let ferry = director.register("ferry", ferry).unwrap();
    director.play(&ferry).unwrap();
    director.settle(&mut ());
    lines.try_next().unwrap().respond(());
    director.settle(&mut ());
    let save = director.save().unwrap().to_json();
    director.load(&stagecue::Save::from_json(&save).unwrap()).unwrap();
    director.settle(&mut ());

    let open = choices.as_ref().unwrap().try_next().unwrap();
    let shown = translation.choice(&open);
    assert_eq!(shown.follows.unwrap().to_string(), "Przewoźnik: 2 monety.");
    assert_eq!(shown.prompt.unwrap(), "No, Ann?");
    assert_eq!([&shown.options[0].text, &shown.options[1].text], ["Zapłać 2", "Swim"]);

    open.pick("pay").unwrap();
    director.settle(&mut ());
    let latest = director.states().get::<Backlog>().unwrap().entries().next_back().unwrap();
    assert!(matches!(translation.said(latest), Said::Pick(option) if option.text == "Zapłać 2"));
}

#[test]
fn the_backlog_keeps_the_variables_that_a_message_chose_by() -> Result {
    async fn vow(cx: Scene) -> Result {
        cx.ask(Line::new("Ready?").id("ready")).await?;
        cx.ask(Choice::new().id("vow").option("yes", "I am")).await?;
        Ok(())
    }
    let by_gender = "{ $gender ->\n [f] Prête\n *[m] Prêt\n }";
    let source = format!("ready = {by_gender} ?\nvow =\n .yes = {by_gender} !");
    let (french, values) = (Translation::parse("fr", &source).unwrap(), ["f".into(), "m".into()]);
    let [then, now] = values.each_ref().map(|value| [("gender", value)]);
    let mut director = Director::new();
    let (lines, choices) = (director.listen::<Line>()?, director.listen::<Choice>()?);
    let vow = director.register("vow", vow)?;
    director.play(&vow)?;
    director.settle(&mut ());

    let line = lines.try_next().unwrap();
    director.states_mut().get_mut::<Backlog>()?.note_line(&french.with(&then).line(&line));
    line.respond(());
    director.settle(&mut ());
    let choice = choices.try_next().unwrap();
    assert_eq!(french.with(&now).choice(&choice).follows.unwrap().text, "Prête ?");
    director.states_mut().get_mut::<Backlog>()?.note_choice(&french.with(&then).choice(&choice));
    choice.pick("yes").unwrap();
    director.settle(&mut ());

    let save = director.save()?.to_json();
    assert!(save.contains(r#""args":[["@variables",{"gender":"f"}]]"#), "{save}");
    director.load(&stagecue::Save::from_json(&save)?)?;
    let entries = director.states().get::<Backlog>()?.entries();
    let said = Vec::from_iter(entries.map(|entry| french.with(&now).said(entry)));
    let [Said::Line(line), Said::Pick(option)] = &said[..] else { panic!("{said:?}") };
    assert_eq!([&line.text, &option.text], ["Prête ?", "Prête !"]);
    Ok(())
}

#[test]
fn an_escape_that_is_cut_short_is_refused_by_its_line() {
    for escape in [r"\u00é", r"\ué", r"\U0001日", r"\u12"] {
        let source = format!("a = A\nb = {{ \"{escape}\" }}");
        let problem = Translation::parse("fr", &source).unwrap_err();
        assert_eq!((problem.code(), problem.line()), ("syntax", Some(2)), "{escape}");
    }
    let sound = Translation::parse("fr", r#"a = \ué{ "\\ué\u00e9é" }"#).unwrap();
    assert_eq!(sound.line(&Line::new("").id("a")).text, r"\ué\uééé");
}

#[test]
fn any_text_comes_back_from_fluent_and_from_a_sheet_as_it_went_in() {
    let pieces = ["{", "}", " ", "\n", "\r", "\t", "[[", "*", ".", "\"", "\\", "#", "\u{a0}", "語"];
    let mut random = fastrand::Rng::with_seed(1);
    for _ in 0..2000 {
        let text: String = (0..random.usize(..6)).flat_map(|_| random.choice(pieces)).collect();
        let mut strings = Strings::new();
        let place = String::from("a\nb");
        strings.add_line(&Line::new(text.replace('{', "{{").replace('}', "}}")).id("1"), &place);
        let translation = Translation::parse("en", &strings.to_fluent()).unwrap();
        assert_eq!(translation.line(&Line::new("fallback").id("1")).text, text);
        assert!(strings.check(&translation).iter().all(|it| it.code() != "reworded"), "{text:?}");

        let mut rows = strings.rows(None);
        rows[0].translation = rows[0].source.clone().unwrap();
        let imported = strings.import(&Translation::parse("en", "").unwrap(), &rows).unwrap();
        assert_eq!((imported.imported, imported.reworded), (1, 0), "{text:?}");
        assert_eq!(
            Translation::parse("en", &imported.text)
                .unwrap()
                .line(&Line::new("fallback").id("1"))
                .text,
            text
        );
    }
}
