//! What a game needs of a story.

use stagecue_host::{Error, Project};
use stagecue_story::{Purpose, ReloadError, SetError};

use crate::subject::{Cue, Player, Subject, WHOLE, place};

pub(crate) fn it_plays_to_its_end(subject: &Subject) {
    assert_eq!(subject.play().cues(WHOLE.len()), WHOLE);
}

pub(crate) fn it_starts_at_a_named_place_and_at_no_other(subject: &Subject) {
    assert_eq!(Player::new(subject.load(), Some("road")).cues(2), ["Goodbye.", "end"]);
    let refused = Player::new(subject.load(), Some("moon")).look();
    assert!(refused.starts_with("failed") && refused.contains("moon"), "{refused}");

    let mut player = subject.play();
    let story = player.session.story().unwrap();
    let in_the_attic = story.start_at(place(story, "attic")).unwrap();
    player.look();
    player.session.director_mut().play(in_the_attic.replacing()).unwrap();
    player.session.settle();
    assert_eq!(player.look(), "Dust.");
}

pub(crate) fn a_save_at_any_cue_plays_the_rest_in_a_new_director(subject: &Subject) {
    for shown in 1..WHOLE.len() {
        let mut player = subject.play();
        player.cues(shown);
        let rest = &WHOLE[shown - 1..];
        assert_eq!(player.resumed(subject).cues(rest.len()), rest);
    }
}

pub(crate) fn a_load_shows_the_open_line_and_choice_as_they_were(subject: &Subject) {
    for shown in [2, 3] {
        let mut player = subject.play();
        player.cues(shown);
        player.session.set_variable("gold", "0").unwrap();
        assert_eq!(player.resumed(subject).look(), WHOLE[shown - 1]);
    }
}

pub(crate) fn a_load_keeps_a_pick_that_was_made(subject: &Subject) {
    let mut player = subject.play();
    player.cues(3);
    player.answer();
    player.session.set_variable("gold", "1").unwrap();
    assert_eq!(player.resumed(subject).look(), "That leaves 0.");
}

pub(crate) fn its_variables_are_listed_and_set(subject: &Subject) {
    let mut player = subject.play();
    player.session.set_variable("gold", "40").unwrap();
    assert_eq!(player.cues(4)[3], "That leaves 39.");
    let [gold] = &player.session.variables()[..] else { panic!("there is one variable") };
    assert!(gold.id.name.ends_with("gold") && gold.value.as_f64() == Some(39.0), "{gold}");

    let Err(Error::NoSuchVariable { nearest, .. }) = player.session.set_variable("glod", "1")
    else {
        panic!()
    };
    assert_eq!(nearest.unwrap(), "gold");
    let (story, mut director) = (subject.load(), stagecue::Director::new());
    assert_eq!(story.variables(&director), []);
    story.register(&mut director).unwrap();
    let unfit = story.set_variable(&mut director, &gold.id, serde_json::json!({ "a": 1 }));
    assert!(matches!(unfit, Err(SetError::Unfit { .. })), "{unfit:?}");
    let unknown = story.set_variable(&mut director, &"silver".into(), 1.into());
    assert!(matches!(unknown, Err(SetError::Unknown(_))), "{unknown:?}");
}

pub(crate) fn a_rewind_goes_back_by_a_cue(subject: &Subject) {
    let mut player = subject.play();
    player.session.keep_history(10).unwrap();
    player.cues(4);
    assert!(player.session.rewind().unwrap());
    assert_eq!(player.cues(2), WHOLE[2..4]);
}

pub(crate) fn a_reload_takes_up_an_edit_and_plays_on_through_a_faulty_one(subject: &Subject) {
    let folder = tempfile::tempdir().unwrap();
    let (file, files) = (folder.path().join(subject.path), Project::new(folder.path()).files());
    std::fs::write(&file, subject.text).unwrap();
    let mut player = Player::new(subject.load_from(&files), None);
    assert_eq!(player.session.watched(&files), std::slice::from_ref(&file));
    player.cues(5);

    std::fs::write(&file, subject.text.replace("Goodbye.", "Farewell.")).unwrap();
    player.session.reload().unwrap();
    assert_eq!(player.cues(2), WHOLE[4..6]);
    std::fs::write(&file, subject.faulty()).unwrap();
    assert!(matches!(player.session.reload(), Err(ReloadError::Faulty(_))));
    assert_eq!(player.cues(3), [WHOLE[6], "Farewell.", "end"]);
}

pub(crate) fn a_probe_follows_a_run_and_stops_it(subject: &Subject) {
    let mut player = subject.play();
    let story = player.session.story().unwrap();
    let (probe, outline, road) =
        (story.probe(Purpose::Debug), story.outline(), place(story, "road"));
    probe.set_breakpoints([road]);

    assert_eq!(player.cues(7), WHOLE[..7]);
    let run = player.session.director().runs()[0].id();
    assert_eq!(outline.name_of(probe.place_of(run).unwrap()), Some("hub"));
    assert_eq!(player.cues(1), ["breakpoint"]);
    assert!(matches!(&player.open, Some(Cue::Breakpoint(it)) if it.place() == road));
    assert_eq!(player.cues(1), ["Goodbye."]);
    assert_eq!(outline.name_of(probe.latest().unwrap()), Some("road"));
}

pub(crate) fn a_save_at_a_breakpoint_loads_with_no_debugger(subject: &Subject) {
    let mut player = subject.play();
    let story = player.session.story().unwrap();
    let probe = story.probe(Purpose::Debug);
    probe.set_breakpoints([place(story, "road")]);
    assert_eq!(player.cues(8)[7], "breakpoint");
    assert_eq!(player.resumed(subject).cues(2), ["Goodbye.", "end"]);
}
