//! Random stories, saved at a random line, edited at random, and loaded.
//!
//! Each line carries a hashtag that says which it is. Saves do not look at those, so the test knows
//! the truth that they have to work out.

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
}

#[derive(Clone, Debug)]
enum Edit {
    Insert(Index, Form),
    Move(Index, Index),
    Reword(Index),
}

fn form() -> impl Strategy<Value = Form> + Clone {
    prop_oneof![3 => Just(Form::Line), 1 => Just(Form::OnceLine), 1 => Just(Form::OnceBlock)]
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

fn numbers_to_the_end(player: &mut Player) -> Vec<usize> {
    let next = || {
        let line = player.line();
        let number = line.tags[0].parse().ok();
        line.respond(());
        number
    };
    let numbers = std::iter::from_fn(next).collect();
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
        (0..open).for_each(|_| first.line().respond(()));
        let _open = first.line();

        edits.iter().zip(100..).for_each(|(edit, fresh)| apply(edit, &mut beats, open, fresh));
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
