//! A match's twins: the same seeds and shuffle, with blanks in place of some cards.
//!
//! Each copy that is being weighed is a blank or not by a roll of its own, so one twin is a trial of
//! every such copy at once. A card that no deck holds is a guest: it takes a random copy's place first.

use carom_protocol as wire;
use carom_rules::{BLANK, Meter, PerSeat, Ruleset, Seat};

use super::{
    rows::{card_index, copies},
    schedule::{FIRST_SPARE_WORD, Schedule},
    worth::{Trial, Twin, WorthTally},
};
use crate::{MatchSummary, SelfPlayError, rng::BotRng};

/// On average no more than one in this many of a deck's own cards is a blank. More blanks would narrow
/// the intervals, but would weigh each card in a deck that is less like the real one.
const CARDS_TO_A_BLANK: usize = 6;
/// A deck takes one guest for this many of its cards, and at least one.
const CARDS_TO_A_GUEST: usize = 12;
/// Even odds tell the most about one card.
const EVEN_ODDS: u8 = 2;

/// A card that was asked for, and cannot be weighed.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum TwinsError {
    #[error("there is no card {0:?}")]
    UnknownCard(String),
    #[error("{0:?} cannot be weighed, since none of the decks that are played may hold it")]
    FitsNoDeck(String),
}

pub struct Twins<'s, 'a> {
    schedule: &'s Schedule<'a>,
    with_blank: Ruleset,
    per_match: u32,
    /// Whether a copy can make a difference without being drawn.
    decks_are_read: bool,
    /// For each card, whether it is to be weighed.
    is_wanted: Vec<bool>,
    /// For each card, whether a deck that is played holds it.
    is_dealt: Vec<bool>,
    /// One for each starter deck. That of a deck which no seat plays is empty.
    plans: Vec<DeckPlan>,
}

#[derive(Default)]
struct DeckPlan {
    /// The card of each copy.
    cards: Vec<usize>,
    /// Each wanted copy is a blank once in this many twins.
    blank_one_in: u8,
    /// The wanted cards that no deck holds, and that this one may.
    guests: Vec<usize>,
}

/// A seat's deck in one twin.
struct Variation {
    deck: wire::Deck,
    /// The places in the list whose card is not the starter deck's.
    changed: Vec<usize>,
    /// Each with its place in the list.
    trials: Vec<(usize, Trial)>,
}

impl<'s, 'a> Twins<'s, 'a> {
    /// Weighs the cards that `only` names or, if it is empty, every collectible one.
    pub fn new(
        schedule: &'s Schedule<'a>,
        per_match: u32,
        only: &[String],
    ) -> Result<Self, TwinsError> {
        let (rules, catalogue) = (schedule.rules, schedule.rules.catalogue());
        if let Some(name) = only.iter().find(|name| card_index(catalogue, name).is_none()) {
            return Err(TwinsError::UnknownCard(name.clone()));
        }
        let is_wanted = |card: &wire::CardInfo| {
            if only.is_empty() { card.collectible } else { only.contains(&card.name) }
        };
        let mut twins = Self {
            schedule,
            with_blank: rules.with_blank(),
            per_match,
            decks_are_read: rules.may_look_into_decks(),
            is_wanted: catalogue.cards.iter().map(is_wanted).collect(),
            is_dealt: catalogue.cards.iter().map(|card| schedule.deals(&card.name)).collect(),
            plans: Vec::new(),
        };
        twins.plans = (0..schedule.lists.len()).map(|deck| twins.plan(deck)).collect();
        match twins.homeless().first() {
            Some(name) if !only.is_empty() => Err(TwinsError::FitsNoDeck(name.clone())),
            _ => Ok(twins),
        }
    }

