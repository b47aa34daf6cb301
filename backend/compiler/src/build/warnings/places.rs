//! The places in which a set's members may be.

use carom_rules::compiled::{Compiled, Destination, End, SeenBy, ZoneRules};

/// A set of places. The low 32 bits are the [`Destination::bit`]s of anyone's zones, the next 32 are
/// those of zones that are known to be an opponent's, and the rest are for what lies in no zone.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Places(u128);

const OPPONENTS: u32 = 32;

impl Places {
    pub const NONE: Self = Self(0);
    pub const ANY: Self = Self(u128::MAX);
    pub const BOARD: Self = Self::zones(Destination::Board.bit());
    pub const DISCARDS: Self = Self::zones(Destination::Discards.bit());
    pub const STACK: Self = Self::zones(Destination::Stack.bit());
    pub const ALL_ZONES: Self = Self::zones(u32::MAX);
    /// The hand, the deck, the secrets and the declared zones.
    pub const HELD: Self = Self::ALL_ZONES.without(Self::BOARD.or(Self::DISCARDS).or(Self::STACK));
    pub const SEAT: Self = Self(1 << 64);
    pub const LANE: Self = Self(1 << 65);
    pub const PRINTED: Self = Self(1 << 66);
    /// A cell, a number or an answer.
    pub const VALUE: Self = Self(1 << 67);

    /// These zones, whoever owns them.
    pub const fn zones(bits: u32) -> Self {
        Self(bits as u128 | (bits as u128) << OPPONENTS)
    }

    pub fn of_seats_zone(zone: Destination, is_opponents: bool) -> Self {
        if is_opponents {
            Self(u128::from(zone.bit()) << OPPONENTS)
        } else {
            Self::zones(zone.bit())
        }
    }

    /// Where the holder of text that works in these zones may be. Seats and lanes count as the board.
    pub fn of_holder(bits: u32) -> Self {
        let zones = Self::zones(bits);
        if zones.meets(Self::BOARD) { zones.or(Self::SEAT).or(Self::LANE) } else { zones }
    }

    /// The places whose entities a seat's view lists, which is what a play can name.
    pub fn listed(out: &Compiled, has_seatings: bool) -> Self {
        let secrets = Self(Destination::Secrets.bit().into());
        let mut listed = Self::BOARD.or(Self::STACK).or(Self::LANE).or(secrets);
        for (zone, rules) in ruled_zones(out) {
            for seen_by in [rules.seen_by(), rules.top_seen_by()] {
                listed = listed.or(match seen_by {
                    SeenBy::All => Self::zones(zone.bit()),
                    SeenBy::Owner | SeenBy::Team => Self(zone.bit().into()),
                    SeenBy::Nobody | SeenBy::AllOnArrival => Self::NONE,
                });
            }
        }
        if has_seatings { listed.or(Self::SEAT) } else { listed }
    }

    pub const fn or(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }

    pub const fn without(self, other: Self) -> Self {
        Self(self.0 & !other.0)
    }

    pub fn meets(self, other: Self) -> bool {
        self.0 & other.0 != 0
    }

    /// Whether there are places, and none of them is among `others`.
    pub fn is_outside(self, others: Self) -> bool {
        self != Self::NONE && !self.meets(others)
    }

    pub fn is_within(self, others: Self) -> bool {
        self.is_outside(Self::ANY.without(others))
    }

    /// A card may have gone to any zone, and nothing else moves.
    pub fn after_a_move(self) -> Self {
        if self.meets(Self::ALL_ZONES) { self.or(Self::ALL_ZONES) } else { self }
    }

    /// The [`Destination::bit`]s of the zones among these places.
    pub fn zone_bits(self) -> u32 {
        let lane = if self.meets(Self::LANE) { Destination::Lane.bit() } else { 0 };
        self.0 as u32 | (self.0 >> OPPONENTS) as u32 | lane
    }

    /// Such as "in a hand or in a deck".
    pub fn described(self, out: &Compiled) -> String {
        let zone = |zone: Destination| Self::zones(zone.bit());
        let hand = zone(Destination::Hand);
        let is_opponents = |zone: Destination| self.0 as u32 & zone.bit() == 0;
        let fixed = [
            (Self::BOARD, "on the board"),
            (
                hand,
                if is_opponents(Destination::Hand) { "in an opponent's hand" } else { "in a hand" },
            ),
            (zone(Destination::Deck), "in a deck"),
            (zone(Destination::Secrets), "among the secrets"),
            (Self::DISCARDS, "in the discards"),
            (Self::STACK, "on the stack"),
            (Self::SEAT, "a seat"),
            (Self::LANE, "a lane"),
            (Self::PRINTED, "a printed card"),
            (Self::VALUE, "a cell, a number or an answer"),
        ];
        let declared = (0..).zip(&out.catalogue.zones).map(|(index, info)| {
            (zone(Destination::Declared(index, End::Usual)), format!("in `{}`", info.name))
        });
        let all = fixed.into_iter().map(|(place, words)| (place, words.to_owned())).chain(declared);
        let words: Vec<_> = all.filter(|(place, _)| self.meets(*place)).map(|it| it.1).collect();
        words.join(" or ")
    }
}

/// The zones whose rules a ruleset can set, with those rules.
pub(super) fn ruled_zones(out: &Compiled) -> impl Iterator<Item = (Destination, ZoneRules)> {
    let rules = if out.zones.is_empty() { &ZoneRules::USUAL[..] } else { &out.zones };
    let declared = (0..=u8::MAX).map(|index| Destination::Declared(index, End::Usual));
    let zones = [Destination::Deck, Destination::Hand, Destination::Discards].into_iter();
    zones.chain(declared).zip(rules.iter().copied())
}
