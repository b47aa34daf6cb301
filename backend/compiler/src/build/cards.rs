//! Cards, with what they inherit from their kinds.

use std::collections::BTreeMap;

use carom_protocol as wire;
use carom_rules::{
    compiled::{Card, Destination, Names},
    limits::{MAX_CARDS, MAX_DECK_CARDS, MAX_NUMBER},
};

use super::{Builder, actions::context_of, fields::Fields, traits::Holder};
use crate::{document::Value, keys};

fn trimmed(mut values: Vec<i32>) -> Vec<i32> {
    values.truncate(values.iter().rposition(|&value| value != 0).map_or(0, |last| last + 1));
    values
}

impl Builder<'_> {
    pub(super) fn cards(&mut self) {
        let cards = self.required(self.root, "cards");
        for (index, (name, value)) in self.entries(cards).into_iter().enumerate().take(MAX_CARDS) {
            self.check_keys(value, &keys::CARD);
            let kind = self.required(value, "kind");
            let kind_index = self.named(kind, Names::Kind).unwrap_or(0);
            let kind = kind.and_then(Value::as_text).unwrap_or_default();
            let inherited = self.root.get("kinds").and_then(|kinds| kinds.get(kind));
            let fields = Fields { own: Some(value), inherited };

            let card = self.card(value, fields, kind_index);
            let info = self.card_info(name, fields, &card);
            self.out.catalogue.cards[index] = wire::CardInfo { kind: kind.to_owned(), ..info };
            self.warn_of_card(fields, &card);
            self.out.cards.push(card);
        }
    }

    fn card(&mut self, value: &Value, fields: Fields, kind: u32) -> Card {
        let zone = self
            .one_of(fields.get("zone"), "zone", keys::CARD_ZONES)
            .map(|at| keys::CARD_ZONES[at as usize]);
        let (zone, hero) = match zone {
            Some("hero") => (Destination::Board, true),
            Some("board") => (Destination::Board, false),
            Some("secrets") => (Destination::Secrets, false),
            _ => (Destination::Discards, false),
        };
        let usual_copies = self.out.catalogue.deck_rules.unwrap_or_default().max_copies;
        Card {
            kind,
            zone: zone.into(),
            hero,
            play: self.action(fields, zone == Destination::Board, "me.hero"),
            traits: self.traits(value, Holder::Card(context_of(fields))),
            body: self.body(fields.inner("body")),
            face_down: self.flag(fields.get("face_down")).unwrap_or(false),
            copies: self.count(fields.get("copies"), 1..=MAX_DECK_CARDS).unwrap_or(usual_copies),
            bots_only: self.bots_only(fields, hero),
        }
    }

    fn bots_only(&mut self, fields: Fields, hero: bool) -> bool {
        if self.out.catalogue.stats.iter().any(|stat| stat == "bots_only") {
            return false;
        }
        let Some(value) = fields.get("bots_only") else { return false };
        let bots_only = self.flag(Some(value)).unwrap_or(false);
        if bots_only && !hero {
            let message = "only a hero can be `bots_only`; to keep another card out of decks, write \
                           `collectible = false`";
            self.report.error(value.key_at, message);
        }
        bots_only && hero
    }

    fn card_info(&mut self, name: &str, fields: Fields, card: &Card) -> wire::CardInfo {
        let stats = self.out.catalogue.stats.clone();
        let stats = stats
            .iter()
            .map(|stat| self.whole(fields.get(stat), -MAX_NUMBER..=MAX_NUMBER).unwrap_or(0));
        let stats = trimmed(stats.collect());
        let cost = self.costs(fields.get("cost")).into_iter();
        let cost =
            trimmed(cost.map(|cost| self.whole(cost, 0..=MAX_NUMBER).unwrap_or(0)).collect());
        let tags = fields.items("tags").chain(fields.items("keywords"));
        let mut tags: Vec<_> = tags.filter_map(|tag| self.named(Some(tag), Names::Tag)).collect();
        tags.sort_unstable();
        tags.dedup();
        wire::CardInfo {
            name: name.to_owned(),
            title: self.text(fields.get("title")).unwrap_or_else(|| name.to_owned()),
            text: self.text(fields.get("text")).unwrap_or_default(),
            art: self.text(fields.get("art")).unwrap_or_default(),
            kind: String::new(),
            cost,
            stats,
            tags,
            radius: card.body.as_ref().map_or(0, |body| body.radius.cast_unsigned()),
            collectible: self.flag(fields.get("collectible")).unwrap_or(true) && !card.hero,
            attributes: self.attributes(fields),
        }
    }

    fn attributes(&mut self, fields: Fields) -> Vec<wire::Attribute> {
        let mut attributes = BTreeMap::new();
        for table in fields.both("attributes") {
            for (key, value) in self.keyed(Some(table), crate::limits::MAX_ATTRIBUTES, "attributes")
            {
                let text = self.text(Some(value)).unwrap_or_default();
                attributes.entry(key.to_owned()).or_insert(text);
            }
        }
        attributes.into_iter().map(|(key, value)| wire::Attribute { key, value }).collect()
    }
}
