//! The type of every expression, inferred over the whole story.

use std::collections::HashMap;

use stagecue_story::Code;
use stagecue_story::wording::quoted;

use super::inference::{Guess, Unknowns};
use crate::game::{Catalog, Missing};
use crate::program::{
    Body, Builtin, EnumId, Expression, Function, FunctionId, Guard, Level, Op, Operator, Program,
    Signature, Span, Target, TermKind, Text, Type, Value,
};
use crate::project::Settings;
use crate::syntax::{Declaration, Declarations, Fault, Faults};

/// What inference found. Each list is in the order of the program's own.
pub(super) struct Solution {
    pub variables: Vec<Option<Type>>,
    pub functions: Vec<(Body, Option<Type>)>,
    /// The raw value of each term that names a case.
    pub cases: Vec<(usize, Value)>,
}

/// A rule that can be applied only once every plain use has been seen.
enum Later {
    /// The term at this index is a `.Case` that several enums have.
    Case(usize, Guess),
    /// It is this type, or an enum whose raw values are.
    Converts(Guess, Span, Type),
    Adds(Guess, Span),
}

struct Callee {
    body: Body,
    is_known: bool,
    /// For a function that nobody describes, they are as at its first call.
    parameters: Option<Vec<Option<Guess>>>,
    result: Guess,
    result_is_used: bool,
}

struct Inference<'a> {
    program: &'a Program,
    faults: &'a mut Faults,
    unknowns: Unknowns,
    variables: Vec<Guess>,
    functions: Vec<Callee>,
    enums: HashMap<&'a str, EnumId>,
    enums_with_case: HashMap<&'a str, Vec<EnumId>>,
    found_cases: Vec<(usize, Value)>,
    later: Vec<Later>,
    stack: Vec<(Guess, Span)>,
}

const BOOL: Guess = Guess::Is(Type::Bool);
const NUMBER: Guess = Guess::Is(Type::Number);

pub(super) fn check(
    program: &Program,
    declarations: &Declarations,
    catalog: &Catalog,
    settings: &Settings,
    faults: &mut Faults,
) -> Solution {
    let mut inference = Inference::new(program, faults);
    for function in &program.functions {
        inference.introduce(function, catalog, settings);
    }
    // Declarations go first, so that a fault is shown where a variable is misused.
    declarations.variables.iter().for_each(|declared| inference.declaration(declared));
    program.nodes.iter().flat_map(|node| &node.when).for_each(|guard| inference.guard(*guard));
    program.statements.iter().for_each(|statement| inference.statement(statement.op));
    for (name, ty) in &catalog.bindings {
        if let Some(variable) = program.variable_ids.get(name) {
            let span = program.variables[variable].span;
            inference.later.push(Later::Converts(inference.variables[variable], span, *ty));
        }
    }
    inference.finish(declarations, catalog)
}

impl<'a> Inference<'a> {
    fn new(program: &'a Program, faults: &'a mut Faults) -> Self {
        let mut unknowns = Unknowns::default();
        let variables = program.variables.iter().map(|_| unknowns.fresh()).collect();
        let mut enums = HashMap::new();
        let mut enums_with_case = HashMap::<_, Vec<_>>::new();
        for (index, declared) in program.enums.iter().enumerate() {
            let id = EnumId::at(index);
            enums.insert(&program.source[declared.name], id);
            for (name, _) in &declared.cases {
                let having = enums_with_case.entry(&program.source[*name]).or_default();
                having.extend(Some(id).filter(|id| having.last() != Some(id)));
            }
        }
        let (functions, found_cases, later, stack) = Default::default();
        Self {
            program,
            faults,
            unknowns,
            variables,
            functions,
            enums,
            enums_with_case,
            found_cases,
            later,
            stack,
        }
    }

    fn introduce(&mut self, function: &Function, catalog: &Catalog, settings: &Settings) {
        let name = &*function.name;
        let of_game = catalog.function(name).map(|(at, it)| (Body::Game(at), it.clone()));
        let builtin = || Builtin::named(name).map(|(it, signature)| (Body::Builtin(it), signature));
        let defined = || Some((Body::Missing, settings.definitions.get(name)?.clone()));
        let (body, signature) = of_game.or_else(builtin).or_else(defined).unzip();
        let result = signature.as_ref().and_then(|it| it.result);
        let guesses = |it: Signature| it.parameters.iter().map(|ty| ty.map(Guess::Is)).collect();
        self.functions.push(Callee {
            body: body.unwrap_or(Body::Missing),
            is_known: signature.is_some(),
            parameters: signature.map(guesses),
            result: result.map_or_else(|| self.unknowns.fresh(), Guess::Is),
            result_is_used: false,
        });
    }

