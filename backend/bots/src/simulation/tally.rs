//! Counts matches, in order, into a report.

use carom_protocol::{Catalogue, SeatResult};
use carom_rules::PerSeat;
use serde::Serialize;

use super::estimate::{Mean, Rate, Samples};
use crate::{Heaviest, MatchSummary, SelfPlayError};

/// How many of the failed matches a report describes.
const FAILURES_SHOWN: usize = 10;

#[derive(Serialize)]
pub struct Report {
    pub matches: u64,
    /// The matches that did not reach an end. They count towards no rate or mean.
    pub failed: u64,
    pub failures: Vec<String>,
    pub draws: u64,
    /// BLAKE3 over each match's final state hash.
    pub digest: String,
    pub bots: Vec<String>,
    /// The team of each seat, from 1.
    #[serde(skip)]
    pub teams: Vec<u32>,
    pub turns: Option<Mean>,
    /// How many commands one seat sent in one match.
    pub commands: Option<Mean>,
    pub seats: Vec<Rate>,
    /// Each seat's rate in the matches where all seats had the same deck.
    pub mirror_seats: Vec<Rate>,
    /// Each deck's rate against other decks only, since a deck wins half of its mirror matches however good it is.
    /// With one team, which plays against the game, every match counts.
    pub decks: Vec<Rate>,
    /// For each card, the rate of the seats that played it at least once. The best card is first.
    pub cards: Vec<Rate>,
    /// Cards that no bot played, of those that are collectible or had an option in some match.
    pub unplayed: Vec<String>,
    #[serde(skip)]
    pub heaviest: Heaviest,
}

#[derive(Clone, Copy, Default)]
struct WinCount {
    wins: u64,
    matches: u64,
}

impl WinCount {
    fn add(&mut self, won: bool) {
        self.wins += u64::from(won);
        self.matches += 1;
    }
}

pub struct Tally<'a> {
    catalogue: &'a Catalogue,
    digest: blake3::Hasher,
    teams: PerSeat<u32>,
    draws: u64,
    failed: u64,
    failures: Vec<String>,
    turns: Samples,
    commands: Samples,
    seats: PerSeat<WinCount>,
    mirror_seats: PerSeat<WinCount>,
    decks: Vec<WinCount>,
    cards: Vec<WinCount>,
    /// For each card, whether a bot could be expected to play it.
    playable: Vec<bool>,
    heaviest: Heaviest,
}

impl<'a> Tally<'a> {
    pub(super) fn new(catalogue: &'a Catalogue, teams: PerSeat<u32>) -> Self {
        Self {
            catalogue,
            digest: blake3::Hasher::new(),
            draws: 0,
            failed: 0,
            failures: Vec::new(),
            turns: Samples::default(),
            commands: Samples::default(),
            seats: PerSeat::defaults(teams.seats()),
            mirror_seats: PerSeat::defaults(teams.seats()),
            decks: vec![WinCount::default(); catalogue.starter_decks.len()],
            cards: vec![WinCount::default(); catalogue.cards.len()],
            playable: catalogue.cards.iter().map(|card| card.collectible).collect(),
            heaviest: Heaviest::default(),
            teams,
        }
    }

    pub fn count(
        &mut self,
        index: u32,
        decks: PerSeat<usize>,
        played: Result<MatchSummary, SelfPlayError>,
    ) {
        self.digest.update(&played.as_ref().map_or(0, |it| it.final_hash).to_le_bytes());
        let mut played = match played {
            Ok(played) => played,
            Err(cause) => {
                self.failed += 1;
                if self.failures.len() < FAILURES_SHOWN {
                    self.failures.push(format!("Match {} failed: {cause}", index + 1));
                }
                return;
            }
        };
        self.heaviest.include(played.heaviest);
        self.turns.add(played.turns);
        for &card in &played.cards_offered {
            self.playable[card as usize] = true;
        }
        self.draws += u64::from(played.results.values().any(|&result| result == SeatResult::Drew));
        let has_rivals = self.teams.values().any(|&team| team > 1);
        let is_mirror = has_rivals && decks.values().min() == decks.values().max();
        for (seat, cards) in played.cards_played.iter_mut() {
            let won = played.results[seat] == SeatResult::Won;
            self.commands.add(played.commands[seat]);
            self.seats[seat].add(won);
            if is_mirror {
                self.mirror_seats[seat].add(won);
            } else {
                self.decks[decks[seat]].add(won);
            }
            cards.sort_unstable();
            cards.dedup();
            for &card in cards.iter() {
                self.cards[card as usize].add(won);
            }
        }
    }

