//! The rows of a report, and which of them a match counts towards.

use carom_protocol::{Catalogue, Deck, DeckCard};
use carom_rules::{PerSeat, limits::MAX_SEATS};
use serde::Serialize;

use crate::MatchSummary;

pub(super) const SEAT_NAMES: [&str; MAX_SEATS] =
    ["seat_0", "seat_1", "seat_2", "seat_3", "seat_4", "seat_5", "seat_6", "seat_7"];

/// A table of a report. Every row of one is a win rate, except in [`Self::Length`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Group {
    Length,
    Seat,
    MirrorSeat,
    Deck,
    CardDrawn,
    /// The seats that played the card.
    Card,
}

pub(super) type Row<'a> = (Group, &'a str);

/// A deck's line once for each copy of its card.
pub(super) fn copies(deck: &Deck) -> impl Iterator<Item = &DeckCard> {
    deck.cards.iter().flat_map(|line| std::iter::repeat_n(line, line.count.max(1) as usize))
}

pub(super) fn card_index(catalogue: &Catalogue, name: &str) -> Option<usize> {
    catalogue.cards.binary_search_by(|card| card.name.as_str().cmp(name)).ok()
}

pub(super) struct Rows<'a> {
    pub catalogue: &'a Catalogue,
    pub teams: PerSeat<u32>,
    /// For each starter deck, the catalogue's index of each copy.
    deck_cards: Vec<Vec<usize>>,
}

impl<'a> Rows<'a> {
    pub fn new(catalogue: &'a Catalogue, teams: PerSeat<u32>, lists: &[Deck]) -> Self {
        let cards = |deck| copies(deck).filter_map(|it| card_index(catalogue, &it.card)).collect();
        Self { catalogue, teams, deck_cards: lists.iter().map(cards).collect() }
    }

    /// Calls `count` with each win rate that the match counts towards, and whether it counts as a win.
    pub fn visit(
        &self,
        decks: &PerSeat<usize>,
        played: &MatchSummary,
        mut count: impl FnMut(Row<'a>, bool),
    ) {
        let Catalogue { cards, starter_decks, .. } = self.catalogue;
        let has_rivals = self.teams.values().any(|&team| team > 1);
        let is_mirror = has_rivals && decks.values().min() == decks.values().max();
        let mut drawn = Vec::new();
        for (seat, &deck) in decks.iter() {
            let won = played.has_won(seat);
            count((Group::Seat, SEAT_NAMES[seat.index()]), won);
            if is_mirror {
                count((Group::MirrorSeat, SEAT_NAMES[seat.index()]), won);
            } else {
                count((Group::Deck, &starter_decks[deck].name), won);
            }
            let mut used = played.cards_played[seat].clone();
            used.sort_unstable();
            used.dedup();
            for card in used {
                count((Group::Card, &cards[card as usize].name), won);
            }
            let held = self.deck_cards[deck].iter().zip(&played.drawn[seat]);
            drawn.extend(held.filter(|it| *it.1).map(|(&card, _)| (card, self.teams[seat], won)));
        }
        // Teammates share a result, so counting each of them would make the interval too narrow.
        drawn.sort_unstable();
        drawn.dedup();
        for (card, _, won) in drawn {
            count((Group::CardDrawn, &cards[card].name), won);
        }
    }
}
