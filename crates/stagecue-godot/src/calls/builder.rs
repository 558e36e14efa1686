//! Describing a Callable to writers.

use std::rc::Rc;

use godot::prelude::*;

use super::callee::Callee;
use super::formats::check;
use super::registry::Registry;
use super::signature::{Kind, Port, short_name};
use crate::engine::error::{Error, Result, show_error};
use crate::engine::values::{story_type, to_value};

/// The documentation and ports of an action, a function or a block.
///
/// `StagecueDirector.add_action`, `add_function` and `add_block` return one, which has the ports
/// that the method's type hints give. Its methods can be chained. A type is `TYPE_BOOL`,
/// `TYPE_INT`, `TYPE_FLOAT`, `TYPE_STRING`, or `TYPE_NIL` for any of those.
#[derive(Debug, GodotClass)]
#[class(no_init)]
pub(crate) struct StagecueSignature {
    registry: Rc<Registry>,
    /// `None` if it was refused.
    callee: Option<Callee>,
    inputs_given: usize,
    base: Base<RefCounted>,
}

#[godot_api]
impl StagecueSignature {
    /// What it does, for the editor to show.
    #[func]
    fn doc(&mut self, text: String) -> Gd<Self> {
        self.change(|callee| {
            callee.signature.doc = text;
            Ok(())
        })
    }

    /// Describes the next parameter, from the first on.
    #[func]
    fn input(
        &mut self,
        name: String,
        variant_type: i64,
        #[opt(default = "")] doc: GString,
        #[opt(default = "")] icon: GString,
    ) -> Gd<Self> {
        let index = self.inputs_given;
        self.inputs_given += 1;
        self.change(|callee| {
            let port = Port { ty: Some(story_type(variant_type)?), ..port(name, &doc, &icon) };
            match callee.signature.inputs.get_mut(index) {
                Some(hinted) => *hinted = Port { default: hinted.default.take(), ..port },
                // A method with any number of arguments says that it has none.
                None if callee.callable.get_argument_count() == 0
                    && (index > 0 || !callee.knows_inputs) =>
                {
                    callee.signature.inputs.push(port);
                }
                None => {
                    return Err(Error::misuse(format!("it has no parameter for `{}`", port.name)));
                }
            }
            callee.knows_inputs = true;
            Ok(())
        })
    }

    /// Lets stories leave out the latest `input`.
    #[func]
    fn default(&mut self, value: Variant) -> Gd<Self> {
        let index = self.inputs_given.checked_sub(1);
        self.change(|callee| {
            let port = index.and_then(|index| callee.signature.inputs.get_mut(index));
            let port = port.ok_or_else(|| Error::misuse("`default` must follow an `input`"))?;
            port.default = Some(to_value(&value)?);
            Ok(())
        })
    }

    /// Adds a value output to a block, or describes the result of an action or a function.
    #[func]
    fn output(
        &mut self,
        name: String,
        variant_type: i64,
        #[opt(default = "")] doc: GString,
        #[opt(default = "")] icon: GString,
    ) -> Gd<Self> {
        self.change(|Callee { signature, .. }| {
            if signature.kind != Kind::Block {
                signature.outputs.clear();
            }
            signature
                .outputs
                .push(Port { ty: Some(story_type(variant_type)?), ..port(name, &doc, &icon) });
            Ok(())
        })
    }

    /// Adds a way out of a block, beside `next`.
    #[func]
    fn event(
        &mut self,
        name: String,
        #[opt(default = "")] doc: GString,
        #[opt(default = "")] icon: GString,
    ) -> Gd<Self> {
        self.change(|Callee { signature, .. }| {
            if signature.kind != Kind::Block {
                return Err(Error::misuse("only a block has events"));
            }
            signature.outputs.push(port(name, &doc, &icon));
            Ok(())
        })
    }
}

impl StagecueSignature {
    pub(crate) fn add(
        registry: Rc<Registry>,
        kind: Kind,
        name: &str,
        callable: Callable,
    ) -> Gd<Self> {
        let callee = Callee::new(kind, name, callable).and_then(checked);
        let callee =
            callee.inspect_err(|why| show_error(format_args!("cannot add `{name}`: {why}"))).ok();
        callee.iter().for_each(|callee| registry.insert(callee.clone()));
        Gd::from_init_fn(|base| Self { registry, callee, inputs_given: 0, base })
    }

    /// A change that is refused leaves the signature as it was.
    fn change(&mut self, change: impl FnOnce(&mut Callee) -> Result) -> Gd<Self> {
        if let Some(mut callee) = self.callee.clone() {
            let name = short_name(&callee.signature.name).to_owned();
            match change(&mut callee).and_then(|()| checked(callee)) {
                Ok(callee) => self.registry.insert(self.callee.insert(callee).clone()),
                Err(why) => show_error(format_args!("cannot describe `{name}`: {why}")),
            }
        }
        self.to_gd()
    }
}

fn checked(callee: Callee) -> Result<Callee> {
    check(&callee.signature).map(|()| callee)
}

fn port(name: String, doc: &GString, icon: &GString) -> Port {
    let icon = (!icon.is_empty()).then(|| icon.to_string());
    Port { name, doc: doc.to_string(), icon, ..Port::default() }
}
