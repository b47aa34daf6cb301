//! The first state of a match, from decks or from a scenario.

use carom_protocol as wire;

use crate::{
    DeckError, Meter, Ruleset, Seat, SeatSet, SeatingError, State, UnknownFormat,
    compiled::{Placed, Scenario, Side},
    engine::Engine,
    nodes::CardId,
    state::{Change, EntityId, Modifier, Zone, bounded},
    step::Resolver,
    trace::Tracer,
    work,
};

/// All that a match starts from, besides its ruleset.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Setup {
    pub engine_version: u32,
    /// The seed must stay secret, since it determines every shuffle.
    pub seed: [u8; 32],
    /// A deck for each seat. A scenario that does not deal ignores these, and needs none.
    pub decks: Vec<wire::Deck>,
    pub scenario: Option<String>,
    /// The team of each seat, from 1. Empty for the first of the ruleset's seatings that fits.
    pub teams: Vec<u32>,
    pub numbers: Vec<GivenNumber>,
    /// The name of one of the ruleset's formats. `None` for its default format.
    pub format: Option<String>,
}

/// The value with which a seat starts a resource or a counter that its scenario takes.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct GivenNumber {
    pub seat: Seat,
    pub name: String,
    pub value: i32,
}

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum SetupError {
    #[error("the match needs engine version {0}, which this build of Carom does not have")]
    UnknownEngine(u32),
    #[error("the ruleset needs engine version {needs}, and the match has version {has}")]
    RulesetTooNew { needs: u32, has: u32 },
    #[error(transparent)]
    Seating(#[from] SeatingError),
    #[error("seat {seat} cannot be given {name:?}; the match takes {takes}")]
    UnknownNumber { seat: u32, name: String, takes: String },
    #[error("{name:?} is {value}, and must be from {min} to {max}")]
    NumberOutOfRange { name: String, value: i32, min: i32, max: i32 },
    #[error("the deck of seat {seat} is not allowed: {cause}")]
    Deck { seat: u32, cause: DeckError },
    #[error("the ruleset has no scenario named {0:?}")]
    UnknownScenario(String),
    #[error(transparent)]
    UnknownFormat(#[from] UnknownFormat),
}

impl Ruleset {
    /// Checks what is given to a match of this scenario. Returns each number's seat, pool and value.
    pub fn check_numbers(
        &self,
        scenario: Option<&str>,
        seats: SeatSet,
        numbers: &[GivenNumber],
    ) -> Result<Vec<(Seat, usize, i32)>, SetupError> {
        let takes =
            scenario.and_then(|name| self.scenario_listing(name)).map_or(&[][..], |it| &it.takes);
        let check = |&GivenNumber { seat, ref name, value }: &GivenNumber| {
            let pool = self
                .catalogue()
                .resources
                .iter()
                .chain(&self.compiled.counters)
                .position(|it| it == name);
            let taken = takes.iter().find(|it| it.name == *name && seats.contains(seat));
            let name = name.chars().take(64).collect();
            let Some((pool, &wire::GivenNumber { min, max, .. })) = pool.zip(taken) else {
                let names: Vec<_> = takes.iter().map(|it| format!("{:?}", it.name)).collect();
                let takes =
                    if names.is_empty() { "no numbers".to_owned() } else { names.join(", ") };
                return Err(SetupError::UnknownNumber { seat: seat.number(), name, takes });
            };
            if !(min..=max).contains(&value) {
                return Err(SetupError::NumberOutOfRange { name, value, min, max });
            }
            Ok((seat, pool, value))
        };
        numbers.iter().map(check).collect()
    }
}

impl State {
    /// Deals and begins turn 1, or opens the mulligan. A scenario that does not deal starts in mid-turn,
    /// as written.
    pub fn start(rules: &Ruleset, setup: &Setup) -> Result<Self, SetupError> {
        Self::start_metered(rules, setup, &Meter::unlimited())
    }

    /// As [`Self::start`], and charges its work to `meter`.
    pub fn start_metered(
        rules: &Ruleset,
        setup: &Setup,
        meter: &Meter,
    ) -> Result<Self, SetupError> {
        Self::start_traced(rules, setup, meter, None)
    }

    /// As [`Self::start_metered`], and tells the tracer why each thing happens.
    pub(crate) fn start_traced(
        rules: &Ruleset,
        setup: &Setup,
        meter: &Meter,
        tracer: Option<Tracer>,
    ) -> Result<Self, SetupError> {
        let began_at = meter.spent();
        let engine = Engine::new(setup.engine_version)
            .ok_or(SetupError::UnknownEngine(setup.engine_version))?;
        let (needs, has) = (rules.engine_version(), setup.engine_version);
        if needs > has {
            return Err(SetupError::RulesetTooNew { needs, has });
        }
        let name = setup.scenario.as_deref();
        let unknown = |name: &str| SetupError::UnknownScenario(name.chars().take(64).collect());
        let index =
            name.map(|name| rules.scenario_index(name).ok_or_else(|| unknown(name))).transpose()?;
        let scenario = index.map(|index| &rules.compiled.scenarios[index]);
        let deals = name.is_none_or(|name| rules.scenario_deals(name));
        let teams = match name.zip(scenario) {
            Some((name, _)) if deals => {
                rules.teams_for_scenario(name, setup.decks.len(), &setup.teams)
            }
            Some((name, set)) => rules.teams_for_scenario(name, set.sides.len(), &setup.teams),
            None => rules.teams_for(setup.decks.len(), &setup.teams),
        };
        let format = rules.format(setup.format.as_deref().unwrap_or_default())?;
        let empty = Self::empty(rules, &teams?, setup.seed);
        let mut state = Self { engine, scenario: index, format, ..empty };
        state.list_seats(rules);
        let numbers = rules.check_numbers(name, state.seats(), &setup.numbers)?;
        match scenario {
            Some(scenario) if !deals => {
                state.set_up_scenario(rules, scenario, &numbers, meter, tracer)
            }
            _ => {
                state.take_decks(rules, &setup.decks, scenario, meter)?;
                state.place_starting_cards(rules, scenario, meter);
                state.set_pools(rules, scenario, &numbers);
                Resolver::new(rules, &mut state, meter).traced(tracer).begun_at(began_at).begin();
            }
        }
        state.work = meter.spent() - began_at;
        state.entities.shrink_to_fit();
        Ok(state)
    }

    fn take_decks(
        &mut self,
        rules: &Ruleset,
        decks: &[wire::Deck],
        scenario: Option<&Scenario>,
        meter: &Meter,
    ) -> Result<(), SetupError> {
        let mut metadata = Vec::new();
        for (seat, deck) in self.seats().into_iter().zip(decks) {
            if let Some(side) = scenario.and_then(|scenario| scenario.side_with_own_deck(seat)) {
                self.add_hero_of(rules, seat, side);
                continue;
            }
            let deck = rules
                .check_deck_in(self.format, deck, meter)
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

    /// Lets viewers see the entities that stand for the seats, in a game whose plays may target those.
    pub(crate) fn list_seats(&mut self, rules: &Ruleset) {
        self.seats().into_iter().for_each(|seat| self.update_ids(rules, seat.into()));
    }

    fn place_starting_cards(
        &mut self,
        rules: &Ruleset,
        scenario: Option<&Scenario>,
        meter: &Meter,
    ) {
        let game = rules.game();
        for seat in self.seats() {
            // A team's zone is filled once, by its first seat.
            for placed in &game.seat_cards {
                if self.holder(rules, Some(seat), placed.destination().into()) == Some(seat) {
                    self.place_card(rules, Some(seat), placed);
                }
            }
            if let Some(side) = scenario.and_then(|scenario| scenario.sides.get(seat.index())) {
                self.place_cards(rules, Some(seat), &side.cards);
            }
        }
        let nobody = scenario.and_then(|scenario| scenario.nobody.as_ref());
        self.place_cards(rules, None, nobody.map_or(&game.neutral_cards, |side| &side.cards));
        self.add_lanes(rules, game.shuffles_locations);
        self.show_changed_zones(rules, meter);
    }

    /// Sets what the scenario says that seats have, and then what they were given.
    fn set_pools(
        &mut self,
        rules: &Ruleset,
        scenario: Option<&Scenario>,
        numbers: &[(Seat, usize, i32)],
    ) {
        let Some(scenario) = scenario else { return };
        let nobody = scenario.nobody.as_ref().map(|side| (Seat::default(), side));
        for (seat, side) in self.seats().into_iter().zip(&scenario.sides).chain(nobody) {
            for pool in &side.pools {
                self.store_pool(rules, seat, pool.index as usize, bounded(pool.value.into()));
            }
        }
        for &(seat, pool, value) in numbers {
            self.store_pool(rules, seat, pool, bounded(value.into()));
        }
    }

    fn add_hero_of(&mut self, rules: &Ruleset, seat: Seat, side: &Side) {
        let Some(hero) = &side.hero else { return };
        self.add_hero(rules, seat, CardId(hero.card as u16), hero.at);
        if let Some(id) = self.seat(seat).hero {
            self.set_scenario_stats(rules, id, hero);
            if hero.cell != 0 {
                self.set_cell(rules, id, hero.cell);
            }
        }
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
            at.unwrap_or(self.side(rules, seat).place(rules.compiled.physics.hero)),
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

    fn set_up_scenario(
        &mut self,
        rules: &Ruleset,
        scenario: &Scenario,
        numbers: &[(Seat, usize, i32)],
        meter: &Meter,
        tracer: Option<Tracer>,
    ) {
        self.start_in_turn(rules, scenario.first_turn);
        for (seat, side) in self.seats().into_iter().zip(&scenario.sides) {
            self.add_hero_of(rules, seat, side);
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
        self.set_pools(rules, Some(scenario), numbers);
        let mut resolver = Resolver::new(rules, self, meter).traced(tracer);
        resolver.recompute_auras();
        resolver.resume_in_phase(scenario.phase);
    }

    fn place_cards(&mut self, rules: &Ruleset, owner: Option<Seat>, cards: &[Placed]) {
        cards.iter().for_each(|placed| self.place_card(rules, owner, placed));
    }

    fn place_card(&mut self, rules: &Ruleset, owner: Option<Seat>, placed: &Placed) {
        let zone = placed.destination().into();
        let owner = self.holder(rules, owner, zone);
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