    fn declaration(&mut self, declared: &Declaration) {
        let variable = self.variables[declared.variable];
        if let Some(span) = declared.ty {
            let ty = self.named_type(span);
            self.expect((ty, span), variable);
        }
        let value = self.expression(declared.value);
        self.expect(value, variable);
    }

    fn named_type(&mut self, span: Span) -> Guess {
        let name = &self.program.source[span];
        Guess::Is(match (name, self.enums.get(name)) {
            (_, Some(id)) => Type::Enum(*id),
            ("number" | "Number", _) => Type::Number,
            ("string" | "String", _) => Type::String,
            ("bool" | "Bool", _) => Type::Bool,
            _ => {
                let known =
                    ["number", "string", "bool"].into_iter().chain(self.enums.keys().copied());
                let near = self.faults.nearest(name, known);
                let fault = Fault::new(span, format!("unknown type {}", quoted(name)))
                    .code(Code::UNKNOWN_NAME);
                let help = "a type is `number`, `string`, `bool` or an enum";
                return self.fail(fault.help(help).or_rather(near));
            }
        })
    }

    fn statement(&mut self, op: Op) {
        match op {
            Op::Say(line) | Op::Item { line, .. } => {
                self.text(self.program.lines[line].text);
                self.guard(self.program.lines[line].guard);
            }
            Op::Test { guard, .. } => self.guard(guard),
            Op::Set(variable, value) => {
                let value = self.expression(value);
                self.expect(value, self.variables[variable]);
            }
            Op::Call(call) => _ = self.terms(call, call.terms.end() - 1),
            Op::Command(text) => self.text(text),
            Op::Jump(Target::Computed(title)) | Op::Detour(Target::Computed(title)) => {
                let (guess, span) = self.expression(title);
                self.later.push(Later::Converts(guess, span, Type::String));
            }
            _ => {}
        }
    }

    fn text(&mut self, text: Text) {
        for hole in self.program.holes_of(text) {
            self.expression(hole.expression);
        }
    }

    fn guard(&mut self, guard: Guard) {
        if let Some(condition) = guard.condition {
            let condition = self.expression(condition);
            self.expect(condition, BOOL);
        }
    }

    fn expression(&mut self, expression: Expression) -> (Guess, Span) {
        self.terms(expression, usize::MAX)
    }

    /// The value of the term at `dropped` is not used.
    fn terms(&mut self, expression: Expression, dropped: usize) -> (Guess, Span) {
        for index in expression.terms.range() {
            let term = self.program.terms[index];
            let guess = match term.kind {
                TermKind::Constant(id) => Guess::Is(self.program.constants[id].raw_type()),
                TermKind::Case => self.case(index),
                TermKind::Variable(id) => self.variables[id],
                TermKind::Grouped => self.pop().0,
                TermKind::Not => self.operands(1, BOOL),
                TermKind::Negate => self.operands(1, NUMBER),
                TermKind::Binary(operator) => self.binary(operator, term.span),
                TermKind::Call { function, arguments } => {
                    self.functions[function].result_is_used |= index != dropped;
                    self.call(function, arguments as usize, term.span)
                }
            };
            self.stack.push((guess, term.span));
        }
        self.pop()
    }

    fn pop(&mut self) -> (Guess, Span) {
        self.stack.pop().unwrap_or((Guess::Faulty, Span::default()))
    }

    fn operands(&mut self, count: usize, wanted: Guess) -> Guess {
        for _ in 0..count {
            let operand = self.pop();
            self.expect(operand, wanted);
        }
        wanted
    }

    fn binary(&mut self, operator: Operator, span: Span) -> Guess {
        match operator.level() {
            Level::Logic => return self.operands(2, BOOL),
            Level::Order => {
                self.operands(2, NUMBER);
                return BOOL;
            }
            Level::Sum | Level::Product if operator != Operator::Add => {
                return self.operands(2, NUMBER);
            }
            _ => {}
        }
        let (right, (left, _)) = (self.pop(), self.pop());
        let agree = self.expect(right, left);
        match operator {
            Operator::Add if agree => {
                self.later.push(Later::Adds(left, span));
                left
            }
            Operator::Add => Guess::Faulty,
            _ => BOOL,
        }
    }

