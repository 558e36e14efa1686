//! The Rust functions and closures that can stand behind a story's functions and commands.

use std::rc::Rc;

use stagecue::{Result, Scene, Step};
use stagecue_story::wording::quoted;
use stagecue_story::{Scalar, Type, Value};

use super::catalog::Parameter;

/// A closure like `|game: &mut G, a: A, b: B| -> T`, with up to six parameters after the game. Each
/// is a [`Scalar`], and `T` is a `Scalar`, `()`, or a `stagecue::Result` of either. `Shape` only
/// tells these apart.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a Yarn function for a game of type `{G}`",
    note = "write the parameters' types: `|game: &mut {G}, item: String| game.count(&item)`",
    note = "parameters and results are bools, numbers and `String`s"
)]
pub trait FunctionFn<G, Shape>: sealed::Function<G, Shape> {}

/// An `async fn(Scene<G>, A, B) -> stagecue::Result`, or a closure like one, with up to six
/// [`Argument`]s after the scene. `Shape` only tells these apart.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a Yarn command for a game of type `{G}`",
    note = "a command is an `async fn(Scene<{G}>, …) -> stagecue::Result`",
    note = "its arguments are bools, numbers, `String`s, and `Option`s of those"
)]
pub trait CommandFn<G, Shape>: sealed::Command<G, Shape> {}

#[diagnostic::do_not_recommend]
impl<G, Shape, F: sealed::Function<G, Shape>> FunctionFn<G, Shape> for F {}

#[diagnostic::do_not_recommend]
impl<G, Shape, F: sealed::Command<G, Shape>> CommandFn<G, Shape> for F {}

/// What a command's handler can take for one word. Implement it to take a type of your own, which
/// is then checked when the story loads.
pub trait Argument: Sized + 'static {
    /// How messages speak of it.
    const TYPE: Type = Type::String;

    /// The argument that a word stands for, or that is meant if there is no word for it.
    fn from_word(word: Option<&str>) -> Option<Self>;
}

impl<T: Argument> Argument for Option<T> {
    const TYPE: Type = T::TYPE;

    fn from_word(word: Option<&str>) -> Option<Self> {
        word.map_or(Some(None), |_| T::from_word(word).map(Some))
    }
}

impl Argument for bool {
    const TYPE: Type = Type::Bool;

    fn from_word(word: Option<&str>) -> Option<Self> {
        word?.to_ascii_lowercase().parse().ok()
    }
}

macro_rules! parsed_arguments {
    ($ty:ident: $($rust:ty),*) => {$(
        impl Argument for $rust {
            const TYPE: Type = Type::$ty;

            fn from_word(word: Option<&str>) -> Option<Self> {
                word?.parse().ok()
            }
        }
    )*};
}

parsed_arguments!(Int: i8, i16, i32, i64, u8, u16, u32, u64, usize);
parsed_arguments!(Float: f32, f64);
parsed_arguments!(String: String);

pub(super) mod sealed {
    use super::{Parameter, Rc, Result, Scalar, Scene, Step, Type, Value};

    pub trait Function<G, Shape>: 'static {
        fn types() -> (Vec<Type>, Type);
        fn call(&self, game: &mut G, arguments: &[Value]) -> Result<Value>;
    }

    pub trait Command<G, Shape>: 'static {
        fn parameters() -> Vec<Parameter>;
        /// `None` if the words do not fit.
        fn start(self: Rc<Self>, cx: &Scene<G>, words: &[String]) -> Option<Step<Result>>;
    }

    pub trait Returned<Shape> {
        const TYPE: Type;
        fn into_value(self) -> Result<Value>;
    }

    impl<T: Scalar> Returned<fn() -> Value> for T {
        const TYPE: Type = T::TYPE;

        fn into_value(self) -> Result<Value> {
            Ok(self.to_value())
        }
    }

    /// Every function has a value in Yarn, so one that only acts gives `true`.
    impl Returned<fn()> for () {
        const TYPE: Type = Type::Bool;

        fn into_value(self) -> Result<Value> {
            Ok(true.into())
        }
    }

    impl<Shape, T: Returned<Shape>> Returned<Result<Shape>> for Result<T> {
        const TYPE: Type = T::TYPE;

        fn into_value(self) -> Result<Value> {
            self?.into_value()
        }
    }
}

fn scalar<T: Scalar>(value: Option<&Value>) -> Result<T> {
    value.and_then(Value::get).ok_or_else(|| {
        let shown = quoted(&value.map(Value::to_string).unwrap_or_default());
        stagecue::Error::failed(format_args!(
            "it takes {} in its range, and {shown} is not one",
            T::TYPE
        ))
    })
}

macro_rules! handlers {
    ($(($($A:ident $a:ident),*))*) => {$(
        impl<G, F, R, Returns, $($A: Scalar),*> sealed::Function<G, fn(Returns, $($A),*) -> R> for F
        where
            F: Fn(&mut G, $($A),*) -> R + 'static,
            R: sealed::Returned<Returns>,
        {
            fn types() -> (Vec<Type>, Type) {
                (vec![$($A::TYPE),*], R::TYPE)
            }

            fn call(&self, game: &mut G, arguments: &[Value]) -> Result<Value> {
                let _arguments = &mut arguments.iter();
                self(game, $(scalar::<$A>(_arguments.next())?),*).into_value()
            }
        }

        impl<G: 'static, F, Work, $($A: Argument),*> sealed::Command<G, fn($($A),*)> for F
        where
            F: Fn(Scene<G>, $($A),*) -> Work + 'static,
            Work: Future<Output = Result> + 'static,
        {
            fn parameters() -> Vec<Parameter> {
                vec![$(Parameter { ty: $A::TYPE, accepts: |word| $A::from_word(word).is_some() }),*]
            }

            fn start(self: Rc<Self>, cx: &Scene<G>, words: &[String]) -> Option<Step<Result>> {
                let _words = &mut words.iter().map(String::as_str);
                $(let $a = $A::from_word(_words.next())?;)*
                Some(cx.part(move |cx| self(cx, $($a),*)))
            }
        }
    )*};
}

handlers! {
    ()
    (A a)
    (A a, B b)
    (A a, B b, C c)
    (A a, B b, C c, D d)
    (A a, B b, C c, D d, E e)
    (A a, B b, C c, D d, E e, H h)
}
