//! What writers' tools need of a story.

use std::fs;
use std::process::ExitCode;

use stagecue::translation::{Strings, Translation};
use stagecue_cli::CommandLine;
use stagecue_story::{Files, Picture};
use stagecue_test::{FindingKind, Harness};

use crate::subject::{Cue, Player, Subject, WHOLE, formats};
use crate::tale::Tales;

pub(crate) fn saving_skipping_and_cancelling_are_safe_at_every_await(subject: &Subject) {
    let knocking = || Harness::story((), subject.load(), None).routes(3).first_awaits(12);
    knocking().check_saving().unwrap();
    knocking().check_cancelling(|()| true).unwrap();
    Harness::story((), subject.load(), Some("road")).check_skipping().unwrap();

    let mut player = subject.play();
    player.session.set_skipping(true);
    assert_eq!(player.look(), WHOLE[2]);
}

pub(crate) fn the_explorer_names_its_soft_lock_and_what_nobody_reaches(subject: &Subject) {
    let report = Harness::story((), subject.load(), None).explore();
    let found: Vec<_> = report.findings().iter().map(|it| (it.kind(), it.node())).collect();
    let expected = [(FindingKind::Stuck, Some("cellar")), (FindingKind::Unreached, Some("attic"))];
    assert!(report.is_exhaustive() && found == expected, "{report}");
    assert_eq!(report.findings()[0].trace().to_string(), "2");
    assert_eq!(Vec::from_iter(report.endings().iter().map(|it| it.node())), [Some("road")]);
}

pub(crate) fn its_outline_is_sound_and_can_be_drawn(subject: &Subject) {
    let outline = subject.load().outline();
    for (id, place) in outline.iter() {
        assert!(place.parent.is_none_or(|parent| parent < id), "{place}");
        assert_eq!(&*place.location.path, subject.path);
        assert!(subject.text.get(place.location.span.range()).is_some(), "{place}");
    }
    let names = |link: &stagecue_story::Link| {
        Some((outline.name_of(link.from)?, outline.name_of(link.to?)?))
    };
    let links: Vec<_> = outline.links.iter().filter_map(names).collect();
    assert!(links.contains(&("hub", "cellar")) && links.contains(&("hub", "road")), "{links:?}");
    assert!(links.iter().all(|&(from, to)| to != "attic" || from == to), "{links:?}");

    for picture in [Picture::Mermaid, Picture::Svg] {
        let drawn = outline.draw(picture).unwrap().text;
        assert!(["hub", "cellar", "attic", "road"].iter().all(|it| drawn.contains(it)), "{drawn}");
    }
}

pub(crate) fn its_text_is_extracted_and_translated(subject: &Subject) {
    let mut strings = Strings::new();
    subject.load().outline().gather(&mut strings);
    let french =
        strings.to_fluent().replace("= Welcome.", "= Bienvenue.").replace("= Leave", "= Partir");
    let french = Translation::parse("fr", &french).unwrap();
    assert_eq!((strings.problems(), &strings.check(&french)[..]), (&[][..], &[][..]));

    let (mut player, mut shown) = (subject.play(), Vec::new());
    for _ in 0..3 {
        player.cues(1);
        match &player.open {
            Some(Cue::Line(line)) => shown.push(french.line(line).text),
            Some(Cue::Choice(choice)) => {
                shown.extend(french.choice(choice).options.into_iter().map(|it| it.text))
            }
            _ => panic!("a line or a choice is open"),
        }
    }
    assert_eq!(shown, ["Bienvenue.", "You have 3 coins.", "Drink", "Go down", "Partir"]);
}

pub(crate) fn it_reads_alike_however_it_was_saved(subject: &Subject) {
    let marked = format!("\u{FEFF}{}", subject.text.replace("\r\n", "\n").replace('\n', "\r\n"));
    let utf16 = |bytes: fn(u16) -> [u8; 2]| Vec::from_iter(marked.encode_utf16().flat_map(bytes));
    for bytes in [marked.clone().into_bytes(), utf16(u16::to_le_bytes), utf16(u16::to_be_bytes)] {
        let story = subject.load_from(&Files::embedded([(subject.path, bytes)]));
        assert_eq!(Player::new(story, None).cues(WHOLE.len()), WHOLE);
    }
}

pub(crate) fn a_faulty_file_is_refused_with_its_place(subject: &Subject) {
    let line =
        1 + subject.text[..subject.text.find(subject.fault.0).unwrap()].matches('\n').count();
    let files = Files::embedded([(subject.path, subject.faulty())]);
    let report = formats().load(&files, subject.path).unwrap_err();
    let is_there = |it: &stagecue_story::Diagnostic| (it.file(), it.line()) == (subject.path, line);
    assert!(report.has_errors() && report.diagnostics().iter().any(is_there), "{report}");

    let missing = formats().load(&Files::embedded([("other", "")]), subject.path).unwrap_err();
    assert!(missing.to_string().contains("there is no file"), "{missing}");
}

pub(crate) fn every_command_works_on_it(subject: &Subject) {
    let folder = tempfile::tempdir().unwrap();
    let file = |name: &str| folder.path().join(name);
    let run = |arguments: &str, status: u8| {
        let arguments = arguments.replace("FILE", &format!("@{}", subject.path));
        let words = arguments.split(' ').map(|it| it.strip_prefix('@').map_or(it.into(), file));
        let ran = CommandLine::new().format(Tales).run_with(words);
        assert_eq!(ran, ExitCode::from(status), "{arguments}");
    };
    fs::write(file(subject.path), subject.text).unwrap();
    run("check FILE", 0);
    run("strings FILE", 0);
    run("explore FILE --json", 1);
    run("explore FILE --entry road", 0);
    run("play FILE --jsonl --trace 2", 0);
    run("draw FILE -o @map.mmd", 0);
    assert!(fs::read_to_string(file("map.mmd")).unwrap().contains("cellar"));

    run("play FILE --jsonl --set gold=40 --choices 1 --stop-after 4 --save @save", 0);
    let mut player = subject.play();
    player.session.load_from(&file("save")).unwrap();
    assert_eq!(player.look(), "That leaves 39.");
    run("play FILE --jsonl --set glod=40", 2);

    fs::write(file(subject.path), subject.faulty()).unwrap();
    run("check FILE", 1);
}
