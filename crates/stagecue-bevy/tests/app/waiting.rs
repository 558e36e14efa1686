//! Awaiting messages, events, signals, systems and assets.

use bevy_asset::io::Reader;
use bevy_asset::{Asset, AssetApp, AssetLoader, Assets, Handle, LoadContext};
use bevy_reflect::TypePath;

use crate::rig::*;

#[derive(Message, Event, Clone)]
struct Hit(u32);

#[derive(Clone, Copy, Serialize, Deserialize)]
enum Via {
    Message,
    Event,
}

impl Via {
    fn send(self, app: &mut App, hits: &[u32]) {
        for &hit in hits {
            match self {
                Self::Message => _ = app.world_mut().write_message(Hit(hit)),
                Self::Event => app.world_mut().trigger(Hit(hit)),
            }
        }
    }
}

async fn three_hits(cx: Cx, via: Via) -> SceneResult<Vec<u32>> {
    let (mut hits, hard) = (Vec::new(), |hit: &Hit, _: &World| Some(hit.0).filter(|it| *it > 0));
    while hits.len() < 3 {
        hits.push(match via {
            Via::Message => cx.message_map(hard).await?,
            Via::Event => cx.event_map(hard).await?,
        });
    }
    Ok(hits)
}

fn arena() -> App {
    let mut app = app();
    app.add_message::<Hit>().add_scene("hits", three_hits);
    app
}

#[test]
fn a_loop_misses_none_that_come_in_one_frame_and_hears_none_from_before_it() {
    for via in [Via::Message, Via::Event] {
        let mut app = arena();
        for _ in 0..2 {
            via.send(&mut app, &[9]);
            app.play(Play::named("hits", via));
            via.send(&mut app, &[1, 0, 2, 3, 4]);
            app.frames(1);
            assert_eq!(app.result(), json!([1, 2, 3]));
        }
        assert_eq!(app.outcomes().len(), 2);
    }
}

#[test]
fn a_save_holds_one_that_came_just_before_it_and_the_wait_goes_on_in_a_new_app() {
    for via in [Via::Message, Via::Event] {
        let (mut before, mut after) = (arena(), arena());
        before.play(Play::named("hits", via));
        via.send(&mut before, &[1, 2]);
        via.send(&mut after, &[9]);
        after.load(before.save());
        via.send(&mut after, &[3]);
        after.frames(1);
        assert_eq!(after.result(), json!([1, 2, 3]));
    }
}

#[test]
fn a_save_holds_all_of_a_burst() {
    for via in [Via::Message, Via::Event] {
        let mut app = arena();
        app.play(Play::named("hits", via));
        via.send(&mut app, &[1, 2, 3]);
        app.save();
        assert_eq!(app.result(), json!([1, 2, 3]));
    }
}

#[test]
fn a_scene_that_keeps_setting_off_its_own_event_does_not_hang_the_frame() {
    async fn echo(cx: Cx) -> SceneResult {
        loop {
            let heard = cx.event::<Hit>();
            cx.apply(|world| world.trigger(Hit(1)));
            heard.await?;
        }
    }
    let mut app = arena();
    let hits = app.record::<Hit>();
    app.add_scene("echo", echo).play("echo");
    let first = hits.lock().unwrap().len();
    app.frames(1);
    assert!(hits.lock().unwrap().len() > first);
}

#[test]
fn a_message_is_kept_while_scenes_do_not_run() {
    #[derive(Resource)]
    struct Menu;
    let mut app = arena();
    app.configure_sets(Update, StagecueSystems.run_if(not(resource_exists::<Menu>)));
    app.play(Play::named("hits", Via::Message));
    app.insert_resource(Menu);
    Via::Message.send(&mut app, &[1, 2, 3]);
    app.frames(10);
    app.world_mut().remove_resource::<Menu>();
    app.frames(1);
    assert_eq!(app.result(), json!([1, 2, 3]));
}

#[test]
fn a_message_that_was_not_added_is_an_error() {
    let mut app = app();
    app.add_scene("hit", async |cx: Cx| cx.message::<Hit>().await).play("hit");
    app.frames(1);
    assert_mentions(app.failure(), &["add_message::<", "Hit>()"]);
}

