//! Small random Yarn stories, with every construct that their model knows.

use fastrand::Rng;
use stagecue_story::{AnyStory, Files};
use stagecue_yarn::{Library, Saliency, Story};

use super::{STEP_LIMIT, Sample, one_of};

const DECLARATIONS: &str = "<<enum Mood>>\n<<case Calm>>\n<<case Cross>>\n<<case Glad>>\n<<endenum>>\n\
    <<declare $a = false>>\n<<declare $b = false>>\n<<declare $n = 0>>\n<<declare $up = 0>>\n\
    <<declare $unread = 0>>\n<<declare $s = \"B\">>\n<<declare $mood = Mood.Calm>>\n\
    <<declare $both = $a and $n > 0>>\n<<declare $lucky = dice(2) == 1>>\n";

const CONDITIONS: &[&str] = &[
    "$a",
    "not $a",
    "$b",
    "not $b",
    "$a xor $b",
    "$a or $b",
    "$both",
    "$n > 0",
    "$n == 2",
    "$n < 1",
    "5 % $n == 1",
    "1 / $n > 0.6",
    "$up > 1",
    "$s == \"B\"",
    "$s != \"Group\"",
    "$mood == Mood.Calm",
    "$mood != Mood.Glad",
    "visited(\"A\")",
    "not visited(\"Start\")",
    "visited(\"Group\")",
    "visited_count(\"Start\") > 1",
    "visited_count(\"B\") == 2",
    "has_any_content(\"Group\")",
    "dice(3) > $n",
    "random_range(0, 1) == 0",
    "$lucky",
    "has_key()",
    "bool($n)",
    "false",
];

const CHANGES: &[&str] = &[
    "$a = true",
    "$a = false",
    "$b = true",
    "$b = not $b",
    "$a = $b",
    "$b = $n > 1",
    "$n = 0",
    "$n = min($n + 1, 3)",
    "$n = ($n + 1) % 3",
    "$n = max($n - 1, -1)",
    "$n = dice(2)",
    "$n = -$n",
    "$n = number($s)",
    "$n = floor($n / 2)",
    "$up += 1",
    "$up = 0",
    "$unread += 1",
    "$s = \"B\"",
    "$s = \"Group\"",
    "$s = string($n)",
    "$s = \"Gro\" + \"up\"",
    "$mood = Mood.Cross",
    "$mood = Mood.Glad",
    "$mood = Mood.Calm",
];

const TITLES: &[&str] = &["Start", "A", "B", "Group"];

struct Writer<'a> {
    dice: &'a mut Rng,
    text: String,
    conditions: Vec<&'static str>,
    changes: Vec<&'static str>,
    /// The position of the title that is being written.
    title: usize,
}

