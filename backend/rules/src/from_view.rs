//! A state that is reconstructed from one seat's view, for previews and bots. It cannot leak a
//! secret, because the view holds none.

use carom_protocol as wire;

use crate::{
    Engine, Meter, Ruleset, Seat, State,
    limits::{MAX_DECK_CARDS, MAX_TURNS},
    nodes::CardId,
    state::{Change, EntityId, Modifier, Zone, bounded},
    step::Resolver,
    work,
};

impl State {
    /// A state in which `seat` has this view, under the same ids. Unseen cards are blanks, and
    /// what a view leaves out (counters, granted triggers, when a modifier ends) is missing.
    pub fn from_view(rules: &Ruleset, seat: Seat, view: &wire::View, seed: [u8; 32]) -> Self {
        Self::from_view_under(Engine::LATEST, rules, seat, view, seed)
    }

    /// As [`Self::from_view`], for a match of this engine version.
    pub fn from_view_under(
        engine: Engine,
        rules: &Ruleset,
        seat: Seat,
        view: &wire::View,
        seed: [u8; 32],
    ) -> Self {
        Self::from_view_metered(engine, rules, seat, view, seed, &Meter::unlimited())
    }

    /// As [`Self::from_view_under`], and charges its work to `meter`.
    pub fn from_view_metered(
        engine: Engine,
        rules: &Ruleset,
        seat: Seat,
        view: &wire::View,
        seed: [u8; 32],
        meter: &Meter,
    ) -> Self {
        let mut state = Self { engine, ..Self::empty(rules, seed) };
        state.set_turn(rules, view.turn.clamp(1, MAX_TURNS));
        let mut listed: Vec<_> = view.entities.iter().collect();
        listed.sort_by_key(|shown| shown.slot);
        let made: Vec<_> = listed
            .into_iter()
            .filter_map(|shown| Some((state.add_shown_entity(rules, seat, shown)?, shown)))
            .collect();
        for (owner, shown) in state.seats().into_iter().zip(&view.seats) {
            state.fill_in_seat(rules, owner, shown);
        }
        // Tags are set before stats, because tags bring auras and the view's stats already include
        // those.
        made.iter().for_each(|&(id, shown)| state.set_shown_tags(rules, id, shown));
        meter.charge(work::each(state.entities.len(), state.entities_work() / 2));
        Resolver::new(rules, &mut state, meter).recompute_auras();
        made.iter().for_each(|&(id, shown)| state.set_shown_stats(rules, id, shown));
        state
    }

    /// Sets the costs of the cards in hand to those that the options give. A view has no costs.
    pub fn set_costs_from_options(&mut self, rules: &Ruleset, seat: Seat, options: &wire::Options) {
        let first_cost = rules.catalogue().stats.len();
        for option in options.plays.iter().filter(|option| option.ability == 0) {
            let Some(id) = self.known_as(seat, option.entity) else { continue };
            for resource in 0..rules.compiled.resources.len() {
                let cost = option.cost.get(resource).copied().unwrap_or(0);
                self.set_shown_stat(rules, id, first_cost + resource, cost);
            }
        }
    }

    fn add_shown_entity(
        &mut self,
        rules: &Ruleset,
        seat: Seat,
        shown: &wire::Entity,
    ) -> Option<EntityId> {
        let zone = [Zone::Board, Zone::Hand, Zone::Secret]
            .into_iter()
            .find(|zone| zone.on_wire() == shown.zone())?;
        let card = shown.card.filter(|&card| (card as usize) < rules.compiled.cards.len());
        let (card, owner) = (card.map(|card| CardId(card as u16)), Seat::new(shown.owner)?);
        let id = self.add(card, owner, zone)?;
        self[id].face_down = card.is_none();
        self[id].lane = shown.lane.min(rules.catalogue().lanes.len() as u32) as u8;
        if let Some(position) = shown.position {
            self.set_position(rules, id, position);
        }
        let known = shown.id.min(u32::MAX / 2);
        self[id].ids.seats[seat] = known;
        self.last_ids.seats[seat] = self.last_ids.seats[seat].max(known);
        self.update_ids(id);
        if zone == Zone::Board && card.is_some_and(|card| rules.card(card).hero) {
            self.seat_mut(owner).hero.get_or_insert(id);
        }
        Some(id)
    }

    fn fill_in_seat(&mut self, rules: &Ruleset, seat: Seat, shown: &wire::SeatView) {
        for index in 0..rules.compiled.resources.len() {
            self.seat_mut(seat).pools[index] = shown.resources.get(index).copied().unwrap_or(0);
        }
        let counts = [
            (Zone::Deck, shown.deck_count),
            (Zone::Hand, shown.hand_count),
            (Zone::Secret, shown.secret_count),
            (Zone::Discard, shown.discard_count),
        ];
        for (zone, count) in counts {
            for _ in self.zone(seat, zone).len()..count.min(MAX_DECK_CARDS) as usize {
                self.add(None, seat, zone);
            }
        }
    }

    fn set_shown_tags(&mut self, rules: &Ruleset, entity: EntityId, shown: &wire::Entity) {
        let printed = self.tags(rules, entity);
        for tag in 0..rules.compiled.tags.len() as u8 {
            let change = match (printed >> tag & 1 == 1, shown.tags.contains(&tag.into())) {
                (false, true) => Change::Give(tag),
                (true, false) => Change::Remove(tag),
                _ => continue,
            };
            self.modifiers.add(Modifier { entity, change, last_turn: 0 });
        }
    }

    fn set_shown_stats(&mut self, rules: &Ruleset, id: EntityId, shown: &wire::Entity) {
        for slot in 0..rules.catalogue().stats.len() {
            self.set_shown_stat(rules, id, slot, shown.stats.get(slot).copied().unwrap_or(0));
        }
    }

    fn set_shown_stat(&mut self, rules: &Ruleset, entity: EntityId, slot: usize, shown: i32) {
        let missing = bounded(i64::from(shown) - i64::from(self.stat(rules, entity, slot)));
        if missing < 0 && Some(slot) == rules.life_stat() {
            self[entity].wounds = -missing;
        } else if missing != 0 {
            let change = Change::Add(slot as u8, missing);
            self.modifiers.add(Modifier { entity, change, last_turn: 0 });
        }
    }
}
