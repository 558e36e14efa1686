//! A JSON Schema for graph files, made from the shapes that the reader itself follows.

use serde_json::{Map, Value as Json, json};
use stagecue_story::Type;

use crate::catalog::{Catalog, Field, Kind, Layout, Role, Rows, Setting, Shape};
use crate::document::Scope;
use crate::format::FORMAT;

impl Catalog {
    /// A JSON Schema (draft 7) of graph files that use these blocks. An editor that is given it
    /// completes node types and fields, and shows their documentation.
    pub fn schema(&self) -> String {
        let shapes: Vec<_> = self.shapes().filter(|shape| shape.is_json_node()).collect();
        let types: Vec<_> = (shapes.iter())
            .map(|shape| json!({ "const": shape.json_name(), "description": shape.doc }))
            .chain(shapes.iter().map(|shape| type_name(shape)))
            .collect();
        let cases: Vec<_> = (shapes.iter())
            .map(|shape| {
                let is_this = json!({ "type": type_name(shape) });
                json!({ "if": { "properties": is_this, "required": ["type"] }, "then": node(shape) })
            })
            .collect();
        let scalar = json!({ "type": ["boolean", "number", "string"] });
        let comment = json!({ "$ref": "#/definitions/comment" });
        let declaration = json!({
            "value": scalar,
            "scope": {
                "anyOf": [{ "enum": with_null(&Scope::NAMES) }, pattern(&Scope::NAMES.map(any_case).join("|"))],
                "description": "Who shares it, and for how long.",
            },
            "was": was(),
            "const": { "type": ["boolean", "null"] },
            "comment": { "type": ["string", "null"] },
        });
        let file = json!({
            "$schema": { "type": ["string", "null"] },
            "was": was(),
            "format": { "enum": [1, FORMAT, null] },
            "doc": { "type": ["string", "null"] },
            "comment": comment,
            "vars": {
                "description": "Variables, each typed by its first value.",
                "type": ["object", "null"],
                "additionalProperties": { "anyOf": [scalar, closed(declaration, &["value"])] },
            },
            "nodes": { "type": "array", "items": { "$ref": "#/definitions/node" } },
            "c11r": { "type": ["array", "null"], "items": { "type": "string" } },
        });
        let mut schema = closed(file, &["nodes"]);
        schema["$schema"] = json!("http://json-schema.org/draft-07/schema#");
        schema["title"] = json!("stagecue graph");
        schema["allowComments"] = json!(true);
        schema["allowTrailingCommas"] = json!(true);
        schema["definitions"] = json!({
            "comment": { "type": ["string", "object", "array", "null"] },
            "node": {
                "type": "object",
                "required": ["type"],
                "properties": { "type": { "anyOf": types } },
                "allOf": cases,
            },
        });
        format!("{schema:#}\n")
    }
}

fn closed(properties: Json, required: &[&str]) -> Json {
    json!({ "type": "object", "properties": properties, "required": required, "additionalProperties": false })
}

fn was() -> Json {
    let description = "Earlier names, which old saves follow.";
    json!({ "type": ["array", "string", "null"], "items": { "type": "string" }, "description": description })
}

fn pattern(alternatives: &str) -> Json {
    json!({ "type": "string", "pattern": format!("^({alternatives})$") })
}

/// The patterns of JSON Schema have no flag for this.
fn any_case(word: &str) -> String {
    let either = |c: char| format!("[{}{}]", c.to_lowercase(), c.to_uppercase());
    word.chars().map(either).collect()
}

fn type_name(shape: &Shape) -> Json {
    pattern(&[any_case(shape.short_name()), any_case(&shape.name)].join("|"))
}

fn given(field: &str) -> Json {
    json!({ "required": [field], "properties": { field: { "not": { "type": "null" } } } })
}

fn with_null(words: &[&str]) -> Vec<Json> {
    words.iter().map(|&word| word.into()).chain([Json::Null]).collect()
}

