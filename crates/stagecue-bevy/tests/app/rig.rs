//! An app whose frames each last a tenth of a second.

use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};
use std::{fs, io};

pub(crate) use bevy_app::prelude::*;
use bevy_asset::io::{AssetSourceBuilder, AssetSourceEvent, AssetSourceId, AssetWatcher};
use bevy_asset::{AssetApp, AssetPlugin};
pub(crate) use bevy_ecs::prelude::*;
use bevy_ecs::system::RunSystemOnce;
pub(crate) use bevy_math::{Quat, Vec3};
use bevy_time::{TimePlugin, TimeUpdateStrategy};
pub(crate) use bevy_transform::prelude::*;
pub(crate) use serde::{Deserialize, Serialize};
pub(crate) use serde_json::json;
pub(crate) use stagecue::ErrorKind;
pub(crate) use stagecue_bevy::prelude::*;
use tracing::subscriber::DefaultGuard;

pub(crate) const FRAME: Duration = Duration::from_millis(100);
pub(crate) const LINEAR: EaseFunction = EaseFunction::Linear;

#[derive(Resource, Default)]
struct Outcomes(Vec<Outcome>);

#[derive(Resource)]
pub(crate) struct Saved(SceneResult<Save>);

pub(crate) fn keep(In(save): In<Save>, mut commands: Commands) {
    commands.insert_resource(Saved(Ok(save)));
}

pub(crate) fn app() -> App {
    app_with(StagecuePlugin::default())
}

pub(crate) fn app_with(plugin: StagecuePlugin) -> App {
    let mut app = App::new();
    app.add_plugins((TaskPoolPlugin::default(), TimePlugin, TransformPlugin, plugin))
        .insert_resource(TimeUpdateStrategy::ManualDuration(FRAME))
        .init_resource::<Outcomes>()
        .add_observer(|ended: On<RunEnded>, mut outcomes: ResMut<Outcomes>| {
            outcomes.0.push(ended.outcome.clone());
        })
        .add_observer(|failed: On<SaveFailed>, mut commands: Commands| {
            commands.insert_resource(Saved(Err(failed.error.clone())));
        });
    app
}

pub(crate) trait Rig {
    fn app(&mut self) -> &mut App;

    /// Gives commands, as a system between two frames would.
    fn order<T>(&mut self, order: impl FnOnce(&mut Commands) -> T) -> T {
        let world = self.app().world_mut();
        let output = order(&mut world.commands());
        world.flush();
        output
    }

    /// Plays a scene, and runs the frame in which it starts.
    fn play(&mut self, scene: impl Into<stagecue_bevy::ToPlay>) -> Entity {
        let run = self.order(|commands| commands.play(scene).id());
        self.frames(1);
        run
    }

    fn frames(&mut self, count: usize) {
        (0..count).for_each(|_| self.app().update());
    }

    /// For what another thread brings about.
    #[track_caller]
    fn frames_until(&mut self, mut is_done: impl FnMut(&mut App) -> bool) {
        let began = Instant::now();
        while !is_done(self.app()) {
            assert!(began.elapsed() < Duration::from_secs(60), "it never happened");
            self.frames(1);
            std::thread::sleep(Duration::from_millis(1));
        }
    }

    fn spawn_actor(&mut self, id: &'static str, x: f32) -> Entity {
        self.app().world_mut().spawn((Actor::new(id), Transform::from_xyz(x, 0.0, 0.0))).id()
    }

    #[track_caller]
    fn transform(&mut self, id: &str) -> Transform {
        let world = self.app().world();
        *world.get(world.resource::<Actors>().get(id).unwrap()).unwrap()
    }

    fn all<C: Component>(&mut self) -> Vec<Entity> {
        let world = self.app().world_mut();
        world.query_filtered::<Entity, With<C>>().iter(world).collect()
    }

    fn exists(&mut self, entity: Entity) -> bool {
        self.app().world().get_entity(entity).is_ok()
    }

    fn lines(&mut self) -> Vec<String> {
        let world = self.app().world_mut();
        world.query::<&Request<Line>>().iter(world).map(|line| line.text.clone()).collect()
    }

    /// Answers the one open `C`, and runs a frame.
    #[track_caller]
    fn answer<C: stagecue::Cue>(&mut self, reply: C::Reply) {
        let world = self.app().world_mut();
        world.query::<&mut Request<C>>().single_mut(world).unwrap().respond(reply);
        self.frames(1);
    }

