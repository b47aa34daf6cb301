//! The first state of a match, from decks or from a scenario.

use carom_protocol as wire;

use crate::{
    DeckError, Meter, Ruleset, Seat, State, arena,
    compiled::{Placed, Scenario},
    engine::Engine,
    nodes::CardId,
    state::{Change, EntityId, Modifier, Zone, bounded},
    step::Resolver,
    work,
};

/// All that a match starts from, besides its ruleset.
#[derive(Clone, Debug, PartialEq)]
pub struct Setup {
    pub engine_version: u32,
    /// The seed must stay secret, since it determines every shuffle.
    pub seed: [u8; 32],
    /// A deck for each seat. A scenario brings its own cards, and ignores these.
    pub decks: Vec<wire::Deck>,
    pub scenario: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum SetupError {
    #[error("the match needs engine version {0}, which this build of Carom does not have")]
    UnknownEngine(u32),
    #[error("the ruleset needs engine version {needs}, and the match has version {has}")]
    RulesetTooNew { needs: u32, has: u32 },
    #[error("a match needs 2 decks, and this one has {0}")]
    DeckCount(usize),
    #[error("the deck of seat {seat} is not allowed: {cause}")]
    Deck { seat: u32, cause: DeckError },
    #[error("the ruleset has no scenario named {0:?}")]
    UnknownScenario(String),
}

impl State {
    /// Deals and begins turn 1, or opens the mulligan. A scenario starts in mid-turn, as written.
    pub fn start(rules: &Ruleset, setup: &Setup) -> Result<Self, SetupError> {
        Self::start_metered(rules, setup, &Meter::unlimited())
    }

    /// As [`Self::start`], and charges its work to `meter`.
    pub fn start_metered(
        rules: &Ruleset,
        setup: &Setup,
        meter: &Meter,
    ) -> Result<Self, SetupError> {
        let began_at = meter.spent();
        let mut state = Self::empty(rules, setup.seed);
        state.engine = Engine::new(setup.engine_version)
            .ok_or(SetupError::UnknownEngine(setup.engine_version))?;
        let (needs, has) = (rules.engine_version(), setup.engine_version);
        if needs > has {
            return Err(SetupError::RulesetTooNew { needs, has });
        }
        if let Some(name) = &setup.scenario {
            let index = rules
                .scenario_index(name)
                .ok_or_else(|| SetupError::UnknownScenario(name.chars().take(64).collect()))?;
            state.scenario = Some(index);
            state.set_up_scenario(rules, &rules.compiled.scenarios[index], meter);
        } else {
            state.take_decks(rules, &setup.decks, meter)?;
            for seat in state.seats() {
                state.place_cards(rules, Some(seat), &rules.game().seat_cards);
            }
            state.place_cards(rules, None, &rules.game().neutral_cards);
            state.add_lanes(rules, rules.game().shuffles_locations);
            state.show_changed_zones(rules, meter);
            Resolver::new(rules, &mut state, meter).begun_at(began_at).begin();
        }
        state.work = meter.spent() - began_at;
        state.entities.shrink_to_fit();
        Ok(state)
    }

    fn take_decks(
        &mut self,
        rules: &Ruleset,
        decks: &[wire::Deck],
        meter: &Meter,
    ) -> Result<(), SetupError> {
        if decks.len() != self.seats.seat_count() {
            return Err(SetupError::DeckCount(decks.len()));
        }
        let mut metadata = Vec::new();
        for (seat, deck) in self.seats().into_iter().zip(decks) {
            let deck = rules
                .check_deck_metered(deck, meter)
                .map_err(|cause| SetupError::Deck { seat: seat.number(), cause })?;
            meter.charge(work::each(deck.cards.len(), work::DECK_LINE));
            if let Some(hero) = rules.card_named(&deck.hero) {
                self.add_hero(rules, seat, hero, None);
            }
            for mut line in deck.cards {
                let text = line.metadata.take().map(|text| {
                    metadata.push((seat, text));
                    metadata.len() as u16 - 1
                });
                for _ in 0..line.count {
                    self.add_to_deck(rules, seat, &line, text);
                }
            }
        }
        self.metadata = metadata.into();
        Ok(())
    }

    fn add_to_deck(
        &mut self,
        rules: &Ruleset,
        seat: Seat,
        line: &wire::DeckCard,
        text: Option<u16>,
    ) {
        let Some(id) = self.add(rules.card_named(&line.card), seat, Zone::Deck) else { return };
        self[id].metadata = text;
        for own in &line.stats {
            if let Some(slot) = rules.catalogue().stats.iter().position(|name| *name == own.name) {
                self.set_base(id, slot as u8, own.value);
            }
        }
    }

