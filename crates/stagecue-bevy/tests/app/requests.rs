//! Requests as entities.

use crate::rig::*;

#[derive(Serialize, Deserialize)]
struct Fade;
cue!(Fade = "fade");

#[derive(Serialize, Deserialize)]
struct Music(String);
cue!(Music = "music", slot = |_| "background");

#[derive(Component)]
struct Text(String);

async fn chat(cx: Cx) -> SceneResult {
    cx.say("Mara", "One.").await?;
    cx.timeout(secs(1), cx.say("Mara", "Two.")).await?
}

fn chatting() -> App {
    let mut app = app();
    app.add_scene("chat", chat)
        .add_cue::<Line>()
        .add_cue_with(|line: &Line| children![Text(line.to_string())])
        .play("chat");
    app
}

#[test]
fn the_next_line_takes_the_place_of_the_last_with_no_frame_between() {
    let mut app = chatting();
    assert_eq!(app.system(|text: Single<&Text>| text.0.clone()), "Mara: One.");
    app.answer::<Line>(());
    assert_eq!(app.system(|text: Single<&Text>| text.0.clone()), "Mara: Two.");
}

#[test]
fn a_withdrawn_request_is_despawned_with_what_hangs_on_it() {
    let ways: [fn(&mut App); 4] = [
        |app| app.order(|commands| commands.cancel("chat")),
        |app| app.order(|commands| commands.skip("chat", Skip::All)),
        |app| app.order(|commands| commands.direct(|director, _| director.reset(0))),
        |app| app.frames(9),
    ];
    for withdraw in ways {
        let mut app = chatting();
        app.answer::<Line>(());
        withdraw(&mut app);
        app.frames(1);
        assert_eq!((app.lines().len(), app.all::<Text>().len()), (0, 0));
    }
}

#[test]
fn despawning_a_request_leaves_it_unanswered() {
    let mut app = chatting();
    let line = app.all::<Request<Line>>()[0];
    app.world_mut().despawn(line);
    app.frames(1);
    assert!(matches!(app.failure().kind(), ErrorKind::Unanswered { .. }));
}

#[test]
fn a_cue_that_was_not_added_fails_by_name_in_the_log() {
    let (log, mut app) = (Log::new(), app());
    app.add_scene("chat", chat).play("chat");
    assert_mentions(log.text(), &["ERROR", "scene `chat`", "`line`", "requests.rs:"]);
}

#[test]
fn a_bad_pick_leaves_the_choice_open() {
    async fn toll(cx: Cx) -> SceneResult<String> {
        let choice = Choice::new().option_if(false, "pay", "Pay").option("swim", "Swim");
        Ok(cx.choose(choice).await?.key().to_owned())
    }
    let mut app = app();
    app.add_scene("toll", toll).add_cue::<Choice>().play("toll");
    app.system::<(), _>(|mut choice: Single<&mut Request<Choice>>| {
        assert!(choice.pick("pay").is_err() && choice.pick_index(2).is_err());
        assert!(!choice.is_answered() && choice.pick_index(1).is_ok() && choice.is_answered());
    });
    app.frames(1);
    assert_eq!(app.result(), json!("swim"));
}

#[test]
fn every_system_sees_a_told_cue_once_and_then_it_goes() {
    #[derive(Resource, Default)]
    struct Seen(u32);
    async fn flash(cx: Cx) -> SceneResult {
        cx.tell(Fade);
        Ok(())
    }
    let count = |new: Query<(), Added<Request<Fade>>>, mut seen: ResMut<Seen>| {
        seen.0 += new.count() as u32;
    };
    let mut app = app_with(StagecuePlugin::default().in_schedule(FixedUpdate));
    app.add_scene("flash", flash).add_cue::<Fade>().init_resource::<Seen>();
    app.add_systems(First, count).add_systems(FixedFirst, count).add_systems(Last, count);
    app.play("flash");
    app.frames(4);
    assert_eq!((app.world().resource::<Seen>().0, app.all::<Request<Fade>>().len()), (3, 0));
}

#[test]
fn a_lasting_cue_stays_until_the_next_in_its_slot_and_comes_back_with_a_load() {
    async fn score(cx: Cx) -> SceneResult {
        cx.tell(Music("calm".to_owned()));
        cx.wait(secs(1)).await;
        cx.tell(Music("storm".to_owned()));
        Ok(())
    }
    let playing = |app: &mut App| app.system(|it: Single<&Request<Music>>| it.cue().0.clone());
    let mut app = app();
    app.add_scene("score", score).add_cue::<Music>().play("score");
    app.frames(9);
    let save = app.save();
    assert_eq!(playing(&mut app), "calm");
    app.frames(1);
    assert_eq!(playing(&mut app), "storm");
    app.load(save);
    assert_eq!(playing(&mut app), "calm");
}

#[test]
fn despawning_a_lasting_cue_clears_its_slot_unless_that_has_another() {
    fn silence(music: Single<Entity, With<Request<Music>>>, mut commands: Commands) {
        commands.entity(*music).despawn();
    }
    async fn score(cx: Cx) -> SceneResult {
        cx.tell(Music("calm".to_owned()));
        cx.next_frame().await;
        cx.run_system::<(), _>(silence).await?;
        cx.tell(Music("storm".to_owned()));
        Ok(())
    }
    let mut app = app();
    app.add_scene("score", score).add_cue::<Music>().play("score");
    app.frames(1);
    for left in [1, 0] {
        let save = app.save();
        app.load(save);
        assert_eq!(app.all::<Request<Music>>().len(), left);
        app.all::<Request<Music>>().into_iter().for_each(|it| _ = app.world_mut().despawn(it));
    }
}

#[test]
fn a_handler_can_fail_its_request() {
    let mut app = chatting();
    app.system(|mut line: Single<&mut Request<Line>>| {
        line.fail(stagecue::Error::failed("no font"))
    });
    app.frames(1);
    assert_mentions(app.failure(), &["no font"]);
}

#[test]
fn a_join_waits_for_each_participant() {
    struct Screen;
    struct Sound;
    async fn dusk(cx: Cx) -> SceneResult<usize> {
        Ok(cx.ask_all(Fade).await?.len())
    }
    let mut app = app();
    app.add_participant::<Fade, Screen>("screen").add_participant::<Fade, Sound>("sound");
    app.add_scene("dusk", dusk).play("dusk");
    app.system(|mut fade: Single<&mut Request<Fade, Sound>>| fade.respond(()));
    app.frames(2);
    assert!(app.outcomes().is_empty() && app.all::<Request<Fade, Sound>>().is_empty());
    app.system(|mut fade: Single<&mut Request<Fade, Screen>>| fade.respond(()));
    app.frames(1);
    assert_eq!(app.result(), json!(2));
}

#[test]
fn a_role_that_is_taken_is_logged_and_costs_the_others_nothing() {
    let (log, mut app) = (Log::new(), app());
    let _own = app.world_mut().non_send_mut::<Director>().listen::<Fade>().unwrap();
    app.add_cue::<Fade>().add_cue::<Line>().add_scene("chat", chat).play("chat");
    assert_eq!((app.lines(), app.all::<Run>().len()), (vec!["One.".to_owned()], 1));
    assert_mentions(log.text(), &["ERROR", "`fade`"]);
}
