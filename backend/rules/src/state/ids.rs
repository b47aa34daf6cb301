//! The ids by which viewers know entities.

use super::{EntityId, State, Zone};
use crate::{
    Ruleset, Seat, SeatSet, Viewer,
    compiled::SeenBy,
    limits::MAX_ENTITIES,
    viewer::{Observer, ViewerIds},
};

impl State {
    pub(crate) fn ids(&self, id: EntityId) -> ViewerIds {
        let further = self.further_ids.get(id.index()).copied().unwrap_or_default();
        ViewerIds { first: self[id].ids, further }
    }

    /// The id by which the observer knows the entity, or 0 if it has none.
    #[inline]
    pub(crate) fn id_for(&self, observer: Observer, id: EntityId) -> u32 {
        match observer {
            Observer::Viewer(viewer) => match viewer.id_index() {
                Ok(first) => self[id].ids[first],
                Err(further) => self.further_ids[id.index()][further],
            },
            Observer::Audit if self[id].zone != Zone::Seat => id.0.into(),
            // Seat 0's index is 0, which stands for no entity.
            Observer::Audit if self[id].is_listed() => (MAX_ENTITIES + id.index()) as u32,
            Observer::Audit => 0,
        }
    }

    pub(crate) fn id_mut(&mut self, viewer: Viewer, id: EntityId) -> &mut u32 {
        match viewer.id_index() {
            Ok(first) => &mut self[id].ids[first],
            Err(further) => &mut self.further_ids[id.index()][further],
        }
    }

    /// The id under which the observer's view lists the entity, or 0.
    pub(crate) fn listed_id(&self, observer: impl Into<Observer>, id: EntityId) -> u32 {
        if self[id].is_listed() { self.id_for(observer.into(), id) } else { 0 }
    }

    /// The entity that the seat's view lists under this id.
    pub(crate) fn known_as(&self, seat: Seat, known: u32) -> Option<EntityId> {
        if known == 0 {
            return None;
        }
        let index = match Viewer::Seat(seat).id_index() {
            Ok(at) => self.entities.iter().position(|it| it.ids[at] == known && it.is_listed()),
            Err(at) => {
                let mut both = self.further_ids.iter().zip(&self.entities);
                both.position(|(ids, it)| ids[at] == known && it.is_listed())
            }
        };
        Some(EntityId(index? as u16))
    }

    /// The card that the seat's view shows under this id.
    pub fn card_known_as(&self, seat: Seat, known: u32) -> Option<u32> {
        let entity = &self[self.known_as(seat, known)?];
        entity.card.filter(|_| entity.face_visible_to().has(seat.into())).map(|card| card.0.into())
    }

    /// Gives the entity a new id for each viewer that has come to see it, and takes its id away
    /// from each viewer that no longer does.
    pub(crate) fn show_to(&mut self, rules: &Ruleset, id: EntityId, seen_by: SeenBy) {
        let tells_team = match seen_by {
            SeenBy::Team => true,
            SeenBy::All => rules.game().team_sees_secrets || self[id].zone.is_of_team(rules),
            _ => false,
        };
        let insiders = |owner| if tells_team { self.team_of(owner) } else { SeatSet::only(owner) };
        self[id].insiders = self[id].owner.map(insiders).unwrap_or_default();
        self[id].seen_by = seen_by;
        let audience = self[id].visible_to();
        for viewer in Viewer::all(self.seats()) {
            if !audience.has(viewer.into()) {
                *self.id_mut(viewer, id) = 0;
            } else if *self.id_mut(viewer, id) == 0 {
                self.last_ids[viewer] += 1;
                *self.id_mut(viewer, id) = self.last_ids[viewer];
            }
        }
    }
}
