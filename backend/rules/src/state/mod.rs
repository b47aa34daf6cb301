//! Everything about one match, as one plain value. To save it, clone it.

mod agenda;
mod dump;
mod entity;
mod hash;
mod modifiers;
mod scope;
mod view;

use std::sync::Arc;

pub(crate) use agenda::{Agenda, Choice, Chore, Flight, Frame, Job, Rider, Task};
use carom_protocol as wire;
pub use dump::{Dump, DumpLine};
pub(crate) use entity::{Entity, EntityId, Zone};
pub(crate) use modifiers::{Change, Modifier, Modifiers, Power, Use};
pub(crate) use scope::{Aim, Happening, Item, Scope};
pub(crate) use view::trimmed;

use crate::{
    PerSeat, Ruleset, Seat, SeatSet, arena,
    dice::Dice,
    engine::Engine,
    limits::{MAX_ENTITIES, MAX_NUMBER},
    nodes::CardId,
    viewer::{Observer, ViewerIds},
};

/// A match in progress. Only [`step`](crate::step) changes it.
#[derive(Clone, Debug)]
pub struct State {
    pub(crate) engine: Engine,
    pub(crate) dice: Dice,
    pub(crate) turn: u32,
    pub(crate) seats: PerSeat<SeatState>,
    /// The two seats come first, so that rules and cards are read alike.
    pub(crate) entities: Vec<Entity>,
    pub(crate) modifiers: Modifiers,
    /// What auras give at present.
    pub(crate) lent: Modifiers,
    pub(crate) uses: Vec<Use>,
    /// The latest [`Entity::arrival`].
    pub(crate) arrivals: u32,
    /// The latest id that each viewer was given.
    pub(crate) last_ids: ViewerIds,
    pub(crate) agenda: Agenda,
    pub(crate) flight: Option<Box<Flight>>,
    pub(crate) scenario: Option<usize>,
    pub(crate) outcome: Option<wire::Outcome>,
    /// The deck cards' metadata, with the seat that brought each. It has no bearing on play.
    pub(crate) metadata: Arc<[(Seat, wire::Metadata)]>,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct SeatState {
    /// Resources, and then counters.
    pub pools: Vec<i32>,
    pub hero: Option<EntityId>,
    pub acts: bool,
    /// In this turn.
    pub plays: u32,
    pub choices_asked: u32,
    pub choice: Option<Box<Choice>>,
    /// An effect has won it the match.
    pub won: bool,
}

/// Saturates at the limit on numbers.
pub(crate) fn bounded(number: i64) -> i32 {
    number.clamp((-MAX_NUMBER).into(), MAX_NUMBER.into()) as i32
}

impl State {
    /// From 1.
    pub fn turn(&self) -> u32 {
        self.turn
    }

    /// Whether the seat may play in this turn.
    pub fn acts(&self, seat: Seat) -> bool {
        self.seat(seat).acts
    }

    /// The id of the choice that the match waits for this seat to answer.
    pub fn choice(&self, seat: Seat) -> Option<u32> {
        self.seat(seat).choice.as_ref().map(|_| self.seat(seat).choices_asked)
    }

    /// Set once the match has ended.
    pub fn outcome(&self) -> Option<wire::Outcome> {
        self.outcome
    }

    /// The seat's counters, by name.
    pub fn counters(&self, rules: &Ruleset, seat: Seat) -> Vec<(String, i64)> {
        let values = self.seat(seat).pools.iter().skip(rules.compiled.resources.len());
        rules.compiled.counters.iter().cloned().zip(values.map(|&value| value.into())).collect()
    }

    /// Every seat of the match.
    pub fn seats(&self) -> SeatSet {
        self.seats.seats()
    }

    /// Two seats with nothing, in turn 1.
    pub(crate) fn empty(rules: &Ruleset, seed: [u8; 32]) -> Self {
        let mut pools: Vec<_> = rules.compiled.resources.iter().map(|pool| pool.start).collect();
        pools.resize(pools.len() + rules.compiled.counters.len(), 0);
        let seat = SeatState { pools, ..SeatState::default() };
        let mut state = Self {
            engine: Engine::LATEST,
            dice: Dice::new(seed),
            turn: 1,
            seats: PerSeat::from_fn(|_| seat.clone()),
            entities: Vec::new(),
            modifiers: Modifiers::default(),
            lent: Modifiers::default(),
            uses: Vec::new(),
            arrivals: 0,
            last_ids: ViewerIds::default(),
            agenda: Agenda::default(),
            flight: None,
            scenario: None,
            outcome: None,
            metadata: Arc::default(),
        };
        for seat in state.seats() {
            state.add(None, seat, Zone::Seat);
        }
        state.set_turn(rules, 1);
        state
    }

    pub(crate) fn set_turn(&mut self, rules: &Ruleset, turn: u32) {
        self.turn = turn;
        let leader = self.leader_index();
        for (seat, held) in self.seats.iter_mut() {
            held.acts = seat.index() == leader || !rules.catalogue().alternate_turns;
            held.plays = 0;
        }
    }

    /// The index of the seat whose turn it is, or that goes first when all act. It rotates.
    pub(crate) fn leader_index(&self) -> usize {
        (self.turn as usize - 1) % self.seats.seat_count()
    }

    pub(crate) fn seat(&self, seat: Seat) -> &SeatState {
        &self.seats[seat]
    }

    pub(crate) fn seat_mut(&mut self, seat: Seat) -> &mut SeatState {
        &mut self.seats[seat]
    }

    pub(crate) fn is_choosing(&self) -> bool {
        self.seats.values().any(|seat| seat.choice.is_some())
    }

