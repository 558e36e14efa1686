//! A catalog as JSON, for editors and for the command line.

use serde::{Deserialize, Serialize};
use stagecue_story::{Type, Value};

use super::shape::{Field, Kind, Role, Shape, Side};
use super::signature::{CatalogError, Port, Signature};
use super::{Catalog, Purity};

#[derive(Serialize, Deserialize)]
struct Listing {
    blocks: Vec<ListedBlock>,
}

#[derive(Serialize, Deserialize)]
struct ListedBlock {
    name: String,
    #[serde(default)]
    doc: String,
    #[serde(default)]
    pure: bool,
    #[serde(flatten)]
    ports: Ports,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    rows: Option<ListedRows>,
}

#[derive(Serialize, Deserialize)]
struct ListedRows {
    element: String,
    #[serde(flatten)]
    ports: Ports,
}

#[derive(Serialize, Deserialize)]
struct Ports {
    inputs: Vec<ListedPort>,
    outputs: Vec<ListedPort>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    settings: Vec<ListedPort>,
}

#[derive(Serialize, Deserialize)]
struct ListedPort {
    name: String,
    #[serde(rename = "type")]
    carries: Carries,
    #[serde(default, skip_serializing_if = "String::is_empty")]
    doc: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    icon: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    default: Option<Value>,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Carries {
    Event,
    #[serde(untagged)]
    Value(Type),
}

impl Catalog {
    /// Every block with its documentation, ports and icons. Ports are listed in the order that
    /// `.c11r` numbers them.
    pub fn to_json(&self) -> String {
        let listing = Listing { blocks: self.shapes().map(ListedBlock::from).collect() };
        format!("{:#}\n", serde_json::json!(listing))
    }

    /// Reads what [`to_json`](Self::to_json) wrote, so that a tool can work with a game's blocks
    /// without the game.
    ///
    /// # Errors
    ///
    /// Fails if the JSON is not such a list, or describes a block that could not be registered.
    pub fn from_json(json: &str) -> Result<Self, CatalogError> {
        let listing: Listing = serde_json::from_str(json)
            .map_err(|error| CatalogError(format!("this is not a list of blocks: {error}")))?;
        let mut catalog = Self::new();
        for block in listing.blocks.into_iter().filter(|it| !it.name.starts_with("core.")) {
            // The event ports that every block has are listed, but a signature leaves them out.
            let own = |ports: Vec<ListedPort>, implied: &'static str| {
                ports.into_iter().filter(move |it| !it.is_event(implied)).map(Port::from)
            };
            let signature = Signature::new(block.name).doc(block.doc);
            let signature = own(block.ports.inputs, "event").fold(signature, Signature::input);
            let signature = own(block.ports.outputs, "next").fold(signature, Signature::output);
            catalog.register(signature, if block.pure { Purity::Pure } else { Purity::Awaits })?;
        }
        Ok(catalog)
    }
}

impl From<&Shape> for ListedBlock {
    fn from(shape: &Shape) -> Self {
        let mut ports = Ports::from(&shape.fields[..]);
        if shape.kind.receives_event() {
            ports.inputs.insert(0, ListedPort::from(&Field::new("event", Role::Exit, "")));
        }
        let rows = shape.rows.as_ref().map(|rows| ListedRows {
            element: rows.singular.to_owned(),
            ports: Ports::from(&rows.fields[..]),
        });
        let pure = matches!(shape.kind, Kind::Pure(_));
        Self { name: shape.name.clone(), doc: shape.doc.clone(), pure, ports, rows }
    }
}

impl From<&[Field]> for Ports {
    fn from(fields: &[Field]) -> Self {
        let on =
            |side| fields.iter().filter(|it| it.side() == side).map(ListedPort::from).collect();
        Self { inputs: on(Some(Side::Input)), outputs: on(Some(Side::Output)), settings: on(None) }
    }
}

impl ListedPort {
    fn is_event(&self, name: &str) -> bool {
        matches!(self.carries, Carries::Event) && self.name == name
    }
}

impl From<&Field> for ListedPort {
    fn from(field: &Field) -> Self {
        let carries =
            if field.role == Role::Exit { Carries::Event } else { Carries::Value(field.ty()) };
        let Field { name, doc, icon, default, .. } = field.clone();
        Self { name, carries, doc, icon, default }
    }
}

impl From<ListedPort> for Port {
    fn from(listed: ListedPort) -> Self {
        let port = match listed.carries {
            Carries::Event => Self::event(listed.name),
            Carries::Value(ty) => Self::value(listed.name, ty),
        };
        let port = listed.icon.into_iter().fold(port.doc(listed.doc), Self::icon);
        listed.default.into_iter().fold(port, Self::default)
    }
}
