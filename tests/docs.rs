//! Runs the code in the README and the manual as doctests.

macro_rules! pages {
    ($($name:ident: $path:literal,)*) => {$(
        #[cfg(doctest)]
        #[doc = include_str!(concat!("../", $path))]
        struct $name;
    )*};
}

pages! {
    Readme: "README.md",
}
