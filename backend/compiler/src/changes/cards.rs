//! The outlines of cards, kinds and keywords, and of the decks and formats that cards are in.

use std::collections::BTreeMap;

use carom_protocol as wire;
use carom_rules::compiled::{Action, Allowance, Body, Card, Destination, Names, Trigger};

use super::{
    Part,
    outline::{Keys, Outline, decimal, list, sorted, variant},
    phrases::{Writer, layers},
};

impl Writer<'_> {
    pub(super) fn cards(&self, outline: &mut Outline) {
        let (rules, listed) = (self.rules, &self.rules.catalogue);
        for (card, info) in rules.cards.iter().zip(&listed.cards) {
            outline.insert((Part::Card, info.name.clone()), self.card(card, info));
        }
        for (&traits, name) in rules.kinds.iter().zip(&self.kinds).filter(|it| !it.1.is_empty()) {
            outline.insert((Part::Kind, (*name).to_owned()), self.traits(traits));
        }
        for (tag, name) in rules.tags.iter().zip(&listed.tags).filter(|it| it.0.keyword) {
            outline.insert((Part::Keyword, name.clone()), self.traits(tag.traits));
        }
    }

    /// A card has the plain keys that it takes from its kind. It has its kind's triggers and abilities
    /// only if its values make those its own.
    fn card(&self, card: &Card, info: &wire::CardInfo) -> Keys {
        let mut keys = self.traits(card.traits);
        self.action(&mut keys, &card.play);
        keys.word("kind", &info.kind);
        keys.table("kind", self.traits(card.kind_traits));
        for value in &info.values {
            let name = self.value_name(value.name);
            if !is_also_a_key(name, &self.rules.catalogue) {
                keys.number(format!("values.{name}"), value.number);
            }
        }
        keys.text("title", &info.title);
        keys.text("text", &self.template(&info.text, &info.live_text));
        keys.text("art", &info.art);
        for attribute in &info.attributes {
            let key = attribute.key.replace(char::is_control, " ");
            keys.text(format!("attributes.{key}"), &attribute.value);
        }
        for (resource, cost) in info.cost.iter().enumerate() {
            keys.number(self.cost_key(resource), cost);
        }
        for (stat, value) in self.rules.catalogue.stats.iter().zip(&info.stats) {
            // A stat may have the name of a key that came later than it.
            let is_a_key = crate::keys::LATER_CARD_KEYS.contains(&stat.as_str());
            keys.number(if is_a_key { format!("stats.{stat}") } else { stat.clone() }, value);
        }
        for (key, are_keywords) in [("tags", false), ("keywords", true)] {
            let tags = info
                .tags
                .iter()
                .filter(|&&at| self.rules.tags[at as usize].keyword == are_keywords);
            keys.word(key, sorted(tags.map(|&tag| self.name(Names::Tag, tag))));
        }
        keys.word("zone", if card.hero { "hero".into() } else { self.zone(card.destination()) });
        keys.word("set", &info.set);
        // A card that follows `deck.copies` is not said to change when that does.
        if card.copies != self.rules.catalogue.deck_rules.unwrap_or_default().max_copies {
            keys.word("copies", card.copies);
        }
        keys.flag("collectible", info.collectible);
        keys.flag("face_down", card.face_down);
        keys.flag("bots_only", card.bots_only);
        keys.flag("backend_only", info.backend_only);
        keys.table("body", card.body.as_ref().map(body).unwrap_or_default());
        keys
    }

    pub(super) fn traits(&self, index: u32) -> Keys {
        let (rules, mut keys) = (self.rules, Keys::default());
        let traits = &rules.traits[index as usize];
        let mut by_event = BTreeMap::<_, Vec<_>>::new();
        for trigger in traits.triggers.iter().map(|&at| &rules.triggers[at as usize]) {
            let when = if trigger.before { "before" } else { "on" };
            let event = self.name(Names::Event, trigger.event_name().index());
            by_event.entry(format!("{when}.{event}")).or_default().push(self.trigger(trigger));
        }
        for aura in &traits.auras {
            let mut table = Keys::default();
            self.while_in(&mut table, aura.zones);
            by_event
                .entry("aura".to_owned())
                .or_default()
                .push(self.with_effect(table, aura.effect));
        }
        for (key, items) in by_event {
            for (at, item) in items.into_iter().enumerate() {
                keys.word(if at == 0 { key.clone() } else { format!("{key}[{}]", at + 1) }, item);
            }
        }
        let abilities = traits.abilities.iter().map(|&at| at as usize);
        keys.word(
            "abilities",
            list(abilities.clone().map(|at| &rules.catalogue.abilities[at].name)),
        );
        for (action, info) in
            abilities.map(|at| (&rules.abilities[at], &rules.catalogue.abilities[at]))
        {
            let mut table = Keys::default();
            table.text("text", &self.template(&info.text, &info.live_text));
            self.action(&mut table, action);
            keys.table(format!("abilities.{}", info.name), table);
        }
        keys
    }

    fn trigger(&self, trigger: &Trigger) -> String {
        let mut keys = Keys::default();
        if let Some((key, name)) = trigger.about.and_then(|at| self.about(trigger.event(), at)) {
            keys.word(key, name);
        }
        // A trigger that hears of others has their filter in its condition.
        if !trigger.own && !trigger.event().is_of_seat() {
            keys.word("of", "any");
        }
        keys.word("if", self.phrase(trigger.condition));
        allowance(&mut keys, trigger.allowance);
        self.while_in(&mut keys, trigger.zones);
        self.with_effect(keys, trigger.effect)
    }

    fn while_in(&self, keys: &mut Keys, zones: u32) {
        if zones != Destination::Board.bit() | Destination::Secrets.bit() {
            keys.word("while_in", self.zones(zones));
        }
    }

    /// The effect alone, unless there are other keys.
    fn with_effect(&self, mut keys: Keys, effect: u32) -> String {
        if keys.keys().next().is_none() {
            return self.phrase(effect).to_owned();
        }
        keys.word("do", self.phrase(effect));
        keys.inline()
    }

    fn action(&self, keys: &mut Keys, action: &Action) {
        self.choices(keys, action);
        keys.flag("stack", action.stacks);
        keys.flag("free", action.is_free);
        keys.word("while_in", self.zones(action.zones));
        allowance(keys, action.allowance);
        let modes = action.modes.iter().map(|&at| at as usize);
        keys.word("modes", list(modes.clone().map(|at| &self.rules.catalogue.modes[at].name)));
        for at in modes {
            let (mut table, info) = (Keys::default(), &self.rules.catalogue.modes[at]);
            table.text("text", &self.template(&info.text, &info.live_text));
            self.choices(&mut table, &self.rules.modes[at]);
            keys.table(format!("modes.{}", info.name), table);
        }
    }

    /// The keys that a mode has too.
    fn choices(&self, keys: &mut Keys, action: &Action) {
        for (resource, &cost) in action.cost.iter().enumerate() {
            keys.number(self.cost_key(resource), self.phrase(cost));
        }
        keys.word("if", self.phrase(action.condition));
        keys.word("do", self.phrase(action.effect));
        let further = action.further_targets.iter().map(|it| (it.targets, it.optional));
        let targets = [(action.targets, action.target_optional)].into_iter().chain(further);
        for (at, (set, is_optional)) in targets.enumerate() {
            let key = if at == 0 { "target".to_owned() } else { format!("target[{}]", at + 1) };
            keys.word(&key, self.phrase(set));
            keys.flag(format!("{key}.optional"), is_optional);
        }
        keys.flag("lane", action.takes_lane);
        keys.flag("slot", action.takes_slot);
        keys.word("cell", self.phrase(action.cells));
        let aims_at_point = action.aim() == wire::AimKind::Point;
        keys.word(
            "aim",
            if aims_at_point { self.area(action.area) } else { variant(action.aim()) },
        );
        keys.word("aim_from", self.phrase(action.aim_from));
        keys.word("place", action.place_area.map(|area| self.area(area)).unwrap_or_default());
        if let Some(pay) = action.pay {
            keys.word("pay.resource", self.name(Names::Pool, pay.resource));
            keys.number("pay.min", self.phrase(pay.min));
            keys.word("pay.max", self.phrase(pay.max));
        }
    }

    pub(super) fn decks(&self, outline: &mut Outline) {
        for deck in &self.rules.catalogue.starter_decks {
            let (mut keys, mut counts) = (Keys::default(), BTreeMap::<_, u32>::new());
            keys.word("hero", &deck.hero);
            for line in &deck.cards {
                *counts.entry(&line.card).or_default() += line.count.max(1);
            }
            for (card, count) in counts {
                keys.number(format!("cards.{card}"), count);
            }
            outline.insert((Part::Deck, deck.name.clone()), keys);
        }
    }

    pub(super) fn formats(&self, outline: &mut Outline) {
        for format in &self.rules.catalogue.formats {
            let mut keys = Keys::default();
            keys.text("title", &format.title);
            keys.word("sets", sorted(&format.sets));
            keys.word("banned", list(format.banned.iter().map(|&at| self.name(Names::Card, at))));
            outline.insert((Part::Format, format.name.clone()), keys);
        }
    }
}

/// A text may show a stat or a cost as it shows a value.
fn is_also_a_key(value: &str, catalogue: &wire::Catalogue) -> bool {
    value.split('.').next() == Some("cost") || catalogue.stats.iter().any(|stat| stat == value)
}

fn allowance(keys: &mut Keys, Allowance { per_turn, per_match }: Allowance) {
    keys.number("per_turn", per_turn);
    keys.number("per_match", per_match);
}

fn body(&Body { radius, mass, bounce, friction, sensor, layer, passes }: &Body) -> Keys {
    let mut keys = Keys::default();
    for (key, value) in
        [("radius", radius), ("mass", mass), ("bounce", bounce), ("friction", friction)]
    {
        keys.number(key, decimal(value));
    }
    keys.flag("sensor", sensor);
    keys.word("layer", layers(layer));
    keys.word("passes", layers(passes));
    keys
}
