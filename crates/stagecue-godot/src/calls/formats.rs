//! Giving each format the game's Callables.

use std::rc::Rc;

use stagecue::{Error, Scene};
use stagecue_graph::{Blocks, CatalogError, GraphFormat, Inputs};
use stagecue_host::Formats;
use stagecue_ink::{Functions, InkFormat};
use stagecue_story::{Action, Type, Value};
use stagecue_yarn::{Library, YarnFormat};

use super::registry::Registry;
use super::signature::{Kind, Signature, short_name};
use crate::cues::asked::BlockCall;
use crate::engine::error;
use crate::game::Game;

/// The formats of stories that may call all of `signatures`.
pub(crate) fn formats(signatures: &[Signature], registry: &Rc<Registry>) -> Formats<Game> {
    let (mut library, mut functions) = (Library::new(), Functions::new());
    for signature in signatures {
        match signature.kind {
            Kind::Function => {
                add_to_yarn(&mut library, Function::new(signature, registry));
                add_to_ink(&mut functions, Function::new(signature, registry));
            }
            Kind::Action => add_action_to_ink(&mut functions, signature),
            Kind::Block => {}
        }
    }
    Formats::standard()
        .with(GraphFormat::new(blocks(signatures, registry)))
        .with(YarnFormat::new(library))
        .with(InkFormat::new(functions))
}

/// An action is a block too, unless its name cannot be one's.
pub(crate) fn blocks(signatures: &[Signature], registry: &Rc<Registry>) -> Blocks<Game> {
    let mut blocks = Blocks::new();
    for signature in signatures {
        add_to_graphs(&mut blocks, signature, registry).ok();
    }
    blocks
}

pub(super) fn check(signature: &Signature) -> error::Result {
    let mut signature = signature.clone();
    if signature.kind == Kind::Action {
        signature.name = "any.name".to_owned();
    }
    add_to_graphs(&mut Blocks::new(), &signature, &Rc::default()).map_err(|why| {
        let why = why.to_string();
        error::Error::misuse(why.split_once("`: ").map_or(&*why, |(_, cause)| cause))
    })
}

struct Function {
    signature: Signature,
    registry: Rc<Registry>,
}

impl Function {
    fn new(signature: &Signature, registry: &Rc<Registry>) -> Self {
        Self { signature: signature.clone(), registry: registry.clone() }
    }

    fn call(&self, args: &[Value]) -> stagecue::Result<Option<Value>> {
        let callee = self.registry.get(&self.signature.name);
        callee
            .ok_or_else(|| self.fault("the game has not called `add_function` for it"))?
            .compute(args)
    }

    fn value(&self, args: &[Value]) -> stagecue::Result<Value> {
        self.call(args)?.ok_or_else(|| self.fault("it returned nothing"))
    }

    fn fault(&self, why: &str) -> Error {
        Error::failed(format_args!("the function `{}`: {why}", short_name(&self.signature.name)))
    }
}

fn add_to_graphs(
    blocks: &mut Blocks<Game>,
    signature: &Signature,
    registry: &Rc<Registry>,
) -> Result<(), CatalogError> {
    let (name, ports) = (signature.name.clone(), signature.inputs.clone());
    let in_order = move |inputs: &Inputs| -> stagecue::Result<Vec<Value>> {
        ports.iter().map(|port| inputs.value(&port.name).cloned()).collect()
    };
    if signature.kind == Kind::Function {
        let function = Function::new(signature, registry);
        return blocks
            .add_pure_fn(signature.to_graph(), move |_, it| function.value(&in_order(it)?));
    }
    blocks.add_fn(signature.to_graph(), move |cx, inputs| {
        let (name, args) = (name.clone(), in_order(&inputs));
        // With an id, a save still loads after the block has gained a port.
        async move { cx.ask(BlockCall { name, args: args? }).id("call").await }
    })
}

fn add_to_yarn(library: &mut Library<Game>, function: Function) {
    let signature = &function.signature;
    let (name, result) = (signature.flat_name(), signature.result());
    let parameters = Vec::from_iter(signature.inputs.iter().map(|it| it.ty.unwrap_or(Type::Any)));
    library.add_dynamic_function(&name, &parameters, result, move |_, args| function.value(args));
}

fn add_to_ink(functions: &mut Functions<Game>, function: Function) {
    functions.add_pure(function.signature.flat_name(), move |_, args| {
        function.call(&from_ink(args))?.map(to_ink).transpose()
    });
}

fn add_action_to_ink(functions: &mut Functions<Game>, signature: &Signature) {
    let name = short_name(&signature.name).to_owned();
    functions.add_async(signature.flat_name(), move |cx: Scene<Game>, args| {
        let action = Action::new(&name, from_ink(&args));
        async move { cx.ask(action).await?.map(to_ink).transpose() }
    });
}

fn from_ink(args: &[stagecue_ink::Value]) -> Vec<Value> {
    use stagecue_ink::Value as Ink;
    let convert = |arg: &Ink| match arg {
        Ink::Bool(value) => Value::Bool(*value),
        Ink::Int(value) => Value::Int((*value).into()),
        // By way of its digits, so that 0.1 stays 0.1.
        Ink::Float(value) => Value::Float(value.to_string().parse().unwrap_or_default()),
        Ink::String(text) => text.as_str().into(),
        Ink::List(items) => items.join(", ").into(),
        other => format!("{other:?}").into(),
    };
    args.iter().map(convert).collect()
}

fn to_ink(value: Value) -> stagecue::Result<stagecue_ink::Value> {
    Ok(match value {
        Value::Bool(value) => value.into(),
        Value::Int(value) => i32::try_from(value)
            .map_err(|_| Error::failed(format_args!("{value} is too large for an int of ink's")))?
            .into(),
        Value::Float(value) => (value as f32).into(),
        text => text.to_string().into(),
    })
}