impl Writer<'_> {
    fn line(&mut self, depth: usize, line: &str) {
        self.text += &format!("{}{line}\n", "    ".repeat(depth));
    }

    fn condition(&mut self) -> &'static str {
        one_of(self.dice, &self.conditions)
    }

    fn words(&mut self) -> String {
        let guard = match self.dice.u32(..8) {
            0 | 1 => format!(" <<if {}>>", self.condition()),
            2 => " <<once>>".to_owned(),
            3 if self.dice.bool() => format!(" <<once if {}>>", self.condition()),
            _ => String::new(),
        };
        let rare = ["{$n} {$s}", "{3 % ($n - 2)}", "{dice(2)}"];
        let words = if self.dice.u32(..8) == 0 {
            one_of(self.dice, &rare)
        } else {
            one_of(self.dice, &["Hi", "Ho"])
        };
        format!("{words}{guard}")
    }

    /// Only what has waited goes back, as a loop that never waits leaves nothing to compare.
    fn title(&mut self, has_waited: bool) -> Option<&'static str> {
        let may_go_back = has_waited || self.dice.u32(..30) == 0;
        self.dice.choice(&TITLES[if may_go_back { 0 } else { self.title + 1 }..]).copied()
    }

    fn block(&mut self, depth: usize, mut has_waited: bool) {
        for _ in 0..self.dice.usize(usize::from(depth == 0) * 2..[5, 3, 2][depth.min(2)]) {
            has_waited |= self.statement(depth, has_waited);
        }
    }

    /// Tells whether it always waits.
    fn statement(&mut self, depth: usize, has_waited: bool) -> bool {
        let line = match self.dice.u32(..22) {
            0..=4 | 14 if depth < 2 => return self.group(depth, "->", true),
            5 | 6 if depth < 2 => return self.group(depth, "=>", has_waited),
            7 | 8 if depth < 2 => return self.branches(depth, has_waited),
            9..=12 => format!("<<set {}>>", one_of(self.dice, &self.changes)),
            13..=15 if depth > 0 => {
                self.title(has_waited).map_or("<<stop>>".into(), |it| format!("<<jump {it}>>"))
            }
            13 | 16 => {
                self.title(false).map_or("<<return>>".into(), |it| format!("<<detour {it}>>"))
            }
            17 if self.title < 2 => one_of(self.dice, &["<<jump {$s}>>", "<<detour {$s}>>"]).into(),
            18 => one_of(
                self.dice,
                &[
                    "<<bow {$n}>>",
                    "<<wait 1>>",
                    "<<wait {$s}>>",
                    "<<wait {$n}>>",
                    "<<return>>",
                    "<<stop>>",
                ],
            )
            .into(),
            19 if self.dice.u32(..4) == 0 => {
                (0..self.dice.usize(14..20)).for_each(|_| self.line(depth, "On and on"));
                return true;
            }
            _ => self.words(),
        };
        self.line(depth, &line);
        !line.contains("<<")
    }

    fn group(&mut self, depth: usize, arrow: &str, has_waited: bool) -> bool {
        let is_bare = self.dice.u32(..5) == 0;
        for _ in 0..self.dice.usize(1..=3) {
            let words = self.words();
            self.line(depth, &format!("{arrow} {words}"));
            if !is_bare {
                self.block(depth + 1, has_waited || arrow == "=>");
            }
        }
        self.line(0, "");
        false
    }

    fn branches(&mut self, depth: usize, has_waited: bool) -> bool {
        let (condition, is_once) = (self.condition(), self.dice.u32(..4) == 0);
        self.line(
            depth,
            &if is_once { "<<once>>".to_owned() } else { format!("<<if {condition}>>") },
        );
        self.block(depth + 1, has_waited);
        if !is_once && self.dice.u32(..3) == 0 {
            let condition = self.condition();
            self.line(depth, &format!("<<elseif {condition}>>"));
            self.block(depth + 1, has_waited);
        }
        if self.dice.bool() {
            self.line(depth, "<<else>>");
            self.block(depth + 1, has_waited);
        }
        self.line(depth, if is_once { "<<endonce>>" } else { "<<endif>>" });
        false
    }

    fn node(&mut self, title: usize, headers: &str) {
        self.title = title;
        self.text += &format!("title: {}\n{headers}---\n", TITLES[title]);
        self.text += if title == 0 { DECLARATIONS } else { "" };
        self.block(0, false);
        let (condition, anywhere) = (self.condition(), one_of(self.dice, TITLES));
        self.text += &match (title, self.dice.u32(..4)) {
            (0 | 1, 1..) => format!("<<jump {}>>\n", TITLES[title + 1]),
            // What makes for soft-locks that depend on earlier picks.
            (2, 1..) => {
                let back = one_of(self.dice, &["B", "B", anywhere]);
                format!("Well?\n-> Wait\n    <<jump {back}>>\n-> Pass <<if {condition}>>\n")
            }
            (_, 0) => format!("And then\n<<jump {anywhere}>>\n"),
            _ => String::new(),
        };
        self.text += "===\n";
    }
}

pub(super) fn sample(dice: &mut Rng) -> Sample {
    let conditions = Vec::from_iter((0..dice.usize(1..4)).map(|_| one_of(dice, CONDITIONS)));
    let is_read = |change: &&str| conditions.iter().any(|it| it.contains(&change[..2]));
    let mut changes = Vec::from_iter(CHANGES.iter().copied().filter(is_read));
    changes.push(one_of(dice, CHANGES));
    let mut writer = Writer { dice, text: String::new(), conditions, changes, title: 0 };
    writer.node(0, "");
    for title in 1..3 {
        let headers = one_of(writer.dice, &["", "", "", "", "entry: true\n", "tracking: never\n"]);
        writer.node(title, headers);
    }
    for _ in 0..writer.dice.usize(1..=3) {
        let condition =
            writer.conditions.iter().find(|it| !it.contains("content")).unwrap_or(&"$a");
        let when = [condition, "always", "once", "$a", "once if $b", "not $a and not $b"];
        let headers = format!("when: {}\n", one_of(writer.dice, &when));
        writer.node(3, &headers);
    }
    let others =
        [Saliency::First, Saliency::Best, Saliency::BestLeastRecentlyViewed, Saliency::Random];
    let saliency =
        if writer.dice.bool() { Saliency::default() } else { one_of(writer.dice, &others) };
    let (text, files) =
        (format!("{saliency:?}\n{}", writer.text), Files::embedded([("a.yarn", writer.text)]));
    let load = move || {
        let library = Library::stand_ins();
        let mut story = Story::load("a", files.clone(), &["a.yarn"], library)?;
        story.set_saliency(saliency);
        story.set_step_limit(STEP_LIMIT);
        Ok(Box::new(story) as Box<dyn AnyStory>)
    };
    Sample { text, load: Box::new(load) }
}
