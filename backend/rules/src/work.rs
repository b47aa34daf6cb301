//! What each part of the rules is charged to a [`Meter`](crate::Meter). A read costs 1.
//!
//! From engine version 2 this count decides where a step is cut short and when a match ends. So what
//! a step or an admission is charged, here and at each call of `charge`, is frozen with that version,
//! and the golden matches pin it. It follows from the ruleset, the state and the inputs alone. A
//! faster way to the same result must charge the same, and another price needs a switch.

/// Starting to evaluate an expression.
pub const EVALUATION: u64 = 3;
/// Working out an entity's stat, tags or traits.
pub const LOOKUP: u64 = 2;
/// Reading a stat or the tags of an entity with many modifiers. Those modifiers are charged only at
/// the first such read of an evaluation.
pub const REPEATED_LOOKUP: u64 = 8;
/// Each member of a list that is sorted, or whose distance is measured.
pub const SORTED: u64 = 2;
pub const EFFECT: u64 = 5;
/// Recording an event, and telling it to each viewer.
pub const EVENT: u64 = 15;
/// Each change that an aura makes, every time that auras are worked out.
pub const AURA_CHANGE: u64 = 3;
/// Each card of a deck that is put in a new order.
pub const REORDERED_CARD: u64 = 4;
/// Checking one line of a deck list, and making its cards.
pub const DECK_LINE: u64 = 50;
/// Checking one option, besides its expressions.
pub const OPTION: u64 = 25;
/// Each body of a world that is built.
pub const BUILT_BODY: u64 = 8;
/// Preparing one side of an outline, for a world that is built.
pub const OUTLINE_SIDE: u64 = 8;
/// Noting where one body is, for its entity or for its path.
pub const NOTED_BODY: u64 = 2;
/// Each keyframe of a path.
pub const KEYFRAME: u64 = 3;
/// Each cell that a walk or a line comes to.
pub const CELL: usize = 2;
/// Each entity after each step, towards the match's total only.
pub const ENTITY_AFTER_STEP: u64 = 10;
/// Each entity of a view, with its delta and its hash.
pub const VIEWED_ENTITY: u64 = 25;

/// How many entries of a list can be looked through for one unit.
const ENTRIES_PER_UNIT: usize = 8;
/// With fewer modifiers than this, looking through them costs next to nothing.
pub const MANY_MODIFIERS: usize = 32;

/// One pass over a list of this length.
pub fn pass(entries: usize) -> u64 {
    (1 + entries / ENTRIES_PER_UNIT) as u64
}

/// `count` things at a price each.
pub fn each(count: usize, price: u64) -> u64 {
    count as u64 * price
}
