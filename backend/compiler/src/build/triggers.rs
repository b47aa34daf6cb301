//! Triggers, and which events they hear of.

use carom_rules::compiled::{Destination, EVENTS, Event, EventName, Names, Op, Trigger, Type};

use super::{
    Builder, Context,
    effects::{Rest, take},
    expressions::Typed,
    fields::Fields,
    traits::Holder,
    words::implied,
};
use crate::{
    document::{Data, Value},
    errors::Span,
    keys,
};

/// The `of` and the `by` of a trigger or an `at_next`.
#[derive(Clone, Copy)]
pub(super) struct Subjects<'v> {
    pub of: Option<&'v Value>,
    pub by: Option<&'v Value>,
}

impl Subjects<'_> {
    /// Whether the events must be about the holder, which is the default.
    fn is_holder(self) -> bool {
        self.of.map_or(self.by.is_none(), |of| of.as_text() == Some("self"))
    }
}

/// The key of [`keys::ABOUT`] that the event takes.
pub(super) fn about_key(event: Event) -> Option<&'static str> {
    match event {
        Event::PhaseStart | Event::PhaseEnd => Some("phase"),
        Event::StatChange => Some("stat"),
        Event::Enter | Event::Leave => Some("zone"),
        _ => None,
    }
}

/// The keys that belong to the trigger in this table. An `at_next` in it takes those that it shares.
fn trigger_keys(table: &Value, event: Event) -> Vec<&'static str> {
    let mut keys: Vec<_> =
        keys::TRIGGER.keys().map(|key| key.name).chain(about_key(event)).collect();
    if let Some(awaited) = table.get("at_next") {
        let mut events = EVENTS.iter();
        let awaited = events.find(|word| Some(word.name) == awaited.as_text());
        let about = awaited.and_then(|word| about_key(word.event));
        keys.retain(|&key| !matches!(key, "of" | "by") && Some(key) != about);
    }
    keys
}

impl Builder<'_> {
    /// Builds the triggers of one event. A list is the effects of one trigger, unless its items
    /// have a trigger's keys.
    pub(super) fn triggers(
        &mut self,
        value: &Value,
        name: EventName,
        before: bool,
        holder: Holder,
    ) -> Vec<u32> {
        if before && !name.event().can_be_cancelled() {
            self.report.error(value.key_at, "this event has no `before`; use `on`");
        }
        let is_trigger = |item: &Value| {
            trigger_keys(item, name.event()).iter().any(|key| item.get(key).is_some())
        };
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
            if let Some(trigger) = self.trigger(item, name, before, holder) {
                indexes.push(self.out.triggers.len() as u32);
                self.out.triggers.push(trigger);
                self.written.triggers.push(item.key_at);
            }
        }
        indexes
    }

    fn trigger(
        &mut self,
        value: &Value,
        name: EventName,
        before: bool,
        holder: Holder,
    ) -> Option<Trigger> {
        let event = name.event();
        let own_keys = trigger_keys(value, event);
        let get = |key: &str| if own_keys.contains(&key) { value.get(key) } else { None };
        let subjects = Subjects { of: get("of"), by: get("by") };
        let (own, lent) = match holder {
            Holder::Card(play)
                if subjects.is_holder() && matches!(event, Event::Play | Event::Reveal) =>
            {
                (true, play)
            }
            Holder::Card(_) => (subjects.is_holder() && !event.is_of_seat(), Context::default()),
            Holder::Seat => (false, Context { of_seat: true, ..Context::default() }),
        };
        let context = Context { event: true, ..lent };
        let running = Context { running: true, before: before.then_some(event), ..context };

        let usual = (!own).then_some("mine");
        let mut conditions = self.subject_conditions(value.at, event, subjects, usual, context);
        let effect = if let Data::Table(_) = value.data {
            let mut rest: Rest = self.entries(value);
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
        let allowance = self.allowance(Fields { own: Some(value), inherited: None }, 0);
        let usual_zones =
            Destination::Board.bit() | Destination::Secrets.bit() | self.working_zones;
        let zones = self.while_in(get("while_in")).unwrap_or(usual_zones);
        let about = about_key(event).and_then(get).and_then(|about| self.about(event, about));
        self.map_trigger(value, subjects, &conditions);
        let condition = self.all_of(value.at, conditions)?;
        Some(Trigger {
            event: event.into(),
            before,
            own,
            condition,
            effect: effect?,
            allowance,
            zones,
            about: about.or(name.own()),
        })
    }

    /// The index of the phase, the stat or the zone that a value of [`about_key`] names.
    pub(super) fn about(&mut self, event: Event, value: &Value) -> Option<u32> {
        match event {
            Event::StatChange => self.named(Some(value), Names::Stat),
            Event::Enter | Event::Leave => {
                self.zone_among(value, keys::LISTENING_ZONES).map(Destination::index)
            }
            _ => self.named(Some(value), Names::Phase),
        }
    }

    /// The conditions that `of` and `by` make. `usual` is the filter for an event about the holder,
    /// if one is needed.
    pub(super) fn subject_conditions(
        &mut self,
        at: Span,
        event: Event,
        subjects: Subjects,
        usual: Option<&str>,
        context: Context,
    ) -> Vec<Option<u32>> {
        let subject = if event.is_of_source() { Op::EventSource } else { Op::EventTarget };
        let (usual, built_in) = (usual.map(|text| implied(at, text)), subjects.is_holder());
        let of = if built_in { usual.as_ref() } else { subjects.of };
        let is_of_card = !event.is_of_seat() && !matches!(event, Event::StatChange | Event::Own);
        let of = of.map(|of| {
            let (node, written_as) = self.fits(subject, of, Context { built_in, ..context })?;
            if written_as == Type::Seats && is_of_card {
                let advice =
                    "for a seat's cards write `mine` or `not mine`, and for its hero `me.hero`";
                self.never_fits(
                    of.at,
                    &format!("this event is about a card, not a seat; {advice}"),
                    context,
                );
            }
            Some(node)
        });
        if let Some(by) = subjects.by.filter(|_| !event.has_source()) {
            let advice = if event == Event::Death {
                "to know the killer, use `damage`, with an `if` on what life is left"
            } else {
                "for what it is about, write `of`"
            };
            self.never_fits(by.at, &format!("this event has no source; {advice}"), context);
        }
        let by = subjects.by.map(|by| Some(self.fits(Op::EventSource, by, context)?.0));
        of.into_iter().chain(by).collect()
    }

    /// In a case this is an error, since a `never` that nothing fits could not fail.
    fn never_fits(&mut self, at: Span, why: &str, context: Context) {
        let message = format!("no event ever fits this: {why}");
        if context.in_check {
            self.report.error(at, message)
        } else {
            self.report.warn(at, message)
        }
    }

    /// Builds the condition that the event's source or target is in a set, or passes a filter. Also
    /// returns the type of what was written.
    fn fits(&mut self, who: Op, value: &Value, context: Context) -> Option<(u32, Type)> {
        let who = Typed { node: self.apply(value.at, who, [])?, is: Type::Set, at: value.at };
        let condition = self.typed(value, context.filter())?;
        let written_as = condition.is;
        let fitting = self.filter(who, condition, context)?;
        Some((self.apply(value.at, Op::Any, [fitting.node])?, written_as))
    }

    pub(super) fn all_of(&mut self, at: Span, conditions: Vec<Option<u32>>) -> Option<u32> {
        let mut conditions = conditions.into_iter();
        let first = conditions.next().unwrap_or(Some(0))?;
        conditions.try_fold(first, |all, next| self.apply(at, Op::And, [all, next?]))
    }
}