    pub(crate) fn is_hero(&self, id: EntityId) -> bool {
        self.seat(self[id].owner).hero == Some(id)
    }

    /// Makes an entity that no viewer has an id for yet, unless the match has too many.
    pub(crate) fn add(
        &mut self,
        card: Option<CardId>,
        owner: Seat,
        zone: Zone,
    ) -> Option<EntityId> {
        let entity = Entity::new(card, owner, zone, self.next_arrival());
        if let Some(index) = self.entities.iter().position(|old| old.zone == Zone::Vacant) {
            self.entities[index] = entity;
            return Some(EntityId(index as u16));
        }
        if self.entities.len() == MAX_ENTITIES {
            return None;
        }
        if self.entities.len() == self.entities.capacity() {
            // Doubling would leave most of a match's memory unused.
            self.entities.reserve_exact(8);
        }
        self.entities.push(entity);
        Some(EntityId(self.entities.len() as u16 - 1))
    }

    pub(crate) fn next_arrival(&mut self) -> u32 {
        self.arrivals += 1;
        self.arrivals
    }

    /// Gives the entity an id for each viewer that has come to see it, and takes away the others.
    pub(crate) fn update_ids(&mut self, id: EntityId) {
        let entity = &mut self.entities[id.index()];
        let audience = entity.noticed_by();
        for viewer in entity.ids.viewers() {
            if !audience.has(viewer.into()) {
                entity.ids[viewer] = 0;
            } else if entity.ids[viewer] == 0 {
                self.last_ids[viewer] += 1;
                entity.ids[viewer] = self.last_ids[viewer];
            }
        }
    }

    /// The id by which the observer knows the entity, or 0 if it has none.
    pub(crate) fn id_for(&self, observer: Observer, id: EntityId) -> u32 {
        match observer {
            Observer::Viewer(viewer) => self[id].ids[viewer],
            Observer::Audit if self[id].zone == Zone::Seat => 0,
            Observer::Audit => id.0.into(),
        }
    }

    /// The entity in the seat's view that it knows by this id.
    pub(crate) fn known_as(&self, seat: Seat, id: u32) -> Option<EntityId> {
        let is_it = |entity: &Entity| entity.ids.seats[seat] == id && entity.zone.is_listed();
        self.all().find(|(_, entity)| id != 0 && is_it(entity)).map(|(id, _)| id)
    }

    pub(crate) fn all(&self) -> impl Iterator<Item = (EntityId, &Entity)> {
        self.entities.iter().enumerate().map(|(index, entity)| (EntityId(index as u16), entity))
    }

    /// The entities that fit, oldest first. An index would betray a card's place in a deck list.
    pub(crate) fn oldest_first(&self, fits: impl Fn(&Entity) -> bool) -> Vec<EntityId> {
        self.oldest_first_by_id(|_, entity| fits(entity))
    }

    pub(crate) fn oldest_first_by_id(
        &self,
        fits: impl Fn(EntityId, &Entity) -> bool,
    ) -> Vec<EntityId> {
        let mut found = Vec::new();
        for (id, _) in self.all().filter(|&(id, entity)| fits(id, entity)) {
            // Room for most lists at the first go.
            found.reserve(if found.is_empty() { 16 } else { 1 });
            found.push(id);
        }
        found.sort_unstable_by_key(|&id| self[id].arrival);
        found
    }

    pub(crate) fn zone(&self, seat: Seat, zone: Zone) -> Vec<EntityId> {
        self.oldest_first(|entity| entity.zone == zone && entity.owner == seat)
    }

    /// Puts the entity at a place inside the arena, if it has a body.
    pub(crate) fn stand(&mut self, rules: &Ruleset, id: EntityId, at: wire::Point) {
        let has_body = self[id].card.is_none_or(|card| rules.card(card).body.is_some());
        let bounds = rules.catalogue().arena.as_ref().and_then(|arena| arena.bounds);
        self[id].position =
            if has_body { bounds.map(|bounds| arena::clamp(&bounds, at)) } else { None };
    }

    /// Whether the entity's body reaches into a circle.
    pub(crate) fn reaches(
        &self,
        rules: &Ruleset,
        id: EntityId,
        centre: wire::Point,
        radius: i32,
    ) -> bool {
        let body = self[id].card.and_then(|card| rules.card(card).body.as_ref());
        let reach = radius.saturating_add(body.map_or(0, |body| body.radius));
        self[id].position.is_some_and(|place| arena::distance(place, centre) <= reach)
    }

    /// How many more the seat's zone holds, in all or in one lane. Heroes take no room.
    pub(crate) fn room(&self, rules: &Ruleset, seat: Seat, zone: Zone, lane: Option<u8>) -> usize {
        let frame = rules.frame();
        let limit = match zone {
            Zone::Board if lane.is_some() => frame.lane_limit,
            Zone::Board => frame.board_limit,
            Zone::Hand => frame.hand_limit,
            Zone::Secret => frame.secret_limit,
            _ => return usize::MAX,
        };
        let held = self.all().filter(|&(id, entity)| {
            (entity.zone, entity.owner) == (zone, seat)
                && lane.is_none_or(|lane| lane == entity.lane)
                && !self.is_hero(id)
        });
        (limit as usize).saturating_sub(held.count())
    }
}

impl std::ops::Index<EntityId> for State {
    type Output = Entity;

    fn index(&self, id: EntityId) -> &Entity {
        &self.entities[id.index()]
    }
}

impl std::ops::IndexMut<EntityId> for State {
    fn index_mut(&mut self, id: EntityId) -> &mut Entity {
        &mut self.entities[id.index()]
    }
}
