//! Everything about one match, as one plain value. To save it, clone it.

mod cost;
mod dump;
mod entities;
mod entity;
mod hash;
mod ids;
mod memories;
mod modifiers;
mod pending;
mod phases;
mod places;
mod scope;
mod teams;
mod turn_order;
mod uses;
mod view;
mod zone;

use std::sync::Arc;

use carom_protocol as wire;
pub use dump::{Dump, DumpLine};
pub(crate) use entities::{Entities, EntityIds};
pub(crate) use entity::{Entity, EntityId};
pub(crate) use memories::Remembered;
pub(crate) use modifiers::{Change, GrantId, Modifier, Modifiers};
pub(crate) use pending::{
    Choice, Continuation, Delayed, HitHandler, Motion, PendingWork, QueuedTrigger, RunningEffect,
    TurnAction,
};
pub(crate) use phases::{Exits, NextUp, PhaseList, PhaseState, PlayStack, StackedPlay, Window};
pub(crate) use scope::{Aim, EventFacts, Item, Scope, Value};
pub(crate) use turn_order::{NextTurn, Table, TurnOrder};
pub(crate) use uses::{Usable, UseCount, UseKey};
pub(crate) use view::trimmed;
pub(crate) use zone::Zone;

use crate::{
    PerSeat, Ruleset, Seat, SeatSet,
    dice::Dice,
    engine::Engine,
    format::Format,
    limits::{MAX_ENTITIES, MAX_NUMBER},
    limits_reached::LimitsReached,
    nodes::CardId,
    viewer::{FurtherIds, ViewerIds},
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
    pub(crate) entities: Entities,
    /// For each entity, its ids for the seats from 2 on. Empty in a match that has none.
    pub(crate) further_ids: Vec<FurtherIds>,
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
    /// `None` in a game of plain turns.
    pub(crate) phases: Option<Box<PhaseState>>,
    /// In order of entity and then of name.
    pub(crate) memories: Vec<Remembered>,
    /// Oldest first.
    pub(crate) delayed: Vec<Delayed>,
    /// The work of the setup and of every step.
    pub(crate) work: u64,
    pub(crate) limits_reached: LimitsReached,
    /// The last step ended with no death and no end condition due, and nothing has changed since. It
    /// only saves work, and is not hashed.
    pub(crate) is_at_rest: bool,
    /// No aura that now works would change with damage, healing or a payment. Likewise not hashed.
    pub(crate) auras_ignore_amounts: bool,
    pub(crate) motion: Option<Box<Motion>>,
    pub(crate) scenario: Option<usize>,
    pub(crate) format: Format,
    pub(crate) outcome: Option<wire::Outcome>,
    /// The metadata of deck cards, each with the seat that brought it. It has no bearing on play.
    pub(crate) metadata: Arc<[(Seat, wire::Metadata)]>,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct SeatState {
    /// The seat's resources, and then its counters.
    pub pools: Vec<i32>,
    pub hero: Option<EntityId>,
    /// Whether it is this seat's turn.
    pub acts: bool,
    /// How many plays the seat has made in this turn.
    pub plays: u32,
    pub choices_asked: u32,
    pub choice: Option<Box<Choice>>,
    /// Whether a `win` effect has named the seat.
    pub won: bool,
    /// From 1, or 0 in a game with no seatings.
    pub team: u8,
    /// 0 while the seat is in the match. Later eliminations have higher numbers.
    pub eliminated: u8,
    /// Whether it was eliminated by leaving, and so has no share in its team's result.
    pub has_left: bool,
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

    /// Whether the seat may play in this turn or, in a game with phases, in the open window.
    pub fn acts(&self, seat: Seat) -> bool {
        match &self.phases {
            Some(phases) => phases.window.is_some_and(|window| window.seats.contains(seat)),
            None => self.seat(seat).acts,
        }
    }

    /// Every seat that [`Self::acts`].
    pub(crate) fn acting(&self) -> SeatSet {
        match &self.phases {
            Some(phases) => phases.window.map(|window| window.seats).unwrap_or_default(),
            None => self.seats.seats_where(|seat| seat.acts),
        }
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

    /// The limits that the setup and the steps have run into.
    pub fn limits_reached(&self) -> &LimitsReached {
        &self.limits_reached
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

    /// Every seat, and then `None` for the owner of what is neutral.
    pub(crate) fn owners(&self) -> impl Iterator<Item = Option<Seat>> + use<> {
        self.seats().into_iter().map(Some).chain([None])
    }

    /// A state in turn 1 whose seats have no cards. `teams` has a team for each seat.
    pub(crate) fn empty(rules: &Ruleset, teams: &[u32], seed: [u8; 32]) -> Self {
        let mut pools: Vec<_> = rules.compiled.resources.iter().map(|pool| pool.start).collect();
        pools.resize(pools.len() + rules.compiled.counters.len(), 0);
        let seat = |seat: Seat| {
            let team = if rules.has_seatings() { teams[seat.index()] as u8 } else { 0 };
            SeatState { pools: pools.clone(), team, ..SeatState::default() }
        };
        let seats = SeatSet::of_match(teams.len()).expect("a seating has from 1 to 8 seats");
        let mut state = Self::with_seats(PerSeat::from_fn(seats, seat), seed);
        for seat in seats {
            state.add(None, seat, Zone::Seat);
        }
        if rules.compiled.schedule.is_some() {
            state.phases = Some(Box::default());
        }
        state.start_in_turn(rules, 1);
        state
    }

    /// A state with no entity, not even those that stand for the seats.
    fn with_seats(seats: PerSeat<SeatState>, seed: [u8; 32]) -> Self {
        Self {
            engine: Engine::LATEST,
            dice: Dice::new(seed),
            turn: 1,
            seats,
            entities: Entities::default(),
            further_ids: Vec::new(),
            modifiers: Modifiers::default(),
            aura_modifiers: Modifiers::default(),
            uses: Vec::new(),
            grants: 0,
            arrivals: 0,
            last_ids: ViewerIds::default(),
            pending: PendingWork::default(),
            phases: None,
            memories: Vec::new(),
            delayed: Vec::new(),
            work: 0,
            limits_reached: LimitsReached::default(),
            is_at_rest: false,
            auras_ignore_amounts: false,
            motion: None,
            scenario: None,
            format: Format::NONE,
            outcome: None,
            metadata: Arc::default(),
        }
    }

    /// Makes this the state's first turn, as if each before it had gone to the next seat.
    pub(crate) fn start_in_turn(&mut self, rules: &Ruleset, turn: u32) {
        let (seat_count, leader) = (self.seats.seat_count() as u32, self.leader_of(turn));
        if let Some(phases) = &mut self.phases {
            let in_a_round = if rules.catalogue().alternate_turns { seat_count } else { 1 };
            phases.active = leader;
            phases.round = turn.div_ceil(in_a_round);
            (phases.order.last, phases.order.taken) = (phases.active, (turn - 1) % in_a_round + 1);
        }
        self.set_turn(rules, turn);
    }

    pub(crate) fn set_turn(&mut self, rules: &Ruleset, turn: u32) {
        self.turn = turn;
        let leader = self.active_seat();
        for (seat, held) in self.seats.iter_mut() {
            held.acts = seat == leader || !rules.catalogue().alternate_turns;
            held.plays = 0;
        }
    }

    /// The seat whose turn it is, or that goes first if all seats act. In a game of plain turns it
    /// moves on by one in each turn.
    pub(crate) fn active_seat(&self) -> Seat {
        match &self.phases {
            Some(phases) => phases.active,
            None => self.leader_of(self.turn),
        }
    }

    fn leader_of(&self, turn: u32) -> Seat {
        Seat::new((turn - 1) % self.seats.seat_count() as u32).unwrap_or_default()
    }

    /// The seat that an entity's text speaks for: its owner, or else the seat whose turn it is.
    pub(crate) fn seat_of(&self, id: EntityId) -> Seat {
        self[id].owner.unwrap_or_else(|| self.active_seat())
    }

    pub(crate) fn seat(&self, seat: Seat) -> &SeatState {
        &self.seats[seat]
    }

    pub(crate) fn seat_mut(&mut self, seat: Seat) -> &mut SeatState {
        &mut self.seats[seat]
    }

    pub(crate) fn choosing_seats(&self) -> SeatSet {
        self.seats.seats_where(|seat| seat.choice.is_some())
    }

    pub(crate) fn is_choosing(&self) -> bool {
        self.seats.values().any(|seat| seat.choice.is_some())
    }

    pub(crate) fn is_hero(&self, id: EntityId) -> bool {
        self[id].owner.is_some_and(|owner| self.seat(owner).hero == Some(id))
    }

    /// Makes an entity, for which no viewer has an id yet. None if the match has too many.
    pub(crate) fn add(
        &mut self,
        card: Option<CardId>,
        owner: impl Into<Option<Seat>>,
        zone: Zone,
    ) -> Option<EntityId> {
        let entity = Entity::new(card, owner.into(), zone, self.next_arrival());
        if let Some(index) = self.entities.iter().position(|old| old.zone == Zone::Vacant) {
            self.entities[index] = entity;
            if let Some(ids) = self.further_ids.get_mut(index) {
                *ids = FurtherIds::default();
            }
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
        if self.seats.seat_count() > 2 {
            self.further_ids.push(FurtherIds::default());
        }
        Some(EntityId(self.entities.len() as u16 - 1))
    }

    pub(crate) fn next_arrival(&mut self) -> u32 {
        self.arrivals += 1;
        self.arrivals
    }

    pub(crate) fn all(&self) -> impl Iterator<Item = (EntityId, &Entity)> {
        self.entities.iter().enumerate().map(|(index, entity)| (EntityId(index as u16), entity))
    }

    /// The entities on the board, oldest first.
    #[inline]
    pub(crate) fn board(&self, rules: &Ruleset) -> &[EntityId] {
        &self.entities.roster(rules).board
    }

    /// The entities that fit, oldest first. They are not in order of index, because that would
    /// reveal a card's place in a deck list.
    pub(crate) fn oldest_first(&self, fits: impl Fn(&Entity) -> bool) -> Vec<EntityId> {
        let mut found = Vec::new();
        for (id, _) in self.all().filter(|(_, entity)| fits(entity)) {
            // The first allocation is large enough for most lists.
            if found.is_empty() {
                found.reserve(16);
            }
            found.push(id);
        }
        found.sort_unstable_by_key(|&id| self[id].arrival);
        found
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
