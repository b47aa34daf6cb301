//! Checks a player's deck against a ruleset and one of its formats.

use std::collections::BTreeMap;

use carom_protocol as wire;

use crate::{
    Format, Meter, Ruleset, Seat, State,
    evaluator::Evaluator,
    limits::{MAX_CARD_METADATA_BYTES, MAX_DECK_METADATA_BYTES, MAX_DECK_NAME_BYTES},
    nodes::CardId,
    state::{Item, Scope, Zone},
};

/// Why a deck is not allowed. Names in the error are shortened, so that it is safe to send back.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum DeckError {
    #[error("there is no starter deck named {0:?}")]
    UnknownStarter(String),
    #[error("a deck's name may have {MAX_DECK_NAME_BYTES} bytes at most")]
    NameTooLong,
    #[error("there is no card named {0:?}")]
    UnknownCard(String),
    #[error("{0:?} is not a hero")]
    NotAHero(String),
    #[error("the hero {0:?} is only for bots")]
    BotsOnly(String),
    #[error("the hero {0:?} is one that only the game's backend can give")]
    BackendOnly(String),
    #[error("{0:?} may not be in this deck")]
    NotAllowed(String),
    #[error("{card:?} is of the set {set:?}, which the format {format:?} does not have")]
    OutOfFormat { card: String, set: String, format: String },
    #[error("{card:?} is banned in the format {format:?}")]
    Banned { card: String, format: String },
    #[error("the deck has {count} cards, and must have {}", sizes(*.min, *.max))]
    WrongSize { count: u64, min: u32, max: u32 },
    #[error("the deck has more than {max} of {card:?}")]
    TooManyCopies { card: String, max: u32 },
    #[error("a deck may not set the stat {0:?}, or not twice for one card")]
    UnknownStat(String),
    #[error("{stat:?} is {value}, and must be from {min} to {max}")]
    StatOutOfRange { stat: String, value: i32, min: i32, max: i32 },
    #[error(
        "metadata may have {MAX_CARD_METADATA_BYTES} bytes for a card, and \
         {MAX_DECK_METADATA_BYTES} for a deck"
    )]
    TooMuchMetadata,
}

fn shortened(name: &str) -> String {
    name.chars().take(MAX_DECK_NAME_BYTES).collect()
}

impl Ruleset {
    /// Checks a deck in the default format, and returns it with its hero named and every card listed
    /// and counted.
    pub fn check_deck(&self, deck: &wire::Deck) -> Result<wire::Deck, DeckError> {
        self.check_deck_in(self.default_format(), deck, &Meter::unlimited())
    }

    /// As [`Self::check_deck`]. Once the meter is exhausted, every card passes the deck's condition.
    pub fn check_deck_in(
        &self,
        format: Format,
        deck: &wire::Deck,
        meter: &Meter,
    ) -> Result<wire::Deck, DeckError> {
        if !deck.cards.is_empty() {
            return self.check_listed_deck(format, deck, meter);
        }
        let starter = if deck.name.is_empty() {
            self.default_starter(format)
        } else {
            self.catalogue().starter_decks.iter().find(|starter| starter.name == deck.name)
        };
        let mut listed =
            starter.ok_or_else(|| DeckError::UnknownStarter(shortened(&deck.name)))?.clone();
        if !deck.hero.is_empty() {
            listed.hero.clone_from(&deck.hero);
        }
        self.check_listed_deck(format, &listed, meter)
    }

    /// The deck of a seat that names none. It is the first starter deck unless the format forbids
    /// that one and allows another, among which those that any player may pick come first.
    fn default_starter(&self, format: Format) -> Option<&wire::Deck> {
        let first = self.catalogue().starter_decks.first()?;
        let is_open = |deck: &wire::Deck| {
            self.check_player_hero(self.card_named(&deck.hero)).is_ok()
                && self.check_hero_is_open(deck).is_ok()
        };
        let mut allowed = self.starter_decks_in(format);
        let best = allowed.clone().find(|deck| deck.name == first.name || is_open(deck));
        best.or_else(|| allowed.next()).or(Some(first))
    }

