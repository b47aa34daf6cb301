//! Views. This is the only code that decides what a viewer may know of a state.

use carom_protocol as wire;

use super::{EntityId, Item, StackedPlay, State, Zone};
use crate::{Ruleset, Seat, SeatSet, Viewer, viewer::Observer};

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
            acts: self.acts(seat),
            choosing: held.choice.is_some(),
            team: held.team.into(),
            eliminated: held.eliminated != 0,
            passed: self.is_shown_as_passed(seat),
            memories: self.shown_memories(observer, seat.into()),
            ..wire::SeatView::default()
        });
        let mut listed = Vec::with_capacity(self.entities.len());
        let (slots, mut zone_counts) = (self.slots(rules), Vec::new());
        for (id, entity) in self.all() {
            match (entity.zone, entity.owner) {
                (Zone::Deck, Some(owner)) => seats[owner].deck_count += 1,
                (Zone::Hand, Some(owner)) => seats[owner].hand_count += 1,
                (Zone::Secret, Some(owner)) => seats[owner].secret_count += 1,
                (Zone::Discard, Some(owner)) => seats[owner].discard_count += 1,
                (Zone::Declared(zone), Some(owner)) => {
                    let is_teams = entity.zone.is_of_team(rules);
                    for holder in if is_teams { self.team_of(owner) } else { SeatSet::only(owner) }
                    {
                        count(&mut seats[holder].zone_counts, zone);
                    }
                }
                (Zone::Declared(zone), None) => count(&mut zone_counts, zone),
                _ => {}
            }
            if entity.is_listed() && entity.visible_to().has(observer) {
                listed.push((self.id_for(observer, id), id));
            }
        }
        // The ids are sorted first, because the wire's entities are large to move.
        listed.sort_unstable_by_key(|&(known_as, _)| known_as);
        let show = |(_, id): (u32, EntityId)| {
            let slot = slots.get(id.index()).map_or(0, |&slot| slot.into());
            wire::Entity { slot, ..self.show(rules, observer, id) }
        };
        let entities = listed.into_iter().map(show).collect();
        let (seats, window) = (seats.into_values().collect(), self.shown_window(rules));
        let format = self.format.number();
        wire::View { turn: self.turn, seats, entities, window, zone_counts, format }
    }

    /// The window as every view has it.
    pub fn shown_window(&self, rules: &Ruleset) -> Option<wire::Window> {
        let phases = self.phases.as_ref()?;
        let response = phases.window.is_some_and(|window| window.is_response);
        let policy = self.running_phase(rules).map(|phase| phase.policy()).unwrap_or_default();
        Some(wire::Window {
            id: phases.window_id,
            phase: phases.phase.map_or(0, |phase| u32::from(phase) + 1),
            policy: if response { wire::Policy::Rotation } else { policy }.into(),
            secret: self.plans_in_secret(rules),
            response,
            round: phases.round,
            active_seat: phases.active.number(),
        })
    }

    fn is_shown_as_passed(&self, seat: Seat) -> bool {
        match &self.phases {
            Some(phases) if !phases.stack.plays.is_empty() => phases.stack.passed.contains(seat),
            _ => self.has_passed(seat),
        }
    }

    pub(crate) fn resources(&self, rules: &Ruleset, seat: Seat) -> &[i32] {
        &self.seat(seat).pools[..rules.compiled.resources.len()]
    }

    fn show(&self, rules: &Ruleset, observer: Observer, id: EntityId) -> wire::Entity {
        let entity = &self[id];
        let (zone, declared_zone) = entity.zone.on_wire();
        let mut shown = wire::Entity {
            id: self.id_for(observer, id),
            owner: entity.owner.map_or(0, Seat::number),
            neutral: entity.owner.is_none(),
            zone: zone.into(),
            declared_zone,
            closed: entity.closed,
            face_down: entity.zone == Zone::Lane && !entity.face_visible_to().has(observer),
            ..wire::Entity::default()
        };
        // A discarded card keeps its last place only for the triggers of its death.
        if entity.zone != Zone::Discard {
            (shown.position, shown.lane, shown.cell) =
                (entity.position, entity.lane.into(), entity.cell.into());
        }
        if entity.zone != Zone::Seat && entity.face_visible_to().has(observer) {
            let stacked = if entity.zone == Zone::Stack { self.stacked_play(id) } else { None };
            shown.card =
                entity.card.or(stacked.and_then(|play| play.card)).map(|card| card.0.into());
            shown.stats = trimmed(self.stats(rules, id));
            shown.tags = self.tags(rules, id).ascending().map(u32::from).collect();
            shown.metadata = entity.metadata.and_then(|index| self.metadata_for(observer, index));
            shown.stacked = stacked.map(|play| self.shown_play(observer, play));
            shown.memories = self.shown_memories(observer, id);
        }
        shown
    }

    fn shown_play(&self, observer: Observer, play: &StackedPlay) -> wire::StackedPlay {
        let scope = &play.scope;
        let targets = scope.targets().map(|it| it.map_or(0, |id| self.listed_id(observer, id)));
        wire::StackedPlay {
            ability: play.ability.map_or(0, |index| index + 1),
            holder: play.ability.map_or(0, |_| self.listed_id(observer, scope.this)),
            mode: scope.mode.map_or(0, |index| index + 1),
            targets: if play.had_targets { targets.collect() } else { Vec::new() },
            paid: scope.paid.cast_unsigned(),
            lane: scope.lane.into(),
            cell: scope.cell.into(),
        }
    }

    fn shown_memories(&self, observer: Observer, id: EntityId) -> Vec<wire::Memory> {
        let mut memories = Vec::new();
        for held in self.memories_of(id) {
            let blank = wire::Memory { name: held.name.into(), ..wire::Memory::default() };
            let mut shown = wire::Memory { number: held.number, ..blank.clone() };
            for member in self.known_members(observer, held) {
                match member {
                    Item::Entity(id) => shown.entities.push(self.listed_id(observer, id)),
                    Item::Card(card) => shown.cards.push(card.0.into()),
                    Item::Cell(cell) => shown.cells.push(cell.into()),
                    Item::Answer(answer) => shown.answers.push(u32::from(answer) + 1),
                    Item::Number(_) | Item::Nobody => {}
                }
            }
            shown.entities.retain(|&id| id != 0);
            if shown != blank {
                memories.push(shown);
            }
        }
        memories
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

    /// The slot of each entity, by its index. In an arena the slots give the whole board's order of age,
    /// on which a preview's collisions depend, but a game of level 1 has none there. The list is empty if no
    /// entity has a slot.
    fn slots(&self, rules: &Ruleset) -> Vec<u16> {
        let (has_rows, has_zones) =
            (rules.catalogue().arena.is_none(), !rules.compiled.zones.is_empty());
        let has_ages = !has_rows && rules.catalogue().lowest_level > 1;
        if !has_rows && !has_ages && !has_zones && self.stacked_plays().is_empty() {
            return Vec::new();
        }
        let mut ordered = Vec::with_capacity(16);
        ordered.extend(self.all().filter_map(|(id, entity)| match entity.zone {
            Zone::Board if has_rows => Some(((entity.zone, self.row(id)?), entity.row_order(), id)),
            Zone::Board if has_ages => Some(((entity.zone, (None, 0)), entity.arrival, id)),
            Zone::Deck | Zone::Discard | Zone::Declared(_) if has_zones => {
                Some(((entity.zone, (entity.owner, 0)), entity.arrival, id))
            }
            _ => None,
        }));
        ordered.sort_unstable();
        let mut slots = vec![0; self.entities.len()];
        for group in ordered.chunk_by(|a, b| a.0 == b.0) {
            (0..).zip(group).for_each(|(slot, &(_, _, id))| slots[id.index()] = slot);
        }
        for (slot, play) in (0..).zip(self.stacked_plays().iter().rev()) {
            slots[play.entity.index()] = slot;
        }
        slots
    }
}

/// Counts one more card in a declared zone.
fn count(counts: &mut Vec<u32>, zone: u8) {
    counts.resize(counts.len().max(usize::from(zone) + 1), 0);
    counts[usize::from(zone)] += 1;
}