    fn call(&mut self, function: FunctionId, count: usize, span: Span) -> Guess {
        let arguments = self.stack.split_off(self.stack.len() - count);
        let Callee { parameters, is_known, result, .. } = &mut self.functions[function];
        let parameters =
            parameters.get_or_insert_with(|| arguments.iter().map(|it| Some(it.0)).collect());
        let (wanted, is_known, result) = (parameters.len(), *is_known, *result);
        if wanted != count {
            let name = quoted(&self.program.functions[function].name);
            let takes = if is_known { "takes" } else { "is first called with" };
            let values = if wanted == 1 { "value" } else { "values" };
            let fault =
                Fault::new(span, format!("{name} {takes} {wanted} {values}, and here has {count}"));
            self.faults.error(fault.help(format!("give it {wanted}")));
            arguments.iter().for_each(|(guess, _)| _ = self.unknowns.give_up(*guess));
            return result;
        }
        for (argument, parameter) in arguments.into_iter().zip(parameters.clone()) {
            match parameter {
                Some(Guess::Is(ty)) if self.program.raw_type(ty) == ty => {
                    self.later.push(Later::Converts(argument.0, argument.1, ty));
                }
                Some(wanted) => _ = self.expect(argument, wanted),
                None => {}
            }
        }
        result
    }

    fn case(&mut self, term: usize) -> Guess {
        let span = self.program.terms[term].span;
        let (of, name) = self.program.source[span].split_once('.').unwrap_or_default();
        let fault = |what, name| {
            Fault::new(span, format!("unknown {what} {}", quoted(name))).code(Code::UNKNOWN_NAME)
        };
        match (self.enums.get(of), self.enums_with_case.get(name).map(Vec::as_slice)) {
            (None, _) if !of.is_empty() => {
                let near = self.faults.nearest(of, self.enums.keys().copied());
                self.fail(fault("enum", of).help("declare it with `<<enum Name>>`").or_rather(near))
            }
            (Some(&id), _) | (None, Some(&[id])) => self.case_of(id, term),
            (None, Some(_)) => {
                let guess = self.unknowns.fresh();
                self.later.push(Later::Case(term, guess));
                guess
            }
            (None, None) => {
                let near = self.faults.nearest(name, self.enums_with_case.keys().copied());
                self.fail(fault("case", name).help("add it to an enum").or_rather(near))
            }
        }
    }

    fn case_of(&mut self, id: EnumId, term: usize) -> Guess {
        let (source, span) = (&self.program.source, self.program.terms[term].span);
        let (_, name) = source[span].split_once('.').unwrap_or_default();
        if let Some(value) = self.program.enums[id].value_of(name) {
            self.found_cases.push((term, value.clone()));
        } else {
            let declared = &self.program.enums[id];
            let near = self.faults.nearest(name, declared.cases.iter().map(|it| &source[it.0]));
            let message =
                format!("{} has no case {}", quoted(&source[declared.name]), quoted(name));
            self.faults.error(
                Fault::new(span, message)
                    .code(Code::UNKNOWN_NAME)
                    .help("add it to the enum")
                    .or_rather(near),
            );
        }
        Guess::Is(Type::Enum(id))
    }

    fn fail(&mut self, fault: Fault) -> Guess {
        self.faults.error(fault);
        Guess::Faulty
    }

    fn expect(&mut self, (given, span): (Guess, Span), wanted: Guess) -> bool {
        let Err((given, wanted)) = self.unknowns.unify(given, wanted) else { return true };
        let (is, should) = (self.program.describe(given), self.program.describe(wanted));
        let help = match wanted {
            Type::Bool => "write `true`, `false`, or a comparison such as `$gold > 0`".to_owned(),
            Type::Number => "write a number, or convert it with `number(…)`".to_owned(),
            Type::String => "write a string, or convert it with `string(…)`".to_owned(),
            Type::Enum(id) => {
                let first = &self.program.source[self.program.enums[id].cases[0].0];
                format!("write one of its cases, such as `.{first}`")
            }
        };
        let shown = quoted(&self.program.source[span]);
        self.faults
            .error(Fault::new(span, format!("expected {should}, but {shown} is {is}")).help(help));
        false
    }

