//! Everything about one match, as one plain value. To save it, clone it.

mod cost;
mod dump;
mod entity;
mod hash;
mod modifiers;
mod pending;
mod scope;
mod uses;
mod view;

use std::sync::Arc;

use carom_protocol as wire;
pub use dump::{Dump, DumpLine};
pub(crate) use entity::{Entity, EntityId, Zone};
pub(crate) use modifiers::{Change, GrantId, Modifier, Modifiers};
pub(crate) use pending::{
    Choice, Continuation, HitHandler, Motion, PendingWork, QueuedTrigger, RunningEffect, TurnAction,
};
pub(crate) use scope::{Aim, EventFacts, Item, Scope};
pub(crate) use uses::{Usable, UseCount, UseKey};
pub(crate) use view::trimmed;

use crate::{
    PerSeat, Ruleset, Seat, SeatSet, arena,
    dice::Dice,
    engine::Engine,
    limits::{MAX_ENTITIES, MAX_NUMBER},
    nodes::CardId,
    viewer::{Observer, ViewerIds},
};

/// A match in progress. Only [`step`](crate::step()) changes it.
#[derive(Clone, Debug)]
pub struct State {
    pub(crate) engine: Engine,
    pub(crate) dice: Dice,
    pub(crate) turn: u32,
    pub(crate) seats: PerSeat<SeatState>,
    /// Every entity. The first ones stand for the seats, so that a seat's triggers work as a card's
    /// do.
    pub(crate) entities: Vec<Entity>,
    pub(crate) modifiers: Modifiers,
    /// The modifiers that auras give at present.
    pub(crate) aura_modifiers: Modifiers,
    pub(crate) uses: Vec<UseCount>,
    /// The number of the latest [`GrantId::Effect`].
    pub(crate) grants: u32,
    /// The latest [`Entity::arrival`].
    pub(crate) arrivals: u32,
    /// The last id that each viewer has been given.
    pub(crate) last_ids: ViewerIds,
    pub(crate) pending: PendingWork,
    /// The work of the setup and of every step.
    pub(crate) work: u64,
    pub(crate) motion: Option<Box<Motion>>,
    pub(crate) scenario: Option<usize>,
    pub(crate) outcome: Option<wire::Outcome>,
    /// The metadata of deck cards, each with the seat that brought it. It has no bearing on play.
    pub(crate) metadata: Arc<[(Seat, wire::Metadata)]>,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct SeatState {
    /// The seat's resources, and then its counters.
    pub pools: Vec<i32>,
    pub hero: Option<EntityId>,
    pub acts: bool,
    /// How many plays the seat has made in this turn.
    pub plays: u32,
    pub choices_asked: u32,
    pub choice: Option<Box<Choice>>,
    /// Whether a `win` effect has named the seat.
    pub won: bool,
}

/// Clamps a number to [`MAX_NUMBER`] on either side of zero.
pub(crate) fn bounded(number: i64) -> i32 {
    number.clamp((-MAX_NUMBER).into(), MAX_NUMBER.into()) as i32
}

impl State {
    /// The engine version that the match has pinned.
    pub fn engine(&self) -> Engine {
        self.engine
    }

    /// The turn's number, from 1.
    pub fn turn(&self) -> u32 {
        self.turn
    }

    /// Whether the seat may play in this turn.
    pub fn acts(&self, seat: Seat) -> bool {
        self.seat(seat).acts
    }

    /// The id of the seat's open choice, if the match is waiting for it to answer one.
    pub fn choice(&self, seat: Seat) -> Option<u32> {
        self.seat(seat).choice.as_ref().map(|_| self.seat(seat).choices_asked)
    }

    /// How the match ended, once it has.
    pub fn outcome(&self) -> Option<wire::Outcome> {
        self.outcome
    }

