//! Small random graphs, with every construct that their model knows.

use fastrand::Rng;
use serde_json::{Value as Json, json};
use stagecue_graph::{Blocks, Files, Story};
use stagecue_story::AnyStory;

use super::{STEP_LIMIT, Sample, one_of};

struct Writer<'a> {
    dice: &'a mut Rng,
    nodes: usize,
    /// Each story uses only some of the variables, or few would be small enough to play out.
    conditions: Vec<&'static str>,
    changes: Vec<(&'static str, &'static str)>,
}

const CONDITIONS: &[&str] = &[
    "a",
    "not a",
    "b",
    "not b",
    "a and not b",
    "a or b",
    "a == b",
    "n > 0",
    "n == 2",
    "0 < n < 3",
    "n < 1",
    "m > 1",
    "m == n",
    "m != 0",
    "s == 'x'",
    "s != 'y'",
    "len(s) > 1",
    "s < 'y'",
    "visits('n0') > 1",
    "visits('n1') == 2",
    "2 >= visits('n2')",
    "visits('n1') == 0",
    "f > 0.5",
    "6 / n > 2",
    "n != 0 and 6 / n > 2",
    "r == 1",
    "r > 2",
    "up > 1",
    "down < 0",
    "n >= cap",
    "false",
];

const CHANGES: &[(&str, &str)] = &[
    ("a", "true"),
    ("a", "false"),
    ("b", "true"),
    ("b", "not b"),
    ("a", "b"),
    ("b", "n > 1"),
    ("n", "min(n + 1, 3)"),
    ("n", "(n + 1) % 3"),
    ("n", "max(n - 1, -1)"),
    ("n", "0"),
    ("n", "m"),
    ("m", "n"),
    ("m", "2"),
    ("m", "clamp(m + n, 0, 3)"),
    ("m", "4 / n"),
    ("s", "'x'"),
    ("s", "'y'"),
    ("s", "substring(s + 'x', 0, 2)"),
    ("s", "str(n)"),
    ("n", "int(s)"),
    ("f", "n"),
    ("f", "min(f + 0.5, 1.0)"),
    ("up", "up + 1"),
    ("up", "0"),
    ("down", "down - 1"),
    ("unread", "unread + 1"),
];

