//! One registered Callable, and calling it.

use godot::classes::ClassDb;
use godot::prelude::*;
use stagecue_graph::Done;
use stagecue_story::{Type, Value};

use super::hints::{self, Hints};
use super::signature::{Kind, Port, Signature, full_name, readings, short_name};
use crate::cues::asked::Reply;
use crate::engine::error::{Error, Result};
use crate::engine::values::{from_value, strings, to_value, type_name};

pub(crate) const FREED: &str = "the object of its Callable has been freed";

#[derive(Clone, Debug)]
pub(crate) struct Callee {
    pub signature: Signature,
    pub callable: Callable,
    /// If not, its inputs are a guess, and Godot judges the arguments.
    pub knows_inputs: bool,
}

impl Callee {
    pub(crate) fn new(kind: Kind, name: &str, callable: Callable) -> Result<Self> {
        if !callable.is_valid() {
            return Err(Error::misuse("its Callable is null, or names no method of a live object"));
        }
        let hints = hints::read(&callable)?;
        let knows_inputs = hints.is_some();
        let Hints { inputs, result } = hints.unwrap_or_else(|| hints::guess(&callable));
        let result = match kind {
            Kind::Action => result,
            Kind::Function => result.or(Some(Type::Any)),
            Kind::Block => None,
        };
        let outputs = Vec::from_iter(result.map(|ty| Port::value("result", ty)));
        let signature =
            Signature { name: full_name(name), kind, doc: String::new(), inputs, outputs };
        Ok(Self { signature, callable, knows_inputs })
    }

    pub(crate) fn call(&self, args: &[Value]) -> Result<Variant> {
        if !self.callable.is_valid() {
            return Err(Error::misuse(FREED));
        }
        let returned = match self.knows_inputs {
            true => try_call(&self.callable, &self.signature.fit(args).map_err(Error::Misuse)?),
            // Godot refuses a call before it runs any of it, and takes no word for a number.
            false => readings(args).find_map(|args| try_call(&self.callable, &args)),
        };
        returned.ok_or_else(|| {
            let types = Vec::from_iter(args.iter().map(|it| type_name(&from_value(it)))).join(", ");
            let count = self.callable.get_argument_count();
            let cause = match count == args.len() {
                true => "see its type hints".to_owned(),
                false => format!("it takes {count}"),
            };
            Error::misuse(format!("its Callable cannot take the arguments ({types}); {cause}"))
        })
    }

    /// Calls a function. Only ink takes one that returns nothing.
    pub(crate) fn compute(&self, args: &[Value]) -> stagecue::Result<Option<Value>> {
        let value = self.call(args).and_then(|returned| match type_name(&returned).as_str() {
            "GDScriptFunctionState" => Err(Error::misuse("it awaits, which only an action may")),
            _ => self.result(&returned),
        });
        let name = short_name(&self.signature.name);
        value.map_err(|why| stagecue::Error::failed(format_args!("the function `{name}`: {why}")))
    }

    fn result(&self, returned: &Variant) -> Result<Option<Value>> {
        let wanted = self.signature.result();
        let value = match returned.is_nil() {
            true if wanted == Type::Any => return Ok(None),
            _ => to_value(returned).and_then(|it| it.fit(wanted).map_err(Error::misuse)),
        };
        value.map(Some).map_err(|why| Error::misuse(format!("its result: {why}")))
    }

    /// What it returned, as the answer to an action.
    pub(crate) fn reply(&self, returned: &Variant) -> Result<Reply> {
        Ok(self.result(returned)?.map_or(Reply::Nothing, Reply::Value))
    }

    /// What it returned, as the end of a block.
    pub(crate) fn done(&self, returned: &Variant) -> Result<Done> {
        if self.signature.kind == Kind::Action {
            let result = self.result(returned)?.zip(self.signature.outputs.first());
            return Ok(result
                .into_iter()
                .fold(Done::next(), |done, (it, port)| done.with(&port.name, it)));
        }
        if returned.is_nil() {
            return Ok(Done::next());
        }
        let outputs = returned.try_to::<AnyDictionary>().map_err(|_| {
            let given = type_name(returned);
            Error::misuse(format!("it returned {given}, and not a Dictionary of its outputs"))
        })?;
        let done = outputs.get("next").map_or_else(Done::next, |exit| Done::exit(exit.to_string()));
        let mut values = outputs.iter_shared().filter(|(port, _)| port.to_string() != "next");
        values.try_fold(done, |done, (port, value)| match to_value(&value) {
            Ok(value) => Ok(done.with(port.to_string(), value)),
            Err(why) => Err(Error::misuse(format!("its output `{port}`: {why}"))),
        })
    }
}

/// Nothing if Godot refuses the arguments. Of the ways to call, only an `Expression` tells quietly.
fn try_call(callable: &Callable, args: &[Value]) -> Option<Variant> {
    let names = Vec::from_iter((0..=args.len()).map(|index| format!("a{index}")));
    let source = format!("a0.call({})", names[1..].join(", "));
    let inputs =
        VarArray::from_iter([callable.to_variant()].into_iter().chain(args.iter().map(from_value)));
    let expression = ClassDb::singleton().instantiate("Expression");
    expression.call("parse", vslice![source, strings(&names)]);
    let returned = expression.call("execute", vslice![inputs, Variant::nil(), false]);
    (!expression.call("has_execute_failed", &[]).booleanize()).then_some(returned)
}
