//! Two rulesets played on the same seeds, and how the second one's rates differ from the first one's.

use std::collections::{BTreeMap, BTreeSet};

use carom_protocol as wire;
use carom_rules::PerSeat;
use serde::Serialize;

use super::{
    difference::{Difference, PairedSums, Share, deviations_for},
    estimate::rounded,
    rows::{Group, Row, Rows, copies},
    schedule::Schedule,
    tally::FAILURES_SHOWN,
};
use crate::{Heaviest, MatchSummary, SelfPlayError};

/// The chance that any of a report's intervals misses. Half of it is shared among the rows of cards,
/// and half among the other rows, so that a game's many cards do not widen those.
const CHANCE_OF_A_MISS: f64 = 0.05;

/// One match in the old ruleset and in the new.
type Pair = [Result<MatchSummary, SelfPlayError>; 2];

pub struct Comparison<'a> {
    schedules: [Schedule<'a>; 2],
    decks_left_out: Vec<String>,
}

impl<'a> Comparison<'a> {
    /// Takes schedules with the same seed and bots. Only the starter decks that both have are played,
    /// so that each pair of matches has the same decks. If they share none, each plays its own.
    pub fn new(mut old: Schedule<'a>, mut new: Schedule<'a>) -> Self {
        let offered: BTreeSet<_> = deck_names(&old).chain(deck_names(&new)).collect();
        for seat in old.decks.seats() {
            let in_both = |&at: &usize| {
                let mut others = new.decks[seat].iter();
                Some((at, *others.find(|&&other| new.lists[other].name == old.lists[at].name)?))
            };
            let shared: Vec<_> = old.decks[seat].iter().filter_map(in_both).collect();
            for &(at, other) in &shared {
                align(&mut new.lists[other], &old.lists[at]);
            }
            if !shared.is_empty() {
                (old.decks[seat], new.decks[seat]) = shared.into_iter().unzip();
            }
        }
        let played: BTreeSet<_> = deck_names(&old).chain(deck_names(&new)).collect();
        let decks_left_out = offered.difference(&played).cloned().collect();
        Self { schedules: [old, new], decks_left_out }
    }

    /// The schedule of the new ruleset.
    pub fn new_schedule(&self) -> &Schedule<'a> {
        &self.schedules[1]
    }

    pub fn play(&self, index: u32) -> Pair {
        self.schedules.each_ref().map(|schedule| schedule.play(index))
    }

    /// An empty tally for these matches.
    pub fn tally(&self) -> ComparisonTally<'_, 'a> {
        ComparisonTally {
            comparison: self,
            rows: self.schedules.each_ref().map(Schedule::rows),
            sums: BTreeMap::new(),
            report: ComparisonReport {
                decks_left_out: self.decks_left_out.clone(),
                ..ComparisonReport::default()
            },
        }
    }
}

fn deck_names(schedule: &Schedule) -> impl Iterator<Item = String> {
    schedule.decks.values().flatten().map(|&at| schedule.lists[at].name.clone())
}

/// Lists each card of `deck` where `model` has it, and its other cards in the gaps. The same shuffle
/// then deals both decks alike, except for the cards that differ.
fn align(deck: &mut wire::Deck, model: &wire::Deck) {
    if deck.cards == model.cards {
        return;
    }
    let mut rest: Vec<_> =
        copies(deck).map(|it| wire::DeckCard { count: 1, ..it.clone() }).collect();
    let take = |wanted: &wire::DeckCard| {
        rest.iter().position(|copy| copy.card == wanted.card).map(|at| rest.remove(at))
    };
    let kept: Vec<_> = copies(model).map(take).collect();
    let mut rest = rest.into_iter();
    deck.cards = kept.into_iter().filter_map(|copy| copy.or_else(|| rest.next())).collect();
    deck.cards.extend(rest);
}

/// One row in both rulesets.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Shift {
    pub group: Group,
    pub name: String,
    /// A win rate or, for a length, a mean. `None` if no match counted towards it.
    pub old: Option<f64>,
    pub new: Option<f64>,
    pub old_matches: u64,
    pub new_matches: u64,
    pub difference: Option<Difference>,
    /// Whether the interval of the difference leaves out 0.
    pub found: bool,
}

