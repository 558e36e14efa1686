//! How a game describes its own blocks.

use std::fmt;

use stagecue_story::wording::quoted;
use stagecue_story::{Type, Value};

use super::core;
use super::shape::{Field, Kind, Role, Shape};
use crate::document::identifier::is_identifier;

/// Keys that every JSON node or `<block>` already uses.
const RESERVED: [&str; 8] = ["id", "type", "node", "next", "comment", "doc", "pos", "xmlns"];

/// The name, documentation and ports of a game's own block.
///
/// ```
/// use stagecue_graph::{Port, Signature, Type};
///
/// let buy = Signature::new("shop.buy")
///     .doc("Pays for an item.")
///     .input(Port::value("item", Type::String).icon("bag"))
///     .input(Port::value("count", Type::Int).default(1))
///     .output(Port::value("paid", Type::Int))
///     .output(Port::event("too_dear"));
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct Signature {
    name: String,
    doc: String,
    inputs: Vec<Port>,
    outputs: Vec<Port>,
}

/// An input or an output of a [`Signature`].
#[derive(Clone, Debug)]
#[must_use]
pub struct Port {
    name: String,
    /// `None` for an event.
    ty: Option<Type>,
    doc: String,
    icon: Option<String>,
    default: Option<Value>,
}

/// Why a block could not be registered, or a list of blocks could not be read.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct CatalogError(pub(crate) String);

impl Signature {
    /// A block called `namespace.name`. Unless it is pure, it already has an event input and the
    /// event output `next`, each as port 0.
    pub fn new(name: impl Into<String>) -> Self {
        Self { name: name.into(), doc: String::new(), inputs: Vec::new(), outputs: Vec::new() }
    }

    /// What the block does, for editors to show.
    pub fn doc(self, doc: impl Into<String>) -> Self {
        Self { doc: doc.into(), ..self }
    }

    /// Adds a value input.
    pub fn input(mut self, port: Port) -> Self {
        self.inputs.push(port);
        self
    }

    /// Adds a value output, or another way out of the block.
    pub fn output(mut self, port: Port) -> Self {
        self.outputs.push(port);
        self
    }

    pub(super) fn into_shape(self, kind: Kind) -> Result<Shape, CatalogError> {
        let fields = self.fields(kind).map_err(|problem| {
            CatalogError(format!("cannot register the block {}: {problem}", quoted(&self.name)))
        })?;
        Ok(Shape { name: self.name, doc: self.doc, kind, fields, rows: None })
    }

    fn fields(&self, kind: Kind) -> Result<Vec<Field>, String> {
        let (namespace, _) = self.name.split_once('.').unwrap_or_default();
        if namespace.is_empty() || !self.name.split('.').all(is_identifier) {
            return Err("its name must have the form `namespace.name`".into());
        }
        if namespace.eq_ignore_ascii_case("core") {
            return Err("the namespace `core` is taken".into());
        }
        let pure = matches!(kind, Kind::Pure(_));
        if pure && !matches!(self.outputs[..], [Port { ty: Some(_), .. }]) {
            return Err("a pure block has exactly one output, and that is a value".into());
        }
        let inputs = self.inputs.iter().map(Port::input_field);
        let outputs =
            self.outputs.iter().map(|it| Ok(it.field(it.ty.map_or(Role::Exit, Role::Output))));
        let mut fields = if pure { Vec::new() } else { vec![core::next()] };
        for field in inputs.chain(outputs) {
            let field = field?;
            let name = field.name.as_str();
            if !is_identifier(name) || RESERVED.contains(&name) {
                return Err(format!("a port cannot be called {}", quoted(name)));
            }
            if fields.iter().any(|other| other.name == name) {
                return Err(format!("two ports are called {}", quoted(name)));
            }
            fields.push(field);
        }
        Ok(fields)
    }
}

impl Port {
    /// A port that carries a value.
    pub fn value(name: impl Into<String>, ty: Type) -> Self {
        Self { ty: Some(ty), ..Self::event(name) }
    }

    /// An output that passes control on.
    pub fn event(name: impl Into<String>) -> Self {
        Self { name: name.into(), ty: None, doc: String::new(), icon: None, default: None }
    }

    /// What the port is for, for editors to show.
    pub fn doc(self, doc: impl Into<String>) -> Self {
        Self { doc: doc.into(), ..self }
    }

    /// The name of an icon, for editors to show.
    pub fn icon(self, icon: impl Into<String>) -> Self {
        Self { icon: Some(icon.into()), ..self }
    }

    /// Lets graphs leave this input out.
    pub fn default(self, value: impl Into<Value>) -> Self {
        Self { default: Some(value.into()), ..self }
    }

    fn field(&self, role: Role) -> Field {
        Field { icon: self.icon.clone(), ..Field::new(&self.name, role, &self.doc) }
    }

    fn input_field(&self) -> Result<Field, String> {
        let name = quoted(&self.name);
        let ty = self.ty.ok_or_else(|| format!("the input {name} must be a value"))?;
        let default = self.default.clone().map(|value| value.fit(ty)).transpose();
        let default = default.map_err(|problem| format!("the default of {name}: {problem}"))?;
        Ok(Field { required: default.is_none(), default, ..self.field(Role::Input(ty)) })
    }
}

impl fmt::Display for CatalogError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

impl std::error::Error for CatalogError {}