    /// As [`Self::check_deck`], for a deck that a player is about to bring to a match. A match that
    /// has been made is never checked in this way.
    pub fn check_player_deck(&self, deck: &wire::Deck) -> Result<wire::Deck, DeckError> {
        self.check_player_deck_in(self.default_format(), deck, &Meter::unlimited())
    }

    pub fn check_player_deck_in(
        &self,
        format: Format,
        deck: &wire::Deck,
        meter: &Meter,
    ) -> Result<wire::Deck, DeckError> {
        let listed = self.check_deck_in(format, deck, meter)?;
        self.check_player_hero(self.card_named(&listed.hero))?;
        Ok(listed)
    }

    /// Checks that a player may pick the hero of a checked deck with no say of the studio's backend.
    pub fn check_hero_is_open(&self, listed: &wire::Deck) -> Result<(), DeckError> {
        match self.card_named(&listed.hero) {
            Some(hero) if self.catalogue().cards[hero.index()].backend_only => {
                Err(DeckError::BackendOnly(shortened(&listed.hero)))
            }
            _ => Ok(()),
        }
    }

    /// Checks that a player may have the hero that the scenario gives to this seat.
    pub fn check_player_seat(&self, scenario: &str, seat: Seat) -> Result<(), DeckError> {
        let side = |index: usize| self.compiled.scenarios[index].sides.get(seat.index());
        let hero = self.scenario_index(scenario).and_then(|index| side(index)?.hero.as_ref());
        self.check_player_hero(hero.map(|placed| CardId(placed.card as u16)))
    }

    fn check_player_hero(&self, hero: Option<CardId>) -> Result<(), DeckError> {
        match hero {
            Some(hero) if self.card(hero).bots_only => {
                Err(DeckError::BotsOnly(shortened(&self.catalogue().cards[hero.index()].name)))
            }
            _ => Ok(()),
        }
    }

    /// Once the meter is exhausted, every card passes the deck's condition. The rest is still checked.
    pub(crate) fn check_listed_deck(
        &self,
        format: Format,
        deck: &wire::Deck,
        meter: &Meter,
    ) -> Result<wire::Deck, DeckError> {
        if deck.name.len() > MAX_DECK_NAME_BYTES {
            return Err(DeckError::NameTooLong);
        }
        let wire::DeckRules { min_cards: min, max_cards: max, .. } =
            self.catalogue().deck_rules.unwrap_or_default();
        let count = deck.cards.iter().map(|line| u64::from(line.count.max(1))).sum();
        if !(u64::from(min)..=u64::from(max)).contains(&count) {
            return Err(DeckError::WrongSize { count, min, max });
        }
        let hero = self.hero_of(format, deck)?;
        self.check_copies(format, deck, hero, meter)?;
        deck.cards.iter().try_for_each(|line| self.check_deck_stats(line))?;
        check_metadata(deck)?;

        let mut listed = deck.clone();
        listed.cards.iter_mut().for_each(|line| line.count = line.count.max(1));
        if let Some(hero) = hero {
            listed.hero.clone_from(&self.catalogue().cards[hero.index()].name);
        }
        Ok(listed)
    }

    fn known_card(&self, name: &str) -> Result<CardId, DeckError> {
        self.card_named(name).ok_or_else(|| DeckError::UnknownCard(shortened(name)))
    }

    fn hero_of(&self, format: Format, deck: &wire::Deck) -> Result<Option<CardId>, DeckError> {
        let hero = if deck.hero.is_empty() {
            self.default_hero(format)
        } else {
            Some(self.known_card(&deck.hero)?)
        };
        let Some(hero) = hero else { return Ok(None) };
        if !deck.hero.is_empty() && !self.card(hero).hero {
            return Err(DeckError::NotAHero(shortened(&deck.hero)));
        }
        self.check_is_in_format(format, hero)?;
        Ok(Some(hero))
    }

