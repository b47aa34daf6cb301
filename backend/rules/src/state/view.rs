//! Views. This is the only code that decides what a viewer may know of a state.

use carom_protocol as wire;

use super::{Entity, EntityId, State, Zone};
use crate::{Ruleset, Seat, Viewer, viewer::Observer};

/// The values without their trailing zeros, which is how the wire carries them.
pub(crate) fn trimmed(values: impl IntoIterator<Item = i32>) -> Vec<i32> {
    // Many lists are all zeros, and then take no memory.
    let (values, mut kept) = (values.into_iter(), Vec::new());
    let most = values.size_hint().0;
    for (index, value) in values.enumerate().filter(|&(_, value)| value != 0) {
        kept.reserve_exact(most.saturating_sub(kept.len()));
        kept.resize(index, 0);
        kept.push(value);
    }
    kept
}

impl State {
    pub fn view(&self, rules: &Ruleset, viewer: Viewer) -> wire::View {
        self.view_for(rules, viewer.into())
    }

    /// A view with every hand, secret and face, under the ids of [`State::dump`]. For audit only.
    pub fn view_all(&self, rules: &Ruleset) -> wire::View {
        self.view_for(rules, Observer::Audit)
    }

    fn view_for(&self, rules: &Ruleset, observer: Observer) -> wire::View {
        let mut seats = self.seats.map(|seat, held| wire::SeatView {
            resources: trimmed(self.resources(rules, seat).iter().copied()),
            acts: held.acts,
            choosing: held.choice.is_some(),
            ..wire::SeatView::default()
        });
        let is_shown =
            |entity: &Entity| entity.zone.is_listed() && entity.visible_to().has(observer);
        let mut entities =
            Vec::with_capacity(self.entities.iter().filter(|it| is_shown(it)).count());
        let in_rows = self.in_rows(rules);
        for (id, entity) in self.all() {
            let counts = &mut seats[entity.owner];
            match entity.zone {
                Zone::Deck => counts.deck_count += 1,
                Zone::Hand => counts.hand_count += 1,
                Zone::Secret => counts.secret_count += 1,
                Zone::Discard => counts.discard_count += 1,
                _ => {}
            }
            if is_shown(entity) {
                entities.push(wire::Entity {
                    slot: slot(&in_rows, id),
                    ..self.show(rules, observer, id)
                });
            }
        }
        entities.sort_unstable_by_key(|entity| entity.id);
        wire::View { turn: self.turn, seats: seats.into_values().collect(), entities }
    }

    pub(crate) fn resources(&self, rules: &Ruleset, seat: Seat) -> &[i32] {
        &self.seat(seat).pools[..rules.compiled.resources.len()]
    }

    fn show(&self, rules: &Ruleset, observer: Observer, id: EntityId) -> wire::Entity {
        let entity = &self[id];
        let mut shown = wire::Entity {
            id: self.id_for(observer, id),
            owner: entity.owner.number(),
            zone: entity.zone.on_wire().into(),
            position: entity.position,
            lane: entity.lane.into(),
            ..wire::Entity::default()
        };
        if entity.face_visible_to().has(observer) {
            let tags = self.tags(rules, id);
            let slots = 0..rules.catalogue().stats.len();
            shown.card = entity.card.map(|card| card.0.into());
            shown.stats = trimmed(slots.map(|slot| self.stat(rules, id, slot)));
            shown.tags =
                (0..64 - tags.leading_zeros()).filter(|tag| tags >> tag & 1 == 1).collect();
            shown.metadata = entity.metadata.and_then(|index| self.metadata_for(observer, index));
        }
        shown
    }

    fn metadata_for(&self, observer: Observer, index: u16) -> Option<wire::Metadata> {
        let (seat, text) = &self.metadata[usize::from(index)];
        if observer == Observer::from(*seat) {
            return Some(text.clone());
        }
        // An empty message would still tell the other seat that there is private text.
        (!text.public_text.is_empty()).then(|| wire::Metadata {
            public_text: text.public_text.clone(),
            private_text: String::new(),
        })
    }

    /// The entity's row, which is its owner's side of its lane. A hero has none, and nor has an
    /// entity that is off the board.
    fn row(&self, id: EntityId) -> Option<(Seat, u8)> {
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

    /// The entities that have a slot in a row. In an arena none has, since each has a position
    /// instead.
    fn in_rows(&self, rules: &Ruleset) -> Vec<InRow> {
        if rules.catalogue().arena.is_some() {
            return Vec::new();
        }
        let mut in_rows = Vec::with_capacity(16);
        in_rows.extend(self.all().filter_map(|(id, entity)| {
            Some(InRow { id, row: self.row(id)?, arrival: entity.arrival })
        }));
        in_rows
    }
}

struct InRow {
    id: EntityId,
    row: (Seat, u8),
    arrival: u32,
}

/// The entity's slot, which is how many in its row arrived before it.
fn slot(in_rows: &[InRow], id: EntityId) -> u32 {
    in_rows.iter().find(|own| own.id == id).map_or(0, |own| {
        in_rows.iter().filter(|other| other.row == own.row && other.arrival < own.arrival).count()
    }) as u32
}
