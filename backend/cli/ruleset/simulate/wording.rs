//! The sentences and headings that a simulation's table and its page have in common.

use carom_bots::simulation::{Group, Rate};

use super::Results;
use crate::ruleset::matches::some_of;

impl Results {
    pub fn summary(&self) -> Vec<String> {
        let Self { game, bots, rates, .. } = self;
        let mut lines = vec![format!(
            "{} matches of {game}, {bots}: {} drawn, {} failed.",
            rates.matches, rates.draws, rates.failed
        )];
        for (what, mean) in [("Turns", &rates.turns), ("Commands of a seat", &rates.commands)] {
            lines.extend(mean.as_ref().map(|it| {
                let (mean, margin) = (it.mean, it.high - it.mean);
                format!(
                    "{what}: {mean:.1} ± {margin:.1} on average, from {} to {}.",
                    it.min, it.max
                )
            }));
        }
        lines
    }

    pub fn has_rivals(&self) -> bool {
        self.rates.teams.iter().any(|&team| team > 1)
    }

    /// Each table of win rates that has something to say, with its heading.
    pub fn groups(&self) -> Vec<(Group, &'static str, &[Rate])> {
        let rates = &self.rates;
        let decks = if self.has_rivals() { "Decks, against other decks" } else { "Decks" };
        let mut groups = vec![
            (Group::Seat, "Seats", &rates.seats[..]),
            (Group::MirrorSeat, "Seats, with the same deck", &rates.mirror_seats),
            (Group::Deck, decks, &rates.decks),
            (Group::Card, "Cards, for a seat that played one", &rates.cards),
            (Group::CardDrawn, "Cards, for a seat that drew one", &rates.cards_drawn),
        ];
        // With one deck, every match is a mirror match.
        let is_news = |group| group != Group::MirrorSeat || rates.mirror_seats != rates.seats;
        groups.retain(|&(group, _, rates)| !rates.is_empty() && is_news(group));
        groups
    }

    /// The cards that the tables leave out, and why.
    pub fn left_out(&self) -> Vec<String> {
        let cards = &self.cards;
        let mut lines = Vec::new();
        if !self.rates.unplayed.is_empty() {
            lines.push(format!("Never played: {}.", self.rates.unplayed.join(", ")));
        }
        if !cards.seldom_drawn.is_empty() {
            lines.push(format!(
                "Drawn too seldom to be weighed: {}. Play more matches, or name some with --card.",
                some_of(&cards.seldom_drawn)
            ));
        }
        if !cards.fits_no_deck.is_empty() {
            lines.push(format!(
                "Not weighed, since no deck may hold them: {}.",
                some_of(&cards.fits_no_deck)
            ));
        }
        if cards.twins.failed > 0 {
            lines.push(format!(
                "{} of {} twins failed, and are left out.",
                cards.twins.failed, cards.twins.matches
            ));
        }
        lines
    }

    /// How far the order of the cards can be trusted.
    pub fn precision(&self) -> Option<String> {
        let mut margins: Vec<_> =
            self.cards.worth.iter().map(|it| (it.high - it.low) * 50.0).collect();
        margins.sort_by(f64::total_cmp);
        let usual = margins.get(margins.len() / 2)?;
        Some(format!(
            "A worth is known to about ± {usual:.1} points, so cards that are closer than {:.1} may \
             be in either order. Four times the matches would halve that.",
            usual * std::f64::consts::SQRT_2
        ))
    }
}
