//! Finding a card room on the board, and the effects that rearrange it: `swap`, `close` and `open`.

use carom_protocol::{EventKind, Point};

use super::{
    FullEvent, Resolver,
    operations::EffectResult,
    zones::{Anchor, Placement},
};
use crate::{
    compiled::Event,
    grid::Cell,
    nodes::{ABSENT, NodeId},
    state::{EntityId, EventFacts, Scope, Zone},
    work,
};

impl Resolver<'_> {
    /// The lane, the cell and the place in the arena that the entity would get.
    pub(super) fn find_room_on_board(
        &self,
        id: EntityId,
        placement: Placement,
        stays: bool,
    ) -> Option<(u8, Cell, Option<Point>)> {
        let lane =
            if self.state.is_hero(id) { Some(0) } else { self.free_lane(id, placement, stays) };
        let side = placement.owner.unwrap_or_default();
        let place = self.free_place(id, side, placement.at.or(self.state[id].position));
        Some((lane?, self.free_cell(id, placement)?, place?))
    }

    fn free_lane(&self, id: EntityId, placement: Placement, stays: bool) -> Option<u8> {
        let (lanes, own) = (self.rules.catalogue().lanes.len() as u8, self.state[id].lane);
        let has_room = |&lane: &u8| {
            self.meter.charge(self.state.entities_work());
            (stays && lane == own)
                || self.state.room(self.rules, placement.owner, Zone::Board, Some(lane)) > 0
        };
        match placement.lane.or((own != 0).then_some(own.into())) {
            _ if lanes == 0 => Some(0),
            Some(wanted) => (1..=lanes).find(|&lane| i32::from(lane) == wanted).filter(has_room),
            None => (1..=lanes).find(has_room),
        }
    }

    /// `Some(0)` means that the entity takes no cell.
    fn free_cell(&self, id: EntityId, placement: Placement) -> Option<Cell> {
        let (rules, entity) = (self.rules, &self.state[id]);
        if let Some(cell) = placement.cell {
            return self.first_with_room(Some(id), [cell]);
        }
        if entity.zone == Zone::Board {
            return Some(entity.cell);
        }
        if entity.card.is_none_or(|card| rules.card(card).play.cells == ABSENT) {
            return Some(0);
        }
        let hero = placement.owner.and_then(|owner| self.state.seat(owner).hero);
        let anchors = [
            placement.anchor.map_or(0, Anchor::cell),
            entity.cell,
            hero.map_or(0, |it| self.state[it].cell),
        ];
        let anchor = anchors.into_iter().find(|&cell| cell != 0);
        let mut cells: Vec<_> = rules.grid.cells().collect();
        self.meter.charge(work::each(cells.len(), 2 * work::SORTED));
        // Only the ruleset knows which terrain can be stood on, so plain cells come first.
        cells.sort_by_cached_key(|&cell| {
            (rules.terrain(cell).is_some(), anchor.map(|it| rules.grid.steps(it, cell)))
        });
        if let Some(Anchor::On(cell)) = placement.anchor {
            cells.insert(0, cell);
        }
        self.first_with_room(Some(id), cells)
    }

    /// The first of these cells that has room for one more, not counting `mover`.
    pub(super) fn first_with_room(
        &self,
        mover: Option<EntityId>,
        cells: impl IntoIterator<Item = Cell>,
    ) -> Option<Cell> {
        let room = self.state.room_on_cells(self.rules, mover);
        self.meter.charge(self.state.entities_work() + work::pass(room.len()));
        cells.into_iter().find(|&cell| room[usize::from(cell)] > 0)
    }

    pub(super) fn move_to_slot(&mut self, id: EntityId, slot: u32) {
        if self.state.slot(id).is_some() {
            self.meter.charge(8 * self.state.entities_work());
            self.state.move_to_slot(id, slot);
        }
    }

    pub(super) fn swap(&mut self, scope: &Scope, pair: NodeId) -> EffectResult {
        let entities = self.read(scope, |evaluator| evaluator.entities(pair));
        let [a, b, ..] = entities[..] else { return EffectResult::default() };
        self.meter.charge(4 * self.state.entities_work());
        let lanes = [a, b].map(|id| self.state[id].lane);
        match (self.state[a].zone, self.state[b].zone) {
            (Zone::Lane, Zone::Lane) => self.swap_lanes(lanes),
            (Zone::Board, Zone::Board) if self.can_swap(a, b) && self.can_swap(b, a) => {
                self.swap_places(a, b)
            }
            _ => return EffectResult::default(),
        }
        let swapped =
            FullEvent { source: self.snapshot(a), ..self.event_about(EventKind::Swapped, b) };
        let cause = self.emit(scope.cause, swapped);
        for (id, lane) in [a, b].into_iter().zip(lanes) {
            if self.state[id].zone == Zone::Board {
                self.queue_triggers(
                    cause,
                    Event::Move,
                    EventFacts { amount: lane.into(), ..EventFacts::about(id) },
                );
            }
        }
        vec![a, b].into()
    }

    fn swap_lanes(&mut self, [a, b]: [u8; 2]) {
        for entity in self.state.entities.iter_mut() {
            if matches!(entity.zone, Zone::Board | Zone::Lane) && [a, b].contains(&entity.lane) {
                entity.lane = if entity.lane == a { b } else { a };
            }
        }
    }

    /// Whether the entity can take the other's place. Each keeps its side, and a hero has no lane.
    fn can_swap(&self, id: EntityId, other: EntityId) -> bool {
        let (own, theirs) = (&self.state[id], &self.state[other]);
        let has_room = || {
            own.owner == theirs.owner
                || self.state.room(self.rules, own.owner, Zone::Board, Some(theirs.lane)) > 0
        };
        let keeps_lane = own.lane == theirs.lane || own.lane == 0 || theirs.lane == 0;
        own.position.is_some() == theirs.position.is_some()
            && (keeps_lane || (!self.state.is_closed(self.rules, theirs.lane) && has_room()))
    }

    fn swap_places(&mut self, a: EntityId, b: EntityId) {
        let before = [self.state[b].clone(), self.state[a].clone()];
        let in_rows = !self.state.is_hero(a) && !self.state.is_hero(b);
        for (id, other) in [a, b].into_iter().zip(before) {
            self.remove_body(id);
            let entity = &mut self.state[id];
            (entity.cell, entity.position) = (other.cell, other.position);
            if in_rows {
                entity.lane = other.lane;
            }
            if in_rows && entity.owner == other.owner {
                entity.row_key = other.row_order();
            }
        }
        // A larger body may not fit where the other stood.
        for id in [a, b] {
            let wanted = self.state[id].position;
            self.state[id].position =
                self.free_place(id, self.state.seat_of(id), wanted).unwrap_or(wanted);
            self.add_body(id);
        }
    }

    /// Closes or opens the lane that the entity is, or stands in.
    pub(super) fn set_closed(&mut self, cause: u32, id: EntityId, closed: bool) -> bool {
        self.meter.charge(self.state.entities_work());
        let Some(lane) = self.state.lane_entity(self.state[id].lane) else { return false };
        let changes = std::mem::replace(&mut self.state[lane].closed, closed) != closed;
        if changes {
            self.emit(
                cause,
                FullEvent {
                    amount: closed.into(),
                    ..self.event_about(EventKind::LaneClosed, lane)
                },
            );
        }
        changes
    }
}
