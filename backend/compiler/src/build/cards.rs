//! Cards, with what they inherit from their kinds.

use std::collections::BTreeMap;

use carom_protocol as wire;
use carom_rules::{
    compiled::{Card, Destination, Names},
    limits::{MAX_CARDS, MAX_DECK_CARDS, MAX_NUMBER},
};

use super::{Builder, fields::Fields, play_choices::PlayKeys, traits::Holder};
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

            self.begin_card(name, fields);
            let mut card = self.card(value, fields, kind_index);
            let mut info = self.card_info(name, fields, &card);
            self.end_card(index, &mut card, &mut info);
            self.out.catalogue.cards[index] = wire::CardInfo { kind: kind.to_owned(), ..info };
            self.warn_of_card(fields, &card);
            self.out.cards.push(card);
        }
    }

    fn card(&mut self, value: &Value, fields: Fields, kind: u32) -> Card {
        let (zone, hero) =
            fields.get("zone").and_then(|zone| self.card_zone(zone)).unwrap_or_default();
        let stats = self.out.catalogue.stats.clone();
        let play = PlayKeys::of_card(fields, &stats, zone == Destination::Board);
        let usual_copies = self.out.catalogue.deck_rules.unwrap_or_default().max_copies;
        let (stored_zone, declared_zone) = zone.stored();
        let context = self.context_of(play);
        Card {
            kind,
            zone: stored_zone,
            declared_zone,
            hero,
            kind_traits: 0,
            play: self.action(play, 0),
            traits: self.traits(value, Holder::Card(context)),
            body: self.body(fields.inner("body")),
            face_down: self.flag(fields.get("face_down")).unwrap_or(false),
            copies: self.count(fields.get("copies"), 1..=MAX_DECK_CARDS).unwrap_or(usual_copies),
            bots_only: self.hero_flag(play.get("bots_only"), "bots_only", hero),
        }
    }

    /// Where a card goes when it is played, and whether it is a hero.
    fn card_zone(&mut self, value: &Value) -> Option<(Destination, bool)> {
        let name = value.as_text().or_else(|| self.mismatch(value, "a name in quotes"))?;
        match name {
            "hero" => Some((Destination::Board, true)),
            "lane" if self.out.catalogue.lanes.is_empty() => {
                self.fail(value.at, "a location needs the ruleset to have `lanes`")
            }
            _ => Some((self.destination_among(value.at, name, keys::CARD_ZONES)?, false)),
        }
    }

    /// Says in the catalogue which cards are heroes. A game of level 1 is left as release 0.1.0
    /// compiled it, so that it keeps its hash.
    pub(super) fn mark_heroes(&mut self) {
        if self.out.catalogue.lowest_level > 1 {
            for (listed, card) in self.out.catalogue.cards.iter_mut().zip(&self.out.cards) {
                listed.hero = card.hero;
            }
        }
    }

    /// Reads a flag that only a hero may have.
    fn hero_flag(&mut self, value: Option<&Value>, key: &str, hero: bool) -> bool {
        let Some(value) = value else { return false };
        let is_set = self.flag(Some(value)).unwrap_or(false);
        if is_set && !hero {
            let message = format!(
                "only a hero can be `{key}`; to keep another card out of decks, write `collectible = false`"
            );
            self.report.error(value.key_at, message);
        }
        is_set && hero
    }

    fn card_info(&mut self, name: &str, fields: Fields, card: &Card) -> wire::CardInfo {
        let stats = self.out.catalogue.stats.clone();
        let backend_only = PlayKeys::of_card(fields, &stats, false).get("backend_only");
        let backend_only = self.hero_flag(backend_only, "backend_only", card.hero);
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
        let collectible = self.flag(fields.get("collectible")).unwrap_or(!self.is_terrain(name));
        wire::CardInfo {
            name: name.to_owned(),
            title: self.text(fields.get("title")).unwrap_or_else(|| name.to_owned()),
            art: self.text(fields.get("art")).unwrap_or_default(),
            kind: String::new(),
            cost,
            stats,
            tags,
            radius: card.body.as_ref().map_or(0, |body| body.radius.cast_unsigned()),
            collectible: collectible && !card.hero && card.destination() != Destination::Lane,
            attributes: self.attributes(fields),
            backend_only,
            ..wire::CardInfo::default()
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
