//! Cards going from zone to zone.

use carom_protocol::{EventKind, Point};

use super::{FullEvent, Resolver, events::EntitySnapshot};
use crate::{
    Limit, Seat,
    compiled::{Destination, Event},
    grid::Cell,
    state::{EntityId, EventFacts, Item, Modifier, Scope, Zone},
    viewer::Audience,
    work,
};

/// Where to put a card. A lane, a cell or a place that is left out stays as it is, or else is any that
/// has room.
#[derive(Clone, Copy)]
pub(super) struct Placement {
    /// `None` makes the card neutral. So does a shared zone, whoever is named here.
    pub owner: Option<Seat>,
    pub into: Destination,
    pub lane: Option<i32>,
    pub at: Option<Point>,
    pub cell: Option<Cell>,
    /// Where a new arrival goes if there is no `cell`.
    pub anchor: Option<Anchor>,
    pub slot: Option<u32>,
    pub face_down: bool,
}

impl Placement {
    pub fn new(owner: impl Into<Option<Seat>>, into: Destination) -> Self {
        let owner = owner.into();
        Self {
            owner,
            into,
            lane: None,
            at: None,
            cell: None,
            anchor: None,
            slot: None,
            face_down: false,
        }
    }
}

/// The cell from which the search for room starts.
#[derive(Clone, Copy)]
pub(super) enum Anchor {
    /// The nearest cell that has room, with plain cells ahead of any that have terrain.
    Near(Cell),
    /// This cell if it has room, whatever its terrain, and otherwise as `Near`.
    On(Cell),
}

impl Anchor {
    pub fn cell(self) -> Cell {
        let (Self::Near(cell) | Self::On(cell)) = self;
        cell
    }
}

/// A card has gone from one zone to another.
pub(super) struct ZoneChange {
    pub entity: EntityId,
    from: Zone,
    to: Zone,
}

