//! Many matches of one ruleset, and the win rates that they come to. The caller brings the threads.

mod estimate;
mod tally;

use carom_rules::Ruleset;
pub use estimate::{Mean, Rate};
pub use tally::{Report, Tally};

use crate::{Bot, Played, SelfPlayError, self_play};

/// A name that a simulation cannot use.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum ScheduleError {
    #[error("there is no bot {0:?} that plays without a scenario")]
    UnknownBot(String),
    #[error("there is no starter deck {name:?}; there are {known}")]
    UnknownDeck { name: String, known: String },
}

/// Everything about a match follows from its index, and nothing from the thread that plays it.
pub struct Schedule<'a> {
    rules: &'a Ruleset,
    seed: u64,
    bots: [&'a str; 2],
    /// The indexes of the starter decks that each seat plays.
    decks: [Vec<usize>; 2],
}

impl<'a> Schedule<'a> {
    /// The starter decks meet in every pairing by turns, but for a seat whose only deck is named.
    pub fn new(
        rules: &'a Ruleset,
        seed: u64,
        bots: [&'a str; 2],
        only_decks: [Option<&str>; 2],
    ) -> Result<Self, ScheduleError> {
        if let Some(name) = bots.into_iter().find(|name| Bot::named(name, 0, None).is_none()) {
            return Err(ScheduleError::UnknownBot(name.to_owned()));
        }
        let [first, second] = only_decks.map(|only| decks(rules, only));
        Ok(Self { rules, seed, bots, decks: [first?, second?] })
    }

    pub fn decks_of(&self, index: u32) -> [usize; 2] {
        let ([first, second], index) = (&self.decks, index as usize);
        [first[index % first.len()], second[index / first.len() % second.len()]]
    }

    pub fn play(&self, index: u32) -> Result<Played, SelfPlayError> {
        let mixed = blake3::hash(&[self.seed, index.into()].map(u64::to_le_bytes).concat());
        let seed = |nth: usize| u64::from_le_bytes(mixed.as_bytes().as_chunks().0[nth]);
        let bots = [0, 1].map(|seat| {
            Bot::named(self.bots[seat], seed(seat), None).expect("`new` has checked the name")
        });
        let decks = self.decks_of(index).map(|at| self.rules.catalogue().starter_decks[at].clone());
        self_play(self.rules, seed(2), Some(decks), bots)
    }
}

fn decks(rules: &Ruleset, only: Option<&str>) -> Result<Vec<usize>, ScheduleError> {
    let names: Vec<_> = rules.catalogue().starter_decks.iter().map(|it| it.name.as_str()).collect();
    let Some(only) = only else { return Ok((0..names.len()).collect()) };
    match names.iter().position(|name| *name == only) {
        Some(index) => Ok(vec![index]),
        None => Err(ScheduleError::UnknownDeck { name: only.to_owned(), known: names.join(", ") }),
    }
}