#[test]
fn an_event_names_its_actor_before_that_is_despawned() {
    #[derive(EntityEvent, Clone)]
    struct Died(Entity);
    async fn mourn(cx: Cx) -> SceneResult<Actor> {
        let died = cx.event_map(|died: &Died, world| world.get::<Actor>(died.0).cloned());
        cx.actor("ogre").with(|ogre| _ = ogre.trigger(Died)).await?;
        cx.actor("ogre").despawn().await?;
        died.await
    }
    let mut app = app();
    app.spawn_actor("ogre", 0.0);
    app.add_scene("mourn", mourn).play("mourn");
    app.frames(1);
    assert_eq!(app.result(), json!("ogre"));
}

#[test]
fn a_signal_is_a_command() {
    #[derive(Serialize, Deserialize)]
    struct Jumped(u32);
    signal!(Jumped = "jumped");
    let mut app = app();
    app.add_scene("jump", async |cx: Cx| Ok(cx.signal::<Jumped>().await.0)).play("jump");
    app.order(|commands| commands.signal(Jumped(2)));
    app.frames(1);
    assert_eq!(app.result(), json!(2));
}

#[derive(Component)]
struct Rat;

#[test]
fn a_system_runs_once_and_a_condition_can_query() {
    async fn cellar(cx: Cx, rats: usize) -> SceneResult<usize> {
        cx.run_system(move |mut commands: Commands| commands.spawn_batch((0..rats).map(|_| Rat)))
            .await?;
        let count = cx.run_system(|rats: Query<&Rat>| rats.count()).await?;
        cx.until_system(|_last: Single<&Rat>| true).await?;
        Ok(count)
    }
    let mut app = app();
    app.add_scene("cellar", cellar).play(Play::named("cellar", 2));
    let save = app.save();
    app.load(save);
    app.frames(3);
    let rats = app.all::<Rat>();
    assert!(app.outcomes().is_empty() && rats.len() == 2);
    app.world_mut().despawn(rats[0]);
    app.frames(1);
    assert_eq!(app.result(), json!(2));
}

#[test]
fn a_system_that_fails_or_cannot_run_is_an_error() {
    fn jam() -> Result {
        Err("the door is jammed".into())
    }
    async fn both(cx: Cx) -> SceneResult<[String; 2]> {
        let failed: SceneResult = cx.run_system(jam).await;
        let skipped = cx.run_system(|_: Single<&Rat>| 1).await;
        Ok([failed.unwrap_err().to_string(), skipped.unwrap_err().to_string()])
    }
    let mut app = app();
    app.add_scene("both", both).play("both");
    assert_mentions(app.result(), &["the door is jammed", "No matching entities"]);
}

#[derive(Asset, TypePath)]
struct Note(Vec<u8>);

#[derive(TypePath)]
struct NoteLoader;

impl AssetLoader for NoteLoader {
    type Asset = Note;
    type Settings = ();
    type Error = std::io::Error;

    async fn load(
        &self,
        reader: &mut dyn Reader,
        (): &(),
        _: &mut LoadContext<'_>,
    ) -> std::io::Result<Note> {
        let mut bytes = Vec::new();
        reader.read_to_end(&mut bytes).await.map(|_| Note(bytes))
    }
}

#[test]
fn an_asset_is_awaited_also_after_a_load() {
    async fn read(cx: Cx, path: String) -> SceneResult<usize> {
        let size = |note: Handle<Note>, world: &mut World| {
            world.resource::<Assets<Note>>().get(&note).map_or(0, |note| note.0.len())
        };
        cx.load_asset(path, size).await
    }
    let folder = Folder::of(&[("note.txt", "four")]);
    let [mut before, mut app] = [folder.app(), folder.app()];
    for app in [&mut before, &mut app] {
        app.init_asset::<Note>().register_asset_loader(NoteLoader).add_scene("read", read);
    }
    before.order(|commands| {
        commands.play(Play::named("read", "note.txt"));
        commands.direct(|director, world| {
            director.settle(world);
            Ok(())
        });
    });
    app.load(before.save());
    app.frames_until(|app| app.outcomes().len() == 1);
    assert_eq!(app.result(), json!(4));
    app.frames_until(|app| app.world().resource::<Assets<Note>>().is_empty());

    for (path, ended) in [("lost.txt", 2), ("../above.txt", 3)] {
        app.play(Play::named("read", path));
        app.frames_until(|app| app.outcomes().len() == ended);
        assert_mentions(app.failure(), &[&format!("`{path}` did not load")]);
    }
}
