//! Which cards the seats of one match played, and which they were offered.

use std::collections::BTreeSet;

use carom_protocol::{self as wire, Level, command_action::Kind};
use carom_rules::{PerSeat, Seat, SeatSet, State, Step};

pub(crate) struct PlayedCards {
    /// In a game of level 2, a card may be bought, or do all that it does, by an ability. In any other,
    /// abilities are mostly attacks, and a report counts cards that are played from a hand.
    counts_abilities: bool,
    /// Plays that have not run yet: each one's seat, sequence id and card.
    waiting: Vec<(Seat, u32, u32)>,
    pub played: PerSeat<Vec<u32>>,
    pub offered: BTreeSet<u32>,
}

impl PlayedCards {
    pub fn new(catalogue: &wire::Catalogue, seats: SeatSet) -> Self {
        Self {
            counts_abilities: Level::needed_for(catalogue) > Level::FIRST,
            waiting: Vec::new(),
            played: PerSeat::defaults(seats),
            offered: BTreeSet::new(),
        }
    }

    /// Notes the command that a seat is about to send.
    pub fn note_command(
        &mut self,
        seat: Seat,
        state: &State,
        options: &wire::Options,
        action: &wire::CommandAction,
    ) {
        let card_of = |entity| state.card_known_as(seat, entity);
        if self.counts_abilities {
            self.offered.extend(options.plays.iter().filter_map(|it| card_of(it.entity)));
        }
        if let Some(Kind::Play(play)) = &action.kind
            && (play.ability == 0 || self.counts_abilities)
            && let Some(card) = card_of(play.entity)
        {
            self.waiting.push((seat, options.sequence_id + 1, card));
        }
    }

    pub fn note_step(&mut self, step: &Step) {
        for fate in &step.commands {
            let is_this = |&(seat, id, _): &_| (seat, id) == (fate.seat, fate.sequence_id);
            let Some(index) = self.waiting.iter().position(is_this) else { continue };
            let (seat, _, card) = self.waiting.swap_remove(index);
            if !fate.fizzled {
                self.played[seat].push(card);
            }
        }
    }
}