    fn plan(&self, index: usize) -> DeckPlan {
        let (deck, catalogue) = (&self.schedule.lists[index], self.schedule.rules.catalogue());
        let cards: Vec<_> = copies(deck).filter_map(|it| card_index(catalogue, &it.card)).collect();
        if cards.is_empty() || !self.schedule.plays_deck(index) {
            return DeckPlan::default();
        }
        let may_hold = |card: usize| {
            let blanks = wire::DeckCard { count: cards.len() as u32 - 1, ..one_of(BLANK) };
            let mut lines = vec![one_of(&catalogue.cards[card].name), blanks];
            lines.retain(|line| line.count > 0);
            let tried = wire::Deck { hero: deck.hero.clone(), cards: lines, ..Default::default() };
            self.with_blank.check_deck_in(self.schedule.format, &tried, &Meter::unlimited()).is_ok()
        };
        let wanted_copies = cards.iter().filter(|&&card| self.is_wanted[card]).count();
        let one_in = (CARDS_TO_A_BLANK * wanted_copies).div_ceil(cards.len()) as u8;
        let guests = self.wanted().filter(|&card| !self.is_dealt[card] && may_hold(card)).collect();
        DeckPlan { cards, blank_one_in: one_in.max(EVEN_ODDS), guests }
    }

    fn wanted(&self) -> impl Iterator<Item = usize> {
        (0..self.is_wanted.len()).filter(|&card| self.is_wanted[card])
    }

    fn has_a_deck(&self, card: usize) -> bool {
        self.is_dealt[card] || self.plans.iter().any(|it| it.guests.binary_search(&card).is_ok())
    }

    /// The wanted cards that no deck may hold.
    fn homeless(&self) -> Vec<String> {
        let cards = &self.schedule.rules.catalogue().cards;
        self.wanted().filter(|&at| !self.has_a_deck(at)).map(|at| cards[at].name.clone()).collect()
    }

    /// An empty tally for these twins.
    pub fn tally(&self) -> WorthTally {
        let cards = &self.schedule.rules.catalogue().cards;
        let weighed = self.wanted().filter(|&card| self.has_a_deck(card));
        let weighed = weighed.map(|card| (card, cards[card].name.clone(), !self.is_dealt[card]));
        WorthTally::new(weighed, self.homeless())
    }

    /// Plays the twins of a match, given what came of that match.
    pub fn play(&self, index: u32, original: &MatchSummary) -> Vec<Result<Twin, SelfPlayError>> {
        let mut rng = BotRng::new(self.schedule.word(index, FIRST_SPARE_WORD));
        (0..self.per_match).map(|_| self.play_one(index, original, &mut rng)).collect()
    }

    fn play_one(
        &self,
        index: u32,
        original: &MatchSummary,
        rng: &mut BotRng,
    ) -> Result<Twin, SelfPlayError> {
        let varied = self.schedule.decks_of(index).map(|seat, &deck| self.vary(seat, deck, rng));
        let counts_in = |played: &MatchSummary, seat: Seat, place: usize| {
            self.decks_are_read || played.drawn[seat][place]
        };
        // Until a changed card counts, a twin is the same match.
        let is_played = varied
            .iter()
            .any(|(seat, it)| it.changed.iter().any(|&place| counts_in(original, seat, place)));
        let played = if is_played {
            let decks = varied.map(|_, variation| variation.deck.clone());
            &self.schedule.play_with(&self.with_blank, index, decks)?
        } else {
            original
        };
        let trials = varied.into_values().flat_map(|variation| variation.trials);
        let trials = trials
            .map(|(place, trial)| Trial { counts: counts_in(played, trial.seat, place), ..trial });
        let winners = |of: &MatchSummary| {
            PerSeat::from_fn(of.results.seats(), |seat| of.has_won(seat)).seats_where(|&won| won)
        };
        Ok(Twin {
            is_played,
            winners: winners(played),
            original_winners: winners(original),
            trials: trials.collect(),
        })
    }