    /// The ruleset's default hero or, if the format forbids that one, its default deck's.
    fn default_hero(&self, format: Format) -> Option<CardId> {
        let usual = CardId(self.game().default_hero? as u16);
        if self.is_in_format(format, usual) {
            return Some(usual);
        }
        self.default_starter(format).and_then(|deck| self.card_named(&deck.hero)).or(Some(usual))
    }

    fn check_is_in_format(&self, format: Format, card: CardId) -> Result<(), DeckError> {
        let Some(index) = format.index() else { return Ok(()) };
        if self.is_in_format(format, card) {
            return Ok(());
        }
        let (listed, info) =
            (&self.catalogue().formats[index], &self.catalogue().cards[card.index()]);
        let (name, format) = (shortened(&info.name), shortened(&listed.name));
        Err(if listed.banned.contains(&card.0.into()) {
            DeckError::Banned { card: name, format }
        } else {
            DeckError::OutOfFormat { card: name, set: shortened(&info.set), format }
        })
    }

    fn check_copies(
        &self,
        format: Format,
        deck: &wire::Deck,
        hero: Option<CardId>,
        meter: &Meter,
    ) -> Result<(), DeckError> {
        let seat = Seat::default();
        let mut state = State { format, ..State::empty(self, &[1, 2], [0; 32]) };
        state.seats[seat].hero = hero.and_then(|hero| state.add(Some(hero), seat, Zone::Board));
        let scope = Scope::of_seat(seat);

        let mut copies = BTreeMap::<CardId, u32>::new();
        for line in &deck.cards {
            let card = self.known_card(&line.card)?;
            if self.is_blank(card) {
                continue;
            }
            let allowed = self.catalogue().cards[card.index()].collectible
                && Evaluator::new(self, &state, &scope, meter).with(
                    Item::Card(card),
                    |evaluator| {
                        evaluator.allows(self.game().deck_condition) || meter.is_exhausted()
                    },
                );
            if !allowed {
                return Err(DeckError::NotAllowed(shortened(&line.card)));
            }
            self.check_is_in_format(format, card)?;
            let held = copies.entry(card).or_default();
            *held += line.count.max(1);
            let max = self.card(card).copies;
            if *held > max {
                return Err(DeckError::TooManyCopies { card: shortened(&line.card), max });
            }
        }
        Ok(())
    }

    fn check_deck_stats(&self, line: &wire::DeckCard) -> Result<(), DeckError> {
        for (at, wire::StatValue { name, value }) in line.stats.iter().enumerate() {
            if line.stats[..at].iter().any(|earlier| earlier.name == *name) {
                return Err(DeckError::UnknownStat(shortened(name)));
            }
            let mut ranges = self.game().deck_stats.iter();
            let range = ranges
                .find(|range| self.catalogue().stats[range.stat as usize] == *name)
                .ok_or_else(|| DeckError::UnknownStat(shortened(name)))?;
            let (value, min, max) = (*value, range.min, range.max);
            if !(min..=max).contains(&value) {
                return Err(DeckError::StatOutOfRange { stat: shortened(name), value, min, max });
            }
        }
        Ok(())
    }
}

fn check_metadata(deck: &wire::Deck) -> Result<(), DeckError> {
    let texts = deck.cards.iter().filter_map(|line| line.metadata.as_ref());
    let mut sizes = texts.map(|text| text.public_text.len() + text.private_text.len());
    let fits = sizes.clone().sum::<usize>() <= MAX_DECK_METADATA_BYTES
        && sizes.all(|size| size <= MAX_CARD_METADATA_BYTES);
    if fits { Ok(()) } else { Err(DeckError::TooMuchMetadata) }
}

fn sizes(min: u32, max: u32) -> String {
    if min == max { min.to_string() } else { format!("from {min} to {max}") }
}

#[test]
fn a_deck_of_the_wrong_size_is_told_the_right_one() {
    let event_number = |min, max| DeckError::WrongSize { count: 3, min, max }.to_string();
    assert_eq!(event_number(30, 30), "the deck has 3 cards, and must have 30");
    assert_eq!(event_number(20, 30), "the deck has 3 cards, and must have from 20 to 30");
}
