//! The zones that entities are in: who sees each, and how much room it has.

use carom_protocol as wire;

use super::{Entity, EntityId, State};
use crate::{
    Ruleset, Seat,
    compiled::{Destination, End, LeftCards, SeenBy, ZoneRules},
    limits::{MAX_NEUTRAL_ON_BOARD, MAX_STACK},
};

/// Where an entity is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Zone {
    Deck,
    Hand,
    Board,
    Secret,
    Discard,
    /// The entity stands for a seat.
    Seat,
    /// A projectile, or an ability that has left the stack, until no running effect can refer to it.
    Air,
    /// A slot that is free for a new entity, such as that of a past projectile.
    Vacant,
    /// A card that is being made and is about to be put somewhere, or that has left the match with its seat.
    Nowhere,
    Stack,
    /// The entity stands for a lane.
    Lane,
    /// An index into the catalogue's zones.
    Declared(u8),
}

impl Zone {
    /// The zone's number in the state hash, which never changes.
    #[inline]
    pub fn number(self) -> u8 {
        match self {
            Self::Deck => 0,
            Self::Hand => 1,
            Self::Board => 2,
            Self::Secret => 3,
            Self::Discard => 4,
            Self::Seat => 5,
            Self::Air => 6,
            Self::Vacant => 7,
            Self::Nowhere => 8,
            Self::Stack => 9,
            Self::Lane => 10,
            Self::Declared(zone) => 16 + zone,
        }
    }

    /// The [`Self::bit`] of each zone where triggers and auras work unless they name others.
    pub const IN_PLAY: u32 = Destination::Board.bit() | Destination::Secrets.bit();

    #[inline]
    pub fn is_in_play(self) -> bool {
        self.bit() & Self::IN_PLAY != 0
    }

    pub fn holds_cards(self) -> bool {
        !matches!(self, Self::Seat | Self::Air | Self::Vacant | Self::Nowhere)
    }

    /// Whether its cards can be discarded, or shown.
    pub fn is_held(self) -> bool {
        matches!(self, Self::Hand | Self::Deck | Self::Secret | Self::Declared(_))
    }

    /// Whether each team has one such zone, which its seats share.
    pub fn is_of_team(self, rules: &Ruleset) -> bool {
        matches!(self, Self::Declared(zone) if rules.catalogue().zones[usize::from(zone)].of_team)
    }

    /// The destination that names this zone.
    #[inline]
    pub fn destination(self) -> Option<Destination> {
        Some(match self {
            Self::Deck => Destination::Deck,
            Self::Hand => Destination::Hand,
            Self::Board | Self::Seat => Destination::Board,
            Self::Secret => Destination::Secrets,
            Self::Discard => Destination::Discards,
            Self::Stack => Destination::Stack,
            Self::Lane => Destination::Lane,
            Self::Declared(zone) => Destination::Declared(zone, End::Usual),
            Self::Air | Self::Vacant | Self::Nowhere => return None,
        })
    }

    /// The zone's bit in the `zones` of a trigger, an aura or an ability.
    #[inline]
    pub fn bit(self) -> u32 {
        // A table has no branch to mispredict, and searches ask this of every entity.
        const FIXED: [u32; 11] = {
            use Destination::*;
            let (board, stack) = (Board.bit(), Stack.bit());
            [
                Deck.bit(),
                Hand.bit(),
                board,
                Secrets.bit(),
                Discards.bit(),
                board,
                0,
                0,
                0,
                stack,
                board,
            ]
        };
        match self {
            Self::Declared(zone) => Destination::Declared(zone, End::Usual).bit(),
            _ => FIXED[usize::from(self.number())],
        }
    }

    pub fn rules(self, rules: &Ruleset) -> ZoneRules {
        match (self, self.destination()) {
            (Self::Air, _) => ZoneRules::usual(SeenBy::AllOnArrival),
            (Self::Seat, _) if rules.has_seatings() => ZoneRules::usual(SeenBy::All),
            (Self::Seat, _) | (_, None) => ZoneRules::usual(SeenBy::Nobody),
            (_, Some(destination)) => rules.zone_rules(destination),
        }
    }

    /// The zone as the wire names it, with its `declared_zone`.
    pub fn on_wire(self) -> (wire::Zone, u32) {
        let kind = match self {
            Self::Deck => wire::Zone::Deck,
            Self::Hand => wire::Zone::Hand,
            Self::Board => wire::Zone::Board,
            Self::Secret => wire::Zone::Secret,
            Self::Discard => wire::Zone::Discard,
            Self::Stack => wire::Zone::Stack,
            Self::Lane => wire::Zone::Lane,
            Self::Declared(zone) => return (wire::Zone::Declared, u32::from(zone) + 1),
            Self::Seat => wire::Zone::Seat,
            Self::Air | Self::Vacant | Self::Nowhere => wire::Zone::Unspecified,
        };
        (kind, 0)
    }

