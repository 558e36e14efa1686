//! The name and ports of something that a story can call.

use stagecue_story::wording::quoted;
use stagecue_story::{Type, Value};

/// That of a name which is given none.
const NAMESPACE: &str = "game.";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Kind {
    Action,
    Function,
    Block,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Signature {
    pub name: String,
    pub kind: Kind,
    pub doc: String,
    pub inputs: Vec<Port>,
    pub outputs: Vec<Port>,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Port {
    pub name: String,
    /// `None` for an event.
    pub ty: Option<Type>,
    pub doc: String,
    pub icon: Option<String>,
    pub default: Option<Value>,
}

/// The name in graphs, which always has a namespace.
pub(crate) fn full_name(name: &str) -> String {
    if name.contains('.') { name.to_owned() } else { format!("{NAMESPACE}{name}") }
}

pub(crate) fn short_name(name: &str) -> &str {
    name.strip_prefix(NAMESPACE).filter(|short| !short.contains('.')).unwrap_or(name)
}

impl Signature {
    /// The name in Yarn and ink, which have no namespaces.
    pub(crate) fn flat_name(&self) -> String {
        short_name(&self.name).replace('.', "_")
    }

    pub(crate) fn result(&self) -> Type {
        self.outputs.first().and_then(|port| port.ty).unwrap_or(Type::Any)
    }

    /// The arguments as the ports take them, with the defaults of those left out.
    pub(crate) fn fit(&self, args: &[Value]) -> Result<Vec<Value>, String> {
        if args.len() > self.inputs.len() {
            let (most, given) = (self.inputs.len(), args.len());
            return Err(format!("it has {most} inputs, and was given {given}"));
        }
        let fitted = self.inputs.iter().enumerate().map(|(index, port)| {
            let (name, ty) = (quoted(&port.name), port.ty.unwrap_or(Type::Any));
            let given = args.get(index).or(port.default.as_ref());
            let given = given.ok_or_else(|| format!("its input {name} was left out"))?;
            let value = read_word(given, ty).unwrap_or_else(|| given.clone());
            value.fit(ty).map_err(|why| format!("its input {name}: {why}"))
        });
        fitted.collect()
    }

    pub(crate) fn to_graph(&self) -> stagecue_graph::Signature {
        use stagecue_graph::Signature as Graph;
        let block = Graph::new(&self.name).doc(&self.doc);
        let block = self.inputs.iter().map(Port::to_graph).fold(block, Graph::input);
        self.outputs.iter().map(Port::to_graph).fold(block, Graph::output)
    }
}

/// A Yarn command has only words.
fn read_word(word: &Value, ty: Type) -> Option<Value> {
    let word = word.as_str()?;
    match ty {
        Type::Bool => word.to_ascii_lowercase().parse().ok().map(Value::Bool),
        Type::Int => word.parse().ok().map(Value::Int),
        Type::Float => word.parse().ok().map(Value::Float),
        _ => None,
    }
}

/// The arguments as they are, and then with each choice of their words read as numbers or bools.
pub(super) fn readings(args: &[Value]) -> impl Iterator<Item = Vec<Value>> {
    const MOST_WORDS: usize = 10;
    let read = |word| {
        let types = [Type::Bool, Type::Int, Type::Float];
        types.into_iter().find_map(|ty| read_word(word, ty)?.fit(ty).ok())
    };
    let words = args.iter().enumerate().filter_map(|(index, word)| Some((index, read(word)?)));
    let words = Vec::from_iter(words.take(MOST_WORDS));
    (0..1_u32 << words.len()).map(move |chosen| {
        let mut args = args.to_vec();
        let read = words.iter().enumerate().filter(|(bit, _)| chosen >> bit & 1 == 1);
        read.for_each(|(_, (index, value))| args[*index] = value.clone());
        args
    })
}

impl Port {
    pub(crate) fn value(name: impl Into<String>, ty: Type) -> Self {
        Self { name: name.into(), ty: Some(ty), ..Self::default() }
    }

    fn to_graph(&self) -> stagecue_graph::Port {
        use stagecue_graph::Port as Graph;
        let port =
            self.ty.map_or_else(|| Graph::event(&self.name), |ty| Graph::value(&self.name, ty));
        let port = self.icon.iter().fold(port.doc(&self.doc), Graph::icon);
        self.default.iter().cloned().fold(port, Graph::default)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn walk() -> Signature {
        let seconds = Port { default: Some(Value::Int(1)), ..Port::value("seconds", Type::Float) };
        let inputs = vec![Port::value("steps", Type::Int), seconds];
        Signature {
            name: full_name("walk"),
            kind: Kind::Action,
            doc: String::new(),
            inputs,
            outputs: vec![],
        }
    }

    #[test]
    fn words_and_defaults_take_the_types_of_their_ports() {
        assert_eq!(walk().fit(&["3".into()]), Ok(vec![Value::Int(3), Value::Float(1.0)]));
    }

    #[test]
    fn arguments_that_do_not_fit_name_their_port() {
        let refusal = |args: &[Value]| walk().fit(args).unwrap_err();
        assert_eq!(refusal(&[]), "its input `steps` was left out");
        assert!(refusal(&["1.5".into()]).starts_with("its input `steps`: expected an int"));
        assert!(refusal(&["1".into(), "inf".into()]).ends_with("inf is not a finite number"));
        assert_eq!(refusal(&[1.into(), 2.into(), 3.into()]), "it has 2 inputs, and was given 3");
    }

    #[test]
    fn yarn_and_ink_get_a_name_without_dots() {
        assert_eq!(walk().flat_name(), "walk");
        assert_eq!(Signature { name: full_name("bag.has"), ..walk() }.flat_name(), "bag_has");
    }
}
