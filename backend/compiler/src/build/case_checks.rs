//! What a case checks besides `expect`: events, what viewers are shown, and what seats may do.

use carom_rules::{
    SeatSet, Viewer,
    compiled::{EventName, Names, Type},
    limits::MAX_NUMBER,
};

use super::{
    Builder, Context,
    triggers::{Subjects, about_key},
};
use crate::{
    compiled_case::{Attempt, CaseAction, CasePlay, EventCheck, EventPattern, ViewCheck},
    document::{Data, Value},
    errors::Span,
    keys,
    limits::MAX_CASE_STEPS,
};

impl Builder<'_> {
    /// The checks of a step or of the whole case. Those of what a seat may do come first, since any
    /// other runs the secret plans.
    pub(super) fn checks(
        &mut self,
        table: &Value,
        seats: SeatSet,
        is_of_whole_case: bool,
    ) -> Vec<(Span, CaseAction)> {
        let mut checks = Vec::new();
        for (key, is_allowed) in [("may", true), ("may_not", false)] {
            for item in self.check_items(table.get(key)) {
                let attempt = self.attempt(item, is_allowed, seats);
                checks.extend(attempt.map(|attempt| (item.at, CaseAction::May(attempt))));
            }
        }
        if let Some(first) = table.get("happens").or(table.get("never")) {
            let [happens, never] = ["happens", "never"].map(|key| {
                let items = self.check_items(table.get(key));
                items.into_iter().filter_map(|item| self.event_pattern(item)).collect()
            });
            let check = EventCheck { happens, never, is_of_whole_case };
            checks.push((first.at, CaseAction::Events(check)));
        }
        checks.extend(table.get("expect").map(|it| (it.at, self.expectations(it))));
        for (key, is_shown) in [("shown_to", true), ("hidden_from", false)] {
            let Some(viewers) = table.get(key) else { continue };
            checks
                .push((viewers.at, CaseAction::Views(self.view_checks(viewers, is_shown, seats))));
        }
        checks
    }

    fn check_items<'v>(&mut self, list: Option<&'v Value>) -> Vec<&'v Value> {
        let mut items: Vec<_> = list.into_iter().flat_map(Value::items).collect();
        self.limit(&mut items, MAX_CASE_STEPS, "items in this list", |item| item.at);
        items
    }

    fn attempt(&mut self, value: &Value, is_allowed: bool, seats: SeatSet) -> Option<Attempt> {
        let wrong = value.get("fizzles").or(value.get("rejected").filter(|_| is_allowed));
        if let Some(key) = wrong {
            let message = "this key does not belong here: `may` is what is accepted, and `may_not` what is `rejected`";
            self.report.error(key.key_at, message);
        }
        if !is_allowed && value.get("rejected").is_none() {
            let advice = "as in `{ play = \"bolt\", rejected = \"cannot_pay\" }`";
            self.report.error(value.at, format!("this needs the reason, {advice}"));
        }
        if value.as_text().is_some() {
            let card = self.expression(value, Type::Cards, Context::default())?;
            return Some(Attempt::Play(CasePlay { card, ..CasePlay::default() }));
        }
        match value.get("pass") {
            Some(_) => self.case_pass(value, seats).map(Attempt::Pass),
            None => self.case_play(value, seats).map(Attempt::Play),
        }
    }

    fn event_pattern(&mut self, value: &Value) -> Option<EventPattern> {
        let named = if let Data::Table(_) = value.data {
            self.check_keys(value, &keys::CASE_EVENT);
            self.required(value, "event")
        } else {
            Some(value)
        };
        let name = EventName::from_index(self.named(named, Names::Event)?);
        let event = name.event();
        for key in
            keys::ABOUT.keys().map(|key| key.name).filter(|&key| Some(key) != about_key(event))
        {
            if let Some(odd) = value.get(key) {
                self.report.error(odd.key_at, format!("this event has no `{key}`"));
            }
        }
        if let Some(odd) = value.get("amount").filter(|_| !event.has_amount()) {
            self.report.error(odd.key_at, "this event has no `amount`");
        }
        let subjects = Subjects { of: value.get("of"), by: value.get("by") };
        if let Some(of) = subjects.of.filter(|of| of.as_text() == Some("self")) {
            self.report
                .error(of.at, "a case has no `self`; name the card, or write `mine` for seat 0's");
        }
        let context = Context { event: true, in_check: true, ..Context::default() };
        let mut conditions = self.subject_conditions(value.at, event, subjects, None, context);
        conditions.extend(value.get("if").map(|it| self.expression(it, Type::Condition, context)));
        Some(EventPattern {
            at: value.at,
            name,
            about: about_key(event).and_then(|key| self.about(event, value.get(key)?)),
            amount: self.whole(value.get("amount"), -MAX_NUMBER..=MAX_NUMBER),
            condition: self.all_of(value.at, conditions)?,
        })
    }

    fn set_of_cards(&mut self, set: &Value) -> Option<u32> {
        let typed = self.typed(set, Context::default())?;
        if typed.is == Type::Seats {
            return self
                .fail(set.at, "a seat has no face; name some of its cards, as in `me.hand`");
        }
        self.coerce(typed, Type::Set, Context::default())
    }

    fn view_checks(&mut self, viewers: &Value, is_shown: bool, seats: SeatSet) -> Vec<ViewCheck> {
        self.check_keys(viewers, &keys::CASE_VIEWERS);
        let mut checks = Vec::new();
        for (key, sets) in self.entries(viewers) {
            let viewer = match keys::SEAT_KEYS.iter().position(|seat| *seat == key) {
                None => Some(Viewer::Spectator),
                Some(number) => seats.get(number as u32).map(Viewer::Seat).or_else(|| {
                    self.fail(
                        sets.key_at,
                        format!("this case has no seat after {}", seats.len() - 1),
                    )
                }),
            };
            for set in self.check_items(Some(sets)) {
                let node = self.set_of_cards(set);
                let check = |(viewer, node)| ViewCheck { at: set.at, viewer, node, is_shown };
                checks.extend(viewer.zip(node).map(check));
            }
        }
        checks
    }
}
