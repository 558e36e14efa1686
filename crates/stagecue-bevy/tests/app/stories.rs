//! Stories as assets.

use stagecue_bevy::Stories;
use stagecue_bevy::yarn::{Library, YarnFormat};

use crate::rig::*;

pub(crate) fn yarn(title: &str, body: &str) -> String {
    format!("title: {title}\n---\n{body}\n===\n")
}

fn graph(text: &str) -> String {
    json!({ "nodes": [{ "id": "it", "type": "say", "text": text }] }).to_string()
}

fn ink([first, second]: [&str; 2]) -> String {
    let lines = json!([format!("^{first}"), "\n", format!("^{second}"), "\n", "end", null]);
    format!(r#"{{ "inkVersion": 21, "root": [{lines}, "done", null], "listDefs": {{}} }}"#)
}

fn playing(folder: &Folder, path: &str) -> App {
    let mut app = folder.app_with(StagecuePlugin::default().with_rewind(Stage::main(), 8));
    app.add_story(path).add_cue::<Line>().order(|commands| _ = commands.play(path));
    app
}

#[track_caller]
fn await_line(app: &mut App, line: &str) {
    app.frames_until(|app| app.lines() == [line]);
}

#[test]
fn a_story_plays_before_it_has_loaded_and_shows_an_edit_to_its_open_line() {
    let c11r = |text: &str| {
        let files = stagecue_bevy::story::Files::embedded([("a.json", graph(text))]);
        let (catalog, format) = (Default::default(), stagecue_bevy::graph::Format::C11r);
        stagecue_bevy::graph::convert(&files, "a.json", format, &catalog).unwrap()
    };
    type Write<'a> = &'a dyn Fn(&str) -> String;
    let formats: [(&str, Write); 3] = [
        ("talk/inn.yarn", &|text| yarn("Start", text)),
        ("talk/inn.json", &graph),
        ("talk/inn.c11r", &c11r),
    ];
    for (path, write) in formats {
        let folder = Folder::of(&[(path, &write("Good evening to you."))]);
        let mut app = playing(&folder, path);
        await_line(&mut app, "Good evening to you.");
        let runs = app.all::<Run>();
        folder.write(path, write("Good morning to you."));
        await_line(&mut app, "Good morning to you.");
        assert_eq!(app.all::<Run>(), runs);
        app.order(|commands| commands.cancel(path));
        app.frames(1);
        assert_eq!(app.outcomes(), [Outcome::Cancelled], "{path}");
    }
}

#[test]
fn ink_takes_an_edit_to_a_later_line_and_refuses_one_to_the_open_line() {
    let path = "inn.ink.json";
    let folder = Folder::of(&[(path, &ink(["Come in.", "Sit."]))]);
    let mut app = playing(&folder, path);
    await_line(&mut app, "Come in.");
    let (loads, failures) = (app.record::<StoryLoaded>(), app.record::<StoryFailed>());
    folder.write(path, ink(["Go away.", "Now."]));
    app.frames_until(|_| !failures.lock().unwrap().is_empty());
    assert_eq!(app.lines(), ["Come in."]);
    folder.write(path, ink(["Come in.", "Sit by the fire."]));
    app.frames_until(|_| !loads.lock().unwrap().is_empty());
    app.answer::<Line>(());
    assert_eq!(app.lines(), ["Sit by the fire."]);
}

#[test]
fn a_project_finds_its_files_by_pattern_and_a_new_one_after_an_edit() {
    let folder = Folder::of(&[
        ("talk/town.yarnproject", r#"{ "projectFileVersion": 3, "sourceFiles": ["**/*.yarn"] }"#),
        ("talk/start.yarn", &yarn("Start", "<<jump Inn>>")),
        ("talk/inn/inn #1.yarn", &yarn("Inn", "Welcome.")),
    ]);
    let mut app = playing(&folder, "talk/town.yarnproject");
    await_line(&mut app, "Welcome.");
    let loads = app.record::<StoryLoaded>();
    folder.write("talk/bed.yarn", yarn("Bed", "Good night."));
    folder.write("talk/inn/inn #1.yarn", yarn("Inn", "Welcome.\n<<jump Bed>>"));
    app.frames_until(|_| !loads.lock().unwrap().is_empty());
    app.answer::<Line>(());
    assert_eq!(app.lines(), ["Good night."]);
}

#[test]
fn graphs_are_added_one_by_one_and_bring_those_that_they_call() {
    let call = |file| json!({ "nodes": [{ "type": "call", "graph": file }] }).to_string();
    let folder = Folder::of(&[
        ("gate.json", &graph("Halt!")),
        ("inn.json", &call("inn/bar.json")),
        ("inn/bar.json", &call("cellar.json")),
        ("inn/cellar.json", &graph("Dark.")),
    ]);
    let mut app = folder.app();
    app.add_story("gate.json").add_story("inn.json").add_cue::<Line>().play("inn.json");
    await_line(&mut app, "Dark.");
    folder.write("inn/cellar.json", graph("Damp."));
    await_line(&mut app, "Damp.");
    app.answer::<Line>(());
    app.play("gate.json");
    assert_eq!(app.lines(), ["Halt!"]);
}

#[test]
fn a_fault_is_logged_with_its_file_and_line_and_a_mended_story_loads() {
    let (log, folder) =
        (Log::new(), Folder::of(&[("talk/inn.yarn", &yarn("Start", "Hi.\n{toll()}"))]));
    let mut app = playing(&folder, "talk/inn.yarn");
    let (refusals, failures) = (app.record::<RunRefused>(), app.record::<StoryFailed>());
    app.frames_until(|_| !refusals.lock().unwrap().is_empty());
    assert_mentions(
        log.text(),
        &["ERROR", "`talk/inn.yarn`", "inn.yarn:4:", "toll", "has not loaded"],
    );

    folder.write("talk/inn.yarn", yarn("Start", "Hi."));
    app.frames_until(|app| app.world().non_send::<Stories>().get("talk/inn.yarn").is_some());
    app.play("talk/inn.yarn");
    folder.write("talk/inn.yarn", yarn("Start", "Hi.\n\n<<jump Nowhere"));
    app.frames_until(|_| failures.lock().unwrap().len() == 2);
    assert_mentions(log.text(), &["plays on as it was", "inn.yarn:5:"]);
    assert_eq!(app.lines(), ["Hi."]);
}

#[test]
fn a_file_that_is_missing_or_no_text_holds_no_other_story_up() {
    let (log, folder) = (Log::new(), Folder::of(&[("gate.json", &graph("Halt!"))]));
    folder.write("noise.yarn", b"title: A\n\xff\xfe\xfd");
    let mut app = playing(&folder, "gate.json");
    app.add_story("lost.json").add_story("noise.yarn").add_story("../above.yarn");
    app.add_story("").add_story("nowhere://inn.yarn");
    await_line(&mut app, "Halt!");
    assert_mentions(
        log.text(),
        &["no file `lost.json`", "noise.yarn:2:", "outside the story's root"],
    );

    folder.write("gate.json", format!("\u{feff}{}\r\n", graph("Stop!")));
    await_line(&mut app, "Stop!");
}

#[test]
fn a_story_calls_a_cutscene_and_a_load_waits_for_its_files() {
    async fn walk(cx: Cx, who: String, x: f32) -> SceneResult {
        cx.actor(who).move_to(Vec3::X * x, secs(1), LINEAR).await
    }
    let story = yarn("Start", "Unheard.") + &yarn("Quay", "<<walk hero 10>>\n<<wave>>\nThere.");
    let folder = Folder::of(&[("quay.yarn", &story)]);
    let [mut before, mut after] = [(); 2].map(|()| {
        let (mut app, mut library) = (folder.app(), Library::new());
        library.add_command("walk", walk);
        app.spawn_actor("hero", 0.0);
        app.add_story("quay.yarn").add_story_format(YarnFormat::new(library));
        app.add_snapshot(crate::saving::capture, crate::saving::restore);
        app.add_cue::<Line>().add_cue::<Action>();
        app
    });
    before.play(Story::new("quay.yarn").entry("Quay").with(|play| play.on("quay")));
    before.frames_until(|app| app.transform("hero").translation.x >= 5.0);
    after.load(before.save());
    after.frames_until(|app| !app.all::<Request<Action>>().is_empty());
    assert_eq!(after.system(|run: Single<&Run>| run.stage().clone()), "quay".into());
    after.answer::<Action>(None);
    assert_eq!(
        (after.lines(), after.transform("hero").translation.x),
        (vec!["There.".to_owned()], 10.0)
    );
}

#[test]
fn a_rewind_goes_back_across_an_edit() {
    let folder = Folder::of(&[("inn.yarn", &yarn("Start", "One.\nTwo. #line:two"))]);
    let mut app = playing(&folder, "inn.yarn");
    await_line(&mut app, "One.");
    app.answer::<Line>(());
    folder.write("inn.yarn", yarn("Start", "One.\nToo. #line:two"));
    await_line(&mut app, "Too.");
    app.order(|commands| commands.rewind(1));
    assert_eq!(app.lines(), ["One."]);
}

#[test]
fn a_line_has_the_id_that_the_tools_give_it() {
    let path = "story/act #1/inn.json";
    for (project, id) in
        [("other/stagecue.json", "inn.json#it"), ("story/stagecue.json", "act #1/inn.json#it")]
    {
        let folder = Folder::of(&[(path, &graph("Hi.")), (project, "{}")]);
        let mut app = playing(&folder, path);
        await_line(&mut app, "Hi.");
        assert_eq!(app.system(|line: Single<&Request<Line>>| line.id.clone()).as_deref(), Some(id));
    }
}

#[test]
fn graphs_with_two_roots_are_told_how_to_share_one() {
    let (log, folder) = (
        Log::new(),
        Folder::of(&[("a/inn.json", &graph("Hi.")), ("b/gate.json", &graph("Halt!"))]),
    );
    let mut app = playing(&folder, "a/inn.json");
    let failures = app.add_story("b/gate.json").record::<StoryFailed>();
    app.frames_until(|_| !failures.lock().unwrap().is_empty());
    assert_mentions(log.text(), &["`b/gate.json` did not load", "`stagecue.json`"]);
}
