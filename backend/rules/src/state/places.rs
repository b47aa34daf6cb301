//! Where things stand on the board: rows, lanes, cells and the arena.

use carom_protocol as wire;

use super::{Entity, EntityId, State, Zone};
use crate::{Ruleset, Seat, arena};

/// One owner's side of a lane.
pub(super) type Row = (Option<Seat>, u8);

impl State {
    /// The entity's row. A hero has none, and nor has an entity that is off the board.
    pub(super) fn row(&self, id: EntityId) -> Option<Row> {
        let entity = &self[id];
        (entity.zone == Zone::Board && !self.is_hero(id)).then_some((entity.owner, entity.lane))
    }

    /// The other entities in this entity's row.
    pub(crate) fn row_mates(&self, id: EntityId) -> impl Iterator<Item = EntityId> {
        let own = self.row(id);
        let candidates = if own.is_some() { self.entities.len() } else { 0 };
        let all = (0..candidates as u16).map(EntityId);
        all.filter(move |&other| other != id && self.row(other) == own)
    }

    /// The entity's place in its row, from 1 at the left.
    pub(crate) fn slot(&self, id: EntityId) -> Option<u32> {
        self.row(id)?;
        let order = self[id].row_order();
        Some(1 + self.row_mates(id).filter(|&other| self[other].row_order() < order).count() as u32)
    }

    /// The slot to the right of an entity, once `mover` has left its own. One that has just died still
    /// leaves its gap.
    pub(crate) fn slot_beside(&self, id: EntityId, mover: Option<EntityId>) -> Option<u32> {
        let (entity, is_dead) = (&self[id], self[id].zone == Zone::Discard);
        let row = if is_dead { (entity.owner, entity.lane) } else { self.row(id)? };
        let is_left = |&(other, it): &(EntityId, &Entity)| {
            Some(other) != mover
                && self.row(other) == Some(row)
                && it.row_order() <= entity.row_order()
        };
        Some(1 + self.all().filter(is_left).count() as u32)
    }

    /// Moves the entity to a slot of its row, or to the nearer end. The others keep their order.
    pub(crate) fn move_to_slot(&mut self, id: EntityId, slot: u32) {
        let mut row: Vec<_> = self.row_mates(id).collect();
        row.sort_unstable_by_key(|&other| self[other].row_order());
        row.insert((slot.saturating_sub(1) as usize).min(row.len()), id);
        let mut keys: Vec<_> = row.iter().map(|&member| self[member].row_order()).collect();
        keys.sort_unstable();
        row.into_iter().zip(keys).for_each(|(member, key)| self[member].row_key = key);
    }

    pub(crate) fn side(&self, rules: &Ruleset, seat: Seat) -> arena::Side {
        arena::Side::of(rules.catalogue().arena.as_ref(), seat, self.seats.seat_count())
    }

    pub(crate) fn lane_entity(&self, lane: u8) -> Option<EntityId> {
        self.all().find(|(_, it)| it.zone == Zone::Lane && it.lane == lane).map(|(id, _)| id)
    }

    pub(crate) fn is_closed(&self, rules: &Ruleset, lane: u8) -> bool {
        rules.has_lane_entities && self.lane_entity(lane).is_some_and(|id| self[id].closed)
    }

    /// For each cell's number, how many more entities it has room for. `except` takes no room.
    pub(crate) fn room_on_cells(&self, rules: &Ruleset, except: Option<EntityId>) -> Vec<u8> {
        let count = rules.grid.cells().last().unwrap_or(0);
        let mut room = vec![rules.game().cell_limit as u8; usize::from(count) + 1];
        for (id, entity) in self.all() {
            if entity.zone == Zone::Board && Some(id) != except {
                let left = &mut room[usize::from(entity.cell)];
                *left = left.saturating_sub(1);
            }
        }
        room
    }

    pub(crate) fn set_cell(&mut self, rules: &Ruleset, id: EntityId, number: u32) {
        self[id].cell = rules.grid.cell(number).unwrap_or_default();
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
}