    pub fn report(self, bots: PerSeat<&str>) -> Report {
        let Catalogue { cards, starter_decks, .. } = self.catalogue;
        let mut by_card = rates(cards.iter().map(|card| card.name.as_str()), &self.cards);
        by_card.sort_by(|a, b| (b.wins * a.matches).cmp(&(a.wins * b.matches)));
        let unplayed =
            (0..cards.len()).filter(|&card| self.playable[card] && self.cards[card].matches == 0);
        let ended = self.seats.values().next().map_or(0, |seat| seat.matches);
        Report {
            matches: ended + self.failed,
            failed: self.failed,
            failures: self.failures,
            draws: self.draws,
            digest: self.digest.finalize().to_string(),
            bots: bots.into_values().map(str::to_owned).collect(),
            teams: self.teams.into_values().collect(),
            turns: self.turns.mean(),
            commands: self.commands.mean(),
            seats: seat_rates(&self.seats),
            mirror_seats: seat_rates(&self.mirror_seats),
            decks: rates(starter_decks.iter().map(|deck| deck.name.as_str()), &self.decks),
            cards: by_card,
            unplayed: unplayed.map(|card| cards[card].name.clone()).collect(),
            heaviest: self.heaviest,
        }
    }
}

fn rates(names: impl Iterator<Item = impl Into<String>>, counts: &[WinCount]) -> Vec<Rate> {
    let named = names.zip(counts).filter(|(_, count)| count.matches > 0);
    named.map(|(name, count)| Rate::new(name, count.wins, count.matches)).collect()
}

fn seat_rates(counts: &PerSeat<WinCount>) -> Vec<Rate> {
    let names = counts.seats().iter().map(|seat| format!("seat_{}", seat.number()));
    rates(names, counts.values().as_slice())
}

#[cfg(test)]
mod tests {
    use carom_protocol::{
        CardInfo, Deck,
        SeatResult::{Drew, Lost, Won},
    };
    use carom_rules::SeatSet;

    use super::*;

    fn seats<T, const N: usize>(values: [T; N]) -> PerSeat<T> {
        PerSeat::from_values(SeatSet::of_match(N).unwrap(), values).unwrap()
    }

    #[test]
    fn each_match_counts_once_for_each_seat_deck_and_card_that_was_in_it() {
        let card = |name: &str| CardInfo {
            name: name.into(),
            collectible: !["den", "elm"].contains(&name),
            ..Default::default()
        };
        let deck = |name: &str| Deck { name: name.into(), ..Deck::default() };
        let catalogue = Catalogue {
            cards: ["axe", "bow", "cap", "den", "elm"].map(card).into(),
            starter_decks: ["red", "blue"].map(deck).into(),
            ..Catalogue::default()
        };
        let played = |results: [_; 2], cards_played: [_; 2]| {
            Ok(MatchSummary {
                turns: 8,
                commands: seats([3, 5]),
                results: seats(results),
                cards_played: seats(cards_played),
                cards_offered: [1, 4].into(),
                drawn: seats([vec![], vec![]]),
                final_hash: 1,
                heaviest: Heaviest::default(),
            })
        };
        let mut tally = Tally::new(&catalogue, seats([1, 2]));
        tally.count(0, seats([0, 1]), played([Lost, Won], [vec![0, 0], vec![1]]));
        tally.count(1, seats([0, 0]), played([Won, Lost], [vec![1, 0, 1], vec![]]));
        tally.count(2, seats([1, 0]), played([Drew; 2], [vec![], vec![0]]));
        tally.count(3, seats([1, 1]), Err(SelfPlayError::Stuck(4)));

        let report = tally.report(seats(["random"; 2]));
        assert_eq!((report.matches, report.failed, report.draws), (4, 1, 1));
        assert_eq!(report.seats, [Rate::new("seat_0", 1, 3), Rate::new("seat_1", 1, 3)]);
        assert_eq!(report.mirror_seats, [Rate::new("seat_0", 1, 1), Rate::new("seat_1", 0, 1)]);
        assert_eq!(report.decks, [Rate::new("red", 0, 2), Rate::new("blue", 1, 2)]);
        assert_eq!(report.cards, [Rate::new("bow", 2, 2), Rate::new("axe", 1, 3)]);
        assert_eq!(report.unplayed, ["cap", "elm"]);
    }

    #[test]
    fn a_team_wins_together_and_a_loss_to_the_game_is_no_draw() {
        let starter_decks = vec![Deck { name: "red".into(), ..Deck::default() }];
        let catalogue = Catalogue { starter_decks, ..Catalogue::default() };
        let mut tally = Tally::new(&catalogue, seats([1; 3]));
        for (index, result) in (0..).zip([Won, Lost, Lost, Drew, Won]) {
            let played = MatchSummary {
                turns: 8,
                commands: seats([3; 3]),
                results: seats([result; 3]),
                cards_played: seats([vec![], vec![], vec![]]),
                cards_offered: [].into(),
                drawn: seats([vec![], vec![], vec![]]),
                final_hash: 1,
                heaviest: Heaviest::default(),
            };
            tally.count(index, seats([0; 3]), Ok(played));
        }

        let report = tally.report(seats(["random"; 3]));
        assert_eq!((report.matches, report.draws), (5, 1));
        assert_eq!(report.seats, ["seat_0", "seat_1", "seat_2"].map(|it| Rate::new(it, 2, 5)));
        assert_eq!(report.decks, [Rate::new("red", 6, 15)]);
    }
}
