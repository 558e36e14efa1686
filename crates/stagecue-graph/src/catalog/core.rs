//! The shapes of the `core` library.

use stagecue_story::Type;

use super::functions::FUNCTIONS;
use super::shape::{Field, Kind, Layout, Pure, Role, Rows, Setting, Shape, Styling};

pub(super) fn shapes() -> Vec<Shape> {
    [dialogue(), branching(), effects(), structure(), values()].into_iter().flatten().collect()
}

pub(super) fn unknown() -> Shape {
    shape("Unknown", Kind::Unknown, "", [next()])
}

pub(super) fn next() -> Field {
    Field::new("next", Role::Exit, "The node to go to afterwards.")
}

fn dialogue() -> Vec<Shape> {
    let text = |name, doc| Field::new(name, Role::Text(Styling::Markup), doc);
    let say = [
        next(),
        Field::new("speaker", Role::Text(Styling::Plain), "Who speaks."),
        text("text", "What is said, with `{expressions}` and `[markup]`.").required(),
        Field::new("variant", Role::Text(Styling::Plain), "Which portrait or voice to use."),
        input("if", Type::Bool, "The line is left out while this is false."),
    ];
    let choice = [
        next(),
        text("prompt", "A question to show with the options."),
        input("timeout", Type::Float, "Seconds until the choice is made for the player."),
        word("default", "The id of the option that a timeout picks."),
    ];
    let option = [
        word("id", "The name by which saves and `default` know the option."),
        text("text", "What the player reads.").required(),
        input("if", Type::Bool, "The option is available only while this holds."),
        flag("once", "The option goes away after it has been picked."),
        flag("show", "Offer the option disabled, instead of hiding it, while `if` is false."),
        next(),
        setting("tags", Setting::Words, "Words for the game to read."),
    ];
    let tag = [word("name", "").required()];
    vec![
        shape("Say", Kind::Say, "Shows one line, and waits until it has been read.", say)
            .repeating("tags", "tag", Layout::Values, "Words for the game to read.", tag),
        shape("Choice", Kind::Choice, "Asks the player to pick an available option.", choice)
            .repeating("options", "option", Layout::Objects, "What can be picked.", option),
    ]
}

fn branching() -> Vec<Shape> {
    let branches = |shape: Shape, fields: Vec<Field>| {
        shape.repeating("branches", "branch", Layout::Objects, "The ways to go.", fields)
    };
    let condition = input("if", Type::Bool, "The branch can be taken only while this holds.");
    let is = setting("is", Setting::Literal, "The value that selects this branch.").required();
    let weight = input("weight", Type::Float, "The branch's share of the draws: 1 unless given.");
    let order = setting(
        "order",
        Setting::OneOf(&["shuffle", "cycle"]),
        "`shuffle`: each branch once before any comes again. `cycle`: in turn.",
    );
    let subject = input("value", Type::Any, "What to compare.").required();
    let if_else = [
        input("predicate", Type::Bool, "What to test.").required(),
        Field::new("if", Role::Exit, "Taken when the predicate holds."),
        Field::new("else", Role::Exit, "Taken when it does not."),
    ];
    vec![
        branches(
            shape("If", Kind::If, "Takes the first branch that holds, or else `next`.", [next()]),
            vec![condition.clone().required(), next()],
        ),
        shape("IfElse", Kind::IfElse, "Goes one of two ways.", if_else),
        branches(
            shape("Match", Kind::Match, "Takes the first equal branch.", [next(), subject]),
            vec![is, next()],
        ),
        branches(
            shape("Random", Kind::Random, "Draws one of the eligible branches.", [next(), order]),
            vec![weight, condition, next()],
        ),
    ]
}

fn effects() -> Vec<Shape> {
    let set = [
        next(),
        setting("var", Setting::Variable, "The variable to change.").required(),
        input("value", Type::Any, "Its new value.").required(),
    ];
    let action = [
        next(),
        word("name", "What the game is asked to do.").required(),
        flag("all", "Wait for every participant instead of for the handler."),
        result(),
    ];
    let wait = [
        next(),
        input("seconds", Type::Float, "How much game time to let pass."),
        input("until", Type::Float, "A calendar time, in Unix seconds."),
    ];
    let argument = [input("value", Type::Any, "").required()];
    vec![
        shape("Set", Kind::Set, "Changes a variable.", set),
        shape("Action", Kind::Action, "Sends a cue to the game and waits for the reply.", action)
            .repeating("args", "arg", Layout::Values, "Values to send with it.", argument),
        shape("Wait", Kind::Wait, "Waits for `seconds`, or `until` a time.", wait),
    ]
}

