//! The texts of cards, abilities and modes. With `live_text = true` they may name numbers.

use std::collections::BTreeMap;

use carom_protocol as wire;
use carom_rules::{
    compiled::{Card, Names, ShownValue},
    limits::{MAX_PLURAL_FORMS, MAX_SHOWN_VALUES},
};

use super::{Builder, fields::Fields, names::Meaning, values::Owner};
use crate::{
    document::Value,
    errors::Span,
    message::{Message, Name, Number, Numbers, Plurals, Rendered},
};

/// The language of a ruleset that names none.
const USUAL_LANGUAGE: &str = "en";

/// What has a text, by its index in the catalogue.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum TextOf {
    Card(u32),
    Ability(u32),
    Mode(u32),
}

/// A text as the designer wrote it, with what its names stand for.
#[derive(Clone, Debug)]
pub(crate) struct WrittenText {
    pub at: Span,
    pub source: String,
    pub numbers: Numbers,
}

#[derive(Default)]
pub(super) struct LiveText {
    /// The rules of the ruleset's own language, if it asks for live text.
    plurals: Option<Plurals>,
    /// The index of each of `catalogue.values`.
    indexes: BTreeMap<String, u32>,
}

impl<'a> Builder<'a> {
    pub(super) fn declare_live_text(&mut self) {
        if self.flag(self.root.get("live_text")) == Some(true) {
            let language = self.root.get("language").and_then(Value::as_text);
            self.live_text.plurals =
                language.and_then(Plurals::of).or_else(|| Plurals::of(USUAL_LANGUAGE));
        }
    }

    pub(super) fn has_live_text(&self) -> bool {
        self.live_text.plurals.is_some()
    }

    /// Builds the `text` among the fields, and gives the numbers in it that a view must work out.
    pub(super) fn shown_text(&mut self, of: TextOf, fields: Fields) -> (Rendered, Vec<ShownValue>) {
        let Some(value) = fields.get("text") else { return Default::default() };
        let source = self.text(Some(value)).unwrap_or_default();
        let mut written = WrittenText { at: value.at, source, numbers: Numbers::new() };
        let mut shown = Vec::new();
        let rendered = match self.message(value, &written.source) {
            Some(message) => {
                for Name { name, at } in message.names() {
                    if !written.numbers.contains_key(name)
                        && let Some(number) = self.shown_number(value.part(at), name, &mut shown)
                    {
                        self.warn_of_cost(of, fields, value.part(at), name);
                        written.numbers.insert(name.clone(), number);
                    }
                }
                self.rendered(value, &message, &written.numbers)
            }
            None => Rendered { text: written.source.clone(), live_text: Vec::new() },
        };
        self.texts.insert(of, written);
        (rendered, shown)
    }

    /// `None` if the text is plain or wrong. `source` is empty if the text is too long.
    fn message(&mut self, value: &Value, source: &str) -> Option<Message> {
        if source.is_empty() {
            return None;
        }
        let text = value.as_text()?;
        if self.has_live_text() {
            return Message::parse(text)
                .map_err(|fault| self.report.error(value.part(&fault.at), fault.message))
                .ok();
        }
        if self.root.get("values").is_some() && self.root.get("live_text").is_none() {
            let message = Message::parse(text).ok()?;
            let is_value = |it: &&Name| matches!(self.meanings.get(&it.name), Some(Meaning::Value));
            let name = message.names().into_iter().find(is_value)?;
            let advice = "players will see these braces; to show the number, write `live_text = \
                          true` at the top of ruleset.toml";
            self.report.warn(value.part(&name.at), advice);
        }
        None
    }

    fn rendered(&mut self, value: &Value, message: &Message, numbers: &Numbers) -> Rendered {
        let Some(plurals) = &self.live_text.plurals else { return Rendered::default() };
        for fault in message.warnings(plurals) {
            self.report.warn(value.part(&fault.at), fault.message);
        }
        let forms = &mut self.out.catalogue.plural_forms;
        let rendered = message.render(numbers, plurals, forms);
        if forms.len() > MAX_PLURAL_FORMS {
            forms.truncate(MAX_PLURAL_FORMS);
            let message =
                format!("all texts together may have {MAX_PLURAL_FORMS} different plural forms");
            self.report.error(value.at, message);
        }
        rendered
    }

