//! The harness, its checks and the explorer on an app.

use stagecue_bevy::test::{FindingKind, Script};
use stagecue_bevy::{AppHarness, harness};

use crate::rig::*;
use crate::saving::{Places, capture, restore};
use crate::stories::yarn;

#[derive(Serialize, Deserialize)]
struct Fade;
cue!(Fade = "fade");

#[derive(Resource, Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
struct Progress {
    is_locked: bool,
    has_key: bool,
    endings: u32,
}

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
enum Flaw {
    None,
    UnsavedKey,
    NoUnlock,
    KeyInAnArbiter,
    NeedsTheKey,
}

#[derive(Component)]
struct Key;

async fn vault(cx: Cx, flaw: Flaw) -> SceneResult {
    let set =
        |change: fn(&mut Progress)| move |world: &mut World| change(&mut world.resource_mut());
    cx.apply(set(|it| it.is_locked = true));
    let _unlock = (flaw != Flaw::NoUnlock).then(|| cx.defer(set(|it| it.is_locked = false)));
    cx.actor("hero").move_to(Vec3::X, secs(0.05), LINEAR).await?;
    if cx.choose([("take", "Take"), ("leave", "Leave")]).await? == "take" {
        match flaw {
            Flaw::UnsavedKey => cx.apply(|world| _ = world.spawn(Key)),
            Flaw::KeyInAnArbiter => _ = cx.actor("hero").command("grab", Priority(0)).await?,
            _ => cx.apply(set(|it| it.has_key = true)),
        }
    }
    cx.ask(Fade).await?;
    if cx.run_system(|keys: Query<&Key>| !keys.is_empty()).await? {
        cx.apply(set(|it| it.has_key = true));
    }
    if flaw == Flaw::NeedsTheKey {
        cx.until_system(|progress: Res<Progress>| progress.has_key).await?;
    }
    cx.apply(set(|it| it.is_locked = false));
    Ok(())
}

fn fade(mut fade: Single<&mut Request<Fade>>) {
    if fade.is_skipping() || fade.elapsed() >= secs(0.03) {
        fade.respond(());
    }
}

fn animate(mut arbiter: Single<&mut Arbiter<&'static str>>, mut progress: ResMut<Progress>) {
    if arbiter.value().is_some() {
        progress.has_key = true;
        arbiter.complete();
    }
}

type Snapshot = (Places, Progress);

fn game(mut app: App) -> App {
    app.add_plugins(ArbiterPlugin::<&str>::default())
        .register_required_components::<Actor, Arbiter<&str>>()
        .init_resource::<Progress>()
        .add_scene("vault", vault)
        .add_cue::<Line>()
        .add_cue::<Choice>()
        .add_cue::<Fade>()
        .add_snapshot(
            capture.pipe(|In(places), progress: Res<Progress>| (places, progress.clone())),
            (|In((places, saved)): In<Snapshot>, mut progress: ResMut<Progress>| {
                *progress = saved;
                places
            })
            .pipe(restore),
        )
        .add_systems(Startup, |mut commands: Commands| {
            commands.spawn((Actor::new("hero"), Transform::default()));
            commands.play(Play::named("vault", Flaw::None).on("not under test"));
        })
        .add_systems(Update, (fade, animate).after(StagecueSystems))
        .add_observer(|_: On<RunEnded>, mut progress: ResMut<Progress>| progress.endings += 1);
    app
}

fn vault_with(flaw: Flaw) -> AppHarness<Snapshot> {
    harness(|| game(app()), Play::named("vault", flaw)).routes(2)
}

fn is_unlocked(world: &World) -> bool {
    !world.resource::<Progress>().is_locked
}

#[test]
fn a_test_plays_with_the_systems_of_the_app_and_reloads_into_a_new_one() {
    vault_with(Flaw::None).run(async |t| {
        t.choice(&["take", "leave"]).await;
        let stray = t.game_mut().spawn(Key).id();
        t.reload().await;
        assert!(t.game().get::<Key>(stray).is_none());
        t.pick("take").await;
        t.end().await;
        let expected = Progress { is_locked: false, has_key: true, endings: 1 };
        assert_eq!(*t.game().resource::<Progress>(), expected);
    });
}

#[test]
fn a_script_takes_the_place_of_a_handler_of_the_app() {
    vault_with(Flaw::None).handler::<Fade>(Script::dropping()).run(async |t| {
        t.pick("take").await;
        assert!(matches!(t.outcome().await, Outcome::Failed(_)));
    });
}

#[test]
fn a_sound_scene_passes_everything_in_either_schedule() {
    let fixed = || game(app_with(StagecuePlugin::default().in_schedule(FixedUpdate)));
    let in_fixed = harness::<Snapshot>(fixed, Play::named("vault", Flaw::None)).routes(1);
    for harness in [vault_with(Flaw::None), in_fixed] {
        harness.check_saving().unwrap();
        harness.check_skipping().unwrap();
        harness.check_cancelling(is_unlocked).unwrap();
        harness.explore().assert_sound();
    }
}

#[test]
fn each_check_and_the_explorer_find_their_flaw() {
    assert_mentions(vault_with(Flaw::UnsavedKey).check_saving().unwrap_err(), &["has_key"]);
    assert_mentions(vault_with(Flaw::KeyInAnArbiter).check_skipping().unwrap_err(), &["has_key"]);
    let locked = vault_with(Flaw::NoUnlock).check_cancelling(is_unlocked);
    assert_mentions(locked.unwrap_err(), &["is_locked: true"]);
    let report = vault_with(Flaw::NeedsTheKey).explore();
    assert_eq!(report.findings()[0].kind(), FindingKind::Stuck);
    assert_mentions(report.findings()[0].transcript(), &["> Leave"]);
}

#[test]
fn a_story_asset_is_explored_with_its_places_and_the_actions_of_the_app() {
    let hub = "-> Ask\n    <<jump Start>>\n-> Rob\n    <<jump Cell>>\n-> Go\n    <<take_key>>";
    let story = yarn("Start", hub) + &yarn("Cell", "-> Knock\n    <<jump Cell>>");
    let folder = Folder::of(&[("inn.yarn", &story)]);
    let inn = || {
        let folder = folder.clone();
        let make = move || {
            let mut app = game(folder.app());
            app.add_story("inn.yarn").add_cue::<Action>().add_systems(
                Update,
                |mut action: Single<&mut Request<Action>>, mut progress: ResMut<Progress>| {
                    progress.has_key = true;
                    action.respond(None);
                },
            );
            app
        };
        harness::<Snapshot>(make, "inn.yarn")
    };
    let report = inn().explore();
    let finding = &report.findings()[0];
    assert_eq!((finding.kind(), finding.node()), (FindingKind::Stuck, Some("Cell")));
    inn().run(async |t| {
        t.follow("3").await;
        t.end().await;
        assert!(t.game().resource::<Progress>().has_key);
    });
}

#[test]
#[should_panic = "the app's snapshot is not a `u8`"]
fn the_wrong_type_of_snapshot_is_named() {
    let _report = harness::<u8>(|| game(app()), Play::named("vault", Flaw::None)).check_saving();
}
