//! Counts matches, in order, into a report.

use carom_protocol::Catalogue;
use carom_rules::Seat;
use serde::Serialize;

use super::estimate::{Mean, Rate, Samples};
use crate::{Played, SelfPlayError};

/// Matches that could not be played, and are described one by one.
const FAILURES_SHOWN: usize = 10;

#[derive(Serialize)]
pub struct Report {
    pub matches: u64,
    /// Those that did not reach an end. They count towards nothing below.
    pub failed: u64,
    pub failures: Vec<String>,
    pub draws: u64,
    /// BLAKE3 over each match's final state hash.
    pub digest: String,
    pub bots: [String; 2],
    pub turns: Option<Mean>,
    /// Of one seat in one match.
    pub commands: Option<Mean>,
    pub seats: Vec<Rate>,
    /// In the matches where both seats had the same deck.
    pub mirror_seats: Vec<Rate>,
    /// Against other decks, since a deck wins half of its mirror matches however good it is.
    pub decks: Vec<Rate>,
    /// Of the seats that played the card at least once, the best first.
    pub cards: Vec<Rate>,
    /// Collectible cards that no bot played.
    pub unplayed: Vec<String>,
}

#[derive(Clone, Copy, Default)]
struct Record {
    wins: u64,
    matches: u64,
}

impl Record {
    fn add(&mut self, won: bool) {
        self.wins += u64::from(won);
        self.matches += 1;
    }
}

pub struct Tally<'a> {
    catalogue: &'a Catalogue,
    digest: blake3::Hasher,
    failed: u64,
    failures: Vec<String>,
    turns: Samples,
    commands: Samples,
    seats: [Record; 2],
    mirror_seats: [Record; 2],
    decks: Vec<Record>,
    cards: Vec<Record>,
}

impl<'a> Tally<'a> {
    pub fn new(catalogue: &'a Catalogue) -> Self {
        Self {
            catalogue,
            digest: blake3::Hasher::new(),
            failed: 0,
            failures: Vec::new(),
            turns: Samples::default(),
            commands: Samples::default(),
            seats: Default::default(),
            mirror_seats: Default::default(),
            decks: vec![Record::default(); catalogue.starter_decks.len()],
            cards: vec![Record::default(); catalogue.cards.len()],
        }
    }

    pub fn count(&mut self, index: u32, decks: [usize; 2], played: Result<Played, SelfPlayError>) {
        self.digest.update(&played.as_ref().map_or(0, |it| it.final_hash).to_le_bytes());
        let played = match played {
            Ok(played) => played,
            Err(cause) => {
                self.failed += 1;
                if self.failures.len() < FAILURES_SHOWN {
                    self.failures.push(format!("Match {} failed: {cause}", index + 1));
                }
                return;
            }
        };
        self.turns.add(played.turns);
        for (seat, mut cards) in Seat::ALL.into_iter().zip(played.cards_played) {
            let (won, at) = (played.winner == Some(seat), seat.index());
            self.commands.add(played.commands[at]);
            self.seats[at].add(won);
            if decks[0] == decks[1] {
                self.mirror_seats[at].add(won);
            } else {
                self.decks[decks[at]].add(won);
            }
            cards.sort_unstable();
            cards.dedup();
            cards.into_iter().for_each(|card| self.cards[card as usize].add(won));
        }
    }

    pub fn report(self, bots: [&str; 2]) -> Report {
        let Catalogue { cards, starter_decks, .. } = self.catalogue;
        let mut by_card = rates(cards.iter().map(|card| card.name.as_str()), &self.cards);
        by_card.sort_by(|a, b| (b.wins * a.matches).cmp(&(a.wins * b.matches)));
        let unplayed =
            cards.iter().zip(&self.cards).filter(|(card, it)| card.collectible && it.matches == 0);
        let [first, second] = self.seats;
        Report {
            matches: first.matches + self.failed,
            failed: self.failed,
            failures: self.failures,
            draws: first.matches - first.wins - second.wins,
            digest: self.digest.finalize().to_string(),
            bots: bots.map(str::to_owned),
            turns: self.turns.mean(),
            commands: self.commands.mean(),
            seats: rates(["seat_0", "seat_1"], &self.seats),
            mirror_seats: rates(["seat_0", "seat_1"], &self.mirror_seats),
            decks: rates(starter_decks.iter().map(|deck| deck.name.as_str()), &self.decks),
            cards: by_card,
            unplayed: unplayed.map(|(card, _)| card.name.clone()).collect(),
        }
    }
}

fn rates<'a>(names: impl IntoIterator<Item = &'a str>, records: &[Record]) -> Vec<Rate> {
    let named = names.into_iter().zip(records).filter(|(_, record)| record.matches > 0);
    named.map(|(name, record)| Rate::new(name, record.wins, record.matches)).collect()
}

#[cfg(test)]
mod tests {
    use carom_protocol::{CardInfo, Deck};

    use super::*;

    #[test]
    fn each_match_counts_once_for_each_seat_deck_and_card_that_was_in_it() {
        let card =
            |name: &str| CardInfo { name: name.into(), collectible: true, ..Default::default() };
        let deck = |name: &str| Deck { name: name.into(), ..Deck::default() };
        let catalogue = Catalogue {
            cards: ["axe", "bow", "cap"].map(card).into(),
            starter_decks: ["red", "blue"].map(deck).into(),
            ..Catalogue::default()
        };
        let played = |winner, cards_played| {
            Ok(Played {
                turns: 8,
                commands: [3, 5],
                winner: Seat::new(winner),
                cards_played,
                final_hash: 1,
            })
        };
        let mut tally = Tally::new(&catalogue);
        tally.count(0, [0, 1], played(1, [vec![0, 0], vec![1]]));
        tally.count(1, [0, 0], played(0, [vec![1, 0, 1], vec![]]));
        tally.count(2, [1, 0], played(2, [vec![], vec![0]]));
        tally.count(3, [1, 1], Err(SelfPlayError::Stuck(4)));

        let report = tally.report(["random"; 2]);
        assert_eq!((report.matches, report.failed, report.draws), (4, 1, 1));
        assert_eq!(report.seats, [Rate::new("seat_0", 1, 3), Rate::new("seat_1", 1, 3)]);
        assert_eq!(report.mirror_seats, [Rate::new("seat_0", 1, 1), Rate::new("seat_1", 0, 1)]);
        assert_eq!(report.decks, [Rate::new("red", 0, 2), Rate::new("blue", 1, 2)]);
        assert_eq!(report.cards, [Rate::new("bow", 2, 2), Rate::new("axe", 1, 3)]);
        assert_eq!(report.unplayed, ["cap"]);
    }
}