impl Writer<'_> {
    fn condition(&mut self) -> &'static str {
        one_of(self.dice, &self.conditions)
    }

    fn sometimes(
        &mut self,
        node: &mut Json,
        key: &str,
        one_in: u32,
        value: impl FnOnce(&mut Self) -> Json,
    ) {
        if self.dice.u32(..one_in) == 0 {
            node[key] = value(self);
        }
    }

    fn anywhere(&mut self) -> Json {
        json!(format!("n{}", self.dice.usize(..self.nodes)))
    }

    /// Mostly further on, as a loop that never waits leaves nothing to compare.
    fn onward(&mut self, from: usize) -> Json {
        match self.dice.u32(..25) {
            0 => self.anywhere(),
            _ => json!(format!("n{}", self.dice.usize(from + 1..=self.nodes.min(from + 4)))),
        }
    }

    fn branches(&mut self, branch: impl Fn(&mut Self, usize) -> Json) -> Json {
        (0..self.dice.usize(1..=3)).map(|index| branch(self, index)).collect()
    }

    fn text(&mut self) -> &'static str {
        let is_plain = self.dice.u32(..8) > 0;
        one_of(self.dice, if is_plain { &["Hi", "Ho"] } else { &["{n} {s}", "{6 / (n - 2)}"] })
    }

    fn choice(&mut self, at: usize) -> Json {
        let mut options = self.branches(|it, index| {
            let next = if it.dice.bool() { it.anywhere() } else { it.onward(at) };
            let mut option = json!({ "id": format!("o{index}"), "text": it.text(), "next": next });
            it.sometimes(&mut option, "if", 2, |it| it.condition().into());
            it.sometimes(&mut option, "once", 3, |_| true.into());
            it.sometimes(&mut option, "show", 5, |_| true.into());
            option
        });
        if let Some(options) = options.as_array_mut().filter(|_| self.dice.u32(..5) > 0) {
            options.push(json!({ "text": "On" }));
        }
        let mut node = json!({ "type": "choice", "options": options });
        self.sometimes(&mut node, "prompt", 8, |it| it.text().into());
        if self.dice.u32(..6) == 0 {
            node["timeout"] = json!(one_of(self.dice, &["2", "2", "0", "n"]));
            self.sometimes(&mut node, "default", 2, |_| "o0".into());
        }
        node
    }

    fn node(&mut self, at: usize, callee: Option<&str>) -> Json {
        // A story that is over before it has asked anything tries little.
        let mut node = match self.dice.u32(..if at < 3 { 23 } else { 26 }) {
            _ if at + 1 == self.nodes && self.dice.usize(..12) < self.nodes => self.gate(at),
            0..=6 => self.choice(at),
            7..=9 => {
                let mut node = json!({ "type": "say", "text": self.text() });
                self.sometimes(&mut node, "if", 3, |it| it.condition().into());
                self.sometimes(&mut node, "variant", 8, |it| it.text().into());
                self.sometimes(&mut node, "next", 6, Self::anywhere);
                node
            }
            10..=14 => {
                let (variable, value) = one_of(self.dice, &self.changes);
                json!({ "type": "set", "var": variable, "value": value })
            }
            15 | 16 => {
                let branches =
                    self.branches(|it, _| json!({ "if": it.condition(), "next": it.onward(at) }));
                json!({ "type": "if", "branches": branches })
            }
            17 => {
                let branches =
                    self.branches(|it, index| json!({ "is": index, "next": it.onward(at) }));
                json!({ "type": "match", "value": one_of(self.dice, &["n", "m", "f", "n + m"]), "branches": branches })
            }
            18 | 19 => {
                let branches = self.branches(|it, _| {
                    let mut branch = json!({ "next": it.onward(at) });
                    it.sometimes(&mut branch, "if", 3, |it| it.condition().into());
                    it.sometimes(&mut branch, "weight", 4, |it| {
                        one_of(it.dice, &["n", "0", "3", "f"]).into()
                    });
                    branch
                });
                let order = one_of(self.dice, &[None, Some("shuffle"), Some("cycle")]);
                json!({ "type": "random", "order": order, "branches": branches })
            }
            20 => match self.dice.u32(..4) {
                0 => {
                    json!({ "type": "action", "name": "ask_a", "result": "a", "all": self.dice.bool() })
                }
                1 => json!({ "type": "action", "name": "ask_r", "result": "r" }),
                2 => {
                    json!({ "type": "action", "name": "bow", "args": [one_of(self.dice, &["s", "2 % n"])] })
                }
                _ => json!({ "type": "wait", "seconds": one_of(self.dice, &["1", "0", "n"]) }),
            },
            21 | 22 if callee.is_some() => {
                let mut node = json!({ "type": "call", "graph": callee });
                let arguments = [
                    json!({ "n": "m" }),
                    json!({ "m": "n", "n": "m" }),
                    json!({ "a": "not a", "f": 1 }),
                ];
                self.sometimes(&mut node, "args", 2, |it| one_of(it.dice, &arguments));
                self.sometimes(&mut node, "result", 2, |it| {
                    one_of(it.dice, &["n", "m", "f"]).into()
                });
                self.sometimes(&mut node, "entry", 4, |_| "n1".into());
                node
            }
            23 => json!({ "type": "repeat" }),
            24 => json!({ "type": "event" }),
            _ => self.end(),
        };
        if !["end", "repeat"].contains(&node["type"].as_str().unwrap()) {
            self.sometimes(&mut node, "next", 8, |it| it.onward(at));
        }
        node["id"] = json!(format!("n{at}"));
        node
    }

    /// What makes for soft-locks that depend on earlier picks.
    fn gate(&mut self, at: usize) -> Json {
        let back = if self.dice.bool() { json!(format!("n{at}")) } else { self.anywhere() };
        let mut options = vec![json!({ "text": "Wait", "next": back }); self.dice.usize(1..=2)];
        options.push(json!({ "text": "Pass", "if": self.condition() }));
        json!({ "type": "choice", "options": options })
    }

    fn end(&mut self) -> Json {
        let mut node = json!({ "type": "end" });
        self.sometimes(&mut node, "value", 2, |it| {
            one_of(it.dice, &["n", "m", "1", "n + m", "a"]).into()
        });
        self.sometimes(&mut node, "all", 5, |_| true.into());
        node
    }

    fn graph(&mut self, nodes: usize, scopes: [&str; 3], callee: Option<&str>) -> String {
        self.nodes = nodes;
        let mut list = Vec::from_iter((0..nodes).map(|at| self.node(at, callee)));
        // Some turns are longer than the other search takes in one go.
        if self.dice.u32(..10) == 0 {
            let (at, count) = (self.dice.usize(1..=nodes), self.dice.usize(14..20));
            list.splice(at..at, vec![json!({ "type": "say", "text": "On and on" }); count]);
        }
        let mut last =
            if self.dice.bool() { self.end() } else { json!({ "type": "say", "text": "Bye" }) };
        last["id"] = json!(format!("n{nodes}"));
        list.push(last);
        let first = if scopes[1] == "run" { self.dice.i32(0..3) } else { 0 };
        let variables = json!({
            "a": { "value": false, "scope": scopes[0] }, "b": false,
            "n": { "value": first, "scope": scopes[1] }, "m": { "value": 1, "scope": scopes[2] },
            "s": "x", "f": 0.0, "r": 0, "up": 0, "down": 1, "unread": 0, "cap": { "value": 2, "const": true },
        });
        let nodes = Vec::from_iter(list.iter().map(Json::to_string)).join(",\n");
        format!("{{ \"vars\": {variables}, \"nodes\": [\n{nodes}\n] }}")
    }
}

pub(super) fn sample(dice: &mut Rng) -> Sample {
    let conditions = Vec::from_iter((0..dice.usize(1..4)).map(|_| one_of(dice, CONDITIONS)));
    let is_read = |(variable, _): &(&str, &str)| {
        let mut words = conditions.iter().flat_map(|it| it.split(|c: char| !c.is_alphabetic()));
        words.any(|word| word == *variable)
    };
    let mut changes = Vec::from_iter(CHANGES.iter().copied().filter(is_read));
    changes.push(one_of(dice, CHANGES));
    let scopes = [(); 3].map(|()| one_of(dice, &["graph", "global", "run"]));
    let (size, last_callee) = (dice.usize(4..14), (dice.u32(..20) == 0).then_some("b.json"));
    let mut writer = Writer { dice, nodes: 0, conditions, changes };
    let files = vec![
        ("a.json", writer.graph(size, scopes, Some("b.json"))),
        ("b.json", writer.graph(4, scopes, Some("c.json"))),
        ("c.json", writer.graph(3, scopes, last_callee)),
    ];
    let text = String::from_iter(files.iter().map(|(path, text)| format!("{path}:\n{text}\n")));
    let files = Files::embedded(files);
    let load = move || {
        let mut story = Story::load(files.clone(), &["a.json"], Blocks::new())?;
        story.set_step_limit(STEP_LIMIT);
        Ok(Box::new(story) as Box<dyn AnyStory>)
    };
    Sample { text, load: Box::new(load) }
}