    fn system<T: 'static, M>(&mut self, system: impl IntoSystem<(), T, M>) -> T {
        self.app().world_mut().run_system_once(system).unwrap()
    }

    fn outcomes(&mut self) -> Vec<Outcome> {
        self.app().world().resource::<Outcomes>().0.clone()
    }

    #[track_caller]
    fn result(&mut self) -> serde_json::Value {
        match self.outcomes().pop() {
            Some(Outcome::Finished(result)) => result,
            other => panic!("the latest outcome is {other:?}"),
        }
    }

    #[track_caller]
    fn failure(&mut self) -> stagecue::Error {
        match self.outcomes().pop() {
            Some(Outcome::Failed(error)) => error,
            other => panic!("the latest outcome is {other:?}"),
        }
    }

    /// What [`keep`] was given, once it has been through text.
    fn take_save(&mut self) -> SceneResult<Save> {
        Save::from_json(&self.app().world_mut().remove_resource::<Saved>().unwrap().0?.to_json())
    }

    fn try_save(&mut self) -> SceneResult<Save> {
        self.order(|commands| commands.save(keep));
        self.take_save()
    }

    #[track_caller]
    fn save(&mut self) -> Save {
        self.try_save().unwrap()
    }

    fn load(&mut self, save: Save) {
        self.order(|commands| commands.load(save));
    }

    /// Keeps every `E` that is triggered from now on.
    fn record<E: Event + Clone>(&mut self) -> Arc<Mutex<Vec<E>>> {
        let events = Arc::new(Mutex::new(Vec::new()));
        let shared = events.clone();
        self.app().add_observer(move |it: On<E>| shared.lock().unwrap().push(it.event().clone()));
        events
    }
}

impl Rig for App {
    fn app(&mut self) -> &mut App {
        self
    }
}

#[track_caller]
pub(crate) fn assert_mentions(text: impl ToString, parts: &[&str]) {
    let text = text.to_string();
    parts.iter().for_each(|part| assert!(text.contains(part), "no `{part}` in: {text}"));
}

/// What this thread logs.
pub(crate) struct Log(Buffer, #[expect(dead_code, reason = "it acts when dropped")] DefaultGuard);

#[derive(Clone, Default)]
struct Buffer(Arc<Mutex<Vec<u8>>>);

impl io::Write for Buffer {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.0.lock().unwrap().write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

impl Log {
    pub(crate) fn new() -> Self {
        // With a lone subscriber, a thread that has none could turn a call site off for all.
        let _set_already = tracing::subscriber::set_global_default(tracing_subscriber::registry());
        let buffer = Buffer::default();
        let writer = buffer.clone();
        let subscriber = tracing_subscriber::fmt().with_writer(move || writer.clone()).finish();
        Self(buffer, tracing::subscriber::set_default(subscriber))
    }

    pub(crate) fn text(&self) -> String {
        String::from_utf8_lossy(&self.0.0.lock().unwrap()).into_owned()
    }
}

/// A folder of assets, whose edits reach the asset server as a watcher's would.
#[derive(Clone)]
pub(crate) struct Folder {
    root: Arc<tempfile::TempDir>,
    #[expect(clippy::type_complexity, reason = "Bevy's type of channel has no public name")]
    notify: Arc<Mutex<Vec<Box<dyn Fn(AssetSourceEvent) + Send>>>>,
}

struct Watcher;

impl AssetWatcher for Watcher {}

impl Folder {
    pub(crate) fn of(files: &[(&str, &str)]) -> Self {
        let folder = Self { root: tempfile::tempdir().unwrap().into(), notify: Arc::default() };
        files.iter().for_each(|(path, text)| folder.write(path, text));
        folder
    }

    pub(crate) fn write(&self, path: &str, content: impl AsRef<[u8]>) {
        let file = self.root.path().join(path);
        fs::create_dir_all(file.parent().unwrap_or(Path::new(""))).unwrap();
        fs::write(file, content).unwrap();
        for notify in &*self.notify.lock().unwrap() {
            notify(AssetSourceEvent::ModifiedAsset(PathBuf::from(path)));
        }
    }

    pub(crate) fn app(&self) -> App {
        self.app_with(StagecuePlugin::default())
    }

    pub(crate) fn app_with(&self, plugin: StagecuePlugin) -> App {
        let notify = self.notify.clone();
        let source = AssetSourceBuilder::platform_default(self.root.path().to_str().unwrap(), None)
            .with_watcher(move |sender| {
                notify.lock().unwrap().push(Box::new(move |event| _ = sender.try_send(event)));
                Some(Box::new(Watcher))
            });
        let mut app = app_with(plugin);
        app.register_asset_source(AssetSourceId::Default, source).add_plugins(AssetPlugin {
            watch_for_changes_override: Some(true),
            ..Default::default()
        });
        app
    }
}
