//! Counts matches, in order, into a report.

use std::collections::BTreeMap;

use carom_protocol::{Catalogue, SeatResult};
use carom_rules::PerSeat;
use serde::Serialize;

use super::{
    estimate::{Mean, Rate, Samples},
    rows::{Group, Row, Rows, SEAT_NAMES},
};
use crate::{Heaviest, MatchSummary, SelfPlayError};

/// How many of the failed matches a report describes.
pub(super) const FAILURES_SHOWN: usize = 10;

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
    /// For each card, the rate of the teams from whose decks it came at least once. The best card is first.
    pub cards_drawn: Vec<Rate>,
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
    rows: Rows<'a>,
    digest: blake3::Hasher,
    matches: u64,
    draws: u64,
    failed: u64,
    failures: Vec<String>,
    turns: Samples,
    commands: Samples,
    wins: BTreeMap<Row<'a>, WinCount>,
    /// For each card, whether a bot could be expected to play it.
    playable: Vec<bool>,
    heaviest: Heaviest,
}

impl<'a> Tally<'a> {
    pub(super) fn new(rows: Rows<'a>) -> Self {
        Self {
            digest: blake3::Hasher::new(),
            matches: 0,
            draws: 0,
            failed: 0,
            failures: Vec::new(),
            turns: Samples::default(),
            commands: Samples::default(),
            wins: BTreeMap::new(),
            playable: rows.catalogue.cards.iter().map(|card| card.collectible).collect(),
            heaviest: Heaviest::default(),
            rows,
        }
    }

    pub fn count(
        &mut self,
        index: u32,
        decks: PerSeat<usize>,
        played: Result<MatchSummary, SelfPlayError>,
    ) {
        self.digest.update(&played.as_ref().map_or(0, |it| it.final_hash).to_le_bytes());
        self.matches += 1;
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
        self.heaviest.include(played.heaviest);
        self.turns.add(played.turns);
        for &card in &played.cards_offered {
            self.playable[card as usize] = true;
        }
        self.draws += u64::from(played.results.values().any(|&result| result == SeatResult::Drew));
        played.commands.values().for_each(|&count| self.commands.add(count));
        self.rows.visit(&decks, &played, |row, won| self.wins.entry(row).or_default().add(won));
    }

    pub fn report(self, bots: PerSeat<&str>) -> Report {
        let Catalogue { cards, starter_decks, .. } = self.rows.catalogue;
        let best_first = |group| {
            let mut rates = self.rates(group, cards.iter().map(|card| card.name.as_str()));
            rates.sort_by(|a, b| (b.wins * a.matches).cmp(&(a.wins * b.matches)));
            rates
        };
        let unplayed = cards.iter().zip(&self.playable).filter(|&(card, &is_playable)| {
            is_playable && !self.wins.contains_key(&(Group::Card, card.name.as_str()))
        });
        Report {
            matches: self.matches,
            failed: self.failed,
            draws: self.draws,
            digest: self.digest.finalize().to_string(),
            bots: bots.into_values().map(str::to_owned).collect(),
            teams: self.rows.teams.values().copied().collect(),
            turns: self.turns.mean(),
            commands: self.commands.mean(),
            seats: self.rates(Group::Seat, SEAT_NAMES),
            mirror_seats: self.rates(Group::MirrorSeat, SEAT_NAMES),
            decks: self.rates(Group::Deck, starter_decks.iter().map(|deck| deck.name.as_str())),
            cards: best_first(Group::Card),
            cards_drawn: best_first(Group::CardDrawn),
            unplayed: unplayed.map(|(card, _)| card.name.clone()).collect(),
            heaviest: self.heaviest,
            failures: self.failures,
        }
    }

    /// The rates of those of these rows that any match counted towards.
    fn rates(&self, group: Group, names: impl IntoIterator<Item = &'a str>) -> Vec<Rate> {
        let rate = |name| {
            let count = self.wins.get(&(group, name))?;
            Some(Rate::new(name, count.wins, count.matches))
        };
        names.into_iter().filter_map(rate).collect()
    }
}

#[cfg(test)]
mod tests {
    use carom_protocol::{
        CardInfo, Deck, DeckCard,
        SeatResult::{Drew, Lost, Won},
    };
    use carom_rules::SeatSet;

    use super::*;

    fn seats<T, const N: usize>(values: [T; N]) -> PerSeat<T> {
        PerSeat::from_values(SeatSet::of_match(N).unwrap(), values).unwrap()
    }

    fn deck(name: &str, lines: &[(&str, u32)]) -> Deck {
        let line = |&(card, count): &(&str, u32)| DeckCard {
            card: card.into(),
            count,
            ..DeckCard::default()
        };
        Deck { name: name.into(), cards: lines.iter().map(line).collect(), ..Deck::default() }
    }

    #[test]
    fn each_match_counts_once_for_each_seat_deck_and_card_that_was_in_it() {
        let card = |name: &str| CardInfo {
            name: name.into(),
            collectible: !["den", "elm"].contains(&name),
            ..Default::default()
        };
        let catalogue = Catalogue {
            cards: ["axe", "bow", "cap", "den", "elm"].map(card).into(),
            starter_decks: vec![
                deck("red", &[("axe", 2), ("bow", 1)]),
                deck("blue", &[("bow", 1), ("cap", 2)]),
            ],
            ..Catalogue::default()
        };
        let played = |results: [_; 2], cards_played: [_; 2]| {
            Ok(MatchSummary {
                turns: 8,
                commands: seats([3, 5]),
                results: seats(results),
                cards_played: seats(cards_played),
                cards_offered: [1, 4].into(),
                drawn: seats([vec![true, true, false], vec![true, false, true]]),
                final_hash: 1,
                heaviest: Heaviest::default(),
            })
        };
        let mut tally = Tally::new(Rows::new(&catalogue, seats([1, 2]), &catalogue.starter_decks));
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
        let drawn = [Rate::new("cap", 1, 2), Rate::new("axe", 1, 4), Rate::new("bow", 1, 4)];
        assert_eq!(report.cards_drawn, drawn);
        assert_eq!(report.unplayed, ["cap", "elm"]);
    }

    #[test]
    fn a_team_wins_together_and_a_loss_to_the_game_is_no_draw() {
        let starter_decks = vec![deck("red", &[("axe", 1)])];
        let cards = vec![CardInfo { name: "axe".into(), ..CardInfo::default() }];
        let catalogue = Catalogue { cards, starter_decks, ..Catalogue::default() };
        let mut tally = Tally::new(Rows::new(&catalogue, seats([1; 3]), &catalogue.starter_decks));
        for (index, result) in (0..).zip([Won, Lost, Lost, Drew, Won]) {
            let played = MatchSummary {
                turns: 8,
                commands: seats([3; 3]),
                results: seats([result; 3]),
                cards_played: seats([vec![], vec![], vec![]]),
                cards_offered: [].into(),
                drawn: seats([vec![true], vec![false], vec![true]]),
                final_hash: 1,
                heaviest: Heaviest::default(),
            };
            tally.count(index, seats([0; 3]), Ok(played));
        }

        let report = tally.report(seats(["random"; 3]));
        assert_eq!((report.matches, report.draws), (5, 1));
        assert_eq!(report.seats, ["seat_0", "seat_1", "seat_2"].map(|it| Rate::new(it, 2, 5)));
        assert_eq!(report.decks, [Rate::new("red", 6, 15)]);
        assert_eq!(report.cards_drawn, [Rate::new("axe", 2, 5)]);
    }
}
