//! The zones that each card can ever be in.

use std::collections::{BTreeMap, BTreeSet};

use carom_rules::compiled::{Compiled, Destination};

use super::members::{Group, Members};

/// The zones that any card is taken to reach.
const COMMON_ZONES: u32 = Destination::Deck.bit()
    | Destination::Hand.bit()
    | Destination::Discards.bit()
    | Destination::Stack.bit();

/// The zones that effects put cards in, as [`Destination::bit`]s.
#[derive(Default)]
pub(super) struct Arrivals {
    of_any_card: u32,
    of_group: BTreeMap<Group, u32>,
}

impl Arrivals {
    pub fn note(&mut self, cards: Members, zones: u32) {
        let Some(groups) = cards.groups else { return self.of_any_card |= zones };
        for group in groups {
            *self.of_group.entry(group).or_default() |= zones;
        }
    }

    /// For each card, every zone that it can be in. Any card may come to have one of `given_tags`.
    pub fn zones_of_cards(mut self, out: &Compiled, given_tags: &BTreeSet<u32>) -> Vec<u32> {
        let sides = out.scenarios.iter().flat_map(|it| it.sides.iter().chain(&it.nobody));
        let starting = out.game.seat_cards.iter().chain(&out.game.neutral_cards);
        for placed in sides.flat_map(|side| &side.cards).chain(starting) {
            *self.of_group.entry(Group::Card(placed.card)).or_default() |=
                placed.destination().bit();
        }
        let of = |group| self.of_group.get(&group).copied().unwrap_or(0);
        let of_tags = |tags: &mut dyn Iterator<Item = &u32>| {
            tags.fold(0, |zones, &tag| zones | of(Group::Tag(tag)))
        };
        let common = COMMON_ZONES | self.of_any_card | of_tags(&mut given_tags.iter());
        let onward: Vec<_> = self.of_group.range(Group::In(0)..).collect();
        let zones_of = |index: usize| {
            let card = &out.cards[index];
            let mut zones = common
                | card.destination().bit()
                | of(Group::Card(index as u32))
                | of(Group::Kind(card.kind))
                | of_tags(&mut out.catalogue.cards[index].tags.iter());
            loop {
                let from_there =
                    onward.iter().filter(|it| matches!(it.0, Group::In(at) if at & zones != 0));
                match from_there.fold(zones, |all, (_, into)| all | **into) {
                    same if same == zones => return zones,
                    more => zones = more,
                }
            }
        };
        (0..out.cards.len()).map(zones_of).collect()
    }
}