    /// What a name in a text stands for. One that may change is added to `shown`.
    fn shown_number(
        &mut self,
        at: Span,
        name: &str,
        shown: &mut Vec<ShownValue>,
    ) -> Option<Number> {
        let can_be_shown =
            |it: &Meaning| matches!(it, Meaning::Value | Meaning::Listed(Names::Stat, _));
        let is_value = match self.meanings.get(name) {
            Some(meaning) if can_be_shown(meaning) => matches!(meaning, Meaning::Value),
            Some(_) => {
                let message = format!(
                    "a text shows only values, stats and costs; give the card a value for this, \
                     as in `values.amount = \"{name}\"`"
                );
                return self.fail(at, message);
            }
            None => {
                let known = self.meanings.iter().filter(|(_, meaning)| can_be_shown(meaning));
                self.report.unknown(at, "value or stat", name, known.map(|(it, _)| it.as_str()));
                return None;
            }
        };
        let node = self.shown_node(at, name)?;
        let (card, key) = match self.values.owner {
            Owner::Card(_, card) if !self.values.is_granted => (Some(card), name.to_owned()),
            // The card that is granted this may have a value of the same name.
            Owner::Card(granter, _) if is_value => (None, format!("{granter}.{name}")),
            _ => (None, name.to_owned()),
        };
        let printed = self.printed(node, card);
        if let Some(number) = printed.fixed() {
            return Some(Number::Fixed(number));
        }
        let index = self.value_index(at, key)?;
        shown.push(ShownValue { name: index, node });
        Some(Number::Live { index, printed: printed.number })
    }

    fn value_index(&mut self, at: Span, name: String) -> Option<u32> {
        if let Some(&index) = self.live_text.indexes.get(&name) {
            return Some(index);
        }
        let index = self.out.catalogue.values.len();
        if index == MAX_SHOWN_VALUES {
            let message = format!("texts may show {MAX_SHOWN_VALUES} different changing numbers");
            return self.fail(at, message);
        }
        self.out.catalogue.values.push(name.clone());
        self.live_text.indexes.insert(name, index as u32);
        Some(index as u32)
    }

    fn warn_of_cost(&mut self, of: TextOf, fields: Fields, at: Span, name: &str) {
        let first_cost = self.out.catalogue.stats.len() as u32;
        if let Some(&Meaning::Listed(Names::Stat, slot)) = self.meanings.get(name)
            && slot >= first_cost
            && !matches!(of, TextOf::Card(_))
            && fields.get("cost").is_some()
        {
            let message = "this is the card's cost, and not the `cost` beside this text; to show \
                           that one, make it a value";
            self.report.warn(at, message);
        }
    }

    /// Fills in a card's text, and the printed number of all that its texts show.
    pub(super) fn card_text(
        &mut self,
        index: usize,
        fields: Fields<'a>,
        card: &mut Card,
        info: &mut wire::CardInfo,
    ) {
        let (Rendered { text, live_text }, shown) =
            self.shown_text(TextOf::Card(index as u32), fields);
        (info.text, info.live_text, card.play.shown) = (text, live_text, shown);
        let out = &self.out;
        if out.catalogue.values.is_empty() || card.kind as usize >= out.kinds.len() {
            return;
        }
        let of_tags = info.tags.iter().map(|&tag| out.tags[tag as usize].traits);
        let traits = [out.kind_traits(card), card.traits].into_iter().chain(of_tags);
        let abilities = traits.flat_map(|traits| &out.traits[traits as usize].abilities);
        let actions =
            abilities.map(|&ability| &out.abilities[ability as usize]).chain([&card.play]);
        let shown = actions.flat_map(|action| out.shown_by(action));
        let nodes: BTreeMap<_, _> = shown.map(|value| (value.name, value.node)).collect();
        for (name, node) in nodes {
            let number = self.printed(node, Some(fields)).number.unwrap_or(0);
            info.values.push(wire::NamedValue { name, number });
        }
    }
}
