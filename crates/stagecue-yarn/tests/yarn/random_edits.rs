//! Random stories, saved at a random line, edited at random, and loaded.
//!
//! Each line carries a hashtag that says which it is. Saves do not look at those, so the test knows
//! the truth that they have to work out. It leaves out the edits that the manual says cannot be seen.

use proptest::prelude::*;
use proptest::sample::Index;
use proptest::test_runner::{Config, RngSeed, TestRunner};

use crate::support::Player;

#[derive(Clone, Debug)]
struct Beat {
    number: usize,
    words: String,
    form: Form,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Form {
    Line,
    OnceLine,
    OnceBlock,
    OnceOption,
}

#[derive(Clone, Debug)]
enum Edit {
    Insert(Index, Form),
    Move(Index, Index),
    Reword(Index),
}

fn form() -> impl Strategy<Value = Form> + Clone {
    prop_oneof![3 => Just(Form::Line), 1 => Just(Form::OnceLine), 1 => Just(Form::OnceBlock), 1 => Just(Form::OnceOption)]
}

fn edit() -> impl Strategy<Value = Edit> {
    prop_oneof![
        (any::<Index>(), form()).prop_map(|(at, form)| Edit::Insert(at, form)),
        any::<(Index, Index)>().prop_map(|(from, to)| Edit::Move(from, to)),
        any::<Index>().prop_map(Edit::Reword),
    ]
}

/// No two are alike enough to pass for a rewording.
fn words(number: usize) -> String {
    format!("{:x}", (number as u64 + 1).wrapping_mul(0x9e37_79b9_7f4a_7c15))
}

fn write(beats: &[Beat]) -> String {
    let written = beats.iter().map(|Beat { number, words, form }| match form {
        Form::Line => format!("{words} #{number}\n"),
        Form::OnceLine => format!("{words} <<once>> #{number}\n"),
        Form::OnceOption => format!("-> {words} <<once>> #{number}\n\n"),
        Form::OnceBlock => format!("<<once>>\n{words} #{number}\n<<endonce>>\n"),
    });
    written.collect::<String>() + "The end. #end"
}

/// Only lines that are unique are moved, since swapping twins leaves the same text.
fn apply(edit: &Edit, beats: &mut Vec<Beat>, open: usize, fresh: usize) {
    match edit {
        Edit::Insert(at, form) => beats.insert(
            at.index(beats.len() + 1),
            Beat { number: fresh, words: words(fresh), form: *form },
        ),
        Edit::Move(from, to) if from.get(beats).words != "Hm" => {
            let beat = beats.remove(from.index(beats.len()));
            beats.insert(to.index(beats.len() + 1), beat);
        }
        Edit::Reword(at) => {
            let beat = at.get_mut(beats);
            if beat.number != open && beat.form == Form::Line && beat.words != "Hm" {
                beat.words = words(fresh);
            }
        }
        Edit::Move(..) => {}
    }
}

/// Whether some repeated lines now stand between the very neighbours that others had.
fn has_usurper(before: &[Beat], after: &[Beat]) -> bool {
    let runs = |beats: &[Beat]| {
        let landmarks = beats.iter().enumerate().filter(|(_, beat)| beat.words != "Hm");
        let ends: Vec<_> = [(0, String::new())]
            .into_iter()
            .chain(landmarks.map(|(at, beat)| (at + 1, beat.words.clone())))
            .chain([(beats.len() + 1, String::new())])
            .collect();
        let numbers = |from: usize, to: usize| {
            Vec::from_iter(beats[from..to - 1].iter().map(|beat| beat.number))
        };
        Vec::from_iter(
            ends.windows(2)
                .map(|it| ((it[0].1.clone(), it[1].1.clone()), numbers(it[0].0, it[1].0))),
        )
    };
    let after = runs(after);
    runs(before).iter().any(|(ends, was)| {
        after.iter().any(|(now, is)| now == ends && is.len() == was.len() && is != was)
    })
}

fn numbers_to_the_end(player: &mut Player) -> Vec<usize> {
    let numbers = std::iter::from_fn(|| player.answer()[0].parse().ok()).collect();
    player.settle();
    numbers
}

#[test]
fn editing_other_lines_changes_neither_the_place_nor_what_is_spent() {
    let story = prop::collection::vec((form(), prop::bool::weighted(0.3)), 1..14);
    let cases = (story, any::<Index>(), prop::collection::vec(edit(), 0..5));
    let config = Config {
        cases: 600,
        rng_seed: RngSeed::Fixed(18),
        failure_persistence: None,
        ..Config::default()
    };
    let result = TestRunner::new(config).run(&cases, |(story, open, edits)| {
        let beat = |(number, (form, is_twin))| Beat {
            number,
            words: if is_twin { "Hm".to_owned() } else { words(number) },
            form,
        };
        let mut beats: Vec<_> = story.into_iter().enumerate().map(beat).collect();
        let open = open.index(beats.len());
        let mut first = Player::of(&write(&beats)).started();
        (0..open).for_each(|_| drop(first.answer()));
        first.settle();

        let before = beats.clone();
        edits.iter().zip(100..).for_each(|(edit, fresh)| apply(edit, &mut beats, open, fresh));
        prop_assume!(!has_usurper(&before, &beats));
        let mut second = Player::of(&write(&beats));
        second.load(&first.save()).map_err(|error| TestCaseError::fail(error.to_string()))?;

        let at = beats.iter().position(|beat| beat.number == open).unwrap();
        let is_spent = |beat: &Beat| beat.form != Form::Line && beat.number <= open;
        let rest = beats[at + 1..].iter().filter(|beat| !is_spent(beat)).map(|beat| beat.number);
        prop_assert_eq!(
            numbers_to_the_end(&mut second),
            Vec::from_iter([open].into_iter().chain(rest))
        );

        second.start("Start");
        let again = beats.iter().enumerate().filter(|(position, beat)| {
            beat.form == Form::Line || (*position < at && !is_spent(beat))
        });
        prop_assert_eq!(
            numbers_to_the_end(&mut second),
            Vec::from_iter(again.map(|(_, beat)| beat.number))
        );
        Ok(())
    });
    result.unwrap_or_else(|failure| panic!("{failure}"));
}
