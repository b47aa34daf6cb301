//! Guesses the cards that a view hides.
//!
//! A zone that the ruleset fills holds what is left of its own list. A seat's other cards are what is
//! left of a starter deck, and the better a deck fits the seat's visible cards, the more often it is
//! taken. When that runs out come the neutral cards that are not accounted for, as those that a seat has
//! bought, and then any card that its deck may hold.

use crate::{
    Meter, Ruleset, Seat, State,
    compiled::{Destination, Placed},
    evaluator::Evaluator,
    nodes::CardId,
    state::{Entity, EntityId, Item, Scope, Zone},
    work,
};

/// How many times less likely a starter deck is for each visible card, or a hero, that it lacks.
const MISFIT_ODDS: usize = 16;
/// More misfits than this, beyond those of the best deck, rule a deck out.
const MAX_MISFITS: usize = 3;
/// How many of the ruleset's cards are tried for one blank.
const MAX_DRAWS: usize = 64;

pub(super) struct HiddenCards {
    /// Those with a narrow choice of cards come first.
    blanks: Vec<EntityId>,
    /// The cards that the ruleset places and the view does not show.
    placed: Vec<Unseen>,
    /// For each seat, the starter decks that it may have.
    decks: Vec<Vec<DeckGuess>>,
    /// The collectible cards of the match's format.
    collectible: Vec<CardId>,
}

#[derive(Clone, Copy)]
struct Unseen {
    card: CardId,
    owner: Option<Seat>,
    zone: Zone,
}

struct DeckGuess {
    odds: usize,
    unseen: Vec<CardId>,
}

impl HiddenCards {
    /// Also gives each blank its ids, so that its owner can play it.
    pub fn new(rules: &Ruleset, state: &mut State, meter: &Meter) -> Self {
        let mut blanks: Vec<_> = state
            .all()
            .filter(|&(id, it)| is_blank(it) && !state.is_stacked_ability(id))
            .map(|(id, _)| id)
            .collect();
        blanks.sort_by_key(|&id| !(state[id].face_down || state[id].zone == Zone::Secret));
        blanks.iter().for_each(|&id| state.show_to(rules, id, state[id].seen_by));

        let cards = (0..).map(CardId).zip(&rules.catalogue().cards);
        let allowed = cards
            .filter(|&(card, info)| info.collectible && rules.is_in_format(state.format, card));
        let collectible: Vec<_> = allowed.map(|(card, _)| card).collect();
        meter.charge(work::pass(collectible.len()) + work::each(blanks.len(), work::SORTED));
        let decks = state.seats().iter().map(|seat| deck_guesses(rules, state, seat, meter));
        Self {
            blanks,
            placed: unseen_placed(rules, state, meter),
            decks: decks.collect(),
            collectible,
        }
    }

    /// Whether a hidden card lies anywhere but in discards that nothing shuffles back.
    pub fn matter(&self, rules: &Ruleset, state: &State) -> bool {
        let is_gone = |id| state[id].zone == Zone::Discard && rules.game().reshuffle.is_none();
        !self.blanks.iter().all(|&id| is_gone(id))
    }

    /// Makes each blank a card, by the state's dice. One for which no card is found stays a blank.
    pub fn deal(&self, rules: &Ruleset, state: &mut State, meter: &Meter) {
        let mut placed = self.placed.clone();
        state.dice.shuffle(&mut placed);
        let mut decks: Vec<_> = self.decks.iter().map(|it| shuffled_deck(it, state)).collect();
        let shuffled = placed.len() + decks.iter().map(Vec::len).sum::<usize>();
        meter.charge(work::each(shuffled + state.entities.len(), work::REORDERED_CARD));

        let mut left = Vec::new();
        for &id in &self.blanks {
            let blank = &state[id];
            let is_its_own = |it: &Unseen| (it.owner, it.zone) == (blank.owner, blank.zone);
            let deck = blank.owner.map(|owner| &mut decks[owner.index()]);
            state[id].card = take(&mut placed, is_its_own)
                .map(|it| it.card)
                .or_else(|| take(deck?, |&card| could_be(rules, blank, card)));
            if state[id].card.is_none() {
                left.push(id);
            }
        }
        for id in left {
            let is_spare = |it: &Unseen| {
                it.owner.is_none() && it.zone != Zone::Lane && could_be(rules, &state[id], it.card)
            };
            let spare = take(&mut placed, is_spare).map(|it| it.card);
            state[id].card = spare.or_else(|| self.any_card(rules, state, id, meter));
        }
        // A seat's cards were dealt zone by zone, which would put those of its deck list in its deck.
        for seat in state.seats() {
            mix_hidden_piles(state, seat, &self.blanks);
        }
    }

