//! A game's own blocks, and the variables that it holds itself.

use std::collections::BTreeMap;
use std::fmt;
use std::future::{Future, ready};
use std::pin::Pin;
use std::rc::Rc;
use std::sync::Arc;

use serde::{Deserialize, Serialize};
use stagecue::{Error, Result, Scene};
use stagecue_story::wording::quoted;
use stagecue_story::{Scalar, Value};

use crate::catalog::{Catalog, CatalogError, Kind, Pure, Purity, Shape, Side, Signature};
use crate::check::loader::Bound;
use crate::document::problem::{Cause, Problem};

/// A block that acts, and may await. It runs as a journalled part of the run, so it is saved,
/// skipped and cancelled like any async scene.
pub trait Block<G>: 'static {
    /// Its name and ports.
    fn signature(&self) -> Signature;

    /// Runs it once. An error fails the run.
    fn run(&self, cx: Scene<G>, inputs: Inputs) -> impl Future<Output = Result<Done>>;
}

/// A block that only computes a value. Expressions call it as a function.
pub trait PureBlock<G>: 'static {
    /// Its name, its inputs and its one output.
    fn signature(&self) -> Signature;

    /// Computes the value from the game and the inputs alone: it is asked again after a load.
    ///
    /// # Errors
    ///
    /// An error fails the run.
    fn compute(&self, game: &G, inputs: &Inputs) -> Result<Value>;
}

/// What a game adds to the `core` library, for [`Story::load`](crate::Story::load).
///
/// ```
/// use stagecue_graph::{Blocks, Port, Signature, Type};
///
/// struct Game {
///     gold: u32,
///     bag: Vec<String>,
/// }
///
/// let mut blocks = Blocks::new();
/// blocks.bind("gold", |game: &mut Game| &mut game.gold);
/// let has = Signature::new("bag.has")
///     .input(Port::value("item", Type::String))
///     .output(Port::value("found", Type::Bool));
/// blocks.add_pure_fn(has, |game, inputs| Ok(game.bag.contains(&inputs.get("item")?).into()))?;
/// # Ok::<(), stagecue_graph::CatalogError>(())
/// ```
pub struct Blocks<G = ()> {
    catalog: Catalog,
    pub(crate) awaiting: Vec<Rc<RunFn<G>>>,
    pub(crate) pure: Vec<Box<ComputeFn<G>>>,
    pub(crate) bound: Vec<Bound>,
    /// One for each of `bound`.
    pub(crate) accessors: Vec<Accessor<G>>,
}

type RunFn<G> = dyn Fn(Scene<G>, Inputs) -> Pin<Box<dyn Future<Output = Result<Done>>>>;
type ComputeFn<G> = dyn Fn(&G, &Inputs) -> Result<Value>;
type WriteFn<G> = dyn Fn(&mut G, &Value) -> Option<()>;

pub(crate) struct Accessor<G> {
    pub read: Box<dyn Fn(&mut G) -> Value>,
    /// Gives `None` for a value that is out of range.
    pub write: Box<WriteFn<G>>,
}

impl<G: 'static> Blocks<G> {
    /// The `core` library alone.
    pub fn new() -> Self {
        let (awaiting, pure, bound, accessors) = Default::default();
        Self { catalog: Catalog::new(), awaiting, pure, bound, accessors }
    }

    /// The blocks of `catalog` without the game that runs them, for tools. Graphs that use them
    /// load, and a run fails when it comes to one.
    pub fn stand_ins(catalog: Catalog) -> Self {
        let refuse = || Error::failed("only the game can run this block");
        let mut blocks = Self::new();
        for shape in catalog.shapes() {
            match shape.kind {
                Kind::Custom(_) => {
                    blocks.awaiting.push(Rc::new(move |_, _| Box::pin(ready(Err(refuse())))))
                }
                Kind::Pure(Pure::Custom(_)) => {
                    blocks.pure.push(Box::new(move |_, _| Err(refuse())))
                }
                _ => {}
            }
        }
        Self { catalog, ..blocks }
    }

    /// Adds a block that acts, and may await.
    ///
    /// # Errors
    ///
    /// Fails if the name is taken or has no namespace, or if a port makes no sense.
    pub fn add(&mut self, block: impl Block<G>) -> Result<(), CatalogError> {
        let block = Rc::new(block);
        self.add_fn(block.signature(), move |cx, inputs| {
            let block = block.clone();
            async move { block.run(cx, inputs).await }
        })
    }

    /// Adds a closure or an async fn as a [`Block`].
    ///
    /// # Errors
    ///
    /// As for [`add`](Self::add).
    pub fn add_fn<F: Future<Output = Result<Done>> + 'static>(
        &mut self,
        signature: Signature,
        run: impl Fn(Scene<G>, Inputs) -> F + 'static,
    ) -> Result<(), CatalogError> {
        self.catalog.register(signature, Purity::Awaits)?;
        self.awaiting.push(Rc::new(move |cx, inputs| Box::pin(run(cx, inputs))));
        Ok(())
    }

    /// Adds a block that only computes a value.
    ///
    /// # Errors
    ///
    /// As for [`add`](Self::add), and unless the block has exactly one output.
    pub fn add_pure(&mut self, block: impl PureBlock<G>) -> Result<(), CatalogError> {
        self.add_pure_fn(block.signature(), move |game, inputs| block.compute(game, inputs))
    }

    /// Adds a closure as a [`PureBlock`].
    ///
    /// # Errors
    ///
    /// As for [`add_pure`](Self::add_pure).
    pub fn add_pure_fn(
        &mut self,
        signature: Signature,
        compute: impl Fn(&G, &Inputs) -> Result<Value> + 'static,
    ) -> Result<(), CatalogError> {
        self.catalog.register(signature, Purity::Pure)?;
        self.pure.push(Box::new(compute));
        Ok(())
    }

    /// Makes every variable called `name` read and write a field of the game. Graphs still declare
    /// it, with the same type; its first value is not used, and the game saves it. A later binding
    /// of the same name replaces this one.
    ///
    /// If no graph declares it, loading gives a warning, or an error if one declares a name like it.
    pub fn bind<T: Scalar + 'static>(&mut self, name: &str, field: fn(&mut G) -> &mut T) {
        let accessor = Accessor {
            read: Box::new(move |game| field(game).to_value()),
            write: Box::new(move |game, value| value.get().map(|value| *field(game) = value)),
        };
        // The first of a name is the one that graphs find.
        self.bound.insert(0, Bound { name: name.to_owned(), ty: T::TYPE });
        self.accessors.insert(0, accessor);
    }

    /// The names and ports of all blocks, for checking and for tools.
    pub fn catalog(&self) -> &Catalog {
        &self.catalog
    }
}

