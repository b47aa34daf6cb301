//! Triggers and auras, gathered with abilities into the traits of a card, a keyword or a seat.

use carom_rules::{
    compiled::{Allowance, Aura, Destination, EVENTS, Event, Names, Op, Traits, Trigger, Type},
    limits::{MAX_CARDS, MAX_EFFECTS, MAX_TAGS, MAX_TRAITS},
};

use super::{
    Builder, Context,
    effects::{Rest, take},
    expressions::Typed,
    fields::Fields,
    words::implied,
};
use crate::{
    document::{Data, Value},
    errors::Span,
    keys,
};

/// Who has the traits.
#[derive(Clone, Copy)]
pub(super) enum Holder {
    Seat,
    /// A card, with what its play provides, such as a target or an aim.
    Card(Context),
}

impl Holder {
    /// The holder of shared traits, which may end up on a card with any target and aim.
    fn any_card() -> Self {
        Self::Card(Context { target: true, aim: true, ..Context::default() })
    }
}

impl Builder<'_> {
    /// The traits of the seats, the keywords and the kinds.
    pub(super) fn shared_traits(&mut self) {
        if let Some(rules) = self.root.get("rules") {
            self.check_keys(rules, &keys::TRAITS);
            self.out.game.rules = self.traits(rules, Holder::Seat);
        }
        for (index, (_, keyword)) in
            self.entries(self.root.get("keywords")).into_iter().enumerate().take(MAX_TAGS)
        {
            self.out.tags[index].traits = self.granted_traits(keyword);
        }
        for (_, kind) in self.entries(self.root.get("kinds")).into_iter().take(MAX_CARDS) {
            self.check_keys(kind, &keys::CARD);
            if let Some(inner) = kind.get("kind") {
                self.report.error(inner.key_at, "a kind has no `kind` of its own");
            }
            let traits = self.traits(kind, Holder::any_card());
            self.out.kinds.push(traits);
        }
    }

    pub(super) fn granted_traits(&mut self, value: &Value) -> u32 {
        self.check_keys(value, &keys::TRAITS);
        self.traits(value, Holder::any_card())
    }

    pub(super) fn traits(&mut self, value: &Value, holder: Holder) -> u32 {
        let mut traits = Traits::default();
        for (key, before) in [("before", true), ("on", false)] {
            for (name, written) in self.entries(value.get(key)) {
                let Some(event) = self.resolve(written.key_at, name, Names::Event) else {
                    continue;
                };
                traits.triggers.extend(self.triggers(
                    written,
                    EVENTS[event as usize].event,
                    before,
                    holder,
                ));
            }
        }
        traits.auras = value
            .get("aura")
            .into_iter()
            .flat_map(Value::items)
            .filter_map(|aura| self.aura(aura))
            .collect();
        for (name, ability) in self.keyed(value.get("abilities"), MAX_TRAITS, "abilities") {
            if matches!(holder, Holder::Seat) {
                self.report.error(ability.key_at, "a seat has no abilities; give them to its hero");
            }
            traits.abilities.push(self.ability(name, ability));
        }
        self.limit(&mut traits.triggers, MAX_TRAITS, "triggers", |_| value.key_at);
        self.limit(&mut traits.auras, MAX_TRAITS, "auras", |_| value.key_at);
        if traits == Traits::default() {
            return 0;
        }
        self.out.traits.push(traits);
        self.out.traits.len() as u32 - 1
    }

    /// Builds the triggers of one event. A list is the effects of one trigger, unless its items
    /// have a trigger's keys.
    fn triggers(&mut self, value: &Value, event: Event, before: bool, holder: Holder) -> Vec<u32> {
        if before && !event.can_be_cancelled() {
            self.report.error(value.key_at, "this event has no `before`; use `on`");
        }
        let is_trigger =
            |item: &Value| keys::TRIGGER.keys().any(|key| item.get(key.name).is_some());
        let items = value.items();
        let written = if items.len() == 1 || items.iter().any(is_trigger) {
            items
        } else {
            std::slice::from_ref(value)
        };
        if let Some(odd) = written.iter().find(|item| written.len() > 1 && !is_trigger(item)) {
            let advice = "for one trigger with several effects, put them under its `do`; for several triggers, give each an `of`";
            self.report.error(odd.at, format!("this list mixes triggers and effects: {advice}"));
        }
        let mut indexes = Vec::new();
        for item in written {
            if let Some(trigger) = self.trigger(item, event, before, holder) {
                indexes.push(self.out.triggers.len() as u32);
                self.out.triggers.push(trigger);
            }
        }
        indexes
    }

    fn trigger(
        &mut self,
        value: &Value,
        event: Event,
        before: bool,
        holder: Holder,
    ) -> Option<Trigger> {
        let fields = Fields { own: Some(value), inherited: None };
        let of_self =
            fields.get("of").map_or(fields.get("by").is_none(), |of| of.as_text() == Some("self"));
        let (own, lent) = match holder {
            Holder::Card(play) if of_self && matches!(event, Event::Play | Event::Reveal) => {
                (true, play)
            }
            Holder::Card(_) => (of_self && !event.is_of_seat(), Context::default()),
            Holder::Seat => (false, Context::default()),
        };
        let context = Context { event: true, ..lent };
        let running = Context { running: true, before: before.then_some(event), ..context };

        let mut conditions = Vec::new();
        let subject = if event.is_of_source() { Op::EventSource } else { Op::EventTarget };
        let mine = implied(value.at, "mine");
        let of = if of_self { (!own).then_some(&mine) } else { fields.get("of") };
        conditions
            .extend(of.map(|of| self.fits(subject, of, Context { built_in: of_self, ..context })));
        conditions.extend(fields.get("by").map(|by| self.fits(Op::EventSource, by, context)));
        let effect = if let Data::Table(_) = value.data {
            let mut rest: Rest = self.entries(value);
            let own_keys: Vec<_> = keys::TRIGGER.keys().map(|key| key.name).collect();
            rest.retain(|(key, _)| !own_keys.contains(key));
            if value.get("else").is_none() {
                conditions.extend(
                    take(&mut rest, "if").map(|it| self.expression(it, Type::Condition, context)),
                );
            }
            self.effect_table(value.key_at, rest, &own_keys, running)
        } else {
            self.effect(value, running)
        };
        let (allowance, zones) = (
            self.allowance(fields, 0),
            self.zones(fields, &[Destination::Board, Destination::Secrets]),
        );
        let condition = self.all_of(value.at, conditions)?;
        Some(Trigger {
            event: event.into(),
            before,
            own,
            condition,
            effect: effect?,
            allowance,
            zones,
        })
    }

    /// Builds the condition that the event's source or target is in a set, or passes a filter.
    fn fits(&mut self, who: Op, value: &Value, context: Context) -> Option<u32> {
        let who = Typed { node: self.apply(value.at, who, [])?, is: Type::Set, at: value.at };
        let condition = self.typed(value, context.filter())?;
        let fitting = self.filter(who, condition, context)?;
        self.apply(value.at, Op::Any, [fitting.node])
    }

    fn all_of(&mut self, at: Span, conditions: Vec<Option<u32>>) -> Option<u32> {
        let mut conditions = conditions.into_iter();
        let first = conditions.next().unwrap_or(Some(0))?;
        conditions.try_fold(first, |all, next| self.apply(at, Op::And, [all, next?]))
    }

    pub(super) fn allowance(&mut self, fields: Fields, usual_per_turn: u32) -> Allowance {
        Allowance {
            per_turn: self.count(fields.get("per_turn"), 0..=MAX_EFFECTS).unwrap_or(usual_per_turn),
            per_match: self.count(fields.get("per_match"), 0..=MAX_EFFECTS).unwrap_or(0),
        }
    }

    fn zones(&mut self, fields: Fields, usual: &[Destination]) -> u32 {
        if fields.get("while_in").is_none() {
            return usual.iter().fold(0, |bits, &zone| bits | 1 << zone as u32);
        }
        let zones = fields
            .items("while_in")
            .filter_map(|zone| self.one_of(Some(zone), "zone", keys::LISTENING_ZONES));
        zones.fold(0, |bits, zone| bits | 1 << zone)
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
        let zones = self.zones(Fields { own: Some(value), inherited: None }, &[Destination::Board]);
        Some(Aura { effect: effect?, zones })
    }
}
