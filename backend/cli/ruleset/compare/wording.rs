//! The sentences and headings that a comparison's table and its page have in common.

use std::collections::BTreeSet;

use carom_bots::simulation::{Group, Shift};
use carom_compiler::Part;

use super::Results;
use crate::{
    output::program,
    ruleset::{diagnostics::counted, matches::some_of, page::Unit},
};

pub(super) const INTERVALS: &str = "The intervals allow for the many rows: 19 times in 20, every one of them holds the true difference.";

/// One table of differences.
pub(super) struct Table<'a> {
    pub heading: &'static str,
    pub unit: Unit,
    pub is_of_cards: bool,
    pub rows: &'a [Shift],
}

impl Results<'_> {
    /// How many rows differ by more than chance explains.
    pub fn found(&self) -> usize {
        self.report.rates.iter().filter(|it| it.found).count()
    }

    /// Each thing that changed, with its changes.
    pub fn grouped_changes(&self) -> Vec<(String, Vec<String>)> {
        let groups = self.changes.chunk_by(|a, b| (a.part, &a.name) == (b.part, &b.name));
        groups
            .map(|all| (all[0].subject(), all.iter().map(|it| it.edit.to_string()).collect()))
            .collect()
    }

    pub fn extent(&self) -> String {
        let ([old, new], count) = (&self.names, counted(self.changes.len(), "change"));
        if self.rulesets[0].hash() == self.rulesets[1].hash() {
            format!("Nothing changed from {old} to {new}.")
        } else if self.changes.is_empty() {
            format!("From {old} to {new}, only the order or the form of what is written changed.")
        } else if self.changes.iter().all(|change| change.is_text) {
            format!("{count} from {old} to {new}, only to what players are shown.")
        } else {
            format!("{count} from {old} to {new}.")
        }
    }

    pub fn matches(&self) -> String {
        let Self { game, bots, report, .. } = self;
        format!(
            "{} pairs of matches of {game}, {bots}: {} had another result, {} failed.",
            report.matches, report.other_result, report.failed
        )
    }

    pub fn verdict(&self) -> String {
        match self.found() {
            0 if self.changes.iter().all(|change| change.is_text) => "No difference was found.".into(),
            0 => "No difference was found. One that is within its interval may show with more matches.".into(),
            found => format!("Found {} that chance does not explain.", counted(found, "difference")),
        }
    }

    pub fn tables(&self) -> Vec<Table<'_>> {
        let groups = self.report.rates.chunk_by(|a, b| a.group == b.group);
        let has_decks = self.report.rates.iter().any(|it| it.group == Group::Deck);
        let tables = groups.filter_map(|rows| {
            let (heading, unit, is_of_cards) = match rows[0].group {
                Group::Length => ("Length", Unit::Count, false),
                Group::Seat => ("Seats", Unit::Points, false),
                // With one deck, every match is a mirror match.
                Group::MirrorSeat if !has_decks => return None,
                Group::MirrorSeat => ("Seats, with the same deck", Unit::Points, false),
                Group::Deck => ("Decks", Unit::Points, false),
                Group::CardDrawn => ("Cards, when drawn", Unit::Points, true),
                Group::Card => ("Cards, when played", Unit::Points, true),
            };
            Some(Table { heading, unit, is_of_cards, rows })
        });
        tables.collect()
    }

    /// The cards that were added or removed, or whose rules changed.
    pub fn changed_cards(&self) -> BTreeSet<&str> {
        let of_cards = self.changes.iter().filter(|it| it.part == Part::Card && !it.is_text);
        of_cards.map(|change| change.name.as_str()).collect()
    }

    /// What the matches could not show.
    pub fn left_out(&self) -> Vec<String> {
        let mut lines = Vec::new();
        if !self.report.decks_left_out.is_empty() {
            let decks = some_of(&self.report.decks_left_out);
            lines.push(format!("Decks that only one of the two has were not played: {decks}."));
        }
        let (listed, game) = (self.rulesets[1].catalogue(), self.rulesets[1].stored().game);
        let in_decks = listed.starter_decks.iter().flat_map(|deck| &deck.cards).map(|it| &it.card);
        let placed = game.seat_cards.iter().chain(&game.neutral_cards);
        let dealt: BTreeSet<_> =
            in_decks.chain(placed.map(|it| &listed.cards[it.card as usize].name)).collect();
        let changed = self.changed_cards();
        let unmet: Vec<_> = (listed.cards.iter())
            .filter(|it| it.collectible && changed.contains(&*it.name) && !dealt.contains(&it.name))
            .map(|card| card.name.clone())
            .collect();
        if let Some(first) = unmet.first() {
            lines.push(format!(
                "No starter deck holds {}. To weigh such a card: {} ruleset simulate {} --card {first}",
                some_of(&unmet),
                program(),
                self.names[1]
            ));
        }
        lines
    }
}

/// A row's old or new figure.
pub(super) fn figure(value: Option<f64>, unit: Unit) -> String {
    match (value, unit) {
        (None, _) => "none".to_owned(),
        (Some(mean), Unit::Count) => format!("{mean:.2}"),
        (Some(rate), _) => Unit::Rate.written(rate, 1),
    }
}
