//! Cards going from zone to zone.

use carom_protocol::{EventKind, Point};

use super::{Note, Run, story::Glimpse};
use crate::{
    Seat,
    compiled::{Destination, Event},
    dice::Dice,
    state::{EntityId, Happening, Item, Modifier, Zone},
    viewer::Audience,
};

/// Where to put a card. What is left out stays as it is, or is wherever there is room.
#[derive(Clone, Copy)]
pub(super) struct Spot {
    pub seat: Seat,
    pub into: Destination,
    pub lane: Option<i32>,
    pub at: Option<Point>,
    pub face_down: bool,
}

impl Spot {
    pub fn new(seat: Seat, into: Destination) -> Self {
        Self { seat, into, lane: None, at: None, face_down: false }
    }
}

impl Run<'_> {
    /// Moves a card and tells no one. With no room there, it stays where it is.
    pub(super) fn put(&mut self, id: EntityId, spot: Spot) -> bool {
        let (from, to) = (self.state[id].zone, Zone::from(spot.into));
        let stays = (from, self.state[id].owner) == (to, spot.seat);
        let is_hero = self.state.is_hero(id);
        if !stays && (is_hero || self.state.room(self.rules, spot.seat, to, None) == 0) {
            return false;
        }
        let (lane, position) = match to {
            Zone::Board => {
                let lane = if is_hero { Some(0) } else { self.free_lane(id, spot, stays) };
                let place = self.free_place(id, spot.seat, spot.at.or(self.state[id].position));
                let Some(found) = lane.zip(place) else { return false };
                found
            }
            // The dead keep their place and their modifiers until their triggers have run.
            Zone::Discard => (self.state[id].lane, self.state[id].position),
            _ => (0, None),
        };
        self.lift_body(id);
        if from == Zone::Discard
            || (from == Zone::Board && !matches!(to, Zone::Board | Zone::Discard))
        {
            self.state.restore(id);
        }
        if !stays || to != Zone::Board || lane != self.state[id].lane {
            self.state[id].arrival = self.state.next_arrival();
        }
        let turn = self.state.turn as u16;
        let entity = &mut self.state[id];
        entity.face_down = to == Zone::Board && (spot.face_down || entity.face_down);
        entity.arrival_turn = if stays { entity.arrival_turn } else { turn };
        (entity.zone, entity.owner, entity.lane, entity.position) = (to, spot.seat, lane, position);
        self.state.update_ids(id);
        self.drop_body(id);
        self.raise_in_deck(spot);
        self.stale = true;
        true
    }

    fn free_lane(&self, id: EntityId, spot: Spot, stays: bool) -> Option<u8> {
        let (lanes, own) = (self.rules.catalogue().lanes.len() as u8, self.state[id].lane);
        let has_room = |&lane: &u8| {
            (stays && lane == own)
                || self.state.room(self.rules, spot.seat, Zone::Board, Some(lane)) > 0
        };
        match spot.lane.or((own != 0).then_some(own.into())) {
            _ if lanes == 0 => Some(0),
            Some(wanted) => (1..=lanes).find(|&lane| i32::from(lane) == wanted).filter(has_room),
            None => (1..=lanes).find(has_room),
        }
    }

    /// Brings the card that has just gone to the bottom of a deck to where it was meant to go.
    fn raise_in_deck(&mut self, spot: Spot) {
        if matches!(spot.into, Destination::Deck | Destination::DeckTop) {
            self.reorder_deck(spot.seat, |dice, deck| {
                let depth = if spot.into == Destination::Deck { dice.below(deck.len()) } else { 0 };
                deck[depth..].rotate_right(1);
            });
        }
    }

    pub(super) fn shuffle(&mut self, seat: Seat) {
        self.reorder_deck(seat, |dice, deck| dice.shuffle(deck));
    }

    fn reorder_deck(&mut self, seat: Seat, reorder: impl FnOnce(&mut Dice, &mut [EntityId])) {
        let mut deck = self.state.zone(seat, Zone::Deck);
        let places: Vec<_> = deck.iter().map(|&id| self.state[id].arrival).collect();
        reorder(&mut self.state.dice, &mut deck);
        deck.into_iter().zip(places).for_each(|(id, place)| self.state[id].arrival = place);
        self.stale = true;
    }

    /// Moves a card, and tells of it as `kind`.
    pub(super) fn put_and_tell(
        &mut self,
        cause: u32,
        kind: EventKind,
        id: EntityId,
        spot: Spot,
    ) -> Option<u32> {
        let before = Glimpse::of(self.state, id);
        if !self.put(id, spot) {
            return None;
        }
        let (entity, target) = (&self.state[id], Some(before.and_now(self.state, id)));
        let mut note = Note { target, ..Note::new(kind, spot.seat) };
        if matches!(kind, EventKind::Moved | EventKind::Created) {
            note.zone = entity.zone.on_wire();
        }
        if entity.zone == Zone::Board {
            (note.amount, note.position) = (entity.lane.into(), entity.position);
        }
        Some(self.tell(cause, note))
    }

    /// The `move` effect. A card that finds a hand full is discarded.
    pub(super) fn transfer(&mut self, cause: u32, id: EntityId, spot: Spot) -> bool {
        let (from, lane) = (self.state[id].zone, self.state[id].lane);
        if !from.holds_cards() {
            return false;
        }
        let arrives = spot.into == Destination::Board && from != Zone::Board;
        let kind = if arrives { EventKind::Summoned } else { EventKind::Moved };
        let Some(told) = self.put_and_tell(cause, kind, id, spot) else {
            if spot.into == Destination::Hand {
                self.burn(cause, id);
            }
            return false;
        };
        if spot.into == Destination::Board {
            let event = if arrives { Event::Summon } else { Event::Move };
            self.raise(told, event, Happening { amount: lane.into(), ..Happening::about(id) });
        }
        true
    }

    /// Makes a new card like `model`: as printed, or as it is now.
    pub(super) fn make(
        &mut self,
        cause: u32,
        model: Item,
        is_copy: bool,
        spot: Spot,
    ) -> Option<EntityId> {
        let card = match model {
            Item::Card(card) => card,
            Item::Entity(id) => self.state[id].card?,
        };
        let id = self.state.add(Some(card), spot.seat, Zone::Nowhere)?;
        let on_board = spot.into == Destination::Board;
        let kind = if on_board { EventKind::Summoned } else { EventKind::Created };
        let Some(told) = self.put_and_tell(cause, kind, id, spot) else {
            self.state[id].zone = Zone::Vacant;
            return None;
        };
        if let Some(model) = model.entity()
            && is_copy
        {
            for held in self.state.modifiers.of(model).to_vec() {
                self.state.modifiers.add(Modifier { entity: id, ..held });
            }
            self.state[id].silenced = self.state[model].silenced;
            if on_board && self.state[model].zone == Zone::Board {
                self.state[id].wounds = self.state[model].wounds;
                self.state[id].borrowed_life = self.state[model].borrowed_life;
            }
        }
        if on_board {
            self.raise(told, Event::Summon, Happening::about(id));
        }
        Some(id)
    }

    /// Returns the cards that reached the hand.
    pub(super) fn draw(&mut self, cause: u32, seat: Seat, count: i32) -> Vec<EntityId> {
        let mut drawn = Vec::new();
        for _ in 0..count {
            if !self.spend() {
                break;
            }
            let Some(top) = self.top_card(seat) else {
                self.raise(cause, Event::Fatigue, Happening::about(seat.into()));
                continue;
            };
            if self.propose(cause, Event::Draw, Happening::about(top)).is_none()
                || self.state[top].zone != Zone::Deck
            {
                continue;
            }
            match self.put_and_tell(cause, EventKind::Drew, top, Spot::new(seat, Destination::Hand))
            {
                Some(told) => {
                    self.raise(told, Event::Draw, Happening::about(top));
                    drawn.push(top);
                }
                None => _ = self.burn(cause, top),
            }
        }
        drawn
    }

    pub(super) fn top_card(&self, seat: Seat) -> Option<EntityId> {
        let deck = self.state.all().filter(|(_, it)| (it.zone, it.owner) == (Zone::Deck, seat));
        deck.min_by_key(|(_, card)| card.arrival).map(|(id, _)| id)
    }

    /// Puts a card in the discards for all to see, with no trigger.
    pub(super) fn burn(&mut self, cause: u32, id: EntityId) -> Option<u32> {
        let spot = Spot::new(self.state[id].owner, Destination::Discards);
        self.put_and_tell(cause, EventKind::Discarded, id, spot)
    }

    pub(super) fn discard(&mut self, cause: u32, id: EntityId) -> bool {
        let is_held =
            |run: &Self| matches!(run.state[id].zone, Zone::Hand | Zone::Deck | Zone::Secret);
        if !is_held(self)
            || self.propose(cause, Event::Discard, Happening::about(id)).is_none()
            || !is_held(self)
        {
            return false;
        }
        let Some(told) = self.burn(cause, id) else { return false };
        self.raise(told, Event::Discard, Happening::about(id));
        true
    }

    /// Turns a card on the board face up. One in a hidden zone is shown, and stays where it is.
    pub(super) fn reveal(&mut self, cause: u32, id: EntityId) -> bool {
        let was_face_down = std::mem::take(&mut self.state[id].face_down);
        if !was_face_down && !matches!(self.state[id].zone, Zone::Hand | Zone::Deck | Zone::Secret)
        {
            return false;
        }
        let mut note = self.note(EventKind::Revealed, id);
        if let Some(shown) = &mut note.target {
            shown.known_to = Audience::Everyone;
        }
        let told = self.tell(cause, note);
        if was_face_down {
            self.raise(told, Event::Reveal, Happening::about(id));
        }
        true
    }
}