#[derive(Debug, Default, Serialize)]
pub struct ComparisonReport {
    /// How many matches each ruleset played.
    pub matches: u64,
    /// The pairs of which a match did not reach an end. They count towards no row.
    pub failed: u64,
    pub failures: Vec<String>,
    /// The pairs whose matches had different winners.
    pub other_result: u64,
    /// The starter decks that only one of the rulesets has, and that were not played.
    pub decks_left_out: Vec<String>,
    /// By group. Cards are in order of their difference, and other rows in order of name.
    pub rates: Vec<Shift>,
    /// Of the new ruleset's matches.
    #[serde(skip)]
    pub heaviest: Heaviest,
}

pub struct ComparisonTally<'c, 'a> {
    comparison: &'c Comparison<'a>,
    rows: [Rows<'a>; 2],
    sums: BTreeMap<Row<'a>, PairedSums>,
    report: ComparisonReport,
}

impl ComparisonTally<'_, '_> {
    pub fn count(&mut self, index: u32, pair: Pair) {
        self.report.matches += 1;
        let pair = match pair {
            [Ok(old), Ok(new)] => [old, new],
            [Err(cause), _] => return self.fail(index, "old", &cause),
            [_, Err(cause)] => return self.fail(index, "new", &cause),
        };
        self.report.heaviest.include(pair[1].heaviest);
        self.report.other_result += u64::from(pair[0].results != pair[1].results);
        let mut shares = BTreeMap::<Row, [Share; 2]>::new();
        for (side, played) in pair.iter().enumerate() {
            let mut add = |row, amount| {
                let share = &mut shares.entry(row).or_default()[side];
                *share = Share { sum: share.sum + amount, count: share.count + 1 };
            };
            add((Group::Length, "turns"), played.turns);
            played.commands.values().for_each(|&count| add((Group::Length, "commands"), count));
            let decks: PerSeat<_> = self.comparison.schedules[side].decks_of(index);
            self.rows[side].visit(&decks, played, |row, won| add(row, won.into()));
        }
        for (row, shares) in shares {
            self.sums.entry(row).or_default().add(shares);
        }
    }

    fn fail(&mut self, index: u32, side: &str, cause: &SelfPlayError) {
        self.report.failed += 1;
        if self.report.failures.len() < FAILURES_SHOWN {
            let failure = format!("Match {} of the {side} ruleset failed: {cause}", index + 1);
            self.report.failures.push(failure);
        }
    }

    pub fn report(self) -> ComparisonReport {
        let is_of_cards = |group| matches!(group, Group::Card | Group::CardDrawn);
        let deviations = [false, true].map(|of_cards| {
            let rows = self.sums.keys().filter(|row| is_of_cards(row.0) == of_cards).count();
            deviations_for(CHANCE_OF_A_MISS / 2.0 / rows.max(1) as f64)
        });
        let shift = |(&(group, name), sums): (&Row, &PairedSums)| {
            let [old, new] = sums.means().map(|mean| mean.map(rounded));
            let [old_matches, new_matches] = sums.counts();
            let mut difference = sums.difference(deviations[usize::from(is_of_cards(group))]);
            if let Some(it) = &mut difference
                && group != Group::Length
            {
                (it.low, it.high) = (it.low.max(-1.0), it.high.min(1.0));
            }
            let found = difference.is_some_and(Difference::is_found);
            Shift {
                group,
                name: name.into(),
                old,
                new,
                old_matches,
                new_matches,
                difference,
                found,
            }
        };
        let mut rates: Vec<_> = self.sums.iter().map(shift).collect();
        let rank = |it: &Shift| match it.difference {
            _ if !is_of_cards(it.group) => 0.0,
            Some(difference) => -difference.value,
            None => f64::INFINITY,
        };
        rates.sort_by(|a, b| a.group.cmp(&b.group).then(rank(a).total_cmp(&rank(b))));
        ComparisonReport { rates, ..self.report }
    }
}

#[test]
fn a_changed_deck_keeps_each_shared_card_in_its_place() {
    let deck = |cards: &str| {
        let line = |card: char| wire::DeckCard { card: card.into(), ..wire::DeckCard::default() };
        wire::Deck { cards: cards.chars().map(line).collect(), ..wire::Deck::default() }
    };
    let aligned = |new, old| {
        let mut new = deck(new);
        align(&mut new, &deck(old));
        copies(&new).map(|copy| copy.card.as_str()).collect::<String>()
    };
    assert_eq!(aligned("abccd", "bccdd"), "bccda");
    assert_eq!(aligned("acdz", "bcd"), "acdz");
    assert_eq!(aligned("ad", "bcd"), "ad");
}