    /// The work that has been counted towards the match's budget.
    pub fn work(&self) -> u64 {
        self.work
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

    /// A state in turn 1 whose seats have no cards.
    pub(crate) fn empty(rules: &Ruleset, seed: [u8; 32]) -> Self {
        let mut pools: Vec<_> = rules.compiled.resources.iter().map(|pool| pool.start).collect();
        pools.resize(pools.len() + rules.compiled.counters.len(), 0);
        let seat = SeatState { pools, ..SeatState::default() };
        let mut state = Self::with_seats(PerSeat::from_fn(|_| seat.clone()), seed);
        for seat in state.seats() {
            state.add(None, seat, Zone::Seat);
        }
        state.set_turn(rules, 1);
        state
    }

    /// A state with no entity, not even those that stand for the seats.
    fn with_seats(seats: PerSeat<SeatState>, seed: [u8; 32]) -> Self {
        Self {
            engine: Engine::LATEST,
            dice: Dice::new(seed),
            turn: 1,
            seats,
            entities: Vec::new(),
            modifiers: Modifiers::default(),
            aura_modifiers: Modifiers::default(),
            uses: Vec::new(),
            grants: 0,
            arrivals: 0,
            last_ids: ViewerIds::default(),
            pending: PendingWork::default(),
            work: 0,
            motion: None,
            scenario: None,
            outcome: None,
            metadata: Arc::default(),
        }
    }

    pub(crate) fn set_turn(&mut self, rules: &Ruleset, turn: u32) {
        self.turn = turn;
        let leader = self.leader_index();
        for (seat, held) in self.seats.iter_mut() {
            held.acts = seat.index() == leader || !rules.catalogue().alternate_turns;
            held.plays = 0;
        }
    }

    /// The index of the seat whose turn it is, or that goes first if all seats act. Each turn it
    /// moves on by one.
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

    /// Makes an entity, for which no viewer has an id yet. None if the match has too many.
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
            // Grow a little at a time, because doubling would leave most of a match's memory
            // unused.
            self.entities.reserve_exact(8);
        }
        self.entities.push(entity);
        Some(EntityId(self.entities.len() as u16 - 1))
    }

    pub(crate) fn next_arrival(&mut self) -> u32 {
        self.arrivals += 1;
        self.arrivals
    }

    /// Gives the entity a new id for each viewer that has come to see it, and takes its id away
    /// from each viewer that no longer does.
    pub(crate) fn update_ids(&mut self, id: EntityId) {
        let entity = &mut self.entities[id.index()];
        let audience = entity.visible_to();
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

    /// The entity that the seat's view lists under this id.
    pub(crate) fn known_as(&self, seat: Seat, id: u32) -> Option<EntityId> {
        let is_it = |entity: &Entity| entity.ids.seats[seat] == id && entity.zone.is_listed();
        self.all().find(|(_, entity)| id != 0 && is_it(entity)).map(|(id, _)| id)
    }

    pub(crate) fn all(&self) -> impl Iterator<Item = (EntityId, &Entity)> {
        self.entities.iter().enumerate().map(|(index, entity)| (EntityId(index as u16), entity))
    }

    /// The entities that fit, oldest first. They are not in order of index, because that would
    /// reveal a card's place in a deck list.
    pub(crate) fn oldest_first(&self, fits: impl Fn(&Entity) -> bool) -> Vec<EntityId> {
        self.oldest_first_by_id(|_, entity| fits(entity))
    }

    pub(crate) fn oldest_first_by_id(
        &self,
        fits: impl Fn(EntityId, &Entity) -> bool,
    ) -> Vec<EntityId> {
        let mut found = Vec::new();
        for (id, _) in self.all().filter(|&(id, entity)| fits(id, entity)) {
            // The first allocation is large enough for most lists.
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
    pub(crate) fn set_position(&mut self, rules: &Ruleset, id: EntityId, at: wire::Point) {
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

    /// How many more cards the seat's zone has room for, in all or in one lane. Heroes take no
    /// room.
    pub(crate) fn room(&self, rules: &Ruleset, seat: Seat, zone: Zone, lane: Option<u8>) -> usize {
        let game = rules.game();
        let limit = match zone {
            Zone::Board if lane.is_some() => game.lane_limit,
            Zone::Board => game.board_limit,
            Zone::Hand => game.hand_limit,
            Zone::Secret => game.secret_limit,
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

    #[inline]
    fn index(&self, id: EntityId) -> &Entity {
        &self.entities[id.index()]
    }
}

impl std::ops::IndexMut<EntityId> for State {
    #[inline]
    fn index_mut(&mut self, id: EntityId) -> &mut Entity {
        &mut self.entities[id.index()]
    }
}
