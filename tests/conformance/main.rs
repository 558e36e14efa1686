//! What every format must do, through the seam alone.
//!
//! To add a format, write the story of `inn/` in it, and add a line below.

mod playing;
mod subject;
mod tale;
mod tools;

use stagecue::{Director, Line};
use stagecue_story::Files;

use crate::subject::{Subject, formats};

macro_rules! conform {
    ($($format:ident: $path:literal, breaking $sound:literal into $faulty:literal;)*) => {
        const SUBJECTS: &[Subject] = &[$($format::SUBJECT),*];

        $(mod $format {
            pub(crate) const SUBJECT: crate::Subject = crate::Subject {
                path: $path,
                text: include_str!(concat!("inn/", $path)),
                fault: ($sound, $faulty),
            };

            conform!(playing:
                it_plays_to_its_end,
                it_starts_at_a_named_place_and_at_no_other,
                a_save_at_any_cue_plays_the_rest_in_a_new_director,
                a_load_shows_the_open_line_and_choice_as_they_were,
                a_load_keeps_a_pick_that_was_made,
                its_variables_are_listed_and_set,
                a_rewind_goes_back_by_a_cue,
                a_reload_takes_up_an_edit_and_plays_on_through_a_faulty_one,
                a_probe_follows_a_run_and_stops_it,
                a_save_at_a_breakpoint_loads_with_no_debugger
            );
            conform!(tools:
                saving_skipping_and_cancelling_are_safe_at_every_await,
                the_explorer_names_its_soft_lock_and_what_nobody_reaches,
                its_outline_is_sound_and_can_be_drawn,
                its_text_is_extracted_and_translated,
                it_reads_alike_however_it_was_saved,
                a_faulty_file_is_refused_with_its_place,
                every_command_works_on_it
            );
        })*
    };
    ($file:ident: $($test:ident),*) => {$(
        #[test]
        fn $test() {
            crate::$file::$test(&SUBJECT);
        }
    )*};
}

conform! {
    graph: "inn.json", breaking "\"next\": \"road\"" into "\"next\": \"raod\"";
    ink: "inn.ink.json", breaking "{\"->\":\"road\"}" into "{\"->\":\"raod\"}";
    own_format: "inn.tale", breaking "go hub" into "go pub";
    yarn: "inn.yarn", breaking "<<set $gold to $gold - 1>>" into "<<set $gold to>>";
}

#[test]
fn stories_of_every_format_share_one_director_and_its_saves() {
    let files = Files::embedded(SUBJECTS.iter().map(|subject| (subject.path, subject.text)));
    let paths: Vec<_> = SUBJECTS.iter().map(|subject| subject.path).collect();
    let stories: Vec<_> = formats().load_all(&files, &paths).map(Result::unwrap).collect();
    assert_eq!(stories.len(), SUBJECTS.len());
    let new_director = || {
        let mut director = Director::new();
        stories.iter().for_each(|story| story.register(&mut director).unwrap());
        (director.listen::<Line>().unwrap(), director)
    };

    let (lines, mut director) = new_director();
    for (story, gold) in stories.iter().zip(10..) {
        director.play(story.start(None).on(format!("table {gold}"))).unwrap();
        let variable = story.variables(&director).remove(0).id;
        story.set_variable(&mut director, &variable, gold.into()).unwrap();
    }
    director.settle(&mut ());
    std::iter::from_fn(|| lines.try_next()).for_each(|line| line.respond(()));
    let save = director.save().unwrap();

    let (lines, mut director) = new_director();
    director.load(&save).unwrap();
    director.settle(&mut ());
    let mut shown =
        Vec::from_iter(std::iter::from_fn(|| lines.try_next()).map(|it| it.text.clone()));
    shown.sort();
    let expected = (10..).take(stories.len()).map(|gold| format!("You have {gold} coins."));
    assert_eq!(shown, Vec::from_iter(expected));
}