    fn apply(&mut self, rule: &Later) {
        match *rule {
            Later::Converts(guess, span, ty) => {
                if self.unknowns.known(guess).map(|it| self.program.raw_type(it)) != Some(ty) {
                    self.expect((guess, span), Guess::Is(ty));
                }
            }
            Later::Case(term, guess) => match self.unknowns.resolve(guess) {
                Guess::Is(Type::Enum(id)) => _ = self.case_of(id, term),
                Guess::Faulty => {}
                Guess::Is(_) | Guess::Like(_) => {
                    let span = self.program.terms[term].span;
                    let fault =
                        Fault::new(span, "several enums have this case, and none is called for");
                    self.faults.error(fault.help("write the enum's name before the dot"));
                    self.unknowns.give_up(guess);
                }
            },
            Later::Adds(guess, span) => {
                if let Some(ty @ (Type::Bool | Type::Enum(_))) = self.unknowns.known(guess) {
                    let message = format!("`+` cannot be used with {}", self.program.describe(ty));
                    let help = "it adds numbers and joins strings; see `number(…)` and `string(…)`";
                    self.faults.error(Fault::new(span, message).help(help));
                }
            }
        }
    }

    fn finish(mut self, declarations: &Declarations, catalog: &Catalog) -> Solution {
        let mut rules = std::mem::take(&mut self.later);
        rules.sort_by_key(|rule| match rule {
            Later::Case(..) => 0,
            Later::Converts(..) => 1,
            Later::Adds(..) => 2,
        });
        rules.iter().for_each(|rule| self.apply(rule));
        self.excuse(&declarations.damaged);
        let functions =
            (0..self.functions.len()).map(|at| self.function(FunctionId::at(at), catalog));
        let functions = functions.collect();
        for (variable, guess) in self.program.variables.iter().zip(&self.variables) {
            if self.unknowns.give_up(*guess) {
                let name = &*variable.name;
                let near =
                    self.faults.nearest(name, self.program.variables.iter().map(|it| &*it.name));
                let fault = Fault::new(
                    variable.span,
                    format!("nothing tells the type of {}", quoted(name)),
                );
                let help =
                    format!("declare it, as in {}", quoted(&format!("<<declare {name} = 0>>")));
                self.faults.error(fault.help(help).or_rather(near));
            }
        }
        let variables = self.variables.iter().map(|guess| self.unknowns.known(*guess)).collect();
        Solution { variables, functions, cases: self.found_cases }
    }

    /// A line that could not be read may have been the one to tell a type.
    fn excuse(&mut self, damaged: &[Span]) {
        for term in if damaged.is_empty() { &[][..] } else { &self.program.terms } {
            if is_within(damaged, term.span) {
                match term.kind {
                    TermKind::Variable(id) => self.unknowns.give_up(self.variables[id]),
                    TermKind::Call { function, .. } => {
                        self.unknowns.give_up(self.functions[function].result)
                    }
                    _ => false,
                };
            }
        }
        for line in damaged {
            let words = self.program.source[*line]
                .split(|c: char| c.is_whitespace() || "=>+-*/".contains(c));
            for variable in words.filter_map(|word| self.program.variable_ids.get(word)) {
                self.unknowns.give_up(self.variables[variable]);
            }
        }
    }

    fn function(&mut self, id: FunctionId, catalog: &Catalog) -> (Body, Option<Type>) {
        let Function { name, first_use, .. } = &self.program.functions[id];
        let Callee { body, is_known, result, result_is_used, .. } = self.functions[id];
        let is_untyped = result_is_used && self.unknowns.give_up(result);
        let is_required = catalog.missing == Missing::Refuse;
        if body == Body::Missing && (is_required || !is_known || is_untyped) {
            let near = self.faults.nearest(name, Builtin::names().chain(catalog.function_names()));
            let code = if is_required {
                Code::UNKNOWN_NAME
            } else if is_untyped {
                Code::TYPE
            } else {
                Code::STAND_IN
            };
            let say = |what, help| {
                Fault::new(*first_use, format!("{what} {}", quoted(name)))
                    .code(code)
                    .help(help)
                    .or_rather(near)
            };
            match (is_required, is_untyped) {
                (true, _) => self.faults.error(say("unknown function", "add it to the game's functions")),
                (_, true) => self.faults.error(say(
                    "nothing tells the type of the function",
                    "list it in the project's `definitions`, or store its value in a declared variable",
                )),
                _ => self.faults.warning(say(
                    "only the game has the function",
                    "here it gives 0, \"\" or false; list it in the project's `definitions`",
                )),
            }
        }
        (body, self.unknowns.known(result))
    }
}

/// `lines` are in order.
fn is_within(lines: &[Span], span: Span) -> bool {
    let after = lines.partition_point(|line| line.start() <= span.start());
    after.checked_sub(1).is_some_and(|line| span.start() < lines[line].end())
}
