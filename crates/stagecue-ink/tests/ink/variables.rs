use stagecue::{Choice, Line, Play};
use stagecue_ink::{Value, Variables};

use crate::{FERRY, Game, assert_says, director, harness, load, top};

fn list(items: &[&str]) -> Value {
    Value::List(items.iter().map(|item| (*item).to_owned()).collect())
}

#[test]
fn the_game_reads_and_writes_variables_of_every_type() {
    let (story, mut variables) = (load(FERRY), Variables::default());
    assert_eq!(Vec::from_iter(story.variables()), ["bag", "gold", "name", "pace"]);
    assert_eq!(variables.get(&story, "name"), Some("Zoë".into()));
    assert_eq!(variables.get(&story, "bag"), Some(list(&["bag.rope"])));
    assert_eq!(variables.get(&story, "silver"), None);
    for value in [true.into(), 7.into(), 2.0.into(), "^é".into(), list(&["bag.rope", "bag.bread"])]
    {
        variables.set(&story, "gold", value.clone()).unwrap();
        assert_eq!(variables.get(&story, "gold"), Some(value));
    }
    variables.clear(&story);
    assert_eq!(variables.get(&story, "gold"), Some(3.into()));
}

#[test]
fn a_write_that_does_not_fit_is_refused_by_name() {
    let (story, mut variables) = (load(FERRY), Variables::default());
    let mut refusal = |name, value| variables.set(&story, name, value).unwrap_err().to_string();
    assert_says(&refusal("silver", 1.into()), &["`silver`", "not declared"]);
    assert_says(&refusal("pace", f32::NAN.into()), &["`pace`", "finite"]);
    assert_says(&refusal("bag", list(&["bag.anvil"])), &["`bag.anvil`"]);
}

#[test]
fn a_write_during_a_choice_is_seen_after_it() {
    let story = load(FERRY);
    harness(&story, top().knot("dock")).run(async move |t| {
        t.peek::<Choice>().await;
        let set = |variables: &mut Variables| variables.set(&story, "gold", 40);
        t.director_mut().states_mut().get_mut().and_then(set).unwrap();
        t.pick("Pay the fare").await;
        t.line("You have 38 left.").await;
    });
}

#[test]
fn an_emptied_list_still_knows_its_items() {
    harness(&load(FERRY), top().knot("dock")).run(async |t| {
        t.pick("Sell the rope").await;
        t.line("Sold.").await;
        t.line("You lack rope, lantern, bread.").await;
    });
}

#[test]
fn runs_share_variables_and_picks_but_not_their_place() {
    let (story, mut game) = (load(FERRY), Game::default());
    let mut director = director(&story);
    let (lines, choices) =
        (director.listen::<Line>().unwrap(), director.listen::<Choice>().unwrap());
    director.play(top().knot("dock")).unwrap();
    director.settle(&mut game);
    choices.try_next().unwrap().pick("Sell the rope").unwrap();
    director.settle(&mut game);
    let sold = lines.try_next().unwrap();

    director.play(Play::from(top().knot("dock")).on("elsewhere")).unwrap();
    director.settle(&mut game);
    let second = choices.try_next().unwrap();
    assert!(second.options.iter().all(|option| option.key != "Sell the rope"));
    let gold = director.states().get::<Variables>().unwrap().get(&story, "gold");
    assert_eq!(gold, Some(4.into()));

    sold.respond(());
    director.settle(&mut game);
    assert!(lines.try_next().unwrap().text.starts_with("You lack"));
}