    fn any_card(
        &self,
        rules: &Ruleset,
        state: &mut State,
        id: EntityId,
        meter: &Meter,
    ) -> Option<CardId> {
        let mut below = state.dice.series(MAX_DRAWS as u64);
        let scope = Scope::of(state, id);
        let mut evaluator = Evaluator::new(rules, state, &scope, meter);
        let draw = |_| self.collectible.get(below(self.collectible.len())).copied();
        (0..MAX_DRAWS).filter_map(draw).find(|&card| {
            meter.charge(work::SORTED);
            could_be(rules, &state[id], card)
                && evaluator.with(Item::Card(card), |it| it.allows(rules.game().deck_condition))
        })
    }
}

fn is_blank(entity: &Entity) -> bool {
    let is_plain_lane = entity.zone == Zone::Lane && !entity.face_down;
    entity.card.is_none() && entity.zone.holds_cards() && !is_plain_lane
}

/// Whether the card could have come to be hidden where the blank is.
fn could_be(rules: &Ruleset, blank: &Entity, card: CardId) -> bool {
    let card = rules.card(card);
    match blank.zone {
        Zone::Secret => card.destination() == Destination::Secrets,
        Zone::Board => card.face_down && card.destination() == Destination::Board,
        Zone::Stack => card.face_down || card.destination() == Destination::Secrets,
        _ => !card.hero,
    }
}

/// Takes the last item that fits.
fn take<T>(items: &mut Vec<T>, fits: impl Fn(&T) -> bool) -> Option<T> {
    let index = items.iter().rposition(fits)?;
    Some(items.remove(index))
}

fn mix_hidden_piles(state: &mut State, seat: Seat, blanks: &[EntityId]) {
    let is_piled = |it: &Entity| {
        it.owner == Some(seat) && matches!(it.zone, Zone::Deck | Zone::Hand | Zone::Discard)
    };
    let piled: Vec<_> = blanks.iter().copied().filter(|&id| is_piled(&state[id])).collect();
    let mut cards: Vec<_> = piled.iter().map(|&id| state[id].card).collect();
    state.dice.shuffle(&mut cards);
    piled.into_iter().zip(cards).for_each(|(id, card)| state[id].card = card);
}

fn unseen_placed(rules: &Ruleset, state: &State, meter: &Meter) -> Vec<Unseen> {
    let game = rules.game();
    let of = |owner, placed: &Placed| Unseen {
        card: CardId(placed.card as u16),
        owner,
        zone: placed.destination().into(),
    };
    let location =
        |&card: &u32| Unseen { card: CardId(card as u16), owner: None, zone: Zone::Lane };
    let mut unseen: Vec<_> = game.neutral_cards.iter().map(|placed| of(None, placed)).collect();
    unseen.extend(game.locations.iter().map(location));
    for seat in state.seats() {
        unseen.extend(game.seat_cards.iter().map(|placed| of(Some(seat), placed)));
    }
    for seen in state.entities.iter() {
        let Some(card) = seen.card else { continue };
        meter.charge(work::pass(unseen.len()));
        take(&mut unseen, |it| it.card == card && it.owner.is_none_or(|_| it.owner == seen.owner));
    }
    unseen
}

fn deck_guesses(rules: &Ruleset, state: &State, seat: Seat, meter: &Meter) -> Vec<DeckGuess> {
    let is_collectible = |card: &CardId| rules.catalogue().cards[card.index()].collectible;
    let own = state.entities.iter().filter(|it| it.owner == Some(seat));
    let seen: Vec<_> = own.filter_map(|it| it.card).filter(is_collectible).collect();
    let hero = state.seat(seat).hero.and_then(|hero| state[hero].card);

    let mut decks = Vec::new();
    for deck in rules.starter_decks_in(state.format) {
        let mut unseen = Vec::new();
        for line in &deck.cards {
            let Some(card) = rules.card_named(&line.card) else { continue };
            unseen.extend(std::iter::repeat_n(card, line.count.max(1) as usize));
        }
        let work = work::each(deck.cards.len(), 10) + work::pass(seen.len() * unseen.len());
        if !meter.charge(work) {
            break;
        }
        let lacks = |card: &&CardId| take(&mut unseen, |it| it == *card).is_none();
        let has_other_hero = rules.card_named(&deck.hero).is_some_and(|it| Some(it) != hero);
        decks.push((seen.iter().filter(lacks).count() + usize::from(has_other_hero), unseen));
    }
    let fewest = decks.iter().map(|&(misfits, _)| misfits).min().unwrap_or(0);
    let guess = |(misfits, unseen): (usize, _)| {
        let spare = MAX_MISFITS.checked_sub(misfits - fewest)?;
        Some(DeckGuess { odds: MISFIT_ODDS.pow(spare as u32), unseen })
    };
    decks.into_iter().filter_map(guess).collect()
}

fn shuffled_deck(guesses: &[DeckGuess], state: &mut State) -> Vec<CardId> {
    let mut roll = state.dice.below(guesses.iter().map(|guess| guess.odds).sum());
    for guess in guesses {
        if roll < guess.odds {
            let mut cards = guess.unseen.clone();
            state.dice.shuffle(&mut cards);
            return cards;
        }
        roll -= guess.odds;
    }
    Vec::new()
}
