//! Cards going from zone to zone.

use carom_protocol::{EventKind, Point};

use super::{FullEvent, Resolver, events::EntitySnapshot};
use crate::{
    Seat,
    compiled::{Destination, Event},
    dice::Dice,
    state::{EntityId, EventFacts, Item, Modifier, Zone},
    viewer::Audience,
    work,
};

/// Where to put a card. A lane or a place that is left out stays as it is, or else is any that has
/// room.
#[derive(Clone, Copy)]
pub(super) struct Placement {
    pub seat: Seat,
    pub into: Destination,
    pub lane: Option<i32>,
    pub at: Option<Point>,
    pub face_down: bool,
}

impl Placement {
    pub fn new(seat: Seat, into: Destination) -> Self {
        Self { seat, into, lane: None, at: None, face_down: false }
    }
}

impl Resolver<'_> {
    /// Moves a card without recording an event. If there is no room, the card stays and the result
    /// is false.
    pub(super) fn put(&mut self, id: EntityId, placement: Placement) -> bool {
        if !self.meter.charge(work::EFFECT + 2 * self.state.entities_work()) {
            return false;
        }
        let (from, to) = (self.state[id].zone, Zone::from(placement.into));
        let stays = (from, self.state[id].owner) == (to, placement.seat);
        let is_hero = self.state.is_hero(id);
        if !stays && (is_hero || self.state.room(self.rules, placement.seat, to, None) == 0) {
            return false;
        }
        let (lane, position) = match to {
            Zone::Board => {
                let lane = if is_hero { Some(0) } else { self.free_lane(id, placement, stays) };
                let place =
                    self.free_place(id, placement.seat, placement.at.or(self.state[id].position));
                let Some(found) = lane.zip(place) else { return false };
                found
            }
            // A dead entity keeps its place and its modifiers until its triggers have run.
            Zone::Discard => (self.state[id].lane, self.state[id].position),
            _ => (0, None),
        };
        self.remove_body(id);
        if from == Zone::Discard
            || (from == Zone::Board && !matches!(to, Zone::Board | Zone::Discard))
        {
            self.meter.charge(self.state.modifiers_work());
            self.state.restore(id);
        }
        if !stays || to != Zone::Board || lane != self.state[id].lane {
            self.state[id].arrival = self.state.next_arrival();
        }
        let turn = self.state.turn as u16;
        let entity = &mut self.state[id];
        entity.face_down = to == Zone::Board && (placement.face_down || entity.face_down);
        entity.arrival_turn = if stays { entity.arrival_turn } else { turn };
        (entity.zone, entity.owner, entity.lane, entity.position) =
            (to, placement.seat, lane, position);
        self.state.update_ids(id);
        self.add_body(id);
        self.move_up_in_deck(placement);
        self.auras_stale = true;
        true
    }

    fn free_lane(&self, id: EntityId, placement: Placement, stays: bool) -> Option<u8> {
        let (lanes, own) = (self.rules.catalogue().lanes.len() as u8, self.state[id].lane);
        let has_room = |&lane: &u8| {
            self.meter.charge(self.state.entities_work());
            (stays && lane == own)
                || self.state.room(self.rules, placement.seat, Zone::Board, Some(lane)) > 0
        };
        match placement.lane.or((own != 0).then_some(own.into())) {
            _ if lanes == 0 => Some(0),
            Some(wanted) => (1..=lanes).find(|&lane| i32::from(lane) == wanted).filter(has_room),
            None => (1..=lanes).find(has_room),
        }
    }

    /// Moves a card that has just been put at the bottom of a deck to the top or to a random depth,
    /// if its destination asks for that.
    fn move_up_in_deck(&mut self, placement: Placement) {
        if matches!(placement.into, Destination::Deck | Destination::DeckTop) {
            self.reorder_deck(placement.seat, |dice, deck| {
                let depth =
                    if placement.into == Destination::Deck { dice.below(deck.len()) } else { 0 };
                deck[depth..].rotate_right(1);
            });
        }
    }

    pub(super) fn shuffle(&mut self, seat: Seat) {
        self.reorder_deck(seat, |dice, deck| dice.shuffle(deck));
    }

    fn reorder_deck(&mut self, seat: Seat, reorder: impl FnOnce(&mut Dice, &mut [EntityId])) {
        let mut deck = self.state.zone(seat, Zone::Deck);
        self.meter
            .charge(self.state.entities_work() + work::each(8 + deck.len(), work::REORDERED_CARD));
        let places: Vec<_> = deck.iter().map(|&id| self.state[id].arrival).collect();
        reorder(&mut self.state.dice, &mut deck);
        deck.into_iter().zip(places).for_each(|(id, place)| self.state[id].arrival = place);
        self.auras_stale = true;
    }

    /// Moves a card and records an event of this kind. Returns the event's number, or None if there
    /// was no room.
    pub(super) fn put_and_emit(
        &mut self,
        cause: u32,
        kind: EventKind,
        id: EntityId,
        placement: Placement,
    ) -> Option<u32> {
        let before = EntitySnapshot::of(self.state, id);
        if !self.put(id, placement) {
            return None;
        }
        let (entity, target) = (&self.state[id], Some(before.merged_with_current(self.state, id)));
        let mut full_event = FullEvent { target, ..FullEvent::new(kind, placement.seat) };
        if matches!(kind, EventKind::Moved | EventKind::Created) {
            full_event.zone = entity.zone.on_wire();
        }
        if entity.zone == Zone::Board {
            (full_event.amount, full_event.position) = (entity.lane.into(), entity.position);
        }
        Some(self.emit(cause, full_event))
    }

    /// Carries out `move` for one card. A card that is moved to a full hand is discarded.
    pub(super) fn transfer(&mut self, cause: u32, id: EntityId, placement: Placement) -> bool {
        let (from, lane) = (self.state[id].zone, self.state[id].lane);
        if !from.holds_cards() {
            return false;
        }
        let arrives = placement.into == Destination::Board && from != Zone::Board;
        let kind = if arrives { EventKind::Summoned } else { EventKind::Moved };
        let Some(event_number) = self.put_and_emit(cause, kind, id, placement) else {
            if placement.into == Destination::Hand {
                self.discard_without_triggers(cause, id);
            }
            return false;
        };
        if placement.into == Destination::Board {
            let event = if arrives { Event::Summon } else { Event::Move };
            self.queue_triggers(
                event_number,
                event,
                EventFacts { amount: lane.into(), ..EventFacts::about(id) },
            );
        }
        true
    }

    /// Makes a new card like `model`. A copy has the model's modifiers, and any other is as
    /// printed.
    pub(super) fn make(
        &mut self,
        cause: u32,
        model: Item,
        is_copy: bool,
        placement: Placement,
    ) -> Option<EntityId> {
        let card = match model {
            Item::Card(card) => card,
            Item::Entity(id) => self.state[id].card?,
        };
        let placement = Placement { face_down: self.must_hide_likeness_of(model), ..placement };
        if placement.face_down && placement.into == Destination::Discards {
            return None;
        }
        self.meter.charge(self.state.entities_work());
        let id = self.state.add(Some(card), placement.seat, Zone::Nowhere)?;
        let on_board = placement.into == Destination::Board;
        let kind = if on_board { EventKind::Summoned } else { EventKind::Created };
        let Some(event_number) = self.put_and_emit(cause, kind, id, placement) else {
            self.state[id].zone = Zone::Vacant;
            return None;
        };
        if let Some(model) = model.entity()
            && is_copy
        {
            for held in self.state.modifiers.of(model).to_vec() {
                if !self.meter.charge(work::LOOKUP + self.state.modifiers_work() / 4) {
                    break;
                }
                self.state.add_modifier(Modifier { entity: id, ..held });
            }
            self.state[id].silenced = self.state[model].silenced;
            if on_board && self.state[model].zone == Zone::Board {
                self.state[id].wounds = self.state[model].wounds;
                self.state[id].temporary_life = self.state[model].temporary_life;
                self.state[id].full_life = self.state[model].full_life;
            }
        }
        if on_board {
            self.queue_triggers(event_number, Event::Summon, EventFacts::about(id));
        }
        Some(id)
    }

    /// Whether a card that is made from `model` has to lie face down on the board, because its face
    /// would tell everyone what the model is.
    pub(super) fn must_hide_likeness_of(&self, model: Item) -> bool {
        self.state.engine.keeps_likenesses_face_down()
            && model
                .entity()
                .is_some_and(|id| self.state[id].face_down || self.state[id].zone == Zone::Secret)
    }

    /// Draws cards, and returns those that reached the hand.
    pub(super) fn draw(&mut self, cause: u32, seat: Seat, count: i32) -> Vec<EntityId> {
        let mut drawn = Vec::new();
        for _ in 0..count {
            if !self.spend_effect() {
                break;
            }
            let Some(top) = self.top_card(seat) else {
                self.queue_triggers(cause, Event::Fatigue, EventFacts::about(seat.into()));
                continue;
            };
            if self.run_before_triggers(cause, Event::Draw, EventFacts::about(top)).is_none()
                || self.state[top].zone != Zone::Deck
            {
                continue;
            }
            match self.put_and_emit(
                cause,
                EventKind::Drew,
                top,
                Placement::new(seat, Destination::Hand),
            ) {
                Some(event_number) => {
                    self.queue_triggers(event_number, Event::Draw, EventFacts::about(top));
                    drawn.push(top);
                }
                None => _ = self.discard_without_triggers(cause, top),
            }
        }
        drawn
    }

    pub(super) fn top_card(&self, seat: Seat) -> Option<EntityId> {
        self.meter.charge(self.state.entities_work());
        let deck = self.state.all().filter(|(_, it)| (it.zone, it.owner) == (Zone::Deck, seat));
        deck.min_by_key(|(_, card)| card.arrival).map(|(id, _)| id)
    }

    /// Puts a card in the discards for all to see, without running any trigger.
    pub(super) fn discard_without_triggers(&mut self, cause: u32, id: EntityId) -> Option<u32> {
        let placement = Placement::new(self.state[id].owner, Destination::Discards);
        self.put_and_emit(cause, EventKind::Discarded, id, placement)
    }

    pub(super) fn discard(&mut self, cause: u32, id: EntityId) -> bool {
        let is_held = |resolver: &Self| {
            matches!(resolver.state[id].zone, Zone::Hand | Zone::Deck | Zone::Secret)
        };
        if !is_held(self)
            || self.run_before_triggers(cause, Event::Discard, EventFacts::about(id)).is_none()
            || !is_held(self)
        {
            return false;
        }
        let Some(event_number) = self.discard_without_triggers(cause, id) else { return false };
        self.queue_triggers(event_number, Event::Discard, EventFacts::about(id));
        true
    }

    /// Turns a card on the board face up. A card in a hidden zone is shown to all, and stays where
    /// it is.
    pub(super) fn reveal(&mut self, cause: u32, id: EntityId) -> bool {
        let was_face_down = std::mem::take(&mut self.state[id].face_down);
        if !was_face_down && !matches!(self.state[id].zone, Zone::Hand | Zone::Deck | Zone::Secret)
        {
            return false;
        }
        let mut full_event = self.event_about(EventKind::Revealed, id);
        if let Some(shown) = &mut full_event.target {
            shown.face_visible_to = Audience::Everyone;
        }
        let event_number = self.emit(cause, full_event);
        if was_face_down {
            self.queue_triggers(event_number, Event::Reveal, EventFacts::about(id));
        }
        true
    }
}