fn node(shape: &Shape) -> Json {
    let mut node = record(&shape.fields);
    let properties = &mut node["properties"];
    properties["type"] = json!({});
    properties["id"] = json!({
        "type": ["string", "null"],
        "minLength": 1,
        "description": "The name by which `next`, callers and saves know the node.",
    });
    properties["doc"] = json!({ "type": ["string", "null"] });
    properties["pos"] = json!({ "type": ["array", "object", "string", "null"], "minItems": 2, "maxItems": 2, "description": "[x, y]" });
    for (key, schema) in [
        ("next", json!({ "type": ["string", "null"] })),
        ("was", was()),
        ("parts", json!({ "type": ["array", "null"] })),
    ] {
        if shape.position(key).is_none() {
            properties[key] = schema;
        }
    }
    if let Some(described) = &shape.rows {
        properties[described.plural] = rows(described);
    }
    if matches!(shape.kind, Kind::Choice) {
        let option = &mut properties["options"]["items"]["properties"];
        (option["was"], option["id"]["minLength"]) = (was(), 1.into());
        properties["timeout"]["minimum"] = 0.into();
    } else if matches!(shape.kind, Kind::Wait) {
        properties["seconds"]["minimum"] = 0.into();
    } else if matches!(shape.kind, Kind::Random) {
        properties["branches"]["items"]["properties"]["weight"]["minimum"] = 0.into();
    }
    match (shape.kind, shape.essential_rows(), shape.fields.last()) {
        (_, Some(rows), _) => node["allOf"] = json!([given(rows.plural)]),
        (Kind::Event, ..) => node["allOf"] = json!([given("id")]),
        (Kind::Pure(_), _, Some(output)) => node["allOf"] = json!([given(&output.name)]),
        (Kind::Wait, ..) => node["oneOf"] = json!([given("seconds"), given("until")]),
        (Kind::Call | Kind::Schedule, ..) => {
            node["not"] = json!({ "allOf": [given("graph"), given("scene")] })
        }
        _ => {}
    }
    node
}

fn record(fields: &[Field]) -> Json {
    let mut properties: Map<_, _> = fields.iter().map(|it| (it.name.clone(), field(it))).collect();
    properties.insert("comment".to_owned(), json!({ "$ref": "#/definitions/comment" }));
    let required: Vec<_> =
        fields.iter().filter(|it| it.required).map(|it| it.name.as_str()).collect();
    closed(properties.into(), &required)
}

fn rows(rows: &Rows) -> Json {
    let value = rows.fields.last().map(field);
    let mut schema = match rows.layout {
        Layout::Objects => json!({ "type": ["array", "null"], "items": record(&rows.fields) }),
        Layout::Values => json!({ "type": ["array", "null"], "items": value }),
        Layout::Named => {
            json!({ "type": ["object", "array", "null"], "additionalProperties": value, "items": value })
        }
    };
    schema["description"] = rows.doc.into();
    schema
}

fn field(field: &Field) -> Json {
    let mut types = match field.role {
        Role::Input(Type::Bool) => vec!["string", "boolean"],
        Role::Input(Type::Int) => vec!["string", "integer"],
        Role::Input(Type::Float) => vec!["string", "number"],
        Role::Input(Type::Any) | Role::Setting(Setting::Literal) => {
            vec!["string", "number", "boolean"]
        }
        Role::Setting(Setting::Flag) => vec!["boolean"],
        Role::Setting(Setting::Words) => vec!["array"],
        _ => vec!["string"],
    };
    types.extend((!field.required).then_some("null"));
    let mut schema = json!({ "type": types });
    let kind = if let Role::Input(ty) = field.role {
        format!("An expression for {ty}.")
    } else {
        String::new()
    };
    schema["description"] = format!("{} {kind}", field.doc).trim().into();
    if field.role == Role::Setting(Setting::Words) {
        schema["items"] = json!({ "type": "string" });
    }
    if let Role::Setting(Setting::OneOf(words)) = field.role {
        schema["enum"] = with_null(words).into();
    }
    schema
}