fn structure() -> Vec<Shape> {
    let playing = |name, kind, doc, own: Vec<Field>| {
        let target = [
            next(),
            word("graph", "A graph file, as a path from this one. This graph unless given."),
            word("scene", "The name of a registered scene, instead of a graph."),
            word("entry", "The id of the graph's node to start at."),
        ];
        let argument = [word("name", ""), input("value", Type::Any, "").required()];
        let args = "Values for the graph's variables, or for the scene's arguments.";
        let fields: Vec<_> = target.into_iter().chain(own).collect();
        shape(name, kind, doc, fields).repeating("args", "arg", Layout::Named, args, argument)
    };
    let schedule = vec![
        input("at", Type::Float, "When to start, in Unix seconds. At once unless given."),
        word("stage", "The stage to queue on."),
    ];
    let until = setting("until", Setting::OneOf(&["all", "first"]), "Which branches to wait for.");
    let branch = [Field::new("start", Role::Exit, "The branch's first node.")];
    let end = [
        input("value", Type::Any, "What to hand back."),
        flag("all", "End the whole run, not only this call."),
    ];
    let to = setting("to", Setting::Node, "The node to go on at.").required();
    vec![
        shape("Event", Kind::Event, "A named place to start. It does nothing else.", [next()]),
        shape("Jump", Kind::Jump, "Goes to a node without a link, which makes loops.", [to]),
        playing("Call", Kind::Call, "Runs a graph or a scene to its end.", vec![result()]),
        playing("Schedule", Kind::Schedule, "Plays a graph or a scene later.", schedule),
        shape("Parallel", Kind::Parallel, "Runs branches side by side.", [next(), until])
            .repeating("branches", "branch", Layout::Values, "Where each starts.", branch),
        shape("Repeat", Kind::Repeat, "Goes back to the latest choice of this call.", []),
        shape("End", Kind::End, "Returns to the caller.", end),
    ]
}

fn values() -> Vec<Shape> {
    let pure = |name, pure, doc, mut fields: Vec<Field>, gives| {
        fields = fields.into_iter().map(Field::required).collect();
        fields.push(Field::new("result", Role::Output(gives), ""));
        shape(name, Kind::Pure(pure), doc, fields)
    };
    let truths = || vec![input("a", Type::Bool, ""), input("b", Type::Bool, "")];
    let variable = vec![setting("var", Setting::Variable, "")];
    let node = vec![setting("of", Setting::Node, "")];
    let template = vec![word("template", "Text with a `{}` for each value.")];
    let hole = [input("value", Type::Any, "").required()];
    let mut shapes = vec![
        pure("Get", Pure::Get, "Reads a variable.", variable, Type::Any),
        pure("Visits", Pure::Visits, "How often a node has been entered.", node, Type::Int),
        pure("Now", Pure::Now, "The calendar time, in Unix seconds.", vec![], Type::Int),
        pure("Text", Pure::Text, "Puts values into text.", template, Type::String).repeating(
            "values",
            "arg",
            Layout::Values,
            "One for each `{}`.",
            hole,
        ),
        pure(
            "And",
            Pure::And,
            "Whether both hold. Pulls `b` only if needed.",
            truths(),
            Type::Bool,
        ),
        pure(
            "Or",
            Pure::Or,
            "Whether either holds. Pulls `b` only if needed.",
            truths(),
            Type::Bool,
        ),
    ];
    shapes.extend(FUNCTIONS.iter().map(|function| {
        let inputs = function.inputs.iter().map(|&(name, ty)| input(name, ty, "")).collect();
        pure(function.block, Pure::Function(function), function.doc, inputs, function.gives.port())
    }));
    shapes
}

fn shape(name: &str, kind: Kind, doc: &str, fields: impl Into<Vec<Field>>) -> Shape {
    let (name, doc) = (format!("core.{name}"), doc.to_owned());
    Shape { name, doc, kind, fields: fields.into(), rows: None }
}

impl Shape {
    fn repeating(
        self,
        plural: &'static str,
        singular: &'static str,
        layout: Layout,
        doc: &'static str,
        fields: impl Into<Vec<Field>>,
    ) -> Self {
        Self { rows: Some(Rows { plural, singular, doc, layout, fields: fields.into() }), ..self }
    }
}

fn input(name: &str, ty: Type, doc: &str) -> Field {
    Field::new(name, Role::Input(ty), doc)
}

fn setting(name: &str, setting: Setting, doc: &str) -> Field {
    Field::new(name, Role::Setting(setting), doc)
}

fn word(name: &str, doc: &str) -> Field {
    setting(name, Setting::Word, doc)
}

fn flag(name: &str, doc: &str) -> Field {
    setting(name, Setting::Flag, doc)
}

fn result() -> Field {
    Field::new("result", Role::Output(Type::Any), "A variable for the value that comes back.")
}
