//! Saliency: which line of a line group, or node of a node group, is picked.

use stagecue_story::Value;
use stagecue_story::model::{
    BlockId as Label, Branch, Effect, Exit, Nature, Obstacle, TermId, VarId,
};

use super::{Beyond, Detours, Memory, Writer, Written};
use crate::game::Saliency;
use crate::program::{Guard, Pc, Span, TitleId};

/// Each member is compared with every other.
const LARGEST_GROUP: usize = 64;
/// A member that goes on being picked while another cannot be is counted no further ahead than this.
const MOST_VIEWS: i64 = 24;

/// A line or a node, which can be picked `when`.
struct Member {
    at: Pc,
    when: TermId,
    complexity: u32,
}

/// What a kind of saliency goes by.
#[derive(Clone, Copy)]
struct Rule {
    views: bool,
    complexity: bool,
    dice: bool,
}

impl Rule {
    fn of(saliency: Saliency) -> Self {
        let (views, complexity, dice) = match saliency {
            Saliency::First => (false, false, false),
            Saliency::Best => (false, true, false),
            Saliency::BestLeastRecentlyViewed => (true, true, false),
            Saliency::RandomBestLeastRecentlyViewed => (true, true, true),
            Saliency::Random => (false, false, true),
        };
        Self { views, complexity, dice }
    }
}

