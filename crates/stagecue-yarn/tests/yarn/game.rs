//! Functions, commands and variables, from the game's side.

use stagecue::{Error, Result, Scene, Skip, secs};
use stagecue_yarn::{Argument, Files, Library, Start, Story, Watch};

use crate::support::{Player, assert_has, load_with};

#[derive(Clone, Debug, Default, PartialEq)]
struct Game {
    gold: u8,
    steps: Vec<String>,
}

enum Pace {
    Slow,
    Quick,
}

impl Argument for Pace {
    fn from_word(word: Option<&str>) -> Option<Self> {
        match word {
            None | Some("slow") => Some(Self::Slow),
            Some("quick") => Some(Self::Quick),
            Some(_) => None,
        }
    }
}

async fn walk(cx: Scene<Game>, who: String, steps: u32, pace: Pace) -> Result {
    for step in 1..=steps {
        cx.wait(secs(if let Pace::Slow = pace { 1.0 } else { 0.5 })).await;
        let noted = format!("{who} {step}");
        cx.apply(|game| game.steps.push(noted));
    }
    Ok(())
}

fn library() -> Library<Game> {
    let mut library = Library::new();
    library.add_command("walk", walk);
    library.bind("gold", |game: &mut Game| &mut game.gold);
    library
        .add_function("repeat", |_: &mut Game, text: String, times: u8| text.repeat(times.into()));
    library.add_function("note", |game: &mut Game, text: String| game.steps.push(text));
    library.add_function("broken", |_: &mut Game| Result::<bool>::Err(Error::failed("no luck")));
    library
}

fn player(body: &str) -> Player<Game> {
    Player::new(load_with(body, library()).unwrap(), Game::default())
}

#[test]
fn a_command_that_the_game_fails_names_its_line() {
    async fn trip(_: Scene<Game>) -> Result {
        Err(Error::failed("no legs"))
    }
    let mut library = Library::new();
    library.add_command("trip", trip);
    let story = load_with("One\n<<trip>>", library).unwrap();
    let shown = Player::new(story, Game::default()).started().play(&[]);
    assert_has(&shown[1], ".yarn:4:");
    assert_has(&shown[1], "no legs");
}

#[test]
fn a_command_is_saved_in_mid_stride() {
    let body = "<<walk \"Old Tom\" 3>>\nThere.";
    let mut first = player(body).started();
    for _ in 0..4 {
        first.director.tick(secs(0.5), &mut first.game);
    }
    assert_eq!(first.game.steps, ["Old Tom 1"]);
    let mut second = player(&format!("New.\n{body}"));
    second.game = first.game.clone();
    second.load(&first.save()).unwrap();
    assert_eq!(second.play(&[]), ["There."]);
    assert_eq!(second.game.steps, ["Old Tom 1", "Old Tom 2", "Old Tom 3"]);
}

#[test]
fn skipping_runs_commands_and_passes_waits_and_lines() {
    let mut player = player("Hi.\n<<wait 60>>\n<<walk Tom 2 quick>>\n-> On").started();
    player.director.runs()[0].skip(Skip::All);
    player.director.tick(secs(0.01), &mut player.game);
    assert_eq!(player.choice().options[0].text, "On");
    assert_eq!(player.game.steps.len(), 2);
}

#[test]
fn a_wait_keeps_its_time_left() {
    let mut first = Player::of("<<wait 2>>\nDone.").started();
    first.settle();
    first.director.tick(secs(1.5), &mut ());
    let mut second = Player::of("<<wait 2>>\nDone.");
    second.load(&first.save()).unwrap();
    second.director.tick(secs(0.6), &mut ());
    assert_eq!(second.line().text, "Done.");
}

#[test]
fn calls_and_commands_are_checked_when_the_story_loads() {
    for (body, fault) in [
        ("{repeat(1, 1)}", "expected a string"),
        ("{repeet(\"a\", 1)}", "did you mean `repeat`?"),
        ("<<set $gold = \"lots\">>", "expected a number"),
        ("<<walk Tom>>", "`walk` lacks its argument 2"),
        ("<<walk Tom far>>", "write `<<walk STRING NUMBER [STRING]>>`"),
        ("<<walk Tom 1 quik>>", "`quik`"),
        ("<<walk Tom 1 quick now>>", "`now` is one argument too many"),
    ] {
        assert_has(load_with(body, library()).unwrap_err(), fault);
    }
}

#[test]
fn what_only_a_run_can_tell_fails_it_with_the_place() {
    for (body, fault) in [
        ("{broken()}", "story.yarn:3:2: `broken`: no luck"),
        ("{repeat(\"a\", 1.5)}", "`1.5` is not one"),
        ("<<walk Tom {-1}>>", "story.yarn:3:1: `walk` needs an int"),
        ("<<set $gold -= 1>>", "the game's `$gold` cannot hold `-1`"),
    ] {
        assert_has(player(body).started().play(&[]).concat(), fault);
    }
}

