//! The instructions that an export is compiled to, one for each element of its arrays.

use super::ids::{ContainerId, ExternalId, LiteralId, NameId, Pc};

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Op {
    /// The start of a container, which counts a visit.
    Enter(ContainerId),
    /// The end of a container that is a part of its parent's content. It skips its named children.
    Leave(Pc),
    /// The end of any other container.
    RunOut,

    Text(Text, Shape),
    Glue,
    BeginTag,
    EndTag,
    /// A tag as ink wrote it before version 21.
    Tag(Text),
    BeginExpression,
    EndExpression,
    BeginString,
    EndString,
    Print,

    Bool(bool),
    Int(i32),
    Float(f32),
    Void,
    List(LiteralId),
    Target(Pc),
    Reference(NameId),
    Load(NameId),
    Store(NameId),
    DeclareGlobal(NameId),
    DeclareTemporary(NameId),
    Pop,
    Duplicate,
    Unary(Unary),
    Binary(Binary),
    ItemByValue,
    ListRange,

    Divert {
        to: Pc,
        kind: DivertKind,
        is_conditional: bool,
    },
    DivertVia {
        variable: NameId,
        kind: DivertKind,
        is_conditional: bool,
    },
    External {
        function: ExternalId,
        arguments: u8,
    },
    Return,
    TunnelReturn,
    /// Always followed by the divert that the new thread takes.
    Thread,
    Offer {
        body: ContainerId,
        flags: OfferFlags,
    },
    Done,
    End,
    Nothing,

    Visits(ContainerId),
    VisitsOfTarget,
    /// How often the container that it is in was visited before.
    EarlierVisits,
    Turns,
    TurnsSince,
    OfferCount,
    Random,
    RandomItem,
    Shuffle,
    Seed,
}

/// A range of a program's text.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Text {
    pub start: u32,
    pub end: u32,
}

/// What a text means for glue and for the end of a line.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Shape {
    Words,
    /// Spaces and tabs, or nothing.
    Blank,
    LineBreak,
    /// Line breaks among other things.
    Mixed,
}

impl Shape {
    pub(crate) fn of(text: &str) -> Self {
        match text {
            "\n" => Self::LineBreak,
            _ if text.contains('\n') => Self::Mixed,
            _ => Self::of_unbroken(text),
        }
    }

    pub(crate) fn of_unbroken(text: &str) -> Self {
        if text.bytes().all(|byte| matches!(byte, b' ' | b'\t')) {
            Self::Blank
        } else {
            Self::Words
        }
    }
}

/// The only characters that ink trims. An ideographic or a no-break space is text.
pub(crate) const BLANKS: [char; 2] = [' ', '\t'];

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum DivertKind {
    Jump,
    Call(CallKind),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum CallKind {
    Tunnel,
    Function,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct OfferFlags(pub u8);

impl OfferFlags {
    pub(crate) fn has_condition(self) -> bool {
        self.0 & 1 != 0
    }

    /// Whether it has text before its `[`, which its body shows again.
    pub(crate) fn has_opening(self) -> bool {
        self.0 & 2 != 0
    }

    /// How many strings its text is made of: the one before `[`, and the one inside.
    pub(crate) fn strings(self) -> usize {
        (self.0 & 0b110).count_ones() as usize
    }

    /// Whether it is taken, unseen, when there is no other.
    pub(crate) fn is_fallback(self) -> bool {
        self.0 & 8 != 0
    }

    pub(crate) fn is_once_only(self) -> bool {
        self.0 & 16 != 0
    }
}

macro_rules! operators {
    ($type:ident { $($variant:ident = $name:literal,)* }) => {
        #[derive(Clone, Copy, Debug, PartialEq)]
        pub(crate) enum $type {
            $($variant,)*
        }

        impl $type {
            fn named(name: &str) -> Option<Self> {
                match name {
                    $($name => Some(Self::$variant),)*
                    _ => None,
                }
            }

            /// As an export spells it.
            pub(crate) fn name(self) -> &'static str {
                match self {
                    $(Self::$variant => $name,)*
                }
            }
        }
    };
}

operators!(Unary {
    Negate = "_",
    Not = "!",
    Floor = "FLOOR",
    Ceiling = "CEILING",
    Int = "INT",
    Float = "FLOAT",
    ListMin = "LIST_MIN",
    ListMax = "LIST_MAX",
    ListAll = "LIST_ALL",
    ListCount = "LIST_COUNT",
    ListValue = "LIST_VALUE",
    ListInvert = "LIST_INVERT",
});

operators!(Binary {
    Add = "+",
    Subtract = "-",
    Multiply = "*",
    Divide = "/",
    Remainder = "%",
    Power = "POW",
    Min = "MIN",
    Max = "MAX",
    Equal = "==",
    Unequal = "!=",
    Less = "<",
    Greater = ">",
    AtMost = "<=",
    AtLeast = ">=",
    And = "&&",
    Or = "||",
    Has = "?",
    Lacks = "!?",
    Intersect = "L^",
});

impl Op {
    /// The instruction that an export writes as this bare string.
    pub(super) fn command(name: &str) -> Option<Self> {
        Some(match name {
            "ev" => Self::BeginExpression,
            "/ev" => Self::EndExpression,
            "str" => Self::BeginString,
            "/str" => Self::EndString,
            "#" => Self::BeginTag,
            "/#" => Self::EndTag,
            "<>" => Self::Glue,
            "out" => Self::Print,
            "void" => Self::Void,
            "pop" => Self::Pop,
            "du" => Self::Duplicate,
            "listInt" => Self::ItemByValue,
            "range" => Self::ListRange,
            "~ret" => Self::Return,
            "->->" => Self::TunnelReturn,
            "thread" => Self::Thread,
            "done" => Self::Done,
            "end" => Self::End,
            "nop" => Self::Nothing,
            "readc" => Self::VisitsOfTarget,
            "visit" => Self::EarlierVisits,
            "turn" => Self::Turns,
            "turns" => Self::TurnsSince,
            "choiceCnt" => Self::OfferCount,
            "rnd" => Self::Random,
            "lrnd" => Self::RandomItem,
            "seq" => Self::Shuffle,
            "srnd" => Self::Seed,
            _ => {
                return Binary::named(name)
                    .map(Self::Binary)
                    .or(Unary::named(name).map(Self::Unary));
            }
        })
    }
}
