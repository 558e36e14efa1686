//! A save of each release opens whole. Never edit a file of `tests/fixtures`, nor the game here.

use stagecue_bevy::Stories;
use stagecue_bevy::yarn::{Library, YarnFormat};

use crate::rig::*;
use crate::saving::{capture, restore};
use crate::stories::yarn;

#[derive(Serialize, Deserialize)]
struct Music(String);
cue!(Music = "music", slot = |_| "background");

#[derive(Serialize, Deserialize)]
struct Fade;
cue!(Fade = "fade");

#[derive(Message, Clone)]
struct Bell(u32);

struct Screen;

async fn walk(cx: Cx, who: String, x: f32) -> SceneResult {
    cx.actor(who).move_to(Vec3::X * x, secs(1), LINEAR).await
}

async fn watch(cx: Cx, guard: Actor) -> SceneResult<(usize, u32)> {
    let _pose = cx.actor(guard).hold("salute", Priority(1)).await?;
    let actors = cx.run_system(|actors: Query<&Actor>| actors.count()).await?;
    cx.until_system(|| true).await?;
    cx.tell(Music("calm".to_owned()));
    let (_, rings) =
        try_join(cx.ask_all(Fade), cx.message_map(|bell: &Bell, _| Some(bell.0))).await?;
    Ok((actors, rings))
}

fn game() -> (App, Folder) {
    let quay = "<<declare $fare = 0>>\n<<set $fare = 3>>\n<<walk hero 10>>\nPay {$fare}.";
    let inn = json!({ "nodes": [{ "id": "hi", "type": "say", "text": "Welcome." }] });
    let folder = Folder::of(&[
        ("story/stagecue.json", "{}"),
        ("story/quay.yarn", &yarn("Start", quay)),
        ("story/town/inn.json", &inn.to_string()),
    ]);
    let (mut app, mut library) = (folder.app(), Library::new());
    library.add_command("walk", walk);
    app.add_plugins(ArbiterPlugin::<&str>::default())
        .register_required_components::<Actor, Arbiter<&str>>()
        .add_message::<Bell>()
        .add_scene("watch", watch)
        .add_story_format(YarnFormat::new(library))
        .add_story("story/quay.yarn")
        .add_story("story/town/inn.json")
        .add_cue::<Line>()
        .add_cue::<Music>()
        .add_participant::<Fade, Screen>("screen")
        .add_snapshot(capture, restore);
    let has = |app: &App, path| app.world().non_send::<Stories>().get(path).is_some();
    app.frames_until(|app| has(app, "story/quay.yarn") && has(app, "story/town/inn.json"));
    (app, folder)
}

#[test]
#[ignore = "prints the fixture of a new release"]
fn print_a_fixture() {
    let (mut app, _folder) = game();
    app.spawn_actor("hero", 0.0);
    app.spawn_actor("guard", -4.0);
    app.play(Play::named("watch", Actor::new("guard")).on("wall"));
    app.play(Story::new("story/town/inn.json").with(|play| play.on("inn")));
    app.play("story/quay.yarn");
    app.frames(5);
    println!("{}", app.save().to_json());
}

#[test]
fn a_save_of_format_2_opens_whole() {
    let (mut app, _folder) = game();
    app.order(|commands| commands.load_file("tests/fixtures/format_2.json"));
    let places = [(Actor::new("guard"), Vec3::X * -4.0), (Actor::new("hero"), Vec3::X * 5.0)];
    assert_eq!(app.system::<crate::saving::Places, _>(capture), places);
    assert_eq!((app.all::<Run>().len(), app.lines()), (3, vec!["Welcome.".to_owned()]));
    assert_eq!(app.system(|music: Single<&Request<Music>>| music.cue().0.clone()), "calm");

    app.answer::<Line>(());
    let poses = app.system(|all: Query<(&Actor, &Arbiter<&'static str>)>| {
        Vec::from_iter(all.iter().filter_map(|(id, it)| Some((id.clone(), *it.value()?))))
    });
    assert_eq!(poses, [(Actor::new("guard"), "salute")]);
    app.frames(4);
    assert_eq!(
        (app.transform("hero").translation.x, app.lines()),
        (10.0, vec!["Pay 3.".to_owned()])
    );

    app.system(|mut fade: Single<&mut Request<Fade, Screen>>| fade.respond(()));
    app.world_mut().write_message(Bell(7));
    app.frames(1);
    assert_eq!(app.result(), json!([2, 7]));
}