impl Writer<'_> {
    pub(super) fn title(&mut self, detours: &Detours, id: TitleId) -> Written {
        let (program, title) = (self.program, &self.program.titles[id]);
        let first = &program.nodes[title.nodes[0]];
        if !title.is_group {
            self.go(detours, first.enter);
            return Ok(());
        }
        let mut members = Vec::new();
        for node in title.nodes.iter().map(|node| &program.nodes[*node]) {
            let when = self.is_available(node)?;
            members.push(self.member(node.enter, when, &node.when));
        }
        let (rule, nothing) = (self.rule(first.title_span)?, self.draft.block());
        self.pick(detours, &members, (rule, first.title_span), nothing)?;
        self.draft.begin(nothing);
        self.count_visit(id);
        self.come_back(detours);
        Ok(())
    }

    pub(super) fn lines(&mut self, detours: &Detours, group: Pc, end: Pc) -> Written {
        let (program, mut members) = (self.program, Vec::new());
        for (item, line) in program.items(group) {
            self.spend(1, line.text.span)?;
            let when = self.passes(line.guard, item)?;
            members.push(self.member(item, when, &[line.guard]));
        }
        let span = program.statements[group].span;
        // Which of some bare lines is said changes nothing, so a search tries each and counts none.
        let rule = match self.rule(span)? {
            rule if rule.views && program.has_only_bare_lines(group) => Rule::of(Saliency::Random),
            rule => rule,
        };
        let onward = self.label(detours, end);
        self.pick(detours, &members, (rule, span), onward)
    }

    fn rule(&self, span: Span) -> Written<Rule> {
        let of_game = || Beyond("the game's own saliency".to_owned(), span);
        self.setting.saliency.map(Rule::of).ok_or_else(of_game)
    }

    fn member(&self, at: Pc, when: TermId, guards: &[Guard]) -> Member {
        Member { at, when, complexity: guards.iter().map(|it| self.program.complexity(*it)).sum() }
    }

    fn pick(
        &mut self,
        detours: &Detours,
        members: &[Member],
        (rule, span): (Rule, Span),
        nothing: Label,
    ) -> Written {
        if rule.complexity && members.len() > LARGEST_GROUP {
            return Err(Beyond(format!("a group of over {LARGEST_GROUP} to pick from"), span));
        }
        self.leave_unless_any(&Vec::from_iter(members.iter().map(|it| it.when)), nothing);
        let mut branches = Vec::new();
        for member in members {
            let rivals = members.iter().filter(|it| rule.complexity && it.at != member.at);
            let when = rivals.fold(member.when, |when, rival| {
                let (ties, yes) = (self.ties(member, rival, rule), self.draft.terms.constant(true));
                let is_no_worse = self.draft.terms.select(rival.when, ties, yes);
                self.draft.terms.and(when, is_no_worse)
            });
            branches.push(Branch { when, to: self.draft.block() });
        }
        if rule.dice {
            self.draft.exit(Exit::Draw(branches.clone()));
        } else {
            branches.iter().for_each(|it| self.draft.leave_if(it.when, it.to));
            self.draft.exit(Exit::Go(nothing));
        }
        for (member, branch) in members.iter().zip(branches) {
            self.draft.begin(branch.to);
            if rule.views {
                self.count_view(member.at, span);
            }
            self.go(detours, member.at);
        }
        Ok(())
    }

    /// Whether `member` is at least as good as `rival`.
    fn ties(&mut self, member: &Member, rival: &Member, rule: Rule) -> TermId {
        let is_as_complex = member.complexity >= rival.complexity;
        if !rule.views {
            return self.draft.terms.constant(is_as_complex);
        }
        let views = [member, rival].map(|it| match self.views(it.at) {
            Some(views) => self.draft.terms.variable(views),
            None => self.draft.terms.constant(0),
        });
        match is_as_complex {
            true => self.on_views("<=", views, |own, other| (own <= other).into()),
            false => self.on_views("<", views, |own, other| (own < other).into()),
        }
    }

    /// What is picked only once has none, as it has not been viewed for as long as it can be picked.
    fn views(&mut self, at: Pc) -> Option<VarId> {
        let describe = || ("a count of views".to_owned(), 0.into());
        (!self.program.is_once(at)).then(|| self.draft.variable(Memory::Views(at), describe))
    }

    /// Only the differences between views decide anything, and beside a `once` whether they are 0.
    fn count_view(&mut self, picked: Pc, span: Span) {
        let Some(own) = self.views(picked) else { return };
        let all = Vec::from_iter(self.program.rivals(picked).into_iter().map(|at| self.views(at)));
        let floor = self.draft.terms.constant(i64::from(all.contains(&None)));
        let counted = Vec::from_iter(all.into_iter().flatten());
        let (one, most) = (self.draft.terms.constant(1), self.draft.terms.constant(MOST_VIEWS));

        let views = self.draft.terms.variable(own);
        let more = self.on_views("+", [views, one], |a, b| (a + b).into());
        self.draft.effect(Effect::Set(own, more));
        let least = counted.iter().fold(views, |least, other| {
            let other = self.draft.terms.variable(*other);
            self.on_views("min", [least, other], |a, b| a.min(b).into())
        });
        let less = |a: i64, b: i64| (a - b).max(0).into();
        let (surplus, held) = (self.on_views("-", [least, floor], less), self.scratch(0.into()));
        self.draft.effect(Effect::Set(held, surplus));
        for variable in counted {
            let pair = [variable, held].map(|it| self.draft.terms.variable(it));
            let levelled = self.on_views("-", pair, less);
            self.draft.effect(Effect::Set(variable, levelled));
        }

        let construct =
            format!("saliency, where one choice gets over {MOST_VIEWS} views ahead of another");
        let lost = self.draft.obstacle(Obstacle::new(construct, self.program.source.locate(span)));
        let is_counted = self.on_views("<=", [views, most], |a, b| (a <= b).into());
        let lost = self.draft.terms.unknown(lost);
        let capped = self.draft.terms.select(is_counted, views, lost);
        self.draft.effect(Effect::Set(own, capped));
    }

    fn on_views(
        &mut self,
        name: &str,
        pair: [TermId; 2],
        compute: fn(i64, i64) -> Value,
    ) -> TermId {
        let compute = move |it: &[Value]| Some(compute(it[0].get()?, it[1].get()?));
        let function = self.draft.terms.function(format!("views {name}"), Nature::Total, compute);
        self.draft.terms.apply(function, &pair)
    }
}
