//! Reads a `.c11r` file into a script: its sections, variables and blocks.

use foldhash::{HashMap, HashSet};
use roxmltree::Node;
use stagecue_story::wording::quoted;
use stagecue_story::{Code, Fault, Faults, Type, Value};

use super::xml::{self, Attribute};
use super::{TYPE_CODES, literal, metadata};
use crate::catalog::{Catalog, Field, Kind, Role, Setting, Shape, unknown_shape};
use crate::document::limits::Room;
use crate::document::renames::{FormerName, Named};
use crate::document::{Block, BlockId, Cell, Scope, Script, Variable};
use crate::format::excerpt::Excerpt;
use crate::format::expr::Lowering;
use crate::format::{is_readable, unsupported_format};

const SECTIONS: [&str; 6] = ["godot", "dependencies", "vars", "blocks", "connections", "metadata"];

pub(super) struct Reader<'a> {
    pub into: Lowering<'a>,
    pub by_number: HashMap<u64, BlockId>,
    pub linked_inputs: HashSet<(BlockId, usize)>,
}

/// The file's `<c11r>` element.
pub(super) fn root<'a, 'i>(document: &'a roxmltree::Document<'i>) -> Result<Node<'a, 'i>, Fault> {
    let root = document.root_element();
    if root.tag_name().name() != "c11r" {
        return Err(Fault::error(xml::span(root), "this is not a script: expected `<c11r>` here"));
    }
    match xml::attribute(root, "format").as_ref().map(Attribute::value) {
        Some(Excerpt { text, span }) if !text.trim().parse().is_ok_and(is_readable) => {
            Err(unsupported_format(span, text))
        }
        _ => Ok(root),
    }
}

/// Faults that leave the rest readable go to `faults`.
pub(crate) fn read(
    text: &str,
    catalog: &Catalog,
    faults: &mut Faults,
    room: &mut Room,
) -> Result<Script, Fault> {
    let document = xml::parse(text, *room)?;
    let root = root(&document)?;
    xml::allow_only(root, &["format", "schema", "was"], faults);
    let sections = xml::children(root, &SECTIONS, faults);
    let named = |name| sections.iter().copied().filter(move |it| it.tag_name().name() == name);
    let mut entries = |section, entry| -> Vec<_> {
        named(section).flat_map(|it| xml::children(it, &[entry], faults)).collect()
    };
    let (items, blocks, links) =
        (entries("vars", "item"), entries("blocks", "block"), entries("connections", "link"));

    let into = Lowering::new(catalog, faults, room);
    let mut reader =
        Reader { into, by_number: HashMap::default(), linked_inputs: HashSet::default() };
    reader.former_names(root, Named::File);
    for item in items {
        reader.into.count_variable(xml::span(item))?;
        reader.variable(item);
    }
    let mut by_element = HashMap::default();
    for element in blocks {
        let id = reader.block(element);
        reader.into.within_limit(xml::span(element))?;
        by_element.insert(element.id(), id);
        let kind = reader.into.script[id].kind();
        let is_counted = kind.is_node() && kind.receives_event();
        reader.into.count_nodes(is_counted.into(), xml::span(element))?;
    }
    links.into_iter().for_each(|link| reader.link(link));
    named("metadata").for_each(|section| reader.metadata(section));

    reader.into.count_comments(document.descendants().filter(Node::is_comment).count())?;
    let mut script = reader.into.finish()?;
    metadata::attach_comments(&document, &by_element, &mut script);
    script.extras.schema = xml::attribute(root, "schema").map(|it| it.value().text.to_owned());
    script.extras.sections =
        named("godot").chain(named("dependencies")).map(metadata::verbatim).collect();
    Ok(script)
}

