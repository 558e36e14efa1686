//! Testing and exploring stories that are graphs.

use std::cell::RefCell;
use std::rc::Rc;

use stagecue::Timestamp;
use stagecue_graph::{Action, Start, Story, Survey, SurveyedNode, Value};

use crate::harness::Harness;
use crate::plan::{Chart, Node};
use crate::script::Script;

impl<G: 'static> Harness<G, Option<Value>> {
    /// Tests `story` from `start`. Every action is answered at once with no value, until you give
    /// [`Action`] another [handler](Self::handler). If a graph uses the
    /// [calendar](Self::calendar), that runs from zero.
    pub fn graph(game: G, story: Story<G>, start: Start) -> Self {
        let chart = Rc::new(Surveyor { story, survey: RefCell::new(None) });
        let shared = chart.clone();
        let mut harness = Self::with_setup(game, move |director| {
            shared.story.register(director).map(|()| start.clone())
        });
        harness.plan.calendar = chart.story.reads_calendar().then(Timestamp::default);
        harness.plan.chart = Some(chart);
        harness.handler::<Action>(Script::reply(None))
    }
}

struct Surveyor<G> {
    story: Story<G>,
    survey: RefCell<Option<Survey>>,
}

impl<G: 'static> Chart for Surveyor<G> {
    fn begin_search(&self, ignore_unread_variables: bool) {
        let survey = self.story.survey();
        if ignore_unread_variables {
            survey.freeze_unread_counters();
        }
        self.survey.replace(Some(survey));
    }

    fn end_search(&self) -> Vec<Node> {
        self.survey.take().iter().flat_map(Survey::unreached).map(node).collect()
    }

    fn position(&self) -> Option<usize> {
        self.survey.borrow().as_ref()?.position()
    }

    fn node(&self, position: usize) -> Option<Node> {
        self.survey.borrow().as_ref()?.node(position).map(node)
    }
}

fn node(node: SurveyedNode) -> Node {
    Node { id: node.id().map(str::to_owned), description: node.to_string() }
}