#[test]
fn a_function_does_not_run_again_after_a_load() {
    let body = "<<call note(\"a\")>>\n{repeat(\"ha\", 2)} {note(\"b\")}";
    let mut first = player(body).started();
    let _open = first.line();
    assert_eq!(first.game.steps, ["a", "b"]);
    let mut second = player(body);
    second.load(&first.save()).unwrap();
    assert_eq!((second.play(&[]), second.game), (vec!["haha True".to_owned()], Game::default()));
}

#[test]
fn a_bound_variable_lives_in_the_game() {
    let mut player = player("<<declare $gold = 99>>\n<<set $gold += 2>>\n{$gold}").started();
    player.game.gold = 5;
    assert_eq!((player.play(&[]), player.game.gold), (vec!["7".to_owned()], 7));
    assert!(player.variables().set("gold", 1).is_err());
}

#[test]
fn variables_are_read_set_and_watched() {
    let body = "<<enum Sky>><<case Sun>><<case Rain>><<endenum>>\n<<declare $sky = .Sun>>\n<<declare $wet = $sky == .Rain>>\n<<set $sky = .Sun>>";
    let (mut player, mut wet) = (Player::of(body).started(), Watch::new("$wet"));
    let variables = player.variables();
    assert_eq!(wet.changed(variables), Ok(Some(false.into())));
    assert_eq!(wet.changed(variables), Ok(None));
    variables.set("sky", "Rain").unwrap();
    assert_eq!(
        (variables.get("sky"), wet.changed(variables)),
        (Ok(1.into()), Ok(Some(true.into())))
    );
    assert_has(variables.set("sky", 7).unwrap_err(), "a case of `Sky`");
    assert_has(variables.set("wet", true).unwrap_err(), "cannot be changed");
    assert_has(variables.get("ski").unwrap_err(), "did you mean `$sky`?");
    player.play(&[]);
    assert_eq!(wet.changed(player.variables()), Ok(Some(false.into())));
}

#[test]
fn two_stories_keep_their_variables_apart_and_a_save_keeps_an_absent_ones() {
    let other = || {
        let files = Files::embedded([("b.yarn", "title: Start\n---\n<<declare $n = 2>>\n===")]);
        Story::load("other", files, &["b.yarn"], Library::new()).unwrap()
    };
    let mut both = Player::of("<<declare $n = 1>>");
    other().register(&mut both.director).unwrap();
    assert_has(both.variables().get("n").unwrap_err(), "several stories");
    both.variables().set(("other", "n"), 5).unwrap();
    assert_eq!(both.variables().get(("story", "n")), Ok(1.into()));

    let mut one = Player::of("<<declare $n = 1>>");
    one.load(&both.save()).unwrap();
    let again = one.save();
    one.load(&again).unwrap();
    other().register(&mut one.director).unwrap();
    assert_eq!(one.variables().get(("other", "n")), Ok(5.into()));
}

#[test]
fn yarn_and_rust_scenes_call_each_other() {
    let mut library = Library::new();
    library.add_command("ambush", |cx: Scene| async move {
        cx.say("Bandit", "Stand!").await?;
        cx.call(Start::story("story").entry("Plead")).await
    });
    let story = "title: Start\n---\n<<ambush>>\nAway {$paid}.\n===\ntitle: Plead\n---\nMercy!\n<<set $paid = true>>\n===";
    let mut player = Player::new(load_with(story, library).unwrap(), ()).started();
    let _open = player.read_to("Mercy!", 1);
    let save = player.save();
    player.load(&save).unwrap();
    assert_eq!(player.play(&[]), ["Mercy!", "Away True."]);
}

#[test]
fn a_game_picks_from_groups_by_its_own_rule() {
    let mut library = Library::<()>::new();
    library.set_picker(|_, candidates, dice| {
        let weights =
            candidates.iter().map(|it| it.property("weight").map_or(0.0, |it| it.parse().unwrap()));
        dice.weighted(&Vec::from_iter(weights))
    });
    let story = "title: Start\n---\n=> Light.\n=> Heavy. #weight:3\n\n=> Nothing.\n<<jump Next>>\n===\n\
        title: Next\nwhen: always\n---\nLight.\n===\ntitle: Next\nwhen: always\nweight: 1\n---\nHeavy too.\n===";
    assert_eq!(
        Player::new(load_with(story, library).unwrap(), ()).started().play(&[]),
        ["Heavy.", "Heavy too."]
    );
}