    /// Every zone of the ruleset that a view may list.
    pub fn all(rules: &Ruleset) -> impl Iterator<Item = Self> + use<> {
        let fixed = [
            Self::Deck,
            Self::Hand,
            Self::Secret,
            Self::Discard,
            Self::Board,
            Self::Stack,
            Self::Lane,
        ];
        fixed.into_iter().chain((0..rules.catalogue().zones.len() as u8).map(Self::Declared))
    }
}

impl From<Destination> for Zone {
    fn from(destination: Destination) -> Self {
        match destination {
            Destination::Discards => Self::Discard,
            Destination::Board => Self::Board,
            Destination::Secrets => Self::Secret,
            Destination::Hand => Self::Hand,
            Destination::Deck | Destination::DeckTop | Destination::DeckBottom => Self::Deck,
            Destination::Stack => Self::Stack,
            Destination::Lane => Self::Lane,
            Destination::Declared(zone, _) => Self::Declared(zone),
        }
    }
}

impl State {
    /// The owner under which an owner's cards lie in a zone: its team's first seat in a team's zone, and
    /// nobody in a shared one.
    pub(crate) fn holder(&self, rules: &Ruleset, owner: Option<Seat>, zone: Zone) -> Option<Seat> {
        match zone.destination() {
            Some(zone) if rules.is_shared_zone(zone) => None,
            _ if zone.is_of_team(rules) => self.team_of(owner?).iter().next(),
            _ => owner,
        }
    }

    /// An owner's cards in a zone, in that zone's order.
    pub(crate) fn zone(&self, owner: impl Into<Option<Seat>>, zone: Zone) -> Vec<EntityId> {
        let owner = owner.into();
        self.oldest_first(|entity| entity.is_in(zone, owner))
    }

    /// Shows the entity to those who see its zone, and to no others.
    pub(crate) fn update_ids(&mut self, rules: &Ruleset, id: EntityId) {
        self.show_to(rules, id, self[id].zone.rules(rules).seen_by());
    }

    /// Shows each of a zone's cards to those who see it, now that another may be on top.
    pub(crate) fn show_zone(&mut self, rules: &Ruleset, owner: Option<Seat>, zone: Zone) {
        let (cards, zone_rules) = (self.zone(owner, zone), zone.rules(rules));
        let top = if zone == Zone::Discard { cards.last() } else { cards.first() };
        for id in &cards {
            let more = if Some(id) == top { zone_rules.top_seen_by() } else { SeenBy::Nobody };
            self.show_to(rules, *id, zone_rules.seen_by().max(more));
        }
    }

    /// How many more cards the owner's zone has room for, in all or in one lane. Heroes take no
    /// room.
    pub(crate) fn room(
        &self,
        rules: &Ruleset,
        owner: impl Into<Option<Seat>>,
        zone: Zone,
        lane: Option<u8>,
    ) -> usize {
        let (game, owner) = (rules.game(), owner.into());
        let is_cleared =
            game.left_cards() != LeftCards::Kept && owner.is_some_and(|it| self.is_eliminated(it));
        let limit = match zone {
            Zone::Board | Zone::Secret if is_cleared => 0,
            Zone::Board if lane.is_some_and(|lane| self.is_closed(rules, lane)) => 0,
            Zone::Board if owner.is_none() => MAX_NEUTRAL_ON_BOARD,
            Zone::Board if lane.is_some() => game.lane_limit,
            Zone::Board => game.board_limit,
            Zone::Hand => game.hand_limit,
            Zone::Secret => game.secret_limit,
            Zone::Declared(_) => zone.rules(rules).limit,
            Zone::Stack => return MAX_STACK.saturating_sub(self.stacked_plays().len()),
            _ => return usize::MAX,
        };
        let takes_room = |id: EntityId, entity: &Entity| {
            entity.is_in(zone, owner)
                && lane.is_none_or(|lane| lane == entity.lane)
                && !self.is_hero(id)
        };
        let held = if zone == Zone::Board {
            self.board(rules).iter().filter(|&&id| takes_room(id, &self[id])).count()
        } else {
            self.all().filter(|&(id, entity)| takes_room(id, entity)).count()
        };
        (limit as usize).saturating_sub(held)
    }
}

#[test]
fn each_zone_has_the_bit_of_its_destination() {
    use Zone::*;
    for zone in
        [Deck, Hand, Board, Secret, Discard, Seat, Air, Vacant, Nowhere, Stack, Lane, Declared(5)]
    {
        assert_eq!(zone.bit(), zone.destination().map_or(0, Destination::bit), "{zone:?}");
    }
}
