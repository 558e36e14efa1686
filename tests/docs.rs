//! Runs the code in the README and the manual as doctests. The tutorial has a test of its own.

macro_rules! pages {
    ($($name:ident: $path:literal,)*) => {$(
        #[cfg(doctest)]
        #[doc = include_str!(concat!("../", $path))]
        struct $name;
    )*};
}

pages! {
    Agents: "docs/agents.md",
    Arbiter: "docs/arbiter.md",
    Cues: "docs/cues.md",
    DelayedEvents: "docs/delayed-events.md",
    GraphsInRust: "docs/graphs-in-rust.md",
    Ink: "docs/ink.md",
    Player: "docs/player.md",
    Proofs: "docs/proofs.md",
    Readme: "README.md",
    Saving: "docs/saving.md",
    Scenes: "docs/scenes.md",
    SkipAndRewind: "docs/skip-and-rewind.md",
    Stories: "docs/stories.md",
    Testing: "docs/testing.md",
    Text: "docs/text.md",
    YarnInRust: "docs/yarn-in-rust.md",
}
