//! Where each part of a compiled ruleset was written. It is kept beside the ruleset, whose bytes hold
//! no lines, and is made only for a ruleset's test cases.

use std::{collections::BTreeMap, ops::Range, sync::Arc};

use carom_rules::compiled::Type;

use crate::errors::Span;

/// Each span covers all that was written for its part. Keys are indexes into the compiled ruleset.
#[derive(Default)]
pub(crate) struct SourceMap {
    pub cards: Vec<Span>,
    pub triggers: BTreeMap<u32, TriggerSource>,
    pub abilities: BTreeMap<u32, Span>,
    pub modes: BTreeMap<u32, Span>,
    /// By the traits, and the aura's position among theirs.
    pub auras: BTreeMap<(u32, usize), Span>,
    /// By the phase, and `on.start`, `on.end` or `default`. The empty key is the whole phase.
    pub phases: BTreeMap<(usize, &'static str), Span>,
    /// Equal nodes are stored once, so a node has an entry for each place in which it was written.
    pub expressions: BTreeMap<(u32, Span), WrittenExpression>,
}

pub(crate) struct TriggerSource {
    pub at: Span,
    /// What must hold for it to fire, in the order in which that is read.
    pub conditions: Vec<(TriggerKey, u32)>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum TriggerKey {
    /// The `of` that a trigger has if it states none.
    UsualOf,
    Of,
    By,
    If,
}

pub(crate) struct WrittenExpression {
    /// The whole text that the expression is a part of.
    pub source: Arc<str>,
    /// The bytes there of its name or operator.
    pub part: Range<usize>,
    pub value_type: Type,
}

impl SourceMap {
    pub fn places_of(&self, node: u32) -> impl Iterator<Item = Span> {
        let written = self.expressions.range((node, Span::default())..(node + 1, Span::default()));
        written.map(|(&(_, at), _)| at)
    }

    /// How a node was written inside `owner`, or else anywhere, as in a definition.
    pub fn expression(&self, node: u32, owner: Span) -> Option<(Span, &WrittenExpression)> {
        let first_from = |from: Span| {
            let (&(found, at), written) = self.expressions.range((node, from)..).next()?;
            (found == node).then_some((at, written))
        };
        first_from(Span { end: 0, ..owner })
            .filter(|(at, _)| at.file == owner.file && at.start <= owner.end)
            .or_else(|| first_from(Span::default()))
    }
}
