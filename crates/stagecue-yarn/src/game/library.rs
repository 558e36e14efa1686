//! The functions, commands and variables that a game gives a story.

use std::fmt;
use std::rc::Rc;

use stagecue::{Dice, Error, ErrorKind, Result, Scene, Step};
use stagecue_story::wording::quoted;
use stagecue_story::{Scalar, Type};

use super::catalog::{Catalog, Command, Missing, yarn_type};
use super::handlers::{CommandFn, FunctionFn};
use super::saliency::{Candidate, Saliency};
use super::variables::with_sigil;
use crate::machine::Host;
use crate::program::{self, Signature, Value};

type GameValue = stagecue_story::Value;
type Function<G> = dyn Fn(&mut G, &[GameValue]) -> Result<GameValue>;
type Handler<G> = dyn Fn(&Scene<G>, &[String]) -> Option<Step<Result>>;
type Picker<G> = dyn Fn(&G, &[Candidate<'_>], &mut Dice) -> Option<usize>;
/// Writes the value if there is one, and gives what the game then holds. `None` if it did not fit.
type Binding<G> = dyn Fn(&mut G, Option<&GameValue>) -> Option<GameValue>;

/// What a game gives its story. A later entry replaces an earlier one of its name, or a built-in.
///
/// ```
/// use stagecue::{Result, Scene, secs};
/// use stagecue_yarn::Library;
///
/// #[derive(Default)]
/// struct Game { gold: u32, bag: Vec<String>, place: String }
///
/// async fn walk(cx: Scene<Game>, to: String, seconds: Option<f32>) -> Result {
///     cx.wait(secs(seconds.unwrap_or(1.0))).await;
///     cx.apply(|game| game.place = to);
///     Ok(())
/// }
///
/// let mut library = Library::new();
/// library.add_command("walk", walk); // <<walk gate 2.5>>
/// library.add_function("has", |game: &mut Game, item: String| game.bag.contains(&item));
/// library.bind("$gold", |game: &mut Game| &mut game.gold);
/// ```
pub struct Library<G = ()> {
    pub(crate) catalog: Catalog,
    functions: Vec<Box<Function<G>>>,
    handlers: Vec<Box<Handler<G>>>,
    bindings: Vec<Box<Binding<G>>>,
    picker: Option<Box<Picker<G>>>,
}

impl<G: 'static> Library<G> {
    /// Nothing but the built-in functions.
    pub fn new() -> Self {
        let (catalog, functions, handlers, bindings, picker) = Default::default();
        Self { catalog, functions, handlers, bindings, picker }
    }

    /// For a tool without the game. A function that it lacks is a warning, and gives 0, `""` or `false`.
    pub fn stand_ins() -> Self {
        let mut library = Self::new();
        library.catalog.missing = Missing::StandIn;
        library
    }

    /// Adds a function for expressions and `<<call>>`. Its calls are checked when the story loads.
    ///
    /// It runs each time that its expression is worked out, and not again after a load. An error
    /// fails the run.
    pub fn add_function<Shape, F: FunctionFn<G, Shape>>(&mut self, name: &str, function: F) {
        let (parameters, result) = F::types();
        self.add_dynamic_function(name, &parameters, result, move |game, arguments| {
            function.call(game, arguments)
        });
    }

    /// Like [`add_function`](Self::add_function), for one whose types are known only while the game runs,
    /// as in a scripting language. A whole number comes as an int.
    pub fn add_dynamic_function(
        &mut self,
        name: &str,
        parameters: &[Type],
        result: Type,
        function: impl Fn(&mut G, &[GameValue]) -> Result<GameValue> + 'static,
    ) {
        let parameters = parameters.iter().copied().map(yarn_type).collect();
        let signature = Signature { parameters, result: yarn_type(result) };
        self.catalog.functions.insert(name.to_owned(), (self.functions.len(), signature));
        self.functions.push(Box::new(function));
    }

    /// Has `<<name …>>` run `handler`, and not send an [`Action`](crate::Action). The story waits for
    /// it. It runs as a [part](Scene::part), so it can be saved at any `await`.
    ///
    /// Its arguments are checked when the story loads, or when it runs if they have `{values}`.
    pub fn add_command<Shape, F: CommandFn<G, Shape>>(&mut self, name: &str, handler: F) {
        let command = Command { name: name.to_owned(), parameters: F::parameters() };
        self.catalog.commands.insert(name.to_owned(), (self.handlers.len(), command));
        let handler = Rc::new(handler);
        self.handlers.push(Box::new(move |cx, words| handler.clone().start(cx, words)));
    }

    /// Keeps a variable in a field of the game, which then saves it. The `$` may be left out. A
    /// value that does not fit the field fails the run.
    pub fn bind<T: Scalar>(&mut self, name: &str, field: impl Fn(&mut G) -> &mut T + 'static) {
        let name = with_sigil(name).into_owned();
        if let Some(earlier) = self.catalog.bindings.iter().position(|(bound, _)| *bound == name) {
            self.catalog.bindings.remove(earlier);
            drop(self.bindings.remove(earlier));
        }
        self.catalog.bindings.push((name, yarn_type(T::TYPE).unwrap_or(program::Type::String)));
        self.bindings.push(Box::new(move |game, value| {
            if let Some(value) = value {
                *field(game) = value.get()?;
            }
            Some(field(game).to_value())
        }));
    }

    /// Picks from line groups and node groups in place of any [`Saliency`]. `pick` gets the
    /// candidates whose conditions hold, if there are any, and gives the position of one, or `None`
    /// to play nothing. Draw only from the dice, so that a load and the explorer can follow.
    pub fn set_picker(
        &mut self,
        pick: impl Fn(&G, &[Candidate<'_>], &mut Dice) -> Option<usize> + 'static,
    ) {
        self.picker = Some(Box::new(pick));
    }

    pub(crate) fn picks_for_itself(&self) -> bool {
        self.picker.is_some()
    }

    /// `None` if the command has no handler.
    pub(crate) fn start_command(
        &self,
        name: &str,
        words: &[String],
        cx: &Scene<G>,
    ) -> Option<Result<Step<Result>, String>> {
        let (number, command) = self.catalog.command(name)?;
        let start = |()| {
            self.handlers[number](cx, words).ok_or_else(|| format!("write {}", command.usage()))
        };
        Some(command.check(words).and_then(start))
    }
}

impl<G: 'static> Default for Library<G> {
    fn default() -> Self {
        Self::new()
    }
}

impl<G> fmt::Debug for Library<G> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut library = f.debug_struct("Library");
        library.field("functions", &self.catalog.functions.keys());
        library.field("commands", &self.catalog.commands.keys()).finish_non_exhaustive()
    }
}

