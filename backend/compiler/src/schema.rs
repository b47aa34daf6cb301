//! JSON Schemas for editors, made from the tables that the compiler itself reads.
//!
//! The schemas describe the language and not any one game, so they never go stale as a ruleset
//! grows. Only the compiler checks the ruleset's own names and the text of expressions.

use std::collections::BTreeMap;

use carom_rules::compiled::{DESTINATIONS, EFFECTS, EVENTS, Fallback, Names, Op, Param, Type};
use serde_json::{Map, Value, json};

use crate::keys::{self, Key, OwnKeys, Section, Shape};

/// The schema of `ruleset.toml`, and of the files that are read as parts of it.
pub fn ruleset() -> Value {
    Schema::of(&keys::RULESET)
}

/// The schema of the files under `tests/`.
pub fn cases() -> Value {
    Schema::of(&keys::CASE_FILE)
}

/// The keys of a trigger that an `at_next` does not share.
const HOLDER_KEYS: [&str; 3] = ["while_in", "per_turn", "per_match"];

#[derive(Default)]
struct Schema {
    definitions: Map<String, Value>,
}

fn name() -> Value {
    json!({ "type": "string", "pattern": "^[a-z][a-z0-9_]*$" })
}

fn expression() -> Value {
    json!({ "type": ["string", "number", "boolean"] })
}

/// One of the words, which an editor offers, or one of the ruleset's own names.
fn name_or(words: &[&str]) -> Value {
    json!({ "anyOf": [{ "enum": words }, name()] })
}

fn one_or_list(item: &Value) -> Value {
    json!({ "anyOf": [item, { "type": "array", "items": item }] })
}

fn table(properties: Map<String, Value>, others: Value) -> Value {
    json!({ "type": "object", "properties": properties, "additionalProperties": others })
}

/// Adds a description to a schema. JSON Schema ignores the siblings of a `$ref`, so a reference is
/// wrapped first.
fn described(schema: Value, doc: &str) -> Value {
    let mut schema =
        if schema.get("$ref").is_some() { json!({ "allOf": [schema] }) } else { schema };
    schema["description"] = doc.into();
    schema
}

impl Schema {
    fn of(section: &Section) -> Value {
        let mut schema = Self::default();
        let mut root = schema.section(section);
        root["$schema"] = "http://json-schema.org/draft-07/schema#".into();
        root["title"] = format!("Carom {}", section.name).into();
        root["definitions"] = schema.definitions.into();
        root
    }

    /// A reference to a definition, which is made once, and may refer to itself.
    fn shared(&mut self, name: &str, make: impl FnOnce(&mut Self) -> Value) -> Value {
        let name = name.replace(' ', "_");
        if !self.definitions.contains_key(&name) {
            self.definitions.insert(name.clone(), Value::Null);
            self.definitions[&name] = make(self);
        }
        json!({ "$ref": format!("#/definitions/{name}") })
    }

    /// A later key of cards may be a stat instead, and so takes a whole number too.
    fn keys(&mut self, section: &Section) -> Map<String, Value> {
        let property = |key: &Key| {
            let mut schema = self.shape(key.shape);
            if section.own_keys == OwnKeys::Stats && keys::LATER_CARD_KEYS.contains(&key.name) {
                schema = json!({ "anyOf": [schema, self.shape(Shape::Whole)] });
            }
            (key.name.to_owned(), described(schema, key.doc))
        };
        section.keys().map(property).collect()
    }

    fn section(&mut self, section: &Section) -> Value {
        let others = match section.own_keys {
            OwnKeys::None => false.into(),
            OwnKeys::Stats => described(self.shape(Shape::Whole), "One of the ruleset's `stats`."),
            OwnKeys::Zones => {
                described(self.shape(keys::CARDS_IN_ZONE), "One of the ruleset's `zones`.")
            }
        };
        table(self.keys(section), others)
    }

