//! Many matches of one ruleset, and the win rates that they come to. The caller brings the threads.

mod estimate;
mod tally;

use carom_rules::{Engine, PerSeat, Ruleset};
pub use estimate::{Mean, Rate};
pub use tally::{Report, Tally};

use crate::{Bot, MatchSummary, SelfPlayError, self_play};

/// A name that a simulation cannot use.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum ScheduleError {
    #[error("there is no bot {0:?} that plays without a scenario")]
    UnknownBot(String),
    #[error("there is no starter deck {name:?}; there are {known}")]
    UnknownDeck { name: String, known: String },
}

/// The matches of a simulation. Everything about a match follows from its index, and nothing from
/// the thread that plays it.
pub struct Schedule<'a> {
    rules: &'a Ruleset,
    engine: Engine,
    seed: u64,
    bots: PerSeat<&'a str>,
    /// The indexes of the starter decks that each seat plays.
    decks: PerSeat<Vec<usize>>,
}

impl<'a> Schedule<'a> {
    /// The matches go through every pairing of starter decks in turn. A seat that has a deck named
    /// in `only_decks` always plays that one.
    pub fn new(
        rules: &'a Ruleset,
        engine: Engine,
        seed: u64,
        bots: PerSeat<&'a str>,
        only_decks: PerSeat<Option<&str>>,
    ) -> Result<Self, ScheduleError> {
        if let Some(name) = bots.into_values().find(|name| Bot::named(name, 0, None).is_none()) {
            return Err(ScheduleError::UnknownBot(name.to_owned()));
        }
        let mut decks = PerSeat::default();
        for (seat, &only) in only_decks.iter() {
            decks[seat] = deck_indexes(rules, only)?;
        }
        Ok(Self { rules, engine, seed, bots, decks })
    }

    /// Each seat's starter deck in this match. Seat 0's changes fastest.
    pub fn decks_of(&self, index: u32) -> PerSeat<usize> {
        let mut rest = index as usize;
        self.decks.map(|_, choices| {
            let deck = choices[rest % choices.len()];
            rest /= choices.len();
            deck
        })
    }

    pub fn play(&self, index: u32) -> Result<MatchSummary, SelfPlayError> {
        let mixed = blake3::hash(&[self.seed, index.into()].map(u64::to_le_bytes).concat());
        let seed = |nth: usize| u64::from_le_bytes(mixed.as_bytes().as_chunks().0[nth]);
        let bots = self.bots.map(|seat, name| {
            Bot::named(name, seed(seat.index()), None)
                .expect("`new` has checked the name")
                .under(self.engine)
        });
        let decks =
            self.decks_of(index).map(|_, &at| self.rules.catalogue().starter_decks[at].clone());
        self_play(self.rules, self.engine, seed(bots.seat_count()), Some(decks), bots)
    }
}

fn deck_indexes(rules: &Ruleset, only: Option<&str>) -> Result<Vec<usize>, ScheduleError> {
    let names: Vec<_> = rules.catalogue().starter_decks.iter().map(|it| it.name.as_str()).collect();
    let Some(only) = only else { return Ok((0..names.len()).collect()) };
    match names.iter().position(|name| *name == only) {
        Some(index) => Ok(vec![index]),
        None => Err(ScheduleError::UnknownDeck { name: only.to_owned(), known: names.join(", ") }),
    }
}
