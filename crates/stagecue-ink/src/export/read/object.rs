//! The instructions that an export writes as objects.

use std::borrow::Cow;
use std::collections::BTreeMap;

use serde::Deserialize;
use serde::de::IgnoredAny;

use super::scanner::Scanner;
use crate::entries::Entries;
use crate::export::error::Refusal;
use crate::export::instruction::{CallKind, DivertKind, OfferFlags};

/// An instruction that names something, which can be looked up only when all is read.
pub(super) enum Mention<'a> {
    Target(Cow<'a, str>),
    Divert {
        path: Cow<'a, str>,
        kind: DivertKind,
        is_conditional: bool,
    },
    DivertVia {
        variable: Cow<'a, str>,
        kind: DivertKind,
        is_conditional: bool,
    },
    External {
        name: Cow<'a, str>,
        arguments: u8,
    },
    Offer {
        path: Cow<'a, str>,
        flags: OfferFlags,
    },
    Visits(Cow<'a, str>),
    Variable(Access, Cow<'a, str>),
    /// Its items are in the order in which they are written, which breaks ties in `LIST_MIN`.
    List {
        items: Entries<i32>,
        origins: Vec<String>,
    },
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Access {
    Reference,
    Load,
    Store,
    DeclareGlobal,
    DeclareTemporary,
}

pub(super) enum Object<'a> {
    Mention(Mention<'a>),
    Tag(Cow<'a, str>),
}

/// What an object is, by the one key that says so.
#[derive(Clone, Copy)]
enum Kind {
    Target,
    Divert(DivertKind),
    External,
    Offer,
    Visits,
    Variable(Access),
    Tag,
}

impl Kind {
    fn of(key: &str) -> Option<Self> {
        Some(match key {
            "^->" => Self::Target,
            "->" => Self::Divert(DivertKind::Jump),
            "f()" => Self::Divert(DivertKind::Call(CallKind::Function)),
            "->t->" => Self::Divert(DivertKind::Call(CallKind::Tunnel)),
            "x()" => Self::External,
            "*" => Self::Offer,
            "CNT?" => Self::Visits,
            "^var" => Self::Variable(Access::Reference),
            "VAR?" => Self::Variable(Access::Load),
            "VAR=" => Self::Variable(Access::DeclareGlobal),
            "temp=" => Self::Variable(Access::DeclareTemporary),
            "#" => Self::Tag,
            _ => return None,
        })
    }
}

/// Whether the object that comes next closes a container, with its flags and its named children.
pub(super) fn is_ending(mut scanner: Scanner<'_>) -> bool {
    #[derive(Deserialize)]
    struct List {
        #[serde(rename = "list")]
        _items: BTreeMap<String, IgnoredAny>,
    }
    let mut whole = scanner;
    scanner.eat(b'{');
    match scanner.key(true).as_ref().map(Option::as_deref) {
        Ok(None | Some("#f" | "#n")) => true,
        // The one array that an instruction can hold. A knot may have the same name.
        Ok(Some("origins")) => {
            let is_flat = |mut it: Scanner<'_>| it.value::<Vec<String>>("").is_ok();
            !is_flat(scanner) || whole.value::<List>("").is_err()
        }
        Ok(Some(_)) => scanner.peek() == Some(b'['),
        Err(_) => false,
    }
}

pub(super) fn read<'a>(scanner: &mut Scanner<'a>) -> Result<Object<'a>, Refusal> {
    let start = *scanner;
    let (mut subject, mut items, mut origins, mut number) = (None, None, Vec::new(), 0);
    let (mut is_conditional, mut is_variable, mut is_reassignment) = (false, false, false);
    let switch = |scanner: &mut Scanner<'_>| scanner.value("`c`, `var` or `re` is not a bool");

    scanner.expect(b'{')?;
    let mut is_first = true;
    while let Some(key) = scanner.key(std::mem::take(&mut is_first))? {
        match (Kind::of(&key), &*key) {
            (Some(_), _) if scanner.peek() != Some(b'"') => {
                return Err(scanner.refuse(format_args!("`{key}` is not a string")));
            }
            (Some(kind), _) => subject = Some((kind, scanner.string()?)),
            (_, "c") => is_conditional = switch(scanner)?,
            (_, "var") => is_variable = switch(scanner)?,
            (_, "re") => is_reassignment = switch(scanner)?,
            (_, "flg" | "exArgs") => {
                number = scanner.value("`flg` or `exArgs` is not a number up to 255")?;
            }
            (_, "list") => {
                items = Some(scanner.value("a list does not give each item an int")?);
            }
            (_, "origins") => origins = scanner.value("`origins` is not a list of names")?,
            _ => drop(scanner.value::<IgnoredAny>(super::NOT_JSON)?),
        }
    }
    let Some((kind, name)) = subject else {
        let items = items.ok_or_else(|| start.refuse("an object is not an ink instruction"))?;
        return Ok(Object::Mention(Mention::List { items, origins }));
    };
    Ok(Object::Mention(match kind {
        Kind::Tag => return Ok(Object::Tag(name)),
        Kind::Target => Mention::Target(name),
        Kind::Divert(kind) if is_variable => {
            Mention::DivertVia { variable: name, kind, is_conditional }
        }
        Kind::Divert(kind) => Mention::Divert { path: name, kind, is_conditional },
        Kind::External => Mention::External { name, arguments: number },
        Kind::Offer => Mention::Offer { path: name, flags: OfferFlags(number) },
        Kind::Visits => Mention::Visits(name),
        Kind::Variable(_) if is_reassignment => Mention::Variable(Access::Store, name),
        Kind::Variable(access) => Mention::Variable(access, name),
    }))
}
