//! Playing a story of any format, with a save at each moment.

use stagecue::markup::Markup;
use stagecue::{Choice, Director, ErrorKind, Line, Outcome, Play, Result, Save, Timestamp, secs};
use stagecue_story::{Action, AnyStory, Translate};

const MOMENTS: usize = 10;
const SECONDS_APART: usize = 10;

/// What is open after one tick.
#[derive(Debug)]
pub struct Moment {
    pub lines: Vec<Line>,
    pub choices: Vec<Choice>,
    pub actions: Vec<Action>,
    pub save: Save,
}

impl Moment {
    /// All that a player can see of it.
    fn shown(&self) -> Vec<String> {
        let line = |it: &Line| format!("{:?}", (&it.speaker, &it.variant, &it.text, &it.tags));
        let choice = |it: &Choice| {
            let options = it.options.iter().map(|it| (&it.text, it.enabled, &it.tags));
            format!("{:?}", (&it.prompt, Vec::from_iter(options)))
        };
        let actions = self.actions.iter().map(|it| format!("{it:?}"));
        self.lines.iter().map(line).chain(self.choices.iter().map(choice)).chain(actions).collect()
    }
}

/// Plays what `director` has running through the `moments` given, and answers every cue.
/// `begin` starts or loads it, once the listeners are there.
pub fn drive(
    mut director: Director,
    begin: impl FnOnce(&mut Director) -> Result,
    moments: std::ops::Range<usize>,
    pick: usize,
) -> Result<Vec<Moment>> {
    let (lines, choices) = (director.listen::<Line>()?, director.listen::<Choice>()?);
    let actions = director.listen::<Action>()?;
    begin(&mut director)?;
    let (runs, mut played) = (director.runs(), Vec::new());
    for number in moments {
        director.set_calendar(Timestamp::default() + secs((number * SECONDS_APART) as f64));
        if !played.is_empty() {
            director.tick(secs(SECONDS_APART as f64), &mut ());
        }
        director.settle(&mut ());
        let save = director.save()?;
        let mut moment = Moment { lines: vec![], choices: vec![], actions: vec![], save };
        while let Some(line) = lines.try_next() {
            moment.lines.push(Line::clone(&line));
            line.respond(());
        }
        while let Some(choice) = choices.try_next() {
            moment.choices.push(Choice::clone(&choice));
            let keys = Vec::from_iter(choice.pickable().map(|option| option.key.clone()));
            choice.pick(&keys[(pick + number) % keys.len()]).expect("it is enabled");
        }
        while let Some(action) = actions.try_next() {
            moment.actions.push(Action::clone(&action));
            action.respond(None);
        }
        played.push(moment);
        if director.runs().is_empty() {
            break;
        }
    }
    for run in runs {
        if let Some(Outcome::Failed(error)) = run.outcome() {
            assert!(!matches!(error.kind(), ErrorKind::Panicked { .. }), "{error}");
        }
    }
    Ok(played)
}

fn director_of(story: &dyn AnyStory) -> Director {
    let mut director = Director::new();
    story.register(&mut director).expect("a sound story can be registered");
    director
}

/// The first moments of a story.
pub fn play(story: &dyn AnyStory, start: Play, seed: usize) -> Vec<Moment> {
    drive(director_of(story), |it| it.play(start).map(drop), 0..MOMENTS, seed)
        .expect("a story starts, and can always be saved")
}

pub fn assert_same(these: &[Moment], those: &[Moment], why: &str) {
    let shown = |moments: &[Moment]| Vec::from_iter(moments.iter().map(Moment::shown));
    assert_eq!(shown(these), shown(those), "{why}");
}

/// A save from one of the moments goes on as the story did. An edit of the story takes it too, or
/// says that it does not fit.
pub fn check_saving(
    story: &dyn AnyStory,
    edit: Option<&dyn AnyStory>,
    played: &[Moment],
    seed: usize,
) {
    let from = seed % played.len();
    let save = Save::from_json(&played[from].save.to_json()).expect("a save can be read");
    let resume =
        |story| drive(director_of(story), |it| it.load(&save).map(drop), from..MOMENTS, seed);
    let resumed = resume(story).expect("a save fits its own story");
    assert_same(&resumed, &played[from..], "a load changes what follows");
    if let Some(Err(error)) = edit.map(resume) {
        assert!(matches!(error.kind(), ErrorKind::Mismatch { .. }), "{error}");
    }
}

/// Every text as a listener would show it, which must be sound markup.
pub fn translated(played: &[Moment], language: &dyn Translate) -> Vec<String> {
    let mut texts = Vec::new();
    for moment in played {
        texts.extend(moment.lines.iter().map(|line| language.line(line).text));
        for choice in moment.choices.iter().map(|choice| language.choice(choice)) {
            texts.extend(choice.options.into_iter().map(|it| it.text).chain(choice.prompt));
        }
    }
    texts.iter().for_each(|text| drop(Markup::parse(text).expect("listeners get sound markup")));
    texts
}
