//! What a card brings in each time it is played, read from its text. That is its worth in a game whose
//! decks are shuffled and drawn again and again.

use crate::{
    Meter, Ruleset,
    compiled::Event,
    nodes::{EffectNode, Node, NodeId, NumberNode, Operation},
};

/// In hundredths. Each side of a condition, and each of a card's modes, counts as equally likely.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Yield {
    pub resources: i64,
    pub draws: i64,
}

impl Yield {
    fn sum(parts: impl Iterator<Item = Self>) -> Self {
        parts.fold(Self::default(), |sum, part| Self {
            resources: sum.resources.saturating_add(part.resources),
            draws: sum.draws.saturating_add(part.draws),
        })
    }

    fn mean(parts: impl ExactSizeIterator<Item = Self>) -> Self {
        let count = parts.len().max(1) as i64;
        let sum = Self::sum(parts);
        Self { resources: sum.resources / count, draws: sum.draws / count }
    }
}

impl Ruleset {
    /// Whether an empty deck is filled again, so that a seat's cards come round many times.
    pub fn reshuffles(&self) -> bool {
        self.game().reshuffle.is_some()
    }

    /// The yield of the card's own `play` and `turn_start` triggers, and of its modes. `card` is an index
    /// into the catalogue's cards.
    pub fn yield_of(&self, card: usize, meter: &Meter) -> Yield {
        let (compiled, card) = (&self.compiled, &self.compiled.cards[card]);
        let triggers = self.traits(card.traits).triggers.iter();
        let effects = triggers.map(|&index| &compiled.triggers[index as usize]).filter(|it| {
            !it.before && ((it.own && it.event() == Event::Play) || it.event() == Event::TurnStart)
        });
        let modes = card.play.modes.iter().map(|&mode| compiled.modes[mode as usize].effect);
        let of_modes = Yield::mean(modes.map(|effect| self.effect_yield(effect, meter)));
        Yield::sum(effects.map(|it| self.effect_yield(it.effect, meter)).chain([of_modes]))
    }

    fn effect_yield(&self, node: NodeId, meter: &Meter) -> Yield {
        let inner = |&node: &NodeId| self.effect_yield(node, meter);
        // An amount that an expression decides counts as 1.
        let hundredths = |node| match *self.node(node) {
            Node::Number(NumberNode::Constant { value }) => 100 * i64::from(value),
            _ => 100,
        };
        let Node::Effect(effect) = self.node(node) else { return Yield::default() };
        match effect {
            _ if !meter.charge(1) => Yield::default(),
            EffectNode::Sequence { effects } => Yield::sum(effects.iter().map(inner)),
            EffectNode::If { then, otherwise, .. } => {
                Yield::mean([then, otherwise].into_iter().map(inner))
            }
            EffectNode::Repeat { body, .. }
            | EffectNode::Cue { body, .. }
            | EffectNode::Let { body, .. } => inner(body),
            EffectNode::Operation(Operation::Draw { count, .. }) => {
                Yield { resources: 0, draws: hundredths(*count) }
            }
            EffectNode::Operation(Operation::Gain { amounts, .. }) => {
                let Node::Amounts(amounts) = self.node(*amounts) else { return Yield::default() };
                let resources = amounts.iter().filter(|it| it.name < self.compiled.resources.len());
                Yield { resources: resources.map(|it| hundredths(it.amount)).sum(), draws: 0 }
            }
            _ => Yield::default(),
        }
    }
}
