//! The dialogue workloads as graphs.

use stagecue::{Director, Line, Listener, Request, Save};
use stagecue_graph::{Blocks, Files, Start, Story, Value, Variables};
use stagecue_story::AnyStory;

use super::*;
use crate::contest::time_each;

const PATH: &str = "story.json";

fn read(files: Files) -> Story {
    Story::load(files, &[PATH], Blocks::new()).expect("the graph is sound")
}

struct Player {
    director: Director,
    lines: Listener<Request<Line>>,
}

impl Player {
    fn new(json: String) -> Self {
        let mut director = Director::new();
        read(Files::embedded([(PATH, json)])).register(&mut director).expect("it is the first");
        Self { lines: director.listen().expect("lines have no handler"), director }
    }

    fn start(&mut self) {
        self.director.play(Start::graph(PATH)).expect("the stage is free");
    }

    fn next_line(&mut self) -> Option<Request<Line>> {
        self.director.settle(&mut ());
        self.lines.try_next()
    }

    fn time_each_line(mut self, last: &str) -> f64 {
        let (mut count, mut ends_well) = (0, false);
        let took = time_each(LINES, || {
            self.start();
            while let Some(line) = self.next_line() {
                (count, ends_well) = (count + 1, line.text == last);
                line.respond(());
            }
        });
        assert_eq!((count, ends_well, self.director.runs().len()), (LINES, true, 0));
        took
    }
}

fn lines(count: usize) -> String {
    let nodes = joined(count, |n| format!(r#"{{"type":"say","text":"{}"}}"#, line_text(n)));
    format!(r#"{{"nodes":[{nodes}]}}"#)
}

pub(crate) fn line() -> f64 {
    Player::new(lines(LINES)).time_each_line(&line_text(LINES - 1))
}

pub(crate) fn looped() -> f64 {
    let json = format!(
        r#"{{"vars":{{"n":0}},"nodes":[
            {{"id":"top","type":"set","var":"n","value":"n + 1"}},
            {{"type":"say","text":"Lap {{n}}"}},
            {{"type":"if","branches":[{{"if":"n < {LINES}","next":"top"}}]}}]}}"#
    );
    Player::new(json).time_each_line(&format!("Lap {LINES}"))
}

pub(crate) fn load() -> f64 {
    let (files, mut story) = (Files::embedded([(PATH, lines(LOADED_LINES))]), None);
    let took = time_each(1, || story = Some(read(files)));
    // The start counts as a node.
    assert_eq!(story.map(|story| story.outline().places.len()), Some(LOADED_LINES + 1));
    took
}

pub(crate) fn save() -> f64 {
    let vars = joined(VARIABLES, |n| format!(r#""v{n}":{{"value":0,"scope":"global"}}"#));
    let say = format!(r#"{{"type":"say","text":"{}"}}"#, line_text(0));
    let json = format!(r#"{{"vars":{{{vars}}},"nodes":[{say}]}}"#);
    let (mut saver, mut loader) = (Player::new(json.clone()), Player::new(json));
    saver.start();
    let _open = saver.next_line();
    let variables = saver.director.states_mut().get_mut::<Variables>().expect("it is registered");
    for n in 0..VARIABLES {
        variables.set(&*format!("v{n}"), n as i64 + 1).expect("it is declared");
    }

    let took = time_each(SAVES, || {
        for _ in 0..SAVES {
            let text = saver.director.save().expect("a graph can be saved").to_json();
            let save = Save::from_json(&text).expect("the save is whole");
            loader.director.load(&save).expect("the save fits");
        }
    });
    assert_eq!(loader.next_line().map(|line| line.text.clone()), Some(line_text(0)));
    let variables = loader.director.states().get::<Variables>().expect("it is registered");
    assert_eq!(variables.get("v41"), Ok(Value::from(42)));
    took
}
