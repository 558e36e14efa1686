//! Declaring a cue or a signal in a line.

/// Makes a type a [`Cue`](crate::Cue): its name, and if it has them, its reply and its slot.
///
/// ```
/// # use serde::{Deserialize, Serialize};
/// #[derive(Serialize, Deserialize)]
/// struct Shake(f32);
/// stagecue::cue!(Shake = "shake");
///
/// #[derive(Serialize, Deserialize)]
/// struct Haggle(u32);
/// stagecue::cue!(Haggle = "haggle" => bool);
///
/// #[derive(Serialize, Deserialize)]
/// struct Portrait { side: String, face: String }
/// stagecue::cue!(Portrait = "portrait", slot = |portrait| portrait.side.clone());
/// ```
///
/// The name is in saves, so keep it for good. For the other hooks, implement the trait by hand.
///
/// ```compile_fail
/// # #[derive(serde::Serialize, serde::Deserialize)] struct Shake;
/// stagecue::cue!(Shake); // It has no name.
/// ```
#[macro_export]
macro_rules! cue {
    ($cue:ty = $name:literal $(, slot = $slot:expr)? $(,)?) => {
        $crate::cue!($cue = $name => () $(, slot = $slot)?);
    };
    ($cue:ty = $name:literal => $reply:ty $(, slot = $slot:expr)? $(,)?) => {
        impl $crate::Cue for $cue {
            const NAME: &'static str = $name;
            type Reply = $reply;

            $(fn slot(&self) -> ::std::option::Option<::std::string::String> {
                let slot: fn(&Self) -> _ = $slot;
                ::std::option::Option::Some(::std::convert::Into::into(slot(self)))
            })?
        }
    };
    ($($other:tt)*) => {
        ::std::compile_error!(
            "write `cue!(Type = \"name\")`, then `=> Reply` if it has a reply, then \
             `, slot = |cue| …` if it lasts"
        );
    };
}

/// Makes a type a [`Signal`](crate::Signal), with the name by which saves know it.
///
/// ```
/// #[derive(serde::Serialize, serde::Deserialize)]
/// struct Jumped;
/// stagecue::signal!(Jumped = "jumped");
/// ```
#[macro_export]
macro_rules! signal {
    ($signal:ty = $name:literal $(,)?) => {
        impl $crate::Signal for $signal {
            const NAME: &'static str = $name;
        }
    };
    ($($other:tt)*) => {
        ::std::compile_error!("write `signal!(Type = \"name\")`");
    };
}
