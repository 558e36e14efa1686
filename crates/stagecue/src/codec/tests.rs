use std::collections::{BTreeMap, HashMap};
use std::fmt::Debug;

use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::json;

use super::{Encoded, decode, digest, encode, write_summed};

/// Compared as text, since NaN differs from itself.
#[track_caller]
fn survives<T: Serialize + DeserializeOwned + Debug>(value: T) {
    let text = serde_json::to_string(&encode(&value).unwrap()).unwrap();
    let back: T = decode(&serde_json::from_str(&text).unwrap()).unwrap();
    assert_eq!(format!("{back:?}"), format!("{value:?}"), "through {text}");
}

#[track_caller]
fn is_summed_as_it_is_read(value: &impl Serialize) {
    let mut text = Vec::new();
    let sum = write_summed(&mut text, value).unwrap();
    let read: Encoded = serde_json::from_slice(&text).unwrap();
    assert_eq!(sum, digest(&read), "{read:?}");
}

#[derive(Clone, Debug, Serialize, Deserialize, PartialEq, Eq, PartialOrd, Ord)]
struct Name(String);

#[derive(Clone, Debug, Serialize, Deserialize)]
enum Tree {
    Unit,
    Float(f64),
    Small(f32),
    Big(i128, u128),
    #[serde(rename = "$some")]
    Disguised(char),
    Maybe(Option<Option<Option<()>>>),
    Named(BTreeMap<Name, Tree>),
    Grid {
        cells: BTreeMap<(i8, bool), Tree>,
        spare: Option<Box<Tree>>,
    },
    List(Vec<Tree>),
}

fn tree() -> impl Strategy<Value = Tree> {
    let leaf = prop_oneof![
        Just(Tree::Unit),
        any::<u64>().prop_map(|bits| Tree::Float(f64::from_bits(bits))),
        proptest::num::f32::ANY.prop_map(Tree::Small),
        any::<(i128, u128)>().prop_map(|(a, b)| Tree::Big(a, b)),
        any::<char>().prop_map(Tree::Disguised),
        any::<Option<Option<Option<()>>>>().prop_map(Tree::Maybe),
    ];
    leaf.prop_recursive(4, 32, 4, |inner| {
        use proptest::collection::{btree_map, vec};
        let name = r"\$(map|some|float|int)|[a-c]".prop_map(Name);
        let cells = btree_map(any::<(i8, bool)>(), inner.clone(), 0..3);
        prop_oneof![
            btree_map(name, inner.clone(), 0..3).prop_map(Tree::Named),
            (cells, proptest::option::of(inner.clone().prop_map(Box::new)))
                .prop_map(|(cells, spare)| Tree::Grid { cells, spare }),
            vec(inner, 0..4).prop_map(Tree::List),
        ]
    })
}

proptest! {
    #![proptest_config(Config { rng_seed: RngSeed::Fixed(1), cases: 1000, ..Config::default() })]

    #[test]
    fn any_value_survives_json_text(value in tree()) {
        survives(value);
    }

    #[test]
    fn sorting_its_keys_changes_neither_a_value_nor_its_digest(value in tree()) {
        let encoded = encode(&value).unwrap();
        let sorted = Encoded::deserialize(encoded.to_json()).unwrap();
        assert_eq!((&sorted, digest(&sorted)), (&encoded, digest(&encoded)));
        assert_eq!(format!("{:?}", decode::<Tree>(&sorted).unwrap()), format!("{value:?}"));
    }

    #[test]
    fn a_sum_made_in_writing_is_the_digest_of_what_is_read(
        value in tree(),
        text in r#"[\x00-\x20"\\/a\u{7f}é🎬]{0,20}"#,
        numbers: (u8, i8, u16, i16, u32, i32, u64, i64, f32, f64),
    ) {
        is_summed_as_it_is_read(&(encode(&value).unwrap(), json!({ &text: [&text] }), numbers));
    }
}