    fn shape(&mut self, shape: Shape) -> Value {
        match shape {
            Shape::Text | Shape::Name => json!({ "type": "string" }),
            Shape::OneOf(words) => json!({ "enum": words }),
            Shape::NameOr(words) => name_or(words),
            Shape::Legend => json!({ "type": "object", "additionalProperties": name() }),
            Shape::Flag => json!({ "type": "boolean" }),
            Shape::Whole => json!({ "type": "integer" }),
            Shape::Decimal => json!({ "type": "number" }),
            Shape::Pair => {
                json!({ "type": "array", "items": { "type": "number" }, "minItems": 2, "maxItems": 2 })
            }
            Shape::Expression => expression(),
            Shape::Effect => self.effect(None),
            Shape::Auras => self.effect(Some(&keys::AURA)),
            Shape::Triggers => self.shared("triggers", |schema| {
                let trigger = schema.effect(Some(&keys::TRIGGER));
                let events = EVENTS
                    .iter()
                    .map(|it| (it.name.to_owned(), described(trigger.clone(), it.doc)));
                table(
                    events.collect(),
                    described(trigger.clone(), "One of the ruleset's `events`."),
                )
            }),
            Shape::List(item) => one_or_list(&self.shape(*item)),
            Shape::Map(item) => {
                let is_by_tag = matches!(item, Shape::Table(it) if it.name == keys::LANGUAGE.name);
                let tag = json!({ "pattern": "^[a-z]{2,3}(-[A-Za-z0-9]+)*$" });
                let names = if is_by_tag { tag } else { name() };
                json!({ "type": "object", "propertyNames": names, "additionalProperties": self.shape(*item) })
            }
            Shape::Table(section) => self.shared(section.name, |schema| schema.section(section)),
            Shape::Either(shapes) => {
                json!({ "anyOf": shapes.iter().map(|it| self.shape(*it)).collect::<Vec<_>>() })
            }
        }
    }

    /// A definition's name, a table with the keys of any effect and those of `also`, or a list.
    fn effect(&mut self, also: Option<&Section>) -> Value {
        self.shared(also.map_or("effect", |section| section.name), |schema| {
            let mut properties = schema.effect_keys();
            let narrowing =
                schema.keys(&keys::ABOUT).into_iter().chain(schema.keys(&keys::TRIGGER));
            for (key, property) in narrowing.filter(|(key, _)| !HOLDER_KEYS.contains(&key.as_str()))
            {
                properties.entry(key).or_insert(property);
            }
            properties.extend(also.map(|section| schema.keys(section)).unwrap_or_default());
            let list = json!({ "type": "array", "items": schema.effect(also) });
            // Any other key may be a definition with arguments, which only an aura cannot use.
            let others = if also.is_some_and(|section| section.name == keys::AURA.name) {
                false.into()
            } else {
                described(
                    expression(),
                    "Not a key of the language: a definition, or one of its arguments.",
                )
            };
            let mut table = table(properties, others);
            table["propertyNames"] = name();
            json!({ "anyOf": [table, list, name()] })
        })
    }

    /// The schema of each key of an effect's table. Several effects may take the same key, each
    /// with its own type.
    fn effect_keys(&mut self) -> Map<String, Value> {
        let mut uses: BTreeMap<&str, (Vec<Value>, Vec<String>)> = BTreeMap::new();
        for word in EFFECTS {
            for (index, param) in word.params.iter().enumerate() {
                // The compiler makes these arguments from other keys.
                if index > 0 && matches!(param.name, "local" | "memory" | "condition" | "about") {
                    continue;
                }
                let (key, doc) = match (index, param.fallback) {
                    (0, _) => (word.name, word.doc.to_owned()),
                    (_, Fallback::Text(usual)) => {
                        (param.name, format!("For `{}`, by default `{usual}`.", word.name))
                    }
                    _ => (param.name, format!("For `{}`.", word.name)),
                };
                let (schema, (schemas, docs)) =
                    (self.param(word.op, param), uses.entry(key).or_default());
                schemas.extend((!schemas.contains(&schema)).then_some(schema));
                docs.push(doc);
            }
        }
        let property = |(key, (schemas, docs)): (&str, (Vec<Value>, Vec<String>))| {
            (key.to_owned(), json!({ "anyOf": schemas, "description": docs.join(" ") }))
        };
        uses.into_iter().map(property).collect()
    }

    fn param(&mut self, op: Op, param: &Param) -> Value {
        match param.takes {
            Type::Effect => self.effect(None),
            Type::Amounts(_) | Type::Any => {
                let value =
                    if op == Op::Remember { one_or_list(&expression()) } else { expression() };
                json!({ "type": "object", "additionalProperties": value })
            }
            Type::Cards if op == Op::Choose => one_or_list(&expression()),
            Type::Layers => one_or_list(&name()),
            Type::Name(Names::Traits) => self.shape(Shape::Table(&keys::TRAITS)),
            Type::Name(Names::Destination) => name_or(&DESTINATIONS),
            Type::Name(Names::Event) => {
                name_or(&EVENTS.iter().map(|it| it.name).collect::<Vec<_>>())
            }
            Type::Name(_) => name(),
            _ => expression(),
        }
    }
}
