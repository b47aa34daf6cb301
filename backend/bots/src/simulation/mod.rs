//! Many matches of one ruleset, and the win rates that they come to. The caller brings the threads.

mod estimate;
mod tally;

use carom_rules::{Engine, PerSeat, Ruleset, SeatSet, SeatingError, limits::MAX_SEATS};
pub use estimate::{Mean, Rate};
pub use tally::{Report, Tally};

use crate::{Bot, MatchSummary, SelfPlayError, self_play};

/// A name or a number of seats that a simulation cannot use.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum ScheduleError {
    #[error("there is no bot {0:?} that plays without a scenario")]
    UnknownBot(String),
    #[error("there is no starter deck {name:?}; there are {known}")]
    UnknownDeck { name: String, known: String },
    #[error(transparent)]
    Seating(#[from] SeatingError),
}

/// The matches of a simulation. Everything about a match follows from its index, and nothing from
/// the thread that plays it.
pub struct Schedule<'a> {
    rules: &'a Ruleset,
    engine: Engine,
    seed: u64,
    bots: PerSeat<&'a str>,
    teams: PerSeat<u32>,
    /// The indexes of the starter decks that each seat plays.
    decks: PerSeat<Vec<usize>>,
}

impl<'a> Schedule<'a> {
    /// The matches have a seat for each bot. A seat that has a deck named in `only_decks` always
    /// plays that one.
    pub fn new(
        rules: &'a Ruleset,
        engine: Engine,
        seed: u64,
        bots: PerSeat<&'a str>,
        only_decks: PerSeat<Option<&str>>,
    ) -> Result<Self, ScheduleError> {
        if let Some(name) = bots.values().find(|name| Bot::named(name, 0, None).is_none()) {
            return Err(ScheduleError::UnknownBot((*name).to_owned()));
        }
        let teams = rules.teams_for(bots.seat_count(), &[])?;
        let teams = bots.map(|seat, _| teams[seat.index()]);
        let mut decks = PerSeat::defaults(bots.seats());
        for (seat, &only) in only_decks.iter() {
            decks[seat] = deck_indexes(rules, only)?;
        }
        Ok(Self { rules, engine, seed, bots, teams, decks })
    }

    /// The seats of a match of this many, or else of the ruleset's first seating.
    pub fn seats(rules: &Ruleset, count: Option<u32>) -> Result<SeatSet, SeatingError> {
        let count = count.unwrap_or_else(|| rules.seatings()[0].iter().sum());
        let teams = rules.teams_for(count as usize, &[])?;
        Ok(SeatSet::of_match(teams.len()).expect("a seating has one to eight seats"))
    }

    /// An empty tally for these matches.
    pub fn tally(&self) -> Tally<'a> {
        Tally::new(self.rules.catalogue(), self.teams.clone())
    }

    /// Each seat's starter deck in this match. Up to two seats go through every pairing in turn, and
    /// seat 0's deck changes fastest. More seats draw theirs, since a run may be too short for the last
    /// seat's deck ever to change.
    pub fn decks_of(&self, index: u32) -> PerSeat<usize> {
        let mut rest = index as usize;
        self.decks.map(|seat, choices| {
            if self.decks.seat_count() > 2 {
                let draw = self.word(index, MAX_SEATS + 1 + seat.index());
                return choices[(draw % choices.len() as u64) as usize];
            }
            let deck = choices[rest % choices.len()];
            rest /= choices.len();
            deck
        })
    }

    /// One of a match's random words. The bots' seeds come first, and then the match's own.
    fn word(&self, index: u32, nth: usize) -> u64 {
        let key = [self.seed, index.into()].map(u64::to_le_bytes).concat();
        let (mut words, mut word) = (blake3::Hasher::new().update(&key).finalize_xof(), [0; 8]);
        words.set_position(8 * nth as u64);
        words.fill(&mut word);
        u64::from_le_bytes(word)
    }

    pub fn play(&self, index: u32) -> Result<MatchSummary, SelfPlayError> {
        let seed = |nth| self.word(index, nth);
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