    fn vary(&self, seat: Seat, deck: usize, rng: &mut BotRng) -> Variation {
        let (plan, list) = (&self.plans[deck], &self.schedule.lists[deck]);
        let mut cards = plan.cards.clone();
        let guest_count = (cards.len() / CARDS_TO_A_GUEST).max(1).min(plan.guests.len());
        let places = different_below(cards.len(), guest_count, rng);
        for (place, guest) in
            places.into_iter().zip(different_below(plan.guests.len(), guest_count, rng))
        {
            cards[place] = plan.guests[guest];
        }
        let (mut lines, mut changed, mut trials) = (Vec::new(), Vec::new(), Vec::new());
        for (place, (line, card)) in copies(list).zip(cards).enumerate() {
            let is_guest = !self.is_dealt[card];
            let blank_one_in = if is_guest { EVEN_ODDS } else { plan.blank_one_in };
            let is_blank = self.is_wanted[card] && rng.between(1, blank_one_in.into()) == 1;
            if self.is_wanted[card] {
                trials.push((place, Trial { seat, card, blank_one_in, is_blank, counts: false }));
            }
            if is_blank || is_guest {
                changed.push(place);
                let name = &self.with_blank.catalogue().cards[card].name;
                lines.push(one_of(if is_blank { BLANK } else { name }));
            } else {
                lines.push(wire::DeckCard { count: 1, ..line.clone() });
            }
        }
        let deck = wire::Deck { name: list.name.clone(), hero: list.hero.clone(), cards: lines };
        Variation { deck, changed, trials }
    }
}

fn one_of(card: &str) -> wire::DeckCard {
    wire::DeckCard { card: card.to_owned(), count: 1, ..wire::DeckCard::default() }
}

/// `count` different numbers below `end`, in a random order.
fn different_below(end: usize, count: usize, rng: &mut BotRng) -> Vec<usize> {
    let mut numbers: Vec<_> = (0..end).collect();
    let mut take = |_| numbers.swap_remove(rng.between(0, numbers.len() as i32 - 1) as usize);
    (0..count).map(&mut take).collect()
}

/// This is what lets a twin go unplayed.
#[test]
fn in_every_shipped_game_a_blank_does_nothing_until_it_is_drawn_and_is_never_played() {
    let (mut undrawn, mut drawn) = (0, 0);
    for (game, sources) in carom_compiler::shipped() {
        let rules = &carom_compiler::compile(&sources).unwrap();
        let (seats, with_blank) = (Schedule::seats(rules, None).unwrap(), rules.with_blank());
        let (bots, engine) = (PerSeat::from_fn(seats, |_| "random"), carom_rules::Engine::LATEST);
        let schedule = Schedule::new(rules, engine, 3, bots, PerSeat::defaults(seats)).unwrap();
        for index in 0..2 {
            let original = schedule.play(index).unwrap();
            let blanking = |was_drawn: bool| {
                let decks = schedule.decks_of(index).map(|seat, &deck| {
                    let list = &schedule.lists[deck];
                    let line = |(line, &drawn): (&wire::DeckCard, &bool)| {
                        one_of(if drawn == was_drawn { BLANK } else { &line.card })
                    };
                    let cards = copies(list).zip(&original.drawn[seat]).map(line).collect();
                    wire::Deck { cards, ..list.clone() }
                });
                schedule.play_with(&with_blank, index, decks).unwrap()
            };
            let course =
                |it: &MatchSummary| (it.results.clone(), it.cards_played.clone(), it.drawn.clone());
            if !rules.may_look_into_decks() {
                assert_eq!(course(&blanking(false)), course(&original), "{game}");
                undrawn += original.drawn.values().flatten().filter(|&&it| !it).count();
            }
            let blank = rules.catalogue().cards.len() as u32;
            assert!(!blanking(true).cards_played.values().flatten().any(|&card| card == blank));
            drawn += original.drawn.values().flatten().filter(|&&it| it).count();
        }
    }
    assert!(undrawn > 50 && drawn > 50, "{undrawn} and {drawn}");
}
