//! Which seed, bots and decks each match of a simulation has.

use carom_protocol as wire;
use carom_rules::{
    Engine, Format, PerSeat, Ruleset, SeatSet, SeatingError, Setup, UnknownFormat,
    limits::MAX_SEATS,
};

use super::{
    rows::{Rows, copies},
    tally::Tally,
};
use crate::{
    Bot, MatchSummary, SelfPlayError,
    self_play::{play_from, setup},
};

/// A name or a number of seats that a simulation cannot use.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum ScheduleError {
    #[error("there is no bot {0:?} that plays without a scenario")]
    UnknownBot(String),
    #[error("there is no starter deck {name:?}; there are {known}")]
    UnknownDeck { name: String, known: String },
    #[error("the format {format:?} does not allow the starter deck {name:?}; it allows {known}")]
    DeckNotInFormat { name: String, format: String, known: String },
    #[error("the format {0:?} allows no starter deck; add one under `[decks]`")]
    NoDeckInFormat(String),
    #[error(transparent)]
    Format(#[from] UnknownFormat),
    #[error(transparent)]
    Seating(#[from] SeatingError),
}

/// The matches of a simulation. Everything about a match follows from its index, and nothing from
/// the thread that plays it.
pub struct Schedule<'a> {
    pub(super) rules: &'a Ruleset,
    engine: Engine,
    seed: u64,
    pub(super) format: Format,
    bots: PerSeat<&'a str>,
    teams: PerSeat<u32>,
    /// The ruleset's starter decks, each with its cards in the order in which they are shuffled.
    pub(super) lists: Vec<wire::Deck>,
    /// The indexes of the starter decks that each seat plays.
    pub(super) decks: PerSeat<Vec<usize>>,
}

impl<'a> Schedule<'a> {
    /// The matches have a seat for each bot, and the ruleset's default format. A seat that has a deck
    /// named in `only_decks` always plays that one.
    pub fn new(
        rules: &'a Ruleset,
        engine: Engine,
        seed: u64,
        bots: PerSeat<&'a str>,
        only_decks: PerSeat<Option<&str>>,
    ) -> Result<Self, ScheduleError> {
        Self::in_format(rules, "", engine, seed, bots, only_decks)
    }

    /// As [`Self::new`], in the format of this name, and with only the starter decks that it allows.
    pub fn in_format(
        rules: &'a Ruleset,
        name: &str,
        engine: Engine,
        seed: u64,
        bots: PerSeat<&'a str>,
        only_decks: PerSeat<Option<&str>>,
    ) -> Result<Self, ScheduleError> {
        if let Some(name) = bots.values().find(|name| Bot::named(name, 0, None).is_none()) {
            return Err(ScheduleError::UnknownBot((*name).to_owned()));
        }
        let teams = rules.teams_for(bots.seat_count(), &[])?;
        let mut schedule = Self {
            rules,
            engine,
            seed,
            format: rules.format(name)?,
            teams: bots.map(|seat, _| teams[seat.index()]),
            lists: rules.catalogue().starter_decks.clone(),
            decks: PerSeat::defaults(bots.seats()),
            bots,
        };
        for (seat, &only) in only_decks.iter() {
            schedule.decks[seat] = schedule.deck_indexes(only)?;
        }
        Ok(schedule)
    }

    fn deck_indexes(&self, only: Option<&str>) -> Result<Vec<usize>, ScheduleError> {
        let allowed = self.rules.starter_decks_in(self.format);
        let allowed: Vec<_> = allowed.map(|deck| deck.name.as_str()).collect();
        let index_of = |name: &str| self.lists.iter().position(|deck| deck.name == name);
        let (format, known) = (self.rules.format_name(self.format).to_owned(), allowed.join(", "));
        let names = match only {
            _ if allowed.is_empty() => return Err(ScheduleError::NoDeckInFormat(format)),
            None => allowed,
            Some(name) if allowed.contains(&name) => vec![name],
            Some(name) if index_of(name).is_some() => {
                return Err(ScheduleError::DeckNotInFormat { name: name.into(), format, known });
            }
            Some(name) => return Err(ScheduleError::UnknownDeck { name: name.into(), known }),
        };
        Ok(names.into_iter().filter_map(index_of).collect())
    }

    /// The seats of a match of this many, or else of the ruleset's first seating.
    pub fn seats(rules: &Ruleset, count: Option<u32>) -> Result<SeatSet, SeatingError> {
        let count = count.unwrap_or_else(|| rules.seatings()[0].iter().sum());
        let teams = rules.teams_for(count as usize, &[])?;
        Ok(SeatSet::of_match(teams.len()).expect("a seating has one to eight seats"))
    }

    pub fn bots(&self) -> &PerSeat<&'a str> {
        &self.bots
    }

    /// The team of each seat, from 1.
    pub fn teams(&self) -> &PerSeat<u32> {
        &self.teams
    }

    /// `None` if the matches allow every card.
    pub fn format_name(&self) -> Option<&'a str> {
        Some(self.rules.format_name(self.format)).filter(|name| !name.is_empty())
    }

    /// An empty tally for these matches.
    pub fn tally(&self) -> Tally<'a> {
        Tally::new(self.rows())
    }

    pub(super) fn rows(&self) -> Rows<'a> {
        Rows::new(self.rules.catalogue(), self.teams.clone(), &self.lists)
    }

    /// Whether some seat plays the starter deck of this index.
    pub(super) fn plays_deck(&self, deck: usize) -> bool {
        self.decks.values().any(|choices| choices.contains(&deck))
    }

    /// Whether a deck that some seat plays holds the card.
    pub(super) fn deals(&self, card: &str) -> bool {
        let mut played = self.lists.iter().enumerate().filter(|(at, _)| self.plays_deck(*at));
        played.any(|(_, deck)| copies(deck).any(|copy| copy.card == card))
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

    /// One of a match's random words. The bots' seeds come first, and then the match's own. Those from
    /// [`FIRST_SPARE_WORD`] on have no bearing on the match.
    pub(super) fn word(&self, index: u32, nth: usize) -> u64 {
        let key = [self.seed, index.into()].map(u64::to_le_bytes).concat();
        let (mut words, mut word) = (blake3::Hasher::new().update(&key).finalize_xof(), [0; 8]);
        words.set_position(8 * nth as u64);
        words.fill(&mut word);
        u64::from_le_bytes(word)
    }

    pub fn play(&self, index: u32) -> Result<MatchSummary, SelfPlayError> {
        self.play_with(self.rules, index, self.decks_of(index).map(|_, &at| self.lists[at].clone()))
    }

    /// Plays with the seeds of this match, so that decks of the same size are shuffled alike.
    pub(super) fn play_with(
        &self,
        rules: &Ruleset,
        index: u32,
        decks: PerSeat<wire::Deck>,
    ) -> Result<MatchSummary, SelfPlayError> {
        let seed = |nth| self.word(index, nth);
        let bots = self.bots.map(|seat, name| {
            Bot::named(name, seed(seat.index()), None)
                .expect("`new` has checked the name")
                .under(self.engine)
        });
        let setup = Setup {
            format: self.format_name().map(str::to_owned),
            ..setup(self.engine, seed(bots.seat_count()), decks)
        };
        play_from(rules, &setup, bots)
    }
}

pub(super) const FIRST_SPARE_WORD: usize = 2 * MAX_SEATS + 1;
