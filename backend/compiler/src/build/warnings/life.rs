//! Cards on the board that were probably meant to have life, and have none.

use carom_rules::compiled::{Destination, Op};

use super::{Builder, idle_traits::printed_life};

impl Builder<'_> {
    /// A card with no life takes no damage. That is how traps and relics are written, so a card is
    /// let be if its whole kind has no life, or if it is written with no stats at all.
    pub(super) fn warn_of_lifeless_cards(&mut self) {
        let out = &self.out;
        let Some(life) = out.game.life.map(|life| &out.catalogue.stats[life as usize]) else {
            return;
        };
        if !out.nodes.iter().any(|node| matches!(node.op(), Op::Damage | Op::Attack)) {
            return;
        }
        let on_board = || {
            let cards = out.cards.iter().enumerate();
            cards.filter(|(_, card)| card.destination() == Destination::Board)
        };
        // For each kind, how many of its cards have life, and how many it has.
        let mut counts = vec![(0, 0); out.kinds.len()];
        for (index, card) in on_board() {
            counts[card.kind as usize].0 += usize::from(printed_life(out, index) > 0);
            counts[card.kind as usize].1 += 1;
        }
        for (index, card) in on_board() {
            let (printed, name) = (printed_life(out, index), &out.catalogue.cards[index].name);
            let Some(value) = self.root.get("cards").and_then(|all| all.get(name)) else {
                continue;
            };
            let (living, all) = counts[card.kind as usize];
            let written = value.get(life);
            let has_stats = out.catalogue.cards[index].stats.iter().any(|&stat| stat != 0);
            let is_odd =
                if written.is_some() { living > 0 || all == 1 } else { living > 0 && has_stats };
            if printed < 0 || (printed == 0 && is_odd) {
                let message = format!(
                    "`{name}` is printed with no `{life}`, so no damage can hurt or kill it, even once \
                     it gains some; give it 1 or more, or if that is meant, a kind whose cards all \
                     leave `{life}` out"
                );
                self.report.warn(written.unwrap_or(value).key_at, message);
            }
        }
    }
}
