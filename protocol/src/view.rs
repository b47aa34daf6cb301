//! A view's hash and deltas.

use crate::{Entity, EntityPatch, Memory, View, ViewDelta};

/// A delta named an entity that the view does not have, so the view is out of step.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("the delta names entity {0}, which is not in the view")]
pub struct UnknownEntity(pub u32);

impl View {
    /// The entity with this id.
    pub fn entity(&self, id: u32) -> Option<&Entity> {
        self.index_of(id).ok().map(|index| &self.entities[index])
    }

    /// The window for a command to name: 0 in a game with no phases.
    pub fn window_id(&self) -> u32 {
        self.window.map_or(0, |window| window.id)
    }

    /// CRC-32 over the field list that view.proto freezes for `carom.v1`.
    pub fn view_hash(&self) -> u32 {
        let mut words = HashInput(Vec::with_capacity(128 + 64 * self.entities.len()));
        words.push([self.turn, self.seats.len() as u32]);
        for seat in &self.seats {
            words.list(seat.resources.iter().map(|value| value.cast_unsigned()));
            words.push([seat.deck_count, seat.hand_count, seat.secret_count, seat.discard_count]);
            words.push([seat.acts.into(), seat.choosing.into()]);
        }
        words.push([self.entities.len() as u32]);
        for entity in &self.entities {
            let card = entity.card.map_or(0, |card| card.wrapping_add(1));
            let position = entity.position.unwrap_or_default();
            words.push([entity.id, card, entity.owner, entity.zone.cast_unsigned()]);
            words.list(entity.stats.iter().map(|value| value.cast_unsigned()));
            words.list(entity.tags.iter().copied());
            words.push([entity.position.is_some().into()]);
            words.push([position.x.cast_unsigned(), position.y.cast_unsigned()]);
            words.push([entity.lane, entity.slot]);
        }
        crc32fast::hash(&words.0)
    }

    /// CRC-32 over the fields of level 2, as view.proto lists them.
    pub fn extended_hash(&self) -> u32 {
        let mut words = HashInput(Vec::with_capacity(128 + 32 * self.entities.len()));
        let window = self.window.unwrap_or_default();
        words.push([window.id, window.phase, window.policy.cast_unsigned()]);
        words.push([window.secret.into(), window.response.into()]);
        words.push([window.round, window.active_seat]);
        words.list(self.zone_counts.iter().copied());
        words.push([self.seats.len() as u32]);
        for seat in &self.seats {
            words.push([seat.passed.into()]);
            words.list(seat.zone_counts.iter().copied());
            words.memories(&seat.memories);
            words.push([seat.team, seat.eliminated.into()]);
        }
        words.push([self.entities.len() as u32]);
        for entity in &self.entities {
            words.push([entity.neutral.into(), entity.declared_zone, entity.cell]);
            words.push([entity.closed.into()]);
            words.memories(&entity.memories);
            words.push([entity.stacked.is_some().into()]);
            if let Some(play) = &entity.stacked {
                words.push([play.ability, play.holder, play.mode]);
                words.list(play.targets.iter().copied());
                words.push([play.paid, play.lane, play.cell]);
            }
        }
        crc32fast::hash(&words.0)
    }

    /// The delta that turns this view into `next`.
    pub fn delta_to(&self, next: &Self) -> ViewDelta {
        let mut delta = ViewDelta {
            turn: next.turn,
            seats: next.seats.clone(),
            window: next.window,
            zone_counts: next.zone_counts.clone(),
            ..ViewDelta::default()
        };
        // Both lists are in order of id.
        let mut olds = self.entities.iter().peekable();
        for new in &next.entities {
            while let Some(old) = olds.next_if(|old| old.id < new.id) {
                delta.removed.push(old.id);
            }
            match olds.next_if(|old| old.id == new.id).and_then(|old| patch(old, new)) {
                Some(EntityPatch { position: None, stats, .. }) if stats.is_empty() => {}
                Some(patch) => delta.patches.push(patch),
                None => delta.entities.push(new.clone()),
            }
        }
        delta.removed.extend(olds.map(|old| old.id));
        delta
    }

    /// Moves the view on by one revision. After an error, ask for a whole view.
    pub fn apply(&mut self, delta: &ViewDelta) -> Result<(), UnknownEntity> {
        self.turn = delta.turn;
        self.seats.clone_from(&delta.seats);
        self.window = delta.window;
        self.zone_counts.clone_from(&delta.zone_counts);
        for &id in &delta.removed {
            let index = self.index_of(id).map_err(|_| UnknownEntity(id))?;
            self.entities.remove(index);
        }
        for entity in &delta.entities {
            match self.index_of(entity.id) {
                Ok(index) => self.entities[index].clone_from(entity),
                Err(index) => self.entities.insert(index, entity.clone()),
            }
        }
        for patch in &delta.patches {
            let index = self.index_of(patch.id).map_err(|_| UnknownEntity(patch.id))?;
            let entity = &mut self.entities[index];
            entity.position = patch.position.or(entity.position);
            if !patch.stats.is_empty() {
                entity.stats.clone_from(&patch.stats);
            }
        }
        Ok(())
    }

