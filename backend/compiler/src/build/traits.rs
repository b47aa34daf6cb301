//! The traits of a card, a keyword or a seat: its triggers, auras and abilities.

use carom_rules::{
    compiled::{Allowance, Aura, Destination, Traits},
    limits::{MAX_CARDS, MAX_EFFECTS, MAX_TAGS, MAX_TRAITS},
};

use super::{Builder, Context, effects::take, fields::Fields, warnings::Owner};
use crate::{document::Value, keys};

/// Who has the traits.
#[derive(Clone, Copy)]
pub(super) enum Holder {
    Seat,
    /// A card, with what its play provides, such as a target or an aim.
    Card(Context),
}

impl Holder {
    /// The holder of shared traits, which may end up on a card that is played with any choices.
    fn any_card() -> Self {
        Self::Card(Context::any_play())
    }
}

impl Builder<'_> {
    /// The traits of the seats, the keywords and the kinds.
    pub(super) fn shared_traits(&mut self) {
        if let Some(rules) = self.root.get("rules") {
            self.check_keys(rules, &keys::TRAITS);
            self.out.game.rules = self.traits(rules, Holder::Seat);
            self.written.claim(Owner::Rules);
        }
        for (index, (_, keyword)) in
            self.entries(self.root.get("keywords")).into_iter().enumerate().take(MAX_TAGS)
        {
            self.out.tags[index].traits = self.granted_traits(keyword);
            self.written.claim(Owner::Keyword(index as u32));
        }
        for (name, kind) in self.entries(self.root.get("kinds")).into_iter().take(MAX_CARDS) {
            self.check_keys(kind, &keys::CARD);
            if let Some(inner) = kind.get("kind") {
                self.report.error(inner.key_at, "a kind has no `kind` of its own");
            }
            let traits = self.traits_of_kind(name, kind);
            self.written.claim(Owner::Kind(self.out.kinds.len() as u32));
            self.out.kinds.push(traits);
        }
    }

    pub(super) fn granted_traits(&mut self, value: &Value) -> u32 {
        self.check_keys(value, &keys::TRAITS);
        // Granted text runs long after the effect that granted it, whose named values are gone.
        let around = std::mem::take(&mut self.locals);
        let traits = self.as_granted(|builder| builder.traits(value, Holder::any_card()));
        self.locals = around;
        traits
    }

    pub(super) fn traits(&mut self, value: &Value, holder: Holder) -> u32 {
        let mut traits = Traits::default();
        for (key, before) in [("before", true), ("on", false)] {
            for (name, written) in self.entries(value.get(key)) {
                if let Some(event) = self.event_named(written.key_at, name) {
                    traits.triggers.extend(self.triggers(written, event, before, holder));
                }
            }
        }
        let auras = value.get("aura").map_or(&[][..], Value::items);
        traits.auras = auras.iter().filter_map(|aura| self.aura(aura)).collect();
        for (name, ability) in self.keyed(value.get("abilities"), MAX_TRAITS, "abilities") {
            if matches!(holder, Holder::Seat) {
                self.report.error(ability.key_at, "a seat has no abilities; give them to its hero");
            }
            let index = self.ability(name, ability);
            self.written.abilities.insert(index, ability.key_at);
            traits.abilities.push(index);
        }
        self.limit(&mut traits.triggers, MAX_TRAITS, "triggers", |_| value.key_at);
        self.limit(&mut traits.auras, MAX_TRAITS, "auras", |_| value.key_at);
        if traits == Traits::default() {
            return 0;
        }
        let index = self.out.traits.len() as u32;
        self.map_traits(value, &traits);
        self.out.traits.push(traits);
        self.written.auras.insert(index, auras.iter().map(|aura| aura.key_at).collect());
        index
    }

    pub(super) fn allowance(&mut self, fields: Fields, usual_per_turn: u32) -> Allowance {
        Allowance {
            per_turn: self.count(fields.get("per_turn"), 0..=MAX_EFFECTS).unwrap_or(usual_per_turn),
            per_match: self.count(fields.get("per_match"), 0..=MAX_EFFECTS).unwrap_or(0),
        }
    }

    /// The bits of the zones in a `while_in`.
    pub(super) fn while_in(&mut self, list: Option<&Value>) -> Option<u32> {
        let zones =
            list?.items().iter().filter_map(|zone| self.zone_among(zone, keys::LISTENING_ZONES));
        Some(zones.fold(0, |bits, zone| bits | zone.bit()))
    }

    fn aura(&mut self, value: &Value) -> Option<Aura> {
        let context = Context { in_aura: true, ..Context::default() };
        let effect = if value.as_text().is_some() {
            self.effect(value, context)
        } else {
            let mut rest = self.entries(value);
            take(&mut rest, "while_in");
            self.effect_table(value.key_at, rest, &["while_in"], context)
        };
        let zones = self
            .while_in(value.get("while_in"))
            .unwrap_or(Destination::Board.bit() | self.working_zones);
        Some(Aura { effect: effect?, zones })
    }
}
