//! Plays a match as clients would: by its views and options.

use carom_protocol::{self as wire, RejectionCode};
use carom_rules::{
    ENGINE_VERSION, Ruleset, Seat, SeatSet, Setup, Step, Viewer, first_play,
    turn_flow::{StepCause, StepRequest, TurnFlow},
};

use super::folder;

pub const NORTH: Seat = Seat::PAIR[0];
pub const SOUTH: Seat = Seat::PAIR[1];

/// A ruleset of this folder, with a scenario that has these keys.
pub fn with_scenario(name: &str, keys: &str) -> Ruleset {
    let mut sources = folder::sources(name);
    sources.insert("scenario.toml", format!("[scenarios.start]\n{keys}"));
    folder::compiled(&sources)
}

#[derive(Clone)]
pub struct Table<'a> {
    pub rules: &'a Ruleset,
    pub flow: TurnFlow,
    /// Every step so far.
    pub steps: Vec<Step>,
}

impl<'a> Table<'a> {
    /// Starts from the ruleset's first scenario if it has one, and otherwise with starter decks in
    /// its first seating.
    pub fn start(rules: &'a Ruleset, seed: u32) -> Self {
        let seats: u32 = rules.seatings()[0].iter().sum();
        let mut setup = Setup {
            engine_version: ENGINE_VERSION,
            seed: [0; 32],
            decks: vec![wire::Deck::default(); seats as usize],
            scenario: rules.catalogue().scenarios.first().cloned(),
            ..Setup::default()
        };
        setup.seed[..4].copy_from_slice(&seed.to_le_bytes());
        Self { rules, flow: TurnFlow::start(rules, &setup).unwrap(), steps: Vec::new() }
    }

    /// Sends a command, and runs the steps that are then due.
    pub fn send(
        &mut self,
        seat: Seat,
        action: impl Into<wire::CommandAction>,
    ) -> Result<(), RejectionCode> {
        self.flow.admit_untimed(self.rules, seat, &action.into()).map_err(|it| it.code)?;
        self.run_from(self.flow.due_step_untimed(self.rules));
        Ok(())
    }

    pub fn pass(&mut self, seat: Seat) -> Result<(), RejectionCode> {
        self.send(seat, wire::EndTurn {})
    }

    /// Makes the first open play with a card of that name.
    pub fn play(&mut self, seat: Seat, card: &str) {
        let option = self.option(seat, card);
        self.send(seat, first_play(self.rules.catalogue(), &option)).unwrap();
    }

    pub fn time_out(&mut self) {
        self.run_from(self.flow.timeout_step(self.rules));
    }

    pub fn forfeit(&mut self, seat: Seat) {
        self.run_from(Some(StepRequest::new(StepCause::Forfeit, SeatSet::only(seat))));
    }

    fn run_from(&mut self, mut request: Option<StepRequest>) {
        while let Some(due) = request {
            self.steps.push(self.flow.run(self.rules, &due).unwrap().step);
            request = self.flow.due_step_untimed(self.rules);
        }
    }

    pub fn options(&self, seat: Seat) -> wire::Options {
        self.flow.options(self.rules, seat)
    }

    pub fn open_options(&self, seat: Seat) -> Vec<wire::PlayOption> {
        self.options(seat).plays.into_iter().filter(|option| option.why_not == 0).collect()
    }

    /// Each open option, with the name of its card.
    pub fn named_options(&self, seat: Seat) -> Vec<(&'a str, wire::PlayOption)> {
        let entities = self.view(seat).entities;
        let name_of = |id| self.name(entities.iter().find(|entity| entity.id == id).unwrap());
        self.open_options(seat).into_iter().map(|it| (name_of(it.entity), it)).collect()
    }

    pub fn option(&self, seat: Seat, card: &str) -> wire::PlayOption {
        let found = self.named_options(seat).into_iter().find(|(name, _)| *name == card);
        found.unwrap_or_else(|| panic!("{seat:?} has no open play with {card}")).1
    }

    /// The cards with which the seat has an open play, in order of name.
    pub fn playable(&self, seat: Seat) -> Vec<&'a str> {
        let mut names: Vec<_> = self.named_options(seat).iter().map(|(name, _)| *name).collect();
        names.sort_unstable();
        names
    }

    pub fn view(&self, seat: Seat) -> wire::View {
        self.flow.state().view(self.rules, Viewer::Seat(seat))
    }

    /// The events of every step so far, as the seat was told them.
    pub fn events(&self, seat: Seat) -> Vec<wire::GameEvent> {
        self.steps.iter().flat_map(|step| step.events_for(Viewer::Seat(seat)).0).collect()
    }

    pub fn window(&self) -> wire::Window {
        self.view(NORTH).window.unwrap()
    }

    pub fn phase(&self) -> &'a str {
        &self.rules.catalogue().phases[self.window().phase as usize - 1].name
    }

    /// The name of an entity's card, or `?` if it is face down.
    pub fn name(&self, entity: &wire::Entity) -> &'a str {
        entity.card.map_or("?", |card| &self.rules.catalogue().cards[card as usize].name)
    }

    /// The cards that the seat sees in a zone, of any owner, in order of name.
    pub fn seen_in(&self, seat: Seat, zone: &str) -> Vec<&'a str> {
        let zone_of = |entity: &wire::Entity| match entity.declared_zone.checked_sub(1) {
            Some(index) => self.rules.catalogue().zones[index as usize].name.clone(),
            None => entity.zone().as_str_name().trim_start_matches("ZONE_").to_lowercase(),
        };
        let entities = self.view(seat).entities;
        let there = entities.iter().filter(|entity| zone_of(entity) == zone);
        let mut names: Vec<_> = there.map(|entity| self.name(entity)).collect();
        names.sort_unstable();
        names
    }

    pub fn counter(&self, seat: Seat, name: &str) -> i64 {
        let counters = self.flow.state().counters(self.rules, seat);
        counters.into_iter().find(|(counter, _)| counter == name).unwrap().1
    }
}

/// Seeded picks, which are the same on every machine.
pub struct Picker(proptest::test_runner::TestRng);

impl Picker {
    pub fn new(seed: u32) -> Self {
        use proptest::test_runner::{RngAlgorithm, TestRng};
        Self(TestRng::from_seed(RngAlgorithm::ChaCha, &seed.to_le_bytes().repeat(8)))
    }

    pub fn below(&mut self, count: usize) -> usize {
        proptest::prelude::Rng::next_u32(&mut self.0) as usize % count
    }

    pub fn among<T: Clone>(&mut self, items: &[T]) -> T {
        items[self.below(items.len())].clone()
    }
}
