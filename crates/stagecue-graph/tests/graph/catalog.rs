//! Registering blocks, listing them, and the schema.

use serde_json::{Value as Json, json};
use stagecue_graph::{Blocks, Catalog, Done, Format, Port, Signature, Type, check, convert};

use crate::support::*;

fn register(signature: Signature) -> Result<Blocks, String> {
    let mut blocks = Blocks::new();
    let added = blocks.add_fn(signature, |_, _| async { Ok(Done::next()) });
    added.map(|()| blocks).map_err(|error| error.to_string())
}

fn shop() -> Blocks {
    let buy = Signature::new("shop.buy")
        .doc("Pays for an item.")
        .input(Port::value("item", Type::String).icon("bag").doc("What to buy."))
        .input(Port::value("count", Type::Int).default(1))
        .output(Port::value("paid", Type::Int))
        .output(Port::event("too_dear"));
    let mut blocks = register(buy).unwrap();
    let price = Signature::new("shop.price_of").input(Port::value("item", Type::String));
    blocks.add_pure_fn(price.output(Port::value("price", Type::Int)), |_, _| Ok(1.into())).unwrap();
    blocks
}

#[test]
fn the_listing_gives_documentation_ports_and_icons_in_port_order() {
    let listing: Json = serde_json::from_str(&shop().catalog().to_json()).unwrap();
    let block =
        |name| listing["blocks"].as_array().unwrap().iter().find(|it| it["name"] == name).unwrap();
    assert_eq!(block("shop.buy")["doc"], "Pays for an item.");
    let inputs = json!([
        { "name": "event", "type": "event" },
        { "name": "item", "type": "string", "doc": "What to buy.", "icon": "bag" },
        { "name": "count", "type": "int", "default": 1 },
    ]);
    assert_eq!(block("shop.buy")["inputs"], inputs);
    let names = |ports: &Json| {
        ports.as_array().unwrap().iter().map(|it| it["name"].clone()).collect::<Vec<_>>()
    };
    assert_eq!(names(&block("core.IfElse")["inputs"]), ["event", "predicate"]);
    assert_eq!(names(&block("core.IfElse")["outputs"]), ["if", "else"]);
}

#[test]
fn a_tool_can_check_and_convert_with_the_listing_alone() {
    let listing = shop().catalog().to_json();
    let catalog = Catalog::from_json(&listing).unwrap();
    assert_eq!(catalog.to_json(), listing);
    let buy = r#"{ "id": "a", "type": "shop.buy", "item": "'rope'", "count": "shop.price_of('x')", "paid": "n", "too_dear": "a" }"#;
    let text = graph(r#""n": 0"#, buy);
    let xml = convert(&files_of(&text), "g.json", Format::C11r, &catalog).unwrap();
    assert_says(convert(&files_of(&xml), "g.c11r", Format::Json, &catalog).unwrap(), &[buy]);
    let wrong = text.replace("'rope'", "3");
    assert_one_error(&check(&files_of(&wrong), &["g.json"], &catalog), &["`item` takes a string"]);
    assert_refused(&text, &["unknown node type `shop.buy`"]);
}

#[test]
fn a_signature_that_makes_no_sense_is_refused() {
    let named = |name| Signature::new("a.b").input(Port::value(name, Type::Int));
    let cases = [
        (Signature::new("buy"), "namespace.name"),
        (Signature::new("Core.buy"), "taken"),
        (named("type"), "cannot be called `type`"),
        (named("two words"), "cannot be called"),
        (named("x").output(Port::event("x")), "two ports"),
        (Signature::new("a.b").input(Port::event("go")), "must be a value"),
        (Signature::new("a.b").input(Port::value("n", Type::Int).default("x")), "default of `n`"),
    ];
    for (signature, words) in cases {
        assert_says(register(signature).unwrap_err(), &[words]);
    }
    let twice = shop().add_fn(Signature::new("shop.Buy"), |_, _| async { Ok(Done::next()) });
    assert_says(twice.unwrap_err(), &["already registered"]);
    let no_output = shop().add_pure_fn(Signature::new("a.b"), |_, _| Ok(1.into()));
    assert_says(no_output.unwrap_err(), &["exactly one output"]);
}

#[test]
fn the_schema_describes_every_node_type_with_its_fields() {
    let schema: Json = serde_json::from_str(&shop().catalog().schema()).unwrap();
    let cases = schema["definitions"]["node"]["allOf"].as_array().unwrap();
    let of = |ty: &Json| {
        let types = schema["definitions"]["node"]["properties"]["type"]["anyOf"].as_array();
        &cases[types.unwrap().iter().position(|it| it["const"] == *ty).unwrap()]["then"]
    };
    let everything: Json = serde_json::from_str(EVERYTHING).unwrap();
    for node in everything["nodes"].as_array().unwrap() {
        let described = of(&node["type"]);
        for key in node.as_object().unwrap().keys() {
            assert!(described["properties"].get(key).is_some(), "{key} of {node}");
        }
    }
    let buy = of(&json!("shop.buy"));
    assert_eq!((&buy["required"], &buy["additionalProperties"]), (&json!(["item"]), &json!(false)));
    assert_says(&buy["properties"]["item"]["description"], &["What to buy."]);
}