impl Resolver<'_> {
    /// Moves a card without recording an event. If there is no room, the card stays and the result
    /// is false.
    pub(super) fn put(&mut self, id: EntityId, mut placement: Placement) -> bool {
        if !self.meter.charge(work::EFFECT + 2 * self.state.entities_work()) {
            return false;
        }
        let (from, last_owner) = (self.state[id].zone, self.state[id].owner);
        let to = Zone::from(placement.into);
        placement.owner = self.state.holder(self.rules, placement.owner, to);
        let takes_neutrals =
            matches!(to, Zone::Board | Zone::Discard) || self.rules.is_shared_zone(placement.into);
        if placement.owner.is_none() && !takes_neutrals {
            return false;
        }
        let stays = self.state[id].is_in(to, placement.owner);
        if !stays
            && (self.state.is_hero(id)
                || self.state.room(self.rules, placement.owner, to, None) == 0)
        {
            return false;
        }
        let (lane, cell, position) = match to {
            Zone::Board => {
                let Some(found) = self.find_room_on_board(id, placement, stays) else {
                    return false;
                };
                found
            }
            // A dead entity keeps its place and its modifiers until its triggers have run.
            Zone::Discard => (self.state[id].lane, self.state[id].cell, self.state[id].position),
            _ => (0, 0, None),
        };
        self.remove_body(id);
        if from != to {
            self.leave_zone(id);
        }
        if self.is_restored(from, to) {
            self.meter.charge(self.state.modifiers_work() + self.state.memories.len() as u64 / 8);
            self.state.restore(id);
        }
        if !stays || to != Zone::Board || lane != self.state[id].lane {
            let has_died = (from, to) == (Zone::Board, Zone::Discard) && self.rules.places_beside;
            self.state[id].row_key = if has_died { self.state[id].row_order() } else { 0 };
            self.state[id].arrival = self.state.next_arrival();
        }
        let turn = self.state.turn as u16;
        let entity = &mut self.state[id];
        entity.face_down = match to {
            Zone::Board => placement.face_down || entity.face_down,
            Zone::Stack | Zone::Declared(_) => {
                placement.face_down || (from == to && entity.face_down)
            }
            _ => false,
        };
        entity.arrival_turn = if stays { entity.arrival_turn } else { turn };
        (entity.zone, entity.owner) = (to, placement.owner);
        (entity.lane, entity.cell, entity.position) = (lane, cell, position);
        self.state.update_ids(self.rules, id);
        self.add_body(id);
        if let Some(slot) = placement.slot {
            self.move_to_slot(id, slot);
        }
        self.move_up(placement.owner, placement.into);
        self.show_new_top(last_owner, from);
        self.show_new_top(placement.owner, to);
        self.note_zone_change(id, from);
        self.auras_stale = true;
        true
    }

    fn is_restored(&self, from: Zone, to: Zone) -> bool {
        match from {
            Zone::Board | Zone::Stack => !matches!(to, Zone::Board | Zone::Discard),
            Zone::Declared(_) if from == to => false,
            _ => from.rules(self.rules).restores,
        }
    }

    fn show_new_top(&mut self, owner: Option<Seat>, zone: Zone) {
        let rules = zone.rules(self.rules);
        if rules.top_seen_by > rules.seen_by {
            self.meter.charge(8 * self.state.entities_work());
            self.state.show_zone(self.rules, owner, zone);
        }
    }

    pub(super) fn note_zone_change(&mut self, entity: EntityId, from: Zone) {
        let (rules, to) = (self.rules, self.state[entity].zone);
        if from != to
            && (rules.has_trigger_for(Event::Leave, false)
                || rules.has_trigger_for(Event::Enter, false)
                || self.tracer.is_some())
        {
            self.zone_changes.push(ZoneChange { entity, from, to });
        }
    }

    /// Queues the `leave` and `enter` triggers of the moves that have been made. They wait until the
    /// effect that made those is done, and until no event is half done.
    pub(super) fn queue_zone_triggers(&mut self) {
        if self.zone_changes.is_empty() || !self.proposals.is_empty() {
            return;
        }
        for ZoneChange { entity, from, to } in std::mem::take(&mut self.zone_changes) {
            for (event, zone) in [(Event::Leave, from), (Event::Enter, to)] {
                if let Some(about) = zone.destination().map(Destination::index) {
                    self.queue_triggers(
                        0,
                        event,
                        EventFacts { about, ..EventFacts::about(entity) },
                    );
                }
            }
        }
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
        let (before, was) = (EntitySnapshot::of(self.state, id), self.state[id].clone());
        if !self.put(id, placement) {
            return None;
        }
        let (entity, target) = (&self.state[id], Some(before.merged_with_current(self.state, id)));
        let mut full_event = FullEvent { target, ..FullEvent::new(kind, self.state.seat_of(id)) };
        // A move within a zone changes no count, so only those who see the card may learn of it.
        if matches!(was.zone, Zone::Declared(_)) && entity.is_in(was.zone, was.owner) {
            full_event.audience = was.visible_to().union(entity.visible_to());
        }
        if matches!(kind, EventKind::Moved | EventKind::Created) {
            full_event.zone = entity.zone;
        }
        if entity.zone == Zone::Board {
            (full_event.amount, full_event.position) = (entity.lane.into(), entity.position);
            full_event.cell = entity.cell;
        }
        Some(self.emit(cause, full_event))
    }

    /// Carries out `move` for one card. A card that is moved to a full hand is discarded. Only a
    /// play puts a card on the stack.
    pub(super) fn transfer(&mut self, cause: u32, id: EntityId, placement: Placement) -> bool {
        let (from, lane) = (self.state[id].zone, self.state[id].lane);
        let is_movable =
            from.holds_cards() && from != Zone::Lane && !self.state.is_stacked_ability(id);
        if !is_movable || placement.into == Destination::Stack {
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
        scope: &Scope,
        model: Item,
        is_copy: bool,
        placement: Placement,
    ) -> Option<EntityId> {
        let card = match model {
            Item::Card(card) => card,
            Item::Entity(id) => self.state[id].card?,
            _ => return None,
        };
        let placement = Placement { face_down: self.must_hide_likeness_of(model), ..placement };
        if placement.face_down && placement.into == Destination::Discards {
            return None;
        }
        self.meter.charge(self.state.entities_work());
        let id = self.add_entity(Some(card), placement.owner, Zone::Nowhere)?;
        let on_board = placement.into == Destination::Board;
        let kind = if on_board { EventKind::Summoned } else { EventKind::Created };
        let Some(event_number) = self.put_and_emit(scope.cause, kind, id, placement) else {
            self.state[id].vacate();
            return None;
        };
        if let Some(model) = model.entity()
            && is_copy
        {
            for held in self.state.modifiers.of(model).to_vec() {
                if !self.meter.charge(work::LOOKUP + self.state.modifiers_work() / 4) {
                    break;
                }
                if !self.state.add_modifier(Modifier { entity: id, ..held }) {
                    self.note_limit(Limit::Modifiers);
                }
            }
            self.state[id].silenced = self.state[model].silenced;
            if on_board && self.state[model].zone == Zone::Board {
                self.state[id].wounds = self.state[model].wounds;
                self.state[id].temporary_life = self.state[model].temporary_life;
                self.state[id].full_life = self.state[model].full_life;
            }
        }
        let made = EventFacts { source: Some(scope.this), ..EventFacts::about(id) };
        self.queue_triggers(event_number, Event::Create, made);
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

    /// Puts a card in the discards for all to see, without running any trigger.
    pub(super) fn discard_without_triggers(&mut self, cause: u32, id: EntityId) -> Option<u32> {
        let placement = Placement::new(self.state[id].owner, Destination::Discards);
        self.put_and_emit(cause, EventKind::Discarded, id, placement)
    }

    pub(super) fn discard(&mut self, cause: u32, id: EntityId) -> bool {
        let is_held = |resolver: &Self| resolver.state[id].zone.is_held();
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
        if !was_face_down && !self.state[id].zone.is_held() {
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