    fn set_base(&mut self, entity: EntityId, slot: u8, value: i32) {
        self.modifiers.add(Modifier { entity, change: Change::Base(slot, value), last_turn: 0 });
    }

    fn add_hero(&mut self, rules: &Ruleset, seat: Seat, card: CardId, at: Option<wire::Point>) {
        let Some(id) = self.add(Some(card), seat, Zone::Board) else { return };
        self.seat_mut(seat).hero = Some(id);
        self.set_position(
            rules,
            id,
            at.unwrap_or(arena::facing(seat, rules.compiled.physics.hero)),
        );
        self.set_cell(rules, id, rules.game().hero_cells.get(seat.index()).copied().unwrap_or(0));
        self.update_ids(rules, id);
    }

    fn add_lanes(&mut self, rules: &Ruleset, shuffles: bool) {
        if !rules.has_lane_entities {
            return;
        }
        let mut locations: Vec<_> =
            rules.game().locations.iter().map(|&it| CardId(it as u16)).collect();
        if shuffles {
            self.dice.shuffle(&mut locations);
        }
        for index in 0..rules.catalogue().lanes.len() {
            let card = locations.get(index).copied();
            let Some(id) = self.add(card, None, Zone::Lane) else { return };
            self[id].lane = index as u8 + 1;
            self[id].face_down = card.is_some_and(|card| rules.card(card).face_down);
            self.update_ids(rules, id);
        }
    }

    /// Shows the cards that a match starts with in zones whose rules are the ruleset's own.
    fn show_changed_zones(&mut self, rules: &Ruleset, meter: &Meter) {
        if rules.compiled.zones.is_empty() {
            return;
        }
        for zone in Zone::all(rules) {
            meter.charge(8 * self.entities_work());
            self.owners().for_each(|owner| self.show_zone(rules, owner, zone));
        }
    }

    fn set_up_scenario(&mut self, rules: &Ruleset, scenario: &Scenario, meter: &Meter) {
        self.start_in_turn(rules, scenario.first_turn);
        for (seat, side) in self.seats().into_iter().zip(&scenario.sides) {
            if let Some(hero) = &side.hero {
                self.add_hero(rules, seat, CardId(hero.card as u16), hero.at);
                if let Some(id) = self.seat(seat).hero {
                    self.set_scenario_stats(rules, id, hero);
                    if hero.cell != 0 {
                        self.set_cell(rules, id, hero.cell);
                    }
                }
            }
            self.place_cards(rules, Some(seat), &side.cards);
        }
        let nobody = scenario.nobody.as_ref();
        self.place_cards(
            rules,
            None,
            nobody.map_or(&rules.game().neutral_cards, |side| &side.cards),
        );
        self.add_lanes(rules, false);
        self.show_changed_zones(rules, meter);
        let seats = self.seats();
        let mut resolver = Resolver::new(rules, self, meter);
        resolver.recompute_auras();
        for seat in seats {
            resolver.refill(seat);
        }
        for (seat, side) in
            seats.into_iter().zip(&scenario.sides).chain(nobody.map(|it| (Seat::default(), it)))
        {
            for pool in &side.pools {
                self.store_pool(rules, seat, pool.index as usize, bounded(pool.value.into()));
            }
        }
        let mut resolver = Resolver::new(rules, self, meter);
        resolver.recompute_auras();
        resolver.resume_in_phase(scenario.phase);
    }

    fn place_cards(&mut self, rules: &Ruleset, owner: Option<Seat>, cards: &[Placed]) {
        cards.iter().for_each(|placed| self.place_card(rules, owner, placed));
    }

    fn place_card(&mut self, rules: &Ruleset, owner: Option<Seat>, placed: &Placed) {
        let zone = placed.destination().into();
        let owner = if rules.is_shared_zone(placed.destination()) { None } else { owner };
        let Some(id) = self.add(Some(CardId(placed.card as u16)), owner, zone) else { return };
        if zone == Zone::Board {
            self[id].lane = placed.lane as u8;
            self.set_cell(rules, id, placed.cell);
            self.set_position(rules, id, placed.at.unwrap_or_default());
        }
        self.set_scenario_stats(rules, id, placed);
        self.update_ids(rules, id);
    }

    /// Sets a placed card's stats. Less life than is printed becomes wounds, so that a scenario can
    /// test healing.
    fn set_scenario_stats(&mut self, rules: &Ruleset, id: EntityId, placed: &Placed) {
        for stat in &placed.stats {
            let is_life = Some(stat.index as usize) == rules.life_stat();
            match self.life(rules, id) {
                Some(life) if is_life && life > stat.value => {
                    self[id].wounds = bounded(i64::from(life) - i64::from(stat.value))
                }
                _ => self.set_base(id, stat.index as u8, stat.value),
            }
        }
    }
}