pub(crate) struct GameHost<'a, G> {
    pub library: &'a Library<G>,
    pub saliency: Saliency,
    pub game: &'a mut G,
    pub dice: &'a mut Dice,
}

fn message(error: &Error) -> String {
    if let ErrorKind::Failed { message } = error.kind() {
        message.clone()
    } else {
        error.to_string()
    }
}

impl<G> GameHost<'_, G> {
    fn exchange(&mut self, binding: usize, value: Option<&Value>) -> Result<GameValue, String> {
        self.library.bindings[binding](self.game, value.map(Value::to_game).as_ref()).ok_or_else(
            || {
                let (name, _) = &self.library.catalog.bindings[binding];
                let value = value.map(Value::to_string).unwrap_or_default();
                format!("the game's {} cannot hold {}", quoted(name), quoted(&value))
            },
        )
    }
}

impl<G> Host for GameHost<'_, G> {
    fn call(&mut self, function: usize, arguments: &[Value]) -> Result<Value, String> {
        let arguments: Vec<_> = arguments.iter().map(Value::to_game).collect();
        let result = self.library.functions[function](self.game, &arguments);
        result.map(|value| Value::from_game(&value)).map_err(|error| message(&error))
    }

    fn read(&mut self, binding: usize) -> Result<Value, String> {
        self.exchange(binding, None).map(|value| Value::from_game(&value))
    }

    fn write(&mut self, binding: usize, value: &Value) -> Result<(), String> {
        self.exchange(binding, Some(value)).map(drop)
    }

    fn dice(&mut self) -> Result<&mut Dice, String> {
        Ok(self.dice)
    }

    fn saliency(&self) -> Option<Saliency> {
        self.library.picker.is_none().then_some(self.saliency)
    }

    fn pick(&mut self, candidates: &[Candidate<'_>]) -> Result<Option<usize>, String> {
        let Some(picker) = self.library.picker.as_ref().filter(|_| !candidates.is_empty()) else {
            return self.saliency.pick(candidates, self.dice);
        };
        match picker(self.game, candidates, self.dice) {
            Some(at) if at >= candidates.len() => Err(format!(
                "the game's saliency picked position {at} among {} candidates",
                candidates.len()
            )),
            picked => Ok(picked),
        }
    }
}