impl Reader<'_> {
    fn variable(&mut self, item: Node<'_, '_>) {
        let faults = &mut *self.into.faults;
        xml::allow_only(item, &["type", "name", "value", "isconst", "scope", "was"], faults);
        xml::children(item, &[], faults);
        let Some(name) = xml::required(item, "name", faults) else { return };
        let mut variable = Variable::new(name.value().text, name.value().span);
        let ty = xml::attribute(item, "type")
            .map_or(Type::Any, |code| variable_type(code.value(), faults));
        variable.first =
            xml::required(item, "value", faults).and_then(|it| exactly(it.value(), ty, faults));
        let constant =
            xml::attribute(item, "isconst").and_then(|it| exactly(it.value(), Type::Bool, faults));
        variable.constant = constant == Some(Value::Bool(true));
        if let Some(scope) = xml::attribute(item, "scope") {
            variable.scope = Scope::read(scope.value(), faults);
        }
        self.former_names(item, Named::Variable(self.into.script.variables.len()));
        self.into.script.variables.push(variable);
    }

    fn former_names(&mut self, element: Node<'_, '_>, named: Named) {
        let Some(attribute) = xml::attribute(element, "was") else { return };
        let Excerpt { text, span } = attribute.value();
        let names = one_or_list(text).into_iter().take_while(|_| self.into.count_row(span).is_ok());
        let names = names.map(|text| FormerName { text, span }).collect();
        self.into.script.renames.add(named, names);
    }

    /// An attribute that holds a block's id or a port's number.
    pub(super) fn decimal(&mut self, element: Node<'_, '_>, name: &str) -> Option<u64> {
        let attribute = xml::required(element, name, self.into.faults)?;
        let Excerpt { text, span } = attribute.value();
        let number = literal::decimal(text);
        if number.is_none() {
            self.into
                .faults
                .error(span, format!("`{name}` must be a decimal number, not {}", quoted(text)));
        }
        number
    }

    fn block(&mut self, element: Node<'_, '_>) -> BlockId {
        let catalog = self.into.catalog;
        let shape = xml::required(element, "type", self.into.faults).and_then(|name| {
            let Excerpt { text, span } = name.value();
            catalog.find(text).or_else(|| {
                let known = catalog.shapes().flat_map(|it| [it.short_name(), &it.name]);
                self.into.faults.unknown(span, "block", text, known);
                None
            })
        });
        let shape = shape.unwrap_or(unknown_shape());
        let mut block = Block::new(shape, xml::span(element));
        block.number = self.decimal(element, "id");
        block.name = name(element, &block).filter(|it| !it.is_empty()).map(Into::into);
        if !matches!(shape.kind, Kind::Unknown) {
            self.cells(element, shape, &mut block);
        }
        let (number, span) = (block.number, block.span);
        let id = self.into.script.add(block);
        if shape.kind.is_node() && shape.position("was").is_none() {
            self.former_names(element, Named::Node(id));
        }
        if matches!(shape.kind, Kind::Choice) {
            let options = element
                .children()
                .filter(|it| it.has_tag_name("option"))
                .take(self.into.script[id].rows().len());
            options
                .enumerate()
                .for_each(|(row, option)| self.former_names(option, Named::Option(id, row)));
        }
        if let Some(number) = number
            && *self.by_number.entry(number).or_insert(id) != id
        {
            let fault =
                Fault::error(span, format!("duplicate block id {number}")).code(Code::DUPLICATE);
            self.into.faults.add(fault.help("ids are decimal, so `0001` is `1`"));
            self.into.script.blocks[id.index()].name = None;
        }
        id
    }

    fn cells(&mut self, element: Node<'_, '_>, shape: &Shape, block: &mut Block) {
        let (own, fields): (&[_], _) = match shape.kind {
            Kind::Event => (&["id", "type", "name", "was"], &shape.fields[..]),
            Kind::Pure(_) => (&["id", "type"], &shape.fields[..shape.fields.len() - 1]),
            Kind::Jump => (&["id", "type"], &shape.fields[..]),
            _ if shape.position("was").is_some() => (&["id", "type", "node"], &shape.fields[..]),
            _ => (&["id", "type", "node", "was"], &shape.fields[..]),
        };
        self.record(element, own, fields, &mut block.cells);
        let row_name = shape.rows.as_ref().map(|rows| rows.singular);
        let rows = xml::children(element, row_name.as_slice(), self.into.faults);
        block.reserve_rows(rows.len());
        for row in rows {
            if self.into.count_row(xml::span(row)).is_err() {
                return;
            }
            let first = block.add_row(xml::span(row));
            let own: &[_] = if matches!(shape.kind, Kind::Choice) { &["was"] } else { &[] };
            self.record(row, own, shape.row_fields(), &mut block.cells[first..]);
            xml::children(row, &[], self.into.faults);
        }
    }

    fn record(
        &mut self,
        element: Node<'_, '_>,
        own: &[&str],
        fields: &[Field],
        cells: &mut [Cell],
    ) {
        let settable = || fields.iter().enumerate().filter(|(_, field)| field.role != Role::Exit);
        for attribute in xml::attributes(element).filter(|it| !own.contains(&it.name.text)) {
            let Excerpt { text: name, span } = attribute.name;
            match settable().find(|(_, field)| field.name == name) {
                Some((index, field)) => cells[index] = self.cell(field, attribute.value()),
                None => {
                    let known =
                        settable().map(|(_, it)| it.name.as_str()).chain(own.iter().copied());
                    self.into.faults.unknown(span, "attribute", name, known);
                }
            }
        }
    }

    fn cell(&mut self, field: &Field, written: Excerpt<'_>) -> Cell {
        let faults = &mut *self.into.faults;
        let value = match field.role {
            Role::Text(_) => return self.into.text(written),
            Role::Output(_) => Some(written.text.into()),
            Role::Setting(Setting::Words) => {
                return Cell::of_words(&one_or_list(written.text), written.span);
            }
            Role::Setting(Setting::Flag) => exactly(written, Type::Bool, faults),
            _ => literal::read(written.text, field.ty())
                .map_err(|it| faults.error(written.span, it.to_string()))
                .ok(),
        };
        value.map_or(Cell::invalid(written.span), |value| Cell::literal(value, written.span))
    }
}

/// An event goes by its `name`. Any other node goes by its `node`, and without one by its id.
fn name(element: Node<'_, '_>, block: &Block) -> Option<String> {
    let text = |name| xml::attribute(element, name).map(|it| it.value().text.to_owned());
    match block.kind() {
        Kind::Event => text("name"),
        Kind::Jump | Kind::Pure(_) => None,
        _ => text("node").or_else(|| block.number.map(|number| number.to_string())),
    }
}

/// An attribute such as `was` holds one word, or a JSON list of several.
fn one_or_list(text: &str) -> Vec<String> {
    serde_json::from_str(text).unwrap_or_else(|_| vec![text.to_owned()])
}

fn exactly(written: Excerpt<'_>, ty: Type, faults: &mut Faults) -> Option<Value> {
    literal::read_exactly(written.text, ty)
        .map_err(|problem| faults.error(written.span, problem.to_string()))
        .ok()
}

fn variable_type(code: Excerpt<'_>, faults: &mut Faults) -> Type {
    let known = code.text.trim().parse().ok().and_then(|code: usize| TYPE_CODES.get(code));
    known.copied().unwrap_or_else(|| {
        let message =
            format!("type {} is unknown, so the value is kept as a string", quoted(code.text));
        let help = "1 is bool, 2 int, 3 float and 4 string; 0 infers the type";
        faults.add(Fault::warning(code.span, message).code(Code::TYPE).help(help));
        Type::String
    })
}
