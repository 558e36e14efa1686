//! Reading `.yarn` files into a [`Program`], one line at a time. A fault costs at most its line, so
//! one run finds them all.

mod blocks;
mod commands;
mod cursor;
mod expressions;
mod faults;
mod lines;
mod nodes;

pub(crate) use faults::{Fault, Faults};

use self::blocks::Blocks;
use crate::program::{
    Body, Expression, Function, FunctionId, Home, Names, NodeId, Op, Pc, Program, Source, Span,
    Statement, Title, TitleId, Type, Value, Variable, VariableId,
};

/// What is declared, for the check to work into the program.
#[derive(Default)]
pub(crate) struct Declarations {
    pub variables: Vec<Declaration>,
    pub enums: Vec<EnumDeclaration>,
    /// Variables on lines that could not be read, whose types are no use to complain of.
    pub damaged: Vec<Span>,
}

pub(crate) struct Declaration {
    pub variable: VariableId,
    pub name: Span,
    pub value: Expression,
    /// What follows `as`.
    pub ty: Option<Span>,
}

pub(crate) struct EnumDeclaration {
    pub name: Span,
    pub cases: Vec<(Span, Option<Expression>)>,
}

/// The program is `None` if the source is past a limit.
pub(crate) fn read(source: Source, faults: &mut Faults) -> (Program, Option<Declarations>) {
    let mut parser = Parser {
        source: &source,
        program: Program::default(),
        declarations: Declarations::default(),
        function_ids: Names::default(),
        blocks: Blocks::default(),
        other_parts: 0,
        faults,
    };
    let read = source.files().iter().try_for_each(|file| parser.file(file.span));
    let Parser { program, declarations, .. } = parser;
    (Program { source, ..program }, read.ok().map(|()| declarations))
}

type Parsed<T = ()> = Result<T, Fault>;

/// The story is past a limit, and has been refused.
struct TooLarge;

struct Parser<'a> {
    source: &'a Source,
    program: Program,
    declarations: Declarations,
    function_ids: Names<FunctionId>,
    blocks: Blocks,
    /// Headers and cases, which have no table of the program's to be counted by.
    other_parts: usize,
    faults: &'a mut Faults,
}

impl Parser<'_> {
    fn here(&self) -> Pc {
        Pc::at(self.program.statements.len())
    }

    fn emit(&mut self, op: Op, span: Span) -> Pc {
        let (pc, node) = (self.here(), NodeId::at(self.program.nodes.len()));
        self.program.statements.push(Statement { op, span, node, depth: self.blocks.depth() });
        pc
    }

    fn is_too_large(&self) -> bool {
        let Program { statements, terms, tags, .. } = &self.program;
        let parts = statements.len() + terms.len() + tags.len() + self.other_parts;
        parts > crate::program::limits::PARTS
    }

    fn title(&mut self, name: &str) -> TitleId {
        let titles = &mut self.program.titles;
        self.program.title_ids.intern(name, |name| {
            titles.push(Title { name, nodes: Vec::new(), is_group: false, visits_told_apart: 0 });
            TitleId::at(titles.len() - 1)
        })
    }

    fn variable(&mut self, span: Span) -> VariableId {
        let variables = &mut self.program.variables;
        self.program.variable_ids.intern(&self.source[span], |name| {
            let home = Home::Stored(Value::Bool(false));
            variables.push(Variable {
                name,
                span,
                ty: Type::Bool,
                home,
                is_only_counted: false,
                words: Vec::new(),
            });
            VariableId::at(variables.len() - 1)
        })
    }

    fn function(&mut self, span: Span) -> FunctionId {
        let functions = &mut self.program.functions;
        self.function_ids.intern(&self.source[span], |name| {
            functions.push(Function { name, first_use: span, body: Body::Missing, result: None });
            FunctionId::at(functions.len() - 1)
        })
    }
}