    fn index_of(&self, id: u32) -> Result<usize, usize> {
        self.entities.binary_search_by_key(&id, |entity| entity.id)
    }
}

/// The patch from `old` to `new`, or `None` if something changed that a patch cannot express.
fn patch(old: &Entity, new: &Entity) -> Option<EntityPatch> {
    let Entity {
        id,
        card,
        owner,
        zone,
        stats,
        tags,
        position,
        lane,
        slot,
        metadata,
        neutral,
        declared_zone,
        cell,
        closed,
        stacked,
        memories,
        values,
        face_down,
    } = new;
    // The tags are compared item by item, because `==` calls memcmp, which on some CPUs is very
    // slow for empty lists.
    let rest_alike = tags.iter().eq(&old.tags)
        && (card, owner, zone, lane, slot, metadata)
            == (&old.card, &old.owner, &old.zone, &old.lane, &old.slot, &old.metadata)
        && (neutral, declared_zone, cell, closed, stacked)
            == (&old.neutral, &old.declared_zone, &old.cell, &old.closed, &old.stacked)
        && *face_down == old.face_down
        && memories.iter().eq(&old.memories)
        && values.iter().eq(&old.values);
    let (moved, changed) = (*position != old.position, stats.iter().ne(&old.stats));
    let clears_a_field = (moved && position.is_none()) || (changed && stats.is_empty());
    (rest_alike && !clears_a_field).then(|| EntityPatch {
        id: *id,
        position: if moved { *position } else { None },
        stats: if changed { stats.clone() } else { Vec::new() },
    })
}

struct HashInput(Vec<u8>);

impl HashInput {
    fn push(&mut self, words: impl IntoIterator<Item = u32>) {
        for word in words {
            self.0.extend_from_slice(&word.to_le_bytes());
        }
    }

    fn list(&mut self, items: impl ExactSizeIterator<Item = u32>) {
        self.push([items.len() as u32]);
        self.push(items);
    }

    fn memories(&mut self, memories: &[Memory]) {
        self.push([memories.len() as u32]);
        for memory in memories {
            self.push([memory.name, memory.number.cast_unsigned()]);
            for list in [&memory.entities, &memory.cards, &memory.cells, &memory.answers] {
                self.list(list.iter().copied());
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use proptest::{collection::*, option, prelude::*, test_runner::RngSeed};

    use super::*;
    use crate::{NamedValue, Point};

    fn any_view() -> impl Strategy<Value = View> {
        let entity = (option::of(0..2u32), vec(0..2i32, 0..2), option::of(0..2i32), 0..2u32);
        (1..4u32, btree_map(1..6u32, entity, 0..6)).prop_map(|(turn, entities)| View {
            turn,
            seats: Vec::new(),
            format: 0,
            window: (turn > 1).then(|| crate::Window { id: turn, ..Default::default() }),
            zone_counts: vec![turn; turn as usize - 1],
            entities: entities
                .into_iter()
                .map(|(id, (card, stats, x, lane))| Entity {
                    id,
                    card,
                    stats,
                    position: x.map(|x| Point { x, y: 1 }),
                    lane,
                    cell: card.unwrap_or(lane),
                    values: (turn > 2)
                        .then_some(NamedValue { name: 1, number: 4 })
                        .into_iter()
                        .collect(),
                    ..Entity::default()
                })
                .collect(),
        })
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), cases: 2_000, ..ProptestConfig::default() })]

        #[test]
        fn a_delta_turns_one_view_into_the_next(mut view in any_view(), next in any_view()) {
            let delta = view.delta_to(&next);
            view.apply(&delta).unwrap();
            prop_assert_eq!(view, next);
        }
    }

    #[test]
    fn a_delta_for_another_view_is_an_error() {
        let delta = ViewDelta { removed: vec![4], ..ViewDelta::default() };
        assert_eq!(View::default().apply(&delta), Err(UnknownEntity(4)));
    }

    #[test]
    fn the_hash_matches_the_vectors_that_every_sdk_shares() {
        let vectors: Vec<serde_json::Value> =
            serde_json::from_str(include_str!("../vectors/view_hash.json")).unwrap();
        assert!(!vectors.is_empty());
        for vector in vectors {
            let view: View = serde_json::from_value(vector["view"].clone()).unwrap();
            assert_eq!(view.view_hash(), vector["view_hash"], "{}", vector["name"]);
        }
    }

    #[test]
    fn the_extended_hash_matches_the_vectors_that_every_sdk_shares() {
        let vectors: Vec<serde_json::Value> =
            serde_json::from_str(include_str!("../vectors/extended_hash.json")).unwrap();
        assert!(!vectors.is_empty());
        for vector in vectors {
            let view: View = serde_json::from_value(vector["view"].clone()).unwrap();
            assert_eq!(view.extended_hash(), vector["extended_hash"], "{}", vector["name"]);
            assert_eq!(view.view_hash(), vector["view_hash"], "{}", vector["name"]);
        }
    }
}