#[test]
fn what_plain_json_loses_survives() {
    survives([f64::NAN, f64::INFINITY, f64::NEG_INFINITY, -0.0]);
    survives((Some(()), Some(None::<u8>), None::<()>));
    survives((i128::MIN, u128::MAX, u64::MAX as i128));
}

#[test]
fn untagged_flattened_and_internally_tagged_types_survive() {
    #[derive(Debug, Serialize, Deserialize)]
    #[serde(untagged)]
    enum Loose {
        Number(f64),
        Nothing(Option<()>),
    }
    #[derive(Debug, Serialize, Deserialize)]
    #[serde(tag = "type")]
    enum Tagged {
        Row {
            z: Loose,
            #[serde(flatten)]
            rest: BTreeMap<String, Loose>,
        },
    }
    let rest = [("a".to_owned(), Loose::Nothing(Some(())))].into();
    survives(Tagged::Row { z: Loose::Number(f64::NAN), rest });
}

#[test]
fn a_value_too_deep_to_read_back_is_refused() {
    let deep = (0..60).fold(Tree::Unit, |inner, _| Tree::List(vec![inner]));
    assert!(encode(&deep).unwrap_err().to_string().contains("deeper than 100"));
}

#[test]
fn the_digest_ignores_map_order_and_nothing_else() {
    let sorted: BTreeMap<_, _> = (0..20).map(|n| (format!("{n}"), n)).collect();
    let shuffled: HashMap<_, _> = sorted.clone().into_iter().collect();
    assert_eq!(digest(&shuffled), digest(&sorted));

    let distinct = json!([null, false, 0, 0.5, -1, "", "\0", "a", [], [[]], [1, 2], [2, 1], {},
        {"a": 1, "b": 2}, {"a": 2, "b": 1}]);
    let digests: BTreeMap<_, _> =
        distinct.as_array().unwrap().iter().map(|value| (digest(value), value)).collect();
    assert_eq!(digests.len(), 15);
}

#[test]
fn a_value_has_the_digest_of_its_json() {
    let trees = [
        Tree::Unit,
        Tree::Float(f64::NAN),
        Tree::Small(2.0),
        Tree::Big(i128::MIN, u128::MAX),
        Tree::Maybe(Some(Some(None))),
        Tree::Grid { cells: BTreeMap::new(), spare: Some(Box::new(Tree::Big(-1, 1))) },
    ];
    assert_eq!(digest(&trees), digest(&encode(&trees).unwrap()));
}

#[test]
fn a_number_has_the_same_digest_with_serde_json_s_arbitrary_precision() {
    #[derive(Serialize)]
    struct Wrapped {
        #[serde(rename = "$serde_json::private::Number")]
        digits: &'static str,
    }
    let wrapped = ["7", "-7", "0.1", "2.0"].map(|digits| Wrapped { digits });
    assert_eq!(digest(&wrapped), digest(&(7, -7, 0.1, 2)));
    let read: Encoded = serde_json::from_str(&serde_json::to_string(&wrapped).unwrap()).unwrap();
    for encoded in [encode(&wrapped).unwrap(), read] {
        assert_eq!(decode(&encoded), Ok((7, -7, 0.1, 2.0)));
    }
}

#[test]
fn lengths_and_numbers_survive_on_both_sides_of_each_byte_that_they_gain() {
    for shift in 0..64 {
        survives(
            [-1, 0].map(|less| ((1_u64 << shift).wrapping_add_signed(less), i64::MIN >> shift)),
        );
    }
    for length in [0, 63, 64, 127, 128, 4095, 4096, 1 << 14, 1 << 21] {
        survives((vec!["é".repeat(length / 2) + &"e".repeat(length % 2)], "after".to_owned()));
    }
}

#[test]
fn any_one_changed_byte_of_a_text_changes_its_digest() {
    let mut digests = std::collections::BTreeSet::new();
    for length in 1..=40 {
        for (at, byte) in (0..length).flat_map(|at| [(at, 0), (at, b'b'), (at, b'c')]) {
            let mut text = vec![b'a'; length];
            text[at] = byte;
            assert!(digests.insert(digest(str::from_utf8(&text).unwrap())), "{text:?}");
        }
    }
}
