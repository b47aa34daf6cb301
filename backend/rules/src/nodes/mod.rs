//! Expressions and effects as the engine runs them: enums with named fields.
//!
//! Each stored node is decoded once, when its ruleset is loaded, and keeps its index, since the
//! state hash covers the indexes of running effects. What each word means is written beside it in
//! [`EXPRESSIONS`](crate::compiled::EXPRESSIONS) and [`EFFECTS`](crate::compiled::EFFECTS).

mod decode;
mod effects;
mod expressions;

pub(crate) use decode::decode;
pub(crate) use effects::*;
pub(crate) use expressions::*;

/// An index into a ruleset's nodes. Loading has checked that the node is of the type that is read.
pub(crate) type NodeId = u32;

/// The node that stands for a parameter that was left out.
pub(crate) const ABSENT: NodeId = 0;

/// An index into the catalogue's cards.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct CardId(pub u16);

impl CardId {
    pub fn index(self) -> usize {
        self.0.into()
    }
}

pub(crate) enum Node {
    /// Reads as 0, an empty set or no place, and does nothing as an effect. A stored name becomes
    /// this too, since the nodes that refer to a name hold its value themselves.
    Nothing,
    Number(NumberNode),
    /// A set that never has more than one member, and so is read without making a list.
    Single(SingleNode),
    Set(SetNode),
    Place(PlaceNode),
    Amounts(Box<[NamedAmount]>),
    Effect(EffectNode),
    /// A named value, which may be a number, a set or a place.
    Local {
        local: u8,
    },
    /// Gives what `body` gives, while `local` names the value.
    Bind {
        local: u8,
        value: NodeId,
        body: NodeId,
    },
}

/// One entry of a table such as `{ attack = 2, health = 1 }`.
pub(crate) struct NamedAmount {
    /// The index of a stat or a cost, or of a resource or a counter.
    pub name: usize,
    pub amount: NodeId,
}
