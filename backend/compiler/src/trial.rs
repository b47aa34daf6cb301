//! Starts trial matches, to find a game that can never be played.

use carom_protocol::Deck;
use carom_rules::{ENGINE_VERSION, Meter, Ruleset, Setup, State, limits::MAX_LOAD_WORK};

const TRIALS: u8 = 4;

/// Whether each trial of a game with phases has ended by the time it is set up. The trials have the
/// most seats that the game allows. One that is too heavy to try counts as starting.
pub(crate) fn never_starts(ruleset: &Ruleset) -> bool {
    let meter = Meter::new(MAX_LOAD_WORK);
    let seats = ruleset.seatings().iter().map(|sizes| sizes.iter().sum::<u32>()).max().unwrap_or(2);
    let ends_at_once = |seed| {
        let decks = vec![Deck::default(); seats as usize];
        let setup =
            Setup { engine_version: ENGINE_VERSION, seed: [seed; 32], decks, ..Setup::default() };
        State::start_metered(ruleset, &setup, &meter).is_ok_and(|state| state.outcome().is_some())
    };
    !ruleset.catalogue().phases.is_empty() && (0..TRIALS).all(ends_at_once) && !meter.is_exhausted()
}
