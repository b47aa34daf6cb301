//! What it takes to play a card or use an ability, and what the player chooses for it.

use carom_protocol as wire;
use prost::Message;

use super::{Allowance, Compiled};

/// Playing a card, or using an ability.
#[derive(Clone, PartialEq, Message)]
pub struct Action {
    /// For each resource, the node that gives the cost.
    #[prost(uint32, repeated, tag = "1")]
    pub cost: Vec<u32>,
    #[prost(uint32, tag = "2")]
    pub condition: u32,
    #[prost(uint32, tag = "3")]
    pub targets: u32,
    #[prost(bool, tag = "4")]
    pub target_optional: bool,
    #[prost(bool, tag = "5")]
    pub takes_lane: bool,
    #[prost(enumeration = "wire::AimKind", tag = "6")]
    pub aim: i32,
    /// The entity from which a direction starts. Node 0 stands for the chosen place, or with no
    /// `place_area` for the chosen target.
    #[prost(uint32, tag = "7")]
    pub aim_from: u32,
    /// The area in which seat 0 may aim, as an index into the arena's areas. Seat 1's area is the
    /// next.
    #[prost(uint32, tag = "8")]
    pub area: u32,
    #[prost(uint32, tag = "9")]
    pub effect: u32,
    #[prost(message, required, tag = "10")]
    pub allowance: Allowance,
    /// The targets after the first. Those that are optional come last.
    #[prost(message, repeated, tag = "11")]
    pub further_targets: Vec<FurtherTarget>,
    /// Indexes into the ruleset's modes. If there are any, the player picks one.
    #[prost(uint32, repeated, tag = "12")]
    pub modes: Vec<u32>,
    #[prost(message, optional, tag = "13")]
    pub pay: Option<Pay>,
    /// Whether the player may name the card's slot in its row.
    #[prost(bool, tag = "14")]
    pub takes_slot: bool,
    /// The cells of which the player names one. A card with none takes no cell on the board.
    #[prost(uint32, tag = "15")]
    pub cells: u32,
    /// As `area`, for a place that the player names besides the aim.
    #[prost(uint32, optional, tag = "16")]
    pub place_area: Option<u32>,
    /// Whether the play waits on the stack.
    #[prost(bool, tag = "17")]
    pub stacks: bool,
    /// Whether the play leaves the seat its go, and is not counted among a phase's plays.
    #[prost(bool, tag = "18")]
    pub is_free: bool,
    /// The [`bit`](super::Destination::bit) of each zone in which an ability can be used. 0 is the board.
    #[prost(uint32, tag = "19")]
    pub zones: u32,
    /// The changing numbers that the text of this card, ability or mode shows.
    #[prost(message, repeated, tag = "20")]
    pub shown: Vec<ShownValue>,
}

#[derive(Clone, Copy, PartialEq, Message)]
pub struct ShownValue {
    /// An index into `catalogue.values`.
    #[prost(uint32, tag = "1")]
    pub name: u32,
    #[prost(uint32, tag = "2")]
    pub node: u32,
}

impl Compiled {
    /// What the texts of the action and of its modes show.
    pub fn shown_by<'a>(&'a self, action: &'a Action) -> impl Iterator<Item = &'a ShownValue> {
        let modes = action.modes.iter().map(|&mode| &self.modes[mode as usize]);
        modes.chain([action]).flat_map(|action| &action.shown)
    }
}

#[derive(Clone, Copy, PartialEq, Message)]
pub struct FurtherTarget {
    #[prost(uint32, tag = "1")]
    pub targets: u32,
    #[prost(bool, tag = "2")]
    pub optional: bool,
}

/// A cost whose amount the player chooses.
#[derive(Clone, Copy, PartialEq, Message)]
pub struct Pay {
    #[prost(uint32, tag = "1")]
    pub resource: u32,
    #[prost(uint32, tag = "2")]
    pub min: u32,
    /// Node 0 allows all that the seat has.
    #[prost(uint32, tag = "3")]
    pub max: u32,
}