impl<G: 'static> Default for Blocks<G> {
    fn default() -> Self {
        Self::new()
    }
}

impl<G> fmt::Debug for Blocks<G> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Blocks").field(&self.catalog).finish()
    }
}

/// The values at a block's inputs. Each has the type that its port declares.
#[derive(Clone)]
pub struct Inputs {
    shape: Arc<Shape>,
    values: Vec<Value>,
}

impl Inputs {
    pub(crate) fn in_order(shape: &Arc<Shape>, values: &[Value]) -> Result<Self, Problem> {
        let mut values = values.iter();
        Self::new(shape, |_| values.next())
    }

    /// From a save, which may be older than the block's signature.
    pub(crate) fn by_name(
        shape: &Arc<Shape>,
        values: &BTreeMap<String, Value>,
    ) -> Result<Self, Problem> {
        Self::new(shape, |port| values.get(port))
    }

    fn new<'a>(
        shape: &Arc<Shape>,
        mut given: impl FnMut(&str) -> Option<&'a Value>,
    ) -> Result<Self, Problem> {
        let fitted = shape.fields.iter().filter(|it| it.side() == Some(Side::Input)).map(|port| {
            let subject = || format!("the input `{}`", port.name);
            let value = given(&port.name).or(port.default.as_ref());
            let value = value.cloned().ok_or_else(|| Cause::NoValue(subject()))?;
            value.fit(port.ty()).map_err(|why| Problem::about(why, subject()))
        });
        Ok(Self { values: fitted.collect::<Result<_, _>>()?, shape: shape.clone() })
    }

    /// An input as a Rust type.
    ///
    /// # Errors
    ///
    /// Fails if there is no such input, or its value does not fit `T`.
    pub fn get<T: Scalar>(&self, port: &str) -> Result<T> {
        let value = self.value(port)?;
        value.get().ok_or_else(|| {
            let (value, wanted) = (quoted(&value.to_string()), std::any::type_name::<T>());
            Error::failed(format!("the input `{port}` is {value}, which does not fit `{wanted}`"))
        })
    }

    /// An input as it is, which suits a port of [`Type::Any`](crate::Type::Any).
    ///
    /// # Errors
    ///
    /// Fails if there is no such input.
    pub fn value(&self, port: &str) -> Result<&Value> {
        let found = self.iter().find(|(name, _)| *name == port).map(|(_, value)| value);
        found.ok_or_else(|| Error::failed(format!("`{}` has no input `{port}`", self.shape.name)))
    }

    pub(crate) fn iter(&self) -> impl Iterator<Item = (&str, &Value)> {
        let ports = self.shape.fields.iter().filter(|it| it.side() == Some(Side::Input));
        ports.map(|port| port.name.as_str()).zip(&self.values)
    }
}

impl fmt::Debug for Inputs {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_map().entries(self.iter()).finish()
    }
}

/// How a [`Block`] ended: the way out that it takes, and the values at its outputs.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[must_use]
pub struct Done {
    pub(crate) exit: String,
    pub(crate) outputs: Vec<(String, Value)>,
}

impl Done {
    /// Goes on through `next`.
    pub fn next() -> Self {
        Self::exit("next")
    }

    /// Goes on through another event output.
    pub fn exit(port: impl Into<String>) -> Self {
        Self { exit: port.into(), outputs: Vec::new() }
    }

    /// Gives a value output its value. The variable of an output that is given none keeps what it had.
    pub fn with(mut self, port: impl Into<String>, value: impl Into<Value>) -> Self {
        self.outputs.push((port.into(), value.into()));
        self
    }
}
