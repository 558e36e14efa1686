use stagecue::{Backlog, Choice, Line, Outcome, Picked, Result, Said, secs};

use crate::rig::{Cx, Rig, assert_mentions, failure};

fn backlog(rig: &Rig) -> Vec<String> {
    let entries = rig.director.states().get::<Backlog>().unwrap().entries();
    let text = entries.map(|entry| match &entry.said {
        Said::Line(line) => line.to_string(),
        Said::Pick(option) => format!("> {}", option.text),
        other => panic!("{other:?}"),
    });
    text.collect()
}

#[test]
fn a_line_reaches_its_listener_whole() {
    let line = || Line::new("Halt!").speaker("Guard").variant("angry").tag("loud").id("halt");
    let (rig, run) = Rig::playing(move |cx: Cx| cx.ask(line()));
    let request = rig.line();
    assert_eq!((request.cue(), request.run()), (&line(), Some(run.id())));
}

#[test]
fn an_unknown_or_disabled_option_is_refused_and_the_request_handed_back() {
    let choice = || Choice::new().option_if(false, "pay", "Pay").option("swim", "Swim");
    let (mut rig, run) = Rig::playing(move |cx: Cx| cx.choose(choice()));
    let mut request = rig.choice();
    request = request.pick("fly").unwrap_err().0;
    request = request.pick("pay").unwrap_err().0;
    request = request.pick_index(2).unwrap_err().0;
    rig.settle();
    assert!(!run.has_ended());
    request.pick_index(1).unwrap();
    rig.settle();
    assert!(matches!(run.outcome(), Some(Outcome::Finished(picked)) if picked == "swim"));
}

#[test]
fn a_choice_that_makes_no_sense_is_an_error_that_says_why() {
    let sound = || Choice::from([("a", "A")]);
    for (choice, why) in [
        (Choice::new().option_if(false, "a", "A"), "no option that can be picked"),
        (sound().option("a", "Again"), "two options with the key `a`"),
        (sound().time_limit(secs(1), "b"), "default `b`"),
        (sound().option_if(false, "b", "B").skip_answer("b"), "skip answer `b`"),
    ] {
        let (_, run) = Rig::playing(move |cx: Cx| cx.choose(choice.clone()));
        assert_mentions(&failure::<Picked>(&run), &[why]);
    }
}

async fn chat(cx: Cx) -> Result {
    cx.say("A", "one").await?;
    cx.say("B", "two").await?;
    cx.choose([("yes", "Yes")]).await?;
    cx.say("A", "three").await
}

#[test]
fn the_backlog_is_readable_saved_bounded_and_cleared_for_a_new_game() -> Result {
    let mut rig = Rig::with(chat);
    rig.director.limits_mut().backlog = 3;
    rig.play::<()>();
    rig.advance();
    rig.advance();
    rig.pick("yes");
    assert_eq!(backlog(&rig), ["B: two", "> Yes", "A: three"]);

    let mut loaded = Rig::with(chat).loading(&rig.save());
    loaded.settle();
    assert_eq!(backlog(&loaded), backlog(&rig));
    loaded.director.reset(0)?;
    assert_eq!((backlog(&loaded).len(), loaded.director.runs().len()), (0, 0));
    Ok(())
}

#[test]
fn loading_at_a_choice_gives_the_line_that_prompted_it_even_once_out_of_the_backlog() -> Result {
    let mut rig = Rig::with(chat);
    rig.director.limits_mut().backlog = 1;
    rig.play::<()>();
    rig.advance();
    rig.advance();
    rig.director.play(stagecue::Play::named("scene", ()).on("street"))?;
    rig.settle();

    let choice = Rig::with(chat).loading(&rig.save()).choice();
    assert!(choice.is_restored());
    assert_eq!(choice.follows, Some(Line::new("two").speaker("B")));
    Ok(())
}

#[test]
fn a_full_backlog_keeps_nothing_of_the_lines_that_it_writes_over() -> Result {
    fn lines() -> [Line; 4] {
        let full = Line::new("A long first line").speaker("A").variant("v").tag("t").id("1");
        [full.clone().arg("n", 1), Line::new("b"), Line::new("c"), full.arg("n", 2)]
    }
    let mut rig = Rig::with(async |cx: Cx| {
        lines().into_iter().for_each(|line| cx.tell(line));
        Ok(())
    });
    rig.director.limits_mut().backlog = 2;
    rig.play::<()>();
    let second = rig.director.play(stagecue::Play::named("scene", ()).on("street"))?;
    rig.settle();
    let kept = rig.director.states().get::<Backlog>()?.entries();
    let kept = Vec::from_iter(kept.map(|it| (it.said.clone(), it.run, it.stage.name())));
    let [.., third, fourth] = lines();
    assert_eq!(kept, [third, fourth].map(|line| (Said::Line(line), second.id(), "street")));
    Ok(())
}

#[test]
fn a_refused_pick_tells_which_keys_there_are() {
    let choice = || Choice::from([("pay", "Pay"), ("run", "Run")]).option_if(false, "fly", "Fly");
    let (rig, _) = Rig::playing(move |cx: Cx| cx.choose(choice()));
    assert_mentions(&rig.choice().pick("Pay").unwrap_err(), &[r#"one of ["pay", "run"]"#]);
}
