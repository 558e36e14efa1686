//! A player that writes down what it is shown.

use stagecue::{
    Choice, Director, Line, Listener, Outcome, Request, Result, Run, Save, markup, secs,
};
use stagecue_yarn::{Action, Files, Library, Report, Start, Story, Variables};

/// A story of this one node, unless the text has nodes of its own.
pub(crate) fn source(body: &str) -> String {
    if body.starts_with("title:") {
        body.to_owned()
    } else {
        format!("title: Start\n---\n{body}\n===\n")
    }
}

pub(crate) fn load_with<G: 'static>(body: &str, library: Library<G>) -> Result<Story<G>, Report> {
    Story::load("story", Files::embedded([("story.yarn", source(body))]), &["story.yarn"], library)
}

pub(crate) fn load(body: &str) -> Result<Story, Report> {
    load_with(body, Library::new())
}

/// The transcript of a play in which these options are picked, counting from 0.
pub(crate) fn play(body: &str, picks: &[usize]) -> Vec<String> {
    Player::of(body).started().play(picks)
}

pub(crate) fn first_line(body: &str) -> Line {
    Player::of(body).started().line().cue().clone()
}

pub(crate) struct Player<G = ()> {
    pub story: Story<G>,
    pub director: Director<G>,
    pub game: G,
    run: Option<Run>,
    lines: Listener<Request<Line>>,
    choices: Listener<Request<Choice>>,
    actions: Listener<Request<Action>>,
}

impl Player {
    pub(crate) fn of(body: &str) -> Self {
        Self::new(load(body).unwrap(), ())
    }
}

impl<G: 'static> Player<G> {
    pub(crate) fn new(story: Story<G>, game: G) -> Self {
        let mut director = Director::new();
        story.register(&mut director).unwrap();
        let (lines, choices) = (director.listen().unwrap(), director.listen().unwrap());
        let actions = director.listen().unwrap();
        Self { story, director, game, run: None, lines, choices, actions }
    }

    pub(crate) fn started(mut self) -> Self {
        self.start("Start");
        self
    }

    pub(crate) fn start(&mut self, node: &str) {
        let run = self.director.play(Start::story("story").entry(node)).unwrap();
        self.run = self.director.run(run.id());
    }

    pub(crate) fn variables(&mut self) -> &mut Variables {
        self.director.states_mut().get_mut().unwrap()
    }

    pub(crate) fn settle(&mut self) {
        self.director.settle(&mut self.game);
    }

    pub(crate) fn line(&mut self) -> Request<Line> {
        self.settle();
        self.lines.try_next().expect("a line is open")
    }

    pub(crate) fn choice(&mut self) -> Request<Choice> {
        self.settle();
        self.choices.try_next().expect("a choice is open")
    }

    /// Answers the next line, or picks the first option, and gives its tags.
    pub(crate) fn answer(&mut self) -> Vec<String> {
        self.settle();
        if let Some(choice) = self.choices.try_next() {
            let tags = choice.options[0].tags.clone();
            choice.pick_index(0).unwrap();
            return tags;
        }
        let line = self.line();
        let tags = line.tags.clone();
        line.respond(());
        tags
    }

    /// Answers lines until this one is open.
    pub(crate) fn read_to(&mut self, text: &str, times: usize) -> Request<Line> {
        let mut seen = 0;
        loop {
            let line = self.line();
            seen += usize::from(line.text == text);
            if seen == times {
                return line;
            }
            line.respond(());
        }
    }

    pub(crate) fn save(&mut self) -> Save {
        Save::from_json(&self.director.save().unwrap().to_json()).unwrap()
    }

    pub(crate) fn load(&mut self, save: &Save) -> Result {
        self.run = self.director.load(save)?.pop();
        Ok(())
    }

    /// Plays until the run ends, or there is a choice and no pick for it. A failure is the last entry.
    pub(crate) fn play(&mut self, picks: &[usize]) -> Vec<String> {
        let (mut shown, mut picks) = (Vec::new(), picks.iter());
        for _ in 0..10_000 {
            self.director.tick(secs(0.25), &mut self.game);
            if let Some(line) = self.lines.try_next() {
                shown.push(markup::strip(&line.to_string()).into_owned());
                line.respond(());
            } else if let Some(action) = self.actions.try_next() {
                let arguments = action.args().iter().map(|argument| format!("|{argument}"));
                shown.push(format!("! {}{}", action.name(), arguments.collect::<String>()));
                action.respond(None);
            } else if let Some(choice) = self.choices.try_next() {
                let options = choice
                    .options
                    .iter()
                    .map(|it| if it.enabled { it.text.clone() } else { format!("({})", it.text) });
                shown.push(format!("? {}", Vec::from_iter(options).join(" | ")));
                let Some(pick) = picks.next() else { return shown };
                choice.pick_index(*pick).unwrap();
            } else if let Some(outcome) = self.run.as_ref().expect("it has started").outcome() {
                if let Outcome::Failed(error) = outcome {
                    shown.push(format!("failed: {error}"));
                }
                return shown;
            }
        }
        panic!("the story does not end: {:?}", &shown[..shown.len().min(20)])
    }
}

#[track_caller]
pub(crate) fn assert_has(text: impl ToString, part: &str) {
    let text = text.to_string();
    assert!(text.contains(part), "{part:?} is not in:\n{text}");
}

#[track_caller]
pub(crate) fn assert_fails(body: &str, part: &str) {
    let last = play(body, &[]).pop().unwrap_or_default();
    assert!(last.starts_with("failed: ") && last.contains(part), "{body} ended with {last:?}");
}
