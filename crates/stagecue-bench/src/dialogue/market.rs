//! An ink story with choices, functions, lists and glue, on our interpreter and on bladeink.

use std::hint::black_box;

use stagecue::{Choice, Director, Line, Listener, Request, Save, Subscription};
use stagecue_ink::{Functions, Start, Story, Variables};

use super::{LINES, SAVES, VARIABLES, ink, line_text};
use crate::contest::{Entrant, Unit, Workload, time_each};

const MARKET: &str = include_str!("market.ink.json");
const NAME: &str = "story";
const LOADS: usize = 50;

/// Those up to the first choice after [`LINES`].
const PLAYED_LINES: usize = 1_004;

/// Where `ink_choice_save` stands.
const LINES_BEFORE_SAVE: usize = 40;

fn row(name: &str, unit: Unit, goal: f64, ours: fn() -> f64, peer: fn() -> f64) -> Workload {
    Workload::against_peers(name, unit, goal, ours, vec![Entrant::new("bladeink", peer)])
}

pub(crate) fn line_row() -> Workload {
    row("ink_line", Unit::Nanoseconds, 3.0, line::<Ours>, line::<Peer>)
}

pub(crate) fn load_row() -> Workload {
    row("ink_load", Unit::Microseconds, 2.0, load, load_on_peer)
}

pub(crate) fn save_row() -> Workload {
    row("ink_save", Unit::Microseconds, 2.0, save, ink::save)
}

pub(crate) fn choice_save_row() -> Workload {
    row("ink_choice_save", Unit::Microseconds, 2.0, choice_save::<Ours>, choice_save::<Peer>)
}

trait Player {
    fn start(export: &str) -> Self;
    /// Shows lines to `see` until there is a choice, and gives how many options that has.
    fn read_on(&mut self, see: impl FnMut(&str)) -> usize;
    fn pick(&mut self, option: usize);
    fn save(&mut self) -> String;
    /// It ends when the story can be played again.
    fn load(&mut self, save: &str);
}

enum Cue {
    Line(Request<Line>),
    Choice(Request<Choice>),
}

struct Ours {
    story: Story,
    director: Director,
    cues: Listener<Cue>,
    open: Option<Cue>,
}

impl Ours {
    fn next_cue(&mut self) -> Option<Cue> {
        self.open.take().or_else(|| {
            self.director.settle(&mut ());
            self.cues.try_next()
        })
    }
}

impl Player for Ours {
    fn start(export: &str) -> Self {
        let story = Story::load(NAME, export, Functions::new()).expect("the story is sound");
        let mut director = Director::new();
        story.register(&mut director).expect("it is the first");
        let player = Subscription::new("player").handle(Cue::Line).handle(Cue::Choice);
        let cues = director.connect(player).expect("they have no handler");
        director.play(Start::story(NAME)).expect("the stage is free");
        Self { story, director, cues, open: None }
    }

    fn read_on(&mut self, mut see: impl FnMut(&str)) -> usize {
        loop {
            match self.next_cue().expect("the story goes on") {
                Cue::Line(line) => {
                    see(&line.text);
                    line.respond(());
                }
                Cue::Choice(choice) => {
                    let options = choice.options.len();
                    self.open = Some(Cue::Choice(choice));
                    return options;
                }
            }
        }
    }

    fn pick(&mut self, option: usize) {
        let Some(Cue::Choice(choice)) = self.open.take() else { panic!("no choice is open") };
        choice.pick_index(option).expect("it is on offer");
    }

    fn save(&mut self) -> String {
        self.director.save().expect("the story can be saved").to_json()
    }

    fn load(&mut self, save: &str) {
        let save = Save::from_json(save).expect("the save is whole");
        self.director.load(&save).expect("the save fits");
        self.open = None;
        self.open = self.next_cue();
    }
}

struct Peer(bladeink::story::Story);

impl Player for Peer {
    fn start(export: &str) -> Self {
        Self(bladeink::story::Story::new(export).expect("the story is sound"))
    }

    fn read_on(&mut self, mut see: impl FnMut(&str)) -> usize {
        while self.0.can_continue() {
            let line = self.0.cont().expect("the story is sound");
            if !line.trim().is_empty() {
                see(line.trim());
            }
        }
        self.0.get_current_choices().len()
    }

    fn pick(&mut self, option: usize) {
        self.0.choose_choice_index(option).expect("it is on offer");
    }

    fn save(&mut self) -> String {
        self.0.save_state().expect("the story can be saved")
    }

    fn load(&mut self, save: &str) {
        self.0.load_state(save).expect("the save fits");
    }
}

/// Plays to the first choice after `lines` lines. Gives how many there were, and the last.
fn play(player: &mut impl Player, lines: usize) -> (usize, String) {
    let (mut count, mut last) = (0, String::new());
    for turn in 0_usize.. {
        let options = player.read_on(|line| {
            count += 1;
            line.clone_into(&mut last);
        });
        if count >= lines {
            break;
        }
        player.pick(turn * turn / 7 % options);
    }
    (count, last)
}

fn line<P: Player>() -> f64 {
    let (mut player, mut played) = (P::start(MARKET), Default::default());
    let took = time_each(PLAYED_LINES, || played = play(&mut player, LINES));
    assert_eq!((played.0, played.1.as_str()), (PLAYED_LINES, "You carry nothing."));
    took
}

fn load() -> f64 {
    time_each(LOADS, || {
        for _ in 0..LOADS {
            let story = Story::<()>::load(NAME, black_box(MARKET), Functions::new());
            assert_eq!(story.expect("the story is sound").variables().count(), 5);
        }
    })
}

fn load_on_peer() -> f64 {
    time_each(LOADS, || {
        (0..LOADS).for_each(|_| assert!(Peer::start(black_box(MARKET)).0.can_continue()))
    })
}

fn time_saves<P: Player>(saver: &mut P, loader: &mut P) -> f64 {
    time_each(SAVES, || (0..SAVES).for_each(|_| loader.load(&saver.save())))
}

fn save() -> f64 {
    let export = ink::with_variables();
    let (mut saver, mut loader) = (Ours::start(&export), Ours::start(&export));
    saver.open = saver.next_cue();
    let variables = saver.director.states_mut().get_mut::<Variables>().expect("it is registered");
    for n in 0..VARIABLES {
        variables.set(&saver.story, &format!("v{n}"), n as i32 + 1).expect("it is declared");
    }

    let took = time_saves(&mut saver, &mut loader);
    assert!(matches!(&loader.open, Some(Cue::Line(line)) if line.text == line_text(0)));
    let variables = loader.director.states().get::<Variables>().expect("it is registered");
    assert_eq!(variables.get(&loader.story, "v41"), Some(42.into()));
    took
}

fn choice_save<P: Player>() -> f64 {
    let (mut saver, mut loader) = (P::start(MARKET), P::start(MARKET));
    play(&mut saver, LINES_BEFORE_SAVE);
    let took = time_saves(&mut saver, &mut loader);
    assert_eq!(play(&mut loader, 1), play(&mut saver, 1));
    took
}
