//! The order of cards in a zone: shuffling, putting a card at a depth, and drawing.

use carom_protocol::EventKind;

use super::{FullEvent, Resolver, zones::Placement};
use crate::{
    Seat,
    compiled::{Destination, End, Event, Order, SeenBy},
    dice::Dice,
    state::{EntityId, EventFacts, Zone},
    work,
};

impl Resolver<'_> {
    /// Moves a card that has just been put at the bottom of a zone to the top or to a random depth,
    /// if its destination asks for that.
    pub(super) fn move_up(&mut self, owner: Option<Seat>, into: Destination) {
        let order = match into {
            Destination::Deck => Order::Shuffled,
            Destination::DeckTop | Destination::Declared(_, End::Top) => Order::NewestFirst,
            Destination::Declared(_, End::Usual) => self.rules.zone_rules(into).order(),
            _ => Order::OldestFirst,
        };
        if order != Order::OldestFirst {
            self.reorder(owner, into.into(), |dice, cards| {
                let depth = if order == Order::Shuffled { dice.below(cards.len()) } else { 0 };
                cards[depth..].rotate_right(1);
            });
        }
    }

    pub(super) fn shuffle_deck(&mut self, seat: Seat) {
        self.shuffle(Some(seat), Zone::Deck);
    }

    /// Whoever sees the zone's cards gets new ids for them, so that none can be followed through.
    fn shuffle(&mut self, owner: Option<Seat>, zone: Zone) {
        self.reorder(owner, zone, |dice, cards| dice.shuffle(cards));
        let rules = zone.rules(self.rules);
        if rules.seen_by().max(rules.top_seen_by()) != SeenBy::Nobody {
            for id in self.state.zone(owner, zone) {
                self.state.show_to(self.rules, id, SeenBy::Nobody);
            }
            self.state.show_zone(self.rules, owner, zone);
        }
    }

    /// Carries out `shuffle`. A shared zone is shuffled once, whoever is named.
    pub(super) fn shuffle_all(
        &mut self,
        cause: u32,
        mut owners: Vec<Option<Seat>>,
        zone: Destination,
    ) {
        if self.rules.is_shared_zone(zone) {
            owners = vec![None];
        }
        for owner in owners {
            let owner = self.state.holder(self.rules, owner, zone.into());
            match Zone::from(zone) {
                Zone::Deck => self.shuffle(owner, Zone::Deck),
                zone @ Zone::Declared(_) => {
                    self.shuffle(owner, zone);
                    self.emit_shuffle(cause, owner, zone);
                }
                _ => {}
            }
        }
    }

    fn emit_shuffle(&mut self, cause: u32, owner: Option<Seat>, zone: Zone) {
        let seat = owner.unwrap_or(self.state.active_seat());
        self.emit(cause, FullEvent { zone, ..FullEvent::new(EventKind::Shuffled, seat) });
    }

    pub(super) fn shuffle_starting_zones(&mut self) {
        for zone in Zone::all(self.rules).filter(|zone| matches!(zone, Zone::Declared(_))) {
            if zone.rules(self.rules).order() == Order::Shuffled {
                self.state.owners().for_each(|owner| self.shuffle(owner, zone));
            }
        }
    }

    fn reorder(
        &mut self,
        owner: Option<Seat>,
        zone: Zone,
        reorder: impl FnOnce(&mut Dice, &mut [EntityId]),
    ) {
        let mut cards = self.state.zone(owner, zone);
        self.meter
            .charge(self.state.entities_work() + work::each(8 + cards.len(), work::REORDERED_CARD));
        let places: Vec<_> = cards.iter().map(|&id| self.state[id].arrival).collect();
        reorder(&mut self.state.dice, &mut cards);
        cards.into_iter().zip(places).for_each(|(id, place)| self.state[id].arrival = place);
        self.auras_stale = true;
    }

    /// Draws cards, and returns those that reached the hand.
    pub(super) fn draw(&mut self, cause: u32, seat: Seat, count: i32) -> Vec<EntityId> {
        let mut drawn = Vec::new();
        for _ in 0..count {
            if !self.spend_effect() {
                break;
            }
            match self.top_card(seat).or_else(|| self.reshuffle(cause, seat)) {
                Some(top) if self.draw_card(cause, seat, top) => drawn.push(top),
                Some(_) => {}
                None => self.queue_triggers(cause, Event::Fatigue, EventFacts::about(seat.into())),
            }
        }
        drawn
    }

    /// As [`Self::draw`], but takes the first of `cards` that lie in a deck, the discards or a declared
    /// zone, and raises no fatigue.
    pub(super) fn draw_from(
        &mut self,
        cause: u32,
        seat: Seat,
        count: i32,
        cards: &[EntityId],
    ) -> Vec<EntityId> {
        let can_be_drawn = |id: &&EntityId| {
            matches!(self.state[**id].zone, Zone::Deck | Zone::Discard | Zone::Declared(_))
        };
        let mut drawn: Vec<_> =
            cards.iter().filter(can_be_drawn).take(count.max(0) as usize).copied().collect();
        drawn.retain(|&id| self.spend_effect() && self.draw_card(cause, seat, id));
        drawn
    }

    /// Says whether the card reached the hand.
    fn draw_card(&mut self, cause: u32, seat: Seat, id: EntityId) -> bool {
        let from = self.state[id].zone;
        if self.run_before_triggers(cause, Event::Draw, EventFacts::about(id)).is_none()
            || self.state[id].zone != from
        {
            return false;
        }
        let drew =
            self.put_and_emit(cause, EventKind::Drew, id, Placement::new(seat, Destination::Hand));
        match drew {
            Some(event_number) => {
                self.queue_triggers(event_number, Event::Draw, EventFacts::about(id))
            }
            None => _ = self.discard_without_triggers(cause, id),
        }
        drew.is_some()
    }

    /// Makes a new deck from the zone that the ruleset names for that, and returns its top card.
    fn reshuffle(&mut self, cause: u32, seat: Seat) -> Option<EntityId> {
        let from = Destination::from_index(self.rules.game().reshuffle?)?;
        let owner = self.state.holder(self.rules, Some(seat), from.into());
        self.meter.charge(self.state.entities_work());
        for id in self.state.zone(owner, from.into()) {
            self.put(id, Placement::new(seat, Destination::DeckBottom));
        }
        self.top_card(seat)?;
        self.shuffle_deck(seat);
        self.emit_shuffle(cause, Some(seat), Zone::Deck);
        self.top_card(seat)
    }

    pub(super) fn top_card(&self, seat: Seat) -> Option<EntityId> {
        self.meter.charge(self.state.entities_work());
        let deck = self.state.all().filter(|(_, it)| it.is_in(Zone::Deck, seat));
        deck.min_by_key(|(_, card)| card.arrival).map(|(id, _)| id)
    }
}
